//! The table of labels: the type of their values, and the name of each label that has one.
//!
//! A label without a name stands for itself. JSON is only the table's outer form, in files and at
//! `dpl_*_legend`, and `docs/formats.md` describes it.

use super::value::{LabelType, Value};
use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::sync::OnceLock;

const MAX_FREE_TEXT: usize = 1 << 20;
const MAX_JSON: usize = 64 << 20;
/// How a NUL within a value crosses to and from C. No valid UTF-8 holds these bytes.
pub const NUL: [u8; 2] = [0xC0, 0x80];

type Fields = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Default)]
pub struct Table {
    /// `None` if no type was ever recorded, which means plain integers.
    kind: Option<LabelType>,
    names: BTreeMap<i64, Name>,
    /// The label of each value that has a name.
    labels: BTreeMap<Value, i64>,
    /// What other programs keep in the JSON. A legend of free text is kept here as `note`.
    rest: Fields,
    /// The legend as the caller gave it. After a change it is written anew when next asked for.
    text: OnceLock<CString>,
}

#[derive(Clone)]
struct Name {
    text: String,
    /// The same for C, with any NUL spelt as the bytes C0 80.
    c_text: CString,
}

#[derive(Serialize, Deserialize)]
struct Json {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    names: Vec<String>,
    #[serde(flatten)]
    rest: Fields,
}

impl Table {
    /// Reads a legend. Text that is not the JSON of a table means plain integers.
    pub fn read(legend: &str) -> Result<Self> {
        let table = (legend.len() <= MAX_JSON).then(|| Self::from_json(legend)).flatten();
        let fitting = table.is_some() || legend.len() <= MAX_FREE_TEXT;
        let text = CString::new(legend).ok().filter(|_| fitting).ok_or_else(|| {
            let rule = "at most 1 MiB of free text or 64 MiB of names, without NUL";
            Error::setting("the legend's length", legend.len(), rule)
        })?;
        let note = || (!legend.is_empty()).then(|| ("note".into(), legend.into()));
        let table =
            table.unwrap_or_else(|| Self { rest: Fields::from_iter(note()), ..Self::default() });
        Ok(Self { text: text.into(), ..table })
    }

    fn from_json(legend: &str) -> Option<Self> {
        let Json { kind, labels, names, rest } = serde_json::from_str(legend).ok()?;
        let mut table = Self { kind: Some(kind.parse().ok()?), rest, ..Self::default() };
        for (&label, name) in labels.iter().zip(&names) {
            table.insert(label, Value::parse(name, table.kind())?, name);
        }
        (labels.len() == names.len()).then_some(table)
    }

    /// The legend: the caller's text if the table has not changed since, and otherwise its JSON.
    pub fn text(&self) -> &CStr {
        self.text.get_or_init(|| {
            let (labels, names) = self.names().map(|(l, name)| (l, name.to_string())).unzip();
            let json =
                Json { kind: self.kind().to_string(), labels, names, rest: self.rest.clone() };
            let text = (!self.is_blank()).then(|| serde_json::to_vec(&json).ok()).flatten();
            CString::new(text.unwrap_or_default()).unwrap_or_default()
        })
    }

    pub fn is_blank(&self) -> bool {
        self.kind.is_none() && self.names.is_empty() && self.rest.is_empty()
    }

    pub fn recorded_kind(&self) -> Option<LabelType> {
        self.kind
    }

    pub fn kind(&self) -> LabelType {
        self.kind.unwrap_or(LabelType::Int64)
    }

    /// Whether the tables' labels are values of one kind, so that their names can be compared.
    pub fn is_like(&self, other: &Self) -> bool {
        self.kind().is_text() && other.kind().is_text()
            || (self.kind, &self.rest) == (other.kind, &other.rest)
    }

    /// The least label that a new name may get, if the JSON has the field `next`.
    pub fn next(&self) -> Option<i64> {
        self.rest.get("next")?.as_i64()
    }

    pub fn name(&self, label: i64) -> Option<&str> {
        self.names.get(&label).map(|name| &name.text[..])
    }

    pub fn c_name(&self, label: i64) -> Option<&CStr> {
        self.names.get(&label).map(|name| name.c_text.as_c_str())
    }

    /// The labels that have names, ascending, with those names.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = (i64, &str)> {
        self.names.iter().map(|(&label, name)| (label, &name.text[..]))
    }

    /// What a label stands for.
    pub fn value(&self, label: i64) -> Value {
        let named = self.name(label).and_then(|name| Value::parse(name, self.kind()));
        named.unwrap_or_else(|| Value::of(label, self.kind()))
    }

    /// Finds the label for a value. That is the label with this name, or else the value itself if it
    /// is the label of a class that has no name. Every search for a class goes through here.
    pub fn find(&self, value: &Value, is_class: impl Fn(i64) -> bool) -> Option<i64> {
        let unnamed = |&label: &i64| {
            is_class(label) && self.name(label).is_none() && self.value(label) == *value
        };
        self.labels.get(value).copied().or_else(|| value.as_label().filter(unnamed))
    }

    /// Gives a label a name, which must read as `value`.
    pub fn insert(&mut self, label: i64, value: Value, name: &str) {
        self.remove(label);
        let pieces = Vec::from_iter(name.split('\0').map(str::as_bytes));
        let c_text = CString::new(pieces.join(&NUL[..])).unwrap_or_default();
        self.names.insert(label, Name { text: name.into(), c_text });
        self.labels.entry(value).or_insert(label);
        self.text.take();
    }

    /// Takes a label's name away, if it has one.
    pub fn remove(&mut self, label: i64) {
        if self.names.contains_key(&label) {
            let value = self.value(label);
            if self.labels.get(&value) == Some(&label) {
                self.labels.remove(&value);
            }
            self.names.remove(&label);
            self.text.take();
        }
    }

    /// Changes the type, which must hold all the values. If it is text, numbers become their digits.
    pub fn retype(&mut self, kind: Option<LabelType>) {
        if kind == self.kind {
            return;
        }
        let values = Vec::from_iter(self.names.keys().map(|&label| (label, self.value(label))));
        let old = self.kind();
        (self.kind, self.names, self.labels, self.text) =
            (kind, BTreeMap::new(), BTreeMap::new(), OnceLock::new());
        for (label, value) in values {
            let is_text = self.kind().is_text();
            let name = value.spelled(if is_text { old } else { self.kind() });
            self.insert(label, if is_text { Value::Text(name.clone()) } else { value }, &name);
        }
    }
}
