//! What labels stand for. `docs/formats.md` describes the JSON that hosts keep in a legend.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What one label stands for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Whole(i128),
    /// The bits of an f64.
    Real(u64),
    Text(String),
}

impl Value {
    fn parse(name: &str, kind: &str) -> Option<Self> {
        let real = match kind {
            "char" | "string" => return Some(Self::Text(name.into())),
            "float32" => name.parse::<f32>().ok()?.into(),
            "float64" => name.parse::<f64>().ok()?,
            _ => return name.parse().ok().map(Self::Whole),
        };
        let whole = real.fract() == 0.0 && real.abs() < 1e38;
        Some(if whole { Self::Whole(real as i128) } else { Self::Real(real.to_bits()) })
    }

    fn fits(&self, kind: &str) -> bool {
        let bits =
            |prefix| kind.strip_prefix(prefix)?.parse().ok().filter(|b: &u8| (8..=64).contains(b));
        match (self, bits("int"), bits("uint")) {
            (Self::Text(_), ..) => matches!(kind, "char" | "string"),
            (Self::Real(x), ..) if kind == "float32" => {
                f64::from(f64::from_bits(*x) as f32).to_bits() == *x
            }
            (Self::Real(_), ..) => kind == "float64",
            (Self::Whole(n), Some(bits), _) => (-1..=0).contains(&(n >> (bits - 1))),
            (Self::Whole(n), _, Some(bits)) => n >> bits == 0,
            (&Self::Whole(n), ..) => match kind {
                "bool" => n >> 1 == 0,
                "float32" => n as f32 as i128 == n,
                _ => kind == "float64" && n as f64 as i128 == n,
            },
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Whole(n) => n.to_string(),
            Self::Real(x) => format!("{:?}", f64::from_bits(*x)),
            Self::Text(text) => text.clone(),
        }
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Table {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    names: Vec<String>,
    /// No dropped class had this label or a higher one.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<i64>,
    /// What other programs keep here.
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

impl Table {
    /// Any other text means plain integers. It moves to `note` if the table has to be written.
    fn read(legend: &str) -> Self {
        let sound = |table: &Self| {
            let known =
                [Value::Whole(0), Value::Text(String::new())].iter().any(|v| v.fits(&table.kind));
            let parses = |name: &String| Value::parse(name, &table.kind).is_some();
            known && table.labels.len() == table.names.len() && table.names.iter().all(parses)
        };
        serde_json::from_str(legend).ok().filter(sound).unwrap_or_else(|| {
            let note = (!legend.is_empty()).then(|| ("note".into(), legend.into()));
            Self { kind: "int64".into(), rest: note.into_iter().collect(), ..Self::default() }
        })
    }

    /// The values of `labels`, and of the labels that have names.
    fn values(&self, labels: &[i64]) -> BTreeMap<i64, Value> {
        let unnamed =
            labels.iter().map(|&label| match Value::parse(&label.to_string(), &self.kind) {
                Some(text @ Value::Text(_)) => (label, text),
                _ => (label, Value::Whole(label.into())),
            });
        let names = self.names.iter().filter_map(|name| Value::parse(name, &self.kind));
        unnamed.chain(self.labels.iter().copied().zip(names)).collect()
    }

    fn write(self, old: &str) -> String {
        let same = self == Self::read(old);
        if same { old.into() } else { serde_json::to_string(&self).unwrap_or_default() }
    }
}

/// Matches their classes to ours by what they stand for. Returns our label for each of theirs,
/// and our legend with the newcomers in it. Our classes keep their labels.
pub fn join(ours: (&[i64], &str), theirs: (&[i64], &str)) -> Result<(Vec<i64>, String)> {
    let (mut table, other) = (Table::read(ours.1), Table::read(theirs.1));
    let (mut values, joining) = (table.values(ours.0), other.values(theirs.0));
    let kinds = [&table.kind, &other.kind, "float64", "int64"].map(String::from);
    let refusal = |rule| Error::Labels { held: kinds[0].clone(), joining: kinds[1].clone(), rule };

    let mut known: BTreeMap<Value, i64> = values.iter().map(|(&l, v)| (v.clone(), l)).collect();
    let mut labels = Vec::new();
    for value in theirs.0.iter().map(|label| &joining[label]) {
        let own = if let Value::Whole(n) = value { i64::try_from(*n).ok() } else { None };
        let free = known.get(value).copied().or(own.filter(|own| !values.contains_key(own)));
        let after = values.keys().next_back().map_or(Some(0), |last| last.checked_add(1));
        let label = free.or(after.map(|after| after.max(table.next.unwrap_or(0))));
        let label = label.ok_or_else(|| refusal("no label is left above the highest"))?;
        if values.insert(label, value.clone()).is_none() && own != Some(label) {
            table.labels.push(label);
        }
        known.insert(value.clone(), label);
        labels.push(label);
    }

    // The first batch sets the type, which changes only when a label does not fit it.
    let first = ours.0.is_empty() && !theirs.0.is_empty();
    let order = if first { [1, 0, 2, 3] } else { [0, 1, 2, 3] };
    let kind = order.iter().map(|&i| &kinds[i]).find(|kind| values.values().all(|v| v.fits(kind)));
    let rule = "they must be all text or all numbers, and one type must hold them all";
    table.kind = kind.ok_or_else(|| refusal(rule))?.clone();
    table.names = table.labels.iter().map(|label| values[label].name()).collect();
    Ok((labels, table.write(ours.1)))
}

/// The legend without a class's name, and with a note never to give its label to another name.
pub fn without(legend: &str, label: i64) -> String {
    let mut table = Table::read(legend);
    if let Some(at) = table.labels.iter().position(|&listed| listed == label) {
        table.labels.remove(at);
        table.names.remove(at);
        table.next = table.next.max(Some(label.saturating_add(1)));
    }
    table.write(legend)
}
