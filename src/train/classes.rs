//! The classes of a training, and the factorisation that they share.

use super::{span::Span, system::System};
use crate::data::{Embedding, Summary};
use crate::error::Result;
use crate::job::Job;
use crate::settings::{Asked, Settings};

/// The classes, ready to be solved. This is all of training that does not depend on the number of
/// atoms, τ, λ or γ, so a search does it once.
pub struct ClassSpans {
    pub embedding: Embedding,
    pub summary: Summary,
    pub(super) spans: Vec<Span>,
    /// Each class's total weight before any balancing, which stands for its number of samples.
    pub(super) sizes: Vec<f64>,
}

/// An estimate of the flops in `each` dense operations on every class, including the overhead of
/// small ones.
pub(super) fn flops(summary: &Summary, each: f64) -> f64 {
    let p = summary.samples.rows as f64;
    let size = |k: usize| {
        summary.scatters[k].as_ref().map_or(summary.part(k, &summary.samples).ncols() as f64, |_| p)
    };
    (0..summary.labels.len()).map(size).map(|r| each * r * r * (p + 10.0 * r + 300.0)).sum()
}

impl ClassSpans {
    pub fn new(
        embedding: Embedding,
        mut summary: Summary,
        balanced: bool,
        job: Job,
    ) -> Result<Self> {
        let sizes = summary.weights.clone();
        if balanced {
            summary.balance(job)?;
        }
        let classes = 0..summary.labels.len();
        let spans = job.map(flops(&summary, 3.0), classes, |k, job| Span::of(&summary, k, job))?;
        Ok(Self { embedding, summary, spans, sizes })
    }

    /// The largest rank of a class.
    pub fn rank(&self) -> usize {
        self.spans.iter().map(Span::rank).max().unwrap_or(0)
    }

    pub fn factor(&self, asked: &Asked, job: Job) -> Result<System> {
        let Settings { lambda, gamma, .. } = asked.settings(0);
        System::new(&self.summary, lambda, gamma, job)
    }
}
