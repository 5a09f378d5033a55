//! Fitting the temperature (35), and the offset for classes of unequal size (24), to held-out
//! residuals by maximum likelihood.
//!
//! The loss is convex in 1/θ and o/θ, so Newton's method finds both in a few passes.

use crate::data::typical_size;
use crate::model::{first_least, softmax_about};
use crate::settings::MAX_OFFSET;

/// The range of 1/θ, in units of a typical sample's lead of the best class over the average one.
const SHARPNESS: (f64, f64) = (1e-3, 1e5);
/// The fit stops when a step would lower the mean loss by less than this.
const SETTLED: f64 = 1e-7;
/// The standard deviation of the offset's prior. A class explains about n / (n + c) of its own new
/// samples, which grows by at most a quarter for each factor of e in its size n.
const USUAL_OFFSET: f64 = 0.25;
const MOST_PASSES: usize = 50;

/// One held-out sample.
#[derive(Clone, Copy)]
pub struct Observation<'a> {
    /// Its residual for each class, which is infinite for a class that the model lacked.
    pub residuals: &'a [f64],
    pub class: usize,
    /// κ(y, y)
    pub squared_length: f64,
    /// What an offset of 1 gives each class. It is empty if no offset is to be fitted.
    pub offsets: &'a [f64],
}

/// The mean loss at one point, with its gradient and its Hessian's three entries.
#[derive(Clone, Copy, Default)]
struct Slope {
    loss: f64,
    gradient: [f64; 2],
    hessian: [f64; 3],
}

/// The temperature and the offset with the least weighted log-loss. The offset is then drawn towards
/// 0 as far as it is uncertain.
pub fn fit(samples: &[Observation], mut weights: Vec<f64>) -> (f64, f64) {
    let lead = |(sample, &weight): (&Observation, &f64)| {
        let finite = sample.residuals.iter().filter(|r| r.is_finite());
        let least = sample.residuals[first_least(sample.residuals)];
        let sum: f64 = finite.clone().map(|r| r - least).sum();
        if weight > 0.0 { sum / finite.count() as f64 } else { 0.0 }
    };
    let unit = typical_size(&Vec::from_iter(samples.iter().zip(&weights).map(lead)), &mut weights);
    if unit.is_nan() || unit < 1e-290 {
        return (1.0, 0.0);
    }
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);

    // The point is 1/θ and o/θ, in that unit. A step that fails is halved.
    let mut at = [3.0, 0.0];
    let (mut here, mut reach) = (slope(samples, &weights, unit, at), 1.0);
    for _ in 0..MOST_PASSES {
        let step = here.newton_step().map(|along| reach * along);
        let sharpness = (at[0] + step[0]).clamp(SHARPNESS.0, SHARPNESS.1);
        let next =
            [sharpness, (at[1] + step[1]).clamp(-MAX_OFFSET * sharpness, MAX_OFFSET * sharpness)];
        let hoped = -(here.gradient[0] * step[0] + here.gradient[1] * step[1]);
        if next == at || !hoped.is_finite() || hoped < SETTLED {
            break;
        }
        let there = slope(samples, &weights, unit, next);
        (at, here, reach) =
            if there.loss < here.loss { (next, there, 1.0) } else { (at, here, 0.5 * reach) };
    }
    let offset = (at[1] / at[0]).clamp(-MAX_OFFSET, MAX_OFFSET);

    // The offset's variance, from the curvature of the loss. Classes of nearly equal size leave it
    // wide open, and a wild value would ruin a model whose classes differ more.
    let ([aa, ab, bb], count) = (here.hessian, weights.iter().map(|w| w * w).sum::<f64>().recip());
    let variance = (aa + 2.0 * offset * ab + offset * offset * bb)
        / (aa * bb - ab * ab)
        / (count * at[0] * at[0]);
    let trust = if variance >= 0.0 {
        USUAL_OFFSET.powi(2) / (USUAL_OFFSET.powi(2) + variance)
    } else {
        1.0
    };
    (unit / at[0], trust * offset)
}

impl Slope {
    fn newton_step(&self) -> [f64; 2] {
        let ([a, b], [aa, ab, bb]) = (self.gradient, self.hessian);
        let determinant = aa * bb - ab * ab;
        if determinant > 1e-14 * aa * bb {
            [(ab * b - bb * a) / determinant, (ab * a - aa * b) / determinant]
        } else {
            [-a / aa, 0.0]
        }
    }
}

/// Samples that are all classified right would drive θ to 0. So, as in Platt scaling, one sample's
/// worth of each target is spread evenly over the classes.
fn slope(samples: &[Observation], weights: &[f64], unit: f64, [a, b]: [f64; 2]) -> Slope {
    let classes = samples[0].residuals.len();
    let spread = 1.0 / (weights.iter().filter(|&&w| w > 0.0).count().max(classes) + 2) as f64;
    let (mut sum, mut p, mut terms) = (Slope::default(), Vec::new(), Vec::new());
    for (sample, &weight) in samples.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
        // Both terms are measured from the sample's own class.
        let &Observation { residuals, class, squared_length, offsets } = sample;
        let offset = |k: usize| offsets.get(k).map_or(0.0, |own| own - offsets[class]);
        let (per_unit, length) = (unit.recip(), squared_length / unit);
        terms.clear();
        terms.extend(
            (0..classes)
                .filter(|&k| residuals[k].is_finite())
                .map(|k| [(residuals[k] - residuals[class]) * per_unit, offset(k) * length]),
        );
        p.clear();
        p.extend(terms.iter().map(|[r, u]| a * r + b * u));
        let best = first_least(&p);
        let least = p[best];
        softmax_about(&mut p, best, 1.0);

        let (mut target, mut mean, mut square) = ([0.0; 2], [0.0; 2], [0.0; 3]);
        for (&[r, u], &p) in terms.iter().zip(&p) {
            target = [target[0] + r, target[1] + u];
            mean = [mean[0] + p * r, mean[1] + p * u];
            square = [square[0] + p * r * r, square[1] + p * r * u, square[2] + p * u * u];
        }
        let target = target.map(|sum| spread * sum / terms.len() as f64);
        sum.loss += weight * (a * target[0] + b * target[1] - least - p[best].ln());
        (0..2).for_each(|i| sum.gradient[i] += weight * (target[i] - mean[i]));
        (0..3).for_each(|i| {
            sum.hessian[i] += weight * (square[i] - mean[i / 2] * mean[i.div_ceil(2)])
        });
    }
    sum
}
