//! Changing what the features are, as when a category gains or loses a value.

use super::handle::Statistics;
use crate::data::{Batch, FeatureNames, Reference, Samples};
use crate::error::{Error, Result};
use crate::job::{Call, memory};
use crate::options::Options;
use crate::statistics::SampleTable;

impl Statistics {
    /// Rewrites every sample into `n_features` others, which have these `names` or none. `map` is
    /// given a sample and a row of zeros to fill. Any landmark samples, and an earlier model's
    /// scaling, are dropped. If the call fails or is cancelled, nothing has changed.
    pub fn map_features(
        &mut self,
        n_features: usize,
        names: &[impl AsRef<str>],
        mut map: impl FnMut(&[f64], &mut [f64]),
        options: &Options,
    ) -> Result<()> {
        self.check_samples("changing the features")?;
        let (names, old) = (FeatureNames::new(names)?, &self.held.table);
        names.check_count(n_features)?;
        let (call, mut table) = (Call::new(&options.controls), SampleTable::default());
        if !old.labels.is_empty() {
            if n_features == 0 {
                return Err(Error::Data("the gallery's samples would have no features".into()));
            }
            call.admit(old.labels.len() as f64 * n_features as f64 * 2.0, 0.0)?;
            let mut values = memory::zeroed(old.labels.len().saturating_mul(n_features))?;
            let p = self.n_features();
            let (samples, mut row) = (old.samples(p)?, memory::zeroed(p)?);
            for (i, out) in values.chunks_mut(n_features).enumerate() {
                samples.gather(&[i], &mut row, p);
                map(&row, out);
            }
            let x = Samples::rows(&values, n_features)?;
            self.check_values(&x, call.job())?;
            table.append(
                &Batch::new(&x, &old.labels, Some(&old.weights))?,
                &|i| old.groups[i],
                call.job(),
            )?;
        }
        let held = &mut self.held;
        (held.table, held.n_features, held.legend.features) = (table, n_features, names);
        held.reference = None;
        Ok(())
    }
}

impl Options {
    /// Frees options that came from [`crate::Model::options`] for samples with other features, by
    /// dropping that model's scaling and its names for them.
    pub fn forget_features(&mut self) -> &mut Self {
        self.reference.take_if(|reference| matches!(**reference, Reference::Fitted(_)));
        self.legend.features = FeatureNames::default();
        self
    }
}
