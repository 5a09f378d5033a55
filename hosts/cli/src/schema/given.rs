//! The columns that the flags name, and how to name a column to the user.

use super::flags::Flags;
use crate::readers::layout::TableLayout;
use crate::terminal::{self, listed};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;

/// The columns that the flags name. They are counted from 0 here, and from 1 in flags and messages.
pub struct FlaggedColumns {
    pub label: Option<usize>,
    pub group: Option<usize>,
    pub ignored: BTreeSet<usize>,
    pub categorical: BTreeSet<usize>,
    pub kept: BTreeSet<usize>,
}

impl FlaggedColumns {
    pub fn new(layout: &TableLayout, file: &str, flags: &Flags) -> Result<Self> {
        let all = |words: &[String]| {
            let found = words.iter().map(|word| find(layout, file, word));
            found.collect::<Result<Vec<_>>>().map(|all| BTreeSet::from_iter(all.concat()))
        };
        let one = |word: &String| {
            let columns = find(layout, file, word)?;
            if let [first, _, ..] = columns[..] {
                let n = first + 1;
                terminal::warn(format!(
                    "{file}: several columns are named {word:?}, and column {n} is taken. To choose another, give its number"
                ));
            }
            Ok::<_, anyhow::Error>(columns[0])
        };
        let label = flags.label.as_ref().map(one).transpose()?;
        let group = flags.group.as_ref().map(one).transpose()?;
        ensure!(group.is_none() || group != label, "--group and --label name the same column");
        let (ignored, categorical) = (all(&flags.ignore)?, all(&flags.categorical)?);
        let given = Self { label, group, ignored, categorical, kept: all(&flags.keep)? };
        let kept = given.kept.iter().filter(|&&column| Some(column) != label);
        if let Some(&column) = kept.chain(&given.categorical).find(|&&c| given.claims(c)) {
            bail!(
                "{file}, {}: one flag makes it a feature, and another does not",
                describe(layout, column)
            );
        }
        Ok(given)
    }

    /// Whether a flag has taken this column out of the features.
    pub fn claims(&self, column: usize) -> bool {
        [self.label, self.group].contains(&Some(column)) || self.ignored.contains(&column)
    }
}

/// The columns with this name, or the one with this number. There is at least one.
fn find(layout: &TableLayout, file: &str, word: &str) -> Result<Vec<usize>> {
    let (names, word) = (&layout.names, word.trim());
    let width = layout.columns.end.max(layout.written);
    let number = word.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    let number = number.filter(|&column| column < width);
    let named = Vec::from_iter((0..names.len()).filter(|&column| names[column] == word));
    match (named.first(), number) {
        (Some(&other), Some(column)) if other != column => {
            let n = other + 1;
            bail!(
                "{file}: {word} is also the name of column {n}. Say which by giving +{word} or +{n}"
            )
        }
        (Some(_), _) => Ok(named),
        (None, _) => number.map(|column| vec![column]).with_context(|| {
            let known = if names.is_empty() { "no names".into() } else { listed(names) };
            format!("{file} has no column {word:?}: it has columns 1 to {width}, with {known}")
        }),
    }
}

/// A column in a message, as in `column 3 ("age")`.
pub fn describe(layout: &TableLayout, column: usize) -> String {
    match layout.name(column) {
        "" => format!("column {}", column + 1),
        name => format!("column {} ({name:?})", column + 1),
    }
}

/// A column in a list of them: its name, or else as in `column 3`.
pub fn brief(layout: &TableLayout, column: usize) -> String {
    Some(layout.name(column))
        .filter(|name| !name.is_empty())
        .map_or_else(|| describe(layout, column), String::from)
}

/// A column as a flag's value: its name if a shell would leave that alone, or else its number.
pub fn spell(layout: &TableLayout, column: usize) -> String {
    let (name, number) = (layout.name(column), (column + 1).to_string());
    let plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c))
        && layout.names.iter().filter(|other| *other == name).count() == 1;
    match plain {
        true => name.into(),
        false if layout.names.contains(&number) => format!("+{number}"),
        false => number,
    }
}

/// Where the features, the label and the group are in one file.
#[derive(Clone, Default)]
pub struct ColumnPlaces {
    /// The numbers and categories, in the model's order.
    pub inputs: Vec<usize>,
    pub label: Option<usize>,
    pub group: Option<usize>,
    /// Whether the label's column is a guess, which neither a flag nor the schema supports.
    pub guessed: bool,
}
