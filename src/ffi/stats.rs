//! Streaming, incremental and distributed training.

use super::args;
use super::handles::*;
use super::status::{dpl_status, guard};
use crate::error::{Error, Result};
use crate::{data::Samples, options::Options, statistics::Statistics};
use libc::c_char;

/// New, empty statistics. They keep the options' scaling, kernel, legend and feature names; the
/// first batch fixes p. A kernel, standardizing or DPL_BIAS_AUTO must not depend on the order of
/// the batches, so it needs `dpl_options_set_landmark_samples` or `dpl_model_options`. Given a
/// model's options they remember its other settings too. Free them with `dpl_stats_free`.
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
/// rejected or cancelled changes nothing. Only the options' threads, memory limit, progress
/// callback and feature names apply.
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
    unsafe { batch(Statistics::add, stats, x, (labels, n_labels), (weights, n_weights), options) }
}

/// Adds everything in `other` to `stats`, or on failure nothing. They must be two handles that
/// agree on features, scaling and kernel, and on what labels mean if both have a legend.
/// Landmarks that either has dropped are dropped.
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
    unsafe {
        batch(Statistics::add_named, stats, x, (labels, n_labels), (weights, n_weights), options)
    }
}

/// Takes out samples that were added with these labels and at least these weights (or NULL and 0).
/// A class that loses all its samples is dropped. If a sample plainly was never added, the result
/// is DPL_ERROR_DATA and nothing changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_remove(
    stats: *mut dpl_stats,
    x: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    weights: *const f64,
    n_weights: usize,
    options: *const dpl_options,
) -> dpl_status {
    unsafe {
        batch(Statistics::remove, stats, x, (labels, n_labels), (weights, n_weights), options)
    }
}

type Change = fn(&mut Statistics, &Samples, &[i64], Option<&[f64]>, &Options) -> Result<()>;

unsafe fn batch(
    method: Change,
    stats: *mut dpl_stats,
    x: *const dpl_matrix,
    (labels, n_labels): (*const i64, usize),
    (weights, n_weights): (*const f64, usize),
    options: *const dpl_options,
) -> dpl_status {
    guard(|| unsafe {
        let stats = &mut args::exclusive("stats", stats)?.0;
        let x = args::samples("x", x)?;
        let labels = args::input("labels", labels, n_labels)?;
        let weights = args::optional("weights", weights, n_weights)?;
        method(stats, &x, labels, weights, &args::options(options))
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

/// Makes two classes one, with the label and name of `into`. Those of `from` are retired.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_merge_classes(
    stats: *mut dpl_stats,
    into: i64,
    from: i64,
) -> dpl_status {
    guard(|| unsafe { args::exclusive("stats", stats)?.0.merge_classes(into, from) })
}

/// Forgets the class with this label, its name, and the kernel's landmarks that were its samples.
/// It is an error if there is none of these, or if no landmark would be left.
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
/// are an error. Settings that the options leave unset are those that the statistics remember.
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
