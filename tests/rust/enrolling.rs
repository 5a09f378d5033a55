//! A gallery carries on from a model, and trains, calibrates and tunes from the samples it keeps.

use crate::support::{
    Data, Matrix, assert_close, assert_refused, exact, options, paper, paper_with, random,
};
use crate::traces::reloaded;
use dpl::{Kernel, Options, Samples, Statistics};

#[test]
fn a_gallery_carries_on_from_a_tuned_model() {
    let (all, plain) = (Data::new(12, &[14, 14, 14, 14, 5], 1), Options::default());
    let (first, newcomer) = (all.select(0..56), all.select(56..61));
    for kernel in [Kernel::Linear, Kernel::Polynomial, Kernel::Rbf] {
        let asked =
            options(|o| o.set_kernel(kernel).set_standardize(true).set_tau(0.07)?.set_atoms(4));
        let tuned = dpl::Model::from_bytes(&first.tune(&asked).to_bytes().unwrap()).unwrap();
        let mut stats = reloaded(&first.gathered(&tuned.options()));
        assert_close(&all.residuals(&stats.train(&plain).unwrap()), &all.residuals(&tuned), 1e-6);

        newcomer.add_to(&mut stats);
        // The classes are no longer of one size, so they get an offset. All else stays.
        let mut settings = *stats.train(&plain).unwrap().settings();
        assert!(settings.rare_offset.take().is_some());
        assert_eq!(&settings, tuned.settings());
        all.assert_held_by(&stats, &stats.train(&plain).unwrap().options());
        let changed = stats.train(&options(|o| o.set_atoms(2))).unwrap();
        assert_eq!((changed.n_atoms(), changed.settings().tau), (2, 0.07));
    }
}

#[test]
fn a_gallery_keeps_to_a_size_budget_and_remembers_its_models() {
    let (digits, plain) = (Data::digits(), Options::default());
    let (first, budget) = (digits.filter(|i| digits.labels[i] < 5), 16_000);
    let small = options(|o| Ok(o.set_max_bytes(budget).set_calibrate(true)));
    let (started, crowded) = (first.train(&small), digits.streamed(&plain));
    for (model, calibrated) in [
        (reloaded(&digits.gathered(&started.options())).train(&plain), true),
        (digits.gathered(&plain).train(&small), true),
        (crowded.train(small.clone().set_calibrate(false)), false),
    ] {
        let model = model.unwrap();
        let (size, accuracy) = (model.to_bytes().unwrap().len() as u64, digits.accuracy(&model));
        assert!(size <= budget && accuracy > 0.9, "{size} bytes, accuracy {accuracy}");
        assert_eq!((model.labels().len(), model.calibration_samples() > 0), (10, calibrated));
    }
}

#[test]
fn sizes_that_nobody_asked_for_grow_with_the_classes() {
    let (digits, plain) = (Data::digits(), Options::default());
    let (all, test) = (digits.filter(|i| i % 2 == 0), digits.filter(|i| i % 2 == 1));
    let few = all.filter(|i| all.labels[..i].iter().filter(|&&k| k == all.labels[i]).count() < 3);
    let grown = |model: dpl::Model| {
        let model = dpl::Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        reloaded(&all.gathered(&model.options())).train(&plain).unwrap()
    };
    assert_close(
        &test.residuals(&grown(few.train(&paper()))),
        &test.residuals(&all.train(&paper())),
        1e-9,
    );
    assert_eq!(grown(few.train(&options(|o| o.set_atoms(3)))).n_atoms(), 3);
    assert_eq!(grown(few.train(&options(|o| Ok(o.set_rank(2))))).settings().rank, 2);
    // The same holds a generation later.
    let second = few.gathered(&few.train(&plain).options()).train(&plain).unwrap();
    assert_eq!(grown(second).n_atoms(), all.train(&paper()).n_atoms());
}

