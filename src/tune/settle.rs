//! The second stage: real models on real folds, which settle the atoms and the landmarks.

use super::grid::Grid;
use super::shortlist::Family;
use super::table::{Row, Shape, best, simpler, with};
use crate::data::{Batch, Reference};
use crate::error::Result;
use crate::holdout::{Estimator, HeldOut, cross_validate, speaks_for};
use crate::settings::{Asked, Kernel};
use crate::{job::Job, model::Candidate};

/// A model with fewer landmarks than this is small enough.
const FEWEST_LANDMARKS: usize = 200;
/// The most atoms that the search gives a class.
const MOST_ATOMS: usize = 400;
/// The candidates whose held-out residuals are kept at a time.
const TOGETHER: usize = 32;
/// A step to more atoms or landmarks gains less than the last did, and costs several times as much.
/// So it is taken only if the last brought the Brier score down to this fraction. Atoms must earn
/// more, since many of them also take a large class off its fast path.
const LANDMARKS_PAY: f64 = 0.97;
const ATOMS_PAY: f64 = 0.95;
/// A pilot that is this far behind the exact kernel will not catch up with half of its landmarks.
const HOPELESS: f64 = 1.3;
/// A real model is like the closed form if their Brier scores are within this fraction.
const ALIKE: f64 = 0.05;

pub struct Finals<'a> {
    pub batch: &'a Batch<'a>,
    pub estimator: Estimator<'a>,
    pub reference: Option<&'a Reference>,
    pub asked: &'a Asked,
    pub grid: &'a Grid,
    pub shape: Shape,
    pub rows: Vec<Row>,
    /// The residuals behind each row, while the closed form may yet correct them.
    pub kept: Option<Vec<Option<HeldOut<'a>>>>,
}

impl<'a> Finals<'a> {
    /// Returns the row that stands for the winner. It may be an estimate, which `rows` lacks.
    pub fn run(&mut self, families: &[Family], job: Job) -> Result<Row> {
        let (finalists, open) = (self.finalists(families), self.grid.is_open(&self.asked.map));
        if let (&[only], true) = (&finalists[..], open) {
            return self.settle(only, job);
        }
        self.score(finalists, job.part(0.0, if open { 0.7 } else { 1.0 }))?;
        if open {
            self.score(self.variants(&best(&self.rows).candidate), job.part(0.7, 0.8))?;
            self.resize(job.part(0.8, 1.0))?;
        }
        Ok(self.shape.winner(&self.rows).clone())
    }

    /// Sizes the one finalist, beside the closed form on the same folds if that can stand for it.
    fn settle(&mut self, only: Candidate, job: Job) -> Result<Row> {
        let (asked, rank, mut by_fold) = (with(self.asked, &only), self.shape.rank(&only), None);
        if self.estimator.folds().singly && self.shape.is_exact(&only) {
            by_fold = self.estimator.held_out(&asked, true, job.part(0.0, 0.0))?;
            self.kept = Some(Vec::new());
        }
        let exact = Row::new(only, by_fold.as_ref());

        // Time grows with the cube of the landmarks, so a pilot with few of them settles the rest.
        let pilot = (0..2).fold(only, |c, _| self.halved(&c).unwrap_or(c));
        if by_fold.is_some() && pilot != only && speaks_for(&asked.settings(rank), rank) {
            self.score(vec![pilot], job.part(0.0, 0.1))?;
            if self.brier() > HOPELESS * exact.brier() && !self.rows[0].matches(&exact) {
                let singly = self.estimator.held_out(&asked, false, job.part(0.1, 1.0))?;
                return Ok(Row::new(Candidate { estimate: true, ..only }, singly.as_ref()));
            }
        }
        self.score([vec![pilot], self.variants(&pilot)].concat(), job.part(0.1, 0.3))?;
        self.resize(job.part(0.3, 1.0))?;

        let row = self.shape.winner(&self.rows).clone();
        let at = self.rows.iter().position(|other| other.candidate == row.candidate);
        let real = self.kept.take().zip(at).and_then(|(mut kept, at)| kept.swap_remove(at));
        let alike = (row.brier() - exact.brier()).abs() <= ALIKE * exact.brier();
        if let Some((mut real, by_fold)) = real.zip(by_fold)
            && alike
            && self.shape.is_exact(&row.candidate)
            && let Some(singly) = self.estimator.held_out(&asked, false, job.part(1.0, 1.0))?
        {
            real.correct(&by_fold, &singly);
            return Ok(Row::new(Candidate { estimate: true, ..row.candidate }, Some(&real)));
        }
        Ok(row)
    }

    /// Tries more atoms and landmarks for the winner, or else fewer landmarks.
    fn resize(&mut self, job: Job) -> Result<()> {
        let (winner, atoms) = (self.winner(), |c: &Candidate| self.shape.atoms(c));
        let halved = Candidate { atoms: atoms(&winner) / 2, ..winner };
        let half = self.rows.iter().find(|row| simpler(&row.candidate, &halved).is_eq());
        let gained = half.is_some_and(|half| self.brier() < ATOMS_PAY * half.brier());
        if self.grid.atoms.is_empty() && winner.atoms == 0 && gained {
            self.follow(Self::tripled, ATOMS_PAY, job.part(0.0, 0.2))?;
        }
        if !self.follow(Self::doubled, LANDMARKS_PAY, job.part(0.2, 0.9))? {
            self.follow(Self::halved, f64::INFINITY, job.part(0.9, 1.0))?;
        }
        Ok(())
    }

