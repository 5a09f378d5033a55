//! Merging two galleries, and two classes of one.

use super::{agreement::check_agreement, handle::Statistics};
use crate::data::Batch;
use crate::error::{Error, Result};
use crate::job::{Call, Stage, memory};
use crate::options::Options;
use crate::settings::Asked;
use crate::statistics::Stream;

impl Statistics {
    /// Adds everything in `other`, matching classes by label. If that fails, nothing has changed.
    ///
    /// The result has this gallery's settings, or the other's if this has none. It is a stream if
    /// either was one. Two streams must have the same feature map.
    pub fn merge(&mut self, other: &Self, options: &Options) -> Result<()> {
        self.merge_as(other, false, options)
    }

    /// `merge` that matches classes by the values that their labels stand for. Ours keep their
    /// labels, and a new name gets a label that no class of ours has had.
    pub fn merge_named(&mut self, other: &Self, options: &Options) -> Result<()> {
        self.merge_as(other, true, options)
    }

    fn merge_as(&mut self, other: &Self, named: bool, options: &Options) -> Result<()> {
        let (p, q) = (self.n_features(), other.n_features());
        if p != q && p.min(q) > 0 {
            return Err(Error::unmergeable(&format!("features ({p} and {q})")));
        }
        // A stream that lends us its map also brings the names of its landmarks' classes.
        let lender = other.stream().filter(|_| !self.is_stream());
        let theirs: Vec<i64> = match lender {
            Some(stream) => stream.known_labels().into_iter().collect(),
            None => other.labels().collect(),
        };
        let (mut legend, mut ours) = (self.held.legend.clone(), theirs.clone());
        if named {
            let joining = self.join(&other.held.legend, &theirs)?;
            ours.clone_from(&joining.labels);
            legend.admit(joining);
        } else {
            legend = legend.unite(&other.held.legend, &theirs)?;
            legend.admit(legend.naming_from(&self.absent, &theirs));
            self.check_names(&legend, &theirs)?;
        }
        legend.features =
            legend.features.agreed("the gallery", &other.held.legend.features)?.clone();
        legend.metadata = legend.metadata.or(&other.held.legend.metadata);
        legend.features.check_count(p.max(q))?;

        let new = |label| theirs.binary_search(&label).map_or(label, |k| ours[k]);
        let (recipe, reference) = (self.held.recipe, self.held.reference.clone());
        if recipe.asked == Asked::default() && recipe.chosen.is_none() && !self.is_stream() {
            self.held.recipe = other.held.recipe;
            self.held.recipe.calibrate |= recipe.calibrate;
            self.held.recipe.relabel(&|label| Some(new(label)));
            self.held.reference = reference.clone().or(other.held.reference.clone());
        }
        if other.fill_missing() && !self.is_stream() && !other.is_stream() {
            self.held.recipe = self.held.recipe.filling();
        }
        let merged = match other.stream() {
            Some(stream) => self.take_stream(stream, &new, &Call::new(&options.controls)),
            None if theirs.is_empty() => Ok(()),
            None => self.take_table(other, &new, options),
        };
        merged.inspect_err(|_| (self.held.recipe, self.held.reference) = (recipe, reference))?;
        (self.held.legend, self.held.n_features) = (legend, p.max(q));
        Ok(())
    }

    fn take_table(
        &mut self,
        other: &Self,
        new: &dyn Fn(i64) -> i64,
        options: &Options,
    ) -> Result<()> {
        let (table, x) = (&other.held.table, other.held.table.samples(other.n_features())?);
        let labels = memory::collect(table.labels.iter().map(|&label| new(label)))?;
        self.take_in(&Batch::new(&x, &labels, Some(&table.weights))?, &|i| table.groups[i], options)
    }

    /// Adds a stream's classes under their `new` labels. A gallery's samples go through its map.
    fn take_stream(
        &mut self,
        theirs: &Stream,
        new: &dyn Fn(i64) -> i64,
        call: &Call,
    ) -> Result<()> {
        let map = &theirs.embedding.map;
        if let Some(ours) = &mut self.held.stream {
            if let Some(difference) = ours.embedding.map.difference(map) {
                return Err(Error::Data(format!(
                    "the streams cannot be merged, because they differ in {difference}: make one stream from samples that are drawn across all the data, and fill empty copies of it, or else set the scaling and give every stream the same landmark samples"
                )));
            }
            call.stage(Stage::Reading, |_| Ok(()))?; // The last chance to cancel.
            return ours.merge(theirs, new, call.job()).map(|()| self.warning = None);
        }
        self.check_may_stream()?;
        check_agreement(&self.held.recipe.asked.map, map)?;
        let (table, mut ours) =
            (&self.held.table, Stream::new(theirs.embedding.clone(), theirs.chosen));
        let (x, had_samples) = (table.samples(map.n_features)?, !table.labels.is_empty());
        ours.relabel(new);
        call.stage(Stage::Reading, |job| {
            x.check("the gallery", map.scaling.limit(), job.part(0.0, 0.0))?;
            ours.add(&table.batch(&x)?, job)?;
            ours.merge(theirs, new, job)
        })?;
        self.become_stream(ours, had_samples);
        Ok(())
    }

    /// Makes two classes one, with the label and name of `into`. Those of `from` are retired.
    pub fn merge_classes(&mut self, into: i64, from: i64) -> Result<()> {
        self.merge_classes_with(into, from, &Options::default())
    }

    /// [`Self::merge_classes`] with the options' threads, memory limit and progress callback.
    pub fn merge_classes_with(&mut self, into: i64, from: i64, options: &Options) -> Result<()> {
        if into == from {
            let class = self.held.legend.describe(into);
            return Err(Error::Data(format!(
                "the class with {class} cannot be merged with itself"
            )));
        }
        self.check_class(into).and(self.check_class(from))?;
        let call = Call::new(&options.controls);
        call.stage(Stage::Reading, |_| Ok(()))?; // The last chance to cancel.
        self.held
            .stream
            .iter_mut()
            .try_for_each(|own| own.merge_classes(into, from, call.job()))?;
        let new = |label| if label == from { into } else { label };
        self.held.table.relabel(&new);
        self.held.recipe.relabel(&|label| Some(new(label)));
        self.retire(from);
        self.warning = None;
        Ok(())
    }
}
