//! The best labels, their probabilities and the familiarity, from one pass over the model.

use super::trained::Model;
use super::views::{least_first, softmax_about};
use crate::error::{Result, first};
use crate::{data::Samples, job::memory, options::Options};

/// What [`Model::decide`] says of some samples.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decisions {
    /// The k best labels of each sample, best first, sample after sample.
    pub labels: Vec<i64>,
    /// The residual of each of those labels.
    pub residuals: Vec<f64>,
    /// The probability of each of those labels, if the model is calibrated.
    pub probabilities: Option<Vec<f64>>,
    /// The [`Model::familiarity`] of each sample, if the model gives it.
    pub familiarity: Option<Vec<f64>>,
}

/// Where the results for one sample go.
struct Slot<'a> {
    sample: usize,
    labels: &'a mut [i64],
    residuals: Option<&'a mut [f64]>,
    probabilities: Option<&'a mut [f64]>,
    familiarity: Option<&'a mut f64>,
}

impl Model {
    /// The `k` best labels of each sample, with their probabilities and the sample's familiarity
    /// if the model is calibrated. It costs about as much as one call to [`Self::residuals`].
    pub fn decide(&self, x: &Samples, options: &Options, k: usize) -> Result<Decisions> {
        self.check_top(k)?;
        let (n, len) = (x.n_samples(), x.n_samples().saturating_mul(k));
        let (mut labels, mut residuals) = (memory::zeroed(len)?, memory::zeroed(len)?);
        let mut probabilities = self.temperature().map(|_| memory::zeroed(len)).transpose()?;
        let mut familiarity =
            (self.calibration_samples() > 0).then(|| memory::zeroed(n)).transpose()?;
        let (p, f) = (probabilities.as_deref_mut(), familiarity.as_deref_mut());
        self.fill_decisions(x, options, k, (&mut labels, &mut residuals), p, f)?;
        Ok(Decisions { labels, residuals, probabilities, familiarity })
    }

    /// [`Self::decide`], writing to the start of the caller's buffers. It is an error to ask an
    /// uncalibrated model for probabilities or familiarity.
    pub fn decide_into(
        &self,
        x: &Samples,
        options: &Options,
        k: usize,
        labels: &mut [i64],
        probabilities: Option<&mut [f64]>,
        familiarity: Option<&mut [f64]>,
    ) -> Result<()> {
        self.fill_decisions(x, options, k, (labels, &mut []), probabilities, familiarity)
    }

    /// `residuals` is empty if they are not wanted.
    fn fill_decisions(
        &self,
        x: &Samples,
        options: &Options,
        k: usize,
        (labels, residuals): (&mut [i64], &mut [f64]),
        probabilities: Option<&mut [f64]>,
        familiarity: Option<&mut [f64]>,
    ) -> Result<()> {
        self.check_top(k)?;
        let (n, classes) = (x.n_samples(), self.labels.len());
        let labels = first("labels", labels, n, k)?;
        let probabilities =
            probabilities.map(|out| first("probabilities", out, n, k)).transpose()?;
        let familiarity = familiarity.map(|out| first("familiarity", out, n, 1)).transpose()?;
        let calibrated = probabilities.as_ref().map(|_| self.calibrated()).transpose()?;
        let held_out = familiarity.as_ref().map(|_| self.with_typicalities()).transpose()?;

        let mut residuals = residuals.chunks_mut(k);
        let mut probabilities = probabilities.unwrap_or_default().chunks_mut(k);
        let mut familiarity = familiarity.unwrap_or_default().iter_mut();
        let mut slots =
            memory::collect(labels.chunks_mut(k).enumerate().map(|(sample, labels)| Slot {
                sample,
                labels,
                residuals: residuals.next(),
                probabilities: probabilities.next(),
                familiarity: familiarity.next(),
            }))?;
        self.for_blocks(x, options, ("", &mut slots, 1), |inputs, slots, job| {
            let mut residuals = memory::zeroed(slots.len() * classes)?;
            self.settled_residuals(inputs, k, &mut residuals, job)?;
            let samples = residuals.chunks_mut(classes).zip(&inputs.squared_lengths);
            for (slot, (values, &yy)) in slots.iter_mut().zip(samples) {
                if let Some((out, held_out)) = slot.familiarity.as_deref_mut().zip(held_out) {
                    *out =
                        held_out.familiarity((!x.is_blank(slot.sample)).then_some((&*values, yy)));
                }
                // The labels hold the classes' positions until the residuals have been used.
                for (place, class) in least_first(values, k)?.enumerate() {
                    slot.labels[place] = class as i64;
                    slot.residuals.iter_mut().for_each(|out| out[place] = values[class]);
                }
                if let Some(calibration) = calibrated {
                    softmax_about(values, slot.labels[0] as usize, calibration.temperature);
                }
                for (place, label) in slot.labels.iter_mut().enumerate() {
                    let class = *label as usize;
                    *label = self.labels[class];
                    slot.probabilities.iter_mut().for_each(|out| out[place] = values[class]);
                }
            }
            Ok(())
        })
    }
}
