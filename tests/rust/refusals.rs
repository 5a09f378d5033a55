//! Bad input is named, and every stage can be cancelled.

use crate::support::{Data, assert_refused, options};
use dpl::{Axis, Bias, Error, Kernel, Options, Samples, Stage};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

#[test]
fn bad_data() {
    let (good, plain) = (Data::new(4, &[5, 5], 1), Options::default());
    let (x, model) = (good.samples(), good.train(&plain));
    for (value, word) in [(f64::NAN, "NaN"), (f64::NEG_INFINITY, "-inf")] {
        let (mut bad, mut out) = (good.clone(), [77; 10]);
        bad.x[(2, 7)] = value;
        assert_refused(
            dpl::train(&bad.samples(), &bad.labels, &plain),
            &[word, "sample 7, feature 2"],
        );
        assert_refused(
            model.predict_into(&bad.samples(), &plain, &mut out),
            &[word, "sample 7, feature 2"],
        );
        assert_eq!(out, [77; 10]);
    }
    assert_refused(dpl::train(&x, &[3; 10], &plain), &["two classes", "label 3"]);
    assert_refused(
        dpl::train(&x, &[0, 0, 1, 1], &plain),
        &["4 labels", "10 samples", "transposed"],
    );
    assert_refused(
        dpl::train_weighted(&x, &good.labels, Some(&[-1.0; 10]), &plain),
        &["weights[0]", "-1"],
    );
    assert_refused(dpl::tune(&x, &good.labels, None, Some(&[4; 10]), &plain), &["two folds"]);
    assert_refused(
        model.predict(&Samples::columns(&good.x.transpose()), &plain),
        &["10 features", "transposed"],
    );
    assert_refused(model.predict_into(&x, &plain, &mut [0; 9]), &["labels", "9", "10"]);
    assert_refused(Samples::strided(&[0u8; 4], 0, [2, 2], [3, 1]), &["outside"]);
    assert_refused(Samples::strided(&[0u8; 4], 0, [usize::MAX, 2], [0, 0]), &["overflows"]);
    let huge = Data { x: &good.x * 1e200, ..good.clone() };
    assert_refused(
        dpl::train(&huge.samples(), &huge.labels, Options::default().set_normalize(false)),
        &["normalized"],
    );
}

#[test]
fn bad_settings() {
    let mut o = Options::default();
    assert_refused(o.set_atoms(0), &["atoms", "0"]);
    assert_refused(o.set_tau(0.0), &["tau", "0"]);
    assert_refused(o.set_lambda(-1.0), &["lambda", "-1"]);
    assert_refused(o.set_gamma(f64::NAN), &["gamma", "NaN"]);
    assert_refused(o.set_rare_offset(1.5), &["rare_offset", "1.5"]);
    assert_refused(o.set_rare_offset(f64::NAN), &["rare_offset", "NaN"]);
    assert_refused(o.set_samples_per_landmark(0), &["samples_per_landmark", "0"]);
    assert_refused(o.set_bias(Bias::Value(-1.0)), &["bias", "-1"]);
    assert_refused(o.set_grid(Axis::Width(vec![1.0, f64::INFINITY])), &["width", "inf"]);

    let twins = Data::new(9, &[3, 3], 1).select([0, 0, 1, 3, 4, 4]);
    assert_refused(
        dpl::train(&twins.samples(), &twins.labels, o.set_gamma(1e-30).unwrap()),
        &["raise gamma"],
    );
}

#[test]
fn jobs_beyond_the_memory_limit() {
    let data = Data::new(30, &[20, 20], 1);
    let result =
        dpl::train(&data.samples(), &data.labels, Options::default().set_memory_limit(5000));
    assert!(matches!(result, Err(Error::MemoryLimit { limit: 5000, needed }) if needed > 9600));
    for options in [options(|o| o.set_atoms(usize::MAX)), options(|o| o.set_atoms(1 << 50))] {
        assert_refused(dpl::train(&data.samples(), &data.labels, &options), &["memory"]);
    }
    let endless = Samples::strided(&[1u8], 0, [2, 1 << 50], [0, 0]).unwrap();
    assert_refused(dpl::train(&endless, &[0, 1], &Options::default()), &["memory"]);
}

#[test]
fn progress_rises_on_the_calling_thread_and_any_report_can_cancel() {
    // Large enough that the search starts the thread pool, and lasts for several reports.
    let (data, caller) = (Data::new(40, &[450, 450], 1), std::thread::current().id());
    let run = |cancel_at: usize| {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = seen.clone();
        let mut options = options(|o| o.set_kernel(Kernel::Rbf).set_threads(4).set_width(1.0));
        options.set_progress(move |stage, done| {
            assert_eq!(std::thread::current().id(), caller);
            let mut log = log.lock().unwrap();
            log.push((stage, done));
            if log.len() == cancel_at { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let result = dpl::tune(&data.samples(), &data.labels, None, None, &options);
        (result, seen.lock().unwrap().clone())
    };
    let (result, seen) = run(0);
    result.unwrap();
    // Work before the first stage is reported as "reading" if it happens to take long enough.
    let stages = seen.chunk_by(|a, b| a.0 == b.0).skip_while(|stage| stage[0].0 == Stage::Reading);
    let stages = Vec::from_iter(stages);
    assert_eq!(stages.len(), 5);
    assert!(
        stages.iter().all(
            |stage| stage.is_sorted_by_key(|report| report.1) && stage.last().unwrap().1 == 1.0
        )
    );
    for cancel_at in 1..=8 {
        let (result, seen) = run(cancel_at);
        assert!(matches!(result, Err(Error::Cancelled)) && seen.len() == cancel_at);
    }
}
