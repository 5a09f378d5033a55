//! What the first lines of a table say about its delimiter, its header and its width.

use super::arff::{self, Attribute};
use super::header::{self, HeaderClues, is_header, numbers};
use super::lines::Lines;
use super::number::{DecimalMark, whole};
use super::records::{MOST_CELLS, Record, Records, too_wide};
use anyhow::Result;
use std::{collections::HashSet, ops::Range, rc::Rc};

/// The delimiters that are tried. In a tie the first wins, so that 1,5;2,5 is two numbers.
pub const DELIMITERS: [u8; 5] = *b"\t;|, ";

pub struct TableLayout {
    pub delimiter: u8,
    /// The name of each column, or none if there is no header.
    pub names: Vec<String>,
    /// The number of the last line that is a title or the header, or 0 if there is none.
    pub above: u64,
    /// The columns in use, without empty margins.
    pub columns: Range<usize>,
    /// The usual number of cells in a row, including empty margins.
    pub written: usize,
    /// The attributes, if the file is ARFF.
    arff: Option<Rc<[Attribute]>>,
    /// The first rows of samples.
    pub rows: Vec<Record>,
}

/// Splits the preview into rows. Empty rows are left out, and so is a last row that is cut short.
fn split(lines: &Lines, head: &str, delimiter: u8) -> Vec<Record> {
    rows_of(Records::new(lines.with_text(head.as_bytes().into()), delimiter))
}

fn rows_of(mut records: Records) -> Vec<Record> {
    let next = || {
        let mut row = Record::default();
        records.advance(&mut row).ok()?.then_some(row)
    };
    std::iter::from_fn(next).filter(|row| row.width() > 0).collect()
}

fn median(values: impl Iterator<Item = usize>) -> usize {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.get(values.len() / 2).copied().unwrap_or(0)
}

/// The delimiter that finds the most numbers. Spaces also occur within text ("5 to 10 kg"), so
/// they lose if they give rows of unequal length and another delimiter gives equal ones.
fn likeliest_delimiter(lines: &Lines, head: &str) -> u8 {
    let judge = |delimiter: u8| {
        let rows = split(lines, head, delimiter);
        let divides = rows.iter().any(|row| row.width() > 1);
        let even = rows.iter().all(|row| row.written > 1 && row.written == rows[0].written);
        (delimiter, even, (rows.iter().map(numbers).sum::<usize>(), divides))
    };
    let mut present = DELIMITERS.to_vec();
    present.retain(|&byte| head.contains(char::from(byte)));
    if let [only] = present[..] {
        return only;
    }
    let mut tried = Vec::from_iter(present.into_iter().map(judge));
    let any_even = tried.iter().any(|&(_, even, _)| even);
    tried.retain(|&(delimiter, even, _)| delimiter != b' ' || even || !any_even);
    tried.iter().rev().max_by_key(|tried| tried.2).map_or(b',', |best| best.0)
}

impl TableLayout {
    /// Works out the layout from `head`, which is the preview of `lines`.
    pub fn new(
        lines: &Lines,
        head: &str,
        delimiter: Option<u8>,
        clues: &HeaderClues,
    ) -> Result<Self> {
        // Counting delimiters is far quicker than splitting a vast row in each way.
        for (line, number) in head.lines().zip(lines.number + 1..) {
            let count = |byte: &u8| memchr::memchr_iter(*byte, line.as_bytes()).count();
            if DELIMITERS.iter().chain(&delimiter).any(|byte| count(byte) >= MOST_CELLS) {
                return Err(too_wide(format!("{}, line {number}", lines.name)));
            }
        }
        let delimiter = delimiter.unwrap_or_else(|| likeliest_delimiter(lines, head));
        let mut rows = split(lines, head, delimiter);

        // A title has fewer cells than a sample. Only the first row of full width can be the
        // header.
        let typical = rows.iter().max_by_key(|row| numbers(row)).map_or(0, Record::filled);
        let wide = |row: &Record| row.filled() + 1 >= typical && 2 * row.filled() > typical;
        let first = rows.iter().position(wide).unwrap_or(0);
        let headed =
            !rows.is_empty() && is_header(&rows[first], &rows[first + 1..], &lines.name, clues)?;
        let aside = |cell: &str| cell.starts_with('#') || cell.starts_with("sep=");
        let comments = rows.iter().take_while(|row| aside(row.cell(0)) && !wide(row));
        let count = if headed { first + 1 } else { comments.count() };
        let last = rows.drain(..count).next_back();
        let above = last.as_ref().map_or(0, |row| row.line);
        let header = last.filter(|_| headed);
        let mut names = header.as_ref().map_or(Vec::new(), |row| header::names(row, delimiter));

        // The last column may be mostly empty, so the widest of the regular rows counts.
        let written = median(rows.iter().map(|row| row.written));
        let regular = rows.iter().filter(|row| row.written == written).map(Record::width);
        let mut end = regular.fold(median(rows.iter().map(Record::width)), usize::max);
        if let Some(header) = header {
            let (named, unnamed) = (names.len(), header.written - header.width());
            // R writes no cell in the header for a first column of row names.
            let row_names = unnamed == 0 && end == named + 1 && could_name_rows(&rows);
            names.splice(0..0, row_names.then(String::new));
            names.resize(names.len().max(end.min(named + unnamed)), String::new());
            end = names.len();
        }
        let unused = |&column: &usize| {
            names.get(column).is_none_or(String::is_empty)
                && rows.iter().all(|row| row.cell(column).is_empty())
        };
        let columns = (0..end).take_while(unused).count()..end;
        Ok(Self { delimiter, names, above, columns, written, arff: None, rows })
    }

    /// The layout that an ARFF file declares.
    pub fn of_arff(lines: &Lines, head: &str) -> Result<Self> {
        let attributes = arff::attributes(head, &lines.name, lines.number + 1)?;
        let names = Vec::from_iter(attributes.iter().map(|attribute| attribute.name.clone()));
        let (columns, written, arff) = (0..names.len(), names.len(), Some(attributes.into()));
        let layout =
            Self { delimiter: b',', names, above: 0, columns, written, arff, rows: vec![] };
        Ok(Self {
            rows: rows_of(layout.records(lines.with_text(head.as_bytes().into()))),
            ..layout
        })
    }

    /// The rows of a file with this layout.
    pub fn records(&self, lines: Lines) -> Records {
        let mut records = Records::new(lines, self.delimiter);
        records.arff = self.arff.clone();
        records
    }

    /// Whether a row is a sample, and not empty, a title or a header.
    pub fn is_sample(&self, row: &Record) -> bool {
        row.line > self.above && row.width() > 0 && !row.cells().eq(&self.names)
    }

    /// Whether the file declares a column to be a category.
    pub fn is_nominal(&self, column: usize) -> bool {
        self.arff.as_ref().and_then(|all| all.get(column)).is_some_and(|one| one.nominal)
    }

    /// One column's cells in the first rows.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column))
    }

    /// A column's name, or "" if it has none.
    pub fn name(&self, column: usize) -> &str {
        self.names.get(column).map_or("", String::as_str)
    }
}

/// Whether the rows begin with distinct words or whole numbers.
fn could_name_rows(rows: &[Record]) -> bool {
    let mut seen = HashSet::new();
    let is_name =
        |cell: &str| !cell.is_empty() && (whole(cell).is_some() || !DecimalMark::reads(cell));
    rows.iter().all(|row| is_name(row.cell(0)) && seen.insert(row.cell(0)))
}
