//! The last steps, which training and tuning share: what held-out samples say of the finished model.

use crate::data::Batch;
use crate::error::{Error, Result};
use crate::holdout::{CrossValidator, Scores, Trial, too_few, witnesses};
use crate::job::{Call, Stage};
use crate::model::{Model, Warning};
use crate::settings::Asked;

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

    /// Calibrates the model from its trial's scores. This comes last, because under a size budget
    /// the calibration takes whatever room is left.
    pub(super) fn calibrate_by(
        &mut self,
        validator: &CrossValidator,
        (trial, scores): (&Trial, Option<&Scores>),
        call: &Call,
    ) -> Result<()> {
        let scores =
            scores.ok_or(Error::Singular { setting: "gamma", value: self.settings.gamma })?;
        let calibration =
            call.stage(Stage::Calibrating, |job| validator.calibration(trial, scores, job))?;
        self.report.warn(validator.folds.warning.into_iter().chain(too_few(&calibration)));
        self.report.run_length = validator.folds.run_length;
        self.set_calibration(calibration)
    }
}
