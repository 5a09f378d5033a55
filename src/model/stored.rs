//! Models in files. `docs/formats.md` describes the layout.

use super::dictionaries::{Dictionaries, Pair};
use super::report::{Report, Search, Stop};
use super::small::{self, Small, SmallTensor};
use super::{
    calibration::Calibration, pairs::Pairs, trained::Model, trained::Witnesses, warning::Warning,
};
use crate::container::{Document, Parsed, ensure};
use crate::data::{FeatureMap, Landmarks, MapHeader, Points};
use crate::{error::Result, job::Call, job::Job, old, settings::Settings};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

pub(super) const KIND: &str = "model";
/// The recall of a class that had no sample held out.
const UNKNOWN: f32 = -1.0;

#[derive(Serialize, Deserialize)]
struct ModelHeader {
    #[serde(flatten)]
    map: MapHeader,
    settings: Settings,
    stop: Stop,
    gap: Option<f64>,
    warning: Option<Warning>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_warnings: Vec<Warning>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    run_length: Option<usize>,
    search: Option<Search>,
    temperature: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    witnesses: Option<Witnesses>,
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
        Self::read(&Parsed::open(path.as_ref(), KIND)?, Call::new(&Default::default()).job())
    }

    pub(crate) fn document(&self) -> Result<Document<'_>> {
        let Pairs::Full(all, _) = &*self.pairs else {
            let tensors = self.pairs.small().map(SmallTensor::all_of).transpose()?;
            return self.document_of(tensors.unwrap_or_default(), self.pairs.offsets());
        };
        let &Dictionaries { dimension, classes, atoms, depth, ref boosts, ref all, .. } = all;
        let mut document = self.begin(self.pairs.offsets())?;
        if let Some(points) = self.map.points() {
            document.push("landmarks", &[points.columns, points.rows], &points[..]);
        }
        document.push("synthesis", &[classes, atoms, dimension], &all.synthesis[..]);
        document.push("analysis", &[classes, atoms, dimension], &all.analysis[..]);
        document.push("root", &[classes, atoms, depth], &all.root[..]);
        if !boosts.is_empty() {
            document.push("boosts", &[classes], &boosts[..]);
        }
        self.end(document, Vec::new())
    }

    /// The file of a small model that has these tensors, and these offsets of its classes.
    pub(super) fn document_of<'a>(
        &'a self,
        mut tensors: Vec<SmallTensor<'a>>,
        offsets: &'a [f64],
    ) -> Result<Document<'a>> {
        // Wider numbers come first, so that every tensor is aligned.
        tensors.sort_by_key(|tensor| std::cmp::Reverse(tensor.width()));
        let narrow = tensors.split_off(tensors.partition_point(|tensor| tensor.width() >= 4));
        let mut document = self.begin(offsets)?;
        tensors.into_iter().for_each(|tensor| tensor.write(&mut document));
        self.end(document, narrow)
    }

    /// The header, and the 64-bit tensors that every model has.
    fn begin<'a>(&'a self, offsets: &'a [f64]) -> Result<Document<'a>> {
        let &Report { ref energy, ref change, stop, gap, warning, run_length, .. } = &self.report;
        let other_warnings = self.report.other_warnings.clone();
        let (settings, mut search) = (self.settings, self.search.clone());
        // A whole table of scores could take more of a size budget than the model does.
        if let Some(search) = search.as_mut().filter(|_| settings.max_bytes > 0) {
            search.candidates =
                vec![search.candidates.swap_remove(std::mem::take(&mut search.chosen))];
            search.fold_accuracies.clear();
        }
        let (header, temperature) = (MapHeader::new(&self.map, &self.legend), self.temperature());
        let witnesses = self.witnesses.clone();
        let header = ModelHeader {
            map: header,
            settings,
            stop,
            gap,
            warning,
            other_warnings,
            run_length,
            search,
            temperature,
            witnesses,
        };
        let mut document = Document::new(KIND, &header)?;
        document.push("labels", &[self.labels.len()], &self.labels[..]);
        document.push("energy", &[energy.len()], &energy[..]);
        document.push("change", &[change.len()], &change[..]);
        if !offsets.is_empty() {
            document.push("class_offsets", &[offsets.len()], offsets);
        }
        self.map.write_scaling(&mut document);
        Ok(document)
    }

    /// Adds the calibration, whose numbers have 32 bits, and then the tensors of narrower numbers.
    fn end<'a>(
        &'a self,
        mut document: Document<'a>,
        narrow: Vec<SmallTensor<'a>>,
    ) -> Result<Document<'a>> {
        if let Some(Calibration { typicalities, scales, .. }) = &self.calibration {
            document.push("typicalities", &[typicalities.len()], &typicalities[..]);
            if !scales.is_empty() {
                document.push("class_scales", &[scales.len()], &scales[..]);
            }
        }
        let (recalls, settings) = (&self.report.recalls, &self.settings);
        if !recalls.is_empty() && (settings.max_bytes == 0 || settings.recall.is_some()) {
            let values = Vec::from_iter(recalls.iter().map(|own| own.unwrap_or(UNKNOWN)));
            document.push("recalls", &[values.len()], values);
        }
        narrow.into_iter().for_each(|tensor| tensor.write(&mut document));
        self.legend.write(&mut document);
        document.finish()
    }

    /// `from_bytes` without a copy: a small model uses the bytes where they are, such as in flash
    /// memory or a mapped file. A full model is copied as usual.
    pub fn from_static(bytes: &'static [u8]) -> Result<Self> {
        let file = Parsed::new(bytes, KIND)?;
        let small = is_small(&file).then(|| small::open(bytes.into())).transpose()?;
        Self::read_around(&file, small, Call::new(&Default::default()).job())
    }

    /// Loads the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(&Parsed::new(bytes, KIND)?, Call::new(&Default::default()).job())
    }

    pub(super) fn read(file: &Parsed, job: Job) -> Result<Self> {
        let small = is_small(file).then(|| small::open(file.bytes()?.into())).transpose()?;
        Self::read_around(file, small, job)
    }

    /// Reads everything in a file except the numbers that the small model `small` uses in place.
    fn read_around(file: &Parsed, small: Option<Arc<Small>>, job: Job) -> Result<Self> {
        let ModelHeader {
            map,
            settings,
            stop,
            gap,
            warning,
            other_warnings,
            run_length,
            search,
            temperature,
            witnesses,
        } = file.header()?;
        let (mut legend, labels) = (map.read_legend(file)?, file.labels()?);
        legend.origin = old::origin(file)?.unwrap_or(legend.origin);
        let map = read_map(file, &map, small.as_ref(), job)?;
        ensure(!labels.is_empty() && map.n_features > 0, "its sizes are out of range")?;
        ensure(settings.is_sound(), "its settings are out of range")?;
        let sound =
            |search: &Search| search.chosen < search.candidates.len() && search.temperature > 0.0;
        ensure(search.as_ref().is_none_or(sound), "its search is inconsistent")?;

        let (mut temperature, mut typicalities) = (temperature, file.list("typicalities")?);
        let searched = search.as_ref().map(|search| search.temperature);
        old::convert_calibration(file, (&mut temperature, searched), &mut typicalities);
        let scales = file.optional("class_scales", labels.len())?.unwrap_or_default();
        let calibration =
            temperature.map(|temperature| Calibration { temperature, typicalities, scales });
        let sound = |c: &Calibration| c.temperature > 0.0 && c.typicalities.is_sorted();
        ensure(calibration.as_ref().is_none_or(sound), "its calibration is inconsistent")?;

        let history = |name| file.tensor(name, &[file.len_of("energy", 0)?])?.into_vec();
        let recalls = file.optional::<f32>("recalls", labels.len())?.unwrap_or_default();
        let report = Report {
            recalls: recalls.into_iter().map(|own| (own != UNKNOWN).then_some(own)).collect(),
            energy: history("energy")?,
            change: history("change")?,
            stop,
            gap,
            warning,
            other_warnings,
            run_length,
        };
        let pairs =
            Arc::new(read_pairs(file, small, [map.dimension(), labels.len()], &settings, job)?);
        Ok(Self { map, labels, pairs, settings, report, search, calibration, legend, witnesses })
    }
}

