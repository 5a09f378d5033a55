//! The residual (22), written once for every kind of model.
//!
//! A class's residual is ‖y‖² plus an *excess*, which is negative for a class that explains some
//! of the sample y. The excess is a sum over the class's codes, of terms that need only products
//! of y with stored rows. How those rows are stored, and so how the products are found, is the
//! only thing in which the kinds of model differ.

use crate::error::{Result, zeroed};
use alloc::vec::Vec;
use core::ops::{Add, Mul, Range, Sub};

/// A floating-point type that residuals are summed in.
pub trait Real:
    bytemuck::Pod
    + PartialOrd
    + From<f32>
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
{
}

impl Real for f32 {}
impl Real for f64 {}

/// Adds one code's term of (22), z² − 2 c w, to the excess of each sample.
///
/// A full model has c = P y, z = R c and w = Dᵀy. A small one has c = z = G y and w = Qᵀy.
#[inline(always)]
pub fn add_code<T: Real>(excess: &mut [T], z: &[T], c: &[T], w: &[T]) {
    for (((excess, &z), &c), &w) in excess.iter_mut().zip(z).zip(c).zip(w) {
        *excess = *excess + (z * z - (c + c) * w);
    }
}

/// Which of a small model's two matrices is meant. Each has a row for every code of every class.
#[derive(Clone, Copy)]
pub enum Factor {
    /// G, which gives the codes z.
    Filters,
    /// Qᵀ, which gives the projections w.
    Bases,
}

/// Up to N mapped samples, scaled to unit length, that can be multiplied by a model's rows.
pub(crate) trait Products<const N: usize> {
    type Number: Real;

    /// Takes the next samples, and κ(y, y) of each.
    fn load(&mut self, mapped: &[f64], squared_lengths: &[f64]) -> Result<()>;

    /// The products of all the samples with the rows from `first` on.
    fn of_all(&mut self, factor: Factor, first: usize, out: &mut [[Self::Number; N]]);

    /// The same for one of the samples, with the same rounding.
    fn of_one(&mut self, factor: Factor, first: usize, sample: usize, out: &mut [Self::Number]);

    /// For each sample, a length that no class's w exceeds. It would be 1 if nothing were rounded.
    fn reach(&self) -> [Self::Number; N];
}

/// The classes whose rows are multiplied in one go. Their products stay in the fastest cache, and
/// their rows are a multiple of the four that the kernels take at a time.
pub(crate) fn classes_together(codes: usize) -> usize {
    if codes > 32 { 1 } else { (32 / codes).next_multiple_of(4) }
}

/// Finds the residuals of a small model, N samples at a time.
pub(crate) struct Evaluator<'a, const N: usize, P: Products<N>> {
    pub products: P,
    codes: usize,
    /// Each class's offset (24), or none.
    offsets: &'a [f64],
    /// The codes of the classes that are multiplied together, or of all for `classify`.
    z: Vec<[P::Number; N]>,
    w: Vec<[P::Number; N]>,
    /// For `classify`: each class's ‖z‖².
    squares: Vec<[P::Number; N]>,
}

/// A residual (24), from the excess of the sample at unit length.
#[inline(always)]
fn residual(excess: impl Real, offset: f64, squared_length: f64) -> f64 {
    (squared_length + squared_length * excess.into()).max(0.0) + squared_length * offset
}

impl<'a, const N: usize, P: Products<N>> Evaluator<'a, N, P> {
    /// `classes` is how many `classify` chooses from, or 0 if only residuals are wanted.
    pub fn new(products: P, codes: usize, classes: usize, offsets: &'a [f64]) -> Result<Self> {
        let rows = classes_together(codes) * codes;
        let (z, w) = (zeroed(rows.max(classes * codes))?, zeroed(rows)?);
        Ok(Self { products, codes, offsets, z, w, squares: zeroed(classes)? })
    }

    /// The residuals of the loaded samples for some classes, sample after sample.
    #[inline(always)]
    pub fn residuals(&mut self, classes: Range<usize>, squared_lengths: &[f64], out: &mut [f64]) {
        let (codes, count, together) = (self.codes, classes.len(), classes_together(self.codes));
        for done in (0..count).step_by(together) {
            let (first, rows) =
                ((classes.start + done) * codes, together.min(count - done) * codes);
            let (z, w) = (&mut self.z[..rows], &mut self.w[..rows]);
            self.products.of_all(Factor::Filters, first, z);
            self.products.of_all(Factor::Bases, first, w);
            for (k, (z, w)) in (done..).zip(z.chunks(codes).zip(w.chunks(codes))) {
                let (mut excess, offset) =
                    ([0.0.into(); N], offset_of(self.offsets, classes.start + k));
                z.iter().zip(w).for_each(|(z, w)| add_code(&mut excess, z, z, w));
                for (i, (excess, &yy)) in excess.into_iter().zip(squared_lengths).enumerate() {
                    out[i * count + k] = residual(excess, offset, yy);
                }
            }
        }
    }

