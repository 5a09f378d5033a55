//! The classes of a model or a gallery, as the user writes and reads them.

use crate::readers::number::whole;
use dpl::{LabelType, Model, Statistics};
use serde_json::Value;
use std::collections::HashMap;

/// What a model and a gallery have in common.
pub trait Labelled {
    fn all_labels(&self) -> Vec<i64>;
    fn label_type(&self) -> Option<LabelType>;
    fn name(&self, label: i64) -> Option<&str>;
    fn label_of(&self, value: &str) -> Option<i64>;
    fn n_features(&self) -> usize;
    fn feature_names(&self) -> Vec<&str>;
    fn metadata(&self, key: &str) -> Option<&str>;
    fn fill_missing(&self) -> bool;
}

macro_rules! labelled {
    ($type:ty, $labels:expr) => {
        impl Labelled for $type {
            fn all_labels(&self) -> Vec<i64> {
                $labels(self)
            }
            fn label_type(&self) -> Option<LabelType> {
                self.label_type()
            }
            fn name(&self, label: i64) -> Option<&str> {
                self.name(label)
            }
            fn label_of(&self, value: &str) -> Option<i64> {
                self.label_of(value)
            }
            fn n_features(&self) -> usize {
                self.n_features()
            }
            fn feature_names(&self) -> Vec<&str> {
                self.feature_names()
            }
            fn metadata(&self, key: &str) -> Option<&str> {
                self.metadata(key)
            }
            fn fill_missing(&self) -> bool {
                self.fill_missing()
            }
        }
    };
}
labelled!(Model, |model: &Model| model.labels().to_vec());
labelled!(Statistics, |gallery: &Statistics| gallery.labels().collect());

pub struct ClassNames<'a> {
    owner: &'a dyn Labelled,
    pub labels: Vec<i64>,
    pub kind: Option<LabelType>,
    /// The classes whose names have spaces around them, by their bare names. Other hosts allow such
    /// names, but the command trims every label that it reads.
    padded: HashMap<&'a str, i64>,
}

impl<'a> ClassNames<'a> {
    pub fn of(owner: &'a dyn Labelled) -> Self {
        let labels = owner.all_labels();
        let names = labels.iter().filter_map(|&label| Some((owner.name(label)?, label)));
        let padded = names.filter(|(name, _)| name.trim() != *name);
        let padded = padded.map(|(name, label)| (name.trim(), label)).collect();
        Self { owner, labels, kind: owner.label_type(), padded }
    }

    pub fn are_names(&self) -> bool {
        self.kind.is_some_and(|kind| kind.is_text())
    }

    /// The label that some text stands for, which need not have samples yet in a gallery that is
    /// being started like a model. 007 means 7 among numbers, but not among names.
    pub fn label_of(&self, text: &str) -> Option<i64> {
        let bare = text.trim();
        (self.owner.label_of(text))
            .or_else(|| self.owner.label_of(bare))
            .or_else(|| self.padded.get(bare).copied())
            .or_else(|| self.owner.label_of(&whole(bare)?.to_string()))
    }

    /// The class that some text stands for.
    pub fn find(&self, text: &str) -> Option<i64> {
        self.label_of(text).filter(|label| self.labels.binary_search(label).is_ok())
    }

    /// A class's name or number, as the library takes it.
    pub fn value(&self, label: i64) -> String {
        self.owner.name(label).map_or_else(|| label.to_string(), String::from)
    }

    /// A class as it is printed: numbers in their shortest form, and truth values as pandas writes
    /// them.
    pub fn text(&self, label: i64) -> String {
        let value = self.value(label);
        let shortest = match self.kind {
            Some(LabelType::Bool) => Some(if value == "0" { "False" } else { "True" }.into()),
            Some(LabelType::Float32) => value.parse().ok().map(|number: f32| number.to_string()),
            Some(LabelType::Float64) => value.parse().ok().map(|number: f64| number.to_string()),
            _ => None,
        };
        shortest.unwrap_or(value)
    }

    /// A class in a cell of CSV.
    pub fn cell(&self, label: i64) -> String {
        if self.are_names() { as_text(self.value(label)) } else { self.text(label) }
    }

    pub fn json(&self, label: i64) -> Value {
        let text = self.text(label);
        let parsed = (!self.are_names()).then(|| serde_json::from_str(&text.to_lowercase()).ok());
        parsed.flatten().unwrap_or(text.into())
    }
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula, or turn into a
/// number, a date or a truth value. A short whole number needs none.
pub fn as_text(name: String) -> String {
    const MONTHS: &str =
        " january february march april may june july august september october november december";
    let lower = name.to_lowercase();
    let stem = lower.trim_end_matches(|c: char| c.is_ascii_digit() || " -/.,".contains(c));
    let date = stem.len() >= 3 && stem != lower && MONTHS.contains(&format!(" {stem}"));
    let word =
        name.starts_with(char::is_alphabetic) && !date && lower != "true" && lower != "false";
    let harmless = name.parse::<i32>().is_ok_and(|number| number.to_string() == name);
    if word || harmless { name } else { format!("'{name}") }
}
