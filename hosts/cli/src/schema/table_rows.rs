//! Turning the rows of a table into samples.

use super::given::{ColumnPlaces, describe, spell};
use super::remembered::{Column, Role};
use super::rows::{SampleReader, Tag};
use super::wanted::{Categories, Purpose, Wanted};
use super::words::{self, is_gap};
use crate::readers::number::{DecimalMark, Decimals, fault, is_missing, plain, vector};
use crate::readers::records::{Record, Records};
use crate::readers::{layout::TableLayout, lines::Lines};
use crate::terminal;
use anyhow::{Result, bail};
use std::collections::{HashMap, HashSet};

const GAP_CURE: &str = ". Give --missing drop, or train with --missing mean";

pub struct TableRows {
    records: Records,
    record: Record,
    layout: TableLayout,
    columns: ColumnPlaces,
    /// Each input's role, and for a category the position of each value.
    inputs: Vec<(Role, HashMap<String, usize>)>,
    decimals: Decimals,
    /// Whether missing values are allowed.
    gaps: bool,
    /// Whether a row may end early. Gaps that were only found in the file do not excuse that.
    short_rows: bool,
    purpose: Purpose,
    labelled: bool,
    /// Whether a model has fixed the categories' values.
    fixed: bool,
    /// Whether those values had to be found from the start of a pipe.
    guessed: bool,
    /// The kinds of warning that have been given, each with its column.
    warned: HashSet<(&'static str, usize)>,
}

impl TableRows {
    pub fn new(
        lines: Lines,
        layout: TableLayout,
        (columns, inputs, gaps): (ColumnPlaces, &[Column], bool),
        mark: Option<DecimalMark>,
        wanted: &Wanted,
    ) -> Self {
        let numbers = columns.inputs.iter().zip(inputs).filter(|(_, c)| c.role == Role::Number);
        let mark = mark.or_else(|| DecimalMark::of(numbers.flat_map(|(&at, _)| layout.cells(at))));
        let in_doubt = wanted
            .schema
            .decimal_comma
            .map(|is| if is { DecimalMark::Comma } else { DecimalMark::Point });
        let input = |Column { role, .. }: &Column| {
            (role.clone(), role.values().into_iter().flatten().cloned().zip(0..).collect())
        };
        let fixed = wanted.categories == Categories::Fixed;
        Self {
            fixed,
            guessed: !fixed && wanted.streaming && lines.is_pipe(),
            labelled: !wanted.unlabelled,
            records: layout.records(lines),
            record: Record::default(),
            decimals: Decimals { mark, semicolons: layout.delimiter == b';', in_doubt },
            layout,
            columns,
            inputs: inputs.iter().map(input).collect(),
            gaps,
            short_rows: wanted.schema.missing.is_some(),
            purpose: wanted.purpose,
            warned: HashSet::new(),
        }
    }

    fn cell_place(&self, column: usize) -> String {
        let (file, line) = (&self.records.lines.name, self.record.line);
        format!("{file}, line {line}, {}", describe(&self.layout, column))
    }

    fn warn_of_row(&mut self, line: u64, message: &'static str) {
        if self.warned.insert((message, 0)) {
            terminal::warn(format!("{}, line {line}: {message}", self.records.lines.name));
        }
    }

