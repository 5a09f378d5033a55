//! The subcommands, which parse their flags, call the library and print. The comments on each
//! one's flags are its `--help`.

mod auroc;
pub mod enrol;
mod explain;
pub mod forget;
pub mod gallery;
pub mod info;
mod info_text;
pub mod limits;
pub mod model;
pub mod predict;
mod recall;
pub mod score;
mod settings;
mod streaming;
pub mod suspects;
mod tally;
pub mod train;
mod training_set;
