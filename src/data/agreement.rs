//! Whether two feature maps are the same one, so that statistics under them can be merged.
//! Another release or processor fits the same map with other rounding, which must not matter.

use super::features::FeatureMap;
use super::standardizer::Standardizer;
use crate::linalg::Dense;

const ROUNDING: f64 = 1e-10;

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs()
}

impl FeatureMap {
    /// The first thing that the maps differ in.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let (a, b) = (&self.scaling, &other.scaling);
        Some(if self.n_features != other.n_features && self.n_features.min(other.n_features) > 0 {
            format!("features ({} and {})", self.n_features, other.n_features)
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

    /// The positions, here and there, of the landmarks that neither map has dropped.
    pub fn shared_landmarks(&self, other: &Self) -> (Vec<usize>, Vec<usize>) {
        let there = |place| other.sources.binary_search_by_key(&place, |source| source.place).ok();
        let both = self.sources.iter().enumerate();
        both.filter_map(|(i, source)| Some((i, there(source.place)?))).unzip()
    }

    fn same_kernel(&self, other: &Self) -> bool {
        let Some(((x, y), (f, g))) =
            self.points().zip(other.points()).zip(self.function().zip(other.function()))
        else {
            return self.landmarks.is_none() && other.landmarks.is_none();
        };
        // Their origins may differ, so compare the landmarks from where both were measured.
        let origin = |map: &Self, i: usize| map.scaling.origin.as_ref().map_or(0.0, |o| o[i]);
        let same = |(&a, &b): (&usize, &usize)| {
            let apart = |i| (x.col(a)[i] - y.col(b)[i]) + (origin(self, i) - origin(other, i));
            (0..x.rows).all(|i| apart(i).abs() <= ROUNDING * f.spread.sqrt())
        };
        let (here, there) = self.shared_landmarks(other);
        (f.kind, f.width, f.degree, x.rows) == (g.kind, g.width, g.degree, y.rows)
            && close(f.spread, g.spread)
            && !here.is_empty()
            && here.iter().zip(&there).all(same)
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
