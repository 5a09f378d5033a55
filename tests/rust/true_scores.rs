//! Scores and rejection rates stay true on data with copies, groups, repeats and heavy weights.

use crate::defaults::normal;
use crate::support::{Data, Matrix, assert_close, assert_refused, first_least, options, random};
use dpl::{Kernel, Model, Options, Warning};

/// The same options, for tuning and for calibrating while training.
fn both_ways(data: &Data, options: &Options) -> [Model; 2] {
    [data.tune(options), data.train(options.clone().set_calibrate(true))]
}

fn reported(model: &Model) -> f64 {
    model.search().and_then(|search| search.candidates[search.chosen].accuracy).unwrap()
}

fn held_out_accuracy(data: &Data, options: &Options) -> f64 {
    let all = dpl::held_out_residuals(&data.samples(), &data.labels, options).unwrap();
    let guesses = all.chunks(all.len() / data.labels.len()).map(first_least);
    let right = guesses.zip(&data.labels).filter(|(guess, label)| *guess as i64 == **label);
    right.count() as f64 / data.labels.len() as f64
}

/// Each sample `count` times over, each time changed by `change(copy, sample)`.
fn copied(data: &Data, count: usize, change: impl Fn(usize, &mut [f64])) -> Data {
    let mut copies = data.select((0..count * data.labels.len()).map(|i| i / count));
    let samples = copies.x.as_mut_slice().chunks_mut(data.x.nrows());
    samples.enumerate().for_each(|(i, sample)| change(i, sample));
    copies
}

fn gaussian(p: usize, n: usize, seed: u64) -> Matrix {
    (0..3).map(|term| random(p, n, 3 * seed + term)).sum()
}

#[test]
fn near_copies_are_held_out_together() {
    let (digits, plain) = (Data::digits(), Options::default());
    let (train, test) = (digits.filter(|i| i % 6 == 0), digits.filter(|i| i % 6 == 3));
    let frames = copied(&train, 3, |i, sample| sample[19 + i % 3] += 1.0);
    let noisy = copied(&train, 2, |i, sample| {
        let noise = random(64, 1, i as u64);
        sample.iter_mut().zip(&noise).for_each(|(x, noise)| *x = (*x + noise) * (1 + i % 2) as f64);
    });
    let expected = both_ways(&train, &plain).map(|model| test.rejected(&model, 0.05));
    for copies in [frames, noisy] {
        let models = both_ways(&copies, &plain);
        assert_close(&models.each_ref().map(|model| test.rejected(model, 0.05)), &expected, 0.04);
        assert!(models.iter().all(|model| model.report().warning.is_none()));
        assert_close(&[reported(&models[0])], &[test.accuracy(&models[0])], 0.03);
        assert!(held_out_accuracy(&copies, &plain) < held_out_accuracy(&train, &plain) + 0.02);
    }
}

#[test]
fn copies_in_single_precision_change_nothing() {
    let figures = |train: &Data, test: &Data| {
        let [tuned, trained] = both_ways(train, &Options::default());
        let rejected = [&tuned, &trained].map(|model| test.rejected(model, 0.05));
        let held_out = held_out_accuracy(train, &Options::default());
        Matrix::from_vec(
            5,
            1,
            vec![reported(&tuned), test.accuracy(&tuned), held_out, rejected[0], rejected[1]],
        )
    };
    // Fifty samples give rough figures, so they are averaged over some draws.
    let mut change = Matrix::zeros(5, 1);
    for seed in 1..=4 {
        let mut digits = Data::digits().shuffled(seed);
        digits.x /= 255.0;
        let earlier =
            |i: usize| digits.labels[..i].iter().filter(|&&k| k == digits.labels[i]).count();
        let (train, test) = (digits.filter(|i| earlier(i) < 5), digits.select(900..1797));
        let rounded = copied(&train, 2, |i, sample| {
            sample.iter_mut().filter(|_| i % 2 == 1).for_each(|x| *x = f64::from(*x as f32));
        });
        change += (figures(&rounded, &test) - figures(&train, &test)) / 4.0;
    }
    assert_close(change.as_slice(), &[0.0; 5], 0.05);
}

