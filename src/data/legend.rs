//! A legend is all that describes a model besides its numbers: the names of its classes and
//! features, the caller's metadata, and its origin. It passes from options to galleries to models.

use super::origin::Origin;
use super::value::{LabelType, Value};
use super::{feature_names::FeatureNames, metadata::Metadata, table::Table};
use crate::error::{Error, Result};
use std::{ffi::CStr, sync::Arc};

#[derive(Clone, Default)]
pub struct Legend {
    pub(super) table: Arc<Table>,
    /// A new name gets a label above this one, so that it never takes that of a dropped class.
    pub retired: Option<i64>,
    pub features: FeatureNames,
    pub metadata: Metadata,
    pub origin: Origin,
}

impl Legend {
    /// A copy whose table of labels is read from the caller's text.
    pub fn with_text(&self, text: &str) -> Result<Self> {
        let table = Table::read(text)?;
        let retired = self.retired.max(table.next().and_then(|next| next.checked_sub(1)));
        Ok(Self { table: Arc::new(table), retired, ..self.clone() })
    }

    pub fn c_text(&self) -> &CStr {
        self.table.text()
    }

    pub fn text(&self) -> &str {
        self.c_text().to_str().unwrap_or_default()
    }

    pub fn c_name(&self, label: i64) -> Option<&CStr> {
        self.table.c_name(label)
    }

    pub fn name(&self, label: i64) -> Option<&str> {
        self.table.name(label)
    }

    /// The recorded type of the labels' values, provided that it holds those of all these classes.
    /// A C program can add a class 300 to a gallery whose labels were int8.
    pub fn label_type(&self, mut classes: impl Iterator<Item = i64>) -> Option<LabelType> {
        let fitting = |kind: &LabelType| {
            kind.is_text() || classes.all(|label| self.table.value(label).fits(*kind))
        };
        self.table.recorded_kind().filter(fitting)
    }

    /// How an error message refers to a class. Users may never see labels, so it prefers the name.
    pub fn describe(&self, label: i64) -> String {
        match self.name(label) {
            Some(name) if self.table.kind().is_text() => format!("label {name:?}"),
            Some(number) => format!("label {number}"),
            None => format!("label {label}"),
        }
    }

    /// The label that stands for a value, among the classes and the labels that have names.
    pub fn find(&self, value: &str, is_class: impl Fn(i64) -> bool) -> Option<i64> {
        self.table.find(&Value::parse(value, self.table.kind())?, is_class)
    }

    /// [`Self::find`] for classes that are listed in ascending order.
    pub fn label_of(&self, classes: &[i64], value: &str) -> Option<i64> {
        self.find(value, |label| classes.binary_search(&label).is_ok())
    }

    /// The highest label that has a name or was retired.
    pub(super) fn highest(&self) -> Option<i64> {
        self.retired.max(self.table.names().next_back().map(|entry| entry.0))
    }

    /// The least label above the `highest` class, all that have names, and all that were retired.
    pub fn unused_label(&self, highest: Option<i64>) -> Result<i64> {
        above(highest.max(self.highest())).ok_or_else(|| Error::Data(NONE_LEFT.into()))
    }

    /// Gives a label a name that no other class goes by, or takes its name away with "". If the
    /// labels' values were numbers, they all become text.
    pub fn set_name(
        &mut self,
        label: i64,
        name: &str,
        is_class: impl Fn(i64) -> bool,
    ) -> Result<()> {
        if name.contains('\0') {
            return Err(Error::setting("a name", name, "without NUL"));
        }
        let retyped = (!name.is_empty() && !self.table.kind().is_text()).then(|| self.as_text());
        let table = &retyped.as_ref().unwrap_or(self).table;
        let value =
            if name.is_empty() { Value::of(label, table.kind()) } else { Value::Text(name.into()) };
        if let Some(other) = table.find(&value, is_class).filter(|&other| other != label) {
            return Err(name_taken(&value.spelled(table.kind()), other));
        }
        retyped.into_iter().for_each(|retyped| *self = retyped);
        let table = Arc::make_mut(&mut self.table);
        if name.is_empty() {
            table.remove(label)
        } else {
            table.insert(label, value, name)
        }
        Ok(())
    }

    /// A copy in which the labels' values are text.
    pub(super) fn as_text(&self) -> Self {
        let mut copy = self.clone();
        Arc::make_mut(&mut copy.table).retype(Some(LabelType::String));
        copy
    }

    /// Fails if two classes would have the same name. This needs the list of classes, because a
    /// class without a name goes by its label: "2" is a valid name unless there is such a class 2.
    pub fn check_distinct(
        &self,
        labels: impl IntoIterator<Item = i64>,
        is_class: impl Fn(i64) -> bool,
    ) -> Result<()> {
        for label in labels {
            let value = self.table.value(label);
            let unnamed = value.as_label().filter(|&other| self.c_name(other).is_none());
            let mut others = self.table.find(&value, &is_class).into_iter().chain(unnamed);
            if let Some(other) = others.find(|&other| other != label && is_class(other)) {
                let (name, (a, b)) = (value.spelled(self.table.kind()), (label, other));
                return Err(Error::Data(format!(
                    "the classes with labels {} and {} would both go by {name:?}: give one of them another name",
                    a.min(b),
                    a.max(b)
                )));
            }
        }
        Ok(())
    }

    /// A copy that names only the labels that pass a test, and has retired the others.
    pub fn only(&self, keep: impl Fn(i64) -> bool) -> Self {
        let mut legend = self.clone();
        self.table.names().filter(|own| !keep(own.0)).for_each(|own| legend.retire(own.0));
        legend
    }

    /// Copies the names of these labels from another legend, and takes its type.
    pub fn remember(&mut self, other: &Self, labels: &[i64]) {
        let table = Arc::make_mut(&mut self.table);
        table.retype(other.table.recorded_kind());
        for (label, name) in labels.iter().filter_map(|&label| Some((label, other.name(label)?))) {
            table.insert(label, other.table.value(label), name);
        }
    }

    /// Removes a class's name, and keeps its label from ever going to a new name.
    pub fn retire(&mut self, label: i64) {
        self.retired = self.retired.max(Some(label));
        if self.c_name(label).is_some() {
            Arc::make_mut(&mut self.table).remove(label);
        }
    }
}

pub(super) const NONE_LEFT: &str = "no label is left above the highest";

pub(super) fn above(highest: Option<i64>) -> Option<i64> {
    highest.unwrap_or(-1).max(-1).checked_add(1)
}

fn name_taken(name: &str, other: i64) -> Error {
    Error::Data(format!(
        "another class (label {other}) already goes by {name:?}: merge the two if they are one"
    ))
}
