//! Reading a batch into classes, a chunk at a time, so that it is never copied whole.

use super::class::{Addend, Class};
use super::{Batch, FeatureMap};
use crate::Result;
use crate::job::Job;
use crate::linalg::{Cholesky, PANEL, columns_mut, panel_width};
use crate::memory::Slab;
use std::collections::BTreeMap;

pub type Classes = BTreeMap<i64, Class>;

/// The samples mapped at a time: 16 MB of them, but enough for efficient products.
pub fn chunk_len(dimension: usize) -> usize {
    ((2 << 20) / dimension.max(1)).clamp(4 * PANEL, 1 << 16)
}

/// Mapped and weighted samples, in order of label.
pub struct Chunk {
    members: Vec<usize>,
    values: Slab<f64>,
}

impl Chunk {
    fn fill(
        &mut self,
        map: &FeatureMap,
        whitening: Option<&Cholesky>,
        batch: &Batch,
        job: Job,
    ) -> Result<()> {
        self.members.sort_unstable_by_key(|&i| (batch.labels[i], i));
        let (dimension, width) = (map.dimension(), panel_width(self.members.len(), PANEL));
        let panels = self.members.chunks(width).zip(self.values.chunks_mut(width * dimension));
        job.map(map.flops() * self.members.len() as f64, panels, |(members, panel), _| {
            let panel = &mut panel[..members.len() * dimension];
            map.apply(batch.x, members, panel)?;
            if let Some(factor) = whitening {
                factor.forward(columns_mut(panel, dimension)); // (22)
            }
            for (&i, sample) in members
                .iter()
                .zip(panel.chunks_mut(dimension))
                .filter(|(i, _)| batch.weight(**i) != 1.0)
            {
                let root = batch.weight(i).sqrt();
                sample.iter_mut().for_each(|value| *value *= root);
            }
            Ok(())
        })?;
        Ok(())
    }

    pub fn addends(&self, batch: &Batch, dimension: usize) -> BTreeMap<i64, Addend<'_>> {
        let mut rest = &self.values[..];
        let classes = self.members.chunk_by(|&a, &b| batch.labels[a] == batch.labels[b]);
        classes
            .map(|members| {
                let samples;
                (samples, rest) = rest.split_at(members.len() * dimension);
                let weight = members.iter().map(|&i| batch.weight(i)).sum();
                (batch.labels[members[0]], Addend { weight, scatter: None, samples })
            })
            .collect()
    }
}

/// Maps a batch. Returns the classes of all chunks but the last, if there are any, and the last.
pub fn read(
    map: &FeatureMap,
    whitening: Option<&Cholesky>,
    batch: &Batch,
    job: Job,
) -> Result<(Option<Classes>, Chunk)> {
    let (count, dimension) = (batch.present().count(), map.dimension());
    let chunks = count.div_ceil(chunk_len(dimension)).max(1);
    let len = count.div_ceil(chunks);
    let mut chunk = Chunk { members: Vec::new(), values: Slab::new(dimension, len)? };
    let expecting = |(label, count)| Ok((label, Class::expecting(count, dimension)?));
    let mut early = (chunks > 1)
        .then(|| batch.counts().into_iter().map(expecting).collect::<Result<Classes>>())
        .transpose()?;
    let mut present = batch.present();
    for index in 0..chunks {
        let job = job.part(index as f64 / chunks as f64, (index + 1) as f64 / chunks as f64);
        if let Some(early) = early.as_mut().filter(|_| index > 0) {
            absorb(early, chunk.addends(batch, dimension), dimension, job.part(0.0, 0.5))?;
        }
        chunk.members = present.by_ref().take(len).collect();
        chunk.fill(map, whitening, batch, job.part(0.5, 1.0))?;
    }
    Ok((early, chunk))
}

pub fn addends(classes: &Classes) -> BTreeMap<i64, Addend<'_>> {
    classes.iter().map(|(&label, class)| (label, class.addend())).collect()
}

/// Adds to the classes. All memory is found first, so only cancelling can stop it half way.
pub fn absorb(
    classes: &mut Classes,
    more: BTreeMap<i64, Addend>,
    dimension: usize,
    job: Job,
) -> Result<()> {
    for &label in more.keys() {
        classes.entry(label).or_default();
    }
    // Classes update their scatters in step, so that the threads have equal shares.
    let flush = more.iter().any(|(label, &more)| classes[label].fills_up(more, dimension));
    let flops =
        more.iter().map(|(label, &more)| classes[label].flops(more, flush, dimension)).sum();
    let tasks: Result<Vec<_>> = classes
        .iter_mut()
        .filter_map(|(label, class)| Some((class, *more.get(label)?)))
        .map(|(class, more)| Ok((class.prepare(more, dimension)?, class, more)))
        .collect();
    let added = tasks.and_then(|tasks| {
        job.map(flops, tasks, |(prepared, class, more), job| {
            class.add(more, prepared, flush, dimension, job)
        })
    });
    if added.is_err() {
        classes.retain(|_, class| class.weight > 0.0);
    }
    added.map(drop)
}
