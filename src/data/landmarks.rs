//! Landmarks: the points that a kernel model compares every sample with.

use super::kernel::KernelFunction;
use crate::error::Result;
use crate::job::memory;
use crate::linalg::{Block, Dense, columns_mut, dot, multiply};
use std::sync::Arc;

pub struct Landmarks {
    pub function: KernelFunction,
    pub points: Points,
    /// The squared length of each point in `Points::Double`. A small model keeps its own.
    squared_lengths: Vec<f64>,
}

/// Scaled samples, as columns.
pub enum Points {
    Double(Block),
    /// The rounded landmarks of a small model, which stay in the bytes of its file.
    Rounded(Arc<dpl_eval::Model<'static>>),
}

pub fn squares(values: &[f64], rows: usize) -> Vec<f64> {
    values.chunks(rows).map(|y| dot(y, y)).collect()
}

impl Landmarks {
    pub fn new(function: KernelFunction, points: Points) -> Self {
        let squared_lengths = match &points {
            Points::Double(points) => squares(points, points.rows),
            Points::Rounded(_) => Vec::new(),
        };
        Self { function, points, squared_lengths }
    }

    pub fn count(&self) -> usize {
        self.squared_lengths().len()
    }

    pub fn squared_lengths(&self) -> &[f64] {
        self.rounded().map_or(&self.squared_lengths, |all| all.squared_lengths())
    }

    /// Writes one point in double precision, however it is stored.
    pub fn copy_point(&self, index: usize, out: &mut [f64]) {
        self.exact().iter().for_each(|points| out.copy_from_slice(points.col(index)));
        self.rounded().iter().for_each(|all| all.widen(index, out));
    }

    /// The points, unless they are a small model's.
    pub fn exact(&self) -> Option<&Block> {
        if let Points::Double(points) = &self.points { Some(points) } else { None }
    }

    fn rounded(&self) -> Option<dpl_eval::Landmarks<'_>> {
        if let Points::Rounded(model) = &self.points { model.landmarks() } else { None }
    }

    /// Fills the columns of `out` with κ(landmarks, y) for each scaled sample, and returns κ(y, y).
    pub fn compare(&self, scaled: &Block, out: &mut [f64]) -> Result<Vec<f64>> {
        let (function, xx) = (&self.function, &self.squared_lengths);
        let mut own = memory::zeroed(scaled.columns)?;
        if let Some(points) = self.exact() {
            multiply(columns_mut(out, xx.len()), points.t(), scaled.v());
            let samples = out.chunks_mut(xx.len()).zip(squares(scaled, scaled.rows));
            for ((column, yy), own) in samples.zip(&mut own) {
                function.apply(column, xx, yy);
                *own = function.squared_length(yy);
            }
        }
        self.rounded().into_iter().try_for_each(|all| all.compare(scaled, out, &mut own))?;
        Ok(own)
    }
}
