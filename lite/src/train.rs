//! Training on a few samples.

use crate::args::{self, require};
use crate::matrix::{Matrix, Samples};
use crate::model::{self, Model};
use crate::status::{Status, guard};
use core::{ffi::c_void, ptr};

#[unsafe(no_mangle)]
unsafe extern "C" fn dpl_train(
    x: *const Matrix,
    labels: *const i64,
    n_labels: usize,
    options: *const c_void,
    model: *mut *mut Model,
) -> Status {
    unsafe { train_with_legend(x, labels, n_labels, options, ptr::null(), 0, model) }
}

/// JavaScript calls this, to name the classes. In libdpl the legend would be one of the options.
#[cfg_attr(all(target_family = "wasm", target_os = "unknown"), unsafe(no_mangle))]
#[inline(never)]
unsafe extern "C" fn train_with_legend(
    x: *const Matrix,
    labels: *const i64,
    n_labels: usize,
    options: *const c_void,
    legend: *const u8,
    len: usize,
    model: *mut *mut Model,
) -> Status {
    let file = || {
        require(options.is_null(), c"options must be NULL in libdpl_lite")?;
        let samples = unsafe { Samples::new(x) }?;
        let labels = unsafe { args::input(labels, n_labels, c"labels is NULL or not aligned") }?;
        let legend = unsafe { args::input(legend, len, c"legend is NULL") }?;
        let (count, features) = (samples.matrix.n_samples, samples.matrix.n_features);
        let read = &|index, out: &mut [f64]| unsafe { samples.read(index, out) };
        let samples = dpl_learn::Samples { count, features, read };
        dpl_learn::train(samples, labels, legend).map(Into::into)
    };
    guard(|| unsafe { model::create(model, &file) })
}
