//! Real folds: a model is trained without each fold, and judges the samples in it.

use super::complete::completed;
use super::folds::{Folds, Split};
use super::{found::FoldResiduals, scores::HeldOut};
use crate::data::{Batch, Embedding, Reference, Summary};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage, lock};
use crate::model::{Extras, Model, SmallSize};
use crate::settings::{Asked, Mapping};
use crate::train::{ClassSpans, on_batch, on_summary};
use std::{collections::BTreeMap, sync::Mutex};

/// A training on fewer samples than this shares threads badly, so such folds run side by side.
const SMALL: f64 = 3000.0;

/// A model to train on each fold.
#[derive(Clone)]
pub struct Trial {
    /// If it has no `rare_offset`, its scores are taken with the best one.
    pub asked: Asked,
    /// The codes, precision and landmarks to keep, if the trial stands for a budgeted model.
    /// Without this, any budget in `asked` is ignored.
    pub kept: Option<SmallSize>,
    /// The numbers of principal codes to score it with, in ascending order. The last may be 0,
    /// which stands for all. If the list is empty, the model is scored as it is.
    pub ranks: Vec<usize>,
}

impl Trial {
    pub fn new(asked: Asked, kept: Option<SmallSize>) -> Self {
        Self { asked, kept, ranks: Vec::new() }
    }
}

/// Trains and scores models on the folds of one batch.
pub struct CrossValidator<'a> {
    pub batch: &'a Batch<'a>,
    pub folds: &'a Folds,
    pub reference: Option<&'a Reference>,
    /// The training samples of some folds, under the last feature map. Mapping is much of the work,
    /// so the next trial uses them again if its map is the same. Large data keeps only one fold's.
    readings: Mutex<BTreeMap<usize, (Mapping, ClassSpans)>>,
}

impl<'a> CrossValidator<'a> {
    pub fn new(batch: &'a Batch<'a>, folds: &'a Folds, reference: Option<&'a Reference>) -> Self {
        Self { batch, folds, reference, readings: Mutex::default() }
    }

