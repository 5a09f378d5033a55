//! A quick look at whether a new model can tell its own training classes apart.

use super::{problem::random, span::Span};
use crate::data::{Embedding, Summary};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Dense, Matrix, from_fn};
use crate::model::{Dictionaries, Warning, first_least};
use crate::settings::Settings;

/// The classes, and the probes of each, in a first look and in a closer one if that finds an error.
const LOOKS: [(usize, usize); 2] = [(6, 16), (16, 256)];

/// The dictionaries still act on φ, as the summary holds it.
pub fn diagnose(
    (embedding, summary, spans): (&Embedding, &Summary, &[Span]),
    dictionaries: &Dictionaries,
    settings: &Settings,
    job: Job,
) -> Result<Option<Warning>> {
    // Such a model knows its landmarks by heart and nothing else, so probing would flatter it.
    if let Some(factor) = &embedding.whitening {
        let alone = factor.0.diagonal().filter(|pivot| (1.0 - pivot).abs() < 1e-15).count();
        if alone > 1 && 4 * alone > 3 * factor.0.rows {
            return Ok(Some(Warning::Narrow));
        }
    }
    let mut by_weight = Vec::from_iter(0..spans.len());
    by_weight.sort_by(|&a, &b| summary.weights[a].total_cmp(&summary.weights[b]));
    let mut recalls = Vec::new();
    for (most, probes) in LOOKS {
        // From the lightest to the heaviest.
        let count = most.min(spans.len());
        let classes = Vec::from_iter(
            (0..count).map(|i| by_weight[i * (spans.len() - 1) / (count - 1).max(1)]),
        );
        let each = probes.div_ceil(count);
        let own = classes
            .iter()
            .map(|&k| probes_of(summary, k, &spans[k], each, job))
            .collect::<Result<Vec<_>>>()?;
        let y = from_fn(dictionaries.dimension, each * count, |i, j| own[j / each][(i, j % each)])?;
        let flops = 4.0 * (y.len() * count) as f64 * dictionaries.atoms as f64;
        let excess = job.map(flops, &classes, |&k, job| dictionaries.excess(k, y.v(), job))?;
        let guess = |j: usize| first_least(&Vec::from_iter(excess.iter().map(|class| class[j])));
        let recall = |c: usize| {
            (c * each..(c + 1) * each).filter(|&j| guess(j) == c).count() as f64 / each as f64
        };
        recalls =
            classes.iter().enumerate().map(|(c, &k)| (summary.weights[k], recall(c))).collect();
        if recalls.iter().all(|class| class.1 == 1.0) {
            return Ok(None);
        }
    }
    let largest = spans.iter().map(|span| span.coordinates().squared_norm_l2()).fold(0.0, f64::max);
    let faint = settings.tau * largest < settings.gamma;
    Ok(Warning::from_recalls(&recalls).map(|warning| if faint { Warning::Faint } else { warning }))
}

/// Samples of class k. If only their scatter is left, vectors that have that scatter.
fn probes_of(summary: &Summary, k: usize, span: &Span, count: usize, job: Job) -> Result<Matrix> {
    if let Span::Scatter { root } = span {
        return job.product(root.v(), random(root.columns, count, 0)?.map(f64::signum).v());
    }
    let own = summary.part(k, &summary.samples);
    from_fn(own.nrows(), count, |i, j| own[(i, j * own.ncols() / count)])
}
