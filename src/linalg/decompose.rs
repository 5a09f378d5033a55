//! Symmetric eigenproblems and orthonormal bases.

use super::small_eigen::small_eigen;
use super::{Cholesky, Dense, Matrix, View, from_fn, owned, product, scratch, zeros};
use crate::job::Job;
use crate::{Error, Result, memory};
use faer::linalg::{evd, householder, qr::no_pivoting::factor as qr};
use faer::{ColMut, Conj, Par, dyn_stack::MemStack};

/// Up to this size, our own eigensolver is faster than faer's.
const SMALL: usize = 96;

/// A = V diag(values) Vᵀ, with the values ascending.
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Matrix,
}

impl Eigen {
    /// Reads A's lower triangle.
    pub fn new(mut a: Matrix) -> Result<Self> {
        let n = a.nrows();
        // The iterations square entries, and compare them with absolute thresholds.
        let scale = (0..n).map(|i| a[(i, i)].abs()).fold(1e-300, f64::max);
        a *= 1.0 / scale;
        let found = if n <= SMALL { small_eigen(&a) } else { Self::large(&a)? };
        let mut eigen = found.ok_or_else(Error::overflow)?;
        eigen.values.iter_mut().for_each(|value| *value *= scale);
        Ok(eigen)
    }

    fn large(a: &Matrix) -> Result<Option<Self>> {
        let (n, wanted) = (a.nrows(), evd::ComputeEigenvectors::Yes);
        let (mut values, mut vectors) = (memory::zeroed(n)?, zeros(n, n)?);
        let mut buffer =
            scratch(evd::self_adjoint_evd_scratch::<f64>(n, wanted, Par::Seq, Default::default()))?;
        let (s, stack) =
            (ColMut::from_slice_mut(&mut values).as_diagonal_mut(), MemStack::new(&mut buffer));
        let found = evd::self_adjoint_evd(
            a.v(),
            s,
            Some(vectors.v_mut()),
            Par::Seq,
            stack,
            Default::default(),
        );
        Ok(found.ok().map(|()| Self { values, vectors }))
    }

    /// The vectors of the `count` largest values.
    pub fn top(&self, count: usize) -> View<'_> {
        self.vectors.v().get(.., self.values.len() - count..)
    }
}

/// Orthonormal columns that span those of x, as many as x's smaller dimension.
pub fn orthonormalize(x: View, job: Job) -> Result<Matrix> {
    let mut x = owned(x)?;
    // Columns that are nearly orthogonal already lose nothing to the much faster x L⁻ᵀ.
    if x.ncols() <= x.nrows() {
        let gram = product(x.t(), x.v())?;
        if let Some(factor) = Cholesky::of(gram.v(), 0.0, job)?
            && (0..x.ncols()).all(|i| factor.lower()[(i, i)].powi(2) > 0.9 * gram[(i, i)])
        {
            factor.forward(x.v_mut().transpose_mut());
            return Ok(x);
        }
    }

    let (rows, columns) = x.shape();
    let (size, block) = (rows.min(columns), qr::recommended_block_size::<f64>(rows, columns));
    let request =
        qr::qr_in_place_scratch::<f64>(rows, columns, block, Par::Seq, Default::default()).or(
            householder::apply_block_householder_sequence_on_the_left_in_place_scratch::<f64>(
                rows, block, size,
            ),
        );
    let (mut buffer, mut factors) = (scratch(request)?, zeros(block, size)?);
    let stack = MemStack::new(&mut buffer);
    qr::qr_in_place(x.v_mut(), factors.v_mut(), Par::Seq, stack, Default::default());
    let mut q = from_fn(rows, size, |i, j| f64::from(i == j))?;
    householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
        x.v().get(.., ..size),
        factors.v(),
        Conj::No,
        q.v_mut(),
        Par::Seq,
        stack,
    );
    Ok(q)
}
