//! How a gallery is started, and what can be asked of it.

use crate::data::Legend;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::statistics::{Holdings, Stream};
use std::ffi::CStr;

/// A gallery: the samples added so far, with their weights, groups and names, and the settings that
/// were asked for. Models can be trained from it at any time.
///
/// When its samples pass [`Options::set_keep_bytes`], it becomes a stream: a fixed feature map and a
/// summary of each class, which stops growing however many samples follow.
#[derive(Default)]
pub struct Statistics {
    pub(crate) held: Holdings,
    /// The names of classes that have no samples here: an earlier model's, and those that were
    /// emptied. If such a class is added, it gets its label and its name. They are never saved.
    pub(super) absent: Legend,
    pub(crate) warning: Option<&'static CStr>,
}

impl Statistics {
    /// An empty gallery, which remembers the options' settings, names and metadata. Given
    /// [`crate::Model::options`], it remembers what was asked of that model and what was chosen.
    pub fn new(options: &Options) -> Result<Self> {
        let reference = options.reference.clone();
        let n_features = reference.as_deref().map_or(0, |own| own.n_features());
        options.legend.features.check_count(n_features)?;
        let (recipe, legend, keep_bytes) =
            (options.recipe(), options.legend_of(|_| false), options.keep_bytes);
        let held =
            Holdings { n_features, recipe, reference, keep_bytes, legend, ..Holdings::default() };
        let absent =
            if options.earlier.is_some() { options.legend.clone() } else { Legend::default() };
        Ok(Self { held, absent, warning: None })
    }

    /// A gallery with the same settings and no samples. That of a stream is a stream with the same
    /// feature map, so all that are filled from such copies can be merged.
    pub fn empty_copy(&self) -> Self {
        let Holdings { n_features, recipe, keep_bytes, ref reference, ref legend, .. } = self.held;
        let stream = self.stream().map(|own| Stream::new(own.embedding.clone(), own.chosen));
        let owners = stream.as_ref().map(Stream::known_labels).unwrap_or_default();
        let (reference, mut own) =
            (reference.clone(), legend.only(|label| owners.contains(&label)));
        own.retired = own.retired.max(self.labels().last());
        let table = Default::default();
        let held =
            Holdings { n_features, table, stream, recipe, reference, keep_bytes, legend: own };
        Self { held, absent: legend.clone(), warning: None }
    }

    /// The number of features, or 0 until it is known.
    pub fn n_features(&self) -> usize {
        self.held.n_features
    }

    /// The labels of the classes, ascending.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = i64> {
        self.held.sizes().keys().copied()
    }

    /// The total weight of each class.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = f64> {
        self.held.sizes().values().copied()
    }

    /// Whether its samples may have gaps, which its models fill.
    pub fn fill_missing(&self) -> bool {
        let asked = || self.held.recipe.asked.map.fill_missing();
        self.stream().map_or_else(asked, |own| own.embedding.map.scaling.fill.is_some())
    }

    /// Whether it has become a stream.
    pub fn is_stream(&self) -> bool {
        self.held.stream.is_some()
    }

    /// A warning if the last change turned the gallery into a stream.
    pub fn warning(&self) -> Option<&str> {
        self.warning?.to_str().ok()
    }

    pub(super) fn stream(&self) -> Option<&Stream> {
        self.held.stream.as_ref()
    }

    pub(super) fn has_class(&self, label: i64) -> bool {
        self.held.sizes().contains_key(&label)
    }

    pub(super) fn check_class(&self, label: i64) -> Result<()> {
        match self.name(label) {
            _ if self.has_class(label) => Ok(()),
            Some(_) => Err(Error::Data(format!(
                "no samples are enrolled with {}",
                self.held.legend.describe(label)
            ))),
            None => Err(Error::no_class(label)),
        }
    }

    /// Refuses a job that needs samples, if this is a stream.
    pub(super) fn check_samples(&self, job: &str) -> Result<()> {
        if !self.is_stream() {
            return Ok(());
        }
        Err(Error::Data(format!(
            "{job} needs the samples themselves, but this is a stream, which holds only a summary of each class: its samples passed keep_bytes, or an earlier release had reduced some of them to a scatter matrix"
        )))
    }
}
