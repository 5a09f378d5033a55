//! Held-out residuals find wrong labels, and reconstructions are in the caller's units.

use crate::support::{
    Data, Matrix, assert_close, assert_refused, first_least, options, paper, paper_with,
};
use dpl::{Bias, Kernel, Options, held_out_residuals};

fn held_out(data: &Data, options: &Options) -> Vec<f64> {
    held_out_residuals(&data.samples(), &data.labels, options).unwrap()
}

#[test]
fn held_out_residuals_are_those_of_a_model_without_the_sample() {
    let data = Data::new(30, &[8, 9, 10], 1).shuffled(1);
    let each = paper_with(|o| o.set_atoms(4)?.set_folds(27));
    // Real folds of one sample are exact, and the closed form is near.
    for (settings, tolerance) in [(each, 1e-9), (paper(), 0.02)] {
        for (i, residuals) in held_out(&data, &settings).chunks(3).enumerate() {
            let without = data.filter(|j| j != i).train(&settings);
            assert_close(residuals, &data.select([i]).residuals(&without), tolerance);
        }
    }
}

#[test]
fn every_sample_is_held_out_with_its_copies_and_wrong_labels_show() {
    let kernel = options(|o| Ok(o.set_kernel(Kernel::Rbf)));
    let cases =
        [(60, 75, 40, Options::default()), (20, 4, 700, Options::default()), (20, 4, 40, kernel)];
    for (p, classes, size, settings) in cases {
        let n = classes * size;
        let right = Data::new(p, &vec![size; classes], 1).select((0..n).chain([0]));
        let mut data = right.clone();
        let flipped = [0, n / 2, n - 1, n];
        flipped.iter().for_each(|&i| data.labels[i] = (data.labels[i] + 1) % classes as i64);
        let residuals = held_out(&data, &settings);
        let guesses = Vec::from_iter(residuals.chunks(classes).map(|r| first_least(r) as i64));
        let agreeing = guesses.iter().zip(&right.labels).filter(|(a, b)| a == b).count();
        assert!(agreeing as f64 > 0.9 * n as f64 && residuals.iter().all(|&r| r > 0.0));
        assert!(flipped.iter().all(|&i| guesses[i] != data.labels[i]));
        assert_eq!(residuals[..classes], residuals[n * classes..]);
    }
}

#[test]
fn a_class_of_one_sample_cannot_explain_it() {
    for settings in [Options::default(), options(|o| o.set_atoms(1))] {
        let residuals = held_out(&Data::new(9, &[1, 6, 6], 1), &settings);
        assert!(residuals[0] == f64::INFINITY && residuals[1..3].iter().all(|r| r.is_finite()));
    }
}

#[test]
fn a_reconstruction_is_as_far_from_its_sample_as_the_residual_says() {
    let (mut data, plain) = (Data::new(12, &[5, 6, 7], 1), Options::default());
    data.x *= 1e3;
    data.labels.iter_mut().for_each(|label| *label = 100 - *label);
    for normalize in [true, false] {
        let model = data.train(&paper_with(|o| Ok(o.set_normalize(normalize))));
        let seen =
            Matrix::from_vec(12, 18, model.reconstruct(&data.samples(), 99, &plain).unwrap());
        for (i, residuals) in data.residuals(&model).chunks(3).enumerate() {
            let (y, length) = (data.x.column(i), data.x.column(i).norm_squared());
            let expected = residuals[1] / if normalize { 1.0 } else { length };
            assert_close(&[(y - seen.column(i)).norm_squared() / length], &[expected], 1e-9);
        }
    }
}

#[test]
fn a_class_gives_its_own_samples_back_whatever_the_scaling() {
    let (mut data, plain) = (Data::new(12, &[5, 5], 1), Options::default());
    data.x = Matrix::from_fn(12, 10, |j, i| {
        if j == 3 { 7.0 } else { (data.x[(j, i)] + 50.0) * 10f64.powi(j as i32) }
    });
    let own = data.select(0..5);
    let settings = options(|o| {
        o.set_standardize(true).set_bias(Bias::Auto)?.set_gamma(1e-8)?.set_lambda(1e-6)
    });
    let seen = data.train(&settings).reconstruct(&own.samples(), 0, &plain).unwrap();
    assert_close(&Vec::from_iter(seen.iter().zip(&own.x).map(|(a, b)| a / b)), &[1.0; 60], 1e-4);

    let (linear, kernel) =
        (data.train(&plain), data.train(&options(|o| Ok(o.set_kernel(Kernel::Rbf)))));
    assert_refused(linear.reconstruct(&own.samples(), 5, &plain), &["no class with label 5"]);
    assert_refused(kernel.reconstruct(&own.samples(), 0, &plain), &["kernel model"]);
    assert_refused(linear.compact().unwrap().reconstruct(&own.samples(), 0, &plain), &["compact"]);
}
