//! Merging two sets of statistics, and two classes of one.

use super::{class::Class, gathered::Statistics};
use crate::error::{Error, Result};
use crate::job::{Call, Controls};
use crate::{linalg::claim_workspace, options::Options};
use std::collections::BTreeMap;

impl Statistics {
    /// Adds everything in `other`, whose labels mean what ours do. If that fails, nothing has
    /// changed. Landmarks that either has dropped are dropped.
    pub fn merge(&mut self, other: &Self, options: &Options) -> Result<()> {
        self.merge_as(other, false, options)
    }

    /// `merge` that matches classes by what the two legends say they are. Ours keep their labels,
    /// and a new name gets a label that no class of ours has had.
    pub fn merge_named(&mut self, other: &Self, options: &Options) -> Result<()> {
        self.merge_as(other, true, options)
    }

    fn merge_as(&mut self, other: &Self, named: bool, options: &Options) -> Result<()> {
        if let Some(difference) = self.embedding.map.difference(&other.embedding.map) {
            return Err(Error::unmergeable(&difference));
        }
        let (theirs, call) = (Vec::from_iter(other.labels()), Call::new(&options.controls));
        let (labels, mut legend) = self.join(&theirs, &other.legend, named)?;
        if !named {
            legend = legend.unite(&other.legend, &theirs)?;
        }
        let n_features = self.n_features().max(other.n_features());
        legend.features.check_count(n_features)?;
        claim_workspace()?;

        let (here, there) = self.embedding.map.shared_landmarks(&other.embedding.map);
        let mut narrowed = self.narrowed(&here, self.classes.iter(), call.job())?;
        let smaller = other.narrowed(&there, other.classes.iter(), call.job())?;
        let (all, other) = (narrowed.as_mut().unwrap_or(self), smaller.as_ref().unwrap_or(other));
        let more = labels.iter().copied().zip(other.classes.values().map(Class::addend)).collect();
        all.absorb(more, other.embedding.map.dimension(), call.job())?;

        let ours = BTreeMap::from_iter(theirs.into_iter().zip(labels));
        for (source, their) in
            all.embedding.map.sources.iter_mut().zip(&other.embedding.map.sources)
        {
            source.owner = their.owner.and_then(|owner| ours.get(&owner).copied()).or(source.owner);
        }
        (all.embedding.map.n_features, all.legend) = (n_features, legend);
        all.settings = all.settings.or(other.settings);
        narrowed.into_iter().for_each(|narrowed| *self = narrowed);
        Ok(())
    }

    /// Makes two classes one, with the label and name of `into`. Those of `from` are retired.
    pub fn merge_classes(&mut self, into: i64, from: i64) -> Result<()> {
        if into == from {
            return Err(Error::Data(format!(
                "the class with label {into} cannot be merged with itself"
            )));
        }
        self.classes.get(&into).ok_or_else(|| Error::no_class(into))?;
        let (legend, call) = (self.legend.without(from)?, Call::new(&Controls::default()));
        claim_workspace()?;
        let class = self.classes.remove(&from).ok_or_else(|| Error::no_class(from))?;
        let (more, p) = ([(into, class.addend())].into(), self.embedding.map.dimension());
        if let Err(error) = self.absorb(more, p, call.job()) {
            self.classes.insert(from, class);
            return Err(error);
        }
        self.embedding.map.relabel(|owner| Some(if owner == from { into } else { owner }));
        self.legend = legend;
        Ok(())
    }
}
