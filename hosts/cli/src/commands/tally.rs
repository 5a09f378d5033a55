//! The counts behind `dpl score`, and their two printed forms.

use crate::{schema::ClassNames, terminal::table};
use serde_json::{Value, json};
use std::{cmp::Reverse, collections::BTreeMap};

/// The confusions that are printed as text.
const COMMONEST: usize = 10;

/// A sample's true class, or its label if the model has no such class.
pub type Truth<'a> = Result<i64, &'a str>;

/// Counts of some samples.
#[derive(Clone, Copy, Default)]
struct Counts {
    samples: usize,
    correct: usize,
    rejected: usize,
}

#[derive(Default)]
pub struct Tally<'a> {
    alpha: Option<f64>,
    auroc: Option<f64>,
    classes: BTreeMap<Truth<'a>, Counts>,
    /// The number of samples that were given each label.
    answered: BTreeMap<i64, usize>,
    confusions: BTreeMap<(Truth<'a>, i64), usize>,
}

fn fraction(some: usize, all: usize) -> Option<f64> {
    (all > 0).then(|| some as f64 / all as f64)
}

fn percent(fraction: Option<f64>) -> String {
    fraction.map_or("-".into(), |fraction| format!("{:.2}%", 100.0 * fraction))
}

fn out_of(some: usize, all: usize) -> String {
    format!("{} ({some} of {all})", percent(fraction(some, all)))
}

impl<'a> Tally<'a> {
    pub fn new(alpha: Option<f64>, auroc: Option<f64>) -> Self {
        Self { alpha, auroc, ..Self::default() }
    }

    /// Counts samples that were given one label, or `None` if they were rejected.
    pub fn add(&mut self, truth: Truth<'a>, answer: Option<i64>, count: usize) {
        let class = self.classes.entry(truth).or_default();
        class.samples += count;
        class.correct += if truth.ok() == answer { count } else { 0 };
        let Some(answer) = answer else { return class.rejected += count };
        *self.answered.entry(answer).or_default() += count;
        if truth != Ok(answer) {
            *self.confusions.entry((truth, answer)).or_default() += count;
        }
    }

    fn total(&self, wanted: impl Fn(&Truth) -> bool) -> Counts {
        let chosen = self.classes.iter().filter(|(truth, _)| wanted(truth));
        chosen.fold(Counts::default(), |sum, (_, class)| Counts {
            samples: sum.samples + class.samples,
            correct: sum.correct + class.correct,
            rejected: sum.rejected + class.rejected,
        })
    }

    /// A class's recall, precision and F1. A class that is never predicted has no precision, and a
    /// stranger has only a recall.
    fn measures(&self, truth: Truth, class: Counts) -> [Option<f64>; 3] {
        let answered = truth.ok().map(|label| self.answered.get(&label).copied().unwrap_or(0));
        [
            fraction(class.correct, class.samples),
            answered.and_then(|answered| fraction(class.correct, answered)),
            answered.and_then(|answered| fraction(2 * class.correct, answered + class.samples)),
        ]
    }

    /// The means of those three over the model's classes that have samples here. As in
    /// scikit-learn, a class that is never predicted counts with a precision of 0.
    fn means(&self) -> [Option<f64>; 3] {
        let known = || self.classes.iter().filter(|(truth, _)| truth.is_ok());
        let sum =
            |j: usize| known().filter_map(|(&t, &class)| self.measures(t, class)[j]).sum::<f64>();
        [0, 1, 2].map(|j| (known().count() > 0).then(|| sum(j) / known().count() as f64))
    }

    fn commonest(&self) -> impl Iterator<Item = (Truth<'a>, i64, usize)> {
        let mut all = Vec::from_iter(self.confusions.iter().map(|(&(a, b), &count)| (a, b, count)));
        all.sort_by_key(|confusion| Reverse(confusion.2));
        all.into_iter()
    }

    pub fn json(&self, classes: &ClassNames) -> Value {
        let label = |truth: Truth| truth.map_or_else(Value::from, |label| classes.json(label));
        let each = self.classes.iter().map(|(&truth, &class)| {
            let [recall, precision, f1] = self.measures(truth, class);
            json!({
                "label": label(truth), "samples": class.samples, "correct": class.correct,
                "recall": recall, "precision": precision, "f1": f1,
            })
        });
        let confusions = self.commonest().map(|(truth, predicted, n)| {
            json!({"label": label(truth), "predicted": classes.json(predicted), "samples": n})
        });
        let (all, [recall, precision, f1]) = (self.total(|_| true), self.means());
        let mut facts = json!({
            "accuracy": fraction(all.correct, all.samples),
            "samples": all.samples,
            "correct": all.correct,
            "recall": recall,
            "precision": precision,
            "f1": f1,
            "classes": Value::from_iter(each),
            "confusions": Value::from_iter(confusions),
        });
        self.auroc.inspect(|area| facts["auroc"] = json!(area));
        if let Some(alpha) = self.alpha {
            let (known, strangers) = (self.total(|t| t.is_ok()), self.total(|t| t.is_err()));
            facts["reject"] = json!({
                "alpha": alpha,
                "known": known.samples, "known_rejected": known.rejected,
                "strangers": strangers.samples, "strangers_rejected": strangers.rejected,
            });
        }
        facts
    }

    pub fn text(&self, classes: &ClassNames) -> String {
        let label = |truth: Truth| truth.map_or_else(String::from, |label| classes.text(label));
        let mut each =
            vec![["Class", "Samples", "Recall", "Precision", "F1"].map(String::from).to_vec()];
        each.extend(self.classes.iter().map(|(&truth, &class)| {
            let first = [label(truth), class.samples.to_string()];
            first.into_iter().chain(self.measures(truth, class).map(percent)).collect()
        }));
        let mut confusions = vec![["Class", "Taken for", "Samples"].map(String::from).to_vec()];
        confusions.extend(self.commonest().take(COMMONEST).map(|(truth, predicted, n)| {
            vec![label(truth), classes.text(predicted), n.to_string()]
        }));
        let (all, [recall, precision, f1]) = (self.total(|_| true), self.means().map(percent));
        let mut text = format!("Accuracy {}", out_of(all.correct, all.samples));
        if self.alpha.is_some() {
            let (known, strangers) = (self.total(|t| t.is_ok()), self.total(|t| t.is_err()));
            text += &format!("\nKnown samples rejected {}", out_of(known.rejected, known.samples));
            text +=
                &format!("\nStrangers rejected {}", out_of(strangers.rejected, strangers.samples));
        }
        text.extend(self.auroc.map(|area| format!("\nAUROC {area:.4}")));
        let tables = [each, confusions].into_iter().filter(|rows| rows.len() > 1);
        let text = tables.fold(text, |text, rows| text + "\n\n" + &table(&rows));
        format!("{text}\n\nMean over the classes: recall {recall}, precision {precision}, F1 {f1}")
    }
}
