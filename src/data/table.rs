//! The JSON that hosts keep in a legend. `docs/formats.md` describes it.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub fn is_text(kind: &str) -> bool {
    matches!(kind, "char" | "string")
}

/// What one label stands for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Whole(i128),
    /// The bits of an f64.
    Real(u64),
    Text(String),
}

impl Value {
    pub fn parse(name: &str, kind: &str) -> Option<Self> {
        let real = match kind {
            _ if is_text(kind) => return Some(Self::Text(name.into())),
            "float32" => name.parse::<f32>().ok()?.into(),
            "float64" => name.parse::<f64>().ok()?,
            _ => return name.parse().ok().map(Self::Whole),
        };
        let whole = real.fract() == 0.0 && real.abs() < 1e38;
        Some(if whole { Self::Whole(real as i128) } else { Self::Real(real.to_bits()) })
    }

    pub fn fits(&self, kind: &str) -> bool {
        let bits =
            |prefix| kind.strip_prefix(prefix)?.parse().ok().filter(|b: &u8| (8..=64).contains(b));
        match (self, bits("int"), bits("uint")) {
            (Self::Text(_), ..) => is_text(kind),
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

    pub fn name(&self) -> String {
        match self {
            Self::Whole(n) => n.to_string(),
            Self::Real(x) => format!("{:?}", f64::from_bits(*x)),
            Self::Text(text) => text.clone(),
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    names: Vec<String>,
    /// What other programs keep here.
    #[serde(flatten)]
    pub rest: serde_json::Map<String, serde_json::Value>,
}

impl Default for Table {
    fn default() -> Self {
        let (labels, names, rest) = Default::default();
        Self { kind: "int64".into(), labels, names, rest }
    }
}

impl Table {
    /// Any other text means plain integers. It moves to `note` if the table has to be written.
    pub fn read(legend: &str) -> Self {
        let sound = |table: &Self| {
            let known = is_text(&table.kind) || Value::Whole(0).fits(&table.kind);
            let parses = |name: &String| Value::parse(name, &table.kind).is_some();
            known && table.labels.len() == table.names.len() && table.names.iter().all(parses)
        };
        serde_json::from_str(legend).ok().filter(sound).unwrap_or_else(|| {
            let note = (!legend.is_empty()).then(|| ("note".into(), legend.into()));
            Self { rest: note.into_iter().collect(), ..Self::default() }
        })
    }

    /// The labels that have names, with those names.
    pub fn names(&self) -> impl Iterator<Item = (i64, &str)> {
        self.labels.iter().copied().zip(self.names.iter().map(String::as_str))
    }

    /// The same table with other names.
    pub fn with(&self, kind: &str, names: impl Iterator<Item = (i64, String)>) -> Self {
        let (labels, names) = names.unzip();
        Self { kind: kind.into(), labels, names, rest: self.rest.clone() }
    }

    /// The values of `labels`, and of the labels that have names.
    pub fn values(&self, labels: &[i64]) -> BTreeMap<i64, Value> {
        let unnamed = labels.iter().map(|&label| match is_text(&self.kind) {
            true => (label, Value::Text(label.to_string())),
            false => (label, Value::Whole(label.into())),
        });
        let parse = |(label, name)| Some((label, Value::parse(name, &self.kind)?));
        unnamed.chain(self.names().filter_map(parse)).collect()
    }
}
