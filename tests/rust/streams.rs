//! A gallery whose samples pass `keep_bytes` becomes a stream, which holds only summaries.

use crate::support::{Data, assert_close, assert_refused, options, paper, paper_with};
use crate::traces::reloaded;
use dpl::{Bias, Kernel, Options, Warning};

/// Centred classes of unequal size, which need a bias and an offset.
fn centred(seed: u64) -> Data {
    let mut data = Data::new(5, &[300, 100], seed);
    data.x.columns_mut(0, 300).add_scalar_mut(-0.5);
    data.x.columns_mut(300, 100).add_scalar_mut(0.5);
    data.shuffled(seed)
}

#[test]
fn a_gallery_keeps_every_sample_until_all_together_pass_the_limit_and_says_when() {
    let (data, plain) = (Data::new(4, &[3000, 10], 1), Options::default());
    assert_eq!(data.gathered(&plain).n_samples(0).unwrap(), 3000);

    // A sample takes 4 × 8 bytes, and 32 for its label, weight and group.
    let mut gallery = reloaded(&data.gathered(&options(|o| Ok(o.set_keep_bytes(3010 * 64)))));
    assert!(!gallery.is_stream() && gallery.warning().is_none());
    data.select([0]).add_to(&mut gallery);
    assert!(gallery.is_stream() && gallery.warning().unwrap().contains("keep_bytes"));
    assert_eq!(Vec::from_iter(gallery.weights()), [3001.0, 10.0]);

    let size = gallery.to_bytes().unwrap().len();
    data.add_to(&mut gallery);
    assert_eq!((gallery.warning(), gallery.to_bytes().unwrap().len()), (None, size));
    assert!(size < 2000);
}

#[test]
fn a_default_stream_makes_the_plain_calls_choices() {
    let (data, plain) = (centred(1), Options::default());
    let direct = data.train(&plain);
    assert!(direct.bias() > 0.0 && direct.settings().rare_offset.is_some());
    let mut stream = data.streamed(&plain);
    data.assert_held_by(&stream, &plain);

    centred(2).add_to(&mut stream);
    let (model, test) = (stream.train(&plain).unwrap(), centred(3));
    assert_eq!((model.settings(), model.bias()), (direct.settings(), direct.bias()));
    assert!(test.accuracy(&model) > test.accuracy(&data.train(&paper())) + 0.05);
}

#[test]
fn streams_that_chose_apart_merge_only_under_one_scaling_and_the_error_names_the_cure() {
    let (digits, plain) = (Data::digits(), Options::default());
    let unscaled = options(|o| o.set_standardize(false).set_bias(Bias::None));
    let mut merged = digits.select(0..300).streamed(&unscaled);
    merged.merge(&digits.select(300..600).streamed(&unscaled), &plain).unwrap();
    assert!(digits.accuracy(&merged.train(&plain).unwrap()) > 0.9);

    let (first, second) = (centred(1), centred(2));
    for kernel in [Kernel::Linear, Kernel::Rbf] {
        let asked = options(|o| Ok(o.set_kernel(kernel).set_standardize(true)));
        let mut whole = first.streamed(&asked);
        assert_refused(
            whole.merge(&second.streamed(&asked), &plain),
            &["standardize", "empty copies"],
        );

        let [mut ours, mut theirs] = [(); 2].map(|()| reloaded(&whole.empty_copy()));
        first.add_to(&mut ours);
        second.add_to(&mut theirs);
        ours.merge(&theirs, &plain).unwrap();
        second.add_to(&mut whole);
        let [merged, whole] = [ours, whole].map(|stream| stream.train(&plain).unwrap());
        assert_close(&first.residuals(&merged), &first.residuals(&whole), 1e-6);
    }
}

#[test]
fn streams_that_start_from_one_linear_model_merge_exactly() {
    let (data, plain) = (centred(1), Options::default());
    let first = options(|o| o.set_standardize(true).set_rare_offset(0.1));
    let start = data.select(0..100).train(&first).options();
    let mut merged = data.select(0..150).streamed(&start);
    merged.merge(&data.select(150..400).streamed(&start), &plain).unwrap();
    data.assert_held_by(&merged, &start);
}

