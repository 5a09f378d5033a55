//! The labels, names and metadata of a gallery.

use super::handle::Statistics;
use crate::data::{LabelType, ascending_order};
use crate::error::{Error, Result};
use std::collections::BTreeMap;

impl Statistics {
    /// The table of labels as JSON, or the caller's own text. `docs/formats.md` describes it.
    pub fn legend(&self) -> &str {
        self.held.legend.text()
    }

    /// The type of the values that the labels stand for, or `None` for plain whole numbers.
    pub fn label_type(&self) -> Option<LabelType> {
        self.held.legend.label_type(self.labels())
    }

    /// The name of each feature, if they were given.
    pub fn feature_names(&self) -> Vec<&str> {
        self.held.legend.features.texts()
    }

    /// The name of a class, if it has one.
    pub fn name(&self, label: i64) -> Option<&str> {
        self.held.legend.name(label)
    }

    /// The label that stands for a name or a number. A class without a name goes by its label.
    /// A gallery that was started from a model knows that model's names until it is saved.
    pub fn label_of(&self, name: &str) -> Option<i64> {
        let unclaimed = |label: &i64| !self.has_class(*label);
        let absent = || self.absent.find(name, |_| false).filter(unclaimed);
        self.held.legend.find(name, |label| self.has_samples_of(label)).or_else(absent)
    }

    /// Whether the class is enrolled, or a stream has landmarks that were made from it.
    fn has_samples_of(&self, label: i64) -> bool {
        self.has_class(label)
            || self.stream().is_some_and(|own| own.embedding.owners.contains(&Some(label)))
    }

    /// A label for a newcomer: one above all that this gallery has ever had.
    pub fn unused_label(&self) -> Result<i64> {
        self.held.legend.unused_label(self.held.sizes().keys().next_back().copied())
    }

    /// Sets or changes the name of a class, which keeps its label. "" takes the name away.
    pub fn set_name(&mut self, label: i64, name: &str) -> Result<()> {
        self.check_known(label)?;
        let sizes = self.held.stream.as_ref().map_or(&self.held.table.sizes, |own| &own.sizes);
        self.held.legend.set_name(label, name, |label| sizes.contains_key(&label))?;
        self.absent.retire(label);
        Ok(())
    }

    /// The text that is kept under a key. The key `written_by` gives the version of the library
    /// that wrote the file, if the gallery was loaded from one.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.held.legend.metadata.get(key)
    }

    /// Keeps text under a key, for this gallery and its models. "" removes it.
    pub fn set_metadata(&mut self, key: &str, text: &str) -> Result<()> {
        self.held.legend.metadata.set(key, text)
    }

    /// Fails unless the gallery holds something of the class with this label.
    pub(crate) fn check_known(&self, label: i64) -> Result<()> {
        let known = self.has_samples_of(label)
            || self.name(label).is_some()
            || self.absent.name(label).is_some();
        known.then_some(()).ok_or_else(|| Error::no_class(label))
    }

    /// Erases a class's name, and keeps its label from ever going to another.
    pub(super) fn retire(&mut self, label: i64) {
        self.held.recipe.relabel(&|own| (own != label).then_some(own));
        self.held.legend.retire(label);
        self.absent.retire(label);
    }

    /// Gives the classes, in their present order, new distinct labels, and replaces the legend.
    pub fn relabel(&mut self, labels: &[i64], legend: &str) -> Result<()> {
        let (count, classes) = (labels.len(), self.labels().len());
        if count != classes {
            return Err(Error::Data(format!(
                "there are {count} labels, but the gallery has {classes} classes"
            )));
        }
        let ascending = Vec::from_iter(ascending_order(labels)?.into_iter().map(|k| labels[k]));
        let legend = self.held.legend.with_text(legend)?;
        legend.check_distinct(labels.iter().copied(), |l| ascending.binary_search(&l).is_ok())?;
        let new = BTreeMap::from_iter(self.labels().zip(labels.iter().copied()));
        // A class that was never added may own some of a stream's landmarks. The caller gave it no
        // new label, so look for its name in the new legend.
        let old = std::mem::replace(&mut self.held.legend, legend);
        let by_name = |label| self.held.legend.find(old.name(label)?, |_| false);
        let new = |label| new.get(&label).copied().or_else(|| by_name(label)).unwrap_or(label);
        self.held.table.relabel(&new);
        self.held.recipe.relabel(&|label| Some(new(label)));
        self.held.stream.iter_mut().for_each(|stream| stream.relabel(&new));
        self.absent = Default::default();
        Ok(())
    }
}
