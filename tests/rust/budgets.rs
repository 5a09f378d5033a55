//! Models with a size budget: what they keep, and that they answer as the full ones do.

use crate::support::*;
use dpl::{Kernel, Model, Options, Samples, Warning};
use dpl_eval::Instructions;

fn halves() -> (Data, Data) {
    let digits = Data::digits();
    (digits.filter(|i| i % 3 == 0), digits.filter(|i| i % 3 == 1))
}

fn within(bytes: u64, kernel: Kernel) -> Options {
    options(|o| Ok(o.set_max_bytes(bytes).set_kernel(kernel)))
}

/// The fraction of samples that two models give the same label.
fn agreement(data: &Data, a: &Model, b: &Model) -> f64 {
    Data { x: data.x.clone(), labels: data.predict(a) }.accuracy(b)
}

/// The full model with the same codes, so that only rounding differs.
fn unrounded(data: &Data, small: &Model) -> Model {
    data.train(small.options().set_max_bytes(0).set_rank(small.n_atoms()))
}

#[test]
fn a_larger_budget_buys_codes_and_then_precision() {
    let (train, test) = halves();
    let full = train.train(&options(|o| o.set_tau(0.05)));
    let mut kept = Vec::new();
    for bytes in [10_000, 20_000, 100_000, 200_000, 400_000, 10_000_000] {
        let model = train.train(within(bytes, Kernel::Linear).set_tau(0.05).unwrap());
        assert!(model.is_compact() && model.to_bytes().unwrap().len() as u64 <= bytes);
        assert!(agreement(&test, &unrounded(&train, &model), &model) > 0.99, "{bytes}");
        kept.push((model.bits(), model.n_atoms()));
    }
    let all = full.n_atoms();
    assert_eq!(kept, [(8, 4), (8, 10), (8, all), (16, all), (32, all), (64, all)]);
}

#[test]
fn the_refusal_gives_the_least_budget_that_works() {
    let train = halves().0.select(0..200);
    for kernel in [Kernel::Linear, Kernel::Rbf, Kernel::Polynomial] {
        let attempt = |bytes| dpl::train(&train.samples(), &train.labels, &within(bytes, kernel));
        let message = attempt(1).unwrap_err().to_string();
        let least = message.split("at least ").nth(1).unwrap().split(',').next().unwrap();
        let least: u64 = least.parse().unwrap();
        assert_refused(attempt(least - 1), &["max_bytes", &least.to_string()]);
        let model = attempt(least).unwrap();
        assert!((least - 2500..=least).contains(&(model.to_bytes().unwrap().len() as u64)));
        assert_eq!(model.n_atoms(), 1);
        assert!(
            kernel == Kernel::Linear
                || model.report().warnings().any(|w| w == Warning::SmallBudget)
        );
    }
}

#[test]
fn a_loss_that_shows_only_on_new_samples_is_warned_of() {
    // Each class fills six dimensions of its own. One code explains little of a new sample, but
    // with so many features it can still pick out each training sample.
    let (features, classes, each) = (400, 8, 60);
    let (bases, noise) = (random(features, 6 * classes, 1), random(features, classes * each, 2));
    let (weights, mut x) = (random(6, classes * each, 3), 0.3 * noise);
    for (j, mut sample) in x.column_iter_mut().enumerate() {
        sample += bases.columns(j / each * 6, 6) * weights.column(j);
    }
    let data = Data { x, labels: Vec::from_iter((0..classes * each).map(|j| (j / each) as i64)) };
    let (train, test) = (data.filter(|j| j % 2 == 0), data.filter(|j| j % 2 == 1));
    let [tight, ample] = [15_000, 60_000].map(|bytes| train.train(&within(bytes, Kernel::Linear)));
    assert!(tight.n_atoms() == 1 && test.accuracy(&tight) < test.accuracy(&ample) - 0.05);
    assert_eq!(
        (tight.report().warning, ample.report().warning),
        (Some(Warning::SmallBudget), None)
    );
}

