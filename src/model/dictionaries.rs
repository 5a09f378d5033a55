//! The dictionary pairs of all classes, and the residuals they give.

use crate::data::Inputs;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, Cholesky, Dense, Matrix, View, ViewMut, column, columns, columns_mut};
use crate::linalg::{dot, owned, vectorized};
use dpl_eval::residual::add_code;
use std::ops::Range;

/// The fraction of ‖D‖ by which Q R may differ from D, when R has no inverse.
pub const DEFECT: f64 = 1e-6;
/// Classes with few atoms are multiplied together, to make about this many columns.
const WIDTH: usize = 192;

/// One class's matrices, each with a column for each atom.
pub struct Pair<M> {
    /// The synthesis dictionary D.
    pub synthesis: M,
    /// The analysis dictionary, transposed: Pᵀ.
    pub analysis: M,
    /// R with RᵀR = DᵀD, so that ‖Dc‖ costs no product of the full dimension.
    pub root: M,
}

/// The classes' pairs side by side. Under a kernel, D and Pᵀ are stored times C⁻ᵀ (25), so that
/// they act on κ(landmarks, y) directly.
pub struct Dictionaries {
    pub dimension: usize,
    pub classes: usize,
    pub atoms: usize,
    /// The rows of each R.
    pub depth: usize,
    pub all: Pair<Block>,
    /// Each class's offset (24), or none if they are all 0.
    pub offsets: Vec<f64>,
    /// A factor on what each class explains of a sample. Only files of format 3 have these.
    pub boosts: Vec<f64>,
}

impl Dictionaries {
    pub fn zeros([dimension, classes, atoms, depth]: [usize; 4], job: Job) -> Result<Self> {
        let block = |rows| Block::zeros(rows, classes.saturating_mul(atoms), job);
        let all =
            Pair { synthesis: block(dimension)?, analysis: block(dimension)?, root: block(depth)? };
        Ok(Self { dimension, classes, atoms, depth, all, offsets: Vec::new(), boosts: Vec::new() })
    }

