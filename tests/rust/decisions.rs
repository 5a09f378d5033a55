//! Calibration, familiarity, the top candidates and compact models.

use crate::support::{Data, Matrix, assert_close, assert_refused, options, random};
use dpl::{Bias, Kernel, Model, Options, Samples};

fn familiarity(model: &Model, data: &Data) -> Vec<f64> {
    model.familiarity(&data.samples(), &Options::default()).unwrap()
}

fn calibrate(model: &Model, data: &Data) -> Model {
    dpl::calibrate(model, &data.samples(), &data.labels, &Options::default()).unwrap()
}

fn calibrating(mut options: Options) -> Options {
    options.set_calibrate(true);
    options
}

fn reloaded(model: &Model) -> Model {
    Model::from_bytes(&model.to_bytes().unwrap()).unwrap()
}

/// For each way of calibrating: the known samples rejected at 0.05 and at 0.3, the strangers
/// rejected at 0.05, and the mean confidence less the accuracy.
fn rates(seed: u64) -> Vec<f64> {
    let digits = Data::digits().shuffled(seed);
    let (known, strangers) =
        (digits.filter(|i| digits.labels[i] < 8), digits.filter(|i| digits.labels[i] >= 8));
    let [train, spare, test] = [0..320, 320..720, 720..1440].map(|range| known.select(range));
    let models = [
        train.train(&calibrating(Options::default())),
        train.train(&calibrating(options(|o| Ok(o.set_kernel(Kernel::Rbf).set_balanced(true))))),
        train.train(&calibrating(options(|o| o.set_atoms(8)))),
        train.train(&calibrating(options(|o| o.set_kernel(Kernel::Rbf).set_landmarks(60)))),
        train.tune(&Options::default()),
        calibrate(&train.train(&Options::default()).compact().unwrap(), &spare),
    ];
    let of = |model: Model| {
        let mut p = vec![0.0; 8 * 720];
        model.probabilities_into(&test.samples(), &Options::default(), &mut p).unwrap();
        let confidence =
            p.chunks(8).map(|p| p.iter().copied().fold(0.0, f64::max)).sum::<f64>() / 720.0;
        let known = |alpha| test.rejected(&model, alpha);
        [
            known(0.05),
            known(0.3),
            strangers.rejected(&model, 0.05),
            confidence - test.accuracy(&model),
        ]
    };
    models.iter().map(reloaded).flat_map(of).collect()
}

#[test]
fn every_way_of_calibrating_keeps_the_false_reject_rate_and_finds_strangers() {
    let means = Matrix::from_iterator(24, 5, (0..5).flat_map(rates)).column_mean();
    for way in means.as_slice().chunks(4) {
        let off = [(way[0] - 0.05) / 0.02, (way[1] - 0.3) / 0.05, way[3] / 0.015];
        assert!(off.iter().all(|off| off.abs() < 1.0) && way[2] > 0.4, "{way:?}");
    }
}

/// Compares the closed form with a real model that is trained without each sample in turn.
#[test]
fn calibrating_while_training_holds_out_each_sample_with_its_copies() {
    for (p, kernel, balanced) in
        [(20, Kernel::Linear, false), (80, Kernel::Linear, true), (20, Kernel::Rbf, false)]
    {
        let mut data = Data::new(p, &[14, 9, 12], 1);
        data.x += random(p, 35, 9);
        let copies = data.select((0..35).chain([0, 0, 20]));
        let base = options(|o| {
            o.set_kernel(kernel).set_normalize(false).set_balanced(balanced);
            o.set_samples_per_landmark(1)?.set_tau(1e-4)?.set_lambda(1e-5)?.set_gamma(1e-5)
        });
        let quick = copies.train(&calibrating(base.clone()));
        let slow = copies.train(calibrating(base.clone()).set_folds(35).unwrap());
        assert_eq!((quick.calibration_samples(), slow.calibration_samples()), (35, 35));
        assert_close(&[quick.temperature().unwrap() / slow.temperature().unwrap()], &[1.0], 0.1);
        let probe = Data { x: Data::new(p, &[14, 9, 12], 2).x + random(p, 35, 3), ..data };
        assert_close(&familiarity(&quick, &probe), &familiarity(&slow, &probe), 0.12);
        assert_close(&probe.residuals(&quick), &probe.residuals(&copies.train(&base)), 1e-6);
    }
}

#[test]
fn familiarity_is_a_rank_among_the_calibration_samples() {
    let model = Data::new(20, &[15, 15, 15], 1).train(&Options::default());
    // The calibration samples need not cover every class.
    let held = Data::new(20, &[0, 12, 7], 2);
    let mut found = familiarity(&calibrate(&model, &held), &held);
    found.sort_by(f64::total_cmp);
    assert_close(&found, &Vec::from_iter((2..=20).map(|rank| f64::from(rank) / 20.0)), 1e-12);
}

