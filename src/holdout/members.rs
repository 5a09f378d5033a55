//! The samples that are held out and scored.

use crate::data::Batch;
use crate::error::Result;
use crate::job::{Job, memory};
use std::{collections::HashMap, ops::Range};

/// Sooner than thin classes below this, leave some out.
const FEWEST_IN_A_CLASS: usize = 8;

/// A sample, which stands for its duplicates too.
#[derive(Clone, Copy)]
pub struct Member {
    /// Its position in the batch.
    pub index: usize,
    pub weight: f64,
    pub fold: usize,
    pub blank: bool,
}

pub struct Members {
    /// Class after class, and in a random order within each.
    pub all: Vec<Member>,
    /// For every class of the batch, though it may have no members.
    pub classes: Vec<Range<usize>>,
    pub labels: Vec<i64>,
}

impl Members {
    /// The distinct samples of a batch, and the position of each sample's first copy. A duplicate
    /// left in training would flatter the score, so copies with the same `group` are one member.
    pub fn distinct(
        batch: &Batch,
        group: impl Fn(usize) -> usize,
        seed: u32,
        job: Job,
    ) -> Result<(Self, Vec<usize>)> {
        let (order, mut rng) = (batch.by_class()?, fastrand::Rng::with_seed(seed.into()));
        let mut prints = batch.x.fingerprints(&order, job)?.into_iter();
        let (mut all, mut classes, mut labels) = (Vec::<Member>::new(), Vec::new(), Vec::new());
        let mut original = memory::collect(0..batch.labels.len())?;
        memory::reserve(&mut all, order.len())?;
        for class in order.chunk_by(|&a, &b| batch.labels[a] == batch.labels[b]) {
            let (start, mut seen) = (all.len(), HashMap::new());
            for (&index, print) in class.iter().zip(&mut prints) {
                let at = *seen.entry((print, group(index))).or_insert(all.len());
                if at == all.len() {
                    all.push(Member {
                        index,
                        weight: 0.0,
                        fold: group(index),
                        blank: batch.x.is_blank(index),
                    });
                }
                all[at].weight += batch.weight(index);
                original[index] = all[at].index;
            }
            job.poll()?;
            rng.shuffle(&mut all[start..]);
            classes.push(start..all.len());
            labels.push(batch.labels[class[0]]);
        }
        Ok((Self { all, classes, labels }, original))
    }

    /// The same members, with an empty class for each other of these ascending labels.
    pub fn among(self, labels: &[i64]) -> Self {
        let range =
            |label| self.labels.binary_search(label).map_or(0..0, |k| self.classes[k].clone());
        Self { classes: labels.iter().map(range).collect(), labels: labels.to_vec(), all: self.all }
    }

    /// The members at some positions.
    pub fn part(&self, at: Range<usize>) -> Self {
        let within = |i: usize| i.clamp(at.start, at.end) - at.start;
        let classes = self.classes.iter().map(|own| within(own.start)..within(own.end)).collect();
        Self { all: self.all[at].to_vec(), classes, labels: self.labels.clone() }
    }

    pub fn of_class(&self, k: usize) -> &[Member] {
        &self.all[self.classes[k].clone()]
    }

    pub fn weight(&self, k: usize) -> f64 {
        self.of_class(k).iter().map(|member| member.weight).sum()
    }

    /// Each member with its class.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Member)> {
        (0..self.classes.len()).flat_map(|k| self.of_class(k).iter().map(move |member| (k, member)))
    }

    /// The members that `keep` names for each class. Each class that has any left gets its
    /// `share` of the weight, and the mean weight stays as it was.
    pub fn select(
        &self,
        keep: impl Fn(usize) -> Vec<Member>,
        share: impl Fn(usize) -> f64,
    ) -> Self {
        let mut kept = Self { all: Vec::new(), classes: Vec::new(), labels: self.labels.clone() };
        for k in 0..self.classes.len() {
            let start = kept.all.len();
            kept.all.extend(keep(k));
            kept.classes.push(start..kept.all.len());
        }
        let present =
            Vec::from_iter((0..kept.classes.len()).filter(|&k| !kept.classes[k].is_empty()));
        let total = present.iter().map(|&k| kept.weight(k)).sum::<f64>()
            / present.iter().map(|&k| share(k)).sum::<f64>();
        for k in present {
            let factor = share(k) * total / kept.weight(k);
            kept.all[kept.classes[k].clone()].iter_mut().for_each(|member| member.weight *= factor);
        }
        kept
    }

    /// At most `most` members, and `cap` of a class.
    pub fn thinned(&self, most: usize, cap: usize, seed: u32) -> Self {
        let mut sizes = Vec::from_iter(self.classes.iter().map(Range::len));
        let total = |sizes: &[usize], cap: usize| sizes.iter().map(|&n| n.min(cap)).sum::<usize>();
        let mut order = Vec::from_iter(0..sizes.len());
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut order);
        let mut excess = total(&sizes, FEWEST_IN_A_CLASS).saturating_sub(most);
        for &k in order.iter().skip(2) {
            if excess > 0 {
                excess =
                    excess.saturating_sub(std::mem::take(&mut sizes[k]).min(FEWEST_IN_A_CLASS));
            }
        }
        let largest = sizes.iter().copied().max().unwrap_or(0).min(cap);
        let cap = (1..=largest).take_while(|&cap| total(&sizes, cap) <= most).last().unwrap_or(1);
        self.select(|k| self.of_class(k)[..sizes[k].min(cap)].to_vec(), |k| self.weight(k))
    }
}
