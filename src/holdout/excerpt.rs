//! A part of a large batch, which stands for it where time must not grow with the data.

use super::members::spread_over_sizes;
use crate::data::{Batch, Samples, Scaling, even_cap};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Dense, add_multiple, dot, scale};
use crate::settings::{Asked, Mapping, Plan};
use std::collections::{BTreeMap, BTreeSet};

/// Classes are taken until there are this many of them and this many samples. A batch of many classes
/// gives a quarter of them, up to 50.
const LEAST: (usize, usize) = (20, 1600);
/// Large classes are cut so that there are at most this many samples, or a tenth of a larger batch
/// but no more than this many.
const MOST: (usize, usize) = (4000, 10_000);

/// The most classes, and samples of each, that are looked at to find which classes are alike.
const COMPARED: (usize, usize) = (1000, 10);

/// A copy of some classes, or of some samples of each. Its weights keep the classes' proportions.
pub struct Excerpt {
    values: Block,
    labels: Vec<i64>,
    weights: Vec<f64>,
    /// The caller's plan, with the groups of these samples.
    pub plan: Plan,
    /// The number of samples in the batch that each of these stands for, in the classes taken.
    pub growth: f64,
}

impl Excerpt {
    /// `None` if the batch is small enough as it is.
    pub fn of(batch: &Batch, plan: &Plan, asked: &Asked, job: Job) -> Result<Option<Self>> {
        let (labels, counts): (Vec<i64>, Vec<usize>) = batch.counts().into_iter().unzip();
        let (n, sizes, seed) = (counts.iter().sum::<usize>(), batch.sizes(), asked.seed());
        let order = spread_over_sizes(&sizes, seed);
        let fewest = LEAST.0.max(counts.len().min(200) / 4);
        let means = (counts.len() > fewest && n > LEAST.1)
            .then(|| directions(batch, &asked.map, &labels, &order, job));
        let (means, mut taken, mut total) = (means.transpose()?, BTreeSet::new(), 0);
        for (at, &k) in order.iter().enumerate() {
            if taken.len() >= fewest && total >= LEAST.1 {
                break;
            }
            // A score learns only from mistakes, and a few classes that are picked at random make
            // hardly any. So each comes with the class that it is most like.
            let rival = means.as_ref().filter(|means| at < means.columns).map(|means| {
                let likeness = |j: &usize| dot(means.col(at), means.col(*j));
                let others =
                    (0..means.columns).filter(|&j| j != at).map(|j| (likeness(&j), order[j]));
                others.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(k, |rival| rival.1)
            });
            total += [k]
                .into_iter()
                .chain(rival)
                .filter(|&k| taken.insert(k))
                .map(|k| counts[k])
                .sum::<usize>();
        }
        let cap = even_cap(taken.iter().map(|&k| counts[k]), (n / 10).clamp(MOST.0, MOST.1));
        if total == n && cap == usize::MAX {
            return Ok(None);
        }

        // Each sample is drawn with the chance that leaves exactly `cap` of its class, in order.
        let mut left = BTreeMap::from_iter(
            taken.iter().map(|&k| (labels[k], (k, counts[k].min(cap), counts[k]))),
        );
        let (mut rng, mut chosen, mut drawn) =
            (fastrand::Rng::with_seed(seed.into()), Vec::new(), vec![0.0; sizes.len()]);
        for i in batch.present() {
            let Some((k, wanted, unseen)) = left.get_mut(&batch.labels[i]) else { continue };
            if rng.u64(..*unseen as u64) < *wanted as u64 {
                chosen.push((i, *k));
                (*wanted, drawn[*k]) = (*wanted - 1, drawn[*k] + batch.weight(i));
            }
            *unseen -= 1;
        }
        let growth = total as f64 / chosen.len() as f64;
        let weights =
            chosen.iter().map(|&(i, k)| batch.weight(i) / drawn[k] * sizes[k] / growth).collect();
        let (chosen, p) = (Vec::from_iter(chosen.iter().map(|own| own.0)), batch.x.n_features());
        let mut values = Block::zeros(p, chosen.len(), job)?;
        batch.x.gather(&chosen, &mut values, p);
        let groups = plan.groups.as_ref().map(|all| chosen.iter().map(|&i| all[i]).collect());
        let labels = chosen.iter().map(|&i| batch.labels[i]).collect();
        Ok(Some(Self { values, labels, weights, plan: Plan { groups, ..plan.clone() }, growth }))
    }

    pub fn samples(&self) -> Result<Samples<'_>> {
        Samples::rows(&self.values[..], self.values.rows)
    }

    /// `x` is what `samples` gave.
    pub fn batch<'a>(&'a self, x: &'a Samples<'a>) -> Result<Batch<'a>> {
        Batch::new(x, &self.labels, Some(&self.weights))
    }
}

/// The mean direction of each of the first classes in `order`, as columns of unit length.
fn directions(
    batch: &Batch,
    map: &Mapping,
    labels: &[i64],
    order: &[usize],
    job: Job,
) -> Result<Block> {
    let order = &order[..order.len().min(COMPARED.0)];
    let mut firsts = BTreeMap::from_iter(order.iter().map(|&k| (labels[k], Vec::new())));
    for i in batch.present() {
        firsts
            .get_mut(&batch.labels[i])
            .filter(|own| own.len() < COMPARED.1)
            .into_iter()
            .for_each(|own| own.push(i));
    }
    let (p, unit) = (batch.x.n_features(), Scaling::unit(map, batch, job)?);
    let mut means = Block::zeros(p, order.len(), job)?;
    for (mean, &k) in means.chunks_mut(p).zip(order) {
        unit.points(batch.x, &firsts[&labels[k]], job)?
            .chunks(p)
            .for_each(|y| add_multiple(mean, 1.0, y));
        scale(mean, dot(mean, mean).sqrt().max(1e-100).recip());
    }
    Ok(means)
}
