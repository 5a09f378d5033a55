//! The samples that a kernel compares every other with.

use super::kernel::KernelFunction;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, Dense, columns, columns_mut, dot, multiply, multiply_widened, scale};

pub struct Landmarks {
    pub function: KernelFunction,
    pub points: Points,
    squared_lengths: Vec<f64>,
}

/// Scaled samples, as columns.
pub enum Points {
    Double(Block),
    /// In a compact model. They are times `unit`, so that f32 neither overflows nor underflows.
    Single(Block<f32>),
}

/// Where a landmark came from.
#[derive(Clone, Copy)]
pub struct Source {
    /// Its position among the landmarks before any was dropped.
    pub place: i64,
    /// The class that it is a sample of, if that is known.
    pub owner: Option<i64>,
}

impl Source {
    pub fn all(owners: impl Iterator<Item = Option<i64>>) -> Vec<Self> {
        owners.zip(0..).map(|(owner, place)| Self { place, owner }).collect()
    }
}

pub fn squares(values: &[f64], rows: usize) -> Vec<f64> {
    values.chunks(rows).map(|y| dot(y, y)).collect()
}

fn unit(function: &KernelFunction) -> f64 {
    function.spread.sqrt().recip()
}

impl Landmarks {
    pub fn new(function: KernelFunction, points: Points) -> Self {
        let square = |y: &[f32]| y.iter().map(|&x| (f64::from(x) / unit(&function)).powi(2)).sum();
        let squared_lengths = match &points {
            Points::Double(points) => squares(points, points.rows),
            Points::Single(points) => points.chunks(points.rows).map(square).collect(),
        };
        Self { function, points, squared_lengths }
    }

    pub fn count(&self) -> usize {
        self.squared_lengths.len()
    }

    /// Fills the columns of `out` with k(landmarks, y) for each scaled sample, and returns k(y, y).
    pub fn compare(&self, scaled: &Block, out: &mut [f64]) -> Result<Vec<f64>> {
        let (function, xx) = (&self.function, &self.squared_lengths);
        match &self.points {
            Points::Double(points) => multiply(columns_mut(out, xx.len()), points.t(), scaled.v()),
            Points::Single(points) => {
                multiply_widened(
                    columns_mut(out, xx.len()),
                    columns(points, points.rows),
                    scaled.v(),
                )?;
                scale(out, unit(function).recip());
            }
        }
        let mut own = squares(scaled, scaled.rows);
        for (column, own) in out.chunks_mut(xx.len()).zip(&mut own) {
            let yy = *own;
            function.apply(column, xx, yy);
            function.apply(std::slice::from_mut(own), &[yy], yy);
        }
        Ok(own)
    }

    /// The same landmarks in double precision, if they are not that already.
    pub fn widened(&self, job: Job) -> Result<Option<Self>> {
        let Points::Single(single) = &self.points else { return Ok(None) };
        let (mut wide, unit) =
            (Block::zeros(single.rows, single.columns, job)?, unit(&self.function));
        wide.iter_mut().zip(single.iter()).for_each(|(out, &value)| *out = f64::from(value) / unit);
        Ok(Some(Self::new(self.function, Points::Double(wide))))
    }

    /// The points, unless they are a compact model's.
    pub fn exact(&self) -> Option<&Block> {
        if let Points::Double(points) = &self.points { Some(points) } else { None }
    }

    /// The same landmarks in single precision, if they are not that already.
    pub fn narrowed(&self, job: Job) -> Result<Option<Self>> {
        let Some(points) = self.exact() else { return Ok(None) };
        let (mut single, unit) =
            (Block::zeros(points.rows, points.columns, job)?, unit(&self.function));
        single.iter_mut().zip(points.iter()).for_each(|(out, value)| *out = (value * unit) as f32);
        if !single.iter().all(|value: &f32| value.is_finite()) {
            return Err(Error::Unsupported(
                "a landmark is too far from the others for single precision",
            ));
        }
        Ok(Some(Self::new(self.function, Points::Single(single))))
    }
}