#[test]
fn a_gallery_from_a_calibrated_model_rejects_at_the_stated_rate_after_enrolling() {
    let (digits, plain) = (Data::digits().shuffled(1), Options::default());
    let (known, test) = (digits.select(0..400), digits.select(400..1797));
    let first = known.filter(|i| known.labels[i] < 8);
    for kernel in [Kernel::Linear, Kernel::Rbf] {
        let model = first.train(&options(|o| Ok(o.set_kernel(kernel).set_calibrate(true))));
        let gallery = reloaded(&known.gathered(&model.options()));
        let familiarity =
            gallery.train(&plain).unwrap().familiarity(&test.samples(), &plain).unwrap();
        let rate = familiarity.iter().filter(|&&value| value <= 0.05).count() as f64 / 1397.0;
        assert!((0.02..0.08).contains(&rate), "{kernel:?}: {rate}");
        assert_eq!(
            gallery.train(&options(|o| Ok(o.set_calibrate(false)))).unwrap().temperature(),
            None
        );
    }
    let calibrate = options(|o| Ok(o.set_calibrate(true)));
    assert!(known.gathered(&plain).train(&calibrate).unwrap().calibration_samples() > 0);
    assert_eq!(known.gathered(&plain).train(&plain).unwrap().temperature(), None);
}

#[test]
fn boosting_recognises_a_newcomer_more_often_at_little_cost_to_the_others() {
    let (digits, plain) = (Data::digits().shuffled(1), Options::default());
    let (known, test) = (digits.select(0..400), digits.select(400..1797));
    let recalls = |boost: bool| {
        let start = options(|o| Ok(o.set_boost_rare(boost)));
        let mut sums = [0.0; 2];
        for newcomer in 0..10 {
            let mut gallery = known.filter(|i| known.labels[i] != newcomer).gathered(&start);
            known.filter(|i| known.labels[i] == newcomer).select(0..5).add_to(&mut gallery);
            let model = gallery.train(&plain).unwrap();
            sums[0] += test.filter(|i| test.labels[i] == newcomer).accuracy(&model) / 10.0;
            sums[1] += test.filter(|i| test.labels[i] != newcomer).accuracy(&model) / 10.0;
        }
        sums
    };
    let (before, after) = (recalls(false), recalls(true));
    assert!(before[0] > 0.75 && after[0] > before[0].max(0.85), "{before:?} {after:?}");
    assert!(after[1] > 0.92, "{after:?}");
}

#[test]
fn tuning_starts_afresh_and_the_gallery_can_move_to_the_winner() {
    let (data, plain) = (Data::new(8, &[20, 20, 4], 1), Options::default());
    let boost = options(|o| Ok(o.set_boost_rare(true)));
    let first = data.train(&boost);
    let gallery = reloaded(&data.gathered(&first.options()));
    let tuned = gallery.tune(&plain).unwrap();
    assert_eq!(
        (tuned.settings(), tuned.search()),
        (data.tune(&boost).settings(), data.tune(&boost).search())
    );
    assert!(reloaded(&data.gathered(&boost)).train(&plain).unwrap().settings().boost_rare);

    let mut moved = Statistics::new(&tuned.options()).unwrap();
    moved.merge(&gallery, &plain).unwrap();
    assert_close(&data.residuals(&moved.train(&plain).unwrap()), &data.residuals(&tuned), 1e-6);
}

#[test]
fn tuning_keeps_a_gallerys_choice_not_to_normalize() {
    let (data, plain) = (Data::new(8, &[20, 20], 1), Options::default());
    let gallery = reloaded(&data.gathered(&options(|o| Ok(o.set_normalize(false)))));
    assert!(!gallery.tune(&plain).unwrap().normalize());
    assert!(gallery.tune(&options(|o| Ok(o.set_normalize(true)))).unwrap().normalize());
}

#[test]
fn a_file_holds_each_sample_once_in_the_precision_that_it_needs() {
    let double = Data::new(200, &[100, 100], 1);
    let single = Data { x: double.x.map(|value| f64::from(value as f32)), ..double.clone() };
    for (data, bytes) in [(&double, 8), (&single, 4)] {
        let model = data.train(&exact(Kernel::Rbf));
        let gallery = reloaded(&data.gathered(&model.options()));
        assert!(gallery.to_bytes().unwrap().len() < bytes * 200 * 200 + 6_000);
        assert_eq!(gallery.samples(1).unwrap(), data.x.columns(100, 100));
    }
}

#[test]
fn the_nearest_enrolled_samples_explain_a_label_under_any_kernel() {
    let x = Matrix::from_column_slice(2, 4, &[9.0, 0.0, 0.0, 2.0, 3.0, 3.0, -1.0, 0.0]);
    let (data, plain) = (Data { x, labels: vec![5, 5, 5, 6] }, Options::default());
    let probes = Samples::rows(&[0.0, 7.0, -1.0, 0.0], 2).unwrap();
    for kernel in [Kernel::Linear, Kernel::Rbf] {
        let gallery =
            data.gathered(&data.train(&paper_with(|o| Ok(o.set_kernel(kernel)))).options());
        let found = gallery.nearest(&probes, 5, 2, &plain).unwrap();
        let (positions, distances): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        assert_eq!(positions, [1, 2, 1, 2]);
        let root = 2f64.sqrt();
        assert_close(&distances, &[0.0, (2.0 - root).sqrt(), root, (2.0 + root).sqrt()], 1e-12);
        assert_refused(gallery.nearest(&probes, 5, 4, &plain), &["k is 4", "3 samples"]);
    }
}

