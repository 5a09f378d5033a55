//! The calls that calibrate: while training, and afterwards from new samples.

use super::closed::{ClosedForm, ridges, speaks_for};
use super::cross::{Found, cross_validate};
use super::{folds::Folds, members::Members, scores::HeldOut};
use crate::data::{Batch, Samples};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage, memory};
use crate::linalg::{Block, Dense, claim_workspace, gram};
use crate::model::{Calibration, Model};
use crate::train::{Trained, admit, from_batch};
use crate::{options::Options, settings::Kernel};
use std::ops::Range;

/// Fewer held-out samples than this would blur a rate of 5% by more than a point.
const ENOUGH: usize = 400;
/// `calibrate` takes this many samples, or fewer if they would have more residuals than this.
const MOST_SAMPLES: usize = 20_000;
const MOST_RESIDUALS: usize = 1 << 25;

/// Trains on `x`, with one label for each sample.
pub fn train(x: &Samples, labels: &[i64], options: &Options) -> Result<Model> {
    train_weighted(x, labels, None, options)
}

/// [`train`] with a weight for each sample: 2 equals a repeated sample, and 0 an absent one.
pub fn train_weighted(
    x: &Samples,
    labels: &[i64],
    weights: Option<&[f64]>,
    options: &Options,
) -> Result<Model> {
    let (batch, call) = (Batch::new(x, labels, weights)?, Call::new(&options.controls));
    let (asked, reference) = (&options.model, options.reference.as_deref());
    admit(&batch, asked, reference, &call)?;
    let mut model = match options.plan.calibrate {
        true => train_calibrated(&batch, options, &call)?,
        false => from_batch(&batch, asked, reference, &call)?.model,
    };
    model.legend = options.legend.clone();
    Ok(model)
}

fn train_calibrated(batch: &Batch, options: &Options, call: &Call) -> Result<Model> {
    let (asked, plan, reference) = (&options.model, &options.plan, options.reference.as_deref());
    let folds = Folds::new(batch, None, asked, plan, call.job())?;
    let whole = reference.is_none() && batch.present().count() <= asked.map.landmarks();
    let exact = plan.folds.is_none() && (whole || asked.map.kernel() == Kernel::Linear);
    // A sample's copies become its weight, so that one column holds them all out.
    let mut weights = memory::zeroed(batch.labels.len())?;
    folds.original.iter().enumerate().for_each(|(i, &first)| weights[first] += batch.weight(i));
    let merged = Batch::new(batch.x, batch.labels, Some(&weights))?;
    let trained = from_batch(if exact { &merged } else { batch }, asked, reference, call)?;

    call.stage(Stage::Calibrating, |job| {
        let Trained { classes, model, .. } = &trained;
        let mut calibration = None;
        if exact
            && classes.summary.scatters.iter().all(Option::is_none)
            && speaks_for(&model.settings, classes.rank())
        {
            // With this many, it costs about as much as the training did.
            let most = plan.search_samples.unwrap_or(ENOUGH.max(model.map.dimension() / 2));
            let members = folds.few.thinned(most, usize::MAX, asked.seed);
            calibration = singly(&trained, &merged, &members, job)?;
        }
        let mut model = { trained }.model;
        if calibration.is_none() {
            let held_out =
                cross_validate(batch, &folds, &[*asked], reference, job)?.pop().flatten();
            let singular = Error::Singular { setting: "gamma", value: model.settings.gamma };
            calibration = Some(held_out.ok_or(singular)?.calibration());
        }
        model.calibration = calibration;
        Ok(model)
    })
}

/// Holds out each member by the closed form, from the system that training has factored.
fn singly(
    trained: &Trained,
    batch: &Batch,
    members: &Members,
    job: Job,
) -> Result<Option<Calibration>> {
    let (summary, system, order) = (&trained.classes.summary, &trained.system, batch.by_class()?);
    let classes = Vec::from_iter(summary.starts.windows(2).map(|ends| ends[0]..ends[1]));
    let balancing = |(own, total): (&Range<usize>, &f64)| {
        total / order[own.clone()].iter().map(|&i| batch.weight(i)).sum::<f64>()
    };
    let balancing = Vec::from_iter(classes.iter().zip(&summary.weights).map(balancing));
    let (at, weights): (Vec<_>, Vec<_>) = (members.iter())
        .map(|(k, member)| {
            let position = order[classes[k].clone()].partition_point(|&i| i < member.index);
            (classes[k].start + position, balancing[k] * batch.weight(member.index))
        })
        .unzip();

    let (x, groups) = (&summary.samples, (0..at.len()).map(|j| vec![j]).collect());
    let mut kernel = Block::zeros(x.columns, at.len(), job)?;
    job.part(0.0, 0.4).multiply(kernel.v_mut(), x.t(), Block::picked(x.v(), &at, job)?.v())?;
    let inverse = system.dual(summary, 0..x.columns, &at, job.part(0.4, 0.8))?;
    let own = |own: Range<usize>, job: Job| {
        let (kernel, at) = (gram(x.v().get(.., own.clone()), job)?, Vec::from_iter(own.clone()));
        Ok([kernel, system.dual(summary, own, &at, job)?])
    };
    let (delta, kernel, inverse) = (ridges(&trained.model.settings).1, kernel.v(), inverse.v());
    let form =
        ClosedForm { members, at, weights, groups, classes, delta, kernel, inverse, own: &own };
    Ok(form.held_out(job.part(0.8, 1.0))?.map(|held_out| held_out.calibration()))
}

/// A copy of a model that gives probabilities and familiarity, calibrated on labelled samples that
/// it was not trained on. They should be like those that it will meet.
pub fn calibrate(model: &Model, x: &Samples, labels: &[i64], options: &Options) -> Result<Model> {
    model.map.check_features("the model", x)?;
    let (batch, call) = (Batch::new(x, labels, None)?, Call::new(&options.controls));
    if let Some(i) = labels.iter().position(|label| model.labels.binary_search(label).is_err()) {
        return Err(Error::Data(format!(
            "labels[{i}] is {}, which is not a class of the model: calibrate on known classes only",
            labels[i]
        )));
    }
    if labels.is_empty() {
        return Err(Error::Data("calibrating needs samples, but x has none".into()));
    }
    claim_workspace()?;
    let calibration = call.stage(Stage::Calibrating, |job| {
        x.check("x", model.map.scaling.limit(), job.part(0.0, 0.05))?;
        let usual = (MOST_RESIDUALS / model.labels.len()).clamp(ENOUGH, MOST_SAMPLES);
        let (most, seed) = (options.plan.search_samples.unwrap_or(usual), options.model.seed);
        let (members, _) = Members::distinct(&batch, |_| 0, seed, job.part(0.05, 0.1))?;
        let members = members.thinned(most, usize::MAX, seed).among(&model.labels);
        let (mut held_out, all) =
            (HeldOut::new(&members, job)?, Vec::from_iter(0..members.all.len()));
        held_out.record(&Found::new(model, &batch, &members, &all, job.part(0.1, 1.0))?);
        Ok(held_out.calibration())
    })?;
    let mut calibrated = model.clone();
    calibrated.calibration = Some(calibration);
    Ok(calibrated)
}
