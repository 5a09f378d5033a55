//! Training with no labels.

use crate::support::*;
use dpl::{Kernel, Model, Options, Samples};

/// Good parts: a ring in the first two features, a third in far larger units, and a constant.
fn parts(n: usize, radius: f64, seed: u64) -> Data {
    let noise = random(4, n, seed);
    let x = Matrix::from_fn(4, n, |j, i| {
        let (sin, cos) = (std::f64::consts::PI * noise[(0, i)]).sin_cos();
        let r = radius + 0.1 * noise[(1, i)];
        [r * cos, r * sin, 5000.0 + 300.0 * noise[(2, i)], 7.0][j]
    });
    Data { x, labels: Vec::new() }
}

#[test]
fn one_class_rejects_what_is_unlike_it_and_few_ordinary_samples() {
    let (good, new) = (parts(600, 1.0, 1), parts(2000, 1.0, 2));
    for budget in [0, 30_000, 9000] {
        let model = good.train(&options(|o| Ok(o.set_max_bytes(budget))));
        assert_eq!((model.labels(), model.kernel()), (&[0][..], Kernel::Rbf));
        assert_eq!(model.report().warning, None);
        let bytes = model.to_bytes().unwrap();
        assert!(budget == 0 || bytes.len() as u64 <= budget);
        let model = Model::from_bytes(&bytes).unwrap();
        let ordinary = new.rejected(&model, 0.05);
        assert!((0.02..0.08).contains(&ordinary), "{ordinary} at {budget}");
        // The middle of the ring is the mean of the good parts, and yet unlike any of them. It takes
        // more codes to see than the least budget has.
        for &radius in &[1.8, 0.1][..if budget == 9000 { 1 } else { 2 }] {
            assert!(parts(200, radius, 3).rejected(&model, 0.05) > 0.95, "{radius} at {budget}");
        }
        assert_eq!(new.predict(&model), [0; 2000]);
    }
}

#[test]
fn one_class_notices_a_feature_that_never_varied() {
    let (model, mut odd) = (parts(300, 1.0, 1).train(&Options::default()), parts(100, 1.0, 2));
    odd.x.row_mut(3).fill(8.0);
    assert_eq!(odd.rejected(&model, 0.05), 1.0);
    odd.x.row_mut(3).fill(7.000001);
    assert!(odd.rejected(&model, 0.05) < 0.15);
}

#[test]
fn a_small_model_of_one_class_runs_in_eval() {
    let (good, new, plain) = (parts(300, 1.0, 1), parts(50, 1.1, 2), Options::default());
    let compact = good.train(&plain).compact().unwrap();
    for model in [compact, good.train(&options(|o| Ok(o.set_max_bytes(12_000))))] {
        let small = dpl_eval::Model::open(model.to_bytes().unwrap()).unwrap();
        let expected = model.familiarity(&new.samples(), &plain).unwrap();
        for (sample, expected) in new.x.as_slice().chunks(4).zip(expected) {
            let (mut label, mut chance, mut familiar) = ([9], [0.0], 0.0);
            small.decide(sample, &mut label, Some(&mut chance), Some(&mut familiar)).unwrap();
            assert_eq!((label, chance, familiar), ([0], [1.0], expected));
            assert_eq!(small.predict(sample), Ok(0));
        }
    }
}

#[test]
fn one_class_holds_groups_out_together() {
    // Each batch of parts has a place of its own, so a new batch is less ordinary than a new part.
    let batches = |seed| {
        let (centres, noise) = (random(8, 40, seed), random(8, 400, seed + 1));
        let x = Matrix::from_fn(8, 400, |j, i| centres[(j, i % 40)] + 0.3 * noise[(j, i)]);
        Data { x, labels: Vec::new() }
    };
    let groups = Vec::from_iter((0..400).map(|i| i % 40));
    let model = batches(1).train(&options(|o| Ok(o.set_groups(&groups))));
    let rejected = (1..=5).map(|seed| batches(10 * seed).rejected(&model, 0.05)).sum::<f64>() / 5.0;
    assert!(rejected < 0.15, "{rejected}");
}

#[test]
fn one_class_is_calibrated_and_held_out_without_labels() {
    let (good, new, plain) = (parts(200, 1.0, 1), parts(500, 1.0, 2), Options::default());
    let model = good.train(&options(|o| Ok(o.set_calibrate(false))));
    assert_eq!(model.calibration_samples(), 0);
    let model = dpl::calibrate(&model, &new.samples(), &[], &plain).unwrap();
    assert!((new.rejected(&model, 0.05) - 0.05).abs() < 0.01);
    assert_close(&new.residuals(&good.train(&model.options())), &new.residuals(&model), 1e-6);

    let mut spoiled = good;
    spoiled.x[(0, 17)] = 3.0;
    let residuals = dpl::held_out_residuals(&spoiled.samples(), &[], &plain).unwrap();
    assert_eq!(first_least(&Vec::from_iter(residuals.iter().map(|r| -r))), 17);
}

#[test]
fn what_needs_labels_is_refused_without_them() {
    let (good, plain) = (parts(30, 1.0, 1), Options::default());
    let x = good.samples();
    assert_refused(dpl::train(&x, &[4; 30], &plain), &["only 1 class", "no labels"]);
    assert_refused(dpl::tune(&x, &[], None, None, &plain), &["needs labels"]);
    for options in [options(|o| o.set_recall(0, 0.5)), options(|o| Ok(o.set_balanced(true)))] {
        assert_refused(dpl::train(&x, &[], &options), &["need labels"]);
    }
    assert_refused(dpl::train(&Samples::rows::<f64>(&[], 3).unwrap(), &[], &plain), &["no sample"]);
    let two = Data::new(4, &[9, 9], 1).train(&plain);
    assert_refused(dpl::calibrate(&two, &x, &[], &plain), &["0 labels"]);
    for n in 3..12 {
        assert_eq!(parts(n, 1.0, 1).train(&plain).report().warning, Some(dpl::Warning::FewSamples));
    }
}

#[test]
fn weights_and_repeated_samples_give_one_class_the_same_familiarity() {
    let (weights, plain) = ([3, 3, 4, 0, 0, 2, 4, 3, 0, 3, 0, 0, 0, 4, 1], Options::default());
    let mut x = random(30, 15, 1);
    x.row_mut(0).fill(2.0);
    let repeated = x.select_columns(&Vec::from_iter((0..15).flat_map(|i| vec![i; weights[i]])));
    let weights = weights.map(|weight| weight as f64);
    let models = [
        dpl::train_weighted(&Samples::columns(&x), &[], Some(&weights), &plain).unwrap(),
        dpl::train(&Samples::columns(&repeated), &[], &plain).unwrap(),
    ];
    let mut new = random(30, 500, 2);
    new.row_mut(0).fill(2.1);
    let [a, b] = models.map(|model| model.familiarity(&Samples::columns(&new), &plain).unwrap());
    assert!(a == b && a.iter().any(|&own| own != a[0]));
}
