//! libdpl_lite: the functions of `dpl.h` that train, open and save a small model, and classify
//! with it.
//!
//! `dpl-eval` and `dpl-learn` do the arithmetic, as they do for libdpl. This crate checks the
//! arguments that come from C, and supplies what Rust's standard library otherwise would. The
//! functions and their safety conditions are documented in `dpl.h`.

#![no_std]

extern crate alloc;

mod args;
mod classify;
mod matrix;
mod model;
mod status;
mod system;
mod train;
