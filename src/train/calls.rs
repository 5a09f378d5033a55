//! The calls that train: on a batch, and on statistics.

use super::{assemble::Classes, system::System};
use crate::data::{Batch, Embedding, Scaling, Statistics, Summary, too_few_classes};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage};
use crate::linalg::{Matrix, claim_workspace};
use crate::settings::{Asked, Bias, Kernel, Mapping};
use crate::{model::Model, options::Options};

/// A model, and the steps that led to it.
pub struct Trained {
    pub classes: Classes,
    pub system: System,
    pub model: Model,
}

pub fn from_batch(
    batch: &Batch,
    asked: &Asked,
    reference: Option<&Matrix>,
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
    reference: Option<&Matrix>,
    job: Job,
) -> Result<(Embedding, Summary)> {
    let embedding = Embedding::fit(asked, reference, Some(batch), job.part(0.0, 0.0))?;
    embedding.map.check_features("the landmarks", batch.x)?;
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
        let classes = Classes::new(embedding, summary, asked.balanced, job.part(0.0, 0.1))?;
        classes.factor(asked, job.part(0.1, 1.0)).map(|system| (classes, system))
    })?;
    let model = call.stage(Stage::Solving, |job| classes.assemble(&system, asked, true, job))?;
    Ok(Trained { classes, system, model })
}

/// Refuses a batch that cannot be trained on, before any of its values is read.
pub fn admit(batch: &Batch, asked: &Asked, reference: Option<&Matrix>, call: &Call) -> Result<()> {
    let counts = batch.counts();
    too_few_classes(counts.keys().copied())?;
    let dimension = match (asked.map.kernel(), reference) {
        (Kernel::Linear, _) => batch.x.n_features(),
        (_, Some(reference)) => reference.ncols(),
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
    pub fn train(&self, options: &Options) -> Result<Model> {
        too_few_classes(self.labels())?;
        options.plan.without_samples("a model from statistics")?;
        self.check_agreement(&options.model.map)?;
        let (p, call) = (self.embedding.map.dimension(), Call::new(&options.controls));
        let counts: Vec<usize> = self.classes.values().map(|class| class.count(p)).collect();
        admit_classes(&counts, p, &options.model, &call)?;
        let summary = |job: Job| self.summary(job);
        let mut model = from_summary(self.embedding.clone(), summary, &options.model, &call)?.model;
        model.legend = self.legend.clone();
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
        let map = &self.embedding.map;
        let (&Scaling { normalize, bias, .. }, function) = (&map.scaling, map.function());
        let bias = match asked.bias {
            _ if bias == 0.0 => Bias::None,
            Some(Bias::Auto) => Bias::Auto,
            _ => Bias::Value(bias),
        };
        same("standardize", asked.standardize, Some(map.scaling.standardizer.is_some()))?;
        same("normalize", asked.normalize, Some(normalize))?;
        same("bias", asked.bias, Some(bias))?;
        same("kernel", asked.kernel, Some(function.map(|k| k.kind).unwrap_or_default()))?;
        same("width", asked.width, function.map(|k| k.width))?;
        same("degree", asked.degree, function.map(|k| k.degree))
    }
}
