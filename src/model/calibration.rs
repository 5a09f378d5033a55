//! What held-out samples say about how far to trust a model.

use super::views::{BLANK, typicality};

/// What turns residuals into probabilities and familiarity.
#[derive(Clone)]
pub struct Calibration {
    /// The temperature of the probabilities: θ of (35).
    pub temperature: f64,
    /// The held-out samples' typicalities, ascending. A model that was tuned in format 1 has none.
    pub typicalities: Vec<f32>,
    /// Each class's scale in (36), or none if they are all 1.
    pub scales: Vec<f32>,
}

impl Calibration {
    /// With fewer samples than this, the least familiarity, 1 / (n + 1), is above 0.05.
    pub const FEWEST: usize = 19;

    /// Makes a calibration from each held-out sample's typicality and weight. A file holds no
    /// weights, so it keeps evenly spaced quantiles of the weighted values instead.
    pub fn new(temperature: f64, scales: Vec<f32>, mut held: Vec<(f32, f64)>) -> Self {
        held.retain(|sample| sample.1 > 0.0);
        held.sort_by(|a, b| a.0.total_cmp(&b.0));
        let each = held.iter().map(|sample| sample.1).sum::<f64>() / held.len() as f64;
        let (mut typicalities, mut reached) = (Vec::new(), 0.0);
        for (typicality, weight) in &held {
            reached += weight / each;
            typicalities.resize((reached.round() as usize).min(held.len()), *typicality);
        }
        Self { temperature, typicalities, scales }
    }

    /// The conformal p-value (37) of a sample with these residuals and κ(y, y), or of one of zeros.
    pub fn familiarity(&self, sample: Option<(&[f64], f64)>) -> f64 {
        let typicality = sample.map_or(BLANK, |(r, yy)| typicality(r, yy, &self.scales));
        dpl_eval::views::familiarity(typicality, &self.typicalities, |kept| *kept)
    }

    /// Keeps at most `count` typicalities: evenly spaced quantiles, so that familiarities barely
    /// move.
    pub fn thin(&mut self, count: usize) {
        let all = &self.typicalities;
        if count < all.len() {
            let quantile = |i: usize| all[(i * (all.len() + 1) + count / 2) / (count + 1) - 1];
            self.typicalities = (1..=count).map(quantile).collect();
        }
    }
}
