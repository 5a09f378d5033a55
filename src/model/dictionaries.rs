//! The dictionary pairs of all classes, and the residuals they give.

use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Dense, View, ViewMut, columns, columns_mut, dot, row_dots};

/// One class's matrices, each with a column for each atom.
pub struct Pair<M> {
    /// D
    pub synthesis: M,
    /// Pᵀ
    pub analysis: M,
    /// R with RᵀR = DᵀD, so that ‖Dc‖ costs no product of the full dimension.
    pub root: M,
}

/// The classes' pairs side by side. Under a kernel, D and Pᵀ are stored times C⁻ᵀ (22), so that
/// they act on k(landmarks, y) directly.
pub struct Dictionaries {
    pub dimension: usize,
    pub classes: usize,
    pub atoms: usize,
    /// The rows of each R.
    pub depth: usize,
    pub all: Pair<Block>,
}

impl Dictionaries {
    pub fn zeros([dimension, classes, atoms, depth]: [usize; 4], job: Job) -> Result<Self> {
        let block = |rows| Block::zeros(rows, classes.saturating_mul(atoms), job);
        let all =
            Pair { synthesis: block(dimension)?, analysis: block(dimension)?, root: block(depth)? };
        Ok(Self { dimension, classes, atoms, depth, all })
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

    /// r_k − ‖y‖² for each column y: ‖Rc‖² − 2 c·Dᵀy with c = Py (20).
    pub fn excess(&self, k: usize, y: View, job: Job) -> Result<Vec<f64>> {
        let pair = self.pair(k);
        // With a row for each sample, the product packs the few samples and not the dictionaries.
        let c = job.product(y.transpose(), pair.analysis)?;
        let w = job.product(y.transpose(), pair.synthesis)?;
        let z = job.product(c.v(), pair.root.transpose())?;
        Ok(row_dots(z.v(), z.v())
            .into_iter()
            .zip(row_dots(c.v(), w.v()))
            .map(|(zz, cw)| zz - 2.0 * cw)
            .collect())
    }

    /// `excess` for one sample, rounded the same way whichever samples it came with.
    pub fn excess_alone(&self, k: usize, y: &[f64]) -> f64 {
        let column =
            |all: &[f64], atom| dot(&all[(k * self.atoms + atom) * y.len()..][..y.len()], y);
        let (root, mut z, mut cross) = (self.pair(k).root, vec![0.0; self.depth], 0.0);
        for atom in 0..self.atoms {
            let c = column(&self.all.analysis, atom);
            cross += c * column(&self.all.synthesis, atom);
            z.iter_mut().zip(root.col(atom).iter()).for_each(|(z, r)| *z += r * c);
        }
        dot(&z, &z) - 2.0 * cross
    }
}
