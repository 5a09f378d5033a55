//! From samples to the vectors that dictionaries act on.

use super::kernel::KernelFunction;
use super::landmarks::{Landmarks, Points, squares};
use super::{samples::Samples, scaling::Scaling};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, Dense, dot};
use crate::settings::{Bias, Kernel, Mapping};
use std::sync::Arc;

/// Scales a sample y and, under a kernel, turns it into κ(landmarks, y).
#[derive(Clone)]
pub struct FeatureMap {
    pub n_features: usize,
    pub scaling: Scaling,
    pub landmarks: Option<Arc<Landmarks>>,
}

/// Mapped samples as columns, and κ(y, y) for each.
pub struct Inputs<'a> {
    pub values: &'a [f64],
    pub squared_lengths: Vec<f64>,
}

impl FeatureMap {
    pub fn linear(n_features: usize, scaling: Scaling) -> Self {
        Self { n_features, scaling, landmarks: None }
    }

    /// The length of a mapped sample.
    pub fn dimension(&self) -> usize {
        self.landmarks
            .as_ref()
            .map_or(self.scaling.rows(self.n_features), |landmarks| landmarks.count())
    }

    pub fn function(&self) -> Option<KernelFunction> {
        self.landmarks.as_ref().map(|landmarks| landmarks.function)
    }

    /// Whether its landmarks are means of several samples each.
    pub fn averages(&self) -> bool {
        self.function().is_some_and(|kernel| kernel.samples_per_landmark > Some(1))
    }

    /// The landmarks as scaled columns, unless there are none or they are a small model's.
    pub fn points(&self) -> Option<&Block> {
        self.landmarks.as_ref()?.exact()
    }

    /// The same map with only its first `count` landmarks.
    pub fn with_first_landmarks(&self, count: usize, job: Job) -> Result<Self> {
        let mut map = self.clone();
        if let Some((points, function)) = self.points().zip(self.function()) {
            let first = Points::Double(Block::copy(points.v().subcols(0, count), job)?);
            map.landmarks = Some(Arc::new(Landmarks::new(function, first)));
        }
        Ok(map)
    }

    /// The settings that it was fitted with, spelt out.
    pub fn mapping(&self) -> Mapping {
        let (&Scaling { normalize, bias, .. }, function) = (&self.scaling, self.function());
        Mapping {
            fill_missing: Some(self.scaling.fill.is_some()),
            standardize: Some(self.scaling.standardizer.is_some()),
            normalize: Some(normalize),
            bias: Some(if bias > 0.0 { Bias::Value(bias) } else { Bias::None }),
            kernel: Some(function.map_or(Kernel::Linear, |k| k.kind)),
            width: function.map(|k| k.width),
            degree: function.map(|k| k.degree),
            landmarks: function.map(|_| self.dimension()),
            samples_per_landmark: function.and_then(|k| k.samples_per_landmark),
        }
    }

    /// The flops that mapping one sample takes, with its memory traffic counted as flops.
    pub fn flops(&self) -> f64 {
        let p = self.n_features as f64;
        128.0 * p
            + self.landmarks.as_ref().map_or(0.0, |_| (2.0 * p + 300.0) * self.dimension() as f64)
    }

    /// Checks the number of features, for a model or a gallery that the message calls `owner`.
    pub fn check_features(&self, owner: &str, x: &Samples) -> Result<()> {
        x.check_features(owner, self.n_features)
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
        chosen.iter().zip(&squared_lengths).try_for_each(|(&i, &own)| check_length(i, own))?;
        Ok(Inputs { values: out, squared_lengths })
    }

    /// Fails wherever `apply` would, so that a call can fail before it has written any result.
    pub fn check_values(&self, x: &Samples, job: Job) -> Result<()> {
        x.check("x", self.scaling.limit(), job)?;
        let Some(function) = self.function().filter(|k| k.kind == Kernel::Polynomial) else {
            return Ok(());
        };
        let mut scaled = Block::zeros(self.scaling.rows(self.n_features), 1, job)?;
        (0..x.n_samples()).try_for_each(|i| {
            job.poll()?;
            self.scaling.apply(x, &[i], &mut scaled);
            check_length(i, function.squared_length(dot(&scaled, &scaled)))
        })
    }
}

impl Samples<'_> {
    /// Checks the number of features against that of something that the message calls `owner`.
    pub(crate) fn check_features(&self, owner: &str, expected: usize) -> Result<()> {
        let (n, p) = (self.n_samples(), self.n_features());
        if p == expected || (n, p) == (0, 0) {
            return Ok(());
        }
        let hint = Samples::transposed_hint(n == expected);
        Err(Error::Data(format!(
            "x has {n} samples of {p} features, but {expected} features are expected by {owner}{hint}"
        )))
    }
}

fn check_length(sample: usize, squared_length: f64) -> Result<()> {
    if squared_length > dpl_eval::kernel::MAX_SQUARED_LENGTH {
        return Err(Error::Data(format!(
            "the kernel overflows on sample {sample} of x: normalize the samples or lower the degree"
        )));
    }
    Ok(())
}