#[test]
fn names_and_a_later_calibration_stay_within_the_budget() {
    let (train, test) = halves();
    let mut asked = within(20_000, Kernel::Linear);
    for label in 0..10 {
        asked.set_name(label, &format!("\"{label}\" ").repeat(40)).unwrap();
    }
    asked.set_standardize(true);
    asked.set_feature_names(&Vec::from_iter((0..64).map(|j| format!("pixel {j}")))).unwrap();
    let model = train.train(&asked);
    let model = dpl::calibrate(&model, &test.samples(), &test.labels, &Options::default()).unwrap();
    assert!(model.to_bytes().unwrap().len() <= 20_000 && model.calibration_samples() >= 100);
    let familiarity = model.familiarity(&test.samples(), &Options::default()).unwrap();
    let rejected = familiarity.iter().filter(|&&p| p <= 0.05).count();
    assert!((20..=40).contains(&rejected), "{rejected} of 599");
}

#[test]
fn a_kernel_model_gives_up_landmarks_only_when_it_must() {
    let (train, test) = halves();
    let full = train.train(&within(0, Kernel::Rbf));
    let [ample, tight] = [400_000, 60_000].map(|bytes| {
        let model = train.train(&within(bytes, Kernel::Rbf));
        assert!(model.to_bytes().unwrap().len() as u64 <= bytes && model.bits() == 16);
        model
    });
    assert_eq!(ample.n_landmarks(), full.n_landmarks());
    assert!(test.accuracy(&ample) > test.accuracy(&full) - 0.01);
    assert!(tight.n_landmarks() < 400 && test.accuracy(&tight) > 0.95);
    assert_eq!((ample.report().warning, tight.report().warning), (None, None));
}

#[test]
fn a_gallery_gives_a_budgeted_model_too() {
    let train = Data::new(12, &[1100, 1200, 30], 5);
    let asked = within(5000, Kernel::Linear);
    let gallery = train.gathered(&Options::default());
    let model = gallery.train(&asked).unwrap();
    assert!(model.is_compact() && model.to_bytes().unwrap().len() <= 5000);
    let full = gallery.train(Options::default().set_rank(model.n_atoms())).unwrap();
    assert!(agreement(&train, &full, &model) > 0.98);
}

#[test]
fn samples_of_any_scale_with_strays_or_an_offset_survive_rounding() {
    let (train, test) = halves();
    type Change = fn(f64, usize, usize) -> f64;
    let stray: Change = |x, i, j| if i == j % 64 { 1000.0 } else { x };
    let cases: [(&str, Change, Change); 7] = [
        ("huge", |x, _, _| x * 1e90, |x, _, _| x * 1e-90),
        ("offset", |x, _, _| x + 300.0, |x, _, _| x + 300.0),
        ("vast offset", |x, _, _| x + 1e5, |x, _, _| x + 1e5),
        ("late offset", |x, _, _| x, |x, _, _| x + 10.0),
        (
            "one large feature",
            |x, i, _| x * if i == 20 { 300.0 } else { 1.0 },
            |x, i, _| x * if i == 20 { 300.0 } else { 1.0 },
        ),
        ("stray in an unused feature", |x, _, _| x, |x, i, _| if i == 0 { 99_999.0 } else { x }),
        ("stray", |x, _, _| x, stray),
    ];
    for (name, in_training, in_testing) in cases {
        let changed = |data: &Data, change: Change| Data {
            x: data.x.map_with_location(|i, j, x| change(x, i, j)),
            ..data.clone()
        };
        let (train, test) = (changed(&train, in_training), changed(&test, in_testing));
        let model = train.train(within(20_000, Kernel::Linear).set_gamma(1e-9).unwrap());
        let agreed = agreement(&test, &unrounded(&train, &model), &model);
        // A stray in a feature that the model uses leaves most samples near a tie.
        assert!(
            agreed > if name == "stray" { 0.95 } else { 0.975 },
            "{name}: {agreed} with {} bits",
            model.bits()
        );
    }
}

#[test]
fn a_model_that_rounding_would_ruin_gets_more_precision() {
    let (train, test) = halves();
    let mut asked = within(300_000, Kernel::Rbf);
    asked.set_width(3000.0).unwrap().set_gamma(1e-12).unwrap().set_landmarks(200).unwrap();
    let model = train.train(&asked);
    assert!(model.bits() > 16 && model.to_bytes().unwrap().len() <= 300_000, "{}", model.bits());
    let full = train.train(asked.set_max_bytes(0));
    assert!(test.accuracy(&model) > test.accuracy(&full) - 0.015);
}

