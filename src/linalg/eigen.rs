//! Symmetric eigenproblems, by whichever of three solvers suits the size.

use super::large_eigen::large_eigen;
use super::matrix::{Dense, Matrix, View, scratch, zeros};
use super::small_eigen::small_eigen;
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::{ColMut, Par, dyn_stack::MemStack};

/// Up to this size, our own solver is faster than faer's: see `benches/eigen.rs`.
const SMALL: usize = 96;
/// Beyond this size, faer's would keep a cancelled call waiting.
const LARGE: usize = 700;

/// A = V diag(values) Vᵀ, with the values ascending.
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Matrix,
}

impl Eigen {
    /// Reads A's lower triangle.
    pub fn new(mut a: Matrix, job: Job) -> Result<Self> {
        let n = a.nrows();
        // The iterations square entries, and compare them with absolute thresholds.
        let scale = (0..n).map(|i| a[(i, i)].abs()).fold(1e-300, f64::max);
        a *= 1.0 / scale;
        let found = match n {
            _ if !a.sum().is_finite() => None,
            _ if n <= SMALL => small_eigen(&a),
            _ if n <= LARGE => by_faer(&a)?,
            _ => large_eigen(a, job)?,
        };
        let (values, vectors) = found.ok_or_else(Error::overflow)?;
        Ok(Self { values: values.iter().map(|value| value * scale).collect(), vectors })
    }

    /// The vectors of the `count` largest values.
    pub fn top(&self, count: usize) -> View<'_> {
        self.vectors.v().get(.., self.values.len() - count..)
    }
}

fn by_faer(a: &Matrix) -> Result<Option<(Vec<f64>, Matrix)>> {
    let (n, plain) = (a.nrows(), Default::default);
    let (mut values, mut vectors) = (memory::zeroed(n)?, zeros(n, n)?);
    let request = self_adjoint_evd_scratch::<f64>(n, ComputeEigenvectors::Yes, Par::Seq, plain());
    let (s, mut buffer) = (ColMut::from_slice_mut(&mut values), scratch(request)?);
    let (u, stack) = (Some(vectors.v_mut()), MemStack::new(&mut buffer));
    let found = self_adjoint_evd(a.v(), s.as_diagonal_mut(), u, Par::Seq, stack, plain());
    Ok(found.ok().map(|()| (values, vectors)))
}

#[test]
fn each_solver_reconstructs_random_singular_graded_and_repeated_spectra() {
    let (call, mut rng) = (crate::job::Call::new(&Default::default()), fastrand::Rng::with_seed(1));
    let (job, sizes) = (call.job(), (1..=SMALL + 1).chain([LARGE + 9]));
    for (n, kind) in sizes.flat_map(|n| (0..4).map(move |kind| (n, kind))) {
        let basis = Matrix::from_fn(n, n, |_, _| rng.f64() - 0.5).qr().q();
        let value = |j: usize| {
            [(j as f64).sin(), f64::from(j == 0), 0.1f64.powi(j as i32), (j % 2) as f64][kind]
        };
        let a = Matrix::from_fn(n, n, |i, j| basis[(i, j)] * value(j)) * basis.transpose();
        let Eigen { values, vectors } = Eigen::new(a.clone(), job).unwrap();
        let rebuilt =
            Matrix::from_fn(n, n, |i, j| vectors[(i, j)] * values[j]) * vectors.transpose();
        let skew = vectors.transpose() * vectors - Matrix::identity(n, n);
        assert!(values.is_sorted());
        assert!((rebuilt - a).amax().max(skew.amax()) < 1e-13, "n {n}, kind {kind}");
        assert!(Eigen::new(Matrix::from_element(n + 1, n + 1, f64::NAN), job).is_err());
    }
}
