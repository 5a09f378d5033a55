//! Tuning, whose scores are compared with those from training each fold the slow way.

use crate::support::{Data, assert_close, assert_refused, chosen, first_least};
use crate::support::{options, random, settings_of};
use dpl::{Axis, Bias, Kernel, Model, Options, Solver};

/// Classes that overlap, so that every score has something to say.
fn noisy(p: usize, sizes: &[usize]) -> Data {
    let mut data = Data::new(p, sizes, 1);
    data.x += random(p, data.labels.len(), 9) * if p > 4 { 2.0 } else { 0.3 };
    data
}

#[test]
fn scores_are_those_of_training_on_each_fold() {
    let cases = [
        (4, Kernel::Linear, 99, false, false),
        (60, Kernel::Linear, 99, true, true),
        (4, Kernel::Polynomial, 99, false, false),
        (4, Kernel::Rbf, 99, true, false),
        (4, Kernel::Rbf, 6, false, true),
        (60, Kernel::Rbf, 9, true, false),
    ];
    for (p, kernel, landmarks, balanced, standardize) in cases {
        let data = noisy(p, &[14, 8, 20]);
        let folds: Vec<i64> = (0..42).map(|i| [70, -3, 5][i % 3]).collect();
        let weights: Vec<f64> = (0..42).map(|i| 0.5 + (i % 4) as f64).collect();
        let base = options(|o| {
            o.set_kernel(kernel).set_balanced(balanced).set_standardize(standardize);
            o.set_width(1.0)?.set_bias(Bias::None)?.set_landmarks(landmarks)
        });
        let mut grid = base.clone();
        for axis in [
            Axis::Lambda(vec![0.003, 0.3]),
            Axis::Gamma(vec![1e-3, 0.1]),
            Axis::Tau(vec![0.05, 0.5]),
            Axis::Atoms(vec![0, 2]),
        ] {
            grid.set_grid(axis).unwrap();
        }
        let train = |weights: &[f64], c| {
            dpl::train_weighted(
                &data.samples(),
                &data.labels,
                Some(weights),
                &settings_of(&base, c),
            )
            .unwrap()
        };
        let model =
            dpl::tune(&data.samples(), &data.labels, Some(&weights), Some(&folds), &grid).unwrap();
        let search = model.search().unwrap();
        assert_eq!((search.candidates.len(), search.folds, search.samples), (16, 3, 42));
        assert_eq!(
            data.residuals(&model),
            data.residuals(&train(&weights, &search.candidates[search.chosen]))
        );

        let class_weight =
            |k| (0..42).filter(|&i| data.labels[i] == k).map(|i| weights[i]).sum::<f64>();
        let share = |i: usize| {
            weights[i]
                / if balanced { 3.0 * class_weight(data.labels[i]) } else { weights.iter().sum() }
        };
        for (row, c) in search.candidates.iter().enumerate() {
            let (mut right, mut loss, mut brier) = (0.0, 0.0, 0.0);
            for fold in [70, -3, 5] {
                let kept: Vec<f64> =
                    (0..42).map(|i| if folds[i] == fold { 0.0 } else { weights[i] }).collect();
                let residuals = data.residuals(&train(&kept, c));
                for (i, r) in residuals.chunks(3).enumerate().filter(|(i, _)| folds[*i] == fold) {
                    let truth = data.labels[i] as usize;
                    let p = |k: usize| {
                        r.iter()
                            .map(|other| ((r[k] - other) / search.temperature).exp())
                            .sum::<f64>()
                            .recip()
                    };
                    right += share(i) * f64::from(first_least(r) == truth);
                    loss -= share(i) * p(truth).ln();
                    brier += share(i)
                        * (0..3).map(|k| (p(k) - f64::from(k == truth)).powi(2)).sum::<f64>();
                }
            }
            assert_close(&[c.accuracy.unwrap()], &[right], 1e-12);
            if row == search.chosen {
                assert_close(&[c.log_loss.unwrap(), c.brier.unwrap()], &[loss, brier], 1e-6);
                assert!(
                    search
                        .candidates
                        .iter()
                        .all(|other| brier <= 1.01 * other.brier.unwrap() + 0.005)
                );
            }
        }
    }
}

