//! Samples come back out of statistics, and classes join, as if it had always been so.

use crate::support::{Data, assert_close, assert_refused, options};
use dpl::{Kernel, Options, Samples, Statistics};

fn remove(stats: &mut Statistics, data: &Data) -> dpl::Result<()> {
    stats.remove(&data.samples(), &data.labels, None, &Options::default())
}

fn linear_and_kernel(data: &Data) -> [Options; 2] {
    let landmarks = Data::new(data.x.nrows(), &[4, 5], 99);
    let kernel = options(|o| o.set_kernel(Kernel::Rbf).set_landmark_samples(&landmarks.samples()));
    [Options::default(), kernel]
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
fn removing_most_of_a_scatter_or_all_of_a_class() {
    let data = Data::new(6, &[40, 20, 3, 9, 4], 1);
    let goes = |i: usize| (2..40).contains(&i) || [2, 3].contains(&data.labels[i]);
    for settings in linear_and_kernel(&data) {
        let mut stats = data.gathered(&settings);
        stats.set_name(2, "gone").unwrap();
        remove(&mut stats, &data.filter(goes)).unwrap();
        data.filter(|i| !goes(i)).assert_held_by(&stats, &settings);
        assert_eq!(stats.label_of("gone"), None);
    }
}

#[test]
fn weights_and_copies_come_out_in_any_shares_and_in_single_precision() {
    let (data, plain) = (Data::new(9, &[4, 4], 1), Options::default());
    let mut stats = data.gathered(&plain);
    stats.add(&data.samples(), &data.labels, Some(&[3.0; 8]), &plain).unwrap();
    stats.remove(&data.samples(), &data.labels, Some(&[2.0; 8]), &plain).unwrap();
    stats.remove(&Samples::columns(&data.x.map(|x| x as f32)), &data.labels, None, &plain).unwrap();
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
fn a_sample_that_drowned_the_others_cannot_come_out() {
    let mut data = Data::new(3, &[9, 9], 1);
    data.x.column_mut(0).scale_mut(1e9);
    let mut stats = data.gathered(&options(|o| Ok(o.set_normalize(false))));
    assert_refused(remove(&mut stats, &data.select([0])), &["lost in rounding"]);
}

#[test]
fn two_classes_become_one() {
    let mut data = Data::new(8, &[5, 3, 6, 12], 1);
    for settings in linear_and_kernel(&data) {
        data.labels = Data::new(8, &[5, 3, 6, 12], 1).labels;
        let mut stats = data.gathered(&settings);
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
