//! Bounds on residuals, from products in single precision.

use super::dictionaries::{Dictionaries, Pair};
use crate::data::Inputs;
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::linalg::{Block, Cholesky, Dense, View, claim_workspace, columns, columns_mut, dot};
use crate::linalg::{
    Matrix, column, multiply, multiply_widened, owned, row_dots, vectorized, wide_dot, zeros,
};

/// The samples in one product. What they give stays in cache until it has been summed.
const BATCH: usize = 192;
/// The part of ‖D‖ by which Q R may differ from D, when R has no inverse.
const DEFECT: f64 = 1e-6;
/// Bounds that are uncertain by this part of ‖y‖ rule out nothing.
const BLUNT: f64 = 0.1;
/// Up to this many atoms R is inverted by nalgebra, which is slower but needs next to no stack.
const SMALL: usize = 400;

/// Each class's D P as Q G, with G = R P and Q = D R⁺. Each is kept divided by its norm, so that
/// f32 cannot overflow.
pub struct Screen {
    pub depth: usize,
    /// Gᵀ, and Q, for all classes.
    pub factors: [Block<f32>; 2],
    /// ‖G‖, ‖Q‖ and ‖D‖‖P‖. The last is 0 where there is no D and P to differ from.
    pub norms: Vec<[f64; 3]>,
}

/// Samples at unit length in f32.
pub struct Narrowed {
    values: Block<f32>,
    units: Vec<f64>,
}

/// The worst that f32 can do to a product, relative to its operands' norms.
fn rounding(dimension: usize, depth: usize) -> f64 {
    (dimension + depth + 4) as f64 * f64::from(f32::EPSILON)
}

/// Writes `values` at unit length in f32, and returns their length.
fn narrow(values: &[f64], out: &mut [f32]) -> f64 {
    let length = dot(values, values).sqrt();
    let factor = 1.0 / length.max(1e-140);
    // Tiny values would be slow subnormals, and are far inside the rounding allowance.
    let round = |value: f64| if value.abs() < 1e-15 { 0.0 } else { value as f32 };
    vectorized(
        #[inline(always)]
        || out.iter_mut().zip(values).for_each(|(out, value)| *out = round(value * factor)),
    );
    length.max(1e-140)
}

/// `narrow` for a matrix that will be all there is. Each entry takes up the rounding error of the
/// last, so that errors cancel against what a sample's entries have in common.
fn narrow_evenly(values: &Matrix, out: &mut [f32]) -> f64 {
    let length = values.norm().max(1e-140);
    for (column, out) in
        values.as_slice().chunks(values.nrows()).zip(out.chunks_mut(values.nrows()))
    {
        column.iter().zip(out).fold(0.0, |carried, (value, out)| {
            let wanted = value / length + carried;
            *out = if wanted.abs() < 1e-15 { 0.0 } else { wanted as f32 };
            wanted - f64::from(*out)
        });
    }
    length
}