/// One model of each precision, linear and kernel, with calibration.
fn one_of_each(train: &Data, test: &Data) -> Vec<Model> {
    let kinds = [
        (20_000, Kernel::Linear),
        (150_000, Kernel::Linear),
        (60_000, Kernel::Rbf),
        (60_000, Kernel::Polynomial),
    ];
    let budgeted =
        kinds.map(|(bytes, kernel)| train.train(within(bytes, kernel).set_standardize(true)));
    let compact = [Kernel::Linear, Kernel::Rbf]
        .map(|kernel| train.train(&within(0, kernel)).compact().unwrap());
    let calibrated =
        |model| dpl::calibrate(model, &test.samples(), &test.labels, &Options::default()).unwrap();
    budgeted.iter().chain(&compact).map(calibrated).collect()
}

#[test]
fn every_path_and_instruction_set_gives_the_same_bits() {
    let ((train, mut test), plain) = (halves(), Options::default());
    let models = one_of_each(&train.select(0..250), &test);
    test = test.select(0..83);
    test.x.column_mut(3).fill(0.0);
    // In 8 bits, many samples of the first batch need second digits, and one of the next.
    (10..40).chain([70]).for_each(|i| test.x[(20, i)] = 1e4);
    for model in models {
        // An odd address, so that no number is aligned.
        let bytes: &[u8] = &[&[0], &model.to_bytes().unwrap()[..]].concat().leak()[1..];
        let (residuals, labels) = (test.residuals(&model), test.predict(&model));
        let decided = model.decide(&test.samples(), &plain, 3).unwrap();
        assert_eq!(labels, Vec::from_iter(residuals.chunks(10).map(|r| first_least(r) as i64)));
        for copy in [Model::from_bytes(bytes).unwrap(), Model::from_static(bytes).unwrap()] {
            assert_eq!(
                (test.residuals(&copy), test.predict(&copy)),
                (residuals.clone(), labels.clone())
            );
            assert_eq!(copy.to_bytes().unwrap(), bytes);
        }
        for instructions in Instructions::available() {
            let alone = dpl_eval::Model::open(bytes).unwrap().with_instructions(instructions);
            assert_eq!(alone.n_atoms(), model.n_atoms());
            for (i, sample) in test.x.as_slice().chunks(64).enumerate() {
                let (mut own, mut best, mut chances, mut familiarity) =
                    ([0.0; 10], [0; 3], [0.0; 3], 0.0);
                alone.residuals(sample, &mut own).unwrap();
                alone
                    .decide(sample, &mut best, Some(&mut chances), Some(&mut familiarity))
                    .unwrap();
                assert_eq!(own, residuals[10 * i..][..10], "{} bits", model.bits());
                assert_eq!(
                    (alone.predict(sample).unwrap(), &best[..]),
                    (labels[i], &decided.labels[3 * i..][..3])
                );
                assert_eq!(chances, decided.probabilities.as_ref().unwrap()[3 * i..][..3]);
                assert_eq!(familiarity, decided.familiarity.as_ref().unwrap()[i]);
            }
        }
    }
}

#[test]
fn ruling_classes_out_never_changes_a_label() {
    for seed in 0..20 {
        let data = Data::new(5 + 7 * seed as usize, &[4, 9, 2, 4].repeat(10), seed);
        let bytes = 5500 + 100 * (data.x.nrows() as u64 + 8) * (1 + seed % 3);
        let model = data.train(within(bytes, Kernel::Linear).set_boost_rare(seed % 2 == 0));
        let noise = Data { x: random(data.x.nrows(), 150, seed), labels: Vec::new() };
        for samples in [&data, &noise] {
            let best =
                Vec::from_iter(samples.residuals(&model).chunks(40).map(|r| first_least(r) as i64));
            assert_eq!(samples.predict(&model), best, "seed {seed}");
        }
    }
}

