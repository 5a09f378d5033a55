//! Class statistics. Scatters add, so they can be gathered in any order and in any place.

use super::batch::{Batch, ascending_order};
use super::class::{Addend, Class};
use super::features::Embedding;
use super::{legend, samples::Samples, summary::Summary};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage};
use crate::linalg::{Block, claim_workspace};
use crate::options::{Options, valid_legend};
use std::{collections::BTreeMap, ffi::CString};

/// The most flops of scatter updates that a batch leaves until it can no longer be cancelled.
const UNCANCELLABLE: f64 = 1e10;

/// All that training needs to know of the samples added so far.
pub struct Statistics {
    pub(crate) embedding: Embedding,
    pub(crate) classes: BTreeMap<i64, Class>,
    pub(crate) legend: CString,
}

impl Statistics {
    /// Empty statistics, which keep the options' scaling, kernel and legend.
    pub fn new(options: &Options) -> Result<Self> {
        let call = Call::new(&options.controls);
        claim_workspace()?;
        let embedding =
            Embedding::fit(&options.model, options.reference.as_deref(), None, call.job())?;
        Ok(Self { embedding, classes: BTreeMap::new(), legend: options.legend.clone() })
    }

    /// The number of features, or 0 until the first batch.
    pub fn n_features(&self) -> usize {
        self.embedding.map.n_features
    }

