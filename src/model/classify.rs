//! Applying a model to samples, a block at a time.

use super::probability::{first_least, softmax};
use super::trained::Model;
use crate::data::{Inputs, Samples};
use crate::error::{self, Error, Result};
use crate::job::{Call, Job, Stage, memory};
use crate::linalg::{Block, Dense, claim_workspace, columns, columns_mut, multiply, panel_width};
use crate::options::Options;

/// The most samples in a block.
const BLOCK: usize = 384;

impl Model {
    /// The label of each sample: that of its least residual, and the lowest in a tie.
    pub fn predict(&self, x: &Samples, options: &Options) -> Result<Vec<i64>> {
        let mut labels = memory::zeroed(x.n_samples())?;
        self.predict_into(x, options, &mut labels).map(|()| labels)
    }

    /// The squared residuals (13): K for each sample, sample after sample.
    pub fn residuals(&self, x: &Samples, options: &Options) -> Result<Vec<f64>> {
        let mut out = memory::zeroed(x.n_samples().saturating_mul(self.labels.len()))?;
        self.residuals_into(x, options, &mut out).map(|()| out)
    }

    /// `predict`, into the start of a buffer.
    pub fn predict_into(&self, x: &Samples, options: &Options, labels: &mut [i64]) -> Result<()> {
        self.for_blocks(x, options, ("labels", labels, 1), |inputs, labels, job| {
            let residuals = self.contending_residuals(inputs, job)?;
            for (label, residuals) in labels.iter_mut().zip(residuals.chunks(self.labels.len())) {
                *label = self.labels[first_least(residuals)];
            }
            Ok(())
        })
    }

    /// `residuals`, into the start of a buffer.
    pub fn residuals_into(&self, x: &Samples, options: &Options, out: &mut [f64]) -> Result<()> {
        self.for_blocks(x, options, ("out", out, self.labels.len()), |inputs, out, job| {
            self.all_residuals(inputs, out, job)
        })
    }

    /// The codes P_k y: K·m for each sample, class after class, sample after sample.
    pub fn codes_into(&self, x: &Samples, options: &Options, out: &mut [f64]) -> Result<()> {
        let (p, each) = (self.map.dimension(), self.labels.len() * self.n_atoms());
        self.for_blocks(x, options, ("out", out, each), |inputs, out, _| {
            let analysis = self.dictionaries.all.analysis.t();
            multiply(columns_mut(out, each), analysis, columns(inputs.values, p));
            Ok(())
        })
    }

    /// Calibrated probabilities, K for each sample. Only a model from [`crate::tune`] has them.
    pub fn probabilities_into(
        &self,
        x: &Samples,
        options: &Options,
        out: &mut [f64],
    ) -> Result<()> {
        let uncalibrated =
            "probabilities are calibrated by cross-validation, so only a tuned model has them";
        let temperature = self.search().ok_or(Error::Unsupported(uncalibrated))?.temperature;
        self.for_blocks(x, options, ("out", out, self.labels.len()), |inputs, out, job| {
            self.all_residuals(inputs, out, job)?;
            out.chunks_mut(self.labels.len()).for_each(|residuals| softmax(residuals, temperature));
            Ok(())
        })
    }

    /// Checks everything, then has `work` fill `each` outputs for every sample.
    fn for_blocks<T: Send>(
        &self,
        x: &Samples,
        options: &Options,
        (name, out, each): (&str, &mut [T], usize),
        work: impl Fn(&Inputs, &mut [T], Job) -> Result<()> + Sync,
    ) -> Result<()> {
        self.map.check_features("the model", x)?;
        let (n, call) = (x.n_samples(), Call::new(&options.controls));
        let out = error::first(name, out, n, each)?;
        call.admit(0.0, (self.block_width(n) * self.sample_footprint()) as f64)?;
        if n > 1 {
            claim_workspace()?; // One sample needs no matrix product.
        }
        call.stage(Stage::Classifying, |job| {
            x.check("x", self.map.scaling.limit(), job.part(0.0, 0.02))?;
            self.in_blocks(x, |i| i, (out, each), work, job.part(0.02, 1.0))
        })
    }

    /// The f64 values that each sample of a block takes.
    fn sample_footprint(&self) -> usize {
        self.map.dimension() + self.n_features() + self.labels.len() * (2 + self.n_atoms())
    }

    fn block_width(&self, n: usize) -> usize {
        let width = panel_width(n, BLOCK.min((4 << 20) / self.sample_footprint()).max(1));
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
        let (n, p) = (out.len() / each, self.map.dimension());
        let flops = n as f64 * (self.map.flops() + (p * self.labels.len() * self.n_atoms()) as f64);
        // A bounded number of tasks keeps memory constant however many samples there are.
        let width = self.block_width(n);
        let span = width * n.div_ceil(width).div_ceil(1024).max(1);
        job.each(flops, out.chunks_mut(span * each).enumerate(), |(task, out), job| {
            let mut values = Block::zeros(p, width, job)?;
            for (block, out) in out.chunks_mut(width * each).enumerate() {
                job.poll()?;
                let first = task * span + block * width;
                let chosen: Vec<usize> = (first..).take(out.len() / each).map(&index).collect();
                work(&self.map.apply(x, &chosen, &mut values[..p * chosen.len()], job)?, out, job)?;
            }
            Ok(())
        })
    }
}

#[test]
fn the_screen_leaves_few_classes_to_evaluate() {
    // Twelve classes, each on four axes of its own, and samples that stray a little from theirs.
    let near =
        |i: usize, j: usize| if i / 4 == j % 12 { 1.0 } else { 0.1 * ((i * j) as f64).sin() };
    let (x, axes) =
        (nalgebra::DMatrix::from_fn(48, 60, near), nalgebra::DMatrix::<f64>::identity(48, 48));
    let (axes, labels) = (Samples::columns(&axes), Vec::from_iter(0..12));
    let (model, mut out) =
        (Model::import(&axes, &axes, &labels, &Options::default()).unwrap(), [0; 60]);
    let count = |inputs: &Inputs, out: &mut [usize], job: Job| {
        let residuals = model.contending_residuals(inputs, job)?;
        let evaluated = residuals.chunks(12).map(|r| r.iter().filter(|r| r.is_finite()).count());
        out.copy_from_slice(&evaluated.collect::<Vec<_>>());
        Ok(())
    };
    model.for_blocks(&Samples::columns(&x), &Options::default(), ("", &mut out, 1), count).unwrap();
    assert_eq!(out, [1; 60]);
}
