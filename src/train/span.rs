//! The subspace that a class's samples span, as F = U T with U orthonormal and never formed.

use crate::Result;
use crate::data::Class;
use crate::job::Job;
use crate::linalg::{
    Cholesky, Dense, Matrix, Pivoted, View, columns, from_fn, gram, orthonormalize, owned,
};

/// A direction that holds less than this fraction of a class's scatter is rounding noise.
const NULL: f64 = 1e-13;

pub enum Span {
    /// F is the samples. With L the `leading` factor of FᵀF, U = F[:, pivots] L⁻ᵀ.
    Samples { factor: Pivoted, leading: Cholesky },
    /// F is this root of the scatter, and U = I.
    Scatter { root: Matrix },
}

fn factor(a: Matrix) -> Result<Pivoted> {
    let noise = NULL * a.trace();
    Pivoted::new(a, noise)
}

impl Span {
    pub fn of(class: &Class, dimension: usize, job: Job) -> Result<Self> {
        match class.scatter {
            Some(_) => {
                Ok(Self::Scatter { root: factor(class.total_scatter(dimension, job)?)?.root })
            }
            None => Self::from_gram(gram(columns(&class.samples, dimension), job)?),
        }
    }

    /// From FᵀF.
    pub fn from_gram(gram: Matrix) -> Result<Self> {
        let factor = factor(gram)?;
        Ok(Self::Samples { leading: factor.leading()?, factor })
    }

    /// T = UᵀF.
    pub fn coordinates(&self) -> View<'_> {
        match self {
            Self::Samples { factor, .. } => factor.root.t(),
            Self::Scatter { root } => root.v(),
        }
    }

    pub fn rows(&self) -> usize {
        self.coordinates().nrows()
    }

    pub fn rank(&self) -> usize {
        self.rows().min(self.coordinates().ncols())
    }

    /// An orthonormal basis of F's rows, if F has null directions to drop.
    pub fn row_space(&self, job: Job) -> Result<Option<Matrix>> {
        let t = self.coordinates();
        (self.rank() < t.ncols()).then(|| orthonormalize(t.transpose(), job)).transpose()
    }

    /// Uᵀy from Fᵀy, for a span of samples; and for a scatter, y from y.
    pub fn project(&self, inner: View) -> Result<Matrix> {
        let Self::Samples { factor, leading } = self else { return owned(inner) };
        let mut u = from_fn(self.rank(), inner.ncols(), |i, j| inner[(factor.pivots[i], j)])?;
        leading.forward(u.v_mut());
        Ok(u)
    }
}
