//! `dpl score`.

use crate::classes::Classes;
use crate::read::{Data, Flags, Wanted};
use crate::store;
use crate::terminal::{self, listed, table};
use anyhow::{Context, Result};
use dpl::Options;
use serde_json::{Value, json};
use std::{cmp::Reverse, collections::BTreeMap, path::PathBuf};

/// The confusions that are printed as text.
const COMMONEST: usize = 10;

/// Print the accuracy, each class's recall and the commonest confusions
///
/// A sample whose label is no class of the model counts as wrong.
#[derive(clap::Args)]
pub struct Score {
    /// A model from dpl train, or from any other host
    model: PathBuf,
    /// Samples that it was not trained on, and their labels
    data: PathBuf,
    /// Print JSON, with every confusion
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

/// A sample's true class, or its label if the model has no such class.
type Truth<'a> = Result<i64, &'a str>;

impl Score {
    pub fn run(&self, options: &Options) -> Result<()> {
        let model = store::model(&self.model)?;
        let (classes, names) = (Classes::of_model(&model), model.feature_names());
        let like = Wanted::like(model.n_features(), &names);
        let wanted = Wanted { tested: Some(&classes), streaming: true, ..like };
        let mut data = Data::open(&self.data, &self.flags, wanted)?;
        let mut pairs: BTreeMap<(usize, i64), usize> = BTreeMap::new();
        while let Some(batch) = data.part(0, true)? {
            data.labels.check(data.count)?;
            let predicted = (model.predict(&batch.samples()?, options))
                .with_context(|| format!("cannot classify {}", data.name))?;
            batch.labels.into_iter().zip(predicted).for_each(|p| *pairs.entry(p).or_default() += 1);
        }
        data.refuse_empty()?;

        let texts = data.labels.texts.iter().map(|(text, _)| text.as_str());
        let truths: Vec<Truth> = texts.map(|text| classes.find(text).ok_or(text)).collect();
        let strangers = Vec::from_iter(truths.iter().filter_map(|truth| truth.err()));
        if !strangers.is_empty() {
            let strangers = listed(&strangers);
            terminal::warn(format!("{}: the model has no class for {strangers}", data.name));
        }
        let mut tally = Tally::default();
        pairs.into_iter().for_each(|((at, predicted), n)| tally.add(truths[at], predicted, n));
        terminal::say(match self.json {
            true => format!("{:#}", tally.json(&classes)),
            false => tally.text(&classes),
        })
    }
}

#[derive(Default)]
struct Tally<'a> {
    /// Each class's samples, and how many were right.
    classes: BTreeMap<Truth<'a>, (usize, usize)>,
    confusions: BTreeMap<(Truth<'a>, i64), usize>,
    samples: usize,
    correct: usize,
}

fn share(part: usize, all: usize) -> f64 {
    part as f64 / all as f64
}

impl<'a> Tally<'a> {
    fn add(&mut self, truth: Truth<'a>, predicted: i64, count: usize) {
        let class = self.classes.entry(truth).or_default();
        class.0 += count;
        self.samples += count;
        if truth == Ok(predicted) {
            class.1 += count;
            self.correct += count;
        } else {
            *self.confusions.entry((truth, predicted)).or_default() += count;
        }
    }

    fn commonest(&self) -> impl Iterator<Item = (Truth<'a>, i64, usize)> {
        let mut all = Vec::from_iter(self.confusions.iter().map(|(&(a, b), &count)| (a, b, count)));
        all.sort_by_key(|confusion| Reverse(confusion.2));
        all.into_iter()
    }

    fn json(&self, classes: &Classes) -> Value {
        let label = |truth: Truth| truth.map_or_else(Value::from, |id| classes.json(id));
        let recalls = self.classes.iter().map(|(&truth, &(n, correct))| {
            json!({"label": label(truth), "samples": n, "correct": correct, "recall": share(correct, n)})
        });
        let confusions = self.commonest().map(|(truth, predicted, n)| {
            json!({"label": label(truth), "predicted": classes.json(predicted), "samples": n})
        });
        json!({
            "accuracy": share(self.correct, self.samples),
            "samples": self.samples,
            "correct": self.correct,
            "classes": Value::from_iter(recalls),
            "confusions": Value::from_iter(confusions),
        })
    }

    fn text(&self, classes: &Classes) -> String {
        let label = |truth: Truth| truth.map_or_else(String::from, |id| classes.text(id));
        let percent = |part, all| format!("{:.2}%", 100.0 * share(part, all));
        let mut recalls = vec![["Class", "Samples", "Recall"].map(String::from).to_vec()];
        recalls.extend(
            self.classes.iter().map(|(&truth, &(n, correct))| {
                vec![label(truth), n.to_string(), percent(correct, n)]
            }),
        );
        let mut confusions = vec![["Class", "Taken for", "Samples"].map(String::from).to_vec()];
        confusions.extend(self.commonest().take(COMMONEST).map(|(truth, predicted, n)| {
            vec![label(truth), classes.text(predicted), n.to_string()]
        }));
        let Self { samples, correct, .. } = *self;
        let accuracy = format!("Accuracy {} ({correct} of {samples})", percent(correct, samples));
        let tables = [recalls, confusions].into_iter().filter(|rows| rows.len() > 1);
        tables.fold(accuracy, |text, rows| text + "\n\n" + &table(&rows))
    }
}
