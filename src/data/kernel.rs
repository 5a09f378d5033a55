//! Kernels, as functions of inner products.

use super::strays::{measure_without_strays, root_mean_square};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, Dense, add_multiple, dot, vectorized};
use crate::settings::{Kernel, Mapping};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelFunction {
    pub kind: Kernel,
    pub width: f64,
    pub degree: usize,
    /// What the width is relative to: the mean squared distance (RBF) or length (polynomial).
    pub spread: f64,
    /// The fewest samples that each landmark is the mean of. `None` if the caller gave them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub samples_per_landmark: Option<usize>,
}

impl KernelFunction {
    /// Measures the spread on the columns of `points`, and sets the weights of strays to zero.
    /// Under RBF it also moves the points' mean to the origin, and returns where that was.
    pub fn fit(
        asked: &Mapping,
        points: &mut Block,
        weights: &mut [f64],
    ) -> (Self, Option<Arc<[f64]>>) {
        let (kind, rows) = (asked.kernel(), points.rows);
        let (radius, mean) = measure_without_strays(weights, |weights, distances| {
            let (mut mean, total) = (vec![0.0; rows], weights.iter().sum::<f64>());
            for (point, weight) in points.chunks(rows).zip(weights).filter(|_| kind == Kernel::Rbf)
            {
                add_multiple(&mut mean, weight / total, point);
            }
            for (point, distance) in points.chunks(rows).zip(&mut *distances) {
                let mut offset = point.to_vec();
                add_multiple(&mut offset, -1.0, &mean);
                *distance = dot(&offset, &offset).sqrt();
            }
            (root_mean_square(distances, weights), mean)
        });
        points.chunks_mut(rows).for_each(|point| add_multiple(point, -1.0, &mean));
        let spread = match kind {
            // The spread is never taken to be less than the rounding error of the points
            // themselves.
            Kernel::Rbf => (2.0 * radius * radius).max(1e-26 * dot(&mean, &mean)),
            _ => radius * radius,
        };
        let spread = if spread > 1e-306 { spread } else { 1.0 };
        let (width, degree) = (asked.width.unwrap_or(1.0), asked.degree.unwrap_or(2));
        let samples_per_landmark = Some(asked.samples_per_landmark());
        (
            Self { kind, width, degree, spread, samples_per_landmark },
            (kind == Kernel::Rbf).then(|| mean.into()),
        )
    }

    /// Turns each x·y into κ(x, y), given each x·x, and y·y.
    pub fn apply(&self, xy: &mut [f64], xx: &[f64], yy: f64) {
        if self.kind != Kernel::Linear {
            vectorized(
                #[inline(always)]
                || self.formula().apply(xy, xx, yy),
            );
        }
    }

    /// κ(y, y), from y·y.
    pub fn squared_length(&self, yy: f64) -> f64 {
        if self.kind == Kernel::Linear { yy } else { self.formula().squared_length(yy) }
    }

    pub(super) fn formula(&self) -> dpl_eval::kernel::Kernel {
        let &Self { kind, width, degree, spread, .. } = self;
        let degree = (kind == Kernel::Polynomial).then_some(degree);
        dpl_eval::kernel::Kernel { degree, width, spread }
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
