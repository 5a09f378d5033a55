//! Classifying with libdpl's small models: those from `dpl_compact`, and those trained with a size
//! budget. It needs an allocator, but no operating system.
//!
//! [`Model`] opens the bytes of a model's file in place, and classifies one sample at a time. The
//! other modules are the steps that it is made of. libdpl calls the same steps on blocks of
//! samples, and uses several of them for full models too.
//!
//! Every sum is taken in a fixed order and without fused multiplication, so a model gives the same
//! residuals, to the last bit, on every processor. Equation numbers are those of libdpl's
//! `docs/method.md`.

#![no_std]

extern crate alloc;

mod decimal;
mod error;
mod evaluate;
pub mod file;
mod integer;
mod json;
pub mod kernel;
mod landmarks;
mod model;
pub mod old;
mod open;
mod pairs;
mod panels;
pub mod residual;
mod rows;
pub mod scaling;
mod simd;
pub mod vector;
pub mod views;
mod wide;

pub use error::{Error, Kind, Result, UNCALIBRATED, zeroed};
pub use landmarks::Landmarks;
pub use model::Model;
pub use pairs::{MAX_CLASS_OFFSET, Pairs};
pub use simd::{Instructions, MAX_INTEGER_DIMENSION};
