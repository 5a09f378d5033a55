//! What training reads of each class: its mapped samples X_k, or their scatter X_k X_kᵀ if that is
//! smaller.

use super::{batch::Batch, embedding::Embedding, rows::Rows};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Dense, View, add_scatter, columns, mirror, scale};
use std::sync::Arc;

pub struct Summary {
    pub labels: Vec<i64>,
    pub weights: Vec<f64>,
    /// The samples of the classes that have no scatter, side by side.
    pub samples: Block,
    /// Where each class's columns start, and where the last ends.
    pub starts: Vec<usize>,
    /// The scatter of each class that has one, with both triangles filled in. A stream's are
    /// borrowed, not copied.
    pub scatters: Vec<Option<Arc<Block>>>,
}

impl Summary {
    /// How many samples are mapped at a time on their way into a scatter.
    pub fn chunk_len(dimension: usize) -> usize {
        if dimension > 1024 { 1024 } else { ((1 << 17) / dimension).max(256) }
    }

    /// Maps a batch. `large` says, from its label and count, whether a class gets a scatter.
    pub fn read(
        embedding: &Embedding,
        batch: &Batch,
        large: impl Fn(i64, usize) -> bool,
        job: Job,
    ) -> Result<Self> {
        let (order, p) = (batch.by_class()?, embedding.map.dimension());
        let (mut labels, mut weights, mut starts) = (Vec::new(), Vec::new(), vec![0]);
        let (mut kept, mut streamed) = (Vec::new(), Vec::new());
        for members in order.chunk_by(|&a, &b| batch.labels[a] == batch.labels[b]) {
            let label = batch.labels[members[0]];
            streamed.push(large(label, members.len()).then_some(members));
            kept.extend(if large(label, members.len()) { &[] } else { members });
            labels.push(label);
            weights.push(members.iter().map(|&i| batch.weight(i)).sum());
            starts.push(kept.len());
        }

        let share = kept.len() as f64 / order.len().max(1) as f64;
        let mut samples = Block::zeros(p, kept.len(), job)?;
        embedding.apply(batch, &kept, &mut samples, job.part(0.0, share))?;
        let flops = (order.len() - kept.len()) as f64 * (embedding.map.flops() + (p * p) as f64);
        let scatters = job.part(share, 1.0).map(flops, streamed, |members, job| {
            let Some(members) = members else { return Ok(None) };
            let mut scatter = Block::zeros(p, p, job)?;
            embedding.add_scatter(&Rows::picked(batch, members)?, &mut scatter, job)?;
            mirror(scatter.v_mut());
            Ok(Some(Arc::new(scatter)))
        })?;
        Ok(Self { labels, weights, samples, starts, scatters })
    }

    /// Class k's columns of a matrix that is laid out like `samples`.
    pub fn part<'a>(&self, k: usize, all: &'a Block) -> View<'a> {
        all.v().get(.., self.starts[k]..self.starts[k + 1])
    }

    /// Gives the classes equal weights that keep their total.
    pub fn balance(&mut self, job: Job) -> Result<()> {
        let (mean, p) =
            (self.weights.iter().sum::<f64>() / self.labels.len() as f64, self.samples.rows);
        for (k, weight) in self.weights.iter().enumerate() {
            let own = &mut self.samples[p * self.starts[k]..p * self.starts[k + 1]];
            scale(own, (mean / weight).sqrt());
            if let Some(scatter) = &mut self.scatters[k] {
                if Arc::get_mut(scatter).is_none() {
                    *scatter = Arc::new(Block::copy(scatter.v(), job)?); // It was a stream's.
                }
                Arc::get_mut(scatter).into_iter().for_each(|own| scale(own, mean / weight));
            }
        }
        self.weights.fill(mean);
        Ok(())
    }
}

impl Embedding {
    /// Adds the scatter of some samples to a lower triangle. They are mapped a chunk at a time, so
    /// they are never copied whole.
    pub fn add_scatter(&self, rows: &Rows, scatter: &mut Block, job: Job) -> Result<()> {
        let (p, n) = (self.map.dimension(), rows.chosen.len());
        let chunks = n.div_ceil(Summary::chunk_len(p)).max(1);
        let len = n.div_ceil(chunks).max(1);
        let mut chunk = Block::zeros(p, len, job)?;
        let pieces = rows.chosen.chunks(len).zip(rows.weights.chunks(len));
        for (index, (chosen, weights)) in pieces.enumerate() {
            let (job, values) = (job.nth(index, chunks), &mut chunk[..p * chosen.len()]);
            self.apply_weighted(&rows.x, chosen, weights, values, job.part(0.0, 0.5))?;
            add_scatter(scatter.v_mut(), 1.0, columns(values, p), job.part(0.5, 1.0))?;
        }
        Ok(())
    }
}
