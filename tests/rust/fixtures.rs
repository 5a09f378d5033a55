//! Files that earlier releases wrote open whole, and give the answers that they gave then.

use crate::support::{Data, Matrix, assert_close, assert_refused, options, paper_with};
use crate::traces::reloaded;
use dpl::{Bias, Kernel, Model, Options, Samples, Statistics, Warning};
use std::collections::BTreeMap;

// Written by release 1.0.0. Every later release must open them: never regenerate them.
pub const LINEAR: &[u8] = include_bytes!("../fixtures/v1-linear.dpl");
const TUNED_KERNEL: &[u8] = include_bytes!("../fixtures/v1-tuned-kernel.dpl");
pub const STATISTICS: &[u8] = include_bytes!("../fixtures/v1-statistics.dpl");
pub const KERNEL_STATISTICS: &[u8] = include_bytes!("../fixtures/v1-kernel-statistics.dpl");
const RESIDUALS: &str = include_str!("../fixtures/v1-residuals.json");
// Format 2, likewise.
const STANDARDIZED: &[u8] = include_bytes!("../fixtures/v2-tuned-kernel.dpl");
const COMPACT: &[u8] = include_bytes!("../fixtures/v2-compact.dpl");
const STANDARDIZED_STATISTICS: &[u8] = include_bytes!("../fixtures/v2-statistics.dpl");
const GALLERY: &[u8] = include_bytes!("../fixtures/v2-gallery.dpl");
const ANSWERS: &str = include_str!("../fixtures/v2-answers.json");
// Format 3, likewise.
const FULL: &[u8] = include_bytes!("../fixtures/v3-full.dpl");
const COMPACT_KERNEL: &[u8] = include_bytes!("../fixtures/v3-compact-kernel.dpl");
const BUDGETED_LINEAR: &[u8] = include_bytes!("../fixtures/v3-budgeted-linear.dpl");
const BUDGETED_KERNEL: &[u8] = include_bytes!("../fixtures/v3-budgeted-kernel.dpl");
const KEPT_GALLERY: &[u8] = include_bytes!("../fixtures/v3-gallery.dpl");
const SCATTER_GALLERY: &[u8] = include_bytes!("../fixtures/v3-scatter-gallery.dpl");
const ANSWERS_3: &str = include_str!("../fixtures/v3-answers.json");
// Format 4, likewise.
const OFFSETS: &[u8] = include_bytes!("../fixtures/v4-full.dpl");
const OFFSETS_LINEAR: &[u8] = include_bytes!("../fixtures/v4-budgeted-linear.dpl");
const OFFSETS_KERNEL: &[u8] = include_bytes!("../fixtures/v4-budgeted-kernel.dpl");
const FOLDS: &[u8] = include_bytes!("../fixtures/v4-tuned.dpl");
const ONE_CLASS: &[u8] = include_bytes!("../fixtures/v4-one-class.dpl");
const OPERATING_POINT: &[u8] = include_bytes!("../fixtures/v4-operating-point.dpl");
const GROUPED_GALLERY: &[u8] = include_bytes!("../fixtures/v4-gallery.dpl");
const CHOSEN: &[u8] = include_bytes!("../fixtures/v4-chosen.dpl");
const STREAM: &[u8] = include_bytes!("../fixtures/v4-stream.dpl");
const ANSWERS_4: &str = include_str!("../fixtures/v4-answers.json");

pub const ALL: [&[u8]; 23] = [
    LINEAR,
    TUNED_KERNEL,
    STATISTICS,
    KERNEL_STATISTICS,
    STANDARDIZED,
    COMPACT,
    STANDARDIZED_STATISTICS,
    GALLERY,
    FULL,
    COMPACT_KERNEL,
    BUDGETED_LINEAR,
    BUDGETED_KERNEL,
    KEPT_GALLERY,
    SCATTER_GALLERY,
    OFFSETS,
    OFFSETS_LINEAR,
    OFFSETS_KERNEL,
    FOLDS,
    ONE_CLASS,
    OPERATING_POINT,
    GROUPED_GALLERY,
    CHOSEN,
    STREAM,
];

#[test]
fn version_1_files_open_whole() {
    let (plain, expected) =
        (Options::default(), serde_json::from_str::<[Vec<f64>; 3]>(RESIDUALS).unwrap());
    let stats = Statistics::from_bytes(STATISTICS).unwrap();
    let models = [
        Model::from_bytes(LINEAR).unwrap(),
        Model::from_bytes(TUNED_KERNEL).unwrap(),
        stats.train(&plain).unwrap(),
    ];
    let probe = Samples::rows(&[1.0, -2.0, 0.5, 3.0, 0.0, 1.0, 1.0, -1.0], 4).unwrap();
    for (model, expected) in models.iter().zip(expected) {
        assert_close(&model.residuals(&probe, &plain).unwrap(), &expected, 1e-6);
        assert_eq!((model.labels(), model.legend()), (&[0, 1, 2][..], "légende"));
    }
    assert_eq!((models[0].settings().lambda, models[0].bias()), (0.01, 1.5));
    assert!(models[0].report().gap.unwrap() < 1e-3);
    assert_eq!((models[1].width(), models[1].search().unwrap().candidates.len()), (Some(2.0), 2));
    assert_eq!(stats.weights().collect::<Vec<_>>(), [9.0, 3.0, 5.0]);
}

