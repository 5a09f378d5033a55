//! The constant feature and unit length, applied alike in training and prediction.

use super::batch::Batch;
use super::samples::Samples;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, dot, scale, zeros};
use crate::settings::{Bias, Mapping};
use serde::{Deserialize, Serialize};

/// Samples that are not normalised must leave room for their squares and sums.
const MAX_UNNORMALIZED: f64 = 1e100;
/// The samples read at a time, so that they are still in cache when they are scaled.
const TOGETHER: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    pub normalize: bool,
    /// The constant feature's value, or 0 for none.
    pub bias: f64,
}

impl Scaling {
    /// Whatever depends on the data is measured on `source`.
    pub fn fit(asked: &Mapping, source: Option<&Batch>, job: Job) -> Result<Self> {
        let bias = match (asked.bias(), source) {
            (Bias::None, _) => 0.0,
            (Bias::Value(value), _) => value,
            (Bias::Auto, Some(source)) => rms_length(source.x, |i| source.weight(i), job)?,
            (Bias::Auto, None) => {
                let rule = "a number when training in batches, unless landmarks are given to measure it on";
                return Err(Error::setting("bias", Bias::Auto, rule));
            }
        };
        let normalize = asked.normalize();
        if bias > Self::limit(normalize) * 1e10 {
            return Err(Error::setting(
                "bias",
                bias,
                "at most 1e110 unless samples are normalized",
            ));
        }
        Ok(Self { normalize, bias })
    }

    /// The largest value that a sample may hold.
    pub fn limit(normalize: bool) -> f64 {
        if normalize { f64::MAX } else { MAX_UNNORMALIZED }
    }

    /// The length of a scaled sample of `n_features` features.
    pub fn rows(&self, n_features: usize) -> usize {
        n_features.saturating_add(usize::from(self.bias > 0.0))
    }

    /// Fills the columns of `out` with the chosen samples, scaled.
    pub fn apply(&self, x: &Samples, chosen: &[usize], out: &mut [f64]) {
        let rows = self.rows(x.n_features());
        for (chosen, out) in chosen.chunks(TOGETHER).zip(out.chunks_mut(TOGETHER * rows)) {
            x.gather(chosen, out, rows);
            for sample in out.chunks_mut(rows) {
                sample[x.n_features()..].fill(self.bias);
                if self.normalize {
                    let (_, length) = tame(sample);
                    scale(sample, if length > 0.0 { 1.0 / length } else { 0.0 });
                }
            }
        }
    }

    /// The chosen samples, scaled, as columns.
    pub fn points(&self, x: &Samples, chosen: &[usize], job: Job) -> Result<Block> {
        let mut points = Block::zeros(self.rows(x.n_features()), chosen.len(), job)?;
        self.apply(x, chosen, &mut points);
        Ok(points)
    }
}

/// Divides a sample by its largest value if its square would overflow or underflow.
/// Returns that divisor (or 1), and the sample's length after it.
fn tame(sample: &mut [f64]) -> (f64, f64) {
    let squared = dot(sample, sample);
    if (1e-250..1e250).contains(&squared) {
        return (1.0, squared.sqrt());
    }
    let largest = sample.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    sample.iter_mut().for_each(|value| *value /= largest);
    (largest, dot(sample, sample).sqrt())
}

/// The weighted root mean square length, or 1 if every sample is zero.
fn rms_length(x: &Samples, weight: impl Fn(usize) -> f64, job: Job) -> Result<f64> {
    let (n, p) = (x.n_samples(), x.n_features());
    let mut block = zeros(p, TOGETHER.min(n))?;
    // The sum of squares is kept as unit² · sum, so that it cannot overflow.
    let (mut unit, mut sum, mut total) = (f64::MIN_POSITIVE, 0.0, 0.0);
    for first in (0..n).step_by(TOGETHER) {
        job.poll()?;
        let chosen: Vec<usize> =
            (first..n.min(first + TOGETHER)).filter(|&i| weight(i) > 0.0).collect();
        x.gather(&chosen, block.as_mut_slice(), p);
        for (&i, sample) in chosen.iter().zip(block.as_mut_slice().chunks_mut(p)) {
            let (divisor, length) = tame(sample);
            if divisor > unit {
                (unit, sum) = (divisor, sum * (unit / divisor).powi(2));
            }
            sum += weight(i) * (length * (divisor / unit)).powi(2);
            total += weight(i);
        }
    }
    let length = unit * (sum / total).sqrt();
    Ok(if length > 0.0 { length.min(f64::MAX) } else { 1.0 })
}
