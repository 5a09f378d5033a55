//! Scores and the calibration, from one candidate's held-out residuals.

use super::members::Members;
use crate::data::typical_size;
use crate::error::Result;
use crate::model::{BLANK, Calibration, Warning, first_least, softmax, typicality};
use crate::{job::Job, linalg::Block};

/// The largest part of a Brier score that is put down to noise.
const MOST_EXCUSED: f64 = 0.01;

pub struct HeldOut<'a> {
    pub members: &'a Members,
    /// A column for each member. Infinite for a class that was left with no training sample.
    pub residuals: Block,
    /// Each member's k(y, y).
    pub squared_lengths: Vec<f64>,
}

/// Weighted means over the members.
#[derive(Clone)]
pub struct Scores {
    pub accuracy: f64,
    pub log_loss: f64,
    pub brier: f64,
    pub calibration: Calibration,
    pub warning: Option<Warning>,
    /// Each member's share of the weight, and its Brier score.
    each: Vec<[f32; 2]>,
}

impl<'a> HeldOut<'a> {
    pub fn new(members: &'a Members, job: Job) -> Result<Self> {
        let mut residuals = Block::zeros(members.classes.len(), members.all.len(), job)?;
        residuals.fill(f64::INFINITY);
        Ok(Self { members, residuals, squared_lengths: vec![0.0; members.all.len()] })
    }

    /// Adds what the closed form says that a fold's other samples would have changed.
    pub fn correct(&mut self, by_fold: &Self, singly: &Self) {
        let changes =
            singly.residuals.iter().zip(&*by_fold.residuals).map(|(one, fold)| one - fold);
        for (residual, change) in
            self.residuals.iter_mut().zip(changes).filter(|(_, c)| c.is_finite())
        {
            *residual = (*residual + change).max(0.0);
        }
    }

    /// Each member's residuals and class.
    fn rows(&self) -> impl Iterator<Item = (&[f64], usize)> {
        self.residuals.chunks(self.residuals.rows).zip(self.members.iter().map(|(k, _)| k))
    }

    /// `value` of each member's residuals, class and probabilities, or 0 if its class was unknown.
    fn each(&self, temperature: f64, value: impl Fn(&[f64], usize, &[f64]) -> f64) -> Vec<f64> {
        let mut probabilities = vec![0.0; self.residuals.rows];
        let of = |(residuals, k): (&[f64], usize)| {
            probabilities.copy_from_slice(residuals);
            softmax(&mut probabilities, temperature);
            if residuals[k].is_finite() { value(residuals, k, &probabilities) } else { 0.0 }
        };
        self.rows().map(of).collect()
    }

    /// The members' weights, with 0 for those whose class was unknown.
    fn telling(&self) -> Vec<f64> {
        let weighed = self.rows().zip(&self.members.all);
        weighed
            .map(|((residuals, k), member)| member.weight * f64::from(residuals[k].is_finite()))
            .collect()
    }

    /// The T of (25) with the least log-loss.
    ///
    /// Samples without an error would drive T to 0. So, as in Platt scaling, one sample's worth of
    /// each target is spread evenly over the classes.
    fn temperature(&self) -> f64 {
        let expected = |r: &[f64], k: usize, p: &[f64]| {
            r.iter()
                .zip(p)
                .filter(|(r, _)| r.is_finite())
                .map(|(other, p)| p * (other - r[k]))
                .sum()
        };
        let mut weights = self.telling();
        let spread = typical_size(
            &self.each(f64::MAX, |r, _, p| expected(r, first_least(r), p)),
            &mut weights,
        );
        if spread.is_nan() || spread < 1e-290 {
            return 1.0;
        }
        // The loss is convex in 1/T, and least where the expected residual meets the target's.
        let at = |temperature| mean(&self.each(temperature, expected), &weights);
        let count = weights.iter().filter(|&&weight| weight > 0.0).count();
        let target = at(f64::MAX) / (count.max(self.residuals.rows) + 2) as f64;
        let (mut cold, mut hot) = (spread * 1e-5, spread * 1e3);
        for _ in 0..11 {
            let middle = cold.sqrt() * hot.sqrt();
            if at(middle) > target { hot = middle } else { cold = middle }
        }
        cold.sqrt() * hot.sqrt()
    }

    pub fn calibration(&self) -> Calibration {
        let samples = self.rows().zip(&self.squared_lengths).zip(&self.members.all);
        let typicalities = samples
            .map(|(((r, _), &yy), member)| if member.blank { BLANK } else { typicality(r, yy) });
        Calibration::new(self.temperature(), typicalities.zip(self.telling()).collect())
    }

    /// A member whose class was unknown counts as wrong, and is left out of the other scores.
    pub fn scores(&self) -> Scores {
        let (members, calibration, telling) = (self.members, self.calibration(), self.telling());
        let temperature = calibration.temperature;
        let weights = Vec::from_iter(members.all.iter().map(|member| member.weight));
        let right = Vec::from_iter(
            self.rows().map(|(r, k)| f64::from(r[k].is_finite() && first_least(r) == k)),
        );
        let brier = self
            .each(temperature, |_, k, p| p.iter().map(|p| p * p).sum::<f64>() + 1.0 - 2.0 * p[k]);

        let recall = |k: usize| {
            let own = members.classes[k].clone();
            (members.weight(k), mean(&right[own.clone()], &telling[own]))
        };
        let mut recalls =
            Vec::from_iter((0..members.classes.len()).map(recall).filter(|c| c.0 > 0.0));
        // A class that could never be recalled says nothing, unless it is the only other one.
        if recalls.iter().filter(|class| !class.1.is_nan()).count() > 1 {
            recalls.retain(|class| !class.1.is_nan());
        }
        recalls.iter_mut().for_each(|class| class.1 = class.1.max(0.0));
        let total: f64 = telling.iter().sum();
        Scores {
            accuracy: mean(&right, &weights),
            log_loss: mean(&self.each(temperature, |_, k, p| -p[k].ln()), &telling),
            brier: mean(&brier, &telling),
            calibration,
            warning: Warning::from_recalls(&recalls).filter(|_| recalls.len() > 1),
            each: telling
                .iter()
                .zip(brier)
                .map(|(w, brier)| [(w / total) as f32, brier as f32])
                .collect(),
        }
    }
}

fn mean(values: &[f64], weights: &[f64]) -> f64 {
    let present = values.iter().zip(weights).filter(|(_, w)| **w > 0.0);
    present.map(|(value, w)| value * w).sum::<f64>() / weights.iter().sum::<f64>()
}

impl Scores {
    /// Whether the Brier score is as good as that of `best`, on the same members, within noise:
    /// the standard error of the difference. On few samples that would excuse a real loss, so it
    /// is capped; and it is never less than a tenth of one wrong sample.
    pub fn matches(&self, best: &Self) -> bool {
        let (difference, pairs) = (self.brier - best.brier, self.each.iter().zip(&best.each));
        let variance =
            pairs.map(|(a, b)| (f64::from(a[0]) * (f64::from(a[1] - b[1]) - difference)).powi(2));
        let noise = variance.sum::<f64>().sqrt().min(MOST_EXCUSED * best.brier);
        difference <= noise.max(0.2 / self.each.len() as f64)
    }
}