/// At a small τ the closed form is the model, however the samples are grouped and weighted.
#[test]
fn the_closed_form_scores_as_real_folds_do() {
    for (sizes, count) in [(&[14, 8, 20][..], 42), (&[14, 8, 20], 9), (&[6; 7], 2)] {
        for (kernel, lambda) in [(Kernel::Linear, 1e-4), (Kernel::Rbf, 1e-5)] {
            let data = noisy(30, sizes);
            let folds: Vec<i64> = (0..42).map(|i| i % count).collect();
            let weights: Vec<f64> = (0..42).map(|i| 0.5 + (i % 5) as f64).collect();
            let base = options(|o| {
                o.set_landmark_samples(&data.samples())?.set_kernel(kernel).set_width(1.0)?;
                o.set_bias(Bias::None)?.set_tau(1e-4)?.set_lambda(lambda)?.set_atoms(20)
            });
            let model =
                dpl::tune(&data.samples(), &data.labels, Some(&weights), Some(&folds), &base)
                    .unwrap();
            let (real, rows) = (chosen(&model), &model.search().unwrap().candidates);
            let estimate = rows.iter().find(|c| c.estimate && c.gamma == real.gamma).unwrap();
            assert!(!real.estimate);
            assert_close(&[estimate.brier.unwrap()], &[real.brier.unwrap()], 2e-3);
        }
    }
}

#[test]
fn the_reported_score_is_that_of_the_returned_model() {
    let digits = Data::digits().shuffled(1);
    let test = digits.filter(|i| i >= 900);
    let few_landmarks = options(|o| o.set_kernel(Kernel::Rbf).set_landmarks(10));
    let unscaled = options(|o| {
        o.set_kernel(Kernel::Linear).set_normalize(false).set_bias(Bias::None)?.set_gamma(1e-4)
    });
    let cases = [
        (240, 1.0, few_landmarks),
        (600, 1e6, unscaled),
        (240, 1.0, options(|o| o.set_atoms(1))),
        (600, 1.0, Options::default()),
    ];
    for (count, scale, options) in cases {
        let (mut train, mut test) = (digits.select(0..count), test.clone());
        (train.x, test.x) = (train.x * scale, test.x * scale);
        let model = train.tune(&options);
        let (reported, actual) = (chosen(&model).accuracy.unwrap(), test.accuracy(&model));
        let error = (actual * (1.0 - actual) * (1.0 / count as f64 + 1.0 / 897.0)).sqrt();
        assert!((reported - actual).abs() < 2.5 * error, "{count}: {reported} and {actual}");
    }
}

#[test]
fn duplicates_do_not_flatter_the_score() {
    let data = noisy(30, &[20, 20]);
    let score = |data: &Data| chosen(&data.tune(&Options::default())).accuracy.unwrap();
    assert!(score(&data.select((0..120).map(|i| i % 40))) < score(&data) + 0.06);
    assert!(score(&data) < 0.94);
}

#[test]
fn a_search_that_can_score_nothing_is_refused() {
    let (data, plain) = (Data::new(20, &[9, 9, 9], 1), Options::default());
    let grouped = dpl::tune(&data.samples(), &data.labels, None, Some(&data.labels), &plain);
    assert_refused(grouped, &["groups are the labels"]);
    for data in [data.select([0, 9, 18]), data.select([0, 0, 9, 9])] {
        let single = dpl::tune(&data.samples(), &data.labels, None, None, &plain);
        assert_refused(single, &["one distinct sample each"]);
    }
}

#[test]
fn features_in_unlike_units_are_standardised() {
    let mut data = Data::new(20, &[60, 60, 60], 1).shuffled(1);
    data.x.set_row(0, &(random(1, 180, 5).row(0) * 1e4));
    let model = data.select(0..120).tune(&Options::default());
    assert!(model.standardize() && data.select(120..180).accuracy(&model) > 0.85);
}

