//! The residuals of a block of samples: all of them, or only those that can be least.

use super::views::{first_least, least_first};
use super::{narrowed::Narrowed, screen::Screen};
use super::{pairs::Pairs, trained::Model};
use crate::data::Inputs;
use crate::error::Result;
use crate::job::{Job, memory};

/// Residuals closer than this, relative to ‖y‖², may be in the wrong order from rounding.
const CLOSE: f64 = 1e-9;
/// A class is ruled out only if it loses by this much, which keeps every near tie in view.
const MARGIN: f64 = 100.0 * CLOSE;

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

    /// The screen for a call with `count` samples, if the model has one or can build it now.
    pub(super) fn screen(&self, count: usize, job: Job) -> Result<Option<Screen<'_>>> {
        let linear = self.map.landmarks.is_none();
        if count > 0 {
            self.pairs.build_cache(linear, count > 1, job.part(0.0, 0.0))?;
        }
        self.pairs.screen(linear, count)
    }

    /// A number for each sample and class, from which the best classes can be read. It is infinite
    /// for a class that the screen ruled out. Otherwise it is the residual, or an upper bound that
    /// is tight enough to leave the least in its place. If `top` is given, that many of the least
    /// are the exact residuals.
    pub(super) fn contending_residuals(
        &self,
        screen: Option<&Screen>,
        inputs: &Inputs,
        top: Option<usize>,
        job: Job,
    ) -> Result<Vec<f64>> {
        if let Some(found) = self.screened_residuals(screen, inputs, top, job)? {
            return Ok(found);
        }
        let mut all = memory::zeroed(inputs.squared_lengths.len() * self.labels.len())?;
        self.settled_residuals(inputs, top.unwrap_or(1), &mut all, job).map(|()| all)
    }

    /// `contending_residuals`, unless there is no screen or it would rule nothing out.
    pub(super) fn screened_residuals(
        &self,
        screen: Option<&Screen>,
        inputs: &Inputs,
        top: Option<usize>,
        job: Job,
    ) -> Result<Option<Vec<f64>>> {
        let Some(screen) = screen else { return Ok(None) };
        let y = Narrowed::new(inputs, &screen.direction, job)?;
        if screen.rules_out_nothing(&y) {
            return Ok(None);
        }
        let [_, mut high] = self.intervals((screen, &y), inputs, top, job)?;
        self.settle(inputs, top.unwrap_or(1), &mut high);
        Ok(Some(high))
    }

    /// From rough kernel values and their `errors`: each sample's best class, where no values
    /// within that error could give another.
    pub(super) fn clear_winners(
        &self,
        screen: &Screen,
        (inputs, errors): (Inputs, Vec<f64>),
        job: Job,
    ) -> Result<Vec<Option<usize>>> {
        let (y, classes) =
            (Narrowed::new(&inputs, &screen.direction, job)?.rough(errors), self.labels.len());
        let [low, high] = self.intervals((screen, &y), &inputs, None, job)?;
        memory::collect(low.chunks(classes).zip(high.chunks(classes)).map(|(low, high)| {
            let best = first_least(high);
            (0..classes).all(|k| k == best || low[k] > high[best] + MARGIN).then_some(best)
        }))
    }

    /// Two numbers that each residual lies between. Every pass narrows some of these intervals.
    fn intervals(
        &self,
        (screen, y): (&Screen, &Narrowed),
        inputs: &Inputs,
        top: Option<usize>,
        job: Job,
    ) -> Result<[Vec<f64>; 2]> {
        let (classes, yy) = (self.labels.len(), &inputs.squared_lengths);
        let mut low = screen.floors(y, job)?;
        let offsets = self.pairs.offsets();
        for (low, yy) in low.chunks_mut(classes).zip(yy) {
            low.iter_mut().zip(offsets).for_each(|(low, offset)| *low += offset * yy);
        }
        let mut high = memory::collect(low.iter().map(|_| f64::INFINITY))?;
        let close_calls = (screen.bases.is_some() && !y.is_rough()).then_some(Pass::CloseCalls);
        for pass in [Pass::Favourites, Pass::Rivals].into_iter().chain(close_calls) {
            let mut wanted = vec![Vec::new(); classes];
            for (i, (low, high)) in low.chunks(classes).zip(high.chunks(classes)).enumerate() {
                pass.choose([low, high], top, MARGIN * yy[i], |k| wanted[k].push(i))?;
            }
            for (k, chosen) in wanted.iter().enumerate().filter(|(_, chosen)| !chosen.is_empty()) {
                job.poll()?;
                if screen.bases.is_some() && pass != Pass::CloseCalls {
                    for (&i, ends) in chosen.iter().zip(screen.estimates(k, y, chosen)?) {
                        let (at, offset) =
                            (i * classes + k, offsets.get(k).map_or(0.0, |o| o * yy[i]));
                        let [least, most] = ends.map(|r| r + offset);
                        (low[at], high[at]) = (least.max(low[at]), most);
                    }
                    continue;
                }
                for (&i, r) in chosen.iter().zip(self.exact_residuals(k, inputs, chosen, job)?) {
                    let (at, shift) = (i * classes + k, screen.shift(k, r, y.error(i), y, i));
                    (low[at], high[at]) = ((r - shift).max(low[at].min(r)), r + shift);
                }
            }
        }
        Ok([low, high])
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
