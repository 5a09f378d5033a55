//! Saving and loading models and galleries.

use super::args;
use super::handles::*;
use super::status::{dpl_status, guard};
use crate::{container::Document, error::Result};
use crate::{gallery::Statistics, model::Model};
use libc::c_char;

/// Saves a model, atomically: if the call fails or the process dies, an old file is left whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_save(model: *const dpl_model, path: *const c_char) -> dpl_status {
    guard(|| unsafe { args::shared("model", model)?.0.save(args::text("path", path)?) })
}

/// Loads a model. Free it with `dpl_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_load(path: *const c_char, model: *mut *mut dpl_model) -> dpl_status {
    unsafe {
        args::create("model", model, || Model::load(args::text("path", path)?).map(dpl_model))
    }
}

/// `dpl_save` with the options' memory limit and progress callback, which can cancel it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_save_with(
    model: *const dpl_model,
    path: *const c_char,
    options: *const dpl_options,
) -> dpl_status {
    guard(|| unsafe {
        args::shared("model", model)?
            .0
            .save_with(args::text("path", path)?, &args::options(options))
    })
}

/// `dpl_load` with the options' memory limit and progress callback, which can cancel it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_load_with(
    path: *const c_char,
    options: *const dpl_options,
    model: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("model", model, || {
            Model::load_with(args::text("path", path)?, &args::options(options)).map(dpl_model)
        })
    }
}

/// Writes the bytes of a model's file to `out`, and their number to `size`. With NULL and 0 for
/// `out` and `len`, only finds the size, which is cheap. The last four bytes are the checksum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_save_buffer(
    model: *const dpl_model,
    out: *mut u8,
    len: usize,
    size: *mut usize,
) -> dpl_status {
    guard(|| unsafe { write(&args::shared("model", model)?.0.document()?, out, len, size) })
}

/// Loads a model from the bytes of its file. Free it with `dpl_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_load_buffer(
    bytes: *const u8,
    len: usize,
    model: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("model", model, || {
            Model::from_bytes(args::input("bytes", bytes, len)?).map(dpl_model)
        })
    }
}

/// `dpl_save` for a gallery. The file holds the kept samples, so guard it as you guard them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_save(
    stats: *const dpl_stats,
    path: *const c_char,
) -> dpl_status {
    guard(|| unsafe { args::shared("stats", stats)?.0.save(args::text("path", path)?) })
}

/// `dpl_load` for a gallery. Free it with `dpl_stats_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_load(
    path: *const c_char,
    stats: *mut *mut dpl_stats,
) -> dpl_status {
    unsafe {
        args::create("stats", stats, || Statistics::load(args::text("path", path)?).map(dpl_stats))
    }
}

/// `dpl_save_with` for a gallery.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_save_with(
    stats: *const dpl_stats,
    path: *const c_char,
    options: *const dpl_options,
) -> dpl_status {
    guard(|| unsafe {
        args::shared("stats", stats)?
            .0
            .save_with(args::text("path", path)?, &args::options(options))
    })
}

/// `dpl_load_with` for a gallery. Free it with `dpl_stats_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_load_with(
    path: *const c_char,
    options: *const dpl_options,
    stats: *mut *mut dpl_stats,
) -> dpl_status {
    unsafe {
        args::create("stats", stats, || {
            Statistics::load_with(args::text("path", path)?, &args::options(options)).map(dpl_stats)
        })
    }
}

/// `dpl_save_buffer` for a gallery.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_save_buffer(
    stats: *const dpl_stats,
    out: *mut u8,
    len: usize,
    size: *mut usize,
) -> dpl_status {
    guard(|| unsafe { write(&args::shared("stats", stats)?.0.document()?, out, len, size) })
}

/// `dpl_load_buffer` for a gallery. Free it with `dpl_stats_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_load_buffer(
    bytes: *const u8,
    len: usize,
    stats: *mut *mut dpl_stats,
) -> dpl_status {
    unsafe {
        args::create("stats", stats, || {
            Statistics::from_bytes(args::input("bytes", bytes, len)?).map(dpl_stats)
        })
    }
}

unsafe fn write(document: &Document, out: *mut u8, len: usize, size: *mut usize) -> Result<()> {
    let size = unsafe { args::exclusive("size", size) }?;
    if !out.is_null() || len > 0 {
        document.write_into(unsafe { args::output("out", out, len) }?)?;
    }
    *size = document.size();
    Ok(())
}
