//! Convergence as the paper's Remarks 1 to 3 describe it, optimality and the certificate. Each is
//! checked against the plain implementation in `oracle.rs`.

use crate::oracle::{self, Class, unit_columns};
use crate::support::{Data, assert_close, paper, paper_with, random};
use dpl::{Model, Options, Solver, Stop};

const SOLVERS: [Solver; 2] = [Solver::Optimal, Solver::Paper];

fn energy(model: &Model) -> f64 {
    *model.report().energy.last().unwrap()
}

fn rounds(solver: Solver, atoms: usize, rounds: usize) -> Options {
    paper_with(|o| {
        o.set_solver(solver).set_atoms(atoms)?.set_tolerance(0.0)?.set_max_iterations(rounds)
    })
}

#[test]
fn remark_1_the_energy_never_rises() {
    for (seed, solver) in (0..30).flat_map(|seed| SOLVERS.map(|solver| (seed, solver))) {
        let (data, atoms) = (Data::any(seed), 1 + seed as usize % 12);
        let report = data.train(&rounds(solver, atoms, 25)).report().clone();
        assert_eq!((report.energy.len(), report.stop), (25, Stop::RoundLimit));
        assert!(report.energy.is_sorted_by(|a, b| a >= b), "seed {seed}: {report:?}");
        // What is reported for a round is what the dictionaries of that round achieve.
        for round in [1, 2, 7] {
            let actual = oracle::energy(&data, &data.train(&rounds(solver, atoms, round)));
            assert!(actual <= report.energy[round - 1] * (1.0 + 1e-9), "seed {seed}");
            // The oracle takes the best codes, which Algorithm 1 does only in its next round.
            let floor = report.energy[if solver == Solver::Paper { round } else { round - 1 }];
            assert!(actual >= floor * (1.0 - 1e-9), "seed {seed}, {solver:?}");
        }
    }
}

#[test]
fn remark_2_no_step_of_the_paper_improves_the_limit() {
    for seed in 0..20 {
        let data = Data::any(seed);
        let model = data.train(&rounds(Solver::Optimal, 1 + seed as usize % 12, 400));
        assert_close(&[oracle::energy(&data, &model) / energy(&model)], &[1.0], 1e-9);
        for (class, d, p) in Class::all(&data, &model) {
            let a = class.best_a(&d, &p);
            assert!((class.best_p(&a) - &p).norm() <= 1e-7 * p.norm(), "seed {seed}");
            assert!(
                class.energy(&class.best_d(&a, &d), &p, &a)
                    >= class.energy(&d, &p, &a) * (1.0 - 1e-7),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn remark_3_the_variables_settle() {
    for seed in 0..20 {
        let mut options = rounds(Solver::Optimal, 1 + seed as usize % 12, 5000);
        let model = Data::any(seed).train(options.set_change_tolerance(1e-6).unwrap());
        assert_eq!(model.report().stop, Stop::Change, "seed {seed}");
        assert!(*model.report().change.last().unwrap() <= 1e-6);
    }
}

#[test]
fn a_round_of_algorithm_1_is_the_papers() {
    for seed in 0..20 {
        let data = Data::any(seed);
        let [before, after] = [3, 4].map(|count| data.train(&rounds(Solver::Paper, 3, count)));
        let earlier = data.train(&rounds(Solver::Paper, 3, 2));
        let mut change = [0.0f64; 3];
        let pairs = Class::all(&data, &before).into_iter().zip(Class::all(&data, &after));
        for (((class, d, p), (_, next_d, next_p)), (_, old_d, old_p)) in
            pairs.zip(Class::all(&data, &earlier))
        {
            let a = class.best_a(&d, &p);
            assert!((class.best_p(&a) - &next_p).norm() <= 1e-8 * next_p.norm(), "seed {seed}");
            let misfit = |d: crate::support::Matrix| (&class.own - d * &a).norm_squared();
            assert!(
                misfit(next_d.clone())
                    <= misfit(class.best_d(&a, &d)) + 1e-3 * class.own.norm_squared(),
                "seed {seed}"
            );
            let steps = [next_p - p, next_d - d, &a - class.best_a(&old_d, &old_p)];
            change.iter_mut().zip(steps).for_each(|(sum, step)| *sum += step.norm_squared());
        }
        assert_close(&[change.map(f64::sqrt).iter().sum()], &after.report().change[3..], 1e-7);
    }
}

#[test]
fn the_certificate_is_tight_and_never_above_an_energy_reached() {
    for seed in 0..20 {
        let data = Data::any(seed);
        let converged = data.train(&rounds(Solver::Optimal, 16, 300));
        assert!(
            converged.report().gap.unwrap() < 1e-6,
            "seed {seed}: {:?}",
            converged.report().gap
        );

        let mut reached = vec![
            oracle::energy(&data, &converged),
            oracle::energy(&data, &data.train(&rounds(Solver::Paper, 16, 200))),
        ];
        let plain = Class::all(&data, &converged).into_iter().map(|(class, d, _)| {
            let (mut d, mut a) =
                (unit_columns(&random(d.nrows(), 16, seed)), random(16, class.own.ncols(), seed));
            for _ in 0..3 {
                d = class.best_d(&a, &d);
                a = class.best_a(&d, &class.best_p(&a));
            }
            class.energy(&d, &class.best_p(&a), &a)
        });
        reached.push(plain.sum());
        for model in [data.train(&rounds(Solver::Optimal, 16, 1)), converged] {
            let bound = energy(&model) * (1.0 - model.report().gap.unwrap());
            assert!(reached.iter().all(|&energy| bound <= energy * (1.0 + 1e-9)), "seed {seed}");
        }
    }
}

#[test]
fn there_is_no_certificate_with_too_few_atoms_or_from_algorithm_1() {
    let data = Data::new(20, &[8, 3], 1);
    assert_eq!(data.train(&rounds(Solver::Optimal, 7, 5)).report().gap, None);
    assert_eq!(data.train(&rounds(Solver::Paper, 8, 5)).report().gap, None);
}

#[test]
fn only_algorithm_1_depends_on_the_seed() {
    let data = Data::any(3);
    let residuals =
        |solver, seed| data.residuals(&data.train(paper().set_solver(solver).set_seed(seed)));
    assert_eq!(residuals(Solver::Optimal, 1), residuals(Solver::Optimal, 2));
    assert_eq!(residuals(Solver::Paper, 1), residuals(Solver::Paper, 1));
    assert_ne!(residuals(Solver::Paper, 1), residuals(Solver::Paper, 2));
}
