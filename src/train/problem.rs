//! A class's own small problem (16), in which neither p nor the other classes appear.

use super::Span;
use crate::job::Job;
use crate::linalg::{Cholesky, Dense, Eigen, Matrix, owned, product, subtract_product};
use crate::{Result, memory};

/// How the rest of the data bears on a class.
pub enum Coupling {
    /// H = FᵀB⁻¹F
    Leverage(Matrix),
    /// I − λH
    Complement(Matrix),
}

/// A class in the eigenvectors V of H (14). It depends on λ and γ only through their ratio, up
/// to a scale of h.
pub struct Spectrum {
    /// V, without F's null directions.
    pub basis: Matrix,
    /// T = UᵀF V
    pub t: Matrix,
    h: Vec<f64>,
    e: Vec<f64>,
    /// The factor of (10)'s own matrix M, for a class that was too large to diagonalise.
    pub own_system: Option<Cholesky>,
}

impl Spectrum {
    pub fn new(span: &Span, coupling: Coupling, lambda: f64, gamma: f64, job: Job) -> Result<Self> {
        let is_complement = matches!(coupling, Coupling::Complement(_));
        let (Coupling::Leverage(matrix) | Coupling::Complement(matrix)) = coupling;
        let Eigen { values, vectors: basis } = match span.row_space(job)? {
            None => Eigen::new(matrix)?,
            Some(rows) => {
                let Eigen { values, vectors } =
                    Eigen::new(product(rows.t(), product(matrix.v(), rows.v())?.v())?)?;
                Eigen { values, vectors: product(rows.v(), vectors.v())? }
            }
        };
        job.poll()?;
        let t = product(span.coordinates(), basis.v())?;
        // Rounding must not take e below what γ alone guarantees.
        let floor = (gamma / (gamma + lambda * t.norm_squared())).max(1e-250);
        let split = |value: f64| {
            if is_complement {
                ((1.0 - value) / lambda, value)
            } else {
                (value, 1.0 - lambda * value)
            }
        };
        let (h, e) =
            values.into_iter().map(split).map(|(h, e)| (h.max(0.0), e.clamp(floor, 1.0))).unzip();
        Ok(Self { basis, t, h, e, own_system: None })
    }

    /// V = I and T = F. With h = 0, (16) has g = q = τ, and (26) supplies the rest through M.
    pub fn undiagonalized(root: Matrix, own_system: Cholesky) -> Self {
        let (h, e) = (vec![0.0; root.ncols()], vec![1.0; root.ncols()]);
        Self { basis: Matrix::zeros(0, 0), t: root, h, e, own_system: Some(own_system) }
    }
}

/// Minimise ‖T − D A‖² + ‖A diag(√q)‖² over atoms no longer than 1. Then P = A diag(g) Yᵀ.
pub struct Problem<'a> {
    pub t: &'a Matrix,
    /// ‖T‖²
    pub total: f64,
    pub q: Vec<f64>,
    pub g: Vec<f64>,
    /// P F = A diag(gh)
    pub gh: Vec<f64>,
    pub tau: f64,
    own_system: Option<&'a Cholesky>,
}

impl<'a> Problem<'a> {
    /// For λ and γ that are `scale` times the spectrum's. Y stays the spectrum's own.
    pub fn new(spectrum: &'a Spectrum, tau: f64, scale: f64) -> Result<Self> {
        let Spectrum { t, h, e, .. } = spectrum;
        let g = memory::collect(h.iter().zip(e).map(|(h, e)| 1.0 / (scale * e / tau + h)))?; // (16)
        let q = g.iter().zip(e).map(|(g, e)| (g * e * scale).max(1e-290)).collect();
        let gh = g.iter().zip(h).map(|(g, h)| g * h).collect();
        Ok(Self {
            t,
            total: t.norm_squared(),
            q,
            g,
            gh,
            tau,
            own_system: spectrum.own_system.as_ref(),
        })
    }

    pub fn rank(&self) -> usize {
        self.t.ncols()
    }

    /// A Q, where ⟨A, A Q⟩ is the three P terms of (6) at the best P.
    pub fn times_q(&self, a: &Matrix) -> Result<Matrix> {
        let mut aq = a.scaled(|_, j| self.q[j])?;
        if let Some(system) = self.own_system {
            let mut p = product(self.t.v(), aq.t())? * self.tau;
            system.solve(p.v_mut());
            subtract_product(aq.v_mut(), p.t(), self.t.v()); // (26)
        }
        Ok(aq)
    }

    pub fn penalty(&self, a: &Matrix) -> Result<f64> {
        Ok(a.dot(&self.times_q(a)?))
    }

    /// T − D A
    pub fn residual(&self, d: &Matrix, a: &Matrix) -> Result<Matrix> {
        let mut residual = owned(self.t.v())?;
        subtract_product(residual.v_mut(), d.v(), a.v());
        Ok(residual)
    }

    /// A number that the energy of no dictionaries is below, from any residual R (19).
    pub fn lower_bound(&self, residual: &Matrix, atoms: usize) -> Result<f64> {
        let scaled = residual.scaled(|_, j| self.q[j].sqrt().recip())?;
        let spectral =
            Eigen::new(product(scaled.t(), scaled.v())?)?.values.last().copied().unwrap_or(0.0);
        let (inner, scale) =
            (residual.dot(self.t), residual.norm_squared() + atoms as f64 * spectral);
        Ok(if scale > 0.0 { inner * (inner / scale) } else { 0.0 })
    }
}