    /// The class of the first least residual, for each loaded sample.
    ///
    /// The codes alone give a lower bound on each residual (23), which rules out most classes for
    /// half the work.
    #[inline(always)]
    pub fn classify(&mut self, squared_lengths: &[f64], best: &mut [usize]) {
        let favourites = self.square_codes();
        let (mut least, mut bars) = ([0.0; N], [P::Number::from(0.0); N]);
        for (i, (best, &yy)) in best.iter_mut().zip(squared_lengths).enumerate() {
            *best = favourites[i] as usize;
            least[i] = residual(self.excess(*best, i), offset_of(self.offsets, *best), yy);
            bars[i] = bar(least[i], yy);
        }
        let reach = self.products.reach();
        for k in 0..self.squares.len() {
            let (mut rivals, offset, squares) =
                (0u64, offset_of(self.offsets, k), &self.squares[k]);
            for i in 0..N {
                rivals |=
                    u64::from(may_win(squares[i], reach[i], bars[i] - (offset as f32).into())) << i;
            }
            while let Some(&yy) = squared_lengths.get(rivals.trailing_zeros() as usize) {
                let i = rivals.trailing_zeros() as usize;
                rivals &= rivals - 1;
                if k == favourites[i] as usize {
                    continue;
                }
                let own = residual(self.excess(k, i), offset, yy);
                if (own, k) < (least[i], best[i]) {
                    (least[i], best[i], bars[i]) = (own, k, bar(own, yy));
                }
            }
        }
    }

    /// Finds z and ‖z‖² for each class and sample. Returns for each sample the class where that is
    /// nearest to the sample's own length of 1, which is the class with the lowest bound.
    #[inline(always)]
    fn square_codes(&mut self) -> [u32; N] {
        let (codes, together) = (self.codes, classes_together(self.codes));
        let (mut favourites, mut nearest) = ([0; N], [f32::INFINITY.into(); N]);
        for (squares, first) in self.squares.chunks_mut(together).zip((0..).step_by(together)) {
            let z = &mut self.z[first * codes..][..squares.len() * codes];
            self.products.of_all(Factor::Filters, first * codes, z);
            for ((out, z), k) in squares.iter_mut().zip(z.chunks(codes)).zip(first..) {
                let mut sum: [P::Number; N] = [0.0.into(); N];
                for z in z {
                    (0..N).for_each(|i| sum[i] = sum[i] + z[i] * z[i]);
                }
                for i in 0..N {
                    let distance = (sum[i] - 1.0.into()) * (sum[i] - 1.0.into());
                    let nearer = distance < nearest[i];
                    favourites[i] = if nearer { k as u32 } else { favourites[i] };
                    nearest[i] = if nearer { distance } else { nearest[i] };
                }
                *out = sum;
            }
        }
        favourites
    }

    /// The excess of one class for one sample, after `square_codes`.
    #[inline(always)]
    fn excess(&mut self, class: usize, sample: usize) -> P::Number {
        let (codes, mut excess) = (self.codes, [0.0.into()]);
        let w = &mut self.w.as_flattened_mut()[..codes];
        self.products.of_one(Factor::Bases, class * codes, sample, w);
        for (z, &mut w) in self.z[class * codes..].iter().zip(w) {
            add_code(&mut excess, &[z[sample]], &[z[sample]], &[w]);
        }
        excess[0]
    }
}

#[inline(always)]
fn offset_of(offsets: &[f64], class: usize) -> f64 {
    offsets.get(class).copied().unwrap_or(0.0)
}

/// The excess that would give this residual with no offset. For a sample of zeros any would.
#[inline(always)]
fn bar<T: Real>(residual: f64, squared_length: f64) -> T {
    T::from(if squared_length > 0.0 { (residual / squared_length - 1.0) as f32 } else { f32::MAX })
}

/// Whether a class's excess can be as low as `bar`, given that it is at least ‖z‖² − 2‖z‖·reach.
#[inline(always)]
fn may_win<T: Real>(square: T, reach: T, bar: T) -> bool {
    // Every excess below −1 is a residual of 0, and so a tie. The margin covers the sums' rounding.
    let bar = if bar < T::from(-1.0) { T::from(-1.0) } else { bar };
    let (above, twice) = (square - bar - T::from(1e-4), reach + reach);
    let ruled_out = (above > T::from(0.0)) & (above * above > twice * twice * square);
    !ruled_out
}
