//! Leaving a block of samples out of the closed form: the solve in equation (31).

use crate::algebra::{Algebra, Dense, View};

/// A block of up to this many samples may be solved in place.
const SMALL: usize = 8;

/// Samples that are left out together.
pub struct Block<'a, M> {
    /// Their positions among the held-out samples.
    pub(crate) members: &'a [usize],
    /// W_bb
    square: M,
    /// Its inverse, if the block is larger than some class. All such classes share it.
    inverse: Option<M>,
}

impl<'a, M: Dense> Block<'a, M> {
    /// `square` is W_bb, and `smallest` is the size of the smallest class.
    pub fn new<A: Algebra<Matrix = M>>(
        members: &'a [usize],
        square: M,
        smallest: usize,
        algebra: A,
    ) -> Result<Self, A::Error> {
        let shared = members.len() > SMALL.max(smallest);
        let inverse =
            if shared { algebra.inverse(algebra.copy(square.view())?, 0.0)? } else { None };
        Ok(Self { members, square, inverse })
    }

    /// Turns the block's columns of one class's S into its coefficients c. `w` is the class's rows
    /// of W, and `own_w` its W_kk. Returns false if a pivot cannot be factored.
    pub(crate) fn leave_out<A: Algebra<Matrix = M>>(
        &self,
        (delta, w, own_w): (f64, View, View),
        s: &mut M,
        algebra: A,
    ) -> Result<bool, A::Error> {
        match self.members.len() {
            1 if A::SLOW_TO_START => Ok(self.eliminate::<1>(delta, w, s, algebra)),
            ..=SMALL if A::SLOW_TO_START => Ok(self.eliminate::<SMALL>(delta, w, s, algebra)),
            _ => self.solve((delta, w, own_w), s, algebra),
        }
    }

    /// (31) for a block of at most N samples, by Gauss-Jordan elimination on the columns of S.
    fn eliminate<const N: usize>(
        &self,
        delta: f64,
        w: View,
        s: &mut M,
        algebra: impl Algebra,
    ) -> bool {
        let (block, square, rows) = (self.members, self.square.view(), w.rows());
        let (size, mut pivot, s) = (block.len().min(N), [[0.0; N]; N], &mut s[..]);
        for a in 0..size {
            for b in 0..a + 1 {
                let product = algebra.dot(w.column(block[a]), &s[block[b] * rows..][..rows]);
                pivot[a][b] = square.at(a, b) - delta * product;
                pivot[b][a] = pivot[a][b];
            }
        }
        for a in 0..size {
            for b in (0..size).filter(|&b| b != a) {
                let factor = pivot[b][a] / pivot[a][a];
                (a..size).for_each(|i| pivot[b][i] -= factor * pivot[a][i]);
                let (from, to) = (block[a] * rows, block[b] * rows);
                (0..rows).for_each(|i| s[to + i] -= factor * s[from + i]);
            }
        }
        for a in 0..size {
            let factor = -pivot[a][a].recip();
            s[block[a] * rows..][..rows].iter_mut().for_each(|entry| *entry *= factor);
        }
        (0..size).all(|a| pivot[a][a] > 0.0)
    }

    /// (31) for a large block. The system has the size of the block or of the class, whichever is
    /// smaller.
    fn solve<A: Algebra<Matrix = M>>(
        &self,
        (delta, w, own_w): (f64, View, View),
        s: &mut M,
        algebra: A,
    ) -> Result<bool, A::Error> {
        let inverse = self.inverse.as_ref().filter(|_| w.rows() < self.members.len());
        let w = algebra.picked(w, self.members)?;
        // Either pivot is `times` · `base` − δ · `left` · `right`, plus `shift` · I.
        let solved = |base: View, times: f64, shift, [left, right]: [View; 2], side: View| {
            let mut pivot = algebra.product(left, right)?;
            for j in 0..base.columns() {
                let entries = pivot.column_mut(j).iter_mut().zip(base.column(j));
                entries.for_each(|(entry, base)| *entry = times * base - delta * *entry);
            }
            algebra.solve(pivot, shift, algebra.copy(side)?)
        };
        let c = if let Some(inverse) = inverse {
            let side = algebra.product(w.view(), inverse.view())?;
            solved(own_w, delta, 1.0, [side.view(), w.view().t()], side.view())?
        } else {
            let side = algebra.picked(s.view(), self.members)?;
            solved(self.square.view(), 1.0, 0.0, [w.view().t(), side.view()], side.view().t())?
        };
        let Some(c) = c else { return Ok(false) };
        let c = View { transposed: inverse.is_none(), ..c.view() };
        for (j, &member) in self.members.iter().enumerate() {
            s.column_mut(member).iter_mut().zip(0..).for_each(|(out, i)| *out = -c.at(i, j));
        }
        Ok(true)
    }
}
