//! The dictionary pairs of all classes, and the residuals they give.

use crate::Result;
use crate::linalg::{Dense, View, ViewMut, columns, columns_mut, dot, product, row_dots};
use crate::memory::Slab;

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
    pub all: Pair<Slab<f64>>,
}

impl Dictionaries {
    pub fn zeros(dimension: usize, classes: usize, atoms: usize, depth: usize) -> Result<Self> {
        let slab = |rows| Slab::new(rows, classes.saturating_mul(atoms));
        let all =
            Pair { synthesis: slab(dimension)?, analysis: slab(dimension)?, root: slab(depth)? };
        Ok(Self { dimension, classes, atoms, depth, all })
    }

    /// The most f64 values that a model of this size holds, with its screen.
    pub fn footprint(dimension: usize, classes: usize, atoms: usize) -> f64 {
        let (p, m, depth) = (dimension as f64, atoms as f64, atoms.min(dimension) as f64);
        classes as f64 * (2.0 * p * m + depth * m + 0.5 * p * depth)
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
    pub fn excess(&self, k: usize, y: View) -> Result<Vec<f64>> {
        let pair = self.pair(k);
        // With a row for each sample, the product packs the few samples and not the dictionaries.
        let c = product(y.transpose(), pair.analysis)?;
        let w = product(y.transpose(), pair.synthesis)?;
        let z = product(c.v(), pair.root.transpose())?;
        Ok(row_dots(&z, &z)
            .into_iter()
            .zip(row_dots(&c, &w))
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
