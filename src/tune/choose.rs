//! What plain training chooses: the scaling, λ and γ, and the offset for classes of unequal size.

use super::grid::Grid;
use super::shortlist::{REPRESENTATIVE_FRACTION, Shortlist};
use super::table::with;
use crate::data::{Batch, Reference, Scaling};
use crate::error::{Error, Result};
use crate::holdout::{CrossValidator, ENOUGH_HELD_OUT, Excerpt, Folds, Scores, Trial};
use crate::job::Job;
use crate::linalg::{Dense, Pivoted, gram};
use crate::model::{SmallSize, class_offsets};
use crate::settings::{Asked, Kernel, Mapping, Plan};

/// Classes whose sizes differ by less than this factor lose about a tenth of a point for want of
/// an offset. That is not worth more training, unless the first stage shows otherwise.
const NEARLY_EQUAL: f64 = 1.25;

/// Settings that leave nothing to choose, and what was learnt in choosing them.
pub struct Choice {
    pub asked: Asked,
    /// Held-out scores, if they rest on enough of the samples to justify a warning about the model.
    pub scores: Option<Scores>,
    pub run_length: Option<usize>,
}

/// Chooses, for one batch of samples, the settings that the caller left unset.
pub struct Chooser<'a> {
    pub batch: &'a Batch<'a>,
    pub plan: &'a Plan,
    pub reference: Option<&'a Reference>,
    /// Whether an offset is to be fitted.
    pub fits_offset: bool,
}

/// Folds, unless the data has none that can be scored. Groups that make it so, such as one for each
/// class, are no reason for plain training to fail, so then they are ignored.
pub fn any_folds(
    batch: &Batch,
    (asked, plan): (&Asked, &Plan),
    usual: usize,
    job: Job,
) -> Result<Option<Folds>> {
    match Folds::new(batch, None, (asked, plan), usual, job) {
        Err(Error::Data(_)) if plan.groups.is_some() => {
            any_folds(batch, (asked, &Plan { groups: None, ..plan.clone() }), usual, job)
        }
        Err(Error::Data(_)) => Ok(None),
        folds => folds.map(Some),
    }
}

impl Chooser<'_> {
    /// `kept` says what a model of the chosen settings will keep under its size budget.
    pub fn choose(
        &self,
        asked: &Asked,
        kept: impl Fn(&Asked) -> Result<Option<SmallSize>>,
        job: Job,
    ) -> Result<Choice> {
        let (whole, sizes) = (self.batch, self.batch.sizes());
        let widest = class_offsets(1.0, &sizes).into_iter().fold(0.0, f64::max);
        let (open, fits_offset) = (!asked.is_exact(), self.fits_offset && widest > 0.0);
        let mut choice = Choice { asked: *asked, scores: None, run_length: None };
        let sizes_differ = widest > NEARLY_EQUAL.ln();
        if !(open || fits_offset && sizes_differ) {
            return Ok(choice);
        }
        whole.x.check("x", Scaling::limit_for(&asked.map), job.part(0.0, 0.0))?;
        let excerpt = Excerpt::of(whole, self.plan, asked, job.part(0.0, 0.0))?;
        let x = excerpt.as_ref().map(Excerpt::samples).transpose()?;
        let part = excerpt.as_ref().zip(x.as_ref()).map(|(own, x)| own.batch(x)).transpose()?;
        let (batch, growth) =
            (part.as_ref().unwrap_or(whole), excerpt.as_ref().map_or(1.0, |own| own.growth));
        // The choice must not depend on how, or whether, the model is to be calibrated.
        let groups = excerpt.as_ref().map_or(self.plan, |own| &own.plan).groups.clone();
        let map = Mapping { kernel: Some(Kernel::Linear), ..asked.map };
        let plan = Plan { groups, ..Plan::default() };
        let Some(mut folds) = any_folds(
            batch,
            (&Asked { map, ..*asked }, &plan),
            ENOUGH_HELD_OUT,
            job.part(0.0, 0.0),
        )?
        else {
            choice.asked.map =
                if open { for_single_samples(batch, &asked.map, job)? } else { asked.map };
            return Ok(choice);
        };
        // An excerpt has more than its share of the smallest classes.
        let singles = whole.counts().into_values().filter(|&count| count == 1).count();
        if excerpt.is_none() || asked.balanced() || 2 * singles >= sizes.len() {
            folds = folds.with_stand_ins()?;
        }
        let validator = CrossValidator::new(batch, &folds, self.reference);
        let (samples, mut matters) = (whole.present().count(), sizes_differ);
        choice.run_length = folds.run_length;

        if open {
            let (grid, scored) = (Grid::plain(asked)?, asked.for_scoring(fits_offset));
            let shortlist = Shortlist { validator: &validator, asked: &scored, samples, growth };
            let mut best = shortlist.run(&grid, &grid.cells()[0], job.part(0.0, 0.7))?;
            let Some(row) = best.rows.remove(&best.place) else { return Ok(choice) };
            choice.asked = with(asked, &row.candidate);
            let exact =
                validator.closed_form_is_exact(&Trial::new(choice.asked, kept(&choice.asked)?));
            if fits_offset && exact && best.complete && excerpt.is_none() {
                choice.asked.rare_offset = Some(row.candidate.rare_offset);
                return Ok(Choice { scores: row.scores, ..choice });
            }
            // An offset matters if it shifts the odds of the classes by as much as their sizes differ.
            let sharpness =
                row.scores.as_ref().map_or(0.0, |s| s.offset.abs() / s.evidence.temperature);
            matters |= sharpness * widest > 1.0;
            choice.scores = row.scores.filter(|_| best.seen >= REPRESENTATIVE_FRACTION);
        }
        if fits_offset && matters {
            // The offset depends on the atoms, the landmarks and the sizes of the classes, so it is
            // fitted on the real model, with the weight that it will have beside γ.
            let gamma = Some(choice.asked.settings(0).gamma / growth);
            let trial =
                Trial::new(Asked { gamma, ..choice.asked.for_scoring(true) }, kept(&choice.asked)?);
            let scores = validator.scores(&trial, job.part(0.7, 1.0))?;
            choice.asked.rare_offset = scores.as_ref().map(|scores| scores.offset);
            choice.scores =
                scores.filter(|_| growth * REPRESENTATIVE_FRACTION <= 1.0).or(choice.scores);
        }
        Ok(choice)
    }
}

/// The scaling for classes of one sample each, none of which can be held out. It is the paper's if
/// the samples' directions are independent. Otherwise directions are not enough to tell them apart.
fn for_single_samples(batch: &Batch, map: &Mapping, job: Job) -> Result<Mapping> {
    let (mut firsts, unit) = (batch.by_class()?, Scaling::unit(map, batch, job)?);
    firsts.dedup_by_key(|i| batch.labels[*i]);
    firsts.truncate(ENOUGH_HELD_OUT);
    let rank =
        Pivoted::new(gram(unit.points(batch.x, &firsts, job)?.v(), job)?, 1e-10, job)?.pivots.len();
    let standardize =
        map.standardize.or((rank < firsts.len() && map.bias.is_none()).then_some(true));
    Ok(Mapping { standardize, ..*map })
}
