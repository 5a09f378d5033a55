//! The residuals of a block of samples: all of them, or only those that can be least.

use super::screen::{Narrowed, Screen};
use super::views::{first_least, least_first};
use super::{pairs::FEW, pairs::Pairs, trained::Model};
use crate::data::Inputs;
use crate::error::Result;
use crate::job::{Job, memory};

/// Residuals closer than this, relative to ‖y‖², may be in the wrong order from rounding.
const CLOSE: f64 = 1e-9;

impl Model {
    /// The residual of every class, sample after sample.
    pub(crate) fn all_residuals(&self, inputs: &Inputs, out: &mut [f64], job: Job) -> Result<()> {
        self.settled_residuals(inputs, 1, out, job)
    }

    /// `all_residuals`, where the order of each sample's `count` least residuals does not depend on
    /// the other samples in the batch.
    pub(super) fn settled_residuals(
        &self,
        inputs: &Inputs,
        count: usize,
        out: &mut [f64],
        job: Job,
    ) -> Result<()> {
        self.pairs.residuals(0..self.labels.len(), inputs, out, job)?;
        self.settle(inputs, count, out);
        Ok(())
    }

    /// For each sample, the residuals that the model would give with each of the ascending `ranks`:
    /// K values for the first rank, then K for the next. It must be a full model with a rank.
    pub(crate) fn residuals_by_rank(
        &self,
        inputs: &Inputs,
        ranks: &[usize],
        out: &mut [f64],
        job: Job,
    ) -> Result<()> {
        self.pairs.dictionaries()?.residuals(0..self.labels.len(), ranks, inputs, out, job)
    }

    /// The class of each sample's first least residual.
    pub(super) fn best_classes(&self, inputs: &Inputs, job: Job) -> Result<Vec<usize>> {
        let count = inputs.squared_lengths.len();
        let small = self.pairs.small().map(|small| small.pairs());
        let screen =
            if small.is_some() && count < FEW { None } else { self.sharp_screen(inputs, job)? };
        if let (None, Some(pairs)) = (&screen, small) {
            let mut best = memory::zeroed(count)?;
            pairs.classify(inputs.values, &inputs.squared_lengths, &mut best)?;
            return Ok(best);
        }
        let residuals = self.contenders(screen, inputs, None, job)?;
        Ok(residuals.chunks(self.labels.len()).map(first_least).collect())
    }

    /// The screen and the samples as it sees them, unless it would rule nothing out.
    fn sharp_screen(&self, inputs: &Inputs, job: Job) -> Result<Option<(Screen<'_>, Narrowed)>> {
        let (linear, count) = (self.map.landmarks.is_none(), inputs.squared_lengths.len());
        let Some(screen) = self.pairs.screen(linear, count)? else { return Ok(None) };
        let y = screen.narrowed(inputs, job)?;
        Ok((!screen.rules_out_nothing(inputs, &y)).then_some((screen, y)))
    }

    /// A number for each sample and class, from which the best classes can be read. It is infinite
    /// for a class that the screen ruled out. Otherwise it is the residual, or an upper bound that
    /// is tight enough to leave the least in its place. If `top` is given, that many of the least
    /// are the exact residuals.
    pub(super) fn contending_residuals(
        &self,
        inputs: &Inputs,
        top: Option<usize>,
        job: Job,
    ) -> Result<Vec<f64>> {
        self.contenders(self.sharp_screen(inputs, job)?, inputs, top, job)
    }

    fn contenders(
        &self,
        screen: Option<(Screen, Narrowed)>,
        inputs: &Inputs,
        top: Option<usize>,
        job: Job,
    ) -> Result<Vec<f64>> {
        if let Some((screen, y)) = &screen {
            return self.screened_residuals((screen, y), inputs, top, job);
        }
        let mut all = memory::zeroed(inputs.squared_lengths.len() * self.labels.len())?;
        self.settled_residuals(inputs, top.unwrap_or(1), &mut all, job).map(|()| all)
    }

