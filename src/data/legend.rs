//! What labels and features stand for. It goes from options to statistics to models.

use super::feature_names::FeatureNames;
use super::table::{Table, Value, is_text};
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};
use std::sync::{Arc, OnceLock};

const MAX_BYTES: usize = 1 << 20;
const NONE_LEFT: &str = "no label is left above the highest";

/// A text, and what has been read from it.
#[derive(Default)]
struct Text {
    bytes: CString,
    table: Table,
    names: OnceLock<BTreeMap<i64, CString>>,
}

#[derive(Clone, Default)]
pub struct Legend {
    text: Arc<Text>,
    /// No label up to this one may go to a new name.
    pub retired: Option<i64>,
    pub features: FeatureNames,
}

impl Legend {
    pub fn with_text(&self, text: &str) -> Result<Self> {
        let table = Table::read(text);
        let listed = table.rest.get("next").and_then(|next| next.as_i64()?.checked_sub(1));
        Ok(Self { retired: self.retired.max(listed), ..self.with(text, table)? })
    }

    fn with_table(&self, table: Table) -> Result<Self> {
        if table == self.text.table {
            return Ok(self.clone());
        }
        self.with(&serde_json::to_string(&table).unwrap_or_default(), table)
    }

    fn with(&self, text: &str, table: Table) -> Result<Self> {
        let bytes =
            CString::new(text).ok().filter(|_| text.len() <= MAX_BYTES).ok_or_else(|| {
                Error::setting("the legend's length", text.len(), "at most 1 MiB, without NUL")
            })?;
        Ok(Self { text: Arc::new(Text { bytes, table, names: OnceLock::new() }), ..self.clone() })
    }

    pub fn c_text(&self) -> &CStr {
        &self.text.bytes
    }

    pub fn text(&self) -> &str {
        self.c_text().to_str().unwrap_or_default()
    }

    pub fn c_name(&self, label: i64) -> Option<&CStr> {
        let own = |(label, name)| (label, CString::new(name).unwrap_or_default());
        let names = self.text.names.get_or_init(|| self.text.table.names().map(own).collect());
        names.get(&label).map(CString::as_c_str)
    }

    pub fn name(&self, label: i64) -> Option<&str> {
        self.c_name(label)?.to_str().ok()
    }

    /// A label as a message gives it.
    pub fn describe(&self, label: i64) -> String {
        self.name(label)
            .map_or(format!("label {label}"), |name| format!("label {label} ({name:?})"))
    }

    /// The label, of `classes` or of those with names, that stands for `name`.
    pub fn label_of(&self, classes: &[i64], name: &str) -> Option<i64> {
        let table = &self.text.table;
        let value = Value::parse(name, &table.kind)?;
        table.values(classes).into_iter().find(|entry| entry.1 == value).map(|entry| entry.0)
    }

    /// The least label above `classes`, all that have names, and all that were retired.
    pub fn unused_label(&self, classes: impl Iterator<Item = i64>) -> Result<i64> {
        let highest = classes.chain(self.text.table.names().map(|entry| entry.0)).max();
        above(highest.max(self.retired)).ok_or_else(|| Error::Data(NONE_LEFT.into()))
    }

    /// Gives `label` a name that none of `classes` goes by, or takes its name away with "".
    pub fn named(&self, classes: &[i64], label: i64, name: &str) -> Result<Self> {
        let (table, own) = (&self.text.table, label.to_string());
        let wanted = if name.is_empty() { &own } else { name };
        let listed = table.names().find(|entry| entry.1 == wanted).map(|entry| entry.0);
        let unnamed = |other: &i64| other.to_string() == wanted && self.c_name(*other).is_none();
        let taken = listed.or(wanted.parse().ok().filter(|l| classes.contains(l) && unnamed(l)));
        if let Some(other) = taken.filter(|&other| other != label) {
            return Err(Error::Data(format!(
                "the class with label {other} already goes by {wanted:?}: merge the two if they are one"
            )));
        }
        if name.contains('\0') {
            return Err(Error::setting("a name", name, "without NUL"));
        }
        let kind = if name.is_empty() || is_text(&table.kind) { &table.kind } else { "string" };
        let new = (!name.is_empty()).then(|| (label, name.into()));
        self.with_table(table.with(kind, self.names_but(label).chain(new)))
    }

