//! The caller's own text in models and galleries.

use super::status::{dpl_status, guard};
use super::{args, handles::*, names::lend};
use libc::c_char;

/// Text to keep under a key in the models and galleries made with these options, such as the name
/// of the encoder that made the features. `dpl info` shows the key "note". "" removes a key. All the
/// metadata together may take 8 MiB.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_metadata(
    options: *mut dpl_options,
    key: *const c_char,
    text: *const c_char,
) -> dpl_status {
    unsafe {
        args::set(options, |o| o.set_metadata(args::text("key", key)?, args::text("text", text)?))
    }
}

/// `dpl_options_set_metadata` for a gallery. Its models inherit every key that their options lack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_set_metadata(
    stats: *mut dpl_stats,
    key: *const c_char,
    text: *const c_char,
) -> dpl_status {
    guard(|| unsafe {
        args::exclusive("stats", stats)?
            .0
            .set_metadata(args::text("key", key)?, args::text("text", text)?)
    })
}

/// The text that is kept under a key, or "". It lives as long as the model. The key "written_by"
/// gives the version of libdpl that wrote the file, if the model was loaded from one that says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_metadata(
    model: *const dpl_model,
    key: *const c_char,
    text: *mut *const c_char,
) -> dpl_status {
    unsafe {
        lend("text", text, || {
            Ok(args::shared("model", model)?.0.legend.metadata.c_get(args::text("key", key)?))
        })
    }
}

/// `dpl_model_metadata` for a gallery. The text lives until the gallery is changed or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_metadata(
    stats: *const dpl_stats,
    key: *const c_char,
    text: *mut *const c_char,
) -> dpl_status {
    unsafe {
        lend("text", text, || {
            Ok(args::shared("stats", stats)?.0.held.legend.metadata.c_get(args::text("key", key)?))
        })
    }
}
