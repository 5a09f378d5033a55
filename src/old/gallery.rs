//! Old galleries. They had a fixed feature map, and held each class as its samples (format 3 only),
//! as mapped samples or as a scatter. One that has all its samples is a gallery today, and any other
//! is a stream.

use super::origin::origin;
use crate::container::{Parsed, ensure};
use crate::data::{Batch, FeatureMap, Landmarks, MapHeader, Points, Reference, Samples, squares};
use crate::linalg::{Block, Dense, Matrix, dot, zeros};
use crate::settings::{Asked, Mapping, Settings};
use crate::statistics::{Holdings, SampleTable, Stream, read_stream};
use crate::{error::Result, job::Job, options::Recipe};
use serde::Deserialize;
use std::sync::Arc;

/// Two mapped samples count as one if the squared sine of the angle between them is below this.
const PARALLEL: f64 = 1e-12;

#[derive(Deserialize)]
struct Header {
    #[serde(flatten)]
    map: MapHeader,
    /// Those of the model that it was started from.
    settings: Option<Settings>,
    #[serde(default)]
    calibrate: bool,
    #[serde(default)]
    boost_rare: bool,
}

/// `None` for a file of today's format.
pub fn gallery(file: &Parsed, job: Job) -> Result<Option<Holdings>> {
    let Some(origin) = origin(file)? else { return Ok(None) };
    let Header { map: header, settings, calibrate, boost_rare } = file.header()?;
    let (p, labels, legend) = (header.features, file.labels()?, header.read_legend(file)?);
    let table = kept_samples(file, &labels, p, job)?;
    let (map, sources) = feature_map(file, &header, &table, job)?;

    // Its landmarks were samples. Settings that were tuned for those would suit means badly.
    let samples_per_landmark = map.function().map(|_| 1);
    let mapping = Mapping { landmarks: origin.landmarks, samples_per_landmark, ..map.mapping() };
    let asked = Asked { map: mapping, boost_rare: boost_rare.then_some(true), ..Asked::default() };
    let mut recipe = settings.map_or(Recipe { asked, ..Recipe::default() }, |settings| {
        Recipe::of(Asked::of(&settings, mapping), &origin, calibrate)
    });
    recipe.asked.map.samples_per_landmark = None;
    ensure(recipe.settings().is_sound(), "its settings are out of range")?;
    let mut all = Holdings { n_features: p, table, recipe, legend, ..Holdings::default() };
    // It was promised to keep these samples, however many they are.
    all.keep_bytes = (all.table.bytes() as u64 > all.limit(None) / 2).then_some(u64::MAX);

    let (x, asked) = (all.table.samples(p)?, &mut all.recipe.asked);
    if all.table.sizes.len() < labels.len() {
        // Setting τ asks for the paper's model, which is what these streams gave.
        asked.tau = Some(asked.settings(0).tau);
        let summarised = |label| !all.table.sizes.contains_key(&label);
        let mut stream = read_stream(file, (map, Asked::default()), &summarised, job)?;
        for (owner, source) in stream.embedding.owners.iter_mut().zip(sources) {
            *owner = source.map(|i| all.table.labels[i]).or(*owner);
        }
        if file.version == 1 {
            find_owners(&mut stream, job)?;
        }
        stream.add(&all.table.batch(&x)?, job)?;
        all.stream = Some(stream);
    } else if map.landmarks.is_some() {
        // Landmarks that belong to no class were the caller's. Any others are made afresh.
        let given = settings.is_none() && !file.has::<i64>("owners") && !sources.is_empty();
        let samples = given.then(|| unscaled(&map, &sources, &x)).transpose()?;
        all.reference = samples.map(|samples| Arc::new(Reference::Samples(samples)));
    } else if map.scaling.standardizer.is_some() || map.scaling.bias > 0.0 {
        all.reference = Some(Arc::new(Reference::Fitted(map)));
    } else if settings.is_none() && map.scaling.normalize {
        asked.map = Mapping::default(); // Nobody asked for this scaling.
    }
    Ok(Some(all))
}

