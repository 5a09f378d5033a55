//! NaN as a gap, which takes the feature's mean.

use crate::support::*;
use dpl::{Kernel, Model, Options, Samples};

/// Digits with a twentieth of their pixels missing. Feature 0 is constant, and feature 1 never known.
fn holed(range: std::ops::Range<usize>) -> Data {
    let (mut data, mut rng) = (Data::digits().select(range), fastrand::Rng::with_seed(1));
    data.x.row_mut(0).fill(0.1);
    data.x.iter_mut().filter(|_| rng.usize(..20) == 0).for_each(|value| *value = f64::NAN);
    data.x.row_mut(1).fill(f64::NAN);
    data
}

fn filled(data: &Data, means: &[f64]) -> Data {
    let mut data = data.clone();
    let gaps = data.x.iter_mut().zip(means.iter().cycle()).filter(|(value, _)| value.is_nan());
    gaps.for_each(|(value, mean)| *value = *mean);
    data
}

#[test]
fn a_gap_takes_the_weighted_mean() {
    let values = [1.0, 4.0, f64::NAN, 1.0, 4.0, f64::NAN, 100.0, 100.0];
    let (x, weights) = (Samples::rows(&values, 2).unwrap(), [2.0, 1.0, 1.0, 0.0]);
    let options = paper_with(|o| Ok(o.set_fill_missing(true)));
    let model = dpl::train_weighted(&x, &[0, 1, 1, 0], Some(&weights), &options).unwrap();
    assert_close(model.fill_values().unwrap(), &[2.0, 3.0], 1e-15);
}

#[test]
fn every_scaling_trains_as_if_the_gaps_had_been_filled() {
    let (data, new) = (holed(0..200), holed(200..260));
    for (standardize, normalize, kernel) in [
        (false, true, Kernel::Linear),
        (false, false, Kernel::Linear),
        (true, true, Kernel::Linear),
        (true, false, Kernel::Rbf),
        (false, true, Kernel::Polynomial),
    ] {
        let mut options = paper();
        options.set_standardize(standardize).set_normalize(normalize).set_kernel(kernel);
        let whole = options.set_samples_per_landmark(1).unwrap().clone();
        let model =
            Model::from_bytes(&data.train(options.set_fill_missing(true)).to_bytes().unwrap())
                .unwrap();
        let means = model.fill_values().unwrap();
        assert_eq!(means[..2], [0.1, 0.0]);
        let expected = filled(&new, means).residuals(&filled(&data, means).train(&whole));
        assert_close(&new.residuals(&model), &expected, 1e-9);
    }
}

#[test]
fn gaps_are_filled_wherever_samples_are_held_out_and_in_small_models() {
    let (data, new, plain) = (holed(0..400), holed(400..600), Options::default());
    let fill = options(|o| Ok(o.set_fill_missing(true).set_calibrate(true)));
    let small = data.train(fill.clone().set_max_bytes(15_000).set_recall(3, 0.9).unwrap());
    let again = dpl::calibrate(&small, &new.samples(), &new.labels, &plain).unwrap();
    let models = [data.train(&fill), data.tune(&fill), again];
    for model in models.iter().chain([&small, &data.train(&small.options())]) {
        assert!(model.fill_missing() && new.accuracy(model) > 0.8);
    }
    let residuals = dpl::held_out_residuals(&data.samples(), &data.labels, &fill).unwrap();
    assert!(residuals.iter().all(|residual| residual.is_finite()));
    let ordinary = Data { labels: Vec::new(), ..data }.train(&fill);
    assert!(new.residuals(&ordinary).iter().all(|residual| (0.0..=1.0).contains(residual)));

    let bytes = small.to_bytes().unwrap();
    assert!(bytes.len() <= 15_000);
    let device = dpl_eval::Model::open(bytes).unwrap();
    let labels = new.x.as_slice().chunks(64).map(|sample| device.predict(sample).unwrap());
    assert_eq!(Vec::from_iter(labels), new.predict(&small));
    assert!(device.predict(&[f64::INFINITY; 64]).is_err());
}

#[test]
fn rows_in_time_order_are_found_despite_gaps() {
    let mut data = Data::new(8, &[400, 400], 1);
    for i in 1..800 {
        let smooth = data.x.column(i - 1) * 0.95 + data.x.column(i) * 0.3;
        data.x.set_column(i, &smooth);
    }
    let options = options(|o| Ok(o.set_fill_missing(true).set_calibrate(true)));
    assert!(data.train(&options).report().run_length.is_some());
    data.x.iter_mut().step_by(201).for_each(|value| *value = f64::NAN);
    assert!(data.train(&options).report().run_length.is_some());
}

#[test]
fn nan_is_refused_unless_gaps_are_filled_and_infinity_always() {
    let (mut data, plain) = (holed(0..60), Options::default());
    let fill = paper_with(|o| Ok(o.set_fill_missing(true)));
    assert_refused(dpl::train(&data.samples(), &data.labels, &plain), &["NaN", "fill_missing"]);
    let (fills, strict) = (data.train(&fill), Data::digits().select(0..60).train(&paper()));
    // The model decides, and not the options of the call.
    assert_refused(strict.predict(&data.samples(), &fill), &["NaN", "fill_missing"]);
    let device = dpl_eval::Model::open(strict.compact().unwrap().to_bytes().unwrap()).unwrap();
    assert!(device.predict(&data.x.as_slice()[..64]).is_err());

    let mut given = fill.clone();
    given.set_landmark_samples(&data.samples()).unwrap();
    let narrow = Data { x: data.x.rows(0, 9).into(), ..data.clone() };
    assert_refused(dpl::train(&narrow.samples(), &data.labels, &given), &["64 features"]);
    let whole = Data::digits().select(0..60);
    given.set_fill_missing(false).set_standardize(true);
    assert_refused(dpl::train(&whole.samples(), &whole.labels, &given), &["landmarks has NaN"]);

    data.x[(5, 7)] = f64::NEG_INFINITY;
    assert_refused(dpl::train(&data.samples(), &data.labels, &fill), &["-inf", "sample 7"]);
    assert_refused(fills.predict(&data.samples(), &plain), &["-inf", "feature 5"]);
}

#[test]
fn a_small_model_gives_its_feature_names_to_eval() {
    let data = Data::new(3, &[5, 5], 1);
    let named = data.train(&options(|o| o.set_feature_names(&["age", "", "größe"])));
    let open = |model: Model| dpl_eval::Model::open(model.compact().unwrap().to_bytes().unwrap());
    let (named, bare) = (open(named).unwrap(), open(data.train(&paper())).unwrap());
    assert_eq!(
        [0, 1, 2, 3].map(|j| named.feature_name(j)),
        [Some(c"age"), Some(c""), Some(c"größe"), None]
    );
    assert_eq!(bare.feature_name(0), None);
}
