//! Checks that turn C pointers into Rust references. Each takes the message of its error, because
//! composing one at run time would link in the formatting code.

use core::{ffi::CStr, slice};
use dpl_eval::{Kind, Result};

/// Fails with `DPL_ERROR_ARGUMENT` unless the condition holds.
pub fn require(condition: bool, message: &'static CStr) -> Result<()> {
    if condition { Ok(()) } else { Err(Kind::Argument.because(message)) }
}

/// Fails unless `pointer` could be the start of `len` values.
pub fn check<T>(pointer: *const T, len: usize, message: &'static CStr) -> Result<()> {
    let fits = len <= isize::MAX as usize / size_of::<T>();
    require(!pointer.is_null() && pointer.is_aligned() && fits, message)
}

pub unsafe fn shared<'a, T>(pointer: *const T, message: &'static CStr) -> Result<&'a T> {
    check(pointer, 1, message).map(|()| unsafe { &*pointer })
}

pub unsafe fn exclusive<'a, T>(pointer: *mut T, message: &'static CStr) -> Result<&'a mut T> {
    check(pointer, 1, message).map(|()| unsafe { &mut *pointer })
}

pub unsafe fn input<'a, T>(
    values: *const T,
    len: usize,
    message: &'static CStr,
) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    check(values, len, message).map(|()| unsafe { slice::from_raw_parts(values, len) })
}

/// The part of the caller's buffer of length `len` that will hold `rows` rows of `width` values.
pub unsafe fn output<'a, T>(
    pointer: *mut T,
    len: usize,
    [rows, width]: [usize; 2],
    message: &'static CStr,
) -> Result<&'a mut [T]> {
    let needed = rows.saturating_mul(width);
    require(needed <= len, message)?;
    if len == 0 {
        return Ok(&mut []);
    }
    check(pointer, len, message).map(|()| unsafe { slice::from_raw_parts_mut(pointer, needed) })
}
