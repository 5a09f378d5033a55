//! The command, run as a user runs it.

mod arff;
mod arrays;
mod bundles;
mod categories;
mod defaults;
mod doubts;
mod files;
mod gallery;
mod labels;
mod libsvm;
mod lives;
mod models;
mod ordinary;
mod process;
mod remembering;
mod saving;
mod scoring;
mod support;
mod tables;
