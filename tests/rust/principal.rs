//! Principal codes, and the offset for classes of unequal size.

use crate::support::*;
use dpl::{Kernel, Model, Options, Solver};

/// Small classes, large ones that keep their samples, and scatters small and large.
fn shapes() -> impl Iterator<Item = Data> {
    let large = [Data::new(200, &[170, 30], 1), Data::new(170, &[200, 180], 2)];
    (0..12).map(Data::any).chain(large)
}

#[test]
fn all_principal_codes_give_the_same_residuals() {
    for (data, case) in shapes().zip(0..) {
        let mut plain = paper_with(|o| o.set_atoms(6));
        plain.set_solver([Solver::Optimal, Solver::Paper][case % 2]);
        plain.set_kernel([Kernel::Linear, Kernel::Linear, Kernel::Rbf][case % 3]);
        let ordered = data.train(plain.clone().set_rank(1000));
        assert_close(&data.residuals(&ordered), &data.residuals(&data.train(&plain)), 1e-8);
        assert!(ordered.n_atoms() <= 6 && ordered.report().gap.is_none());
    }
}

#[test]
fn the_first_codes_are_the_leading_singular_vectors_over_all_samples() {
    for data in shapes() {
        let plain = paper_with(|o| o.set_normalize(false).set_atoms(6));
        let (full, two) = (data.train(&plain), data.train(plain.clone().set_rank(2)));
        assert_eq!((two.n_atoms(), two.settings().atoms, two.settings().rank), (2, 6, 2));
        for k in 0..full.labels().len() {
            let map = |model: &Model| model.synthesis(k).unwrap() * model.analysis(k).unwrap();
            let svd = (map(&full) * &data.x).svd(true, false);
            let leading = svd.u.unwrap().columns(0, 2).into_owned();
            let expected = &leading * leading.transpose() * map(&full);
            assert_close(map(&two).as_slice(), expected.as_slice(), 1e-6);
        }
    }
}

#[test]
fn principal_codes_survive_files_and_do_not_depend_on_the_order_of_samples() {
    let (data, asked) = (Data::new(20, &[12, 30, 9], 3), paper_with(|o| Ok(o.set_rank(3))));
    let (model, shuffled) = (data.train(&asked), data.shuffled(1).train(&asked));
    let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let again = data.train(&loaded.options());
    for k in 0..3 {
        let atoms = loaded.synthesis(k).unwrap();
        assert_close(
            (atoms.transpose() * &atoms).as_slice(),
            Matrix::identity(3, 3).as_slice(),
            1e-9,
        );
        assert_close(atoms.as_slice(), shuffled.synthesis(k).unwrap().as_slice(), 1e-6);
        assert_eq!(atoms, again.synthesis(k).unwrap());
    }
    assert_eq!(data.residuals(&loaded), data.residuals(&model));
    assert_eq!(model.compact().unwrap().n_atoms(), 3);
}

#[test]
fn a_boost_under_a_small_lambda_does_not_give_the_rare_class_every_sample() {
    let digits = Data::digits();
    let mut eights = (0..).filter(|&i| i % 4 == 0 && digits.labels[i] == 8);
    let last = eights.nth(4).unwrap();
    let train = digits.filter(|i| i % 4 == 0 && (digits.labels[i] != 8 || i <= last));
    let [newcomer, others] =
        [true, false].map(|rare| digits.filter(|i| i % 2 == 1 && (digits.labels[i] == 8) == rare));
    let mut asked = options(|o| o.set_balanced(true).set_lambda(5e-7)?.set_gamma(5e-3));
    let (balanced, boosted) = (train.train(&asked), train.train(asked.set_boost_rare(true)));
    assert!(newcomer.accuracy(&boosted) > newcomer.accuracy(&balanced));
    assert!(others.accuracy(&boosted) > others.accuracy(&balanced) - 0.02);
}

#[test]
fn an_offset_adds_to_each_residual_by_the_size_of_its_class() {
    let data = Data::new(30, &[2, 32, 40, 90], 4);
    // The least of the offsets is 0: the smallest class's, or the largest's if the setting is negative.
    for (offset, unmoved) in [(0.1, 2.0), (-0.1, 90.0)] {
        let moved = data.train(&paper_with(|o| o.set_rare_offset(offset)));
        let added = [2f64, 32.0, 40.0, 90.0].map(|size| offset * (size / unmoved).ln());
        let plain = data.residuals(&data.train(&paper())).into_iter().zip(added.iter().cycle());
        let expected = Vec::from_iter(plain.map(|(residual, added)| residual + added));
        let loaded = Model::from_bytes(&moved.to_bytes().unwrap()).unwrap();
        let compact = moved.compact().unwrap();
        for (model, tolerance) in [(&moved, 1e-9), (&loaded, 1e-9), (&compact, 1e-5)] {
            assert_close(&data.residuals(model), &expected, tolerance);
            let labels = expected.chunks(4).map(|residuals| first_least(residuals) as i64);
            assert_eq!(data.predict(model), Vec::from_iter(labels));
        }
    }
}

#[test]
fn an_imported_model_refuses_what_needs_samples() {
    let axes = Matrix::identity(4, 4);
    let axes = dpl::Samples::columns(&axes);
    let import = |options: &mut Options| Model::import(&axes, &axes, &[0, 1], options);
    assert_refused(import(Options::default().set_rank(1)), &["imported", "rank"]);
    assert_refused(import(Options::default().set_max_bytes(9999)), &["imported", "max_bytes"]);
}
