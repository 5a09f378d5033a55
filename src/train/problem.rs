//! The problem (16) of one class, in the coordinates of the subspace that its samples span.
//! `span.rs` defines F, U and T.

use super::response::{Coupling, Response, Spectrum};
use super::span::Span;
use super::system::{Factored, System};
use crate::data::Summary;
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Dense, Matrix, View, from_fn, owned};
use crate::settings::{Settings, Solver};

/// Whether a class is large: its rank is so far above its number of atoms that iterating with thin
/// products is cheaper than decomposing its matrices.
pub fn is_large(rank: usize, atoms: usize) -> bool {
    rank > atoms.saturating_mul(4).max(160)
}

/// A matrix of seeded random entries, uniform from −½ to ½.
pub fn random(rows: usize, columns: usize, seed: u64) -> Result<Matrix> {
    let mut rng = fastrand::Rng::with_seed(seed);
    from_fn(rows, columns, |_, _| (rng.u64(..) >> 11) as f64 / (1u64 << 53) as f64 - 0.5)
}

/// Minimise ‖T − D A‖² + ⟨A, A Π⟩ over atoms no longer than 1.
pub struct Problem<'a> {
    pub span: &'a Span,
    pub response: Response,
    pub tau: f64,
    /// ‖T‖², the total squared length of the samples.
    pub total: f64,
    /// F, the samples or a factor of their scatter.
    pub f: View<'a>,
    /// F Fᵀ, if the class holds it.
    scatter: Option<&'a Block>,
    /// Y = B⁻¹F: the system's if the class keeps its samples, or else its own.
    solved: (View<'a>, Option<Block>),
}

impl<'a> Problem<'a> {
    pub fn new(
        summary: &'a Summary,
        system: &'a System,
        (k, span): (usize, &'a Span),
        settings: &Settings,
        job: Job,
    ) -> Result<Self> {
        let (tau, scatter) = (settings.tau, summary.scatters[k].as_deref());
        let large = settings.solver == Solver::Optimal && is_large(span.rank(), settings.atoms);
        let f = scatter.map_or(summary.part(k, &summary.samples), |_| span.coordinates());
        let mut solved = (summary.part(k, &system.solved), None);
        let response = match scatter {
            Some(scatter) if large => Response::of_scatter(scatter, system, tau, job)?,
            _ => None,
        };
        if let (Some(_), None, Factored::Scatters { factor, .. }) =
            (scatter, &response, &system.side)
        {
            factor.solve(solved.1.insert(Block::copy(f, job)?).v_mut(), job)?;
        }
        let response = match response {
            Some(response) => response,
            None => {
                let y = solved.1.as_ref().map_or(solved.0, Block::v);
                let coupling = Coupling::new(summary, system, k, [f, y], job)?;
                match large.then(|| coupling.undiagonalized(tau, system.lambda, job)).transpose()? {
                    Some(Some(response)) => response,
                    _ => coupling.diagonalized(span, y, tau, system, job)?,
                }
            }
        };
        let total = span.coordinates().squared_norm_l2();
        Ok(Self { span, response, tau, total, f, scatter, solved })
    }

    pub fn spectrum(&self) -> Option<&Spectrum> {
        if let Response::Diagonal(spectrum) = &self.response { Some(spectrum) } else { None }
    }

    pub fn t(&self) -> View<'_> {
        self.spectrum().map_or(self.span.coordinates(), |spectrum| spectrum.t.v())
    }

    pub fn rank(&self) -> usize {
        self.span.rank()
    }

    pub fn y(&self) -> View<'_> {
        self.solved.1.as_ref().map_or(self.solved.0, Block::v)
    }

    /// T Tᵀ x
    pub fn scatter_times(&self, x: View, job: Job) -> Result<Matrix> {
        match self.scatter {
            Some(scatter) => job.product(scatter.v(), x),
            None => job.product(self.t(), job.product(self.t().transpose(), x)?.v()),
        }
    }

    /// T − D A
    pub fn residual(&self, d: &Matrix, a: &Matrix, job: Job) -> Result<Matrix> {
        Ok(owned(self.t())? - job.product(d.v(), a.v())?)
    }

    /// The coordinates of some fixed random vectors of the full space. Unlike random coordinates,
    /// they give results that do not depend on the order or the batching of the samples.
    pub fn sketch(&self, count: usize, job: Job) -> Result<Matrix> {
        self.span.project(self.f, random(self.f.nrows(), count, 0)?, job)
    }
}