/// The samples of the classes that kept theirs, class after class.
fn kept_samples(file: &Parsed, labels: &[i64], p: usize, job: Job) -> Result<SampleTable> {
    let (counts, mut table) = (file.table::<i64, 2>("kept")?, SampleTable::default());
    let sound = counts.iter().all(|&[a, b]| a.min(b) == 0) && (p > 0 || labels.is_empty());
    let listed = file.version < 3 || counts.len() == labels.len();
    ensure(sound && listed, "a sample count is out of range")?;
    let total = |i: usize| counts.iter().fold(0, |sum: usize, n| sum.saturating_add(n[i] as usize));
    let mut weights = file.tensor::<f64>("kept_weights", &[total(0).saturating_add(total(1))])?;
    let mut doubles = file.tensor::<f64>("kept_f64", &[total(0), p])?;
    let mut singles = file.tensor::<f32>("kept_f32", &[total(1), p])?;
    for (&label, counts) in labels.iter().zip(&counts) {
        let [wide, narrow] = counts.map(|count| count as usize);
        let (doubles, singles) = (doubles.next_vec(wide * p)?, singles.next_vec(narrow * p)?);
        let x = if wide > 0 { Samples::rows(&doubles, p) } else { Samples::rows(&singles, p) }?;
        let (weights, labels) = (weights.next_vec(wide + narrow)?, vec![label; wide + narrow]);
        ensure(weights.iter().all(|w| *w > 0.0 && *w <= 1e50), "a weight is out of range")?;
        table.append(&Batch::new(&x, &labels, Some(&weights))?, &|_| None, job)?;
    }
    Ok(table)
}

/// The feature map, and for each landmark the position of the kept sample that it is, if it is one.
/// The file holds only the other landmarks.
fn feature_map(
    file: &Parsed,
    header: &MapHeader,
    table: &SampleTable,
    job: Job,
) -> Result<(FeatureMap, Vec<Option<usize>>)> {
    let (scaling, p) = (header.read_scaling(file)?, header.features);
    let Some(function) = header.function()? else {
        return Ok((header.map(scaling, None), Vec::new()));
    };
    let (rows, stored) = (scaling.rows(p), file.len_of("landmarks", 0).unwrap_or(0));
    let mut others = file.tensor("landmarks", &[stored, rows])?;
    let numbers =
        if file.version < 3 { vec![-1; stored] } else { file.list::<i64>("landmark_samples")? };
    let sources = Vec::from_iter(numbers.iter().map(|&number| usize::try_from(number).ok()));
    let sound = sources.iter().flatten().all(|&i| i < table.labels.len())
        && sources.iter().filter(|source| source.is_none()).count() == stored;
    ensure(sound, "a landmark refers to a sample that is not in the file")?;
    let (mut points, x) = (Block::zeros(rows, sources.len(), job)?, table.samples(p)?);
    for (point, source) in points.chunks_mut(rows).zip(&sources) {
        match *source {
            Some(i) => scaling.apply(&x, &[i], point),
            None => others.read(point)?,
        }
    }
    Ok((header.map(scaling, Some(Landmarks::new(function, Points::Double(points)))), sources))
}

/// Samples that the map's scaling turns into its landmarks, as columns.
fn unscaled(map: &FeatureMap, sources: &[Option<usize>], kept: &Samples) -> Result<Matrix> {
    let (p, scaling) = (map.n_features, &map.scaling);
    let mut samples = zeros(p, sources.len())?;
    let points = map.points().into_iter().flat_map(|points| points.chunks(points.rows));
    for ((sample, point), source) in samples.as_mut_slice().chunks_mut(p).zip(points).zip(sources) {
        let value = |j: usize| point[j] + scaling.origin.as_ref().map_or(0.0, |origin| origin[j]);
        // The constant feature shows what unit length divided by.
        let length = if scaling.bias > 0.0 { scaling.bias / value(p) } else { 1.0 };
        sample.iter_mut().enumerate().for_each(|(j, out)| *out = length * value(j));
        scaling.standardizer.iter().for_each(|by| by.undo(sample));
        source.iter().for_each(|&i| kept.gather(&[i], sample, p));
    }
    ensure(samples.iter().all(|value| value.is_finite()), "a landmark is out of range")?;
    Ok(samples)
}

/// Format 1 does not record the landmarks' classes. But a mapped sample is a landmark if it is
/// parallel to that landmark's row of C (25), so they can be found for classes without a scatter.
fn find_owners(stream: &mut Stream, job: Job) -> Result<()> {
    let Some(factor) = stream.embedding.whitening.clone() else { return Ok(()) };
    let (d, summary) = (stream.embedding.map.dimension(), stream.summary(job)?);
    let rows = factor.rows(&Vec::from_iter(0..d), job)?;
    let lengths = squares(&rows, d);
    for (&label, ends) in summary.labels.iter().zip(summary.starts.windows(2)) {
        job.poll()?;
        for y in (ends[0]..ends[1]).map(|i| summary.samples.col(i)) {
            let yy = dot(y, y);
            let parallel =
                |&j: &usize| dot(rows.col(j), y).powi(2) > (1.0 - PARALLEL) * lengths[j] * yy;
            (0..d).filter(parallel).for_each(|j| stream.embedding.owners[j] = Some(label));
        }
    }
    Ok(())
}
