//! Kernels, as functions of inner products.

use crate::linalg::{Dense, Matrix, dot};
use crate::{Kernel, Options, Result, memory};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelFunction {
    pub kind: Kernel,
    pub width: f64,
    pub degree: usize,
    /// What the width is relative to: the mean squared distance (RBF) or length (polynomial).
    pub spread: f64,
}

impl KernelFunction {
    /// Measures the spread on the columns of `points`.
    pub fn new(
        kind: Kernel,
        width: Option<f64>,
        options: &Options,
        points: &Matrix,
        weights: &[f64],
    ) -> Result<Self> {
        let total: f64 = weights.iter().sum();
        let (mut mean, mut length) = (memory::zeroed::<f64>(points.nrows())?, 0.0);
        for (j, weight) in weights.iter().enumerate() {
            let (point, share) = (points.col(j), weight / total);
            mean.iter_mut().zip(point).for_each(|(mean, value)| *mean += share * value);
            length += share * dot(point, point);
        }
        let spread = match kind {
            // Not below the rounding error of a distance computed from inner products.
            Kernel::Rbf => (2.0 * (length - dot(&mean, &mean))).max(1e-10 * length),
            _ => length,
        };
        let spread = if spread > 1e-290 { spread } else { 1.0 };
        Ok(Self { kind, width: width.unwrap_or(1.0), degree: options.degree.unwrap_or(2), spread })
    }

    /// k(x, y) from x·y, x·x and y·y.
    #[inline]
    pub fn eval(&self, xy: f64, xx: f64, yy: f64) -> f64 {
        match self.kind {
            Kernel::Linear => xy,
            Kernel::Polynomial => {
                ((self.width + xy / self.spread) / (self.width + 1.0)).powi(self.degree as i32)
            }
            // The cut-off keeps subnormal numbers, which are slow, out of later products.
            Kernel::Rbf => match (xx + yy - 2.0 * xy).max(0.0) / self.spread / self.width {
                distance if distance < 60.0 => (-distance).exp(),
                _ => 0.0,
            },
        }
    }
}
