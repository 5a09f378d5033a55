//! Status codes, the thread's last message, and the one panic guard.

use super::floating::by_default;
use crate::error::{Error, Result};
use libc::c_char;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// DPL_OK or a DPL_ERROR_ code.
pub type dpl_status = i32;

/// Success.
pub const DPL_OK: dpl_status = 0;
/// A NULL pointer, a short buffer, an unknown dtype or key, or sizes that overflow.
pub const DPL_ERROR_ARGUMENT: dpl_status = 1;
/// A setting is out of range.
pub const DPL_ERROR_SETTING: dpl_status = 2;
/// The data cannot be used: NaN or infinity, fewer than two classes, or counts that disagree.
pub const DPL_ERROR_DATA: dpl_status = 3;
/// A system cannot be factored. The message says which setting to raise.
pub const DPL_ERROR_NUMERIC: dpl_status = 4;
/// The job needs more memory than the limit allows, or an allocation failed.
pub const DPL_ERROR_MEMORY: dpl_status = 5;
/// The progress callback cancelled the job.
pub const DPL_ERROR_CANCELLED: dpl_status = 6;
/// A file could not be read or written.
pub const DPL_ERROR_IO: dpl_status = 7;
/// A file or buffer is truncated, damaged, foreign or newer. The message says which.
pub const DPL_ERROR_FORMAT: dpl_status = 8;
/// The request has no meaning for this model.
pub const DPL_ERROR_UNSUPPORTED: dpl_status = 9;
/// A bug in libdpl. The process is unharmed.
pub const DPL_ERROR_INTERNAL: dpl_status = 10;
/// Labels of one kind, such as text, cannot join those of another.
pub const DPL_ERROR_LABELS: dpl_status = 11;

const MESSAGE_BYTES: usize = 2048;

thread_local! {
    // A plain array: recording an error needs no allocation, and thread exit no destructor.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
    static ERRNO: Cell<i32> = const { Cell::new(0) };
}

/// The message of this thread's last failed call, valid until its next one. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dpl_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast())
}

/// The system's code for this thread's last failed call, if the system refused to read or write a
/// file, and otherwise 0. It is an `errno` value, or on Windows one of `GetLastError`.
#[unsafe(no_mangle)]
pub extern "C" fn dpl_last_errno() -> i32 {
    ERRNO.get()
}

/// The version of the library that is running, as "major.minor.patch".
#[unsafe(no_mangle)]
pub extern "C" fn dpl_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs the body of an export, and turns its error or panic into a status and a message.
pub(super) fn guard(body: impl FnOnce() -> Result<()>) -> dpl_status {
    by_default(|| status_of(body))
}

fn status_of(body: impl FnOnce() -> Result<()>) -> dpl_status {
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return DPL_OK,
        Ok(Err(error)) => error,
        Err(panic) => {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let text = formatted.or(panic.downcast_ref::<&str>().copied());
            Error::Internal(text.unwrap_or("a panic").into())
        }
    };
    record(error)
}

/// Keeps an error's message and code for this thread. It is never inlined, so that its buffers take
/// no stack while the body of an export runs.
#[inline(never)]
fn record(error: Error) -> dpl_status {
    let text = error.to_string();
    let end = (0..MESSAGE_BYTES).rfind(|&i| text.is_char_boundary(i)).unwrap_or(0);
    let mut message = [0; MESSAGE_BYTES];
    message[..end].copy_from_slice(&text.as_bytes()[..end]);
    MESSAGE.set(message);
    ERRNO.set(if let Error::Io { source, .. } = &error {
        source.raw_os_error().unwrap_or(0)
    } else {
        0
    });

    match error {
        Error::Argument(_) => DPL_ERROR_ARGUMENT,
        Error::Setting { .. } => DPL_ERROR_SETTING,
        Error::Data(_) => DPL_ERROR_DATA,
        Error::Labels { .. } => DPL_ERROR_LABELS,
        Error::Singular { .. } => DPL_ERROR_NUMERIC,
        Error::MemoryLimit { .. } | Error::OutOfMemory { .. } => DPL_ERROR_MEMORY,
        Error::Cancelled => DPL_ERROR_CANCELLED,
        Error::Io { .. } => DPL_ERROR_IO,
        Error::Format { .. } => DPL_ERROR_FORMAT,
        Error::Unsupported(_) => DPL_ERROR_UNSUPPORTED,
        Error::Internal(_) => DPL_ERROR_INTERNAL,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ffi::CStr;

    #[test]
    fn a_panic_becomes_a_status_and_its_message_is_cut_between_characters() {
        let status = guard(|| panic!("{}", "é".repeat(MESSAGE_BYTES)));
        let message = unsafe { CStr::from_ptr(dpl_last_error()) };
        assert_eq!(status, DPL_ERROR_INTERNAL);
        assert!(message.to_str().unwrap().ends_with("éé"));
    }
}
