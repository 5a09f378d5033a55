//! Applying a model to samples, a block at a time.

use super::Model;
use super::probability::{first_least, softmax};
use crate::data::{Inputs, Scaling};
use crate::job::{Call, Job};
use crate::linalg::{claim_workspace, columns, columns_mut, multiply, panel_width};
use crate::memory::{self, Slab};
use crate::{Error, Options, Result, Samples, Stage, error};

/// The most samples in a block.
const BLOCK: usize = 384;
/// Residuals closer than this, relative to ‖y‖², may be in the wrong order from rounding.
const CLOSE: f64 = 1e-9;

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
        self.for_blocks(x, options, ("labels", labels, 1), |inputs, labels, _| {
            let residuals = self.contending_residuals(inputs)?;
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
            let analysis = columns(&self.dictionaries.all.analysis, p).transpose();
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
        let (n, p, codes) =
            (x.n_samples(), self.map.dimension(), self.labels.len() * self.n_atoms());
        let out = error::first(name, out, n, each)?;
        let (call, footprint) = (Call::new(options), 2 * p + x.n_features() + 3 * codes);
        let width = panel_width(n, BLOCK.min((4 << 20) / footprint).max(1));
        if width > 1 {
            claim_workspace()?; // One sample needs no matrix product.
        }
        call.admit(0.0, (width * footprint) as f64)?;

        call.stage(Stage::Classifying, |job| {
            x.check("x", Scaling::limit(self.normalize()), job.part(0.0, 0.02))?;
            let flops = n as f64 * (self.map.flops() + (p * codes) as f64);
            // A bounded number of tasks keeps memory constant however many samples there are.
            let span = width * n.div_ceil(width).div_ceil(1024).max(1);
            job.part(0.02, 1.0).map(
                flops,
                out.chunks_mut(span * each).enumerate(),
                |(task, out), job| {
                    let mut values = Slab::new(p, width)?;
                    for (block, out) in out.chunks_mut(width * each).enumerate() {
                        job.poll()?;
                        let chosen: Vec<usize> =
                            (task * span + block * width..).take(out.len() / each).collect();
                        work(
                            &self.map.apply(x, &chosen, &mut values[..p * chosen.len()])?,
                            out,
                            job,
                        )?;
                    }
                    Ok(())
                },
            )?;
            Ok(())
        })
    }

    fn all_residuals(&self, inputs: &Inputs, out: &mut [f64], job: Job) -> Result<()> {
        let classes = self.labels.len();
        for k in 0..classes {
            job.poll()?;
            let excess =
                self.dictionaries.excess(k, columns(inputs.values, self.map.dimension()))?;
            for (i, excess) in excess.into_iter().enumerate() {
                out[i * classes + k] = (inputs.squared_lengths[i] + excess).max(0.0);
            }
        }
        self.settle(inputs, out);
        Ok(())
    }

    /// The residuals of the classes that may win, and infinity for the rest.
    fn contending_residuals(&self, inputs: &Inputs) -> Result<Vec<f64>> {
        let (classes, bounds) = (self.labels.len(), self.screen.bounds(inputs)?);
        let mut residuals = memory::collect(bounds.iter().map(|_| f64::INFINITY))?;
        let favourites: Vec<usize> = bounds.chunks(classes).map(first_least).collect();
        self.evaluate(inputs, favourites.iter().copied().zip(0..).collect(), &mut residuals)?;

        let mut rivals = Vec::new();
        for (i, (bounds, &favourite)) in bounds.chunks(classes).zip(&favourites).enumerate() {
            let bar =
                residuals[i * classes + favourite] + 100.0 * CLOSE * inputs.squared_lengths[i];
            rivals.extend(
                (0..classes).filter(|&k| k != favourite && bounds[k] <= bar).map(|k| (k, i)),
            );
        }
        self.evaluate(inputs, rivals, &mut residuals)?;
        self.settle(inputs, &mut residuals);
        Ok(residuals)
    }

    /// Finds the residual of each (class, sample), reading each class's dictionaries once.
    fn evaluate(
        &self,
        inputs: &Inputs,
        mut wanted: Vec<(usize, usize)>,
        residuals: &mut [f64],
    ) -> Result<()> {
        wanted.sort_unstable();
        let (p, mut y) = (self.map.dimension(), Vec::new());
        for group in wanted.chunk_by(|a, b| a.0 == b.0) {
            y.clear();
            memory::reserve(&mut y, p * group.len())?;
            group.iter().for_each(|&(_, i)| y.extend_from_slice(&inputs.values[i * p..][..p]));
            for (&(k, i), excess) in
                group.iter().zip(self.dictionaries.excess(group[0].0, columns(&y, p))?)
            {
                residuals[i * self.labels.len() + k] =
                    (inputs.squared_lengths[i] + excess).max(0.0);
            }
        }
        Ok(())
    }

    /// Recomputes close calls in one fixed way, so that labels and residuals always agree.
    fn settle(&self, inputs: &Inputs, residuals: &mut [f64]) {
        let samples = inputs.values.chunks(self.map.dimension()).zip(&inputs.squared_lengths);
        for (residuals, (y, &yy)) in residuals.chunks_mut(self.labels.len()).zip(samples) {
            let bar = residuals[first_least(residuals)] + CLOSE * yy;
            if residuals.iter().filter(|&&r| r < bar).count() > 1 {
                for (k, r) in residuals.iter_mut().enumerate().filter(|(_, r)| **r < bar) {
                    *r = (yy + self.dictionaries.excess_alone(k, y)).max(0.0);
                }
            }
        }
    }
}
