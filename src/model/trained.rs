//! A trained classifier, and what can be read from it.

use super::dictionaries::{Dictionaries, Pair};
use super::report::{Report, Search};
use super::{calibration::Calibration, pairs::Pairs};
use crate::data::{FeatureMap, Legend, Reference, Samples};
use crate::error::{Error, Result};
use crate::linalg::{Matrix, View, owned};
use crate::options::{Options, Recipe};
use crate::settings::{Asked, Kernel, Mapping, Settings};
use std::sync::Arc;

/// A pair of dictionaries for each class, and the record of how they were found.
#[derive(Clone)]
pub struct Model {
    pub(crate) map: FeatureMap,
    pub(crate) labels: Vec<i64>,
    pub(super) pairs: Arc<Pairs>,
    pub(crate) settings: Settings,
    pub(crate) report: Report,
    pub(crate) search: Option<Search>,
    pub(crate) calibration: Option<Calibration>,
    pub(crate) legend: Legend,
    pub(crate) witnesses: Option<Witnesses>,
}

/// Hashes of a few of the samples that a model was trained on, by which `calibrate` recognises them.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Witnesses {
    /// The number of samples that they were drawn from.
    pub samples: usize,
    pub hashes: Vec<u32>,
}

impl Model {
    pub(crate) fn new(
        map: FeatureMap,
        labels: Vec<i64>,
        dictionaries: Dictionaries,
        settings: Settings,
        report: Report,
    ) -> Self {
        let pairs = Arc::new(Pairs::Full(dictionaries, Default::default()));
        let (search, calibration, legend, witnesses) = Default::default();
        Self { map, labels, pairs, settings, report, search, calibration, legend, witnesses }
    }

    /// The number of features that a sample has.
    pub fn n_features(&self) -> usize {
        self.map.n_features
    }

    /// The number of atoms in each class. With a rank or a size budget, that is the number of
    /// principal codes that were kept, and `settings().atoms` is the number that were trained.
    pub fn n_atoms(&self) -> usize {
        let Settings { atoms, rank, max_bytes, .. } = self.settings;
        if rank > 0 || max_bytes > 0 { self.pairs.depth() } else { atoms }
    }

    /// Whether it is a small model, which only classifies: one from [`Self::compact`], or one that
    /// was trained with a size budget.
    pub fn is_compact(&self) -> bool {
        self.pairs.small().is_some()
    }

    /// The bits in each number of the dictionaries: 64, 32, 16 or 8.
    pub fn bits(&self) -> u32 {
        self.pairs.small().map_or(64, |small| 8 * small.pairs().element().size() as u32)
    }

    /// The labels of the classes, ascending.
    pub fn labels(&self) -> &[i64] {
        &self.labels
    }

    /// The text that says what the labels stand for.
    pub fn legend(&self) -> &str {
        self.legend.text()
    }

    /// The name of a class, if it has one.
    pub fn name(&self, label: i64) -> Option<&str> {
        self.legend.name(label)
    }

    /// The label of the class with this name. A class without a name is found by its label in
    /// decimal.
    pub fn label_of(&self, name: &str) -> Option<i64> {
        self.legend.label_of(&self.labels, name).filter(|&label| self.index_of(label).is_ok())
    }

    pub(crate) fn index_of(&self, label: i64) -> Result<usize> {
        self.labels.binary_search(&label).map_err(|_| Error::no_class(label))
    }

    /// The name of each feature, if they were given.
    pub fn feature_names(&self) -> Vec<&str> {
        self.legend.features.texts()
    }

