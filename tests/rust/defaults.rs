//! Plain training is right on ordinary data with no settings, and says what it chose.

use crate::support::{Data, Matrix, assert_close, options, random};
use dpl::{Bias, Kernel, Model, Options, Solver, Warning};

/// Standard normal values, by the Box-Muller transform.
pub fn normal(p: usize, n: usize, seed: u64) -> Matrix {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut draw =
        || (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos();
    Matrix::from_fn(p, n, |_, _| draw())
}

/// The fraction of one class's samples that get its label.
pub fn recall(data: &Data, model: &Model, label: i64) -> f64 {
    data.filter(|i| data.labels[i] == label).accuracy(model)
}

/// Gaussian rows, labelled by the sign of the sum of their first five features.
fn half_spaces(p: usize, n: usize, seed: u64) -> Data {
    let x = normal(p, n, seed);
    Data { labels: x.column_iter().map(|x| i64::from(x.rows(0, 5).sum() > 0.0)).collect(), x }
}

/// Two Gaussian classes, of which the second has this many of every hundred samples.
fn unequal(n: usize, percent: usize, seed: u64) -> Data {
    let labels = Vec::from_iter((0..n).map(|i| i64::from(i % 100 < percent)));
    Data { x: normal(10, n, seed) + Matrix::from_fn(10, n, |_, i| 0.6 * labels[i] as f64), labels }
}

/// Options that hold what a model's report shows.
fn reported(model: &Model) -> Options {
    let (settings, bias) = (model.settings(), model.bias());
    options(|o| {
        o.set_standardize(model.standardize())
            .set_kernel(model.kernel())
            .set_balanced(settings.balanced);
        o.set_bias(if bias > 0.0 { Bias::Value(bias) } else { Bias::None })?;
        o.set_rare_offset(settings.rare_offset.unwrap_or(0.0))?;
        o.set_lambda(settings.lambda)?.set_gamma(settings.gamma)
    })
}

#[test]
fn one_feature_is_enough_from_one_sample_a_class_up() {
    let x = Matrix::from_row_slice(1, 6, &[1.0, 2.0, 3.0, 31.0, 32.0, 33.0]);
    let data = Data { x, labels: vec![0, 0, 0, 1, 1, 1] };
    for each in 1..=3 {
        let model = data.filter(|i| i % 3 < each).train(&Options::default());
        assert_eq!((data.accuracy(&model), model.report().warning), (1.0, None), "{each}");
    }
}

#[test]
fn classes_that_cannot_be_held_out_are_not_penalised() {
    let digits = Data::digits();
    let data = Data { labels: vec![3, 2, 3, 1], ..digits.select([0, 2, 4, 6]) };
    assert_eq!(data.accuracy(&data.train(&Options::default())), 1.0);
}

#[test]
fn centred_data_with_a_linear_boundary_is_learnt() {
    let plain = half_spaces(30, 300, 1).train(&Options::default());
    assert!(plain.kernel() == Kernel::Linear && plain.synthesis(0).is_ok());
    assert!(half_spaces(30, 3000, 2).accuracy(&plain) > 0.89);
    let tuned = half_spaces(100, 800, 3).tune(&Options::default());
    assert!(half_spaces(100, 3000, 4).accuracy(&tuned) > 0.89);
}

#[test]
fn no_rare_fault_is_missed() {
    let value = |j: usize, i: usize| match j {
        0 => (if i.is_multiple_of(10) { 8.0 } else { 5.0 }) + (7 * i % 11) as f64 / 10.0,
        _ => 5.0 + (5 * i % 13) as f64 / 10.0,
    };
    let labels = (0..100).map(|i| i64::from(i % 10 == 0)).collect();
    let data = Data { x: Matrix::from_fn(2, 100, value), labels };
    let model = data.train(&Options::default());
    assert_eq!((data.accuracy(&model), model.report().warning), (1.0, None));
}

/// The best possible accuracy is 85.3%. The last size is too large to be looked at whole.
#[test]
fn unequal_classes_are_told_apart_as_well_as_they_can_be() {
    let (test, plain) = (unequal(10_000, 30, 9), Options::default());
    let [small, large] = [3000, 100_000].map(|n| unequal(n, 30, 1));
    for model in [small.tune(&plain), small.train(&plain), large.train(&plain)] {
        assert_close(&[test.accuracy(&model)], &[0.853], 0.012);
    }
}

/// At best, both classes have a recall of 83%.
#[test]
fn balancing_gives_a_rare_class_the_recall_of_a_common_one() {
    let (train, test) = (unequal(2000, 5, 1), unequal(4000, 50, 2));
    let balanced = options(|o| Ok(o.set_balanced(true)));
    let boosted = options(|o| o.set_boost_rare(true).set_standardize(true).set_tau(0.05));
    for options in [balanced.clone(), balanced.clone().set_kernel(Kernel::Rbf).clone(), boosted] {
        let model = train.train(&options);
        assert_close(&[0, 1].map(|label| recall(&test, &model, label)), &[0.8; 2], 0.08);
    }
    assert!(recall(&test, &train.train(&Options::default()), 1) < 0.5);
}

#[test]
fn the_reported_settings_train_the_same_model_again() {
    let data = unequal(500, 20, 1);
    let cases = [
        options(|o| Ok(o)),
        options(|o| Ok(o.set_balanced(true))),
        options(|o| Ok(o.set_kernel(Kernel::Rbf))),
    ];
    for mut options in cases {
        let model = data.train(&options);
        assert!(model.settings().rare_offset.is_some());
        let calibrated = data.train(options.set_calibrate(true));
        for again in [data.train(&reported(&model)), data.train(&model.options()), calibrated] {
            assert_close(&data.residuals(&again), &data.residuals(&model), 1e-9);
        }
    }
}

#[test]
fn a_chosen_offset_is_fitted_again_for_classes_of_other_sizes() {
    let (first, other, test) = (unequal(1000, 49, 1), unequal(2000, 30, 2), unequal(5000, 30, 3));
    let first = first.train(&Options::default());
    let model = other.train(&first.options());
    assert_ne!(model.settings().rare_offset, first.settings().rare_offset);
    assert!(test.accuracy(&model) > 0.83);
}

#[test]
fn setting_a_weight_of_the_energy_gives_the_papers_model() {
    let data = unequal(200, 20, 1);
    let paper = |model: &Model| {
        let dpl::Settings { tau, lambda, gamma, rare_offset, .. } = *model.settings();
        let expected = (0.05, 3e-3, 1e-4, None, false, 0.0);
        (tau, lambda, gamma, rare_offset, model.standardize(), model.bias()) == expected
    };
    assert!(paper(&data.train(&options(|o| o.set_tau(0.05)))));
    assert!(paper(&data.train(&options(|o| o.set_lambda(3e-3)))));
    assert!(paper(&data.train(&options(|o| o.set_balanced(true).set_gamma(1e-4)))));
    assert!(paper(&data.train(&options(|o| Ok(o.set_solver(Solver::Paper))))));
    assert!(!paper(&data.train(&Options::default())));
}

#[test]
fn an_offset_is_added_to_the_residuals_of_every_kind_of_model() {
    let data = Data::new(12, &[40, 10, 20], 1);
    for (offset, logs) in [(0.1, [4.0, 1.0, 2.0]), (-0.1, [1.0, 4.0, 2.0])] {
        for budget in [0, 4500, 100_000] {
            let mut asked = options(|o| o.set_max_bytes(budget).set_rank(3).set_tau(0.05));
            let (bare, model) =
                (data.train(&asked), data.train(asked.set_rare_offset(offset).unwrap()));
            let shifts = logs.map(|ratio: f64| 0.1 * ratio.ln()).into_iter().cycle();
            let expected = Vec::from_iter(
                data.residuals(&bare).iter().zip(shifts).map(|(r, shift)| r + shift),
            );
            let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
            let noise = Data { x: random(12, 200, 5), labels: Vec::new() };
            for model in [model.compact().unwrap(), loaded] {
                assert_close(&data.residuals(&model), &expected, 1e-5);
                let least = noise
                    .residuals(&model)
                    .chunks(3)
                    .map(|r| crate::support::first_least(r) as i64)
                    .collect::<Vec<_>>();
                assert_eq!(noise.predict(&model), least);
            }
        }
    }
}

#[test]
fn the_choice_depends_on_neither_order_nor_threads_and_weights_are_repeats() {
    let data = Data::new(30, &[300, 200, 40], 1);
    let expected = data.residuals(&data.train(&options(|o| Ok(o.set_threads(1)))));
    assert_close(&data.residuals(&data.shuffled(1).train(&Options::default())), &expected, 1e-6);

    let (few, plain) = (Data::new(30, &[12, 9], 2), Options::default());
    let weights = Vec::from_iter((0..21).map(|i| (i % 3) as f64));
    let repeated = few.select((0..21).flat_map(|i| vec![i; i % 3])).train(&plain);
    let weighted =
        dpl::train_weighted(&few.samples(), &few.labels, Some(&weights), &plain).unwrap();
    assert_close(&few.residuals(&weighted), &few.residuals(&repeated), 1e-6);
}

#[test]
fn groups_that_leave_nothing_to_score_do_not_stop_plain_training() {
    let data = half_spaces(30, 300, 1);
    let model = data.train(&options(|o| Ok(o.set_groups(&data.labels))));
    assert!(half_spaces(30, 1000, 2).accuracy(&model) > 0.85);
}

#[test]
fn a_hopeless_model_is_told_to_tune_and_keeps_every_warning() {
    let noise = Data { x: random(10, 300, 1), labels: (0..300).map(|i| i % 3).collect() };
    let (model, few) =
        (noise.train(&Options::default()), Data { x: random(10, 6, 2), ..noise.select(0..6) });
    let calibrated = dpl::calibrate(&model, &few.samples(), &few.labels, &Options::default());
    let loaded = Model::from_bytes(&calibrated.unwrap().to_bytes().unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(loaded.report().warnings()),
        [Warning::NeedsSearch, Warning::FewSamples]
    );

    let dozen = Data::new(20, &[6, 6], 1).tune(&Options::default());
    assert!(dozen.report().warnings().any(|warning| warning == Warning::FewSamples));
}
