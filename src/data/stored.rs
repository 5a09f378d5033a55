//! Feature maps and legends in files. `docs/formats.md` describes the layout.

use super::landmarks::{Landmarks, Source};
use super::lineage::{Lineage, is_default};
use super::metadata::Metadata;
use super::{feature_names::FeatureNames, features::FeatureMap, legend::Legend};
use super::{kernel::KernelFunction, scaling::Scaling, standardizer::Standardizer};
use crate::container::{Document, Parsed, ensure};
use crate::error::{Fault, Result};
use crate::settings::{Kernel, MAX_DEGREE};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The header fields that models and galleries share.
#[derive(Serialize, Deserialize)]
pub struct MapHeader {
    pub features: usize,
    normalize: bool,
    bias: f64,
    kernel: Option<KernelFunction>,
    legend: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    retired: Option<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    metadata: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    lineage: Lineage,
    written_by: Option<String>,
}

impl MapHeader {
    pub fn new(map: &FeatureMap, legend: &Legend) -> Self {
        let landmark_limit = map.function().and(legend.lineage.landmark_limit);
        Self {
            features: map.n_features,
            normalize: map.scaling.normalize,
            bias: map.scaling.bias,
            kernel: map.function(),
            legend: legend.text().into(),
            retired: legend.retired,
            metadata: legend.metadata.entries().map(|(k, text)| (k.into(), text.into())).collect(),
            lineage: Lineage { outcome: None, landmark_limit, ..legend.lineage },
            written_by: Some(env!("CARGO_PKG_VERSION").into()),
        }
    }

    /// The map with this scaling and these landmarks, whose sources it reads.
    pub fn map(
        &self,
        file: &Parsed,
        scaling: Scaling,
        landmarks: Option<Landmarks>,
    ) -> Result<FeatureMap> {
        let sources = read_sources(file, landmarks.as_ref().map_or(0, Landmarks::count))?;
        let landmarks = landmarks.map(Arc::new);
        Ok(FeatureMap { n_features: self.features, scaling, landmarks, sources })
    }

    pub fn read_scaling(&self, file: &Parsed) -> Result<Scaling> {
        ensure(
            self.bias >= 0.0 && self.features < isize::MAX as usize,
            "the bias or the feature count is out of range",
        )?;
        let (p, normalize) = (self.features, self.normalize);
        let mut scaling = Scaling { normalize, bias: self.bias, ..Scaling::default() };
        if let Some(center) = file.optional("center", p)? {
            let factor = file.tensor("factor", &[p])?.into_vec()?;
            scaling.standardizer = Some(Arc::new(Standardizer { center, factor }));
        }
        scaling.origin = file.optional("origin", scaling.rows(p))?.map(Arc::from);
        Ok(scaling)
    }

    pub fn function(&self) -> Result<Option<KernelFunction>> {
        let valid = |k: KernelFunction| {
            k.kind != Kernel::Linear
                && k.width > 0.0
                && k.spread > 0.0
                && (1..=MAX_DEGREE).contains(&k.degree)
                && k.samples_per_landmark != Some(0)
                && self.features > 0
        };
        ensure(self.kernel.is_none_or(valid), "the kernel is out of range").map(|()| self.kernel)
    }

    pub fn read_legend(&self, file: &Parsed) -> Result<Legend> {
        let text = String::from_utf8(file.list("feature_names")?);
        let text = text.map_err(|error| Fault::Damaged.because(error))?;
        let names = FeatureNames::new(&Vec::from_iter(text.split_terminator('\0')))?;
        let fitting = names.check_count(self.features).is_ok();
        ensure(fitting, "its feature names do not match its features")?;
        let mut legend = Legend::default();
        (legend.retired, legend.features, legend.lineage) = (self.retired, names, self.lineage);
        legend.metadata = Metadata::from_file(&self.metadata, self.written_by.as_deref());
        legend.with_text(&self.legend).map_err(|error| Fault::Damaged.because(error))
    }
}

fn read_sources(file: &Parsed, count: usize) -> Result<Vec<Source>> {
    let mut sources = Source::all((0..count).map(|_| None));
    let places = file.optional::<i64>("places", count)?.unwrap_or_default();
    let distinct = BTreeSet::from_iter(&places).len() == places.len();
    let sound = distinct && places.iter().all(|place| (0..1 << 48).contains(place));
    ensure(sound, "its landmarks' places repeat or are out of range")?;
    sources.iter_mut().zip(places).for_each(|(source, place)| source.place = place);
    for [at, owner] in file.table::<i64, 2>("owners")? {
        ensure((0..count as i64).contains(&at), "it lists a landmark that it lacks")?;
        sources[at as usize].owner = Some(owner);
    }
    Ok(sources)
}

impl Legend {
    /// Adds the feature names to a file. Call it last, so that every number stays aligned.
    pub fn write(&self, document: &mut Document) {
        let bytes = self.features.0.iter().flat_map(|name| name.as_bytes_with_nul());
        let bytes = Vec::from_iter(bytes.copied());
        if !bytes.is_empty() {
            document.push("feature_names", &[bytes.len()], bytes);
        }
    }
}

impl FeatureMap {
    /// Adds the scaling, and where each landmark came from. All of these take 8 bytes a value.
    pub fn write_without_points<'a>(&'a self, document: &mut Document<'a>) {
        if let Some(Standardizer { center, factor }) = self.scaling.standardizer.as_deref() {
            document.push("center", &[center.len()], center);
            document.push("factor", &[factor.len()], factor);
        }
        if let Some(origin) = self.scaling.origin.as_deref() {
            document.push("origin", &[origin.len()], origin);
        }
        if self.has_places() {
            let places = Vec::from_iter(self.sources.iter().map(|source| source.place));
            document.push("places", &[places.len()], places);
        }
        let owners =
            self.sources.iter().zip(0..).filter_map(|(source, at)| Some([at, source.owner?]));
        document.push_table("owners", owners.collect());
    }

    /// The most bytes that `write_without_points` spends on one landmark.
    pub fn source_bytes(&self) -> u64 {
        let has_owners = self.sources.iter().any(|source| source.owner.is_some());
        8 * u64::from(self.has_places()) + 16 * u64::from(has_owners)
    }

    fn has_places(&self) -> bool {
        self.sources.iter().zip(0..).any(|(source, at)| source.place != at)
    }
}