    /// The labels of the classes, ascending.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = i64> {
        self.classes.keys().copied()
    }

    /// The total weight of each class.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = f64> {
        self.classes.values().map(|class| class.weight)
    }

    /// The text that says what the labels stand for.
    pub fn legend(&self) -> &str {
        self.legend.to_str().unwrap_or_default()
    }

    /// Adds a batch. If that fails or is cancelled, nothing has changed.
    pub fn add(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        self.add_batch(&Batch::new(x, labels, weights)?, None, options)
    }

    /// `add` for labels that the options' legend explains: see [`Self::merge_named`].
    pub fn add_named(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        self.add_batch(&Batch::new(x, labels, weights)?, options.legend.to_str().ok(), options)
    }

    fn add_batch(&mut self, batch: &Batch, legend: Option<&str>, options: &Options) -> Result<()> {
        let (x, call, mut embedding) =
            (batch.x, Call::new(&options.controls), self.embedding.clone());
        if self.n_features() == 0 && x.n_samples() > 0 {
            embedding.map.n_features = x.n_features();
        }
        if embedding.map.n_features == 0 {
            return Ok(());
        }
        embedding.map.check_features("the statistics", x)?;
        let (counts, p) = (batch.counts(), embedding.map.dimension());
        let (labels, legend) = self.join(counts.keys().copied().collect(), legend)?;
        call.admit(counts.values().map(|&count| count.min(p) as f64 * p as f64).sum(), 0.0)?;
        claim_workspace()?;

        let held = |label| self.classes.get(label).map_or(0, |class| class.count(p));
        let held: BTreeMap<i64, usize> =
            counts.keys().copied().zip(labels.iter().map(held)).collect();
        let heavy = x.n_samples() as f64 * (p as f64).powi(2) > UNCANCELLABLE;
        let large = |label, count| count + if heavy { held[&label] } else { 0 } > p;
        let read = call.stage(Stage::Reading, |job| {
            x.check("x", embedding.map.scaling.limit(), job.part(0.0, 0.05))?;
            Summary::read(&embedding, batch, large, job.part(0.05, 1.0))
        })?;
        let addend = |k: usize| Addend {
            weight: read.weights[k],
            scatter: read.scatters[k].as_ref(),
            samples: &read.samples[p * read.starts[k]..p * read.starts[k + 1]],
        };
        self.absorb(
            labels.into_iter().zip((0..counts.len()).map(addend)).collect(),
            p,
            call.job(),
        )?;
        (self.embedding, self.legend) = (embedding, legend);
        Ok(())
    }

    /// Our labels for some that `legend` explains, and our legend after they have joined.
    fn join(&self, labels: Vec<i64>, legend: Option<&str>) -> Result<(Vec<i64>, CString)> {
        let Some(legend) = legend else { return Ok((labels, self.legend.clone())) };
        let ours: Vec<i64> = self.labels().collect();
        let (labels, legend) = legend::join((&ours, self.legend()), (&labels, legend))?;
        ascending_order(&labels)?;
        Ok((labels, valid_legend(&legend)?))
    }

    /// Adds to the classes. All memory is found first, so nothing can stop it half way.
    fn absorb(&mut self, more: BTreeMap<i64, Addend>, p: usize, job: Job) -> Result<()> {
        more.keys().for_each(|&label| _ = self.classes.entry(label).or_default());
        let size = |more: &Addend| more.samples.len() + more.scatter.map_or(0, |_| 32 * p);
        let flops = more.values().map(|more| size(more) as f64 * p as f64).sum();
        let tasks: Result<Vec<_>> = (self.classes.iter_mut())
            .filter_map(|(label, class)| Some((class, *more.get(label)?)))
            .map(|(class, more)| Ok((class.prepare(more, p, job)?, class, more)))
            .collect();
        let added = tasks.and_then(|tasks| {
            job.uncancellable()
                .each(flops, tasks, |(prepared, class, more), job| class.add(more, prepared.0, job))
        });
        self.classes.retain(|_, class| class.weight > 0.0);
        added
    }

    /// A copy of the classes, laid out for training.
    pub(crate) fn summary(&self, job: Job) -> Result<Summary> {
        let (p, classes) = (self.embedding.map.dimension(), || self.classes.values());
        let kept = || classes().map(|c| if c.scatter.is_some() { &[] } else { &c.samples[..] });
        let mut starts = vec![0];
        kept().for_each(|own| starts.push(starts[starts.len() - 1] + own.len() / p));
        let mut samples = Block::zeros(p, starts[self.classes.len()], job)?;
        kept().zip(&starts).for_each(|(own, i)| samples[i * p..][..own.len()].copy_from_slice(own));
        let flops = classes().filter_map(|c| c.scatter.as_ref()).map(|s| 200.0 * s.len() as f64);
        let scatters = job.map(flops.sum(), classes(), |class, job| class.total_scatter(job))?;
        let (labels, weights) = (self.labels().collect(), self.weights().collect());
        Ok(Summary { labels, weights, samples, starts, scatters })
    }

    /// Adds everything in `other`, whose labels mean what ours do. If that fails, nothing has
    /// changed.
    pub fn merge(&mut self, other: &Self, options: &Options) -> Result<()> {
        self.merge_as(other, None, options)?;
        if self.legend.is_empty() {
            self.legend = other.legend.clone();
        }
        Ok(())
    }

    /// `merge` that matches classes by what the two legends say they are. Ours keep their labels,
    /// and a new name gets a label that no class of ours has had.
    pub fn merge_named(&mut self, other: &Self, options: &Options) -> Result<()> {
        self.merge_as(other, Some(other.legend()), options)
    }

    fn merge_as(&mut self, other: &Self, legend: Option<&str>, options: &Options) -> Result<()> {
        if let Some(difference) = self.difference(other, legend.is_none()) {
            return Err(Error::Data(format!(
                "the statistics cannot be merged: they differ in {difference}"
            )));
        }
        let (labels, legend) = self.join(other.labels().collect(), legend)?;
        let more = labels.into_iter().zip(other.classes.values().map(Class::addend)).collect();
        claim_workspace()?;
        self.absorb(more, other.embedding.map.dimension(), Call::new(&options.controls).job())?;
        self.embedding.map.n_features = self.n_features().max(other.n_features());
        self.legend = legend;
        Ok(())
    }

    fn difference(&self, other: &Self, one_legend: bool) -> Option<String> {
        let both = one_legend && !self.legend.is_empty() && !other.legend.is_empty();
        let legend = "legend, so their labels may mean different things: relabel them first";
        let legends = (both && self.legend != other.legend).then(|| legend.into());
        self.embedding.map.difference(&other.embedding.map).or(legends)
    }

    /// Forgets a class, and its name.
    pub fn drop_class(&mut self, label: i64) -> Result<()> {
        let legend = valid_legend(&legend::without(self.legend(), label))?;
        let absent = || Error::Data(format!("the statistics have no class with label {label}"));
        self.classes.remove(&label).map(|_| self.legend = legend).ok_or_else(absent)
    }

    /// Gives the classes, in their present order, new distinct labels, and replaces the legend.
    pub fn relabel(&mut self, labels: &[i64], legend: &str) -> Result<()> {
        let (count, classes) = (labels.len(), self.classes.len());
        if count != classes {
            return Err(Error::Data(format!(
                "there are {count} labels, but the statistics have {classes} classes"
            )));
        }
        ascending_order(labels)?;
        self.legend = valid_legend(legend)?;
        self.classes =
            labels.iter().copied().zip(std::mem::take(&mut self.classes).into_values()).collect();
        Ok(())
    }
}
