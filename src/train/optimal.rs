//! The default solver. In place of one length constraint for each atom it uses the single
//! constraint ‖D‖² ≤ m, under which (16) has the same minimum. It alternates two exact steps that
//! each lower the energy: refitting the atoms (18), and then splitting the product D A anew and
//! recomputing the codes (17).

use super::codes::Codes;
use super::equalize::equalizing_rotation;
use super::problem::{Problem, is_large};
use super::rounds::{Iterate, Solution};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Cholesky, Dense, Eigen, Matrix, Scaled, dot, from_fn, orthonormalize};

const SUBSPACE_ROUNDS: usize = 3;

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
    pub fn start(problem: &Problem, atoms: usize, job: Job) -> Result<Self> {
        memory::expect_churn(24 * atoms.min(problem.rank()) * problem.f.nrows());
        let basis = leading_subspace(problem, atoms, job)?;
        let z = Codes::new(problem, job.product(basis.t(), problem.t())?.v(), job)?;
        Self::split_and_code(problem, atoms, &basis, &z, job)
    }

    /// Splits Z = `basis`·`z` into the D and A of least penalty, then takes the best A for D (17).
    fn split_and_code(
        problem: &Problem,
        atoms: usize,
        basis: &Matrix,
        z: &Codes,
        job: Job,
    ) -> Result<Self> {
        let vectors = Eigen::new(job.product(z.a(), z.aq().transpose())?, job)?.vectors;
        // The singular values are measured on the rotated codes, since the square roots of small
        // eigenvalues would be mostly rounding error.
        let z = z.mixed(vectors.t(), job)?;
        let sigma: Vec<f64> = z.row_penalties(problem).map(f64::sqrt).collect();
        let sum = sigma.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let d: Vec<f64> = sigma.iter().map(|sigma| (atoms as f64 * (sigma / sum)).sqrt()).collect();

        let l = job.product(basis.v(), vectors.v())?;
        let inside = job.product(l.t(), problem.t())?;
        let codes = match problem.spectrum() {
            Some(spectrum) => {
                let a = inside.v().scaled(|i, j| d[i] / (d[i] * d[i] + spectrum.q[j]))?;
                Codes::new(problem, a.v(), job)?
            }
            None => {
                let inverses: Vec<f64> = d.iter().map(|d| d.max(1e-150).recip()).collect();
                z.scaled(&inverses)?.improved(problem, &inside, &d, job)?
            }
        };
        let spanned = d.len() >= problem.rank();
        let outside = if spanned { 0.0 } else { (problem.total - inside.norm_squared()).max(0.0) };
        let misfit = (inside - codes.a().rows_scaled(&d)?).norm_squared();
        Ok(Self { atoms, l, lengths: d, energy: outside + misfit + codes.penalty(), codes })
    }

    /// The best D for these codes when A may be rescaled to keep ‖D‖² = m: a ridge
    /// regression, whose multiplier is known (18).
    fn refit(&self, problem: &Problem, job: Job) -> Result<Option<Matrix>> {
        let (a, mu) = (self.codes.a(), self.codes.penalty() / self.atoms as f64);
        let Some(factor) = Cholesky::of(job.product(a, a.transpose())?.v(), mu, job)? else {
            return Ok(None);
        };
        let mut d = self.codes.correlation(problem, job)?;
        factor.solve(d.v_mut().transpose_mut(), job).map(|()| Some(d))
    }

    /// A lower bound on the energy of any dictionaries (19). There is one only if the class has at
    /// least as many atoms as its rank.
    fn lower_bound(&self, problem: &Problem, job: Job) -> Result<Option<f64>> {
        let Some(spectrum) = problem.spectrum().filter(|_| self.atoms >= problem.rank()) else {
            return Ok(None);
        };
        // By (17), Ξ = T − D A is L diag(1/d) A diag(q), which does not cancel.
        let (q, d) = (&spectrum.q, &self.lengths);
        let within = self.codes.aq().scaled(|i, _| d[i].max(1e-154).recip())?;
        let scaled = within.v().scaled(|_, j| q[j].sqrt().recip())?;
        let squares = Eigen::new(job.product(scaled.t(), scaled.v())?, job)?.values;
        let inner = within.dot(&job.product(self.l.t(), problem.t())?);
        let scale = within.norm_squared() + self.atoms as f64 * squares.last().unwrap_or(&0.0);
        Ok(Some(if scale > 0.0 { inner * (inner / scale) } else { 0.0 }))
    }
}

/// An orthonormal basis of T's leading left singular vectors.
fn leading_subspace(problem: &Problem, atoms: usize, job: Job) -> Result<Matrix> {
    let (t, rank) = (problem.t(), problem.rank());
    if atoms >= t.nrows() && rank == t.nrows() {
        return from_fn(rank, rank, |i, j| f64::from(i == j));
    }
    if atoms >= rank {
        return orthonormalize(t, job);
    }
    if !is_large(rank, atoms) {
        let right = Eigen::new(job.product(t.transpose(), t)?, job)?;
        return orthonormalize(job.product(t, right.top(atoms))?.v(), job);
    }
    let image = |x: &Matrix| problem.scatter_times(x.v(), job).map(|image| image / problem.total);
    let mut basis = problem.sketch(2 * atoms + 10, job)?;
    for _ in 0..SUBSPACE_ROUNDS {
        basis = orthonormalize(image(&basis)?.v(), job)?;
    }
    let within = Eigen::new(job.product(basis.t(), image(&basis)?.v())?, job)?;
    job.product(basis.v(), within.top(atoms))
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
            let z = self.codes.mixed(job.product(basis.t(), d.v())?.v(), job)?;
            return Self::split_and_code(problem, self.atoms, &basis, &z, job);
        }
        Self::split_and_code(problem, self.atoms, &self.l, &self.codes.scaled(&self.lengths)?, job)
    }

    /// Rotating the atoms does not change the model, so they are aligned with the earlier ones
    /// before the two are compared.
    fn squared_changes_since(
        &self,
        earlier: &Self,
        problem: &Problem,
        job: Job,
    ) -> Result<[f64; 3]> {
        let turn = job.product(self.l.t(), earlier.l.v())?;
        let d = job.product(self.l.v(), turn.v().rows_scaled(&self.lengths)?.v())?;
        let d = d - earlier.l.v().scaled(|_, j| earlier.lengths[j])?;
        let [p, a] = self.codes.mixed(turn.t(), job)?.change(&earlier.codes, problem, job)?;
        Ok([p, d.norm_squared(), a])
    }

    fn finish(self, problem: &Problem, job: Job) -> Result<Solution> {
        // The atoms are orthogonal. Fix their signs, so that the codes are reproducible too.
        let fixed_direction = problem.sketch(1, job)?;
        let sign = |(i, d): (usize, &f64)| d.copysign(dot(self.l.col(i), fixed_direction.col(0)));
        let signed: Vec<f64> = self.lengths.iter().enumerate().map(sign).collect();
        let rotation = equalizing_rotation(&signed, self.atoms)?;
        let root = rotation.v().rows_scaled(&self.lengths)?;
        let (d, codes) = (job.product(self.l.v(), root.v())?, self.codes.mixed(rotation.t(), job)?);
        let lower_bound = self.lower_bound(problem, job)?;
        Ok(Solution { d, codes, basis: self.l, root, lower_bound })
    }
}
