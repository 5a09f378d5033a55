//! Fitting a feature map, and applying it for training.

use super::landmarks::{Landmarks, Points, Source};
use super::{batch::Batch, features::FeatureMap, kernel::KernelFunction};
use super::{samples::Samples, scaling::Scaling};
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::linalg::{Cholesky, Dense, Matrix, PANEL, Pivoted, columns_mut, gram};
use crate::linalg::{panel_width, scale};
use crate::settings::{Asked, Kernel, Mapping};
use std::sync::Arc;

/// A landmark is dropped when the others explain all but this fraction of it.
const REDUNDANT: f64 = 1e-10;

/// A feature map, and under a kernel the factor C of (22), which training needs as well.
#[derive(Clone)]
pub struct Embedding {
    pub map: FeatureMap,
    pub whitening: Option<Arc<Cholesky>>,
}

/// What a feature map comes from, other than the samples that are trained on.
pub enum Reference {
    /// Columns to fit it on.
    Samples(Matrix),
    /// A model's map, which holds as long as its settings are the ones asked for.
    Fitted(FeatureMap),
}

impl Reference {
    pub fn samples(&self) -> Option<&Matrix> {
        if let Self::Samples(samples) = self { Some(samples) } else { None }
    }

    fn fitted(&self, asked: &Mapping) -> Option<&FeatureMap> {
        if let Self::Fitted(map) = self { (map.mapping() == *asked).then_some(map) } else { None }
    }
}

/// Calls `work` with the samples that scales are measured on: the reference's, or else the batch.
pub fn with_source<T>(
    reference: Option<&Reference>,
    batch: Option<&Batch>,
    work: impl FnOnce(Option<&Batch>) -> Result<T>,
) -> Result<T> {
    let Some(x) = reference.and_then(Reference::samples).map(Samples::columns) else {
        return work(batch);
    };
    work(Some(&Batch::new(&x, &memory::zeroed(x.n_samples())?, None)?))
}

/// Landmarks were chosen to be independent, so this takes a file that was tampered with.
pub(super) fn dependent_landmarks() -> Error {
    Error::Data("the kernel's landmarks are too much alike to be factored".into())
}

impl Embedding {
    /// Takes the map from the reference if there is one, or else fits it on the batch.
    pub fn fit(
        asked: &Asked,
        reference: Option<&Reference>,
        batch: Option<&Batch>,
        job: Job,
    ) -> Result<Self> {
        if let Some(map) = reference.and_then(|reference| reference.fitted(&asked.map)) {
            return Self::of(map.clone(), job);
        }
        let given = reference.and_then(Reference::samples).is_some();
        with_source(reference, batch, |source| Self::fit_on(asked, source, given, batch, job))
    }

    /// A model does not keep C, but its landmarks are in the order of C's pivots.
    fn of(mut map: FeatureMap, job: Job) -> Result<Self> {
        let wide = map.landmarks.as_ref().map(|all| all.widened(job)).transpose()?.flatten();
        map.landmarks = wide.map(Arc::new).or(map.landmarks);
        let Some((function, points)) = map.function().zip(map.points()) else {
            return Ok(Self { map, whitening: None });
        };
        let factor = Cholesky::new(function.matrix(&gram(points.v(), job)?, job)?, 0.0, job)?;
        Ok(Self { map, whitening: Some(Arc::new(factor.ok_or_else(dependent_landmarks)?)) })
    }

    fn fit_on(
        asked: &Asked,
        source: Option<&Batch>,
        given: bool,
        batch: Option<&Batch>,
        job: Job,
    ) -> Result<Self> {
        let (kind, mut scaling) = (asked.map.kernel(), Scaling::fit(&asked.map, source, job)?);
        if kind == Kernel::Linear {
            let fixed = if scaling.standardizer.is_some() { source } else { batch };
            let n_features = fixed.map_or(0, |batch| batch.x.n_features());
            let map = FeatureMap { n_features, scaling, landmarks: None, sources: Vec::new() };
            return Ok(Self { map, whitening: None });
        }

        let rule = "linear when training in batches, unless samples are given as landmarks";
        let source = source.ok_or_else(|| Error::setting("kernel", kind, rule))?;
        if given {
            source.x.check("landmarks", scaling.limit(), job)?;
        }
        let mut chosen =
            source.drawn(if given { usize::MAX } else { asked.map.landmarks() }, asked.seed())?;
        let mut weights = memory::collect(chosen.iter().map(|&i| source.weight(i)))?;
        let mut points = scaling.points(source.x, &chosen, job)?;
        let (function, origin) = KernelFunction::fit(&asked.map, &mut points, &mut weights);
        scaling.origin = origin;
        if kind == Kernel::Polynomial && weights.contains(&0.0) {
            // Beside a stray's power, every other landmark would be lost in rounding.
            chosen =
                chosen.into_iter().zip(weights).filter(|(_, w)| *w > 0.0).map(|(i, _)| i).collect();
            points = scaling.points(source.x, &chosen, job)?;
        }
        let kernel = function.matrix(&gram(points.v(), job)?, job)?;
        let noise = REDUNDANT * kernel.diagonal().fold(0.0, f64::max);
        let factor = Pivoted::new(kernel, noise, job)?;
        if factor.pivots.is_empty() {
            let rule = "such that the kernel neither vanishes nor overflows";
            return Err(Error::setting("width", function.width, rule));
        }
        let kept = memory::collect(factor.pivots.iter().map(|&j| chosen[j]))?;
        let landmarks =
            Landmarks::new(function, Points::Double(scaling.points(source.x, &kept, job)?));
        let (n_features, landmarks) = (source.x.n_features(), Some(Arc::new(landmarks)));
        let whitening = Some(Arc::new(factor.leading(job)?));
        let sources = Source::all(kept.iter().map(|&i| (!given).then(|| source.labels[i])));
        Ok(Self { map: FeatureMap { n_features, scaling, landmarks, sources }, whitening })
    }

    /// Fills the columns of `out` with the chosen samples' φ (22), times their weights' roots.
    pub fn apply(&self, batch: &Batch, chosen: &[usize], out: &mut [f64], job: Job) -> Result<()> {
        let (dimension, width) = (self.map.dimension(), panel_width(chosen.len(), PANEL));
        let panels = chosen.chunks(width).zip(out.chunks_mut(width * dimension));
        job.each(self.map.flops() * chosen.len() as f64, panels, |(chosen, panel), job| {
            self.map.apply(batch.x, chosen, panel, job)?;
            if let Some(factor) = &self.whitening {
                factor.forward(columns_mut(panel, dimension), job)?;
            }
            let weighted = chosen.iter().map(|&i| batch.weight(i)).zip(panel.chunks_mut(dimension));
            weighted.filter(|(w, _)| *w != 1.0).for_each(|(w, sample)| scale(sample, w.sqrt()));
            Ok(())
        })
    }
}