/// Rows of `kinds` random kinds, made into features by `feature(kind, j)`.
fn table(n: usize, [kinds, p]: [usize; 2], seed: u64, feature: fn(usize, usize) -> bool) -> Data {
    let mut rng = fastrand::Rng::with_seed(seed);
    let kind = Vec::from_iter((0..n).map(|_| rng.usize(..kinds)));
    let labels = kind.iter().map(|kind| i64::from(kind.count_ones() % 2)).collect();
    Data { x: Matrix::from_fn(p, n, |j, i| f64::from(feature(kind[i], j))), labels }
}

#[test]
fn the_rows_of_a_table_of_categories_are_held_out_one_at_a_time() {
    let one_hot = table(400, [8, 8], 1, |kind, j| kind == j);
    let flags = table(200, [4, 2], 1, |kind, j| kind >> j & 1 == 1);
    let columns = table(400, [16, 8], 1, |kind, j| kind >> (j / 2) & 1 == j % 2);
    for data in [one_hot, flags, columns] {
        let model = data.tune(&Options::default());
        assert_eq!((reported(&model), data.accuracy(&model)), (1.0, 1.0));
        assert_eq!(model.report().warning, None);
        let mut rbf = options(|o| Ok(o.set_kernel(Kernel::Rbf)));
        assert_eq!(held_out_accuracy(&data, &rbf), 1.0);
        // Rows that were held out with all their equals would give chance probabilities.
        let (calibrated, mut p) =
            (data.train(rbf.set_calibrate(true)), vec![0.0; 2 * data.labels.len()]);
        calibrated.probabilities_into(&data.samples(), &rbf, &mut p).unwrap();
        assert!(p.chunks(2).zip(&data.labels).all(|(p, &k)| p[k as usize] > 0.95));
    }

    let [train, test] = [(500, 1), (5000, 2)].map(|(n, seed)| {
        let (mut data, mut rng) =
            (table(n, [16, 16], seed, |kind, j| kind == j), fastrand::Rng::with_seed(9 * seed));
        data.labels.iter_mut().for_each(|label| *label ^= i64::from(rng.f64() < 0.1));
        data
    });
    let model = train.tune(&Options::default());
    let held_out = held_out_accuracy(&train, Options::default().set_kernel(Kernel::Rbf));
    assert_close(&[reported(&model), held_out], &[test.accuracy(&model); 2], 0.03);
}

#[test]
fn heavy_weights_do_not_set_the_rejection_rate() {
    let digits = Data::digits().shuffled(1);
    let earlier = |i: usize| digits.labels[..i].iter().filter(|&&k| k == digits.labels[i]).count();
    let train = digits.filter(|i| earlier(i) < if digits.labels[i] == 0 { 3 } else { 40 });
    let test = digits.filter(|i| earlier(i) >= 40 && digits.labels[i] > 0);
    let weights = Vec::from_iter(train.labels.iter().map(|&k| if k == 0 { 300.0 } else { 1.0 }));
    let on = options(|o| o.set_calibrate(true).set_lambda(0.03)?.set_gamma(3e-4));
    let (x, weights) = (train.samples(), Some(&weights[..]));
    let trained = dpl::train_weighted(&x, &train.labels, weights, &on).unwrap();
    let tuned = dpl::tune(&x, &train.labels, weights, None, &on).unwrap();
    assert_close(&[trained, tuned].map(|model| test.rejected(&model, 0.05)), &[0.05; 2], 0.03);
}

/// Typicalities vary so little here that a model's lacking a fifth of the samples shifts them all.
#[test]
fn the_rejection_rate_holds_among_many_gaussian_features() {
    for (p, each, seeds) in [(100, 100, 6), (100, 40, 8), (300, 300, 2)] {
        let mut rates = Matrix::zeros(2, 2);
        for seed in 0..seeds {
            let [train, test] = [(2 * each, seed), (1000, 99)].map(|(n, seed)| {
                let shift = Matrix::from_fn(p, n, |_, i| 0.3 * (i % 2) as f64);
                Data {
                    x: gaussian(p, n, seed) + shift,
                    labels: (0..n as i64).map(|i| i % 2).collect(),
                }
            });
            let fixed = options(|o| o.set_kernel(Kernel::Linear).set_lambda(3e-3)?.set_gamma(1e-4));
            let models = both_ways(&train, &fixed);
            rates += Matrix::from_fn(2, 2, |a, way| test.rejected(&models[way], [0.05, 0.2][a]));
        }
        rates /= seeds as f64;
        assert_close(&[rates[(0, 0)], rates[(0, 1)]], &[0.05; 2], 0.03);
        assert_close(&[rates[(1, 0)], rates[(1, 1)]], &[0.2; 2], 0.07);
    }
}

