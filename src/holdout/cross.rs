//! Held-out residuals from real models, one for each fold.

use super::{folds::Folds, members::Members, scores::HeldOut};
use crate::data::{Batch, Inputs, Reference};
use crate::error::{Error, Result};
use crate::job::{Job, lock, memory};
use crate::train::{Classes, read};
use crate::{linalg::Dense, model::Model, settings::Asked};
use std::sync::Mutex;

/// The samples of a training that counts as small.
const SMALL: f64 = 3000.0;

/// Trains each candidate without each fold. They have one feature map, and neighbours with the
/// same λ and γ share a factorisation. `None` stands for one that cannot be factored.
pub fn cross_validate<'a>(
    batch: &Batch,
    folds: &'a Folds,
    candidates: &[Asked],
    reference: Option<&Reference>,
    job: Job,
) -> Result<Vec<Option<HeldOut<'a>>>> {
    let members = &folds.scored.all;
    let blank = |_| HeldOut::new(&folds.scored, job).map(Some);
    let results = Mutex::new(candidates.iter().map(blank).collect::<Result<Vec<_>>>()?);
    let used = members.iter().map(|member| member.fold + 1).max().unwrap_or(0);
    // Small trainings share threads badly, so their folds run side by side if there is room.
    let (n, p) = (batch.labels.len() as f64, batch.x.n_features() as f64);
    let small = n < SMALL && job.budget().spare(used as f64 * 100.0 * n * (n + p)).is_ok();
    job.each(if small { 1e4 * n * n } else { 0.0 }, 0..used, |fold, job| {
        let held = Vec::from_iter((0..members.len()).filter(|&j| members[j].fold == fold));
        if held.is_empty() {
            return Ok(());
        }
        let weight = |(i, of): (usize, &Option<usize>)| {
            if *of == Some(fold) { 0.0 } else { batch.weight(i) }
        };
        let weights = memory::collect(folds.fold_of.iter().enumerate().map(weight))?;
        let mut rest = Batch::new(batch.x, batch.labels, Some(&weights))?;
        // With few landmarks, much depends on which. The caller's folds get what `train` would draw.
        rest.whole = Some(batch).filter(|_| !folds.given);
        let (embedding, summary) = read(&rest, &candidates[0], reference, job.part(0.0, 0.3))?;
        let classes =
            Classes::new(embedding, summary, candidates[0].balanced(), job.part(0.3, 0.3))?;

        let mut indices = 0..candidates.len();
        for alike in candidates.chunk_by(|a, b| (a.lambda, a.gamma) == (b.lambda, b.gamma)) {
            let system = unless_singular(classes.factor(&alike[0], job.part(0.3, 0.3)))?;
            for (asked, index) in alike.iter().zip(&mut indices) {
                let job = job.part(0.3, 1.0).nth(index, candidates.len());
                let model =
                    system.as_ref().map(|system| classes.assemble(system, asked, false, job));
                let model = model.map(unless_singular).transpose()?.flatten();
                let found = model
                    .map(|model| Found::new(&model, batch, &folds.scored, &held, job))
                    .transpose()?;
                match (found, &mut lock(&results)[index]) {
                    (Some(found), Some(result)) => result.record(&found),
                    (_, result) => *result = None,
                }
            }
        }
        Ok(())
    })?;
    Ok(std::mem::take(&mut *lock(&results)))
}

fn unless_singular<T>(result: Result<T>) -> Result<Option<T>> {
    if let Err(Error::Singular { .. }) = result { Ok(None) } else { result.map(Some) }
}

/// One model's residuals for the members at some positions.
pub(super) struct Found<'a> {
    held: &'a [usize],
    /// Where each of the model's classes is among the members'.
    rows: Vec<usize>,
    /// For each member, its residuals and then k(y, y).
    values: Vec<f64>,
}

impl<'a> Found<'a> {
    pub fn new(
        model: &Model,
        batch: &Batch,
        members: &Members,
        held: &'a [usize],
        job: Job,
    ) -> Result<Self> {
        let rows = Vec::from_iter(
            model.labels().iter().map(|label| members.labels.partition_point(|l| l < label)),
        );
        let (count, each) = (rows.len(), rows.len() + 1);
        let all = |inputs: &Inputs, out: &mut [f64], job: Job| {
            let mut residuals = memory::zeroed(out.len() / each * count)?;
            model.all_residuals(inputs, &mut residuals, job)?;
            for ((out, residuals), yy) in
                out.chunks_mut(each).zip(residuals.chunks(count)).zip(&inputs.squared_lengths)
            {
                out[..count].copy_from_slice(residuals);
                out[count] = *yy;
            }
            Ok(())
        };
        let mut values = memory::zeroed(held.len() * each)?;
        model.in_blocks(batch.x, |i| members.all[held[i]].index, (&mut values, each), all, job)?;
        Ok(Self { held, rows, values })
    }
}

impl HeldOut<'_> {
    pub(super) fn record(&mut self, found: &Found) {
        let count = found.rows.len();
        for (&j, values) in found.held.iter().zip(found.values.chunks(count + 1)) {
            found
                .rows
                .iter()
                .zip(values)
                .for_each(|(&k, &residual)| self.residuals.v_mut()[(k, j)] = residual);
            self.squared_lengths[j] = values[count];
        }
    }
}