#[test]
fn a_version_1_search_keeps_its_probabilities_and_can_gain_familiarity() {
    let (old, plain) = (Model::from_bytes(TUNED_KERNEL).unwrap(), Options::default());
    let probe = Samples::rows(&[1.0, -2.0, 0.5, 3.0, 0.0, 1.0, 1.0, -1.0], 4).unwrap();
    let resaved = Model::from_bytes(&old.to_bytes().unwrap()).unwrap();
    assert_eq!(resaved.search(), old.search());
    assert_eq!(resaved.temperature(), Some(old.search().unwrap().temperature));
    assert_refused(resaved.familiarity(&probe, &plain), &["tune again", "dpl_calibrate"]);
    assert_eq!(dpl::calibrate(&old, &probe, &[0, 2], &plain).unwrap().calibration_samples(), 2);
}

#[test]
fn version_1_kernel_statistics_merge_with_new_ones() {
    let x = Data {
        x: Matrix::from_fn(4, 6, |j, i| ((4 * i + j) as f64).powi(2).sin()),
        labels: vec![0, 0, 1, 1, 2, 0],
    };
    let same = paper_with(|o| {
        o.set_kernel(Kernel::Rbf).set_bias(Bias::Auto)?.set_landmark_samples(&x.samples())
    });
    let (mut new, rest) = (Statistics::new(&same).unwrap(), x.select(4..6));
    new.add(&rest.samples(), &rest.labels, None, &same).unwrap();
    new.merge(&Statistics::from_bytes(KERNEL_STATISTICS).unwrap(), &same).unwrap();
    assert_close(&x.residuals(&new.train(&same).unwrap()), &x.residuals(&x.train(&same)), 1e-6);
}

#[test]
fn version_1_kernel_statistics_forget_a_classs_landmarks() {
    // Two of the six landmarks are the samples of class 1.
    let mut old = Statistics::from_bytes(KERNEL_STATISTICS).unwrap();
    old.drop_class(1).unwrap();
    Data { labels: vec![7; 2], ..Data::new(4, &[2], 1) }.add_to(&mut old);
    assert_eq!(old.train(&Options::default()).unwrap().n_landmarks(), 4);
}

#[test]
fn a_version_2_gallery_opens_whole() {
    let (mut gallery, plain) = (Statistics::from_bytes(GALLERY).unwrap(), Options::default());
    assert_eq!(gallery.feature_names(), ["a", "b", "ç", "d"]);
    assert_eq!((gallery.name(1), gallery.unused_label().unwrap()), (Some("zoë"), 4));
    let model = gallery.train(&plain).unwrap();
    assert_eq!((model.settings().lambda, model.n_landmarks()), (0.02, 12));
    gallery.drop_class(0).unwrap();
    assert_eq!(gallery.train(&plain).unwrap().n_landmarks(), 9);
}

#[test]
fn version_2_files_open_whole() {
    let (plain, expected) =
        (Options::default(), serde_json::from_str::<[Vec<f64>; 5]>(ANSWERS).unwrap());
    let stats = Statistics::from_bytes(STANDARDIZED_STATISTICS).unwrap();
    let [tuned, compact] = [STANDARDIZED, COMPACT].map(|bytes| Model::from_bytes(bytes).unwrap());
    let probe = Samples::rows(&[1.0, -20.0, 50.0, 0.3, 0.0, 10.0, 100.0, -0.1], 4).unwrap();
    for (model, expected) in [&tuned, &compact, &stats.train(&plain).unwrap()].iter().zip(&expected)
    {
        assert_close(&model.residuals(&probe, &plain).unwrap(), expected, 1e-6);
        assert!(model.standardize() && model.legend().contains("zoë"));
    }
    for model in [&tuned, &compact] {
        let mut probabilities = [0.0; 6];
        model.probabilities_into(&probe, &plain, &mut probabilities).unwrap();
        assert_close(&model.familiarity(&probe, &plain).unwrap(), &expected[3], 1e-12);
        assert_close(&probabilities, &expected[4], 1e-5);
    }
    assert!(compact.is_compact() && tuned.search().unwrap().candidates[1].brier.is_some());
}

