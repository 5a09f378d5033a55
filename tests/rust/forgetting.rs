//! Statistics carry on from a model, and a dropped class leaves nothing behind in them.

use crate::support::{Data, Matrix, assert_close, assert_refused, options};
use dpl::{Kernel, Options, Statistics};

/// The landmarks in a file as scaled samples, and the origin that they are stored from.
fn landmarks(file: &[u8]) -> (Matrix, Matrix) {
    let tensors = safetensors::SafeTensors::deserialize(file).unwrap();
    let read = |name| bytemuck::pod_collect_to_vec::<u8, f64>(tensors.tensor(name).unwrap().data());
    let (points, origin) = (read("landmarks"), read("origin"));
    let p = origin.len();
    let whole = Matrix::from_fn(p, points.len() / p, |i, j| points[j * p + i] + origin[i]);
    (whole, Matrix::from_vec(p, 1, origin))
}

fn holds(landmarks: &Matrix, data: &Data, i: usize) -> bool {
    landmarks.column_iter().any(|point| (point - data.x.column(i).normalize()).norm() < 1e-6)
}

fn rbf(landmarks: &Data) -> Options {
    options(|o| o.set_kernel(Kernel::Rbf).set_landmark_samples(&landmarks.samples()))
}

fn stored(stats: &Statistics) -> Statistics {
    Statistics::from_bytes(&stats.to_bytes().unwrap()).unwrap()
}

#[test]
fn a_drop_is_as_if_the_class_had_never_given_landmarks() {
    // Class 0 holds a scatter from the start, and class 2 only once there are fewer landmarks.
    let data = Data::new(10, &[60, 30, 16, 6], 1);
    let some = data.filter(|i| i % 5 == 0);
    for label in 0..4 {
        let mut stats = stored(&data.gathered(&rbf(&some)));
        stats.set_name(label, "mallory").and_then(|()| stats.drop_class(label)).unwrap();
        let model = stats.train(&Options::default()).unwrap();
        for file in [stats.to_bytes().unwrap(), model.to_bytes().unwrap()] {
            let (points, origin) = landmarks(&file);
            for i in 0..some.labels.len() {
                assert_eq!(holds(&points, &some, i), some.labels[i] != label);
            }
            assert!((points.column_mean() - origin).norm() < 1e-12);
            assert!(!file.windows(7).any(|word| word == b"mallory"));
        }
        data.filter(|i| data.labels[i] != label).assert_held_by(&stats, &model.options());
    }
}

#[test]
fn landmarks_follow_their_samples_through_every_change() {
    let (data, plain) = (Data::new(10, &[4, 4, 4, 4], 1), Options::default());
    let mut stats = data.select(0..8).gathered(&rbf(&data));
    stats.merge(&data.select(8..16).gathered(&rbf(&data)), &plain).unwrap();
    stats.relabel(&[10, 11, 12, 13], "").unwrap();
    stats.merge_classes(10, 13).unwrap();
    let moved = data.select([0]);
    stats.remove(&moved.samples(), &[10], None, &plain).unwrap();
    stats.add(&moved.samples(), &[11], None, &plain).unwrap();
    stats.drop_class(10).unwrap();
    let points = landmarks(&stats.to_bytes().unwrap()).0;
    assert!((0..16).all(|i| holds(&points, &data, i) == (i == 0 || (4..12).contains(&i))));

    stats.drop_class(11).unwrap();
    assert_refused(stats.drop_class(12), &["every landmark"]);
    assert_eq!(stats.labels().len(), 1);
}

#[test]
fn statistics_still_merge_after_each_has_dropped_a_class() {
    let (data, plain) = (Data::new(10, &[5, 6, 7, 8], 1), Options::default());
    let of = |labels: [i64; 2]| data.filter(|i| labels.contains(&data.labels[i]));
    let [mut ours, mut theirs] = [[0, 1], [2, 3]].map(|labels| of(labels).gathered(&rbf(&data)));
    ours.drop_class(0).and_then(|()| theirs.drop_class(3)).unwrap();
    ours.merge(&stored(&theirs), &plain).unwrap();
    let model = ours.train(&plain).unwrap();
    assert_eq!(model.n_landmarks(), 13);
    of([1, 2]).assert_held_by(&ours, &model.options());
}

#[test]
fn statistics_carry_on_from_a_tuned_model() {
    let (all, plain) = (Data::new(12, &[14, 14, 14, 5], 1), Options::default());
    let (first, newcomer) = (all.select(0..42), all.select(42..47));
    for kernel in [Kernel::Linear, Kernel::Polynomial, Kernel::Rbf] {
        let asked =
            options(|o| o.set_kernel(kernel).set_standardize(true).set_tau(0.07)?.set_atoms(4));
        let tuned = dpl::Model::from_bytes(&first.tune(&asked).to_bytes().unwrap()).unwrap();
        let mut stats = stored(&first.gathered(&tuned.options()));
        assert_close(&all.residuals(&stats.train(&plain).unwrap()), &all.residuals(&tuned), 1e-6);

        newcomer.add_to(&mut stats);
        assert_eq!(stats.train(&plain).unwrap().settings(), tuned.settings());
        all.assert_held_by(&stats, &tuned.options());
        let changed = stats.train(&options(|o| o.set_atoms(2))).unwrap();
        assert_eq!((changed.n_atoms(), changed.settings().tau), (2, 0.07));
        // Other options' settings are for the call that they are given to.
        assert_eq!(
            all.gathered(&options(|o| o.set_tau(0.07))).train(&plain).unwrap().settings().tau,
            0.05
        );
    }
}

#[test]
fn a_model_tells_statistics_whose_its_landmarks_are() {
    let data = Data::new(10, &[6, 6, 6], 1);
    let model = data.train(&options(|o| o.set_kernel(Kernel::Rbf).set_name(2, "left")));
    let mut stats = data.select(0..12).gathered(&model.options());
    stats.drop_class(stats.label_of("left").unwrap()).unwrap();
    assert_eq!(landmarks(&stats.to_bytes().unwrap()).0.ncols(), 12);
    assert_eq!(stats.unused_label().unwrap(), 3);

    // A compact model has lost that record, and adding the samples restores it.
    let mut stats = data.gathered(
        &dpl::Model::from_bytes(&model.compact().unwrap().to_bytes().unwrap()).unwrap().options(),
    );
    stats.drop_class(0).unwrap();
    assert_eq!(landmarks(&stats.to_bytes().unwrap()).0.ncols(), 12);
}

#[test]
fn changing_the_feature_map_of_a_models_options_fits_it_anew() {
    let (data, other) = (Data::new(10, &[6, 6], 1), Data::new(10, &[5, 5], 2));
    let mut carried = data.train(&options(|o| Ok(o.set_kernel(Kernel::Rbf)))).options();
    assert_eq!(other.train(&carried).n_landmarks(), 12);
    assert_eq!(other.train(carried.set_width(2.0).unwrap()).n_landmarks(), 10);
    assert_refused(Statistics::new(&carried), &["landmarks"]);
}
