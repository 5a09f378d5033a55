//! A gallery's file. `docs/formats.md` describes the layout.

use super::handle::Statistics;
use crate::container::{Document, Parsed, ensure};
use crate::data::{
    FeatureMap, Landmarks, MapHeader, Points, Reference, Samples, Scaling, is_default,
};
use crate::job::{Call, Job, Stage};
use crate::linalg::Matrix;
use crate::options::{Options, Recipe};
use crate::statistics::{Holdings, check_stored, read_stream, read_table};
use crate::{error::Result, old, settings::Asked};
use serde::{Deserialize, Serialize};
use std::{path::Path, sync::Arc};

const KIND: &str = "statistics";

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    map: MapHeader,
    recipe: Recipe,
    #[serde(skip_serializing_if = "Option::is_none")]
    keep_bytes: Option<u64>,
    /// What a stream chose. A gallery has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    stream: Option<Asked>,
    /// Whether a gallery has an earlier model's scaling.
    #[serde(default, skip_serializing_if = "is_default")]
    scaled: bool,
}

impl Statistics {
    /// Saves to a file, atomically. The file holds the samples, so guard it as you guard them.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &Options::default())
    }

    /// [`Self::save`] with the options' threads, memory limit and progress callback.
    pub fn save_with(&self, path: impl AsRef<Path>, options: &Options) -> Result<()> {
        self.document()?.save_for(path.as_ref(), &Call::new(&options.controls))
    }

    /// The bytes that `save` writes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.document()?.to_bytes()
    }

    /// Loads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &Options::default())
    }

    /// [`Self::load`] with the options' threads, memory limit and progress callback.
    pub fn load_with(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Call::new(&options.controls).stage(Stage::Loading, |job| {
            Self::read(&Parsed::open_for(path.as_ref(), KIND, Some(job))?, job.part(0.5, 0.5))
        })
    }

    /// Loads the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(&Parsed::new(bytes, KIND)?, Call::new(&Default::default()).job())
    }

    /// The file, ready to be written. No sample or scatter is copied until it is.
    pub(crate) fn document(&self) -> Result<Document<'_>> {
        let Holdings { n_features, recipe, keep_bytes, ref legend, .. } = self.held;
        let (reference, stream) = (self.held.reference.as_deref(), self.stream());
        let fitted = reference.and_then(Reference::map);
        let map = stream.map(|own| &own.embedding.map).or(fitted);
        let bare = FeatureMap::linear(n_features, Scaling::default());
        let header = Header {
            map: MapHeader::new(map.unwrap_or(&bare), legend),
            recipe,
            keep_bytes,
            stream: stream.map(|own| own.chosen),
            scaled: fitted.is_some(),
        };
        let mut document = Document::new(KIND, &header)?;
        map.into_iter().for_each(|map| map.write_scaling(&mut document));
        stream.into_iter().for_each(|stream| stream.write(&mut document));
        if let Some(given) = reference.and_then(Reference::samples) {
            document.push("given_landmarks", &[given.ncols(), given.nrows()], given.as_slice());
        }
        self.held.table.write(n_features, &mut document);
        legend.write(&mut document);
        document.finish()
    }

    fn read(file: &Parsed, job: Job) -> Result<Self> {
        let held = old::gallery(file, job)?.map_or_else(|| read_holdings(file, job), Ok)?;
        Ok(Self { held, ..Self::default() })
    }
}

fn read_holdings(file: &Parsed, job: Job) -> Result<Holdings> {
    let Header { map: header, recipe, keep_bytes, stream, scaled } = file.header()?;
    let sound = [recipe.asked, recipe.settings()].iter().chain(&stream).all(Asked::is_sound);
    ensure(sound, "its settings are out of range")?;
    let (p, scaling, mut reference) = (header.features, header.read_scaling(file)?, None);
    if let Ok(count) = file.len_of("given_landmarks", 0) {
        ensure(count.min(p) > 0, "its landmarks are empty")?;
        let values = file.tensor("given_landmarks", &[count, p])?.unchecked().into_vec()?;
        let given = Matrix::from_vec(p, count, values);
        check_stored(&Samples::columns(&given), job)?;
        reference = Some(Reference::Samples(given));
    } else if scaled && stream.is_none() {
        reference = Some(Reference::Fitted(header.map(scaling.clone(), None)));
    }
    let stream = stream.map(|chosen| {
        let landmarks = header.function()?.map(|function| {
            let shape = [file.len_of("landmarks", 0)?, scaling.rows(p)];
            let points = file.block("landmarks", &shape, job);
            points.map(|points| Landmarks::new(function, Points::Double(points)))
        });
        let landmarks = landmarks.transpose()?;
        read_stream(file, (header.map(scaling, landmarks), chosen), &|_| true, job)
    });
    Ok(Holdings {
        n_features: p,
        table: read_table(file, p, job)?,
        stream: stream.transpose()?,
        recipe,
        reference: reference.map(Arc::new),
        keep_bytes,
        legend: header.read_legend(file)?,
    })
}
