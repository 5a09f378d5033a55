//! Held-out residuals of the closed form (23), which a model with enough atoms is close to.

use super::{members::Members, scores::HeldOut};
use crate::linalg::{Block, Cholesky, Dense, Matrix, View, column, dot, from_fn, owned, scale};
use crate::settings::{Settings, Solver};
use crate::{error::Result, job::Job};
use std::ops::Range;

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
pub fn ridges(settings: &Settings) -> (f64, f64) {
    let ratio = (settings.lambda / settings.tau).max(1e-6);
    let rho = settings.gamma / settings.tau / ratio;
    (rho, rho * (ratio - 1.0))
}

/// Gives K_kk and W_kk for the range of a class.
type OwnBlocks<'a> = dyn Fn(Range<usize>, Job) -> Result<[Block; 2]> + Sync + 'a;

pub struct ClosedForm<'a, 'b> {
    /// The samples to hold out, their positions among all, and their weights in K.
    pub members: &'a Members,
    pub at: Vec<usize>,
    pub weights: Vec<f64>,
    /// The members that are left out together.
    pub groups: Vec<Vec<usize>>,
    /// Each class's range among all the samples.
    pub classes: Vec<Range<usize>>,
    pub delta: f64,
    /// The members' columns of K, and of W.
    pub kernel: View<'b>,
    pub inverse: View<'b>,
    pub own: &'b OwnBlocks<'b>,
}

impl<'a> ClosedForm<'a, '_> {
    /// `None` if a system cannot be factored.
    pub fn held_out(&self, job: Job) -> Result<Option<HeldOut<'a>>> {
        let (classes, n) = (&self.classes, self.at.len());
        let shared = |group: &Vec<usize>, job: Job| {
            let wanted = classes.iter().any(|own| (1..group.len()).contains(&own.len()));
            if wanted { self.solved(group, job) } else { Ok(None) }
        };
        let shared = match self.groups.len() < n {
            true => {
                job.map((n as f64).powi(3) / self.groups.len().pow(2) as f64, &self.groups, shared)?
            }
            false => Vec::new(),
        };
        let flops =
            classes.iter().map(|own| 4.0 * (own.len() + 100) as f64 * (own.len() * n) as f64);
        let rows = job.map(flops.sum(), classes, |own, job| self.residuals(own, &shared, job))?;
        let mut held = HeldOut::new(self.members, job)?;
        for (k, row) in rows.into_iter().enumerate() {
            let Some(row) = row else { return Ok(None) };
            held.residuals[k..]
                .iter_mut()
                .step_by(classes.len())
                .zip(row)
                .for_each(|(out, r)| *out = r);
        }
        held.squared_lengths =
            (0..n).map(|j| self.kernel[(self.at[j], j)] / self.weights[j]).collect();
        Ok(Some(held))
    }

    /// One class's residual of every member, with that member's group left out (24).
    fn residuals(
        &self,
        own: &Range<usize>,
        shared: &[Option<Matrix>],
        job: Job,
    ) -> Result<Option<Vec<f64>>> {
        let (at, mut residuals) = (&self.at, vec![f64::INFINITY; self.at.len()]);
        if own.is_empty() {
            return Ok(Some(residuals));
        }
        let (kernel, w) = (self.kernel.get(own.clone(), ..), self.inverse.get(own.clone(), ..));
        let (mut c, [own_kernel, own_w]) = (Block::copy(w, job)?, (self.own)(own.clone(), job)?);
        if self.delta != 0.0 {
            let mut block = Block::copy(own_w.v(), job)?;
            scale(&mut block, self.delta);
            let Some(factor) = Cholesky::new(block, 1.0, job)? else { return Ok(None) };
            factor.solve(c.v_mut(), job)?;
        }
        for (g, group) in self.groups.iter().enumerate() {
            let inside =
                || group.iter().filter(|&&j| own.contains(&at[j])).map(|&j| at[j] - own.start);
            if inside().count() == own.len() {
                continue;
            }
            let solved = shared.get(g).and_then(Option::as_ref);
            if let [j] = group[..] {
                let pivot = self.inverse[(at[j], j)] - self.delta * dot(column(w, j), c.col(j));
                scale(&mut c[j * own.len()..][..own.len()], -pivot.recip());
            } else if !self.leave_out(group, (own, &own_w), solved, &mut c, job)? {
                return Ok(None);
            }
            for &j in group {
                residuals[j] = self.kernel[(at[j], j)];
            }
            inside().for_each(|i| group.iter().for_each(|&j| c[j * own.len() + i] = 0.0));
        }
        let mut image = Block::zeros(own.len(), c.columns, job)?;
        job.multiply(image.v_mut(), own_kernel.v(), c.v())?;
        for (j, r) in residuals.iter_mut().enumerate().filter(|(_, r)| r.is_finite()) {
            let excess = dot(c.col(j), image.col(j)) - 2.0 * dot(c.col(j), column(kernel, j));
            *r = (*r + excess).max(0.0) / self.weights[j];
        }
        Ok(Some(residuals))
    }

    /// W_gg⁻¹ W[g, :] for a group g, which serves every class that is smaller than the group.
    fn solved(&self, group: &[usize], job: Job) -> Result<Option<Matrix>> {
        let mut rows =
            from_fn(group.len(), self.inverse.nrows(), |i, j| self.inverse[(j, group[i])])?;
        let Some(factor) = Cholesky::of(self.block(group)?.v(), 0.0, job)? else { return Ok(None) };
        factor.solve(rows.v_mut(), job).map(|()| Some(rows))
    }

    fn block(&self, group: &[usize]) -> Result<Matrix> {
        from_fn(group.len(), group.len(), |i, j| self.inverse[(self.at[group[i]], group[j])])
    }

    /// (24) with a block for the pivot, solved on the side of the group or of the class, whichever
    /// is smaller. False if that cannot be factored.
    fn leave_out(
        &self,
        group: &[usize],
        (own, own_w): (&Range<usize>, &Block),
        solved: Option<&Matrix>,
        s: &mut Block,
        job: Job,
    ) -> Result<bool> {
        let across = |all: View| from_fn(group.len(), own.len(), |j, i| all[(i, group[j])]);
        let w = across(self.inverse.get(own.clone(), ..))?;
        let solved = solved.filter(|_| own.len() < group.len());
        let mut c =
            solved.map_or_else(|| across(s.v()), |all| owned(all.v().get(.., own.clone())))?;
        let (pivot, shift, side) = if solved.is_some() {
            let rest = owned(own_w.v())? - job.product(c.t(), w.v())?;
            (rest * self.delta, 1.0, c.v_mut().transpose_mut())
        } else {
            (self.block(group)? - job.product(w.v(), c.t())? * self.delta, 0.0, c.v_mut())
        };
        let Some(factor) = Cholesky::of(pivot.v(), shift, job)? else { return Ok(false) };
        factor.solve(side, job)?;
        for (j, &member) in group.iter().enumerate() {
            (0..own.len()).for_each(|i| s.v_mut()[(i, member)] = -c[(j, i)]);
        }
        Ok(true)
    }
}
