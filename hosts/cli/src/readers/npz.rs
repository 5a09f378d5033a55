//! NumPy's .npz files, which are zip archives of .npy files.

use super::array::{Array, Bundle, Texts, Variable, is_vector};
use super::npy;
use crate::source::Input;
use anyhow::{Context, Result, ensure};
use npyz::NpyHeader;
use std::io::{BufRead, Cursor, Read};
use zip::ZipArchive;

pub struct Npz {
    name: String,
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// Each array's name, and whether it is a matrix of numbers.
    arrays: Vec<(String, bool)>,
    unreadable: usize,
}

impl Npz {
    pub fn open(mut source: Input) -> Result<Self> {
        let (bytes, name) = (source.whole()?, source.name);
        let damaged = || format!("{name} is a damaged zip archive");
        let mut archive = ZipArchive::new(Cursor::new(bytes)).with_context(damaged)?;
        let (mut arrays, mut unreadable) = (Vec::new(), 0);
        for index in 0..archive.len() {
            let Ok(entry) = archive.by_index(index) else {
                unreadable += 1;
                continue;
            };
            let array = entry.name().ok().and_then(|name| Some(name.strip_suffix(".npy")?.into()));
            let Some(array): Option<String> = array else { continue };
            let is_matrix = NpyHeader::from_reader(entry).is_ok_and(|header| {
                let shape = Vec::from_iter(header.shape().iter().map(|&n| n as usize));
                !is_vector(&shape) && !npy::holds_text(&header)
            });
            arrays.push((array, is_matrix));
        }
        ensure!(
            !arrays.is_empty(),
            "{name} is a workbook or another zip archive with no .npy arrays: save it as CSV, or unzip it"
        );
        let has = |part: &&str| arrays.iter().any(|(name, _)| name == part);
        ensure!(
            !["format", "shape", "data"].iter().all(has),
            "{name} is a SciPy sparse matrix: save it again after .toarray(), or with scikit-learn's dump_svmlight_file"
        );
        Ok(Self { name, archive, arrays, unreadable })
    }

    /// An array's name in messages, and its .npy file.
    fn unpack(&mut self, variable: &str) -> Result<(String, Box<dyn BufRead>)> {
        let (name, mut bytes) = (format!("{}, {variable}", self.name), Vec::new());
        let mut entry = self.archive.by_name(&format!("{variable}.npy")).context(name.clone())?;
        entry.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        Ok((name, Box::new(Cursor::new(bytes))))
    }
}

impl Bundle for Npz {
    fn variables(&self) -> Vec<Variable> {
        self.arrays.iter().cloned().map(|(name, is_matrix)| Variable { name, is_matrix }).collect()
    }

    fn unreadable(&self) -> usize {
        self.unreadable
    }

    fn numbers(&mut self, variable: &str) -> Result<Array> {
        self.unpack(variable).and_then(|(name, bytes)| npy::numbers(name, bytes))
    }

    fn texts(&mut self, variable: &str) -> Result<Texts> {
        self.unpack(variable).and_then(|(name, bytes)| npy::texts(name, bytes))
    }
}
