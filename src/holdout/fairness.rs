//! The scales of (36), with which rejection is fair to rare classes.
//!
//! A rare class explains its own new samples less well than a common one does, so one threshold for
//! all would turn away mostly the class that matters. Its fit is therefore scaled up, as little as
//! will do, since strangers that resemble it gain as much as its own samples do.

use super::scores::HeldOut;
use crate::linalg::Dense;
use crate::model::{Calibration, typicality};
use std::collections::BTreeMap;

/// The least typical fraction of the held-out samples, of which a rare class may have only its
/// share. Thresholds are set lower than this, but few samples cannot measure a thinner tail.
const TAIL: f64 = 0.1;
/// Raising a class moves the tail a little, so the scales are found again this often.
const ROUNDS: usize = 5;
/// A raised sample passes the tail's edge by this factor, so that rounding cannot leave it there.
const CLEARANCE: f64 = 1.0001;

impl HeldOut<'_> {
    /// Each class's scale, or none if they are all 1. `frequencies` say how much each member counts.
    pub(super) fn fair_scales(&self, frequencies: &[f64]) -> Vec<f32> {
        let (pools, mut scales) = (self.rare_pools(), vec![1.0; self.residuals.rows]);
        for _ in 0..if pools.is_empty() { 0 } else { ROUNDS } {
            let samples = self.rows().zip(&self.squared_lengths);
            let all = samples.map(|((r, _), &yy)| typicality(r, yy, &scales));
            let all = Vec::from_iter(all.zip(frequencies.iter().copied()));
            let sorted = Calibration::new(1.0, Vec::new(), all.clone()).typicalities;
            let Some(&edge) = sorted.get((TAIL * sorted.len() as f64) as usize) else { break };
            let before = scales.clone();
            for pool in &pools {
                let own =
                    pool.iter().flat_map(|&k| self.members.classes[k].clone().map(move |j| (k, j)));
                let own = Vec::from_iter(own.filter(|&(_, j)| frequencies[j] > 0.0));
                let in_tail = own.iter().filter(|&&(_, j)| all[j].0 <= edge);
                let mut fits = Vec::from_iter(in_tail.map(|&(k, j)| self.fit_to(k, j)));
                fits.sort_by(f64::total_cmp);
                // One more than its share may stay, so that no single odd sample sets a scale. No
                // scale can help a sample of which its class explains nothing.
                let staying = (TAIL * own.len() as f64) as usize + 1;
                if let Some(fit) = fits.iter().skip(staying).find(|&&fit| fit > 1e-20) {
                    let needed = (CLEARANCE * f64::from(edge) / fit) as f32;
                    pool.iter().for_each(|&k| scales[k] = needed.max(scales[k]));
                }
            }
            if scales == before {
                break;
            }
        }
        if scales.iter().all(|&scale| scale == 1.0) { Vec::new() } else { scales }
    }

    /// The rare classes, which have at most half the samples of the largest, in pools that share a
    /// scale. A class with enough members for a calibration is a pool by itself. The others lean on
    /// those whose size lies in the same octave.
    fn rare_pools(&self) -> Vec<Vec<usize>> {
        let (members, mut pools) = (self.members, BTreeMap::<_, Vec<usize>>::new());
        let largest = members.totals.iter().map(|totals| totals[1]).fold(0.0, f64::max);
        // Stand-ins already give the smallest classes their full part in the calibration.
        for (k, totals) in members.totals.iter().enumerate().filter(|_| members.cuts.is_empty()) {
            let octave = (largest / totals[1]).log2() as usize;
            let alone = (members.classes[k].len() >= Calibration::FEWEST).then_some(k);
            if octave > 0 && totals[1] > 0.0 {
                pools.entry((octave, alone)).or_default().push(k);
            }
        }
        pools.into_values().collect()
    }

    /// Class k's term of (36) for member j, before its scale.
    fn fit_to(&self, k: usize, j: usize) -> f64 {
        let (r, yy) = (self.residuals.col(j), self.squared_lengths[j]);
        let explained = |r: &f64| (yy - r).max(0.0);
        let share = explained(&r[k]) / r.iter().map(explained).sum::<f64>().max(f64::MIN_POSITIVE);
        share * f64::from(typicality(&r[k..=k], yy, &[]))
    }
}
