//! Codes A together with A Q, which is costly for a large class and so is carried along.

use super::Problem;
use crate::Result;
use crate::job::Job;
use crate::linalg::{Dense, Matrix, View, owned, product, row_dots};

pub struct Codes {
    pub a: Matrix,
    pub aq: Matrix,
}

impl Codes {
    pub fn new(problem: &Problem, a: Matrix) -> Result<Self> {
        Ok(Self { aq: problem.times_q(&a)?, a })
    }

    /// `mixing` · A
    pub fn mixed(&self, mixing: View) -> Result<Self> {
        Ok(Self { a: product(mixing, self.a.v())?, aq: product(mixing, self.aq.v())? })
    }

    /// Row i times `factor(i)`.
    pub fn scaled(&self, factor: impl Fn(usize) -> f64) -> Result<Self> {
        let factors: Vec<f64> = (0..self.a.nrows()).map(factor).collect();
        Ok(Self { a: self.a.scaled(|i, _| factors[i])?, aq: self.aq.scaled(|i, _| factors[i])? })
    }

    pub fn penalty(&self) -> f64 {
        self.a.dot(&self.aq).max(0.0)
    }

    /// Each row's part of the penalty. (26) can cancel to nothing, so it has a floor.
    pub fn row_penalties(&self, problem: &Problem) -> impl Iterator<Item = f64> {
        let floor = 1e-20 * problem.tau;
        let rows = row_dots(&self.a, &self.aq).into_iter().zip(row_dots(&self.a, &self.a));
        rows.map(move |(penalty, size)| if penalty > 0.0 { penalty } else { floor * size })
    }

    /// Conjugate-gradient steps on a_i (d_i² I + Q) = d_i c_i, all rows at once.
    pub fn improved(mut self, problem: &Problem, c: &Matrix, d: &[f64], job: Job) -> Result<Self> {
        let ratios = |above: &[f64], below: &[f64]| -> Vec<f64> {
            above
                .iter()
                .zip(below)
                .map(|(above, &below)| if below > 0.0 { above / below } else { 0.0 })
                .collect()
        };
        let image =
            |codes: &Self| codes.a.scaled(|i, _| d[i] * d[i]).map(|scaled| scaled + &codes.aq);
        let mut residual = c.scaled(|i, _| d[i])? - image(&self)?;
        let (mut direction, mut size) = (owned(residual.v())?, row_dots(&residual, &residual));
        for _ in 0..(20.0 * problem.tau).sqrt().ceil().min(30.0) as usize {
            job.poll()?;
            let along = Self::new(problem, direction)?;
            let alpha = ratios(&size, &row_dots(&along.a, &image(&along)?));
            let step = along.scaled(|i| alpha[i])?;
            residual -= image(&step)?;
            self = Self { a: self.a + step.a, aq: self.aq + step.aq };

            let next_size = row_dots(&residual, &residual);
            let beta = ratios(&next_size, &size);
            (direction, size) = (along.a.scaled(|i, _| beta[i])? + &residual, next_size);
        }
        Ok(self)
    }
}
