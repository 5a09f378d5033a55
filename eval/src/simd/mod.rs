//! Vector instructions, chosen at run time. This is the crate's only unsafe code.
//!
//! No maintained SIMD crate offers the 8-bit dot products of all these instruction sets without
//! the standard library, so each set's one product is written here from its intrinsics.

#![allow(unsafe_code)]

mod digits;
mod dots;
mod instructions;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

pub use digits::Digits;
pub use dots::{MAX_INTEGER_DIMENSION, PADDING};
pub use instructions::Instructions;

/// The square root. On x86-64, libm's is an instruction in the old SSE encoding, which stalls the
/// AVX code around it for hundreds of cycles.
#[inline(always)]
pub fn sqrt(x: f64) -> f64 {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    // SAFETY: the target has SSE2.
    return unsafe {
        use core::arch::x86_64::{_mm_cvtsd_f64, _mm_set1_pd, _mm_sqrt_pd};
        _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set1_pd(x)))
    };
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
    libm::sqrt(x)
}
