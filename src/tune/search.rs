//! Tuning from end to end.

use super::finals::Finals;
use super::grid::Grid;
use super::shortlist::{Finalist, Shortlist};
use super::table::{Row, simpler, with};
use crate::data::{Batch, Legend, Limit, Samples, Scaling};
use crate::error::{Error, Result};
use crate::holdout::{CrossValidator, Folds, MOST_SCORED, Scores};
use crate::job::{Call, Job, Stage};
use crate::model::{Candidate, Extras, Model, Search, Warning, class_offsets};
use crate::{options::Options, settings::Asked, settings::Plan, train};

/// The tolerance at which the models of folds stop.
const ROUGH_TOLERANCE: f64 = 1e-3;

/// Chooses settings by cross-validation, trains on everything with the best, and calibrates the
/// model. Settings that `options` set stay fixed, and its grids replace the default ones. `folds`
/// gives each sample's fold. Without it, stratified folds are drawn that keep any groups together.
pub fn tune(
    x: &Samples,
    labels: &[i64],
    weights: Option<&[f64]>,
    folds: Option<&[i64]>,
    options: &Options,
) -> Result<Model> {
    let given = folds;
    if labels.is_empty() && x.n_samples() > 0 {
        return Err(Error::Data(
            "a search needs labels to score by: with no labels, train instead".into(),
        ));
    }
    let (batch, call) = (Batch::new(x, labels, weights)?, Call::new(&options.controls));
    // A search fits its own feature maps, so it takes landmarks from the options but not a model's
    // map.
    let reference = options.reference.as_deref().filter(|given| given.samples().is_some());
    let legend = options.legend_for(&batch)?;
    let (asked, plan) = (options.settings_for(&batch.sizes()), &options.plan);
    let (grid, mut limit) =
        (Grid::new(&asked, plan)?, Limit { largest: f64::MAX, gaps: asked.map.fill_missing() });
    for map in grid.families() {
        // Whichever candidate wins must fit in memory, and it is better to know that now.
        let atoms = grid.atoms.iter().copied().max().filter(|&atoms| atoms > 0);
        train::admit(&batch, &Asked { map, atoms, ..asked }, reference, &call)?;
        limit.largest = limit.largest.min(Scaling::limit_for(&map).largest);
    }
    x.check("x", limit, call.job())?;
    let (callers, asked) =
        (&asked, asked.for_scoring(asked.fits_offset(plan.fits_offset || grid.is_open())));

    let folds =
        Folds::new(&batch, given, (&asked, plan), MOST_SCORED, call.job())?.with_stand_ins()?;
    let validator = CrossValidator::new(&batch, &folds, reference);
    // The last digits of the energy cost rounds of the solver, and do not change a score. The
    // caller's own candidates are trained exactly, so that their scores can be reproduced.
    let rough = (grid.is_open() && !grid.has_lists()).then_some(ROUGH_TOLERANCE);
    let in_folds = Asked { tolerance: asked.tolerance.or(rough), ..asked };
    let mut finals = Finals::new(&validator, &in_folds);
    let (mut finalists, leaders) = call.stage(Stage::Searching, |job| {
        let shortlist = Shortlist {
            validator: &validator,
            asked: &asked,
            samples: folds.all.all.len(),
            growth: 1.0,
        };
        let mut finalists = job
            .part(0.0, 0.3)
            .map(1e8, grid.cells(), |maps, job| shortlist.run(&grid, &maps, job))?;
        let leaders = finals.run(&mut finalists, &legend, job.part(0.3, 1.0))?;
        Ok((finalists, leaders))
    })?;

    finish(&mut finals, (&mut finalists, &leaders), (callers, given), (options, &legend), &call)
}

