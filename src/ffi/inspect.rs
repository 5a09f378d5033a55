//! Reading a model's sizes, dictionaries, settings, report and scores.

use super::args::{self, KERNELS, encode};
use super::handles::dpl_model;
use super::status::{dpl_status, guard};
use super::{constants::*, settings::*};
use crate::error::{Error, Result};
use crate::model::{Candidate, Model, Search, Stop, Warning};
use libc::c_char;

const STOPS: [(i32, Stop); 4] = [
    (DPL_STOP_IMPORTED, Stop::Imported),
    (DPL_STOP_ENERGY, Stop::Energy),
    (DPL_STOP_CHANGE, Stop::Change),
    (DPL_STOP_ROUND_LIMIT, Stop::RoundLimit),
];

unsafe fn read(model: *const dpl_model, body: impl FnOnce(&Model) -> Result<()>) -> dpl_status {
    guard(|| body(unsafe { &args::shared("model", model)?.0 }))
}

/// The numbers of features (p), classes (K) and atoms in each class (m). Any of the three pointers
/// may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_shape(
    model: *const dpl_model,
    n_features: *mut usize,
    n_classes: *mut usize,
    n_atoms: *mut usize,
) -> dpl_status {
    unsafe {
        read(model, |model| {
            args::offer(n_features, model.n_features());
            args::offer(n_classes, model.labels().len());
            args::offer(n_atoms, model.n_atoms());
            Ok(())
        })
    }
}

/// The K class labels, ascending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_labels(
    model: *const dpl_model,
    out: *mut i64,
    len: usize,
) -> dpl_status {
    unsafe { read(model, |model| args::fill("out", out, len, model.labels().iter().copied())) }
}

/// The model's warnings, a line each, or "" if it has none. A warning says why the model, its score or its
/// calibration should not be trusted, and names a cure. Show it after training, tuning or
/// calibrating. The text is never freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_warning(
    model: *const dpl_model,
    warning: *mut *const c_char,
) -> dpl_status {
    unsafe {
        read(model, |model| {
            let text = Warning::lines(model.report().warnings());
            args::exclusive("warning", warning).map(|out| *out = text.as_ptr())
        })
    }
}

/// One class's synthesis dictionary D_k: p rows and m columns, column-major. A bias adds a last
/// row. DPL_ERROR_UNSUPPORTED for a kernel model, whose atoms are not in the space of the features.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_synthesis(
    model: *const dpl_model,
    class_index: usize,
    out: *mut f64,
    len: usize,
) -> dpl_status {
    unsafe {
        read(model, |model| {
            args::fill("out", out, len, model.synthesis(class_index)?.iter().copied())
        })
    }
}

/// One class's analysis dictionary P_k: m rows and p columns, column-major. A bias adds a last
/// column. DPL_ERROR_UNSUPPORTED for a kernel model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_analysis(
    model: *const dpl_model,
    class_index: usize,
    out: *mut f64,
    len: usize,
) -> dpl_status {
    unsafe {
        read(model, |model| {
            args::fill("out", out, len, model.analysis(class_index)?.iter().copied())
        })
    }
}

/// One number about the model, by any DPL_KEY_. Scores are those of the chosen candidate. A key
/// that does not apply to this model gives NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_value(
    model: *const dpl_model,
    key: i32,
    value: *mut f64,
) -> dpl_status {
    unsafe {
        read(model, |model| {
            *args::exclusive("value", value)? = value_of(model, key)?.unwrap_or(f64::NAN);
            Ok(())
        })
    }
}

fn value_of(model: &Model, key: i32) -> Result<Option<f64>> {
    let (report, search) = (model.report(), model.search());
    let chosen = search.map(|search| &search.candidates[search.chosen]);
    Ok(match key {
        DPL_KEY_ROUNDS => Some(report.energy.len() as f64),
        DPL_KEY_STOP => Some(encode(report.stop, &STOPS)),
        DPL_KEY_ENERGY => report.energy.last().copied(),
        DPL_KEY_GAP => report.gap,
        DPL_KEY_CANDIDATES => Some(search.map_or(0, |search| search.candidates.len()) as f64),
        DPL_KEY_CHOSEN => search.map(|search| search.chosen as f64),
        DPL_KEY_FOLDS => search.map(|search| search.folds as f64),
        DPL_KEY_SEARCH_SAMPLES => search.map(|search| search.samples as f64),
        DPL_KEY_TEMPERATURE => model.temperature(),
        DPL_KEY_CALIBRATION_SAMPLES => Some(model.calibration_samples() as f64),
        DPL_KEY_COMPACT => Some(model.is_compact().into()),
        DPL_KEY_BITS => Some(model.bits().into()),
        DPL_KEY_RUN_LENGTH => Some(report.run_length.unwrap_or(0) as f64),
        DPL_KEY_ACCURACY..=DPL_KEY_MEAN_RECALL => chosen.and_then(column(key)?),
        DPL_KEY_FOLD_ACCURACY.. => search.and_then(|all| fold_accuracy(all, all.chosen, key)),
        _ => setting_of(model, key)?,
    })
}

