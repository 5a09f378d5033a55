//! The subcommands. Each one's comments are its `--help`.

pub mod enrol;
pub mod gallery;
pub mod info;
mod lesson;
pub mod model;
pub mod predict;
pub mod score;
pub mod suspects;
pub mod train;
