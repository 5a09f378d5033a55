//! Kernels, as functions of inner products.

use crate::vector::decay;

/// The highest degree of a polynomial kernel.
pub const MAX_DEGREE: usize = 32;
/// A sample whose κ(y, y) is above this would overflow its residuals.
pub const MAX_SQUARED_LENGTH: f64 = 1e200;

/// The function κ(x, y) that compares two scaled samples.
#[derive(Clone, Copy)]
pub struct Kernel {
    /// The degree of a polynomial kernel, or `None` for the RBF kernel.
    pub degree: Option<usize>,
    /// The width, relative to `spread`.
    pub width: f64,
    /// The training samples' mean squared length (polynomial) or mean squared distance (RBF).
    pub spread: f64,
}

impl Kernel {
    /// Turns each x·y into κ(x, y), given each x·x, and y·y.
    #[inline(always)]
    pub fn apply(&self, xy: &mut [f64], xx: &[f64], yy: f64) {
        let &Self { degree, width, spread } = self;
        if let Some(degree) = degree {
            xy.iter_mut()
                .for_each(|xy| *xy = power((width + *xy / spread) / (width + 1.0), degree));
        } else {
            let rate = self.rate();
            for (xy, xx) in xy.iter_mut().zip(xx) {
                *xy = decay((xx + yy - 2.0 * *xy).max(0.0) * rate);
            }
        }
    }

    /// What the RBF kernel multiplies a squared distance by.
    #[inline(always)]
    pub fn rate(&self) -> f64 {
        (1.0 / self.spread / self.width).min(f64::MAX)
    }

    /// κ(y, y), from y·y.
    pub fn squared_length(&self, yy: f64) -> f64 {
        let mut own = [yy];
        self.apply(&mut own, &[yy], yy);
        own[0]
    }
}

/// Raises a number to a power by repeated squaring, since `powi` needs the standard library.
#[inline(always)]
fn power(mut base: f64, mut exponent: usize) -> f64 {
    let mut result = 1.0;
    while exponent > 0 {
        result *= if exponent % 2 == 1 { base } else { 1.0 };
        (base, exponent) = (base * base, exponent / 2);
    }
    result
}
