//! The closed form of dictionary pair learning (30), which gives a model and the residuals of
//! held-out samples from one inverse. It needs an allocator, but no operating system.
//!
//! [`Class`] and [`Block`] hold the equations, over the few operations of an [`Algebra`]. libdpl
//! supplies those from faer, to choose settings and to calibrate. [`train`] supplies them with plain
//! loops, and is the whole trainer of libdpl_lite. Equation numbers are those of libdpl's
//! `docs/method.md`.
//!
//! ```
//! let rows = [[1.0, 0.1], [0.9, 0.2], [1.1, 0.0], [0.1, 1.0], [0.2, 0.9], [0.0, 1.2]];
//! let read = |i: usize, out: &mut [f64]| out.copy_from_slice(&rows[i]);
//! let samples = dpl_learn::Samples { count: 6, features: 2, read: &read };
//! let file = dpl_learn::train(samples, &[7, 7, 7, 9, 9, 9], b"")?;
//! assert_eq!(dpl_eval::Model::open(file)?.predict(&[0.1, 1.1])?, 9);
//! # Ok::<(), dpl_eval::Error>(())
//! ```

#![no_std]

extern crate alloc;

mod algebra;
mod block;
mod class;
mod device;

pub use algebra::{Algebra, Dense, View};
pub use block::Block;
pub use class::{Class, Ridges};
pub use device::{MAX_SAMPLES, Samples, train};
