//! What the first lines of a table say of its delimiter, its header and its width.

use super::flags::{Flags, Wanted};
use super::lines::Lines;
use super::number::{Mark, is_missing};
use super::records::{Record, Records};
use anyhow::{Result, bail};
use std::ops::Range;

/// In a tie the first wins: 1,5;2,5 is two numbers.
const DELIMITERS: [u8; 5] = *b"\t;|, ";

pub struct Layout {
    pub delimiter: u8,
    /// The header's line, and its cells.
    pub header: Option<(u64, Vec<String>)>,
    /// The last line that is a title or the header.
    pub above: u64,
    /// The columns in use, without empty margins.
    pub columns: Range<usize>,
    /// The first rows of samples.
    pub rows: Vec<Record>,
}

fn numbers(row: &Record) -> usize {
    row.cells().filter(|cell| Mark::reads(cell)).count()
}

/// The rows of `head`, but for one that it cuts short.
fn split(lines: &Lines, head: &str, delimiter: u8) -> Vec<Record> {
    let mut records = Records::new(lines.instead(head.as_bytes().into()), delimiter);
    let mut row = Record::default();
    std::iter::from_fn(|| records.advance(&mut row).ok()?.then(|| row.clone())).collect()
}

impl Layout {
    pub fn new(lines: &Lines, head: &str, flags: &Flags, wanted: &Wanted) -> Result<Self> {
        let worth = |delimiter: &u8| {
            let rows = split(lines, head, *delimiter);
            let cells = rows.iter().map(Record::width).sum::<usize>();
            (rows.iter().map(numbers).sum::<usize>(), cells > rows.len())
        };
        let present = DELIMITERS.into_iter().filter(|&byte| head.contains(char::from(byte)));
        let delimiter = flags.delimiter.or_else(|| present.rev().max_by_key(worth)).unwrap_or(b',');
        let mut rows = split(lines, head, delimiter);

        // Titles are narrower than samples, and the header is the first row that is not.
        let typical = rows.iter().max_by_key(|row| numbers(row)).map_or(0, Record::filled);
        let wide = |row: &Record| row.filled() + 1 >= typical && 2 * row.filled() > typical;
        let first = rows.iter().position(wide).unwrap_or(0);
        let headed = match flags.header {
            _ if rows.is_empty() => false,
            Some(headed) => headed,
            None => is_header(&rows[first..], &lines.name, flags, wanted)?,
        };
        let aside = |cell: &str| cell.starts_with('#') || cell.starts_with("sep=");
        let comments = rows.iter().take_while(|row| aside(row.cell(0)) && !wide(row));
        let count = if headed { first + 1 } else { comments.count() };
        let last = rows.drain(..count).next_back();
        let above = last.as_ref().map_or(0, |row| row.line);
        let header = last.filter(|_| headed).map(|row| (row.line, names(&row, delimiter)));

        let mut widths = Vec::from_iter(rows.iter().map(Record::width));
        widths.sort_unstable();
        let median = widths.get(widths.len() / 2).copied().unwrap_or(0);
        let end = header.as_ref().map_or(median, |(_, names)| names.len());
        let unused = |&column: &usize| {
            header.as_ref().is_none_or(|(_, names)| names[column].is_empty())
                && rows.iter().all(|row| row.cell(column).is_empty())
        };
        let columns = (0..end).take_while(unused).count()..end;
        Ok(Self { delimiter, header, above, columns, rows })
    }
}

/// A header's cells. NumPy writes "# " before them.
fn names(header: &Record, delimiter: u8) -> Vec<String> {
    let apart = delimiter == b' ' && header.cell(0) == "#";
    let name = |(column, cell): (usize, &str)| {
        cell.strip_prefix("# ").filter(|_| column == 0).unwrap_or(cell).into()
    };
    header.cells().enumerate().skip(usize::from(apart)).map(name).collect()
}

/// Whether the first of these rows names the columns.
fn is_header(rows: &[Record], file: &str, flags: &Flags, wanted: &Wanted) -> Result<bool> {
    let first = &rows[0];
    let has = |name: &str| first.cells().any(|cell| cell == name);
    let mut given = flags.label.iter().chain(&flags.ignore);
    let words = first.cells().filter(|cell| !is_missing(cell)).count();
    if (numbers(first) == 0 && words >= first.width().min(2))
        || given.any(|name| !Mark::reads(name) && has(name))
        || (wanted.names.len() > 1 && wanted.names.iter().all(|name| has(name)))
    {
        return Ok(true);
    }

    // pandas numbers its columns, and a spectrum's are wavelengths.
    let ordered = |row: &Record| {
        let value = |cell| Mark::Point.parse(cell).or_else(|| Mark::Comma.parse(cell));
        let values = Vec::from_iter(row.cells().filter_map(value));
        let counts = values.iter().enumerate().all(|(i, &value)| value == i as f64);
        let sorted = values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b);
        (values.len() >= 3 && counts) || (values.len() >= 8 && sorted)
    };
    let (last, rest) = (first.width() - 1, &rows[1..]);
    let titled = !is_missing(first.cell(last)) && !Mark::reads(first.cell(last));
    let numeric = rest.len() >= 8 && rest.iter().all(|row| Mark::reads(row.cell(last)));
    if (titled && numeric) || (ordered(first) && rest.first().is_some_and(|row| !ordered(row))) {
        bail!(
            "{file}, line {}: this may be a header of numbers or a sample: give --header or --header=off",
            first.line
        );
    }
    Ok(false)
}
