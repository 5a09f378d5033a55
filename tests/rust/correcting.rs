//! Removing samples and merging classes give the model that the corrected data would have given.

use crate::support::{Data, assert_close, assert_refused, options, paper, paper_with};
use crate::traces::reloaded;
use dpl::{Kernel, Options, Samples, Statistics};

fn remove(stats: &mut Statistics, data: &Data) -> dpl::Result<()> {
    stats.remove(&data.samples(), &data.labels, None, &Options::default())
}

fn linear_and_kernel(data: &Data) -> [Options; 2] {
    let landmarks = Data::new(data.x.nrows(), &[4, 5], 99);
    let kernel =
        paper_with(|o| o.set_kernel(Kernel::Rbf).set_landmark_samples(&landmarks.samples()));
    [paper(), kernel]
}

#[test]
fn a_mislabelled_sample_moves_to_its_class() {
    for seed in 0..30 {
        let right = Data::any(seed);
        let mut wrong = right.clone();
        wrong.labels[0] = 1;
        for settings in linear_and_kernel(&right) {
            let mut stats = wrong.gathered(&settings);
            remove(&mut stats, &wrong.select([0])).unwrap();
            right.select([0]).add_to(&mut stats);
            right.assert_held_by(&stats, &settings);
        }
    }
}

#[test]
fn removing_most_of_a_large_class_or_all_of_a_class() {
    let data = Data::new(6, &[1040, 20, 3, 1009, 4], 1);
    let goes = |i: usize| (20..1040).contains(&i) || [2, 3].contains(&data.labels[i]);
    for settings in linear_and_kernel(&data) {
        let mut stats = data.gathered(&settings);
        stats.set_name(2, "gone").unwrap();
        remove(&mut stats, &data.filter(goes)).unwrap();
        data.filter(|i| !goes(i)).assert_held_by(&stats, &settings);
        assert_eq!(reloaded(&stats).label_of("gone"), None);
    }
}

#[test]
fn weights_and_copies_come_out_in_any_fractions_and_in_single_precision() {
    let (data, plain) = (Data::new(9, &[4, 4], 1), paper());
    let mut stats = data.gathered(&plain);
    stats.add(&data.samples(), &data.labels, Some(&[3.0; 8]), &plain).unwrap();
    stats.remove(&data.samples(), &data.labels, Some(&[2.0; 8]), &plain).unwrap();
    let single = data.x.map(|x| x as f32);
    stats.remove(&Samples::columns(&single), &data.labels, Some(&[1.0; 8]), &plain).unwrap();
    data.assert_held_by(&stats, &plain);
}

#[test]
fn what_was_never_added_is_refused_and_changes_nothing() {
    let (data, plain) = (Data::new(6, &[4, 7], 1), Options::default());
    for settings in linear_and_kernel(&data) {
        let mut stats = data.gathered(&settings);
        let before = stats.to_bytes().unwrap();
        let mut stranger = data.select([5, 0, 1]);
        stranger.x[(3, 2)] += 0.01;
        assert_refused(remove(&mut stats, &stranger), &["sample 2 of x", "never added", "label 0"]);
        assert_refused(remove(&mut stats, &data.select([0, 0])), &["sample 1", "removed already"]);
        for (label, words) in [(1, "never added with label 1"), (9, "no class with label 9")] {
            let other = Data { labels: vec![label; 4], ..data.select(0..4) };
            assert_refused(remove(&mut stats, &other), &[words]);
        }
        let one = data.select([5]);
        assert_refused(stats.remove(&one.samples(), &[1], Some(&[8.0]), &plain), &["never added"]);
        assert_eq!(stats.to_bytes().unwrap(), before);
    }
}

#[test]
fn two_classes_become_one() {
    let mut data = Data::new(8, &[5, 3, 6, 12], 1);
    for (settings, limit) in
        linear_and_kernel(&data).into_iter().flat_map(|o| [(o.clone(), 0), (o, 1 << 20)])
    {
        data.labels = Data::new(8, &[5, 3, 6, 12], 1).labels;
        let mut stats = data.gathered(settings.clone().set_keep_bytes(limit));
        stats.set_name(0, "bob").and_then(|()| stats.set_name(3, "robert")).unwrap();
        assert_refused(stats.merge_classes(0, 0), &["itself"]);
        assert_refused(stats.merge_classes(7, 0), &["no class with label 7"]);
        assert_refused(stats.merge_classes(0, 7), &["no class with label 7"]);
        stats.merge_classes(0, 3).and_then(|()| stats.merge_classes(1, 2)).unwrap();
        data.labels.iter_mut().for_each(|label| *label = [0, 1, 1, 0][*label as usize]);
        data.assert_held_by(&stats, &settings);
        assert_close(&Vec::from_iter(stats.weights()), &[17.0, 9.0], 0.0);
        assert_eq!((stats.name(0), stats.unused_label().unwrap()), (Some("bob"), 4));
        assert!(!stats.legend().contains("robert"));
    }
}

#[test]
fn with_no_weight_given_a_sample_goes_whole_however_heavy_it_is() {
    let (data, plain) = (Data::new(6, &[9, 9], 1), paper());
    for weight in [1e-9, 2.0, 1e30] {
        let (mut stats, three) = (data.select(3..18).gathered(&plain), data.select(0..3));
        let before = stats.to_bytes().unwrap();
        stats.add(&three.samples(), &three.labels, Some(&[weight; 3]), &plain).unwrap();
        remove(&mut stats, &three).unwrap();
        assert_eq!(stats.to_bytes().unwrap(), before);
    }
}

#[test]
fn a_multiple_of_a_sample_is_another_sample() {
    let data = Data::digits();
    for factor in [-1.0, 0.5] {
        let multiple = Data { x: data.select([0]).x * factor, labels: vec![0] };
        assert_refused(remove(&mut data.gathered(&paper()), &multiple), &["never added"]);
    }
}

#[test]
fn a_class_that_is_emptied_and_added_again_keeps_its_label_unless_it_was_dropped() {
    let (data, bob) = (Data::new(5, &[3, 3], 1), options(|o| o.set_name(0, "bob")));
    let (own, mut stats) = (data.select(0..3), data.gathered(&bob));
    for (dropped, label) in [(false, 0), (true, 2)] {
        remove(&mut stats, &own).unwrap();
        if dropped {
            stats.drop_class(0).unwrap();
        }
        assert!(!stats.to_bytes().unwrap().windows(3).any(|word| word == b"bob"));
        stats.add_named(&own.samples(), &own.labels, None, &bob).unwrap();
        assert_eq!(stats.label_of("bob"), Some(label));
    }
}
