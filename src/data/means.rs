//! Landmarks that are means of neighbouring samples. They cover the data better than as many
//! samples would, and they keep the training rows out of the model's file.

use super::batch::{Batch, even_cap};
use super::{equal_rows::EqualRows, scaling::Scaling};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, Dense, add_multiple, dot};
use crate::settings::Mapping;
use dpl_eval::scaling::tame;
use std::collections::BinaryHeap;

/// Large data is not averaged whole. The means are made from this many times the fewest samples
/// that would do, but from at least this many samples.
const POOL: (usize, usize) = (4, 4000);
/// The power iterations that look for a part's widest direction. A rough one splits as well.
const ITERATIONS: usize = 3;

/// Samples that are averaged with each other, and with no others.
struct AveragedTogether {
    /// Their class, unless they are the leftovers of several.
    owner: Option<i64>,
    /// Each sample's fingerprint, and its position in the batch.
    samples: Vec<(u64, usize)>,
    landmarks: usize,
}

/// The samples that the means are made from, class after class.
pub fn pool(batch: &Batch, map: &Mapping, seed: u32) -> Result<Vec<usize>> {
    let fewest = map.landmarks().saturating_mul(map.samples_per_landmark());
    let cap = even_cap(batch.counts().into_values(), fewest.saturating_mul(POOL.0).max(POOL.1));
    let (mut order, mut pool) = (batch.by_class()?, Vec::new());
    for class in order.chunk_by_mut(|&a, &b| batch.labels[a] == batch.labels[b]) {
        if class.len() > cap {
            fastrand::Rng::with_seed(seed.into()).shuffle(class);
        }
        pool.extend(class.iter().take(cap));
    }
    Ok(pool)
}

/// The means as scaled columns, and the class of each. They ignore weights, because a heavy sample
/// would otherwise be its own mean.
pub fn means(
    batch: &Batch,
    scaling: &Scaling,
    (map, seed): (&Mapping, u32),
    job: Job,
) -> Result<(Block, Vec<Option<i64>>)> {
    let mut sets = sets(batch, map, seed, job)?;
    allot(&mut sets, map);
    let owners = Vec::from_iter(sets.iter().flat_map(|set| vec![set.owner; set.landmarks]));
    let rows = scaling.rows(batch.x.n_features());
    let mut all = Block::zeros(rows, owners.len(), job)?;
    let (mut rest, mut tasks, mut flops) = (&mut all[..], Vec::new(), 0.0);
    for set in sets.iter().filter(|set| set.landmarks > 0) {
        let out;
        (out, rest) = rest.split_at_mut(rows * set.landmarks);
        tasks.push((set, out));
        flops += 400.0 * (rows * set.samples.len()) as f64;
    }
    job.each(flops, tasks, |(set, out), job| {
        let chosen = Vec::from_iter(set.samples.iter().map(|sample| sample.1));
        let points = scaling.points(batch.x, &chosen, job)?;
        average(&points, &mut Vec::from_iter(0..chosen.len()), out, job)
    })?;
    Ok((all, owners))
}

/// A set for each class that can have landmarks of its own, and one for all the other samples.
fn sets(batch: &Batch, map: &Mapping, seed: u32, job: Job) -> Result<Vec<AveragedTogether>> {
    let (pool, each) = (pool(batch, map, seed)?, map.samples_per_landmark());
    let prints = batch.x.fingerprints(&pool, job)?;
    let by_chance = EqualRows::of(batch, &prints, job)?.by_chance;
    let set = |owner, mut samples: Vec<(u64, usize)>| {
        // In this order the means do not depend on that of the batch. The mean of a sample's
        // copies would be that sample, so they count once.
        samples.sort_unstable();
        samples.dedup_by(|a, b| !by_chance && a.0 == b.0);
        AveragedTogether { owner, samples, landmarks: 0 }
    };
    let all = Vec::from_iter(prints.into_iter().zip(pool));
    let classes = all.chunk_by(|a, b| batch.labels[a.1] == batch.labels[b.1]);
    let room_for_each = classes.clone().count() <= map.landmarks();
    let (mut sets, small): (Vec<_>, Vec<_>) = classes
        .map(|class| set(Some(batch.labels[class[0].1]), class.to_vec()))
        .partition(|set| room_for_each && set.samples.len() >= each);
    sets.push(set(None, small.into_iter().flat_map(|set| set.samples).collect()));
    if sets.iter().all(|set| set.samples.len() < each) {
        let rule = "at most the number of distinct samples; 1 makes each of them a landmark";
        return Err(Error::setting("samples_per_landmark", each, rule));
    }
    Ok(sets)
}

/// Shares out the landmarks. Every set gets one before any gets two. After that the shares follow
/// the square roots of the sets' sizes, because a rare class is no simpler in shape than a common
/// one.
fn allot(sets: &mut [AveragedTogether], map: &Mapping) {
    let claim = |set: &AveragedTogether| {
        let open = set.landmarks < set.samples.len() / map.samples_per_landmark();
        // Numbers that are not negative are in the same order as their bits.
        open.then(|| ((set.samples.len() as f64).sqrt() / set.landmarks as f64).to_bits())
    };
    let mut claims =
        BinaryHeap::from_iter((0..sets.len()).filter_map(|k| Some((claim(&sets[k])?, k))));
    for _ in 0..map.landmarks() {
        let Some((_, k)) = claims.pop() else { break };
        sets[k].landmarks += 1;
        claims.extend(claim(&sets[k]).map(|claim| (claim, k)));
    }
}

/// Fills the columns of `out` with means of the points `part`, by halving it across its widest
/// direction until there is a part for each column.
fn average(points: &Block, part: &mut [usize], out: &mut [f64], job: Job) -> Result<()> {
    let (mut mean, count) = (vec![0.0; points.rows], out.len() / points.rows);
    part.iter().for_each(|&j| add_multiple(&mut mean, 1.0 / part.len() as f64, points.col(j)));
    if count == 1 {
        out.copy_from_slice(&mean);
        return Ok(());
    }
    job.poll()?;
    // The iteration starts from one of the points, and stays among their offsets from the mean.
    let (mut line, mut along) = (points.col(part[0]).to_vec(), Vec::new());
    add_multiple(&mut line, -1.0, &mean);
    for iteration in 0..=ITERATIONS {
        let length = tame(&mut line).1.max(f64::MIN_POSITIVE);
        let middle = dot(&mean, &line);
        along = part.iter().map(|&j| ((dot(points.col(j), &line) - middle) / length, j)).collect();
        if iteration < ITERATIONS {
            line.fill(0.0);
            along.iter().for_each(|&(place, j)| add_multiple(&mut line, place, points.col(j)));
        }
    }
    along.sort_by(|a, b| a.0.total_cmp(&b.0));
    part.iter_mut().zip(along).for_each(|(out, (_, j))| *out = j);
    let (near, far) = part.split_at_mut(part.len() * (count / 2) / count);
    let (first, second) = out.split_at_mut(count / 2 * points.rows);
    average(points, near, first, job)?;
    average(points, far, second, job)
}
