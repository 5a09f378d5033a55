//! The one factorisation that all classes share: that of B = λ X Xᵀ + γI, or of the equivalent N×N
//! matrix if there are fewer samples than features.

use crate::data::Summary;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, Cholesky, Dense, add_multiple, add_scatter};

pub struct System {
    pub lambda: f64,
    pub gamma: f64,
    pub side: Factored,
    /// Y = B⁻¹F, laid out like the summary's samples.
    pub solved: Block,
}

pub enum Factored {
    /// B was factored. Every class keeps its samples, so Y is all that they need.
    Features,
    /// Some class holds a scatter, and needs B's factor or λ X Xᵀ.
    Scatters { factor: Cholesky, sum: Block },
    /// There are fewer samples than features, so the N×N matrix Ω = (λ XᵀX + γI)⁻¹ was found
    /// instead.
    Samples { inverse: Block },
}

impl System {
    pub fn new(summary: &Summary, lambda: f64, gamma: f64, job: Job) -> Result<Self> {
        let (x, scatters) = (&summary.samples, || summary.scatters.iter().flatten());
        let (p, n) = (x.rows, x.columns);
        let factor = |values| {
            let singular = Error::Singular { setting: "gamma", value: gamma };
            Cholesky::new(values, gamma, job.part(0.3, 0.4))?.ok_or(singular)
        };
        let mut solved = Block::zeros(p, n, job)?;

        if n < p && scatters().next().is_none() {
            // B⁻¹X = X Ω (15), and no p×p matrix is formed.
            let mut twin = Block::zeros(n, n, job)?;
            add_scatter(twin.v_mut(), lambda, x.t(), job.part(0.0, 0.3))?;
            let inverse = factor(twin)?.inverse(job.part(0.4, 0.6))?;
            job.part(0.6, 1.0).multiply(solved.v_mut(), x.v(), inverse.v())?;
            return Ok(Self { lambda, gamma, side: Factored::Samples { inverse }, solved });
        }

        let mut b = Block::zeros(p, p, job)?;
        add_scatter(b.v_mut(), lambda, x.v(), job.part(0.0, 0.3))?;
        for scatter in scatters() {
            job.poll().map(|()| add_multiple(&mut b, lambda, scatter))?;
        }
        let sum = scatters().next().map(|_| Block::copy(b.v(), job)).transpose()?;
        let factor = factor(b)?;
        factor.solve_into(x.v(), solved.v_mut(), job.part(0.4, 1.0))?;
        let side = sum.map_or(Factored::Features, |sum| Factored::Scatters { factor, sum });
        Ok(Self { lambda, gamma, side, solved })
    }
}
