//! The landmarks that follow from a gallery's samples.
//!
//! If the first model made landmarks from all its samples, so do the gallery's models, up to the
//! limit. The new landmarks are worked out at each training and never stored, so the order of
//! additions and merges does not matter. Once a class becomes a scatter the landmarks are fixed,
//! because a scatter cannot be mapped through new ones.

use super::traces::{Traces, hash_of_sample};
use super::{gathered::Statistics, kept::Kept};
use crate::data::{Batch, Embedding, FeatureMap, KernelFunction, Rows, Source, means};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, Dense};
use crate::settings::{Kernel, Mapping};
use std::collections::BTreeSet;

const NO_LANDMARKS: &str = "the gallery has neither landmarks nor samples to take them from";

/// A sample, as the index of its `Rows` and its position among their chosen samples.
type Position = (usize, usize);

impl Statistics {
    /// Whether kept samples become landmarks.
    pub(crate) fn grows(&self) -> bool {
        self.legend.lineage.landmark_limit.is_some() && self.embedding.whitening.is_none()
    }

    /// The embedding for these samples: the landmarks of `map`, and newcomers up to `limit` in all.
    /// Each landmark that is one of the samples is marked with that sample's class.
    pub(super) fn derive(
        &self,
        map: &FeatureMap,
        parts: &[Rows],
        limit: Option<usize>,
        job: Job,
    ) -> Result<Embedding> {
        let Some(old) = map.points() else {
            return Ok(Embedding { map: map.clone(), whitening: None });
        };
        if map.averages() {
            return self.with_more_means(map, parts, limit.unwrap_or(0), job);
        }
        let (mut map, found) = (map.clone(), map.matches(parts, self.recipe.rounded, job)?);
        let (mut exact, mut replaced) = (BTreeSet::new(), Vec::new());
        for (j, found) in found.iter().enumerate().filter_map(|(j, found)| Some((j, (*found)?))) {
            map.sources[j].owner = Some(parts[found.sample.0].label);
            if found.distance <= map.rounding() {
                exact.insert(found.sample);
            } else if limit.is_some() && exact.insert(found.sample) {
                // The landmark is a small model's rounded copy, and the sample takes its place.
                replaced.push((j, found.sample));
            }
        }
        let all = (0..parts.len()).flat_map(|k| (0..parts[k].chosen.len()).map(move |at| (k, at)));
        let mut newcomers = Vec::from_iter(all.filter(|sample| !exact.contains(sample)));
        let room = limit.unwrap_or(0).saturating_sub(old.columns);
        if newcomers.len() > room {
            let seed = self.recipe.settings.map_or(0, |settings| settings.seed);
            newcomers = drawn(parts, &newcomers, room, seed)?;
        }
        if newcomers.is_empty() && old.columns == 0 {
            return Err(Error::Data(NO_LANDMARKS.into()));
        } else if newcomers.is_empty() && replaced.is_empty() {
            return Embedding::of(map, job);
        }

        let (mut points, mut sources) =
            (extended(&map, parts, &newcomers, job)?, map.sources.clone());
        replaced.iter().for_each(|&(j, sample)| put(&map, parts, sample, &mut points, j));
        let source =
            |(&(k, _), place): (&Position, i64)| Source { place, owner: Some(parts[k].label) };
        sources.extend(newcomers.iter().zip(self.next_place(&map)..).map(source));
        let mut map = map.with_landmarks(points, sources);
        drop_strays(&mut map, job)?;
        Embedding::pivoted(&map, job)
    }

    /// `derive` for landmarks that are means. Only classes that have none get new ones, because two
    /// means of nearly the same samples would give away the sample that they differ by.
    fn with_more_means(
        &self,
        map: &FeatureMap,
        parts: &[Rows],
        limit: usize,
        job: Job,
    ) -> Result<Embedding> {
        let (old, owners) =
            (map.sources.len(), BTreeSet::from_iter(map.sources.iter().map(|own| own.owner)));
        let each = map.mapping().samples_per_landmark();
        let is_new = |rows: &&Rows| {
            old == 0 || rows.chosen.len() >= each && !owners.contains(&Some(rows.label))
        };
        let parts = Vec::from_iter(parts.iter().filter(is_new));
        if old > 0 && (parts.is_empty() || limit < old + parts.len()) {
            return Embedding::of(map.clone(), job);
        } else if parts.is_empty() {
            return Err(Error::Data(NO_LANDMARKS.into()));
        }
        let pool = Kept::pooled(
            parts.iter().map(|rows| Kept::of(rows)).collect::<Result<Vec<_>>>()?.iter(),
        )?;
        let labels =
            Vec::from_iter(parts.iter().flat_map(|rows| vec![rows.label; rows.chosen.len()]));
        let mapping =
            Mapping { landmarks: Some(limit.saturating_sub(old).max(1)), ..map.mapping() };
        let seed = self.recipe.settings.map_or(0, |settings| settings.seed);
        let (new, owners) = means(
            &Batch::new(&pool.samples()?, &labels, None)?,
            &map.scaling,
            (&mapping, seed),
            job,
        )?;

        let mut points = Block::zeros(new.rows, old + new.columns, job)?;
        map.points().iter().for_each(|old| points[..old.len()].copy_from_slice(old));
        points[old * new.rows..].copy_from_slice(&new);
        let sources = owners
            .into_iter()
            .zip(self.next_place(map)..)
            .map(|(owner, place)| Source { place, owner });
        let mut map =
            map.with_landmarks(points, map.sources.iter().copied().chain(sources).collect());
        drop_strays(&mut map, job)?;
        Embedding::pivoted(&map, job)
    }

