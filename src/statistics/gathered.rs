//! What statistics hold, and the names of their classes.

use super::class::Class;
use crate::data::{Embedding, Legend, Reference, Summary, ascending_order};
use crate::error::{Error, Result};
use crate::job::{Call, Job};
use crate::linalg::{Block, claim_workspace};
use crate::{options::Options, settings::Settings};
use std::collections::BTreeMap;

/// All that training needs to know of the samples added so far.
pub struct Statistics {
    pub(crate) embedding: Embedding,
    pub(crate) classes: BTreeMap<i64, Class>,
    pub(crate) legend: Legend,
    /// Those of the model that they carry on from.
    pub(crate) settings: Option<Settings>,
}

impl Statistics {
    /// Empty statistics, which keep the options' scaling, kernel, legend and feature names. Given
    /// [`crate::Model::options`], they also remember the solver's settings.
    pub fn new(options: &Options) -> Result<Self> {
        let (call, reference) = (Call::new(&options.controls), options.reference.as_deref());
        claim_workspace()?;
        let embedding = Embedding::fit(&options.model, reference, None, call.job())?;
        options.legend.features.check_count(embedding.map.n_features)?;
        let settings =
            matches!(reference, Some(Reference::Fitted(_))).then(|| options.model.settings(0));
        Ok(Self { embedding, classes: BTreeMap::new(), legend: options.legend.clone(), settings })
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
        self.legend.text()
    }

    /// The name of each feature, if they were given.
    pub fn feature_names(&self) -> Vec<&str> {
        self.legend.features.texts()
    }

    /// The name of a class, if it has one.
    pub fn name(&self, label: i64) -> Option<&str> {
        self.legend.name(label)
    }

    /// The label that stands for a name. A class without a name goes by its label in decimal.
    pub fn label_of(&self, name: &str) -> Option<i64> {
        self.legend.label_of(&Vec::from_iter(self.labels()), name)
    }

    /// A label for a newcomer: one above all that these statistics have ever had.
    pub fn unused_label(&self) -> Result<i64> {
        self.legend.unused_label(self.labels())
    }

    /// Sets or changes the name of a class, which keeps its label. "" takes the name away.
    pub fn set_name(&mut self, label: i64, name: &str) -> Result<()> {
        self.check_known(label)?;
        self.legend = self.legend.named(&Vec::from_iter(self.labels()), label, name)?;
        Ok(())
    }

    /// Fails unless there are samples, a name or landmarks with this label.
    pub(crate) fn check_known(&self, label: i64) -> Result<()> {
        let known = self.classes.contains_key(&label)
            || self.name(label).is_some()
            || self.embedding.map.sources.iter().any(|source| source.owner == Some(label));
        known.then_some(()).ok_or_else(|| Error::no_class(label))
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
        self.legend = self.legend.with_text(legend)?;
        let new = BTreeMap::from_iter(self.labels().zip(labels.iter().copied()));
        self.embedding.map.relabel(|old| new.get(&old).copied());
        self.classes =
            labels.iter().copied().zip(std::mem::take(&mut self.classes).into_values()).collect();
        Ok(())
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
}
