//! Choosing settings by cross-validation.

mod candidates;

use crate::data::{Batch, Samples, Scaling};
use crate::error::{Error, Result};
use crate::holdout::{Folds, cross_validate};
use crate::job::{Call, Job, Stage};
use crate::model::{Candidate, Model, Search};
use crate::settings::{Asked, Bias, Kernel, Mapping};
use crate::{options::Options, train};
use candidates::{Plan, same_space, simpler};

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
    let (batch, call) = (Batch::new(x, labels, weights)?, Call::new(&options.controls));
    let (asked, reference) = (&options.model, options.reference.as_deref());
    // Whichever candidate wins must fit, and it is better to know that now.
    for kernel in candidates::kernels(asked, &options.plan.grid) {
        let map = Mapping { kernel: Some(kernel), ..asked.map };
        train::admit(&batch, &Asked { map, ..*asked }, reference, &call)?;
    }
    let folds = Folds::new(&batch, folds, asked, &options.plan)?;
    let table = call.stage(Stage::Searching, |job| {
        x.check("x", Scaling::limit(asked.map.normalize()), job.part(0.0, 0.0))?;
        search(&batch, &folds, options, job)
    })?;
    let chosen = best(&table);
    let (mut winner, temperature) = table[chosen];
    winner.accuracy.ok_or(Error::Singular { setting: "gamma", value: winner.gamma })?;

    // A thinned search scores kernels with one sample to a landmark, where only γ holds the noise
    // back. A final model with many samples to a landmark needs that much less of it.
    let ours =
        table.iter().any(|(other, _)| other.gamma != winner.gamma) && options.plan.grid.is_empty();
    let (samples, landmarks) =
        (batch.present().count(), reference.map_or(asked.map.landmarks(), |x| x.ncols()));
    if ours && winner.kernel != Kernel::Linear && folds.members.len() < samples {
        winner.gamma *= (landmarks as f64 / samples as f64).min(1.0);
    }
    let mut model = train::from_batch(&batch, &with(asked, &winner), reference, &call)?;
    let (candidates, samples) = (table.iter().map(|row| row.0).collect(), folds.members.len());
    model.search = Some(Search { candidates, chosen, folds: folds.count, samples, temperature });
    model.legend = options.legend.clone();
    Ok(model)
}

/// A candidate with its scores, and its temperature.
type Scored = (Candidate, f64);

/// Scores every kernel and bias on a coarse grid of λ and γ, and the best few on the rest.
fn search(batch: &Batch, folds: &Folds, options: &Options, job: Job) -> Result<Vec<Scored>> {
    let mut plan = Plan::new(batch, &options.model, &options.plan.grid, job)?;
    let mut table = score(batch, folds, plan.coarse, options, job.part(0.0, 0.6))?;
    let (mut rest, mut finalists) = (table.clone(), Vec::new());
    while finalists.len() < FINALISTS && !rest.is_empty() {
        let leader = rest[best(&rest)].0;
        rest.retain(|scored| !same_space(&scored.0, &leader));
        finalists.push(leader);
    }
    plan.fine.retain(|candidate| finalists.iter().any(|leader| same_space(candidate, leader)));
    table.extend(score(batch, folds, plan.fine, options, job.part(0.6, 1.0))?);
    table.sort_by(|a, b| simpler(&a.0, &b.0));
    Ok(table)
}

fn score(
    batch: &Batch,
    folds: &Folds,
    mut all: Vec<Candidate>,
    options: &Options,
    job: Job,
) -> Result<Vec<Scored>> {
    all.sort_by(simpler);
    let mut table = Vec::new();
    for group in all.chunk_by(same_space).flat_map(|alike| alike.chunks(32)) {
        let asked: Vec<Asked> =
            group.iter().map(|candidate| with(&options.model, candidate)).collect();
        let job = job.nth(table.len(), all.len());
        let results = cross_validate(batch, folds, &asked, options.reference.as_deref(), job)?;
        for (candidate, result) in group.iter().zip(results) {
            let (temperature, log_loss) =
                result.as_ref().map_or((1.0, None), |held| held.calibrate());
            let accuracy = result.map(|held| held.accuracy());
            table.push((Candidate { accuracy, log_loss, ..*candidate }, temperature));
        }
    }
    Ok(table)
}

/// The first of the most accurate.
fn best(table: &[Scored]) -> usize {
    let accuracy = |i: usize| table[i].0.accuracy.unwrap_or(-1.0);
    (1..table.len()).fold(0, |best, i| if accuracy(i) > accuracy(best) + 1e-12 { i } else { best })
}

/// The settings that train a candidate.
fn with(asked: &Asked, c: &Candidate) -> Asked {
    let bias = Some(if c.bias > 0.0 { Bias::Value(c.bias) } else { Bias::None });
    let map = Mapping { kernel: Some(c.kernel), width: c.width, bias, ..asked.map };
    let atoms = Some(c.atoms).filter(|&atoms| atoms > 0);
    Asked { map, atoms, tau: Some(c.tau), lambda: Some(c.lambda), gamma: Some(c.gamma), ..*asked }
}
