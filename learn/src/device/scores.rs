//! The temperature, the Brier score and the typicalities of held-out residuals.

use super::members::{Member, Members};
use super::memory::Result;
use super::plain::{Matrix, Plain, add_multiple, dot};
use crate::algebra::{Algebra, Dense};
use dpl_eval::views::{BLANK, first_least, softmax, typicality};

/// The range of θ for samples of unit length, and the bisections that narrow it to within 2%.
const TEMPERATURES: [f64; 2] = [1e-6, 1e2];
const BISECTIONS: usize = 10;

/// What turns residuals into probabilities and familiarity.
pub struct Calibration {
    pub temperature: f64,
    /// Ascending. It is empty for a model that is not calibrated.
    pub typicalities: Matrix,
}

pub struct Scores<'a> {
    pub members: &'a Members<'a>,
    /// The members that were held out.
    pub held: &'a [usize],
    /// A column for each member, without the classes' offsets.
    pub residuals: &'a Matrix,
    pub offsets: &'a [f64],
}

impl Scores<'_> {
    /// The sum over the held members of `each`, which is given a member and its residuals.
    fn sum(&self, each: &mut dyn FnMut(&Member, &mut [f64]) -> f64) -> Result<f64> {
        let (mut own, mut sum) = (Plain.zeros(self.members.classes.len(), 1)?, 0.0);
        for &j in self.held {
            own.copy_from_slice(self.residuals.view().column(j));
            add_multiple(&mut own, 1.0, self.offsets);
            sum += each(&self.members.all[j], &mut own);
        }
        Ok(sum)
    }

    /// θ of (35) with the least log-loss. That loss is convex in 1/θ, so its slope says which way to
    /// go. One sample's worth of each target is spread over the classes, which keeps θ above 0.
    pub fn temperature(&self) -> Result<f64> {
        let classes = self.members.classes.len();
        let spread = ((self.held.len().max(classes) + 2) as f64).recip();
        let (mut p, [mut low, mut high]) = (Plain.zeros(classes, 1)?, TEMPERATURES);
        for _ in 0..BISECTIONS {
            let middle = libm::sqrt(low * high);
            let slope = self.sum(&mut |member, r| {
                p.copy_from_slice(r);
                probabilities(&mut p, middle);
                let mean = r.iter().sum::<f64>() / classes as f64;
                (1.0 - spread) * r[member.class] + spread * mean - dot(&p, r)
            })?;
            *(if slope > 0.0 { &mut low } else { &mut high }) = middle;
        }
        Ok(libm::sqrt(low * high))
    }

    /// The total squared error of the probabilities, at their best temperature.
    pub fn brier(&self) -> Result<f64> {
        let temperature = self.temperature()?;
        self.sum(&mut |member, p| {
            probabilities(p, temperature);
            dot(p, p) + 1.0 - 2.0 * p[member.class]
        })
    }

    /// Ascending. Every κ(y, y) is 1 here, under unit length and under RBF alike.
    pub fn typicalities(&self) -> Result<Matrix> {
        let (mut typicalities, mut count) = (Plain.zeros(self.held.len(), 1)?, 0);
        self.sum(&mut |member, r| {
            let own = f64::from(if member.is_blank() { BLANK } else { typicality(r, 1.0) });
            let place = typicalities[..count].iter().filter(|&&other| other < own).count();
            typicalities.copy_within(place..count, place + 1);
            (typicalities[place], count) = (own, count + 1);
            0.0
        })?;
        Ok(typicalities)
    }
}

#[inline(never)]
fn probabilities(residuals: &mut [f64], temperature: f64) {
    softmax(residuals, first_least(residuals), temperature);
}
