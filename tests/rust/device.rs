//! Models that are trained as on a device, opened by libdpl.

use dpl::{Model, Options, Samples};

const P: usize = 12;

/// Three classes of six samples, one after another.
fn data(seed: u64) -> (Vec<f64>, Vec<i64>) {
    let (mut rng, labels) = (fastrand::Rng::with_seed(seed), [0, 1, 2].repeat(6));
    let values = (0..18 * P).map(|at| rng.f64() + f64::from(at / P % 3 == at % 3));
    (values.collect(), labels)
}

fn on_device(values: &[f64], labels: &[i64], legend: &str) -> Model {
    let read = &|i: usize, out: &mut [f64]| out.copy_from_slice(&values[i * P..][..P]);
    let samples = dpl_learn::Samples { count: values.len() / P, features: P, read };
    Model::from_bytes(&dpl_learn::train(samples, labels, legend.as_bytes()).unwrap()).unwrap()
}

#[test]
fn the_solver_gives_nearly_the_same_model_with_the_settings_in_the_file() {
    let ((values, labels), (others, _)) = (data(1), data(2));
    let [x, new] = [&values, &others].map(|all| Samples::rows(all, P).unwrap());
    let model = on_device(&values, &labels, "");
    let solved = dpl::train(&x, &labels, &model.options()).unwrap();
    let [ours, theirs] = [model, solved].map(|m| m.residuals(&new, &Options::default()).unwrap());
    let gap = ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    assert!(gap < 0.02, "{gap}");
}

#[test]
fn one_class_has_the_settings_that_libdpl_gives_it() {
    let ((values, _), (others, _)) = (data(1), data(2));
    let [x, new] = [&values, &others].map(|all| Samples::rows(all, P).unwrap());
    let (model, plain) = (on_device(&values, &[], ""), Options::default());
    dpl::train(&x, &[], &model.options()).unwrap();
    // The two make their means in different ways, so single residuals differ more than their sum.
    let [ours, theirs] = [model, dpl::train(&x, &[], &plain).unwrap()]
        .map(|model| model.residuals(&new, &plain).unwrap().iter().sum::<f64>());
    assert!((ours / theirs - 1.0).abs() < 0.1, "{ours} {theirs}");
}

#[test]
fn names_and_warnings_come_through() {
    let (values, labels) = data(1);
    let legend = r#"{"type":"string","labels":[0,1,2],"names":["a \"$'\\","b\n","é"]}"#;
    let model = on_device(&values, &labels, legend);
    let model = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    assert_eq!([0, 1, 2].map(|label| model.name(label).unwrap()), ["a \"$'\\", "b\n", "é"]);
    assert_eq!(model.report().warning, Some(dpl::Warning::FewSamples));
}
