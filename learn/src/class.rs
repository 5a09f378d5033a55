//! One class's side of the closed form (30), from the kernel matrix Γ and W = (Γ + ρI)⁻¹.

use crate::algebra::{Algebra, Dense, View};
use crate::block::Block;
use core::ops::Range;

/// The two numbers through which the closed form depends on τ, λ and γ.
#[derive(Clone, Copy)]
pub struct Ridges {
    /// ρ
    pub rho: f64,
    /// ω, the weight of the other classes.
    pub omega: f64,
}

impl Ridges {
    /// `spent` is the fraction of the atoms that a class needs to span its samples.
    pub fn new([tau, lambda, gamma]: [f64; 3], spent: f64) -> Self {
        // λ = 0 is taken as a limit. The bound on the atoms' lengths shrinks reconstructions by
        // about τ, or less with spare atoms.
        let ratio = (lambda / tau).max(1e-6);
        Self { rho: gamma / tau / ratio, omega: ratio * (1.0 + tau * spent.min(1.0)) }
    }

    fn delta(self) -> f64 {
        self.rho * (self.omega - 1.0)
    }
}

/// A class that has samples, and its parts of W.
pub struct Class<'a> {
    /// Its samples' positions among all the samples.
    pub own: Range<usize>,
    /// The ridges that W was made with.
    pub ridges: Ridges,
    /// Its rows of W, in the columns of the samples that are in view.
    pub w: View<'a>,
    /// W_kk
    pub own_w: View<'a>,
}

impl Class<'_> {
    /// S of (31). With every sample in view, it turns κ(X, y) into the coefficients c of (30).
    /// `None` if the system cannot be factored.
    pub fn inverse_rows<A: Algebra>(&self, algebra: A) -> Result<Option<A::Matrix>, A::Error> {
        let (mut system, delta) = (algebra.copy(self.own_w)?, self.ridges.delta());
        system.iter_mut().for_each(|entry| *entry *= delta);
        algebra.solve(system, 1.0, algebra.copy(self.w)?)
    }

    /// Writes how much of κ(y, y) the class explains for each sample in view, when that sample's
    /// block is left out (31). Returns false if a system cannot be factored.
    ///
    /// `kernel` and `own_kernel` are the same parts of Γ as `w` and `own_w` are of W, and `at` has the
    /// position of each sample in view. The result means nothing for a sample that is in no block,
    /// or whose block takes the whole class.
    pub fn explained<A: Algebra>(
        &self,
        [kernel, own_kernel]: [View; 2],
        (at, blocks): (&[usize], &[Block<A::Matrix>]),
        out: &mut [f64],
        algebra: A,
    ) -> Result<bool, A::Error> {
        let (own, parts) = (&self.own, (self.ridges.delta(), self.w, self.own_w));
        let Some(mut c) = self.inverse_rows(algebra)? else { return Ok(false) };
        for block in blocks {
            let inside = block.members.iter().map(|&j| at[j]).filter(|row| own.contains(row));
            // If nothing is left of the class, it has no coefficients to find.
            if inside.clone().count() < own.len() && !block.leave_out(parts, &mut c, algebra)? {
                return Ok(false);
            }
            for row in inside {
                block.members.iter().for_each(|&j| c[j * own.len() + row - own.start] = 0.0);
            }
        }
        let image = algebra.product(own_kernel, c.view())?;
        let (c, image) = (c.view(), image.view());
        for (j, out) in out.iter_mut().enumerate() {
            let terms = c.column(j).iter().zip(kernel.column(j)).zip(image.column(j));
            *out = terms.map(|((c, k), image)| c * (2.0 * k - image)).sum();
        }
        Ok(true)
    }
}
