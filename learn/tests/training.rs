//! What `train` makes of ordinary and awkward samples.

use dpl_eval::file::File;
use dpl_eval::{Kind, Model, Result};
use dpl_learn::{MAX_SAMPLES, Samples};

type Rows = Vec<Vec<f64>>;

fn file(rows: &[Vec<f64>], labels: &[i64]) -> Result<Vec<u8>> {
    let read = &|i: usize, out: &mut [f64]| out.copy_from_slice(&rows[i]);
    let features = rows.first().map_or(0, Vec::len);
    dpl_learn::train(Samples { count: rows.len(), features, read }, labels, b"")
}

fn train(rows: &[Vec<f64>], labels: &[i64]) -> Model<'static> {
    Model::open(file(rows, labels).unwrap()).unwrap()
}

/// Seeded noise with a standard deviation of 1.
struct Noise(u64);

impl Noise {
    fn next(&mut self) -> f64 {
        let mut uniform = || {
            self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (self.0 >> 11) as f64 / (1u64 << 53) as f64 - 0.5
        };
        (0..12).map(|_| uniform()).sum()
    }

    /// So many samples of each class k, whose mean is `apart` in every feature j with j % K = k.
    fn classes(&mut self, counts: &[usize], p: usize, apart: f64) -> (Rows, Vec<i64>) {
        let labels = Vec::from_iter((0..).zip(counts).flat_map(|(k, &n)| vec![k; n]));
        let mean = |k: i64, j| if j % counts.len() == k as usize { apart } else { 0.0 };
        let rows = labels.iter().map(|&k| (0..p).map(|j| mean(k, j) + self.next()).collect());
        (rows.collect(), labels)
    }
}

fn accuracy(model: &Model, (rows, labels): &(Rows, Vec<i64>)) -> f64 {
    let right = rows.iter().zip(labels).filter(|(row, k)| model.predict(row).unwrap() == **k);
    right.count() as f64 / rows.len() as f64
}

fn rejected(model: &Model, rows: &[Vec<f64>], alpha: f64) -> f64 {
    let is_rejected = |row: &&Vec<f64>| {
        let mut familiarity = 0.0;
        model.decide(row, &mut [0], None, Some(&mut familiarity)).unwrap();
        familiarity <= alpha
    };
    rows.iter().filter(is_rejected).count() as f64 / rows.len() as f64
}

#[test]
fn the_scaling_is_chosen() {
    let mut noise = Noise(1);
    // One feature in large units and of no use calls for standardising.
    let mut in_units = |count| {
        let (mut rows, labels) = noise.classes(&[count; 3], 12, 3.0);
        rows.iter_mut().for_each(|row| row.push(1e6 + 1e4 * noise.next()));
        (rows, labels)
    };
    let (rows, labels) = in_units(5);
    assert!(accuracy(&train(&rows, &labels), &in_units(100)) > 0.95);

    // Samples whose lengths vary widely call for unit length.
    let mut in_lengths = |count| {
        let (mut rows, labels) = noise.classes(&[count; 3], 12, 3.0);
        for row in &mut rows {
            let length = (4.0 * noise.next()).exp();
            row.iter_mut().for_each(|value| *value *= length);
        }
        (rows, labels)
    };
    let (rows, labels) = in_lengths(5);
    assert!(accuracy(&train(&rows, &labels), &in_lengths(100)) > 0.95);
}

#[test]
fn one_feature_is_enough_whatever_its_unit() {
    for unit in [1e-300, 1.0, 1e307] {
        let rows = [-3.0, -2.0, -2.5, 3.0, 2.0, 2.5].map(|value| vec![unit * value]);
        let model = train(&rows, &[i64::MIN, i64::MIN, i64::MIN, i64::MAX, i64::MAX, i64::MAX]);
        let labels = [-1.5, 1.5].map(|value| model.predict(&[unit * value]).unwrap());
        assert_eq!(labels, [i64::MIN, i64::MAX], "{unit}");
    }
}

#[test]
fn a_small_class_is_not_drowned() {
    let (mut noise, mut recall) = (Noise(2), 0.0);
    for _ in 0..10 {
        let (rows, labels) = noise.classes(&[4, 20, 20], 60, 1.0);
        recall += accuracy(&train(&rows, &labels), &noise.classes(&[50, 0, 0], 60, 1.0)) / 10.0;
    }
    assert!(recall > 0.8, "{recall}");
}

#[test]
fn probabilities_are_near_the_accuracy() {
    let (mut noise, mut excess) = (Noise(3), 0.0);
    for _ in 0..10 {
        let ((rows, labels), test) =
            (noise.classes(&[12; 4], 20, 0.8), noise.classes(&[50; 4], 20, 0.8));
        let (model, mut best) = (train(&rows, &labels), [0.0]);
        for row in &test.0 {
            model.decide(row, &mut [0], Some(&mut best), None).unwrap();
            excess += best[0] / 2000.0;
        }
        excess -= accuracy(&model, &test) / 10.0;
    }
    assert!(excess.abs() < 0.06, "{excess}");
}

