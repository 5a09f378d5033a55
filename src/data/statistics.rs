//! Class statistics. Scatters add, so they can be gathered in any order and in any place.

use super::accumulate::{Classes, absorb, addends, chunk_len, read};
use super::{Batch, Class, FeatureMap, Samples, Scaling};
use crate::job::{Call, Job};
use crate::linalg::{Cholesky, PANEL, claim_workspace};
use crate::options::valid_legend;
use crate::{Error, Options, Result, Stage};
use std::ffi::CString;

/// All that training needs to know of the samples added so far.
pub struct Statistics {
    pub(crate) map: FeatureMap,
    /// Under a kernel, C of equation (22): classes hold φ = C⁻¹ k(landmarks, x).
    pub(crate) whitening: Option<Cholesky>,
    pub(crate) classes: Classes,
    pub(crate) legend: CString,
}

impl Statistics {
    /// Empty statistics, which keep the options' normalising, bias, kernel and legend.
    pub fn new(options: &Options) -> Result<Self> {
        let call = Call::new(options);
        let landmarks = options.landmark_samples.as_ref().map_or(0.0, |given| given.ncols() as f64);
        claim_workspace()?;
        call.admit(3.0 * landmarks * landmarks, 0.0)?;
        Self::fit(options, None, call.job())
    }

    pub(crate) fn fit(options: &Options, batch: Option<&Batch>, job: Job) -> Result<Self> {
        let (map, whitening) = FeatureMap::fit(options, batch, job)?;
        Ok(Self { map, whitening, classes: Classes::new(), legend: options.legend.clone() })
    }

    /// The number of features, or 0 until the first batch.
    pub fn n_features(&self) -> usize {
        self.map.n_features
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
        self.legend.to_str().unwrap_or_default()
    }

    /// The f64 values that reading classes of these sizes takes.
    pub(crate) fn reading_footprint(
        counts: impl Iterator<Item = usize> + Clone,
        dimension: usize,
    ) -> f64 {
        let chunk =
            counts.clone().sum::<usize>().min(chunk_len(dimension)) as f64 * dimension as f64;
        chunk + counts.map(|count| Class::footprint(count, dimension)).sum::<f64>()
    }

    /// Adds a batch. If that fails or is cancelled, nothing has changed.
    pub fn add(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        let (batch, call) = (Batch::new(x, labels, weights)?, Call::new(options));
        let mut map = self.map.clone();
        if map.n_features == 0 && x.n_samples() > 0 {
            map.n_features = x.n_features();
        }
        if map.n_features == 0 {
            return Ok(());
        }
        map.check_features("the statistics", x)?;
        let (counts, dimension) = (batch.counts(), map.dimension());
        let held = |label| {
            self.classes
                .get(label)
                .filter(|class| class.scatter.is_none())
                .map_or(0, |class| class.samples.len() / dimension)
        };
        let grown = counts.iter().map(|(label, count)| count + held(label));
        claim_workspace()?;
        call.admit(
            Self::reading_footprint(grown, dimension),
            PANEL.min(x.n_samples()) as f64 * x.n_features() as f64,
        )?;

        // The last chunk goes straight in. Earlier ones wait in `early`, in case of a failure.
        let (early, last) = call.stage(Stage::Reading, |job| {
            x.check("x", Scaling::limit(map.scaling.normalize), job.part(0.0, 0.05))?;
            read(&map, self.whitening.as_ref(), &batch, job.part(0.05, 1.0))
        })?;
        let job = call.job().uncancellable();
        match early {
            Some(mut early) => {
                absorb(&mut early, last.addends(&batch, dimension), dimension, job)?;
                absorb(&mut self.classes, addends(&early), dimension, job)?;
            }
            None => absorb(&mut self.classes, last.addends(&batch, dimension), dimension, job)?,
        }
        self.map = map;
        Ok(())
    }

    /// The statistics of one batch whose values have been checked.
    pub(crate) fn of(batch: &Batch, options: &Options, job: Job) -> Result<Self> {
        let mut stats = Self::fit(options, Some(batch), job.part(0.0, 0.0))?;
        stats.map.check_features("the landmarks", batch.x)?;
        let (early, last) = read(&stats.map, stats.whitening.as_ref(), batch, job.part(0.0, 0.95))?;
        let dimension = stats.map.dimension();
        stats.classes = early.unwrap_or_default();
        absorb(&mut stats.classes, last.addends(batch, dimension), dimension, job.part(0.95, 1.0))?;
        Ok(stats)
    }

    /// Adds everything in `other`. If that fails, nothing has changed.
    pub fn merge(&mut self, other: &Self, options: &Options) -> Result<()> {
        if let Some(difference) = self.difference(other) {
            return Err(Error::Data(format!(
                "the statistics cannot be merged: they differ in {difference}"
            )));
        }
        let call = Call::new(options);
        let growth = other
            .classes
            .values()
            .map(|class| class.samples.len() + class.scatter.as_deref().map_or(0, <[f64]>::len));
        claim_workspace()?;
        call.admit(growth.sum::<usize>() as f64, 0.0)?;
        absorb(
            &mut self.classes,
            addends(&other.classes),
            other.map.dimension(),
            call.job().uncancellable(),
        )?;
        self.map.n_features = self.map.n_features.max(other.map.n_features);
        if self.legend.is_empty() {
            self.legend = other.legend.clone();
        }
        Ok(())
    }

    fn difference(&self, other: &Self) -> Option<String> {
        let (a, b) = (&self.map, &other.map);
        Some(if a.n_features != b.n_features && a.n_features.min(b.n_features) > 0 {
            format!("features ({} and {})", a.n_features, b.n_features)
        } else if a.scaling.normalize != b.scaling.normalize {
            format!("normalize ({} and {})", a.scaling.normalize, b.scaling.normalize)
        } else if a.scaling.bias != b.scaling.bias {
            format!("bias ({} and {})", a.scaling.bias, b.scaling.bias)
        } else if a.landmarks != b.landmarks {
            "kernel (its kind, width, degree or landmarks)".into()
        } else if self.legend != other.legend && !self.legend.is_empty() && !other.legend.is_empty()
        {
            "legend, so their labels may mean different things: relabel them first".into()
        } else {
            return None;
        })
    }

    /// Forgets a class.
    pub fn drop_class(&mut self, label: i64) -> Result<()> {
        let dropped = self.classes.remove(&label).map(drop);
        dropped
            .ok_or_else(|| Error::Data(format!("the statistics have no class with label {label}")))
    }

    /// Gives the classes, in their present order, new distinct labels, and replaces the legend.
    pub fn relabel(&mut self, labels: &[i64], legend: &str) -> Result<()> {
        let (count, classes) = (labels.len(), self.classes.len());
        if count != classes {
            return Err(Error::Data(format!(
                "there are {count} labels, but the statistics have {classes} classes"
            )));
        }
        super::batch::ascending_order(labels)?;
        self.legend = valid_legend(legend)?;
        self.classes =
            labels.iter().copied().zip(std::mem::take(&mut self.classes).into_values()).collect();
        Ok(())
    }
}
