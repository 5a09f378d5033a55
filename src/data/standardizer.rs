//! Centring each feature and dividing it by its spread.

use super::batch::Batch;
use super::strays::{measure_without_strays, root_mean_square};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::Block;

/// A feature that varies by less than this fraction of its size counts as constant, since so little
/// may be rounding error.
const CONSTANT: f64 = 1e-14;
/// A fold or a subsample has another mean than the table whose gaps were filled. Its share of a rare
/// value is seldom off by more than this factor, unless too few samples have that value to matter.
const RESAMPLED: f64 = 3.0;
/// The features read at a time.
const TOGETHER: usize = 8;

pub struct Standardizer {
    pub center: Vec<f64>,
    /// One over the spread, or 0 for a constant feature.
    pub factor: Vec<f64>,
}

impl Standardizer {
    /// Measures the features, with their gaps taking the values `fill`.
    pub fn fit(source: &Batch, fill: Option<&[f64]>, job: Job) -> Result<Self> {
        let (present, p) = (memory::collect(source.present())?, source.x.n_features());
        let (n, weights) =
            (present.len(), memory::collect(present.iter().map(|&i| source.weight(i)))?);
        let parts =
            job.map(300.0 * n as f64 * p as f64, (0..p).step_by(TOGETHER), |first, job| {
                let features = source.x.features(first..p.min(first + TOGETHER));
                let mut values = Block::zeros(features.n_features(), n, job)?;
                let rows = values.rows;
                features.gather(&present, &mut values, rows);
                let measured = |j: usize| {
                    let gap = fill.map_or(0.0, |fill| fill[first + j]);
                    let own =
                        values[j..].iter().step_by(rows).map(|&x| if x.is_nan() { gap } else { x });
                    Ok(measure(&memory::collect(own)?, &weights))
                };
                (0..rows).map(measured).collect::<Result<Vec<_>>>()
            })?;
        let (center, mut factor): (Vec<_>, Vec<_>) = parts.into_iter().flatten().unzip();
        // A constant feature cannot tell classes apart, but a sample in which it differs is far
        // from ordinary. So one class takes the spread that the feature would have if a single
        // sample had differed by the constant's own size, or by 1 from a constant of 0.
        let root = weights.iter().sum::<f64>().max(1.0).sqrt();
        for (factor, center) in factor.iter_mut().zip(&center).filter(|_| source.unlabelled) {
            if *factor == 0.0 {
                *factor = root / if center.abs() > 1e-290 { center.abs() } else { 1.0 };
            }
        }
        Ok(Self { center, factor })
    }

    /// A constant feature comes back as its constant.
    pub fn undo(&self, sample: &mut [f64]) {
        for ((value, center), &factor) in sample.iter_mut().zip(&self.center).zip(&self.factor) {
            *value = center + if factor > 0.0 { *value / factor } else { 0.0 };
        }
    }
}

/// One feature's centre and factor. The values are halved first, so that no difference overflows.
fn measure(values: &[f64], weights: &[f64]) -> (f64, f64) {
    let (center, half) = measure_without_strays(&mut weights.to_vec(), |kept, distances| {
        let mean = half_mean(values, kept);
        distances
            .iter_mut()
            .zip(values)
            .for_each(|(distance, x)| *distance = (0.5 * x - mean).abs());
        let half = root_mean_square(distances, kept);
        if kept != weights && is_constant_with_filled_gaps(values, kept, weights) {
            distances.fill(0.0);
        }
        (2.0 * mean, half)
    });
    let varies = half > (CONSTANT * center.abs()).max(f64::MIN_POSITIVE);
    (center, if varies { 0.5 / half } else { 0.0 })
}

/// Half the weighted mean. It is measured from one of the values, so that a constant feature lies
/// exactly on it.
fn half_mean(values: &[f64], weights: &[f64]) -> f64 {
    let base = 0.5 * values[weights.iter().position(|&w| w > 0.0).unwrap_or(0)];
    let share = weights.iter().sum::<f64>().recip();
    base + values.iter().zip(weights).map(|(x, w)| w * share * (0.5 * x - base)).sum::<f64>()
}

/// Whether the `kept` samples have only two values: a constant, and the mean of `all` the samples
/// that do not have that second value. Filling gaps with the mean does this to a feature that is
/// nearly constant. Such samples count as alike, or else each rare value would pass for a stray.
fn is_constant_with_filled_gaps(values: &[f64], kept: &[f64], all: &[f64]) -> bool {
    let mut rest = values.iter().zip(kept).filter(|(_, w)| **w > 0.0).map(|(&x, _)| x);
    let Some(a) = rest.next() else { return false };
    let Some(b) = rest.find(|&x| x != a) else { return false };
    let fills = |filling: f64, constant: f64| {
        let known = values.iter().zip(all).map(|(&x, &w)| if x == filling { 0.0 } else { w });
        let mean = half_mean(values, &Vec::from_iter(known));
        let ratio = (mean - 0.5 * constant) / (0.5 * filling - 0.5 * constant);
        (RESAMPLED.recip()..=RESAMPLED).contains(&ratio)
    };
    rest.all(|x| x == a || x == b) && (fills(a, b) || fills(b, a))
}