#[test]
fn ruling_classes_out_never_changes_a_label_under_a_kernel() {
    let (train, test) = (Data::digits().filter(|i| i % 3 != 1), halves().1);
    let plain = Options::default();
    // Blends of two digits are close calls, and noise is far from every class.
    let blends = test.x.columns(0, 150) + test.x.columns(150, 150);
    let hard = [blends, random(64, 50, 1)].map(|x| Data { x, labels: Vec::new() });
    for (kernel, width) in [(Kernel::Rbf, 0.1), (Kernel::Rbf, 8.0), (Kernel::Polynomial, 1.0)] {
        // There are more landmarks than the screen sums in one strip.
        let asked = |bytes| {
            options(|o| {
                o.set_tau(0.05)?
                    .set_rank(4)
                    .set_max_bytes(bytes)
                    .set_kernel(kernel)
                    .set_landmarks(300)?
                    .set_width(width)
            })
        };
        let budgeted = train.train(&asked(110_000));
        let full = unrounded(&train, &budgeted);
        assert!(budgeted.bits() == 16 && budgeted.n_landmarks() > 256);
        let alone = dpl_eval::Model::open(budgeted.to_bytes().unwrap()).unwrap();
        assert!(alone.pairs().allowance()[0] < 1.1);
        for (model, data) in [full.compact().unwrap(), full, budgeted]
            .iter()
            .flat_map(|model| hard.iter().map(move |data| (model, data)))
        {
            let residuals = data.residuals(model);
            let best = Vec::from_iter(residuals.chunks(10).map(|r| first_least(r) as i64));
            assert_eq!(data.predict(model), best, "{} bits, width {width}", model.bits());
            let top = model.predict_top(&data.samples(), &plain, 3).unwrap();
            let decided = model.decide(&data.samples(), &plain, 3).unwrap();
            assert_eq!(Vec::from_iter(top.iter().map(|top| top.0)), decided.labels);
        }
    }
}

#[test]
fn deciding_agrees_with_the_three_separate_calls() {
    let ((train, mut test), plain) = (halves(), Options::default());
    test.x.column_mut(0).fill(0.0);
    let (x, uncalibrated) = (test.samples(), train.train(&plain));
    let model = dpl::calibrate(&uncalibrated, &x, &test.labels, &plain).unwrap();
    let (decided, mut all) = (model.decide(&x, &plain, 3).unwrap(), vec![0.0; 10 * 599]);
    model.probabilities_into(&x, &plain, &mut all).unwrap();
    let (top, least): (Vec<_>, Vec<_>) =
        model.predict_top(&x, &plain, 3).unwrap().into_iter().unzip();
    assert_close(&decided.residuals, &least, 1e-9);
    let chances = top.iter().enumerate().map(|(at, &label)| all[at / 3 * 10 + label as usize]);
    assert_close(&decided.probabilities.unwrap(), &Vec::from_iter(chances), 1e-9);
    assert_close(&decided.familiarity.unwrap(), &model.familiarity(&x, &plain).unwrap(), 0.0);
    assert_eq!(decided.labels, top);
    let bare = uncalibrated.decide(&x, &plain, 3).unwrap();
    assert_eq!((bare.labels, bare.probabilities, bare.familiarity), (top, None, None));
    let wanted = uncalibrated.decide_into(&x, &plain, 1, &mut [0; 599], Some(&mut all), None);
    assert_refused(wanted, &["calibrate"]);
}

#[test]
fn labels_need_no_more_memory_than_residuals() {
    let data = Data::new(400, &[12; 100], 7);
    let (model, one) = (data.train(&Options::default()), data.select([5]));
    let tight = options(|o| Ok(o.set_memory_limit(2 << 20)));
    assert_eq!(model.predict(&one.samples(), &tight).unwrap(), [0]);
    assert_eq!(model.predict_top(&one.samples(), &tight, 2).unwrap()[0].0, 0);
}

#[test]
fn a_late_overflow_leaves_the_outputs_alone() {
    let data = Data::new(4, &[10, 10], 8);
    let model =
        data.train(within(0, Kernel::Polynomial).set_normalize(false).set_degree(8).unwrap());
    let (mut x, mut labels) = (random(4, 5000, 9), vec![-1; 5000]);
    x[(0, 4999)] = 1e40;
    let result = model.predict_into(&Samples::columns(&x), &Options::default(), &mut labels);
    assert_refused(result, &["overflows", "4999"]);
    assert!(labels.iter().all(|&label| label == -1));
}
