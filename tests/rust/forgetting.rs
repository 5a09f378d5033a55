//! What is dropped or removed from a gallery leaves nothing behind, and nothing else goes with it.

mod means;

use crate::fixtures::KERNEL_STATISTICS;
use crate::support::{Data, assert_refused, exact, options, paper, paper_with};
use crate::traces::{holds, landmarks, reloaded};
use dpl::{Kernel, LabelType, Model, Options, Statistics};

fn rbf(landmarks: &Data) -> Options {
    paper_with(|o| o.set_kernel(Kernel::Rbf).set_landmark_samples(&landmarks.samples()))
}

/// The samples of `data` that are landmarks of the gallery's model.
fn landmarks_among(data: &Data, gallery: &Statistics) -> Vec<usize> {
    let points = landmarks(&gallery.train(&Options::default()).unwrap().to_bytes().unwrap()).0;
    (0..data.labels.len()).filter(|&i| holds(&points, data.x.column(i))).collect()
}

#[test]
fn a_drop_is_as_if_the_class_had_never_given_landmarks() {
    // In the second gallery class 0 is held as a scatter.
    for (data, step) in
        [(Data::new(10, &[60, 30, 16, 6], 1), 5), (Data::new(10, &[1001, 90, 60, 50], 1), 40)]
    {
        let some = data.filter(|i| i % step == 0);
        for label in 0..4 {
            let mut stats = reloaded(&data.gathered(&rbf(&some)));
            stats.set_name(label, "mallory").and_then(|()| stats.drop_class(label)).unwrap();
            let others = (0..some.labels.len()).filter(|&i| some.labels[i] != label);
            assert_eq!(landmarks_among(&some, &stats), Vec::from_iter(others));
            let model = stats.train(&Options::default()).unwrap();
            let (points, origin) = landmarks(&model.to_bytes().unwrap());
            assert!((points.column_mean() - origin).norm() < 1e-12);
            for file in [stats.to_bytes().unwrap(), model.to_bytes().unwrap()] {
                assert!(!file.windows(7).any(|word| word == b"mallory"));
            }
            data.filter(|i| data.labels[i] != label).assert_held_by(&stats, &model.options());
        }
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
    assert_eq!(landmarks_among(&data, &stats), Vec::from_iter(1..16));
    let mut stats = reloaded(&stats);
    stats.add(&moved.samples(), &[11], None, &plain).unwrap();
    stats.drop_class(10).unwrap();
    assert_eq!(landmarks_among(&data, &stats), [0, 4, 5, 6, 7, 8, 9, 10, 11]);
}

#[test]
fn the_last_class_that_owns_landmarks_is_forgotten_too() {
    let (data, plain) = (Data::new(10, &[12, 5, 5], 1), Options::default());
    let mut stats = data.gathered(&rbf(&data.select(0..12)));
    stats.drop_class(0).unwrap();
    assert_eq!(
        (landmarks_among(&data, &reloaded(&stats)), stats.warning()),
        ((12..22).collect(), None)
    );

    // With nobody left, the next to come bring the landmarks.
    stats.drop_classes(&[1, 2], &plain).unwrap();
    let mut stats = reloaded(&stats);
    data.select(15..19).add_to(&mut stats);
    assert_eq!(landmarks_among(&data, &stats), [15, 16, 17, 18]);

    // A scatter is carried over to the new landmarks, as well as it can be.
    let large = Data::new(10, &[12, 1001, 20], 1);
    let mut stats = large.gathered(&rbf(&large.select(0..12)));
    stats.drop_class(0).unwrap();
    assert!(stats.warning().unwrap().contains("approximately"));
    let found = landmarks_among(&large, &reloaded(&stats));
    assert!(found.len() == 12 && found.iter().all(|&i| large.labels[i] == 2));
}

#[test]
fn landmarks_remain_with_a_warning_where_no_samples_can_replace_them() {
    let (data, plain) = (Data::new(10, &[6, 1001, 1001], 1), Options::default());
    let mut stats = data.gathered(&rbf(&data.select(0..6)));
    stats.drop_class(0).unwrap();
    assert!(stats.warning().unwrap().contains("landmarks remain"));
    data.select(6..2008).assert_held_by(&stats, &rbf(&data.select(0..6)));
    stats.add(&data.select([6]).samples(), &[1], None, &plain).unwrap();
    assert_eq!(stats.warning(), None);

    let mut old = Statistics::from_bytes(KERNEL_STATISTICS).unwrap();
    let labels = Vec::from_iter(old.labels());
    // This newcomer is kept, so its samples can take over when the last old landmark goes.
    let newcomer = Data { labels: vec![7, 7, 8], ..Data::new(4, &[3], 1) };
    newcomer.add_to(&mut old);
    labels.iter().for_each(|&label| old.drop_class(label).unwrap());
    assert_eq!(Vec::from_iter(reloaded(&old).labels()), [7, 8]);
    assert_eq!(newcomer.accuracy(&reloaded(&old).train(&paper()).unwrap()), 1.0);
}

#[test]
fn training_like_a_model_keeps_its_labels_so_the_right_person_is_forgotten() {
    let photos = Data::new(10, &[12, 12, 12], 1);
    let [old, new, other] = [0, 1, 2].map(|third| photos.filter(|i| i % 3 == third));
    let named = |data: &Data, options: &mut Options| {
        let names =
            Vec::from_iter(data.labels.iter().map(|&k| ["aaron", "bob", "zoe"][k as usize]));
        Data {
            labels: options.encode_labels(Some(LabelType::String), &names).unwrap(),
            ..data.clone()
        }
    };
    let (old, mut first) = (old.select(4..12), exact(Kernel::Rbf));
    let m1 = named(&old, &mut first).train(&first);

    // A program may also number the names afresh, and say so in the legend.
    let (mut like, mut afresh) = (m1.options(), m1.options());
    afresh
        .set_legend(r#"{"type":"string","labels":[0,1,2],"names":["aaron","bob","zoe"]}"#)
        .unwrap();
    let m2 = named(&new, &mut like).train(&like);
    assert_eq!(["bob", "zoe", "aaron"].map(|name| m2.label_of(name).unwrap()), [0, 1, 2]);
    for model in [m2, new.train(&afresh)] {
        let (mut gallery, mut names) =
            (Statistics::new(&model.options()).unwrap(), Options::default());
        let other = named(&other, &mut names);
        gallery.add_named(&other.samples(), &other.labels, None, &names).unwrap();
        gallery.drop_class(gallery.label_of("bob").unwrap()).unwrap();
        assert_eq!(landmarks_among(&old, &gallery), [4, 5, 6, 7]);
    }
}

#[test]
fn a_saved_small_model_knows_whose_its_landmarks_are() {
    let (data, later) = (Data::new(10, &[6, 6, 6], 1), Data::new(10, &[3, 3, 3], 2));
    let kernel = exact(Kernel::Rbf);
    let full = data.train(&kernel);
    let budget = full.compact().unwrap().to_bytes().unwrap().len() as u64 * 7 / 8;
    for small in [full.compact().unwrap(), data.train(kernel.clone().set_max_bytes(budget))] {
        let mut carried = Model::from_bytes(&small.to_bytes().unwrap()).unwrap().options();
        for enrolled in [&data, &later] {
            let mut gallery = reloaded(&enrolled.gathered(carried.set_max_bytes(0)));
            gallery.drop_class(0).unwrap();
            let left = landmarks_among(&data, &gallery);
            assert!(!left.is_empty() && left.iter().all(|&i| data.labels[i] != 0));
        }
    }
}

#[test]
fn landmarks_that_are_a_prefix_of_others_make_another_kernel() {
    // Under this kernel, samples of unit length always have the same spread.
    let data = Data::new(10, &[4, 4], 1);
    let first = |count| {
        options(|o| {
            o.set_kernel(Kernel::Polynomial).set_landmark_samples(&data.select(0..count).samples())
        })
    };
    for (few, many) in [(1, 2), (1, 8), (2, 1)] {
        assert_refused(
            data.gathered(&first(few)).merge(&data.gathered(&first(many)), &first(1)),
            &["kernel"],
        );
    }
}

#[test]
fn galleries_still_merge_after_each_has_dropped_a_class() {
    let (data, plain) = (Data::new(10, &[5, 6, 7, 8], 1), Options::default());
    let of = |labels: [i64; 2]| data.filter(|i| labels.contains(&data.labels[i]));
    let [mut ours, mut theirs] = [[0, 1], [2, 3]].map(|labels| of(labels).gathered(&rbf(&data)));
    ours.drop_class(0).and_then(|()| theirs.drop_class(3)).unwrap();
    ours.merge(&reloaded(&theirs), &plain).unwrap();
    let model = ours.train(&plain).unwrap();
    assert_eq!(model.n_landmarks(), 13);
    of([1, 2]).assert_held_by(&ours, &model.options());
}

#[test]
fn a_model_tells_a_gallery_whose_its_landmarks_are() {
    let data = Data::new(10, &[6, 6, 6], 1);
    let model = data.train(exact(Kernel::Rbf).set_name(2, "left").unwrap());
    let mut stats = data.select(0..12).gathered(&model.options());
    stats.drop_class(stats.label_of("left").unwrap()).unwrap();
    assert_eq!(landmarks_among(&data, &stats), Vec::from_iter(0..12));
    assert_eq!(stats.unused_label().unwrap(), 3);

    // A class that is neither enrolled nor named is still known after the others get new labels.
    let mut stats = data.select(6..18).gathered(&model.options());
    stats.relabel(&[11, 12], "").unwrap();
    stats.drop_class(stats.label_of("0").unwrap()).unwrap();
    assert_eq!(landmarks_among(&data, &stats), Vec::from_iter(6..18));
}