/// The three samples that the answers of formats 3 and 4 were recorded for.
fn probes() -> Data {
    let value = |j: f64, k: f64| (k * j).sin() + 0.2 * k * (j * j).cos();
    let x = Matrix::from_fn(24, 3, |j, k| value(j as f64 + 1.0, k as f64 + 1.0));
    Data { x, labels: vec![0, 1, 2] }
}

/// The residuals, probabilities and familiarity that a file gave.
fn answers(recorded: &str, name: &str) -> [Vec<f64>; 3] {
    let mut all: BTreeMap<String, _> = serde_json::from_str(recorded).unwrap();
    all.remove(name).unwrap()
}

/// Checks a model's answers, and the codes, bits and landmarks that it has `kept`, however it is
/// opened. An 8-bit model rounds the samples too, and how it does so is no part of the format.
fn check(bytes: &'static [u8], answers: [Vec<f64>; 3], kept: [usize; 3], tolerance: f64) {
    let ([residuals, probabilities, familiarity], probes) = (answers, probes());
    let (loaded, plain) = (Model::from_bytes(bytes).unwrap(), Options::default());
    let resaved = Model::from_bytes(&loaded.to_bytes().unwrap()).unwrap();
    assert_eq!((resaved.report(), resaved.search()), (loaded.report(), loaded.search()));
    for model in [loaded, resaved, Model::from_static(bytes).unwrap()] {
        let mut chances = [0.0; 9];
        model.probabilities_into(&probes.samples(), &plain, &mut chances).unwrap();
        assert_close(&probes.residuals(&model), &residuals, tolerance);
        assert_close(&chances, &probabilities, 2.0 * tolerance);
        let found = model.familiarity(&probes.samples(), &plain).unwrap();
        assert_close(&found, &familiarity, 2.0 * tolerance);
        assert_eq!(probes.predict(&model), probes.labels);
        assert_eq!([model.n_atoms(), model.bits() as usize, model.n_landmarks()], kept);
        assert_eq!((model.name(1), model.metadata("note")), (Some("zoë"), Some("encoder 2")));
    }
}

#[test]
fn version_3_models_open_whole() {
    check(FULL, answers(ANSWERS_3, "full"), [2, 64, 0], 1e-9);
    check(COMPACT_KERNEL, answers(ANSWERS_3, "compact-kernel"), [2, 32, 24], 1e-5);
    check(BUDGETED_LINEAR, answers(ANSWERS_3, "budgeted-linear"), [9, 8, 0], 0.02);
    check(BUDGETED_KERNEL, answers(ANSWERS_3, "budgeted-kernel"), [1, 16, 54], 1e-4);
    let [full, small] = [FULL, BUDGETED_LINEAR].map(|bytes| Model::from_bytes(bytes).unwrap());
    assert!(full.settings().boost_rare && full.standardize() && full.feature_names()[23] == "f23");
    assert_eq!([&full, &small].map(|model| model.search().unwrap().candidates.len()), [2, 1]);
    assert_eq!(small.settings().max_bytes, 5600);
}

#[test]
fn a_version_3_gallery_keeps_its_samples_names_and_settings() {
    let plain = Options::default();
    let gallery = reloaded(&Statistics::from_bytes(KEPT_GALLERY).unwrap());
    let model = gallery.train(&plain).unwrap();
    assert!(model.settings().boost_rare && model.calibration_samples() > 0 && !gallery.is_stream());
    assert_eq!(
        (model.settings().lambda, probes().predict(&model)[..2].to_vec()),
        (0.02, vec![0, 1])
    );
    assert_eq!(Vec::from_iter(gallery.weights()), [4.0, 4.0, 3.5]);
    assert_eq!([0, 1, 3].map(|label| gallery.n_samples(label).unwrap()), [4, 4, 3]);
    // Label 2 was dropped, and label 4 lost its only sample.
    assert_eq!((gallery.name(1), gallery.unused_label().unwrap()), (Some("zoë"), 5));
    // Its landmarks are its samples until it is tuned, or asked for means.
    let means = gallery.train(&options(|o| o.set_samples_per_landmark(3))).unwrap();
    assert_eq!([model.n_landmarks(), means.n_landmarks()], [11, 3]);
    let tuned = gallery.tune(&plain).unwrap();
    assert!(tuned.n_landmarks() <= 3 && tuned.settings().lambda != 0.02);
}

#[test]
fn a_version_3_gallery_with_a_scatter_opens_whole() {
    let (mut gallery, plain) =
        (reloaded(&Statistics::from_bytes(SCATTER_GALLERY).unwrap()), Options::default());
    let model = gallery.train(&plain).unwrap();
    assert_close(&probes().residuals(&model), &answers(ANSWERS_3, "scatter-gallery")[0], 1e-6);
    assert_eq!(Vec::from_iter(gallery.weights()), [1.0, 2.0, 1002.0]);
    assert_eq!([0, 1, 2].map(|label| gallery.n_samples(label).unwrap()), [1, 2, 0]);
    assert!(gallery.is_stream() && model.n_landmarks() == 5);
    gallery.drop_class(2).unwrap();
    assert_eq!(gallery.train(&plain).unwrap().n_landmarks(), 3);
}

