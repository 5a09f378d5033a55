//! Labels in a file of their own: a .npy vector, one on each line of text, or a column of a table.

use super::array::Texts;
use super::layout::DELIMITERS;
use super::lines::{Decoding, Lines};
use super::npy;
use super::records::{Record, Records};
use crate::source::{FileKind, Input};
use crate::terminal::{self, listed};
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;

/// The most lines that may stand above the header.
const TITLES: usize = 20;

/// Reads whole lines, or else one `column`: a name in the header, or a number if there is no
/// header.
pub fn read(source: Input, decoding: Decoding, column: Option<&str>) -> Result<Texts> {
    let name = source.name.clone();
    match source.kind {
        FileKind::Npy if column.is_none() => return npy::texts(name, source.bytes),
        FileKind::Npy => bail!("{name} is a .npy file, where --labels-column has no meaning"),
        FileKind::Text => {}
        _ => bail!("{name}: --labels takes .npy, or text with a label on each line"),
    }
    let (mut lines, mut list) =
        (Lines::open(source, decoding)?, Texts { name, ..Texts::default() });
    let head = lines.head(true, |_| true)?;
    let delimiter = DELIMITERS.into_iter().find(|&byte| {
        head.lines().all(|line| line.trim().is_empty() || line.trim().contains(char::from(byte)))
    });
    if let Some(column) = column {
        // A title above the header need not hold the delimiter, so the header itself decides.
        let heads = |&byte: &u8| {
            let mut rows =
                head.lines().take(TITLES + 1).filter(|line| line.contains(char::from(byte)));
            rows.any(|line| {
                line.split(char::from(byte)).any(|cell| cell.trim_matches([' ', '"']) == column)
            })
        };
        let delimiter = delimiter.or_else(|| DELIMITERS.into_iter().find(heads)).unwrap_or(b',');
        return one_column(Records::new(lines, delimiter), column, list);
    }
    while lines.advance()? {
        let text = lines.line.trim();
        let bare = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        if !text.is_empty() {
            list.texts.push(bare.unwrap_or(text).into());
            list.lines.push(lines.number);
        }
    }
    delimiter.inspect(|&delimiter| doubt_whole_lines(&list, char::from(delimiter)));
    Ok(list)
}

fn one_column(mut records: Records, column: &str, mut list: Texts) -> Result<Texts> {
    let mut row = Record::default();
    let at = match column.parse::<usize>() {
        Ok(number) => number.checked_sub(1).context("--labels-column counts from 1")?,
        Err(_) => find_header(&mut records, column)?,
    };
    while records.advance(&mut row)? {
        if row.width() > 0 {
            ensure!(at < row.written, "{}: there is no column {column}", records.lines.place());
            list.texts.push(row.cell(at).into());
            list.lines.push(row.line);
        }
    }
    Ok(list)
}

/// Reads up to the row that names this column, and returns the column's position in it.
fn find_header(records: &mut Records, column: &str) -> Result<usize> {
    let (mut row, mut first) = (Record::default(), None);
    while records.lines.number <= TITLES as u64 && records.advance(&mut row)? {
        if let Some(at) = row.cells().position(|cell| cell == column) {
            return Ok(at);
        }
        first.get_or_insert_with(|| listed(&Vec::from_iter(row.cells())));
    }
    let first = first.unwrap_or("nothing".into());
    bail!("{} has no column {column:?}: its first line has {first}", records.lines.name)
}

/// Warns if the lines are rows of a table, such as `ann,photo1.png`, and one column repeats as
/// labels do although the whole lines do not.
fn doubt_whole_lines(list: &Texts, delimiter: char) {
    let Some(first) = list.texts.first() else { return };
    let whole = HashSet::<_>::from_iter(&list.texts).len();
    let distinct = |at| {
        let cells = list.texts.iter().map(|line| line.split(delimiter).nth(at));
        (HashSet::<_>::from_iter(cells).len(), at + 1)
    };
    let columns = (0..first.split(delimiter).take(20).count()).map(distinct);
    let fewest = columns.filter(|&(count, _)| 1 < count && count < whole).min();
    if let Some((_, n)) = fewest.filter(|_| 2 * whole > list.texts.len()) {
        terminal::warn(format!(
            "{}: the whole line, {first:?}, is taken for the label. If the labels are in column {n}, give --labels-column {n}",
            list.place(0)
        ));
    }
}
