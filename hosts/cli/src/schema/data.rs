//! A file of samples in any format, read in batches.

use super::batch::SampleBatch;
use super::labels::{Labels, marks_no_label};
use super::remembered::{Column, Missing, Schema};
use super::rows::{FileFacts, Opened, SampleReader, Tag};
use super::wanted::{Purpose, Wanted};
use super::words::{group_number, is_gap};
use super::{flags::Flags, keys, open::open};
use crate::readers::array::Texts;
use crate::readers::number::is_missing;
use crate::source::Input;
use crate::terminal::{self, counted, listed};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;

/// The values in one batch of a stream: 64 MiB.
const BATCH: usize = 1 << 23;

pub struct Data {
    pub name: String,
    pub facts: FileFacts,
    /// How this file is being read, for a new model or gallery to remember.
    pub schema: Schema,
    /// The distinct labels so far.
    pub labels: Labels,
    /// The samples so far, not counting those that were dropped.
    pub count: usize,
    /// The samples that were dropped for a missing value, and for a missing label.
    dropped: [usize; 2],
    rows: Box<dyn SampleReader>,
    /// The labels and the groups, where they are kept apart from the samples.
    lists: [Option<Texts>; 2],
    grouped: bool,
    purpose: Purpose,
    unlabelled: bool,
    one_class: bool,
    /// Whether the model fills gaps, or can still be made to.
    fills_gaps: bool,
    /// Whether the next batch should be checked for row numbers. That is done for the first batch
    /// of a file that starts a model or a gallery, unless it is a table, which leaves them out.
    unchecked: bool,
    /// For each label that looks like a missing value, such as NA, whether it is one.
    gap_labels: BTreeMap<String, bool>,
    /// The model's table, if this file should hold encoded rows but is as wide as raw ones could be.
    raw_table: Vec<Column>,
}

impl Data {
    pub fn open(source: Input, flags: &Flags, mut wanted: Wanted) -> Result<Self> {
        let (name, unlabelled) = (source.name.clone(), wanted.unlabelled);
        let Opened { rows, mut facts, schema, labels, groups } = open(source, flags, &mut wanted)?;
        for text in labels.iter().flat_map(|list| &list.texts) {
            *facts.label_counts.entry(text.trim().into()).or_default() += 1;
        }
        let classes = wanted.classes.iter();
        let names = classes.flat_map(|all| all.labels.iter().map(|&label| all.value(label)));
        let mut gap_labels = BTreeMap::from([(String::new(), true)]);
        for name in names {
            facts.label_counts.entry(name.clone()).or_insert(1);
            gap_labels.extend(is_missing(&name).then_some((name, false)));
        }
        let (is_table, table) = (!facts.inputs.is_empty(), wanted.table());
        let are_names = labels.as_ref().is_some_and(|labels| labels.are_names);
        Ok(Self {
            name,
            fills_gaps: wanted.fills_gaps
                || wanted.purpose == Purpose::Learn
                || !schema.means.is_empty(),
            schema,
            labels: Labels::new(are_names, facts.likelier_label),
            count: 0,
            dropped: [0; 2],
            rows,
            lists: [labels, groups],
            grouped: wanted.grouped,
            purpose: wanted.purpose,
            unlabelled,
            one_class: wanted.one_class,
            unchecked: wanted.features.is_none() && !is_table,
            gap_labels,
            raw_table: if !is_table && facts.features <= table.len() { table } else { Vec::new() },
            facts,
        })
    }

    /// Reads every sample. A file without any is an error.
    pub fn all(&mut self) -> Result<SampleBatch> {
        let batch = self.take(self.facts.samples.unwrap_or(0), usize::MAX)?;
        self.finish().map(|()| batch)
    }

    /// The next samples, if any are left. The caller needs room for `more` values beside each. In
    /// predicting, these are only the samples that have arrived.
    pub fn batch(&mut self, more: usize) -> Result<Option<SampleBatch>> {
        let most = (BATCH / self.facts.features.saturating_add(more + 8)).max(1);
        let batch = self.take(0, most)?;
        if batch.lines.is_empty() {
            return self.finish().map(|()| None);
        }
        Ok(Some(batch))
    }

