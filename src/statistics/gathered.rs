//! What a gallery holds, and how one is started.

use super::class::{Class, Classes};
use super::{recipe::Recipe, traces::Traces};
use crate::data::{Batch, Embedding, Legend, Reference};
use crate::error::{Error, Result};
use crate::job::{Call, Job};
use crate::{linalg::claim_workspace, options::Options};
use std::ffi::CStr;

/// A class keeps at least this many samples before it becomes a scatter.
const KEPT: usize = 1000;

/// A gallery: the samples added so far, from which models can be trained at any time.
///
/// It keeps each class's samples as they were given, up to 1,000 of them or as many as a mapped
/// sample has dimensions. A larger class is held as its scatter matrix, so that streams of any
/// length fit in memory.
pub struct Statistics {
    /// The scaling, kernel and landmarks that the gallery was started with, without the landmarks
    /// that it has forgotten since. The whitening factor is present only while some class is mapped.
    /// A landmark that is a kept sample belongs to that sample's class, whatever owner it records.
    pub(crate) embedding: Embedding,
    pub(super) classes: Classes,
    pub(crate) legend: Legend,
    pub(crate) recipe: Recipe,
    pub(super) traces: Traces,
    pub(crate) warning: Option<&'static CStr>,
}

impl Statistics {
    /// An empty gallery, which keeps the options' scaling, kernel, labels, feature names, metadata
    /// and `boost_rare`. Given [`crate::Model::options`], it remembers all the model's settings, and
    /// whether it was calibrated.
    pub fn new(options: &Options) -> Result<Self> {
        Self::fitted(options, None, Call::new(&options.controls).job())
    }

    /// An empty gallery, whose feature map is fitted on `batch` unless the options bring one.
    pub(super) fn fitted(options: &Options, batch: Option<&Batch>, job: Job) -> Result<Self> {
        let (asked, reference) = (&options.model, options.reference.as_deref());
        let model = reference.and_then(|reference| reference.fitted(&asked.map));
        claim_workspace()?;
        let map = match model {
            Some(map) => map.widened(job)?,
            None => Embedding::fit(asked, reference, batch, job)?.map,
        };
        options.legend.features.check_count(map.n_features)?;
        let recipe = Recipe {
            settings: reference.and_then(Reference::map).map(|_| asked.settings(0)),
            calibrate: options.legend.lineage.outcome.is_some_and(|model| model.calibrated),
            rounded: model.is_some_and(|map| map.landmarks.is_some() && map.points().is_none()),
            boost_rare: asked.boost_rare == Some(true),
            free_scaling: reference.is_none()
                && map.landmarks.is_none()
                && (asked.map.standardize, asked.map.bias) == (None, None),
        };

        let (mut legend, inherited) = (options.legend.clone(), model.and(map.function()).is_some());
        let lineage = &mut legend.lineage;
        *lineage = lineage.under(asked);
        lineage.landmark_limit = lineage.landmark_limit.filter(|_| inherited);
        let count = map.sources.iter().map(|source| source.place as usize + 1).max();
        lineage.first_landmarks = lineage.first_landmarks.filter(|_| inherited).or(count);
        let (embedding, classes) = (Embedding { map, whitening: None }, Classes::new());
        Ok(Self { embedding, classes, legend, recipe, traces: Traces::default(), warning: None })
    }

    /// The number of features, or 0 until the first batch.
    pub fn n_features(&self) -> usize {
        self.embedding.map.n_features
    }

    /// The labels of the classes, ascending.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = i64> {
        self.classes.keys().copied()
    }

    /// The total weight of each class.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = f64> {
        self.classes.values().map(Class::weight)
    }

    /// A warning if the last drop, removal or merge left landmarks behind, or made a class inexact.
    pub fn warning(&self) -> Option<&str> {
        self.warning?.to_str().ok()
    }

    /// The most samples that a class keeps before it becomes a scatter. That is never below the
    /// `dimension` of a mapped sample, because so few samples take less room than their scatter.
    pub(super) fn most_kept(&self, dimension: usize) -> usize {
        let landmarks = self.legend.lineage.landmark_limit.unwrap_or(0);
        KEPT.max(dimension).max(landmarks)
    }

    pub(super) fn class(&self, label: i64) -> Result<&Class> {
        self.classes.get(&label).ok_or_else(|| match self.name(label) {
            Some(_) => {
                Error::Data(format!("no samples are enrolled with {}", self.legend.describe(label)))
            }
            None => Error::no_class(label),
        })
    }
}