#[test]
fn ordinary_samples_are_rejected_at_the_rate_asked_even_with_copies() {
    let mut noise = Noise(4);
    for (counts, p) in [(&[39][..], 3), (&[39], 100), (&[13; 3], 6), (&[13; 3], 150)] {
        for copies in [1, 2] {
            let mut rate = 0.0;
            for _ in 0..8 {
                let (rows, labels) = noise.classes(counts, p, 2.0);
                let rows = vec![rows; copies].concat();
                let labels = if counts.len() > 1 { labels.repeat(copies) } else { Vec::new() };
                let test = noise.classes(&vec![60; counts.len()], p, 2.0).0;
                rate += rejected(&train(&rows, &labels), &test, 0.1) / 8.0;
            }
            assert!((0.03..0.16).contains(&rate), "{rate}: {counts:?}, {p}, {copies}");
        }
    }
}

#[test]
fn one_class_notices_a_change_in_any_feature() {
    let mut noise = Noise(5);
    // The first two features move together, and the last is constant.
    let mut part = |[gap, last]: [f64; 2]| {
        let size = noise.next();
        vec![size, 1e3 * (size + 0.1 * noise.next() + gap), last]
    };
    let model = train(&Vec::from_iter((0..60).map(|_| part([0.0, 7.0]))), &[]);
    assert_eq!(Vec::from_iter(model.labels()), [0]);
    for defect in [[1.5, 7.0], [0.0, 9.0]] {
        assert!(rejected(&model, &Vec::from_iter((0..50).map(|_| part(defect))), 0.05) > 0.9);
    }
}

#[test]
fn no_landmark_is_a_sample_even_among_copies() {
    let rows = vec![Noise(6).classes(&[10], 4, 0.0).0; 3].concat();
    let model = train(&rows, &[]);
    let vector = |name| {
        let tensor = File::new(model.bytes()).unwrap().find(name).unwrap();
        let numbers = tensor.bytes(model.bytes()).as_chunks().0;
        Vec::from_iter(numbers.iter().map(|number| f64::from_le_bytes(*number)))
    };
    let (center, factor, landmarks) =
        (vector("center"), vector("factor"), model.landmarks().unwrap());
    assert_eq!(landmarks.shape(), [3, 4]);
    for index in 0..3 {
        let mut point = [0.0; 4];
        landmarks.widen(index, &mut point);
        let gap = |row: &Vec<f64>, j: usize| ((row[j] - center[j]) * factor[j] - point[j]).abs();
        assert!(rows.iter().all(|row| (0..4).any(|j| gap(row, j) > 0.05)));
    }
}

#[test]
fn the_order_of_the_samples_does_not_matter() {
    let (mut rows, mut labels) = Noise(7).classes(&[3, 6, 4], 5, 2.0);
    let expected = [file(&rows, &labels), file(&rows, &[])];
    rows.reverse();
    labels.reverse();
    assert_eq!([file(&rows, &labels), file(&rows, &[])], expected);
}

#[test]
fn classes_of_one_sample_are_learnt_but_cannot_calibrate() {
    let data = Noise(8).classes(&[1; 4], 8, 5.0);
    let model = train(&data.0, &data.1);
    assert_eq!(accuracy(&model, &data), 1.0);
    assert!(!model.has_probabilities() && !model.has_familiarity());
}

#[test]
fn zeros_and_equal_samples_give_a_sound_model() {
    let (mut rows, labels) = Noise(9).classes(&[4, 4], 3, 5.0);
    rows[0] = vec![0.0; 3];
    assert_eq!(train(&rows, &labels).predict(&rows[7]), Ok(1));
    assert_eq!(rejected(&train(&rows, &[]), &rows[..1], 0.25), 1.0);
    for value in [0.0, 3.0] {
        assert_eq!(train(&vec![vec![value; 3]; 8], &labels).predict(&[value; 3]), Ok(0));
    }
}

#[test]
fn the_most_samples_are_learnt_and_bad_ones_are_refused() {
    let (rows, labels) = Noise(10).classes(&[MAX_SAMPLES / 16; 16], 16, 8.0);
    assert!(accuracy(&train(&rows, &labels), &Noise(11).classes(&[9; 16], 16, 8.0)) > 0.98);

    let refused = |rows: &[Vec<f64>], labels: &[i64], kind, words: &str| {
        let error = file(rows, labels).unwrap_err();
        assert!(error.kind == kind && error.to_string().contains(words), "{error}");
    };
    refused(&[&rows[..], &rows[..1]].concat(), &[], Kind::Unsupported, "at most 256");
    refused(&rows, &labels[1..], Kind::Data, "as many labels");
    refused(&rows[..9], &labels[..9], Kind::Data, "no labels to learn one class");
    refused(&[], &[], Kind::Data, "needs samples");
    refused(&[vec![], vec![]], &[0, 1], Kind::Data, "one feature");
    refused(&[vec![1.0], vec![f64::NAN]], &[0, 1], Kind::Data, "not finite");
    refused(&[&rows[..3], &rows[..3]].concat(), &[], Kind::Data, "4 different");
}
