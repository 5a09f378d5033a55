//! The paper's Algorithm 1, in a class's own coordinates: A by (8), P by (10), D by ADMM (12).

use super::codes::Codes;
use super::problem::{Problem, random};
use super::rounds::{Iterate, Solution};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Cholesky, Dense, Matrix, Scaled, orthonormalize, owned, zeros};
use crate::settings::Settings;

// The authors' schedule for ADMM.
const ETA_GROWTH: f64 = 1.2;
const ADMM_STEPS: usize = 100;
const ADMM_MEAN_SQUARED_CHANGE: f64 = 1e-8;

/// The atoms D and the codes A. P is always the best for A, so (16) accounts for it and it is never
/// formed.
pub struct Paper {
    d: Matrix,
    codes: Codes,
    energy: f64,
    /// Whether this is the start, whose codes the first round uses as they are.
    first: bool,
}

fn rescale_atoms(d: &mut Matrix, divisor: impl Fn(f64) -> f64) {
    d.column_iter_mut().for_each(|mut atom| atom /= divisor(atom.norm()));
}

impl Paper {
    /// Starts as the paper does, from random atoms and random rows of P, each of unit length. Only
    /// the atoms' components in the class's span are kept.
    pub fn start(problem: &Problem, settings: &Settings, job: Job) -> Result<Self> {
        let draw = |stream: u64| {
            let seed = 2 * u64::from(settings.seed) + stream;
            let mut vectors = random(problem.f.nrows(), settings.atoms, seed)?;
            rescale_atoms(&mut vectors, |length| length.max(f64::MIN_POSITIVE));
            Ok::<_, Error>(vectors)
        };
        let inside = |vectors| problem.span.project(problem.f, vectors, job);
        let (d, p) = (draw(0)?, inside(draw(1)?)?);
        let (dd, d) = (job.product(d.t(), d.v())?, inside(d)?);
        let a = best_codes(problem, (&d, &dd), job.product(p.t(), problem.t())?, job)?;
        let codes = Codes::new(problem, a.v(), job)?;
        let energy = problem.residual(&d, &a, job)?.norm_squared() + codes.penalty();
        Ok(Self { d, codes, energy, first: true })
    }

    /// Updates the atoms by ADMM (12). It returns the copy D̂, which unlike ADMM's own D always
    /// meets the length constraint.
    fn admm(&self, problem: &Problem, a: &Matrix, job: Job) -> Result<Matrix> {
        let (ta, aa) = (job.product(problem.t(), a.t())?, job.product(a.v(), a.t())?);
        let entries = problem.f.nrows() as f64 * a.nrows() as f64; // Of D in the full space.
        let (mut s, mut previous) = (owned(self.d.v())?, owned(self.d.v())?);
        let (mut dual, mut eta) = (zeros(s.nrows(), s.ncols())?, 1.0);
        for _ in 0..ADMM_STEPS {
            job.poll()?;
            // A small η can vanish beside unnormalised samples. It grows until it counts.
            if let Some(factor) = Cholesky::of(aa.v(), eta, job)? {
                let mut d = (s - &dual) * eta + &ta;
                factor.solve(d.v_mut().transpose_mut(), job)?;
                dual += &d;
                s = owned(dual.v())?;
                rescale_atoms(&mut s, |length| length.max(1.0));
                dual -= &s;
                if (previous - &d).norm_squared() < ADMM_MEAN_SQUARED_CHANGE * entries {
                    break;
                }
                previous = d;
            }
            eta *= ETA_GROWTH;
        }
        Ok(s)
    }
}

/// A = (DᵀD + τI)⁻¹ (τ P F + DᵀT) (8)
fn best_codes(
    problem: &Problem,
    (d, dd): (&Matrix, &Matrix),
    pf: Matrix,
    job: Job,
) -> Result<Matrix> {
    let singular = Error::Singular { setting: "tau", value: problem.tau };
    let factor = Cholesky::of(dd.v(), problem.tau, job)?.ok_or(singular)?;
    let mut a = pf * problem.tau + job.product(d.t(), problem.t())?;
    factor.solve(a.v_mut(), job).map(|()| a)
}

impl Iterate for Paper {
    fn energy(&self) -> f64 {
        self.energy
    }

    fn next(&self, problem: &Problem, job: Job) -> Result<Self> {
        let a = match problem.spectrum().filter(|_| !self.first) {
            None => owned(self.codes.a())?,
            Some(spectrum) => {
                let pf = self.codes.a().scaled(|_, j| spectrum.gh[j])?; // (10)
                best_codes(problem, (&self.d, &job.product(self.d.t(), self.d.v())?), pf, job)?
            }
        };
        let (s, codes) = (self.admm(problem, &a, job)?, Codes::new(problem, a.v(), job)?);
        // ADMM stops early, so its answer can be worse than the atoms it started from.
        let misfit = |d| problem.residual(d, &a, job).map(|residual| residual.norm_squared());
        let (old, new) = (misfit(&self.d)?, misfit(&s)?);
        let d = if new <= old { s } else { owned(self.d.v())? };
        Ok(Self { energy: old.min(new) + codes.penalty(), d, codes, first: false })
    }

    fn squared_changes_since(
        &self,
        earlier: &Self,
        problem: &Problem,
        job: Job,
    ) -> Result<[f64; 3]> {
        let [p, a] = self.codes.change(&earlier.codes, problem, job)?;
        Ok([p, (owned(self.d.v())? - &earlier.d).norm_squared(), a])
    }

    fn finish(self, _: &Problem, job: Job) -> Result<Solution> {
        let basis = orthonormalize(self.d.v(), job)?;
        let root = job.product(basis.t(), self.d.v())?;
        Ok(Solution { d: self.d, codes: self.codes, basis, root, lower_bound: None })
    }
}
