//! Batched and merged training give the model of a single call.

use crate::support::{Data, assert_close, assert_refused, options, paper, paper_with};
use dpl::{Bias, Kernel, Options, Statistics};
use std::ops::ControlFlow;

/// Deals random batches to three galleries, which are saved, loaded and then merged. Depending on the
/// seed, they stay galleries, become streams on the way, or are streams from the start.
fn check_any_batching(data: &Data, options: &Options, seed: u64) {
    let (shuffled, n, mut rng) =
        (data.shuffled(seed), data.labels.len(), fastrand::Rng::with_seed(seed));
    let limit = [u64::MAX, 2 * data.x.len() as u64, 0][seed as usize % 3];
    let start = |()| Statistics::new(options.clone().set_keep_bytes(limit)).unwrap();
    let (mut parts, mut done) = ([(); 3].map(start), 0);
    while done < n {
        let end = n.min(done + rng.usize(0..n / 4 + 2));
        shuffled.select(done..end).add_to(&mut parts[rng.usize(..3)]);
        done = end;
    }
    let [mut all, rest @ ..] = parts;
    for part in rest {
        all.merge(&Statistics::from_bytes(&part.to_bytes().unwrap()).unwrap(), options).unwrap();
    }
    data.assert_held_by(&all, options);
}

#[test]
fn any_batching_gives_the_same_residuals() {
    for seed in 0..30 {
        let data = Data::any(seed);
        let landmarks = Data::new(data.x.nrows(), &[4, 5], 99);
        let kernel = paper_with(|o| {
            o.set_kernel(Kernel::Rbf)
                .set_bias(Bias::Auto)?
                .set_landmark_samples(&landmarks.samples())
        });
        check_any_batching(&data, &paper(), seed);
        check_any_batching(&data, &kernel, seed);
    }
    check_any_batching(&Data::digits(), &paper(), 1);
    check_any_batching(&Data::new(180, &[400, 170], 1), &paper_with(|o| o.set_atoms(6)), 2);
    let (large, landmarks) = (Data::new(5, &[3500, 1500, 30], 1), Data::new(5, &[9, 9], 2));
    let kernel =
        paper_with(|o| o.set_kernel(Kernel::Rbf).set_landmark_samples(&landmarks.samples()));
    (0..4).for_each(|seed| check_any_batching(&large, &kernel, seed));
    check_any_batching(&Data::new(3, &[40_000, 40_000], 1), &paper(), 1);
}

#[test]
fn a_default_gallery_trains_the_plain_calls_model() {
    // Centred classes of unequal size, which need a bias and an offset.
    let (mut data, plain) = (Data::new(5, &[90, 30], 1), Options::default());
    data.x.columns_mut(0, 90).add_scalar_mut(-0.5);
    data.x.columns_mut(90, 30).add_scalar_mut(0.5);
    let mut gallery = data.select(0..50).gathered(&plain);
    gallery.merge(&data.select(50..120).gathered(&plain), &plain).unwrap();
    let (model, direct) = (gallery.train(&plain).unwrap(), data.train(&plain));
    assert!(model.bias() > 0.0 && model.settings().rare_offset.is_some());
    assert_eq!(model.settings(), direct.settings());
    data.assert_held_by(&gallery, &plain);
    // What was chosen can be asked for again.
    data.assert_held_by(&gallery, &model.options());
}

#[test]
fn dropping_and_relabelling_classes() {
    let (data, plain) = (Data::new(9, &[12, 5, 7], 1), Options::default());
    let mut stats = data.gathered(&plain);
    stats.drop_class(1).unwrap();
    assert_refused(stats.drop_class(1), &["no class with label 1"]);
    assert_refused(stats.relabel(&[4, 4], ""), &["both 4"]);
    stats.relabel(&[0, -2], "swapped").unwrap();
    assert_eq!(stats.weights().collect::<Vec<_>>(), [7.0, 12.0]);

    let mut rest = data.filter(|i| data.labels[i] != 1);
    rest.labels.iter_mut().for_each(|label| *label = -*label);
    let model = stats.train(&plain).unwrap();
    assert_close(&data.residuals(&model), &data.residuals(&rest.train(&plain)), 1e-9);
    assert_eq!(model.legend(), "swapped");
}

#[test]
fn a_rejected_batch_changes_nothing() {
    // The large batch would be kept, would make the gallery a stream, or would join a stream.
    [u64::MAX, 1000, 0].into_iter().for_each(check_rejections);
}

fn check_rejections(limit: u64) {
    let (data, plain) = (Data::new(3, &[9, 2], 1), Options::default());
    let data = Data { x: data.x.map(|value| f64::from(value as f32)), ..data };
    let mut stats = data.gathered(&options(|o| Ok(o.set_keep_bytes(limit))));
    let before = stats.to_bytes().unwrap();
    let mut large = Data::new(3, &[70_000, 1, 1], 2);
    let late = options(|o| {
        Ok(o.set_progress(|_, done| {
            if done < 1.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }))
    });
    assert_refused(stats.add(&large.samples(), &large.labels, None, &late), &["cancelled"]);
    large.x[(2, 70_001)] = f64::NAN;
    assert_refused(
        stats.add(&large.samples(), &large.labels, None, &plain),
        &["NaN", "sample 70001"],
    );
    let wide = Data::new(4, &[5], 1);
    assert_refused(
        stats.add(&wide.samples(), &wide.labels, None, &plain),
        &["4 features", "3 features"],
    );
    assert_eq!(stats.to_bytes().unwrap(), before);
}

#[test]
fn galleries_merge_whatever_their_settings_but_must_agree_on_features_and_labels() {
    let (data, plain) = (Data::new(5, &[6, 6], 1), Options::default());
    let mut stats = data.gathered(&options(|o| o.set_bias(Bias::None)?.set_legend("ours")));
    let wide = Data::new(6, &[3], 1).gathered(&plain);
    assert_refused(stats.merge(&wide, &plain), &["features (5 and 6)"]);
    let foreign = data.gathered(&options(|o| o.set_legend("theirs")));
    assert_refused(stats.merge(&foreign, &plain), &["legend"]);

    let biased = data.gathered(&options(|o| o.set_bias(Bias::Value(2.0))));
    let mut unset = Statistics::new(&plain).unwrap();
    stats.merge(&biased, &plain).and_then(|()| unset.merge(&biased, &plain)).unwrap();
    assert_eq!([stats, unset].map(|gallery| gallery.train(&plain).unwrap().bias()), [0.0, 2.0]);
}
