//! The samples of a file in LIBSVM's format, and whether its indices count from 0 or from 1.

use super::rows::{FileFacts, Opened, SampleReader, Tag};
use super::wanted::{Purpose, Wanted};
use super::{flags::Flags, remembered::Schema};
use crate::readers::libsvm::{Extent, Libsvm, MOST_FEATURES, declares_zero_based};
use crate::readers::lines::Lines;
use crate::terminal;
use anyhow::{Result, bail, ensure};

struct SparseRows {
    file: Libsvm,
    /// Whether each line must begin with a label.
    labelled: bool,
    grouped: bool,
    /// Whether an index beyond the features is left out, as LIBLINEAR does in predicting.
    lenient: bool,
    /// Whether indices are taken to count from 0 only because the training file's did.
    remembered_zero: bool,
    // Which warnings are still to be given. Each is given at most once.
    warn_beyond: bool,
    warn_query: bool,
    warn_several: bool,
}

/// Opens a file in LIBSVM's format. `head` is the preview of `lines`.
pub fn open(mut lines: Lines, head: &str, flags: &Flags, wanted: &Wanted) -> Result<Opened> {
    let name = lines.name.clone();
    let grouped = flags.group.is_some();
    ensure!(
        flags.group.as_ref().is_none_or(|group| group == "qid"),
        "{name} is in LIBSVM's format, where --group can only be qid"
    );
    let (said, learning) =
        (flags.zero_based.or(declares_zero_based(head)), wanted.purpose == Purpose::Learn);
    let (known, given) = (said.or(wanted.schema.zero_based), flags.features.or(wanted.features));
    // Of a pipe that is taken in batches, only the preview can be seen beforehand.
    let partial = wanted.streaming && lines.is_pipe();
    ensure!(!partial || given.is_some(), "{name} can be read only once: give --features");
    let extent = match partial || (!learning && known.is_some()) {
        true => Libsvm::measure(lines.with_text(head.as_bytes().into()))?,
        false => Libsvm::measure(lines.second_reader(false)?)?,
    };
    let zero_based = known.map_or_else(|| counts_from_zero(&name, &extent, wanted), Ok)?;
    ensure!(
        !(wanted.schema.base_assumed && (zero_based || extent.has_zero)),
        "{name} counts from 0, but the training file had no index 0 and was taken to count from 1. Train again with --zero-based if it counts from 0 too, or else with --zero-based=off"
    );
    let base = u64::from(!zero_based);
    let features =
        given.unwrap_or(extent.highest.map_or(1, |last| (last + 1 - base).max(1) as usize));
    let samples = (learning && !partial).then_some(extent.samples);
    let file = Libsvm { lines, base, gaps: wanted.schema.missing.is_some() };
    let valid = (1..=MOST_FEATURES).contains(&(features as u64));
    ensure!(valid, "--features is {features}, but must be from 1 to {MOST_FEATURES}");
    let rows = SparseRows {
        file,
        labelled: !wanted.unlabelled && !wanted.one_class,
        grouped,
        lenient: !learning,
        remembered_zero: zero_based && said.is_none() && !extent.has_zero,
        warn_beyond: true,
        warn_query: wanted.grouped && !grouped && flags.ignore.is_empty(),
        warn_several: !wanted.unlabelled,
    };
    let base_assumed = said.is_none() && !zero_based && wanted.features.is_none();
    let schema = Schema { zero_based: Some(zero_based), base_assumed, ..wanted.schema.clone() };
    let facts =
        FileFacts { features, samples, label_counts: extent.labels, ..FileFacts::default() };
    Ok(Opened::new(rows, facts, schema))
}

/// Whether the indices count from 0, when nobody has said. A first file counts from 1 unless it has
/// an index 0. A later one must show which, by its first feature or its last.
fn counts_from_zero(name: &str, extent: &Extent, wanted: &Wanted) -> Result<bool> {
    let short = |&features: &usize| extent.highest.is_some_and(|last| last < features as u64);
    match wanted.features.filter(|features| !extent.has_zero && short(features)) {
        Some(features) => bail!(
            "{name}: no index is 0 or {features}, so they could count from 0 or from 1. Give --zero-based if scikit-learn wrote it that way, or else --zero-based=off"
        ),
        None => Ok(extent.has_zero),
    }
}

impl SparseRows {
    /// Checks what comes before the pairs.
    fn check_start(&mut self) -> Result<()> {
        let (parts, place) = (self.file.parts(), || self.file.lines.place());
        if self.labelled && parts.label.is_none() {
            let first = self.file.lines.line.split_whitespace().next().unwrap_or("");
            bail!(
                "{}, column 1: the line begins with {first:?}, where its label should be. If that is LABEL:WEIGHT, remove the weights, which are not read; if the file has no labels, give --labels",
                place()
            );
        }
        if self.warn_query && parts.query.is_some() {
            terminal::warn(format!(
                "{}: qid is not used. Give --group qid to hold each query out as a whole, or else --ignore qid",
                place()
            ));
            self.warn_query = false;
        }
        if let Some(label) = parts.label.filter(|label| self.warn_several && label.contains(',')) {
            terminal::warn(format!(
                "{}: {label:?} is taken for the name of one class, since a sample cannot have several labels",
                place()
            ));
            self.warn_several = false;
        }
        Ok(())
    }
}

impl SampleReader for SparseRows {
    fn read(&mut self, row: &mut [f64]) -> Result<Option<u64>> {
        let features = row.len();
        if !self.file.advance()? {
            return Ok(None);
        }
        self.check_start()?;
        let file = &self.file;
        let read = file.pairs(|word, feature, value| {
            self.remembered_zero &= feature > 0;
            if feature < features {
                row[feature] = value;
            } else if std::mem::take(&mut self.warn_beyond) {
                let beyond =
                    format!("{}: {word} is beyond the {features} features", file.place(word));
                let one_over = file.base == 0 && feature == features;
                let cure =
                    if one_over { ". If indices count from 1, give --zero-based=off" } else { "" };
                ensure!(self.lenient && !(one_over && self.remembered_zero), "{beyond}{cure}");
                terminal::warn(format!("{beyond} of the model. Such values are left out{cure}"));
            }
            Ok(())
        });
        match read {
            Err(error) if file.parts().label.is_none() => {
                bail!("{error}. If the line begins with LABEL:WEIGHT, remove that")
            }
            read => read.map(|()| Some(file.lines.number)),
        }
    }

    fn tag(&self, tag: Tag) -> Option<&str> {
        match tag {
            Tag::Label => self.file.parts().label,
            Tag::Group => self.grouped.then(|| self.file.parts().query.unwrap_or("")),
        }
    }

    fn place(&self, _: Tag) -> String {
        format!("{}, column 1", self.file.lines.place())
    }

    fn ready(&self) -> bool {
        self.file.lines.ready()
    }
}
