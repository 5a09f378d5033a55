//! Reading a class's samples back, and explaining a label by the nearest of them.

use super::handle::Statistics;
use crate::data::{Samples, Scaling, with_source};
use crate::error::{self, Error, Result};
use crate::job::{Call, Job, Stage, memory};
use crate::linalg::{Block, Matrix, zeros};
use crate::options::Options;

/// The samples of the caller's matrix in one task.
const TOGETHER: usize = 16;

impl Statistics {
    /// The number of samples that a class has, which is 0 in a stream.
    pub fn n_samples(&self, label: i64) -> Result<usize> {
        self.check_class(label).map(|()| self.held.table.members(label).len())
    }

    /// The samples of a class, as columns, in the order in which they were added.
    pub fn samples(&self, label: i64) -> Result<Matrix> {
        let mut samples = zeros(self.n_features(), self.n_samples(label)?)?;
        self.samples_into(label, samples.as_mut_slice()).map(|()| samples)
    }

    pub(crate) fn samples_into(&self, label: i64, out: &mut [f64]) -> Result<()> {
        let (own, p) = (self.held.table.members(label), self.n_features());
        self.check_class(label)?;
        self.held.table.samples(p)?.gather(&own, error::first("out", out, own.len(), p)?, p);
        Ok(())
    }

    /// For each sample of `x`, the `k` nearest samples of a class, nearest first. Each is given as
    /// its position in [`Self::samples`] and its Euclidean distance after the gallery's scaling.
    pub fn nearest(
        &self,
        x: &Samples,
        label: i64,
        k: usize,
        options: &Options,
    ) -> Result<Vec<(usize, f64)>> {
        self.check_class(label)?;
        let own = self.held.table.members(label);
        if own.is_empty() {
            self.check_samples("finding the nearest samples")?;
        }
        if !(1..=own.len()).contains(&k) {
            let (class, count) = (self.held.legend.describe(label), own.len());
            return Err(Error::Argument(format!(
                "k is {k}, but must be from 1 to the {count} samples with {class}"
            )));
        }
        let (call, held) =
            (Call::new(&options.controls), self.held.table.samples(self.n_features())?);
        x.check_features("the gallery", self.n_features())?;
        self.held.legend.features.agreed("the gallery", &options.legend.features)?;
        call.admit((2 * k + 1) as f64 * x.n_samples() as f64, 0.0)?;
        let all = memory::collect(0..x.n_samples())?;
        let mut found = memory::collect((0..all.len() * k).map(|_| (0, 0.0)))?;
        call.stage(Stage::Classifying, |job| {
            let scaling = self.scaling(&held, job.part(0.0, 0.0))?;
            x.check("x", scaling.limit(), job.part(0.0, 0.05))?;
            let points = scaling.points(&held, &own, job)?;
            let tasks = all.chunks(TOGETHER).zip(found.chunks_mut(TOGETHER * k));
            let flops = 16.0 * all.len() as f64 * points.len() as f64;
            job.part(0.05, 1.0).each(flops, tasks, |(chosen, out), job| {
                let scaled = scaling.points(x, chosen, job)?;
                let samples = scaled.chunks(points.rows).zip(out.chunks_mut(k));
                samples.for_each(|(y, out)| out.copy_from_slice(&ranked(&points, y)[..k]));
                Ok(())
            })
        })?;
        Ok(found)
    }

    /// A stream's scaling, or else the one that was chosen or asked for, measured on `held`.
    fn scaling(&self, held: &Samples, job: Job) -> Result<Scaling> {
        let (asked, reference) = (self.held.recipe.settings().map, self.held.reference.as_deref());
        let fitted = reference.and_then(|own| own.fitted(&asked));
        if let Some(map) = self.stream().map(|own| &own.embedding.map).or(fitted) {
            return Ok(map.scaling.clone());
        }
        let batch = self.held.table.batch(held)?;
        with_source(reference, Some(&batch), |source| Scaling::fit(&asked, source, job))
    }
}

/// The position of each column of `points` and its distance from `y`, nearest first.
fn ranked(points: &Block, y: &[f64]) -> Vec<(usize, f64)> {
    let distance =
        |point: &[f64]| point.iter().zip(y).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt();
    let mut ranked = Vec::from_iter(points.chunks(points.rows).map(distance).enumerate());
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    ranked
}
