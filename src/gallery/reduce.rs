//! Where new samples go, and the moment at which a gallery becomes a stream.

use super::handle::Statistics;
use crate::data::{Batch, Embedding, Samples, Scaling};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage};
use crate::settings::{Asked, Kernel, Plan};
use crate::statistics::{SampleTable, Stream};
use crate::{linalg::claim_workspace, options::Options, tune::Chooser};
use std::{ffi::CStr, sync::Arc};

const REDUCED: &CStr = c"the gallery's samples passed keep_bytes, so it is now a stream, which holds only a summary of each class: it still adds, merges, drops classes and trains, but it cannot remove or show single samples, tune or calibrate";

impl Statistics {
    /// Refuses a batch that there is no memory for, before any of its values is read.
    fn admit(&self, batch: &Batch, options: &Options, call: &Call) -> Result<()> {
        let (held, bytes) = (&self.held, SampleTable::least_bytes(batch));
        if held.stream.is_none()
            && (!held.table.labels.is_empty() || bytes <= held.limit(options.keep_bytes) as f64)
        {
            return call.admit(bytes / 8.0, 0.0);
        }
        let map = held.recipe.settings().map;
        let p = match self.stream() {
            Some(stream) => stream.embedding.map.dimension(),
            None if map.kernel() == Kernel::Linear => batch.x.n_features(),
            None => map.landmarks().min(batch.labels.len()),
        };
        call.admit(batch.counts().values().map(|&count| count.min(p) as f64 * p as f64).sum(), 0.0)
    }

    /// Keeps the samples, or adds them to the summaries. If that fails, nothing has changed.
    pub(super) fn take_in(
        &mut self,
        batch: &Batch,
        group: &dyn Fn(usize) -> Option<i64>,
        options: &Options,
    ) -> Result<()> {
        let (p, before) = (batch.x.n_features(), self.held.table.labels.len());
        let (limit, call) = (self.held.limit(options.keep_bytes), Call::new(&options.controls));
        self.admit(batch, options, &call)?;
        self.check_values(batch.x, call.job())?;
        let mut reduced = None;
        if let Some(stream) = &mut self.held.stream {
            let read = call.stage(Stage::Reading, |job| stream.read(batch, job))?;
            stream.absorb(read, call.job())?;
        } else if before == 0 && SampleTable::least_bytes(batch) > limit as f64 {
            // A first batch that is too large to keep is not copied either.
            let groups = (0..batch.labels.len()).map(group).collect();
            reduced = Some(call.stage(Stage::Reading, |job| self.reduced(batch, groups, job))?);
        } else {
            let appended = call.stage(Stage::Reading, |job| {
                self.held.table.append(batch, group, job.part(0.0, 0.0))?;
                let (table, x) = (&self.held.table, self.held.table.samples(p)?);
                let reduce = || self.reduced(&table.batch(&x)?, table.all_groups(), job);
                (table.bytes() as u64 > limit).then(reduce).transpose()
            });
            reduced = appended.inspect_err(|_| self.held.table.retain(p, &|i| i < before))?;
        }
        (self.held.n_features, self.warning) = (p, None);
        reduced.into_iter().for_each(|stream| self.become_stream(stream, limit > 0));
        Ok(())
    }

    /// Refuses values that the gallery's models could not be trained on.
    pub(super) fn check_values(&self, x: &Samples, job: Job) -> Result<()> {
        let asked = || Scaling::limit_for(&self.held.recipe.settings().map);
        x.check("x", self.stream().map_or_else(asked, |own| own.embedding.map.scaling.limit()), job)
    }

    /// An operating point is set from samples at every training, so its gallery must keep them.
    pub(super) fn check_may_stream(&self) -> Result<()> {
        let refusal = "the gallery would become a stream, which has no samples to set its recall from: raise keep_bytes, or start it without a recall and set that when you calibrate its models";
        self.held.recipe.asked.recall.map_or(Ok(()), |_| Err(Error::Data(refusal.into())))
    }

    /// Replaces the samples by a stream that has them all. A caller who asked to stream from the
    /// start, or whose gallery was empty, has no samples to miss, and needs no warning.
    pub(super) fn become_stream(&mut self, stream: Stream, warn: bool) {
        (self.held.table, self.held.reference) = Default::default();
        (self.held.stream, self.warning) = (Some(stream), warn.then_some(REDUCED));
    }

    /// A stream of these samples. This is the last time that any can be held out, so whatever plain
    /// training would choose is chosen now.
    fn reduced(&self, batch: &Batch, groups: Option<Arc<[i64]>>, job: Job) -> Result<Stream> {
        self.check_may_stream()?;
        claim_workspace()?;
        let (mut asked, reference) = (self.held.recipe.settings(), self.held.reference.as_deref());
        if batch.sizes().len() > 1 {
            let plan = &Plan { groups, ..Plan::default() };
            let fits_offset = self.held.recipe.fits_offset() && asked.rare_offset.is_none();
            let chooser = Chooser { batch, plan, reference, fits_offset };
            asked = chooser.choose(&asked, |_| Ok(None), job.part(0.0, 0.5))?.asked;
        }
        let Asked { tau, lambda, gamma, rare_offset, .. } = asked;
        let chosen = Asked { tau, lambda, gamma, rare_offset, ..Asked::default() };
        let mut stream =
            Stream::new(Embedding::fit(&asked, reference, batch, job.part(0.5, 0.5))?, chosen);
        stream.add(batch, job.part(0.5, 1.0)).map(|()| stream)
    }
}