#[test]
fn ties_go_to_the_simpler_model_and_probabilities_agree_with_labels() {
    let data = Data::new(40, &[15, 15, 15], 1);
    let model = data.tune(&Options::default());
    assert_eq!((model.kernel(), model.bias()), (Kernel::Linear, 0.0));
    assert!(
        model
            .search()
            .unwrap()
            .candidates
            .iter()
            .any(|c| c.kernel == Kernel::Rbf && c.accuracy == Some(1.0))
    );

    let mut probe = Data::new(40, &[0, 0, 0, 100], 2);
    probe.x.column_mut(0).fill(0.0);
    let mut probabilities = vec![0.0; 300];
    model.probabilities_into(&probe.samples(), &Options::default(), &mut probabilities).unwrap();
    for (p, label) in probabilities.chunks(3).zip(probe.predict(&model)) {
        assert_close(&[p.iter().sum()], &[1.0], 1e-12);
        assert_eq!(first_least(&p.iter().map(|p| -p).collect::<Vec<_>>()) as i64, label);
    }
    let untuned = data.train(&Options::default());
    assert_refused(
        untuned.probabilities_into(&probe.samples(), &Options::default(), &mut probabilities),
        &["tuned"],
    );
}

#[test]
fn classes_smaller_than_the_fold_count_work() {
    for (sizes, solver) in [&[1, 2][..], &[1, 2, 12], &[2, 2]].into_iter().zip([
        Solver::Optimal,
        Solver::Paper,
        Solver::Optimal,
    ]) {
        let data = Data::new(20, sizes, 1);
        assert_eq!(data.tune(Options::default().set_solver(solver)).labels().len(), sizes.len());
    }
}

#[test]
fn the_search_thins_large_data_and_is_seeded() {
    let data = Data::new(6, &[200, 100, 4], 1);
    let search = |seed, threads| {
        data.tune(&options(|o| o.set_seed(seed).set_threads(threads).set_search_samples(44)))
            .search()
            .unwrap()
            .clone()
    };
    assert_eq!(search(1, 1).samples, 44);
    assert_eq!(search(1, 1), search(1, 3));
    assert_ne!(search(1, 1), search(2, 1));
}

#[test]
fn a_plain_sweep_has_exactly_its_rows_with_their_spread_over_the_folds() {
    let data = noisy(30, &[14, 8, 20]);
    let folds = Vec::from_iter((0..42).map(|i| i % 3));
    let sweep = options(|o| {
        o.set_grid(Axis::Lambda(vec![1e-3, 1e-2, 0.1, 1.0]))?
            .set_grid(Axis::Tau(vec![0.01, 0.05, 0.2]))?;
        Ok(o.set_grid_only(true))
    });
    assert_eq!(data.tune(&sweep).search().unwrap().candidates.len(), 12);
    let model = dpl::tune(&data.samples(), &data.labels, None, Some(&folds), &sweep).unwrap();
    let rows = &model.search().unwrap().candidates;
    assert_eq!(rows.len(), 12);
    for row in rows {
        let rest =
            (row.estimate, row.kernel, row.bias, row.standardize, row.gamma, row.atoms, row.rank);
        assert_eq!(rest, (false, Kernel::Linear, 0.0, false, 1e-4, 20, 0));
        let settings = options(|o| o.set_tau(row.tau)?.set_lambda(row.lambda));
        let each = [0, 1, 2].map(|fold| {
            data.filter(|i| folds[i] == fold)
                .accuracy(&data.filter(|i| folds[i] != fold).train(&settings))
        });
        let mean = each.iter().sum::<f64>() / 3.0;
        let spread = (each.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / 3.0).sqrt();
        assert_close(
            &[row.accuracy.unwrap(), row.accuracy_spread.unwrap()],
            &[mean, spread],
            1e-12,
        );
    }
}

