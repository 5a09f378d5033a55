//! The held-out residuals of every sample, which show the labels that are likely wrong.

use super::{scores::HeldOut, training::Training};
use crate::data::{Batch, Samples};
use crate::error::{self, Result};
use crate::job::{Call, Stage, memory};
use crate::{options::Options, train::admit};

/// The most kernel values that the closed form is given at a time.
const MOST_VALUES: usize = 1 << 23;

/// Each sample's residuals under a model that was trained without it and its copies: K for each
/// sample, sample after sample. A class that has no other sample gives infinity.
pub fn held_out_residuals(x: &Samples, labels: &[i64], options: &Options) -> Result<Vec<f64>> {
    let classes = Batch::new(x, labels, None)?.counts().len();
    Call::new(&options.controls).admit(labels.len() as f64 * classes as f64, 0.0)?;
    let mut out = memory::zeroed(labels.len().saturating_mul(classes))?;
    held_out_residuals_into(x, labels, options, &mut out).map(|()| out)
}

pub fn held_out_residuals_into(
    x: &Samples,
    labels: &[i64],
    options: &Options,
    out: &mut [f64],
) -> Result<()> {
    let (batch, call) = (Batch::new(x, labels, None)?, Call::new(&options.controls));
    let (n, classes, mut options) = (labels.len(), batch.counts().len(), options.clone());
    admit(&batch, &options.model, options.reference.as_deref(), &call)?;
    let out = error::first("out", out, n, classes)?;
    options.plan.search_samples = Some(usize::MAX);
    let mut training = Training::new(&batch, &options, &call)?;
    let original = std::mem::take(&mut training.folds.original);

    let mut record = |held: HeldOut| {
        for (member, residuals) in held.members.all.iter().zip(held.residuals.chunks(classes)) {
            out[member.index * classes..][..classes].copy_from_slice(residuals);
        }
    };
    call.stage(Stage::Calibrating, |job| {
        let (count, step) = (training.folds.scored.all.len(), (MOST_VALUES / n).max(256));
        for (index, first) in (0..count).step_by(step).enumerate() {
            let members = training.folds.scored.part(first..count.min(first + step));
            match training.singly(&members, job.nth(index, count.div_ceil(step)))? {
                Some(held) => record(held),
                None => return training.by_folds(job, record).map(drop),
            }
        }
        Ok(())
    })?;
    for (i, first) in original.into_iter().enumerate() {
        out.copy_within(first * classes..(first + 1) * classes, i * classes);
    }
    Ok(())
}
