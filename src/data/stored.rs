//! Feature maps and legends in files. `docs/formats.md` describes the layout.

use super::landmarks::Landmarks;
use super::metadata::Metadata;
use super::origin::{Origin, is_default};
use super::{feature_names::FeatureNames, features::FeatureMap, legend::Legend};
use super::{kernel::KernelFunction, scaling::Scaling, standardizer::Standardizer};
use crate::container::{Document, Parsed, ensure};
use crate::error::{Fault, Result};
use crate::settings::{Kernel, MAX_DEGREE};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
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
    origin: Origin,
    written_by: Option<String>,
}

impl MapHeader {
    pub fn new(map: &FeatureMap, legend: &Legend) -> Self {
        Self {
            features: map.n_features,
            normalize: map.scaling.normalize,
            bias: map.scaling.bias,
            kernel: map.function(),
            legend: legend.text().into(),
            retired: legend.retired,
            metadata: legend.metadata.entries().map(|(k, text)| (k.into(), text.into())).collect(),
            origin: legend.origin.clone(),
            written_by: Some(env!("CARGO_PKG_VERSION").into()),
        }
    }

    /// The map with this scaling and these landmarks.
    pub fn map(&self, scaling: Scaling, landmarks: Option<Landmarks>) -> FeatureMap {
        FeatureMap { n_features: self.features, scaling, landmarks: landmarks.map(Arc::new) }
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
        scaling.fill = file.optional("fill", p)?.map(Arc::from);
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
        (legend.retired, legend.features, legend.origin) =
            (self.retired, names, self.origin.clone());
        ensure(legend.origin.landmarks != Some(0), "its limit on landmarks is 0")?;
        legend.metadata = Metadata::from_file(&self.metadata, self.written_by.as_deref());
        legend.with_text(&self.legend).map_err(|error| Fault::Damaged.because(error))
    }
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
    /// Adds the scaling, which takes 8 bytes a value.
    pub fn write_scaling<'a>(&'a self, document: &mut Document<'a>) {
        if let Some(fill) = self.scaling.fill.as_deref() {
            document.push("fill", &[fill.len()], fill);
        }
        if let Some(Standardizer { center, factor }) = self.scaling.standardizer.as_deref() {
            document.push("center", &[center.len()], center);
            document.push("factor", &[factor.len()], factor);
        }
        if let Some(origin) = self.scaling.origin.as_deref() {
            document.push("origin", &[origin.len()], origin);
        }
    }
}
