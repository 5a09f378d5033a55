//! Models in files. `docs/formats.md` describes the layout.

use super::report::{Report, Search, Stop};
use super::{dictionaries::Dictionaries, trained::Model, warning::Warning};
use crate::container::{Document, Parsed, ensure, read_file};
use crate::{data::MapHeader, error::Result, job::Call, settings::Settings};
use serde::{Deserialize, Serialize};
use std::path::Path;

const KIND: &str = "model";

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    map: MapHeader,
    settings: Settings,
    stop: Stop,
    gap: Option<f64>,
    warning: Option<Warning>,
    search: Option<Search>,
}

impl Model {
    /// Saves to a file, atomically: on any failure an old file is left whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.document()?.save(path.as_ref())
    }

    /// The bytes that `save` writes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.document()?.to_bytes()
    }

    /// Loads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&read_file(path.as_ref(), KIND)?)
    }

    pub(crate) fn document(&self) -> Result<Document<'_>> {
        let (Report { energy, change, stop, gap, warning }, settings) =
            (&self.report, self.settings);
        let map = MapHeader::new(&self.map, self.legend());
        let mut document = Document::new(
            KIND,
            &Header {
                map,
                settings,
                stop: *stop,
                gap: *gap,
                warning: *warning,
                search: self.search.clone(),
            },
        )?;
        let &Dictionaries { dimension, classes, atoms, depth, ref all } = &self.dictionaries;
        self.map.write(&mut document);
        document.push("labels", &[classes], &self.labels[..]);
        document.push("synthesis", &[classes, atoms, dimension], &all.synthesis[..]);
        document.push("analysis", &[classes, atoms, dimension], &all.analysis[..]);
        document.push("root", &[classes, atoms, depth], &all.root[..]);
        document.push("energy", &[energy.len()], &energy[..]);
        document.push("change", &[change.len()], &change[..]);
        document.finish()
    }

    /// Loads the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (file, call) = (Parsed::new(bytes, KIND)?, Call::new(&Default::default()));
        let Header { map, settings, stop, gap, warning, search } = file.header()?;
        let ((map, legend), labels) = (map.read(&file, call.job())?, file.labels()?);
        let (dimension, classes, atoms, depth) =
            (map.dimension(), labels.len(), settings.atoms, file.len_of("root", 2)?);
        ensure(
            classes >= 2 && map.n_features > 0 && (1..=atoms.min(dimension)).contains(&depth),
            "its sizes are out of range",
        )?;
        let sound =
            |search: &Search| search.chosen < search.candidates.len() && search.temperature > 0.0;
        ensure(search.as_ref().is_none_or(sound), "its search is inconsistent")?;

        let synthesis = file.tensor("synthesis", &[classes, atoms, dimension])?;
        let analysis = file.tensor("analysis", &[classes, atoms, dimension])?;
        let root = file.tensor("root", &[classes, atoms, depth])?;
        let history = |name| file.tensor(name, &[file.len_of("energy", 0)?])?.into_vec();
        let report =
            Report { energy: history("energy")?, change: history("change")?, stop, gap, warning };

        let mut dictionaries = Dictionaries::zeros([dimension, classes, atoms, depth], call.job())?;
        synthesis.copy_to(&mut dictionaries.all.synthesis)?;
        analysis.copy_to(&mut dictionaries.all.analysis)?;
        root.copy_to(&mut dictionaries.all.root)?;
        Ok(Self { search, legend, ..Self::new(map, labels, dictionaries, settings, report) })
    }
}
