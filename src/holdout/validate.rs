//! Scoring one model's settings in the cheapest way that is true of the model.

use super::cross::{CrossValidator, Trial};
use super::folds::{MOST_SCORED, Split};
use super::{calibrate::ENOUGH_HELD_OUT, closed::ClosedForm, scores::HeldOut, scores::Scores};
use crate::data::{Scaling, with_source};
use crate::settings::{Kernel, Solver};
use crate::{error::Result, job::Job};

/// The most samples in a class or a group. In the space of the samples, the closed form's work
/// grows with their cube.
const MOST_TOGETHER: usize = 500;
/// The most values in the closed form's copy of the samples, if real folds would need no copy.
const MOST_COPIED: usize = 1 << 24;

impl<'a> CrossValidator<'a> {
    /// Whether the closed form is the trial's model, to within a fraction of a point of accuracy,
    /// and the caller did not ask for real folds.
    pub fn closed_form_is_exact(&self, Trial { asked, kept, ranks }: &Trial) -> bool {
        let (map, largest) = (&asked.map, self.folds.all.largest_class());
        let (every_landmark, span) = match map.kernel() {
            Kernel::Linear => (true, largest.min(map.scaled_len(self.batch.x.n_features()))),
            _ => {
                let drawn = self.reference.is_none() && map.samples_per_landmark() == 1;
                (drawn && self.batch.present().count() <= map.landmarks(), largest)
            }
        };
        let settings = asked.settings(span);
        let converges = settings.solver == Solver::Optimal && settings.max_iterations >= 10;
        let every_code =
            settings.atoms >= span && settings.rank == 0 && ranks.is_empty() && kept.is_none();
        // A large τ pulls the reconstructions away from the samples.
        let close = settings.tau <= 0.1 && settings.lambda > 1e-6 * settings.tau;
        let plain_folds = !self.folds.required && self.folds.scored.held.cuts.is_empty();
        every_landmark && every_code && converges && close && plain_folds
    }

    /// The closed form of the trial's model, if it is exact and quicker than real folds, and the
    /// number of samples that it can afford to hold out.
    pub(super) fn closed_form(
        &self,
        trial: &Trial,
        job: Job,
    ) -> Result<Option<(ClosedForm<'a>, usize)>> {
        let (all, map, x) = (&self.folds.all, &trial.asked.map, self.batch.x);
        let (n, p, linear) =
            (all.all.len(), map.scaled_len(x.n_features()), map.kernel() == Kernel::Linear);
        let in_features = linear && ClosedForm::cost_in_features(all, p).is_some();
        let together = all.groups().iter().map(Vec::len).fold(all.largest_class(), usize::max);
        let quick = if in_features { n * p <= MOST_COPIED } else { together <= MOST_TOGETHER };
        if !quick || !self.closed_form_is_exact(trial) {
            return Ok(None);
        }
        let scaling = match self.reference.and_then(|reference| reference.fitted(map)) {
            Some(fitted) => fitted.scaling.clone(),
            None => {
                with_source(self.reference, Some(self.batch), |from| Scaling::fit(map, from, job))?
            }
        };
        // With this many held out, the closed form costs about as much as training does.
        let held = if in_features {
            MOST_SCORED
        } else {
            ENOUGH_HELD_OUT.max(if linear { p } else { n } / 2)
        };
        Ok(Some((ClosedForm::new(x, all, (&scaling, map), job)?, held)))
    }

    /// What `judge` makes of the trial's held-out residuals, which come from the closed form or else
    /// from real folds. `None` if it cannot be factored.
    pub fn with_held_out<T>(
        &self,
        trial: &Trial,
        job: Job,
        judge: impl FnOnce(HeldOut) -> T,
    ) -> Result<Option<T>> {
        if let Some((mut form, usual)) = self.closed_form(trial, job.part(0.0, 0.3))? {
            let held = self.folds.for_closed_form(usual, trial.asked.seed());
            if let Some(found) =
                form.held_out(&trial.asked, (&held, &held.groups()), job.part(0.3, 1.0))?
            {
                return Ok(Some(judge(found)));
            }
        }
        Ok(self
            .run(&self.folds.scored, std::slice::from_ref(trial), job)?
            .remove(0)
            .pop()
            .map(judge))
    }

    /// The scores of those residuals.
    pub fn scores(&self, trial: &Trial, job: Job) -> Result<Option<Scores>> {
        self.with_held_out(trial, job, |held| held.scores(trial.asked.rare_offset))
    }

    /// The trial's scores on these real folds. `None` if it cannot be factored.
    pub fn scores_on(&self, split: &Split, trial: &Trial, job: Job) -> Result<Option<Scores>> {
        let found = self.run(split, std::slice::from_ref(trial), job)?.remove(0).pop();
        Ok(found.map(|held| held.scores(trial.asked.rare_offset)))
    }
}
