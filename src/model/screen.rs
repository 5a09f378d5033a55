//! A cheap lower bound on every residual, from one single-precision product.

use super::Dictionaries;
use crate::Result;
use crate::data::Inputs;
use crate::linalg::{View, columns, columns_mut, dot, multiply, product, vectorized};
use crate::memory::{self, Slab};

pub struct Screen {
    dimension: usize,
    depth: usize,
    /// (R_k P_k)ᵀ for all classes, each divided by its norm so that f32 cannot overflow.
    directions: Slab<f32>,
    /// ‖R_k P_k‖_F
    norms: Vec<f64>,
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

/// One class's part of a screen.
pub struct Slot<'a>(&'a mut [f32], &'a mut f64);

impl Slot<'_> {
    pub fn fill(self, analysis: View, root: View) -> Result<()> {
        *self.1 = narrow(product(analysis, root.transpose())?.as_slice(), self.0);
        Ok(())
    }
}

impl Screen {
    /// An empty screen, for whoever makes the dictionaries to fill while they are in cache.
    pub fn zeros(dictionaries: &Dictionaries) -> Result<Self> {
        let &Dictionaries { dimension, classes, depth, .. } = dictionaries;
        let (directions, norms) =
            (Slab::new(dimension, classes * depth)?, memory::zeroed(classes)?);
        Ok(Self { dimension, depth, directions, norms })
    }

    pub fn slots(&mut self) -> impl Iterator<Item = Slot<'_>> {
        let parts = self.directions.chunks_mut(self.dimension * self.depth);
        parts.zip(&mut self.norms).map(|(directions, norm)| Slot(directions, norm))
    }

    pub fn of(dictionaries: &Dictionaries) -> Result<Self> {
        let mut screen = Self::zeros(dictionaries)?;
        for (k, slot) in screen.slots().enumerate() {
            let pair = dictionaries.pair(k);
            slot.fill(pair.analysis, pair.root)?;
        }
        Ok(screen)
    }

    /// For each sample and class, a number that r_k is not below: (‖y‖ − ‖R P y‖)² of (21),
    /// after allowing for the worst that f32 can do.
    pub fn bounds(&self, inputs: &Inputs) -> Result<Vec<f64>> {
        let (p, count, rows) =
            (self.dimension, inputs.squared_lengths.len(), self.norms.len() * self.depth);
        let mut scratch = Slab::<f32>::new(p + rows, count)?;
        let (y, z) = scratch.split_at_mut(p * count);
        let lengths: Vec<f64> =
            inputs.values.chunks(p).zip(y.chunks_mut(p)).map(|(y, out)| narrow(y, out)).collect();
        multiply(columns_mut(z, rows), columns(&self.directions, p).transpose(), columns(y, p));

        let rounding = (p + self.depth + 4) as f64 * f64::from(f32::EPSILON);
        let mut bounds = memory::zeroed(count * self.norms.len())?;
        for (i, (bounds, z)) in bounds.chunks_mut(self.norms.len()).zip(z.chunks(rows)).enumerate()
        {
            let length = inputs.squared_lengths[i].sqrt();
            for ((bound, z), norm) in bounds.iter_mut().zip(z.chunks(self.depth)).zip(&self.norms) {
                let unit = norm * lengths[i];
                let distance = (length - unit * f64::from(squared_length(z).sqrt())).abs();
                *bound = (distance - unit * rounding).max(0.0).powi(2);
            }
        }
        Ok(bounds)
    }
}

fn squared_length(z: &[f32]) -> f32 {
    let (groups, rest) = z.as_chunks::<4>();
    let sums = groups
        .iter()
        .fold([0.0; 4], |sums, z| std::array::from_fn(|lane| sums[lane] + z[lane] * z[lane]));
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest.iter().map(|z| z * z).sum::<f32>()
}
