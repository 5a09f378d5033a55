//! Fitting a feature map, and applying it for training.

use super::landmarks::{Landmarks, Points, Source};
use super::means::{means, pool};
use super::reference::{Reference, with_source};
use super::{batch::Batch, features::FeatureMap, kernel::KernelFunction};
use super::{rows::Rows, samples::Samples, scaling::Scaling};
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::linalg::{Block, Cholesky, Dense, PANEL, Pivoted, columns_mut, gram};
use crate::linalg::{panel_width, scale};
use crate::settings::{Asked, Kernel, MOST_LANDMARKS, Mapping};
use std::sync::Arc;

/// A landmark is dropped when the others explain all but this fraction of it.
const REDUNDANT: f64 = 1e-10;

/// A feature map as training needs it. Under a kernel that includes the whitening factor C of (25),
/// the Cholesky factor of the landmarks' kernel matrix.
#[derive(Clone)]
pub struct Embedding {
    pub map: FeatureMap,
    pub whitening: Option<Arc<Cholesky>>,
}

impl Embedding {
    /// Takes the map from the reference if there is one, or else fits it on the batch.
    pub fn fit(
        asked: &Asked,
        reference: Option<&Reference>,
        batch: Option<&Batch>,
        job: Job,
    ) -> Result<Self> {
        if let Some(Reference::Embedded { map, whitening, .. }) = reference {
            return Ok(Self { map: map.clone(), whitening: whitening.clone() });
        }
        if let Some(fitted) = reference.and_then(|reference| reference.fitted(&asked.map)) {
            let mut map = fitted.widened(job)?;
            // A landmark that is one of the batch's samples belongs to the class that the batch
            // gives it, even if the earlier model labelled it otherwise.
            let batch = batch.filter(|batch| batch.x.n_features() == map.n_features);
            if let Some(batch) = batch.filter(|_| map.landmarks.is_some()) {
                map.claim(&Rows::of(batch)?, fitted.points().is_none(), job)?;
            }
            return Self::of(map, job);
        }
        let given = reference.and_then(Reference::samples).is_some();
        with_source(reference, batch, |source| Self::fit_on(asked, source, given, batch, job))
    }

    /// Finds C for a map whose landmarks are in double precision. They are in the order of C's
    /// pivots, so a plain factorisation serves, unless rounding has made some of them redundant.
    pub fn of(map: FeatureMap, job: Job) -> Result<Self> {
        let Some((function, points)) = map.function().zip(map.points()) else {
            return Ok(Self { map, whitening: None });
        };
        match Cholesky::new(function.matrix(&gram(points.v(), job)?, job)?, 0.0, job)? {
            Some(factor) => Ok(Self { map, whitening: Some(Arc::new(factor)) }),
            None => Self::pivoted(&map, job),
        }
    }

    /// Finds C after dropping the map's redundant landmarks, and putting the rest in pivot order.
    pub fn pivoted(map: &FeatureMap, job: Job) -> Result<Self> {
        let Some((function, points)) = map.function().zip(map.points()) else {
            return Ok(Self { map: map.clone(), whitening: None });
        };
        let factor = independent(function, points, job)?;
        let kept = Points::Double(Block::picked(points.v(), &factor.pivots, job)?);
        let landmarks = Some(Arc::new(Landmarks::new(function, kept)));
        let sources = factor.pivots.iter().map(|&j| map.sources[j]).collect();
        let whitening = Some(Arc::new(factor.leading(job)?));
        Ok(Self { map: FeatureMap { landmarks, sources, ..map.clone() }, whitening })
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

        let candidates = if averaged {
            means(source, &scaling, (map, seed), job)?
        } else {
            let owners = chosen.iter().map(|&i| (!given).then(|| source.labels[i]));
            (scaling.points(source.x, &chosen, job)?, owners.collect())
        };
        Self::over(candidates, (source.x.n_features(), scaling, function), map, job)
    }

    /// The scaling and the kernel of `fitted`, over means that are made afresh from a batch.
    pub fn with_means_of(
        fitted: &FeatureMap,
        batch: &Batch,
        asked: &Asked,
        job: Job,
    ) -> Result<Self> {
        let Some(function) = fitted.function() else { return Self::of(fitted.clone(), job) };
        let candidates = means(batch, &fitted.scaling, (&asked.map, asked.seed()), job)?;
        Self::over(
            candidates,
            (fitted.n_features, fitted.scaling.clone(), function),
            &asked.map,
            job,
        )
    }

    /// The embedding over those of some points, given with their classes, that are worth keeping.
    fn over(
        (mut points, mut owners): (Block, Vec<Option<i64>>),
        (n_features, scaling, function): (usize, Scaling, KernelFunction),
        map: &Mapping,
        job: Job,
    ) -> Result<Self> {
        if function.kind == Kernel::Polynomial {
            // A stray landmark, raised to the kernel's power, would drown all the others.
            let mut weights = vec![1.0; points.columns];
            KernelFunction::fit(map, &mut points, &mut weights);
            let kept = Vec::from_iter((0..weights.len()).filter(|&j| weights[j] > 0.0));
            owners = kept.iter().map(|&j| owners[j]).collect();
            points = Block::picked(points.v(), &kept, job)?;
        }
        let landmarks = Some(Arc::new(Landmarks::new(function, Points::Double(points))));
        let sources = Source::all(owners.into_iter());
        let mut fitted =
            Self::pivoted(&FeatureMap { n_features, scaling, landmarks, sources }, job)?;
        fitted.map.sources = Source::all(fitted.map.sources.iter().map(|source| source.owner));
        Ok(fitted)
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
