//! The size of a tuned model: the fewest codes that score as well, or the best within a budget.

use crate::defaults::recall;
use crate::support::{Data, assert_close, assert_refused, chosen, options, random, settings_of};
use dpl::{Kernel, Model, Options, Warning};

/// The model that plain training gives with the settings that won.
fn retrained(data: &Data, base: &Options, tuned: &Model) -> Model {
    data.train(&settings_of(base, &chosen(tuned)))
}

#[test]
fn the_fewest_codes_that_score_as_well_win() {
    // Each class has three directions that matter, and thirty of faint noise.
    let (plain, folded) = (Options::default(), options(|o| o.set_folds(5)));
    let (data, test) = (Data::new(40, &[32, 32, 32], 1), Data::new(40, &[99, 99, 99], 2));
    for options in [plain, folded] {
        let model = data.tune(&options);
        assert!((3..=8).contains(&model.n_atoms()), "{:?}", chosen(&model));
        assert_eq!([chosen(&model).rank, model.settings().rank], [model.n_atoms(); 2]);
        assert!(!model.is_compact() && test.accuracy(&model) > 0.98);
        assert_eq!(test.residuals(&model), test.residuals(&retrained(&data, &options, &model)));
        assert_close(&test.residuals(&model), &test.residuals(&data.train(&model.options())), 1e-9);
    }
}

#[test]
fn atoms_or_a_rank_that_the_caller_gave_are_kept() {
    let data = Data::new(40, &[32, 32, 32], 1);
    let cases = [
        (options(|o| o.set_atoms(20)), (20, 0)),
        (options(|o| Ok(o.set_rank(7))), (7, 7)),
        (options(|o| Ok(o.set_rank(0))), (32, 0)),
    ];
    for (mut options, expected) in cases {
        let model = data.tune(options.set_kernel(Kernel::Linear));
        assert_eq!((model.n_atoms(), model.settings().rank), expected);
    }
}

/// Its one fold leaves mapped samples and scatters behind, which the final training completes.
#[test]
fn a_search_of_large_data_trains_the_very_candidate_that_won() {
    // Under 50 landmarks two classes are scatters, one is not, and one becomes a scatter in the
    // end.
    let mut data = Data::new(6, &[250, 200, 28, 52], 1);
    data.x += random(6, 530, 9) * 0.5;
    for balanced in [false, true] {
        let base = options(|o| {
            o.set_balanced(balanced)
                .set_kernel(Kernel::Rbf)
                .set_landmarks(50)?
                .set_search_samples(90)
        });
        let model = data.tune(&base);
        assert_eq!(chosen(&model).accuracy_spread, None);
        let again = retrained(&data, &base, &model);
        assert_close(&data.residuals(&model), &data.residuals(&again), 1e-6);
    }
}

#[test]
fn easy_data_takes_fewer_landmarks() {
    let model = Data::new(10, &[1830, 1830], 1)
        .tune(&options(|o| o.set_kernel(Kernel::Rbf).set_folds(2)?.set_search_samples(200)));
    assert_eq!((model.n_landmarks(), chosen(&model).landmarks), (610, 610));
}

#[test]
fn a_search_under_a_budget_beats_the_defaults_and_takes_a_kernel_where_one_is_needed() {
    let digits = Data::digits();
    let (train, test) = (digits.filter(|i| i % 3 == 0), digits.filter(|i| i % 3 != 0));
    for budget in [8_000, 10_000, 20_000] {
        let base = options(|o| Ok(o.set_max_bytes(budget)));
        let [tuned, plain] = [train.tune(&base), train.train(&base)].map(|m| test.accuracy(&m));
        assert!(tuned > plain - 0.01, "{budget}: {tuned} and {plain}");
    }

    let [train, test] = [1, 2].map(|seed| {
        let x = random(2, 400, seed);
        let tile = |x: f64, y: f64| i64::from((4.0 * x).sin() * (4.0 * y).sin() > 0.0);
        Data { labels: x.column_iter().map(|x| tile(x[0], x[1])).collect(), x }
    });
    let model = train.tune(&options(|o| Ok(o.set_max_bytes(20_000))));
    assert!(model.kernel() == Kernel::Rbf && test.accuracy(&model) > 0.85);
}

