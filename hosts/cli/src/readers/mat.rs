//! MATLAB's .mat files, up to version 7.

use super::array::{Array, ArrayValues, Bundle, Texts, Variable, check_vector, is_vector};
use crate::source::Input;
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

pub struct Mat {
    name: String,
    variables: Vec<(String, MatVariable)>,
    unreadable: usize,
}

impl Mat {
    pub fn open(mut source: Input) -> Result<Self> {
        let (mut bytes, name) = (source.whole()?, source.name);
        let cure = "load it, and save only the samples and labels with -v7";
        ensure!(bytes.len() >= HEADER, "{name} is cut short");
        ensure!(&bytes[HEADER - 2..HEADER] == b"IM", "{name} is big-endian or damaged: {cure}");
        // The parser wants MATLAB's own wording, which SciPy's lacks.
        let mut header = bytes[..HEADER].to_vec();
        let wording = b"MATLAB 5.0 MAT-file, ";
        header[..wording.len()].copy_from_slice(wording);
        // The data behind objects comes last, and is not a variable.
        let objects = u64::from_le_bytes(header[HEADER - 12..HEADER - 4].try_into()?);
        if objects >= HEADER as u64 {
            bytes.truncate(objects.try_into().unwrap_or(usize::MAX));
        }

        // Each variable is parsed as a file of its own, so that one which cannot be read does not
        // spoil the others. It starts with its type and its length, of four bytes each. The header
        // is written in front of it, over bytes that are done with.
        let (mut file, mut start) = (Self { name, variables: Vec::new(), unreadable: 0 }, HEADER);
        while let Some(length) = bytes.get(start + 4..start + 8) {
            let length = u32::from_le_bytes(length.try_into()?) as usize;
            let end = (start + 8).saturating_add(length).min(bytes.len());
            bytes[start - HEADER..start].copy_from_slice(&header);
            match parse(&bytes[start - HEADER..end]).and_then(|one| one.into_iter().next()) {
                Some(variable) => {
                    // As in MATLAB, a variable that was appended replaces one of the same name.
                    file.variables.retain(|(name, _)| *name != variable.0);
                    file.variables.push(variable);
                }
                None => file.unreadable += 1,
            }
            start = end;
        }
        ensure!(
            !file.variables.is_empty(),
            "{} is damaged, or holds nothing that can be read: {cure}",
            file.name
        );
        Ok(file)
    }

    fn position(&self, variable: &str) -> Result<usize> {
        let position = self.variables.iter().position(|(name, _)| name == variable);
        position.with_context(|| format!("{}, {variable} cannot be used twice", self.name))
    }
}

/// Parses a .mat file. The parser panics on some variables that it cannot read, so that is caught.
fn parse(bytes: &[u8]) -> Option<MatFile> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let file = panic::catch_unwind(|| matrw::load_matfile_from_u8(bytes).ok());
    panic::set_hook(hook);
    file.ok().flatten()
}

impl Bundle for Mat {
    fn variables(&self) -> Vec<Variable> {
        let is_matrix = |variable: &MatVariable| match variable {
            MatVariable::NumericArray(NumericArray { dim, value, .. }) => {
                !is_vector(dim) && !matches!(value, MatlabType::UTF8(_) | MatlabType::UTF16(_))
            }
            other => matches!(other, MatVariable::SparseArray(_)),
        };
        let describe = |(name, variable): &(String, _)| Variable {
            name: name.clone(),
            is_matrix: is_matrix(variable),
        };
        self.variables.iter().map(describe).collect()
    }

    fn unreadable(&self) -> usize {
        self.unreadable
    }

    fn numbers(&mut self, variable: &str) -> Result<Array> {
        let name = format!("{}, {variable}", self.name);
        let (_, variable) = self.variables.remove(self.position(variable)?);
        let MatVariable::NumericArray(NumericArray { dim, value, value_cmp: None }) = variable
        else {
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
        Ok(Array { name, shape: dim, column_major: true, values: ArrayValues::Held(values) })
    }

    fn texts(&mut self, variable: &str) -> Result<Texts> {
        let name = format!("{}, {variable}", self.name);
        let (texts, are_names) = texts(self.variables[self.position(variable)?].1.clone(), &name)?;
        Ok(Texts { name, texts, are_names, lines: Vec::new() })
    }
}

/// The labels in a vector, the rows of a char matrix or a cell array, and whether any is text.
fn texts(variable: MatVariable, name: &str) -> Result<(Vec<String>, bool)> {
    match variable {
        MatVariable::NumericArray(NumericArray { dim, value, value_cmp: None }) => with_numbers!(
            value,
            v => check_vector(name, &dim).map(|()| (v.iter().map(ToString::to_string).collect(), false)),
            chars => {
                let rows = dim[0].min(chars.len());
                let row = |i| String::from_iter(chars.iter().skip(i).step_by(rows));
                Ok(((0..rows).map(|i| row(i).trim_end().into()).collect(), true))
            }
        ),
        MatVariable::CellArray(cells) => {
            check_vector(name, &cells.dim)?;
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
