//! The first pass over a table that is to be learnt from. It finds what each column holds.

use super::contents::{ColumnContents, Verdict};
use super::given::{ColumnPlaces, FlaggedColumns};
use super::labels::LabelCounts;
use super::remembered::{Column, Role};
use super::{keys::names_a_key, words::is_gap};
use crate::readers::{array::Texts, layout::TableLayout, lines::Lines, records::Record};
use std::collections::HashMap;

pub struct Survey {
    /// What each of the inputs holds, by its column.
    contents: HashMap<usize, ColumnContents>,
    pub labels: LabelCounts,
}

impl Survey {
    /// Reads the whole table from `lines`. `listed` is its labels, if they have a file of their own.
    pub fn new(
        lines: Lines,
        layout: &TableLayout,
        columns: &ColumnPlaces,
        listed: Option<&Texts>,
    ) -> Self {
        let start =
            |(i, &at): (usize, &usize)| (at, ColumnContents::new(layout.is_nominal(at), i == 0));
        let mut contents = Vec::from_iter(columns.inputs.iter().enumerate().map(start));
        let (mut records, mut row) = (layout.records(lines), Record::default());
        let mut listed = listed.into_iter().flat_map(|list| &list.texts);
        let mut classes: HashMap<String, (usize, usize)> = HashMap::new();
        // A row that cannot be read is left for the last pass, which reports faults in their order.
        while records.advance(&mut row).unwrap_or(false) {
            if !layout.is_sample(&row) {
                continue;
            }
            let label = listed.next().map(|text| text.trim());
            let label = label.or(columns.label.map(|at| row.cell(at)));
            let class = label.map(|label| {
                let next = classes.len();
                let (class, samples) = classes.entry(label.into()).or_insert((next, 0));
                *samples += 1;
                (label, *class)
            });
            let class = class.filter(|(label, _)| !is_gap(label));
            contents.iter_mut().for_each(|(at, column)| column.add(row.cell(*at), class));
        }
        let labels = classes.into_iter().map(|(text, (_, samples))| (text, samples)).collect();
        Self { contents: contents.into_iter().collect(), labels }
    }

    /// Decides what the inputs of a first file are. Those that are no features leave `columns`, and
    /// are returned with their reasons.
    pub fn decide(
        &self,
        layout: &TableLayout,
        given: &FlaggedColumns,
        columns: &mut ColumnPlaces,
    ) -> (Vec<Column>, Vec<(usize, &'static str)>) {
        let others = columns.inputs.iter().skip(1);
        let largest = others.map(|at| self.contents[at].largest).fold(0.0, f64::max);
        let classes = self.labels.keys().filter(|label| !is_gap(label)).count();
        let verdict = |&at: &usize| -> Verdict {
            let (contents, name) = (&self.contents[&at], layout.name(at));
            if given.categorical.contains(&at) {
                Ok(Role::Category(Vec::new()))
            } else if given.kept.contains(&at) || self.labels.is_empty() && columns.label.is_some()
            {
                Ok(contents.role())
            } else if name.is_empty() && !layout.names.is_empty() {
                Err("no name")
            } else {
                contents.verdict(name, classes, largest)
            }
        };
        let mut verdicts = Vec::from_iter(columns.inputs.iter().map(|at| (*at, verdict(at))));
        // Numbers that would leave the table without a feature are what it was meant to be read for.
        if verdicts.iter().all(|(_, verdict)| verdict.is_err()) {
            let numbers = verdicts.iter_mut().filter(|(at, verdict)| {
                self.contents[at].role() == Role::Number && *verdict != Err("empty")
            });
            let is_key = |at| names_a_key(layout.name(at));
            numbers.filter(|(at, _)| !is_key(*at)).for_each(|pair| pair.1 = Ok(Role::Number));
        }
        let (mut inputs, mut left_out) = (Vec::new(), Vec::new());
        for (at, verdict) in verdicts {
            match verdict {
                Ok(role) => inputs.push(Column { at, name: layout.name(at).into(), role }),
                Err(reason) => left_out.push((at, reason)),
            }
        }
        columns.inputs = inputs.iter().map(|input| input.at).collect();
        (inputs, left_out)
    }

    /// Whether a column of numbers or vectors lacks a value somewhere.
    pub fn has_gaps(&self, column: usize) -> bool {
        self.contents[&column].gaps > 0
    }

    /// The first of these columns that could hold labels.
    pub fn likelier_label(&self, columns: &[usize]) -> Option<usize> {
        columns.iter().copied().take(3).find(|at| self.contents[at].has_few_values())
    }
}
