//! Filling gaps, standardising, the constant feature and unit length, alike in training and prediction.

use super::{
    batch::Batch, samples::Limit, samples::Samples, standardizer::Standardizer,
    strays::typical_size,
};
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::linalg::{Block, vectorized};
use crate::settings::{Bias, Mapping};
use dpl_eval::scaling::{MAX_UNNORMALIZED, tame};
use std::sync::Arc;

/// The samples read at a time, so that they are still in cache when they are scaled.
const TOGETHER: usize = 16;

/// What is done to a sample before any kernel, in this order.
#[derive(Clone, Default)]
pub struct Scaling {
    /// The value that each feature takes where it is NaN.
    pub fill: Option<Arc<[f64]>>,
    pub standardizer: Option<Arc<Standardizer>>,
    /// The constant feature's value, or 0 for none.
    pub bias: f64,
    pub normalize: bool,
    /// A point that is subtracted from samples under RBF, so that their distances do not cancel.
    pub origin: Option<Arc<[f64]>>,
}

impl Scaling {
    /// Fits the scaling. The means, spreads and automatic bias are measured on `source`.
    pub fn fit(asked: &Mapping, source: Option<&Batch>, job: Job) -> Result<Self> {
        let unmeasured = "for an imported model, which has no samples to measure it on";
        let mut scaling = Self::default();
        if asked.fill_missing() {
            let source = source
                .ok_or_else(|| Error::setting("fill_missing", true, format!("off {unmeasured}")))?;
            scaling.fill = Some(means(source, job)?);
        }
        if asked.standardize() {
            let source = source
                .ok_or_else(|| Error::setting("standardize", true, format!("off {unmeasured}")))?;
            scaling.standardizer =
                Some(Arc::new(Standardizer::fit(source, scaling.fill.as_deref(), job)?));
        }
        let bias = match (asked.bias(), source) {
            (Bias::None, _) => 0.0,
            (Bias::Value(value), _) => value,
            (Bias::Auto, Some(source)) => scaling.typical_length(source, job)?,
            (auto, None) => {
                return Err(Error::setting("bias", auto, format!("a number {unmeasured}")));
            }
        };
        if !asked.normalize() && bias > MAX_UNNORMALIZED * 1e10 {
            return Err(Error::setting(
                "bias",
                bias,
                "at most 1e110 unless samples are normalized",
            ));
        }
        Ok(Self { bias, normalize: asked.normalize(), ..scaling })
    }

    /// Unit length alone, after filling any gaps if `asked` does.
    pub fn unit(asked: &Mapping, source: &Batch, job: Job) -> Result<Self> {
        let fill = asked.fill_missing().then(|| means(source, job)).transpose()?;
        Ok(Self { fill, normalize: true, ..Self::default() })
    }

    /// The weighted root mean square length, or 1 if every sample is zero.
    fn typical_length(&self, source: &Batch, job: Job) -> Result<f64> {
        let (present, mut lengths) = (memory::collect(source.present())?, Vec::new());
        memory::reserve(&mut lengths, present.len())?;
        for chosen in present.chunks(TOGETHER) {
            job.poll()?;
            for sample in self.points(source.x, chosen, job)?.chunks_mut(source.x.n_features()) {
                let (divisor, length) = tame(sample);
                lengths.push((divisor * length).min(f64::MAX));
            }
        }
        let mut weights = memory::collect(present.iter().map(|&i| source.weight(i)))?;
        Ok(Some(typical_size(&lengths, &mut weights)).filter(|&length| length > 0.0).unwrap_or(1.0))
    }

    /// The values that a sample may hold, under these settings.
    pub fn limit_for(asked: &Mapping) -> Limit {
        limit(asked.normalize() || asked.standardize(), asked.fill_missing())
    }

    pub fn limit(&self) -> Limit {
        limit(self.normalize || self.standardizer.is_some(), self.fill.is_some())
    }

    /// The length of a scaled sample of `n_features` features.
    pub fn rows(&self, n_features: usize) -> usize {
        n_features.saturating_add(usize::from(self.bias > 0.0))
    }

    /// Fills the columns of `out` with the chosen samples, scaled.
    pub fn apply(&self, x: &Samples, chosen: &[usize], out: &mut [f64]) {
        let (rows, standardizer) = (self.rows(x.n_features()), self.standardizer.as_deref());
        let steps = dpl_eval::scaling::Scaling {
            fill: self.fill.as_deref().unwrap_or_default(),
            center: standardizer.map_or(&[], |by| &by.center),
            factor: standardizer.map_or(&[], |by| &by.factor),
            bias: self.bias,
            normalize: self.normalize,
            origin: self.origin.as_deref().unwrap_or_default(),
        };
        for (chosen, out) in chosen.chunks(TOGETHER).zip(out.chunks_mut(TOGETHER * rows)) {
            x.gather(chosen, out, rows);
            vectorized(
                #[inline(always)]
                || {
                    for sample in out.chunks_mut(rows) {
                        steps.apply(sample);
                    }
                },
            );
        }
    }

    /// Undoes, on each column of `out`, what scaling does to that sample of `x`.
    pub fn restore(&self, x: &Samples, out: &mut [f64], job: Job) -> Result<()> {
        let unnormalized = Self { normalize: false, ..self.clone() };
        for (i, column) in out.chunks_mut(x.n_features().max(1)).enumerate() {
            if self.normalize {
                let (divisor, length) = tame(&mut unnormalized.points(x, &[i], job)?);
                column.iter_mut().for_each(|value| *value = *value * length * divisor);
            }
            self.standardizer.iter().for_each(|by| by.undo(column));
        }
        Ok(())
    }

    /// The chosen samples, scaled, as columns.
    pub fn points(&self, x: &Samples, chosen: &[usize], job: Job) -> Result<Block> {
        let mut points = Block::zeros(self.rows(x.n_features()), chosen.len(), job)?;
        self.apply(x, chosen, &mut points);
        Ok(points)
    }
}

fn limit(rescaled: bool, gaps: bool) -> Limit {
    Limit { largest: if rescaled { f64::MAX } else { MAX_UNNORMALIZED }, gaps }
}

/// Each feature's weighted mean where it is not NaN, or 0 if it always is. A running mean of halves
/// cannot overflow, and gives a constant feature exactly its constant.
fn means(source: &Batch, job: Job) -> Result<Arc<[f64]>> {
    let p = source.x.n_features();
    let (mut running, mut values) =
        (memory::zeroed::<[f64; 2]>(p)?, Block::zeros(p, TOGETHER, job)?);
    for chosen in memory::collect(source.present())?.chunks(TOGETHER) {
        job.poll()?;
        source.x.gather(chosen, &mut values, p);
        for (sample, weight) in values.chunks(p).zip(chosen.iter().map(|&i| source.weight(i))) {
            for ([half, total], x) in running.iter_mut().zip(sample).filter(|(_, x)| !x.is_nan()) {
                *total += weight;
                *half += weight / *total * (0.5 * x - *half);
            }
        }
    }
    Ok(running.iter().map(|[half, _]| 2.0 * half).collect())
}