#[test]
fn a_gallery_remembers_what_was_asked_for_and_trains_as_one_call_would() {
    let (data, weights) =
        (Data::new(6, &[20, 20], 1), Vec::from_iter((0..40).map(|i| f64::from(i % 3))));
    let asked = options(|o| o.set_kernel(Kernel::Rbf).set_standardize(true).set_landmarks(9));
    let first = data.select(0..5);
    let mut gallery =
        Statistics::start(&first.samples(), &first.labels, Some(&weights[..5]), &asked).unwrap();
    let (rest, plain) = (data.select(5..40), Options::default());
    gallery.add(&rest.samples(), &rest.labels, Some(&weights[5..]), &plain).unwrap();
    let direct =
        dpl::train_weighted(&data.samples(), &data.labels, Some(&weights), &asked).unwrap();
    let model = reloaded(&gallery).train(&plain).unwrap();
    assert_close(&data.residuals(&model), &data.residuals(&direct), 1e-6);
}

#[test]
fn landmarks_are_made_afresh_up_to_the_limit_that_was_asked_for() {
    let (all, plain) = (Data::new(12, &[10, 10, 10, 10], 1), Options::default());
    let first = all.select(0..20);
    let count =
        |options: &Options| reloaded(&all.gathered(options)).train(&plain).unwrap().n_landmarks();
    for (limit, expected) in [(3500, 40), (25, 25), (15, 15)] {
        let model = first.train(exact(Kernel::Rbf).set_landmarks(limit).unwrap());
        assert_eq!(count(&model.options()), expected);
    }
    let by_hand = options(|o| o.set_kernel(Kernel::Rbf).set_landmark_samples(&first.samples()));
    assert_eq!([count(&by_hand), count(&first.train(&by_hand).options())], [20, 12]);
}

#[test]
fn what_tuning_chose_for_two_classes_is_chosen_again_for_ten() {
    let (digits, plain) = (Data::digits(), Options::default());
    let (all, test) = (digits.filter(|i| i % 2 == 0), digits.filter(|i| i % 2 == 1));
    let two = all.filter(|i| [0, 6].contains(&all.labels[i])).tune(&plain);
    let two = dpl::Model::from_bytes(&two.to_bytes().unwrap()).unwrap();
    let model = reloaded(&all.gathered(&two.options())).train(&plain).unwrap();
    assert!(model.search().is_some() && test.accuracy(&model) >= 0.967);
}

#[test]
fn a_choice_is_used_again_only_while_the_samples_have_hardly_changed() {
    let (data, plain) = (Data::new(8, &[20; 6], 1).shuffled(1), Options::default());
    let searches =
        |gallery: &Statistics| reloaded(gallery).train(&plain).unwrap().search().is_some();
    let first = data.select(0..80).tune(&plain);
    let slightly = data.select(0..98).gathered(&first.options());
    assert!(!searches(&slightly) && searches(&data.gathered(&first.options())));
    // Small steps add up over generations, and so does replacing samples by others.
    assert!(searches(&data.gathered(&slightly.train(&plain).unwrap().options())));
    let (mut replaced, gone) = (slightly, data.select(0..18));
    replaced.remove(&gone.samples(), &gone.labels, None, &plain).unwrap();
    assert!(searches(&replaced));
}

/// Five classes as recorded by some speakers, each of whom has a strong accent of their own.
fn spoken(speakers: std::ops::Range<u64>) -> (Data, Vec<i64>) {
    let n = 50 * speakers.clone().count();
    let groups = Vec::from_iter((0..n).map(|i| (speakers.start + i as u64 / 50) as i64));
    let (labels, mut x) =
        (Vec::from_iter((0..n as i64).map(|i| i % 5)), random(30, n, speakers.end) * 0.5);
    for (i, mut sample) in x.column_iter_mut().enumerate() {
        let (word, accent) = (labels[i] as u64, 100 + 5 * groups[i] as u64);
        sample += random(30, 1, 50 + word) + random(30, 1, accent + word) * 0.6;
    }
    (Data { x, labels }, groups)
}

