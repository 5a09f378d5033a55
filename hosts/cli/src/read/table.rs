//! CSV, TSV and other delimited text.

use super::flags::{Flags, Wanted};
use super::number::{Decimals, Mark, is_missing};
use super::records::{Record, Records};
use super::{Reader, Shape, columns::Columns, layout::Layout, lines::Lines};
use crate::labels::Labels;
use anyhow::{Context, Result, anyhow, bail};

pub struct Table {
    records: Records,
    record: Record,
    layout: Layout,
    columns: Columns,
    decimals: Decimals,
}

impl Table {
    pub fn open(lines: Lines, head: &str, flags: &Flags, wanted: &Wanted) -> Result<(Self, Shape)> {
        let layout = Layout::new(&lines, head, flags, wanted)?;
        let columns = if layout.columns.is_empty() {
            Columns { features: Vec::new(), label: None }
        } else {
            Columns::new(&layout, &lines.name, flags, wanted)?
        };
        let cells =
            layout.rows.iter().flat_map(|row| columns.features.iter().map(|&j| row.cell(j)));
        let mark = flags.decimal.or_else(|| Mark::of(cells));
        let decimals = Decimals { mark, semicolons: layout.delimiter == b';' };
        let names = layout
            .header
            .iter()
            .flat_map(|(_, names)| columns.features.iter().map(|&column| names[column].clone()));
        let shape =
            Shape { features: columns.features.len(), names: names.collect(), samples: None };
        let records = Records::new(lines, layout.delimiter);
        Ok((Self { records, record: Record::default(), layout, columns, decimals }, shape))
    }

    fn place(&self, column: usize) -> String {
        let name = self.layout.header.as_ref().and_then(|(_, names)| names.get(column));
        let name = name.map_or(String::new(), |name| format!(" ({name:?})"));
        format!(
            "{}, line {}, column {}{name}",
            self.records.lines.name,
            self.record.line,
            column + 1
        )
    }

    /// The flags that may settle a cell which is not a number.
    fn cure(&self, column: usize) -> String {
        let (rows, cell) = (&self.layout.rows, self.record.cell(column));
        let sound = rows
            .iter()
            .find(|row| self.columns.features.iter().all(|&column| Mark::reads(row.cell(column))));
        if is_missing(cell) || Mark::reads(cell) {
            String::new()
        } else if !rows.iter().any(|row| Mark::reads(row.cell(column))) {
            format!(
                ". If the column holds the labels, give --label {0}; or else --ignore {0}",
                column + 1
            )
        } else if let Some(sound) = sound.filter(|sound| sound.line > self.record.line)
            && (self.layout.header.is_none() || !self.record.cells().any(Mark::reads))
        {
            let lines = sound.line - 1;
            format!(". If this line is the header, give --header; if a title, --skip {lines}")
        } else {
            String::new()
        }
    }
}

impl Reader for Table {
    fn read(&mut self, row: &mut [f64]) -> Result<Option<u64>> {
        loop {
            if !self.records.advance(&mut self.record)? {
                return Ok(None);
            } else if self.record.line > self.layout.above {
                break;
            }
        }
        let (record, used) = (&self.record, &self.layout.columns);
        let mut outside = (0..used.start).chain(used.end..record.width());
        if let Some(column) = outside.find(|&column| !record.cell(column).is_empty()) {
            bail!(
                "{}: the row has more cells than the table's {}. Quote any cell that holds {:?}, or give --delimiter",
                self.place(column),
                used.len(),
                char::from(self.layout.delimiter)
            );
        }
        for (value, &column) in row.iter_mut().zip(&self.columns.features) {
            *value = (self.decimals.read(record.cell(column)))
                .map_err(|fault| anyhow!("{}: {fault}{}", self.place(column), self.cure(column)))?;
        }
        Ok(Some(record.line))
    }

    fn label(&self, labels: &mut Labels) -> Result<usize> {
        let column = self.columns.label.context("the table has no labels")?;
        let text = self.record.cell(column);
        // A spreadsheet formats whole numbers like the cells beside them: 3,00.
        let whole = text.split_once(',').filter(|(whole, zeros)| {
            self.decimals.mark == Some(Mark::Comma)
                && whole.parse::<i64>().is_ok()
                && zeros.bytes().all(|byte| byte == b'0')
        });
        labels.note(whole.map_or(text, |(whole, _)| whole), || self.place(column))
    }

    fn ready(&self) -> bool {
        self.records.lines.ready()
    }
}
