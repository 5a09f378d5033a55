//! The held-out residuals of every sample, which show the labels that are likely wrong.

use super::{one_class, plain::train_batch};
use crate::data::{Batch, Samples};
use crate::error::{self, Result};
use crate::holdout::{CrossValidator, Folds};
use crate::job::{Call, Stage, lock, memory};
use crate::model::Warning;
use crate::{options::Options, settings::Plan, train::admit};
use std::sync::Mutex;

/// Each sample's residuals under a model that was trained without it, its copies and its group:
/// K for each sample, sample after sample. A class that has no other sample gives infinity.
pub fn held_out_residuals(x: &Samples, labels: &[i64], options: &Options) -> Result<Vec<f64>> {
    let classes = Batch::or_one_class(x, (labels, &mut Vec::new()), None)?.counts().len();
    Call::new(&options.controls).admit(x.n_samples() as f64 * classes as f64, 0.0)?;
    let mut out = memory::zeroed(x.n_samples().saturating_mul(classes))?;
    held_out_residuals_into(x, labels, options, &mut out).map(|()| out)
}

/// [`held_out_residuals`], writing to the start of the caller's buffer.
pub fn held_out_residuals_into(
    x: &Samples,
    labels: &[i64],
    options: &Options,
    out: &mut [f64],
) -> Result<()> {
    let (mut zeros, call) = (Vec::new(), Call::new(&options.controls));
    let batch = Batch::or_one_class(x, (labels, &mut zeros), None)?;
    admit(&batch, &options.model, options.reference.as_deref(), &call)?;
    let classes = batch.counts().len();
    let out = error::first("out", out, x.n_samples(), classes)?;
    let copy = |i: usize, own: &[f64]| out[i * classes..][..classes].copy_from_slice(own);
    for_each_held_out(x, labels, options, copy).map(drop)
}

/// [`held_out_residuals`] without holding them all. `visit` is called once for each sample, in no
/// particular order and on any thread, with its position and its K residuals. Returns the most
/// serious warning that training with these options and holding samples out give, if there is one.
pub fn for_each_held_out(
    x: &Samples,
    labels: &[i64],
    options: &Options,
    mut visit: impl FnMut(usize, &[f64]) + Send,
) -> Result<Option<Warning>> {
    let (mut zeros, call) = (Vec::new(), Call::new(&options.controls));
    let batch = Batch::or_one_class(x, (labels, &mut zeros), None)?;
    let fixed = batch.unlabelled.then(|| one_class::options(options)).transpose()?;
    let options = fixed.as_deref().unwrap_or(options);
    let (model, asked) = train_batch(&batch, options, &call)?;
    let (trial, mut report) = (model.trial(&asked), { model }.report);
    call.stage(Stage::Calibrating, |job| {
        let plan = Plan { search_samples: Some(usize::MAX), ..options.plan.clone() };
        let folds = Folds::new(&batch, None, (&asked, &plan), usize::MAX, job.part(0.0, 0.0))?;
        // A member's residuals go to each of its copies, the first time that they are found.
        let mut copies = memory::collect(batch.labels.iter().map(|_| Vec::new()))?;
        folds.first_copy.iter().enumerate().for_each(|(i, &first)| copies[first].push(i));
        let deliver = Mutex::new(|first: usize, residuals: &[f64]| {
            std::mem::take(&mut copies[first]).into_iter().for_each(|i| visit(i, residuals));
        });
        let deliver = |first: usize, residuals: &[f64]| lock(&deliver)(first, residuals);

        let validator = CrossValidator::new(&batch, &folds, options.reference.as_deref());
        validator.for_each_member(&trial, deliver, job)?;
        report.warn(folds.warning);
        Ok(report.warning)
    })
}
