//! The same classes with fewer landmarks, without mapping any sample again.
//!
//! C of (25) is lower triangular, so the φ of a sample over the first L landmarks is the first L
//! entries of its φ over all of them. Pivoting put the landmarks that add the most first.

use super::classes::ClassSpans;
use crate::data::{Embedding, Summary};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Cholesky, Dense, gram};
use std::sync::Arc;

impl ClassSpans {
    /// The classes over only the first `count` landmarks.
    pub fn with_landmarks(&self, count: usize, job: Job) -> Result<Self> {
        let (old, all) = (&self.summary, self.summary.samples.v().subrows(0, count));
        let (mut columns, mut starts, mut scatters) = (Vec::new(), vec![0], Vec::new());
        for (ends, scatter) in old.starts.windows(2).zip(&old.scatters) {
            let own = Vec::from_iter(ends[0]..ends[1]);
            let scatter = match scatter {
                Some(scatter) => Some(Block::copy(scatter.v().get(..count, ..count), job)?),
                None if own.len() > count => Some(gram(Block::picked(all, &own, job)?.t(), job)?),
                None => {
                    columns.extend(own);
                    None
                }
            };
            scatters.push(scatter.map(Arc::new));
            starts.push(columns.len());
        }
        let (labels, weights) = (old.labels.clone(), old.weights.clone());
        let samples = Block::picked(all, &columns, job)?;
        let summary = Summary { labels, weights, samples, starts, scatters };
        // The samples are balanced already, if that was asked for.
        let classes = Self::new(leading(&self.embedding, count, job)?, summary, false, job)?;
        Ok(Self { sizes: self.sizes.clone(), ..classes })
    }
}

fn leading(embedding: &Embedding, count: usize, job: Job) -> Result<Embedding> {
    let mut leading = embedding.clone();
    if let Some(factor) = embedding.whitening.as_ref().filter(|factor| count < factor.0.rows) {
        let block = Block::copy(factor.lower().get(..count, ..count), job)?;
        leading.whitening = Some(Arc::new(Cholesky(block)));
        leading.map = embedding.map.with_first_landmarks(count, job)?;
    }
    Ok(leading)
}
