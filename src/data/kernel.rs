//! Kernels, as functions of inner products.

use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, Dense, add_multiple, decay, dot, vectorized};
use crate::settings::{Kernel, Mapping};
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
    pub fn fit(asked: &Mapping, points: &Block, weights: &[f64]) -> Result<Self> {
        let (kind, total) = (asked.kernel(), weights.iter().sum::<f64>());
        let (mut mean, mut length) = (memory::zeroed::<f64>(points.rows)?, 0.0);
        for (j, weight) in weights.iter().enumerate() {
            let (point, share) = (points.col(j), weight / total);
            add_multiple(&mut mean, share, point);
            length += share * dot(point, point);
        }
        let spread = match kind {
            // Not below the rounding error of a distance computed from inner products.
            Kernel::Rbf => (2.0 * (length - dot(&mean, &mean))).max(1e-10 * length),
            _ => length,
        };
        let spread = if spread > 1e-290 { spread } else { 1.0 };
        let (width, degree) = (asked.width.unwrap_or(1.0), asked.degree.unwrap_or(2));
        Ok(Self { kind, width, degree, spread })
    }

    /// Turns each x·y into k(x, y), given each x·x, and y·y.
    pub fn apply(&self, xy: &mut [f64], xx: &[f64], yy: f64) {
        let &Self { width, degree, spread, .. } = self;
        match self.kind {
            Kernel::Linear => {}
            Kernel::Polynomial => xy
                .iter_mut()
                .for_each(|xy| *xy = ((width + *xy / spread) / (width + 1.0)).powi(degree as i32)),
            Kernel::Rbf => vectorized(
                #[inline(always)]
                || {
                    let rate = (1.0 / spread / width).min(f64::MAX);
                    for (xy, xx) in xy.iter_mut().zip(xx) {
                        *xy = decay((xx + yy - 2.0 * *xy).max(0.0) * rate);
                    }
                },
            ),
        }
    }

    /// The kernel matrix of some points, from that of their inner products.
    pub fn matrix(&self, inner: &Block, job: Job) -> Result<Block> {
        let (n, squares) = (inner.rows, memory::collect(inner.diagonal())?);
        let mut kernel = Block::zeros(n, n, job)?;
        job.each(100.0 * (n * n) as f64, kernel.chunks_mut(64 * n).enumerate(), |(t, part), _| {
            for (column, j) in part.chunks_mut(n).zip(64 * t..) {
                column.copy_from_slice(inner.col(j));
                self.apply(column, &squares, squares[j]);
            }
            Ok(())
        })?;
        Ok(kernel)
    }
}
