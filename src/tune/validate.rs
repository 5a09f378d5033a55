//! Held-out residuals of many candidates, from the kernel matrix alone.
//!
//! One inverse serves every fold (23) and every candidate with the same γ/λ (24).

use super::calibrate::HeldOut;
use super::candidates::same_space;
use super::{Folds, with};
use crate::data::{KernelFunction, Scaling};
use crate::job::Job;
use crate::linalg::{
    Cholesky, Dense, Matrix, View, columns, columns_mut, dot, from_fn, gram, mirror, product,
    subtract_product, zeros,
};
use crate::memory::Slab;
use crate::train::{Coupling, Problem, Span, Spectrum, solve};
use crate::{Candidate, Error, Options, Result, Samples, Settings};

/// Ranking candidates needs fewer digits of the energy than a certificate does.
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct Scored {
    pub candidate: Candidate,
    pub temperature: f64,
}

pub struct Validator<'a> {
    pub x: &'a Samples<'a>,
    pub folds: &'a Folds,
    pub options: &'a Options,
}

/// γ/λ, with λ = 0 taken as a limit.
fn ratio(candidate: &Candidate) -> f64 {
    (candidate.gamma / candidate.lambda).min(1e9)
}

fn submatrix(a: View, rows: &[usize], columns: &[usize]) -> Result<Matrix> {
    from_fn(rows.len(), columns.len(), |i, j| a[(rows[i], columns[j])])
}

