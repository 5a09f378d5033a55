//! Projective dictionary pair learning (Gu, Zhang, Zuo and Feng, NIPS 2014).
//!
//! Equation numbers are those of `docs/method.md`; (6) to (13) are the paper's own.
//!
//! ```
//! use dpl::{Options, Samples};
//!
//! let values = [1.0, 0.1, 0.9, 0.0, 0.1, 1.0, 0.0, 0.8];
//! let x = Samples::rows(&values, 2)?;
//! let model = dpl::train(&x, &[7, 7, 9, 9], &Options::default())?;
//! assert_eq!(model.predict(&x, &Options::default())?, [7, 7, 9, 9]);
//! # Ok::<(), dpl::Error>(())
//! ```

mod ffi;

// maturin runs cbindgen on the whole crate, which would put these modules' constants among the
// Python host's C declarations.
/// cbindgen:ignore
mod container;
/// cbindgen:ignore
mod data;
/// cbindgen:ignore
mod error;
/// cbindgen:ignore
mod gallery;
/// cbindgen:ignore
mod holdout;
/// cbindgen:ignore
mod job;
/// cbindgen:ignore
mod linalg;
/// cbindgen:ignore
mod model;
/// cbindgen:ignore
mod old;
/// cbindgen:ignore
mod options;
/// cbindgen:ignore
mod settings;
/// cbindgen:ignore
mod statistics;
/// cbindgen:ignore
mod train;
/// cbindgen:ignore
mod tune;

pub use data::{Element, LabelType, Samples};
pub use error::{Error, Fault, Result};
pub use gallery::Statistics;
pub use holdout::calibrate;
pub use job::Stage;
pub use model::{Candidate, Decisions, Model, Report, Search, Stop, Warning};
pub use nalgebra;
pub use options::Options;
pub use settings::{Axis, Bias, Kernel, Recall, Settings, Solver};
pub use tune::{for_each_held_out, held_out_residuals, train, train_weighted, tune};
