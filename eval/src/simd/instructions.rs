//! The instruction sets that there are kernels for, and running code with one of them.

use super::dots::{Dots, Plain};
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use super::x86;

/// An instruction set that this processor has. Every set gives the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instructions(Set);

/// From the slowest to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code)] // Each platform has only some.
enum Set {
    Plain,
    Neon,
    Simd128,
    Avx2,
    AvxVnni,
    Avx512Vnni,
}

impl Instructions {
    /// Code without explicit vector instructions, which runs anywhere.
    pub const PLAIN: Self = Self(Set::Plain);

    /// The sets that this processor has, from the slowest to the fastest.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        let [avx2, avx_vnni, avx512_vnni] = x86::detect();
        #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
        let [avx2, avx_vnni, avx512_vnni] = [false; 3];
        let sets = [
            (Set::Plain, true),
            (Set::Neon, cfg!(all(target_arch = "aarch64", target_feature = "neon"))),
            (Set::Simd128, cfg!(all(target_arch = "wasm32", target_feature = "simd128"))),
            (Set::Avx2, avx2),
            (Set::AvxVnni, avx_vnni),
            (Set::Avx512Vnni, avx512_vnni),
        ];
        sets.into_iter().filter(|set| set.1).map(|set| Self(set.0))
    }

    /// The fastest set that this processor has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::PLAIN)
    }

    /// `plain`, `neon`, `simd128`, `avx2`, `avx-vnni` or `avx512-vnni`.
    pub fn name(self) -> &'static str {
        ["plain", "neon", "simd128", "avx2", "avx-vnni", "avx512-vnni"][self.0 as usize]
    }

    pub(crate) fn has_512_bits(self) -> bool {
        self.0 == Set::Avx512Vnni
    }

    /// Runs `work`, and whatever is inlined into it, with this set's widest vectors.
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: only `available` makes a value other than `PLAIN`, so the processor has the set.
        match self.0 {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Set::Avx512Vnni if !cfg!(feature = "less-code") => unsafe {
                x86::with_avx512_vnni(work)
            },
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Set::Avx2 | Set::AvxVnni | Set::Avx512Vnni => unsafe { x86::with_avx2(work) },
            _ => work(),
        }
    }

    /// Finds integer products with this set's kernel.
    #[inline(always)]
    pub(super) fn find(self, dots: impl Dots) {
        // SAFETY: as in `run`.
        unsafe {
            match self.0 {
                #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
                Set::Avx2 => x86::dots_avx2(dots),
                #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
                Set::AvxVnni => x86::dots_avx_vnni(dots),
                #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
                Set::Avx512Vnni => x86::dots_avx512_vnni(dots),
                #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
                Set::Neon => dots.find::<super::neon::Neon, 4>(),
                #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
                Set::Simd128 => dots.find::<super::wasm::Simd128, 2>(),
                _ => dots.find::<Plain, 1>(),
            }
        }
    }
}
