//! Applying a model to samples.

use super::args;
use super::handles::*;
use super::status::{dpl_status, guard};
use crate::{data::Samples, error::Result, model::Model, options::Options};

unsafe fn apply<T>(
    method: fn(&Model, &Samples, &Options, &mut [T]) -> Result<()>,
    model: *const dpl_model,
    x: *const dpl_matrix,
    options: *const dpl_options,
    (name, out, len): (&str, *mut T, usize),
) -> dpl_status {
    guard(|| unsafe {
        let model = &args::shared("model", model)?.0;
        let (x, out) = (args::samples("x", x)?, args::output(name, out, len)?);
        method(model, &x, &args::options(options), out)
    })
}

/// The label of each sample: that of its least residual, and the lowest in a tie.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_predict(
    model: *const dpl_model,
    x: *const dpl_matrix,
    options: *const dpl_options,
    labels: *mut i64,
    n_labels: usize,
) -> dpl_status {
    unsafe { apply(Model::predict_into, model, x, options, ("labels", labels, n_labels)) }
}

/// The squared residuals |y - D_k P_k y|^2: K values for each sample, sample after sample.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_residuals(
    model: *const dpl_model,
    x: *const dpl_matrix,
    options: *const dpl_options,
    out: *mut f64,
    len: usize,
) -> dpl_status {
    unsafe { apply(Model::residuals_into, model, x, options, ("out", out, len)) }
}

/// The codes P_k y: K * m values for each sample, class after class, sample after sample.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_codes(
    model: *const dpl_model,
    x: *const dpl_matrix,
    options: *const dpl_options,
    out: *mut f64,
    len: usize,
) -> dpl_status {
    unsafe { apply(Model::codes_into, model, x, options, ("out", out, len)) }
}

/// Calibrated probabilities: K values for each sample, whose first largest is the predicted
/// class. DPL_ERROR_UNSUPPORTED unless `dpl_tune` made the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_probabilities(
    model: *const dpl_model,
    x: *const dpl_matrix,
    options: *const dpl_options,
    out: *mut f64,
    len: usize,
) -> dpl_status {
    unsafe { apply(Model::probabilities_into, model, x, options, ("out", out, len)) }
}