#[test]
fn a_blank_frame_and_a_distant_sample_are_the_least_familiar() {
    let data = Data::new(20, &[15, 15, 15], 1);
    let blank = Data { x: Matrix::zeros(20, 2), labels: vec![0; 2] };
    let rbf = options(|o| Ok(o.set_kernel(Kernel::Rbf).set_standardize(true)));
    for options in [
        Options::default(),
        options(|o| o.set_bias(Bias::Auto)),
        options(|o| Ok(o.set_normalize(false))),
        rbf.clone(),
    ] {
        assert_eq!(familiarity(&data.train(&calibrating(options)), &blank), [1.0 / 46.0; 2]);
    }
    for scale in [5.0, 1e6] {
        let distant = Data { x: random(20, 50, 1) * scale, labels: vec![0; 50] };
        assert_eq!(distant.rejected(&data.train(&calibrating(rbf.clone())), 0.03), 1.0);
    }
}

#[test]
fn what_cannot_be_calibrated_says_what_to_call() {
    let (data, plain, on) =
        (Data::new(20, &[6, 6], 1), Options::default(), calibrating(Options::default()));
    let (model, x) = (data.train(&plain), data.samples());
    assert_refused(model.familiarity(&x, &plain), &["calibrate option", "dpl_calibrate"]);
    assert_refused(Model::import(&x, &x, &[1, 2], &on), &["imported", "dpl_calibrate"]);
    let single = data.select([0, 6]);
    assert_refused(dpl::train(&single.samples(), &single.labels, &on), &["one distinct sample"]);
    assert_refused(
        dpl::calibrate(&model, &x, &[7; 12], &plain),
        &["labels[0] is 7", "known classes"],
    );
    assert_refused(dpl::calibrate(&model, &data.select([]).samples(), &[], &plain), &["none"]);
    let nan = Samples::rows(&[f64::NAN; 20], 20).unwrap();
    assert_refused(dpl::calibrate(&model, &nan, &[0], &plain), &["NaN"]);
}

#[test]
fn the_top_candidates_are_the_least_residuals_in_order() {
    for seed in 0..24 {
        let mut data = Data::new(12, &[5; 7], seed);
        // The last class is a twin of the first, so that there are ties at every rank.
        (0..5).for_each(|i| data.x.set_column(30 + i, &data.x.column(i).into_owned()));
        let kernel = [Kernel::Linear, Kernel::Rbf][seed as usize % 2];
        let full = data.train(Options::default().set_kernel(kernel));
        let model = if seed % 3 == 0 { full.compact().unwrap() } else { full };
        let (probe, k) = (Data::new(12, &[20; 8], 99), 1 + seed as usize % 7);
        let top = model.predict_top(&probe.samples(), &Options::default(), k).unwrap();
        let (residuals, labels) = (probe.residuals(&model), probe.predict(&model));
        for ((top, all), label) in top.chunks(k).zip(residuals.chunks(7)).zip(labels) {
            let mut sorted = all.to_vec();
            sorted.sort_by(f64::total_cmp);
            assert_close(&Vec::from_iter(top.iter().map(|c| c.1)), &sorted[..k], 1e-12);
            assert_close(
                &Vec::from_iter(top.iter().map(|c| all[c.0 as usize])),
                &sorted[..k],
                1e-12,
            );
            assert!(top[0].0 == label && top.is_sorted_by(|a, b| (a.1, a.0) < (b.1, b.0)));
        }
        for k in [0, 8, usize::MAX] {
            assert_refused(
                model.predict_top(&probe.samples(), &Options::default(), k),
                &["7 classes"],
            );
        }
    }
}

#[test]
fn a_compact_model_is_half_the_size_and_gives_the_same_answers() {
    let digits = Data::digits();
    let (train, test) = (digits.select(0..400), digits.select(400..1797));
    let wide = options(|o| o.set_kernel(Kernel::Rbf).set_width(30.0)?.set_gamma(1e-7));
    let huge = options(|o| o.set_kernel(Kernel::Polynomial).set_normalize(false).set_atoms(20));
    for (options, scale, tolerance) in
        [(Options::default(), 1.0, 1e-5), (wide, 1.0, 3e-3), (huge, 1e60, 1e-4)]
    {
        let [train, test] = [&train, &test].map(|data| Data { x: &data.x * scale, ..data.clone() });
        let full = train.train(&calibrating(options));
        let small = reloaded(&full.compact().unwrap());
        assert!(small.is_compact() && !full.is_compact());
        assert!(2 * small.to_bytes().unwrap().len() < full.to_bytes().unwrap().len());
        assert_eq!(small.compact().unwrap().to_bytes().unwrap(), small.to_bytes().unwrap());
        assert_eq!(test.predict(&small), test.predict(&full));
        assert_close(&test.residuals(&small), &test.residuals(&full), tolerance);
        assert_close(&familiarity(&small, &test), &familiarity(&full, &test), 0.011);
        assert_close(&test.select([5]).residuals(&small), &test.residuals(&small)[50..60], 1e-10);
        assert_refused(
            small.codes_into(&test.samples(), &Options::default(), &mut []),
            &["compact"],
        );
    }
    assert_refused(train.train(&Options::default()).compact().unwrap().synthesis(0), &["compact"]);
}

#[test]
fn a_model_that_needs_double_precision_is_not_compacted() {
    let x = random(2, 300, 1);
    let data =
        Data { labels: x.column_iter().map(|x| i64::from((6.0 * x[0]).sin() > x[1])).collect(), x };
    let flat = options(|o| {
        o.set_kernel(Kernel::Rbf).set_normalize(false).set_width(100.0)?.set_gamma(1e-14)
    });
    assert_refused(data.train(&flat).compact(), &["single precision", "gamma"]);
}
