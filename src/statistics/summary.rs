//! A gallery's classes, laid out for training.

use super::class::{Class, kept_rows};
use super::{gathered::Statistics, kept::Kept, landmarks::most_landmarks};
use crate::data::{Batch, Embedding, Samples, Summary};
use crate::error::Result;
use crate::{job::Job, linalg::Block};

/// A copy of all the kept samples, class after class, as one matrix.
pub struct Pool {
    kept: Kept,
    pub labels: Vec<i64>,
}

impl Pool {
    pub fn samples(&self) -> Result<Samples<'_>> {
        self.kept.samples()
    }

    pub fn weights(&self) -> Option<&[f64]> {
        Some(&self.kept.weights)
    }
}

impl Statistics {
    /// The label of the first class that does not keep its samples, if there is one.
    pub(crate) fn first_mapped(&self) -> Option<i64> {
        self.classes.iter().find(|(_, class)| class.mapped().is_some()).map(|(&label, _)| label)
    }

    /// The number of samples in each class. A scatter counts as more than it has dimensions.
    pub(crate) fn counts(&self) -> Vec<usize> {
        self.classes.values().map(|class| class.count(self.embedding.map.dimension())).collect()
    }

    pub(crate) fn pool(&self, job: Job) -> Result<Pool> {
        let kept =
            || self.classes.iter().filter_map(|(&label, class)| Some((label, class.kept()?)));
        job.budget().spare(kept().map(|(_, class)| class.bytes() as f64).sum())?;
        let labels = kept().flat_map(|(label, class)| std::iter::repeat_n(label, class.count()));
        Ok(Pool { labels: labels.collect(), kept: Kept::pooled(kept().map(|(_, class)| class))? })
    }

    /// The embedding to train under.
    pub(crate) fn training_embedding(&self, job: Job) -> Result<Embedding> {
        let mut embedding = self.embedding.clone();
        if embedding.map.landmarks.is_none() {
            return Ok(embedding);
        }
        let parts = kept_rows(&self.classes)?;
        if embedding.whitening.is_some() {
            embedding.map.claim(&parts, self.recipe.rounded, job)?;
            return Ok(embedding);
        }
        let limit = self.legend.lineage.landmark_limit;
        // Means are made afresh, unless the gallery has too few samples to replace the stored ones.
        let enough = most_landmarks(&embedding.map, &parts) >= embedding.map.dimension();
        if embedding.map.averages() && limit.is_some() && enough {
            embedding.map = embedding.map.keeping(&[], job)?;
        }
        self.derive(&embedding.map, &parts, limit, job)
    }

    /// All the classes as training reads them, when some are mapped. It borrows their scatters.
    pub(crate) fn summary(&self, job: Job) -> Result<Summary> {
        let (p, pool) = (self.embedding.map.dimension(), self.pool(job)?);
        let x = if pool.labels.is_empty() { Samples::rows::<f32>(&[], 1) } else { pool.samples() }?;
        let batch = Batch::new(&x, &pool.labels, pool.weights())?;
        let kept = Summary::read(&self.embedding, &batch, |_, count| count > p, job)?;
        drop(pool);

        let (mut columns, mut scatters, mut k) = (Vec::new(), Vec::new(), 0);
        for class in self.classes.values() {
            job.poll()?;
            let (own, scatter) = match class {
                Class::Kept(_) => {
                    k += 1;
                    let own = &kept.samples[p * kept.starts[k - 1]..p * kept.starts[k]];
                    (own, kept.scatters[k - 1].clone())
                }
                Class::Mapped(class) => {
                    let scatter = class.scatter.as_ref().map(|own| own.total(job));
                    (&class.columns[..], scatter.transpose()?)
                }
            };
            columns.push(own);
            scatters.push(scatter);
        }
        let mut starts = vec![0];
        columns.iter().for_each(|own| starts.push(starts[starts.len() - 1] + own.len() / p));
        // The block of kept samples serves as it is, unless an old file brings mapped ones too.
        let mut samples = None;
        if starts[columns.len()] > kept.samples.columns {
            let all = samples.insert(Block::zeros(p, starts[columns.len()], job)?);
            for (own, start) in columns.iter().zip(&starts) {
                all[start * p..][..own.len()].copy_from_slice(own);
            }
        }
        let (labels, weights) = (self.labels().collect(), self.weights().collect());
        Ok(Summary { labels, weights, samples: samples.unwrap_or(kept.samples), starts, scatters })
    }
}
