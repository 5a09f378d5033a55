//! An operating point: the offset with which a class has the recall that the caller asked for.

use super::scores::{HeldOut, Scores};
use crate::error::{Error, Result};
use crate::settings::Recall;
use dpl_eval::MAX_CLASS_OFFSET;

/// The threshold lies this far beyond the last margin that it must pass, so that samples with equal
/// margins pass together, however they are rounded.
const CLEARANCE: f64 = 1e-9;

impl HeldOut<'_> {
    /// The scores at the operating point, once the residuals have this offset for classes of unequal
    /// size. `current` are the model's offsets. The scores' `shifts` keep the least of those at 0.
    pub fn at_recall(self, recall: Recall, offset: f64, current: &[f64]) -> Result<Scores> {
        let held = self.with_offset(offset);
        let class = held.members.labels.binary_search(&recall.label).or(Err(recall.no_class()))?;
        let mut shifts = vec![0.0; held.residuals.rows];
        shifts[class] = -held.threshold(class, recall)?;
        let moved = shifts.iter().enumerate().map(|(k, by)| current.get(k).unwrap_or(&0.0) + by);
        let least = moved.clone().fold(f64::INFINITY, f64::min);
        if !moved.map(|own| own - least).all(|own| own <= MAX_CLASS_OFFSET) {
            return Err(Error::setting(
                "recall",
                recall.fraction,
                "lower, because no offset can give that many of the class's samples its label, as when they are all zeros",
            ));
        }
        shifts.iter_mut().for_each(|by| *by -= least);
        // The temperature is fitted without the shift, which is a wrong prior on purpose and would
        // only flatten the probabilities.
        let temperature = held.evidence().temperature;
        let mut scores = held.shifted([&shifts; 2]).scores(Some(0.0));
        scores.evidence.temperature = temperature;
        (scores.offset, scores.shifts) = (offset, shifts);
        Ok(scores)
    }

    /// The margin (39) below which samples are to get the class's label.
    fn threshold(&self, class: usize, recall: Recall) -> Result<f64> {
        let (mut own, mut others) = (Vec::new(), Vec::new());
        let samples = self.rows().zip(&self.squared_lengths).zip(&self.members.all);
        for (((r, k), yy), member) in samples.filter(|(((r, _), _), _)| r[class].is_finite()) {
            let rival =
                r[..class].iter().chain(&r[class + 1..]).copied().fold(f64::INFINITY, f64::min);
            // No offset moves a sample of zeros, which goes to the first class.
            let fixed = if class == 0 { f64::NEG_INFINITY } else { f64::INFINITY };
            let margin = if *yy > 0.0 { (r[class] - rival) / yy } else { fixed };
            if k == class { own.push((margin, member.weight)) } else { others.push(margin) }
        }
        let needed = recall.needed_of(own.len())? as f64 / own.len() as f64;
        own.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = needed * own.iter().map(|own| own.1).sum::<f64>() * (1.0 - 1e-12);
        let last = own.iter().find(|own| {
            left -= own.1;
            left <= 0.0
        });
        let quantile = last.map_or(f64::INFINITY, |own| own.0);
        // Where the classes lie apart, giving up samples would spare no false alarm. So the
        // threshold moves half way to the next one, though not past where it would be without a
        // recall.
        let next = others.into_iter().filter(|&m| m > quantile).fold(f64::INFINITY, f64::min);
        let free = if quantile.is_finite() { quantile.midpoint(next).min(0.0) } else { 0.0 };
        Ok(free.max(quantile + CLEARANCE))
    }
}
