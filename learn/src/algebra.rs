//! The linear algebra that the closed form is written in.

use core::ops::{DerefMut, Range};

/// Part of a column-major matrix, or the transpose of one.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// The matrix, from this part's first entry on.
    pub values: &'a [f64],
    /// The rows and the columns, as they are stored.
    pub stored: [usize; 2],
    /// The distance from each stored column to the next.
    pub stride: usize,
    /// Whether the view is the transpose of what is stored.
    pub transposed: bool,
}

impl<'a> View<'a> {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.stored[usize::from(self.transposed)]
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.stored[usize::from(!self.transposed)]
    }

    /// The transpose.
    pub fn t(self) -> Self {
        Self { transposed: !self.transposed, ..self }
    }

    /// Some of the stored rows and columns.
    pub fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let values = self.values.get(columns.start * self.stride + rows.start..);
        Self { values: values.unwrap_or_default(), stored: [rows.len(), columns.len()], ..self }
    }

    /// A stored column.
    #[inline]
    pub fn column(&self, j: usize) -> &'a [f64] {
        &self.values[j * self.stride..][..self.stored[0]]
    }

    /// One entry.
    #[inline]
    pub fn at(&self, i: usize, j: usize) -> f64 {
        self.values[if self.transposed { i * self.stride + j } else { j * self.stride + i }]
    }
}

/// An owned column-major matrix.
pub trait Dense: DerefMut<Target = [f64]> {
    /// Its rows and columns.
    fn shape(&self) -> [usize; 2];

    /// The whole of it.
    fn view(&self) -> View<'_> {
        View { values: self, stored: self.shape(), stride: self.shape()[0], transposed: false }
    }

    /// A column, to write to.
    fn column_mut(&mut self, j: usize) -> &mut [f64] {
        let rows = self.shape()[0];
        &mut self[j * rows..][..rows]
    }
}

/// Operations on matrices. Any that allocates may fail, and none may abort.
pub trait Algebra: Copy {
    /// Its matrices.
    type Matrix: Dense;
    /// Its failures.
    type Error;
    /// Whether a call costs more than the work on a tiny matrix, so that it pays to have separate
    /// code for those.
    const SLOW_TO_START: bool;

    /// A matrix of zeros.
    fn zeros(self, rows: usize, columns: usize) -> Result<Self::Matrix, Self::Error>;

    /// x·y
    fn dot(self, x: &[f64], y: &[f64]) -> f64;

    /// a b
    fn product(self, a: View, b: View) -> Result<Self::Matrix, Self::Error>;

    /// (a + shift·I)⁻¹ for a symmetric a, or `None` if that sum is not positive definite.
    fn inverse(self, a: Self::Matrix, shift: f64) -> Result<Option<Self::Matrix>, Self::Error>;

    /// The same inverse times x.
    fn solve(
        self,
        a: Self::Matrix,
        shift: f64,
        x: Self::Matrix,
    ) -> Result<Option<Self::Matrix>, Self::Error>;

    /// A copy.
    fn copy(self, a: View) -> Result<Self::Matrix, Self::Error> {
        let mut copy = self.zeros(a.rows(), a.columns())?;
        for j in 0..a.columns() {
            if a.transposed {
                copy.column_mut(j).iter_mut().zip(0..).for_each(|(out, i)| *out = a.at(i, j));
            } else {
                copy.column_mut(j).copy_from_slice(a.column(j));
            }
        }
        Ok(copy)
    }

    /// A copy of some stored columns.
    fn picked(self, a: View, columns: &[usize]) -> Result<Self::Matrix, Self::Error> {
        let mut copy = self.zeros(a.stored[0], columns.len())?;
        for (j, &from) in columns.iter().enumerate() {
            copy.column_mut(j).copy_from_slice(a.column(from));
        }
        Ok(copy)
    }
}