#[test]
fn version_4_models_open_whole() {
    check(OFFSETS, answers(ANSWERS_4, "full"), [2, 64, 0], 1e-9);
    check(OFFSETS_LINEAR, answers(ANSWERS_4, "budgeted-linear"), [8, 8, 0], 0.02);
    check(OFFSETS_KERNEL, answers(ANSWERS_4, "budgeted-kernel"), [2, 16, 14], 1e-4);
    check(FOLDS, answers(ANSWERS_4, "tuned"), [2, 64, 0], 1e-9);
    let [full, kernel, tuned] =
        [OFFSETS, OFFSETS_KERNEL, FOLDS].map(|bytes| Model::from_bytes(bytes).unwrap());
    let warnings = Vec::from_iter(full.report().warnings());
    assert_eq!(warnings, [Warning::FewSamples, Warning::SeenSamples]);
    assert_eq!((full.settings().rare_offset, kernel.samples_per_landmark()), (Some(0.05), Some(3)));
    let search = tuned.search().unwrap();
    assert_eq!(search.fold_accuracies, [[Some(1.0); 3]; 2]);
    assert_eq!(search.candidates[search.chosen].mean_recall, Some(1.0));
}

#[test]
fn version_4_models_fill_gaps_and_keep_one_class_or_an_operating_point() {
    let noise = Matrix::from_fn(24, 3, |j, k| ((24 * k + j) as f64).powi(2).sin());
    let (mut holed, plain) = (probes().x * 0.25 + noise * 0.55, Options::default());
    holed.row_mut(5).fill(f64::NAN);
    let x = Samples::columns(&holed);
    for (name, bytes) in [("one-class", ONE_CLASS), ("operating-point", OPERATING_POINT)] {
        let [residuals, probabilities, familiarity] = answers(ANSWERS_4, name);
        let (model, mut chances) = (Model::from_bytes(bytes).unwrap(), vec![0.0; residuals.len()]);
        model.probabilities_into(&x, &plain, &mut chances).unwrap();
        assert_close(&model.residuals(&x, &plain).unwrap(), &residuals, 0.01);
        assert_close(&chances, &probabilities, 0.04);
        assert_close(&model.familiarity(&x, &plain).unwrap(), &familiarity, 0.02);
    }
    let model = Model::from_bytes(OPERATING_POINT).unwrap();
    assert_eq!(model.settings().recall.map(|own| (own.label, own.fraction)), Some((2, 0.9)));
    assert!(model.report().recalls[2] >= Some(0.9));
}

/// Temperatures, which unit length would make all alike: 1 to 20 are class 0, and 21 to 24 class 1.
fn temperatures() -> Data {
    let labels = Vec::from_iter((1..=24).map(|degrees| i64::from(degrees > 20)));
    Data { x: Matrix::from_fn(1, 24, |_, i| i as f64 + 1.0), labels }
}

#[test]
fn a_version_4_model_remembers_what_training_chose() {
    let (data, plain) = (temperatures(), Options::default());
    let (model, ends) = (Model::from_bytes(CHOSEN).unwrap(), data.select([0, 23]));
    assert!(model.settings().rare_offset.is_some_and(|offset| offset != 0.0));
    assert_eq!(data.train(&model.options()).settings(), model.settings());
    let unset = data.select(10..24).gathered(&model.options()).train(&plain).unwrap();
    assert_eq!(unset.settings(), data.select(10..24).train(&plain).settings());
    assert_eq!(ends.predict(&model), [0, 1]);
}

#[test]
fn a_version_4_gallery_and_stream_open_whole() {
    let (data, plain) = (temperatures(), Options::default());
    let [gallery, mut stream] =
        [GROUPED_GALLERY, STREAM].map(|bytes| Statistics::from_bytes(bytes).unwrap());
    assert_eq!(gallery.samples(1).unwrap(), data.select(20..24).x);
    let model = gallery.train(&plain).unwrap();
    assert!(model.calibration_samples() > 0 && model.settings().boost_rare);
    for (held, model) in [(&gallery, model), (&stream, stream.train(&plain).unwrap())] {
        assert_eq!((held.name(1), Vec::from_iter(held.weights())), (Some("hot"), vec![40.0, 8.0]));
        assert_eq!(data.select([0, 23]).predict(&model), [0, 1]);
    }
    Data { labels: vec![2; 24], ..data }.add_to(&mut stream);
    stream.drop_class(0).unwrap();
    assert_eq!((stream.is_stream(), stream.train(&plain).unwrap().n_landmarks()), (true, 1));
}
