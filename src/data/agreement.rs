//! Whether two feature maps are the same one, so that streams under them can be merged. Another
//! release or processor fits the same map with other rounding, which must not matter.

use super::features::FeatureMap;
use super::standardizer::Standardizer;

const ROUNDING: f64 = 1e-10;

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs()
}

impl FeatureMap {
    /// The first thing that two maps of as many features differ in.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let (a, b) = (&self.scaling, &other.scaling);
        let same_fill = match (&a.fill, &b.fill) {
            (Some(a), Some(b)) => a.iter().zip(b.iter()).all(|(&a, &b)| close(a, b)),
            (a, b) => a.is_none() && b.is_none(),
        };
        Some(if !same_fill {
            "fill_missing, or the samples that its means were measured on".into()
        } else if !same_standardizer(a.standardizer.as_deref(), b.standardizer.as_deref()) {
            "standardize, or the samples that it was measured on".into()
        } else if a.normalize != b.normalize {
            format!("normalize ({} and {})", a.normalize, b.normalize)
        } else if !close(a.bias, b.bias) {
            format!("bias ({} and {})", a.bias, b.bias)
        } else if !self.same_kernel(other) {
            "kernel (its kind, width, degree or landmarks)".into()
        } else {
            return None;
        })
    }

    fn same_kernel(&self, other: &Self) -> bool {
        let kernel = |map: &Self| map.function().map(|f| (f.kind, f.width, f.degree));
        let (Some((f, x)), Some((g, y))) =
            (self.function().zip(self.points()), other.function().zip(other.points()))
        else {
            return kernel(self) == kernel(other);
        };
        // Each map's landmarks are relative to its own origin.
        let origin =
            |map: &Self, i: usize| map.scaling.origin.as_ref().map_or(0.0, |o| o[i % x.rows]);
        let near = |i: usize| {
            let apart = (x[i] - y[i]) + (origin(self, i) - origin(other, i));
            apart.abs() <= ROUNDING * f.spread.sqrt()
        };
        kernel(self) == kernel(other)
            && close(f.spread, g.spread)
            && x.columns == y.columns
            && (0..x.len()).all(near)
    }
}

fn same_standardizer(a: Option<&Standardizer>, b: Option<&Standardizer>) -> bool {
    let Some((a, b)) = a.zip(b) else { return a.is_none() && b.is_none() };
    let same = |j: usize| {
        close(a.factor[j], b.factor[j])
            && (a.center[j] - b.center[j]).abs() * a.factor[j] <= ROUNDING
    };
    a.factor.len() == b.factor.len() && (0..a.factor.len()).all(same)
}
