//! The search from end to end.

use super::table::{Shape, simpler, with};
use super::{grid::Grid, settle::Finals, shortlist::Shortlist};
use crate::data::{Batch, Reference, Samples, Scaling};
use crate::error::{Error, Result};
use crate::holdout::{Estimator, Folds};
use crate::job::{Call, Stage};
use crate::model::{Model, Search};
use crate::{options::Options, settings::Asked, train};

/// Chooses settings by cross-validation, trains on everything with the best, and calibrates
/// it. Settings that `options` set stay fixed, and its grids replace the default
/// ones. Samples with equal `folds` are held out together; without, stratified folds are drawn.
pub fn tune(
    x: &Samples,
    labels: &[i64],
    weights: Option<&[f64]>,
    folds: Option<&[i64]>,
    options: &Options,
) -> Result<Model> {
    let (batch, call) = (Batch::new(x, labels, weights)?, Call::new(&options.controls));
    options.legend.features.check_count(x.n_features())?;
    // A search fits its own feature maps.
    let reference = options.reference.as_deref().filter(|given| given.samples().is_some());
    let asked = &options.model;
    let (grid, mut limit) = (Grid::new(asked, &options.plan.grid)?, f64::MAX);
    // Whichever candidate wins must fit, and it is better to know that now.
    for map in grid.families(&asked.map) {
        let atoms = grid.atoms.iter().copied().max().filter(|&atoms| atoms > 0);
        train::admit(&batch, &Asked { map, atoms, ..*asked }, reference, &call)?;
        limit = limit.min(Scaling::limit_for(&map));
    }

    let (search, winner, scores) = call.stage(Stage::Searching, |job| {
        x.check("x", limit, job.part(0.0, 0.0))?;
        let folds = Folds::new(&batch, folds, asked, &options.plan, job.part(0.0, 0.0))?;
        let mut estimator = Estimator::new(&batch, &folds, reference);
        let families = Shortlist { estimator: &mut estimator, asked, grid: &grid, scored: 0 }
            .run(job.part(0.0, 0.4))?;

        let ((samples, largest), classes) = (folds.distinct, folds.scored.classes.len());
        let given = reference.and_then(Reference::samples);
        let landmarks = given.map_or(asked.map.landmarks().min(samples), |given| given.ncols());
        let shape = Shape {
            features: x.n_features(),
            classes,
            largest,
            samples,
            landmarks,
            given: reference.is_some(),
        };
        let mut finals = Finals {
            batch: &batch,
            estimator,
            kept: None,
            reference,
            asked,
            grid: &grid,
            shape,
            rows: Vec::new(),
        };
        let row = finals.run(&families, job.part(0.4, 1.0))?;

        let (winner, singular) =
            (row.candidate, Error::Singular { setting: "gamma", value: row.candidate.gamma });
        let scores = row.scores.clone().ok_or(singular)?;
        let estimates =
            families.iter().flat_map(|family| &family.rows).filter(|row| row.scores.is_some());
        let mut candidates = Vec::from_iter(estimates.chain(&finals.rows).map(|row| row.candidate));
        candidates.retain(|other| simpler(other, &winner).is_ne());
        candidates.push(winner);
        candidates.sort_by(simpler);
        let chosen = candidates.partition_point(|other| simpler(other, &winner).is_lt());
        let (samples, temperature) = (folds.scored.all.len(), scores.calibration.temperature);
        Ok((
            Search { candidates, chosen, folds: folds.count, samples, temperature },
            winner,
            scores,
        ))
    })?;
    let mut model = train::from_batch(&batch, &with(asked, &winner), reference, &call)?.model;
    model.calibration = Some(scores.calibration);
    model.report.warning = model.report.warning.or(scores.warning);
    (model.search, model.legend) = (Some(search), options.legend.clone());
    Ok(model)
}
