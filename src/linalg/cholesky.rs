//! Cholesky factors, plain and rank-revealing, and solving with them.

use super::{Dense, Matrix, PANEL, Reborrow, ReborrowMut, View, ViewMut};
use super::{add_scatter, columns_mut, mirror, panel_width, scratch, zeros};
use crate::job::Job;
use crate::memory::{self, Slab};
use crate::{Error, Result};
use faer::linalg::cholesky::{llt, llt_pivoting};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Par, dyn_stack::MemStack};

/// Columns eliminated at a time. A matrix of under twice this is factored in one piece.
const BLOCK: usize = 384;

/// L with L Lᵀ = A. Only its lower triangle means anything.
pub struct Cholesky {
    values: Slab<f64>,
    n: usize,
}

impl Cholesky {
    /// Takes an n×n lower triangle that is already a factor.
    pub fn from_lower(values: Slab<f64>, n: usize) -> Self {
        Self { values, n }
    }

    /// Factors A + shift·I, given A's lower triangle. `None` if a pivot is lost in rounding.
    pub fn new(mut values: Slab<f64>, n: usize, shift: f64, job: Job) -> Result<Option<Self>> {
        values.iter_mut().step_by(n + 1).for_each(|diagonal| *diagonal += shift);
        let diagonal = memory::collect(values.iter().step_by(n + 1).copied())?;
        let mut buffer = scratch(llt::factor::cholesky_in_place_scratch::<f64>(
            n,
            Par::Seq,
            Default::default(),
        ))?;

        let mut rest = ViewMut::from_column_major_slice_mut(&mut values, n, n);
        while rest.nrows() > 0 {
            let left = rest.nrows();
            let width = if left < 2 * BLOCK { left } else { BLOCK };
            let (mut head, _, mut below, mut tail) = rest.split_at_mut(width, width);
            let stack = MemStack::new(&mut buffer);
            if llt::factor::cholesky_in_place(
                head.rb_mut(),
                Default::default(),
                Par::Seq,
                stack,
                Default::default(),
            )
            .is_err()
            {
                return Ok(None);
            }
            let done = |left: usize| 1.0 - (left as f64 / n as f64).powi(3);
            let (job, head) = (job.part(done(left), done(left - width)), head.rb());
            let flops = (left - width) as f64 * (width * width) as f64;
            job.part(0.0, 0.0).map(
                flops,
                panels(below.rb_mut().transpose_mut()),
                |(_, panel), _| {
                    solve_lower_triangular_in_place(head, panel, Par::Seq);
                    Ok(())
                },
            )?;
            add_scatter(tail.rb_mut(), -1.0, below.rb(), job)?;
            rest = tail;
        }
        let noise = 4.0 * (n as f64).sqrt() * f64::EPSILON;
        let sound = values.iter().step_by(n + 1).zip(diagonal).all(|(l, a)| l * l > noise * a);
        Ok(sound.then_some(Self { values, n }))
    }

    /// Factors a copy of `a` + shift·I.
    pub fn of(a: View, shift: f64, job: Job) -> Result<Option<Self>> {
        let n = a.nrows();
        let mut values = Slab::new(n, n)?;
        ViewMut::from_column_major_slice_mut(&mut values, n, n).copy_from(a);
        Self::new(values, n, shift, job)
    }

