//! What held-out samples say about how far to trust a model.

/// The typicality of a sample that is all zeros, which is below any other's.
pub(crate) const BLANK: f32 = -1.0;

#[derive(Clone)]
pub struct Calibration {
    /// T of (25).
    pub temperature: f64,
    /// The held-out samples' typicalities, ascending. A model that was tuned in format 1 has none.
    pub typicalities: Vec<f32>,
}

/// How well a sample fits its best class (28), from its residuals and k(y, y). It is high if that
/// class explains nearly all of the sample, and the other classes little.
pub fn typicality(residuals: &[f64], squared_length: f64) -> f32 {
    let explained = |r: &f64| (1.0 - r / squared_length).max(0.0);
    let (best, total) = residuals
        .iter()
        .map(explained)
        .fold((0.0, 0.0), |(best, total), e| (e.max(best), total + e));
    if total > 0.0 { (best / total * (best / (1.0 - best).max(1e-14)).sqrt()) as f32 } else { 0.0 }
}

impl Calibration {
    /// From each held-out sample's typicality and weight. Even quantiles stand in for weights.
    pub fn new(temperature: f64, mut held: Vec<(f32, f64)>) -> Self {
        held.retain(|sample| sample.1 > 0.0);
        held.sort_by(|a, b| a.0.total_cmp(&b.0));
        let each = held.iter().map(|sample| sample.1).sum::<f64>() / held.len() as f64;
        let (mut typicalities, mut reached) = (Vec::new(), 0.0);
        for (typicality, weight) in &held {
            reached += weight / each;
            typicalities.resize((reached.round() as usize).min(held.len()), *typicality);
        }
        Self { temperature, typicalities }
    }

    /// The conformal p-value (29).
    pub fn familiarity(&self, typicality: f32) -> f64 {
        let below = self.typicalities.partition_point(|&kept| kept <= typicality);
        (below + 1) as f64 / (self.typicalities.len() + 1) as f64
    }
}
