//! Statistics in files. `docs/formats.md` describes the layout.

use super::{class::Class, gathered::Statistics};
use crate::container::{Document, Parsed, Tensor, ensure};
use crate::data::{Embedding, MapHeader};
use crate::job::{Call, Job, memory};
use crate::linalg::{Block, Cholesky, Dense, View, claim_workspace};
use crate::{error::Result, settings::Settings};
use serde::{Deserialize, Serialize};
use std::{path::Path, sync::Arc};

const KIND: &str = "statistics";

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    map: MapHeader,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings: Option<Settings>,
}

/// The length of a packed triangle.
fn triangle(n: usize) -> usize {
    n.saturating_mul(n + 1) / 2
}

/// The lower triangle, column after column.
fn pack(lower: View, out: &mut Vec<f64>) -> Result<()> {
    let n = lower.nrows();
    memory::reserve(out, triangle(n))?;
    (0..n).for_each(|j| out.extend(lower.get(j.., j).iter()));
    Ok(())
}

fn unpack(packed: &mut Tensor<f64>, n: usize, job: Job) -> Result<Block> {
    let mut square = Block::zeros(n, n, job)?;
    for (j, column) in square.chunks_mut(n).enumerate() {
        packed.read(&mut column[j..])?;
    }
    Ok(square)
}

impl Statistics {
    /// Saves to a file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.document()?.save(path.as_ref())
    }

    /// The bytes that `save` writes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.document()?.to_bytes()
    }

    /// Loads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Parsed::open(path.as_ref(), KIND)?)
    }

    pub(crate) fn document(&self) -> Result<Document<'_>> {
        let Embedding { map, whitening } = &self.embedding;
        let (dimension, call) = (map.dimension(), Call::new(&Default::default()));
        claim_workspace()?;
        let (mut counts, mut samples, mut scatters) = (Vec::new(), Vec::new(), Vec::new());
        for class in self.classes.values() {
            if let Some(scatter) = class.total_scatter(call.job())? {
                counts.push(0);
                pack(scatter.v(), &mut scatters)?;
            } else {
                counts.push((class.samples.len() / dimension) as i64);
                memory::reserve(&mut samples, class.samples.len())?;
                samples.extend_from_slice(&class.samples);
            }
        }
        let (classes, large) = (counts.len(), counts.iter().filter(|&&count| count == 0).count());
        let mut document = Document::new(
            KIND,
            &Header { map: MapHeader::new(map, &self.legend), settings: self.settings },
        )?;
        map.write(&mut document);
        if let Some(factor) = whitening {
            let mut packed = Vec::new();
            pack(factor.lower(), &mut packed)?;
            document.push("whitening", &[packed.len()], packed);
        }
        document.push("labels", &[classes], self.labels().collect::<Vec<_>>());
        document.push("weights", &[classes], self.weights().collect::<Vec<_>>());
        document.push("counts", &[classes], counts);
        document.push("samples", &[samples.len() / dimension.max(1), dimension], samples);
        document.push("scatters", &[large, triangle(dimension)], scatters);
        self.legend.write(&mut document);
        document.finish()
    }

    /// Loads the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(&Parsed::new(bytes, KIND)?)
    }

    fn read(file: &Parsed) -> Result<Self> {
        let call = Call::new(&Default::default());
        let Header { map, settings } = file.header()?;
        ensure(settings.as_ref().is_none_or(Settings::is_sound), "its settings are out of range")?;
        let (map, legend) = map.read(file, call.job())?;
        ensure(map.points().is_some() == map.landmarks.is_some(), "its landmarks are rounded")?;
        let (labels, dimension) = (file.labels()?, map.dimension());
        let weights = file.tensor::<f64>("weights", &[labels.len()])?.into_vec()?;
        let counts = file.tensor::<i64>("counts", &[labels.len()])?.into_vec()?;
        ensure(labels.is_empty() || map.n_features > 0, "there are classes but no features")?;
        ensure(weights.iter().all(|&weight| weight > 0.0), "a class has no weight")?;
        ensure(
            counts.iter().all(|&count| (0..=dimension as i64).contains(&count)),
            "a sample count is out of range",
        )?;

        let kept = counts.iter().fold(0, |sum: usize, &count| sum.saturating_add(count as usize));
        let large = counts.iter().filter(|&&count| count == 0).count();
        let mut samples = file.tensor::<f64>("samples", &[kept, dimension])?;
        let mut scatters = file.tensor::<f64>("scatters", &[large, triangle(dimension)])?;
        let mut classes = std::collections::BTreeMap::new();
        for ((label, weight), count) in labels.into_iter().zip(weights).zip(counts) {
            let samples = samples.next_vec(count as usize * dimension)?;
            let scatter =
                (count == 0).then(|| unpack(&mut scatters, dimension, call.job())).transpose()?;
            let sound = scatter.iter().flat_map(Block::diagonal).all(|value| value >= 0.0);
            ensure(sound, "a scatter has a negative diagonal")?;
            classes.insert(label, Class { weight, scatter, samples });
        }
        let mut whitening = None;
        if map.landmarks.is_some() {
            let mut packed = file.tensor::<f64>("whitening", &[triangle(dimension)])?;
            let lower = unpack(&mut packed, dimension, call.job())?;
            ensure(lower.diagonal().all(|pivot| pivot > 0.0), "the whitening factor is singular")?;
            whitening = Some(Arc::new(Cholesky(lower)));
        }
        let mut embedding = Embedding { map, whitening };
        // Format 1 does not say whose the landmarks are.
        if file.version == 1 && embedding.whitening.is_some() {
            let owners =
                classes.iter().flat_map(|(&l, class)| vec![l; class.samples.len() / dimension]);
            let samples = file.block("samples", &[kept, dimension], call.job())?;
            claim_workspace()?;
            embedding.claim_mapped(samples.v(), &Vec::from_iter(owners), call.job())?;
        }
        Ok(Self { embedding, classes, legend, settings })
    }
}
