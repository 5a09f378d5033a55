//! Cross-validation, against training each fold the slow way.

use crate::support::{Data, assert_close, assert_refused, first_least, options};
use dpl::{Axis, Bias, Kernel, Options, Solver};

#[test]
fn scores_are_those_of_training_on_each_fold() {
    for (p, kernel) in [(4, Kernel::Linear), (60, Kernel::Linear), (4, Kernel::Polynomial)] {
        let mut data = Data::new(p, &[14, 11, 17], 1);
        data.x += crate::support::random(p, 42, 9) * if p > 4 { 2.0 } else { 0.3 };
        let folds: Vec<i64> = (0..42).map(|i| [70, -3, 5][i % 3]).collect();
        let weights: Vec<f64> = (0..42).map(|i| 0.5 + (i % 4) as f64).collect();
        let base = options(|o| {
            o.set_kernel(kernel).set_width(1.0)?.set_bias(Bias::None)?.set_tolerance(1e-12)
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
        let model =
            dpl::tune(&data.samples(), &data.labels, Some(&weights), Some(&folds), &grid).unwrap();
        let search = model.search().unwrap();
        assert_eq!((search.candidates.len(), search.folds, search.samples), (16, 3, 42));

        for (row, c) in search.candidates.iter().enumerate() {
            let mut options = base.clone();
            options
                .set_tau(c.tau)
                .unwrap()
                .set_lambda(c.lambda)
                .unwrap()
                .set_gamma(c.gamma)
                .unwrap();
            if c.atoms > 0 {
                options.set_atoms(c.atoms).unwrap();
            }
            let (mut right, mut loss) = (0.0, 0.0);
            for fold in [70, -3, 5] {
                let kept: Vec<f64> =
                    (0..42).map(|i| if folds[i] == fold { 0.0 } else { weights[i] }).collect();
                let residuals = data.residuals(
                    &dpl::train_weighted(&data.samples(), &data.labels, Some(&kept), &options)
                        .unwrap(),
                );
                for (i, r) in residuals.chunks(3).enumerate().filter(|(i, _)| folds[*i] == fold) {
                    let truth = data.labels[i] as usize;
                    right += weights[i] * f64::from(first_least(r) == truth);
                    loss += weights[i]
                        * r.iter()
                            .map(|other| ((r[truth] - other) / search.temperature).exp())
                            .sum::<f64>()
                            .ln();
                }
            }
            let total: f64 = weights.iter().sum();
            assert_close(&[c.accuracy.unwrap()], &[right / total], 1e-12);
            if row == search.chosen {
                assert_close(&[c.log_loss.unwrap()], &[loss / total], 1e-5);
                assert!(
                    search
                        .candidates
                        .iter()
                        .all(|other| other.accuracy.unwrap() <= right / total + 1e-12)
                );
                let refit =
                    dpl::train_weighted(&data.samples(), &data.labels, Some(&weights), &options)
                        .unwrap();
                assert_eq!(data.residuals(&model), data.residuals(&refit));
            }
        }
    }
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
    for (sizes, solver) in [&[1, 1][..], &[1, 2, 12], &[2, 2]].into_iter().zip([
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
fn a_thinned_search_eases_only_its_own_gamma_for_landmarks() {
    let data = Data::new(6, &[100, 100], 1);
    let thinned = options(|o| o.set_kernel(Kernel::Rbf).set_landmarks(50)?.set_search_samples(40));
    let factor = |options: &Options| {
        let model = data.tune(options);
        let search = model.search().unwrap();
        model.settings().gamma / search.candidates[search.chosen].gamma
    };
    assert_eq!(factor(&thinned), 0.25);
    assert_eq!(factor(thinned.clone().set_gamma(1e-3).unwrap()), 1.0);
    assert_eq!(factor(thinned.clone().set_kernel(Kernel::Linear)), 1.0);
}
