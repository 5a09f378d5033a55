//! Scores and the temperature, from one candidate's held-out residuals.

use super::Folds;
use crate::model::{first_least, softmax};
use crate::{Result, memory};

pub struct HeldOut<'a> {
    folds: &'a Folds,
    /// K for each sample. Infinite for a class that its fold left with no training sample.
    residuals: Vec<f64>,
}

impl<'a> HeldOut<'a> {
    pub fn new(folds: &'a Folds) -> Result<Self> {
        let residuals = memory::collect(std::iter::repeat_n(
            f64::INFINITY,
            folds.members.len() * folds.classes.len(),
        ))?;
        Ok(Self { folds, residuals })
    }

    pub fn record(&mut self, sample: usize, class: usize, residual: f64) {
        self.residuals[sample * self.folds.classes.len() + class] = residual.max(0.0);
    }

    /// Each sample's residuals, true class and weight.
    fn samples(&self) -> impl Iterator<Item = (&[f64], usize, f64)> + Clone {
        let truth = self
            .folds
            .classes
            .iter()
            .enumerate()
            .flat_map(|(k, class)| class.clone().map(move |_| k));
        let rows = self.residuals.chunks(self.folds.classes.len());
        rows.zip(truth)
            .zip(&self.folds.weights)
            .map(|((residuals, k), &weight)| (residuals, k, weight))
    }

    pub fn accuracy(&self) -> f64 {
        let right = self
            .samples()
            .filter(|&(residuals, k, _)| first_least(residuals) == k && residuals[k].is_finite());
        right.map(|sample| sample.2).sum::<f64>() / self.folds.weights.iter().sum::<f64>()
    }

    /// The temperature of least log-loss, and that loss if any sample can tell.
    ///
    /// Folds without an error would drive T to 0. So, as in Platt scaling, one sample's worth of
    /// each target is spread evenly over the classes.
    pub fn calibrate(&self) -> (f64, Option<f64>) {
        let samples = self.samples().filter(|&(residuals, k, _)| residuals[k].is_finite());
        let total: f64 = samples.clone().map(|sample| sample.2).sum();
        let doubt = 1.0 / (total.max(self.folds.classes.len() as f64) + 2.0);
        let (mut target, mut spread) = (0.0, 0.0);
        for (residuals, k, weight) in samples.clone() {
            let (least, finite) =
                (residuals[first_least(residuals)], residuals.iter().filter(|r| r.is_finite()));
            let mean = finite.clone().map(|r| r - least).sum::<f64>() / finite.count() as f64;
            target += weight * ((1.0 - doubt) * (residuals[k] - least) + doubt * mean);
            spread += weight * mean / total;
        }
        if spread < 1e-290 {
            return (1.0, None);
        }

        let mut p = vec![0.0; self.folds.classes.len()];
        let mut mean_of = |temperature: f64, value: &dyn Fn(&[f64], &[f64], usize) -> f64| {
            let each = |(residuals, k, weight): (&[f64], usize, f64)| {
                p.copy_from_slice(residuals);
                softmax(&mut p, temperature);
                weight * value(&p, residuals, k)
            };
            samples.clone().map(each).sum::<f64>() / total
        };
        // The loss is convex in 1/T, and least where the expected residual meets the target's.
        let expected = |p: &[f64], residuals: &[f64], _| {
            let least = residuals[first_least(residuals)];
            p.iter().zip(residuals).filter(|(p, _)| **p > 0.0).map(|(p, r)| p * (r - least)).sum()
        };
        let (mut cold, mut hot) = (spread * 1e-5, spread * 1e3);
        for _ in 0..12 {
            let middle = cold.sqrt() * hot.sqrt();
            if mean_of(middle, &expected) > target / total { hot = middle } else { cold = middle }
        }
        let temperature = cold.sqrt() * hot.sqrt();
        (temperature, Some(mean_of(temperature, &|p, _, k| -p[k].max(1e-300).ln())))
    }
}
