//! Choosing on real folds how to spend a size budget: on codes, on landmarks or on precision.

use super::finals::Finals;
use super::table::{Row, with};
use crate::data::Legend;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Candidate, Room, SmallSize};

impl Finals<'_> {
    /// No model gives up landmarks to have more codes than this.
    pub const ENOUGH_CODES: usize = 16;

    pub fn room(&self, c: &Candidate, legend: &Legend) -> Result<Room> {
        let (asked, sizes) = (with(self.asked, c), self.validator.folds.all.sizes());
        Room::new((&asked, self.shape.dimension(c)), (self.shape.features, &sizes), legend)
    }

    /// The candidate that has these codes and landmarks, and what training it will keep. Fewer
    /// landmarks are made afresh, as means of more samples each, unless they were given.
    fn resized(
        &self,
        c: &Candidate,
        kept: SmallSize,
        legend: &Legend,
    ) -> Result<Option<(Candidate, SmallSize)>> {
        let fewer = !self.shape.given && (1..self.shape.dimension(c)).contains(&kept.landmarks);
        let c = Candidate {
            rank: kept.codes,
            landmarks: if fewer { kept.landmarks } else { c.landmarks },
            ..*c
        };
        Ok(self
            .room(&c, legend)?
            .plan(self.shape.atoms(&c), Some(c.rank), None)
            .map(|kept| (c, kept)))
    }

    /// The candidate as it fits the budget without any trial, unless nothing fits.
    pub fn planned(
        &self,
        c: &Candidate,
        legend: &Legend,
    ) -> Result<Option<(Candidate, SmallSize)>> {
        let kept = self.room(c, legend)?.plan(self.shape.atoms(c), Some(c.rank), None);
        kept.map_or(Ok(None), |kept| self.resized(c, kept, legend))
    }

    /// The best way for a candidate to fit the budget, by its row on the quick folds. `full` is its
    /// row there without a budget, and the trials stop once one is as good.
    pub fn shrink(&self, full: &Row, legend: &Legend, job: Job) -> Result<Option<Row>> {
        let (c, mut tried, mut leader) = (&full.candidate, Vec::new(), None::<Row>);
        let (room, most) = (self.room(c, legend)?, self.shape.codes(c));
        let suffices = |row: &Row| row.scores.iter().zip(&full.scores).any(|(a, b)| a.matches(b));
        for &bits in room.precisions().iter().filter(|&&bits| bits <= 32) {
            // All the landmarks come first, and then ever fewer, with twice the codes each time.
            let (landmarks, mut last) = (room.landmarks, None::<Row>);
            let codes = room.codes(landmarks, bits).min(most);
            let doubling = std::iter::successors(Some(1), |more| Some(2 * more));
            let more = doubling
                .take_while(|&more| more < 2 * most.min(Self::ENOUGH_CODES))
                .map(|more| more.min(most));
            let more = more.filter(|&more| landmarks > 0 && more > codes);
            let more = more.filter(|&more| {
                self.asked.rank.unwrap_or(0) == 0 || more == most.min(Self::ENOUGH_CODES)
            });
            let first = (codes > 0).then_some(SmallSize { codes, bits, landmarks });
            for kept in first
                .into_iter()
                .chain(more.filter_map(|codes| room.with_most_landmarks(codes, bits)))
            {
                let Some((c, kept)) = self.resized(c, kept, legend)? else { continue };
                if tried.contains(&kept) {
                    continue;
                }
                tried.push(kept);
                let row = self.score_one(&self.quick, c, Some(kept), job.part(0.0, 0.0))?;
                if leader.as_ref().is_none_or(|leader| row.brier() < leader.brier()) {
                    leader = Some(row.clone());
                }
                if suffices(&row) {
                    return Ok(leader);
                }
                // The score improves and then worsens as landmarks give way to codes.
                if last.replace(row.clone()).is_some_and(|last| last.clearly_beats(&row)) {
                    break;
                }
            }
        }
        Ok(leader)
    }
}
