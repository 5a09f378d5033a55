//! The Rust tests, as one program so that they link once.

mod classifying;
mod convergence;
mod decisions;
mod files;
mod header;
mod kernels;
mod layers;
mod legends;
mod oracle;
mod refusals;
mod scales;
mod shapes;
mod statistics;
mod support;
mod tuning;
