//! How to read a file of samples, as the user and the subcommand say.

use super::number::Mark;
use crate::{classes::Classes, settings::switch};
use encoding_rs::Encoding;
use std::path::PathBuf;

pub const FORMATS: &str = "\
DATA is a file, or - for standard input. Its contents tell its format:
  CSV, TSV  A sample on each line, with or without a header. If the model and the file both have
            names, columns are matched by name, and other columns are left out.
  LIBSVM    LABEL INDEX:VALUE INDEX:VALUE ..., with ascending indices.
  .npy      A sample in each row, and the labels in --labels. Further axes are flattened.
  .mat      Up to version 7. TrData and TrLabel to learn from, TtData and TtLabel to test on.

If every label is a whole number (7, +7 or 7.0), they stand for themselves. Otherwise all are names,
kept as they are written. 007 is a name.";

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reading DATA", after_long_help = FORMATS, about = None)]
pub struct Flags {
    /// The labels' column, counted from 1, or their .mat variable [default: the last column]
    #[arg(long, value_name = "NAME_OR_NUMBER")]
    pub label: Option<String>,
    /// Take the labels from this file: .npy, or text with one on each line
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// Columns that are not features, such as an id
    #[arg(long, value_name = "NAME_OR_NUMBER,...", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// Whether the table begins with a header, if that cannot be told
    #[arg(long, value_name = "on|off", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    pub header: Option<bool>,
    /// Pass over this many lines first
    #[arg(long, value_name = "LINES")]
    pub skip: Option<u64>,
    /// What lies between cells, if that cannot be told: a character, `tab` or `space`
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    pub delimiter: Option<u8>,
    /// The decimal mark, if that cannot be told
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Mark>,
    /// The encoding of text that is not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// LIBSVM: the number of features [default: the model's, or the highest index]
    #[arg(long, value_name = "N")]
    pub features: Option<usize>,
    /// LIBSVM: indices count from 0, as scikit-learn writes them
    #[arg(long)]
    pub zero_based: bool,
    /// .mat: the variable that holds the samples, in its rows or its columns
    #[arg(long, value_name = "NAME")]
    pub variable: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Table,
    Libsvm,
    Npy,
    Mat,
}

impl Flags {
    /// Refuses a flag that this format would pass over.
    pub fn check(&self, file: &str, format: Format) -> anyhow::Result<()> {
        use Format::{Libsvm, Mat, Npy, Table};
        let flags: [(_, _, &[_]); _] = [
            ("--label", self.label.is_some(), &[Table, Mat]),
            ("--ignore", !self.ignore.is_empty(), &[Table]),
            ("--header", self.header.is_some(), &[Table]),
            ("--skip", self.skip.is_some(), &[Table, Libsvm]),
            ("--delimiter", self.delimiter.is_some(), &[Table]),
            ("--decimal", self.decimal.is_some(), &[Table]),
            ("--features", self.features.is_some(), &[Libsvm]),
            ("--zero-based", self.zero_based, &[Libsvm]),
            ("--variable", self.variable.is_some(), &[Mat]),
        ];
        let what = match format {
            Table => "a table",
            Libsvm => "in LIBSVM's format",
            Npy => "a .npy file",
            Mat => "a .mat file",
        };
        match flags.iter().find(|(_, given, formats)| *given && !formats.contains(&format)) {
            Some((flag, ..)) => anyhow::bail!("{file} is {what}, where {flag} has no meaning"),
            None => Ok(()),
        }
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

/// What a subcommand needs of a file.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    /// The number of features, if a model or a gallery has fixed it.
    pub features: Option<usize>,
    /// Their names, or none.
    pub names: &'a [&'a str],
    /// Whether the samples need no labels of their own.
    pub unlabelled: bool,
    /// The classes of the model that they are for, unless they are to learn from.
    pub tested: Option<&'a Classes>,
    /// Whether they will be taken a part at a time.
    pub streaming: bool,
}

impl<'a> Wanted<'a> {
    /// Samples with these features. An empty gallery has 0, and takes any.
    pub fn like(features: usize, names: &'a [&'a str]) -> Self {
        Self { features: (features > 0).then_some(features), names, ..Self::default() }
    }
}
