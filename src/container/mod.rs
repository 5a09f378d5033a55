//! The safetensors envelope of model and statistics files: a kind, a version and a checksum.

mod read;
mod write;

pub use read::{Parsed, ensure, read_file};
pub use write::Document;

use safetensors::Dtype;
use serde::{Deserialize, Serialize};

#[cfg(target_endian = "big")]
compile_error!("the file formats are little-endian, and are copied without swapping");

const VERSION: u64 = 1;
/// The one metadata entry. Several would be written in a random order.
const ENTRY: &str = "libdpl";
/// The last tensor: the CRC-32 of every byte before it.
const CHECKSUM: &str = "checksum";

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    kind: String,
    version: u64,
    #[serde(flatten)]
    content: T,
}

/// An element of a tensor.
pub trait Number: bytemuck::Pod {
    const DTYPE: Dtype;
    fn is_sound(self) -> bool;
}

impl Number for f64 {
    const DTYPE: Dtype = Dtype::F64;
    fn is_sound(self) -> bool {
        self.is_finite()
    }
}

impl Number for i64 {
    const DTYPE: Dtype = Dtype::I64;
    fn is_sound(self) -> bool {
        true
    }
}
