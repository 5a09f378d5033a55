//! Kernels, the bias and weights.

use crate::oracle::unit_columns;
use crate::support::{
    Data, Matrix, assert_close, assert_refused, options, paper, paper_with, random,
};
use dpl::{Bias, Kernel, Options};

/// Linear DPL on any explicit features with the kernel's inner products is kernel DPL.
fn check_against_explicit_features(options: &Options, kernel: impl Fn(f64) -> f64) {
    let all = Data::new(5, &[14, 14, 14], 1);
    let y = unit_columns(&all.x);
    let gram = (y.transpose() * y).map(kernel) + Matrix::identity(42, 42) * 1e-14;
    let features = Data { x: gram.cholesky().unwrap().l().transpose(), ..all.clone() };
    let linear = features.filter(|i| i % 2 == 0).train(paper().set_normalize(false));
    assert_close(
        &all.residuals(&all.filter(|i| i % 2 == 0).train(options)),
        &features.residuals(&linear),
        1e-6,
    );
}

#[test]
fn exact_kernels_match_explicit_features() {
    let y = unit_columns(&Data::new(5, &[14, 14, 14], 1).filter(|i| i % 2 == 0).x);
    let spread = (y.transpose() * y).map(|xy| 2.0 - 2.0 * xy).mean();
    let rbf = paper_with(|o| o.set_samples_per_landmark(1)?.set_kernel(Kernel::Rbf).set_width(0.7));
    check_against_explicit_features(&rbf, |xy| (-(2.0 - 2.0 * xy) / (0.7 * spread)).exp());
    let cubic = paper_with(|o| {
        o.set_samples_per_landmark(1)?.set_kernel(Kernel::Polynomial).set_width(2.0)?.set_degree(3)
    });
    check_against_explicit_features(&cubic, |xy| ((2.0 + xy) / 3.0).powi(3));
}

#[test]
fn landmarks_are_seeded_and_beat_the_linear_model_on_digits() {
    let digits = Data::digits();
    let (train, test) = (digits.filter(|i| i % 2 == 0), digits.filter(|i| i % 2 == 1));
    let model = |seed| {
        train.train(&options(|o| {
            o.set_samples_per_landmark(1)?.set_kernel(Kernel::Rbf).set_seed(seed).set_landmarks(300)
        }))
    };
    let first = model(1);
    assert_eq!(first.n_landmarks(), 300);
    assert_eq!(test.residuals(&first), test.residuals(&model(1)));
    assert_ne!(test.residuals(&first), test.residuals(&model(2)));
    assert!(test.accuracy(&first) > test.accuracy(&train.train(&Options::default())));
    assert_refused(first.synthesis(0), &["kernel model"]);
}

#[test]
fn a_bias_separates_mirrored_classes() {
    let labels: Vec<i64> = (0..80).map(|i| i % 2).collect();
    let noise = random(3, 80, 1);
    let data = Data {
        x: Matrix::from_fn(3, 80, |j, i| 0.5 * noise[(j, i)] + 2.0 * labels[i] as f64 - 1.0),
        labels,
    };
    let biased = data.train(&options(|o| o.set_bias(Bias::Auto)));
    assert_close(&[biased.bias()], &[data.x.norm() / 80f64.sqrt()], 1e-12);
    assert_eq!(data.accuracy(&biased), 1.0);
    assert!(data.accuracy(&data.train(&paper())) < 0.8);
    assert_eq!(data.accuracy(&data.train(&Options::default())), 1.0);
}

#[test]
fn a_weight_is_a_number_of_copies() {
    for seed in 0..24 {
        let (data, mut rng) = (Data::any(seed), fastrand::Rng::with_seed(seed));
        let last = data.labels.len() - 1;
        let copies: Vec<usize> =
            (0..=last).map(|i| rng.usize(usize::from(i % last == 0)..4)).collect();
        let weights: Vec<f64> = copies.iter().map(|&count| count as f64).collect();
        let repeated =
            data.select(copies.iter().enumerate().flat_map(|(i, &count)| vec![i; count]));
        let kernel = [Kernel::Linear, Kernel::Rbf, Kernel::Polynomial][seed as usize % 3];
        let options = paper_with(|o| {
            o.set_samples_per_landmark(1)?
                .set_kernel(kernel)
                .set_balanced(seed % 4 == 0)
                .set_bias([Bias::None, Bias::Auto][seed as usize % 2])
        });
        let weighted =
            dpl::train_weighted(&data.samples(), &data.labels, Some(&weights), &options).unwrap();
        assert_close(&data.residuals(&weighted), &data.residuals(&repeated.train(&options)), 1e-7);
    }
}

#[test]
fn balancing_is_a_weight_for_each_class() {
    let data = Data::new(8, &[30, 5, 1], 2);
    let weights: Vec<f64> =
        data.labels.iter().map(|&k| 12.0 / [30.0, 5.0, 1.0][k as usize]).collect();
    let weighted =
        dpl::train_weighted(&data.samples(), &data.labels, Some(&weights), &paper()).unwrap();
    assert_close(
        &data.residuals(&data.train(paper().set_balanced(true))),
        &data.residuals(&weighted),
        1e-9,
    );
}
