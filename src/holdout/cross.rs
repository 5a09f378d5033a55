//! Held-out residuals from real models, one for each fold.

use super::{folds::Folds, scores::HeldOut};
use crate::data::{Batch, Inputs};
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::train::{Classes, read};
use crate::{linalg::Dense, linalg::Matrix, model::Model, settings::Asked};

/// Trains each candidate without each fold. They have one feature map, and neighbours with the
/// same λ and γ share a factorisation. `None` stands for one that cannot be factored.
pub fn cross_validate<'a>(
    batch: &Batch,
    folds: &'a Folds,
    candidates: &[Asked],
    reference: Option<&Matrix>,
    job: Job,
) -> Result<Vec<Option<HeldOut<'a>>>> {
    let blank = |_| HeldOut::new(&folds.scored, job).map(Some);
    let mut results = candidates.iter().map(blank).collect::<Result<Vec<_>>>()?;
    let used = folds.scored.all.iter().map(|member| member.fold + 1).max().unwrap_or(0);
    for fold in 0..used {
        let (job, members) = (job.nth(fold, used), &folds.scored.all);
        let held = Vec::from_iter((0..members.len()).filter(|&j| members[j].fold == fold));
        let weight = |(i, of): (usize, &Option<usize>)| {
            if *of == Some(fold) { 0.0 } else { batch.weight(i) }
        };
        let weights = memory::collect(folds.fold_of.iter().enumerate().map(weight))?;
        if held.is_empty() {
            continue;
        }
        let rest = Batch::new(batch.x, batch.labels, Some(&weights))?;
        let (embedding, summary) = read(&rest, &candidates[0], reference, job.part(0.0, 0.3))?;
        let classes = Classes::new(embedding, summary, candidates[0].balanced, job.part(0.3, 0.3))?;

        let mut results = results.iter_mut().enumerate();
        for alike in candidates.chunk_by(|a, b| (a.lambda, a.gamma) == (b.lambda, b.gamma)) {
            let system = unless_singular(classes.factor(&alike[0], job.part(0.3, 0.3)))?;
            for (asked, (index, result)) in alike.iter().zip(&mut results) {
                let job = job.part(0.3, 1.0).nth(index, candidates.len());
                let model = system.as_ref().map(|system| classes.assemble(system, asked, job));
                match (model.map(unless_singular).transpose()?.flatten(), result) {
                    (Some(model), Some(result)) => result.record(&model, batch, &held, job)?,
                    (_, result) => *result = None,
                }
            }
        }
    }
    Ok(results)
}

fn unless_singular<T>(result: Result<T>) -> Result<Option<T>> {
    if let Err(Error::Singular { .. }) = result { Ok(None) } else { result.map(Some) }
}

impl HeldOut<'_> {
    /// Records a model's residuals for the members at the positions `held`.
    pub(super) fn record(
        &mut self,
        model: &Model,
        batch: &Batch,
        held: &[usize],
        job: Job,
    ) -> Result<()> {
        let (members, each) = (self.members, model.labels().len());
        let mut found = memory::zeroed(held.len() * each)?;
        let all =
            |inputs: &Inputs, out: &mut [f64], job: Job| model.all_residuals(inputs, out, job);
        model.in_blocks(batch.x, |i| members.all[held[i]].index, (&mut found, each), all, job)?;
        let rows = Vec::from_iter(
            model.labels().iter().map(|label| members.labels.partition_point(|l| l < label)),
        );
        for (&j, found) in held.iter().zip(found.chunks(each)) {
            rows.iter()
                .zip(found)
                .for_each(|(&k, &residual)| self.residuals.v_mut()[(k, j)] = residual);
        }
        Ok(())
    }
}
