//! The command, run as a user runs it.

mod arrays;
mod gallery;
mod labels;
mod libsvm;
mod models;
mod process;
mod support;
mod tables;
