//! A recall that the caller asks of one class.

use crate::support::*;
use dpl::{Model, Options};

/// Classes that overlap: class k is moved by `apart` along feature k.
fn overlapping(sizes: &[usize], apart: f64, seed: u64) -> Data {
    let labels = Vec::from_iter(sizes.iter().zip(0..).flat_map(|(&n, k)| vec![10 * k; n]));
    let mut x = random(6, labels.len(), seed) + random(6, labels.len(), seed + 500);
    labels.iter().enumerate().for_each(|(i, label)| x[(*label as usize / 10, i)] += apart);
    Data { x, labels }
}

fn recall(data: &Data, model: &Model, label: i64) -> f64 {
    data.filter(|i| data.labels[i] == label).accuracy(model)
}

#[test]
fn every_way_of_training_holds_the_recall() {
    let (data, new) = (overlapping(&[700, 150], 1.0, 1), overlapping(&[3000, 3000], 1.0, 2));
    assert!(recall(&new, &data.train(&Options::default()), 10) < 0.6);
    let asked = options(|o| o.set_recall(10, 0.9));
    let small = options(|o| o.set_max_bytes(5000).set_calibrate(true).set_recall(10, 0.9));
    let models = [
        data.train(&asked),
        data.train(&paper_with(|o| o.set_bias(dpl::Bias::Auto)?.set_recall(10, 0.9))),
        data.train(&small),
        data.tune(&asked),
        data.tune(&small),
        data.train(&data.train(&asked).options()),
        data.train(&asked).compact().unwrap(),
    ];
    for (way, trained) in models.iter().enumerate() {
        let bytes = trained.to_bytes().unwrap();
        assert!(trained.settings().max_bytes == 0 || bytes.len() <= 5000);
        let model = Model::from_bytes(&bytes).unwrap();
        let [common, rare] = [0, 10].map(|label| recall(&new, &model, label));
        assert!((0.85..0.96).contains(&rare), "{rare} in way {way}");
        let [Some(first), Some(second)] = model.report().recalls[..] else { panic!("way {way}") };
        assert!((0.9..0.92).contains(&second) && (f64::from(first) - common).abs() < 0.07, "{way}");
        if model.calibration_samples() > 0 {
            let rejected = overlapping(&[2800, 600], 1.0, 3).rejected(&model, 0.05);
            assert!((0.02..0.08).contains(&rejected), "{rejected} in way {way}");
        }
        if model.is_compact() {
            let small = dpl_eval::Model::open(bytes).unwrap();
            let labels = new.x.as_slice().chunks(6).map(|sample| small.predict(sample).unwrap());
            assert_eq!(Vec::from_iter(labels), new.predict(&model));
        }
    }
}

#[test]
fn a_recall_can_be_lower_than_the_models_own_among_equal_classes() {
    let (data, new) = (overlapping(&[300; 3], 1.5, 1), overlapping(&[2000; 3], 1.5, 2));
    let (plain, strict) =
        (data.train(&Options::default()), data.train(&options(|o| o.set_recall(10, 0.4))));
    assert!((recall(&new, &strict, 10) - 0.4).abs() < 0.06);
    assert!(
        [0, 20].iter().all(|&other| recall(&new, &strict, other) > recall(&new, &plain, other))
    );
    assert_eq!(strict.report().recalls.len(), 3);
}

#[test]
fn no_sample_is_given_up_where_that_spares_no_false_alarm() {
    let model = overlapping(&[200, 60], 8.0, 1).train(&options(|o| o.set_recall(10, 0.5)));
    assert!(overlapping(&[500, 500], 8.0, 2).accuracy(&model) > 0.995);
}