    fn names_but(&self, label: i64) -> impl Iterator<Item = (i64, String)> {
        let others = self.text.table.names().filter(move |entry| entry.0 != label);
        others.map(|(label, name)| (label, name.into()))
    }

    /// Without a class's name, and with its label retired.
    pub fn without(&self, label: i64) -> Result<Self> {
        let table = self.text.table.with(&self.text.table.kind, self.names_but(label));
        Ok(Self { retired: self.retired.max(Some(label)), ..self.with_table(table)? })
    }

    /// Ours with the names of their `classes`, if the two agree on what every label means.
    pub fn unite(&self, other: &Self, classes: &[i64]) -> Result<Self> {
        let (ours, theirs) = (&self.text.table, &other.text.table);
        let united = Self { retired: self.retired.max(other.retired), ..self.clone() };
        if self.text().is_empty() {
            return Ok(Self { text: other.text.clone(), ..united });
        } else if other.text().is_empty() || other.text() == self.text() {
            return Ok(united);
        }
        let joining = theirs.names().filter(|entry| classes.binary_search(&entry.0).is_ok());
        let pairs = BTreeSet::from_iter(ours.names().chain(joining));
        let (labels, names): (BTreeSet<_>, BTreeSet<_>) = pairs.iter().copied().unzip();
        let one_to_one = labels.len() == pairs.len() && names.len() == pairs.len();
        if !(one_to_one && is_text(&ours.kind) && is_text(&theirs.kind)) {
            return Err(Error::unmergeable(
                "legend, so their labels may mean different things: merge them by name, or relabel them first",
            ));
        }
        united.with_table(ours.with(&ours.kind, pairs.into_iter().map(|(l, n)| (l, n.into()))))
    }

    /// Matches their classes to ours by what they stand for. Returns our label for each of theirs,
    /// and our legend with the newcomers in it. Our classes keep their labels.
    pub fn join(&self, ours: &[i64], other: &Self, theirs: &[i64]) -> Result<(Vec<i64>, Self)> {
        let (table, other) = (&self.text.table, &other.text.table);
        let (mut values, joining) = (table.values(ours), other.values(theirs));
        let refusal =
            |rule| Error::Labels { held: table.kind.clone(), joining: other.kind.clone(), rule };
        let mut listed = Vec::from_iter(table.names().map(|entry| entry.0));
        let mut known = BTreeMap::from_iter(values.iter().map(|(&l, v)| (v.clone(), l)));
        let (mut labels, mut highest) = (Vec::new(), self.retired);
        for value in theirs.iter().map(|label| &joining[label]) {
            let own = if let Value::Whole(n) = value { i64::try_from(*n).ok() } else { None };
            let free = known.get(value).copied().or(own.filter(|own| !values.contains_key(own)));
            highest = highest.max(values.keys().next_back().copied());
            let label = free.or(above(highest)).ok_or_else(|| refusal(NONE_LEFT))?;
            if values.insert(label, value.clone()).is_none() && own != Some(label) {
                listed.push(label);
            }
            known.insert(value.clone(), label);
            labels.push(label);
        }

        // The first batch sets the type, which changes only when a label does not fit it.
        let mut kinds = [&table.kind, &other.kind, "float64", "int64"];
        kinds.swap(0, usize::from(ours.is_empty() && !theirs.is_empty()));
        let kind = kinds.iter().find(|kind| values.values().all(|value| value.fits(kind)));
        let rule = "they must be all text or all numbers, and one type must hold them all";
        let kind = kind.ok_or_else(|| refusal(rule))?;
        let names = listed.into_iter().map(|label| (label, values[&label].name()));
        Ok((labels, self.with_table(table.with(kind, names))?))
    }
}

fn above(highest: Option<i64>) -> Option<i64> {
    highest.unwrap_or(-1).max(-1).checked_add(1)
}
