//! From samples to the vectors that dictionaries act on.

use super::{Batch, KernelFunction, Samples, Scaling};
use crate::job::Job;
use crate::linalg::{
    Cholesky, Dense, Matrix, Pivoted, columns, columns_mut, dot, from_fn, gram, multiply, zeros,
};
use crate::memory::{self, Slab};
use crate::{Error, Kernel, Options, Result};
use std::sync::Arc;

/// A landmark is dropped when the others explain all but this fraction of it.
const REDUNDANT: f64 = 1e-10;

#[derive(PartialEq)]
pub struct Landmarks {
    pub function: KernelFunction,
    /// Scaled samples, as columns.
    pub points: Matrix,
    squared_lengths: Vec<f64>,
}

impl Landmarks {
    pub fn new(function: KernelFunction, points: Matrix) -> Self {
        let squared_lengths =
            (0..points.ncols()).map(|j| dot(points.col(j), points.col(j))).collect();
        Self { function, points, squared_lengths }
    }
}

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

impl FeatureMap {
    /// The map that `options` ask for and, under a kernel, the factor C of equation (22).
    /// Without a batch, nothing may depend on the data.
    pub fn fit(
        options: &Options,
        batch: Option<&Batch>,
        job: Job,
    ) -> Result<(Self, Option<Cholesky>)> {
        let scaling = Scaling::new(options, options.bias.unwrap_or_default(), batch, job)?;
        let kind = options.kernel.unwrap_or_default();
        let given = options.landmark_samples.as_deref().map(Samples::columns);
        let (x, chosen, weights) = match (kind, &given, batch) {
            (Kernel::Linear, ..) => {
                let n_features = batch.map_or(0, |batch| batch.x.n_features());
                return Ok((Self { n_features, scaling, landmarks: None }, None));
            }
            (_, Some(x), _) => {
                x.check("landmarks", Scaling::limit(scaling.normalize), job)?;
                (x, memory::collect(0..x.n_samples())?, vec![1.0; x.n_samples()])
            }
            (_, None, Some(batch)) => {
                let mut chosen = memory::collect(batch.present())?;
                if chosen.len() > options.most_landmarks() {
                    fastrand::Rng::with_seed(options.seed.into()).shuffle(&mut chosen);
                    chosen.truncate(options.most_landmarks());
                }
                let weights = chosen.iter().map(|&i| batch.weight(i)).collect();
                (batch.x, chosen, weights)
            }
            (_, None, None) => {
                let rule = "linear when training in batches, unless samples are given as landmarks";
                return Err(Error::setting("kernel", kind, rule));
            }
        };

        let mut points = zeros(scaling.rows(x.n_features()), chosen.len())?;
        scaling.apply(x, &chosen, points.as_mut_slice());
        let function = KernelFunction::new(kind, options.width, options, &points, &weights)?;
        let (inner, n) = (gram(points.v(), job)?, chosen.len());
        let kernel = from_fn(n, n, |i, j| {
            if i < j { 0.0 } else { function.eval(inner[(i, j)], inner[(i, i)], inner[(j, j)]) }
        })?;
        drop(inner);
        job.poll()?;
        let noise = REDUNDANT * kernel.diagonal().max();
        let factor = Pivoted::new(kernel, noise)?;
        if factor.pivots.is_empty() {
            return Err(Error::setting(
                "width",
                function.width,
                "such that the kernel neither vanishes nor overflows",
            ));
        }
        let kept =
            from_fn(points.nrows(), factor.pivots.len(), |i, j| points[(i, factor.pivots[j])])?;
        let landmarks = Some(Arc::new(Landmarks::new(function, kept)));
        Ok((Self { n_features: x.n_features(), scaling, landmarks }, Some(factor.leading()?)))
    }

    /// The length of a mapped sample.
    pub fn dimension(&self) -> usize {
        self.landmarks
            .as_ref()
            .map_or(self.scaling.rows(self.n_features), |landmarks| landmarks.points.ncols())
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
    ) -> Result<Inputs<'a>> {
        let rows = self.scaling.rows(self.n_features);
        let squares = |values: &[f64]| values.chunks(rows).map(|y| dot(y, y)).collect::<Vec<_>>();
        let Some(landmarks) = &self.landmarks else {
            self.scaling.apply(x, chosen, out);
            return Ok(Inputs { squared_lengths: squares(out), values: out });
        };

        let mut scaled = Slab::new(rows, chosen.len())?;
        self.scaling.apply(x, chosen, &mut scaled);
        multiply(columns_mut(out, self.dimension()), landmarks.points.t(), columns(&scaled, rows));
        let (k, mut squared_lengths) = (landmarks.function, squares(&scaled));
        for ((column, yy), i) in
            out.chunks_mut(self.dimension()).zip(&mut squared_lengths).zip(chosen)
        {
            column
                .iter_mut()
                .zip(&landmarks.squared_lengths)
                .for_each(|(xy, &xx)| *xy = k.eval(*xy, xx, *yy));
            *yy = k.eval(*yy, *yy, *yy);
            if *yy > 1e200 {
                return Err(Error::Data(format!(
                    "the kernel overflows on sample {i} of x: normalize the samples or lower the degree"
                )));
            }
        }
        Ok(Inputs { values: out, squared_lengths })
    }
}
