//! A stream: a fixed feature map, and a summary of each class under it. Its size does not grow with
//! the samples. A change that fails or is cancelled leaves it as it was.

use super::class::ClassSummary;
use crate::data::{Batch, Embedding, Narrowing, Rows, Summary};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, claim_workspace};
use crate::settings::Asked;
use std::collections::{BTreeMap, BTreeSet};

/// The most flops that may go into updating the classes' own scatters, which cannot be cancelled.
const UNCANCELLABLE: f64 = 1e10;

pub struct Stream {
    pub embedding: Embedding,
    /// The τ, λ, γ and offset that were chosen from the last samples that could be held out.
    pub chosen: Asked,
    pub(super) classes: BTreeMap<i64, ClassSummary>,
    /// The total weight of each class.
    pub sizes: BTreeMap<i64, f64>,
}

/// A label, the summary that is to be added to that class, and its weight.
type Addition<'a> = (i64, &'a ClassSummary, f64);

impl Stream {
    pub fn new(embedding: Embedding, chosen: Asked) -> Self {
        Self { embedding, chosen, classes: BTreeMap::new(), sizes: BTreeMap::new() }
    }

    /// The number of samples in each class. A scatter counts as more than it has dimensions.
    pub fn counts(&self) -> Vec<usize> {
        self.classes.values().map(|class| class.count(self.embedding.map.dimension())).collect()
    }

    /// The labels of the classes, and of those that landmarks were made from.
    pub fn known_labels(&self) -> BTreeSet<i64> {
        self.sizes.keys().chain(self.embedding.owners.iter().flatten()).copied().collect()
    }

    /// Adds samples to a stream that nobody else has yet.
    pub fn add(&mut self, batch: &Batch, job: Job) -> Result<()> {
        self.absorb(self.read(batch, job)?, job)
    }

    /// The label, summary and weight of each class of a batch. This is the part of adding that can
    /// be cancelled.
    pub fn read(&self, batch: &Batch, job: Job) -> Result<Vec<(i64, ClassSummary, f64)>> {
        claim_workspace()?;
        let (parts, map) = (Rows::of(batch)?, &self.embedding.map);
        let p = map.dimension();
        let flops = batch.present().count() as f64 * (map.flops() + (p as f64).powi(2));
        let read = job.map(flops, &parts, |rows, job| {
            let held = self.classes.get(&rows.label).filter(|_| flops > UNCANCELLABLE);
            let many = rows.chosen.len() + held.map_or(0, |class| class.count(p)) > p;
            let more = ClassSummary::read(&self.embedding, rows, many, job)?;
            Ok((job.budget().charge(size_of_val(&more.columns[..]))?, more))
        })?;
        let named =
            |(rows, (_charge, more)): (&Rows, _)| (rows.label, more, rows.weights.iter().sum());
        Ok(parts.iter().zip(read).map(named).collect())
    }

    /// Adds what `read` gave. A new class takes its summary as it is, once nothing else can fail.
    pub fn absorb(&mut self, read: Vec<(i64, ClassSummary, f64)>, job: Job) -> Result<()> {
        let (held, new): (Vec<_>, Vec<_>) =
            read.into_iter().partition(|own| self.classes.contains_key(&own.0));
        self.sum(held.iter().map(|own| (own.0, &own.1, own.2)).collect(), job)?;
        for (label, class, weight) in new {
            self.classes.insert(label, class);
            self.sizes.insert(label, weight);
        }
        Ok(())
    }

    /// Adds the classes of a stream with the same map, under their `new` labels.
    pub fn merge(&mut self, other: &Self, new: &dyn Fn(i64) -> i64, job: Job) -> Result<()> {
        claim_workspace()?;
        self.sum(
            other.classes.iter().map(|(l, class)| (new(*l), class, other.sizes[l])).collect(),
            job,
        )
    }