    fn brier(&self) -> f64 {
        self.shape.winner(&self.rows).brier()
    }

    fn winner(&self) -> Candidate {
        self.shape.winner(&self.rows).candidate
    }

    /// Takes a step from the winner, and another while that wins and brings the Brier score down to
    /// the fraction `enough`. Returns whether any won.
    fn follow(
        &mut self,
        step: fn(&Self, &Candidate) -> Option<Candidate>,
        enough: f64,
        job: Job,
    ) -> Result<bool> {
        let mut won = false;
        while let Some(next) = step(self, &self.winner()) {
            let before = self.brier();
            self.score(vec![next], job.nth(won.into(), 2))?;
            let wins = simpler(&self.winner(), &next).is_eq();
            won |= wins;
            if !wins || self.brier() > enough * before {
                break;
            }
        }
        Ok(won)
    }

    fn tripled(&self, c: &Candidate) -> Option<Candidate> {
        let (now, most) = (self.shape.atoms(c), self.shape.rank(c).min(MOST_ATOMS));
        (now < most).then_some(Candidate { atoms: most.min(3 * now), ..*c })
    }

    fn chooses_landmarks(&self, c: &Candidate) -> bool {
        c.kernel != Kernel::Linear && self.asked.map.landmarks.is_none() && self.reference.is_none()
    }

    fn halved(&self, c: &Candidate) -> Option<Candidate> {
        let landmarks = self.shape.dimension(c).div_ceil(2);
        (self.chooses_landmarks(c) && landmarks >= FEWEST_LANDMARKS)
            .then_some(Candidate { landmarks, ..*c })
    }

    fn doubled(&self, c: &Candidate) -> Option<Candidate> {
        let landmarks = if 2 * c.landmarks < self.shape.landmarks { 2 * c.landmarks } else { 0 };
        (self.chooses_landmarks(c) && c.landmarks > 0).then_some(Candidate { landmarks, ..*c })
    }

    /// The shortlist's choice in each cell of the caller's grid, crossed with the rest of that grid.
    fn finalists(&self, families: &[Family]) -> Vec<Candidate> {
        let (grid, shape) = (self.grid, self.shape);
        let landmarks = self.asked.map.landmarks.filter(|_| self.reference.is_none()).unwrap_or(0);
        // The closed form ranks families badly for a model that the caller keeps small.
        let few_landmarks =
            shape.landmarks < shape.samples && (landmarks > 0 || self.reference.is_some());
        let cramped =
            few_landmarks || grid.atoms.iter().any(|atoms| (1..shape.largest).contains(atoms));
        let each_family = cramped && self.estimator.folds().scored.all.len() == shape.samples;

        let mut finalists = Vec::new();
        for family in families {
            let rivals = families.iter().filter(|other| match each_family {
                true => other.map == family.map,
                false => grid.same_cell(&family.map, &other.map),
            });
            let rows = Vec::from_iter(rivals.flat_map(|family| family.rows.iter().cloned()));
            let c = shape.winner(&rows).candidate;
            let landmarks = if c.kernel == Kernel::Linear { 0 } else { landmarks };
            finalists.extend(grid.around(&Candidate { estimate: false, landmarks, ..c }));
        }
        finalists.sort_by(simpler);
        finalists.dedup_by(|a, b| simpler(a, b).is_eq());
        finalists
    }

    /// The fewer atoms, and weaker ridges, that are worth trying for a candidate.
    fn variants(&self, c: &Candidate) -> Vec<Candidate> {
        let (shape, mut variants) = (self.shape, Vec::new());
        if self.grid.atoms.is_empty() {
            let fewer = [4, 2].map(|part| shape.atoms(c) / part).into_iter().filter(|&m| m > 0);
            variants.extend(fewer.map(|atoms| Candidate { atoms, ..*c }));
        }
        // The closed form had a landmark for each sample, so only its ridge held the noise back.
        if self.grid.gamma.is_empty()
            && c.kernel != Kernel::Linear
            && 2 * shape.landmarks < shape.samples
        {
            variants.extend([0.1, 0.01].map(|factor| Candidate { gamma: c.gamma * factor, ..*c }));
        }
        variants
    }

    fn score(&mut self, mut candidates: Vec<Candidate>, job: Job) -> Result<()> {
        candidates.retain(|c| self.rows.iter().all(|row| simpler(&row.candidate, c).is_ne()));
        candidates.sort_by(simpler);
        let (mut done, asked) = (0, |c: &Candidate| with(self.asked, c));
        let alike = candidates.chunk_by(|a, b| asked(a).map == asked(b).map);
        for group in alike.flat_map(|alike| alike.chunks(TOGETHER)) {
            let share = |done: usize| done as f64 / candidates.len() as f64;
            let (job, settings) = (
                job.part(share(done), share(done + group.len())),
                Vec::from_iter(group.iter().map(asked)),
            );
            let results =
                cross_validate(self.batch, self.estimator.folds(), &settings, self.reference, job)?;
            self.rows
                .extend(group.iter().zip(&results).map(|(&c, held)| Row::new(c, held.as_ref())));
            if let Some(kept) = &mut self.kept {
                kept.extend(results);
            }
            done += group.len();
        }
        Ok(())
    }
}
