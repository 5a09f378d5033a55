//! Owned matrices and views of them. Small ones are nalgebra's, and large ones are `Block`s.

use super::vector::vectorized;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::job::memory::{self, Slab};
use faer::dyn_stack::{MemBuffer, StackReq};
use std::ops::{Deref, DerefMut};

pub type Matrix = nalgebra::DMatrix<f64>;
pub type View<'a, T = f64> = faer::MatRef<'a, T>;
pub type ViewMut<'a, T = f64> = faer::MatMut<'a, T>;

/// The columns in one task of a large product or solve. Each task reads the whole of the other
/// operand, and this many columns make that worthwhile.
pub const PANEL: usize = 256;

/// A column-major matrix that grows with the data, and so is charged to the job's budget.
pub struct Block<T = f64> {
    values: Slab<T>,
    pub rows: usize,
    pub columns: usize,
}

impl<T: bytemuck::Pod> Block<T> {
    pub fn zeros(rows: usize, columns: usize, job: Job) -> Result<Self> {
        Ok(Self { values: Slab::new(rows.saturating_mul(columns), job.budget())?, rows, columns })
    }
}

impl Block {
    pub fn copy(view: View, job: Job) -> Result<Self> {
        let mut copy = Self::zeros(view.nrows(), view.ncols(), job)?;
        copy.v_mut().copy_from(view);
        Ok(copy)
    }

    /// A copy of some columns.
    pub fn picked(view: View, at: &[usize], job: Job) -> Result<Self> {
        let mut copy = Self::zeros(view.nrows(), at.len(), job)?;
        at.iter().enumerate().for_each(|(j, &i)| copy.v_mut().col_mut(j).copy_from(view.col(i)));
        Ok(copy)
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.iter().step_by(self.rows + 1).copied()
    }
}

impl<T: bytemuck::Pod> Deref for Block<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T: bytemuck::Pod> DerefMut for Block<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

/// Views of an owned matrix, which is all that the routines here need of one.
pub trait Dense {
    fn v(&self) -> View<'_>;
    fn v_mut(&mut self) -> ViewMut<'_>;

    /// The transpose, as a view.
    fn t(&self) -> View<'_> {
        self.v().transpose()
    }

    fn col(&self, j: usize) -> &[f64] {
        column(self.v(), j)
    }
}

/// A column of a view whose columns are contiguous.
pub fn column<T>(view: View<'_, T>, j: usize) -> &[T] {
    view.col(j).try_as_col_major().expect("a column-major view").as_slice()
}

/// Scaled copies of a view whose columns are contiguous.
pub trait Scaled: Sized {
    /// Entry (i, j) times `factor(i, j)`.
    fn scaled(self, factor: impl Fn(usize, usize) -> f64) -> Result<Matrix>;

    fn rows_scaled(self, factors: &[f64]) -> Result<Matrix>;
}

impl Scaled for View<'_> {
    fn scaled(self, factor: impl Fn(usize, usize) -> f64) -> Result<Matrix> {
        let ((rows, columns), mut values) = (self.shape(), Vec::new());
        memory::reserve(&mut values, rows * columns)?;
        for j in 0..columns {
            values.extend(column(self, j).iter().enumerate().map(|(i, x)| x * factor(i, j)));
        }
        Ok(Matrix::from_vec(rows, columns, values))
    }

    fn rows_scaled(self, factors: &[f64]) -> Result<Matrix> {
        let ((rows, columns), mut values) = (self.shape(), Vec::new());
        memory::reserve(&mut values, rows * columns)?;
        (0..columns)
            .for_each(|j| values.extend(column(self, j).iter().zip(factors).map(|(x, f)| x * f)));
        Ok(Matrix::from_vec(rows, columns, values))
    }
}

impl Dense for Matrix {
    fn v(&self) -> View<'_> {
        View::from_column_major_slice(self.as_slice(), self.nrows(), self.ncols())
    }

    fn v_mut(&mut self) -> ViewMut<'_> {
        let (rows, columns) = self.shape();
        ViewMut::from_column_major_slice_mut(self.as_mut_slice(), rows, columns)
    }
}

impl Dense for Block {
    fn v(&self) -> View<'_> {
        View::from_column_major_slice(self, self.rows, self.columns)
    }

    fn v_mut(&mut self) -> ViewMut<'_> {
        ViewMut::from_column_major_slice_mut(&mut self.values, self.rows, self.columns)
    }
}

/// Column-major values as a matrix of `rows` rows, which is not 0.
pub fn columns<T>(values: &[T], rows: usize) -> View<'_, T> {
    View::from_column_major_slice(values, rows, values.len() / rows)
}

pub fn columns_mut<T>(values: &mut [T], rows: usize) -> ViewMut<'_, T> {
    let count = values.len() / rows;
    ViewMut::from_column_major_slice_mut(values, rows, count)
}

/// The width, at most `most`, that cuts `count` columns into an even number of equal panels.
pub fn panel_width(count: usize, most: usize) -> usize {
    let panels = if count <= most / 2 { 1 } else { count.div_ceil(2 * most) * 2 };
    count.div_ceil(panels).max(1)
}

pub fn zeros(rows: usize, columns: usize) -> Result<Matrix> {
    Ok(Matrix::from_vec(rows, columns, memory::zeroed(rows.saturating_mul(columns))?))
}

pub fn owned(view: View) -> Result<Matrix> {
    let mut copy = zeros(view.nrows(), view.ncols())?;
    copy.v_mut().copy_from(view);
    Ok(copy)
}

pub fn from_fn(
    rows: usize,
    columns: usize,
    mut entry: impl FnMut(usize, usize) -> f64,
) -> Result<Matrix> {
    let mut matrix = zeros(rows, columns)?;
    for (j, column) in matrix.as_mut_slice().chunks_mut(rows.max(1)).enumerate() {
        column.iter_mut().enumerate().for_each(|(i, value)| *value = entry(i, j));
    }
    Ok(matrix)
}

/// The inner product of each row of `a` with that of `b`.
pub fn row_dots(a: View, b: View) -> Vec<f64> {
    let mut dots = vec![0.0; a.nrows()];
    vectorized(
        #[inline(always)]
        || {
            for j in 0..a.ncols() {
                let pairs = column(a, j).iter().zip(column(b, j));
                dots.iter_mut().zip(pairs).for_each(|(dot, (a, b))| *dot += a * b);
            }
        },
    );
    dots
}

pub(super) fn scratch(request: StackReq) -> Result<MemBuffer> {
    MemBuffer::try_new(request).map_err(|_| Error::OutOfMemory { bytes: request.size_bytes() })
}
