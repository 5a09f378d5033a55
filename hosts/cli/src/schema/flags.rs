//! The flags that say how to read a file of samples.

use super::remembered::{Missing, SamplesIn};
use crate::readers::{lines::Decoding, number::DecimalMark};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;
use std::path::PathBuf;

const FORMATS: &str = "\
DATA is a file, or - for standard input, and may be gzipped. Its contents tell its format:
  CSV, TSV  A sample on each line, with or without a header. If the model and the file both have
            names, columns are matched by name, and other columns are left out.
            A cell may hold a vector, such as \"[0.1, 0.5]\".
  ARFF      A table that declares its names and categories, dense or sparse.
  LIBSVM    LABEL INDEX:VALUE INDEX:VALUE ..., with ascending indices.
  .npy      A sample in each row, and the labels in --labels. Further axes are flattened.
  .npz      The arrays that --variable and --label name.
  .mat      Up to version 7. TrData and TrLabel to learn from, TtData and TtLabel to test on, or
            the variables that --variable and --label name.

In a table, text with few distinct values is a category, and a gap takes the feature's mean. A row
number, a key, a copy of the labels and text that seldom recurs are left out, and so is a sample
without a label. One line says what was done. A model or a gallery remembers how its file was read,
so later commands need these flags only for a file that is laid out differently.

If every label is a whole number (7, +7 or 7.0), the labels are numbers. Otherwise they are all
names, and are kept as they are written. 007 is a name.";

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reading DATA", after_long_help = FORMATS, about = None)]
pub struct Flags {
    /// The labels' column, counted from 1, or their variable [default: the last column]
    #[arg(long, value_name = "NAME_OR_NUMBER")]
    pub label: Option<String>,
    /// Take the labels from this file: .npy, or text with one on each line
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// If that file is a table, the labels' column: its name, or its number if there is no header
    #[arg(long, value_name = "NAME_OR_NUMBER", requires = "labels")]
    pub labels_column: Option<String>,
    /// Columns that are not features
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// Columns to take as they stand, although they look like a key or a copy of the labels
    ///
    /// In such a column of text, or of labels, NA and ? are values like any other.
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub keep: Vec<String>,
    /// Columns that are categories, even if they hold numbers. Each value becomes a feature
    ///
    /// The features are named like island=Biscoe, and are 1 or 0. A value that training did not see
    /// makes them all 0.
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub categorical: Vec<String>,
    /// Drop samples that lack a value, or fill in the feature's mean in the training data
    ///
    /// A model fills gaps if it was trained with this flag, or on a table that had some. For a
    /// dropped sample, predict prints an empty line.
    #[arg(long, value_name = "HOW")]
    pub missing: Option<Missing>,
    /// The column or variable that says which samples belong together. It is not a feature
    ///
    /// A group, such as one patient or one video clip, is held out as a whole in tuning, in
    /// calibrating and in finding suspects. In LIBSVM's format, give `qid`.
    #[arg(long, value_name = "NAME_OR_NUMBER")]
    pub group: Option<String>,
    /// Whether the table begins with a header, if that cannot be told
    #[arg(long, value_name = "on|off", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    pub header: Option<bool>,
    /// Skip this many lines first
    #[arg(long, value_name = "LINES")]
    pub skip: Option<u64>,
    /// What separates cells, if that cannot be told: a character, `tab` or `space`
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    pub delimiter: Option<u8>,
    /// The decimal mark, if that cannot be told
    #[arg(long, value_name = "MARK", value_parser = one_of(&MARKS))]
    pub decimal: Option<DecimalMark>,
    /// The encoding of text that is not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// LIBSVM: the number of features [default: the model's, or the highest index]
    #[arg(long, value_name = "N")]
    pub features: Option<usize>,
    /// LIBSVM: indices count from 0, as scikit-learn writes them
    #[arg(long, value_name = "on|off", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    pub zero_based: Option<bool>,
    /// .mat, .npz: the variable that holds the samples [default: the only matrix]
    #[arg(long, value_name = "NAME")]
    pub variable: Option<String>,
    /// .mat, .npy, .npz: whether each row or each column of the matrix is a sample
    #[arg(long, value_name = "AXIS")]
    pub samples_in: Option<SamplesIn>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Table,
    Arff,
    Libsvm,
    Npy,
    Npz,
    Mat,
}