    fn screened_residuals(
        &self,
        (screen, y): (&Screen, &Narrowed),
        inputs: &Inputs,
        top: Option<usize>,
        job: Job,
    ) -> Result<Vec<f64>> {
        let (classes, yy, count) = (self.labels.len(), &inputs.squared_lengths, top.unwrap_or(1));
        // Each residual lies between these two. Every pass narrows some of the intervals.
        let mut low = screen.floors(inputs, y, job)?;
        let offsets = self.pairs.offsets();
        for (low, yy) in low.chunks_mut(classes).zip(yy) {
            low.iter_mut().zip(offsets).for_each(|(low, offset)| *low += offset * yy);
        }
        let mut high = memory::collect(low.iter().map(|_| f64::INFINITY))?;
        for pass in [Pass::Favourites, Pass::Rivals, Pass::CloseCalls] {
            let mut wanted = vec![Vec::new(); classes];
            for (i, (low, high)) in low.chunks(classes).zip(high.chunks(classes)).enumerate() {
                pass.choose([low, high], top, 100.0 * CLOSE * yy[i], |k| wanted[k].push(i))?;
            }
            for (k, chosen) in wanted.iter().enumerate().filter(|(_, chosen)| !chosen.is_empty()) {
                job.poll()?;
                if !screen.has_estimates() || pass == Pass::CloseCalls {
                    for (&i, residual) in
                        chosen.iter().zip(self.exact_residuals(k, inputs, chosen, job)?)
                    {
                        (low[i * classes + k], high[i * classes + k]) = (residual, residual);
                    }
                    continue;
                }
                for (&i, (excess, error)) in chosen.iter().zip(screen.excess(k, y, chosen)?) {
                    let (at, residual) = (i * classes + k, yy[i] + excess);
                    let offset = offsets.get(k).map_or(0.0, |offset| offset * yy[i]);
                    [low[at], high[at]] =
                        [residual - error, residual + error].map(|r| r.max(0.0) + offset);
                }
            }
        }
        self.settle(inputs, count, &mut high);
        Ok(high)
    }

    /// The residuals of class k for the chosen samples.
    fn exact_residuals(
        &self,
        k: usize,
        inputs: &Inputs,
        chosen: &[usize],
        job: Job,
    ) -> Result<Vec<f64>> {
        let (p, mut values, mut out) = (self.map.dimension(), Vec::new(), vec![0.0; chosen.len()]);
        memory::reserve(&mut values, p * chosen.len())?;
        chosen.iter().for_each(|&i| values.extend_from_slice(&inputs.values[i * p..][..p]));
        let squared_lengths = chosen.iter().map(|&i| inputs.squared_lengths[i]).collect();
        let chosen = Inputs { values: &values, squared_lengths };
        self.pairs.residuals(k..k + 1, &chosen, &mut out, job).map(|()| out)
    }

    /// Recomputes any near ties among each sample's `count` least residuals, one sample at a time.
    /// Matrix products round differently for different batches, which could otherwise make labels
    /// and residuals disagree. A small model's sums always have the same order, so it needs none of
    /// this.
    fn settle(&self, inputs: &Inputs, count: usize, residuals: &mut [f64]) {
        let Pairs::Full(dictionaries, _) = &*self.pairs else { return };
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
                    *r = dictionaries.residual(k, dictionaries.excess_alone(k, y), yy);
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

/// The passes that evaluate classes for a sample, in order.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Those with the lowest bounds.
    Favourites,
    /// Those whose bounds leave them a chance against the favourites.
    Rivals,
    /// Those that single precision could not put in order.
    CloseCalls,
}

impl Pass {
    /// Names the classes that this pass evaluates for one sample.
    fn choose(
        self,
        [low, high]: [&[f64]; 2],
        top: Option<usize>,
        margin: f64,
        want: impl FnMut(usize),
    ) -> Result<()> {
        let count = top.unwrap_or(1);
        if self == Self::Favourites {
            least_first(low, count)?.for_each(want);
            return Ok(());
        }
        let bar = nth_least(high, count) + margin;
        if top.is_some() || low.iter().filter(|&&low| low <= bar).count() > 1 {
            let open = |k: usize| {
                if self == Self::Rivals { high[k].is_infinite() } else { low[k] < high[k] }
            };
            (0..low.len()).filter(|&k| low[k] <= bar && open(k)).for_each(want);
        }
        Ok(())
    }
}