    /// Adds summaries to distinct classes. All the memory is found first, so it cannot stop half way.
    fn sum(&mut self, additions: Vec<Addition>, job: Job) -> Result<()> {
        let (p, mut sums, mut flops) = (self.embedding.map.dimension(), Vec::new(), 0.0);
        let mut held = Vec::from_iter(
            additions.iter().map(|own| self.classes.remove(&own.0).unwrap_or_default()),
        );
        let prepared = held.iter_mut().zip(&additions).try_for_each(|(class, &(_, more, _))| {
            flops += more.count(p).min(32).max(more.columns.len() / p) as f64 * (p as f64).powi(2);
            job.budget().spare(size_of_val(&more.columns[..]) as f64)?;
            sums.push((class.prepare(more, p, job)?, class, more));
            Ok(())
        });
        let add =
            |(room, class, more): (_, &mut ClassSummary, _), job: Job| class.add(more, room, job);
        let added = prepared.and_then(|()| job.uncancellable().each(flops, sums, add));
        for (class, (label, _, weight)) in held.into_iter().zip(additions) {
            if added.is_ok() {
                *self.sizes.entry(label).or_default() += weight;
            }
            self.classes.extend(self.sizes.contains_key(&label).then_some((label, class)));
        }
        added
    }

    /// Makes two classes one.
    pub fn merge_classes(&mut self, into: i64, from: i64, job: Job) -> Result<()> {
        claim_workspace()?;
        let class = self.classes.remove(&from).ok_or_else(|| Error::no_class(from))?;
        let added = self.sum(vec![(into, &class, self.sizes[&from])], job);
        added.inspect_err(|_| _ = self.classes.insert(from, class))?;
        self.sizes.remove(&from);
        self.relabel(&|label| if label == from { into } else { label });
        Ok(())
    }

    /// Gives the classes distinct `new` labels.
    pub fn relabel(&mut self, new: &dyn Fn(i64) -> i64) {
        let classes = std::mem::take(&mut self.classes).into_iter();
        self.classes = classes.map(|(label, class)| (new(label), class)).collect();
        self.sizes = self.sizes.iter().map(|(&label, &size)| (new(label), size)).collect();
        self.embedding.owners.iter_mut().flatten().for_each(|owner| *owner = new(*owner));
    }

    /// The stream without some classes and the landmarks that were made from them, or `None` if no
    /// landmark goes. A mean that several small classes share does not say which they were, so it
    /// goes too.
    pub fn narrowed(&self, gone: &BTreeSet<i64>, job: Job) -> Result<Option<Self>> {
        claim_workspace()?;
        let Embedding { map, owners, .. } = &self.embedding;
        let stays = |&j: &usize| owners[j].map_or(!map.averages(), |owner| !gone.contains(&owner));
        let kept = Vec::from_iter((0..owners.len()).filter(stays));
        if kept.is_empty() && !owners.is_empty() {
            return Err(Error::Data("every landmark of this stream was made from samples of the classes that are to be dropped, and it has no samples to make others from: start a new gallery, and add the other classes again".into()));
        }
        let Some(narrowing) = Narrowing::new(&self.embedding, &kept, job)? else { return Ok(None) };
        let (mut classes, mut sizes) = (BTreeMap::new(), BTreeMap::new());
        for (&label, class) in self.classes.iter().filter(|own| !gone.contains(own.0)) {
            job.poll()?;
            classes.insert(label, class.narrowed(&narrowing, map.dimension(), job)?);
            sizes.insert(label, self.sizes[&label]);
        }
        Ok(Some(Self { embedding: narrowing.to, chosen: self.chosen, classes, sizes }))
    }

    /// Drops classes that no landmark was made from.
    pub fn drop_classes(&mut self, gone: &BTreeSet<i64>) {
        self.classes.retain(|label, _| !gone.contains(label));
        self.sizes.retain(|label, _| !gone.contains(label));
    }

    /// All the classes as training reads them. It borrows their scatters.
    pub fn summary(&self, job: Job) -> Result<Summary> {
        let (p, mut starts, mut scatters) = (self.embedding.map.dimension(), vec![0], Vec::new());
        let count = self.classes.values().map(|class| class.columns.len() / p).sum();
        let mut samples = Block::zeros(p, count, job)?;
        for (k, ClassSummary { scatter, columns }) in self.classes.values().enumerate() {
            job.poll()?;
            samples[starts[k] * p..][..columns.len()].copy_from_slice(columns);
            starts.push(starts[k] + columns.len() / p);
            scatters.push(scatter.as_ref().map(|own| own.total(job)).transpose()?);
        }
        let (labels, weights) = self.sizes.iter().unzip();
        Ok(Summary { labels, weights, samples, starts, scatters })
    }
}
