//! The held-out residuals of every sample, without holding them all at once.

use super::cross::{CrossValidator, Trial};
use super::found::FoldResiduals;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::{Model, class_offsets};

/// About the most residuals that are held at a time.
const MOST_VALUES: usize = 1 << 22;

/// Takes a member's position in the batch, its residuals without offsets, and its κ(y, y).
type Deliver<'a> = dyn Fn(usize, &[f64], f64) + Sync + 'a;

impl CrossValidator<'_> {
    /// Gives `visit` each member's position in the batch, and its residuals. If the closed form
    /// fails half way, some members are visited twice.
    pub fn for_each_member(
        &self,
        trial: &Trial,
        visit: impl Fn(usize, &[f64]) + Sync,
        job: Job,
    ) -> Result<()> {
        let offsets =
            class_offsets(trial.asked.rare_offset.unwrap_or(0.0), &self.folds.all.sizes());
        let deliver = |index: usize, residuals: &[f64], yy: f64| {
            let mut residuals = residuals.to_vec();
            residuals.iter_mut().zip(&offsets).for_each(|(r, offset)| *r += offset * yy);
            visit(index, &residuals);
        };
        if !self.by_closed_form(trial, &deliver, job)? {
            self.by_folds(trial, &deliver, job)?;
        }
        Ok(())
    }

    /// Returns false if the closed form may not stand in for the model, or cannot be factored.
    fn by_closed_form(&self, trial: &Trial, deliver: &Deliver, job: Job) -> Result<bool> {
        let Some((mut form, _)) = self.closed_form(trial, job.part(0.0, 0.0))? else {
            return Ok(false);
        };
        let (all, groups) = (&self.folds.all, self.folds.all.groups());
        let (n, classes) = (all.all.len(), all.classes.len());
        let parts = n.div_ceil((MOST_VALUES / classes.max(1024)).max(256));
        for (index, part) in groups.chunks(groups.len().div_ceil(parts)).enumerate() {
            let mut chosen = vec![false; n];
            part.iter().flatten().for_each(|&j| chosen[j] = true);
            let held = all.filter(|k, at, _| chosen[all.classes[k].start + at]);
            let found =
                form.held_out(&trial.asked, (&held, &held.groups()), job.nth(index, parts))?;
            let Some(found) = found else { return Ok(false) };
            let each = found.residuals.chunks(classes).zip(&found.squared_lengths);
            held.all.iter().zip(each).for_each(|(member, (r, &yy))| deliver(member.index, r, yy));
        }
        Ok(true)
    }

    fn by_folds(&self, trial: &Trial, deliver: &Deliver, job: Job) -> Result<()> {
        let (split, gamma) = (&self.folds.scored, trial.asked.settings(0).gamma);
        let classes = split.held.classes.len();
        let judge = |_, model: Option<&Model>, held: &[usize], job: Job| {
            let model = model.ok_or(Error::Singular { setting: "gamma", value: gamma })?;
            let mut residuals = vec![f64::INFINITY; classes];
            for part in held.chunks((MOST_VALUES / classes).max(1)) {
                let found = FoldResiduals::new((model, &[]), self.batch, (&split.held, part), job)?;
                for (j, values) in found.samples() {
                    found.spread(values, &mut residuals);
                    deliver(split.held.all[j].index, &residuals, values[values.len() - 1]);
                }
            }
            Ok(())
        };
        self.each_model(split, std::slice::from_ref(trial), judge, job)
    }
}