/// Many classes that are loose clouds about their means, as sentence embeddings are.
#[test]
fn few_samples_of_many_classes_get_a_fair_score() {
    let [train, test] = [(200, 1), (2000, 2)].map(|(n, seed)| {
        let (means, mut x) = (random(40, 50, 0), random(40, n, seed) * 1.4);
        x.column_iter_mut().enumerate().for_each(|(i, mut x)| x += means.column(i % 50));
        Data { x, labels: (0..n as i64).map(|i| i % 50).collect() }
    });
    let model = train.tune(Options::default().set_kernel(Kernel::Linear));
    let winner = chosen(&model);
    // The score is that of three samples a class, against other classes that have three too.
    let fewer = train.select(0..150).train(&settings_of(&Options::default(), &winner));
    assert_close(&[winner.accuracy.unwrap()], &[test.accuracy(&fewer)], 0.06);
}

#[test]
fn the_walk_goes_on_while_the_edge_of_its_range_wins() {
    let digits = Data::digits().filter(|i| i % 3 == 0);
    let model = digits.tune(Options::default().set_kernel(Kernel::Linear));
    let (winner, rows) = (chosen(&model), &model.search().unwrap().candidates);
    assert!(winner.lambda <= 0.0101 * winner.tau, "{winner:?}");
    let starts = rows.iter().filter(|row| row.lambda == row.tau);
    assert!(starts.map(|row| row.brier.unwrap()).all(|brier| brier > 1.2 * winner.brier.unwrap()));
}

#[test]
fn settings_tuned_with_boost_rare_survive_a_newcomer() {
    let digits = Data::digits().shuffled(2);
    let earlier = |i: usize| digits.labels[..i].iter().filter(|&&k| k == digits.labels[i]).count();
    let part = |new: bool, counts: std::ops::Range<usize>| {
        digits.filter(|i| (digits.labels[i] == 8) == new && counts.contains(&earlier(i)))
    };
    let (old, test) = (part(false, 0..20), part(false, 20..120));
    for kernel in [Kernel::Linear, Kernel::Rbf] {
        let model = old.tune(Options::default().set_kernel(kernel).set_boost_rare(true));
        let mut gallery = old.gathered(&model.options());
        part(true, 0..5).add_to(&mut gallery);
        for grown in [gallery.train(&Options::default()), gallery.tune(&Options::default())] {
            let grown = grown.unwrap();
            let (others, newcomer) = (test.accuracy(&grown), part(true, 5..150).accuracy(&grown));
            assert!(grown.settings().boost_rare);
            assert!(
                others > test.accuracy(&model) - 0.05 && newcomer > 0.5,
                "{others}, {newcomer}"
            );
        }
    }
}

#[test]
fn the_table_has_each_folds_accuracy_and_the_mean_recall() {
    let (data, folds) =
        (noisy(30, &[14, 8, 20]), Vec::from_iter((0..42).map(|i| [70, -3, 5][i % 3])));
    let sweep = options(|o| o.set_grid_only(true).set_grid(Axis::Lambda(vec![1e-3, 0.1])));
    let model = dpl::tune(&data.samples(), &data.labels, None, Some(&folds), &sweep).unwrap();
    let search = Model::from_bytes(&model.to_bytes().unwrap()).unwrap().search().unwrap().clone();
    assert_eq!(search.fold_accuracies.len(), 2);
    for (row, accuracies) in search.candidates.iter().zip(&search.fold_accuracies) {
        let (settings, mut recall) = (options(|o| o.set_lambda(row.lambda)), 0.0);
        let each = [-3, 5, 70].map(|fold| {
            let (test, model) = (
                data.filter(|i| folds[i] == fold),
                data.filter(|i| folds[i] != fold).train(&settings),
            );
            let right = test.predict(&model).into_iter().zip(&test.labels).filter(|(a, b)| a == *b);
            recall += right.map(|(k, _)| 1.0 / [14.0, 8.0, 20.0][k as usize] / 3.0).sum::<f64>();
            test.accuracy(&model)
        });
        assert_close(&Vec::from_iter(accuracies.iter().flatten().copied()), &each, 1e-12);
        assert_close(&[row.mean_recall.unwrap()], &[recall], 1e-12);
    }
}
