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