/// Each speaker says each of four words in a way of their own, five times and loosely enough that
/// no test for copies could tell.
fn speakers(first: u64, count: usize) -> (Data, Vec<i64>) {
    let (words, ways) = (random(30, 4, 0) * 0.5, random(30, 4 * count, first));
    let mut x = random(30, 20 * count, first + 1) * 0.7;
    for (i, mut sample) in x.column_iter_mut().enumerate() {
        sample += words.column(i % 4) + ways.column(4 * (i / 20) + i % 4);
    }
    let all = 0..20 * count as i64;
    (Data { x, labels: all.clone().map(|i| i % 4).collect() }, all.map(|i| 7 - i / 20).collect())
}

#[test]
fn groups_are_held_out_together_everywhere() {
    let ((train, groups), (test, _)) = (speakers(1, 25), speakers(3, 60));
    // In their own order the rows would be found to come in runs.
    let mut order = Vec::from_iter(0..500);
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    let (train, groups) =
        (train.select(order.clone()), Vec::from_iter(order.iter().map(|&i| groups[i])));
    let rbf = options(|o| o.set_kernel(Kernel::Rbf).set_samples_per_landmark(1));
    for mut options in [rbf.clone(), rbf.clone().set_folds(10).unwrap().clone()] {
        let flattered = both_ways(&train, &options);
        assert!(reported(&flattered[0]) > test.accuracy(&flattered[0]) + 0.1);
        assert!(flattered.iter().all(|model| test.rejected(model, 0.05) > 0.3));

        let models = both_ways(&train, options.set_groups(&groups));
        assert_close(&[reported(&models[0])], &[test.accuracy(&models[0])], 0.1);
        assert_close(&[held_out_accuracy(&train, &options)], &[test.accuracy(&models[1])], 0.1);
        assert!(models.iter().all(|model| test.rejected(model, 0.05) < 0.15));
    }

    let (x, y) = (train.samples(), &train.labels);
    for (groups, words) in [
        (&groups[1..], ["499 groups", "500 samples"]),
        (&[3; 500], ["two groups", "only 3"]),
        (&y[..], ["no held-out sample", "groups are the labels"]),
    ] {
        let options = options(|o| Ok(o.set_calibrate(true).set_groups(groups)));
        assert_refused(dpl::train(&x, y, &options), &words);
        assert_refused(dpl::tune(&x, y, None, None, &options), &words);
        assert_refused(dpl::held_out_residuals(&x, y, &options), &words);
    }
}

#[test]
fn copies_that_are_unclear_ask_for_groups() {
    let few = Data::new(30, &[3, 3], 1);
    let clips = copied(&few, 20, |i, sample| sample[i % 30] += 0.01);
    for data in [copied(&few, 20, |_, _| {}), clips] {
        let (x, y, mut options) = (data.samples(), &data.labels, Options::default());
        let warnings = |options: &Options| {
            let [a, b] = both_ways(&data, options).map(|model| model.report().warning);
            [a, b, dpl::for_each_held_out(&x, y, options, |_, _| {}).unwrap()]
        };
        assert_eq!(warnings(&options), [Some(Warning::UnclearCopies); 3]);
        assert_eq!(warnings(options.set_groups(&Vec::from_iter(0..120))), [None; 3]);
    }
    assert!(Warning::UnclearCopies.to_string().contains("groups"));
}

/// At a small τ the closed form is the model, with any groups and offset.
#[test]
fn the_closed_form_gives_the_residuals_of_real_folds() {
    for (p, kernel) in [
        (6, Kernel::Linear),
        (13, Kernel::Linear),
        (40, Kernel::Linear),
        (70, Kernel::Linear),
        (20, Kernel::Rbf),
    ] {
        for (count, offset) in [(42, 0.0), (14, 0.1), (4, 0.0), (3, -0.1)] {
            let mut data = Data::new(p, &[14, 8, 20], 1);
            data.x += random(p, 42, 9);
            let mut quick = options(|o| {
                o.set_groups(&Vec::from_iter((0..42).map(|i| i % count as i64)))
                    .set_rare_offset(offset)?;
                o.set_kernel(kernel)
                    .set_samples_per_landmark(1)?
                    .set_tau(1e-4)?
                    .set_lambda(1e-5)?
                    .set_gamma(1e-6)
            });
            let of = |options: &Options| {
                dpl::held_out_residuals(&data.samples(), &data.labels, options).unwrap()
            };
            let (closed, real) = (of(&quick), of(quick.set_folds(count).unwrap()));
            assert_ne!(closed, real);
            // A fold measures the kernel's width anew.
            let off = closed.iter().zip(&real).map(|(a, b)| (a - b).abs()).sum::<f64>() / 126.0;
            assert!(off < 0.006, "{p} features, {count} groups: {off}");
        }
    }
}

