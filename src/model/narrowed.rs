//! Samples in single precision, as a screen multiplies them.

use crate::data::Inputs;
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, dot, vectorized};

/// The partial sums in the product of one row and one sample.
pub const LANES: usize = 32;

/// Samples in f32, less their components along the screen's direction, and then at unit length.
pub struct Narrowed {
    pub values: Block<f32>,
    /// What each sample was divided by.
    pub units: Vec<f64>,
    /// Each sample's component along the direction.
    pub along: Vec<f64>,
    /// Each κ(y, y).
    pub squared_lengths: Vec<f64>,
    /// For rough kernel values: the length that each sample's error is within. Otherwise empty.
    errors: Vec<f64>,
}

impl Narrowed {
    /// There must be at least one sample. The direction may be empty.
    pub fn new(inputs: &Inputs, direction: &[f64], job: Job) -> Result<Self> {
        let count = inputs.squared_lengths.len();
        let p = inputs.values.len() / count;
        let (mut values, mut rest) =
            (Block::zeros(p, count, job)?, memory::zeroed(direction.len())?);
        let samples = inputs.values.chunks(p).zip(values.chunks_mut(p)).map(|(y, out)| {
            if direction.is_empty() {
                return (narrow(y, out), 0.0);
            }
            let along = dot(direction, y);
            let parts = rest.iter_mut().zip(y).zip(direction);
            vectorized(
                #[inline(always)]
                || parts.for_each(|((rest, y), u)| *rest = y - along * u),
            );
            (narrow(&rest, out), along)
        });
        let (units, along) = samples.unzip();
        let squared_lengths = inputs.squared_lengths.clone();
        Ok(Self { values, units, along, squared_lengths, errors: Vec::new() })
    }

    /// The same samples, given that they are rough kernel values with these errors.
    pub fn rough(self, errors: Vec<f64>) -> Self {
        Self { errors, ..self }
    }

    pub fn sample(&self, i: usize) -> &[f32] {
        &self.values[i * self.values.rows..][..self.values.rows]
    }

    /// Writes the products of each row with the chosen samples, row after row.
    pub fn times_rows<T: Copy + Into<f32>>(&self, rows: &[T], chosen: &[usize], out: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || {
                for (j, &i) in chosen.iter().enumerate() {
                    for (r, row) in rows.chunks(self.values.rows).enumerate() {
                        out[r * chosen.len() + j] = row_product(row, self.sample(i));
                    }
                }
            },
        );
    }

    pub fn is_rough(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn error(&self, i: usize) -> f64 {
        self.errors.get(i).copied().unwrap_or(0.0)
    }
}

pub fn widen<T: Copy + Into<U>, U>(values: &[T], out: &mut [U]) {
    vectorized(
        #[inline(always)]
        || out.iter_mut().zip(values).for_each(|(out, &value)| *out = value.into()),
    );
}

/// Writes `values` at unit length in f32, and returns their length.
pub fn narrow(values: &[f64], out: &mut [f32]) -> f64 {
    let length = dot(values, values).sqrt();
    let factor = 1.0 / length.max(1e-140);
    // Tiny values would be slow subnormals, and are far inside the rounding allowance.
    let round = |value: f64| if value.abs() < 1e-15 { 0.0 } else { value as f32 };
    vectorized(
        #[inline(always)]
        || out.iter_mut().zip(values).for_each(|(out, value)| *out = round(value * factor)),
    );
    length.max(1e-140)
}

/// The product of a row and a sample. Each partial sum has only a part of the terms, and they are
/// added up in double precision, which limits the worst error.
#[inline(always)]
fn row_product<T: Copy + Into<f32>>(row: &[T], y: &[f32]) -> f64 {
    let ((row, row_rest), (y, y_rest)) = (row.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (row, y) in row.iter().zip(y) {
        for lane in 0..LANES {
            sums[lane] += row[lane].into() * y[lane];
        }
    }
    // Hiding the sums from the optimiser makes it keep them in whole vectors above.
    let mut sums = std::hint::black_box(sums);
    for ((sum, &x), y) in sums.iter_mut().zip(row_rest).zip(y_rest) {
        *sum += x.into() * y;
    }
    sums.iter().map(|&sum| f64::from(sum)).sum()
}
