//! The options' table of labels and metadata, and the legend that a model trained with them gets.

use super::Options;
use crate::data::{Batch, LabelType, Legend, Reference};
use crate::error::Result;
use crate::settings::{Axis, Kernel};
use std::sync::Arc;

impl Options {
    /// Turns the values of labels, written as text, into labels, and keeps the table that turns
    /// them back. `kind` is their type, or `None` for plain whole numbers.
    ///
    /// Whole numbers stand for themselves, and other values are numbered from 0 in ascending order.
    /// If the options came from [`crate::Model::options`], the model's names keep their labels.
    pub fn encode_labels(
        &mut self,
        kind: Option<LabelType>,
        values: &[impl AsRef<str>],
    ) -> Result<Vec<i64>> {
        let map = self.reference.as_deref().and_then(Reference::map);
        let owners = map.into_iter().flat_map(|map| &map.sources).filter_map(|source| source.owner);
        let owners = owners.map(|owner| (owner, ())).collect();
        let (labels, legend) = self.legend.encode(kind, values, &owners)?;
        self.replace_legend(legend);
        Ok(labels)
    }

    /// The table of labels as JSON, or the caller's own text. `docs/formats.md` describes it.
    pub fn legend(&self) -> &str {
        self.legend.text()
    }

    /// Text to keep under a key in the models and galleries made with these options. "" removes it.
    pub fn set_metadata(&mut self, key: &str, text: &str) -> Result<&mut Self> {
        self.legend.metadata.set(key, text).map(|()| self)
    }

    /// Replaces the legend. A model's landmarks know their classes by label, and the new legend may
    /// number the same names differently, so each landmark follows its class's name. If that name
    /// is gone, the landmark keeps its label, unless the label now has another name.
    pub(crate) fn replace_legend(&mut self, legend: Legend) {
        if let Some(Reference::Fitted(map)) = self.reference.as_deref() {
            let mut map = map.clone();
            let unnamed = |owner| legend.name(owner).is_none().then_some(owner);
            map.relabel(|owner| self.legend.translate(owner, &legend).or(unnamed(owner)));
            self.reference = Some(Arc::new(Reference::Fitted(map)));
        }
        self.legend = legend;
    }

    /// The legend of a model that is about to be trained on this batch, checked against the batch.
    pub(crate) fn legend_for(&self, batch: &Batch) -> Result<Legend> {
        let (mut legend, counts, asked) = (self.legend.clone(), batch.counts(), &self.model);
        legend.features.check_count(batch.x.n_features())?;
        let reference = self.reference.as_deref();
        if matches!(reference, Some(Reference::Embedded { .. })) {
            return Ok(legend); // A gallery has prepared it.
        }
        legend.check_distinct(counts.keys().copied(), |label| counts.contains_key(&label))?;
        let fitted = reference.and_then(|given| given.fitted(&asked.map)).is_some();
        let drawn = !fitted && reference.and_then(Reference::samples).is_none();
        let every_sample = |&limit: &usize| {
            drawn
                && asked.map.kernel != Some(Kernel::Linear)
                && counts.values().sum::<usize>() / asked.map.samples_per_landmark() <= limit
        };
        legend.metadata.written_by = None;
        legend.lineage = legend.lineage.under(asked);
        let grid_of_atoms = |axis: &Axis| matches!(axis, Axis::Atoms(atoms) if !atoms.is_empty());
        legend.lineage.free_atoms &= !self.plan.grid.iter().any(grid_of_atoms);
        legend.lineage.largest_class = counts.values().copied().max().unwrap_or(0);
        legend.lineage.landmark_limit = Some(asked.map.landmarks()).filter(every_sample);
        legend.lineage.first_landmarks = legend.lineage.first_landmarks.filter(|_| fitted);
        Ok(legend)
    }
}
