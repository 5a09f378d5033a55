//! A file's distinct labels: collecting them, and passing them to the library's table of labels.

use super::classes::ClassNames;
use super::words::{is_code, is_gap};
use crate::readers::number::{is_missing, whole};
use anyhow::{Context, Result, bail};
use dpl::{LabelType, Options};
use std::collections::HashMap;

const ELSEWHERE: &str = "If the labels are elsewhere, give --label";

/// The number of samples with each label, as it is written.
pub type LabelCounts = HashMap<String, usize>;

pub(super) fn is_number(text: &str) -> bool {
    text.replace(',', ".").parse().is_ok_and(f64::is_finite)
}

/// Whether a label that is to be learnt marks a sample without one. A word such as NA does so among
/// numbers. Among names it is a class, unless it is rarer than any other or the user is `dropping`
/// what is missing.
pub(super) fn marks_no_label(text: &str, counts: &LabelCounts, dropping: bool) -> bool {
    let others = || counts.iter().filter(|(other, _)| !is_gap(other));
    let own = counts.get(text).unwrap_or(&0);
    // A full stop may be a class beside the digits, in reading printed numbers.
    if text != "." && is_missing(text) && others().any(|(other, _)| other != text) {
        let numbers = others().all(|(other, _)| other == text || is_number(other));
        let rarest = others().all(|(_, count)| count > own);
        let code = is_code(text, counts.keys().map(String::as_str));
        return numbers || (is_gap(text) && !code && (rarest || dropping));
    }
    false
}

pub struct Label {
    pub text: String,
    /// Where it first occurs, for a message.
    pub place: String,
    pub(super) samples: usize,
}

pub struct Labels {
    /// The distinct labels, in the order in which they first occur.
    pub all: Vec<Label>,
    /// Whether the file's own type says that they are text, even if they look like numbers.
    pub(super) are_names: bool,
    /// A column that could hold labels, in case these turn out not to be classes.
    likelier: Option<usize>,
    positions: HashMap<String, usize>,
}

impl Labels {
    pub fn new(are_names: bool, likelier: Option<usize>) -> Self {
        Self { all: Vec::new(), are_names, likelier, positions: HashMap::new() }
    }

    pub fn has(&self, text: &str) -> bool {
        self.positions.contains_key(text)
    }

    /// The position of the label that some text stands for. Among numbers, +1 is 1.
    pub fn position(&self, text: &str) -> Option<usize> {
        let number = whole(text).filter(|_| !self.are_text());
        let same =
            || self.all.iter().position(|label| number.is_some() && whole(&label.text) == number);
        self.positions.get(text).copied().or_else(same)
    }

    /// Counts one sample of a label, and returns the label's position among the distinct ones.
    pub fn note(&mut self, text: &str, place: String) -> usize {
        if let Some(&position) = self.positions.get(text) {
            self.all[position].samples += 1;
            return position;
        }
        self.positions.insert(text.into(), self.all.len());
        self.all.push(Label { text: text.into(), place, samples: 1 });
        self.all.len() - 1
    }

    pub(super) fn samples(&self) -> usize {
        self.all.iter().map(|label| label.samples).sum()
    }

    pub(super) fn elsewhere(&self) -> String {
        self.likelier
            .map_or(ELSEWHERE.into(), |at| format!("{ELSEWHERE}, as in --label {}", at + 1))
    }

    /// The first label with a fraction, if all are numbers.
    pub(super) fn fraction(&self) -> Option<&Label> {
        let numbers = !self.are_names && self.all.iter().all(|label| is_number(&label.text));
        let fraction = |text: &str| numbers && text.contains(['.', ',']) && whole(text).is_none();
        self.all.iter().find(|label| fraction(&label.text))
    }

    /// Refuses labels that are measurements.
    pub fn check(&self) -> Result<()> {
        if let Some(Label { text, place, .. }) = self.fraction()
            && self.all.len() > (self.samples() / 2).clamp(20, 1000)
        {
            bail!("{place}: {text} is a measurement, and not a class. {}", self.elsewhere());
        }
        Ok(())
    }

    /// The library's label for each distinct label. All must be `known` classes.
    pub fn among(&self, known: &ClassNames) -> Result<Vec<i64>> {
        let find = |Label { text, place, .. }: &Label| {
            known.find(text).with_context(|| format!("{place}: there is no class {text:?}"))
        };
        self.all.iter().map(find).collect()
    }

    /// Whether they are names, and not whole numbers.
    pub fn are_text(&self) -> bool {
        self.are_names || self.all.iter().any(|label| whole(&label.text).is_none())
    }

    /// The library's label for each distinct label. The table that turns them back goes into the
    /// options. Labels that are to join a `gallery` take its spelling and its type.
    pub fn encode(&self, options: &mut Options, gallery: Option<&ClassNames>) -> Result<Vec<i64>> {
        let text = self.are_text();
        let spelled = |Label { text: own, .. }: &Label| {
            let known = gallery.and_then(|all| Some(all.value(all.find(own)?)));
            let number = || whole(own).filter(|_| !text).map(|number| number.to_string());
            known.or_else(number).unwrap_or(own.clone())
        };
        let values = Vec::from_iter(self.all.iter().map(spelled));
        let numbers = !self.are_names && values.iter().all(|value| whole(value).is_some());
        let reals = values.iter().all(|value| value.parse::<f64>().is_ok());
        let kind = match gallery.and_then(|all| all.kind) {
            Some(kind) if kind.is_text() => Some(LabelType::String),
            Some(kind @ (LabelType::Float32 | LabelType::Float64)) if reals => Some(kind),
            _ if numbers => None,
            _ => Some(LabelType::String),
        };
        Ok(options.encode_labels(kind, &values)?)
    }
}
