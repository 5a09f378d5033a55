//! Opening a file of samples with the reader that its format needs.

use super::flags::{Flags, Format};
use super::remembered::Missing;
use super::rows::{Opened, Rows};
use super::wanted::{Purpose, Wanted};
use super::{arrays, sparse, table};
use crate::readers::lines::{Decoding, Lines};
use crate::readers::{arff, array::Texts, label_file, libsvm, mat::Mat, npy, npz::Npz};
use crate::source::{Kind, Origin, Source};
use anyhow::{Context, Result, bail, ensure};

/// Opens a file of samples, and its file of labels if there is one.
pub fn open(mut source: Source, flags: &Flags, wanted: &mut Wanted) -> Result<Opened> {
    let name = source.name.clone();
    let list = flags.labels.as_ref().filter(|_| !wanted.unlabelled).map(|path| {
        let decoding = Decoding { skip: 0, ..flags.decoding() };
        label_file::read(Source::open(path)?, decoding, flags.labels_column.as_deref())
    });
    let list = list.transpose()?;
    wanted.unlabelled |= list.is_some();
    wanted.schema.missing = flags.missing.or(wanted.schema.missing);

    if wanted.purpose == Purpose::Learn
        && !wanted.streaming
        && (source.kind == Kind::Text || wanted.schema.missing.is_some())
    {
        source.keep()?;
    }
    let origin = source.origin.clone();
    let mut opened = by_format(source, flags, wanted, list.as_ref())?;
    // The means take a pass of their own. They are measured under `drop` too, so that a later
    // command can ask for `mean`.
    let schema = &opened.schema;
    let measure =
        wanted.purpose == Purpose::Learn && schema.missing.is_some() && schema.means.is_empty();
    ensure!(
        !(measure && schema.missing == Some(Missing::Mean) && matches!(origin, Origin::Pipe)),
        "{name} can be read only once, but --missing mean must first find the means: give a file, or --like"
    );
    let features = opened.shape.features;
    if let Some(expected) = wanted.features.filter(|&n| n != features && features > 0) {
        bail!("{name} has {features} features, but needs {expected}");
    }
    ensure!(features > 0 || opened.shape.samples.unwrap_or(0) == 0, "{name} has no features");
    if let Some(again) = measure.then(|| origin.reopen()).flatten() {
        let means = means(&mut *opened.rows, features)?;
        opened = by_format(again?, flags, wanted, list.as_ref())?;
        opened.schema.means = means;
    }
    Ok(Opened { labels: list.or(opened.labels), ..opened })
}

/// Opens the source with the reader for its format.
/// `listed` is the labels in `--labels`, if it was given.
fn by_format(
    source: Source,
    flags: &Flags,
    wanted: &Wanted,
    listed: Option<&Texts>,
) -> Result<Opened> {
    let (name, count) = (source.name.clone(), listed.map(|list| list.texts.len()));
    let check = |format| flags.check(&name, format).map(|()| format);
    match source.kind {
        Kind::Stored => bail!("{name} is a model or a gallery, where samples should be"),
        Kind::Npy => {
            check(Format::Npy)?;
            arrays::from_numpy(npy::numbers(name, source.bytes)?, flags, wanted, count)
        }
        Kind::Zip => {
            let mut file = Npz::open(source)?;
            arrays::from_bundle((&mut file, &name, check(Format::Npz)?), flags, wanted, count)
        }
        Kind::Mat => {
            let mut file = Mat::open(source)?;
            arrays::from_bundle((&mut file, &name, check(Format::Mat)?), flags, wanted, count)
        }
        Kind::Text => {
            let mut lines = Lines::open(source, flags.decoding())?;
            let patient = !lines.is_pipe() || wanted.purpose != Purpose::Predict;
            let values = table::clues(flags, &wanted.schema.columns).values;
            let is_data = |word: &str| word.parse::<f64>().is_ok() || values.contains(word);
            let head = lines.head(patient, is_data)?;
            if arff::begins(&head) {
                check(Format::Arff)?;
                table::open(lines, &head, flags, wanted, listed)
            } else if libsvm::votes(&head) + i64::from(flags.features.is_some()) > 0 {
                check(Format::Libsvm)?;
                sparse::open(lines, &head, flags, wanted)
            } else {
                check(Format::Table)?;
                table::open(lines, &head, flags, wanted, listed)
            }
        }
    }
}

/// Each feature's mean over the samples that have it, or 0 if none has.
fn means(rows: &mut dyn Rows, features: usize) -> Result<Vec<f64>> {
    let zeros = || {
        bytemuck::try_zeroed_vec::<f64>(features).ok().context("the features do not fit in memory")
    };
    let (mut row, mut sums, mut counts) = (zeros()?, zeros()?, zeros()?);
    // A constant feature's mean must be that constant exactly, or its gaps would seem to vary.
    // This holds each feature's only value so far, or NaN once it has had two.
    let mut constants = zeros()?;
    while rows.read(&mut row)?.is_some() {
        for (j, value) in row.iter_mut().map(std::mem::take).enumerate() {
            if !value.is_nan() {
                let alike = counts[j] == 0.0 || value == constants[j];
                constants[j] = if alike { value } else { f64::NAN };
                (sums[j], counts[j]) = (sums[j] + value, counts[j] + 1.0);
            }
        }
    }
    ensure!(
        sums.iter().all(|sum| sum.is_finite()),
        "the values are too large for --missing to average"
    );
    let mean = |j: usize| if constants[j].is_nan() { sums[j] / counts[j] } else { constants[j] };
    Ok((0..features).map(mean).collect())
}
