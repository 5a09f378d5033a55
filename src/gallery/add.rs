//! Adding samples.

use super::handle::Statistics;
use crate::data::{Batch, Joining, Legend, Samples, ascending_order};
use crate::error::{Error, Result};
use crate::job::memory;
use crate::options::{Options, Recipe};

const UNGROUPED: &str = "the model that this gallery was started from was calibrated with groups, but these samples have none, so its models would reject too many new samples: set the samples' groups, with a different value for every sample if they are independent";

impl Statistics {
    /// [`Self::new`], and then [`Self::add`].
    pub fn start(
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<Self> {
        let mut gallery = Self::new(options)?;
        gallery.add(x, labels, weights, options).map(|()| gallery)
    }

    /// Adds a batch, with the groups that the options give it. A group's value means the same in
    /// every batch. If the call fails or is cancelled, nothing has changed.
    pub fn add(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        let batch = Batch::new(x, labels, weights)?;
        let given = Vec::from_iter(batch.counts().into_keys());
        let joining = self.held.legend.naming_from(&self.absent, &given);
        let unnamed = Vec::from_iter(given.into_iter().filter(|&label| !joining.names(label)));
        self.check_names(&self.held.legend, &unnamed)?;
        self.add_joined(&batch, joining, options)
    }

    /// `add` that matches classes by their names in the options, as [`Self::merge_named`] does.
    pub fn add_named(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        let given = Vec::from_iter(Batch::new(x, labels, weights)?.counts().into_keys());
        let joining = self.join(&options.legend, &given)?;
        let ours = |label: &i64| given.binary_search(label).map_or(*label, |k| joining.labels[k]);
        let labels = memory::collect(labels.iter().map(ours))?;
        self.add_joined(&Batch::new(x, &labels, weights)?, joining, options)
    }

    fn add_joined(&mut self, batch: &Batch, joining: Joining, options: &Options) -> Result<()> {
        let (x, groups, held) = (batch.x, options.plan.groups.as_deref(), &self.held);
        if held.n_features > 0 {
            x.check_features("the gallery", held.n_features)?;
        }
        if x.n_samples() == 0 {
            return Ok(());
        }
        groups.iter().try_for_each(|groups| batch.check_count("groups", groups.len()))?;
        let Recipe { grouped, calibrate, .. } = held.recipe;
        let has_groups = || groups.is_some() || held.table.groups.iter().any(Option::is_some);
        if grouped && calibrate && held.stream.is_none() && !has_groups() {
            return Err(Error::Data(UNGROUPED.into()));
        }
        let features =
            held.legend.features.agreed("the gallery", &options.legend.features)?.clone();
        features.check_count(x.n_features())?;

        // A later batch may bring the first gap.
        let recipe = self.held.recipe;
        if options.model.map.fill_missing() && !self.is_stream() {
            self.held.recipe = recipe.filling();
        }
        let taken = self.take_in(batch, &|i| groups.map(|all| all[i]), options);
        taken.inspect_err(|_| self.held.recipe = recipe)?;
        self.held.legend.admit(joining);
        self.held.legend.features = features;
        Ok(())
    }

    /// Works out our label for each of some incoming classes, by matching names or values.
    pub(super) fn join(&self, theirs: &Legend, labels: &[i64]) -> Result<Joining> {
        theirs
            .check_distinct(labels.iter().copied(), |label| labels.binary_search(&label).is_ok())?;
        let former = |name: &str| self.absent.find(name, |_| false);
        let joining = self.held.legend.join(self.held.sizes(), (theirs, labels), former)?;
        ascending_order(&joining.labels).map(|_| joining)
    }

    /// Refuses incoming classes if one would have the same name as another class. `labels` ascend.
    pub(super) fn check_names(&self, legend: &Legend, labels: &[i64]) -> Result<()> {
        let new = labels.iter().copied().filter(|&label| !self.has_class(label));
        legend.check_distinct(new, |l| self.has_class(l) || labels.binary_search(&l).is_ok())
    }
}
