//! The first stage of every choice: a walk through scalings, widths, λ and γ on a few hundred
//! samples, scored by the closed form.

use super::grid::Grid;
use super::space::{Family, Place, Space};
use super::table::{Row, with};
use crate::data::{Scaling, with_source};
use crate::error::Result;
use crate::holdout::{ClosedForm, CrossValidator, Members};
use crate::job::{Job, memory};
use crate::model::Candidate;
use crate::settings::{Asked, Bias, Kernel, Mapping};
use std::collections::BTreeMap;

/// The usual and the largest number of samples that the first stage scores on. Its time grows with
/// the cube of that number, so only large data, which takes long to train anyway, gets more than
/// usual: a twentieth of its samples.
const SAMPLES: (usize, usize) = (400, 1000);
/// With few features the time is linear in the samples. The first stage then takes as many samples
/// as it can score in its usual time, up to this many.
const MOST_IN_A_TABLE: usize = 2000;
/// Scores on less than this fraction of each class's samples say little about a model of them all.
pub const REPRESENTATIVE_FRACTION: f64 = 0.25;
/// About how many candidates a walk scores, for reporting its progress.
const USUAL_CANDIDATES: usize = 25;

/// The best candidate under one kernel.
pub struct Finalist<'a> {
    pub space: Space<'a>,
    pub place: Place,
    /// Every candidate that was scored. There are none if there was nothing to choose.
    pub rows: BTreeMap<Place, Row>,
    /// The fraction of their classes' samples that the scores rest on.
    pub seen: f64,
    /// Whether they rest on every sample of the batch.
    pub complete: bool,
}

/// The first stage, on the validator's batch.
pub struct Shortlist<'a> {
    pub validator: &'a CrossValidator<'a>,
    /// The caller's settings. If `rare_offset` is unset, it is fitted for each candidate.
    pub asked: &'a Asked,
    /// The number of samples in all the data.
    pub samples: usize,
    /// The number of those that each sample of the batch stands for in its class.
    pub growth: f64,
}

