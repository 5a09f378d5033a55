//! Creating and setting options.

use super::args::{self, FLAGS, KERNELS, decode, decode_bias, set};
use super::floating::as_host;
use super::handles::{dpl_matrix, dpl_model, dpl_options};
use super::settings::*;
use super::status::dpl_status;
use crate::error::{Error, Result};
use crate::{options::Options, settings::Axis};
use libc::{c_char, c_void};
use std::ops::ControlFlow;

/// A progress callback. It is given the name of the current stage ("reading", "factoring",
/// "solving", "searching", "shrinking", "calibrating", "classifying", "loading" or "saving") and
/// the fraction of that stage that is done, from 0 to 1. It returns 0 to go on, or anything else to
/// cancel. It must return normally: no exception or `longjmp` may leave it.
pub type dpl_progress = Option<
    unsafe extern "C" fn(user_data: *mut c_void, stage: *const c_char, fraction: f64) -> i32,
>;

/// New options, all at their defaults. Free them with `dpl_options_free`.
#[unsafe(no_mangle)]
pub extern "C" fn dpl_options_new() -> *mut dpl_options {
    Box::into_raw(Box::new(dpl_options(Options::default())))
}

/// New options for training more models like this one. They hold its settings and its names, and a
/// linear model's fitted scaling, but never its landmarks. Models and galleries that are made with
/// them name only the classes that they have. Free them with `dpl_options_free`, before or after the
/// model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_options(
    model: *const dpl_model,
    options: *mut *mut dpl_options,
) -> dpl_status {
    unsafe {
        args::create("options", options, || {
            Ok(dpl_options(args::shared("model", model)?.0.options()))
        })
    }
}

/// Frees options. NULL is fine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_free(options: *mut dpl_options) {
    unsafe { args::free(options) }
}

/// 1 makes `dpl_train` calibrate its model from held-out residuals, for `dpl_probabilities` and
/// `dpl_familiarity`; 0 (the default) does not. It works for `dpl_stats_train` too. A model from a
/// stream, or from `dpl_import`, has no samples to hold out, and needs `dpl_calibrate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_calibrate(
    options: *mut dpl_options,
    on: i32,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_calibrate(decode("calibrate", on, &FLAGS)?))) }
}

/// The number of folds that a search or a calibration draws, at least 2. Default 5.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_folds(
    options: *mut dpl_options,
    folds: usize,
) -> dpl_status {
    unsafe { set(options, |o| o.set_folds(folds)) }
}

/// The group of each sample, such as its video clip or its patient. The values are copied.
/// `dpl_tune`, `dpl_held_out_residuals` and calibration while training hold out the samples of one
/// group together, and a gallery keeps the groups of each batch. NULL and 0 removes the groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_groups(
    options: *mut dpl_options,
    groups: *const i64,
    len: usize,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_groups(args::input("groups", groups, len)?))) }
}

/// The most samples that a search or a calibration holds out. Default 2500 for a search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_search_samples(
    options: *mut dpl_options,
    count: usize,
) -> dpl_status {
    unsafe { set(options, |o| o.set_search_samples(count)) }
}

/// The most threads a call uses, the caller's included. 0 (the default) is every core that
/// affinity and cgroups allow. Results do not depend on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_threads(
    options: *mut dpl_options,
    threads: usize,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_threads(threads))) }
}

/// Refuse a call that is estimated to need more bytes than this. 0 (the default) is what the
/// process can get.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_memory_limit(
    options: *mut dpl_options,
    bytes: usize,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_memory_limit(bytes))) }
}

/// Use a copy of these samples as the kernel's landmarks. The width, DPL_BIAS_AUTO and
/// standardizing are then measured on them. Streams that are given the same ones can be merged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_landmark_samples(
    options: *mut dpl_options,
    x: *const dpl_matrix,
) -> dpl_status {
    unsafe { set(options, |o| o.set_landmark_samples(&args::samples("x", x)?)) }
}

/// The values that `dpl_tune` tries for one of DPL_KEY_ATOMS, _TAU, _LAMBDA, _GAMMA, _KERNEL,
/// _WIDTH, _BIAS and _STANDARDIZE. An empty list asks for the library's own, which is how tau
/// joins the search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_grid(
    options: *mut dpl_options,
    key: i32,
    values: *const f64,
    len: usize,
) -> dpl_status {
    unsafe { set(options, |o| o.set_grid(decode_axis(key, args::input("values", values, len)?)?)) }
}

/// 1 makes `dpl_tune` a plain sweep. It tries every combination of the grids on real folds, and
/// nothing else, so the table of scores has exactly those rows. Settings without a grid keep the
/// value that was set, or else their default. 0 (the default) searches those settings too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_grid_only(
    options: *mut dpl_options,
    on: i32,
) -> dpl_status {
    unsafe { set(options, |o| Ok(o.set_grid_only(decode("grid_only", on, &FLAGS)?))) }
}

fn decode_axis(key: i32, values: &[f64]) -> Result<Axis> {
    let whole = |name| {
        values.iter().map(move |&v| match v as u32 {
            n if f64::from(n) == v => Ok(n),
            _ => Err(Error::setting(name, v, "a whole number")),
        })
    };
    Ok(match key {
        DPL_KEY_ATOMS => {
            Axis::Atoms(whole("atoms").map(|n| Ok(n? as usize)).collect::<Result<_>>()?)
        }
        DPL_KEY_TAU => Axis::Tau(values.to_vec()),
        DPL_KEY_LAMBDA => Axis::Lambda(values.to_vec()),
        DPL_KEY_GAMMA => Axis::Gamma(values.to_vec()),
        DPL_KEY_KERNEL => Axis::Kernel(
            whole("kernel")
                .map(|n| decode("kernel", n? as i32, &KERNELS))
                .collect::<Result<_>>()?,
        ),
        DPL_KEY_STANDARDIZE => Axis::Standardize(
            whole("standardize")
                .map(|n| decode("standardize", n? as i32, &FLAGS))
                .collect::<Result<_>>()?,
        ),
        DPL_KEY_WIDTH => Axis::Width(values.to_vec()),
        DPL_KEY_BIAS => Axis::Bias(values.iter().copied().map(decode_bias).collect()),
        _ => {
            return Err(Error::Argument(format!(
                "key {key} is not a setting that can be searched"
            )));
        }
    })
}

/// Call `progress` with `user_data` as a job goes, on the calling thread only: when a stage
/// starts and ends, and about every 50 ms between. NULL removes the callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_set_progress(
    options: *mut dpl_options,
    progress: dpl_progress,
    user_data: *mut c_void,
) -> dpl_status {
    let address = user_data.expose_provenance();
    unsafe {
        set(options, |o| {
            let Some(progress) = progress else {
                return Ok(o.clear_progress());
            };
            Ok(o.set_progress(move |stage, fraction| {
                let user_data = std::ptr::with_exposed_provenance_mut(address);
                match as_host(|| progress(user_data, stage.name().as_ptr(), fraction)) {
                    0 => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                }
            }))
        })
    }
}
