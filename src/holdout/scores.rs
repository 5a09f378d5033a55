//! Scores and the temperature, from one candidate's held-out residuals.

use super::folds::Folds;
use crate::error::Result;
use crate::model::{first_least, softmax};
use crate::{job::Job, linalg::Block};

pub struct HeldOut<'a> {
    pub folds: &'a Folds,
    /// A column for each member. Infinite for a class that its fold left with no training sample.
    pub residuals: Block,
}

impl<'a> HeldOut<'a> {
    pub fn new(folds: &'a Folds, job: Job) -> Result<Self> {
        let mut residuals = Block::zeros(folds.classes.len(), folds.members.len(), job)?;
        residuals.fill(f64::INFINITY);
        Ok(Self { folds, residuals })
    }

    /// The residuals, class and weight of each sample whose class had anything left to train on.
    fn telling(&self) -> impl Iterator<Item = (&[f64], usize, f64)> {
        let truth =
            self.folds.classes.iter().zip(0..).flat_map(|(class, k)| class.clone().map(move |_| k));
        let rows = self.residuals.chunks(self.residuals.rows).zip(truth).zip(&self.folds.weights);
        rows.map(|((row, k), &weight)| (row, k, weight)).filter(|(row, k, _)| row[*k].is_finite())
    }

    pub fn accuracy(&self) -> f64 {
        let right = self.telling().filter(|&(residuals, k, _)| first_least(residuals) == k);
        right.map(|sample| sample.2).sum::<f64>() / self.folds.weights.iter().sum::<f64>()
    }

    /// The weighted mean of `value`, given a sample's residuals, its class and its probabilities.
    fn mean(&self, temperature: f64, value: impl Fn(&[f64], usize, &[f64]) -> f64) -> f64 {
        let (mut probabilities, mut sum, mut total) = (vec![0.0; self.residuals.rows], 0.0, 0.0);
        for (residuals, k, weight) in self.telling() {
            probabilities.copy_from_slice(residuals);
            softmax(&mut probabilities, temperature);
            (sum, total) = (sum + weight * value(residuals, k, &probabilities), total + weight);
        }
        sum / total
    }

    /// The temperature of least log-loss, and that loss if any sample can tell.
    ///
    /// Folds without an error would drive T to 0. So, as in Platt scaling, one sample's worth of
    /// each target is spread evenly over the classes.
    pub fn calibrate(&self) -> (f64, Option<f64>) {
        let total: f64 = self.telling().map(|sample| sample.2).sum();
        let doubt = 1.0 / (total.max(self.folds.classes.len() as f64) + 2.0);
        let expected = |r: &[f64], k: usize, p: &[f64]| {
            r.iter()
                .zip(p)
                .filter(|(r, _)| r.is_finite())
                .map(|(other, p)| p * (other - r[k]))
                .sum()
        };
        let spread = self.mean(f64::MAX, |r, _, p| expected(r, first_least(r), p));
        if spread.is_nan() || spread < 1e-290 {
            return (1.0, None);
        }

        // The loss is convex in 1/T, and least where the expected residual meets the target's.
        let (target, mut cold, mut hot) =
            (doubt * self.mean(f64::MAX, expected), spread * 1e-5, spread * 1e3);
        for _ in 0..12 {
            let middle = cold.sqrt() * hot.sqrt();
            if self.mean(middle, expected) > target { hot = middle } else { cold = middle }
        }
        let temperature = cold.sqrt() * hot.sqrt();
        (temperature, Some(self.mean(temperature, |_, k, p| -p[k].ln())))
    }
}