/// (R Rᵀ + εI)⁻¹ R, for an R of unit norm.
fn inverse_transposed(mut root: Matrix, job: Job) -> Result<Matrix> {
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

impl Narrowed {
    pub fn new(inputs: &Inputs, job: Job) -> Result<Self> {
        let count = inputs.squared_lengths.len();
        let mut values = Block::zeros(inputs.values.len() / count, count, job)?;
        let (p, samples) = (values.rows, inputs.values.chunks(values.rows));
        let units = samples.zip(values.chunks_mut(p)).map(|(y, out)| narrow(y, out)).collect();
        Ok(Self { values, units })
    }
}

impl Screen {
    /// `shared` lets it start threads.
    pub fn of(dictionaries: &Dictionaries, shared: bool, job: Job) -> Result<Self> {
        Self::rounded(dictionaries, |values, out| narrow(values.as_slice(), out), shared, job)
    }

    /// Whether samples are so long that the screen would be blunt for all. ‖G‖² is about its rank.
    pub fn is_futile(&Dictionaries { dimension, depth, .. }: &Dictionaries) -> bool {
        (depth as f64).sqrt() * rounding(dimension, depth) > BLUNT
    }

    /// The screen that is a compact model.
    pub fn to_keep(dictionaries: &Dictionaries, job: Job) -> Result<Self> {
        let mut screen = Self::rounded(dictionaries, narrow_evenly, true, job)?;
        screen.norms.iter_mut().for_each(|norms| norms[2] = 0.0);
        Ok(screen)
    }

    fn rounded(
        dictionaries: &Dictionaries,
        narrow: fn(&Matrix, &mut [f32]) -> f64,
        shared: bool,
        job: Job,
    ) -> Result<Self> {
        let &Dictionaries { dimension, classes, atoms, depth, .. } = dictionaries;
        claim_workspace()?;
        let [g, q] = [(); 2].map(|()| Block::zeros(dimension, classes * depth, job));
        let (mut g, mut q, each) = (g?, q?, dimension * depth);
        let flops = if shared { 4.0 * (g.len() * atoms) as f64 } else { 0.0 };
        let norms = job.map(
            flops,
            g.chunks_mut(each).zip(q.chunks_mut(each)).zip(0..),
            |((g, q), k), job| {
                let Pair { synthesis, analysis, root } = dictionaries.pair(k);
                let size = root.norm_l2().max(1e-140);
                let inverse = inverse_transposed(owned(root)? / size, job)?;
                let g = narrow(&job.product(analysis, root.transpose())?, g);
                let q = narrow(&job.product(synthesis, (inverse / size).t())?, q);
                Ok([g, q, synthesis.norm_l2() * analysis.norm_l2()])
            },
        )?;
        Ok(Self { depth, factors: [g, q], norms })
    }

    fn of_class(&self, k: usize) -> [View<'_, f32>; 2] {
        self.factors
            .each_ref()
            .map(|all| columns(all, all.rows).subcols(k * self.depth, self.depth))
    }

    /// r_k − ‖y‖² for each column y, in double precision: ‖z‖² − 2 z·Qᵀy with z = G y (20).
    pub fn wide_excess(&self, k: usize, y: View) -> Result<Vec<f64>> {
        let [z, w] = self.of_class(k).map(|own| {
            let mut out = zeros(y.ncols(), self.depth)?;
            multiply_widened(out.v_mut().transpose_mut(), own, y).map(|()| out)
        });
        let (z, w, [g, q, _]) = (z?, w?, self.norms[k]);
        let dots = row_dots(z.v(), z.v()).into_iter().zip(row_dots(z.v(), w.v()));
        Ok(dots.map(|(zz, zw)| g * (g * zz - 2.0 * q * zw)).collect())
    }

    pub fn wide_excess_alone(&self, k: usize, y: &[f64]) -> f64 {
        let term = |j| {
            let [z, w] =
                [0, 1].map(|i| self.norms[k][i] * wide_dot(column(self.of_class(k)[i], j), y));
            z * (z - 2.0 * w)
        };
        (0..self.depth).map(term).sum()
    }

    fn rounding(&self) -> f64 {
        rounding(self.factors[0].rows, self.depth)
    }

    /// Whether the allowance for rounding would swamp the bounds, as under a wide kernel.
    pub fn is_blunt(&self, inputs: &Inputs, y: &Narrowed) -> bool {
        let norm = self.norms.iter().map(|norms| norms[0]).sum::<f64>() / self.norms.len() as f64;
        let mut samples = y.units.iter().zip(&inputs.squared_lengths);
        samples.all(|(unit, yy)| norm * unit * self.rounding() > BLUNT * yy.sqrt())
    }

    /// For each sample and class, a number that r_k is not below: (‖y‖ − ‖G y‖)² of (21).
    pub fn floors(&self, inputs: &Inputs, y: &Narrowed, job: Job) -> Result<Vec<f64>> {
        let (g, classes, rounding) = (&self.factors[0], self.norms.len(), self.rounding());
        let mut scratch = Block::<f32>::zeros(g.columns, y.units.len().min(BATCH), job)?;
        let mut floors = memory::zeroed(y.units.len() * classes)?;
        let lengths: Vec<f64> = inputs.squared_lengths.iter().map(|yy| yy.sqrt()).collect();
        for (batch, floors) in floors.chunks_mut(BATCH * classes).enumerate() {
            let (first, n) = (batch * BATCH, floors.len() / classes);
            let (z, samples) =
                (&mut scratch[..g.columns * n], columns(&y.values, g.rows).subcols(first, n));
            // With a row for each sample, the product packs the samples and not the model.
            multiply(columns_mut(z, n), samples.transpose(), columns(g, g.rows));
            for (k, z) in z.chunks(self.depth * n).enumerate() {
                for (i, square) in row_dots(columns(z, n), columns(z, n)).into_iter().enumerate() {
                    let unit = self.norms[k][0] * y.units[first + i];
                    let distance = (lengths[first + i] - unit * f64::from(square.sqrt())).abs();
                    floors[i * classes + k] = (distance - unit * rounding).max(0.0).powi(2);
                }
            }
        }
        Ok(floors)
    }

    /// For each chosen sample, r_k − ‖y‖² by (20), and the most that this can be wrong by.
    pub fn excess(&self, k: usize, y: &Narrowed, chosen: &[usize]) -> Result<Vec<(f64, f64)>> {
        let (p, n, [g, q, size]) = (y.values.rows, chosen.len(), self.norms[k]);
        let mut samples = Vec::new();
        memory::reserve(&mut samples, p * n)?;
        chosen.iter().for_each(|&i| samples.extend_from_slice(&y.values[i * p..][..p]));
        let [z, w] = self.of_class(k).map(|own| {
            let mut out = vec![0.0; n * self.depth];
            multiply(columns_mut(&mut out, n), columns(&samples, p).transpose(), own);
            out
        });
        let (dots, off) = (
            [(&z, &z), (&z, &w), (&w, &w)].map(|(a, b)| row_dots(columns(a, n), columns(b, n))),
            self.rounding(),
        );
        let estimate = |(j, &i): (usize, &usize)| {
            let ([zz, zw, ww], unit) =
                (dots.each_ref().map(|dots| f64::from(dots[j])), y.units[i].powi(2));
            let (z, w) = (zz.sqrt() + off, ww.sqrt() + off);
            let error = 4.0 * off * g * (g * z + q * (z + w)) + 2.0 * DEFECT * size;
            (unit * g * (g * zz - 2.0 * q * zw), unit * error)
        };
        Ok(chosen.iter().enumerate().map(estimate).collect())
    }
}
