//! Labels, residuals and codes agree with each other, however the samples arrive.

use crate::oracle::unit_columns;
use crate::support::{Data, Matrix, assert_close, first_least, options, paper, random};
use dpl::{Kernel, Model, Options, Samples, Solver};

fn codes(model: &Model, data: &Data) -> Vec<f64> {
    let mut codes = vec![0.0; data.labels.len() * model.labels().len() * model.n_atoms()];
    model.codes_into(&data.samples(), &Options::default(), &mut codes).unwrap();
    codes
}

#[track_caller]
fn assert_labels_are_least_residuals(model: &Model, x: Matrix) {
    let data = Data { labels: vec![0; x.ncols()], x };
    let least = data
        .residuals(model)
        .chunks(model.labels().len())
        .map(|r| model.labels()[first_least(r)])
        .collect::<Vec<_>>();
    assert_eq!(data.predict(model), least);
}

#[test]
fn pruned_labels_are_the_least_residuals() {
    for seed in 0..40 {
        let data = Data::any(seed);
        let (solver, kernel) = (
            [Solver::Optimal, Solver::Paper][seed as usize % 2],
            [Kernel::Linear, Kernel::Linear, Kernel::Rbf][seed as usize % 3],
        );
        let model = data.train(
            Options::default().set_solver(solver).set_kernel(kernel).set_normalize(seed % 5 > 0),
        );
        assert_labels_are_least_residuals(&model, random(data.x.nrows(), 500, seed));
        assert_labels_are_least_residuals(&model, data.x);
    }
}

#[test]
fn a_large_batch_gets_exact_labels_at_the_very_boundary() {
    let digits = Data::digits();
    let (data, n) = (digits.select(0..400), 8);
    for width in [0.1, 1.0, 30.0] {
        let rbf = options(|o| Ok(o.set_kernel(Kernel::Rbf).set_width(width)?.set_rank(4)));
        let full = data.train(&rbf);
        let budgeted = data.train(rbf.clone().set_max_bytes(60_000));
        assert_eq!(budgeted.bits(), 16);
        for model in [&full.compact().unwrap(), &budgeted, &full] {
            // Halving the way between two digits gives samples ever nearer to a tie.
            let (mut own, mut other) = (data.select(0..n), data.select(1..n + 1));
            let (labels, mut all) = (own.predict(model), Vec::new());
            for _ in 0..45 {
                let middle = Data { x: (&own.x + &other.x) / 2.0, labels: labels.clone() };
                for (i, label) in middle.predict(model).into_iter().enumerate() {
                    let end = if label == labels[i] { &mut own } else { &mut other };
                    end.x.set_column(i, &middle.x.column(i));
                }
                all.extend_from_slice(middle.x.as_slice());
            }
            assert_labels_are_least_residuals(model, Matrix::from_vec(64, 45 * n, all));
        }
    }
}

#[test]
fn close_calls_and_ties_are_settled_alike_in_any_batch() {
    let one = Data::new(12, &[9], 1);
    for nudge in [0.0, 1e-14, 1e-8] {
        let mut twins = one.select((0..18).map(|i| i % 9));
        twins.labels[9..].fill(1);
        twins.x[(0, 9)] += nudge;
        let (model, probe) = (twins.train(&Options::default()), Data::new(12, &[200], 2));
        assert_labels_are_least_residuals(&model, probe.x.clone());
        let alone: Vec<i64> = (0..200).map(|i| probe.select([i]).predict(&model)[0]).collect();
        assert_eq!(alone, probe.predict(&model));
    }
}

#[test]
fn layout_type_order_and_threads_make_no_difference() {
    let (data, plain) = (Data::digits(), Options::default());
    let (model, (p, n)) = (data.train(&plain), data.x.shape());
    let bytes = model.to_bytes().unwrap();

    let (single, byte, across) =
        (data.x.map(|v| v as f32), data.x.map(|v| v as u8), data.x.transpose());
    let backwards: Vec<f64> = data.x.iter().rev().flat_map(|&v| [v, f64::NAN]).collect();
    let views = [
        Samples::columns(&single),
        Samples::columns(&byte),
        Samples::strided(across.as_slice(), 0, [n, p], [1, n as isize]).unwrap(),
        Samples::strided(&backwards, 2 * (n * p - 1), [n, p], [-2 * p as isize, -2]).unwrap(),
    ];
    for (x, threads) in views.iter().zip([1, 2, 3, 8]) {
        let options = options(|o| Ok(o.set_threads(threads)));
        assert!(dpl::train(x, &data.labels, &options).unwrap().to_bytes().unwrap() == bytes);
        assert_eq!(model.predict(x, &options).unwrap(), data.predict(&model));
    }
    for solver in [Solver::Optimal, Solver::Paper] {
        let options = options(|o| o.set_solver(solver).set_tau(0.05));
        assert_eq!(
            data.predict(&data.shuffled(1).train(&options)),
            data.predict(&data.train(&options))
        );
    }
}

#[test]
fn codes_are_p_times_y_whatever_the_training_order() {
    let data = Data::new(15, &[7, 20], 3);
    let model = data.train(&paper());
    let (y, m) = (unit_columns(&data.x), model.n_atoms());
    let expected = Matrix::from_fn(2 * m, y.ncols(), |row, i| {
        model.analysis(row / m).unwrap().row(row % m).transpose().dot(&y.column(i))
    });
    assert_close(&codes(&model, &data), expected.as_slice(), 1e-10);
    assert_close(&codes(&data.shuffled(5).train(&paper()), &data), expected.as_slice(), 1e-6);
}

#[test]
fn imported_dictionaries_classify_by_equation_13() {
    for atoms in [2, 9] {
        let (mut d, p, x) =
            (random(6, 3 * atoms, 1), random(6, 3 * atoms, 2), Data::new(6, &[50], 3));
        d.set_column(1, &d.column(0).into_owned());
        let model = Model::import(
            &Samples::columns(&d),
            &Samples::columns(&p),
            &[9, -1, 4],
            &Options::default(),
        )
        .unwrap();
        assert_eq!(model.synthesis(2).unwrap(), d.columns(0, atoms));
        assert_eq!(model.analysis(0).unwrap(), p.columns(atoms, atoms).transpose());
        assert_close(&x.residuals(&model), &crate::oracle::residuals(&x.x, &model), 1e-10);
        assert_labels_are_least_residuals(&model, x.x);
    }
}

#[test]
fn no_samples_give_no_labels() {
    let data = Data::any(1);
    assert!(data.select([]).predict(&data.train(&Options::default())).is_empty());
}
