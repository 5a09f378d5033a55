//! The default solver. It minimises (16) under the one constraint ‖D‖² ≤ m, which has the same
//! minimum, by exact steps that each lower the energy: refit (18), then split and code (17).

use super::Problem;
use super::codes::Codes;
use super::frame::{Frame, random};
use super::rounds::{Iterate, Solution};
use crate::Result;
use crate::job::Job;
use crate::linalg::{Cholesky, Dense, Eigen, Matrix, from_fn, orthonormalize, product};

const SUBSPACE_ROUNDS: usize = 4;

/// Whether a class's rank is so far above its atoms that products with m columns are cheaper
/// than anything that decomposes it whole.
pub fn is_large(rank: usize, atoms: usize) -> bool {
    rank > atoms.saturating_mul(4).max(160)
}

/// D = L diag(lengths) with L orthonormal, and its best codes A.
pub struct Optimal {
    atoms: usize,
    l: Matrix,
    lengths: Vec<f64>,
    codes: Codes,
    energy: f64,
}

impl Optimal {
    /// Starts from the best approximation of T with rank m.
    pub fn start(problem: &Problem, frame: Option<&Frame>, atoms: usize, job: Job) -> Result<Self> {
        let basis = leading_subspace(problem, frame, atoms, job)?;
        let z = product(basis.t(), problem.t.v())?;
        Self::split_and_code(problem, atoms, &basis, &Codes::new(problem, z)?, job)
    }

    /// Splits Z = `basis`·`z` into the D and A of least penalty, then takes the best A for D (17).
    fn split_and_code(
        problem: &Problem,
        atoms: usize,
        basis: &Matrix,
        z: &Codes,
        job: Job,
    ) -> Result<Self> {
        let vectors = Eigen::new(product(z.a.v(), z.aq.t())?)?.vectors;
        // Measured directly: the roots of small eigenvalues would be mostly rounding.
        let z = z.mixed(vectors.t())?;
        let sigma: Vec<f64> = z.row_penalties(problem).map(f64::sqrt).collect();
        let sum = sigma.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let lengths: Vec<f64> =
            sigma.iter().map(|sigma| (atoms as f64 * (sigma / sum)).sqrt()).collect();

        let l = product(basis.v(), vectors.v())?;
        let inside = product(l.t(), problem.t.v())?;
        let codes = if is_large(problem.rank(), atoms) {
            z.scaled(|i| lengths[i].max(1e-150).recip())?
                .improved(problem, &inside, &lengths, job)?
        } else {
            Codes::new(
                problem,
                inside.scaled(|i, j| lengths[i] / (lengths[i] * lengths[i] + problem.q[j]))?,
            )?
        };
        let outside = if lengths.len() < problem.rank() {
            problem.total - inside.norm_squared()
        } else {
            0.0
        };
        let misfit = (inside - codes.a.scaled(|i, _| lengths[i])?).norm_squared();
        Ok(Self { atoms, l, lengths, energy: outside.max(0.0) + misfit + codes.penalty(), codes })
    }

    /// The best D for these codes when A may be rescaled to keep ‖D‖² = m: a ridge
    /// regression, whose multiplier is known (18).
    fn refit(&self, problem: &Problem, job: Job) -> Result<Option<Matrix>> {
        let (a, mu) = (&self.codes.a, self.codes.penalty() / self.atoms as f64);
        let Some(factor) = Cholesky::of(product(a.v(), a.t())?.v(), mu, job)? else {
            return Ok(None);
        };
        let mut d = product(problem.t.v(), a.t())?;
        factor.solve(d.v_mut().transpose_mut());
        Ok(Some(d))
    }

    /// T − D A when the atoms span T. By (17) it is D (DᵀD)⁻¹ A diag(q), which does not cancel.
    pub fn full_rank_residual(problem: &Problem, Solution { d, a }: &Solution) -> Result<Matrix> {
        let inverse: Vec<f64> = d
            .column_iter()
            .map(|atom| atom.norm_squared().max(f64::MIN_POSITIVE).recip())
            .collect();
        product(d.v(), a.scaled(|i, j| problem.q[j] * inverse[i])?.v())
    }
}

/// An orthonormal basis of T's leading left singular vectors.
fn leading_subspace(
    problem: &Problem,
    frame: Option<&Frame>,
    atoms: usize,
    job: Job,
) -> Result<Matrix> {
    let (t, rank) = (problem.t, problem.rank());
    if atoms >= t.nrows() && rank == t.nrows() {
        return from_fn(rank, rank, |i, j| f64::from(i == j));
    }
    if atoms >= rank {
        return orthonormalize(t.v(), job);
    }
    if !is_large(rank, atoms) {
        let right = Eigen::new(product(t.t(), t.v())?)?;
        return orthonormalize(product(t.v(), right.top(atoms))?.v(), job);
    }
    let count = 2 * atoms + 10;
    let mut basis =
        frame.map_or_else(|| random(t.nrows(), count, 0), |frame| frame.sketch(count))?;
    for _ in 0..SUBSPACE_ROUNDS {
        let image = product(t.v(), product(t.t(), basis.v())?.v())? / problem.total;
        basis = orthonormalize(image.v(), job)?;
    }
    let inner = product(basis.t(), t.v())?;
    product(basis.v(), Eigen::new(product(inner.v(), inner.t())?)?.top(atoms))
}

impl Iterate for Optimal {
    fn energy(&self) -> f64 {
        self.energy
    }

    fn next(&self, problem: &Problem, job: Job) -> Result<Self> {
        if self.lengths.len() < problem.rank()
            && let Some(d) = self.refit(problem, job)?
        {
            let basis = orthonormalize(d.v(), job)?;
            let z = self.codes.mixed(product(basis.t(), d.v())?.v())?;
            return Self::split_and_code(problem, self.atoms, &basis, &z, job);
        }
        Self::split_and_code(
            problem,
            self.atoms,
            &self.l,
            &self.codes.scaled(|i| self.lengths[i])?,
            job,
        )
    }

    /// Rotating the atoms changes nothing, so they are first turned to face the earlier ones.
    fn since(&self, earlier: &Self) -> Result<Solution> {
        let turn = product(self.l.t(), earlier.l.v())?;
        let d = product(self.l.v(), turn.scaled(|i, _| self.lengths[i])?.v())?;
        Ok(Solution {
            d: d - earlier.l.scaled(|_, j| earlier.lengths[j])?,
            a: product(turn.t(), self.codes.a.v())? - &earlier.codes.a,
        })
    }

    fn into_solution(self) -> Result<Solution> {
        Ok(Solution { d: self.l.scaled(|_, j| self.lengths[j])?, a: self.codes.a })
    }
}
