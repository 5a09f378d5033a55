//! The second stage: real models on real folds, which settle the atoms and the landmarks.

use super::grid::Grid;
use super::shortlist::Family;
use super::table::{Row, Shape, best, simpler, with};
use crate::data::Batch;
use crate::error::Result;
use crate::holdout::{Folds, cross_validate};
use crate::settings::{Asked, Kernel};
use crate::{job::Job, linalg::Matrix, model::Candidate};

/// A model with fewer landmarks than this is small enough.
const FEWEST_LANDMARKS: usize = 200;
/// The most atoms that the search gives a class.
const MOST_ATOMS: usize = 400;
/// The candidates whose held-out residuals are kept at a time.
const TOGETHER: usize = 32;

pub struct Finals<'a> {
    pub batch: &'a Batch<'a>,
    pub folds: &'a Folds,
    pub reference: Option<&'a Matrix>,
    pub asked: &'a Asked,
    pub grid: &'a Grid,
    pub shape: Shape,
    pub rows: Vec<Row>,
}

impl Finals<'_> {
    pub fn run(&mut self, families: &[Family], job: Job) -> Result<()> {
        let (shape, finalists) = (self.shape, self.finalists(families));
        let leader = match finalists[..] {
            // Time grows with the cube of the landmarks, so a pilot with few of them settles the rest.
            [only] => {
                let pilot = (0..2).fold(only, |c, _| self.halved(&c).unwrap_or(c));
                self.score([vec![pilot], self.variants(&pilot)].concat(), job.part(0.0, 0.2))?;
                pilot
            }
            _ => {
                self.score(finalists, job.part(0.0, 0.7))?;
                let leader = best(&self.rows).candidate;
                self.score(self.variants(&leader), job.part(0.7, 0.8)).map(|()| leader)?
            }
        };
        let (winner, usual) = (self.winner(), shape.atoms(&Candidate { atoms: 0, ..leader }));
        let most = MOST_ATOMS.min(shape.rank(&winner));
        if self.grid.atoms.is_empty() && winner.atoms > usual && 3 * winner.atoms < 2 * most {
            self.score(vec![Candidate { atoms: most, ..winner }], job.part(0.2, 0.3))?;
        }
        if !self.follow(Self::doubled, job.part(0.3, 0.9))? {
            self.follow(Self::halved, job.part(0.9, 1.0))?;
        }
        Ok(())
    }

    fn winner(&self) -> Candidate {
        self.shape.winner(&self.rows).candidate
    }

    /// Takes a step from the winner for as long as that wins. Returns whether any did.
    fn follow(
        &mut self,
        step: fn(&Self, &Candidate) -> Option<Candidate>,
        job: Job,
    ) -> Result<bool> {
        let mut steps = 0;
        while let Some(next) = step(self, &self.winner()) {
            self.score(vec![next], job.nth(steps.min(1), 2))?;
            if simpler(&self.winner(), &next).is_ne() {
                break;
            }
            steps += 1;
        }
        Ok(steps > 0)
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
        let each_family = cramped && self.folds.scored.all.len() == shape.samples;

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

    /// The other atoms, and weaker ridges, that are worth trying for a candidate.
    fn variants(&self, c: &Candidate) -> Vec<Candidate> {
        let (shape, mut variants) = (self.shape, Vec::new());
        if self.grid.atoms.is_empty() {
            let (atoms, rank) = (shape.atoms(c), shape.rank(c));
            let others = [atoms / 4, atoms / 2, rank.min(3 * atoms)]
                .into_iter()
                .filter(|&m| m > 0 && m != atoms);
            variants.extend(others.map(|atoms| Candidate { atoms, ..*c }));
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
            let results = cross_validate(self.batch, self.folds, &settings, self.reference, job)?;
            self.rows.extend(group.iter().zip(results).map(|(&c, held_out)| Row::new(c, held_out)));
            done += group.len();
        }
        Ok(())
    }
}
