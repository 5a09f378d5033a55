//! The Rust tests, as one program so that they link once.

mod classifying;
mod convergence;
mod correcting;
mod decisions;
mod explaining;
mod files;
mod forgetting;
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
