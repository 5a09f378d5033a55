//! Matching a table's columns to a model's by position, when one of the two has no names.
//!
//! A later file is usually laid out like the first, but may lack its label, its group or its
//! ignored columns, or may have its label last. The file's width rules out most of these
//! arrangements, and its first rows decide among the rest.

use super::given::{ColumnPlaces, FlaggedColumns, describe};
use super::remembered::{Column, Role};
use super::wanted::Wanted;
use crate::readers::layout::TableLayout;
use crate::readers::number::{DecimalMark, is_missing, vector, whole};
use crate::terminal;
use anyhow::{Result, bail};
use std::collections::HashSet;

/// Finds each of the model's columns, `table`, by its position.
pub fn by_position(
    layout: &TableLayout,
    file: &str,
    given: &FlaggedColumns,
    table: &[Column],
    wanted: &Wanted,
) -> Result<ColumnPlaces> {
    // Where values may be missing, an empty column at the edge is likelier one of them than a
    // margin.
    let mut spans = [layout.columns.clone(), 0..layout.written.max(layout.columns.end)];
    if wanted.schema.missing.is_some() {
        spans.reverse();
    }
    let free = spans.map(|span| Vec::from_iter(span.filter(|&column| !given.claims(column))));
    let all = free.iter().flat_map(|free| arrangements(free, given, table));
    let fitting = Vec::from_iter(all.filter(|c| c.label.is_some() || wanted.unlabelled));
    let Some(first) = fitting.first() else {
        return refuse(layout, file, given, table, wanted);
    };
    let sound = Vec::from_iter(fitting.iter().filter(|c| suits_cells(layout, c, table)));
    let Some((&likeliest, others)) = sound.split_first() else { return Ok(first.clone()) };

    // The number of the model's classes in a column that holds nothing else.
    let classes = |column: Option<usize>| {
        let found = layout.cells(column?).map(|cell| wanted.expected()?.find(cell));
        Some(found.collect::<Option<HashSet<i64>>>()?.len())
    };
    let plausible = |label| {
        let is_label = |cell: &&str| {
            is_missing(cell) || wanted.expected().is_none_or(|all| all.find(cell).is_some())
        };
        2 * layout.cells(label).filter(is_label).count() >= layout.rows.len()
    };
    // Another arrangement competes only if its labels are the model's and the likeliest's are not.
    let rival = others.iter().find(|c| c.inputs != likeliest.inputs && classes(c.label).is_some());
    let Some(&rival) = rival.filter(|_| !likeliest.label.is_some_and(plausible)) else {
        return Ok(likeliest.clone());
    };
    // The rival arrangement loses if it would take a column of row numbers for a feature.
    let used: HashSet<_> = likeliest.inputs.iter().copied().chain(likeliest.label).collect();
    let keys = rival.inputs.iter().find(|column| !used.contains(column)).and_then(|&column| {
        let keys: Vec<i64> = layout.cells(column).map(whole).collect::<Option<_>>()?;
        (HashSet::<_>::from_iter(&keys).len() == keys.len()).then_some(keys)
    });
    if keys.as_ref().is_some_and(|keys| keys.len() > 1 && keys.is_sorted()) {
        return Ok(likeliest.clone());
    }
    let place = describe(layout, rival.label.unwrap_or(0));
    let (chosen, doubt) = match keys.is_none() && classes(rival.label) > Some(1) {
        true => (rival, format!("{place} is taken for the labels, unlike in training")),
        false => (likeliest, format!("it is read as in training, but {place} may be the labels")),
    };
    terminal::warn(format!("{file}: {doubt}. Say what its columns are with --label or --ignore"));
    Ok(chosen.clone())
}

/// The ways in which the `free` columns could hold the model's table, the likeliest first.
fn arrangements(free: &[usize], given: &FlaggedColumns, table: &[Column]) -> Vec<ColumnPlaces> {
    let mut found = Vec::new();
    let (ignored, group) = (given.ignored.is_empty(), given.group.is_none());
    for (ignored, group) in
        [(ignored, group), (ignored, false), (!ignored, group), (!ignored, false)]
    {
        // The label may be where it was, absent, or last.
        for (in_place, last) in [(true, false), (false, false), (false, true)] {
            let kept = table.iter().map(|column| &column.role).filter(|role| match role {
                Role::Label => in_place,
                Role::Group => group,
                Role::Ignored => ignored,
                _ => true,
            });
            let roles = || kept.clone().chain(last.then_some(&Role::Label));
            if roles().count() != free.len() || (given.label.is_some() && (in_place || last)) {
                continue;
            }
            let (label, group) = (given.label, given.group);
            let mut columns = ColumnPlaces { inputs: Vec::new(), label, group, guessed: last };
            for (role, &column) in roles().zip(free) {
                match role {
                    Role::Label => columns.label = Some(column),
                    Role::Group => columns.group = Some(column),
                    Role::Ignored => {}
                    _ => columns.inputs.push(column),
                }
            }
            found.push(columns);
        }
    }
    found
}

/// Whether the first rows have numbers where these columns need them, words in each category of
/// words, and labels that are not fractions.
fn suits_cells(layout: &TableLayout, columns: &ColumnPlaces, table: &[Column]) -> bool {
    let filled = |column| layout.cells(column).filter(|cell| !is_missing(cell));
    let roles = table.iter().map(|column| &column.role).filter(|role| role.is_input());
    let suits = |(role, &column): (&Role, &usize)| match role {
        Role::Category(values) if !values.iter().any(|value| DecimalMark::reads(value)) => {
            !filled(column).any(DecimalMark::reads)
        }
        Role::Category(_) => true,
        Role::Vector(_) => filled(column).next().is_none_or(|cell| vector(cell).is_some()),
        _ => filled(column).next().is_none_or(DecimalMark::reads),
    };
    let fraction = |cell| DecimalMark::either(cell).is_some_and(|value| value.fract() != 0.0);
    roles.zip(&columns.inputs).all(suits)
        && !columns.label.is_some_and(|label| filled(label).any(fraction))
}

/// The error for a file whose width fits no arrangement.
fn refuse(
    layout: &TableLayout,
    file: &str,
    given: &FlaggedColumns,
    table: &[Column],
    wanted: &Wanted,
) -> Result<ColumnPlaces> {
    let needed = table.iter().filter(|column| column.role.is_input()).count();
    let free = layout.columns.clone().filter(|&column| !given.claims(column)).count();
    let last = given.label.is_none() && !wanted.unlabelled;
    let has = free.saturating_sub(usize::from(last));
    let beside = if last || given.label.is_some() { " beside its labels" } else { "" };
    let cure = if has > needed { ". Leave columns out with --ignore" } else { "" };
    bail!("{file} has {has} features{beside}, but needs {needed}{cure}")
}
