//! Linear algebra in plain loops, for matrices of a few hundred rows at most.

use super::memory::{Result, SINGULAR, zeroed};
use crate::algebra::{Algebra, Dense, View};
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, Range};
use dpl_eval::Error;

/// Jacobi's method converges quadratically, and needs about ten sweeps.
const MOST_SWEEPS: usize = 30;

pub struct Matrix {
    values: Vec<f64>,
    shape: [usize; 2],
}

#[derive(Clone, Copy)]
pub struct Plain;

impl Deref for Matrix {
    type Target = [f64];
    fn deref(&self) -> &[f64] {
        &self.values
    }
}

impl DerefMut for Matrix {
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }
}

impl Dense for Matrix {
    fn shape(&self) -> [usize; 2] {
        self.shape
    }
}

/// y += a x
#[inline(never)]
pub fn add_multiple(y: &mut [f64], a: f64, x: &[f64]) {
    y.iter_mut().zip(x).for_each(|(y, x)| *y += a * x);
}

#[inline(never)]
pub fn scale(x: &mut [f64], a: f64) {
    x.iter_mut().for_each(|x| *x *= a);
}

#[inline(never)]
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

impl Algebra for Plain {
    type Matrix = Matrix;
    type Error = &'static Error;
    const SLOW_TO_START: bool = false;

    #[inline(never)]
    fn zeros(self, rows: usize, columns: usize) -> Result<Matrix> {
        Ok(Matrix { values: zeroed(rows.saturating_mul(columns))?, shape: [rows, columns] })
    }

    fn dot(self, x: &[f64], y: &[f64]) -> f64 {
        dot(x, y)
    }

    fn product(self, a: View, b: View) -> Result<Matrix> {
        let mut out = self.zeros(a.rows(), b.columns())?;
        for j in 0..b.columns() {
            let out = out.column_mut(j);
            for k in 0..a.columns() {
                let factor = b.at(k, j);
                if a.transposed {
                    out.iter_mut().zip(0..).for_each(|(out, i)| *out += factor * a.at(i, k));
                } else {
                    add_multiple(out, factor, a.column(k));
                }
            }
        }
        Ok(out)
    }

    fn inverse(self, a: Matrix, shift: f64) -> Result<Option<Matrix>> {
        let (n, mut packed) = (a.shape[0], Symmetric::zeros(a.shape[0])?);
        (0..n).for_each(|i| packed.row(i).copy_from_slice(&a.view().column(i)[..i + 1]));
        drop(a);
        packed.inverse(shift)?.part(0..n, 0..n).map(Some)
    }

    fn solve(self, a: Matrix, shift: f64, x: Matrix) -> Result<Option<Matrix>> {
        let Some(inverse) = self.inverse(a, shift)? else { return Ok(None) };
        self.product(inverse.view(), x.view()).map(Some)
    }
}

/// A symmetric matrix, of which only the lower triangle is kept, row after row.
pub struct Symmetric {
    values: Vec<f64>,
    n: usize,
}

impl Symmetric {
    pub fn zeros(n: usize) -> Result<Self> {
        Ok(Self { values: zeroed(n * (n + 1) / 2)?, n })
    }

    pub fn copy(&self) -> Result<Self> {
        let mut copy = Self::zeros(self.n)?;
        copy.values.copy_from_slice(&self.values);
        Ok(copy)
    }

    /// Row i, up to the diagonal.
    pub fn row(&mut self, i: usize) -> &mut [f64] {
        &mut self.values[i * (i + 1) / 2..][..i + 1]
    }

    pub fn at(&self, i: usize, j: usize) -> f64 {
        let (row, column) = (i.max(j), i.min(j));
        self.values[row * (row + 1) / 2 + column]
    }

    /// A copy of some rows and columns.
    pub fn part(&self, rows: Range<usize>, columns: Range<usize>) -> Result<Matrix> {
        let mut part = Plain.zeros(rows.len(), columns.len())?;
        for (place, j) in columns.enumerate() {
            part.column_mut(place)
                .iter_mut()
                .zip(rows.start..)
                .for_each(|(out, i)| *out = self.at(i, j));
        }
        Ok(part)
    }

    /// (A + shift·I)⁻¹ in place, by Gauss-Jordan elimination in its symmetric form, which ends with
    /// the negative of that. A positive definite matrix needs no exchanges.
    pub fn inverse(mut self, shift: f64) -> Result<Self> {
        for k in 0..self.n {
            let column = self.part(0..self.n, k..k + 1)?;
            let pivot = column[k] + shift;
            if pivot.is_nan() || pivot <= 0.0 {
                return Err(SINGULAR);
            }
            for (i, &entry) in column.iter().enumerate() {
                add_multiple(self.row(i), -entry / pivot, &column);
            }
            for (i, &entry) in column.iter().enumerate() {
                self.row(i.max(k))[i.min(k)] = if i == k { -1.0 } else { entry } / pivot;
            }
        }
        scale(&mut self.values, -1.0);
        Ok(self)
    }
}

/// B with BᵀΓB = I, for the inner products Γ of some points X. So X B is an orthonormal basis of
/// their span. Its columns are Γ's eigenvectors, without those whose eigenvalue is under `least`.
pub fn whitening(inner: View, least: f64) -> Result<Matrix> {
    // Jacobi's method rotates pairs of columns of ΓV, and of V, until VᵀΓV is diagonal.
    let n = inner.rows();
    let (mut image, mut v) = (Plain.copy(inner)?, Plain.zeros(n, n)?);
    (0..n).for_each(|j| v[j * n + j] = 1.0);
    let entry = |v: &Matrix, image: &Matrix, i, j| dot(v.view().column(i), image.view().column(j));
    for _ in 0..MOST_SWEEPS {
        let mut settled = true;
        for j in 0..n {
            for i in 0..j {
                let off = entry(&v, &image, i, j);
                if off.abs() > 1e-4 * least {
                    let angle = (entry(&v, &image, j, j) - entry(&v, &image, i, i)) / (2.0 * off);
                    let tangent = 1.0 / (angle + libm::sqrt(angle * angle + 1.0).copysign(angle));
                    rotate(&mut image, [i, j], tangent);
                    rotate(&mut v, [i, j], tangent);
                    settled = false;
                }
            }
        }
        if settled {
            break;
        }
    }
    let mut kept = 0;
    for j in 0..n {
        let eigenvalue = entry(&v, &image, j, j);
        if eigenvalue >= least {
            v.copy_within(j * n..(j + 1) * n, kept * n);
            scale(v.column_mut(kept), libm::sqrt(eigenvalue).recip());
            kept += 1;
        }
    }
    v.values.truncate(kept * n);
    v.shape[1] = kept;
    Ok(v)
}

/// Rotates column i with a later column j.
fn rotate(a: &mut Matrix, [i, j]: [usize; 2], tangent: f64) {
    let (n, cosine) = (a.shape[0], libm::sqrt(tangent * tangent + 1.0).recip());
    let (before, after) = a.split_at_mut(j * n);
    for (x, y) in before[i * n..][..n].iter_mut().zip(after) {
        (*x, *y) = (cosine * (*x - tangent * *y), cosine * (*y + tangent * *x));
    }
}
