//! Training from end to end: on a batch, or on a summary of one.

use super::budget::Ordered;
use super::{assemble::Solved, classes::ClassSpans};
use crate::data::{Batch, Embedding, Reference, Scaling, Summary, too_few_classes};
use crate::error::Result;
use crate::job::{Call, Stage};
use crate::linalg::claim_workspace;
use crate::model::{Extras, Model};
use crate::settings::{Asked, Kernel};

/// The model that `asked` describes, within its size budget if it has one, with the legend.
pub fn on_batch(
    batch: &Batch,
    asked: &Asked,
    reference: Option<&Reference>,
    extras: Extras,
    call: &Call,
) -> Result<Model> {
    let (embedding, summary) = call.stage(Stage::Reading, |job| {
        batch.x.check("x", Scaling::limit_for(&asked.map), job.part(0.0, 0.05))?;
        let job = job.part(0.05, 1.0);
        let embedding = Embedding::fit(asked, reference, batch, job.part(0.0, 0.0))?;
        embedding.map.check_features("the options' landmarks or model", batch.x)?;
        let summary = Summary::read(&embedding, batch, |_, n| n > embedding.map.dimension(), job)?;
        Ok((embedding, summary))
    })?;
    on_summary(embedding, summary, asked, extras, call)
}

/// `on_batch`, for samples that are already summarised.
pub fn on_summary(
    embedding: Embedding,
    summary: Summary,
    asked: &Asked,
    extras: Extras,
    call: &Call,
) -> Result<Model> {
    let (classes, system) = call.stage(Stage::Factoring, |job| {
        let classes = ClassSpans::new(embedding, summary, asked.balanced(), job.part(0.0, 0.1))?;
        classes.factor(asked, job.part(0.1, 1.0)).map(|system| (classes, system))
    })?;
    let settings = asked.settings(classes.rank());
    if settings.max_bytes == 0 {
        let mut model =
            call.stage(Stage::Solving, |job| classes.assemble(&system, asked, true, job))?;
        model.legend = extras.legend.clone();
        return Ok(model);
    }
    // Any rank puts the codes in order.
    let asked =
        &Asked { rank: Some(if settings.rank > 0 { settings.rank } else { usize::MAX }), ..*asked };
    let solved = call.stage(Stage::Solving, |job| classes.solve(&{ system }, asked, true, job))?;
    let ordered =
        Ordered { classes: &classes, asked, solved: Solved { settings, ..solved }, extras };
    call.stage(Stage::Shrinking, |job| ordered.within_budget(job))
}

/// Refuses a batch that cannot be trained on, before any of its values is read.
pub fn admit(
    batch: &Batch,
    asked: &Asked,
    reference: Option<&Reference>,
    call: &Call,
) -> Result<()> {
    let counts = batch.counts();
    if counts.is_empty() || !batch.unlabelled {
        too_few_classes(counts.keys().copied())?;
    }
    if let Some(recall) = asked.recall {
        recall.needed_of(*counts.get(&recall.label).ok_or(recall.no_class())?)?;
    }
    let dimension = match (asked.map.kernel(), reference) {
        (Kernel::Linear, _) => batch.x.n_features(),
        (_, Some(Reference::Samples(samples))) => samples.ncols(),
        _ => {
            let means = counts.values().sum::<usize>() / asked.map.samples_per_landmark();
            asked.map.landmarks().min(means)
        }
    };
    if asked.map.kernel() != Kernel::Linear {
        call.admit(dimension as f64 * batch.x.n_features() as f64, 0.0)?; // The landmarks.
    }
    admit_classes(&Vec::from_iter(counts.into_values()), dimension, asked, call)
}

/// Refuses a training that would not fit the memory limit. The estimate counts the summary, a
/// factor and a solved copy of each class, the shared system and the model, and one class's problem
/// on each thread.
pub fn admit_classes(counts: &[usize], dimension: usize, asked: &Asked, call: &Call) -> Result<()> {
    let rank = counts.iter().max().map_or(0, |&count| count.min(dimension));
    let (p, r, m) = (dimension as f64, rank as f64, asked.settings(rank).atoms as f64);
    let columns = counts.iter().map(|&count| count.min(dimension) as f64).sum::<f64>();
    let (system, model) = (columns.min(p).powi(2), 2.0 * counts.len() as f64 * p * m);
    call.admit(2.0 * columns * p + system + model, 6.0 * r * r + (10.0 * r + 2.0 * p) * m)?;
    claim_workspace()
}
