//! Choosing a table's columns, and pointing out a choice of labels that looks wrong.

use super::given::{ColumnPlaces, FlaggedColumns, describe};
use super::remembered::{Column, Role};
use super::wanted::{Purpose, Wanted};
use super::{by_name::by_name, by_position::by_position};
use crate::readers::{
    layout::TableLayout,
    number::{DecimalMark, is_missing, numbers_in, vector},
};
use crate::terminal;
use anyhow::{Result, bail, ensure};
use std::collections::{HashMap, HashSet};

/// Finds the file's inputs, label and group.
/// `table` is the model's columns, or empty if this file is to decide them.
pub fn choose(
    layout: &TableLayout,
    file: &str,
    given: &FlaggedColumns,
    table: &[Column],
    wanted: &Wanted,
) -> Result<ColumnPlaces> {
    let named = table.iter().any(|column| column.role.is_input() && !column.name.is_empty());
    if named && !layout.names.is_empty() {
        return by_name(layout, file, given, table, wanted);
    }
    let columns = match table {
        [] => afresh(layout, file, given, wanted)?,
        _ => by_position(layout, file, given, table, wanted)?,
    };
    // A first file's nameless columns are left out later, unless a flag asks for them.
    let stays = |at: usize| {
        !table.is_empty() || given.kept.contains(&at) || given.categorical.contains(&at)
    };
    let unnamed =
        |at: &&usize| !layout.names.is_empty() && layout.name(**at).is_empty() && stays(**at);
    if let Some(n) = columns.inputs.iter().find(unnamed).map(|column| column + 1) {
        bail!(
            "{file}, line {}, column {n}: it has no name. Give it one, or --ignore {n}",
            layout.above
        );
    }
    if let Some(last) = columns.label.filter(|_| columns.guessed)
        && let Some(doubt) = doubt_last(layout, &columns, last, wanted)
    {
        let last = describe(layout, last);
        terminal::warn(format!("{file}: {last} is taken for the labels, but {doubt}"));
    }
    Ok(columns)
}

/// Chooses the columns of a first file. The label is the last column that no flag claims, and the
/// rest are inputs.
fn afresh(
    layout: &TableLayout,
    file: &str,
    given: &FlaggedColumns,
    wanted: &Wanted,
) -> Result<ColumnPlaces> {
    let mut inputs = Vec::from_iter(layout.columns.clone().filter(|&column| !given.claims(column)));
    // A vector is never the label, and pandas puts a new column of embeddings last.
    let is_vector = |&at: &usize| layout.cells(at).any(|cell| vector(cell).is_some());
    let vectors =
        inputs.split_off(inputs.iter().rposition(|at| !is_vector(at)).map_or(0, |i| i + 1));
    // Samples of one class may still be labelled, and as a feature that label would give the others
    // away in testing.
    let says_one_class = |&mut last: &mut usize| {
        let word =
            layout.cells(last).next().filter(|cell| numbers_in(cell) == 0 && !is_missing(cell));
        is_titled(layout, last)
            || word.is_some_and(|word| layout.cells(last).all(|cell| cell == word))
    };
    let last = inputs.pop_if(|last| {
        given.label.is_none() && !wanted.unlabelled && (!wanted.one_class || says_one_class(last))
    });
    inputs.extend(vectors);
    let label = given.label.or(last);
    ensure!(
        label.is_some() || wanted.unlabelled || wanted.one_class,
        "{file} has only vectors: give their labels with --labels"
    );
    let beside = if label.is_some() { " beside its labels" } else { "" };
    ensure!(
        !inputs.is_empty(),
        "{file} has no features{beside}. If its cells were not told apart, give --delimiter"
    );
    Ok(ColumnPlaces { inputs, label, group: given.group, guessed: last.is_some() })
}

fn is_titled(layout: &TableLayout, column: usize) -> bool {
    ["label", "class", "target"].contains(&&*layout.name(column).to_lowercase())
}

/// Why the `last` column may not hold the labels, and what to do then.
fn doubt_last(
    layout: &TableLayout,
    columns: &ColumnPlaces,
    last: usize,
    wanted: &Wanted,
) -> Option<String> {
    let titled = |&column: &usize| is_titled(layout, column);
    let classes = |column: usize| {
        let found = layout.cells(column).map(|cell| wanted.expected()?.find(cell));
        found.collect::<Option<HashSet<i64>>>().map_or(0, |labels| labels.len())
    };
    if titled(&last) {
        return None;
    }
    let first = columns.inputs.first().filter(|&&first| classes(first) > classes(last).max(1));
    if let Some(n) = columns.inputs.iter().find(|column| titled(column)).or(first).map(|c| c + 1) {
        return Some(format!(
            "column {n} looks more like them. If it holds them, give --label {n}"
        ));
    }

    // The other doubts are that the column is really a feature.
    let numbers: Vec<f64> = layout.cells(last).map(DecimalMark::either).collect::<Option<_>>()?;
    let (n, used) = (last + 1, &layout.columns);
    if let Some(model) = wanted.expected().filter(|_| wanted.purpose == Purpose::Predict) {
        let foreign = layout.cells(last).filter(|cell| model.find(cell).is_none());
        let foreign = HashSet::<_>::from_iter(foreign).len();
        let fraction = numbers.iter().any(|value| value.fract() != 0.0);
        // A file in LIBSVM's format does not show features that are zero throughout at either end.
        let short = wanted.schema.base_assumed;
        return (foreign > model.labels.len() || (foreign > 0 && (fraction || short))).then(|| {
            "it does not hold the model's classes. If another column is the one too many, give --ignore".into()
        });
    }
    let after = (layout.written > used.end).then_some(used.end + 1);
    let empty = after.or((used.start > 0).then_some(used.start));
    let empty = empty.filter(|_| wanted.features.is_none() && !numbers.is_empty())?;
    Some(format!(
        "column {empty} is empty. If the labels belong there, fill them in or give --labels; otherwise give --label {n}"
    ))
}

/// The columns to store in the schema. `inputs` describes `columns.inputs`.
pub fn remember(layout: &TableLayout, columns: &ColumnPlaces, inputs: &[Column]) -> Vec<Column> {
    let mut roles: HashMap<usize, Role> = HashMap::new();
    roles.extend(columns.label.map(|label| (label, Role::Label)));
    roles.extend(columns.group.map(|group| (group, Role::Group)));
    let is_input = HashSet::<_>::from_iter(&columns.inputs);
    let used = || columns.inputs.iter().chain(roles.keys()).copied();
    let start = used().fold(layout.columns.start, usize::min);
    let end = used().map(|column| column + 1).fold(layout.columns.end, usize::max);
    // A file that was matched by name may have its inputs in another order. The model's is kept.
    let mut inputs = inputs.iter();
    let listed = (start..end).enumerate().filter_map(|(at, column)| {
        if is_input.contains(&column) {
            let input = inputs.next().filter(|input| input.role != Role::Number)?;
            return Some(Column { at, ..input.clone() });
        }
        let role = roles.get(&column).cloned().unwrap_or(Role::Ignored);
        Some(Column { at, name: layout.name(column).into(), role })
    });
    let mut listed = Vec::from_iter(listed);
    // A nameless label after plain numbers is the default.
    if listed == [Column { at: columns.inputs.len(), name: String::new(), role: Role::Label }] {
        listed.clear();
    }
    listed
}
