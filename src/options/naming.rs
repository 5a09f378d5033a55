//! The options' table of labels and metadata, and the legend that a model trained with them gets.

use super::Options;
use crate::data::{Batch, LabelType, Legend};
use crate::error::Result;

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
        let labels;
        (labels, self.legend) = self.legend.encode(kind, values)?;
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

    /// The legend of a model that is about to be trained on this batch, checked against the batch.
    #[inline(never)] // Recipes are large, and training is short of stack.
    pub(crate) fn legend_for(&self, batch: &Batch) -> Result<Legend> {
        let counts = batch.counts();
        let is_class = |label| counts.contains_key(&label);
        let mut legend = self.legend_of(is_class);
        legend.features.check_count(batch.x.n_features())?;
        legend.check_distinct(counts.keys().copied(), is_class)?;
        legend.origin = self.recipe().origin(counts.values().sum(), &batch.sizes());
        legend.origin.grouped = self.plan.groups.is_some();
        Ok(legend)
    }

    /// The legend for these classes. An earlier model's other classes must not be named in it.
    pub(crate) fn legend_of(&self, is_class: impl Fn(i64) -> bool) -> Legend {
        let mut legend = self.legend.only(|label| self.earlier.is_none() || is_class(label));
        (legend.metadata.written_by, legend.origin) = Default::default();
        legend
    }
}
