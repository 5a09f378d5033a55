//! What every file has: a kind, a version and a checksum.

use safetensors::Dtype;
use serde::{Deserialize, Serialize};

#[cfg(target_endian = "big")]
compile_error!("the file formats are little-endian, and are copied without swapping");

pub const VERSION: u64 = 4;
/// The longest header that safetensors readers accept.
pub const MAX_HEADER: u64 = 100_000_000;
/// The key of our JSON in the safetensors metadata. There is only one entry, because several would
/// be written in a random order.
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

macro_rules! numbers {
    ($($type:ty => $dtype:ident),*) => {$(
        impl Number for $type {
            const DTYPE: Dtype = Dtype::$dtype;
            fn is_sound(self) -> bool {
                (self as f64).is_finite()
            }
        }
    )*};
}
numbers!(f64 => F64, f32 => F32, i64 => I64, i32 => I32, i16 => I16, u16 => U16, i8 => I8, u8 => U8);
