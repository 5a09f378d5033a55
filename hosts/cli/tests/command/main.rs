//! The command, run as a user runs it.

mod arff;
mod arrays;
mod bundles;
mod categories;
mod defaults;
mod doubts;
mod files;
mod forgetting;
mod gallery;
mod inspection;
mod labels;
mod libsvm;
mod lives;
mod models;
mod ordinary;
mod process;
mod remembering;
mod saving;
mod scoring;
mod streams;
mod support;
mod tables;
