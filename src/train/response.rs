//! For given codes A, a class's best analysis dictionary P is linear in A, and the penalty that it
//! leaves is ⟨A, A Π⟩. A `Response` holds those two linear maps, in the cheapest form for the
//! class.

use super::span::Span;
use super::system::{Factored, System};
use crate::data::Summary;
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Cholesky, Dense, Eigen, Matrix, View, add_multiple, gram};
use crate::linalg::{orthonormalize, owned};

pub enum Response {
    Diagonal(Spectrum),
    /// A large class that keeps its samples: J = I − λH, and the factor of J + τH (21).
    Samples {
        complement: Matrix,
        factor: Cholesky,
    },
    /// A large class that holds a scatter: the factor of (10)'s own matrix M (20).
    Scatter {
        factor: Cholesky,
    },
}

/// A class in the basis of the eigenvectors V of H (14). There both maps are diagonal (16).
pub struct Spectrum {
    /// V, without F's null directions.
    pub basis: Matrix,
    /// T = UᵀF V
    pub t: Matrix,
    pub q: Vec<f64>,
    pub g: Vec<f64>,
    /// P F = A diag(gh)
    pub gh: Vec<f64>,
    /// (YV)ᵀ(YV), which gives ‖P‖ without forming P.
    pub metric: Matrix,
}

/// The matrix H = FᵀB⁻¹F of (14), which is all that a class needs to know of the other classes. It
/// may be stored as its complement I − λH.
pub struct Coupling {
    matrix: Matrix,
    is_complement: bool,
}

impl Coupling {
    pub fn new(
        summary: &Summary,
        system: &System,
        k: usize,
        [f, y]: [View; 2],
        job: Job,
    ) -> Result<Self> {
        if let Factored::Samples { inverse } = &system.side {
            // I − λH = γ Ω_kk (15). Use it where it is so small that the subtraction would cancel.
            let own = summary.part(k, inverse).subrows(summary.starts[k], f.ncols());
            let matrix = owned(own)? * system.gamma;
            if 2.0 * matrix.trace() < f.ncols() as f64 {
                return Ok(Self { matrix, is_complement: true });
            }
        }
        Ok(Self { matrix: job.product(f.transpose(), y)?, is_complement: false }) // (14)
    }

    /// The values of H and of J = I − λH, from an eigenvalue or an entry of the stored matrix.
    /// `one` is the matching value of the identity matrix.
    fn split(&self, value: f64, one: f64, lambda: f64) -> (f64, f64) {
        if self.is_complement {
            ((one - value) / lambda, value)
        } else {
            (value, one - lambda * value)
        }
    }

    /// The response of a large class, without an eigendecomposition. It is `None` if rounding has
    /// made J + τH singular.
    pub fn undiagonalized(&self, tau: f64, lambda: f64, job: Job) -> Result<Option<Response>> {
        let n = self.matrix.nrows();
        let (mut complement, mut sum) = (owned(self.matrix.v())?, Block::zeros(n, n, job)?);
        for (at, (entry, sum)) in complement.as_mut_slice().iter_mut().zip(&mut *sum).enumerate() {
            let (h, e) = self.split(*entry, f64::from(at % (n + 1) == 0), lambda);
            (*entry, *sum) = (e, e + tau * h);
        }
        Ok(Cholesky::new(sum, 0.0, job)?.map(|factor| Response::Samples { complement, factor }))
    }

    pub fn diagonalized(
        &self,
        span: &Span,
        y: View,
        tau: f64,
        system: &System,
        job: Job,
    ) -> Result<Response> {
        let (coordinates, &System { lambda, gamma, .. }) = (span.coordinates(), system);
        let within = |a: View, v: View| job.product(v.transpose(), job.product(a, v)?.v());
        let Eigen { values, vectors: basis } = if span.rank() < coordinates.ncols() {
            let rows = orthonormalize(coordinates.transpose(), job)?;
            let Eigen { values, vectors } = Eigen::new(within(self.matrix.v(), rows.v())?, job)?;
            Eigen { values, vectors: job.product(rows.v(), vectors.v())? }
        } else {
            Eigen::new(owned(self.matrix.v())?, job)?
        };
        let (t, metric) =
            (job.product(coordinates, basis.v())?, within(gram(y, job)?.v(), basis.v())?);
        // Rounding must not take e below what γ alone guarantees.
        let floor = (gamma / (gamma + lambda * t.norm_squared())).max(1e-250);
        let diagonals = values.iter().map(|&value| {
            let (h, e) = self.split(value, 1.0, lambda);
            let (h, e) = (h.max(0.0), e.clamp(floor, 1.0));
            let g = 1.0 / (e / tau + h); // (16)
            ((g * e).max(1e-290), g, g * h)
        });
        let (q, g, gh) = diagonals.collect();
        Ok(Response::Diagonal(Spectrum { basis, t, q, g, gh, metric }))
    }
}

impl Response {
    /// Factors M = B + (τ − λ) F Fᵀ. `None` if rounding has made it singular.
    pub fn of_scatter(
        scatter: &Block,
        system: &System,
        tau: f64,
        job: Job,
    ) -> Result<Option<Self>> {
        let Factored::Scatters { sum, .. } = &system.side else { return Ok(None) };
        let mut m = Block::copy(sum.v(), job)?;
        add_multiple(&mut m, tau - system.lambda, scatter);
        Ok(Cholesky::new(m, system.gamma, job)?.map(|factor| Self::Scatter { factor }))
    }
}
