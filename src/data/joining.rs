//! Giving labels to values, and matching the classes of one legend to those of another.

use super::legend::{Legend, NONE_LEFT, above};
use super::table::Table;
use super::value::{LabelType, Value};
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A plan for adding some classes to a legend. Nothing changes until [`Legend::admit`] applies it,
/// so a call can still fail in between.
pub struct Joining {
    /// The label that each of the classes gets.
    pub labels: Vec<i64>,
    kind: Option<LabelType>,
    names: Vec<(i64, Value)>,
}

impl Joining {
    /// Whether the plan gives this label a name. The labels must have been in ascending order.
    pub fn names(&self, label: i64) -> bool {
        self.names.binary_search_by_key(&label, |own| own.0).is_ok()
    }
}

impl Legend {
    /// Matches `their` classes to `ours` by the values that they stand for. Ours keep their labels,
    /// and become text if they are numbers that text joins.
    /// A new value gets the first of these that is free: the label that `former` remembers for it,
    /// the value itself if it is a whole number, or a label that was never used.
    pub fn join<T>(
        &self,
        ours: &BTreeMap<i64, T>,
        (theirs, labels): (&Self, &[i64]),
        former: impl Fn(&str) -> Option<i64>,
    ) -> Result<Joining> {
        let (table, other) = (&*self.table, &*theirs.table);
        if other.kind().is_text() && !table.kind().is_text() {
            return self.as_text().join(ours, (theirs, labels), former);
        }
        let refusal = |rule| {
            let (held, joining) = (table.kind().to_string(), other.kind().to_string());
            Error::Labels { held, joining, rule }
        };
        let is_class = |label| ours.contains_key(&label);
        let mut highest = self.highest().max(ours.keys().next_back().copied());
        let (mut new, mut taken, mut joined) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
        for value in labels.iter().map(|&label| other.value(label)) {
            if let Some(label) = table.find(&value, is_class).or(new.get(&value).copied()) {
                joined.push(label);
                continue;
            }
            let own = value.as_label().filter(|_| !other.kind().is_text());
            let free = |&l: &i64| !is_class(l) && table.name(l).is_none() && !taken.contains(&l);
            let label = former(&value.spelled(other.kind())).into_iter().chain(own).find(free);
            let label = label.or(above(highest)).ok_or_else(|| refusal(NONE_LEFT))?;
            highest = highest.max(Some(label));
            taken.insert(label);
            new.insert(value, label);
            joined.push(label);
        }

        // The first batch sets the type, which changes only when a value does not fit it.
        let wider = [LabelType::Float64, LabelType::Int64].map(Some);
        let mut kinds = [table.recorded_kind(), other.recorded_kind(), wider[0], wider[1]];
        let first = ours.is_empty() && !labels.is_empty();
        kinds.swap(0, usize::from(first && (table.is_blank() || other.kind() != table.kind())));
        let holds_all = |kind: &Option<LabelType>| {
            let kind = kind.unwrap_or(LabelType::Int64);
            let mut held = ours.keys().copied().chain(table.names().map(|entry| entry.0));
            new.keys().all(|value| value.fits(kind))
                && (kind == table.kind() || held.all(|label| table.value(label).fits(kind)))
        };
        let rule = "numbers cannot join text, and one type must hold all the numbers";
        let kind = kinds.into_iter().find(holds_all).ok_or_else(|| refusal(rule))?;
        let names = new.into_iter().map(|(value, label)| (label, value));
        let names = names.filter(|(label, value)| *value != Value::Whole((*label).into()));
        Ok(Joining { labels: joined, kind, names: names.collect() })
    }

    /// A plan that gives those of `labels` that have no name here the names that they have in `other`.
    pub fn naming_from(&self, other: &Self, labels: &[i64]) -> Joining {
        let name = |label| {
            let name = other.name(label).filter(|_| self.name(label).is_none())?;
            let value = Value::parse(name, self.table.kind())?;
            self.table.find(&value, |_| false).is_none().then_some((label, value))
        };
        let names = labels.iter().copied().filter_map(name).collect();
        Joining { labels: labels.into(), kind: self.table.recorded_kind(), names }
    }

