//! The last steps, which training and tuning share: what held-out samples say of the finished model.

use crate::data::{Batch, Reference};
use crate::error::{Error, Result};
use crate::holdout::{CrossValidator, Folds, MOST_SCORED, Scores, Trial, too_few, witnesses};
use crate::job::{Call, Stage};
use crate::model::{Model, Warning};
use crate::settings::{Asked, Plan};

impl Model {
    /// Replaces what training saw of its own samples by the verdict of held-out ones. `tried` is
    /// the warning that suits a hopeless model, given all that was tried. Training can still tell
    /// best why a model is hopeless, if it found a cause.
    pub(super) fn judge(&mut self, scores: &Scores, tried: Warning) {
        let has_cause = |warning| matches!(warning, Warning::Faint | Warning::Narrow);
        let explained = self.report.warnings().any(has_cause);
        let verdict = scores
            .warning
            .filter(|_| !explained)
            .map(|own| if own == Warning::Alike { tried } else { own });
        let cleared = scores.warning.is_none();
        self.report.revise(|old| old.is_about_recall() || cleared && has_cause(old), verdict);
    }

    /// Warns if, and only if, the model is clearly less accurate than it would be without a budget.
    pub(super) fn judge_budget(&mut self, own: Option<&Scores>, full: Option<&Scores>) {
        let verdict = own.zip(full).and_then(|(own, full)| own.budget_warning(full));
        self.report.revise(|old| old == Warning::SmallBudget, verdict);
    }

    /// Records a few of the samples, so that `calibrate` can recognise them.
    pub(super) fn witness(&mut self, batch: &Batch, call: &Call) -> Result<()> {
        witnesses(batch, call.job()).map(|found| self.witnesses = Some(found))
    }

    /// The trial whose folds stand for this model, which was trained as `asked`.
    pub(super) fn trial(&self, asked: &Asked) -> Trial {
        let rare_offset = Some(self.settings.rare_offset.unwrap_or(0.0));
        Trial::new(Asked { rare_offset, ..*asked }, self.kept())
    }

    /// Holds samples out, in the `given` folds if there are any, to set the model's operating point
    /// if it has one, and to calibrate it if the plan says so.
    pub(super) fn hold_out(
        &mut self,
        (batch, given): (&Batch, Option<&[i64]>),
        trial: &Trial,
        (plan, reference): (&Plan, Option<&Reference>),
        call: &Call,
    ) -> Result<()> {
        // An operating point rests on the few hardest samples of a class that is often rare, so it
        // needs them all.
        let recall = trial.asked.recall;
        let plan = Plan { whole_class: recall.map(|recall| recall.label), ..plan.clone() };
        let folds = Folds::new(batch, given, (&trial.asked, &plan), MOST_SCORED, call.job())?;
        let folds = if recall.is_some() { folds } else { folds.with_stand_ins()? };
        let validator = CrossValidator::new(batch, &folds, reference);
        let offset = trial.asked.rare_offset;
        let scores = call.stage(Stage::Searching, |job| {
            validator.with_held_out(trial, job, |held| match recall {
                Some(recall) => held.at_recall(recall, offset.unwrap_or(0.0), self.offsets()),
                None => Ok(held.scores(offset)),
            })
        });
        let scores = scores?.ok_or(self.singular())??;
        if recall.is_some() {
            *self = self.shifted(&scores.shifts, call.job())?;
            self.report.revise(
                |old| old == Warning::Imbalanced && scores.warning != Some(old),
                folds.warning,
            );
            (self.report.recalls, self.report.run_length) =
                (scores.recalls.clone(), folds.run_length);
        }
        if plan.calibrate != Some(true) {
            return Ok(());
        }
        self.calibrate_by(&validator, (trial, Some(&scores)), call)
    }

    fn singular(&self) -> Error {
        Error::Singular { setting: "gamma", value: self.settings.gamma }
    }

    /// Calibrates the model from its trial's scores. This comes last, because under a size budget
    /// the calibration takes whatever room is left.
    pub(super) fn calibrate_by(
        &mut self,
        validator: &CrossValidator,
        (trial, scores): (&Trial, Option<&Scores>),
        call: &Call,
    ) -> Result<()> {
        let scores = scores.ok_or(self.singular())?;
        let calibration =
            call.stage(Stage::Calibrating, |job| validator.calibration(trial, scores, job))?;
        self.report.warn(validator.folds.warning.into_iter().chain(too_few(&calibration)));
        self.report.run_length = validator.folds.run_length;
        self.report.recalls.clone_from(&scores.recalls);
        self.set_calibration(calibration)
    }
}
