//! The legend, and the names of classes and features.

use super::args::{self, set};
use super::handles::*;
use super::status::{dpl_status, guard};
use crate::data::Legend;
use crate::error::{Error, Result};
use libc::c_char;
use std::ffi::CStr;

/// Points `out` at a text that a handle owns, or at "".
pub(super) unsafe fn lend<'a>(
    name: &str,
    out: *mut *const c_char,
    find: impl FnOnce() -> Result<Option<&'a CStr>>,
) -> dpl_status {
    guard(|| {
        let text = find()?.unwrap_or_default();
        unsafe { args::exclusive(name, out) }.map(|out| *out = text.as_ptr())
    })
}

/// A class's name, unless it holds a NUL, which only `dpl_*_label_values` can spell.
fn utf8_name(legend: &Legend, label: i64) -> Option<&CStr> {
    legend.c_name(label).filter(|name| name.to_str().is_ok())
}

fn feature_name(legend: &Legend, index: usize, p: usize) -> Result<Option<&CStr>> {
    if index >= p.max(legend.features.0.len()) {
        return Err(Error::Argument(format!("index is {index}, but there are {p} features")));
    }
    Ok(legend.features.0.get(index).map(|name| name.as_c_str()))
}

/// Text that says what the labels stand for: either free text of at most 1 MiB, or the table of
/// labels as JSON, which docs/formats.md describes. It is copied, and kept in the models and
/// galleries made with these options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_legend(
    options: *mut dpl_options,
    legend: *const c_char,
) -> dpl_status {
    unsafe { set(options, |o| o.set_legend(args::text("legend", legend)?)) }
}

/// Names a class, for the models and galleries made with these options. "" takes a name away. No
/// two classes may go by one name, and a class without a name goes by its label in decimal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_name(
    options: *mut dpl_options,
    label: i64,
    name: *const c_char,
) -> dpl_status {
    unsafe { set(options, |o| o.set_name(label, args::text("name", name)?)) }
}

/// The name of each of the p features, or with a `len` of 0 none. They are copied. Models and
/// galleries keep them, and refuse samples whose options have other names, or another order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_feature_names(
    options: *mut dpl_options,
    names: *const *const c_char,
    len: usize,
) -> dpl_status {
    unsafe {
        set(options, |o| {
            let texts = args::input("names", names, len)?.iter().map(|&n| args::text("a name", n));
            o.set_feature_names(&texts.collect::<Result<Vec<_>>>()?)
        })
    }
}

/// The text of `dpl_options_set_legend`, or "". It lives as long as the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_legend(
    model: *const dpl_model,
    legend: *mut *const c_char,
) -> dpl_status {
    unsafe { lend("legend", legend, || Ok(Some(args::shared("model", model)?.0.legend.c_text()))) }
}

/// The name of the class with this label, or "" if it has none. It lives as long as the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_name(
    model: *const dpl_model,
    label: i64,
    name: *mut *const c_char,
) -> dpl_status {
    unsafe {
        lend("name", name, || {
            let model = &args::shared("model", model)?.0;
            model.index_of(label).map(|_| utf8_name(&model.legend, label))
        })
    }
}

/// The name of a feature, or "" if they have none. It lives as long as the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_feature_name(
    model: *const dpl_model,
    index: usize,
    name: *mut *const c_char,
) -> dpl_status {
    unsafe {
        lend("name", name, || {
            let model = &args::shared("model", model)?.0;
            feature_name(&model.legend, index, model.n_features())
        })
    }
}

/// The legend, or "". It lives until the gallery is changed or freed, as do the next two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_legend(
    stats: *const dpl_stats,
    legend: *mut *const c_char,
) -> dpl_status {
    unsafe {
        lend("legend", legend, || Ok(Some(args::shared("stats", stats)?.0.held.legend.c_text())))
    }
}

/// The name of the class with this label, or "" if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_name(
    stats: *const dpl_stats,
    label: i64,
    name: *mut *const c_char,
) -> dpl_status {
    unsafe {
        lend("name", name, || {
            let stats = &args::shared("stats", stats)?.0;
            stats.check_known(label).map(|()| utf8_name(&stats.held.legend, label))
        })
    }
}

/// The name of a feature, or "" if they have none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_feature_name(
    stats: *const dpl_stats,
    index: usize,
    name: *mut *const c_char,
) -> dpl_status {
    unsafe {
        lend("name", name, || {
            let stats = &args::shared("stats", stats)?.0;
            feature_name(&stats.held.legend, index, stats.n_features())
        })
    }
}

/// Sets or changes the name of a class, which keeps its label. No two classes may have one name.
/// "" takes a name away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_set_name(
    stats: *mut dpl_stats,
    label: i64,
    name: *const c_char,
) -> dpl_status {
    guard(|| unsafe {
        args::exclusive("stats", stats)?.0.set_name(label, args::text("name", name)?)
    })
}

/// A label for a newcomer: one above all that this gallery has ever had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_unused_label(
    stats: *const dpl_stats,
    label: *mut i64,
) -> dpl_status {
    guard(|| unsafe {
        *args::exclusive("label", label)? = args::shared("stats", stats)?.0.unused_label()?;
        Ok(())
    })
}
