//! Going through samples a block at a time, so that memory does not grow with their number.

use super::trained::Model;
use crate::data::{Inputs, Samples};
use crate::error::{self, Result};
use crate::job::{Call, Job, Stage, lock};
use crate::linalg::{Block, claim_workspace, panel_width};
use crate::options::Options;
use std::sync::Mutex;

/// The most samples in a block.
const BLOCK: usize = 384;
/// More samples than this make at least two blocks, which two threads can share.
const UNSHARED: usize = 64;
/// The samples in a block of an 8-bit model, which multiplies this many at a time.
const INTEGER_BLOCK: usize = 64;

impl Model {
    /// Checks the arguments, and then has `work` fill `each` outputs for every sample.
    pub(super) fn for_blocks<T: Send>(
        &self,
        x: &Samples,
        options: &Options,
        (name, out, each): (&str, &mut [T], usize),
        work: impl Fn(&Inputs, &mut [T], Job) -> Result<()> + Sync,
    ) -> Result<()> {
        self.checked(x, options, (name, out, each), |out, job| {
            self.in_blocks(x, |i| i, (out, each), work, job)
        })
    }

    /// Checks the samples, the output buffer and the memory limit. Then it gives `work` as much of
    /// the buffer as holds `each` outputs for every sample.
    pub(super) fn checked<T>(
        &self,
        x: &Samples,
        options: &Options,
        (name, out, each): (&str, &mut [T], usize),
        work: impl FnOnce(&mut [T], Job) -> Result<()>,
    ) -> Result<()> {
        self.check_features(x, options)?;
        let (n, call) = (x.n_samples(), Call::new(&options.controls));
        let out = error::first(name, out, n, each)?;
        call.admit(0.0, (self.block_width(n, BLOCK) * self.sample_footprint()) as f64)?;
        if n > 1 && self.bits() > 8 {
            claim_workspace()?; // Neither one sample nor 8-bit rows need a matrix product.
        }
        call.stage(Stage::Classifying, |job| {
            // Threads that classifying will need anyway can check the values too.
            job.start_threads(self.flops(n), n.div_ceil(self.block_width(n, BLOCK)));
            self.map.check_values(x, job.part(0.0, 0.02))?;
            work(out, job.part(0.02, 1.0))
        })
    }

    fn flops(&self, n_samples: usize) -> f64 {
        let products = self.map.dimension() * self.labels.len() * self.pairs.depth();
        n_samples as f64 * (self.map.flops() + products as f64)
    }

    /// The f64 values that each sample of a block takes.
    fn sample_footprint(&self) -> usize {
        self.map.dimension() + self.n_features() + self.labels.len() * (2 + self.pairs.depth())
    }

    fn block_width(&self, n: usize, most: usize) -> usize {
        if self.bits() == 8 {
            return n.clamp(1, INTEGER_BLOCK);
        }
        // Each block reads the whole model, so a large model repays large blocks.
        let values =
            (self.map.dimension() * self.labels.len() * self.pairs.depth() / 4).max(4 << 20);
        // `panel_width` makes two blocks as soon as the samples fill over half of one.
        let most = most.min(values / self.sample_footprint()).min(n.max(2 * UNSHARED));
        let width = panel_width(n, most.max(1));
        if width > 64 { width.next_multiple_of(16) } else { width }
    }

    /// Has `work` fill `out`, whose i-th `each` values belong to sample `index(i)`.
    pub(crate) fn in_blocks<T: Send>(
        &self,
        x: &Samples,
        index: impl Fn(usize) -> usize + Sync,
        (out, each): (&mut [T], usize),
        work: impl Fn(&Inputs, &mut [T], Job) -> Result<()> + Sync,
        job: Job,
    ) -> Result<()> {
        let mapped = |chosen: &[usize], values: &mut [f64], out: &mut [T], job: Job| {
            work(&self.map.apply(x, chosen, values, job)?, out, job)
        };
        self.in_unmapped_blocks(BLOCK, index, (out, each), mapped, job)
    }

    /// `in_blocks` for a `work` that applies the feature map itself. It gets the indices of up to
    /// `most` samples, and a buffer for their mapped values.
    pub(super) fn in_unmapped_blocks<T: Send>(
        &self,
        most: usize,
        index: impl Fn(usize) -> usize + Sync,
        (out, each): (&mut [T], usize),
        work: impl Fn(&[usize], &mut [f64], &mut [T], Job) -> Result<()> + Sync,
        job: Job,
    ) -> Result<()> {
        let (n, p) = (out.len() / each, self.map.dimension());
        // A bounded number of tasks keeps memory constant however many samples there are.
        let width = self.block_width(n, most);
        let span = width * n.div_ceil(width).div_ceil(1024).max(1);
        // A task leaves its block to the next, which saves clearing a new one.
        let spare = Mutex::new(Vec::new());
        job.each(self.flops(n), out.chunks_mut(span * each).enumerate(), |(task, out), job| {
            let used = lock(&spare).pop();
            let mut values = used.map_or_else(|| Block::zeros(p, width, job), Ok)?;
            for (block, out) in out.chunks_mut(width * each).enumerate() {
                job.poll()?;
                let first = task * span + block * width;
                let chosen: Vec<usize> = (first..).take(out.len() / each).map(&index).collect();
                work(&chosen, &mut values[..p * chosen.len()], out, job)?;
            }
            lock(&spare).push(values);
            Ok(())
        })
    }
}