    /// The first place that no landmark has had.
    fn next_place(&self, map: &FeatureMap) -> i64 {
        let first = self.legend.lineage.first_landmarks.unwrap_or(0) as i64;
        map.sources.iter().map(|source| source.place + 1).fold(first, i64::max)
    }

    /// Restores the fixed landmarks whose samples were removed earlier, and are among `parts`.
    pub(super) fn restore(
        map: &mut FeatureMap,
        traces: &mut Traces,
        parts: &[Rows],
        job: Job,
    ) -> Result<()> {
        if traces.vacated.is_empty() {
            return Ok(());
        }
        let (mut returning, mut sources) = (Vec::new(), map.sources.clone());
        for (k, rows) in parts.iter().enumerate() {
            for at in 0..rows.chosen.len() {
                let vacancy = traces.vacated.remove(&hash_of_sample(rows, at)?);
                if let Some(vacancy) =
                    vacancy.filter(|v| sources.iter().all(|s| s.place != v.place))
                {
                    returning.push((k, at));
                    sources.push(Source { place: vacancy.place, owner: None });
                }
            }
        }
        if !returning.is_empty() {
            let mut order = Vec::from_iter(0..sources.len());
            order.sort_by_key(|&j| sources[j].place);
            let points = Block::picked(extended(map, parts, &returning, job)?.v(), &order, job)?;
            *map = map.with_landmarks(points, order.iter().map(|&j| sources[j]).collect());
        }
        Ok(())
    }
}

/// The most landmarks of the map's kind that these samples could give.
pub fn most_landmarks(map: &FeatureMap, parts: &[Rows]) -> usize {
    let each = if map.averages() { map.mapping().samples_per_landmark() } else { 1 };
    parts.iter().map(|rows| rows.chosen.len()).sum::<usize>() / each
}

/// A random choice of `count` of the samples. It depends only on their values and the seed, so
/// galleries that got the same samples in different orders choose the same ones.
fn drawn(parts: &[Rows], samples: &[Position], count: usize, seed: u32) -> Result<Vec<Position>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let ticket = |&(k, at): &Position| {
        let hash = hash_of_sample(&parts[k], at)? as u64;
        Ok((fastrand::Rng::with_seed(hash ^ u64::from(seed)).u64(..), (k, at)))
    };
    let mut tickets = samples.iter().map(ticket).collect::<Result<Vec<_>>>()?;
    tickets.sort_unstable();
    Ok(tickets.into_iter().take(count).map(|(_, sample)| sample).collect())
}

/// The map's landmarks, and after them some of the samples.
fn extended(map: &FeatureMap, parts: &[Rows], samples: &[Position], job: Job) -> Result<Block> {
    let (rows, count) = (map.scaling.rows(map.n_features), map.sources.len());
    let mut points = Block::zeros(rows, count + samples.len(), job)?;
    map.points().iter().for_each(|old| points[..old.len()].copy_from_slice(old));
    samples.iter().zip(count..).for_each(|(&sample, j)| put(map, parts, sample, &mut points, j));
    Ok(points)
}

/// Scales a sample into column j of `points`.
fn put(map: &FeatureMap, parts: &[Rows], (k, at): Position, points: &mut Block, j: usize) {
    let rows = points.rows;
    map.scaling.apply(&parts[k].x, &parts[k].chosen[at..=at], &mut points[j * rows..][..rows]);
}

/// Leaves out stray samples, as fitting a polynomial kernel does.
fn drop_strays(map: &mut FeatureMap, job: Job) -> Result<()> {
    let asked = map.mapping();
    let Some(points) = map.points().filter(|_| asked.kernel() == Kernel::Polynomial) else {
        return Ok(());
    };
    let mut weights = vec![1.0; points.columns];
    KernelFunction::fit(&asked, &mut Block::copy(points.v(), job)?, &mut weights);
    let kept = Vec::from_iter((0..weights.len()).filter(|&j| weights[j] > 0.0));
    *map = map.keeping(&kept, job)?;
    Ok(())
}
