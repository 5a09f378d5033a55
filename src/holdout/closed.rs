//! Held-out residuals of the closed form (23), which a model with enough atoms is close to.

use super::{folds::Folds, members::Members, scores::HeldOut};
use crate::data::{Batch, KernelFunction, Scaling, with_source};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{
    Block, Cholesky, Dense, Matrix, View, column, dot, from_fn, gram, owned, scale,
};
use crate::settings::{Asked, Kernel, Mapping, Settings, Solver};

/// Scores one candidate after another, and keeps what the next may share with the last.
pub struct Estimator<'a> {
    batch: &'a Batch<'a>,
    folds: &'a Folds,
    reference: Option<&'a Matrix>,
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
    pub fn new(batch: &'a Batch<'a>, folds: &'a Folds, reference: Option<&'a Matrix>) -> Self {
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
        let form = ClosedForm { members, groups, delta, kernel: kernel.v(), inverse: inverse.v() };
        form.held_out(job)
    }
}

/// Whether a model with the exact kernel, and classes of this rank, is close to the closed form.
/// A large τ would pull its reconstructions away from the samples.
pub fn speaks_for(settings: &Settings, rank: usize) -> bool {
    let converges = settings.solver == Solver::Optimal && settings.max_iterations >= 10;
    converges
        && settings.atoms >= rank
        && settings.tau <= 0.1
        && settings.lambda > 1e-6 * settings.tau
}

/// ρ and δ of (23). λ = 0 is taken as a limit.
fn ridges(settings: &Settings) -> (f64, f64) {
    let ratio = (settings.lambda / settings.tau).max(1e-6);
    let rho = settings.gamma / settings.tau / ratio;
    (rho, rho * (ratio - 1.0))
}

struct ClosedForm<'a, 'b> {
    members: &'a Members,
    /// The members that are left out together.
    groups: Vec<Vec<usize>>,
    delta: f64,
    kernel: View<'b>,
    inverse: View<'b>,
}

impl<'a> ClosedForm<'a, '_> {
    fn held_out(&self, job: Job) -> Result<Option<HeldOut<'a>>> {
        let (classes, n) = (&self.members.classes, self.members.all.len());
        let flops =
            classes.iter().map(|own| 4.0 * (own.len() + 100) as f64 * (own.len() * n) as f64);
        let shared = |group: &Vec<usize>, job: Job| {
            let wanted = classes.iter().any(|own| (1..group.len()).contains(&own.len()));
            if wanted { self.solved(group, job) } else { Ok(None) }
        };
        let shared = match self.groups.len() < n {
            true => job.map((n * n * n / self.groups.len().pow(2)) as f64, &self.groups, shared)?,
            false => Vec::new(),
        };
        let rows =
            job.map(flops.sum(), 0..classes.len(), |k, job| self.residuals(k, &shared, job))?;
        let mut held = HeldOut::new(self.members, job)?;
        for (k, row) in rows.into_iter().enumerate() {
            let Some(row) = row else { return Ok(None) };
            held.residuals[k..]
                .iter_mut()
                .step_by(classes.len())
                .zip(row)
                .for_each(|(out, r)| *out = r);
        }
        Ok(Some(held))
    }

    /// Class k's residual of every member, with that member's group left out (24).
    fn residuals(&self, k: usize, shared: &[Option<Matrix>], job: Job) -> Result<Option<Vec<f64>>> {
        let (own, delta) = (self.members.classes[k].clone(), self.delta);
        let (kernel, w) = (self.kernel.get(own.clone(), ..), self.inverse.get(own.clone(), ..));
        let mut c = Block::copy(w, job)?;
        if delta != 0.0 && !own.is_empty() {
            let mut block = Block::copy(w.get(.., own.clone()), job)?;
            scale(&mut block, delta);
            let Some(factor) = Cholesky::new(block, 1.0, job)? else { return Ok(None) };
            factor.solve(c.v_mut(), job)?;
        }
        let mut residuals = vec![f64::INFINITY; w.ncols()];
        for (g, group) in self.groups.iter().enumerate() {
            let inside =
                Vec::from_iter(group.iter().filter(|j| own.contains(j)).map(|j| j - own.start));
            if inside.len() == own.len() {
                continue;
            }
            if let [j] = group[..] {
                let pivot = self.inverse[(j, j)] - delta * dot(column(w, j), c.col(j));
                scale(&mut c[j * own.len()..][..own.len()], -pivot.recip());
            } else if !self.leave_out(
                group,
                k,
                shared.get(g).and_then(Option::as_ref),
                &mut c,
                job,
            )? {
                return Ok(None);
            }
            for &j in group {
                inside.iter().for_each(|&i| c[j * own.len() + i] = 0.0);
                residuals[j] = self.kernel[(j, j)];
            }
        }
        let mut image = Block::zeros(own.len(), c.columns, job)?;
        job.multiply(image.v_mut(), kernel.get(.., own), c.v())?;
        for (j, r) in residuals.iter_mut().enumerate().filter(|(_, r)| r.is_finite()) {
            let excess = dot(c.col(j), image.col(j)) - 2.0 * dot(c.col(j), column(kernel, j));
            *r = (*r + excess).max(0.0) / self.members.all[j].weight;
        }
        Ok(Some(residuals))
    }

    /// W_gg⁻¹ W[g, :] for a group g, which serves every class that is smaller than the group.
    fn solved(&self, group: &[usize], job: Job) -> Result<Option<Matrix>> {
        let mut rows =
            from_fn(group.len(), self.inverse.ncols(), |i, j| self.inverse[(group[i], j)])?;
        let Some(factor) = Cholesky::of(self.block(group)?.v(), 0.0, job)? else { return Ok(None) };
        factor.solve(rows.v_mut(), job).map(|()| Some(rows))
    }

    fn block(&self, group: &[usize]) -> Result<Matrix> {
        from_fn(group.len(), group.len(), |i, j| self.inverse[(group[i], group[j])])
    }

    /// (24) with a block for the pivot, solved on the side of the group or of the class, whichever
    /// is smaller. False if that cannot be factored.
    fn leave_out(
        &self,
        group: &[usize],
        k: usize,
        solved: Option<&Matrix>,
        s: &mut Block,
        job: Job,
    ) -> Result<bool> {
        let own = self.members.classes[k].clone();
        let across = |all: View| from_fn(group.len(), own.len(), |j, i| all[(i, group[j])]);
        let w = across(self.inverse.get(own.clone(), ..))?;
        let solved = solved.filter(|_| own.len() < group.len());
        let mut c =
            solved.map_or_else(|| across(s.v()), |all| owned(all.v().get(.., own.clone())))?;
        let (pivot, shift, side) = if solved.is_some() {
            let within = owned(self.inverse.get(own.clone(), own.clone()))?;
            ((within - job.product(c.t(), w.v())?) * self.delta, 1.0, c.v_mut().transpose_mut())
        } else {
            (self.block(group)? - job.product(w.v(), c.t())? * self.delta, 0.0, c.v_mut())
        };
        let Some(factor) = Cholesky::of(pivot.v(), shift, job)? else { return Ok(false) };
        factor.solve(side, job)?;
        for (j, &at) in group.iter().enumerate() {
            (0..own.len()).for_each(|i| s.v_mut()[(i, at)] = -c[(j, i)]);
        }
        Ok(true)
    }
}
