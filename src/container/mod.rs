//! Model and statistics files, as safetensors.

mod envelope;
mod read;
mod write;

pub use read::{Parsed, ensure, read_file};
pub use write::Document;
