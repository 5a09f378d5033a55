//! Making and changing galleries, for streaming, incremental and distributed training.

use super::args;
use super::handles::*;
use super::status::{dpl_status, guard};
use crate::error::{Error, Result};
use crate::{data::Samples, gallery::Statistics, options::Options};
use libc::c_char;

/// A new, empty gallery. It remembers the options' settings, names and metadata, and the first batch
/// fixes p. Given a model's options, it remembers what was asked of that model and what was chosen,
/// but none of its landmarks, and the name of a class only once that class is added. Free it with
/// `dpl_stats_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_new(
    options: *const dpl_options,
    stats: *mut *mut dpl_stats,
) -> dpl_status {
    unsafe {
        args::create("stats", stats, || Statistics::new(&args::options(options)).map(dpl_stats))
    }
}

/// `dpl_stats_new`, and then `dpl_stats_add` with the same options. One class is enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_start(
    x: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    weights: *const f64,
    n_weights: usize,
    options: *const dpl_options,
    stats: *mut *mut dpl_stats,
) -> dpl_status {
    unsafe {
        args::create("stats", stats, || {
            let (x, labels) = (args::samples("x", x)?, args::input("labels", labels, n_labels)?);
            let weights = args::optional("weights", weights, n_weights)?;
            Statistics::start(&x, labels, weights, &args::options(options)).map(dpl_stats)
        })
    }
}

/// A new gallery with the same settings and no samples. The copy of a stream is a stream with the
/// same feature map, so streams that are filled from such copies can always be merged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_empty_copy(
    stats: *const dpl_stats,
    copy: *mut *mut dpl_stats,
) -> dpl_status {
    unsafe {
        args::create("copy", copy, || Ok(dpl_stats(args::shared("stats", stats)?.0.empty_copy())))
    }
}

/// The most bytes of samples that a gallery keeps, counting 32 for each one's label, weight and
/// group. The call that passes it makes the gallery a stream, and `dpl_stats_warning` then says so.
/// 0 streams from the start. A new gallery remembers it. Default 256 MiB.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_keep_bytes(
    options: *mut dpl_options,
    bytes: u64,
) -> dpl_status {
    unsafe { args::set(options, |o| Ok(o.set_keep_bytes(bytes))) }
}

/// Frees a gallery. NULL is fine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_free(stats: *mut dpl_stats) {
    unsafe { args::free(stats) }
}

/// Adds a batch, of any size and any classes. `weights` may be NULL and 0. A batch that is rejected
/// or cancelled changes nothing. The options give the batch's groups, whose values mean the same in
/// every batch. Of the rest, only their feature names, `keep_bytes`, threads, memory limit and
/// progress callback apply, and `fill_missing`, which the gallery then remembers.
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
/// agree on the features, and on what labels mean if both have a legend. `stats` keeps its settings,
/// or takes the other's if it has none. If either is a stream, so is the result, and two streams
/// must have the same feature map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_merge(
    stats: *mut dpl_stats,
    other: *const dpl_stats,
    options: *const dpl_options,
) -> dpl_status {
    unsafe { merge(Statistics::merge, stats, other, options) }
}

/// `dpl_stats_merge` for galleries that numbered their classes separately: classes are matched by
/// their names or values. Those of `stats` keep their labels, and a new name gets a label that
/// `stats` has never used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_merge_named(
    stats: *mut dpl_stats,
    other: *const dpl_stats,
    options: *const dpl_options,
) -> dpl_status {
    unsafe { merge(Statistics::merge_named, stats, other, options) }
}

/// `dpl_stats_add` for labels that have names or values in the options. They are matched as in
/// `dpl_stats_merge_named`. Text may join a gallery of numbers, which then become text. Numbers
/// that join text are DPL_ERROR_LABELS.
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

/// Takes out samples that were added with these labels. With NULL and 0 for the weights, each takes
/// out one sample whole; otherwise it takes out that much of its weight. A class that loses all its
/// samples goes, with its name. If a sample was never added, or `stats` is a stream, the result is
/// DPL_ERROR_DATA and nothing changes.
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

/// `dpl_stats_merge_classes` with the options' threads, memory limit and progress callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_merge_classes_with(
    stats: *mut dpl_stats,
    into: i64,
    from: i64,
    options: *const dpl_options,
) -> dpl_status {
    guard(|| unsafe {
        args::exclusive("stats", stats)?.0.merge_classes_with(into, from, &args::options(options))
    })
}

/// Forgets the class with this label: its samples, its name, and in a stream the landmarks that
/// were made from it. It is an error if the gallery has none of these, or if a stream's other classes
/// would be left with no landmark.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_drop(stats: *mut dpl_stats, label: i64) -> dpl_status {
    guard(|| unsafe { args::exclusive("stats", stats)?.0.drop_class(label) })
}

/// `dpl_stats_drop` for many classes in one pass, with the options' threads, memory limit and
/// progress callback. If it fails or is cancelled, nothing has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_drop_with(
    stats: *mut dpl_stats,
    labels: *const i64,
    n_labels: usize,
    options: *const dpl_options,
) -> dpl_status {
    guard(|| unsafe {
        let stats = &mut args::exclusive("stats", stats)?.0;
        stats.drop_classes(args::input("labels", labels, n_labels)?, &args::options(options))
    })
}

/// Gives the K classes, in their present order, new distinct labels, and replaces the legend.
/// This brings galleries that numbered their classes differently into line before a merge.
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
