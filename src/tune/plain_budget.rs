//! Plain training within a size budget. Real folds choose between codes and landmarks if both do
//! not fit, and measure what the budget costs if that may be much.

use super::choose::{Chooser, any_folds};
use super::finals::Finals;
use super::one_class;
use super::table::{Row, Shape, candidate_of, with};
use crate::data::Scaling;
use crate::error::Result;
use crate::holdout::{CrossValidator, MOST_SCORED, Trial};
use crate::job::{Call, Stage};
use crate::model::{Extras, Model, Room, SmallSize, Warning, class_offsets};
use crate::settings::{Asked, Plan};
use crate::train::on_batch;

/// With so few codes a model can lose many new samples, and yet none of its training samples.
const FEW_CODES: usize = 2;

pub struct Budgeted<'a> {
    pub chooser: &'a Chooser<'a>,
    pub extras: Extras<'a>,
}

impl Budgeted<'_> {
    fn room(&self, asked: &Asked) -> Result<(Room, Shape)> {
        let Chooser { batch, reference, .. } = *self.chooser;
        let shape = Shape::new(asked, batch, reference);
        let dimension = shape.dimension(&candidate_of(asked, &shape));
        let room =
            Room::new((asked, dimension), (shape.features, &batch.sizes()), self.extras.legend)?;
        Ok((room, shape))
    }

    /// What the model of these settings keeps, unless a trial says otherwise. That is `None`
    /// if the model stays whole, or if nothing fits.
    pub fn planned(&self, asked: &Asked) -> Result<Option<SmallSize>> {
        if asked.max_bytes() == 0 {
            return Ok(None);
        }
        let (room, shape) = self.room(asked)?;
        let c = candidate_of(asked, &shape);
        let whole = SmallSize { codes: shape.codes(&c), bits: 64, landmarks: room.landmarks };
        Ok(room.plan(shape.atoms(&c), asked.rank, None).filter(|&kept| kept != whole))
    }

    /// The model, and settings that train it with nothing left to choose.
    pub fn train(&self, mut asked: Asked, call: &Call) -> Result<(Model, Asked)> {
        let Chooser { batch, plan, reference, fits_offset } = *self.chooser;
        let train = |asked: &Asked| on_batch(batch, asked, reference, self.extras, call);
        let (room, shape) = self.room(&asked)?;
        let c = candidate_of(&asked, &shape);
        if batch.unlabelled {
            return one_class::within(&room, &asked, (shape.atoms(&c), shape.given), train);
        }
        let must_choose =
            self.planned(&asked)?.filter(|kept| kept.landmarks > 0).is_some_and(|kept| {
                let enough = if c.rank > 0 { 0 } else { shape.atoms(&c).min(Finals::ENOUGH_CODES) };
                kept.codes < enough || kept.landmarks < shape.dimension(&c)
            });
        let mut model = if must_choose { None } else { Some(train(&asked)?) };
        if let Some(model) = model.take_if(|model| !may_have_lost_much(model)) {
            return Ok((model, asked));
        }

        batch.x.check("x", Scaling::limit_for(&asked.map), call.job())?;
        let plan = Plan { groups: plan.groups.clone(), ..Plan::default() };
        let Some(folds) = any_folds(batch, (&asked, &plan), MOST_SCORED, call.job())? else {
            return Ok((model.map_or_else(|| train(&asked), Ok)?, asked));
        };
        let folds = folds.with_stand_ins()?;
        let validator = CrossValidator::new(batch, &folds, reference);
        let scored = asked.for_scoring(fits_offset);
        let finals = Finals::new(&validator, &scored);
        let full = call.stage(Stage::Searching, |job| {
            let full = validator.scores_on(
                &finals.quick,
                &Trial::new(scored, None),
                job.part(0.0, 0.3),
            )?;
            let full = Row::new(c, full);
            let small =
                must_choose.then(|| finals.shrink(&full, self.extras.legend, job.part(0.3, 0.8)));
            if let Some(small) = small.transpose()?.flatten() {
                asked = with(&asked, &small.candidate);
                if fits_offset && !class_offsets(1.0, &batch.sizes()).is_empty() {
                    let trial = Trial::new(asked.for_scoring(true), small.kept);
                    asked.rare_offset =
                        validator.scores(&trial, job.part(0.8, 1.0))?.map(|own| own.offset);
                }
            }
            Ok(full)
        })?;
        let mut model = model.map_or_else(|| train(&asked), Ok)?;
        let trial = model.trial(&asked);
        let own =
            call.stage(Stage::Searching, |job| validator.scores_on(&finals.quick, &trial, job))?;
        model.judge_budget(own.as_ref(), full.scores.as_ref());
        Ok((model, asked))
    }
}

fn may_have_lost_much(model: &Model) -> bool {
    let few_codes = model.n_atoms() <= FEW_CODES && model.n_atoms() < model.settings.atoms;
    few_codes || model.report.warnings().any(|warning| warning == Warning::SmallBudget)
}
