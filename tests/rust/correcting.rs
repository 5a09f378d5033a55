//! Removing samples and merging classes give the model that the corrected data would have given.

use crate::support::{Data, assert_close, assert_refused, options, paper, paper_with};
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
fn removing_most_of_a_scatter_or_all_of_a_class() {
    let data = Data::new(6, &[1040, 20, 3, 1009, 4], 1);
    let goes = |i: usize| (20..1040).contains(&i) || [2, 3].contains(&data.labels[i]);
    for settings in linear_and_kernel(&data) {
        let mut stats = data.gathered(&settings);
        stats.set_name(2, "gone").unwrap();
        remove(&mut stats, &data.filter(goes)).unwrap();
        data.filter(|i| !goes(i)).assert_held_by(&stats, &settings);
        assert_eq!(stats.label_of("gone"), None);
    }
}

#[test]
fn weights_and_copies_come_out_in_any_fractions_and_in_single_precision() {
    let (data, plain) = (Data::new(9, &[4, 4], 1), paper());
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
fn a_sample_that_drowned_the_others_comes_out_unless_they_are_a_scatter() {
    let unscaled = paper_with(|o| Ok(o.set_normalize(false)));
    let [kept, scatter] = [9, 1001].map(|count| {
        let mut data = Data::new(3, &[count, 9], 1);
        data.x.column_mut(0).scale_mut(1e9);
        let mut stats = data.gathered(&unscaled);
        remove(&mut stats, &data.select([0]))
            .map(|()| data.filter(|i| i > 0).assert_held_by(&stats, &unscaled))
    });
    kept.unwrap();
    assert_refused(scatter, &["lost in rounding"]);
}

#[test]
fn a_heavy_sample_comes_and_goes_and_the_rest_can_follow() {
    let (digits, plain) = (Data::digits(), Options::default());
    let narrow = options(|o| {
        o.set_kernel(Kernel::Rbf)
            .set_width(0.03)?
            .set_landmark_samples(&digits.select(0..40).samples())
    });
    let zeros = digits.filter(|i| digits.labels[i] == 0);
    let mut heavy = zeros.select([0]);
    heavy.x.add_scalar_mut(1.0);
    // Six copies of the class make it a scatter.
    for (settings, copies, weight) in
        [(&plain, 1, 2e8), (&plain, 6, 2e8), (&plain, 6, 1e6), (&narrow, 1, 1e6), (&narrow, 6, 1e6)]
    {
        let mut stats = digits.gathered(settings);
        (1..copies).for_each(|_| zeros.add_to(&mut stats));
        stats.add(&heavy.samples(), &[0], Some(&[weight]), &plain).unwrap();
        stats.remove(&heavy.samples(), &[0], Some(&[weight]), &plain).unwrap();
        assert_eq!(stats.weights().next(), Some(178.0 * copies as f64));
        let mut stats = Statistics::from_bytes(&stats.to_bytes().unwrap()).unwrap();
        (1..copies).for_each(|_| remove(&mut stats, &zeros).unwrap());
        [0..100, 100..177, 177..178]
            .into_iter()
            .for_each(|some| remove(&mut stats, &zeros.select(some)).unwrap());
        assert_eq!(stats.labels().next(), Some(1));
    }
    let mut stats = Data::new(64, &[1001], 1).gathered(&plain);
    stats.add(&heavy.samples(), &[0], Some(&[1e30]), &plain).unwrap();
    assert_refused(
        stats.remove(&heavy.samples(), &[0], Some(&[1e30]), &plain),
        &["lost in rounding"],
    );
}

#[test]
fn a_multiple_of_a_sample_is_another_sample_unless_scaling_makes_them_one() {
    let data = Data::digits();
    let times = |factor: f64| Data { x: data.select([0]).x * factor, labels: vec![0] };
    for (normalize, factor) in [(true, -1.0), (false, -1.0), (false, 0.5)] {
        let mut stats = data.gathered(&options(|o| Ok(o.set_normalize(normalize))));
        assert_refused(remove(&mut stats, &times(factor)), &["never added"]);
    }
    remove(&mut data.gathered(&Options::default()), &times(0.5)).unwrap();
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
        let file = stats.to_bytes().unwrap();
        assert!(!file.windows(3).any(|word| word == b"bob"));
        stats = Statistics::from_bytes(&file).unwrap();
        stats.add_named(&own.samples(), &own.labels, None, &bob).unwrap();
        assert_eq!(stats.label_of("bob"), Some(label));
    }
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
