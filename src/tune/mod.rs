//! Choosing settings by cross-validation.

mod calibrate;
mod candidates;
mod folds;
mod validate;

use crate::data::{Batch, Scaling};
use crate::job::{Call, Job};
use crate::{
    Bias, Candidate, Error, Kernel, Model, Options, Result, Samples, Search, Stage, train,
    train_weighted,
};
use candidates::{Plan, same_space, simpler};
use folds::Folds;
use validate::{Scored, Validator};

/// The kernels and biases that go on from the coarse pass to the fine one.
const FINALISTS: usize = 3;

/// Chooses settings by cross-validation, trains on everything with the best, and calibrates
/// probabilities. Settings that `options` set stay fixed, and its grids replace the default
/// ones. Samples with equal `folds` are held out together; without, stratified folds are drawn.
pub fn tune(
    x: &Samples,
    labels: &[i64],
    weights: Option<&[f64]>,
    folds: Option<&[i64]>,
    options: &Options,
) -> Result<Model> {
    let (batch, call) = (Batch::new(x, labels, weights)?, Call::new(options));
    // Whichever candidate wins must fit, and it is better to know that now.
    for kernel in candidates::kernels(options) {
        train::admit(&batch, &Options { kernel: Some(kernel), ..options.clone() }, &call)?;
    }
    let folds = Folds::new(&batch, folds, options)?;
    let (shared, per_thread) = Validator::footprint(&folds, x.n_features());
    call.admit(shared, per_thread)?;

    let mut table = call.stage(Stage::Searching, |job| {
        x.check("x", Scaling::limit(options.normalizes()), job.part(0.0, 0.0))?;
        search(&batch, &folds, options, job)
    })?;
    table.sort_by(|a, b| simpler(&a.candidate, &b.candidate));
    let chosen = best(&table);
    let Scored { candidate, temperature } = table[chosen];
    if candidate.accuracy.is_none() {
        return Err(Error::Singular { setting: "gamma", value: candidate.gamma });
    }

    let gamma =
        candidate.gamma * ridge_factor(&candidate, batch.present().count(), &folds, options);
    let mut model =
        train_weighted(x, labels, weights, &with(options, &Candidate { gamma, ..candidate }))?;
    let candidates = table.into_iter().map(|scored| scored.candidate).collect();
    model.search = Some(Search {
        candidates,
        chosen,
        folds: folds.count,
        samples: folds.members.len(),
        temperature,
    });
    Ok(model)
}

/// Scores every kernel and bias on a coarse grid of λ and γ, and the best few on the rest.
fn search(batch: &Batch, folds: &Folds, options: &Options, job: Job) -> Result<Vec<Scored>> {
    let plan = Plan::new(batch, options, job)?;
    let validator = Validator { x: batch.x, folds, options };
    let share = if plan.fine.is_empty() { 1.0 } else { 0.6 };
    let mut table = validator.score(plan.coarse, job.part(0.0, share))?;
    table.sort_by(|a, b| simpler(&a.candidate, &b.candidate));

    let (mut rest, mut finalists) = (table.clone(), Vec::new());
    while finalists.len() < FINALISTS && !rest.is_empty() {
        let leader = rest[best(&rest)].candidate;
        rest.retain(|scored| !same_space(&scored.candidate, &leader));
        finalists.push(leader);
    }
    let fine = plan
        .fine
        .into_iter()
        .filter(|candidate| finalists.iter().any(|leader| same_space(candidate, leader)));
    table.extend(validator.score(fine.collect(), job.part(share, 1.0))?);
    Ok(table)
}

/// A thinned search scores kernels with one sample to a landmark, where only γ holds the noise
/// back. A final model with many samples to a landmark needs that much less of it.
fn ridge_factor(winner: &Candidate, samples: usize, folds: &Folds, options: &Options) -> f64 {
    let ours = options.gamma.is_none() && options.grid.gamma.as_ref().is_none_or(Vec::is_empty);
    if ours && winner.kernel != Kernel::Linear && folds.members.len() < samples {
        (options.most_landmarks() as f64 / samples as f64).min(1.0)
    } else {
        1.0
    }
}

/// The first of the most accurate.
fn best(table: &[Scored]) -> usize {
    let accuracy = |i: usize| table[i].candidate.accuracy.unwrap_or(-1.0);
    (1..table.len()).fold(0, |best, i| if accuracy(i) > accuracy(best) + 1e-12 { i } else { best })
}

/// The options that train a candidate.
fn with(options: &Options, candidate: &Candidate) -> Options {
    Options {
        kernel: Some(candidate.kernel),
        width: candidate.width,
        bias: Some(if candidate.bias > 0.0 { Bias::Value(candidate.bias) } else { Bias::None }),
        atoms: Some(candidate.atoms).filter(|&atoms| atoms > 0),
        tau: Some(candidate.tau),
        lambda: Some(candidate.lambda),
        gamma: Some(candidate.gamma),
        ..options.clone()
    }
}