    fn finish(&self) -> Result<()> {
        let (name, [gaps, unlabelled]) = (&self.name, self.dropped.map(|n| counted(n, "sample")));
        ensure!(
            self.count > 0 || self.dropped[1] == 0,
            "{name}: no sample has a label. If the labels are elsewhere, give --label"
        );
        if !self.facts.account.is_empty() {
            terminal::remark(format!("{name}: {}", self.facts.account));
        }
        if self.dropped[0] > 0 {
            terminal::remark(format!("{name}: dropped {gaps} with a missing value"));
        }
        if self.dropped[1] > 0 {
            let words = self.gap_labels.iter().filter(|(word, is)| **is && !word.is_empty());
            let words = Vec::from_iter(words.map(|(word, _)| word));
            let which = match (
                words.is_empty(),
                self.purpose == Purpose::Learn && !self.facts.inputs.is_empty(),
            ) {
                (true, _) => String::new(),
                (_, false) => format!(" ({})", listed(&words)),
                (_, true) => {
                    format!(". If {} is a class, give its column to --keep", listed(&words))
                }
            };
            terminal::remark(format!("{name}: dropped {unlabelled} without a label{which}"));
        }
        ensure!(self.count > 0 || self.purpose == Purpose::Predict, "{} has no samples", self.name);
        Ok(())
    }

    /// Reads up to `most` samples, having made room for `expected` of them at once.
    fn take(&mut self, expected: usize, most: usize) -> Result<SampleBatch> {
        let (p, name) = (self.facts.features, self.name.clone());
        let too_large =
            |n: usize| format!("{name}: {n} samples of {p} features do not fit in memory");
        // Memory that stays zero is never really allocated. A vast sparse file therefore reaches
        // the library, which refuses it, without first exhausting the memory.
        let values = (expected + 1).checked_mul(p).and_then(|n| bytemuck::try_zeroed_vec(n).ok());
        let mut values: Vec<f64> = values.with_context(|| too_large(expected.max(1)))?;
        let (mut batch, mut n) = (SampleBatch { features: p, ..SampleBatch::default() }, 0);
        while n < most && (self.purpose != Purpose::Predict || n == 0 || self.rows.ready()) {
            if values.len() == n * p {
                values.try_reserve(p).ok().with_context(|| too_large(n + 1))?;
                values.resize((n + 1) * p, 0.0);
            }
            let row = &mut values[n * p..][..p];
            let line = self.rows.read(row)?;
            self.check_lists(line.is_some())?;
            let Some(line) = line else { break };
            self.check_encoded(row, line)?;
            let complete = self.complete(row, line)? && self.has_group()?;
            if complete && self.add_tags(&mut batch)? {
                self.count += 1;
            } else {
                row.fill(0.0);
                self.dropped[usize::from(complete)] += 1;
                if self.purpose != Purpose::Predict {
                    continue;
                }
                batch.dropped.push(n);
            }
            batch.lines.push(line);
            n += 1;
        }
        values.truncate(n * p);
        if std::mem::take(&mut self.unchecked) {
            keys::warn_of_row_numbers(&name, &values, p);
        }
        self.labels.check()?;
        Ok(SampleBatch { values, ..batch })
    }

    /// Checks that lists of labels and groups end when the samples do.
    fn check_lists(&self, more: bool) -> Result<()> {
        let read = self.position();
        for (list, what) in self.lists.iter().zip(["labels", "groups"]) {
            let Some(list) = list.as_ref().filter(|list| more != (read < list.texts.len())) else {
                continue;
            };
            let (listed, samples) =
                (list.texts.len(), if more { "more".into() } else { read.to_string() });
            let cure = match listed == read + 1 && !list.lines.is_empty() {
                true => ". If the labels have a header, give its name as --labels-column",
                false => "",
            };
            bail!("there are {listed} {what}, but {} has {samples} samples{cure}", self.name);
        }
        Ok(())
    }

