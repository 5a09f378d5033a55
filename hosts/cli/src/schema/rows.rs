//! Samples of any format, one at a time.

use super::labels::LabelCounts;
use super::remembered::{Column, Schema};
use crate::readers::array::Texts;
use anyhow::Result;

/// A sample's label or group, as the file has it.
#[derive(Clone, Copy)]
pub enum Tag {
    Label,
    Group,
}

pub trait SampleReader {
    /// Fills a row of zeros with the next sample, and gives its line or its number. A missing
    /// value is NaN if the schema allows it, and otherwise an error.
    fn read(&mut self, row: &mut [f64]) -> Result<Option<u64>>;

    /// That sample's label or group, if the file has them beside the features.
    fn tag(&self, _: Tag) -> Option<&str> {
        None
    }

    /// Where that label or group stands, for a message.
    fn place(&self, _: Tag) -> String {
        String::new()
    }

    /// Whether the next sample has arrived.
    fn ready(&self) -> bool {
        true
    }
}

/// What opening a file tells about its samples.
#[derive(Default)]
pub struct FileFacts {
    pub features: usize,
    /// The names of the features, or none.
    pub names: Vec<String>,
    /// A table's numbers, categories and vectors, in the order of their features.
    pub inputs: Vec<Column>,
    /// What was done to a table's columns although no flag asked for it, in one line.
    pub account: String,
    /// The labels that a first pass found, if there was one.
    pub label_counts: LabelCounts,
    /// Whether labels such as NA are known to be classes.
    pub literal_labels: bool,
    /// A column that could hold the labels, in case those that were taken are not classes.
    pub likelier_label: Option<usize>,
    /// The number of samples, if it is known before they are read.
    pub samples: Option<usize>,
    /// Whether samples are numbered by their place in an array, and not by their line.
    pub is_array: bool,
    /// Whether the first line was taken for a sample without the user saying so.
    pub assumed_headerless: bool,
}

pub struct Opened {
    pub rows: Box<dyn SampleReader>,
    pub facts: FileFacts,
    /// The schema that was asked for, with what this file has added to it.
    pub schema: Schema,
    /// The labels and the groups, if they are kept apart from the samples.
    pub labels: Option<Texts>,
    pub groups: Option<Texts>,
}

impl Opened {
    pub fn new(rows: impl SampleReader + 'static, facts: FileFacts, schema: Schema) -> Self {
        Self { rows: Box::new(rows), facts, schema, labels: None, groups: None }
    }
}
