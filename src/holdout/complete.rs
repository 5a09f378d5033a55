//! Turning the summary of a fold's training samples into that of the whole batch.
//!
//! Mapping the samples is much of the work on large data. A search that used one fold has already
//! mapped the samples outside it, so the final training maps only the rest.

use super::folds::Split;
use crate::data::{Batch, Embedding, Summary};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Dense, add_multiple};
use std::{collections::BTreeMap, sync::Arc};

/// The summary of the whole batch. `old` is that of the samples outside the split's only fold.
pub fn completed(
    old: Summary,
    embedding: &Embedding,
    batch: &Batch,
    split: &Split,
    job: Job,
) -> Result<Summary> {
    let (counts, p) = (batch.counts(), embedding.map.dimension());
    let is_large = |label: i64| counts[&label] > p;
    // Each class's weight outside the fold, and inside it.
    let mut totals = BTreeMap::<i64, [f64; 2]>::new();
    for i in batch.present() {
        let side = usize::from(split.fold_of[i].is_some());
        totals.entry(batch.labels[i]).or_default()[side] += batch.weight(i);
    }
    // A class is read again whole if it is not in the fold, or if the fold makes it a scatter.
    let reused = |label: i64| {
        let k = old.labels.binary_search(&label).ok()?;
        (totals[&label][1] > 0.0 && old.scatters[k].is_some() == is_large(label)).then_some(k)
    };
    let is_new = |i: usize| split.fold_of[i].is_some() || reused(batch.labels[i]).is_none();
    let weights = batch.weights_where(|i| batch.weight(i) > 0.0 && is_new(i))?;
    let unread = batch.reweighted(&weights);
    let mut new = Summary::read(embedding, &unread, |label, _| is_large(label), job)?;

    let order = batch.by_class()?;
    let count = counts.values().filter(|&&count| count <= p).sum();
    let (mut samples, mut starts) = (Block::zeros(p, count, job)?, vec![0]);
    let mut columns = samples.chunks_mut(p);
    for (k, class) in order.chunk_by(|&a, &b| batch.labels[a] == batch.labels[b]).enumerate() {
        let (label, earlier) = (new.labels[k], reused(new.labels[k]));
        // The old summary may have been scaled to balance the classes, which this factor undoes.
        let factor = earlier.map_or(1.0, |at| totals[&label][0] / old.weights[at]);
        new.weights[k] = totals[&label].iter().sum();
        if let Some(sum) = new.scatters[k].as_mut().and_then(Arc::get_mut) {
            let part = earlier.and_then(|at| old.scatters[at].as_ref());
            part.into_iter().for_each(|part| add_multiple(sum, factor, part));
            starts.push(starts[k]);
            continue;
        }
        // The columns take the batch's order, as they would in a plain training.
        let mut next = [earlier.map_or(0, |at| old.starts[at]), new.starts[k]];
        for (&i, out) in class.iter().zip(&mut columns) {
            let side = usize::from(is_new(i));
            let (from, scale) = [(&old.samples, factor.sqrt()), (&new.samples, 1.0)][side];
            add_multiple(out, scale, from.col(next[side]));
            next[side] += 1;
        }
        starts.push(starts[k] + class.len());
    }
    Ok(Summary { samples, starts, ..new })
}