impl Validator<'_> {
    /// The f64 values that scoring takes: shared, and for each thread.
    pub fn footprint(folds: &Folds, n_features: usize) -> (f64, f64) {
        let n = folds.members.len() as f64;
        let largest = folds.classes.iter().map(|class| class.len()).max().unwrap_or(0) as f64;
        (
            n * (n + n_features as f64),
            n * (3.0 * n + 8.0 * folds.classes.len() as f64) + 10.0 * largest * largest,
        )
    }

    pub fn score(&self, mut candidates: Vec<Candidate>, job: Job) -> Result<Vec<Scored>> {
        let key = |c: &Candidate| (c.bias, c.kernel, c.width, ratio(c));
        candidates.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        let (members, mut table) = (&self.folds.members, Vec::new());
        for alike in candidates.chunk_by(|a, b| a.bias == b.bias) {
            let share = |done: usize| done as f64 / candidates.len() as f64;
            let job = job.part(share(table.len()), share(table.len() + alike.len()));
            let scaling = Scaling { normalize: self.options.normalizes(), bias: alike[0].bias };
            let mut points = zeros(scaling.rows(self.x.n_features()), members.len())?;
            scaling.apply(self.x, members, points.as_mut_slice());
            let inner = gram(points.v(), job.part(0.0, 0.0))?;

            let groups =
                alike.chunk_by(|a, b| same_space(a, b) && ratio(b) <= ratio(a) * (1.0 + 1e-9));
            let flops =
                alike.len() as f64 * members.len() as f64 * (1e5 + (members.len() as f64).powi(2));
            let scored = job.map(flops, groups, |group, job| {
                match self.score_group(group, &points, &inner, job) {
                    Err(Error::Singular { .. }) => Ok(group
                        .iter()
                        .map(|&candidate| Scored { candidate, temperature: 1.0 })
                        .collect()),
                    scored => scored,
                }
            })?;
            table.extend(scored.into_iter().flatten());
        }
        Ok(table)
    }

    /// Scores candidates that share a kernel and a ratio ρ = γ/λ.
    fn score_group(
        &self,
        group: &[Candidate],
        points: &Matrix,
        inner: &Matrix,
        job: Job,
    ) -> Result<Vec<Scored>> {
        let (folds, n, rho) = (self.folds, inner.nrows(), ratio(&group[0]));
        let function = KernelFunction::new(
            group[0].kernel,
            group[0].width,
            self.options,
            points,
            &folds.weights,
        )?;
        let roots: Vec<f64> = folds.weights.iter().map(|weight| weight.sqrt()).collect();
        let mut kernel = Slab::new(n, n)?;
        for (j, column) in kernel.chunks_mut(n).enumerate() {
            job.poll()?;
            (j..n).for_each(|i| {
                column[i] =
                    roots[i] * roots[j] * function.eval(inner[(i, j)], inner[(i, i)], inner[(j, j)])
            });
        }
        mirror(columns_mut(&mut kernel, n));
        let kernel = columns(&kernel, n);
        let inverse = Cholesky::of(kernel, rho, job)?
            .ok_or(Error::Singular { setting: "gamma", value: rho })?
            .inverse(job)?;

        let mut results = group.iter().map(|_| HeldOut::new(folds)).collect::<Result<Vec<_>>>()?;
        for fold in 0..folds.count {
            self.hold_out(fold, group, kernel, columns(&inverse, n), &mut results, job)?;
        }
        let scored = |(candidate, held_out): (&Candidate, HeldOut)| {
            job.poll()?;
            let (temperature, log_loss) = held_out.calibrate();
            Ok(Scored {
                candidate: Candidate {
                    accuracy: Some(held_out.accuracy()),
                    log_loss,
                    ..*candidate
                },
                temperature,
            })
        };
        group.iter().zip(results).map(scored).collect()
    }

    /// Trains each candidate without one fold, and records that fold's residuals.
    fn hold_out(
        &self,
        fold: usize,
        group: &[Candidate],
        kernel: View,
        w: View,
        results: &mut [HeldOut],
        job: Job,
    ) -> Result<()> {
        let (folds, rho) = (self.folds, ratio(&group[0]));
        let held: Vec<usize> = (0..kernel.nrows()).filter(|&i| folds.fold[i] == fold).collect();
        let factor = Cholesky::of(submatrix(w, &held, &held)?.v(), 0.0, job)?
            .ok_or(Error::Singular { setting: "gamma", value: rho })?;
        let mut classes = Vec::new();
        for (k, class) in folds.classes.iter().enumerate() {
            let own: Vec<usize> = class.clone().filter(|&i| folds.fold[i] != fold).collect();
            if !own.is_empty() {
                classes.push((k, Span::from_gram(submatrix(kernel, &own, &own)?)?, own));
            }
        }
        let rank = classes.iter().map(|(_, span, _)| span.rank()).max().unwrap_or(0);
        let tolerance = self.options.tolerance.unwrap_or(TOLERANCE);
        let settings: Vec<Settings> = group
            .iter()
            .map(|candidate| Settings { tolerance, ..with(self.options, candidate).settings(rank) })
            .collect();

        for (k, span, own) in &classes {
            // (23): the training samples' own inverse, and Yᵀy for the held-out samples y.
            let (mut z, mut complement) = (submatrix(w, &held, own)?, submatrix(w, own, own)?);
            factor.forward(z.v_mut());
            subtract_product(complement.v_mut(), z.t(), z.v());
            factor.backward(z.v_mut());
            let spectrum =
                Spectrum::new(span, Coupling::Complement(complement * rho), 1.0, rho, job)?;
            let yy = -product(spectrum.basis.t(), z.t())?;
            let uy = span.project(submatrix(kernel, own, &held)?.v())?;

            for (settings, result) in settings.iter().zip(&mut *results) {
                let problem = Problem::new(&spectrum, settings.tau, settings.gamma / rho)?; // (24)
                let (solution, _) = solve(&problem, None, settings, classes.len(), job)?;
                let codes = product(solution.a.scaled(|_, j| problem.g[j])?.v(), yy.v())?;
                let image = product(solution.d.v(), codes.v())?;
                for (j, &i) in held.iter().enumerate() {
                    let residual = kernel[(i, i)] + dot(image.col(j), image.col(j))
                        - 2.0 * dot(image.col(j), uy.col(j)); // (20)
                    result.record(i, *k, residual / folds.weights[i]);
                }
            }
        }
        Ok(())
    }
}
