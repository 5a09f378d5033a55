//! `dpl score`.

use super::auroc::auroc;
use super::predict::check_reject;
use super::tally::{Tally, Truth};
use crate::schema::{ClassNames, Data, Flags, Purpose, SampleBatch, Wanted, likeness, value};
use crate::terminal::{self, listed};
use crate::{source::Input, store};
use anyhow::{Context, Result, ensure};
use dpl::{Model, Options};
use serde_json::json;
use std::{collections::BTreeMap, path::PathBuf};

/// Print the accuracy, each class's recall, precision and F1, and the commonest confusions
///
/// Without --reject, a sample whose label is no class of the model counts as wrong.
///
/// For a model of two classes it adds the AUROC, which holds for every operating point. For a model
/// of one class, the AUROC tells how well the residual parts that class from all other labels.
#[derive(clap::Args)]
pub struct Score {
    /// A model from dpl train, or from any other host
    model: PathBuf,
    /// Samples that it was not trained on, and their labels
    data: PathBuf,
    /// Reject samples whose familiarity is at most ALPHA, as predict does
    ///
    /// A sample whose label is no class of the model is then a stranger, and is right if it is
    /// rejected. Any other sample is wrong if it is rejected. The model must be calibrated.
    #[arg(long, value_name = "ALPHA")]
    reject: Option<f64>,
    /// For a model of one class, the label that this class has in DATA [default: its own, or 0]
    #[arg(long, value_name = "LABEL")]
    ordinary: Option<String>,
    /// Print JSON, with every confusion
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Score {
    pub fn run(&self, options: &Options) -> Result<()> {
        let model = store::model(&self.model, options)?;
        self.reject.map(|alpha| check_reject(alpha, &model, &self.model)).transpose()?;
        let one_class = model.labels().len() == 1;
        ensure!(
            one_class || self.ordinary.is_none(),
            "{} has several classes, so --ordinary can have no effect",
            self.model.display()
        );
        let wanted = Wanted { streaming: true, ..Wanted::like(&model, Purpose::Test) };
        let mut data = Data::open(Input::open(&self.data)?, &self.flags, wanted)?;
        let mut pairs: BTreeMap<(usize, Option<i64>), usize> = BTreeMap::new();
        let mut scored = Vec::new();
        while let Some(batch) = data.batch(8)? {
            let cannot = || format!("cannot classify {}", data.name);
            let answers = self.answers(&model, &batch, options).with_context(cannot)?;
            let scores = first_class_scores(&model, &batch, options).with_context(cannot)?;
            scored.extend(scores.into_iter().zip(batch.labels.iter().copied()));
            batch.labels.into_iter().zip(answers).for_each(|p| *pairs.entry(p).or_default() += 1);
        }

        let (classes, texts) = (ClassNames::of(&model), data.labels.all.iter().map(|l| &*l.text));
        let first = classes.labels[0];
        let class = |text: &str| match &self.ordinary {
            Some(ordinary) => (value(text) == value(ordinary.trim())).then_some(first),
            None => classes.find(text),
        };
        let truths: Vec<Truth> = texts.map(|text| class(text).ok_or(text)).collect();
        let strangers = Vec::from_iter(truths.iter().filter_map(|truth| truth.err()));
        // Under --reject, a file of nothing but strangers is a fair test, unless they are misspelt.
        let known = Vec::from_iter(classes.labels.iter().map(|&label| classes.text(label)));
        let known = self.ordinary.clone().map_or(known, |ordinary| vec![ordinary]);
        let misspelt = |text: &&str| known.iter().any(|name| likeness(name) == likeness(text));
        ensure!(
            strangers.len() < truths.len()
                || (self.reject.is_some() && !strangers.iter().any(misspelt)),
            "{}: no label is one of the model's classes. The file has {}, and the model has {}{}",
            data.name,
            listed(&strangers),
            listed(&known),
            if one_class { ". Give --ordinary the label of the ordinary samples" } else { "" }
        );
        if !strangers.is_empty() && self.reject.is_none() && !one_class {
            let strangers = listed(&strangers);
            terminal::warn(format!("{}: the model has no class for {strangers}", data.name));
        }
        let ranked = scored.into_iter().filter(|&(_, at)| one_class || truths[at].is_ok());
        let area = auroc(ranked.map(|(score, at)| (score, truths[at] == Ok(first))).collect());
        if one_class && self.reject.is_none() {
            // Such a model gives every sample its one label, so only the ranking can be judged.
            let area = area.with_context(|| {
                format!("{} has only ordinary samples, so it has no AUROC. Give --reject to count the false alarms", data.name)
            })?;
            return terminal::say(match self.json {
                true => format!("{:#}", json!({"auroc": area, "samples": data.count})),
                false => format!("AUROC {area:.4}"),
            });
        }
        let mut tally = Tally::new(self.reject, area);
        pairs.into_iter().for_each(|((at, answer), count)| tally.add(truths[at], answer, count));
        terminal::say(match self.json {
            true => format!("{:#}", tally.json(&classes)),
            false => tally.text(&classes),
        })
    }

    /// Each sample's label, or `None` if it is rejected.
    fn answers(
        &self,
        model: &Model,
        batch: &SampleBatch,
        options: &Options,
    ) -> Result<Vec<Option<i64>>> {
        let x = batch.samples()?;
        let Some(alpha) = self.reject else {
            return Ok(model.predict(&x, options)?.into_iter().map(Some).collect());
        };
        let decided = model.decide(&x, options, 1)?;
        let pairs = decided.labels.into_iter().zip(decided.familiarity.unwrap_or_default());
        Ok(pairs.map(|(label, familiarity)| (familiarity > alpha).then_some(label)).collect())
    }
}

/// How far each sample is like the model's first class, if the model has one class or two.
fn first_class_scores(model: &Model, batch: &SampleBatch, options: &Options) -> Result<Vec<f64>> {
    let x = batch.samples()?;
    Ok(match model.labels().len() {
        1 => model.residuals(&x, options)?.iter().map(|residual| -residual).collect(),
        2 => model.residuals(&x, options)?.chunks(2).map(|pair| pair[1] - pair[0]).collect(),
        _ => Vec::new(),
    })
}
