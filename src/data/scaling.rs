//! The constant feature and unit length, applied alike in training and prediction.

use super::{Batch, Samples};
use crate::job::Job;
use crate::linalg::{dot, zeros};
use crate::{Bias, Error, Options, Result};
use serde::{Deserialize, Serialize};

/// Samples that are not normalised must leave room for their squares and sums.
const MAX_UNNORMALIZED: f64 = 1e100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    pub normalize: bool,
    /// The constant feature's value, or 0 for none.
    pub bias: f64,
}

impl Scaling {
    /// `Bias::Auto` is measured on the landmarks if they are given, or else on `batch`.
    pub fn new(options: &Options, bias: Bias, batch: Option<&Batch>, job: Job) -> Result<Self> {
        let bias = match (bias, &options.landmark_samples, batch) {
            (Bias::None, ..) => 0.0,
            (Bias::Value(value), ..) => value,
            (Bias::Auto, Some(given), _) => rms_length(&Samples::columns(given), |_| 1.0, job)?,
            (Bias::Auto, None, Some(batch)) => rms_length(batch.x, |i| batch.weight(i), job)?,
            (Bias::Auto, None, None) => {
                let rule = "a number when training in batches, unless landmarks are given to measure it on";
                return Err(Error::setting("bias", bias, rule));
            }
        };
        let normalize = options.normalizes();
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
        x.gather(chosen, out, rows);
        for sample in out.chunks_mut(rows) {
            sample[x.n_features()..].fill(self.bias);
            if self.normalize {
                let (_, length) = tame(sample);
                let factor = if length > 0.0 { 1.0 / length } else { 0.0 };
                sample.iter_mut().for_each(|value| *value *= factor);
            }
        }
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
    const TOGETHER: usize = 16;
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
