//! Whether a table's first row names its columns.

use super::number::{DecimalMark, is_missing, numbers_in};
use super::records::Record;
use anyhow::{Result, bail};
use std::collections::HashSet;

/// What the caller knows about the table that helps to tell a header from a sample.
#[derive(Default)]
pub struct HeaderClues<'a> {
    /// Whether there is a header, if the user has said so.
    pub header: Option<bool>,
    /// Column names, any one of which shows a row to be the header.
    pub any_name: Vec<&'a str>,
    /// Column names that show a row to be the header if it has them all.
    pub all_names: Vec<&'a str>,
    /// Words that are known to occur in samples.
    pub values: HashSet<&'a str>,
}

/// How many numbers the row holds.
pub fn numbers(row: &Record) -> usize {
    row.cells().map(numbers_in).sum()
}

/// The column names in a header, without the "# " that NumPy writes before the first.
pub fn names(header: &Record, delimiter: u8) -> Vec<String> {
    let apart = delimiter == b' ' && header.cell(0) == "#";
    let name = |(column, cell): (usize, &str)| {
        cell.strip_prefix("# ").filter(|_| column == 0).unwrap_or(cell).into()
    };
    header.cells().enumerate().skip(usize::from(apart)).map(name).collect()
}

/// Whether `first` names the columns of the `rest`. Fails if it could as well be a sample.
pub fn is_header(first: &Record, rest: &[Record], file: &str, clues: &HeaderClues) -> Result<bool> {
    if let Some(header) = clues.header {
        return Ok(header);
    }
    let has_all = |names: &[&str]| {
        let cells: HashSet<&str> = first.cells().collect();
        names.iter().all(|name| cells.contains(name))
    };
    if clues
        .any_name
        .iter()
        .any(|name| !DecimalMark::reads(name) && first.cells().any(|c| c == *name))
        || (clues.all_names.len() > 1 && has_all(&clues.all_names))
    {
        return Ok(true);
    }
    let words = first.cells().filter(|cell| !is_missing(cell)).count();
    if words >= first.width().min(2) && numbers(first) == 0 {
        // In a table of categories the samples are words too, but theirs occur again below.
        let others = Vec::from_iter(rest.iter().filter(|row| !row.cells().eq(first.cells())));
        let recurs = |&(column, cell): &(usize, &str)| {
            !is_missing(cell)
                && (clues.values.contains(cell) || others.iter().any(|r| r.cell(column) == cell))
        };
        return Ok(2 * first.cells().enumerate().filter(recurs).count() <= words);
    }

    // A header may be numbers in order: pandas counts its columns, and a spectrum lists
    // wavelengths.
    let ordered = |row: &Record| {
        let values = Vec::from_iter(row.cells().filter_map(DecimalMark::either));
        let counts = values.iter().enumerate().all(|(i, &value)| value == i as f64);
        let sorted = values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b);
        (values.len() >= 3 && counts) || (values.len() >= 8 && sorted)
    };
    let last = first.width() - 1;
    let titled = !is_missing(first.cell(last)) && !DecimalMark::reads(first.cell(last));
    let numeric = rest.len() >= 8 && rest.iter().all(|row| DecimalMark::reads(row.cell(last)));
    if (titled && numeric) || rest.first().is_some_and(|row| ordered(first) && !ordered(row)) {
        bail!(
            "{file}, line {}: this may be a header of numbers or a sample: give --header or --header=off",
            first.line
        );
    }
    Ok(false)
}