/// Trains the winner, judges it and calibrates it. `asked` and `given` are the caller's settings and
/// folds. It is not inlined, so that its models take no stack while the search runs.
#[inline(never)]
fn finish(
    finals: &mut Finals,
    (finalists, leaders): (&mut [Finalist], &[Row]),
    (asked, given): (&Asked, Option<&[i64]>),
    (options, legend): (&Options, &Legend),
    call: &Call,
) -> Result<Model> {
    let (validator, grid, plan) = (finals.validator, finalists[0].space.grid, &options.plan);
    let (batch, folds, in_folds) = (validator.batch, validator.folds, finals.asked);
    let unequal = !class_offsets(1.0, &folds.all.sizes()).is_empty();
    let settings = |row: &Row| {
        let fitted =
            (in_folds.rare_offset.is_none() && unequal).then_some(row.candidate.rare_offset);
        Asked { rare_offset: fitted.or(asked.rare_offset), ..with(asked, &row.candidate) }
    };
    let train =
        |row: &Row| validator.train(&settings(row), Extras { legend, searched: true }, call);
    let full = finals.shape.winner(leaders, Scores::matches).clone();
    let (mut model, mut row) = match asked.max_bytes() {
        0 => (train(&full)?, full.clone()),
        _ => finals.within_budget((finalists, leaders, &full), legend, train, call)?,
    };
    // Training may have needed more precision than the folds were given.
    let trial = model.trial(&Asked { tolerance: in_folds.tolerance, ..settings(&row) });
    if row.kept.map_or(64, |kept| kept.bits) != model.bits()
        || row.kept.is_some_and(|kept| kept.codes > model.n_atoms())
    {
        let scores = |job: Job| validator.scores_on(&folds.scored, &trial, job);
        row = Row::new(row.candidate, call.stage(Stage::Searching, scores)?);
    }

    if asked.max_bytes() > 0 {
        let unbudgeted = finals.unbudgeted(full, &finalists[0], call)?;
        model.judge_budget(row.scores.as_ref(), unbudgeted.scores.as_ref());
    }
    let hopeless = if grid.tries_every_map() { Warning::Inseparable } else { Warning::Alike };
    row.scores.iter().for_each(|scores| model.judge(scores, hopeless));
    model.search = Some(finals.record(finalists, &row, (&model, plan.grid_only)));
    // If the search found fewer landmarks to be enough, later models need no more either.
    let enough = Some(row.candidate.landmarks).filter(|n| (1..finals.shape.landmarks).contains(n));
    model.legend.origin = options.tuned_origin(legend.origin.clone(), enough);
    model.witness(batch, call)?;
    if asked.recall.is_some() {
        let plan = Plan { calibrate: Some(true), ..plan.clone() };
        return model
            .hold_out((batch, given), &trial, (&plan, validator.reference), call)
            .map(|()| model);
    }
    model.calibrate_by(validator, (&trial, row.scores.as_ref()), call).map(|()| model)
}

impl Finals<'_> {
    /// The best row under each kernel, or the best of the caller's own candidates.
    fn run(&mut self, finalists: &mut [Finalist], legend: &Legend, job: Job) -> Result<Vec<Row>> {
        let (grid, count) = (finalists[0].space.grid, finalists.len());
        if grid.is_open() && !grid.has_lists() {
            // The kernel goes first, as the likelier winner.
            let each = finalists.iter_mut().rev().enumerate();
            let leaders = each.map(|(at, finalist)| self.settle(finalist, job.nth(at, count)));
            return Ok(leaders.collect::<Result<Vec<_>>>()?.into_iter().rev().collect());
        }
        let best = finalists.iter().filter_map(|own| own.space.candidate(own.place));
        let mut all = Vec::from_iter(best.flat_map(|c| grid.around(&c)));
        all.sort_by(simpler);
        all.dedup_by(|a, b| simpler(a, b).is_eq());
        let mut fitting = Vec::new();
        for c in all.iter().filter(|_| self.asked.max_bytes() > 0) {
            fitting.extend(self.planned(c, legend)?.map(|(c, kept)| (c, Some(kept))));
        }
        // If none fits the budget, training the best says what would.
        let all =
            if fitting.is_empty() { all.into_iter().map(|c| (c, None)).collect() } else { fitting };
        Ok(vec![self.sweep(&all, grid, job)?])
    }

    /// The table of scores.
    fn record(
        &self,
        finalists: &[Finalist],
        winner: &Row,
        (model, grid_only): (&Model, bool),
    ) -> Search {
        let estimates =
            finalists.iter().flat_map(|own| own.rows.values()).filter(|row| row.scores.is_some());
        let mut rows = Vec::from_iter([winner].into_iter().chain(&self.rows).chain(estimates));
        // Where a candidate was scored twice, the sort leaves the winner's row first.
        rows.sort_by(|a, b| simpler(&a.candidate, &b.candidate));
        rows.dedup_by(|a, b| simpler(&a.candidate, &b.candidate).is_eq());
        let chosen = rows.partition_point(|row| simpler(&row.candidate, &winner.candidate).is_lt());
        let mut candidates = Vec::from_iter(rows.iter().map(|row| row.candidate));
        let map = |c: &Candidate| (c.kernel, c.standardize, c.bias);
        for c in candidates.iter_mut().filter(|c| grid_only && c.atoms == 0) {
            c.atoms = if map(c) == map(&winner.candidate) {
                model.settings.atoms
            } else {
                self.shape.atoms(c)
            };
        }
        let of_folds = |row: &&Row| {
            row.scores.as_ref().filter(|s| !s.estimate).map_or(Vec::new(), |s| s.folds.clone())
        };
        let evidence = winner.scores.as_ref().map(|scores| &scores.evidence);
        let (samples, temperature) =
            evidence.map_or((0, 1.0), |own| (own.typicalities.len(), own.temperature));
        let (fold_accuracies, folds) =
            (rows.iter().map(of_folds).collect(), self.validator.folds.count);
        Search { candidates, fold_accuracies, chosen, folds, samples, temperature }
    }
}
