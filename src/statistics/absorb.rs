//! Adding samples or whole classes to a gallery, in two steps. `stage` does all the work that can
//! fail or be cancelled, and changes nothing. `commit` then applies it, and cannot stop half way.

use super::class::{Class, kept_rows};
use super::{gathered::Statistics, kept::Kept, mapped::Mapped, traces::Traces};
use crate::data::{Embedding, Rows};
use crate::error::Result;
use crate::job::{Job, memory::Charge};
use std::collections::BTreeMap;

/// The most flops that `commit` may spend on updating scatters, since it cannot be cancelled.
const UNCANCELLABLE: f64 = 1e10;

/// What is to be added to one class.
pub enum Arrival<'a> {
    Samples(Rows<'a>),
    Mapped(&'a Mapped),
}

/// The change to one class.
enum Step<'a> {
    Append(Kept),
    Add(Mapped),
    AddBorrowed(&'a Mapped),
    /// The class is new, or is no longer kept.
    Replace(Class),
}

/// Everything that `commit` needs: the gallery's new embedding, and a step for each class.
pub struct Staged<'a> {
    embedding: Embedding,
    traces: Option<Traces>,
    steps: BTreeMap<i64, (Step<'a>, Charge)>,
}

impl<'a> Arrival<'a> {
    pub fn of(label: i64, class: &'a Class) -> Result<Self> {
        match class {
            Class::Kept(kept) => kept.rows(label).map(Self::Samples),
            Class::Mapped(mapped) => Ok(Self::Mapped(mapped)),
        }
    }

    fn rows(&self) -> Option<&Rows<'a>> {
        if let Self::Samples(rows) = self { Some(rows) } else { None }
    }
}

impl Statistics {
    /// Whether a class keeps its samples after `count` more have come.
    pub(super) fn keeps(&self, label: i64, count: usize, dimension: usize) -> bool {
        let held = self.classes.get(&label).map_or(Some(0), |class| class.kept().map(Kept::count));
        held.is_some_and(|held| held + count <= self.most_kept(dimension))
    }

