//! What every file has: a kind, a version and a checksum.

use safetensors::Dtype;
use serde::{Deserialize, Serialize};

#[cfg(target_endian = "big")]
compile_error!("the file formats are little-endian, and are copied without swapping");

pub const VERSION: u64 = 2;
/// The one metadata entry. Several would be written in a random order.
pub const ENTRY: &str = "libdpl";
/// The last tensor: the CRC-32 of every byte before it.
pub const CHECKSUM: &str = "checksum";

#[derive(Serialize, Deserialize)]
pub struct Envelope<T> {
    pub kind: String,
    pub version: u64,
    #[serde(flatten)]
    pub content: T,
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

impl Number for f32 {
    const DTYPE: Dtype = Dtype::F32;
    fn is_sound(self) -> bool {
        self.is_finite()
    }
}

impl Number for u8 {
    const DTYPE: Dtype = Dtype::U8;
    fn is_sound(self) -> bool {
        true
    }
}
