//! Tuning within a size budget: the search runs as usual, and its finalists are then shrunk.

use super::table::{Row, simpler};
use super::{finals::Finals, shortlist::Finalist};
use crate::data::Legend;
use crate::error::{Error, Result};
use crate::holdout::Scores;
use crate::job::{Call, Job, Stage};
use crate::model::{Candidate, Model, Warning};

impl Finals<'_> {
    /// The best model that fits the budget, and its row. `full` is the best of the `leaders`.
    pub fn within_budget(
        &mut self,
        (finalists, leaders, full): (&mut [Finalist], &[Row], &Row),
        legend: &Legend,
        train: impl Fn(&Row) -> Result<Model>,
        call: &Call,
    ) -> Result<(Model, Row)> {
        let grid = finalists[0].space.grid;
        let swept = !grid.is_open() || grid.has_lists();
        if swept
            || self.room(&full.candidate, legend)?.may_hold_whole(self.shape.codes(&full.candidate))
        {
            match train(full) {
                Ok(model)
                    if model.bits() == 64
                        && model.report.warnings().all(|own| own != Warning::SmallBudget) =>
                {
                    return Ok((model, full.clone()));
                }
                other if swept => return Ok((other?, full.clone())),
                Ok(_) | Err(Error::Setting { name: "max_bytes", .. }) => {}
                Err(error) => return Err(error),
            }
        }
        let rows = call.stage(Stage::Searching, |job| {
            let mut rows = Vec::new();
            // The winner goes first. If its small model is clearly better than the others are
            // whole, they need no trial.
            let mut order = Vec::from_iter(finalists.iter_mut().zip(leaders));
            order.sort_by_key(|(_, leader)| simpler(&leader.candidate, &full.candidate).is_ne());
            for (at, (finalist, leader)) in order.into_iter().enumerate() {
                if !rows.iter().any(|row: &Row| row.clearly_beats(leader)) {
                    rows.extend(self.best_small(
                        finalist,
                        leader,
                        legend,
                        job.nth(at, leaders.len()),
                    )?);
                }
            }
            Ok(rows)
        })?;
        // If nothing seems to fit, training the simplest either shows otherwise or says what would.
        let row =
            if rows.is_empty() { &leaders[0] } else { self.shape.winner(&rows, Scores::matches) }
                .clone();
        self.rows = rows;
        Ok((train(&row)?, row))
    }

    /// The row that the winner would have with no budget. The caller's own candidates were scored
    /// only as the budget leaves them, so one of those is scored again.
    pub fn unbudgeted(&self, full: Row, finalist: &Finalist, call: &Call) -> Result<Row> {
        if full.kept.is_none() {
            return Ok(full);
        }
        let (rank, landmarks) = (self.asked.rank.unwrap_or(0), finalist.space.base.landmarks);
        let whole = Candidate { rank, landmarks, ..full.candidate };
        let split = &self.validator.folds.scored;
        call.stage(Stage::Searching, |job| self.score_one(split, whole, None, job))
    }

    /// The row of a finalist's best model within the budget. A model that the budget harms walks
    /// again, because fewer codes and landmarks want a weaker ridge and a wider kernel.
    fn best_small(
        &self,
        finalist: &mut Finalist,
        leader: &Row,
        legend: &Legend,
        job: Job,
    ) -> Result<Option<Row>> {
        let split = &self.validator.folds.scored;
        let same_folds = self.quick.held.all.len() == split.held.all.len();
        let full = if same_folds {
            leader.clone()
        } else {
            self.score_one(&self.quick, leader.candidate, None, job.part(0.0, 0.2))?
        };
        let Some(mut row) = self.shrink(&full, legend, job.part(0.2, 0.5))? else {
            return Ok(None);
        };
        if full.clearly_beats(&row) {
            finalist.space.base = row.candidate;
            let walked = self.walk(
                (&finalist.space, &mut finalist.place),
                row.clone(),
                true,
                job.part(0.5, 0.9),
            )?;
            // Another scaling may leave less room.
            row = match self.planned(&walked.candidate, legend)? {
                Some((candidate, kept)) if Some(kept) == walked.kept => Row {
                    candidate: Candidate { rank: candidate.rank, ..walked.candidate },
                    ..walked
                },
                Some((candidate, kept)) => {
                    let resized =
                        self.score_one(&self.quick, candidate, Some(kept), job.part(0.9, 0.9))?;
                    if resized.improves_on(&row) { resized } else { row }
                }
                None => row,
            };
        }
        if same_folds {
            Ok(Some(row))
        } else {
            self.score_one(split, row.candidate, row.kept, job.part(0.9, 1.0)).map(Some)
        }
    }
}
