//! Held-out residuals without training: the closed form of a model that has an atom for every
//! dimension, and every sample as a landmark.

use super::ridge::{Ridge, Square};
use super::{members::Members, scatters::Scatters, scores::HeldOut};
use crate::data::{KernelFunction, Samples, Scaling};
use crate::linalg::{Block, Dense, gram, scale};
use crate::settings::{Asked, Kernel, Mapping, Settings};
use crate::{error::Result, job::Job};
use dpl_learn::Ridges;
use std::sync::Arc;

/// Some members under one scaling, ready for any width, λ and γ.
pub struct ClosedForm<'a> {
    members: &'a Members,
    weights: Vec<f64>,
    /// The most dimensions that a class can span.
    span: usize,
    side: Side,
    /// The inverse for the last width and ρ. Settings that differ only in λ/τ share it.
    ridge: Option<Ridge>,
}

enum Side {
    Features(Scatters),
    /// Γ of the linear kernel.
    Linear(Arc<Square>),
    /// The points' inner products, the kernel, and Γ for its last width.
    Kernel(Block, KernelFunction, Option<Arc<Square>>),
}

impl<'a> ClosedForm<'a> {
    /// The flops that it takes to hold out one member of a linear model in the space of the
    /// features, if that is cheaper than in the space of the samples.
    pub fn cost_in_features(members: &Members, p: usize) -> Option<f64> {
        let sizes = members.classes.iter().map(|own| own.len() as f64).filter(|&n| n > 0.0);
        let (p, classes) = (p as f64, sizes.clone().count() as f64);
        let in_samples: f64 = sizes.map(|n| n * n).sum();
        (classes * p * p <= in_samples).then_some(4.0 * classes * p * p)
    }

    pub fn new(
        x: &Samples,
        members: &'a Members,
        (scaling, map): (&Scaling, &Mapping),
        job: Job,
    ) -> Result<Self> {
        let chosen = Vec::from_iter(members.all.iter().map(|member| member.index));
        let (mut points, weights) = (scaling.points(x, &chosen, job)?, members.weights());
        let (p, mut span) = (points.rows, members.largest_class());
        let side = if map.kernel() == Kernel::Linear {
            span = span.min(p);
            points.chunks_mut(p).zip(&weights).for_each(|(point, w)| scale(point, w.sqrt()));
            if Self::cost_in_features(members, p).is_some() {
                Side::Features(Scatters::new(points, &members.classes, job)?)
            } else if 3 * p < points.columns {
                Side::Linear(Arc::new(Square::Factored { f: points, times: 1.0, shift: 0.0 }))
            } else {
                Side::Linear(Arc::new(Square::Whole(gram(points.v(), job)?)))
            }
        } else {
            let function = KernelFunction::fit(map, &mut points, &mut members.natural_weights()).0;
            Side::Kernel(gram(points.v(), job)?, function, None)
        };
        Ok(Self { members, weights, span, side, ridge: None })
    }

    /// The residuals of the members `held`, with no offset. The members of each block, given as
    /// positions in `held`, are left out together. `None` if a system cannot be factored.
    pub fn held_out<'h>(
        &mut self,
        asked: &Asked,
        (held, blocks): (&'h Members, &[Vec<usize>]),
        job: Job,
    ) -> Result<Option<HeldOut<'h>>> {
        // `held` is in the order of all the members, so one pass finds it among them.
        let (mut all, classes) = (self.members.all.iter().zip(0..), &self.members.classes);
        let found = held.all.iter().filter_map(|own| all.find(|(m, _)| m.index == own.index));
        let at = Vec::from_iter(found.map(|found| found.1));

        let Settings { tau, lambda, gamma, atoms, .. } = asked.settings(self.span);
        let Ridges { rho, omega } =
            Ridges::new([tau, lambda, gamma], self.span as f64 / atoms as f64);
        let found = match &self.side {
            Side::Features(scatters) => {
                scatters.explained(classes, (&at, blocks), (rho, omega), job)?
            }
            _ => match self.ridge(asked.map.width(), rho, job.part(0.0, 0.5))? {
                Some(ridge) => {
                    ridge.explained(classes, (&at, blocks), omega, job.part(0.5, 1.0))?
                }
                None => None,
            },
        };
        let Some((lengths, explained)) = found else { return Ok(None) };

        let mut out = HeldOut { estimate: true, ..HeldOut::new(held, job)? };
        for (j, residuals) in out.residuals.chunks_mut(classes.len()).enumerate() {
            let (yy, weight) = (lengths[j], self.weights[at[j]]);
            out.squared_lengths[j] = yy / weight;
            let known = residuals
                .iter_mut()
                .zip(&explained)
                .zip(classes)
                .filter(|(_, own)| !own.is_empty());
            known.for_each(|((r, class), _)| *r = (yy - class[j]).max(0.0) / weight);
        }
        // A class that a block takes whole is unknown to the model that judges the block.
        for block in blocks {
            let mut owners = Vec::from_iter(
                block.iter().map(|&j| classes.partition_point(|own| own.end <= at[j])),
            );
            owners.sort_unstable();
            for same in
                owners.chunk_by(usize::eq).filter(|same| same.len() == classes[same[0]].len())
            {
                block
                    .iter()
                    .for_each(|&j| out.residuals[j * classes.len() + same[0]] = f64::INFINITY);
            }
        }
        Ok(Some(out))
    }

    fn ridge(&mut self, width: f64, rho: f64, job: Job) -> Result<Option<&Ridge>> {
        let kernel = match &mut self.side {
            Side::Features(_) => return Ok(None),
            Side::Linear(kernel) => kernel,
            Side::Kernel(_, function, Some(kernel)) if function.width == width => kernel,
            Side::Kernel(inner, function, kernel) => {
                (function.width, *kernel, self.ridge) = (width, None, None);
                let mut matrix = function.matrix(inner, job)?;
                let roots = Vec::from_iter(self.weights.iter().map(|weight| weight.sqrt()));
                for (column, root) in matrix.chunks_mut(roots.len()).zip(&roots) {
                    column.iter_mut().zip(&roots).for_each(|(k, other)| *k *= root * other);
                }
                kernel.insert(Arc::new(Square::Whole(matrix)))
            }
        };
        if self.ridge.as_ref().is_none_or(|old| (old.rho / rho - 1.0).abs() > 1e-9) {
            self.ridge = None;
            self.ridge = Ridge::new(kernel.clone(), rho, job)?;
        }
        Ok(self.ridge.as_ref())
    }
}
