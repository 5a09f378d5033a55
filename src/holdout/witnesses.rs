//! Recognising the samples that a model was trained on. The model keeps the hashes of a few of
//! them, which are called its witnesses.

use crate::data::Batch;
use crate::{error::Result, job::Job, model::Witnesses};
use std::collections::HashSet;

/// The training samples whose hashes a model keeps.
const KEPT: usize = 20;
/// The fraction of training samples from which a calibration counts as spoilt. Fewer may be the
/// duplicates that any data has.
const SEEN_FRACTION: f64 = 0.4;

fn hashes(batch: &Batch, chosen: &[usize], job: Job) -> Result<impl Iterator<Item = u32>> {
    Ok(batch.x.fingerprints(chosen, job)?.into_iter().map(|print| (print >> 32) as u32))
}

/// The witnesses of a model that is trained on this batch.
pub fn witnesses(batch: &Batch, job: Job) -> Result<Witnesses> {
    let mut hashes = Vec::from_iter(hashes(batch, &batch.drawn(KEPT, 0)?, job)?);
    hashes.sort_unstable();
    Ok(Witnesses { samples: batch.present().count(), hashes })
}

/// Whether much of a batch is the training set that the witnesses were drawn from.
pub fn were_trained_on(batch: &Batch, witnesses: &Witnesses, job: Job) -> Result<bool> {
    let all = HashSet::<u32>::from_iter(hashes(batch, &batch.by_class()?, job)?);
    let met = witnesses.hashes.iter().filter(|hash| all.contains(hash)).count();
    // Each witness that is met stands for its fraction of the training set.
    let seen = met as f64 * witnesses.samples as f64 / witnesses.hashes.len() as f64;
    Ok(met >= 2 && seen >= SEEN_FRACTION * all.len() as f64)
}