    /// Each trial's held-out residuals with no offset, for each of its ranks. The list of a trial that cannot be
    /// factored is empty. The trials must have the same feature map.
    pub fn run<'s>(
        &self,
        split: &'s Split,
        trials: &[Trial],
        job: Job,
    ) -> Result<Vec<Vec<HeldOut<'s>>>> {
        let blank = |trial: &Trial| {
            (0..trial.ranks.len().max(1)).map(|_| HeldOut::new(&split.held, job)).collect()
        };
        let results = Mutex::new(trials.iter().map(blank).collect::<Result<Vec<Vec<_>>>>()?);
        let record = |index: usize, model: Option<&Model>, held: &[usize], job: Job| {
            let Some(model) = model else {
                lock(&results)[index].clear();
                return Ok(());
            };
            let ranks = &trials[index].ranks;
            let found = FoldResiduals::new((model, ranks), self.batch, (&split.held, held), job)?;
            found.record(&mut lock(&results)[index]);
            Ok(())
        };
        self.each_model(split, trials, record, job)?;
        Ok(std::mem::take(&mut *lock(&results)))
    }

    /// Trains each trial without each fold. `visit` gets the trial's index, its model unless that
    /// cannot be factored, and the positions of the fold's members.
    pub fn each_model(
        &self,
        split: &Split,
        trials: &[Trial],
        visit: impl Fn(usize, Option<&Model>, &[usize], Job) -> Result<()> + Sync,
        job: Job,
    ) -> Result<()> {
        let (folds, first) = (split.held.folds(), &trials[0].asked);
        let (n, p) = (self.batch.labels.len() as f64, self.batch.x.n_features() as f64);
        let small =
            n < SMALL && job.budget().spare(folds.len() as f64 * 100.0 * n * (n + p)).is_ok();
        job.each(if small { 1e4 * n * n } else { 0.0 }, &folds, |held, job| {
            let fold = split.held.all[held[0]].fold;
            let reusable = split.is_scored && (small || fold == 0);
            let earlier = if reusable { lock(&self.readings).remove(&fold) } else { None };
            let classes = match earlier.filter(|(map, _)| *map == first.map) {
                Some((_, classes)) => classes,
                None => self.read(split, fold, first, job.part(0.0, 0.3))?,
            };
            let (mut indices, job) = (0..trials.len(), job.part(0.3, 1.0));
            let ridges = |trial: &Trial| (trial.asked.lambda, trial.asked.gamma, trial.kept);
            // Neighbouring trials with the same λ and γ share a factorisation.
            for alike in trials.chunk_by(|a, b| ridges(a) == ridges(b)) {
                let factored =
                    || unless_singular(classes.factor(&alike[0].asked, job.part(0.0, 0.0)));
                let system = if alike[0].kept.is_none() { factored()? } else { None };
                for (Trial { asked, kept, ranks }, index) in alike.iter().zip(&mut indices) {
                    let job = job.nth(index, trials.len());
                    // Training with the highest rank puts the codes in order for all the lower
                    // ones.
                    let most = ranks.last().map(|&most| if most > 0 { most } else { usize::MAX });
                    let asked = &Asked { rank: most.or(asked.rank), rare_offset: None, ..*asked };
                    let model = match kept {
                        Some(kept) => Some(classes.assemble_small(asked, *kept, job)),
                        None => system.as_ref().map(|all| classes.assemble(all, asked, false, job)),
                    };
                    let model = model.map(unless_singular).transpose()?.flatten();
                    visit(index, model.as_ref(), held, job.part(1.0, 1.0))?;
                }
            }
            if reusable {
                lock(&self.readings).insert(fold, (first.map, classes));
            }
            Ok(())
        })
    }

    /// Maps the samples that are outside one fold, ready for training.
    fn read(&self, split: &Split, fold: usize, asked: &Asked, job: Job) -> Result<ClassSpans> {
        let weights = self.folds.weights_without(self.batch, split, fold)?;
        let rest = self.batch.reweighted(&weights);
        let source = if split.shares_landmarks { self.batch } else { &rest };
        // A mean carries the labels of its samples, so each fold must make its own. A fold of tiny
        // data may have too few samples for that, and its model is never shown to anyone.
        let fit = |map| {
            Embedding::fit(&Asked { map, ..*asked }, self.reference, source, job.part(0.0, 0.0))
        };
        let embedding = match fit(asked.map) {
            Err(Error::Setting { name: "samples_per_landmark", .. }) => {
                fit(Mapping { samples_per_landmark: Some(1), landmarks: Some(1), ..asked.map })
            }
            fitted => fitted,
        }?;
        embedding.map.check_features("the options' landmarks or model", rest.x)?;
        let summary = Summary::read(&embedding, &rest, |_, n| n > embedding.map.dimension(), job)?;
        ClassSpans::new(embedding, summary, asked.balanced(), job.part(1.0, 1.0))
    }

    /// Trains on the whole batch. What a fold that shares its landmarks has mapped is not mapped again.
    pub fn train(&self, asked: &Asked, extras: Extras, call: &Call) -> Result<Model> {
        let shared = |(map, _): &(Mapping, ClassSpans)| {
            self.folds.scored.shares_landmarks && *map == asked.map
        };
        let reading = std::mem::take(&mut *lock(&self.readings)).remove(&0).filter(shared);
        let Some((embedding, rest)) = reading.map(|(_, all)| (all.embedding, all.summary)) else {
            return on_batch(self.batch, asked, self.reference, extras, call);
        };
        let complete = |job: Job| completed(rest, &embedding, self.batch, &self.folds.scored, job);
        let summary = call.stage(Stage::Reading, complete)?;
        on_summary(embedding, summary, asked, extras, call)
    }
}

fn unless_singular<T>(result: Result<T>) -> Result<Option<T>> {
    if let Err(Error::Singular { .. }) = result { Ok(None) } else { result.map(Some) }
}
