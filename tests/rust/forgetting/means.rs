//! Galleries whose landmarks are means of samples, as they are by default.

use crate::support::{Data, Matrix, assert_close, assert_refused, options, paper_with};
use crate::traces::{holds, landmarks, reloaded};
use dpl::{Kernel, Model, Options, Statistics};

const P: usize = 10;
/// A limit on the landmarks that no first model reaches, and that lets 1,001 samples be a scatter.
const ROOMY: usize = 200;

/// Classes in which only the `marked` samples have the last feature. So a mean has it if, and only
/// if, one of them went into that mean.
fn classes(sizes: &[usize], marked: impl Fn(usize) -> bool) -> Data {
    let mut data = Data::new(P, sizes, 1);
    (0..data.labels.len()).for_each(|i| data.x[(P - 1, i)] = f64::from(marked(i)));
    data
}

/// A model's options, with the scaling that `traces` can see through.
fn started(data: &Data, limit: usize) -> Options {
    let kernel = paper_with(|o| o.set_kernel(Kernel::Rbf).set_balanced(true).set_landmarks(limit));
    data.train(&kernel).options()
}

fn model_of(gallery: &Statistics) -> Model {
    reloaded(gallery).train(&Options::default()).unwrap()
}

fn means_of(model: &Model) -> Matrix {
    landmarks(&model.to_bytes().unwrap()).0
}

/// Whether a marked sample shows in the landmarks or the origin of a gallery, and of its next model.
fn marks(gallery: &Statistics) -> [bool; 2] {
    [gallery.to_bytes().unwrap(), model_of(gallery).to_bytes().unwrap()].map(|file| {
        let (points, origin) = landmarks(&file);
        points.row(P - 1).iter().chain([&origin[P - 1]]).any(|value| value.abs() > 1e-9)
    })
}

fn remove(gallery: &mut Statistics, data: &Data) {
    gallery.remove(&data.samples(), &data.labels, None, &Options::default()).unwrap();
}

/// Four classes, of which the first two are too small for means of their own and share one. The last
/// is a scatter or not, and the first model's limit on landmarks is generous or not.
fn galleries(marked: impl Fn(usize) -> bool + Copy) -> impl Iterator<Item = (Data, Statistics)> {
    [(60, ROOMY), (60, 12), (1001, ROOMY), (1001, 12)].into_iter().map(move |(size, limit)| {
        let data = classes(&[2, 2, 30, size], marked);
        let gallery = data.gathered(&started(&data.select(0..94), limit));
        assert_eq!((marks(&gallery), gallery.n_samples(3).unwrap() == 0), ([true; 2], size > 1000));
        (data, gallery)
    })
}

#[test]
fn a_dropped_class_leaves_no_mean_that_was_made_from_it() {
    for (label, own) in [(0, 0..2), (2, 4..34), (3, 34..2000)] {
        for (_, mut gallery) in galleries(|i| own.contains(&i)) {
            gallery.drop_class(label).unwrap();
            assert_eq!((marks(&gallery), gallery.warning()), ([false; 2], None));
        }
    }
}

#[test]
fn a_removed_sample_leaves_no_mean_that_was_made_from_it() {
    for sample in [1, 10] {
        for (data, mut gallery) in galleries(|i| i == sample) {
            let rest = data.filter(|i| i >= 4 && i != sample).select(0..80);
            let before = rest.accuracy(&model_of(&gallery));
            remove(&mut gallery, &data.select([sample]));
            assert_eq!(marks(&gallery), [false; 2]);
            assert!(rest.accuracy(&model_of(&gallery)) > before - 0.1);
            // Class 2 gets new means, which a scatter can only approximately be carried over to.
            let approximate = sample == 10 && gallery.n_samples(3).unwrap() == 0;
            assert_eq!(gallery.warning().is_some(), approximate);
        }
    }
}

#[test]
fn enrolled_samples_get_means_and_none_is_in_the_model() {
    for size in [30, 1001] {
        let data = classes(&[30, 12, 1, size], |i| (30..42).contains(&i));
        let first = data.filter(|i| !(30..43).contains(&i)).select(0..60);
        let mut gallery = first.gathered(&started(&first, ROOMY));
        assert_eq!(marks(&gallery), [false; 2]);
        data.filter(|i| (30..43).contains(&i) || i >= 73).add_to(&mut gallery);
        let means = means_of(&model_of(&gallery));
        assert_eq!(means.row(P - 1).iter().filter(|value| value.abs() > 1e-9).count(), 4);
        assert_eq!(means.ncols(), 24);
        assert!(data.x.column_iter().all(|sample| !holds(&means, sample)));
        let samples = options(|o| o.set_samples_per_landmark(1));
        assert_refused(gallery.train(&samples), &["samples_per_landmark", "3"]);
    }
}

#[test]
fn a_gallery_of_a_few_samples_keeps_the_first_models_means() {
    let data = classes(&[30, 30], |_| false);
    let gallery = data.select([0, 30]).gathered(&started(&data, ROOMY));
    assert_eq!(model_of(&gallery).n_landmarks(), 20);
}

#[test]
fn merged_galleries_make_the_means_of_one() {
    let (data, plain) = (classes(&[30, 30, 15], |_| false), Options::default());
    let (start, mixed) = (started(&data.select(0..60), ROOMY), data.shuffled(1));
    let mut merged = mixed.select(40..75).gathered(&start);
    merged.merge(&reloaded(&mixed.select(0..40).gathered(&start)), &plain).unwrap();
    let [merged, whole] = [merged, data.gathered(&start)].map(|gallery| model_of(&gallery));
    assert_eq!(merged.n_landmarks(), 25);
    assert_close(&data.residuals(&merged), &data.residuals(&whole), 1e-6);
}

#[test]
fn a_merge_brings_back_no_mean_of_a_forgotten_sample() {
    for (size, swapped) in [(30, false), (30, true), (1001, false), (1001, true)] {
        let data = classes(&[30, 30, size], |i| i == 0);
        let start = started(&data.select(0..90), ROOMY);
        let mut both = [0..45, 45..60 + size].map(|part| data.select(part).gathered(&start));
        remove(&mut both[0], &data.select([0]));
        both.rotate_left(usize::from(swapped));
        let [mut ours, theirs] = both;
        ours.merge(&theirs, &Options::default()).unwrap();
        assert_eq!((marks(&ours), ours.warning().is_some()), ([false; 2], size > 1000));
        let model = model_of(&ours);
        let expected = data.select(1..90).accuracy(&model_of(&data.gathered(&start)));
        assert_eq!(model.n_landmarks(), 29);
        assert_close(&[data.select(1..90).accuracy(&model)], &[expected], 0.05);
    }
}

#[test]
fn scatters_from_one_model_merge_exactly() {
    let (data, plain) = (classes(&[2100, 30], |_| false), Options::default());
    let start = started(&data.select(2070..2130), ROOMY);
    let mut merged = data.filter(|i| i % 2 == 0).gathered(&start);
    merged.merge(&data.filter(|i| i % 2 == 1).gathered(&start), &plain).unwrap();
    assert_eq!(merged.warning(), None);
    data.assert_held_by(&merged, &start);
}
