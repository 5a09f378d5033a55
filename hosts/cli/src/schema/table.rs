//! Opening a table: its layout, what its columns are, and the schema that follows from them.

use super::categories;
use super::columns::{choose, remember};
use super::given::{ColumnPlaces, FlaggedColumns, brief, describe};
use super::remembered::{Column, Missing, Role, Schema};
use super::rows::{FileFacts, Opened};
use super::wanted::{Categories, Wanted};
use super::{flags::Flags, survey::Survey, table_rows::TableRows};
use crate::readers::{
    arff, array::Texts, header::HeaderClues, layout::TableLayout, lines::Lines, number::DecimalMark,
};
use crate::terminal::{self, first_few};
use anyhow::{Result, bail, ensure};

/// What the flags and the model's `table` say about the words in a header and in samples.
pub fn clues<'a>(flags: &'a Flags, table: &'a [Column]) -> HeaderClues<'a> {
    let (label, group) = (flags.label.as_slice(), flags.group.as_slice());
    let named = [label, group, &flags.ignore, &flags.categorical, &flags.keep];
    let inputs = table.iter().filter(|column| column.role.is_input() && !column.name.is_empty());
    let values = table.iter().filter_map(|column| column.role.values()).flatten();
    HeaderClues {
        header: flags.header,
        any_name: named.into_iter().flatten().map(String::as_str).collect(),
        all_names: inputs.map(|column| column.name.as_str()).collect(),
        values: values.map(String::as_str).collect(),
    }
}

/// Opens a table. `head` is the preview of `lines`, and `listed` is the labels in `--labels`.
pub fn open(
    mut lines: Lines,
    head: &str,
    flags: &Flags,
    wanted: &Wanted,
    listed: Option<&Texts>,
) -> Result<Opened> {
    let (file, table) = (lines.name.clone(), wanted.table());
    let layout = match arff::begins(head) {
        true => TableLayout::of_arff(&lines, head)?,
        false => TableLayout::new(&lines, head, flags.delimiter, &clues(flags, &table))?,
    };
    let mut reading = TablePlan { schema: wanted.schema.clone(), ..TablePlan::default() };
    if !layout.columns.is_empty() {
        let given = FlaggedColumns::new(&layout, &file, flags)?;
        reading.columns = choose(&layout, &file, &given, &table, wanted)?;
        reading.facts.inputs = wanted.inputs();
        for (input, at) in reading.facts.inputs.iter().zip(&reading.columns.inputs) {
            ensure!(
                !given.categorical.contains(at) || input.role.values().is_some(),
                "{file}, {}: it was a number in training, so it cannot be --categorical now",
                describe(&layout, *at)
            );
        }
        let fixed = wanted.categories == Categories::Fixed;
        let ColumnPlaces { inputs, label, .. } = &reading.columns;
        if let Some(&at) = given.kept.iter().find(|&at| !inputs.contains(at) && Some(*at) != *label)
        {
            bail!(
                "{file}, {}: it was no feature in training, so --keep can have no effect",
                describe(&layout, at)
            );
        }
        if !fixed {
            reading.learn(&mut lines, &layout, &given, wanted, listed)?;
        }
        reading.schema.columns = remember(&layout, &reading.columns, &reading.facts.inputs);
    }
    let TablePlan { columns, mut facts, mut schema } = reading;
    schema.decimal_comma =
        flags.decimal.map(|mark| mark == DecimalMark::Comma).or(schema.decimal_comma);
    facts.features = facts.inputs.iter().map(|input| input.role.features()).sum();
    facts.names = categories::feature_names(&facts.inputs);
    facts.assumed_headerless = layout.names.is_empty() && flags.header.is_none();
    let gaps = schema.missing.is_some();
    let rows = TableRows::new(lines, layout, (columns, &facts.inputs, gaps), flags.decimal, wanted);
    Ok(Opened::new(rows, facts, schema))
}

/// How a table is to be read.
#[derive(Default)]
struct TablePlan {
    columns: ColumnPlaces,
    facts: FileFacts,
    schema: Schema,
}

impl TablePlan {
    /// Settles what the samples must tell: what a first file's columns are, the values of the
    /// categories, and whether there are gaps. The account lists whatever no flag asked for.
    fn learn(
        &mut self,
        lines: &mut Lines,
        layout: &TableLayout,
        given: &FlaggedColumns,
        wanted: &Wanted,
        listed: Option<&Texts>,
    ) -> Result<()> {
        let Self { columns, facts, schema } = self;
        let survey = Survey::new(lines.second_reader(wanted.streaming)?, layout, columns, listed);
        let (first_file, mut left_out) = (facts.inputs.is_empty(), Vec::new());
        if first_file {
            (facts.inputs, left_out) = survey.decide(layout, given, columns);
            facts.likelier_label = survey.likelier_label(&columns.inputs);
        }
        if wanted.categories == Categories::Found {
            facts
                .inputs
                .iter_mut()
                .filter_map(|input| input.role.values_mut())
                .for_each(Vec::clear);
        }
        let with = |inputs: &[Column], wanted: fn(&Role) -> bool| {
            let all = columns.inputs.iter().zip(inputs).filter(|(_, input)| wanted(&input.role));
            Vec::from_iter(all.map(|(&at, _)| at))
        };
        let mut categories = with(&facts.inputs, |role| role.values().is_some());
        let mut gaps = with(&facts.inputs, |role| role.values().is_none());
        gaps.retain(|&at| survey.has_gaps(at));
        if !categories.is_empty() {
            let label = columns.label.filter(|_| !wanted.unlabelled);
            let (twin, table) = (
                lines.second_reader(wanted.streaming)?,
                (layout, given, &ColumnPlaces { label, ..columns.clone() }),
            );
            gaps.extend(categories::collect(twin, table, &mut facts.inputs, schema.missing)?);
            gaps.sort_unstable();
        }
        gaps.retain(|_| schema.missing.is_none());
        schema.missing = schema.missing.or(gaps.first().map(|_| Missing::Mean));
        categories.retain(|at| first_file && !given.categorical.contains(at));
        let literal = |at: usize| layout.is_nominal(at) || given.kept.contains(&at);
        facts.literal_labels = columns.label.is_some_and(literal);
        facts.label_counts = if listed.is_none() { survey.labels } else { Default::default() };

        let named = |columns: Vec<usize>| columns.into_iter().map(|at| brief(layout, at)).collect();
        let why = |&(at, reason): &(usize, &str)| format!("{} ({reason})", brief(layout, at));
        let parts: [(_, Vec<String>); _] = [
            ("categories", named(categories)),
            ("gaps take the mean", named(gaps)),
            ("left out, unless you give --keep", left_out.iter().map(why).collect()),
        ];
        let parts = parts.iter().filter(|(_, columns)| !columns.is_empty());
        let mut parts =
            Vec::from_iter(parts.map(|(what, all)| format!("{what}: {}", first_few(all))));
        let guessed = columns.label.filter(|_| columns.guessed && !parts.is_empty());
        parts.splice(..0, guessed.map(|at| format!("labels: {}", brief(layout, at))));
        facts.account = terminal::one_line(&parts.join("; "));
        ensure!(!facts.inputs.is_empty(), "{} has no feature: {}", lines.name, facts.account);
        Ok(())
    }
}