fn is_small(file: &Parsed) -> bool {
    file.len_of("filters", 0).is_ok()
}

fn read_map(
    file: &Parsed,
    header: &MapHeader,
    small: Option<&Arc<Small>>,
    job: Job,
) -> Result<FeatureMap> {
    let scaling = header.read_scaling(file)?;
    let Some(function) = header.function()? else { return Ok(header.map(scaling, None)) };
    let shape = [file.len_of("landmarks", 0)?, scaling.rows(header.features)];
    let agreed =
        small.is_none_or(|small| small.landmarks().is_some_and(|all| all.shape() == shape));
    ensure(shape[0] > 0 && agreed, "the kernel is out of range")?;
    let points = match small {
        Some(small) => Points::Rounded(small.clone()),
        None => Points::Double(file.block("landmarks", &shape, job)?),
    };
    Ok(header.map(scaling, Some(Landmarks::new(function, points))))
}

fn read_pairs(
    file: &Parsed,
    small: Option<Arc<Small>>,
    [dimension, classes]: [usize; 2],
    settings: &Settings,
    job: Job,
) -> Result<Pairs> {
    let sizes = "its sizes are out of range";
    if let Some(small) = small {
        let pairs = small.pairs();
        ensure((pairs.dimension(), pairs.classes()) == (dimension, classes), sizes)?;
        return ensure(pairs.codes() <= settings.atoms, sizes).map(|()| Pairs::Small(small));
    }
    let depth = file.len_of("root", 2)?;
    let atoms = if settings.rank > 0 { depth } else { settings.atoms };
    ensure((1..=settings.atoms.min(dimension)).contains(&depth) && settings.max_bytes == 0, sizes)?;
    let part = |name, rows| file.block(name, &[classes, atoms, rows], job);
    let (synthesis, analysis) = (part("synthesis", dimension)?, part("analysis", dimension)?);
    let all = Pair { synthesis, analysis, root: part("root", depth)? };
    let boosts = file.optional("boosts", classes)?.unwrap_or_default();
    ensure(boosts.iter().all(|boost| (0.0..=1.0).contains(boost)), "its boosts are out of range")?;
    let offsets = file.optional("class_offsets", classes)?.unwrap_or_default();
    let sound = offsets.iter().all(|offset| (0.0..=dpl_eval::MAX_CLASS_OFFSET).contains(offset));
    ensure(sound, "its classes' offsets are out of range")?;
    Ok(Pairs::Full(
        Dictionaries { dimension, classes, atoms, depth, all, offsets, boosts },
        Default::default(),
    ))
}
