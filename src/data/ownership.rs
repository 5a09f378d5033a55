//! Landmarks are samples, and must go when their class does: whose they are, and doing without.

use super::embedding::{Embedding, dependent_landmarks};
use super::landmarks::{Landmarks, Points, squares};
use super::{batch::Batch, features::FeatureMap};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{
    Block, Cholesky, Dense, View, add_multiple, claim_workspace, column, dot, gram,
};
use std::sync::Arc;

/// A sample this near a landmark, as a part of the spread's root, is that landmark. It may have
/// been through single precision since.
const SAME: f64 = 1e-4;
/// Two mapped samples are one if the squared sine between them is below this.
pub(crate) const PARALLEL: f64 = 1e-12;

impl FeatureMap {
    /// Notes the class, by `label`, of each landmark that is a sample of the batch.
    pub fn claim(&mut self, batch: &Batch, label: impl Fn(i64) -> i64, job: Job) -> Result<()> {
        let Some(landmarks) = self.landmarks.as_deref() else { return Ok(()) };
        let Some(points) = landmarks.exact() else { return Ok(()) };
        let (p, reach) = (points.rows, SAME * landmarks.function.spread.sqrt());
        // Points that are near each other are near along any direction, so few need comparing.
        let direction = memory::collect((1..=p).map(|i| (i as f64).sin() / (p as f64).sqrt()))?;
        let mut along = memory::collect(points.chunks(p).map(|l| dot(l, &direction)).zip(0..))?;
        along.sort_by(|a, b| a.0.total_cmp(&b.0));
        for chosen in memory::collect(batch.present())?.chunks(64) {
            job.poll()?;
            for (y, &i) in self.scaling.points(batch.x, chosen, job)?.chunks(p).zip(chosen) {
                let at = dot(y, &direction);
                let from = along.partition_point(|entry| entry.0 < at - reach);
                for &(_, j) in along[from..].iter().take_while(|entry| entry.0 <= at + reach) {
                    let apart = points.col(j).iter().zip(y).map(|(l, y)| (l - y) * (l - y));
                    if apart.sum::<f64>() <= reach * reach {
                        self.sources[j].owner = Some(label(batch.labels[i]));
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives each landmark whose class is known the `new` label of that class.
    pub fn relabel(&mut self, new: impl Fn(i64) -> Option<i64>) {
        self.sources.iter_mut().for_each(|source| source.owner = source.owner.and_then(&new));
    }
}

/// The way from an embedding to one with fewer landmarks.
pub struct Narrowing {
    pub embedding: Embedding,
    /// The kept rows of the old C, as columns.
    rows: Block,
}

impl Embedding {
    /// `FeatureMap::claim` for samples that are already mapped, with any weights. The φ of a landmark
    /// is its row of C.
    pub fn claim_mapped(&mut self, mapped: View, labels: &[i64], job: Job) -> Result<()> {
        let Some(factor) = &self.whitening else { return Ok(()) };
        let (rows, d) = (factor.rows(&Vec::from_iter(0..mapped.nrows()), job)?, mapped.nrows());
        let (mut inner, squares) = (Block::zeros(d, labels.len(), job)?, squares(&rows, d));
        job.multiply(inner.v_mut(), rows.t(), mapped)?;
        for (i, &label) in labels.iter().enumerate() {
            let yy = dot(column(mapped, i), column(mapped, i));
            for ((source, xy), xx) in self.map.sources.iter_mut().zip(inner.col(i)).zip(&squares) {
                if xy * xy > (1.0 - PARALLEL) * xx * yy {
                    source.owner = Some(label);
                }
            }
        }
        Ok(())
    }

    /// `None` if every landmark is `kept`.
    pub fn keeping(&self, kept: &[usize], job: Job) -> Result<Option<Narrowing>> {
        let map = &self.map;
        let (Some(old), Some(all), Some(function)) =
            (&self.whitening, map.points(), map.function())
        else {
            return Ok(None);
        };
        if kept.len() == all.columns {
            return Ok(None);
        }
        claim_workspace()?;
        let rows = old.rows(kept, job)?;
        let factor =
            Cholesky::new(gram(rows.v(), job)?, 0.0, job)?.ok_or_else(dependent_landmarks)?;

        let (mut points, mut scaling) = (Block::picked(all.v(), kept, job)?, map.scaling.clone());
        if let Some(origin) = &mut scaling.origin {
            // The old origin is the mean of all landmarks, and would give away that of the dropped.
            let (mut mean, share) = (memory::zeroed(all.rows)?, (kept.len() as f64).recip());
            points.chunks(all.rows).for_each(|point| add_multiple(&mut mean, share, point));
            points.chunks_mut(all.rows).for_each(|point| add_multiple(point, -1.0, &mean));
            add_multiple(Arc::make_mut(origin), 1.0, &mean);
        }
        let landmarks = Some(Arc::new(Landmarks::new(function, Points::Double(points))));
        let sources = kept.iter().map(|&j| map.sources[j]).collect();
        let map = FeatureMap { n_features: map.n_features, scaling, landmarks, sources };
        Ok(Some(Narrowing {
            embedding: Embedding { map, whitening: Some(Arc::new(factor)) },
            rows,
        }))
    }
}

impl Narrowing {
    /// The new φ of each column, from its old one (30).
    pub fn apply(&self, old: View, job: Job) -> Result<Block> {
        let mut new = Block::zeros(self.rows.columns, old.ncols(), job)?;
        job.multiply(new.v_mut(), self.rows.t(), old)?;
        self.embedding.whitening.iter().try_for_each(|factor| factor.forward(new.v_mut(), job))?;
        Ok(new)
    }
}
