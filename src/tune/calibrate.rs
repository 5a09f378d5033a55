//! Scores and the temperature, from one candidate's held-out residuals.

use super::Folds;
use crate::model::first_least;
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
    fn samples(&self) -> impl Iterator<Item = (&[f64], usize, f64)> {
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
        let right = self.telling().filter(|&(residuals, k, _)| first_least(residuals) == k);
        right.map(|sample| sample.2).sum::<f64>() / self.folds.weights.iter().sum::<f64>()
    }

    /// The temperature of least log-loss, and that loss if any sample can tell.
    ///
    /// Folds without an error would drive T to 0. So, as in Platt scaling, one sample's worth of
    /// each target is spread evenly over the classes.
    pub fn calibrate(&self) -> (f64, Option<f64>) {
        let total: f64 = self.telling().map(|sample| sample.2).sum();
        let doubt = 1.0 / (total.max(self.folds.classes.len() as f64) + 2.0);
        let (mut target, mut spread) = (0.0, 0.0);
        for (residuals, k, weight) in self.telling() {
            let (least, finite) =
                (residuals[first_least(residuals)], residuals.iter().filter(|r| r.is_finite()));
            let mean = finite.clone().map(|r| r - least).sum::<f64>() / finite.count() as f64;
            target += weight * ((1.0 - doubt) * (residuals[k] - least) + doubt * mean);
            spread += weight * mean / total;
        }
        if spread < 1e-290 {
            return (1.0, None);
        }

        // The loss is convex in 1/T, and least where the expected residual meets the target's.
        let (mut cold, mut hot) = (spread * 1e-5, spread * 1e3);
        for _ in 0..12 {
            let middle = cold.sqrt() * hot.sqrt();
            if self.sums_at(middle).0 > target { hot = middle } else { cold = middle }
        }
        let temperature = cold.sqrt() * hot.sqrt();
        (temperature, Some(self.sums_at(temperature).1 / total))
    }

    /// The samples whose own class had anything left to train on.
    fn telling(&self) -> impl Iterator<Item = (&[f64], usize, f64)> {
        self.samples().filter(|&(residuals, k, _)| residuals[k].is_finite())
    }

    /// Weighted sums, under (25), of the expected residual above the least and of the log-loss.
    fn sums_at(&self, temperature: f64) -> (f64, f64) {
        let (mut expected, mut loss) = (0.0, 0.0);
        for (residuals, k, weight) in self.telling() {
            let least = residuals[first_least(residuals)];
            let (mut mass, mut moment) = (0.0, 0.0);
            for excess in residuals.iter().map(|r| r - least).filter(|&x| x < 30.0 * temperature) {
                let odds = (-excess / temperature).exp();
                (mass, moment) = (mass + odds, moment + odds * excess);
            }
            expected += weight * moment / mass;
            loss += weight * ((residuals[k] - least) / temperature + f64::ln(mass));
        }
        (expected, loss)
    }
}
