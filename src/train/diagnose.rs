//! A quick look at whether a new model can tell its own training classes apart.

use super::{classes::ClassSpans, probes::Probes};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::Dense;
use crate::model::{Dictionaries, Warning, first_least};
use crate::settings::Settings;

/// How many classes and samples are tried in a first look, and in a closer one if that finds an error.
const PROBED: [(usize, usize); 2] = [(6, 16), (16, 256)];

/// What is wrong with new dictionaries, if anything. They still act on φ, as the summary holds it.
pub fn diagnose(
    all: &ClassSpans,
    dictionaries: &Dictionaries,
    settings: &Settings,
    job: Job,
) -> Result<Option<Warning>> {
    let (embedding, summary, spans) = (&all.embedding, &all.summary, &all.spans);
    // If the kernel vanishes between landmarks, the model knows those by heart and nothing else.
    // Trying it on training samples would flatter it.
    if let Some(factor) = &embedding.whitening {
        let alone = factor.0.diagonal().filter(|pivot| (1.0 - pivot).abs() < 1e-15).count();
        if alone > 1 && 4 * alone > 3 * factor.0.rows {
            return Ok(Some(Warning::Narrow));
        }
    }
    // The probes lack the lengths that offsets need. Offsets come from held-out samples, which
    // judge the model better anyway.
    if !dictionaries.offsets.is_empty() {
        return Ok(None);
    }
    let mut by_weight = Vec::from_iter(0..spans.len());
    by_weight.sort_by(|&a, &b| summary.weights[a].total_cmp(&summary.weights[b]));
    let mut recalls = Vec::new();
    for (most, probes) in PROBED {
        // The classes are taken in order of weight, from the lightest to the heaviest.
        let count = most.min(spans.len());
        let classes = Vec::from_iter(
            (0..count).map(|i| by_weight[i * (spans.len() - 1) / (count - 1).max(1)]),
        );
        let each = probes.div_ceil(count);
        let y = Probes::of(all, &classes, each, job)?.values;
        let flops = 4.0 * (y.len() * count) as f64 * dictionaries.atoms as f64;
        let excess = job.map(flops, &classes, |&k, job| {
            let mut out = vec![0.0; y.columns];
            dictionaries.excess(k..k + 1, &[dictionaries.atoms], y.v(), &mut out, job).map(|()| out)
        })?;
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
