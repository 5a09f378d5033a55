//! Dropping classes and removing samples, so that nothing is left of them.

use super::handle::Statistics;
use crate::data::{Batch, Reference, Samples};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage};
use crate::linalg::from_fn;
use crate::options::Options;
use std::{collections::BTreeSet, sync::Arc};

impl Statistics {
    /// Forgets a class: its samples, its name, and in a stream the landmarks that were made from it.
    /// Its label is retired.
    pub fn drop_class(&mut self, label: i64) -> Result<()> {
        self.drop_classes(&[label], &Options::default())
    }

    /// [`Self::drop_class`] for many classes in one pass. If that fails or is cancelled, nothing has
    /// changed.
    pub fn drop_classes(&mut self, labels: &[i64], options: &Options) -> Result<()> {
        labels.iter().try_for_each(|&label| self.check_known(label))?;
        if labels.is_empty() {
            return Ok(());
        }
        let gone = BTreeSet::from_iter(labels.iter().copied());
        let samples = self.held.table.labels.iter().zip(&self.held.table.weights);
        let left: Vec<f64> = samples
            .map(|(label, &weight)| if gone.contains(label) { 0.0 } else { weight })
            .collect();
        // If every class goes, so does a stream's feature map, which was measured on their samples.
        let stream = self.stream().filter(|_| self.labels().any(|label| !gone.contains(&label)));
        let (narrowed, reference) = Call::new(&options.controls).stage(Stage::Reading, |job| {
            let narrowed = stream.map(|own| own.narrowed(&gone, job)).transpose()?;
            Ok((narrowed, self.reference_without(&left, job)?))
        })?;
        self.held.stream = narrowed.and_then(|narrowed| narrowed.or(self.held.stream.take()));
        self.held.stream.iter_mut().for_each(|stream| stream.drop_classes(&gone));
        self.keep(left, reference);
        gone.into_iter().for_each(|label| self.retire(label));
        Ok(())
    }

    /// Takes out samples that were added with these labels. Without `weights`, each takes out one
    /// sample whole. With them, it takes out that much of its weight. If the call fails or is
    /// cancelled, nothing has changed. A class that loses all its samples goes, with its name.
    pub fn remove(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        let batch = Batch::new(x, labels, weights)?;
        let classes = Vec::from_iter(batch.counts().into_keys());
        classes.iter().try_for_each(|&label| self.check_class(label))?;
        if classes.is_empty() {
            return Ok(());
        }
        self.check_samples("removing a sample")?;
        x.check_features("the gallery", self.n_features())?;
        self.held.legend.features.agreed("the gallery", &options.legend.features)?;
        let (left, reference) = Call::new(&options.controls).stage(Stage::Reading, |job| {
            self.check_values(x, job.part(0.0, 0.05))?;
            let left = self.held.table.weights_without(&batch, weights.is_some(), job)?.map_err(|i| {
                let class = self.held.legend.describe(labels[i]);
                let weight = if weights.is_some() { ", with that weight," } else { "" };
                Error::Data(format!(
                    "sample {i} of x (counting from 0){weight} was never added with {class}, or was removed already: nothing has changed"
                ))
            })?;
            self.reference_without(&left, job).map(|reference| (left, reference))
        })?;
        self.keep(left, reference);
        let emptied = Vec::from_iter(classes.into_iter().filter(|&label| !self.has_class(label)));
        self.absent.remember(&self.held.legend, &emptied);
        emptied.into_iter().for_each(|label| self.held.legend.retire(label));
        Ok(())
    }

    /// Gives the samples these weights, and deletes those that have none left.
    fn keep(&mut self, weights: Vec<f64>, reference: Option<Arc<Reference>>) {
        let (held, stays) = (&mut self.held, Vec::from_iter(weights.iter().map(|&w| w > 0.0)));
        (held.table.weights, held.reference, self.warning) = (weights, reference, None);
        held.table.retain(held.n_features, &|i| stays[i]);
        if let Some(chosen) = &mut held.recipe.chosen {
            chosen.forgotten =
                chosen.forgotten.saturating_add(stays.len() - held.table.labels.len());
        }
    }

    /// What is left of the caller's landmarks, without those that are samples with no weight left.
    /// An earlier model's scaling goes altogether, since its means may include such samples.
    fn reference_without(&self, weights: &[f64], job: Job) -> Result<Option<Arc<Reference>>> {
        let Some(given) = self.held.reference.as_deref().and_then(Reference::samples) else {
            return Ok(None);
        };
        let (staying, leaving): (Vec<_>, Vec<_>) =
            (0..weights.len()).partition(|&i| weights[i] > 0.0);
        let x = self.held.table.samples(self.n_features())?;
        let mut gone = BTreeSet::from_iter(x.fingerprints(&leaving, job)?);
        x.fingerprints(&staying, job)?.iter().for_each(|copy| _ = gone.remove(copy));
        let mut kept = Vec::from_iter(0..given.ncols());
        let prints = Samples::columns(given).fingerprints(&kept, job)?;
        kept.retain(|&j| !gone.contains(&prints[j]));
        let rest = from_fn(given.nrows(), kept.len(), |i, j| given[(i, kept[j])])?;
        Ok((!kept.is_empty()).then(|| Arc::new(Reference::Samples(rest))))
    }
}
