//! The first stage: a walk through scalings, kernels, widths, λ and γ, scored by the closed form.

use super::grid::{Grid, or, ridge_unit};
use super::table::{Row, best, with};
use crate::error::Result;
use crate::settings::{Asked, Kernel, Mapping};
use crate::{holdout::Estimator, job::Job, model::Candidate};

// The library's own lists, and where a walk starts in them.
const WIDTHS: [f64; 7] = [128.0, 32.0, 8.0, 2.0, 0.5, 0.12, 0.03];
/// γ/λ, relative to a sample's weighted k(y, y).
const RIDGES: [f64; 9] = [1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0];
/// λ/τ
const RATIOS: [f64; 2] = [0.1, 1.0];
const START: Place = [3, 5, 1];

/// Positions among the widths, the ridges and the ratios.
type Place = [usize; 3];
/// λ/τ at a fixed γ/λ, and at a fixed γ/τ; the ridge; the width; and those two together, since a
/// wider kernel varies less, and so wants a weaker ridge.
const STEPS: [[isize; 3]; 5] = [[0, 0, -1], [0, 1, -1], [0, 1, 0], [1, 0, 0], [1, 1, 0]];
/// Up to this many samples, scoring is so quick that every family walks. Beyond, the leader does,
const FEW: usize = 300;
/// and the runner-up if its Brier score at the start is within this factor of the leader's.
const CLOSE: f64 = 1.15;
/// About how many candidates a search scores, for its progress.
const USUAL: usize = 30;

/// One scaling and kernel, and the candidates of it that have been scored.
pub struct Family {
    pub map: Mapping,
    base: Candidate,
    unit: f64,
    places: Vec<Place>,
    pub rows: Vec<Row>,
}

pub struct Shortlist<'a, 'b> {
    pub estimator: &'b mut Estimator<'a>,
    pub asked: &'a Asked,
    pub grid: &'a Grid,
    pub scored: usize,
}

impl Shortlist<'_, '_> {
    /// Every family, with at least one row each. Rows have no scores if there is nothing to choose.
    pub fn run(&mut self, job: Job) -> Result<Vec<Family>> {
        let (grid, maps) = (self.grid, self.grid.families(&self.asked.map));
        let open = grid.is_open(&self.asked.map);
        let mut families = Vec::new();
        for map in maps {
            let (bias, unit) = self.estimator.scales(&map, job.part(0.0, 0.0))?;
            let (standardize, kernel, tau) =
                (map.standardize(), map.kernel(), grid.tau[grid.tau.len() / 2]);
            let base = Candidate {
                standardize,
                kernel,
                bias,
                tau,
                estimate: true,
                ..Candidate::default()
            };
            let mut family = Family { map, base, unit, places: Vec::new(), rows: Vec::new() };
            let start = self.start(&family);
            match self.candidate(&family, start).filter(|_| !open) {
                Some(candidate) => family.rows.push(Row::new(candidate, None)),
                None => drop(self.score(&mut family, start, job)?),
            }
            families.push(family);
        }
        if open {
            families.sort_by(|a, b| a.rows[0].brier().total_cmp(&b.rows[0].brier()));
            let (mut led, bar) = (None, CLOSE * families[0].rows[0].brier());
            let close =
                families.iter().take(2).filter(|family| family.rows[0].brier() <= bar).count();
            let walkers =
                if self.estimator.folds().few.all.len() <= FEW { families.len() } else { close };
            for family in families.iter_mut().take(walkers) {
                // Each tries where the last ended, which saves most of its walk.
                if let Some((_, place)) = led.filter(|(kernel, _)| *kernel == family.base.kernel) {
                    self.score(family, place, job)?;
                }
                led = Some((family.base.kernel, self.walk(family, job)?));
            }
        }
        Ok(families)
    }

    fn start(&self, family: &Family) -> Place {
        let lists = [&self.grid.width, &self.grid.gamma, &self.grid.lambda];
        let mut start: Place =
            std::array::from_fn(
                |i| if lists[i].is_empty() { START[i] } else { lists[i].len() / 2 },
            );
        start[0] *= usize::from(family.base.kernel != Kernel::Linear);
        start
    }

    /// `None` beyond the end of a list.
    fn candidate(&self, family: &Family, [width, ridge, ratio]: Place) -> Option<Candidate> {
        let (grid, base) = (self.grid, family.base);
        let width = match base.kernel {
            Kernel::Linear => (width == 0).then_some(None)?,
            _ => Some(*or(&grid.width, &WIDTHS).get(width)?),
        };
        let lambda = *or(&grid.lambda, &RATIOS.map(|ratio| tidy(ratio * base.tau))).get(ratio)?;
        let unit = family.unit * ridge_unit(base.tau, lambda);
        let gamma =
            *or(&grid.gamma, &RIDGES.map(|ridge| tidy(ridge * unit).max(f64::MIN_POSITIVE)))
                .get(ridge)?;
        Some(Candidate { width, lambda, gamma, ..base })
    }

    /// The Brier score at a place.
    fn score(&mut self, family: &mut Family, place: Place, job: Job) -> Result<f64> {
        if let Some(at) = family.places.iter().position(|seen| *seen == place) {
            return Ok(family.rows[at].brier());
        }
        let Some(candidate) = self.candidate(family, place) else { return Ok(f64::INFINITY) };
        let done = (self.scored as f64 / USUAL as f64).min(1.0);
        let (asked, by_fold) = (with(self.asked, &candidate), self.estimator.folds().given);
        let held_out = self.estimator.held_out(&asked, by_fold, job.part(done, done))?;
        let row = Row::new(candidate, held_out.as_ref());
        self.scored += 1;
        family.places.push(place);
        family.rows.push(row);
        self.score(family, place, job)
    }

    /// Goes along each direction in turn for as long as the score improves. Returns where it ends.
    fn walk(&mut self, family: &mut Family, job: Job) -> Result<Place> {
        let least = best(&family.rows).brier();
        let mut at =
            family.places[family.rows.iter().position(|row| row.brier() == least).unwrap_or(0)];
        for step in STEPS.iter().chain(&STEPS[..3]) {
            // After a gain one way, the first step back is already scored and costs nothing.
            for sign in [1, -1] {
                loop {
                    let next = std::array::from_fn(|i| at[i].wrapping_add_signed(sign * step[i]));
                    let (here, there) =
                        (self.score(family, at, job)?, self.score(family, next, job)?);
                    // Smaller gains are noise. A ridge too weak to factor is left for a stronger one.
                    let stuck = here.is_infinite()
                        && sign * step[1] > 0
                        && self.candidate(family, next).is_some();
                    if there >= 0.99 * here && !stuck {
                        break;
                    }
                    at = next;
                }
            }
        }
        Ok(at)
    }
}

/// Without the rounding error that would show in the table as 0.005000000000000001.
fn tidy(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}