/// The energy after each round, and each round's |dP| + |dD| + |dA|: DPL_KEY_ROUNDS values in
/// each of two buffers of length `len`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_history(
    model: *const dpl_model,
    energy: *mut f64,
    change: *mut f64,
    len: usize,
) -> dpl_status {
    unsafe {
        read(model, |model| {
            args::output("change", change, len)?;
            args::fill("energy", energy, len, model.report().energy.iter().copied())?;
            args::fill("change", change, len, model.report().change.iter().copied())
        })
    }
}

/// One column of the table of scores: DPL_KEY_CANDIDATES values, simplest candidate first. The
/// key is one that `dpl_options_set_grid` takes, DPL_KEY_LANDMARKS, DPL_KEY_RANK,
/// DPL_KEY_RARE_OFFSET, or that of a score. With DPL_KEY_CLASS_RECALLS it gives K values instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dpl_model_scores(
    model: *const dpl_model,
    key: i32,
    out: *mut f64,
    len: usize,
) -> dpl_status {
    unsafe {
        read(model, |model| {
            if key == DPL_KEY_CLASS_RECALLS {
                let recall =
                    |k| model.report().recalls.get(k).copied().flatten().unwrap_or(f32::NAN);
                return args::fill(
                    "out",
                    out,
                    len,
                    (0..model.labels().len()).map(|k| recall(k).into()),
                );
            }
            let column = (key < DPL_KEY_FOLD_ACCURACY).then(|| column(key)).transpose()?;
            let rows = model.search().map_or(&[][..], |search| &search.candidates);
            let cell = |(at, row)| match column {
                Some(cell) => cell(row),
                None => fold_accuracy(model.search()?, at, key),
            };
            let cells = rows.iter().enumerate().map(cell);
            args::fill("out", out, len, cells.map(|cell| cell.unwrap_or(f64::NAN)))
        })
    }
}

fn fold_accuracy(search: &Search, row: usize, key: i32) -> Option<f64> {
    *search.fold_accuracies.get(row)?.get((key - DPL_KEY_FOLD_ACCURACY) as usize)?
}

fn column(key: i32) -> Result<fn(&Candidate) -> Option<f64>> {
    Ok(match key {
        DPL_KEY_ATOMS => |row| Some(row.atoms as f64),
        DPL_KEY_TAU => |row| Some(row.tau),
        DPL_KEY_LAMBDA => |row| Some(row.lambda),
        DPL_KEY_GAMMA => |row| Some(row.gamma),
        DPL_KEY_KERNEL => |row| Some(encode(row.kernel, &KERNELS)),
        DPL_KEY_WIDTH => |row| row.width,
        DPL_KEY_BIAS => |row| Some(row.bias),
        DPL_KEY_STANDARDIZE => |row| Some(row.standardize.into()),
        DPL_KEY_LANDMARKS => |row| Some(row.landmarks as f64),
        DPL_KEY_RANK => |row| Some(row.rank as f64),
        DPL_KEY_ACCURACY_SPREAD => |row| row.accuracy_spread,
        DPL_KEY_RARE_OFFSET => |row| Some(row.rare_offset),
        DPL_KEY_MEAN_RECALL => |row| row.mean_recall,
        DPL_KEY_BRIER => |row| row.brier,
        DPL_KEY_ESTIMATE => |row| Some(row.estimate.into()),
        DPL_KEY_ACCURACY => |row| row.accuracy,
        DPL_KEY_LOG_LOSS => |row| row.log_loss,
        _ => {
            return Err(Error::Argument(format!(
                "key {key} is not a column of the table of scores"
            )));
        }
    })
}
