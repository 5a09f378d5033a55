//! From samples to the vectors that dictionaries act on.

use super::batch::Batch;
use super::kernel::KernelFunction;
use super::landmarks::{Landmarks, Points, squares};
use super::samples::Samples;
use super::scaling::Scaling;
use crate::error::{Error, Result};
use crate::job::{Call, Job, memory};
use crate::linalg::{Cholesky, Dense, Matrix, PANEL, Pivoted, columns_mut, gram};
use crate::linalg::{panel_width, scale, zeros};
use crate::options::{Options, at_least};
use crate::settings::{Asked, Kernel};
use std::sync::Arc;

/// A landmark is dropped when the others explain all but this fraction of it.
const REDUNDANT: f64 = 1e-10;

/// Scales a sample y and, under a kernel, turns it into k(landmarks, y).
#[derive(Clone)]
pub struct FeatureMap {
    pub n_features: usize,
    pub scaling: Scaling,
    pub landmarks: Option<Arc<Landmarks>>,
}

/// Mapped samples as columns, and k(y, y) for each.
pub struct Inputs<'a> {
    pub values: &'a [f64],
    pub squared_lengths: Vec<f64>,
}

/// A feature map, and under a kernel the factor C of (22), which training needs as well.
#[derive(Clone)]
pub struct Embedding {
    pub map: FeatureMap,
    pub whitening: Option<Arc<Cholesky>>,
}

impl Options {
    /// Use a copy of these samples as the kernel's landmarks.
    pub fn set_landmark_samples(&mut self, x: &Samples) -> Result<&mut Self> {
        let (n, p) = (at_least(1, "the number of landmarks", x.n_samples())?, x.n_features());
        if p == 0 {
            return Err(Error::Data("landmarks has 0 features".into()));
        }
        let call = Call::new(&self.controls);
        call.admit(n as f64 * (p as f64 + 1.0), 0.0)?;
        x.check("landmarks", f64::MAX, call.job().uncancellable())?;
        let mut copy = zeros(p, n)?;
        x.gather(&memory::collect(0..n)?, copy.as_mut_slice(), p);
        self.reference = Some(Arc::new(copy));
        Ok(self)
    }
}

/// Calls `work` with the samples that scales are measured on: the reference, or else the batch.
pub fn with_source<T>(
    reference: Option<&Matrix>,
    batch: Option<&Batch>,
    work: impl FnOnce(Option<&Batch>) -> Result<T>,
) -> Result<T> {
    let Some(x) = reference.map(Samples::columns) else { return work(batch) };
    work(Some(&Batch::new(&x, &memory::zeroed(x.n_samples())?, None)?))
}

impl Embedding {
    /// Fits the map on the reference samples if there are any, or else on the batch.
    pub fn fit(
        asked: &Asked,
        reference: Option<&Matrix>,
        batch: Option<&Batch>,
        job: Job,
    ) -> Result<Self> {
        with_source(reference, batch, |source| {
            Self::fit_on(asked, source, reference.is_some(), batch, job)
        })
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
            let map = FeatureMap { n_features, scaling, landmarks: None };
            return Ok(Self { map, whitening: None });
        }

        let rule = "linear when training in batches, unless samples are given as landmarks";
        let source = source.ok_or_else(|| Error::setting("kernel", kind, rule))?;
        if given {
            source.x.check("landmarks", scaling.limit(), job)?;
        }
        let mut chosen =
            source.drawn(if given { usize::MAX } else { asked.map.landmarks() }, asked.seed)?;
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
        Ok(Self { map: FeatureMap { n_features, scaling, landmarks }, whitening })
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

impl FeatureMap {
    /// The length of a mapped sample.
    pub fn dimension(&self) -> usize {
        self.landmarks
            .as_ref()
            .map_or(self.scaling.rows(self.n_features), |landmarks| landmarks.count())
    }

    pub fn function(&self) -> Option<KernelFunction> {
        self.landmarks.as_ref().map(|landmarks| landmarks.function)
    }

    /// The flops that mapping one sample takes, with its memory traffic counted as flops.
    pub fn flops(&self) -> f64 {
        let p = self.n_features as f64;
        128.0 * p
            + self.landmarks.as_ref().map_or(0.0, |_| (2.0 * p + 300.0) * self.dimension() as f64)
    }

    /// Checks the number of features, for a model or statistics called `owner`.
    pub fn check_features(&self, owner: &str, x: &Samples) -> Result<()> {
        let (n, p, expected) = (x.n_samples(), x.n_features(), self.n_features);
        if p == expected || (n, p) == (0, 0) {
            return Ok(());
        }
        let hint = Samples::transposed_hint(n == expected);
        Err(Error::Data(format!(
            "x has {n} samples of {p} features, but {expected} features are expected by {owner}{hint}"
        )))
    }

    /// Fills the columns of `out` with the chosen samples, mapped.
    pub fn apply<'a>(
        &self,
        x: &Samples,
        chosen: &[usize],
        out: &'a mut [f64],
        job: Job,
    ) -> Result<Inputs<'a>> {
        let Some(landmarks) = &self.landmarks else {
            self.scaling.apply(x, chosen, out);
            return Ok(Inputs { squared_lengths: squares(out, self.dimension()), values: out });
        };
        let squared_lengths = landmarks.compare(&self.scaling.points(x, chosen, job)?, out)?;
        if let Some((i, _)) = chosen.iter().zip(&squared_lengths).find(|(_, own)| **own > 1e200) {
            return Err(Error::Data(format!(
                "the kernel overflows on sample {i} of x: normalize the samples or lower the degree"
            )));
        }
        Ok(Inputs { values: out, squared_lengths })
    }
}
