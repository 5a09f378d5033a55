//! A kernel's landmarks are means, so that a model's file holds no training row.

use crate::defaults::normal;
use crate::support::{Data, Matrix, assert_close, assert_refused, chosen, options};
use dpl::{Kernel, Model, Options};
use serde_json::Value;

/// A ring around a cloud, which no linear rule tells apart well, in features of unlike units.
fn ring(n: usize, seed: u64) -> Data {
    let x = normal(6, n, seed);
    let far = |i: usize| i64::from((0.7..1.6).contains(&x.column(i).rows(0, 2).norm()));
    Data {
        labels: (0..n).map(far).collect(),
        x: x.map_with_location(|j, _, x| (x + 3.0) * (1 + j) as f64),
    }
}

/// The landmarks of a model's file, and its training rows as it scales them, both as columns.
fn landmarks_and_rows(model: &Model, data: &Data) -> (Matrix, Matrix) {
    let bytes = model.to_bytes().unwrap();
    let start = 8 + u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    let index: Value = serde_json::from_slice(&bytes[8..start]).unwrap();
    let header: Value =
        serde_json::from_str(index["__metadata__"]["libdpl"].as_str().unwrap()).unwrap();
    let tensor = |name: &str| -> Vec<f64> {
        let [from, to] =
            [0, 1].map(|end| index[name]["data_offsets"][end].as_u64().unwrap_or(0) as usize);
        let own = &bytes[start + from..start + to];
        match index[name]["dtype"].as_str() {
            Some("I16") => {
                own.as_chunks().0.iter().map(|x| i16::from_le_bytes(*x).into()).collect()
            }
            Some("F32") => {
                own.as_chunks().0.iter().map(|x| f32::from_le_bytes(*x).into()).collect()
            }
            _ => own.as_chunks().0.iter().map(|x| f64::from_le_bytes(*x)).collect(),
        }
    };
    let [center, factor, origin, scales] =
        ["center", "factor", "origin", "landmark_scales"].map(tensor);
    let mut rows =
        data.x.map_with_location(|j, _, x| center.get(j).map_or(x, |c| (x - c) * factor[j]));
    if model.bias() > 0.0 {
        rows = rows.insert_row(data.x.nrows(), model.bias());
    }
    for mut row in rows.column_iter_mut() {
        row /= if model.normalize() { row.norm() } else { 1.0 };
        row.iter_mut().zip(&origin).for_each(|(x, origin)| *x -= origin);
    }
    let unit =
        if model.bits() < 64 { header["kernel"]["spread"].as_f64().unwrap().sqrt() } else { 1.0 };
    let landmarks = Matrix::from_vec(rows.nrows(), model.n_landmarks(), tensor("landmarks"));
    (landmarks.map_with_location(|_, j, x| x * unit * scales.get(j).unwrap_or(&1.0)), rows)
}

/// The number of landmarks that are a training row, to within any rounding.
fn rows_in(model: &Model, data: &Data) -> usize {
    let (landmarks, rows) = landmarks_and_rows(model, data);
    let reach = 1e-3 * (rows.column(0) - rows.column(1)).norm();
    landmarks
        .column_iter()
        .filter(|own| rows.column_iter().any(|row| (row - own).norm() < reach))
        .count()
}

#[test]
fn no_row_is_in_a_model_in_any_scaling_or_precision() {
    let data = ring(240, 1);
    // Some rows are there three times, and two classes are too small for a mean of their own.
    let mut data = data.select((0..240).chain(0..30).chain(0..30));
    data.labels[100..104].copy_from_slice(&[7, 7, 8, 8]);
    for (kernel, standardize) in
        [(Kernel::Rbf, false), (Kernel::Rbf, true), (Kernel::Polynomial, true)]
    {
        for budget in [0, 12_000, 1_000_000] {
            let mut asked = options(|o| {
                Ok(o.set_kernel(kernel).set_standardize(standardize).set_max_bytes(budget))
            });
            let model = data.train(&asked);
            assert!(model.n_landmarks() <= 80 && model.samples_per_landmark() == Some(3));
            assert_eq!(rows_in(&model, &data), 0);
            assert_eq!(model.compact().map_or(0, |compact| rows_in(&compact, &data)), 0);
            let exact = data.train(asked.set_samples_per_landmark(1).unwrap());
            assert_eq!(rows_in(&exact, &data), exact.n_landmarks());
        }
    }
}

#[test]
fn no_row_is_in_a_tuned_model_and_its_score_is_true() {
    let (train, test) = (ring(400, 1), ring(3000, 2));
    for budget in [0, 10_000] {
        let model = train.tune(&options(|o| Ok(o.set_kernel(Kernel::Rbf).set_max_bytes(budget))));
        assert_eq!(rows_in(&model, &train), 0);
        assert_close(&[chosen(&model).accuracy.unwrap()], &[test.accuracy(&model)], 0.07);
    }
}

/// A mean within a class carries the labels of its samples, so each fold must make its own.
#[test]
fn means_do_not_leak_labels_into_held_out_samples() {
    let noise = Data { x: normal(100, 180, 1), labels: (0..180).map(|i| i % 2).collect() };
    let rbf = options(|o| o.set_kernel(Kernel::Rbf).set_tau(0.05));
    for options in [noise.train(&rbf).options(), rbf] {
        let residuals = dpl::held_out_residuals(&noise.samples(), &noise.labels, &options).unwrap();
        let right = residuals
            .chunks(2)
            .zip(&noise.labels)
            .filter(|(r, k)| r[**k as usize] < r[1 - **k as usize]);
        assert_close(&[right.count() as f64 / 180.0], &[0.5], 0.13);
    }
}

#[test]
fn every_class_gets_landmarks_whatever_the_order_of_the_rows() {
    let data = Data::new(8, &[300, 30, 6], 1);
    let few = options(|o| {
        o.set_kernel(Kernel::Rbf).set_tau(0.05)?.set_rare_offset(0.1)?.set_landmarks(20)
    });
    let model = data.train(&few);
    assert_eq!(model.n_landmarks(), 20);
    assert_close(&data.residuals(&data.shuffled(1).train(&few)), &data.residuals(&model), 1e-6);
    let (landmarks, rows) = landmarks_and_rows(&model, &data);
    let rare = rows.columns(330, 6).column_mean();
    let nearest = landmarks.column_iter().map(|own| (own - &rare).norm()).fold(f64::MAX, f64::min);
    assert!(nearest < (rows.column(330) - &rare).norm());
}

#[test]
fn too_few_samples_for_a_mean_are_refused_with_the_cure() {
    let (two, mut rbf) = (Data::new(5, &[1, 1], 1), Options::default());
    let refused = dpl::train(&two.samples(), &two.labels, rbf.set_kernel(Kernel::Rbf));
    assert_refused(refused, &["samples_per_landmark", "1 makes each"]);
    assert_eq!(two.accuracy(&two.train(rbf.set_samples_per_landmark(1).unwrap())), 1.0);
}
