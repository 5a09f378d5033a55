//! The rows of a delimited table, each with the line that it begins on.

use super::arff::{self, Attribute};
use super::lines::Lines;
use anyhow::{Context, Result, anyhow, ensure};
use csv_core::{ReadRecordResult, ReaderBuilder};
use std::rc::Rc;

/// The most lines that a quoted cell may span.
const LONGEST_CELL: u64 = 1000;
/// The most cells in a row.
pub const MOST_CELLS: usize = 1 << 21;

pub fn too_wide(place: String) -> anyhow::Error {
    anyhow!("{place}: a row may have at most {MOST_CELLS} cells. Each sample needs its own line")
}

#[derive(Clone, Default)]
pub struct Record {
    pub line: u64,
    /// The number of cells as written, including empty ones at the end.
    pub written: usize,
    text: String,
    /// Where each cell starts and ends, up to the last that is not empty.
    spans: Vec<(usize, usize)>,
}

impl Record {
    /// The number of cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.spans.len()
    }

    /// A cell without the spaces around it. Cells beyond the last are empty.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        let raw = self.spans.get(column).map_or("", |&(start, end)| &self.text[start..end]);
        // The parser leaves quotes that follow a space.
        let quoted = raw.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
        quoted.unwrap_or(raw).trim()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.cell(column))
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }
}

pub struct Records {
    pub lines: Lines,
    parser: csv_core::Reader,
    /// Whether the delimiter is a space. A run of spaces then counts as one, as in aligned columns.
    spaced: bool,
    ends: Vec<usize>,
    /// The attributes, if the rows are ARFF's.
    pub arff: Option<Rc<[Attribute]>>,
}

impl Records {
    pub fn new(lines: Lines, delimiter: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        Self { lines, parser, spaced: delimiter == b' ', ends: Vec::new(), arff: None }
    }

    /// Reads the next row, if there is one. Blank lines are skipped, but a line of nothing but
    /// delimiters is a row of width 0.
    pub fn advance(&mut self, record: &mut Record) -> Result<bool> {
        while self.lines.advance()? {
            if !(self.lines.line.is_empty()
                || self.arff.is_some() && arff::is_aside(&self.lines.line))
            {
                self.parse(record)?;
                record.written = record.width();
                while record.width() > 0 && record.cell(record.width() - 1).is_empty() {
                    record.spans.pop();
                }
                if record.width() > 0 || record.written > 1 {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn parse(&mut self, record: &mut Record) -> Result<()> {
        record.line = self.lines.number;
        record.spans.clear();
        if let Some(attributes) = &self.arff {
            record.text.clear();
            for cell in
                arff::cells(&self.lines.line, attributes).with_context(|| self.lines.place())?
            {
                record.spans.push((record.text.len(), record.text.len() + cell.len()));
                record.text += &cell;
            }
            return Ok(());
        }
        let (mut text, mut bytes, mut cells) =
            (std::mem::take(&mut record.text).into_bytes(), 0, 0);
        loop {
            self.lines.line.push('\n');
            let line = self.lines.line.as_bytes();
            text.resize(bytes + line.len(), 0);
            self.ends.resize(self.ends.len().max(cells + line.len()).min(MOST_CELLS), 0);
            let (state, _, more_bytes, more_cells) =
                self.parser.read_record(line, &mut text[bytes..], &mut self.ends[cells..]);
            (bytes, cells) = (bytes + more_bytes, cells + more_cells);
            if state == ReadRecordResult::Record {
                break;
            } else if state == ReadRecordResult::OutputEndsFull {
                return Err(too_wide(self.lines.place()));
            }
            ensure!(
                self.lines.number < record.line + LONGEST_CELL && self.lines.advance()?,
                "{}, line {}, column {}: this quote is never closed",
                self.lines.name,
                record.line,
                cells + 1
            );
        }
        text.truncate(bytes);
        record.text = String::from_utf8(text)?;
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let spans = starts.zip(self.ends[..cells].iter().copied());
        record.spans.extend(spans.filter(|(start, end)| !self.spaced || start < end));
        Ok(())
    }
}
