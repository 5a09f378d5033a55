//! What training reads: for each class an F with F Fᵀ = X_k X_kᵀ, or that scatter itself.

use super::batch::Batch;
use super::embedding::Embedding;
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Dense, View, add_scatter, columns, mirror, scale};

pub struct Summary {
    pub labels: Vec<i64>,
    pub weights: Vec<f64>,
    /// The samples of the classes that have no scatter, side by side.
    pub samples: Block,
    /// Where each class's columns start, and where the last ends.
    pub starts: Vec<usize>,
    /// Both triangles.
    pub scatters: Vec<Option<Block>>,
}

impl Summary {
    /// The samples mapped at a time on their way into a scatter.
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
            members.map(|members| scatter_of(embedding, batch, members, job)).transpose()
        })?;
        Ok(Self { labels, weights, samples, starts, scatters })
    }

    /// Class k's columns of a matrix that is laid out like `samples`.
    pub fn part<'a>(&self, k: usize, all: &'a Block) -> View<'a> {
        all.v().get(.., self.starts[k]..self.starts[k + 1])
    }

    /// Gives the classes equal weights that keep their total.
    pub fn balance(&mut self) {
        let (mean, p) =
            (self.weights.iter().sum::<f64>() / self.labels.len() as f64, self.samples.rows);
        for (k, weight) in self.weights.iter().enumerate() {
            let own = &mut self.samples[p * self.starts[k]..p * self.starts[k + 1]];
            scale(own, (mean / weight).sqrt());
            self.scatters[k].iter_mut().for_each(|scatter| scale(scatter, mean / weight));
        }
        self.weights.fill(mean);
    }
}

/// A class's scatter, a chunk at a time, so that its samples are never copied whole.
fn scatter_of(embedding: &Embedding, batch: &Batch, members: &[usize], job: Job) -> Result<Block> {
    let p = embedding.map.dimension();
    let chunks = members.len().div_ceil(Summary::chunk_len(p));
    let len = members.len().div_ceil(chunks);
    let (mut chunk, mut scatter) = (Block::zeros(p, len, job)?, Block::zeros(p, p, job)?);
    for (index, members) in members.chunks(len).enumerate() {
        let (job, values) = (job.nth(index, chunks), &mut chunk[..p * members.len()]);
        embedding.apply(batch, members, values, job.part(0.0, 0.5))?;
        add_scatter(scatter.v_mut(), 1.0, columns(values, p), job.part(0.5, 1.0))?;
    }
    mirror(scatter.v_mut());
    Ok(scatter)
}