    /// Prepares to add each arrival to the class with its label. Every mapped class, in the gallery
    /// or among the arrivals, must already be mapped by `embedding`.
    pub(super) fn stage<'a>(
        &self,
        mut embedding: Embedding,
        arrivals: &BTreeMap<i64, Arrival<'a>>,
        job: Job,
    ) -> Result<Staged<'a>> {
        let dimension = embedding.map.dimension();
        let stays_kept = |label, more: &Arrival| {
            more.rows().is_some_and(|rows| self.keeps(label, rows.chosen.len(), dimension))
        };
        let mut traces = None;
        if embedding.map.landmarks.is_some() {
            let mapped = || arrivals.iter().filter(|&(&label, more)| !stays_kept(label, more));
            if embedding.whitening.is_none() {
                let mut parts =
                    Vec::from_iter(arrivals.values().filter_map(Arrival::rows).cloned());
                Self::restore(&mut embedding.map, traces.insert(self.traces.clone()), &parts, job)?;
                if mapped().next().is_some() {
                    parts.extend(kept_rows(&self.classes)?);
                    let limit = self.legend.lineage.landmark_limit;
                    embedding = self.derive(&embedding.map, &parts, limit, job.part(0.0, 0.0))?;
                }
            }
            // These samples will no longer be kept, so their landmarks must record their class now.
            let mut parts =
                kept_rows(mapped().filter_map(|(label, _)| self.classes.get_key_value(label)))?;
            parts.extend(mapped().filter_map(|(_, more)| more.rows()).cloned());
            embedding.map.claim(&parts, self.recipe.rounded, job.part(0.0, 0.0))?;
        }

        let (p, features) = (embedding.map.dimension(), embedding.map.n_features);
        let count = |more: &Arrival| more.rows().map_or(32, |rows| rows.chosen.len()) as f64;
        let mapping = embedding.map.flops() + (p as f64).powi(2);
        let each =
            |label, more| if stays_kept(label, more) { 64.0 * features as f64 } else { mapping };
        let flops: f64 =
            arrivals.iter().map(|(&label, more)| count(more) * each(label, more)).sum();
        let steps = job.map(flops, arrivals, |(&label, more), job| {
            let class = self.classes.get(&label);
            let step = match (class, more) {
                (_, Arrival::Samples(rows)) if stays_kept(label, more) => match class {
                    Some(_) => Step::Append(Kept::of(rows)?),
                    None => Step::Replace(Class::Kept(Kept::of(rows)?)),
                },
                (Some(Class::Mapped(_)), Arrival::Mapped(more)) => Step::AddBorrowed(more),
                (Some(Class::Mapped(held)), Arrival::Samples(rows)) => {
                    let waiting =
                        rows.chosen.len() + if flops > UNCANCELLABLE { held.count(p) } else { 0 };
                    Step::Add(Mapped::read(&embedding, &[rows], waiting > p, job)?)
                }
                _ => {
                    let mapped = no_longer_kept(&embedding, (label, class), more, job)?;
                    Step::Replace(Class::Mapped(mapped))
                }
            };
            let bytes = match &step {
                Step::Append(kept) | Step::Replace(Class::Kept(kept)) => kept.bytes(),
                Step::Add(more) => size_of_val(&more.columns[..]),
                _ => 0,
            };
            Ok((label, (step, job.budget().charge(bytes)?)))
        })?;
        Ok(Staged { embedding, traces, steps: steps.into_iter().collect() })
    }

    /// Carries out what was staged. All memory is found first, so a failure changes nothing.
    pub(super) fn commit(&mut self, staged: Staged, job: Job) -> Result<()> {
        let (Staged { embedding, traces, steps }, mut sums) = (staged, Vec::new());
        let (p, mut flops) = (embedding.map.dimension(), 0.0);
        let mut held =
            Vec::from_iter(steps.keys().filter_map(|label| self.classes.remove_entry(label)));
        let prepared = held.iter_mut().try_for_each(|(label, class)| {
            let (class, more) = match (class, &steps[label].0) {
                (Class::Kept(class), Step::Append(more)) => return class.prepare(more),
                (Class::Mapped(class), Step::Add(more)) => (class, more),
                (Class::Mapped(class), &Step::AddBorrowed(more)) => (class, more),
                _ => return Ok(()),
            };
            flops += (more.columns.len() + more.scatter.as_ref().map_or(0, |_| 32 * p)) as f64
                * p as f64;
            sums.push((class.prepare(more, p, job)?, class, more));
            Ok(())
        });
        let added = prepared.and_then(|()| {
            job.uncancellable()
                .each(flops, sums, |(room, class, more), job| class.add(more, room.0, job))
        });
        self.classes.extend(held);
        added?;

        self.traces = traces.unwrap_or_else(|| std::mem::take(&mut self.traces));
        self.traces.emptied.retain(|_, label| !steps.contains_key(label));
        for (label, (step, _)) in steps {
            match (step, self.classes.get_mut(&label)) {
                (Step::Append(more), Some(Class::Kept(class))) => class.append(&more),
                (Step::Replace(class), _) => _ = self.classes.insert(label, class),
                _ => {}
            }
        }
        (self.embedding, self.warning) = (embedding, None);
        Ok(())
    }
}

/// Maps a class that outgrows the limit on kept samples, together with the arrival that causes it.
fn no_longer_kept(
    embedding: &Embedding,
    (label, class): (i64, Option<&Class>),
    more: &Arrival,
    job: Job,
) -> Result<Mapped> {
    let (own, p) = (kept_rows(class.map(|class| (&label, class)))?, embedding.map.dimension());
    let parts = Vec::from_iter(own.iter().chain(more.rows()));
    let large = parts.iter().map(|rows| rows.chosen.len()).sum::<usize>() > p;
    let mut class = Mapped::read(embedding, &parts, large, job)?;
    if let Arrival::Mapped(more) = more {
        let (room, _charge) = class.prepare(more, p, job)?;
        class.add(more, room, job)?;
    }
    Ok(class)
}
