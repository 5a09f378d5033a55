//! Files of samples in any format, as batches of rows.

mod array;
mod columns;
mod flags;
mod label_file;
mod layout;
mod libsvm;
mod lines;
mod mat;
mod npy;
mod number;
mod records;
mod source;
mod table;

pub use flags::{Flags, Wanted};
pub use number::is_missing;
pub use source::{Kind, Source};

use crate::labels::Labels;
use anyhow::{Context, Result, bail, ensure};
use dpl::Samples;
use flags::Format;
use lines::Lines;
use std::path::Path;

/// The values in one part of a stream: 64 MiB. Smaller parts take more memory in the end, since
/// each class keeps its samples until it has enough for a scatter.
const PART: usize = 1 << 23;

/// One format's samples, one at a time.
trait Reader {
    /// Fills a row of zeros with the next sample, and gives its line or number.
    fn read(&mut self, row: &mut [f64]) -> Result<Option<u64>>;

    /// Notes that sample's label.
    fn label(&self, _: &mut Labels) -> Result<usize> {
        bail!("an array has no labels: give them with --labels")
    }

    /// Whether the next sample has arrived.
    fn ready(&self) -> bool {
        true
    }

    /// What `read` counts.
    fn unit(&self) -> &'static str {
        "line"
    }
}

#[derive(Default)]
pub struct Shape {
    pub features: usize,
    /// Of the features, if the file has any.
    pub names: Vec<String>,
    samples: Option<usize>,
}

pub struct Batch {
    values: Vec<f64>,
    features: usize,
    /// Each sample's line, or its number in an array.
    pub lines: Vec<u64>,
    /// Each sample's position among [`Data::labels`], if they were wanted.
    pub labels: Vec<usize>,
}

impl Batch {
    pub fn samples(&self) -> dpl::Result<Samples<'_>> {
        Samples::rows(&self.values, self.features)
    }
}

pub struct Data {
    pub name: String,
    pub shape: Shape,
    /// The distinct labels so far.
    pub labels: Labels,
    /// The samples so far.
    pub count: usize,
    reader: Box<dyn Reader>,
    /// Labels that are kept apart from the samples.
    list: Option<Vec<usize>>,
    unlabelled: bool,
}

fn boxed((reader, shape): (impl Reader + 'static, Shape)) -> (Box<dyn Reader>, Shape) {
    (Box::new(reader), shape)
}

impl Data {
    pub fn open(path: &Path, flags: &Flags, wanted: Wanted) -> Result<Self> {
        Self::new(Source::open(path)?, path, flags, wanted)
    }

    /// From `path`, which is already open.
    pub fn new(source: Source, path: &Path, flags: &Flags, mut wanted: Wanted) -> Result<Self> {
        let (name, mut labels, unlabelled) =
            (source.name.clone(), Labels::default(), wanted.unlabelled);
        let file = flags.labels.as_ref().filter(|_| !unlabelled);
        let mut list = file.map(|file| label_file::read(file, flags, &mut labels)).transpose()?;
        wanted.unlabelled |= list.is_some();
        let (reader, shape) = match source.kind {
            Kind::Stored => bail!("{name} is a model or a gallery, where samples should be"),
            Kind::Npy => {
                flags.check(&name, Format::Npy)?;
                boxed(npy::samples(source, &wanted)?)
            }
            Kind::Mat => {
                flags.check(&name, Format::Mat)?;
                boxed(mat::samples(source, flags, &wanted, (&mut labels, &mut list))?)
            }
            Kind::Text => {
                let again = source.size.map(|_| path);
                let mut lines = Lines::open(source, flags)?;
                let head = lines.head(again.is_some() || wanted.tested.is_none() || !unlabelled)?;
                if libsvm::recognises(&head, flags) {
                    flags.check(&name, Format::Libsvm)?;
                    boxed(libsvm::Libsvm::open(lines, again, flags, &wanted)?)
                } else {
                    flags.check(&name, Format::Table)?;
                    boxed(table::Table::open(lines, &head, flags, &wanted)?)
                }
            }
        };
        let features = shape.features;
        if let Some(expected) = wanted.features.filter(|&n| n != features && features > 0) {
            bail!("{name} has {features} features, but needs {expected}");
        }
        ensure!(features > 0 || shape.samples.unwrap_or(0) == 0, "{name} has no features");
        Ok(Self { name, shape, labels, count: 0, reader, list, unlabelled })
    }

    /// What [`Batch::lines`] counts.
    pub fn unit(&self) -> &'static str {
        self.reader.unit()
    }

    /// Every sample. There is at least one.
    pub fn all(&mut self) -> Result<Batch> {
        let batch = self.take(self.shape.samples.unwrap_or(0), usize::MAX, true)?;
        self.refuse_empty().map(|()| batch)
    }

    pub fn refuse_empty(&self) -> Result<()> {
        ensure!(self.count > 0, "{} has no samples", self.name);
        Ok(())
    }

    /// The next samples, if any are left. Each may take `more` values of the caller's. Unless
    /// `patient`, only those that have arrived.
    pub fn part(&mut self, more: usize, patient: bool) -> Result<Option<Batch>> {
        let most = (PART / self.shape.features.saturating_add(more + 8)).max(1);
        let batch = self.take(0, most, patient)?;
        Ok((!batch.lines.is_empty()).then_some(batch))
    }

    fn take(&mut self, expected: usize, most: usize, patient: bool) -> Result<Batch> {
        let (p, name) = (self.shape.features, &self.name);
        let too_large =
            |n: usize| format!("{name}: {n} samples of {p} features do not fit in memory");
        // Pages that stay zero cost nothing, so the library can refuse a vast sparse file in time.
        let values = (expected + 1).checked_mul(p).and_then(|n| bytemuck::try_zeroed_vec(n).ok());
        let mut values: Vec<f64> = values.with_context(|| too_large(expected.max(1)))?;
        let (mut lines, mut labels) = (Vec::new(), Vec::new());
        while lines.len() < most && (patient || lines.is_empty() || self.reader.ready()) {
            let start = lines.len() * p;
            if values.len() == start {
                values.try_reserve(p).ok().with_context(|| too_large(lines.len() + 1))?;
                values.resize(start + p, 0.0);
            }
            let line = self.reader.read(&mut values[start..start + p])?;
            if let Some(list) = &self.list {
                let (listed, left) = (list.len(), line.is_some());
                let samples = if left { "more".into() } else { self.count.to_string() };
                ensure!(
                    left == (self.count < listed),
                    "there are {listed} labels, but {name} has {samples} samples"
                );
            }
            let Some(line) = line else { break };
            match &self.list {
                Some(list) => labels.push(list[self.count]),
                None if self.unlabelled => {}
                None => labels.push(self.reader.label(&mut self.labels)?),
            }
            lines.push(line);
            self.count += 1;
        }
        values.truncate(lines.len() * p);
        Ok(Batch { values, features: p, lines, labels })
    }
}
