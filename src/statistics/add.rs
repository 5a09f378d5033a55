//! Adding samples.

use super::{class::Addend, gathered::Statistics};
use crate::data::{Batch, Legend, Samples, Summary, ascending_order};
use crate::job::{Call, Job, Stage};
use crate::{error::Result, linalg::claim_workspace, options::Options};
use std::collections::BTreeMap;

/// The most flops of scatter updates that a batch leaves until it can no longer be cancelled.
const UNCANCELLABLE: f64 = 1e10;

impl Statistics {
    /// Adds a batch. If that fails or is cancelled, nothing has changed.
    pub fn add(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        self.add_batch(&Batch::new(x, labels, weights)?, false, options)
    }

    /// `add` for labels that the options' legend explains: see [`Self::merge_named`].
    pub fn add_named(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        self.add_batch(&Batch::new(x, labels, weights)?, true, options)
    }

    fn add_batch(&mut self, batch: &Batch, named: bool, options: &Options) -> Result<()> {
        let (x, call, mut embedding) =
            (batch.x, Call::new(&options.controls), self.embedding.clone());
        if self.n_features() == 0 && x.n_samples() > 0 {
            embedding.map.n_features = x.n_features();
        }
        if embedding.map.n_features == 0 {
            return Ok(());
        }
        embedding.map.check_features("the statistics", x)?;
        let (counts, p) = (batch.counts(), embedding.map.dimension());
        let given = Vec::from_iter(counts.keys().copied());
        let (labels, legend) = self.join(&given, &options.legend, named)?;
        legend.features.check_count(embedding.map.n_features)?;
        call.admit(counts.values().map(|&count| count.min(p) as f64 * p as f64).sum(), 0.0)?;
        claim_workspace()?;

        let ours = |label| labels[given.partition_point(|&other| other < label)];
        let held = |label| self.classes.get(&ours(label)).map_or(0, |class| class.count(p));
        let heavy = x.n_samples() as f64 * (p as f64).powi(2) > UNCANCELLABLE;
        let large = |label, count| count + if heavy { held(label) } else { 0 } > p;
        let read = call.stage(Stage::Reading, |job| {
            x.check("x", embedding.map.scaling.limit(), job.part(0.0, 0.05))?;
            embedding.map.claim(batch, ours, job.part(0.05, 0.05))?;
            Summary::read(&embedding, batch, large, job.part(0.05, 1.0))
        })?;
        let addends = (0..labels.len()).map(|k| Addend::of(&read, k));
        self.absorb(labels.iter().copied().zip(addends).collect(), p, call.job())?;
        (self.embedding, self.legend) = (embedding, legend);
        Ok(())
    }

    /// Our labels for some that come with `theirs`, and our legend after they have joined.
    pub(super) fn join(
        &self,
        labels: &[i64],
        theirs: &Legend,
        named: bool,
    ) -> Result<(Vec<i64>, Legend)> {
        let (labels, mut legend) = match named {
            true => self.legend.join(&Vec::from_iter(self.labels()), theirs, labels)?,
            false => (labels.to_vec(), self.legend.clone()),
        };
        ascending_order(&labels)?;
        legend.features = legend.features.agreed("the statistics", &theirs.features)?.clone();
        Ok((labels, legend))
    }

    /// Adds to the classes. All memory is found first, so nothing can stop it half way.
    pub(super) fn absorb(&mut self, more: BTreeMap<i64, Addend>, p: usize, job: Job) -> Result<()> {
        more.keys().for_each(|&label| _ = self.classes.entry(label).or_default());
        let size = |more: &Addend| more.samples.len() + more.scatter.map_or(0, |_| 32 * p);
        let flops = more.values().map(|more| size(more) as f64 * p as f64).sum();
        let tasks: Result<Vec<_>> = (self.classes.iter_mut())
            .filter_map(|(label, class)| Some((class, *more.get(label)?)))
            .map(|(class, more)| Ok((class.prepare(more, p, job)?, class, more)))
            .collect();
        let added = tasks.and_then(|tasks| {
            job.uncancellable()
                .each(flops, tasks, |(prepared, class, more), job| class.add(more, prepared.0, job))
        });
        self.classes.retain(|_, class| class.weight > 0.0);
        added
    }
}