/// Four classes of noise about their means. Each row's noise is correlated with that of the last.
fn drifting(n: usize, correlation: f64, seed: u64) -> Data {
    let (means, mut noise) = (normal(20, 4, 1) * 0.3, normal(20, n, seed));
    for i in 1..n {
        let fresh = noise.column(i) * (1.0 - correlation * correlation).sqrt();
        noise.set_column(i, &(noise.column(i - 1) * correlation + fresh));
    }
    let labels = Vec::from_iter((0..n).map(|i| (4 * i / n) as i64));
    Data { x: noise.map_with_location(|j, i, x| x + means[(j, labels[i] as usize)]), labels }
}

#[test]
fn rows_in_time_order_are_held_out_in_runs() {
    let (test, plain) = (drifting(2000, 0.0, 9), Options::default());
    // So few runs give rough figures, so they are averaged over some draws.
    let mut means = Matrix::zeros(2, 2);
    for seed in 2..6 {
        let train = drifting(400, 0.9, seed);
        let models = both_ways(&train, &plain);
        assert!(models.iter().all(|model| model.report().run_length == Some(25)));
        let scores = [reported(&models[0]), held_out_accuracy(&train, &plain)];
        let rejected = models.map(|model| test.rejected(&model, 0.05));
        means += Matrix::from_vec(2, 2, [scores, rejected].concat()) / 4.0;
    }
    assert!(means.column(0).max() < 0.71 && means.column(1).max() < 0.16, "{means}");

    // Neither independent rows, nor rows that were sorted by a feature, are in time order.
    let independent = test.filter(|i| i % 5 == 0);
    let mut order = Vec::from_iter(0..400);
    order.sort_by(|&a, &b| independent.x[(0, a)].total_cmp(&independent.x[(0, b)]));
    let sorted = independent.select(order);
    let narrow = Data { x: sorted.x.rows(0, 2).into(), ..sorted.clone() };
    for data in [independent, sorted, narrow] {
        assert_eq!(data.train(&plain).report().run_length, None);
    }
}

#[test]
fn the_frames_of_noisy_clips_are_held_out_together() {
    let digits = Data::digits().shuffled(1);
    let noisy =
        |data: Data, seed| Data { x: &data.x + normal(64, data.labels.len(), seed) * 2.0, ..data };
    let test = noisy(digits.select(600..1797), 1);
    for (clips, frames) in [(200, 3), (80, 10)] {
        let train = noisy(copied(&digits.select(0..clips), frames, |_, _| {}), 2);
        let models = both_ways(&train, &Options::default());
        assert!(models.iter().all(|model| test.rejected(model, 0.05) <= 0.15), "{frames} frames");
    }
}

#[test]
fn larger_classes_stand_in_for_those_with_one_sample() {
    let (mut gap, mut rejected) = (0.0, [0.0; 2]);
    for seed in 0..6 {
        let digits = Data::digits().shuffled(seed);
        let earlier =
            |i: usize| digits.labels[..i].iter().filter(|&&k| k == digits.labels[i]).count();
        let train =
            digits.filter(|i| i < 500 && earlier(i) < if digits.labels[i] < 3 { 20 } else { 1 });
        let (test, models) = (digits.select(500..1797), both_ways(&train, &Options::default()));
        gap += (reported(&models[0]) - test.accuracy(&models[0])).abs() / 6.0;
        (0..2).for_each(|way| rejected[way] += test.rejected(&models[way], 0.05) / 6.0);
    }
    assert!(gap <= 0.15 && rejected.iter().all(|&rate| rate <= 0.2), "{gap}, {rejected:?}");
}