#[test]
fn the_score_and_calibration_under_a_budget_are_the_small_models() {
    let digits = Data::digits().shuffled(1);
    let (train, test) = (digits.select(0..500), digits.select(500..1797));
    let cases = [(6_000, Some(Warning::SmallBudget)), (100_000, None)];
    let [tiny, roomy] = cases.map(|(budget, warning)| {
        let base = options(|o| Ok(o.set_max_bytes(budget)));
        let bytes = train.tune(&base).to_bytes().unwrap();
        let tuned = Model::from_bytes(&bytes).unwrap();
        assert!(bytes.len() as u64 <= budget && tuned.is_compact());
        assert_eq!(tuned.report().warning, warning);
        assert_close(&[chosen(&tuned).accuracy.unwrap()], &[test.accuracy(&tuned)], 0.04);

        let again = train.train(settings_of(&base, &chosen(&tuned)).set_calibrate(true));
        assert_eq!(test.residuals(&again), test.residuals(&tuned));
        assert!(again.to_bytes().unwrap().len() as u64 <= budget);
        assert_close(&[&tuned, &again].map(|model| test.rejected(model, 0.05)), &[0.05; 2], 0.03);
        tuned
    });
    assert!(tiny.kernel() == Kernel::Linear && test.accuracy(&roomy) > 0.97);

    let none = options(|o| Ok(o.set_max_bytes(100)));
    assert_refused(dpl::tune(&train.samples(), &train.labels, None, None, &none), &["at least"]);
}

/// Exponential features. One sample in forty is positive, and many of the others are all zero.
fn rare_positives(n: usize, seed: u64) -> Data {
    let labels = Vec::from_iter((0..n).map(|i| i64::from(i % 40 == 0)));
    let value = |j: usize, i: usize, uniform: f64| match (labels[i], -(0.5 - 0.5 * uniform).ln()) {
        (1, x) => x + if j < 2 { 2.5 } else { 0.0 },
        (_, x) => {
            if i % 10 >= 7 {
                0.0
            } else {
                x
            }
        }
    };
    Data { x: random(5, n, seed).map_with_location(value), labels }
}

#[test]
fn a_budget_does_not_lose_the_rare_class() {
    let test = rare_positives(20_000, 9);
    for seed in 0..2 {
        let found = [0, 8000, 20_000, 50_000].map(|budget| {
            let model = rare_positives(600, seed).tune(&options(|o| Ok(o.set_max_bytes(budget))));
            assert!(budget == 0 || model.to_bytes().unwrap().len() as u64 <= budget);
            recall(&test, &model, 1)
        });
        assert!(found[0] > 0.3, "{found:?}");
        assert_close(&found, &[found[0]; 4], 0.15);
    }
}

#[test]
fn a_model_that_fits_whole_is_not_rounded() {
    let four = Data::new(2, &[2, 2], 1);
    for (data, budget) in [(four, 3000), (rare_positives(600, 1), 50_000)] {
        let (plain, within) = (Options::default(), options(|o| Ok(o.set_max_bytes(budget))));
        for [full, small] in
            [[&plain, &within].map(|o| data.train(o)), [&plain, &within].map(|o| data.tune(o))]
        {
            assert!(small.is_compact() && small.to_bytes().unwrap().len() as u64 <= budget);
            assert_close(&data.residuals(&small), &data.residuals(&full), 1e-6);
        }
    }
}

#[test]
fn a_tight_budget_costs_a_kernel_little_and_says_so_if_it_is_more() {
    let digits = Data::digits().shuffled(1);
    let (train, test) = (digits.select(0..200), digits.select(200..1797));
    let [full, tiny, roomy] = [0, 7000, 30_000].map(|budget| {
        train.train(&options(|o| Ok(o.set_kernel(Kernel::Rbf).set_max_bytes(budget))))
    });
    let loss = |model: &Model| test.accuracy(&full) - test.accuracy(model);
    assert!(loss(&tiny) < 0.09 && loss(&roomy) < 0.02, "{}, {}", loss(&tiny), loss(&roomy));
    assert_eq!(
        [&tiny, &roomy].map(|model| model.report().warning),
        [Some(Warning::SmallBudget), None]
    );
}

/// Each source is in the data five times, with changes too large for any test for copies. Many
/// landmarks learn the sources by heart, so only groups show that the budget costs nothing.
#[test]
fn the_trial_of_a_budget_keeps_groups_together() {
    let sources = Data { x: random(4, 100, 1), labels: (0..100).map(|i| i % 2).collect() };
    let mut data = sources.select((0..500).map(|i| i % 100));
    data.x += random(4, 500, 2) * 0.15;
    let mut asked =
        options(|o| o.set_kernel(Kernel::Rbf).set_max_bytes(4700).set_width(0.1)?.set_tau(0.05));
    let costly = |options: &Options| {
        data.train(options).report().warnings().any(|w| w == Warning::SmallBudget)
    };
    assert!(costly(asked.set_groups(&Vec::from_iter(0..500))));
    assert!(!costly(asked.set_groups(&Vec::from_iter((0..500).map(|i| i % 100)))));
}

#[test]
fn memory_is_linear_in_the_number_of_classes() {
    let (means, classes) = (random(8, 1500, 1), 1500);
    let x =
        random(8, 3 * classes, 2).map_with_location(|j, i, x| 0.05 * x + means[(j, i % classes)]);
    let data = Data { x, labels: (0..3 * classes).map(|i| (i % classes) as i64).collect() };
    let model =
        data.train(&options(|o| o.set_calibrate(true).set_memory_limit(20 << 20).set_tau(0.05)));
    assert!(model.calibration_samples() >= 400);
}
