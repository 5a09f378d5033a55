//! `dpl train --stream`: training in memory that does not grow with the data.

use super::training_set::TrainingSet;
use crate::schema::{Data, SampleBatch};
use crate::terminal::{self, counted};
use anyhow::{Result, ensure};
use dpl::{Model, Statistics};
use std::collections::{BTreeMap, btree_map::Entry};

/// The most values that are drawn from a file to choose the settings on: 64 MiB.
const DRAWN: usize = 1 << 23;
/// The first samples of each class are always drawn, so that no rare class is missed.
const FIRST: usize = 10;
/// The bytes of a pipe's samples that are kept to choose the settings on.
const KEPT: u64 = 32 << 20;

/// Samples that are drawn evenly from data of unknown length, in their own order.
#[derive(Default)]
struct Draw {
    batch: SampleBatch,
    /// A random number for each. Those above `most` are left out, and `most` falls as room runs out.
    tickets: Vec<u64>,
    most: u64,
    /// The number of samples of each class in all the data.
    sizes: Vec<usize>,
}

impl Draw {
    fn add(&mut self, more: &SampleBatch) {
        self.batch.features = more.features;
        for (i, (&class, line)) in more.labels.iter().zip(&more.lines).enumerate() {
            self.sizes.resize(self.sizes.len().max(class + 1), 0);
            self.sizes[class] += 1;
            let ticket = if self.sizes[class] > FIRST { scramble(*line) } else { 0 };
            if ticket <= self.most {
                self.batch.push(more, i);
                self.tickets.push(ticket);
            }
            if self.tickets.len() * (more.features + 8) > DRAWN && ticket > 0 && ticket <= self.most
            {
                self.most -= self.most / 8;
                self.batch.retain(|i| self.tickets[i] <= self.most);
                self.tickets.retain(|&ticket| ticket <= self.most);
            }
        }
    }

    /// Weights that give each class the weight that it has in all the data.
    fn weights(&self) -> Vec<f64> {
        let mut drawn = vec![0.0; self.sizes.len()];
        self.batch.labels.iter().for_each(|&class| drawn[class] += 1.0);
        self.batch.labels.iter().map(|&class| self.sizes[class] as f64 / drawn[class]).collect()
    }
}

/// A number that looks random, by the last steps of SplitMix64.
fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb)
}

/// Trains on a file in two passes. The first draws samples from all of it, since tables are often
/// sorted by class, and the settings are chosen on those. `again` opens the file once more.
pub fn from_file(
    set: &mut TrainingSet,
    again: impl FnOnce(&TrainingSet) -> Result<Data>,
) -> Result<Model> {
    let mut draw = Draw { most: u64::MAX, ..Draw::default() };
    // Small batches leave the memory to the draw.
    while let Some(batch) = set.data.batch(8 * set.data.facts.features + 64)? {
        draw.add(&batch);
    }
    let codes = set.encode()?;
    let mut options = terminal::showing(&set.options);
    options.set_groups(&draw.batch.groups);
    let (x, labels) = (draw.batch.samples()?, draw.batch.coded(&codes));
    if labels.len() == set.data.count {
        return Ok(dpl::train(&x, &labels, &options)?);
    }
    let weights = draw.weights();
    let mut stream =
        Statistics::start(&x, &labels, Some(&weights), options.set_keep_bytes(0))?.empty_copy();
    drop(draw);
    let mut data = again(set)?;
    while let Some(batch) = data.batch(0)? {
        ensure!(data.labels.all.len() <= codes.len(), "it changed while it was read");
        stream.add(&batch.samples()?, &batch.coded(&codes), None, &set.options)?;
    }
    Ok(stream.train(&terminal::showing(&set.options))?)
}

/// Trains on a pipe, which can be read only once. Any settings that are `open` are chosen on its
/// first samples.
pub fn from_pipe(set: &mut TrainingSet, open: bool) -> Result<Model> {
    let mut gallery = Statistics::new(set.options.set_keep_bytes(KEPT))?;
    // Only the last label tells whether all are numbers. Until then each class goes by its position
    // among the file's labels, counted from above any labels that --like has brought.
    let (first, mut seen) = (gallery.unused_label()?, 0);
    while let Some(batch) = set.data.batch(0)? {
        let labels = Vec::from_iter(batch.labels.iter().map(|&at| first.wrapping_add(at as i64)));
        seen = if gallery.is_stream() { seen } else { set.data.labels.all.len() };
        gallery.add(
            &batch.samples()?,
            &labels,
            None,
            set.options.clone().set_groups(&batch.groups),
        )?;
    }
    if open && seen < gallery.labels().len() {
        terminal::warn(format!(
            "the settings were chosen on the start of {}, which has only {}. Give a file, or shuffle the rows",
            set.data.name,
            counted(seen, "class")
        ));
    }
    let codes = set.encode()?;
    let position = |label: i64| label.wrapping_sub(first) as usize;
    // Several spellings, such as 7 and +7, may turn out to be one class.
    let mut firsts = BTreeMap::new();
    for label in Vec::from_iter(gallery.labels()) {
        match firsts.entry(codes[position(label)]) {
            Entry::Vacant(entry) => _ = entry.insert(label),
            Entry::Occupied(entry) => {
                gallery.merge_classes_with(*entry.get(), label, &set.options)?
            }
        }
    }
    let labels = Vec::from_iter(gallery.labels().map(|label| codes[position(label)]));
    gallery.relabel(&labels, set.options.legend())?;
    Ok(gallery.train(&terminal::showing(&set.options))?)
}