    pub fn lower(&self) -> View<'_> {
        View::from_column_major_slice(&self.values, self.n, self.n)
    }

    /// x ← L⁻¹x
    pub fn forward(&self, x: ViewMut) {
        solve_lower_triangular_in_place(self.lower(), x, Par::Seq);
    }

    /// x ← L⁻ᵀx
    pub fn backward(&self, x: ViewMut) {
        solve_upper_triangular_in_place(self.lower().transpose(), x, Par::Seq);
    }

    /// x ← A⁻¹x
    pub fn solve(&self, mut x: ViewMut) {
        self.forward(x.rb_mut());
        self.backward(x);
    }

    /// Applies `steps`, each `forward` or `backward`, to many columns.
    pub fn apply(&self, steps: &[fn(&Self, ViewMut)], x: ViewMut, job: Job) -> Result<()> {
        let flops = (self.n as f64).powi(2) * (x.ncols() * steps.len()) as f64;
        job.map(flops, panels(x), |(_, mut panel), job| {
            steps.iter().try_for_each(|step| job.poll().map(|()| step(self, panel.rb_mut())))
        })?;
        Ok(())
    }

    /// A⁻¹. Its part below any point of the diagonal needs only L's part below that point.
    pub fn inverse(&self, job: Job) -> Result<Slab<f64>> {
        let (n, mut inverse) = (self.n, Slab::new(self.n, self.n)?);
        job.map(
            (n as f64).powi(3),
            panels(columns_mut(&mut inverse, n.max(1))),
            |(j, panel), job| {
                let (l, mut panel) = (self.lower().get(j.., j..), panel.subrows_mut(j, n - j));
                (0..panel.ncols()).for_each(|i| panel[(i, i)] = 1.0);
                solve_lower_triangular_in_place(l, panel.rb_mut(), Par::Seq);
                job.poll()?;
                solve_upper_triangular_in_place(l.transpose(), panel, Par::Seq);
                Ok(())
            },
        )?;
        mirror(columns_mut(&mut inverse, n.max(1)));
        Ok(inverse)
    }
}

/// Cuts a matrix into panels of columns, each with the index of its first.
fn panels(mut rest: ViewMut<'_>) -> Vec<(usize, ViewMut<'_>)> {
    let (count, mut panels) = (rest.ncols(), Vec::new());
    let width = panel_width(count, PANEL);
    for j in (0..count).step_by(width) {
        let panel;
        (panel, rest) = rest.split_at_col_mut(width.min(count - j));
        panels.push((j, panel));
    }
    panels
}

/// A positive semidefinite A as R Rᵀ, with as many columns in R as A has rank.
pub struct Pivoted {
    /// R. Its rows `pivots` form a lower triangle.
    pub root: Matrix,
    pub pivots: Vec<usize>,
}

impl Pivoted {
    /// Reads A's lower triangle. The rank ends at the first pivot that is not above `noise`.
    pub fn new(mut a: Matrix, noise: f64) -> Result<Self> {
        use llt_pivoting::factor::{cholesky_in_place, cholesky_in_place_scratch};
        let n = a.nrows();
        let (mut pivots, mut position) = (memory::zeroed::<usize>(n)?, memory::zeroed(n)?);
        let mut rank = 0;
        if (0..n).any(|i| a[(i, i)] > noise.max(1e-290)) {
            let mut buffer =
                scratch(cholesky_in_place_scratch::<usize, f64>(n, Par::Seq, Default::default()))?;
            let stack = MemStack::new(&mut buffer);
            let (info, _) = cholesky_in_place(
                a.v_mut(),
                &mut pivots,
                &mut position,
                Par::Seq,
                stack,
                Default::default(),
            )
            .map_err(|_| Error::overflow())?;
            rank = (0..info.rank).take_while(|&j| a[(j, j)].powi(2) > noise).count();
        }
        let mut root = zeros(n, rank)?;
        for j in 0..rank {
            (j..n).for_each(|i| root[(pivots[i], j)] = a[(i, j)]);
        }
        pivots.truncate(rank);
        Ok(Self { root, pivots })
    }

    /// The Cholesky factor of A's rows and columns `pivots`.
    pub fn leading(&self) -> Result<Cholesky> {
        let n = self.pivots.len();
        let mut values = Slab::new(n, n)?;
        for (j, column) in values.chunks_mut(n.max(1)).enumerate() {
            (j..n).for_each(|i| column[i] = self.root[(self.pivots[i], j)]);
        }
        Ok(Cholesky { values, n })
    }
}
