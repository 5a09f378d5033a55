//! Fitting a feature map, and applying it for training.

use super::landmarks::{Landmarks, Points};
use super::means::{means, pool};
use super::reference::{Reference, with_source};
use super::{batch::Batch, features::FeatureMap, kernel::KernelFunction};
use super::{samples::Samples, scaling::Scaling};
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::linalg::{Block, Cholesky, Dense, PANEL, Pivoted, columns_mut, gram};
use crate::linalg::{panel_width, scale};
use crate::settings::{Asked, Kernel, MOST_LANDMARKS};
use std::sync::Arc;

/// A landmark is dropped when the others explain all but this fraction of it.
const REDUNDANT: f64 = 1e-10;

/// A feature map as training needs it. Under a kernel that includes the whitening factor C of (25),
/// the Cholesky factor of the landmarks' kernel matrix.
#[derive(Clone)]
pub struct Embedding {
    pub map: FeatureMap,
    pub whitening: Option<Arc<Cholesky>>,
    /// The class that each landmark was made from, unless the caller gave it or several classes
    /// share it. A stream needs this to forget a class.
    pub owners: Vec<Option<i64>>,
}

impl Embedding {
    /// Takes the map from the reference if that has a suitable one, or else fits it on the batch.
    pub fn fit(
        asked: &Asked,
        reference: Option<&Reference>,
        batch: &Batch,
        job: Job,
    ) -> Result<Self> {
        if let Some(map) = reference.and_then(|reference| reference.fitted(&asked.map)) {
            return Self::of(map.clone(), Vec::new(), job);
        }
        let given = reference.and_then(Reference::samples).is_some();
        with_source(reference, None, |source| {
            Self::fit_on(asked, source.unwrap_or(batch), given, batch, job)
        })
    }

    /// Finds C, after dropping the map's redundant landmarks and putting the rest in pivot order.
    pub fn of(map: FeatureMap, owners: Vec<Option<i64>>, job: Job) -> Result<Self> {
        let Some((function, points)) = map.function().zip(map.points()) else {
            return Ok(Self { map, whitening: None, owners });
        };
        let factor = independent(function, points, job)?;
        let kept = Points::Double(Block::picked(points.v(), &factor.pivots, job)?);
        let landmarks = Some(Arc::new(Landmarks::new(function, kept)));
        let owners = factor.pivots.iter().map(|&j| owners[j]).collect();
        let whitening = Some(Arc::new(factor.leading(job)?));
        Ok(Self { map: FeatureMap { landmarks, ..map }, whitening, owners })
    }

    fn fit_on(asked: &Asked, source: &Batch, given: bool, batch: &Batch, job: Job) -> Result<Self> {
        if given {
            source.x.check("landmarks", Scaling::limit_for(&asked.map), job)?;
        }
        let mut scaling = Scaling::fit(&asked.map, Some(source), job)?;
        if asked.map.kernel() == Kernel::Linear {
            let measured =
                if asked.map.standardize() || asked.map.fill_missing() { source } else { batch };
            return Self::of(FeatureMap::linear(measured.x.n_features(), scaling), Vec::new(), job);
        }
        let (map, seed) = (&asked.map, asked.seed());
        let averaged = !given && map.samples_per_landmark() > 1;
        // The kernel's spread is that of the samples, so that a width means the same under any
        // number of means.
        let most = if averaged { MOST_LANDMARKS } else { map.landmarks() };
        let chosen = source.drawn(if given { usize::MAX } else { most }, seed)?;
        let mut weights = memory::collect(chosen.iter().map(|&i| source.weight(i)))?;
        let (mut function, origin) =
            KernelFunction::fit(map, &mut scaling.points(source.x, &chosen, job)?, &mut weights);
        function.samples_per_landmark = function.samples_per_landmark.filter(|_| !given);
        scaling.origin = origin;

        let (mut points, mut owners) = if averaged {
            means(source, &scaling, (map, seed), job)?
        } else {
            let owners = chosen.iter().map(|&i| (!given).then(|| source.labels[i]));
            (scaling.points(source.x, &chosen, job)?, owners.collect())
        };
        if function.kind == Kernel::Polynomial {
            // A stray landmark, raised to the kernel's power, would drown all the others.
            let mut weights = vec![1.0; points.columns];
            KernelFunction::fit(map, &mut points, &mut weights);
            let kept = Vec::from_iter((0..weights.len()).filter(|&j| weights[j] > 0.0));
            owners = kept.iter().map(|&j| owners[j]).collect();
            points = Block::picked(points.v(), &kept, job)?;
        }
        let landmarks = Some(Arc::new(Landmarks::new(function, Points::Double(points))));
        Self::of(FeatureMap { n_features: source.x.n_features(), scaling, landmarks }, owners, job)
    }

    /// The samples that `fit` makes landmarks from. A lower limit on the landmarks uses no others.
    pub fn ingredients(batch: &Batch, asked: &Asked) -> Result<Vec<usize>> {
        match asked.map.samples_per_landmark() {
            1 => batch.drawn(asked.map.landmarks(), asked.seed()),
            _ => pool(batch, &asked.map, asked.seed()),
        }
    }

    /// Fills the columns of `out` with the chosen samples, mapped and whitened (25). Each is
    /// multiplied by the square root of its weight.
    pub fn apply(&self, batch: &Batch, chosen: &[usize], out: &mut [f64], job: Job) -> Result<()> {
        let weights = memory::collect(chosen.iter().map(|&i| batch.weight(i)))?;
        self.apply_weighted(batch.x, chosen, &weights, out, job)
    }

    /// [`Self::apply`] with one weight for each chosen sample.
    pub fn apply_weighted(
        &self,
        x: &Samples,
        chosen: &[usize],
        weights: &[f64],
        out: &mut [f64],
        job: Job,
    ) -> Result<()> {
        let (dimension, width) = (self.map.dimension(), panel_width(chosen.len(), PANEL));
        let panels = chosen.chunks(width).zip(weights.chunks(width));
        let panels = panels.zip(out.chunks_mut(width * dimension));
        job.each(
            self.map.flops() * chosen.len() as f64,
            panels,
            |((chosen, weights), panel), job| {
                self.map.apply(x, chosen, panel, job)?;
                if let Some(factor) = &self.whitening {
                    factor.forward(columns_mut(panel, dimension), job)?;
                }
                let weighted = weights.iter().zip(panel.chunks_mut(dimension));
                weighted
                    .filter(|(w, _)| **w != 1.0)
                    .for_each(|(w, sample)| scale(sample, w.sqrt()));
                Ok(())
            },
        )
    }
}

/// The pivoted factor of the points' kernel matrix. Its pivots are the points worth keeping.
fn independent(function: KernelFunction, points: &Block, job: Job) -> Result<Pivoted> {
    let kernel = function.matrix(&gram(points.v(), job)?, job)?;
    let noise = REDUNDANT * kernel.diagonal().fold(0.0, f64::max);
    let factor = Pivoted::new(kernel, noise, job)?;
    if factor.pivots.is_empty() {
        let rule = "such that the kernel neither vanishes nor overflows";
        return Err(Error::setting("width", function.width, rule));
    }
    Ok(factor)
}
