//! Feature maps and legends in files. `docs/formats.md` describes the layout.

use super::landmarks::{Landmarks, Points, Source};
use super::{feature_names::FeatureNames, features::FeatureMap, legend::Legend};
use super::{kernel::KernelFunction, scaling::Scaling, standardizer::Standardizer};
use crate::container::{Document, Parsed, ensure};
use crate::error::{Error, Fault, Result};
use crate::job::Job;
use crate::settings::{Kernel, MAX_DEGREE};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub struct MapHeader {
    features: usize,
    normalize: bool,
    bias: f64,
    kernel: Option<KernelFunction>,
    legend: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    retired: Option<i64>,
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
        }
    }

    /// The map, with its landmarks read from `file`, and the legend.
    pub fn read(&self, file: &Parsed, job: Job) -> Result<(FeatureMap, Legend)> {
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
        let landmarks = self.kernel.map(|k| {
            let valid = k.kind != Kernel::Linear
                && k.width > 0.0
                && k.spread > 0.0
                && (1..=MAX_DEGREE).contains(&k.degree);
            let (count, rows) = (file.len_of("landmarks", 0)?, scaling.rows(self.features));
            ensure(valid && count > 0 && self.features > 0, "the kernel is out of range")?;
            let points = match file.has::<f32>("landmarks") {
                true => Points::Single(file.block("landmarks", &[count, rows], job)?),
                false => Points::Double(file.block("landmarks", &[count, rows], job)?),
            };
            Ok::<_, Error>(Arc::new(Landmarks::new(k, points)))
        });
        let landmarks = landmarks.transpose()?;
        let sources = read_sources(file, landmarks.as_ref().map_or(0, |all| all.count()))?;
        Ok((FeatureMap { n_features: p, scaling, landmarks, sources }, self.read_legend(file)?))
    }

    fn read_legend(&self, file: &Parsed) -> Result<Legend> {
        let text = String::from_utf8(file.list("feature_names")?);
        let text = text.map_err(|error| Fault::Damaged.because(error))?;
        let names = FeatureNames::new(&Vec::from_iter(text.split_terminator('\0')))?;
        let fitting = names.check_count(self.features).is_ok();
        ensure(fitting, "its feature names do not match its features")?;
        let mut legend = Legend::default();
        (legend.retired, legend.features) = (self.retired, names);
        legend.with_text(&self.legend).map_err(|error| Fault::Damaged.because(error))
    }
}

fn read_sources(file: &Parsed, count: usize) -> Result<Vec<Source>> {
    let mut sources = Source::all((0..count).map(|_| None));
    let places = file.optional::<i64>("places", count)?.unwrap_or_default();
    ensure(places.is_sorted_by(|a, b| a < b), "its landmarks' places do not ascend")?;
    sources.iter_mut().zip(places).for_each(|(source, place)| source.place = place);
    let Ok(owned) = file.len_of("owners", 0) else { return Ok(sources) };
    for pair in file.tensor::<i64>("owners", &[owned, 2])?.into_vec()?.chunks(2) {
        ensure((0..count as i64).contains(&pair[0]), "it lists a landmark that it lacks")?;
        sources[pair[0] as usize].owner = Some(pair[1]);
    }
    Ok(sources)
}

impl Legend {
    /// Its bytes come after every number, so that those stay aligned.
    pub fn write(&self, document: &mut Document) {
        let bytes = self.features.0.iter().flat_map(|name| name.as_bytes_with_nul());
        let bytes = Vec::from_iter(bytes.copied());
        if !bytes.is_empty() {
            document.push("feature_names", &[bytes.len()], bytes);
        }
    }
}

impl FeatureMap {
    pub fn write<'a>(&'a self, document: &mut Document<'a>) {
        if let Some(Standardizer { center, factor }) = self.scaling.standardizer.as_deref() {
            document.push("center", &[center.len()], center);
            document.push("factor", &[factor.len()], factor);
        }
        if let Some(origin) = self.scaling.origin.as_deref() {
            document.push("origin", &[origin.len()], origin);
        }
        let shape = [self.dimension(), self.scaling.rows(self.n_features)];
        match self.landmarks.as_ref().map(|landmarks| &landmarks.points) {
            Some(Points::Double(points)) => {
                document.push("landmarks", &shape, &points[..]);
                write_sources(&self.sources, document);
            }
            Some(Points::Single(points)) => document.push("landmarks", &shape, &points[..]),
            None => {}
        }
    }
}

fn write_sources(sources: &[Source], document: &mut Document) {
    let numbered = || sources.iter().zip(0..);
    if numbered().any(|(source, at)| source.place != at) {
        let places = Vec::from_iter(sources.iter().map(|source| source.place));
        document.push("places", &[places.len()], places);
    }
    let owners = Vec::from_iter(numbered().filter_map(|(source, at)| Some([at, source.owner?])));
    if !owners.is_empty() {
        document.push("owners", &[owners.len(), 2], owners.concat());
    }
}
