//! Measuring how far rounding has moved a model's answers.

use super::{trained::Model, views::least_first};
use crate::data::{Inputs, squares};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, Dense};

impl Model {
    /// Up to `count` landmarks, unless the model is linear. Pivoting put those that stand furthest
    /// apart first, so these are spread over the whole list.
    pub(crate) fn some_landmarks(&self, count: usize, job: Job) -> Result<Option<Block>> {
        let Some(points) = self.map.points() else { return Ok(None) };
        let count = points.columns.min(count);
        let at = Vec::from_iter((0..count).map(|j| j * points.columns / count));
        Block::picked(points.v(), &at, job).map(Some)
    }

    /// Scaled samples as the dictionaries see them, and κ(y, y) of each.
    pub(super) fn mapped(&self, scaled: &Block, job: Job) -> Result<(Block, Vec<f64>)> {
        let Some(landmarks) = &self.map.landmarks else {
            return Ok((Block::copy(scaled.v(), job)?, squares(scaled, scaled.rows)));
        };
        let mut values = Block::zeros(landmarks.count(), scaled.columns, job)?;
        landmarks.compare(scaled, &mut values).map(|own| (values, own))
    }

    /// How far rounding moves the lead of the best class on average, over the median lead. A
    /// single class has no rival, and its answers hang on its residual itself.
    pub(super) fn drift(&self, rounded: &Self, probes: &Block, job: Job) -> Result<f64> {
        let classes = self.labels.len();
        let residuals = |model: &Self| {
            let (values, squared_lengths) = model.mapped(probes, job)?;
            let inputs = Inputs { values: &values, squared_lengths };
            let mut out = memory::zeroed(classes * probes.columns)?;
            model.all_residuals(&inputs, &mut out, job).map(|()| (out, inputs.squared_lengths))
        };
        let ((before, lengths), (after, _)) = (residuals(self)?, residuals(rounded)?);
        let (mut leads, mut moved) = (Vec::new(), 0.0);
        for ((before, after), yy) in before.chunks(classes).zip(after.chunks(classes)).zip(lengths)
        {
            let order = Vec::from_iter(least_first(before, classes.min(2))?);
            let lead = |r: &[f64]| order.get(1).map_or(r[0], |&next| r[next] - r[order[0]]) / yy;
            // A tie, as a sample of zeros gives, has no lead to lose.
            if lead(before) > 0.0 {
                moved += (lead(before) - lead(after)).abs();
                leads.push(lead(before));
            }
        }
        leads.sort_by(f64::total_cmp);
        Ok(leads.get(leads.len() / 2).map_or(0.0, |median| moved / leads.len() as f64 / median))
    }
}
