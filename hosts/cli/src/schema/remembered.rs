//! The schema: how the file that started a model or a gallery was read. It is kept as JSON in the
//! metadata, and holds only what differs from the defaults, since it counts against a size budget.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Schema {
    /// The table's columns other than its plain numbers, from left to right.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Column>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Missing>,
    /// The values that fill each feature's gaps, in files from before the library filled them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub means: Vec<f64>,
    /// Whether the indices counted from 0, if the file was in LIBSVM's format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zero_based: Option<bool>,
    /// Whether it was only assumed that they counted from 1, because no index was 0.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub base_assumed: bool,
    /// Whether the decimal mark was a comma, if `--decimal` was given. A later file takes that mark
    /// only for a cell that would otherwise be refused as ambiguous.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal_comma: Option<bool>,
    /// Where the samples of a .mat file were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mat_samples_in: Option<SamplesIn>,
    /// Where the samples of a .npy or .npz file were, unless in its rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub npy_samples_in: Option<SamplesIn>,
    /// The variables of a .mat or .npz file that held the samples and the labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<(String, String)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Its position, from 0, not counting an empty margin.
    pub at: usize,
    /// Its name, or "" if the table had no header.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub role: Role,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Label,
    Group,
    Ignored,
    /// One feature.
    Number,
    /// One feature for each of these values, in this order.
    Category(Vec<String>),
    /// This many features, from a list of numbers in each cell.
    Vector(usize),
}

/// What becomes of a sample that lacks a value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    Drop,
    Mean,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum SamplesIn {
    Rows,
    Columns,
}

impl Role {
    /// The number of features that a column with this role becomes.
    pub fn features(&self) -> usize {
        match self {
            Self::Number => 1,
            Self::Category(values) => values.len(),
            Self::Vector(length) => *length,
            _ => 0,
        }
    }

    /// Whether the column is an input: a number, a category or a vector.
    pub fn is_input(&self) -> bool {
        matches!(self, Self::Number | Self::Category(_) | Self::Vector(_))
    }

    /// A category's values.
    pub fn values(&self) -> Option<&Vec<String>> {
        if let Self::Category(values) = self { Some(values) } else { None }
    }

    pub fn values_mut(&mut self) -> Option<&mut Vec<String>> {
        if let Self::Category(values) = self { Some(values) } else { None }
    }
}

impl Schema {
    /// The key of the metadata that holds it.
    pub const KEY: &str = "schema";

    /// Reads the schema of a model with this many features, unless it does not suit them.
    pub fn parse(text: &str, features: usize) -> Option<Self> {
        let schema: Self = serde_json::from_str(text).ok()?;
        let numbers = features.checked_sub(schema.listed_features())?;
        let sound = schema.columns.is_sorted_by(|a, b| a.at < b.at)
            && schema.columns.iter().all(|column| {
                column.at < numbers + schema.columns.len() && column.role != Role::Number
            })
            && [0, features].contains(&schema.means.len());
        sound.then_some(schema)
    }

    /// The text to store, which is empty if there is nothing to remember.
    pub fn text(&self) -> String {
        let text = serde_json::to_string(self).ok();
        text.filter(|_| *self != Self::default()).unwrap_or_default()
    }

    /// The schema written as the flags that would give it, for `dpl info`.
    pub fn flags(&self) -> String {
        let columns = |flag: &str, wanted: fn(&Role) -> bool| {
            let word = |c: &Column| {
                if c.name.is_empty() { (c.at + 1).to_string() } else { c.name.clone() }
            };
            let words = Vec::from_iter(self.columns.iter().filter(|c| wanted(&c.role)).map(word));
            (!words.is_empty()).then(|| format!("{flag} {}", words.join(",")))
        };
        let axis = self.mat_samples_in.or(self.npy_samples_in);
        let flags = [
            columns("--label", |role| *role == Role::Label),
            columns("--group", |role| *role == Role::Group),
            columns("--ignore", |role| *role == Role::Ignored),
            columns("--categorical", |role| role.values().is_some()),
            self.missing.map(|how| format!("--missing {how:?}").to_lowercase()),
            self.zero_based.map(|on| format!("--zero-based={}", if on { "on" } else { "off" })),
            self.decimal_comma
                .map(|is| format!("--decimal {}", if is { "comma" } else { "point" })),
            self.variables.as_ref().map(|(_, labels)| format!("--label {labels}")),
            axis.map(|axis| format!("--samples-in {axis:?}").to_lowercase()),
        ];
        Vec::from_iter(flags.into_iter().flatten()).join(" ")
    }

    fn listed_features(&self) -> usize {
        self.columns.iter().map(|column| column.role.features()).fold(0, usize::saturating_add)
    }

    /// Every column of the table, given the number of the model's features and their names, if any.
    pub fn table(&self, features: usize, names: &[&str]) -> Vec<Column> {
        // Without a header, a category's features have names all the same.
        let named = !self.columns.iter().any(|c| c.role.is_input() && c.name.is_empty());
        let (mut listed, mut feature) = (self.columns.iter().peekable(), 0);
        let column = |at| {
            let column = listed.next_if(|column| column.at == at).cloned().unwrap_or_else(|| {
                let name = names.get(feature).filter(|_| named).map_or("", |name| name.trim());
                Column { at, name: name.into(), role: Role::Number }
            });
            feature += column.role.features();
            column
        };
        (0..features - self.listed_features() + self.columns.len()).map(column).collect()
    }
}
