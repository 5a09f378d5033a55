//! The closed form for one candidate after another, from the kernel matrix and with no training.

use super::closed::{ClosedForm, ridges};
use super::{folds::Folds, scores::HeldOut};
use crate::data::{Batch, KernelFunction, Reference, Scaling, with_source};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, Cholesky, Dense, gram};
use crate::settings::{Asked, Kernel, Mapping};
use std::ops::Range;

/// Scores one candidate after another, and keeps what the next may share with the last.
pub struct Estimator<'a> {
    batch: &'a Batch<'a>,
    folds: &'a Folds,
    reference: Option<&'a Reference>,
    points: Option<Points>,
    /// The feature map and ρ, the weighted kernel matrix, and W.
    inverse: Option<((Mapping, f64), Block, Block)>,
}

/// The members after one scaling.
struct Points {
    map: Mapping,
    function: KernelFunction,
    inner: Block,
}

impl<'a> Estimator<'a> {
    pub fn new(batch: &'a Batch<'a>, folds: &'a Folds, reference: Option<&'a Reference>) -> Self {
        Self { batch, folds, reference, points: None, inverse: None }
    }

    pub fn folds(&self) -> &'a Folds {
        self.folds
    }

    /// The bias that a feature map comes to, and the typical weighted k(y, y) that ρ scales with.
    pub fn scales(&self, map: &Mapping, job: Job) -> Result<(f64, f64)> {
        let (bias, function, _) = self.scaled(map, job)?;
        let members = &self.folds.few.all;
        let weight = members.iter().map(|member| member.weight).sum::<f64>() / members.len() as f64;
        Ok((bias, weight * if function.kind == Kernel::Linear { function.spread } else { 1.0 }))
    }

    fn scaled(&self, map: &Mapping, job: Job) -> Result<(f64, KernelFunction, Block)> {
        let (members, mut weights) =
            (&self.folds.few.all, memory::zeroed(self.batch.labels.len())?);
        members.iter().for_each(|member| weights[member.index] = member.weight);
        let few = Batch::new(self.batch.x, self.batch.labels, Some(&weights))?;
        let scaling =
            with_source(self.reference, Some(&few), |source| Scaling::fit(map, source, job))?;
        let (chosen, mut weights): (Vec<_>, Vec<_>) =
            members.iter().map(|m| (m.index, m.weight)).unzip();
        let mut points = scaling.points(few.x, &chosen, job)?;
        Ok((scaling.bias, KernelFunction::fit(map, &mut points, &mut weights).0, points))
    }

    /// Leaves out whole folds, or else one sample at a time. `None` if it cannot be factored.
    pub fn held_out(
        &mut self,
        asked: &Asked,
        by_fold: bool,
        job: Job,
    ) -> Result<Option<HeldOut<'a>>> {
        let (members, (rho, delta)) = (&self.folds.few, ridges(&asked.settings(0)));
        let map = Mapping { width: None, ..asked.map };
        let points = match self.points.take().filter(|points| points.map == map) {
            Some(points) => self.points.insert(points),
            None => {
                let (_, function, points) = self.scaled(&map, job)?;
                self.points.insert(Points { map, function, inner: gram(points.v(), job)? })
            }
        };
        let same = |(old, ..): &((Mapping, f64), Block, Block)| {
            old.0 == asked.map && (old.1 / rho - 1.0).abs() < 1e-9
        };
        let (_, kernel, inverse) = match self.inverse.take().filter(same) {
            Some(kept) => self.inverse.insert(kept),
            None => {
                let function =
                    KernelFunction { width: asked.map.width.unwrap_or(1.0), ..points.function };
                let mut kernel = function.matrix(&points.inner, job)?;
                let roots = Vec::from_iter(members.all.iter().map(|member| member.weight.sqrt()));
                if roots.iter().any(|&root| root != 1.0) {
                    for (column, root) in kernel.chunks_mut(roots.len()).zip(&roots) {
                        column.iter_mut().zip(&roots).for_each(|(k, other)| *k *= root * other);
                    }
                }
                let Some(factor) = Cholesky::of(kernel.v(), rho, job)? else { return Ok(None) };
                self.inverse.insert(((asked.map, rho), kernel, factor.inverse(job)?))
            }
        };

        let mut groups =
            vec![Vec::new(); if by_fold { self.folds.count } else { members.all.len() }];
        for (j, member) in members.all.iter().enumerate() {
            groups[if by_fold { member.fold } else { j }].push(j);
        }
        let (kernel, inverse, classes) = (kernel.v(), inverse.v(), members.classes.clone());
        let own = |range: Range<usize>, job: Job| {
            let [k, w] = [kernel, inverse]
                .map(|all| Block::copy(all.get(range.clone(), range.clone()), job));
            Ok([k?, w?])
        };
        let (at, weights) = members.all.iter().map(|member| member.weight).enumerate().unzip();
        let form =
            ClosedForm { members, at, weights, groups, classes, delta, kernel, inverse, own: &own };
        form.held_out(job)
    }
}
