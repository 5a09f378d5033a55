//! Correcting a calibration for the samples that the folds' models lacked.
//!
//! A model that lacks a fifth of the samples explains new ones less well than the final model will.
//! Where typicalities vary little, as among many features, that shift can be larger than their
//! whole spread, and a threshold from the folds would then reject nothing. So some samples are held
//! out again, in far smaller folds, and the shift that they show is applied to all samples (38).

use super::cross::{CrossValidator, Trial};
use super::{members::Members, scores::Scores};
use crate::model::{Calibration, typicality};
use crate::{error::Result, job::Job};

/// A small fold has at most this fraction of the samples, and at most this many.
const SMALL_FOLD: (f64, usize) = (0.04, 48);
/// Each small fold costs a training. Data of up to this many samples gets this many of them, and
/// larger data gets fewer, down to one.
const AFFORDABLE_FOLDS: (f64, f64) = (400.0, 10.0);

impl CrossValidator<'_> {
    /// The final model's calibration, from the trial's scores.
    pub fn calibration(&self, trial: &Trial, scores: &Scores, job: Job) -> Result<Calibration> {
        let (scored, all, evidence) = (&self.folds.scored, &self.folds.all, &scores.evidence);
        let (n, used) = (all.all.len() as f64, scored.held.folds().len());
        let size = ((SMALL_FOLD.0 * n) as usize).clamp(1, SMALL_FOLD.1);
        let in_folds = all.all.iter().filter(|member| scored.fold_of[member.index].is_some());
        let lacked = in_folds.count() as f64 / (used as f64 * n);
        // A model needs two classes, which a small fold could take from tiny data.
        let spare = all.classes.iter().filter(|class| class.len() > size).count();
        let tiny = spare < all.classes.len().min(2) && all.classes.len() < size + 2;
        // The caller's folds may not be split. One fold means data too large to train on once more.
        if scores.estimate
            || self.folds.given
            || used == 1
            || lacked * n < 2.0 * size as f64
            || tiny
        {
            return Ok(evidence.calibration());
        }

        let mut position = vec![None; self.batch.labels.len()];
        for (j, (k, member)) in scored.held.iter().enumerate() {
            position[member.index] = Some(j).filter(|_| !scored.held.is_cut(k, member.fold));
        }
        let again = small_folds(all, size, |index| position[index].is_some(), trial.asked.seed());
        if again.all.is_empty() {
            return Ok(evidence.calibration());
        }
        let split = self.folds.split(again)?;
        let found = self.run(&split, std::slice::from_ref(trial), job)?.remove(0).pop();
        let found = found.map(|held| held.with_offset(scores.offset).shifted([&scores.shifts; 2]));
        let after = found.map_or(Vec::new(), |held| held.evidence().fits);
        let before = split.held.all.iter().filter_map(|member| position[member.index]);
        let pairs = Vec::from_iter(before.map(|j| evidence.fits[j]).zip(after));

        // The small folds lack a few samples too. Leaving that uncorrected errs towards rejecting
        // less.
        let factors = [0, 1].map(|part| growth(&pairs, part));
        let mut corrected = evidence.clone();
        for ((own, _), fit) in corrected.typicalities.iter_mut().zip(&evidence.fits) {
            let [unexplained, others] = [0, 1].map(|part| factors[part] * f64::from(fit[part]));
            if unexplained.is_finite() {
                let best = 1.0 - unexplained;
                let share = if best > 0.0 { best / (best + others.max(0.0)) } else { 1.0 };
                *own = share as f32 * typicality(&[unexplained], 1.0, &[]);
                *own *= if best > 0.0 { fit[2] } else { 1.0 };
            }
        }
        Ok(corrected.calibration())
    }
}

/// Random groups of `usable` samples, in folds of at most `size` members.
fn small_folds(all: &Members, size: usize, usable: impl Fn(usize) -> bool, seed: u32) -> Members {
    let count = (AFFORDABLE_FOLDS.1 * (AFFORDABLE_FOLDS.0 / all.all.len() as f64).powi(2))
        .clamp(1.0, AFFORDABLE_FOLDS.1) as usize;
    let (mut groups, mut members) = (all.groups(), all.clone());
    groups.retain(|group| group.len() <= size && group.iter().all(|&j| usable(all.all[j].index)));
    fastrand::Rng::with_seed(seed.into()).shuffle(&mut groups);
    members.all.iter_mut().for_each(|member| member.fold = count);
    let (mut fold, mut filled) = (0, 0);
    for group in groups {
        if filled + group.len() > size {
            (fold, filled) = (fold + 1, 0);
        }
        group.iter().for_each(|&j| members.all[j].fold = fold);
        filled += group.len();
    }
    members.filter(|_, _, member| member.fold < count)
}

/// The factor by which the mean of one part of the fits grew, from the first of each pair to the
/// second. More than a factor of two either way is put down to chance.
fn growth(pairs: &[([f32; 3], [f32; 3])], part: usize) -> f64 {
    let usable = pairs.iter().filter(|(before, after)| (before[0] + after[0]).is_finite());
    let [before, after] = usable.fold([0.0; 2], |[a, b], (before, after)| {
        [a + f64::from(before[part]), b + f64::from(after[part])]
    });
    if before > 0.0 { (after / before).clamp(0.5, 2.0) } else { 1.0 }
}
