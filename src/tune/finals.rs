//! The second stage of tuning: real models on real folds, which also settle the model's size.
//!
//! Each finalist is scored on all the folds, and given more atoms and landmarks while that pays.
//! The closed form had every atom and landmark, and perhaps few of the samples. Where that is far
//! from the real model, the finalist first walks on, judged on a few folds.

use super::grid::Grid;
use super::shortlist::{Finalist, REPRESENTATIVE_FRACTION};
use super::space::{Place, Space};
use super::table::{Row, Shape, best, simpler, with};
use crate::error::Result;
use crate::holdout::{CrossValidator, ENOUGH_HELD_OUT, Scores, Split, Trial};
use crate::job::Job;
use crate::model::{Candidate, SmallSize};
use crate::settings::{Asked, Kernel};

/// The numbers of principal codes that are scored, beside all of them. One model gives them all.
const RANKS: [usize; 16] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256];
/// The candidates whose held-out residuals are kept at a time.
const TOGETHER: usize = 32;
/// A kernel starts with its landmarks halved as often as leaves at least this many.
const FEWEST_LANDMARKS: usize = 600;
/// The most atoms that the search gives a class.
const MOST_ATOMS: usize = 400;
/// Twice the atoms or landmarks take about four times as long to train, and twice as long to use.
/// So they must bring the Brier score down to this fraction.
const WORTH_DOUBLING: f64 = 0.97;

pub struct Finals<'a> {
    pub validator: &'a CrossValidator<'a>,
    /// The caller's settings. If `rare_offset` is unset, it is fitted for each candidate.
    pub asked: &'a Asked,
    pub shape: Shape,
    /// The first few folds, which are enough to tell which way to walk.
    pub quick: Split,
    /// The table's rows, whose scores are all from the same held-out samples.
    pub rows: Vec<Row>,
}

impl<'a> Finals<'a> {
    pub fn new(validator: &'a CrossValidator<'a>, asked: &'a Asked) -> Self {
        let shape = Shape::new(asked, validator.batch, validator.reference);
        Self {
            validator,
            asked,
            shape,
            quick: validator.folds.scored.first_folds(ENOUGH_HELD_OUT),
            rows: Vec::new(),
        }
    }

    /// A row for each candidate, whose model keeps what goes with it if that is a small one.
    /// Neighbours with one feature map share its work.
    pub fn score(
        &self,
        split: &Split,
        all: &[(Candidate, Option<SmallSize>)],
        job: Job,
    ) -> Result<Vec<Row>> {
        let (mut rows, map) = (Vec::new(), |c: &Candidate| with(self.asked, c).map);
        for some in
            all.chunk_by(|a, b| map(&a.0) == map(&b.0)).flat_map(|same| same.chunks(TOGETHER))
        {
            let [from, to] =
                [0, some.len()].map(|more| (rows.len() + more) as f64 / all.len() as f64);
            let trials =
                Vec::from_iter(some.iter().map(|(c, kept)| Trial::new(with(self.asked, c), *kept)));
            let found = self.validator.run(split, &trials, job.part(from, to))?;
            rows.extend(some.iter().zip(found).map(|(&(c, kept), mut held)| Row {
                kept,
                ..Row::new(c, held.pop().map(|held| held.scores(self.asked.rare_offset)))
            }));
        }
        Ok(rows)
    }

    pub fn score_one(
        &self,
        split: &Split,
        c: Candidate,
        kept: Option<SmallSize>,
        job: Job,
    ) -> Result<Row> {
        Ok(self.score(split, &[(c, kept)], job)?.remove(0))
    }

    /// Rows for a candidate's lower ranks, if the rank is left to the search, and then its own.
    fn score_ranks(&self, split: &Split, c: Candidate, grid: &Grid, job: Job) -> Result<Vec<Row>> {
        let lower = RANKS
            .into_iter()
            .filter(|&rank| self.chooses_rank(grid) && rank < self.shape.codes(&c));
        let ranks = Vec::from_iter(lower.chain([c.rank]));
        let listed = if ranks.len() > 1 { ranks.clone() } else { Vec::new() };
        let trial = Trial { asked: with(self.asked, &c), kept: None, ranks: listed };
        let found = self.validator.run(split, &[trial], job)?.remove(0);
        if found.is_empty() {
            return Ok(vec![Row::new(c, None)]);
        }
        let flops = found.iter().map(|held| 2000.0 * held.residuals.len() as f64).sum();
        job.part(1.0, 1.0).map(flops, found.into_iter().zip(ranks), |(held, rank), _| {
            let scores = Some(held.scores(self.asked.rare_offset));
            Ok(Row { truncated: rank != c.rank, ..Row::new(Candidate { rank, ..c }, scores) })
        })
    }

    fn chooses_rank(&self, grid: &Grid) -> bool {
        grid.is_open() && grid.atoms.is_empty() && self.asked.rank.is_none()
    }

    /// Scores the caller's own candidates, and the lower ranks of the best of them.
    pub fn sweep(
        &mut self,
        all: &[(Candidate, Option<SmallSize>)],
        grid: &Grid,
        job: Job,
    ) -> Result<Row> {
        let split = &self.validator.folds.scored;
        self.rows = self.score(split, all, job.part(0.0, 0.8))?;
        let leader = self.shape.winner(&self.rows, Scores::matches).clone();
        if !self.chooses_rank(grid) || leader.kept.is_some() {
            return Ok(leader);
        }
        let ranks = self.score_ranks(split, leader.candidate, grid, job.part(0.8, 1.0))?;
        self.rows.retain(|row| simpler(&row.candidate, &leader.candidate).is_ne());
        self.rows.extend(ranks.iter().cloned());
        Ok(Row { truncated: false, ..self.shape.winner(&ranks, Scores::can_replace).clone() })
    }

