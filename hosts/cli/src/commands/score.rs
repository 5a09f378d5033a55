//! `dpl score`.

use super::predict::check_reject;
use super::tally::{Tally, Truth};
use crate::schema::{Batch, Classes, Data, Flags, Purpose, Wanted, likeness};
use crate::terminal::{self, listed};
use crate::{source::Source, store};
use anyhow::{Context, Result, ensure};
use dpl::{Model, Options};
use std::{collections::BTreeMap, path::PathBuf};

/// Print the accuracy, each class's recall, precision and F1, and the commonest confusions
///
/// Without --reject, a sample whose label is no class of the model counts as wrong.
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
        let wanted = Wanted { streaming: true, ..Wanted::like(&model, Purpose::Test) };
        let mut data = Data::open(Source::open(&self.data)?, &self.flags, wanted)?;
        let mut pairs: BTreeMap<(usize, Option<i64>), usize> = BTreeMap::new();
        while let Some(batch) = data.batch(0)? {
            let answers = (self.answers(&model, &batch, options))
                .with_context(|| format!("cannot classify {}", data.name))?;
            batch.labels.into_iter().zip(answers).for_each(|p| *pairs.entry(p).or_default() += 1);
        }

        let (classes, texts) = (Classes::of(&model), data.labels.all.iter().map(|l| &*l.text));
        let truths: Vec<Truth> = texts.map(|text| classes.find(text).ok_or(text)).collect();
        let strangers = Vec::from_iter(truths.iter().filter_map(|truth| truth.err()));
        // Under --reject, a file of nothing but strangers is a fair test, unless they are misspelt.
        let known = Vec::from_iter(classes.labels.iter().map(|&label| classes.text(label)));
        let misspelt = |text: &&str| known.iter().any(|name| likeness(name) == likeness(text));
        ensure!(
            strangers.len() < truths.len()
                || (self.reject.is_some() && !strangers.iter().any(misspelt)),
            "{}: no label is one of the model's classes. The file has {}, and the model has {}",
            data.name,
            listed(&strangers),
            listed(&known)
        );
        if !strangers.is_empty() && self.reject.is_none() {
            let strangers = listed(&strangers);
            terminal::warn(format!("{}: the model has no class for {strangers}", data.name));
        }
        let mut tally = Tally::new(self.reject);
        pairs.into_iter().for_each(|((at, answer), count)| tally.add(truths[at], answer, count));
        terminal::say(match self.json {
            true => format!("{:#}", tally.json(&classes)),
            false => tally.text(&classes),
        })
    }

    /// Each sample's label, or `None` if it is rejected.
    fn answers(&self, model: &Model, batch: &Batch, options: &Options) -> Result<Vec<Option<i64>>> {
        let x = batch.samples()?;
        let Some(alpha) = self.reject else {
            return Ok(model.predict(&x, options)?.into_iter().map(Some).collect());
        };
        let decided = model.decide(&x, options, 1)?;
        let pairs = decided.labels.into_iter().zip(decided.familiarity.unwrap_or_default());
        Ok(pairs.map(|(label, familiarity)| (familiarity > alpha).then_some(label)).collect())
    }
}
