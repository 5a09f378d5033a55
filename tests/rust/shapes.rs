//! Data that is awkward but ordinary.

use crate::oracle::{self, Class};
use crate::support::{Data, assert_close, options, paper, paper_with};
use dpl::{Bias, Options, Solver};

/// Both solvers give short atoms, a falling energy, and the oracle's energy and residuals.
#[track_caller]
fn check(data: &Data, options: &Options) {
    for solver in [Solver::Optimal, Solver::Paper] {
        let model = data.train(options.clone().set_solver(solver));
        let (report, actual) = (model.report(), oracle::energy(data, &model));
        let last = *report.energy.last().unwrap();
        assert!(report.energy.is_sorted_by(|a, b| a >= b), "{report:?}");
        assert!(
            actual <= last * (1.0 + 1e-7)
                && (solver == Solver::Paper || actual >= last * (1.0 - 1e-6)),
            "{actual} {last}"
        );
        assert_close(&data.residuals(&model), &oracle::residuals(&data.x, &model), 1e-8);
        assert!(
            Class::all(data, &model)
                .iter()
                .all(|(_, d, _)| d.column_iter().all(|atom| atom.norm() <= 1.0))
        );
    }
}

#[test]
fn any_sizes() {
    for (p, sizes) in [
        (40, &[5, 6][..]),
        (12, &[6, 6]),
        (4, &[300, 200]),
        (9, &[1, 1]),
        (10, &[1, 90, 3]),
        (1, &[3, 4]),
    ] {
        for atoms in [1, 4, 70] {
            check(&Data::new(p, sizes, 1), &paper_with(|o| o.set_atoms(atoms)));
        }
    }
}

#[test]
fn ranks_and_systems_large_enough_for_the_blocked_paths() {
    let few_atoms = paper_with(|o| o.set_atoms(5));
    let large = Data::new(170, &[400, 165], 1);
    for (tau, lambda) in [(0.05, 3e-3), (3.0, 0.0), (0.01, 0.5)] {
        check(&large, &options(|o| o.set_atoms(5)?.set_tau(tau)?.set_lambda(lambda)));
    }
    for sizes in [[390, 390], [410, 400]] {
        let data = Data::new(800, &sizes, 2);
        let model = data.train(&few_atoms);
        assert_close(
            &[oracle::energy(&data, &model) / model.report().energy.last().unwrap()],
            &[1.0],
            1e-8,
        );
    }
}

#[test]
fn duplicates_dead_features_and_zero_samples() {
    for p in [6, 14, 50] {
        let mut data =
            Data::new(p, &[9, 7, 2], 2).select([0, 0, 1, 1, 1, 2, 3, 4, 5, 9, 9, 10, 11, 16, 17]);
        data.x.row_mut(2).fill(0.0);
        for zero in [5, 13, 14] {
            data.x.column_mut(zero).fill(0.0);
        }
        check(&data, &paper());
        assert_eq!(data.predict(&data.train(&paper()))[14], 0);
    }
    let nothing = Data { x: crate::support::Matrix::zeros(3, 4), labels: vec![5, 5, 2, 2] };
    assert_eq!(nothing.predict(&nothing.train(&Options::default())), [2; 4]);
}

#[test]
fn lambda_from_zero_to_above_tau() {
    for (p, lambda) in
        [8, 40].into_iter().flat_map(|p| [0.0, 1e-12, 0.05, 2.0].map(|lambda| (p, lambda)))
    {
        check(&Data::new(p, &[10, 6, 7], 3), &options(|o| o.set_lambda(lambda)));
    }
}

#[test]
fn any_finite_magnitude() {
    let data = Data::new(10, &[8, 12], 4);
    for (bias, scale) in [Bias::None, Bias::Auto]
        .into_iter()
        .flat_map(|bias| [1e-300, 1e-160, 1e160, 1e307].map(|scale| (bias, scale)))
    {
        let (options, scaled) =
            (paper_with(|o| o.set_bias(bias)), Data { x: &data.x * scale, ..data.clone() });
        assert_close(
            &scaled.residuals(&scaled.train(&options)),
            &data.residuals(&data.train(&options)),
            1e-9,
        );
        assert!(scaled.accuracy(&scaled.train(&Options::default())) >= 0.9, "{scale}");
    }
}

#[test]
fn unnormalised_samples_scale_with_gamma() {
    let data = Data::new(30, &[8, 12], 4);
    let residuals = |scale: f64| {
        let scaled = Data { x: &data.x * scale, ..data.clone() };
        let model =
            scaled.train(&options(|o| o.set_normalize(false).set_gamma(1e-4 * scale * scale)));
        scaled.residuals(&model).iter().map(|r| r / scale / scale).collect::<Vec<_>>()
    };
    for scale in [1e-90, 255.0, 1e90] {
        assert_close(&residuals(scale), &residuals(1.0), 1e-8);
    }
}

#[test]
fn labels_are_any_integers() {
    let (data, names) = (Data::new(12, &[6, 6, 6], 5), [i64::MAX, -7, i64::MIN]);
    let renamed = Data { labels: data.labels.iter().map(|&k| names[k as usize]).collect(), ..data }
        .shuffled(1);
    let model = renamed.train(&Options::default());
    assert_eq!(model.labels(), [i64::MIN, -7, i64::MAX]);
    assert_eq!(renamed.predict(&model), renamed.labels);
}

#[test]
fn default_atoms_follow_the_rank() {
    let atoms = |data: Data| data.train(&paper()).n_atoms();
    assert_eq!(atoms(Data::new(20, &[4, 3], 1).select([0, 1, 2, 3, 3, 3, 4])), 4);
    assert_eq!(atoms(Data::new(7, &[30, 3], 1)), 7);
    assert_eq!(atoms(Data::new(70, &[60, 3], 1)), 50);
}

#[test]
fn a_large_class_gives_one_model_as_samples_or_as_a_scatter() {
    let (data, options) = (Data::new(170, &[165, 30], 1), paper_with(|o| o.set_atoms(5)));
    let weighted =
        dpl::train_weighted(&data.samples(), &data.labels, Some(&[2.0; 195]), &options).unwrap();
    let repeated = data.select((0..390).map(|i| i / 2)).train(&options);
    assert_close(&data.residuals(&weighted), &data.residuals(&repeated), 1e-7);
}

#[test]
fn many_duplicates_in_a_class_too_large_for_one_panel_of_reflections() {
    let data = Data::new(420, &[300, 6], 1).select((0..400).map(|i| i % 306));
    check(&data, &paper_with(|o| o.set_atoms(80)?.set_max_iterations(40)));
    check(&data, &paper_with(|o| o.set_atoms(5)));
}