impl Shortlist<'_> {
    /// The best of the candidates that have these feature maps, which share a kernel.
    pub fn run<'g>(&self, grid: &'g Grid, maps: &[Mapping], job: Job) -> Result<Finalist<'g>> {
        let CrossValidator { batch, folds, .. } = self.validator;
        let members = self.members(&maps[0]);
        let seen = members.fraction_of_classes() / self.growth;
        let (blocks, gamma_growth) =
            (folds.blocks(&members), self.gamma_growth(&members, seen, &maps[0]));
        let weight = members.all.iter().map(|m| m.weight).sum::<f64>() / members.all.len() as f64;
        let families = self.measure(&members, maps, job.part(0.0, 0.0))?;
        let space =
            Space { grid, families, base: self.base(&maps[0]), weight: weight * gamma_growth };
        let complete = members.all.len() == folds.all.all.len();
        let (starts, mut rows) = (space.starts(), BTreeMap::<Place, Row>::new());
        if !grid.is_open() {
            return Ok(Finalist { space, place: starts[0], rows, seen, complete });
        }

        // Each scaling's closed form is kept, with its last inverse.
        let mut forms = BTreeMap::<(usize, u64), ClosedForm>::new();
        let mut score = |rows: &mut BTreeMap<Place, Row>, place: Place| {
            let Some(c) = space.candidate(place) else { return Ok(()) };
            let (done, key) = (
                (rows.len() as f64 / USUAL_CANDIDATES as f64).min(1.0),
                (place.family, c.bias.to_bits()),
            );
            let (job, asked) = (
                job.part(done, done),
                with(self.asked, &Candidate { gamma: c.gamma / gamma_growth, ..c }),
            );
            let mut form = match forms.remove(&key) {
                Some(form) => form,
                None => {
                    let measured = space.families[place.family].measured.clone();
                    let scaling =
                        Scaling { bias: c.bias, normalize: asked.map.normalize(), ..measured };
                    ClosedForm::new(batch.x, &members, (&scaling, &asked.map), job)?
                }
            };
            let held = form.held_out(&asked, (&members, &blocks), job)?;
            let scores = held.map(|held| held.scores(asked.rare_offset));
            forms.insert(key, form);
            rows.insert(place, Row::new(Candidate { estimate: true, ..c }, scores));
            Ok::<_, crate::Error>(())
        };
        starts.iter().try_for_each(|&start| score(&mut rows, start))?;
        let lead = |best: Place, next: Place| {
            if rows[&next].improves_on(&rows[&best]) { next } else { best }
        };
        let start = starts.iter().copied().fold(starts[0], lead);
        let mut walk = |rows: &mut BTreeMap<Place, Row>, start: Place, families: usize| {
            space.walk(start, |next, at| {
                if next.family >= families {
                    return Ok(false);
                }
                if !rows.contains_key(&next) {
                    score(rows, next)?;
                }
                Ok(rows[&next].improves_on(&rows[&at]))
            })
        };
        let mut place = walk(&mut rows, start, maps.len())?;

        // The first family is the simplest: the paper's scaling, unless the caller ruled that out.
        // Another must clearly beat the best that it can do.
        let simplest = rows.iter().filter(|(own, _)| own.family == 0 && place.family > 0);
        if let Some((&start, _)) = simplest.min_by(|a, b| a.1.brier().total_cmp(&b.1.brier())) {
            let simplest = walk(&mut rows, start, 1)?;
            place = if rows[&place].clearly_beats(&rows[&simplest]) { place } else { simplest };
        }
        Ok(Finalist { space, place, rows, seen, complete })
    }

    fn members(&self, map: &Mapping) -> Members {
        let CrossValidator { batch, folds, .. } = self.validator;
        let (seed, usual) = (self.asked.seed(), (self.samples / 20).clamp(SAMPLES.0, SAMPLES.1));
        let few = folds.all.thinned(folds.most.unwrap_or(usual), seed);
        let each = ClosedForm::cost_in_features(&few, batch.x.n_features() + 1);
        match each.filter(|_| map.kernel() == Kernel::Linear && folds.most.is_none()) {
            Some(each) => {
                let affordable = ((usual as f64).powi(3) / each) as usize;
                folds.all.thinned(affordable.clamp(usual, MOST_IN_A_TABLE), seed)
            }
            None => few,
        }
    }

    /// The factor by which γ grows from the members to all the data.
    ///
    /// Classes with many more members than features already have the scatters of the whole, but for
    /// a factor, so γ must grow by that factor to give the same model. With fewer members, γ stands
    /// in for the directions that they lack, and more samples need no more of it.
    fn gamma_growth(&self, members: &Members, seen: f64, map: &Mapping) -> f64 {
        let present = (0..members.classes.len()).filter(|&k| !members.classes[k].is_empty());
        let (n, p) = (members.all.len() as f64, self.validator.batch.x.n_features() as f64);
        let known =
            if map.kernel() == Kernel::Linear { n / (n + p * present.count() as f64) } else { 0.0 };
        seen.powf(-known)
    }

    /// Measures each scaling on the members, as a model that was trained on them alone would.
    fn measure(&self, members: &Members, maps: &[Mapping], job: Job) -> Result<Vec<Family>> {
        let CrossValidator { batch, reference, .. } = self.validator;
        let mut weights = memory::zeroed(batch.labels.len())?;
        members
            .all
            .iter()
            .zip(members.natural_weights())
            .for_each(|(m, weight)| weights[m.index] = weight);
        let alone = batch.reweighted(&weights);
        let family = |&map: &Mapping| {
            let length = Mapping { bias: Some(Bias::Auto), normalize: Some(true), ..map };
            let measured =
                with_source(*reference, Some(&alone), |source| Scaling::fit(&length, source, job))?;
            Ok(Family { map, measured })
        };
        maps.iter().map(family).collect()
    }

    /// A candidate with the caller's sizes.
    fn base(&self, map: &Mapping) -> Candidate {
        let Asked { atoms, rank, .. } = *self.asked;
        let given = self.validator.reference.is_some_and(|given| given.samples().is_some());
        let landmarks = map.landmarks.filter(|_| !given && map.kernel() != Kernel::Linear);
        let [atoms, rank, landmarks] = [atoms, rank, landmarks].map(|size| size.unwrap_or(0));
        Candidate { atoms, rank, landmarks, ..Candidate::default() }
    }
}
