//! Finding labels by the quickest way that gives the class of the least exact residual.

use super::{pairs::FEW, screen::BATCH, screen::Screen, trained::Model, views::first_least};
use crate::data::{Inputs, RoughLandmarks, Samples};
use crate::error::Result;
use crate::job::{Job, lock, memory};
use std::sync::Mutex;

/// Fewer samples than this do not repay copying the landmarks to single precision.
const FEWEST_ROUGH: usize = 128;

impl Model {
    /// Writes the label of every sample. Where rough kernel values can be used, only the samples
    /// that they leave in doubt are mapped exactly.
    pub(super) fn label_all(&self, x: &Samples, labels: &mut [i64], job: Job) -> Result<()> {
        let few = self.pairs.small().is_some() && labels.len() < FEW;
        let screen = if few { None } else { self.screen(labels.len(), job)? };
        let exactly = |inputs: &Inputs, labels: &mut [i64], job: Job| {
            let best = self.best_classes(screen.as_ref(), inputs, job)?;
            labels.iter_mut().zip(best).for_each(|(label, k)| *label = self.labels[k]);
            Ok(())
        };
        if let Some(screen) = &screen
            && let Some(rough) = self.rough_landmarks(screen, labels.len(), job)?
        {
            let in_doubt = self.label_roughly(x, (screen, rough), labels, job.part(0.0, 0.9))?;
            let mut rest = memory::zeroed(in_doubt.len())?;
            self.in_blocks(x, |i| in_doubt[i], (&mut rest, 1), exactly, job.part(0.9, 1.0))?;
            in_doubt.iter().zip(rest).for_each(|(&i, label)| labels[i] = label);
            return Ok(());
        }
        self.in_blocks(x, |i| i, (labels, 1), exactly, job)
    }

    /// Writes the labels that rough kernel values decide, and returns the other samples.
    fn label_roughly(
        &self,
        x: &Samples,
        (screen, rough): (&Screen, RoughLandmarks),
        labels: &mut [i64],
        job: Job,
    ) -> Result<Vec<usize>> {
        let in_doubt = Mutex::new(Vec::new());
        let work = |chosen: &[usize], values: &mut [f64], labels: &mut [i64], job: Job| {
            let scaled = self.map.scaling.points(x, chosen, job)?;
            let winners = self.clear_winners(screen, rough.compare(&scaled, values)?, job)?;
            let mut in_doubt = lock(&in_doubt);
            memory::reserve(&mut in_doubt, chosen.len())?;
            for ((label, winner), &i) in labels.iter_mut().zip(winners).zip(chosen) {
                match winner {
                    Some(k) => *label = self.labels[k],
                    None => in_doubt.push(i),
                }
            }
            Ok(())
        };
        self.in_unmapped_blocks(BATCH, |i| i, (labels, 1), work, job)?;
        Ok(std::mem::take(&mut lock(&in_doubt)))
    }

    /// The landmarks in single precision, if that is likely to save time on `count` samples. A
    /// sample that stays in doubt has its codes found twice, so those must be the lesser work.
    fn rough_landmarks(
        &self,
        screen: &Screen,
        count: usize,
        job: Job,
    ) -> Result<Option<RoughLandmarks>> {
        let codes = self.labels.len() * self.pairs.depth();
        if count < FEWEST_ROUGH || codes > 2 * self.n_features() {
            return Ok(None);
        }
        RoughLandmarks::of(&self.map, screen.useless_error(), job.part(0.0, 0.0))
    }

    /// The class of each sample's first least residual.
    fn best_classes(
        &self,
        screen: Option<&Screen>,
        inputs: &Inputs,
        job: Job,
    ) -> Result<Vec<usize>> {
        let Some(small) = self.pairs.small() else {
            let residuals = self.contending_residuals(screen, inputs, None, job)?;
            return Ok(residuals.chunks(self.labels.len()).map(first_least).collect());
        };
        if let Some(residuals) = self.screened_residuals(screen, inputs, None, job)? {
            return Ok(residuals.chunks(self.labels.len()).map(first_least).collect());
        }
        let mut best = memory::zeroed(inputs.squared_lengths.len())?;
        small.pairs().classify(inputs.values, &inputs.squared_lengths, &mut best)?;
        Ok(best)
    }
}
