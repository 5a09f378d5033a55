//! Allocation that fails instead of aborting, and the errors of training.

use alloc::vec::Vec;
use dpl_eval::{Error, Kind};

/// The error is a reference because it then fits in a register, which makes the code much smaller.
pub type Result<T> = core::result::Result<T, &'static Error>;

/// An error whose text is a static. Literals share one section, which the linker would keep whole in
/// a program that never trains.
macro_rules! error {
    ($kind:ident, $text:literal) => {{
        static TEXT: [u8; $text.len() + 1] =
            *concat!($text, "\0").as_bytes().first_chunk().unwrap();
        static ERROR: dpl_eval::Error = match core::ffi::CStr::from_bytes_with_nul(&TEXT) {
            Ok(text) => dpl_eval::Kind::$kind.because(text),
            Err(_) => unreachable!(),
        };
        &ERROR
    }};
}
pub(super) use error;

pub const OUT_OF_MEMORY: &Error = &Kind::Memory.because(c"out of memory");
/// Scaled samples are bounded and the ridges are far above rounding, so this would take a bug.
pub const SINGULAR: &Error = error!(Data, "the samples' system cannot be solved");

pub fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| OUT_OF_MEMORY)
}

/// An empty vector that takes `len` values without allocating again.
pub fn with_room<T>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| OUT_OF_MEMORY)?;
    Ok(values)
}

/// Adds to a vector from `with_room`, which must have room left.
pub fn push<T>(values: &mut Vec<T>, value: T) {
    assert!(values.len() < values.capacity());
    values.push(value);
}