#[test]
fn a_gallery_keeps_groups_so_its_scores_and_thresholds_hold_for_a_new_speaker() {
    let ((known, groups), (new, _), plain) = (spoken(0..6), spoken(6..12), Options::default());
    let grouped = options(|o| Ok(o.set_groups(&groups).set_calibrate(true)));
    let model = known.train(&grouped);
    let mut gallery = Statistics::new(&model.options()).unwrap();
    assert_refused(gallery.add(&known.samples(), &known.labels, None, &plain), &["groups"]);
    for half in [0..125, 125..300] {
        let (part, own) =
            (known.select(half.clone()), options(|o| Ok(o.set_groups(&groups[half]))));
        let part = Statistics::start(&part.samples(), &part.labels, None, &own).unwrap();
        gallery.merge(&reloaded(&part), &plain).unwrap();
    }
    let again = gallery.train(&plain).unwrap();
    assert_eq!(new.rejected(&again, 0.05), new.rejected(&model, 0.05));
    assert!(new.rejected(&again, 0.05) < 0.2);
    assert_eq!(gallery.tune(&plain).unwrap().search(), known.tune(&grouped).search());
}

#[test]
fn a_gallery_keeps_gaps_for_its_models_to_fill() {
    let (mut data, plain) = (Data::new(6, &[20, 20], 1), Options::default());
    data.x[(2, 3)] = f64::NAN;
    let filling = paper_with(|o| Ok(o.set_fill_missing(true)));
    assert_refused(Statistics::start(&data.samples(), &data.labels, None, &plain), &["NaN"]);
    data.assert_held_by(&data.streamed(&filling), &filling);
    let (mut gallery, gap) = (reloaded(&data.gathered(&filling)), data.select([3]));
    data.assert_held_by(&gallery, &filling);
    let [mut added, mut merged] = [(); 2].map(|()| data.select(20..40).gathered(&plain));
    added
        .add(&gap.samples(), &[0], None, &filling)
        .and_then(|()| merged.merge(&added, &plain))
        .unwrap();
    assert!(reloaded(&merged).train(&plain).unwrap().fill_missing());
    assert_eq!(gallery.nearest(&gap.samples(), 0, 1, &plain).unwrap(), [(3, 0.0)]);
    gallery.remove(&gap.samples(), &[0], None, &plain).unwrap();
    assert!(gallery.samples(0).unwrap().iter().all(|value| value.is_finite()));
}

#[test]
fn an_operating_point_follows_its_class_and_keeps_a_gallery_from_streaming() {
    let (data, plain) = (Data::new(6, &[20, 20, 20, 20], 1), Options::default());
    let mut gallery = data.gathered(&data.train(&options(|o| o.set_recall(1, 0.9))).options());
    let point = |gallery: &Statistics| {
        reloaded(gallery).train(&plain).unwrap().settings().recall.map(|own| own.label)
    };
    gallery.relabel(&[0, 7, 2, 3], "").unwrap();
    assert_eq!(point(&gallery), Some(7));
    gallery.merge_classes(2, 7).unwrap();
    assert_eq!(point(&gallery), Some(2));
    let streaming = options(|o| Ok(o.set_keep_bytes(0)));
    assert_refused(
        gallery.add(&data.samples(), &data.labels, None, &streaming),
        &["recall", "keep_bytes"],
    );
    assert_refused(
        data.streamed(&plain).train(&options(|o| o.set_recall(1, 0.9))),
        &["recall", "stream"],
    );
    gallery.drop_class(2).unwrap();
    assert_eq!(point(&gallery), None);
}

#[test]
fn a_word_that_a_new_speaker_teaches_costs_their_other_words_little() {
    let ((known, _), (new, _)) = (spoken(0..6), spoken(6..7));
    let (known, boost) =
        (known.filter(|i| known.labels[i] < 4), options(|o| Ok(o.set_boost_rare(true))));
    let (others, word) = (new.filter(|i| new.labels[i] < 4), new.filter(|i| new.labels[i] == 4));
    let first = known.train(&boost);
    let mut gallery = known.gathered(&first.options());
    word.select(0..5).add_to(&mut gallery);
    let model = gallery.train(&Options::default()).unwrap();
    assert!(others.accuracy(&model) >= others.accuracy(&first) - 0.03);
    assert!(word.select(5..10).accuracy(&model) >= 0.8);
}
