//! Applying a model to samples, a block at a time.

use super::calibration::{BLANK, typicality};
use super::probability::{first_least, least_first, softmax};
use super::{pairs::Pairs, trained::Model};
use crate::data::{Inputs, Samples};
use crate::error::{self, Error, Result};
use crate::job::{Call, Job, Stage, memory};
use crate::linalg::{Block, Dense, claim_workspace, columns, columns_mut, multiply, panel_width};
use crate::options::Options;

/// The most samples in a block.
const BLOCK: usize = 384;
const UNCALIBRATED: &str = "only a calibrated or tuned model has this: train with the calibrate option, or call dpl_calibrate with samples that it was not trained on";
const NO_TYPICALITIES: &str = "this model was tuned by a release that calibrated only its probabilities: tune again, or call dpl_calibrate with samples that it was not trained on";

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
            let residuals = self.contending_residuals(inputs, None, job)?;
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
        let analysis = self.pairs.dictionaries()?.all.analysis.t();
        let (each, p) = analysis.shape();
        self.for_blocks(x, options, ("out", out, each), |inputs, out, _| {
            multiply(columns_mut(out, each), analysis, columns(inputs.values, p));
            Ok(())
        })
    }

    /// Calibrated probabilities, K for each sample. See [`crate::calibrate`].
    pub fn probabilities_into(
        &self,
        x: &Samples,
        options: &Options,
        out: &mut [f64],
    ) -> Result<()> {
        let temperature = self.temperature().ok_or(Error::Unsupported(UNCALIBRATED))?;
        self.for_blocks(x, options, ("out", out, self.labels.len()), |inputs, out, job| {
            self.all_residuals(inputs, out, job)?;
            out.chunks_mut(self.labels.len()).for_each(|residuals| softmax(residuals, temperature));
            Ok(())
        })
    }

    /// For each sample, the share of held-out samples that fit their best class no better than it
    /// does (29). Rejecting at or below α turns away about α of the samples of known classes.
    pub fn familiarity(&self, x: &Samples, options: &Options) -> Result<Vec<f64>> {
        let mut out = memory::zeroed(x.n_samples())?;
        self.familiarity_into(x, options, &mut out).map(|()| out)
    }

    /// `familiarity`, into the start of a buffer.
    pub fn familiarity_into(&self, x: &Samples, options: &Options, out: &mut [f64]) -> Result<()> {
        let calibration = self.calibration.as_ref().ok_or(Error::Unsupported(UNCALIBRATED))?;
        if calibration.typicalities.is_empty() {
            return Err(Error::Unsupported(NO_TYPICALITIES));
        }
        self.for_blocks(x, options, ("out", out, 1), |inputs, out, job| {
            let mut residuals = memory::zeroed(out.len() * self.labels.len())?;
            self.all_residuals(inputs, &mut residuals, job)?;
            let samples = residuals.chunks(self.labels.len()).zip(&inputs.squared_lengths);
            out.iter_mut()
                .zip(samples)
                .for_each(|(out, (r, &yy))| *out = calibration.familiarity(typicality(r, yy)));
            Ok(())
        })?;
        (0..x.n_samples())
            .filter(|&i| x.is_blank(i))
            .for_each(|i| out[i] = calibration.familiarity(BLANK));
        Ok(())
    }

    /// The `k` best labels of each sample, best first, each with its residual.
    pub fn predict_top(&self, x: &Samples, options: &Options, k: usize) -> Result<Vec<(i64, f64)>> {
        let (classes, mut out) = (self.labels.len(), Vec::new());
        self.check_top(k)?;
        memory::reserve(&mut out, x.n_samples().saturating_mul(k))?;
        out.resize(x.n_samples() * k, (0, 0.0));
        self.for_blocks(x, options, ("out", &mut out, k), |inputs, out, job| {
            let residuals = self.contending_residuals(inputs, Some(k), job)?;
            for (out, r) in out.chunks_mut(k).zip(residuals.chunks(classes)) {
                out.iter_mut()
                    .zip(least_first(r, k))
                    .for_each(|(out, c)| *out = (self.labels[c], r[c]));
            }
            Ok(())
        })?;
        Ok(out)
    }

    pub(crate) fn check_top(&self, k: usize) -> Result<()> {
        let classes = self.labels.len();
        let wrong = || {
            Error::Argument(format!(
                "k is {k}, but must be from 1 to the model's {classes} classes"
            ))
        };
        (1..=classes).contains(&k).then_some(()).ok_or_else(wrong)
    }

    /// Checks everything, then has `work` fill `each` outputs for every sample.
    pub(super) fn for_blocks<T: Send>(
        &self,
        x: &Samples,
        options: &Options,
        (name, out, each): (&str, &mut [T], usize),
        work: impl Fn(&Inputs, &mut [T], Job) -> Result<()> + Sync,
    ) -> Result<()> {
        self.check_features(x, options)?;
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

    /// The products that each class takes of a sample.
    fn depth(&self) -> usize {
        if let Pairs::Compact(screen) = &*self.pairs { screen.depth } else { self.n_atoms() }
    }

    /// The f64 values that each sample of a block takes.
    fn sample_footprint(&self) -> usize {
        self.map.dimension() + self.n_features() + self.labels.len() * (2 + self.depth())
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
        let flops = n as f64 * (self.map.flops() + (p * self.labels.len() * self.depth()) as f64);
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
    let mut evaluated = |x: &nalgebra::DMatrix<f64>, top| {
        let count = |inputs: &Inputs, out: &mut [usize], job: Job| {
            let residuals = model.contending_residuals(inputs, top, job)?;
            let evaluated =
                residuals.chunks(12).map(|r| r.iter().filter(|r| r.is_finite()).count());
            out.copy_from_slice(&evaluated.collect::<Vec<_>>());
            Ok(())
        };
        model
            .for_blocks(&Samples::columns(x), &Options::default(), ("", &mut out, 1), count)
            .unwrap();
        out
    };
    assert_eq!(evaluated(&x, None), [1; 60]);
    let between =
        nalgebra::DMatrix::from_fn(48, 60, |i, j| near(i, j).powi(3) + near(i, j + 1).powi(3));
    assert_eq!(evaluated(&between, Some(2)), [2; 60]);
}