    /// Moves a finalist to its best settings and size, and returns its row.
    pub fn settle(&mut self, finalist: &mut Finalist, job: Job) -> Result<Row> {
        let Finalist { space, place, seen, .. } = finalist;
        let (grid, landmark_counts) =
            (space.grid, self.landmark_counts(&space.base, space.families[0].map.kernel()));
        let kept_small = self.shape.given
            || [space.base.landmarks, space.base.rank].iter().any(|&size| size > 0)
            || !grid.atoms.is_empty();
        space.base.landmarks = landmark_counts[0];
        space.base.atoms = grid.atoms.first().copied().unwrap_or(0);
        let mut c = space.candidate(*place).unwrap_or(space.base);
        if kept_small || *seen < REPRESENTATIVE_FRACTION {
            let ranks = self.score_ranks(&self.quick, c, grid, job.part(0.0, 0.1))?;
            // Codes take much of a trial's time. So the walk has only those that pay, and the rest
            // of the search at most four times as many.
            let own = &ranks[ranks.len() - 1];
            let start =
                ranks.iter().find(|row| WORTH_DOUBLING * row.brier() <= own.brier()).unwrap_or(own);
            let needed = self.shape.codes(&start.candidate);
            let most = ranks.iter().find(|row| row.candidate.rank >= 4 * needed).unwrap_or(own);
            space.base.rank = start.candidate.rank;
            let walked =
                self.walk((space, place), start.clone(), kept_small, job.part(0.1, 0.4))?;
            c = Candidate { rank: most.candidate.rank, ..walked.candidate };
        }

        let (split, job) = (&self.validator.folds.scored, job.part(0.4, 1.0));
        let mut rows = self.score_ranks(split, c, grid, job.part(0.0, 0.1))?;
        // More atoms are too costly to try for a finalist that is already behind another.
        let leads = self.rows.iter().all(|other| best(&rows).brier() < other.brier());
        while let Some(next) = self.with_more_atoms(c, &rows).filter(|_| leads)
            && self.grow(&mut rows, next, grid, job.part(0.1, 0.2))?
        {
            c = next;
        }
        for (index, &landmarks) in landmark_counts[1..].iter().enumerate() {
            let job = job.part(0.2, 1.0).nth(index, landmark_counts.len() - 1);
            if !self.grow(&mut rows, Candidate { landmarks, ..c }, grid, job)? {
                break;
            }
        }
        let winner =
            Row { truncated: false, ..self.shape.winner(&rows, Scores::can_replace).clone() };
        self.rows.extend(rows);
        Ok(winner)
    }

    /// Scores a larger model, which takes the place of `rows` if it pays. The loser's row goes into
    /// the table.
    fn grow(
        &mut self,
        rows: &mut Vec<Row>,
        larger: Candidate,
        grid: &Grid,
        job: Job,
    ) -> Result<bool> {
        let mut other = self.score_ranks(&self.validator.folds.scored, larger, grid, job)?;
        let pays = best(&other).brier() < WORTH_DOUBLING * best(rows).brier();
        if pays {
            std::mem::swap(rows, &mut other);
        }
        self.rows.push(best(&other).clone());
        Ok(pays)
    }

    /// Moves `place` to neighbouring settings for as long as they score clearly better on the quick
    /// folds. `start` is the row of the first settings, and the result is the row of the last.
    /// More samples seldom call for another scaling, so only a model that is `kept_small` tries
    /// other scalings, and changes of two settings at once.
    pub fn walk(
        &self,
        (space, place): (&Space, &mut Place),
        start: Row,
        kept_small: bool,
        job: Job,
    ) -> Result<Row> {
        let mut here = start;
        *place = space.walk(*place, |next, at| {
            if !kept_small && !next.is_beside(at) {
                return Ok(false);
            }
            let Some(c) = space.candidate(next) else { return Ok(false) };
            let there = self.score_one(&self.quick, c, here.kept, job.part(0.0, 0.0))?;
            let better = there.clearly_beats(&here);
            if better {
                here = there;
            }
            Ok(better)
        })?;
        Ok(here)
    }

    /// The numbers of landmarks to try, from the fewest up. The candidate's own number comes last.
    fn landmark_counts(&self, c: &Candidate, kernel: Kernel) -> Vec<usize> {
        let open = self.asked.map.landmarks.is_none() && !self.shape.given;
        let most = if open && kernel != Kernel::Linear { self.shape.landmarks } else { 0 };
        let halves = (1..).map(|times| most.div_ceil(1 << times));
        let halves = Vec::from_iter(halves.take_while(|&half| half >= FEWEST_LANDMARKS));
        halves.into_iter().rev().chain([c.landmarks]).collect()
    }

    /// The candidate with three times the atoms, if the second half of its codes paid.
    fn with_more_atoms(&self, c: Candidate, rows: &[Row]) -> Option<Candidate> {
        let (now, most) = (self.shape.atoms(&c), self.shape.rank(&c).min(MOST_ATOMS));
        let half = rows.iter().rfind(|row| row.truncated && 2 * row.candidate.rank <= now)?;
        (c.rank == 0 && now < most && best(rows).brier() < WORTH_DOUBLING * half.brier())
            .then_some(Candidate { atoms: most.min(3 * now), ..c })
    }
}