    /// The number of samples before the present one.
    fn position(&self) -> usize {
        self.count + self.dropped[0] + self.dropped[1]
    }

    /// Refuses a row of an array that may be the table's raw row, as its categories are not encoded.
    fn check_encoded(&self, mut row: &[f64], line: u64) -> Result<()> {
        for Column { at, name, role } in &self.raw_table {
            let features;
            (features, row) = row.split_at(role.features());
            let mut others = features.iter().filter(|&&value| value != 0.0 && !value.is_nan());
            ensure!(
                role.values().is_none()
                    || matches!([others.next(), others.next()], [None | Some(1.0), None]),
                "{}, {} {line}: only a table may hold raw rows, and this row is not encoded, since the features of {} are {features:?}. Save it as CSV, or encode it as `dpl info` names the features",
                self.name,
                self.unit(),
                if name.is_empty() { format!("column {}", at + 1) } else { format!("{name:?}") }
            );
        }
        Ok(())
    }

    /// Returns false if a sample is to be dropped for a missing value. Otherwise its gaps are left
    /// for the library to fill, unless the schema has means of its own.
    fn complete(&self, row: &mut [f64], line: u64) -> Result<bool> {
        let Some(how) = self.schema.missing.filter(|_| row.iter().any(|x| x.is_nan())) else {
            return Ok(true);
        };
        ensure!(
            how == Missing::Drop || self.fills_gaps,
            "{}, {} {line}: a value is missing, but the model has no means to fill in. Train it with --missing mean, or give --missing drop",
            self.name,
            self.unit()
        );
        let gaps = row.iter_mut().zip(&self.schema.means).filter(|(value, _)| value.is_nan());
        gaps.for_each(|(value, mean)| *value = *mean);
        Ok(how == Missing::Mean)
    }

    /// The present sample's label or group.
    fn text(&self, tag: Tag) -> Option<&str> {
        match &self.lists[tag as usize] {
            Some(list) => Some(list.texts[self.position()].trim()),
            None => self.rows.tag(tag),
        }
    }

    fn place(&self, tag: Tag) -> String {
        let list = self.lists[tag as usize].as_ref();
        list.map_or_else(|| self.rows.place(tag), |list| list.place(self.position()))
    }

    /// Returns false if the present sample is to be dropped for lack of a group.
    fn has_group(&self) -> Result<bool> {
        let lacks = self.grouped && self.text(Tag::Group) == Some("");
        ensure!(
            !lacks || self.schema.missing.is_some(),
            "{}: the group is missing. To drop such samples, give --missing drop",
            self.place(Tag::Group)
        );
        Ok(!lacks)
    }

    /// Adds the present sample's label and group, or returns false if it has no label.
    fn add_tags(&mut self, batch: &mut SampleBatch) -> Result<bool> {
        if !self.unlabelled && (!self.one_class || self.text(Tag::Label).is_some()) {
            let text =
                self.text(Tag::Label).context("an array has no labels: give them with --labels")?;
            let (text, facts) = (text.to_owned(), &self.facts);
            let dropping = self.schema.missing == Some(Missing::Drop);
            let lacking = || match self.purpose {
                Purpose::Learn => {
                    !facts.literal_labels && marks_no_label(&text, &facts.label_counts, dropping)
                }
                _ => is_gap(&text),
            };
            if is_missing(&text) && *self.gap_labels.entry(text.clone()).or_insert_with(lacking) {
                return Ok(false);
            }
            let place = if self.labels.has(&text) { String::new() } else { self.place(Tag::Label) };
            batch.labels.push(self.labels.note(&text, place));
        }
        batch.groups.extend(self.text(Tag::Group).filter(|_| self.grouped).map(group_number));
        Ok(true)
    }

    /// What [`SampleBatch::lines`] counts.
    pub fn unit(&self) -> &'static str {
        if self.facts.is_array { "sample" } else { "line" }
    }
}
