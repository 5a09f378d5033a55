//! The paper's Algorithm 1, in a class's own coordinates: A by (8), P by (10), D by ADMM (12).

use super::Problem;
use super::frame::{Frame, random};
use super::rounds::{Iterate, Solution};
use crate::job::Job;
use crate::linalg::{Cholesky, Dense, Matrix, owned, product, zeros};
use crate::{Error, Result, Settings};

// The authors' schedule for ADMM.
const RHO_GROWTH: f64 = 1.2;
const ADMM_STEPS: usize = 100;
const ADMM_MEAN_SQUARED_CHANGE: f64 = 1e-8;

/// D and A. P is the best for A, so it is known through (16) and never formed.
pub struct Paper {
    tau: f64,
    /// The entries that D has in the full space.
    entries: f64,
    d: Matrix,
    a: Matrix,
    energy: f64,
    /// The first round's codes come with the start.
    first: bool,
}

fn rescale_atoms(d: &mut Matrix, divisor: impl Fn(f64) -> f64) {
    d.column_iter_mut().for_each(|mut atom| atom /= divisor(atom.norm()));
}

impl Paper {
    /// The codes of random unit atoms and rows of P, and the atoms' part inside the class's span.
    pub fn start(
        problem: &Problem,
        frame: Option<&Frame>,
        settings: &Settings,
        job: Job,
    ) -> Result<Self> {
        let (rows, atoms, tau) = (
            frame.map_or(problem.t.nrows(), |frame| frame.dimension),
            settings.atoms,
            settings.tau,
        );
        let draw = |stream: u64| {
            let mut vectors = random(rows, atoms, 2 * u64::from(settings.seed) + stream)?;
            rescale_atoms(&mut vectors, |length| length.max(f64::MIN_POSITIVE));
            Ok::<_, Error>(vectors)
        };
        let inside = |vectors: Matrix| match frame {
            Some(frame) => frame.project(vectors),
            None => Ok(vectors),
        };
        let (d, p) = (draw(0)?, inside(draw(1)?)?);
        let (dd, d) = (product(d.t(), d.v())?, inside(d)?);
        let a = codes(problem, (&d, &dd), product(p.t(), problem.t.v())?, tau, job)?;
        let energy = problem.residual(&d, &a)?.norm_squared() + problem.penalty(&a)?;
        Ok(Self { tau, entries: rows as f64 * atoms as f64, d, a, energy, first: true })
    }

    /// (12). Returns S, which unlike ADMM's D keeps to the constraint.
    fn admm(&self, problem: &Problem, a: &Matrix, job: Job) -> Result<Matrix> {
        let (ta, aa) = (product(problem.t.v(), a.t())?, product(a.v(), a.t())?);
        let (mut s, mut previous) = (owned(self.d.v())?, owned(self.d.v())?);
        let (mut dual, mut rho) = (zeros(s.nrows(), s.ncols())?, 1.0);
        for _ in 0..ADMM_STEPS {
            job.poll()?;
            // A small ρ can vanish beside unnormalised samples. It grows until it counts.
            if let Some(factor) = Cholesky::of(aa.v(), rho, job)? {
                let mut d = (s - &dual) * rho + &ta;
                factor.solve(d.v_mut().transpose_mut());
                dual += &d;
                s = owned(dual.v())?;
                rescale_atoms(&mut s, |length| length.max(1.0));
                dual -= &s;
                if (previous - &d).norm_squared() < ADMM_MEAN_SQUARED_CHANGE * self.entries {
                    break;
                }
                previous = d;
            }
            rho *= RHO_GROWTH;
        }
        Ok(s)
    }
}

/// A = (DᵀD + τI)⁻¹ (τ P F + DᵀT) (8)
fn codes(
    problem: &Problem,
    (d, dd): (&Matrix, &Matrix),
    pf: Matrix,
    tau: f64,
    job: Job,
) -> Result<Matrix> {
    let factor =
        Cholesky::of(dd.v(), tau, job)?.ok_or(Error::Singular { setting: "tau", value: tau })?;
    let mut a = pf * tau + product(d.t(), problem.t.v())?;
    factor.solve(a.v_mut());
    Ok(a)
}

impl Iterate for Paper {
    fn energy(&self) -> f64 {
        self.energy
    }

    fn next(&self, problem: &Problem, job: Job) -> Result<Self> {
        let a = if self.first {
            owned(self.a.v())?
        } else {
            let pf = self.a.scaled(|_, j| problem.gh[j])?; // (10)
            codes(problem, (&self.d, &product(self.d.t(), self.d.v())?), pf, self.tau, job)?
        };
        let s = self.admm(problem, &a, job)?;
        // ADMM stops early, so its answer can be worse than the atoms it started from.
        let (old, new) = (
            problem.residual(&self.d, &a)?.norm_squared(),
            problem.residual(&s, &a)?.norm_squared(),
        );
        let d = if new <= old { s } else { owned(self.d.v())? };
        Ok(Self { energy: old.min(new) + problem.penalty(&a)?, d, a, first: false, ..*self })
    }

    fn since(&self, earlier: &Self) -> Result<Solution> {
        Ok(Solution { d: owned(self.d.v())? - &earlier.d, a: owned(self.a.v())? - &earlier.a })
    }

    fn into_solution(self) -> Result<Solution> {
        Ok(Solution { d: self.d, a: self.a })
    }
}
