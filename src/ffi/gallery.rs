//! Training from a gallery, and reading what it holds.

use super::status::{dpl_status, guard};
use super::{args, handles::*, names::lend};
use crate::error::first;
use libc::c_char;

/// Trains on all the samples added, with their weights, groups and names. Settings that the options
/// leave unset are those that the gallery remembers, `calibrate` included. What the library chose for
/// the model that the gallery was started from is chosen again, as `dpl_train` or `dpl_tune` did,
/// unless the samples have hardly changed. A stream keeps the choices that it made when it became
/// one: asking it for another scaling or kernel, or to calibrate, is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_train(
    stats: *const dpl_stats,
    options: *const dpl_options,
    model: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("model", model, || {
            args::shared("stats", stats)?.0.train(&args::options(options)).map(dpl_model)
        })
    }
}

/// `dpl_tune` on the gallery's samples. It chooses afresh all that neither the options nor the
/// gallery's settings ask for. The gallery does not change. A stream gives DPL_ERROR_DATA.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_tune(
    stats: *const dpl_stats,
    options: *const dpl_options,
    model: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("model", model, || {
            args::shared("stats", stats)?.0.tune(&args::options(options)).map(dpl_model)
        })
    }
}

/// The sizes p (0 until it is known) and K. Either pointer may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_shape(
    stats: *const dpl_stats,
    n_features: *mut usize,
    n_classes: *mut usize,
) -> dpl_status {
    guard(|| unsafe {
        let stats = &args::shared("stats", stats)?.0;
        args::offer(n_features, stats.n_features());
        args::offer(n_classes, stats.labels().len());
        Ok(())
    })
}

/// The K class labels, ascending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_labels(
    stats: *const dpl_stats,
    out: *mut i64,
    len: usize,
) -> dpl_status {
    guard(|| unsafe { args::fill("out", out, len, args::shared("stats", stats)?.0.labels()) })
}

/// The total weight of each of the K classes: its number of samples, if no weights were given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_weights(
    stats: *const dpl_stats,
    out: *mut f64,
    len: usize,
) -> dpl_status {
    guard(|| unsafe { args::fill("out", out, len, args::shared("stats", stats)?.0.weights()) })
}

/// Writes the samples of a class to `out`, p values each, as they were given and in that
/// order, and their number to `count`. That is 0 in a stream.
/// With NULL and 0 for `out` and `len`, only counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_samples(
    stats: *const dpl_stats,
    label: i64,
    out: *mut f64,
    len: usize,
    count: *mut usize,
) -> dpl_status {
    guard(|| unsafe {
        let (stats, count) = (&args::shared("stats", stats)?.0, args::exclusive("count", count)?);
        if !out.is_null() || len > 0 {
            stats.samples_into(label, args::output("out", out, len)?)?;
        }
        *count = stats.n_samples(label)?;
        Ok(())
    })
}

/// Explains a label, under any kernel. For each sample of `x`, finds the `k` nearest samples of the
/// class with this label, nearest first. It gives their `positions` among `dpl_stats_samples`, and
/// their Euclidean `distances` after the gallery's scaling, which may be NULL. Each buffer holds
/// `len` values, k for each sample. `k` must not exceed the number of samples in the class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_nearest(
    stats: *const dpl_stats,
    x: *const dpl_matrix,
    label: i64,
    options: *const dpl_options,
    k: usize,
    positions: *mut usize,
    distances: *mut f64,
    len: usize,
) -> dpl_status {
    guard(|| unsafe {
        let (stats, x) = (&args::shared("stats", stats)?.0, args::samples("x", x)?);
        let found = stats.nearest(&x, label, k, &args::options(options))?;
        let positions =
            first("positions", args::output("positions", positions, len)?, x.n_samples(), k)?;
        if !distances.is_null() {
            args::fill("distances", distances, len, found.iter().map(|sample| sample.1))?;
        }
        positions.iter_mut().zip(found).for_each(|(out, sample)| *out = sample.0);
        Ok(())
    })
}

/// A warning if the last change turned the gallery into a stream, or else "". The text is static.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_warning(
    stats: *const dpl_stats,
    warning: *mut *const c_char,
) -> dpl_status {
    unsafe { lend("warning", warning, || Ok(args::shared("stats", stats)?.0.warning)) }
}
