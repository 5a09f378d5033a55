//! Training, and making and freeing models.

use super::status::{dpl_status, guard};
use super::{args, handles::*};
use crate::data::{Batch, Samples};
use crate::tune::{held_out_residuals_into, train_weighted, tune};
use crate::{holdout::calibrate, model::Model};
use crate::{job::Call, train::admit};
use std::ptr;

/// Trains on `x`, with one label for each sample. Free the model with `dpl_free`. It chooses the
/// scaling, lambda, gamma and the offset for classes of unequal size, from held-out samples. If the
/// options set tau, lambda, gamma or the paper's solver, it chooses nothing.
///
/// With no labels (NULL and 0) it gives a calibrated model of one class, whose label is 0, and
/// `dpl_familiarity` says how ordinary a sample is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_train(
    x: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    options: *const dpl_options,
    model: *mut *mut dpl_model,
) -> dpl_status {
    unsafe { dpl_train_weighted(x, labels, n_labels, ptr::null(), 0, options, model) }
}

/// `dpl_train` with a weight for each sample (or NULL and 0). A weight of 2 equals a repeated
/// sample and 0 an absent one, so a class with no weight is not in the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_train_weighted(
    x: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    weights: *const f64,
    n_weights: usize,
    options: *const dpl_options,
    model: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("model", model, || {
            let x = args::samples("x", x)?;
            let labels = args::input("labels", labels, n_labels)?;
            let weights = args::optional("weights", weights, n_weights)?;
            train_weighted(&x, labels, weights, &args::options(options)).map(dpl_model)
        })
    }
}

/// Chooses settings by cross-validation, trains on everything with the best, and calibrates the
/// model. Lambda, gamma, standardizing, the bias, the kernel, its width, the atoms, the rank, the
/// landmarks and the offset are searched, except those that were set, which stay fixed; `dpl_options_set_grid`
/// overrides both. Samples with the same value in `folds` are held out together; NULL and 0 draws
/// stratified folds. `weights` may be NULL and 0 too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_tune(
    x: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    weights: *const f64,
    n_weights: usize,
    folds: *const i64,
    n_folds: usize,
    options: *const dpl_options,
    model: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("model", model, || {
            let x = args::samples("x", x)?;
            let labels = args::input("labels", labels, n_labels)?;
            let weights = args::optional("weights", weights, n_weights)?;
            let folds = args::optional("folds", folds, n_folds)?;
            tune(&x, labels, weights, folds, &args::options(options)).map(dpl_model)
        })
    }
}

/// Each sample's residuals under a model trained without it and its copies: K values for each
/// sample, sample after sample. A class that has no other sample gives infinity. A sample whose
/// own class's residual is far above the least is likely mislabelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_held_out_residuals(
    x: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    options: *const dpl_options,
    out: *mut f64,
    len: usize,
) -> dpl_status {
    guard(|| unsafe {
        let (x, labels) = (args::samples("x", x)?, args::input("labels", labels, n_labels)?);
        held_out_residuals_into(&x, labels, &args::options(options), args::output("out", out, len)?)
    })
}

/// Builds a linear model from dictionaries trained elsewhere. Each matrix has K * m "samples" of
/// p features, class after class in the order of the K distinct `labels`: the columns of each
/// D_k in `synthesis`, and the rows of each P_k in `analysis`. The options say whether the model
/// scales samples to unit length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_import(
    synthesis: *const dpl_matrix,
    analysis: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    options: *const dpl_options,
    model: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("model", model, || {
            let synthesis = args::samples("synthesis", synthesis)?;
            let analysis = args::samples("analysis", analysis)?;
            let labels = args::input("labels", labels, n_labels)?;
            Model::import(&synthesis, &analysis, labels, &args::options(options)).map(dpl_model)
        })
    }
}

/// A copy of any model that gives `dpl_probabilities` and `dpl_familiarity`. The samples must be
/// of its classes, like those that it will meet, and not those that it was trained on. A model of
/// one class takes NULL and 0 as labels. A recall in the options sets the copy's operating point.
/// Without one the two models share their dictionaries. Either may be freed first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_calibrate(
    model: *const dpl_model,
    x: *const dpl_matrix,
    labels: *const i64,
    n_labels: usize,
    options: *const dpl_options,
    calibrated: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("calibrated", calibrated, || {
            let (model, x) = (&args::shared("model", model)?.0, args::samples("x", x)?);
            let labels = args::input("labels", labels, n_labels)?;
            calibrate(&model.detached()?, &x, labels, &args::options(options)).map(dpl_model)
        })
    }
}

/// A copy of a model in single precision, at half the size in memory and on disk. It classifies
/// and keeps its calibration, but has no dictionaries, codes or table of scores.
/// DPL_ERROR_UNSUPPORTED if rounding would change the labels of a kernel model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_compact(
    model: *const dpl_model,
    compact: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("compact", compact, || {
            args::shared("model", model)?.0.detached()?.compact().map(dpl_model)
        })
    }
}

/// `dpl_compact`, with the threads, memory limit and progress callback of `options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_compact_with(
    model: *const dpl_model,
    options: *const dpl_options,
    compact: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("compact", compact, || {
            let model = args::shared("model", model)?.0.detached()?;
            model.compact_with(&args::options(options)).map(dpl_model)
        })
    }
}

/// `dpl_load_buffer` without a copy: a compact or budgeted model uses the bytes where they are, at
/// any alignment. Keep them alive and unchanged until `dpl_free`. A full model is copied as usual.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_borrow_buffer(
    bytes: *const u8,
    len: usize,
    model: *mut *mut dpl_model,
) -> dpl_status {
    unsafe {
        args::create("model", model, || {
            Model::from_static(args::input("bytes", bytes, len)?).map(dpl_model)
        })
    }
}

/// Frees a model. NULL is fine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_free(model: *mut dpl_model) {
    unsafe { args::free(model) }
}

/// Checks that `dpl_train` would have the memory for samples of `n_features` features with these
/// labels, and fails as it would if not. It needs no samples, so a caller can ask before it makes a
/// large matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_train_check(
    n_features: usize,
    labels: *const i64,
    n_labels: usize,
    options: *const dpl_options,
) -> dpl_status {
    guard(|| unsafe {
        let (labels, options) = (args::input("labels", labels, n_labels)?, args::options(options));
        let x = Samples::strided(&[0u8], 0, [n_labels, n_features], [0, 0])?;
        let (batch, call) = (Batch::new(&x, labels, None)?, Call::new(&options.controls));
        admit(&batch, &options.model, options.reference.as_deref(), &call)
    })
}