#[test]
fn calibrating_moves_the_point() {
    let [data, other, new] = [1, 2, 3].map(|seed| overlapping(&[800, 400], 1.0, seed));
    let model = data.train(&options(|o| o.set_recall(10, 0.6)));
    let with = |options: &Options| dpl::calibrate(&model, &other.samples(), &other.labels, options);
    assert_eq!(new.predict(&with(&Options::default()).unwrap()), new.predict(&model));
    let moved = with(&options(|o| o.set_recall(10, 0.95))).unwrap();
    assert_eq!(recall(&other, &moved, 10), 381.0 / 400.0);
    assert_eq!(moved.settings().recall.map(|own| own.fraction), Some(0.95));
    assert_refused(with(&options(|o| o.set_recall(3, 0.95))), &["label of recall is 3"]);
}

#[test]
fn a_tuned_model_reports_each_recall() {
    let model = overlapping(&[300, 40], 1.0, 1).tune(&Options::default());
    let [Some(common), Some(rare)] = model.report().recalls[..] else { panic!() };
    assert!(rare < 0.6 && common > 0.9);
    assert!((f64::from(common + rare) / 2.0 - chosen(&model).mean_recall.unwrap()).abs() < 1e-6);
}

#[test]
fn a_recall_that_cannot_be_held_is_refused() {
    let train = |n, label, recall| {
        let data = overlapping(&[60, n], 1.0, 1);
        dpl::train(&data.samples(), &data.labels, &options(|o| o.set_recall(label, recall)))
    };
    assert_refused(train(18, 10, 0.95), &["at least 19", "there are 18"]);
    assert_refused(train(8, 10, 0.9), &["at least 9"]);
    assert!(train(19, 10, 0.95).is_ok() && train(9, 10, 0.9).is_ok());
    assert_refused(train(19, 5, 0.9), &["label of recall is 5"]);
    for bad in [0.0, 1.0, -0.5, 95.0, f64::NAN] {
        assert_refused(Options::default().set_recall(1, bad), &["above 0 and below 1"]);
    }
    // Copies tell no more than one sample does.
    let copies = overlapping(&[60, 5], 1.0, 1).select((0..65).chain((60..65).cycle().take(20)));
    let asked = options(|o| o.set_recall(10, 0.9));
    assert_refused(dpl::train(&copies.samples(), &copies.labels, &asked), &["there are 5"]);
}

#[test]
fn rejection_is_fair_to_a_rare_class() {
    let (data, new) = (overlapping(&[2500, 80], 2.0, 1), overlapping(&[3000, 1000], 2.0, 2));
    let calibrated = options(|o| Ok(o.set_calibrate(true)));
    let other = overlapping(&[2500, 80], 2.0, 3);
    let plain = Options::default();
    let models = [
        data.train(&calibrated),
        data.train(&options(|o| Ok(o.set_calibrate(true).set_max_bytes(6000)))),
        data.tune(&plain),
        dpl::calibrate(&data.train(&plain), &other.samples(), &other.labels, &plain).unwrap(),
    ];
    for (way, model) in models.iter().enumerate() {
        let model = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        let [common, rare] =
            [0, 10].map(|k| new.filter(|i| new.labels[i] == k).rejected(&model, 0.05));
        assert!((0.02..0.08).contains(&common) && rare < 0.13, "{common} and {rare} in way {way}");
    }
    let small = dpl_eval::Model::open(models[1].to_bytes().unwrap()).unwrap();
    let expected = models[1].familiarity(&new.samples(), &plain).unwrap();
    for (sample, expected) in new.x.as_slice().chunks(6).zip(expected) {
        let mut familiar = 0.0;
        small.decide(sample, &mut [0], None, Some(&mut familiar)).unwrap();
        assert_eq!(familiar, expected);
    }
}

#[test]
fn the_whole_class_is_held_out_however_few_others_are() {
    let data = overlapping(&[6000, 25], 1.0, 1);
    for atoms in [2, 50] {
        let few = options(|o| o.set_atoms(atoms)?.set_search_samples(10)?.set_recall(10, 0.96));
        let model = data.train(&few);
        assert_eq!(model.report().recalls[1], Some(1.0));
        assert!(dpl::calibrate(&model, &data.samples(), &data.labels, &few).is_ok());
    }
}
