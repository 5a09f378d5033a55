//! Dense kernels, and the only place that names faer.
//!
//! faer always runs on one thread, through its low-level API, with scratch memory that we
//! allocate. Large kernels are cut into tasks whose shapes depend on the sizes alone, so
//! results do not depend on the number of threads.

mod cholesky;
mod decompose;
mod product;
mod small_eigen;
mod vector;

pub use cholesky::{Cholesky, Pivoted};
pub use decompose::{Eigen, orthonormalize};
pub use faer::reborrow::{Reborrow, ReborrowMut};
pub use product::{
    add_scatter, claim_workspace, gram, mirror, multiply, product, subtract_product,
};
pub use vector::{dot, row_dots, vectorized};

use crate::{Error, Result, memory};
use faer::dyn_stack::{MemBuffer, StackReq};

pub type Matrix = nalgebra::DMatrix<f64>;
pub type View<'a, T = f64> = faer::MatRef<'a, T>;
pub type ViewMut<'a, T = f64> = faer::MatMut<'a, T>;

/// The columns in one task of a large kernel: enough to repay reading the other operand.
pub(crate) const PANEL: usize = 256;

/// Column-major values as a matrix of `rows` rows, which is not 0.
pub fn columns<T>(values: &[T], rows: usize) -> View<'_, T> {
    View::from_column_major_slice(values, rows, values.len() / rows)
}

pub fn columns_mut<T>(values: &mut [T], rows: usize) -> ViewMut<'_, T> {
    let count = values.len() / rows;
    ViewMut::from_column_major_slice_mut(values, rows, count)
}

/// The width of equal panels, an even number of them, that cover `count` columns.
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

/// What the kernels here need of an owned matrix.
pub trait Dense {
    fn v(&self) -> View<'_>;
    fn v_mut(&mut self) -> ViewMut<'_>;
    /// The transpose, as a view.
    fn t(&self) -> View<'_> {
        self.v().transpose()
    }
    fn col(&self, j: usize) -> &[f64];
    /// A copy with entry (i, j) times `factor(i, j)`.
    fn scaled(&self, factor: impl Fn(usize, usize) -> f64) -> Result<Matrix>;
}

impl Dense for Matrix {
    fn v(&self) -> View<'_> {
        View::from_column_major_slice(self.as_slice(), self.nrows(), self.ncols())
    }

    fn v_mut(&mut self) -> ViewMut<'_> {
        let (rows, columns) = self.shape();
        ViewMut::from_column_major_slice_mut(self.as_mut_slice(), rows, columns)
    }

    fn col(&self, j: usize) -> &[f64] {
        &self.as_slice()[j * self.nrows()..][..self.nrows()]
    }

    fn scaled(&self, factor: impl Fn(usize, usize) -> f64) -> Result<Matrix> {
        let mut values = Vec::new();
        memory::reserve(&mut values, self.len())?;
        for j in 0..self.ncols() {
            values.extend(self.col(j).iter().enumerate().map(|(i, value)| value * factor(i, j)));
        }
        Ok(Matrix::from_vec(self.nrows(), self.ncols(), values))
    }
}

fn scratch(request: StackReq) -> Result<MemBuffer> {
    MemBuffer::try_new(request).map_err(|_| Error::OutOfMemory { bytes: request.size_bytes() })
}
