//! Dropping classes and samples, so that nothing is left of them, not even among the landmarks.

use super::class::{Classes, kept_rows, narrowed};
use super::traces::{Vacancy, hash_of_sample};
use super::{gathered::Statistics, landmarks::most_landmarks};
use crate::data::{Embedding, Rows};
use crate::error::Result;
use crate::job::{Call, Job, Stage};
use crate::{linalg::claim_workspace, options::Options};
use std::{collections::BTreeSet, ffi::CStr};

const LANDMARKS_REMAIN: &CStr = c"the class was dropped, but its landmarks remain in the gallery and in its models, because they are the only ones and no other class keeps samples to replace them: to be rid of them, start a new gallery and enrol the others again";
pub(super) const SCATTERS_PROJECTED: &CStr = c"landmarks were forgotten and have been replaced, but classes that are held only as scatter matrices carry over to the new ones approximately: drop those classes and enrol them again";

/// What is to leave a gallery.
#[derive(Default)]
pub struct Leaving<'a> {
    /// The classes that go altogether.
    pub gone: BTreeSet<i64>,
    /// What is left of the classes that only lose some samples.
    pub changed: Classes,
    /// All the kept samples that go.
    pub samples: Vec<Rows<'a>>,
}

/// The changes that a drop or a removal makes to a gallery, ready to be applied.
pub struct Aftermath {
    gone: BTreeSet<i64>,
    changed: Classes,
    embedding: Option<Embedding>,
    landmark_limit: Option<usize>,
    vacated: Vec<(i64, Vacancy)>,
    warning: Option<&'static CStr>,
}

impl Statistics {
    /// Forgets a class, its name, and the landmarks made from its samples. Its label is retired.
    pub fn drop_class(&mut self, label: i64) -> Result<()> {
        self.drop_classes(&[label], &Options::default())
    }

    /// [`Self::drop_class`] for many classes in one pass. If that fails or is cancelled, nothing has
    /// changed. If no landmark is left, new ones are taken from the samples that stay. Where that
    /// is impossible, [`Self::warning`] says so.
    pub fn drop_classes(&mut self, labels: &[i64], options: &Options) -> Result<()> {
        labels.iter().try_for_each(|&label| self.check_known(label))?;
        let gone = BTreeSet::from_iter(labels.iter().copied());
        let samples = kept_rows(gone.iter().filter_map(|label| self.classes.get_key_value(label)))?;
        let leaving = Leaving { gone: gone.clone(), samples, ..Leaving::default() };
        let call = Call::new(&options.controls);
        let aftermath = call.stage(Stage::Reading, |job| self.without(leaving, job))?;
        self.settle(aftermath);
        self.traces.relabel(|label| Some(label).filter(|label| !gone.contains(label)));
        Ok(())
    }

    /// Works out how the gallery changes when these samples and classes leave. Nothing is changed
    /// until [`Self::settle`] is given the result.
    pub(super) fn without(&self, leaving: Leaving, job: Job) -> Result<Aftermath> {
        let (Leaving { gone, changed, samples }, map) = (leaving, &self.embedding.map);
        let (landmark_limit, vacated) = (self.legend.lineage.landmark_limit, Vec::new());
        let mut after =
            Aftermath { gone, changed, embedding: None, landmark_limit, vacated, warning: None };
        if map.landmarks.is_none() {
            return Ok(after);
        }
        claim_workspace()?;
        let staying = || {
            let rest = self.classes.iter().filter(|(label, _)| !after.gone.contains(label));
            rest.map(|(label, class)| (label, after.changed.get(label).unwrap_or(class)))
        };

        // A landmark is lost when its sample or its class leaves, unless a copy of the sample stays.
        // A mean does not say which samples it was made from, so all the means go. Scatters need
        // theirs, so beside one only the means of the classes that lose something go, with those
        // that several classes may share.
        let mapped = staying().any(|(_, class)| class.mapped().is_some());
        let theirs = map.matches(&samples, self.recipe.rounded, job)?;
        let shrinking = samples.iter().filter(|rows| !rows.chosen.is_empty());
        let losers =
            BTreeSet::from_iter(shrinking.map(|rows| rows.label).chain(after.gone.clone()));
        let orphaned = |j: usize| match map.sources[j].owner {
            owner if !map.averages() => owner.is_some_and(|owner| after.gone.contains(&owner)),
            Some(owner) if mapped => losers.contains(&owner),
            _ => !losers.is_empty(),
        };
        let suspect = |j: usize| theirs[j].is_some() || orphaned(j);
        let stay = if (0..theirs.len()).any(suspect) { kept_rows(staying())? } else { Vec::new() };
        let ours = map.matches(&stay, self.recipe.rounded, job)?;
        let copied =
            |j: usize| ours[j].is_some_and(|a| theirs[j].is_none_or(|b| a.distance <= b.distance));
        let (kept, lost): (Vec<usize>, Vec<usize>) =
            (0..theirs.len()).partition(|&j| !suspect(j) || copied(j) && !map.averages());

        let mut embedding = Embedding { map: map.keeping(&kept, job)?, whitening: None };
        if kept.is_empty() && !lost.is_empty() {
            // No landmark is left, so from now on kept samples become landmarks.
            let first = self.legend.lineage.first_landmarks.unwrap_or(0);
            after.landmark_limit = landmark_limit.or(Some(first.max(lost.len())));
        }
        if mapped && (lost.is_empty() || kept.is_empty() && most_landmarks(map, &stay) == 0) {
            // Either no landmark is lost, or all are and no kept sample could replace them.
            (embedding, after.landmark_limit) = (self.embedding.clone(), landmark_limit);
            after.warning = Some(LANDMARKS_REMAIN).filter(|_| !lost.is_empty());
        } else if mapped {
            let (mut heirs, mut limit) = (stay, after.landmark_limit.filter(|_| kept.is_empty()));
            if map.averages() && !kept.is_empty() {
                // A class that stays gets new means in place of those that it has lost.
                heirs.retain(|rows| losers.contains(&rows.label));
                limit = Some(map.dimension());
            }
            embedding = self.derive(&embedding.map, &heirs, limit, job)?;
            let replaced = embedding.map.dimension() > kept.len();
            after.warning = replaced.then_some(SCATTERS_PROJECTED);
            let narrowed = narrowed(staying(), (&self.embedding, &embedding), job)?;
            after.changed.extend(narrowed);
        } else if after.landmark_limit.is_none() {
            // Fixed landmarks return if their samples are added again.
            for (j, (k, at)) in lost.iter().filter_map(|&j| Some((j, theirs[j]?.sample))) {
                let vacancy = Vacancy { place: map.sources[j].place, label: samples[k].label };
                after.vacated.push((hash_of_sample(&samples[k], at)?, vacancy));
            }
        }
        embedding.map.relabel(|owner| Some(owner).filter(|owner| !after.gone.contains(owner)));
        Ok(Aftermath { embedding: Some(embedding), ..after })
    }

    /// Applies the changes, which cannot fail.
    pub(super) fn settle(&mut self, after: Aftermath) {
        for &label in &after.gone {
            self.classes.remove(&label);
            self.legend.retire(label);
        }
        self.classes.extend(after.changed);
        self.traces.vacated.extend(after.vacated);
        after.embedding.into_iter().for_each(|embedding| self.embedding = embedding);
        (self.legend.lineage.landmark_limit, self.warning) = (after.landmark_limit, after.warning);
    }
}
