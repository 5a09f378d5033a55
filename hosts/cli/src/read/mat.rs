//! MATLAB's .mat files, up to version 7.

use super::flags::{Flags, Wanted};
use super::{Shape, array::Array, source::Source};
use crate::{labels::Labels, terminal::listed};
use anyhow::{Context, Result, bail, ensure};
use matrw::{MatFile, MatVariable, MatlabType, NumericArray};
use std::panic;

const HEADER: usize = 128;

/// Applies `$work` to a vector of any type of number. Text is left to `$text`.
macro_rules! with_numbers {
    ($value:expr, $v:ident => $work:expr, $chars:pat => $text:expr) => {
        with_numbers!($value, $v => $work, $chars => $text; U8 I8 U16 I16 U32 I32 U64 I64 F32 F64)
    };
    ($value:expr, $v:ident => $work:expr, $chars:pat => $text:expr; $($type:ident)*) => {
        match $value {
            $(MatlabType::$type($v) => $work,)*
            MatlabType::BOOL(truths) => {
                let $v = Vec::from_iter(truths.into_iter().map(u8::from));
                $work
            }
            MatlabType::UTF8($chars) | MatlabType::UTF16($chars) => $text,
        }
    };
}

fn load(mut source: Source) -> Result<MatFile> {
    let (mut bytes, name) = (source.whole()?, &source.name);
    let cure = "load it, and save only the samples and labels with -v7";
    ensure!(bytes.len() >= HEADER, "{name} is cut short");
    ensure!(&bytes[HEADER - 2..HEADER] == b"IM", "{name} is big-endian or damaged: {cure}");
    // The reader wants MATLAB's own wording, which SciPy's lacks. It also takes the data behind
    // objects, which comes last, for a variable.
    let wording = b"MATLAB 5.0 MAT-file, ";
    bytes[..wording.len()].copy_from_slice(wording);
    let objects = u64::from_le_bytes(bytes[HEADER - 12..HEADER - 4].try_into()?);
    if objects >= HEADER as u64 {
        bytes.truncate(objects.try_into().unwrap_or(usize::MAX));
    }
    // It panics on some files that it cannot read.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let file = panic::catch_unwind(|| matrw::load_matfile_from_u8(&bytes).ok());
    panic::set_hook(hook);
    let fault = || format!("{name} is damaged, or holds something that cannot be read: {cure}");
    file.ok().flatten().with_context(fault)
}

/// A matrix's shape, and its values column after column.
fn matrix(variable: MatVariable, name: &str) -> Result<([usize; 2], Vec<f64>)> {
    let MatVariable::NumericArray(NumericArray { dim, value, value_cmp: None }) = variable else {
        bail!("{name} is not a full matrix of real numbers: see double and full");
    };
    let &[rows, columns] = &dim[..] else {
        bail!("{name} has the size {dim:?}: reshape it, so that each sample is a row");
    };
    #[allow(clippy::unnecessary_cast)]
    let values: Vec<f64> = with_numbers!(
        value, v => v.into_iter().map(|x| x as f64).collect(), _ => bail!("{name} is text")
    );
    ensure!(rows.checked_mul(columns) == Some(values.len()), "{name} is damaged");
    Ok(([rows, columns], values))
}

/// The labels in a vector, the rows of a char matrix or a cell array, and whether any is text.
fn texts(variable: MatVariable, name: &str) -> Result<(Vec<String>, bool)> {
    let vector = |dim: &[usize]| {
        let valid = dim.iter().filter(|&&n| n > 1).count() <= 1;
        ensure!(valid, "{name} has the size {dim:?}, but labels must be a vector");
        Ok(())
    };
    match variable {
        MatVariable::NumericArray(NumericArray { dim, value, value_cmp: None }) => with_numbers!(
            value,
            v => vector(&dim).map(|()| (v.iter().map(ToString::to_string).collect(), false)),
            chars => {
                let rows = dim[0].min(chars.len());
                let row = |i| String::from_iter(chars.iter().skip(i).step_by(rows));
                Ok(((0..rows).map(|i| row(i).trim_end().into()).collect(), true))
            }
        ),
        MatVariable::CellArray(cells) => {
            vector(&cells.dim)?;
            let (mut all, mut any_text) = (Vec::new(), false);
            for cell in cells.value {
                let (mut one, text) = texts(cell, name)?;
                ensure!(one.len() <= 1, "{name} has a cell with several labels");
                all.push(one.pop().unwrap_or_default());
                any_text |= text;
            }
            Ok((all, any_text))
        }
        _ => bail!("{name} must be numbers, a char matrix or a cell array: try cellstr"),
    }
}

/// The samples. Their labels are put in `list`, unless none are wanted.
pub fn samples(
    source: Source,
    flags: &Flags,
    wanted: &Wanted,
    (labels, list): (&mut Labels, &mut Option<Vec<usize>>),
) -> Result<(Array, Shape)> {
    let (path, mut file) = (source.name.clone(), load(source)?);
    let held = Vec::from_iter(file.iter().map(|(name, _)| name.clone()));
    let held = if held.is_empty() { "none that can be read".into() } else { listed(&held) };
    let mut take = |name: &str, flag: &str| {
        let absent = || format!("{path} has no variable {name:?}. Give {flag}: it has {held}");
        file.take(name).map(|variable| (variable, format!("{path}, {name}"))).with_context(absent)
    };
    let usual = if wanted.tested.is_some() { "TtData" } else { "TrData" };
    let chosen = flags.variable.as_deref().unwrap_or(usual);
    let authors = ["TrData", "TtData"].contains(&chosen);
    let (variable, name) = take(chosen, "--variable")?;
    let ([rows, columns], values) = matrix(variable, &name)?;

    if !wanted.unlabelled {
        let usual = authors.then(|| chosen.replace("Data", "Label"));
        let chosen = flags.label.clone().or(usual);
        let chosen = chosen.with_context(|| format!("{path}: give --label: it has {held}"))?;
        let (variable, name) = take(&chosen, "--label")?;
        let (texts, all_names) = texts(variable, &name)?;
        labels.all_names = all_names;
        let note = |(i, text): (usize, &String)| labels.note(text, || format!("{name}({})", i + 1));
        *list = Some(texts.iter().enumerate().map(note).collect::<Result<_>>()?);
    }

    // The authors keep a sample in each column, and most others in each row.
    let fits = |samples, features| {
        list.as_ref().is_none_or(|list| list.len() == samples)
            && wanted.features.is_none_or(|wanted| wanted == features)
    };
    let (as_rows, as_columns) = (fits(rows, columns), fits(columns, rows));
    Ok(if as_columns && !as_rows || as_rows == as_columns && authors {
        Array::new(name, columns, rows, Box::new(values.into_iter().map(Ok)))
    } else {
        let across = (0..values.len()).map(move |i| Ok(values[i / columns + i % columns * rows]));
        Array::new(name, rows, columns, Box::new(across))
    })
}
