//! Standardising, and data whose scale or offset would mislead a model.

use crate::support::{
    Data, Matrix, assert_close, assert_refused, options, paper, paper_with, random,
};
use dpl::{Bias, Kernel, Model, Options, Statistics, Warning};

/// The even and the odd digits, with every value changed.
fn digits(change: impl Fn(f64) -> f64) -> (Data, Data) {
    let mut all = Data::digits();
    all.x = all.x.map(change);
    (all.filter(|i| i % 2 == 0), all.filter(|i| i % 2 == 1))
}

fn standardizing(kernel: Kernel) -> Options {
    options(|o| Ok(o.set_standardize(true).set_kernel(kernel)))
}

/// The same options with nothing left to choose, and with the samples themselves as landmarks.
fn fixed(mut options: Options) -> Options {
    options.set_tau(0.05).and_then(|o| o.set_samples_per_landmark(1)).unwrap();
    options
}

fn raw_rbf() -> Options {
    options(|o| Ok(o.set_kernel(Kernel::Rbf).set_standardize(false).set_normalize(false)))
}

#[test]
fn standardising_is_weighted_and_ignores_units_and_constant_features() {
    let data = Data::new(6, &[15, 12], 1);
    let weights = Vec::from_iter((0..27).map(|i| (i % 3) as f64));
    let repeated = data.select((0..27).flat_map(|i| vec![i; i % 3]));
    let (mean, spread) = (repeated.x.column_mean(), repeated.x.column_variance().map(f64::sqrt));
    let by_hand = Data {
        x: Matrix::from_fn(6, 27, |j, i| (data.x[(j, i)] - mean[j]) / spread[j]),
        ..data.clone()
    };
    let units = [1e-200, 1e200, -3.0, 1.0, 1e5, 0.1];
    let unit = |j: usize, i| units.get(j).map_or(0.7, |unit| (data.x[(j, i)] + 5.0) * unit);
    let odd = Data { x: Matrix::from_fn(7, 27, unit), ..data.clone() };

    let train = |data: &Data, options: &Options| {
        let model =
            dpl::train_weighted(&data.samples(), &data.labels, Some(&weights), options).unwrap();
        data.residuals(&Model::from_bytes(&model.to_bytes().unwrap()).unwrap())
    };
    for (kernel, plain) in [
        (Kernel::Linear, options(|o| o.set_standardize(false).set_bias(Bias::Auto))),
        (Kernel::Rbf, raw_rbf()),
    ] {
        assert_close(
            &train(&odd, &fixed(standardizing(kernel))),
            &train(&by_hand, &fixed(plain)),
            1e-5,
        );
    }
}

#[test]
fn streams_standardise_by_their_reference_samples() {
    let (data, plain) = (Data::new(6, &[15, 12], 1), paper());
    for kernel in [Kernel::Linear, Kernel::Rbf] {
        let mut options = fixed(standardizing(kernel));
        options
            .set_keep_bytes(0)
            .set_landmark_samples(&data.filter(|i| i % 2 == 0).samples())
            .unwrap();
        let [mut first, second] = [data.select(0..10), data.select(10..27)].map(|part| {
            let mut stats = Statistics::new(&options).unwrap();
            stats.add(&part.samples(), &part.labels, None, &plain).unwrap();
            Statistics::from_bytes(&stats.to_bytes().unwrap()).unwrap()
        });
        first.merge(&second, &plain).unwrap();
        assert_close(
            &data.residuals(&first.train(&plain).unwrap()),
            &data.residuals(&data.train(&options)),
            1e-6,
        );
        let other = data.gathered(options.set_landmark_samples(&data.samples()).unwrap());
        assert_refused(first.merge(&other, &plain), &["standardize"]);
    }
}

#[test]
fn a_stray_value_sets_no_scale() {
    let (clean, test) = digits(|value| value);
    let mut stray = clean.clone();
    stray.x[(20, 5)] = 999_999.0;
    for options in [
        options(|o| o.set_bias(Bias::Auto)),
        raw_rbf(),
        standardizing(Kernel::Linear),
        standardizing(Kernel::Rbf),
    ] {
        let [clean, stray] = [&clean, &stray].map(|data| test.accuracy(&data.train(&options)));
        assert!(clean > 0.95 && stray > clean - 0.005, "{clean} and {stray}");
    }
}

#[test]
fn an_offset_changes_no_distance() {
    let ((clean, clean_test), (moved, test)) = (digits(|value| value), digits(|value| value + 1e9));
    let expected = clean_test.residuals(&clean.train(&fixed(raw_rbf())));
    assert_close(&test.residuals(&moved.train(&fixed(raw_rbf()))), &expected, 1e-5);
    let expected = clean_test.accuracy(&clean.train(&raw_rbf()));
    assert_close(&[test.accuracy(&moved.train(&raw_rbf()))], &[expected], 0.01);
    assert!(test.accuracy(&moved.tune(&Options::default())) > 0.98);
}

#[test]
fn a_useless_model_is_flagged_with_its_cure() {
    let narrow = paper_with(|o| o.set_kernel(Kernel::Rbf).set_width(1e-9));
    let cases = [
        (1.0, 1e4, paper(), Warning::Alike, "scaling unset"),
        (1e-150, 0.0, paper_with(|o| Ok(o.set_normalize(false))), Warning::Faint, "normalize"),
        (1.0, 0.0, narrow, Warning::Narrow, "width"),
    ];
    for (scale, offset, options, expected, cure) in cases {
        let (train, test) = digits(|value| value * scale + offset);
        let model = Model::from_bytes(&train.train(&options).to_bytes().unwrap()).unwrap();
        assert!(test.accuracy(&model) < 0.3 && expected.to_string().contains(cure));
        assert_eq!(model.report().warning, Some(expected));
        assert_eq!(train.train(&standardizing(Kernel::Linear)).report().warning, None);
    }
    for options in [Options::default(), raw_rbf(), options(|o| o.set_atoms(1))] {
        assert_eq!(digits(|value| value).0.train(&options).report().warning, None);
    }
}

#[test]
fn a_lost_minority_is_flagged() {
    let mut data =
        Data { x: random(10, 3003, 1), labels: (0..3003).map(|i| i64::from(i < 3)).collect() };
    data.x.columns_mut(0, 3).add_scalar_mut(0.3);
    let warning = data.tune(&Options::default()).report().warning.unwrap();
    assert!(warning == Warning::Imbalanced && warning.to_string().contains("balanced"));
}
