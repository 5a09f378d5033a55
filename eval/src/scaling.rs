//! The first step of the feature map, which is the same in training and in prediction.

use crate::simd::sqrt;
use crate::vector::dot;

/// The largest value in a sample that is not scaled to unit length. It leaves room for squares
/// and their sums.
pub const MAX_UNNORMALIZED: f64 = 1e100;

/// What is done to a sample, in this order. An empty list skips its step.
#[derive(Clone, Copy)]
pub struct Scaling<'a> {
    /// The value that each feature takes where it is NaN.
    pub fill: &'a [f64],
    /// Standardising subtracts this from each feature,
    pub center: &'a [f64],
    /// and then multiplies the feature by this.
    pub factor: &'a [f64],
    /// The value of a constant feature to append, or 0 for none.
    pub bias: f64,
    /// Whether the sample is scaled to unit length.
    pub normalize: bool,
    /// A point that is subtracted under the RBF kernel, so that distances do not cancel.
    pub origin: &'a [f64],
}

impl Scaling<'_> {
    /// The largest value that a sample may hold.
    pub fn limit(&self) -> f64 {
        if self.normalize || !self.factor.is_empty() { f64::MAX } else { MAX_UNNORMALIZED }
    }

    /// Whether every value of a sample is within that limit, or is a gap that will be filled.
    pub fn accepts(&self, sample: &[f64]) -> bool {
        let (limit, fills) = (self.limit(), !self.fill.is_empty());
        sample.iter().fold(true, |all, x| all & ((x.abs() <= limit) | (fills & x.is_nan())))
    }

    /// Scales a sample in place. With a bias, `sample` ends in a spare entry for it.
    #[inline(always)]
    pub fn apply(&self, sample: &mut [f64]) {
        for (value, &fill) in sample.iter_mut().zip(self.fill) {
            *value = if value.is_nan() { fill } else { *value };
        }
        // Halving keeps the difference finite, and the clamp bounds it however far out a value is.
        for ((value, center), factor) in sample.iter_mut().zip(self.center).zip(self.factor) {
            let standard = (0.5 * *value - 0.5 * center) * factor * 2.0;
            *value = standard.clamp(-MAX_UNNORMALIZED, MAX_UNNORMALIZED);
        }
        if let Some(last) = sample.last_mut().filter(|_| self.bias > 0.0) {
            *last = self.bias;
        }
        if self.normalize {
            let (_, length) = tame(sample);
            let factor = if length > 0.0 { 1.0 / length } else { 0.0 };
            sample.iter_mut().for_each(|value| *value *= factor);
        }
        sample.iter_mut().zip(self.origin).for_each(|(value, origin)| *value -= origin);
    }
}

/// Divides a sample by its largest value if its squared length would overflow or underflow.
/// Returns that divisor (or 1), and the sample's length after the division.
#[inline(always)]
pub fn tame(sample: &mut [f64]) -> (f64, f64) {
    let squared = dot(sample, sample);
    if (1e-250..1e250).contains(&squared) { (1.0, sqrt(squared)) } else { rescale(sample) }
}

#[cold]
fn rescale(sample: &mut [f64]) -> (f64, f64) {
    let largest = sample.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    sample.iter_mut().for_each(|value| *value /= largest);
    (largest, sqrt(dot(sample, sample)))
}
