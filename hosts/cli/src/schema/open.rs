//! Opening a file of samples with the reader that its format needs.

use super::flags::{Flags, Format};
use super::rows::Opened;
use super::wanted::{Purpose, Wanted};
use super::{arrays, sparse, table};
use crate::readers::lines::{Decoding, Lines};
use crate::readers::{arff, array::Texts, label_file, libsvm, mat::Mat, npy, npz::Npz};
use crate::source::{FileKind, Input};
use anyhow::{Result, bail, ensure};

/// Opens a file of samples, and its file of labels if there is one.
pub fn open(source: Input, flags: &Flags, wanted: &mut Wanted) -> Result<Opened> {
    let name = source.name.clone();
    ensure!(
        flags.labels.is_none() || !wanted.unlabelled,
        "no labels are read, so --labels can have no effect"
    );
    let list = flags.labels.as_ref().map(|path| {
        let decoding = Decoding { skip: 0, ..flags.decoding() };
        label_file::read(Input::open(path)?, decoding, flags.labels_column.as_deref())
    });
    let list = list.transpose()?;
    wanted.unlabelled |= list.is_some();
    wanted.schema.missing = flags.missing.or(wanted.schema.missing);

    let opened = by_format(source, flags, wanted, list.as_ref())?;
    // A table's columns have been matched already, and its categories may have other values now.
    let (features, is_table) = (opened.facts.features, !opened.facts.inputs.is_empty());
    if let Some(expected) = wanted.features.filter(|&n| n != features && features > 0 && !is_table)
    {
        bail!("{name} has {features} features, but needs {expected}");
    }
    ensure!(features > 0 || opened.facts.samples.unwrap_or(0) == 0, "{name} has no features");
    Ok(Opened { labels: list.or(opened.labels), ..opened })
}

/// Opens the source with the reader for its format.
/// `listed` is the labels in `--labels`, if it was given.
fn by_format(
    source: Input,
    flags: &Flags,
    wanted: &Wanted,
    listed: Option<&Texts>,
) -> Result<Opened> {
    let (name, count) = (source.name.clone(), listed.map(|list| list.texts.len()));
    let check = |format| flags.check(&name, format).map(|()| format);
    match source.kind {
        FileKind::Stored => bail!("{name} is a model or a gallery, where samples should be"),
        FileKind::Npy => {
            check(Format::Npy)?;
            arrays::from_numpy(npy::numbers(name, source.bytes)?, flags, wanted, count)
        }
        FileKind::Zip => {
            let mut file = Npz::open(source)?;
            arrays::from_bundle((&mut file, &name, check(Format::Npz)?), flags, wanted, count)
        }
        FileKind::Mat => {
            let mut file = Mat::open(source)?;
            arrays::from_bundle((&mut file, &name, check(Format::Mat)?), flags, wanted, count)
        }
        FileKind::Text => {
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
