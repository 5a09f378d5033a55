//! The C API: pointer checks around the safe Rust API, and no maths.
//!
//! `outline.txt` gives the header its order. The conventions that it opens with are the safety
//! contract of every function here.
#![allow(unsafe_code, non_camel_case_types, clippy::missing_safety_doc)]

mod args;
mod constants;
mod files;
mod floating;
mod gallery;
mod handles;
mod inspect;
mod labels;
mod metadata;
mod names;
mod options;
mod predict;
mod settings;
mod stats;
mod status;
mod train;
