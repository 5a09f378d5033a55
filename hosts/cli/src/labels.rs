//! Labels as files write them, and the ids and legend that the library takes for them.

use crate::{classes::Classes, read::is_missing, terminal};
use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use std::collections::{BTreeSet, HashMap};
use unicode_normalization::UnicodeNormalization;

const ELSEWHERE: &str = "If the labels are elsewhere, give --label";

/// The number that a label stands for, if it is a whole one: 7, +7, 7.0 or NumPy's 7.000e+00. A
/// leading zero (007) or a bare exponent (7E3) marks a code, which must come back as it is.
pub fn whole(text: &str) -> Option<i64> {
    let size = text.strip_prefix(['+', '-']).unwrap_or(text);
    if matches!(size.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let zeros = text.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
    zeros.map_or(text, |(whole, _)| whole).parse().ok().or_else(|| {
        let value: f64 = text.parse().ok().filter(|_| size.contains(['.', '+']))?;
        (value.fract() == 0.0 && value.abs() < 2f64.powi(53)).then_some(value as i64)
    })
}

fn is_number(text: &str) -> bool {
    text.replace(',', ".").parse().is_ok_and(f64::is_finite)
}

/// The distinct labels of a file, in the order met.
#[derive(Default)]
pub struct Labels {
    /// Each with the place where it first stands.
    pub texts: Vec<(String, String)>,
    /// Whether the file's own type says that they are text, even if they look like numbers.
    pub all_names: bool,
    positions: HashMap<String, usize>,
}

/// The id of each of [`Labels::texts`], and the legend of `docs/formats.md`.
pub struct Coding {
    pub ids: Vec<i64>,
    pub legend: String,
}

impl Coding {
    pub fn of(&self, positions: &[usize]) -> Vec<i64> {
        positions.iter().map(|&position| self.ids[position]).collect()
    }
}

impl Labels {
    /// The position of a label among the distinct ones.
    pub fn note(&mut self, text: &str, place: impl FnOnce() -> String) -> Result<usize> {
        if let Some(&position) = self.positions.get(text) {
            return Ok(position);
        }
        ensure!(!text.is_empty(), "{}: the label is missing", place());
        self.positions.insert(text.into(), self.texts.len());
        self.texts.push((text.into(), place()));
        Ok(self.texts.len() - 1)
    }

    /// The first label with a fraction, if all are numbers.
    fn fraction(&self) -> Option<&(String, String)> {
        let numbers = !self.all_names && self.texts.iter().all(|(text, _)| is_number(text));
        let fraction = |text: &str| numbers && text.contains(['.', ',']) && whole(text).is_none();
        self.texts.iter().find(|(text, _)| fraction(text))
    }

    /// Refuses labels that would quietly turn into names: NA among numbers, or measurements.
    pub fn check(&self, samples: usize) -> Result<()> {
        let (missing, rest): (Vec<_>, Vec<_>) = self.texts.iter().partition(|l| is_missing(&l.0));
        let numbers = !self.all_names && rest.iter().all(|(text, _)| is_number(text));
        if let Some((text, place)) = missing.first().filter(|_| numbers && !rest.is_empty()) {
            bail!("{place}: the label is missing ({text:?})");
        }
        if let Some((text, place)) = self.fraction()
            && rest.len() > (samples / 2).clamp(20, 1000)
        {
            bail!("{place}: {text} is a measurement, and not a class. {ELSEWHERE}");
        }
        Ok(())
    }

    /// Points out names that are likely slips. They are kept, as the other hosts keep them.
    fn doubt(&self, known: &Classes) {
        if let Some((text, place)) = self.fraction().filter(|l| known.find(&l.0).is_none()) {
            terminal::warn(format!("{place}: {text} is taken for a name. {ELSEWHERE}"));
        }
        let key = |name: &str| String::from_iter(name.trim_end_matches('.').nfkc()).to_lowercase();
        let mut seen: HashMap<_, _> = known.values().map(|name| (key(name), name)).collect();
        for (text, place) in self.texts.iter().filter(|(text, _)| known.find(text).is_none()) {
            // A and a may well be two classes.
            if let Some(twin) = seen.insert(key(text), text).filter(|_| text.len() > 1) {
                return terminal::warn(format!("{place}: {text:?} is a class apart from {twin:?}"));
            }
        }
    }

    /// The ids of labels that must all be `known` classes.
    pub fn among(&self, known: &Classes) -> Result<Coding> {
        let id = |(text, place): &(String, String)| {
            known.find(text).with_context(|| format!("{place}: there is no class {text:?}"))
        };
        Ok(Coding { ids: self.texts.iter().map(id).collect::<Result<_>>()?, legend: String::new() })
    }

    /// Whole numbers stand for themselves, and names are numbered in ascending order, as in the
    /// other hosts. To join `known` classes, labels take their spelling and their type.
    pub fn encode(&self, known: &Classes) -> Coding {
        let spelled = |text: &str| known.find(text).map_or(text.into(), |id| known.value(id));
        let mut values: Vec<String> = self.texts.iter().map(|(text, _)| spelled(text)).collect();
        let wholes: Option<Vec<i64>> = values.iter().map(|value| whole(value)).collect();
        match wholes.filter(|_| !self.all_names) {
            Some(ids) if !known.are_names() => return Coding { ids, legend: String::new() },
            Some(_) => {
                let new = values.iter_mut().filter(|value| known.find(value).is_none());
                new.for_each(|value| *value = whole(value).unwrap_or_default().to_string());
            }
            None => self.doubt(known),
        }
        let real =
            known.kind.starts_with("float") && values.iter().all(|v| v.parse::<f64>().is_ok());
        let kind = if real { &known.kind } else { "string" };
        let names = Vec::from_iter(BTreeSet::from_iter(&values));
        let rank = |value| names.partition_point(|&name| name < value) as i64;
        let legend =
            json!({"type": kind, "labels": Vec::from_iter(0..names.len()), "names": names});
        Coding { ids: values.iter().map(rank).collect(), legend: legend.to_string() }
    }
}
