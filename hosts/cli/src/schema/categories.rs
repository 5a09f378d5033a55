//! Columns of categories: finding their values, and naming the features that they become.

use super::given::{ColumnPlaces, FlaggedColumns, describe};
use super::remembered::{Column, Missing, Role};
use super::words::{is_code, is_gap, likeness, value};
use crate::readers::number::{DecimalMark, is_missing};
use crate::readers::{layout::TableLayout, lines::Lines, records::Record};
use crate::terminal;
use anyhow::{Result, ensure};
use std::collections::{BTreeSet, HashMap};

/// The most values in one column, each of which is a dense feature.
const MOST_VALUES: usize = 10_000;

/// Reads the whole table from `lines`, and adds to each category among the `inputs` the values that
/// it lacks. Returns the columns of those that have gaps.
pub fn collect(
    lines: Lines,
    (layout, given, columns): (&TableLayout, &FlaggedColumns, &ColumnPlaces),
    inputs: &mut [Column],
    missing: Option<Missing>,
) -> Result<Vec<usize>> {
    let (mut records, mut row) = (layout.records(lines), Record::default());
    let place = |file: &str, at| format!("{file}, {}", describe(layout, at));
    let mut sets = vec![BTreeSet::<String>::new(); inputs.len()];
    while records.advance(&mut row).unwrap_or(false) {
        let cells = || inputs.iter().zip(&columns.inputs).map(|(c, &at)| (c, at, row.cell(at)));
        let lacks = |(input, _, cell): (&Column, _, &str)| {
            if input.role.values().is_some() { cell.is_empty() } else { is_missing(cell) }
        };
        let unlabelled = columns.label.is_some_and(|label| row.cell(label).is_empty());
        let dropped = unlabelled || (missing == Some(Missing::Drop) && cells().any(lacks));
        if !layout.is_sample(&row) || dropped {
            continue;
        }
        for ((input, at, cell), set) in cells().zip(&mut sets) {
            if input.role.values().is_some() && !set.contains(&*value(cell)) {
                set.insert(value(cell).into());
                ensure!(
                    set.len() <= MOST_VALUES,
                    "{}: a category may have at most {MOST_VALUES} values. Give --ignore {}",
                    place(&records.lines.name, at),
                    at + 1
                );
            }
        }
    }
    let mut with_gaps = Vec::new();
    for ((input, set), &at) in inputs.iter_mut().zip(sets).zip(&columns.inputs) {
        let Role::Category(values) = &mut input.role else { continue };
        let literal = layout.is_nominal(at) || given.kept.contains(&at);
        let is_value = |cell: &&String| {
            let all = set.iter().chain(&*values).map(String::as_str);
            !is_gap(cell)
                || (literal && !cell.is_empty())
                || values.contains(cell)
                || is_code(cell, all)
        };
        let found = Vec::from_iter(set.iter().filter(is_value).cloned());
        with_gaps.extend((found.len() < set.len()).then_some(at));
        extend(values, found);
        let mut seen = HashMap::new();
        let mut words = values.iter().filter(|value| value.len() > 1);
        if let Some((a, b)) = words.find_map(|a| Some((a, seen.insert(likeness(a), a)?))) {
            let place = place(&records.lines.name, at);
            terminal::warn(format!("{place}: {a:?} is a value apart from {b:?}"));
        }
    }
    Ok(with_gaps)
}

/// Adds values to a category. Numbers come first, in their own order, and then text. A list that
/// gains nothing stays as it is, whatever its order.
pub fn extend(values: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    let all = BTreeSet::from_iter(values.iter().cloned().chain(more));
    if all.len() > values.len() {
        let size = |value: &String| DecimalMark::either(value).unwrap_or(f64::INFINITY);
        *values = all.into_iter().collect();
        values.sort_by(|a, b| size(a).total_cmp(&size(b)));
    }
}

/// The names of the features, as in `island=Biscoe` and `embedding[0]`. Without a header, an input
/// goes by its number.
pub fn feature_names(inputs: &[Column]) -> Vec<String> {
    if inputs.iter().all(|input| input.name.is_empty() && input.role.values().is_none()) {
        return Vec::new();
    }
    let names = |(input, n): (&Column, usize)| {
        let name = if input.name.is_empty() { n.to_string() } else { input.name.clone() };
        match &input.role {
            Role::Category(values) => {
                values.iter().map(|value| format!("{name}={value}")).collect()
            }
            Role::Vector(length) => (0..*length).map(|i| format!("{name}[{i}]")).collect(),
            _ => vec![name],
        }
    };
    inputs.iter().zip(1..).flat_map(names).collect()
}