    /// Options for training more models like this one. They hold its settings and its names, and a
    /// linear model's fitted scaling, but never its landmarks. A gallery that is started with them
    /// also knows which settings were asked for, and which the library chose.
    pub fn options(&self) -> Options {
        let (origin, mut legend) = (&self.legend.origin, self.legend.clone());
        let map = Mapping { landmarks: origin.landmarks, ..self.map.mapping() };
        let recipe = Recipe::of(Asked::of(&self.settings, map), origin, self.calibration.is_some());
        let scaling = self.map.landmarks.is_none().then(|| Reference::Fitted(self.map.clone()));
        legend.retired = legend.retired.max(self.labels.last().copied());
        Options { reference: scaling.map(Arc::new), legend, ..Options::following(recipe) }
    }

    /// Checks that the samples' features, and any names that the options give them, are ours.
    pub(crate) fn check_features(&self, x: &Samples, options: &Options) -> Result<()> {
        self.map.check_features("the model", x)?;
        self.legend.features.agreed("the model", &options.legend.features).map(drop)
    }

    /// The solver's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How training converged.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The cross-validation that chose the settings, if there was one.
    pub fn search(&self) -> Option<&Search> {
        self.search.as_ref()
    }

    /// θ of equation (35), if the model is calibrated.
    pub fn temperature(&self) -> Option<f64> {
        self.calibration.as_ref().map(|calibration| calibration.temperature)
    }

    /// The number n of held-out samples behind `familiarity`, which is never below 1 / (n + 1).
    pub fn calibration_samples(&self) -> usize {
        self.calibration.as_ref().map_or(0, |calibration| calibration.typicalities.len())
    }

    /// Whether a feature that is NaN takes its mean in the training samples.
    pub fn fill_missing(&self) -> bool {
        self.fill_values().is_some()
    }

    /// Those means, if it does.
    pub fn fill_values(&self) -> Option<&[f64]> {
        self.map.scaling.fill.as_deref()
    }

    /// Whether each feature is centred and divided by its spread.
    pub fn standardize(&self) -> bool {
        self.map.scaling.standardizer.is_some()
    }

    /// Whether samples are scaled to unit length.
    pub fn normalize(&self) -> bool {
        self.map.scaling.normalize
    }

    /// The value of the constant feature, or 0 for none.
    pub fn bias(&self) -> f64 {
        self.map.scaling.bias
    }

    /// The kernel.
    pub fn kernel(&self) -> Kernel {
        self.map.function().map_or(Kernel::Linear, |k| k.kind)
    }

    /// The kernel's width, unless it is linear.
    pub fn width(&self) -> Option<f64> {
        self.map.function().map(|k| k.width)
    }

    /// The kernel's degree, if it is polynomial.
    pub fn degree(&self) -> Option<usize> {
        self.map.function().filter(|k| k.kind == Kernel::Polynomial).map(|k| k.degree)
    }

    /// The number of landmarks kept, or 0 for a linear model.
    pub fn n_landmarks(&self) -> usize {
        self.map.function().map_or(0, |_| self.map.dimension())
    }

    /// The fewest samples that each landmark is the mean of, unless the model is linear or its
    /// landmarks were given.
    pub fn samples_per_landmark(&self) -> Option<usize> {
        self.map.function()?.samples_per_landmark
    }

    /// D_k, p×m. A bias adds a last row.
    pub fn synthesis(&self, class_index: usize) -> Result<Matrix> {
        owned(self.pair(class_index)?.synthesis)
    }

    /// P_k, m×p. A bias adds a last column.
    pub fn analysis(&self, class_index: usize) -> Result<Matrix> {
        owned(self.pair(class_index)?.analysis.transpose())
    }

    pub(super) fn pair(&self, k: usize) -> Result<Pair<View<'_>>> {
        if self.map.landmarks.is_some() {
            return Err(Error::Unsupported(
                "a kernel model has no dictionaries in the space of the features",
            ));
        }
        let classes = self.labels.len();
        if k >= classes {
            return Err(Error::Argument(format!(
                "class_index is {k}, but the model has {classes} classes"
            )));
        }
        Ok(self.pairs.dictionaries()?.pair(k))
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Model")
            .field("labels", &self.labels)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
