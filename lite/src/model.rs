//! Opening, saving, inspecting and freeing a model.

use crate::args;
use crate::status::{Status, guard};
use alloc::{alloc::Layout, borrow::Cow, boxed::Box};
use core::{ffi::c_char, ptr};
use dpl_eval::{Kind, Result};

/// `dpl_model`. Borrowed bytes last until `dpl_free`, which Rust cannot express: C promises it.
pub type Model = dpl_eval::Model<'static>;

pub unsafe fn borrow<'a>(model: *const Model) -> Result<&'a Model> {
    unsafe { args::shared(model, c"model is NULL or not aligned") }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dpl_load_buffer(
    bytes: *const u8,
    len: usize,
    model: *mut *mut Model,
) -> Status {
    guard(|| unsafe { open(bytes, len, true, model) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dpl_borrow_buffer(
    bytes: *const u8,
    len: usize,
    model: *mut *mut Model,
) -> Status {
    guard(|| unsafe { open(bytes, len, false, model) })
}

unsafe fn open(bytes: *const u8, len: usize, copy: bool, handle: *mut *mut Model) -> Result<()> {
    let file = || {
        let message = c"bytes is NULL, or its length overflows the address space";
        let bytes = unsafe { args::input(bytes, len, message) }?;
        if !copy {
            return Ok(Cow::Borrowed(bytes));
        }
        let mut owned = dpl_eval::zeroed(len)?;
        owned.copy_from_slice(bytes);
        Ok(Cow::Owned(owned))
    };
    unsafe { create(handle, &file) }
}

/// Sets `handle` to the model whose bytes `file` gives, or on any failure to NULL.
pub unsafe fn create(
    handle: *mut *mut Model,
    file: &dyn Fn() -> Result<Cow<'static, [u8]>>,
) -> Result<()> {
    let handle = unsafe { args::exclusive(handle, c"model is NULL or not aligned") }?;
    *handle = ptr::null_mut();
    *handle = boxed(file()?)?;
    Ok(())
}

// Not inlined, so that training does not run on top of this large frame.
#[inline(never)]
fn boxed(file: Cow<'static, [u8]>) -> Result<*mut Model> {
    let model = Model::open(file)?;

    // `Box::new` would abort if there were no memory for it.
    let place = unsafe { alloc::alloc::alloc(Layout::new::<Model>()) }.cast::<Model>();
    if place.is_null() {
        return Err(Kind::Memory.because(c"out of memory"));
    }
    unsafe { place.write(model) };
    Ok(place)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dpl_save_buffer(
    model: *const Model,
    out: *mut u8,
    len: usize,
    size: *mut usize,
) -> Status {
    guard(|| {
        let bytes = unsafe { borrow(model) }?.bytes();
        let size = unsafe { args::exclusive(size, c"size is NULL or not aligned") }?;
        if !out.is_null() || len > 0 {
            let message = c"out is NULL, or is shorter than the model's file";
            let out = unsafe { args::output(out, len, [1, bytes.len()], message) }?;
            out.copy_from_slice(bytes);
        }
        *size = bytes.len();
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dpl_free(model: *mut Model) {
    if !model.is_null() {
        drop(unsafe { Box::from_raw(model) });
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dpl_model_shape(
    model: *const Model,
    n_features: *mut usize,
    n_classes: *mut usize,
    n_atoms: *mut usize,
) -> Status {
    guard(|| {
        let model = unsafe { borrow(model) }?;
        let sizes = [model.n_features(), model.labels().len(), model.n_atoms()];
        for (out, size) in [n_features, n_classes, n_atoms].into_iter().zip(sizes) {
            if !out.is_null() {
                unsafe { out.write_unaligned(size) };
            }
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dpl_model_labels(model: *const Model, out: *mut i64, len: usize) -> Status {
    guard(|| {
        let labels = unsafe { borrow(model) }?.labels();
        let message = c"out is NULL, not aligned, or shorter than the number of classes";
        let out = unsafe { args::output(out, len, [1, labels.len()], message) }?;
        out.iter_mut().zip(labels).for_each(|(out, label)| *out = label);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dpl_model_name(
    model: *const Model,
    label: i64,
    name: *mut *const c_char,
) -> Status {
    guard(|| {
        let model = unsafe { borrow(model) }?;
        if !model.labels().any(|known| known == label) {
            return Err(Kind::Data.because(c"there is no class with this label"));
        }
        let out = unsafe { args::exclusive(name, c"name is NULL or not aligned") }?;
        *out = model.name(label).unwrap_or(c"").as_ptr();
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dpl_model_feature_name(
    model: *const Model,
    index: usize,
    name: *mut *const c_char,
) -> Status {
    guard(|| {
        let model = unsafe { borrow(model) }?;
        args::require(index < model.n_features(), c"index must be below the number of features")?;
        let out = unsafe { args::exclusive(name, c"name is NULL or not aligned") }?;
        *out = model.feature_name(index).unwrap_or(c"").as_ptr();
        Ok(())
    })
}
