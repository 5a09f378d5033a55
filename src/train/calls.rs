//! The calls that train: on a batch, and on statistics.

use super::{assemble::Classes, system::System};
use crate::data::{Batch, Embedding, Reference, Scaling, Summary, too_few_classes};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage};
use crate::linalg::claim_workspace;
use crate::settings::{Asked, Bias, Kernel, Mapping};
use crate::{model::Model, options::Options, statistics::Statistics};
use std::borrow::Borrow;

/// A model, and the steps that led to it.
pub struct Trained {
    pub classes: Classes,
    pub system: System,
    pub model: Model,
}

pub fn from_batch(
    batch: &Batch,
    asked: &Asked,
    reference: Option<&Reference>,
    call: &Call,
) -> Result<Trained> {
    let (embedding, summary) = call.stage(Stage::Reading, |job| {
        batch.x.check("x", Scaling::limit_for(&asked.map), job.part(0.0, 0.05))?;
        read(batch, asked, reference, job.part(0.05, 1.0))
    })?;
    from_summary(embedding, |_| Ok(summary), asked, call)
}

/// Fits the feature map, and maps a batch whose values have been checked.
pub fn read(
    batch: &Batch,
    asked: &Asked,
    reference: Option<&Reference>,
    job: Job,
) -> Result<(Embedding, Summary)> {
    let embedding = Embedding::fit(asked, reference, Some(batch), job.part(0.0, 0.0))?;
    embedding.map.check_features("the options' landmarks or model", batch.x)?;
    let summary = Summary::read(&embedding, batch, |_, n| n > embedding.map.dimension(), job)?;
    Ok((embedding, summary))
}

fn from_summary(
    embedding: Embedding,
    summary: impl FnOnce(Job) -> Result<Summary>,
    asked: &Asked,
    call: &Call,
) -> Result<Trained> {
    let (classes, system) = call.stage(Stage::Factoring, |job| {
        let summary = summary(job.part(0.0, 0.0))?;
        let classes = Classes::new(embedding, summary, asked.balanced(), job.part(0.0, 0.1))?;
        classes.factor(asked, job.part(0.1, 1.0)).map(|system| (classes, system))
    })?;
    let model = call.stage(Stage::Solving, |job| classes.assemble(&system, asked, true, job))?;
    Ok(Trained { classes, system, model })
}

/// Refuses a batch that cannot be trained on, before any of its values is read.
pub fn admit(
    batch: &Batch,
    asked: &Asked,
    reference: Option<&Reference>,
    call: &Call,
) -> Result<()> {
    let counts = batch.counts();
    too_few_classes(counts.keys().copied())?;
    let dimension = match (asked.map.kernel(), reference) {
        (Kernel::Linear, _) => batch.x.n_features(),
        (_, Some(Reference::Samples(samples))) => samples.ncols(),
        (_, Some(Reference::Fitted(map))) => map.dimension().max(asked.map.landmarks()),
        _ => asked.map.landmarks().min(counts.values().sum()),
    };
    admit_classes(&Vec::from_iter(counts.into_values()), dimension, asked, call)
}

/// The one estimate of training's memory: the summary, a root and a Y for each class, the shared
/// system and the model; and on each thread a class's problem.
fn admit_classes(counts: &[usize], dimension: usize, asked: &Asked, call: &Call) -> Result<()> {
    let rank = counts.iter().max().map_or(0, |&count| count.min(dimension));
    let (p, r, m) = (dimension as f64, rank as f64, asked.settings(rank).atoms as f64);
    let columns = counts.iter().map(|&count| count.min(dimension) as f64).sum::<f64>();
    let (system, model) = (columns.min(p).powi(2), 2.0 * counts.len() as f64 * p * m);
    call.admit(2.0 * columns * p + system + model, 6.0 * r * r + (10.0 * r + 2.0 * p) * m)?;
    claim_workspace()
}

impl Statistics {
    /// Trains the model that [`crate::train_weighted`] would give on all the samples added.
    /// Settings that `options` leave unset are those that the statistics remember, if they do.
    pub fn train(&self, options: &Options) -> Result<Model> {
        Self::solve(self, options)
    }

    /// `train` that frees the statistics as soon as it has read them, and so needs less memory.
    pub fn into_model(self, options: &Options) -> Result<Model> {
        Self::solve(self, options)
    }

    fn solve(held: impl Borrow<Self>, options: &Options) -> Result<Model> {
        let stats = held.borrow();
        too_few_classes(stats.labels())?;
        options.plan.without_samples("a model from statistics")?;
        stats.check_agreement(&options.model.map)?;
        let (p, call) = (stats.embedding.map.dimension(), Call::new(&options.controls));
        let counts: Vec<usize> = stats.classes.values().map(|class| class.count(p)).collect();
        let asked = stats.settings.map_or(options.model, |earlier| options.model.or(&earlier));
        admit_classes(&counts, p, &asked, &call)?;
        let (embedding, legend) = (stats.embedding.clone(), stats.legend.clone());
        let summary = move |job: Job| held.borrow().summary(job);
        let mut model = from_summary(embedding, summary, &asked, &call)?.model;
        model.legend = legend;
        Ok(model)
    }

    /// The samples are gone, so options cannot change how they were mapped.
    fn check_agreement(&self, asked: &Mapping) -> Result<()> {
        fn same<T: PartialEq + std::fmt::Debug>(
            name: &'static str,
            asked: Option<T>,
            held: Option<T>,
        ) -> Result<()> {
            match (asked, held) {
                (Some(asked), Some(held)) if asked != held => {
                    Err(Error::setting(name, asked, format!("{held:?}, as in the statistics")))
                }
                _ => Ok(()),
            }
        }
        let held = self.embedding.map.mapping();
        let automatic = asked.bias == Some(Bias::Auto) && held.bias != Some(Bias::None);
        same("standardize", asked.standardize, held.standardize)?;
        same("normalize", asked.normalize, held.normalize)?;
        same("bias", asked.bias, held.bias.filter(|_| !automatic))?;
        same("kernel", asked.kernel, held.kernel)?;
        same("width", asked.width, held.width)?;
        same("degree", asked.degree, held.degree)
    }
}
