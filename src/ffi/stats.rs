//! Streaming, incremental and distributed training.

use super::args;
use super::handles::*;
use super::status::{dpl_status, guard};
use crate::error::{Error, Result};
use crate::{data::Statistics, options::Options};
use libc::c_char;

/// New, empty statistics. They keep the options' normalising, bias, kernel and legend; the first
/// batch fixes p. A kernel, or DPL_BIAS_AUTO, needs `dpl_options_set_landmark_samples`, since it
/// must not depend on the order of the batches. Free them with `dpl_stats_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_new(
    options: *const dpl_options,
    stats: *mut *mut dpl_stats,
) -> dpl_status {
    unsafe {
        args::create("stats", stats, || Statistics::new(&args::options(options)).map(dpl_stats))
    }
}

/// Frees statistics. NULL is fine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_free(stats: *mut dpl_stats) {
    unsafe { args::free(stats) }
}

/// Adds a batch, of any size and any classes. `weights` may be NULL and 0. A batch that is
/// rejected or cancelled changes nothing. Only the options' threads, memory limit and progress
/// callback apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_add(
    stats: *mut dpl_stats,
    x: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    weights: *const f64,
    n_weights: usize,
    options: *const dpl_options,
) -> dpl_status {
    guard(|| unsafe {
        let stats = &mut args::exclusive("stats", stats)?.0;
        let x = args::samples("x", x)?;
        let labels = args::input("labels", labels, n_labels)?;
        let weights = args::optional("weights", weights, n_weights)?;
        stats.add(&x, labels, weights, &args::options(options))
    })
}

/// Adds everything in `other` to `stats`, or on failure nothing. They must be two handles that
/// agree on features, normalising, bias and kernel, and on the legend if both have one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_merge(
    stats: *mut dpl_stats,
    other: *const dpl_stats,
    options: *const dpl_options,
) -> dpl_status {
    unsafe { merge(Statistics::merge, stats, other, options) }
}

/// `dpl_stats_merge` for statistics that numbered their classes apart: classes are matched by what
/// the two legends say they are. Those of `stats` keep their labels, and a new name gets a label
/// that `stats` has never used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_merge_named(
    stats: *mut dpl_stats,
    other: *const dpl_stats,
    options: *const dpl_options,
) -> dpl_status {
    unsafe { merge(Statistics::merge_named, stats, other, options) }
}

/// `dpl_stats_add` for labels that the options' legend explains. They join as in
/// `dpl_stats_merge_named`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_add_named(
    stats: *mut dpl_stats,
    x: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    weights: *const f64,
    n_weights: usize,
    options: *const dpl_options,
) -> dpl_status {
    guard(|| unsafe {
        let stats = &mut args::exclusive("stats", stats)?.0;
        let x = args::samples("x", x)?;
        let labels = args::input("labels", labels, n_labels)?;
        let weights = args::optional("weights", weights, n_weights)?;
        stats.add_named(&x, labels, weights, &args::options(options))
    })
}

unsafe fn merge(
    method: fn(&mut Statistics, &Statistics, &Options) -> Result<()>,
    stats: *mut dpl_stats,
    other: *const dpl_stats,
    options: *const dpl_options,
) -> dpl_status {
    guard(|| unsafe {
        let other_stats = &args::shared("other", other)?.0;
        if std::ptr::eq(stats, other) {
            return Err(Error::Argument("stats and other are the same handle".into()));
        }
        method(&mut args::exclusive("stats", stats)?.0, other_stats, &args::options(options))
    })
}

/// Forgets the class with this label, and its name. It is an error if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_drop(stats: *mut dpl_stats, label: i64) -> dpl_status {
    guard(|| unsafe { args::exclusive("stats", stats)?.0.drop_class(label) })
}

/// Gives the K classes, in their present order, new distinct labels, and replaces the legend.
/// This brings statistics that numbered their classes differently into line before a merge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_relabel(
    stats: *mut dpl_stats,
    labels: *const i64,
    n_labels: usize,
    legend: *const c_char,
) -> dpl_status {
    guard(|| unsafe {
        let stats = &mut args::exclusive("stats", stats)?.0;
        stats.relabel(args::input("labels", labels, n_labels)?, args::text("legend", legend)?)
    })
}

/// Trains the model that `dpl_train_weighted` would give on all the samples added. Normalising,
/// bias, kernel and legend come from the statistics; options that contradict the first three
/// are an error.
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

/// The legend, or "". It lives until the statistics are changed or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_legend(
    stats: *const dpl_stats,
    legend: *mut *const c_char,
) -> dpl_status {
    guard(|| unsafe {
        *args::exclusive("legend", legend)? = args::shared("stats", stats)?.0.legend.as_ptr();
        Ok(())
    })
}