    /// Takes in the new names and the type that [`Self::join`] found.
    pub fn admit(&mut self, Joining { kind, names, .. }: Joining) {
        if kind != self.table.recorded_kind() || !names.is_empty() {
            let table = Arc::make_mut(&mut self.table);
            table.retype(kind);
            for (label, value) in names {
                let name = value.spelled(table.kind());
                table.insert(label, value, &name);
            }
        }
    }

    /// This legend with the other's names for `classes` added. It is an error if the two disagree
    /// about what a label means.
    pub fn unite(&self, other: &Self, classes: &[i64]) -> Result<Self> {
        let (ours, theirs) = (&*self.table, &*other.table);
        let mut united = Self { retired: self.retired.max(other.retired), ..self.clone() };
        if self.text().is_empty() {
            return Ok(Self { table: other.table.clone(), ..united });
        } else if other.text().is_empty() || other.text() == self.text() {
            return Ok(united);
        }
        let joining = theirs.names().filter(|entry| classes.binary_search(&entry.0).is_ok());
        let mut agreed = ours.is_like(theirs);
        for (label, name) in joining {
            let value = theirs.value(label);
            match united.table.find(&value, |_| false) {
                Some(known) => agreed &= known == label,
                None if ours.name(label).is_some() => agreed = false,
                None => Arc::make_mut(&mut united.table).insert(label, value, name),
            }
        }
        agreed.then_some(united).ok_or_else(|| {
            Error::unmergeable(
                "legend, so their labels may mean different things: merge them by name, or relabel them first",
            )
        })
    }

    /// The label of each value, and a legend that turns those labels back. Values that this legend
    /// already names keep their labels, and all its other names go.
    pub fn encode(
        &self,
        kind: Option<LabelType>,
        values: &[impl AsRef<str>],
    ) -> Result<(Vec<i64>, Self)> {
        // If any of these numbers is already a name in a table of text, treat them all as text.
        let is_name = |value: &str| self.find(value, |_| false).is_some();
        let names = self.table.kind().is_text() && values.iter().any(|v| is_name(v.as_ref()));
        let kind = if names && !kind.is_some_and(LabelType::is_text) {
            self.table.recorded_kind()
        } else {
            kind
        };
        let (labels, table) = numbered(kind, values)?;
        let fresh = Self { table: Arc::new(table), ..self.clone() };
        let distinct = Vec::from_iter(BTreeSet::from_iter(labels.iter().copied()));
        let join = |_| self.join(&BTreeMap::<i64, ()>::new(), (&fresh, &distinct), |_| None).ok();
        let Some(joining) = self.table.names().next().and_then(join) else {
            return Ok((labels, fresh));
        };
        let ours = BTreeMap::from_iter(distinct.into_iter().zip(joining.labels.iter().copied()));
        let (used, mut legend) = (BTreeSet::from_iter(ours.values().copied()), self.clone());
        legend.admit(joining);
        let labels = labels.iter().map(|label| ours[label]).collect();
        Ok((labels, legend.only(|label| used.contains(&label))))
    }
}

/// Labels for values that have none yet, and their table. Whole numbers stand for themselves. If
/// there is any other value, all are numbered from 0 in ascending order.
fn numbered(kind: Option<LabelType>, texts: &[impl AsRef<str>]) -> Result<(Vec<i64>, Table)> {
    let mut table = Table::default();
    table.retype(kind);
    let kind = table.kind();
    let parse = |(i, text): (usize, &str)| {
        Value::parse(text, kind).filter(|value| value.fits(kind)).ok_or_else(|| {
            Error::Data(format!("values[{i}] is {text:?}, which is not a label of type {kind}"))
        })
    };
    let values: Vec<Value> =
        texts.iter().map(AsRef::as_ref).enumerate().map(parse).collect::<Result<_>>()?;
    let own = values.iter().map(|value| value.as_label().filter(|_| !kind.is_text()));
    if let Some(labels) = own.collect() {
        return Ok((labels, table));
    }
    let mut distinct = Vec::from_iter(&values);
    distinct.sort_by(|a, b| a.ascending(b));
    distinct.dedup();
    for (&value, label) in distinct.iter().zip(0..) {
        table.insert(label, value.clone(), &value.spelled(kind));
    }
    let rank = |value| distinct.partition_point(|other| other.ascending(value).is_lt()) as i64;
    Ok((values.iter().map(rank).collect(), table))
}
