//! Tables of samples and streams in files. `docs/formats.md` describes the layout.

use super::table::{SampleTable, SampleValues};
use super::{class::ClassSummary, stream::Stream};
use crate::container::{Document, Parsed, Sink, Tensor, ensure};
use crate::data::{Embedding, FeatureMap, Limit, Samples};
use crate::error::{Error, Fault, Result};
use crate::linalg::{Block, Cholesky, Dense, claim_workspace};
use crate::{job::Job, settings::Asked};
use std::{collections::BTreeMap, sync::Arc};

/// The length of a packed triangle.
fn triangle(n: usize) -> usize {
    n.saturating_mul(n + 1) / 2
}

/// Writes the lower triangle of a square, column after column.
fn pack(square: &Block, sink: &mut Sink<f64>) -> Result<()> {
    (0..square.rows).try_for_each(|j| sink(&square.col(j)[j..]))
}

fn unpack(packed: &mut Tensor<f64>, n: usize, job: Job) -> Result<Block> {
    let mut square = Block::zeros(n, n, job)?;
    for (j, column) in square.chunks_mut(n.max(1)).enumerate() {
        packed.read(&mut column[j..])?;
    }
    Ok(square)
}

/// The position and the value of each entry that is not `None`.
fn listed(entries: &[Option<i64>]) -> Vec<[i64; 2]> {
    entries.iter().zip(0..).filter_map(|(entry, at)| Some([at, (*entry)?])).collect()
}

/// Reads `count` entries that were written as `listed`.
fn read_listed(file: &Parsed, name: &str, count: usize) -> Result<Vec<Option<i64>>> {
    let mut entries = vec![None; count];
    for [at, value] in file.table::<i64, 2>(name)? {
        ensure((0..count as i64).contains(&at), "it lists a sample or a landmark that it lacks")?;
        entries[at as usize] = Some(value);
    }
    Ok(entries)
}

impl SampleTable {
    /// Adds the table to a file. Call it after all that has 8 bytes a value.
    pub fn write<'a>(&'a self, p: usize, document: &mut Document<'a>) {
        let n = self.labels.len();
        document.push_later("sample_labels", &[n], |sink, _| sink(&self.labels));
        document.push_later("sample_weights", &[n], |sink, _| sink(&self.weights));
        document.push_table("sample_groups", listed(&self.groups));
        match &self.values {
            SampleValues::Single(values) => document.push("sample_values", &[n, p], &values[..]),
            SampleValues::Double(values) => document.push("sample_values", &[n, p], &values[..]),
        }
    }
}

/// Checks samples that were read from a file. They may have gaps.
pub fn check_stored(x: &Samples, job: Job) -> Result<()> {
    x.check("it", Limit { largest: f64::MAX, gaps: true }, job).map_err(|error| match error {
        Error::Data(cause) => Fault::Damaged.because(cause),
        other => other,
    })
}

pub fn read_table(file: &Parsed, p: usize, job: Job) -> Result<SampleTable> {
    let labels = file.list("sample_labels")?;
    let shape = [labels.len(), p];
    let weights: Vec<f64> = file.tensor("sample_weights", &shape[..1])?.into_vec()?;
    ensure(
        weights.iter().all(|&weight| weight > 0.0 && weight <= 1e50 && p > 0),
        "a sample has no features, or its weight is out of range",
    )?;
    let values = match file.has::<f64>("sample_values") {
        true => SampleValues::Double(file.tensor("sample_values", &shape)?.unchecked().into_vec()?),
        false => {
            SampleValues::Single(file.tensor("sample_values", &shape)?.unchecked().into_vec()?)
        }
    };
    let groups = read_listed(file, "sample_groups", labels.len())?;
    let mut table = SampleTable { values, labels, weights, groups, sizes: BTreeMap::new() };
    table.relabel(&|label| label);
    check_stored(&table.samples(p)?, job).map(|()| table)
}

impl Stream {
    /// Adds all but the scaling to a file. No scatter is copied until the file is written.
    pub fn write<'a>(&'a self, document: &mut Document<'a>) {
        let Embedding { map, whitening, owners } = &self.embedding;
        if let Some((points, factor)) = map.points().zip(whitening.as_ref()) {
            document.push("landmarks", &[points.columns, points.rows], &points[..]);
            document.push_table("owners", listed(owners));
            document.push_later("whitening", &[triangle(points.columns)], |sink, _| {
                pack(&factor.0, sink)
            });
        }
        let (p, classes) = (map.dimension(), || self.classes.values());
        let counts = Vec::from_iter(classes().map(|class| (class.columns.len() / p) as i64));
        let shape = [counts.iter().sum::<i64>() as usize, p];
        document.push("labels", &[counts.len()], Vec::from_iter(self.sizes.keys().copied()));
        document.push("weights", &[counts.len()], Vec::from_iter(self.sizes.values().copied()));
        document.push("counts", &[counts.len()], counts);
        document.push_later("samples", &shape, move |sink, _| {
            classes().try_for_each(|class| sink(&class.columns))
        });
        let scatters = move || classes().filter_map(|class| class.scatter.as_ref());
        document.push_later("scatters", &[scatters().count(), triangle(p)], move |sink, job| {
            claim_workspace()?;
            scatters().try_for_each(|scatter| pack(&*scatter.total(job)?, sink))
        });
    }
}

/// The stream under this map. Of the classes that the file lists, only the `summarised` are read.
pub fn read_stream(
    file: &Parsed,
    (map, chosen): (FeatureMap, Asked),
    summarised: &dyn Fn(i64) -> bool,
    job: Job,
) -> Result<Stream> {
    let (labels, p) = (file.labels()?, map.dimension());
    ensure(map.n_features.min(p) > 0, "there are classes but no features")?;
    let mut embedding = Embedding { map, whitening: None, owners: Vec::new() };
    if embedding.map.landmarks.is_some() {
        let lower = unpack(&mut file.tensor("whitening", &[triangle(p)])?, p, job)?;
        ensure(lower.diagonal().all(|pivot| pivot > 0.0), "the whitening factor is singular")?;
        embedding.whitening = Some(Arc::new(Cholesky(lower)));
        embedding.owners = read_listed(file, "owners", p)?;
    }

    let weights = file.tensor::<f64>("weights", &[labels.len()])?.into_vec()?;
    let counts = file.tensor::<i64>("counts", &[labels.len()])?.into_vec()?;
    ensure(weights.iter().all(|&weight| weight > 0.0), "a class has no weight")?;
    ensure(counts.iter().all(|n| (0..=p as i64).contains(n)), "a sample count is out of range")?;
    let classes = || (0..labels.len()).filter(|&k| summarised(labels[k]));
    let total = classes().fold(0, |sum: usize, k| sum.saturating_add(counts[k] as usize));
    let mut columns = file.tensor::<f64>("samples", &[total, p])?;
    let large = classes().filter(|&k| counts[k] == 0).count();
    let mut scatters = file.tensor::<f64>("scatters", &[large, triangle(p)])?;

    let mut stream = Stream::new(embedding, chosen);
    for k in classes() {
        let class = if counts[k] == 0 {
            let scatter = unpack(&mut scatters, p, job)?;
            ensure(
                scatter.diagonal().all(|value| value >= 0.0),
                "a scatter has a negative diagonal",
            )?;
            ClassSummary::of_scatter(scatter)
        } else {
            ClassSummary { scatter: None, columns: columns.next_vec(counts[k] as usize * p)? }
        };
        stream.classes.insert(labels[k], class);
        stream.sizes.insert(labels[k], weights[k]);
    }
    Ok(stream)
}