    pub fn pair(&self, k: usize) -> Pair<View<'_>> {
        let part = |all, rows| columns(all, rows).subcols(k * self.atoms, self.atoms);
        Pair {
            synthesis: part(&self.all.synthesis, self.dimension),
            analysis: part(&self.all.analysis, self.dimension),
            root: part(&self.all.root, self.depth),
        }
    }

    pub fn pairs_mut(&mut self) -> impl Iterator<Item = Pair<ViewMut<'_>>> {
        fn parts(all: &mut [f64], rows: usize, atoms: usize) -> impl Iterator<Item = ViewMut<'_>> {
            all.chunks_mut(rows * atoms).map(move |part| columns_mut(part, rows))
        }
        parts(&mut self.all.synthesis, self.dimension, self.atoms)
            .zip(parts(&mut self.all.analysis, self.dimension, self.atoms))
            .zip(parts(&mut self.all.root, self.depth, self.atoms))
            .map(|((synthesis, analysis), root)| Pair { synthesis, analysis, root })
    }

    /// The residual (24) of class k, from its excess and the sample's squared length.
    pub fn residual(&self, k: usize, excess: f64, yy: f64) -> f64 {
        (yy + excess).max(0.0) + self.offsets.get(k).map_or(0.0, |offset| offset * yy)
    }

    fn boost(&self, k: usize) -> f64 {
        self.boosts.get(k).copied().unwrap_or(1.0)
    }

    /// A copy with other offsets.
    pub fn with_offsets(&self, offsets: Vec<f64>, job: Job) -> Result<Self> {
        let Pair { synthesis, analysis, root } = &self.all;
        let copy = |block: &Block| Block::copy(block.v(), job);
        let all =
            Pair { synthesis: copy(synthesis)?, analysis: copy(analysis)?, root: copy(root)? };
        Ok(Self { all, offsets, boosts: self.boosts.clone(), ..*self })
    }

    /// The first `count` atoms of each class. The atoms must be principal codes.
    pub fn truncated(&self, count: usize, job: Job) -> Result<Self> {
        let count = count.min(self.atoms);
        let mut first = Self::zeros([self.dimension, self.classes, count, count], job)?;
        for (k, mut out) in first.pairs_mut().enumerate() {
            let pair = self.pair(k);
            out.synthesis.copy_from(pair.synthesis.subcols(0, count));
            out.analysis.copy_from(pair.analysis.subcols(0, count));
            out.root.copy_from(pair.root.get(..count, ..count));
        }
        Ok(Self { offsets: self.offsets.clone(), ..first })
    }

    /// The factors Gᵀ and Q of class k, with G = R P and Q = D R⁺, so that Q G = D P and Q is
    /// orthonormal. Both are multiplied by the square root of the class's boost, so (22) needs no
    /// factor for it.
    pub fn factors(&self, k: usize, job: Job) -> Result<[Matrix; 2]> {
        let (Pair { synthesis, analysis, root }, boost) = (self.pair(k), self.boost(k).sqrt());
        let size = root.norm_l2().max(1e-140);
        let inverse = inverse_transposed(owned(root)? / size, job)? / size * boost;
        Ok([
            job.product(analysis, (owned(root)? * boost).t())?,
            job.product(synthesis, inverse.t())?,
        ])
    }

    /// The excess r − ‖y‖² of (22) for each column y: the classes of the first of the ascending
    /// `ranks`, then those of the next, and so on. A rank below the number of atoms stops the sum
    /// there, which gives the excess of a truncated model if the atoms are principal codes.
    pub fn excess(
        &self,
        classes: Range<usize>,
        ranks: &[usize],
        y: View,
        out: &mut [f64],
        job: Job,
    ) -> Result<()> {
        let (n, count, atoms) = (y.ncols(), classes.len(), self.atoms);
        let (together, nothing) = ((WIDTH / atoms).max(1), vec![0.0; n]);
        for first in classes.clone().step_by(together) {
            job.poll()?;
            let some = first..classes.end.min(first + together);
            // With a row for each sample, the product packs the few samples and not the dictionaries.
            let times = |all: &Block| {
                job.product(y.transpose(), all.v().subcols(first * atoms, some.len() * atoms))
            };
            let (c, w) = (times(&self.all.analysis)?, times(&self.all.synthesis)?);
            for k in some.clone() {
                let [c, w] = [&c, &w].map(|all| all.v().subcols((k - first) * atoms, atoms));
                let z = job.product(c, self.pair(k).root.transpose())?;
                let (mut excess, mut done, boost) = (nothing.clone(), 0, self.boost(k));
                for (r, rank) in ranks.iter().map(|&rank| rank.min(atoms)).enumerate() {
                    vectorized(
                        #[inline(always)]
                        || {
                            for j in done..rank {
                                let z = if j < self.depth { z.col(j) } else { &nothing };
                                add_code(&mut excess, z, column(c, j), column(w, j));
                            }
                        },
                    );
                    done = rank;
                    let out = out[r * count + k - classes.start..].iter_mut();
                    out.step_by(ranks.len() * count)
                        .zip(&excess)
                        .for_each(|(out, excess)| *out = boost * excess);
                }
            }
        }
        Ok(())
    }

    /// `excess`, turned into residuals.
    pub fn residuals(
        &self,
        classes: Range<usize>,
        ranks: &[usize],
        inputs: &Inputs,
        out: &mut [f64],
        job: Job,
    ) -> Result<()> {
        let each = ranks.len() * classes.len();
        self.excess(classes.clone(), ranks, columns(inputs.values, self.dimension), out, job)?;
        for (out, &yy) in out.chunks_mut(each).zip(&inputs.squared_lengths) {
            let entries = out.iter_mut().zip(classes.clone().cycle());
            entries.for_each(|(r, k)| *r = self.residual(k, *r, yy));
        }
        Ok(())
    }

    /// The excess of one class for one sample. A matrix product rounds a sample differently
    /// depending on which others it came with, and this does not.
    pub fn excess_alone(&self, k: usize, y: &[f64]) -> f64 {
        let Pair { synthesis, analysis, root } = self.pair(k);
        let times = |all| Vec::from_iter((0..self.atoms).map(|j| dot(column(all, j), y)));
        let (c, w, mut z) = (times(analysis), times(synthesis), vec![0.0; self.atoms]);
        for (j, c) in c.iter().enumerate() {
            z.iter_mut().zip(column(root, j)).for_each(|(z, r)| *z += r * c);
        }
        let mut excess = [0.0];
        (0..self.atoms).for_each(|j| add_code(&mut excess, &z[j..], &c[j..], &w[j..]));
        self.boost(k) * excess[0]
    }
}

/// (R Rᵀ + εI)⁻¹ R, for an R of unit norm.
fn inverse_transposed(mut root: Matrix, job: Job) -> Result<Matrix> {
    // Up to this many atoms nalgebra inverts R. It is slower, but needs next to no stack.
    const SMALL: usize = 400;
    let (n, square) = (root.nrows(), job.product(root.v(), root.t())?);
    if n <= SMALL {
        let factor = (square + Matrix::identity(n, n) * DEFECT.powi(2)).cholesky();
        factor.ok_or_else(Error::overflow)?.solve_mut(&mut root);
    } else {
        let factor = Cholesky::of(square.v(), DEFECT.powi(2), job)?;
        factor.ok_or_else(Error::overflow)?.solve(root.v_mut(), job)?;
    }
    Ok(root)
}
