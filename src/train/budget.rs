//! Making the small model that a size budget has room for. `Room::plan` says what it keeps.

use super::{assemble::Solved, classes::ClassSpans, probes::Probes};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::Block;
use crate::model::{ACCEPTABLE_LOSS, Extras, Model, Room, SmallSize, Warning};
use crate::settings::Asked;

/// The training samples that the effect of rounding is measured on, and that of dropping codes.
const ROUNDING_PROBES: usize = 128;
const ACCURACY_PROBES: usize = 256;

/// A training whose codes are all in order, from which models of any size can be cut.
pub(super) struct Ordered<'a> {
    pub classes: &'a ClassSpans,
    /// The caller's settings, with a rank set so that the codes come out in order.
    pub asked: &'a Asked,
    pub solved: Solved,
    pub extras: Extras<'a>,
}

impl ClassSpans {
    /// The small model that keeps exactly this, whatever its size and however safe its rounding.
    /// A fold that is trained so stands for the model that `Model::kept` was read from.
    pub fn assemble_small(&self, asked: &Asked, kept: SmallSize, job: Job) -> Result<Model> {
        let model = self.assemble_anew(asked, kept, false, job)?;
        model.rounded(kept.bits, &self.rounding_probes(&model, job)?, job.part(1.0, 1.0))
    }

    /// The full model with these codes and landmarks.
    fn assemble_anew(
        &self,
        asked: &Asked,
        kept: SmallSize,
        reported: bool,
        job: Job,
    ) -> Result<Model> {
        let cut = (1..self.summary.samples.rows).contains(&kept.landmarks);
        let fewer = cut.then(|| self.with_landmarks(kept.landmarks, job)).transpose()?;
        let classes = fewer.as_ref().unwrap_or(self);
        let asked = Asked { rank: Some(kept.codes), ..*asked };
        let system = classes.factor(&asked, job.part(0.0, 0.5))?;
        classes.assemble(&system, &asked, reported, job.part(0.5, 1.0))
    }

    /// Scaled samples like those that the model will meet.
    fn rounding_probes(&self, model: &Model, job: Job) -> Result<Block> {
        match model.some_landmarks(ROUNDING_PROBES, job)? {
            Some(landmarks) => Ok(landmarks),
            None => Ok(Probes::of_all(self, ROUNDING_PROBES, job)?.values),
        }
    }
}

impl Ordered<'_> {
    /// The model, with a warning if it may be much less accurate than it would be without its
    /// budget. A caller that has samples to hold out can make sure.
    pub fn within_budget(&self, job: Job) -> Result<Model> {
        let (Solved { settings, report, dictionaries }, map) =
            (&self.solved, &self.classes.embedding.map);
        let (shape, atoms) = ((map.n_features, &self.classes.sizes[..]), dictionaries.atoms);
        let asked = Asked { map: map.mapping(), ..*self.asked };
        let mut room = Room::new((&asked, map.dimension()), shape, self.extras.legend)?;
        room.rounds = room.rounds.max(report.energy.len());

        // The room's sizes are only bounds, so a model that may fit whole is measured instead.
        let mut least = u64::MAX;
        let whole = SmallSize { codes: atoms, bits: 64, landmarks: room.landmarks };
        let smallest = |bits| SmallSize { codes: 1, bits, landmarks: whole.landmarks.min(2) };
        let nothing_fits = room.plan(atoms, None, None).is_none();
        let tiny = nothing_fits && room.size(whole) < 2 * room.size(smallest(64));
        if (room.may_hold_whole(atoms) || tiny)
            && let Some(mut model) = self.cut(whole, job.part(0.0, 0.0))?
        {
            // The least budget must not depend on how many digits this one has.
            model.settings.max_bytes = u64::MAX;
            (least, model.settings) = (model.size_with(self.extras)?, *settings);
            if least <= settings.max_bytes {
                return Ok(model);
            }
        }

        let (precisions, rank) = (room.precisions(), Some(settings.rank));
        let mut bits = room.plan(atoms, rank, None).map_or(precisions[0], |kept| kept.bits);
        loop {
            let planned = room.plan(atoms, rank, Some(bits));
            match self.cut(planned.unwrap_or(smallest(bits)), job)? {
                None if bits < 64 => bits *= 2,
                None => return Err(Error::overflow()),
                // With fewer landmarks it was trained anew, and may have a longer history.
                Some(model) if model.report.energy.len() > room.rounds => {
                    room.rounds = model.report.energy.len()
                }
                Some(mut model) => {
                    let Some(kept) = planned else {
                        let rule = format!(
                            "at least {}, which holds the smallest model of this data and its calibration",
                            least.min(room.size(smallest(bits)))
                        );
                        return Err(Error::setting("max_bytes", settings.max_bytes, rule));
                    };
                    let costly =
                        kept.landmarks < room.landmarks || self.loses_probes(kept.codes, job)?;
                    model.report.warn(costly.then_some(Warning::SmallBudget));
                    return Ok(model);
                }
            }
        }
    }

    /// Whether keeping only this many codes gets clearly fewer training samples right.
    fn loses_probes(&self, codes: usize, job: Job) -> Result<bool> {
        let all = &self.solved.dictionaries;
        if codes >= all.atoms {
            return Ok(false);
        }
        let probes = Probes::of_all(self.classes, ACCURACY_PROBES, job)?;
        let wrong = |all, codes| {
            let correct = probes.correct(all, codes, job)?;
            Ok::<_, Error>(
                correct.iter().filter(|&&right| !right).count() as f64 / correct.len() as f64,
            )
        };
        // All the codes cost several times as much to try, and matter only if these few fail.
        let few = all.truncated(codes, job)?;
        let after = wrong(&few, codes)?;
        Ok(after > ACCEPTABLE_LOSS && after - wrong(all, all.atoms)? > ACCEPTABLE_LOSS)
    }

    /// The small model that keeps this, unless rounding would change its answers.
    fn cut(&self, kept: SmallSize, job: Job) -> Result<Option<Model>> {
        let Solved { dictionaries, settings, report } = &self.solved;
        let mut model = if (1..dictionaries.dimension).contains(&kept.landmarks) {
            self.classes.assemble_anew(self.asked, kept, true, job)?
        } else {
            let (dictionaries, report) = (dictionaries.truncated(kept.codes, job)?, report.clone());
            self.classes.finish(Solved { dictionaries, settings: *settings, report }, job)?
        };
        model.report.revise(|_| true, report.warnings());
        (model.settings, model.legend) = (*settings, self.extras.legend.clone());
        let (probes, job) = (self.classes.rounding_probes(&model, job)?, job.part(1.0, 1.0));
        model.safely_rounded(kept.bits, &probes, job)
    }
}