#[test]
fn a_gallery_that_takes_in_a_stream_becomes_one_and_says_so() {
    let data = Data::new(5, &[20, 20], 1);
    let mut gallery = data.select(0..30).gathered(&paper());
    gallery.merge(&data.select(30..40).streamed(&paper()), &paper()).unwrap();
    assert!(gallery.is_stream() && gallery.warning().is_some());
    data.assert_held_by(&gallery, &paper());
}

#[test]
fn a_stream_refuses_what_needs_samples_or_another_feature_map() {
    let (data, plain) = (Data::new(4, &[30, 30], 1), Options::default());
    let calibrate = paper_with(|o| Ok(o.set_calibrate(true)));
    let (mut stream, one) = (data.streamed(&calibrate), data.select([0]));
    assert_eq!(stream.n_samples(0).unwrap(), 0);
    assert_refused(stream.remove(&one.samples(), &[0], None, &plain), &["removing", "stream"]);
    assert_refused(stream.train(&calibrate), &["calibrating", "stream"]);
    assert_refused(stream.tune(&plain), &["tuning", "stream"]);
    assert_refused(stream.nearest(&one.samples(), 1, 1, &plain), &["nearest", "stream"]);
    assert_eq!(stream.train(&plain).unwrap().report().warning, Some(Warning::Uncalibrated));
    for (word, other) in [
        ("normalize", paper_with(|o| Ok(o.set_normalize(false)))),
        ("bias", paper_with(|o| o.set_bias(Bias::Value(1.0)))),
        ("kernel", paper_with(|o| Ok(o.set_kernel(Kernel::Rbf)))),
    ] {
        assert_refused(stream.train(&other), &[word]);
        assert_refused(stream.merge(&data.streamed(&other), &plain), &[word]);
        assert_refused(data.gathered(&other).merge(&stream, &plain), &[word]);
    }
}

#[test]
fn training_borrows_a_streams_scatters_and_leaves_them_as_they_were() {
    let (data, plain) = (Data::new(6, &[100, 90, 4], 1), paper());
    let balanced = paper_with(|o| Ok(o.set_balanced(true)));
    let mut stream = data.filter(|i| i > 2).streamed(&plain);
    stream.train(&balanced).unwrap();
    // These three wait beside the scatter until one of the threads reads it.
    data.select(0..3).add_to(&mut stream);
    std::thread::scope(|scope| {
        for options in [&balanced, &plain, &balanced, &plain] {
            scope.spawn(|| {
                let found = data.residuals(&stream.train(options).unwrap());
                assert_close(&found, &data.residuals(&data.train(options)), 1e-6);
            });
        }
    });
}

#[test]
fn boosting_helps_a_newcomer_to_a_stream() {
    let (digits, plain) = (Data::digits().shuffled(1), Options::default());
    let (known, test) = (digits.select(0..400), digits.select(400..1797));
    let recalls = |boost: bool| {
        let mut sums = [0.0; 2];
        for newcomer in 1..10 {
            let others = known.filter(|i| known.labels[i] != newcomer);
            let mut stream = others.streamed(&paper_with(|o| Ok(o.set_boost_rare(boost))));
            known.filter(|i| known.labels[i] == newcomer).select(0..5).add_to(&mut stream);
            let model = stream.train(&plain).unwrap();
            assert_eq!(model.settings().rare_offset.is_some(), boost);
            sums[0] += test.filter(|i| test.labels[i] == newcomer).accuracy(&model) / 9.0;
            sums[1] += test.filter(|i| test.labels[i] != newcomer).accuracy(&model) / 9.0;
        }
        sums
    };
    let (before, after) = (recalls(false), recalls(true));
    assert!(after[0] > before[0] + 0.2 && after[1] > before[1] - 0.04, "{before:?} {after:?}");
}
