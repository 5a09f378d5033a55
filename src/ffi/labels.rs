//! Labels of any type: values go in as text and come back as text, so hosts parse no JSON.

use super::status::{dpl_status, guard};
use super::{args, handles::*};
use crate::data::{LabelType, Legend, NUL};
use crate::error::{Error, Result, first};
use libc::c_char;
use std::{ffi::CStr, ptr};

/// Reads a value, in which the bytes C0 80 stand for NUL.
unsafe fn value(name: &str, pointer: *const c_char) -> Result<String> {
    let mut bytes =
        unsafe { CStr::from_ptr(args::shared(name, pointer).map(|_| pointer)?) }.to_bytes();
    let mut plain = Vec::new();
    while let Some(&byte) = bytes.first() {
        let rest = bytes.strip_prefix(&NUL);
        plain.push(if rest.is_some() { 0 } else { byte });
        bytes = rest.unwrap_or(&bytes[1..]);
    }
    String::from_utf8(plain)
        .map_err(|error| Error::Argument(format!("{name} is not UTF-8: {error}")))
}

/// Turns values of any type into labels, and keeps the table that turns them back in the options.
/// `labels[i]` stands for `values[i]`, which is text: a name, or a number in decimal. A NUL within a
/// name is spelt as the bytes C0 80. `type` is "bool", "int8" to "int64", "uint8" to "uint64",
/// "float32", "float64", "char" or "string", or "" for plain whole numbers.
///
/// Whole numbers stand for themselves, and other values are numbered from 0 in ascending order. If
/// the options came from `dpl_model_options`, the model's names keep their labels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_options_encode_labels(
    options: *mut dpl_options,
    r#type: *const c_char,
    values: *const *const c_char,
    n_values: usize,
    labels: *mut i64,
    len: usize,
) -> dpl_status {
    guard(|| unsafe {
        let (options, kind) =
            (&mut args::exclusive("options", options)?.0, args::text("type", r#type)?);
        let kind = (!kind.is_empty()).then(|| kind.parse()).transpose()?;
        let values =
            args::input("values", values, n_values)?.iter().map(|&text| value("a value", text));
        let values = values.collect::<Result<Vec<_>>>()?;
        let out = first("labels", args::output("labels", labels, len)?, n_values, 1)?;
        out.copy_from_slice(&options.encode_labels(kind, &values)?);
        Ok(())
    })
}

/// The type of the values that the labels stand for, and the value of each of the K classes, as
/// `dpl_options_encode_labels` takes them. A value is NULL if the label stands for itself. The type
/// is "" for plain whole numbers. The texts live as long as the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_label_values(
    model: *const dpl_model,
    r#type: *mut *const c_char,
    values: *mut *const c_char,
    len: usize,
) -> dpl_status {
    guard(|| unsafe {
        let model = &args::shared("model", model)?.0;
        lend_values(&model.legend, model.labels(), r#type, values, len)
    })
}

/// `dpl_model_label_values` for a gallery. The texts live until it is changed or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_label_values(
    stats: *const dpl_stats,
    r#type: *mut *const c_char,
    values: *mut *const c_char,
    len: usize,
) -> dpl_status {
    guard(|| unsafe {
        let stats = &args::shared("stats", stats)?.0;
        lend_values(&stats.held.legend, &Vec::from_iter(stats.labels()), r#type, values, len)
    })
}

unsafe fn lend_values(
    legend: &Legend,
    labels: &[i64],
    kind: *mut *const c_char,
    values: *mut *const c_char,
    len: usize,
) -> Result<()> {
    let kind = unsafe { args::exclusive("type", kind) }?;
    let texts = labels.iter().map(|&label| legend.c_name(label).map_or(ptr::null(), CStr::as_ptr));
    unsafe { args::fill("values", values, len, texts) }?;
    *kind = legend.label_type(labels.iter().copied()).map_or(c"", LabelType::c_name).as_ptr();
    Ok(())
}

/// The label of the class with this name or value, or DPL_ERROR_DATA if there is none. Names must
/// match exactly, and numbers may be spelt in any way. A class without a name goes by its label.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_label(
    model: *const dpl_model,
    name: *const c_char,
    label: *mut i64,
) -> dpl_status {
    guard(|| unsafe {
        let model = &args::shared("model", model)?.0;
        find(name, label, |name| model.label_of(name))
    })
}

/// `dpl_model_label` for a gallery. One that was started from a model knows that model's names too,
/// until it is saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_stats_label(
    stats: *const dpl_stats,
    name: *const c_char,
    label: *mut i64,
) -> dpl_status {
    guard(|| unsafe {
        let stats = &args::shared("stats", stats)?.0;
        find(name, label, |name| stats.label_of(name))
    })
}

unsafe fn find(
    name: *const c_char,
    label: *mut i64,
    label_of: impl Fn(&str) -> Option<i64>,
) -> Result<()> {
    let name = unsafe { value("name", name) }?;
    let found =
        label_of(&name).ok_or_else(|| Error::Data(format!("there is no class named {name:?}")));
    *unsafe { args::exclusive("label", label) }? = found?;
    Ok(())
}