    /// Moves to the next row that is a sample.
    fn advance(&mut self) -> Result<bool> {
        let (mut empty, predicting) = (None, self.purpose == Purpose::Predict);
        while self.records.advance(&mut self.record)? {
            let (line, width) = (self.record.line, self.record.width());
            if line <= self.layout.above {
                continue;
            } else if width == 0 && !(self.gaps && predicting) {
                empty = empty.or(Some(line));
            } else if width > 0 && self.record.cells().eq(&self.layout.names) {
                self.warn_of_row(line, "the header is repeated here, and is skipped");
            } else {
                if let Some(line) = empty.filter(|_| predicting) {
                    self.warn_of_row(line, "rows of empty cells get no answer without --missing");
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Refuses cells beyond the table, and a row that ends early.
    fn check_width(&mut self) -> Result<()> {
        let (record, used) = (&self.record, &self.layout.columns);
        let ColumnPlaces { inputs, label, group, .. } = &self.columns;
        let unused =
            |column: &usize| !inputs.contains(column) && ![label, group].contains(&&Some(*column));
        let outside = (0..used.start).chain(used.end..record.width());
        if let Some(column) = outside.filter(|&c| !record.cell(c).is_empty()).find(unused) {
            let every = !self.layout.names.is_empty() && self.layout.written > used.end;
            let cure = match every {
                true => "If the first column names the rows, as R writes them, give it a name in the header and --ignore 1; otherwise complete the header".into(),
                false => format!("Quote any cell that holds {:?}, or give --delimiter", char::from(self.layout.delimiter)),
            };
            let (place, width) = (self.cell_place(column), used.len());
            bail!("{place}: the row has more cells than the table's {width}. {cure}");
        }
        let label = label.filter(|_| self.labelled);
        let needed = || inputs.iter().copied().chain(label);
        if record.written < used.end
            && let Some(column) = needed().filter(|&column| column >= record.written).min()
        {
            if !self.short_rows {
                let cure =
                    self.header_cure().unwrap_or(". If that is meant, give --missing".into());
                bail!(
                    "{}: the row ends early, so the value is missing{cure}",
                    self.cell_place(column)
                );
            }
            self.warn_of_row(
                record.line,
                "the row ends early, so its last values count as missing",
            );
        }
        Ok(())
    }

    /// The advice for a row that cannot be read, if it stands where a header or a title would.
    fn header_cure(&self) -> Option<String> {
        let Self { layout, columns, inputs, record, .. } = self;
        let numbers =
            columns.inputs.iter().zip(inputs).filter(|(_, input)| input.0 == Role::Number);
        let sound =
            |row: &&Record| numbers.clone().all(|(&at, _)| DecimalMark::reads(row.cell(at)));
        let lines =
            layout.rows.iter().take(5).find(sound).filter(|row| row.line > record.line)?.line - 1;
        (layout.names.is_empty() || !record.cells().any(DecimalMark::reads)).then(|| {
            format!(". If this line is the header, give --header; if a title, --skip {lines}")
        })
    }

    /// The advice to append to the error about a cell that could not be read.
    fn cure(&self, column: usize) -> String {
        let (cell, name) = (self.record.cell(column), spell(&self.layout, column));
        if is_missing(cell) {
            return GAP_CURE.into();
        }
        let is_word =
            !DecimalMark::reads(cell) && cell.parse::<f64>().is_err() && vector(cell).is_none();
        let flags = format!(". Correct it, or give --categorical {name} or --ignore {name}");
        let cure = || self.header_cure().or((!self.fixed).then_some(flags));
        is_word.then(cure).flatten().unwrap_or_default()
    }

    /// Writes the features of one input of the present row, or says why it cannot.
    #[inline]
    fn encode(&mut self, input: usize, features: &mut [f64]) -> Result<(), String> {
        let (column, (role, positions)) = (self.columns.inputs[input], &self.inputs[input]);
        let cell = self.record.cell(column);
        let outcome = match role {
            Role::Category(_) => match positions.get(&*words::value(cell)) {
                Some(&at) => {
                    features[at] = 1.0;
                    Ok(())
                }
                None if is_gap(cell) => Err(fault(cell)),
                None if self.guessed => Err(format!(
                    "{cell:?} is not among the values at the start of the pipe: give a file"
                )),
                None => {
                    if self.fixed && self.warned.insert(("new value", column)) {
                        terminal::warn(format!(
                            "{}: training did not see {cell:?}, so it counts as none of the known values",
                            self.cell_place(column)
                        ));
                    }
                    Ok(())
                }
            },
            Role::Vector(_) => read_vector(cell, features, self.gaps),
            _ => self.decimals.read(cell).map(|value| features[0] = value),
        };
        if outcome.is_err() && self.gaps && is_missing(cell) {
            features.fill(f64::NAN);
            return Ok(());
        }
        outcome
    }

    fn column(&self, tag: Tag) -> Option<usize> {
        match tag {
            Tag::Label => self.columns.label,
            Tag::Group => self.columns.group,
        }
    }
}

/// Reads a cell that should hold one number for each of the `features`.
fn read_vector(cell: &str, features: &mut [f64], gaps: bool) -> Result<(), String> {
    let length = features.len();
    let other = || {
        if is_missing(cell) {
            fault(cell)
        } else {
            format!("it is not a vector of {length} numbers")
        }
    };
    let mut count = 0;
    for item in vector(cell).ok_or_else(other)? {
        if item == "..." {
            return Err("the vector was cut short with \"...\" as it was saved. Save it as a list, with .tolist()".into());
        }
        let value = plain(item).or((gaps && is_missing(item)).then_some(f64::NAN));
        let value = value.ok_or_else(|| format!("in the vector, {}", fault(item)))?;
        features.iter_mut().skip(count).take(1).for_each(|feature| *feature = value);
        count += 1;
    }
    if count == length {
        Ok(())
    } else {
        Err(format!("the vector has {count} numbers, but needs {length}"))
    }
}

impl SampleReader for TableRows {
    fn read(&mut self, row: &mut [f64]) -> Result<Option<u64>> {
        if !self.advance()? {
            return Ok(None);
        }
        self.check_width()?;
        let mut next = 0;
        for input in 0..self.inputs.len() {
            let (column, count) = (self.columns.inputs[input], self.inputs[input].0.features());
            if let Err(cause) = self.encode(input, &mut row[next..next + count]) {
                bail!("{}: {cause}{}", self.cell_place(column), self.cure(column));
            }
            next += count;
        }
        Ok(Some(self.record.line))
    }

    fn tag(&self, tag: Tag) -> Option<&str> {
        let text = self.record.cell(self.column(tag)?);
        // A spreadsheet formats whole numbers like the cells beside them: 3,00.
        let whole = text.split_once(',').filter(|(whole, zeros)| {
            self.decimals.mark == Some(DecimalMark::Comma)
                && whole.parse::<i64>().is_ok()
                && zeros.bytes().all(|byte| byte == b'0')
        });
        Some(whole.map_or(text, |(whole, _)| whole))
    }

    fn place(&self, tag: Tag) -> String {
        self.cell_place(self.column(tag).unwrap_or(0))
    }

    fn ready(&self) -> bool {
        self.records.lines.ready()
    }
}
