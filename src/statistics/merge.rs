//! Merging two galleries, and two classes of one.

use super::absorb::Arrival;
use super::class::{Classes, kept_rows, narrowed};
use super::recipe::Recipe;
use super::{forget::SCATTERS_PROJECTED, gathered::Statistics};
use crate::data::Lineage;
use crate::error::{Error, Result};
use crate::job::{Call, Stage};
use crate::{linalg::claim_workspace, options::Options};
use std::collections::BTreeMap;

impl Statistics {
    /// Adds everything in `other`, matching classes by label. If that fails, nothing has changed.
    /// The result lacks any landmark that either gallery has forgotten.
    ///
    /// The two must have the same scaling and kernel, with one exception: an empty gallery that was
    /// started from a model takes the samples of any gallery that keeps them all.
    pub fn merge(&mut self, other: &Self, options: &Options) -> Result<()> {
        self.merge_as(other, false, options)
    }

    /// `merge` that matches classes by the values that their labels stand for. Ours keep their
    /// labels, and a new name gets a label that no class of ours has had.
    pub fn merge_named(&mut self, other: &Self, options: &Options) -> Result<()> {
        self.merge_as(other, true, options)
    }

    fn merge_as(&mut self, other: &Self, named: bool, options: &Options) -> Result<()> {
        let (theirs, call) = (Vec::from_iter(other.labels()), Call::new(&options.controls));
        let difference = self.difference(other);
        if let Some(difference) = difference.as_ref().filter(|_| !self.takes_samples_of(other)) {
            return Err(Error::unmergeable(difference));
        }
        let (mut legend, mut labels) = (self.legend.clone(), theirs.clone());
        if named {
            let joining = self.join(&other.legend, &theirs)?;
            labels.clone_from(&joining.labels);
            legend.admit(joining);
        } else {
            legend = legend.unite(&other.legend, &theirs)?;
            self.check_names(&legend, &theirs)?;
        }
        legend.features = legend.features.agreed("the gallery", &other.legend.features)?.clone();
        legend.metadata = legend.metadata.or(&other.legend.metadata);
        let n_features = self.n_features().max(other.n_features());
        legend.features.check_count(n_features)?;
        claim_workspace()?;

        let ours = BTreeMap::from_iter(theirs.into_iter().zip(labels.iter().copied()));
        let (mut embedding, job) = (self.embedding.clone(), call.job());
        let [mut here, mut there] = [Classes::new(), Classes::new()];
        let mut warning = None;
        if difference.is_some() {
            let limit = embedding.map.scaling.limit();
            let mut kept = other.classes.values().filter_map(|class| class.kept());
            kept.try_for_each(|kept| kept.samples()?.check("other", limit, job))?;
        } else if embedding.map.landmarks.is_some() {
            let owner = |label| {
                ours.get(&label).copied().or_else(|| other.legend.translate(label, &legend))
            };
            embedding = self.shared_landmarks(other, owner, job)?;
            let mut scattered = [&*self, other].into_iter().filter(|g| g.first_mapped().is_some());
            if let (Some(only), None) = (scattered.next(), scattered.next())
                && embedding.map.averages()
                && embedding.map.dimension() < only.embedding.map.dimension()
            {
                // The other gallery had discarded its means, so the kept classes need new ones.
                let mut parts = kept_rows(&self.classes)?;
                parts.extend(kept_rows(labels.iter().zip(other.classes.values()))?);
                let limit = Some(only.embedding.map.dimension());
                embedding = self.derive(&embedding.map, &parts, limit, job)?;
                warning = Some(SCATTERS_PROJECTED);
            }
            here = narrowed(&self.classes, (&self.embedding, &embedding), job)?;
            there = narrowed(&other.classes, (&other.embedding, &embedding), job)?;
            let (lineage, theirs) = (&mut legend.lineage, &other.legend.lineage);
            lineage.landmark_limit = lineage.landmark_limit.or(theirs.landmark_limit);
            if embedding.map.sources.is_empty() {
                lineage.landmark_limit =
                    lineage.landmark_limit.or(Some(self.embedding.map.dimension()));
            }
        }
        embedding.map.n_features = n_features;
        if self.recipe.settings.is_none() && other.recipe.settings.is_some() {
            let first_landmarks = legend.lineage.first_landmarks;
            let landmark_limit = legend.lineage.landmark_limit;
            legend.lineage = Lineage { first_landmarks, landmark_limit, ..other.legend.lineage };
        }

        let arrival = |((old, class), &label)| {
            Ok((label, Arrival::of(label, there.get(old).unwrap_or(class))?))
        };
        let arrivals = other.classes.iter().zip(&labels).map(arrival).collect::<Result<_>>()?;
        // Swap in our converted classes and the new legend. A second swap undoes it on failure.
        let mut exchange = |gallery: &mut Self| {
            std::mem::swap(&mut gallery.legend, &mut legend);
            for (label, class) in &mut here {
                if let Some(own) = gallery.classes.get_mut(label) {
                    std::mem::swap(own, class);
                }
            }
        };
        exchange(self);
        let staged = call.stage(Stage::Reading, |job| self.stage(embedding, &arrivals, job));
        staged.and_then(|staged| self.commit(staged, job)).inspect_err(|_| exchange(self))?;
        let boost_rare = self.recipe.boost_rare || other.recipe.boost_rare;
        let free_scaling = self.recipe.free_scaling && other.recipe.free_scaling;
        if self.recipe.settings.is_none() {
            self.recipe = Recipe { boost_rare, free_scaling, ..other.recipe };
        }
        self.warning = warning;
        Ok(())
    }

    /// Whether this gallery can take the other's samples although their scalings or kernels differ.
    /// That is how a gallery moves to the settings of a model that was tuned again.
    fn takes_samples_of(&self, other: &Self) -> bool {
        self.classes.is_empty()
            && self.recipe.settings.is_some()
            && self.n_features() == other.n_features()
            && other.classes.values().all(|class| class.kept().is_some())
    }

    /// Makes two classes one, with the label and name of `into`. Those of `from` are retired.
    pub fn merge_classes(&mut self, into: i64, from: i64) -> Result<()> {
        self.merge_classes_with(into, from, &Options::default())
    }

    /// [`Self::merge_classes`] with the options' threads, memory limit and progress callback.
    pub fn merge_classes_with(&mut self, into: i64, from: i64, options: &Options) -> Result<()> {
        if into == from {
            let class = self.legend.describe(into);
            return Err(Error::Data(format!(
                "the class with {class} cannot be merged with itself"
            )));
        }
        self.class(into).and(self.class(from))?;
        let (mut embedding, call) = (self.embedding.clone(), Call::new(&options.controls));
        let renamed = |label| Some(if label == from { into } else { label });
        embedding.map.relabel(renamed);
        claim_workspace()?;
        let class = self.classes.remove(&from).ok_or_else(|| Error::no_class(from))?;
        let merged = Arrival::of(into, &class).and_then(|arrival| {
            let arrivals = [(into, arrival)].into();
            let staged = call.stage(Stage::Reading, |job| self.stage(embedding, &arrivals, job))?;
            self.commit(staged, call.job())
        });
        merged.inspect_err(|_| _ = self.classes.insert(from, class))?;
        self.traces.relabel(renamed);
        self.legend.retire(from);
        Ok(())
    }
}
