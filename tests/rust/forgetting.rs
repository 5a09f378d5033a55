//! What is dropped or removed from a gallery leaves nothing behind, and nothing else goes with it.

use crate::support::{Data, assert_close, assert_refused, exact, options, paper_with};
use crate::traces::{holds, landmarks, reloaded};
use dpl::{Kernel, LabelType, Options, Statistics};

const P: usize = 10;

/// Classes in which only the `marked` samples have the last feature. So a landmark has it if, and
/// only if, one of them went into that landmark.
fn classes(sizes: &[usize], marked: impl Fn(usize) -> bool) -> Data {
    let mut data = Data::new(P, sizes, 1);
    (0..data.labels.len()).for_each(|i| data.x[(P - 1, i)] = f64::from(marked(i)));
    data
}

/// RBF, with the scaling that `traces` can see through.
fn rbf(samples_per_landmark: usize) -> Options {
    paper_with(|o| o.set_kernel(Kernel::Rbf).set_samples_per_landmark(samples_per_landmark))
}

/// Whether a marked sample shows in a file's landmarks or in their origin.
fn is_marked(file: &[u8]) -> bool {
    let (points, origin) = landmarks(file);
    points.row(P - 1).iter().chain([&origin[P - 1]]).any(|value| value.abs() > 1e-9)
}

/// The files of a gallery and of its next model.
fn files(gallery: &Statistics) -> [Vec<u8>; 2] {
    let model = reloaded(gallery).train(&Options::default()).unwrap();
    [gallery.to_bytes().unwrap(), model.to_bytes().unwrap()]
}

fn mentions(file: &[u8], name: &str) -> bool {
    file.windows(name.len()).any(|word| word == name.as_bytes())
}

#[test]
fn a_dropped_class_leaves_no_name_and_no_landmark_in_a_gallery_or_a_stream() {
    // The first two classes are too small for means of their own, and share one.
    for (label, own) in [(0, 0..2), (2, 4..34), (3, 34..94)] {
        let data = classes(&[2, 2, 30, 60], |i| own.contains(&i));
        for start in [1, 3].map(|each| data.train(&rbf(each)).options()) {
            for mut gallery in [data.gathered(&start), reloaded(&data.streamed(&start))] {
                assert!(is_marked(&files(&gallery)[1]));
                gallery
                    .set_name(label, "mallory")
                    .and_then(|()| gallery.drop_class(label))
                    .unwrap();
                assert!(
                    files(&gallery)
                        .iter()
                        .all(|file| !is_marked(file) && !mentions(file, "mallory"))
                );
            }
        }
    }
}

#[test]
fn a_stream_without_a_class_is_exact_under_the_landmarks_that_stay() {
    // Under this kernel, samples of unit length always have the same spread.
    let kernel = paper_with(|o| o.set_kernel(Kernel::Polynomial).set_samples_per_landmark(1));
    let (first, more) = (Data::new(P, &[5, 6, 7], 1), Data::new(P, &[40, 40, 3], 2));
    let mut stream = first.streamed(&kernel);
    more.add_to(&mut stream);
    stream.relabel(&[10, 1, 2], "").and_then(|()| stream.drop_class(10)).unwrap();

    let [first, more] = [first, more].map(|data| data.filter(|i| data.labels[i] > 0));
    let mut fresh = first.streamed(&kernel);
    more.add_to(&mut fresh);
    let [model, fresh] = [stream, fresh].map(|stream| stream.train(&kernel).unwrap());
    assert_close(&more.residuals(&model), &more.residuals(&fresh), 1e-6);
}

#[test]
fn a_stream_refuses_to_drop_its_last_landmarks_unless_every_class_goes() {
    let (data, plain) = (Data::new(P, &[9, 9, 9], 1), Options::default());
    let mut stream = data.select(0..9).streamed(&rbf(3));
    data.select(9..27).add_to(&mut stream);
    let before = stream.to_bytes().unwrap();
    assert_refused(stream.drop_class(0), &["every landmark", "new gallery"]);
    assert_eq!(stream.to_bytes().unwrap(), before);
    stream.drop_classes(&[0, 1, 2], &plain).unwrap();
    assert_eq!(landmarks(&stream.to_bytes().unwrap()).0.ncols(), 0);
}

#[test]
fn a_sample_is_forgotten_from_a_class_of_any_size() {
    for (size, each) in [(30, 1), (30, 3), (1100, 3)] {
        let data = classes(&[size, 30], |i| i < 10);
        let start = data.select(0..size + 30).train(rbf(each).set_landmarks(60).unwrap()).options();
        let (mut gallery, gone) = (data.gathered(&start), data.select(0..10));
        gallery.remove(&gone.samples(), &gone.labels, None, &start).unwrap();
        assert_eq!(gallery.n_samples(0).unwrap(), size - 10);
        assert!(!is_marked(&files(&gallery)[1]));
        assert_refused(
            gallery.remove(&gone.samples(), &gone.labels, None, &start),
            &["never added"],
        );
    }
}

#[test]
fn landmarks_that_the_caller_gave_go_with_their_samples() {
    let data = Data::new(P, &[4, 4, 4], 1);
    let mut gallery =
        reloaded(&data.gathered(rbf(1).set_landmark_samples(&data.samples()).unwrap()));
    gallery.remove(&data.select([4]).samples(), &[1], None, &rbf(1)).unwrap();
    gallery.drop_class(0).unwrap();
    let points = landmarks(&files(&gallery)[1]).0;
    let left = (0..12).filter(|&i| holds(&points, data.x.column(i)));
    assert_eq!(Vec::from_iter(left), Vec::from_iter(5..12));
}

#[test]
fn an_earlier_models_scaling_goes_when_anyone_is_forgotten() {
    let data = Data::new(P, &[9, 9, 9], 1);
    let standardized = paper_with(|o| Ok(o.set_standardize(true)));
    let mut gallery = data.gathered(&data.train(&standardized).options());
    gallery.drop_class(2).unwrap();
    assert!(!mentions(&gallery.to_bytes().unwrap(), "center"));
    data.select(0..18).assert_held_by(&gallery, &standardized);
}

#[test]
fn a_models_options_pass_on_neither_its_landmarks_nor_the_names_of_absent_classes() {
    let data = classes(&[9, 9, 9], |i| i >= 18);
    let names = Vec::from_iter(data.labels.iter().map(|&k| ["aaron", "bob", "zoe"][k as usize]));
    let by_hand = options(|o| o.set_kernel(Kernel::Rbf).set_landmark_samples(&data.samples()));
    for mut first in [rbf(3), exact(Kernel::Rbf), by_hand] {
        first.set_tau(0.05).unwrap().encode_labels(Some(LabelType::String), &names).unwrap();
        let (old, rest) = (data.train(&first), data.select(0..18));
        let like = old.options();
        let mut all =
            vec![rest.train(&like).to_bytes().unwrap(), rest.tune(&like).to_bytes().unwrap()];
        all.extend([rest.gathered(&like), rest.streamed(&like)].iter().flat_map(files));
        assert!(
            all.iter()
                .all(|file| mentions(file, "bob") && !mentions(file, "zoe") && !is_marked(file))
        );

        // She keeps her label if she does come, and nobody else gets it.
        let mut gallery = rest.gathered(&like);
        assert_eq!((gallery.name(2), gallery.unused_label().unwrap()), (None, 3));
        data.select(18..27).add_to(&mut gallery);
        assert_eq!(gallery.name(2), Some("zoe"));
    }
}
