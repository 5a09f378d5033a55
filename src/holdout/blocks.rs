//! Leaving blocks of samples out of the closed form: the solve in equation (31).

use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Cholesky, Dense, Matrix, View, column, dot, from_fn, owned};
use std::ops::Range;

/// A block of up to this many samples is solved in place, since calls would cost more than the
/// work.
const SMALL: usize = 8;

/// The samples that are left out together.
pub struct Blocks<'a> {
    /// The members of each block, as positions among the held-out ones.
    all: &'a [Vec<usize>],
    /// Each held-out member's position among all the members.
    at: &'a [usize],
    pub delta: f64,
    /// W_bb for each block b. If the block is larger than some class, also its inverse, which all
    /// such classes share.
    squares: Vec<(Matrix, Option<Block>)>,
}

impl<'a> Blocks<'a> {
    /// `square` gives W_bb, and `smallest` is the size of the smallest class.
    pub fn new(
        (at, all): (&'a [usize], &'a [Vec<usize>]),
        (delta, smallest): (f64, usize),
        square: impl Fn(&[usize], Job) -> Result<Matrix> + Sync,
        job: Job,
    ) -> Result<Self> {
        let flops = all.iter().map(|block| (block.len() as f64).powi(3)).sum();
        let squares = job.map(flops, all, |block, job| {
            let square = square(block, job)?;
            let shared = block.len() > SMALL.max(smallest);
            let factor = if shared { Cholesky::of(square.v(), 0.0, job)? } else { None };
            Ok((square, factor.map(|factor| factor.inverse(job)).transpose()?))
        })?;
        Ok(Self { all, at, delta, squares })
    }

    /// Turns one class's S into its coefficients c, with each column's block left out. `own` is the
    /// class's range of members, `w` its rows of W, and `own_w` its W_kk. Returns false if a pivot
    /// cannot be factored.
    pub fn leave_out(
        &self,
        (own, w, own_w): (&Range<usize>, View, &Block),
        s: &mut Block,
        job: Job,
    ) -> Result<bool> {
        for (block, (square, inverse)) in self.all.iter().zip(&self.squares) {
            let inside = block.iter().map(|&j| self.at[j]).filter(|row| own.contains(row));
            let factored = match block.len() {
                // Nothing is left of the class, so it has no coefficients to find.
                _ if inside.clone().count() == own.len() => true,
                1 => self.eliminate::<1>(block, square, w, s),
                ..=SMALL => self.eliminate::<SMALL>(block, square, w, s),
                _ => self.solve(block, (square, inverse.as_ref()), (w, own_w), s, job)?,
            };
            if !factored {
                return Ok(false);
            }
            for row in inside {
                block.iter().for_each(|&j| s[j * own.len() + row - own.start] = 0.0);
            }
        }
        Ok(true)
    }

    /// (31) for a block of at most N samples, by Gauss-Jordan elimination on the columns of S.
    fn eliminate<const N: usize>(
        &self,
        block: &[usize],
        square: &Matrix,
        w: View,
        s: &mut Block,
    ) -> bool {
        let (rows, size, mut pivot) = (s.rows, block.len(), [[0.0; N]; N]);
        for (a, b) in (0..size).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            pivot[a][b] = square[(a, b)] - self.delta * dot(column(w, block[a]), s.col(block[b]));
            pivot[b][a] = pivot[a][b];
        }
        for a in 0..size {
            for b in (0..size).filter(|&b| b != a) {
                let factor = pivot[b][a] / pivot[a][a];
                (a..size).for_each(|i| pivot[b][i] -= factor * pivot[a][i]);
                let (all, from, to) = (&mut s[..], block[a] * rows, block[b] * rows);
                (0..rows).for_each(|i| all[to + i] -= factor * all[from + i]);
            }
        }
        for (a, &j) in block.iter().enumerate() {
            let factor = -pivot[a][a].recip();
            s[j * rows..][..rows].iter_mut().for_each(|entry| *entry *= factor);
        }
        (0..size).all(|a| pivot[a][a] > 0.0)
    }

    /// (31) for a large block. The system has the size of the block or of the class, whichever is
    /// smaller.
    fn solve(
        &self,
        block: &[usize],
        (square, inverse): (&Matrix, Option<&Block>),
        (w, own_w): (View, &Block),
        s: &mut Block,
        job: Job,
    ) -> Result<bool> {
        let rows = s.rows;
        let across = |all: View| from_fn(block.len(), rows, |j, i| all[(i, block[j])]);
        let (w, inverse) = (across(w)?, inverse.filter(|_| rows < block.len()));
        let mut c =
            inverse.map_or_else(|| across(s.v()), |inverse| job.product(inverse.v(), w.v()))?;
        let (pivot, shift, side) = if inverse.is_some() {
            let rest = owned(own_w.v())? - job.product(c.t(), w.v())?;
            (rest * self.delta, 1.0, c.v_mut().transpose_mut())
        } else {
            (square - job.product(w.v(), c.t())? * self.delta, 0.0, c.v_mut())
        };
        let Some(factor) = Cholesky::of(pivot.v(), shift, job)? else { return Ok(false) };
        factor.solve(side, job)?;
        for (j, &member) in block.iter().enumerate() {
            let out = &mut s[member * rows..][..rows];
            out.iter_mut().enumerate().for_each(|(i, out)| *out = -c[(j, i)]);
        }
        Ok(true)
    }
}
