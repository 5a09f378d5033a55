//! The distinct samples of a batch. Copies of a sample must leave training together, so they are
//! merged into one member.

use super::members::{Member, Members};
use crate::data::{Batch, EqualRows};
use crate::error::Result;
use crate::job::{Job, memory};
use std::collections::HashMap;

/// A batch with its copies merged.
pub struct Distinct {
    pub members: Members,
    /// For each sample of the batch, the position of its first copy.
    pub first_copy: Vec<usize>,
    /// Whether equal rows were left as separate samples.
    pub by_chance: bool,
    /// Whether that choice was in doubt, and concerns enough rows to matter.
    pub unclear: bool,
}

impl Distinct {
    /// Copies are merged only if they have the same label and, given `groups`, the same group.
    /// Without `groups`, each member is a group of its own.
    pub fn of(batch: &Batch, groups: Option<&[usize]>, seed: u32, job: Job) -> Result<Self> {
        let order = batch.by_class()?;
        let prints = batch.x.fingerprints(&order, job)?;
        let EqualRows { by_chance, unclear } = EqualRows::of(batch, &prints, job)?;

        let (mut all, mut classes, mut labels) = (Vec::<Member>::new(), Vec::new(), Vec::new());
        let (mut first_copy, mut totals) = (memory::collect(0..batch.labels.len())?, Vec::new());
        let mut prints = prints.into_iter();
        memory::reserve(&mut all, order.len())?;
        for class in order.chunk_by(|&a, &b| batch.labels[a] == batch.labels[b]) {
            let (start, mut seen) = (all.len(), HashMap::new());
            for (&index, print) in class.iter().zip(&mut prints) {
                let group = groups.map(|groups| groups[index]);
                let key = (if by_chance { index as u64 } else { print }, group);
                let at = *seen.entry(key).or_insert(all.len());
                if at == all.len() {
                    let (group, blank) = (group.unwrap_or(index), batch.x.is_blank(index));
                    let ticket = fastrand::Rng::with_seed(key.0 ^ u64::from(seed)).u64(..);
                    all.push(Member { index, ticket, weight: 0.0, group, fold: 0, blank });
                }
                all[at].weight += batch.weight(index);
                first_copy[index] = all[at].index;
            }
            job.poll()?;
            let own = &mut all[start..];
            totals.push([own.iter().map(|member| member.weight).sum(), own.len() as f64]);
            own.sort_by_key(|member| member.ticket);
            classes.push(start..all.len());
            labels.push(batch.labels[class[0]]);
        }
        let members = Members { all, classes, labels, totals, balanced: false, cuts: Vec::new() };
        Ok(Self { members, first_copy, by_chance, unclear })
    }
}
