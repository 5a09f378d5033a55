//! Matching a table's columns to a model's by their names.

use super::given::{ColumnPlaces, FlaggedColumns, describe, spell};
use super::remembered::{Column, Role};
use super::wanted::Wanted;
use crate::readers::layout::TableLayout;
use crate::terminal::{self, listed};
use anyhow::{Result, bail, ensure};
use std::collections::{BTreeMap, VecDeque};

/// Finds each of the model's columns, `table`, by its name. The file's other columns are left out.
pub fn by_name(
    layout: &TableLayout,
    file: &str,
    given: &FlaggedColumns,
    table: &[Column],
    wanted: &Wanted,
) -> Result<ColumnPlaces> {
    let mut free: BTreeMap<&str, VecDeque<usize>> = BTreeMap::new();
    for column in layout.columns.clone().filter(|&column| !given.claims(column)) {
        free.entry(layout.name(column)).or_default().push_back(column);
    }
    let (mut columns, mut absent) = (ColumnPlaces::default(), Vec::new());
    // Inputs choose first, in case another column has the same name as one of them.
    let (inputs, others): (Vec<_>, Vec<_>) = table.iter().partition(|c| c.role.is_input());
    for Column { name, role, .. } in inputs.into_iter().chain(others) {
        match (role, free.get_mut(name.as_str()).and_then(VecDeque::pop_front)) {
            (Role::Label, found) => columns.label = found,
            (Role::Group, found) => columns.group = found,
            (Role::Ignored, _) => {}
            (_, Some(column)) => columns.inputs.push(column),
            (_, None) => absent.push(name),
        }
    }
    ensure!(
        absent.is_empty(),
        "{file}, line {}: there is no column for {}. To go by position, skip the header with --skip",
        layout.above,
        listed(&absent)
    );
    columns.group = given.group.or(columns.group);
    columns.label = given.label.or(columns.label);
    if columns.label.is_none() && !wanted.unlabelled {
        let spare = Vec::from_iter(free.into_values().flatten());
        columns.label = Some(guess_label(layout, file, &spare, table, wanted)?);
    }
    Ok(columns)
}

/// Guesses the labels' column: the spare one that holds the model's classes most often, or else the
/// last. It warns unless the choice is obvious.
fn guess_label(
    layout: &TableLayout,
    file: &str,
    spare: &[usize],
    table: &[Column],
    wanted: &Wanted,
) -> Result<usize> {
    let known = |&column: &usize| {
        let classes = wanted.classes.as_ref();
        layout.cells(column).filter_map(|cell| classes?.find(cell)).count()
    };
    let named = table.iter().find(|column| column.role == Role::Label);
    let lacks = named.map_or("of labels".into(), |column| format!("{:?} of labels", column.name));
    let Some(&label) = spare.iter().max_by_key(|&column| (known(column), *column)) else {
        bail!("{file} has no column {lacks}");
    };
    let taken = format!("{} is taken for the labels", describe(layout, label));
    let cure = format!("Give --label {}, or the right column", spell(layout, label));
    if let Some(Column { name, .. }) = named {
        terminal::warn(format!("{file} has no column {name:?}, so {taken}. {cure}"));
    } else if spare.len() > 1 && spare.iter().filter(|column| known(column) > 0).count() != 1 {
        terminal::warn(format!("{file} has several columns to spare, and {taken}. {cure}"));
    }
    Ok(label)
}
