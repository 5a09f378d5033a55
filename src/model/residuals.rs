//! The residuals of a block of samples: all of them, or only those that can be least.

use super::probability::{first_least, least_first};
use super::screen::Narrowed;
use super::trained::Model;
use crate::data::Inputs;
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::columns;

/// Residuals closer than this, relative to ‖y‖², may be in the wrong order from rounding.
const CLOSE: f64 = 1e-9;

impl Model {
    pub(crate) fn all_residuals(&self, inputs: &Inputs, out: &mut [f64], job: Job) -> Result<()> {
        self.every_residual(inputs, 1, out, job)
    }

    fn every_residual(
        &self,
        inputs: &Inputs,
        count: usize,
        out: &mut [f64],
        job: Job,
    ) -> Result<()> {
        let (classes, y) = (self.labels.len(), columns(inputs.values, self.map.dimension()));
        for k in 0..classes {
            job.poll()?;
            for (i, excess) in self.pairs.excess(k, y, job)?.into_iter().enumerate() {
                out[i * classes + k] = (inputs.squared_lengths[i] + excess).max(0.0);
            }
        }
        self.settle(inputs, count, out);
        Ok(())
    }

    /// Numbers that are least where the residuals are, and infinite for the classes that were
    /// ruled out by their bound alone. Given `top`, that many of the least are the residuals.
    pub(super) fn contending_residuals(
        &self,
        inputs: &Inputs,
        top: Option<usize>,
        job: Job,
    ) -> Result<Vec<f64>> {
        let (classes, yy, count) = (self.labels.len(), &inputs.squared_lengths, top.unwrap_or(1));
        let narrowed = |screen| Narrowed::new(inputs, job).map(|y| (screen, y));
        let screened = self.pairs.screen().map(narrowed).transpose()?;
        let Some((screen, y)) = screened.filter(|(screen, y)| !screen.is_blunt(inputs, y)) else {
            let mut all = memory::zeroed(yy.len() * classes)?;
            return self.every_residual(inputs, count, &mut all, job).map(|()| all);
        };
        // A kernel's values cancel too much for f32 to settle anything.
        let exact = self.map.landmarks.is_some();
        // Each residual lies between these two. Every pass narrows some of the intervals.
        let mut low = screen.floors(inputs, &y, job)?;
        let mut high = memory::collect(low.iter().map(|_| f64::INFINITY))?;
        for pass in [Pass::Favourites, Pass::Rivals, Pass::CloseCalls] {
            let mut wanted = vec![Vec::new(); classes];
            for (i, (low, high)) in low.chunks(classes).zip(high.chunks(classes)).enumerate() {
                pass.choose([low, high], top, 100.0 * CLOSE * yy[i], |k| wanted[k].push(i));
            }
            for (k, chosen) in wanted.iter().enumerate().filter(|(_, chosen)| !chosen.is_empty()) {
                job.poll()?;
                let found = match exact || pass == Pass::CloseCalls {
                    true => self.exact_excess(k, inputs, chosen, job)?,
                    false => screen.excess(k, &y, chosen)?,
                };
                for (&i, (excess, error)) in chosen.iter().zip(found) {
                    let (at, residual) = (i * classes + k, yy[i] + excess);
                    (low[at], high[at]) =
                        ((residual - error).max(0.0), (residual + error).max(0.0));
                }
            }
        }
        self.settle(inputs, count, &mut high);
        Ok(high)
    }

    fn exact_excess(
        &self,
        k: usize,
        inputs: &Inputs,
        chosen: &[usize],
        job: Job,
    ) -> Result<Vec<(f64, f64)>> {
        let (p, mut y) = (self.map.dimension(), Vec::new());
        memory::reserve(&mut y, p * chosen.len())?;
        chosen.iter().for_each(|&i| y.extend_from_slice(&inputs.values[i * p..][..p]));
        Ok(self.pairs.excess(k, columns(&y, p), job)?.iter().map(|&x| (x, 0.0)).collect())
    }

    /// Recomputes close calls among the `count` least in one fixed way, so that labels and
    /// residuals always agree.
    fn settle(&self, inputs: &Inputs, count: usize, residuals: &mut [f64]) {
        let samples = inputs.values.chunks(self.map.dimension()).zip(&inputs.squared_lengths);
        for (residuals, (y, &yy)) in residuals.chunks_mut(self.labels.len()).zip(samples) {
            let bar = nth_least(residuals, count) + CLOSE * yy;
            if count == 1 && residuals.iter().filter(|&&r| r < bar).count() < 2 {
                continue;
            }
            let mut near = Vec::from_iter(residuals.iter().copied().filter(|&r| r < bar));
            near.sort_by(f64::total_cmp);
            if near.windows(2).any(|pair| pair[1] < pair[0] + CLOSE * yy) {
                for (k, r) in residuals.iter_mut().enumerate().filter(|(_, r)| **r < bar) {
                    *r = (yy + self.pairs.excess_alone(k, y)).max(0.0);
                }
            }
        }
    }
}

/// The n-th least value, counting from 1.
fn nth_least(values: &[f64], n: usize) -> f64 {
    match n {
        1 => values
            .iter()
            .fold(f64::INFINITY, |least, &value| if value < least { value } else { least }),
        _ => *values.to_vec().select_nth_unstable_by(n - 1, f64::total_cmp).1,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Favourites,
    Rivals,
    CloseCalls,
}

impl Pass {
    /// Names the classes that this pass evaluates for one sample.
    fn choose(
        self,
        [low, high]: [&[f64]; 2],
        top: Option<usize>,
        margin: f64,
        mut want: impl FnMut(usize),
    ) {
        let count = top.unwrap_or(1);
        match self {
            Self::Favourites if count == 1 => return want(first_least(low)),
            Self::Favourites => return least_first(low, count).into_iter().for_each(want),
            _ => {}
        }
        let bar = nth_least(high, count) + margin;
        if top.is_some() || low.iter().filter(|&&low| low <= bar).count() > 1 {
            let open = |k: usize| {
                if self == Self::Rivals { high[k].is_infinite() } else { low[k] < high[k] }
            };
            (0..low.len()).filter(|&k| low[k] <= bar && open(k)).for_each(want);
        }
    }
}
