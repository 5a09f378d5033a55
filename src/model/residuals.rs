//! The residuals of a block of samples: all of them, or only those that can be least.

use super::probability::first_least;
use super::screen::{Narrowed, Screen};
use super::trained::Model;
use crate::data::Inputs;
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::columns;

/// Residuals closer than this, relative to ‖y‖², may be in the wrong order from rounding.
const CLOSE: f64 = 1e-9;

impl Model {
    pub(crate) fn all_residuals(&self, inputs: &Inputs, out: &mut [f64], job: Job) -> Result<()> {
        let (classes, y) = (self.labels.len(), columns(inputs.values, self.map.dimension()));
        for k in 0..classes {
            job.poll()?;
            for (i, excess) in self.dictionaries.excess(k, y, job)?.into_iter().enumerate() {
                out[i * classes + k] = (inputs.squared_lengths[i] + excess).max(0.0);
            }
        }
        self.settle(inputs, out);
        Ok(())
    }

    /// Numbers that are least where the residuals are, and infinite for the classes that were
    /// ruled out by their bound alone.
    pub(super) fn contending_residuals(&self, inputs: &Inputs, job: Job) -> Result<Vec<f64>> {
        let screen = match self.screen.get() {
            Some(screen) => screen,
            None => Screen::of(&self.dictionaries, inputs.squared_lengths.len() > 1, job)
                .map(|new| self.screen.get_or_init(|| new))?,
        };
        let (classes, yy, y) =
            (self.labels.len(), &inputs.squared_lengths, Narrowed::new(inputs, job)?);
        // Each residual lies between these two. Every pass narrows some of the intervals.
        let mut low = screen.floors(inputs, &y, job)?;
        let mut high = memory::collect(low.iter().map(|_| f64::INFINITY))?;
        for pass in [Pass::Favourite, Pass::Rivals, Pass::CloseCalls] {
            let mut wanted = vec![Vec::new(); classes];
            for (i, (low, high)) in low.chunks(classes).zip(high.chunks(classes)).enumerate() {
                pass.choose(low, high, 100.0 * CLOSE * yy[i], |k| wanted[k].push(i));
            }
            for (k, chosen) in wanted.iter().enumerate().filter(|(_, chosen)| !chosen.is_empty()) {
                job.poll()?;
                // A kernel's values cancel too much for f32 to settle anything.
                let found = match pass == Pass::CloseCalls || self.map.landmarks.is_some() {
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
        self.settle(inputs, &mut high);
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
        Ok(self.dictionaries.excess(k, columns(&y, p), job)?.iter().map(|&x| (x, 0.0)).collect())
    }

    /// Recomputes close calls in one fixed way, so that labels and residuals always agree.
    fn settle(&self, inputs: &Inputs, residuals: &mut [f64]) {
        let samples = inputs.values.chunks(self.map.dimension()).zip(&inputs.squared_lengths);
        for (residuals, (y, &yy)) in residuals.chunks_mut(self.labels.len()).zip(samples) {
            let bar = least(residuals) + CLOSE * yy;
            if residuals.iter().filter(|&&r| r < bar).count() > 1 {
                for (k, r) in residuals.iter_mut().enumerate().filter(|(_, r)| **r < bar) {
                    *r = (yy + self.dictionaries.excess_alone(k, y)).max(0.0);
                }
            }
        }
    }
}

fn least(values: &[f64]) -> f64 {
    values.iter().fold(f64::INFINITY, |least, &value| if value < least { value } else { least })
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Favourite,
    Rivals,
    CloseCalls,
}

impl Pass {
    /// Names the classes that this pass evaluates for one sample.
    fn choose(self, low: &[f64], high: &[f64], margin: f64, mut want: impl FnMut(usize)) {
        if self == Self::Favourite {
            return want(first_least(low));
        }
        let bar = least(high) + margin;
        if low.iter().filter(|&&low| low <= bar).count() > 1 {
            let open = |k: usize| {
                if self == Self::Rivals { high[k].is_infinite() } else { low[k] < high[k] }
            };
            (0..low.len()).filter(|&k| low[k] <= bar && open(k)).for_each(want);
        }
    }
}