impl Flags {
    pub fn decoding(&self) -> Decoding {
        Decoding { encoding: self.encoding, skip: self.skip.unwrap_or(0) }
    }

    /// The flags that were given, each with the formats in which it has a meaning.
    fn given(&self) -> impl Iterator<Item = (&'static str, &'static [Format])> {
        use Format::{Arff, Libsvm, Mat, Npy, Npz, Table};
        let all: &[_] = &[Table, Arff, Libsvm, Npy, Npz, Mat];
        let qid = |name: &String| name == "qid";
        let ignore: &[_] =
            if self.ignore.iter().all(qid) { &[Table, Arff, Libsvm] } else { &[Table, Arff] };
        let flags: [(_, _, &[_]); _] = [
            ("--label", self.label.is_some(), &[Table, Arff, Mat, Npz]),
            ("--labels", self.labels.is_some(), all),
            ("--ignore", !self.ignore.is_empty(), ignore),
            ("--categorical", !self.categorical.is_empty(), &[Table, Arff]),
            ("--keep", !self.keep.is_empty(), &[Table, Arff]),
            ("--missing", self.missing.is_some(), all),
            ("--group", self.group.is_some(), &[Table, Arff, Libsvm, Mat, Npz]),
            ("--header", self.header.is_some(), &[Table]),
            ("--skip", self.skip.is_some(), &[Table, Arff, Libsvm]),
            ("--delimiter", self.delimiter.is_some(), &[Table]),
            ("--decimal", self.decimal.is_some(), &[Table]),
            ("--features", self.features.is_some(), &[Libsvm]),
            ("--zero-based", self.zero_based.is_some(), &[Libsvm]),
            ("--variable", self.variable.is_some(), &[Mat, Npz]),
            ("--samples-in", self.samples_in.is_some(), &[Mat, Npy, Npz]),
        ];
        flags.into_iter().filter(|flag| flag.1).map(|(name, _, formats)| (name, formats))
    }

    /// Refuses a flag that has no meaning in this format.
    pub fn check(&self, file: &str, format: Format) -> anyhow::Result<()> {
        let what = match format {
            Format::Table => "a table",
            Format::Arff => "an ARFF file",
            Format::Libsvm => "in LIBSVM's format",
            Format::Npy => "a .npy file",
            Format::Npz => "a .npz file",
            Format::Mat => "a .mat file",
        };
        match self.given().find(|(_, formats)| !formats.contains(&format)) {
            Some((flag, _)) => anyhow::bail!("{file} is {what}, where {flag} has no meaning"),
            None => Ok(()),
        }
    }

    /// Refuses them all. `why` says why no file of samples is read.
    pub fn refuse(&self, why: &str) -> anyhow::Result<()> {
        let encoding = self.encoding.map(|_| "--encoding");
        match self.given().map(|(flag, _)| flag).chain(encoding).next() {
            Some(flag) => anyhow::bail!("{why}, so {flag} can have no effect"),
            None => Ok(()),
        }
    }
}

const MARKS: [(&str, DecimalMark); 2] =
    [("point", DecimalMark::Point), ("comma", DecimalMark::Comma)];

/// A parser for one of these words, which gives the value beside it.
pub fn one_of<T>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0))
        .map(|word| choices.iter().find(|choice| choice.0 == word).unwrap_or(&choices[0]).1)
}

pub fn switch(word: &str) -> Result<bool, &'static str> {
    match word {
        "on" | "true" => Ok(true),
        "off" | "false" => Ok(false),
        _ => Err("give on or off"),
    }
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("give one ASCII character other than a quote, or `tab` or `space`"),
    }
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("give a name such as windows-1252, macintosh, shift_jis or utf-16")
}
