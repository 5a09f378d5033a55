//! A file or standard input, and what its first bytes say that it is.

use crate::terminal;
use anyhow::{Context, Result, bail};
use std::io::{self, BufRead, BufReader, Read};
use std::{fs::File, path::Path};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Npy,
    Mat,
    /// A model or a gallery.
    Stored,
}

/// Formats that are not read: how each begins, and what to do with it.
const FOREIGN: [(&[u8], &str); 8] = [
    (b"MATLAB 7.3", "a version 7.3 .mat file: save it again with -v7"),
    (b"# Created by Octave", "in Octave's own format: save it again with -v7"),
    (b"\x89HDF", "an HDF5 file: save its samples as CSV or .npy"),
    (b"PAR1\x15", "a Parquet file: save it as CSV"),
    (b"PK\x03\x04", "a workbook, .npz or other zip archive: save it as CSV, or unzip it"),
    (b"\xd0\xcf\x11\xe0", "a workbook: save it as CSV"),
    (b"\x1f\x8b", "compressed: pipe it through zcat, and give - as the file"),
    (b"\xfd7zXZ", "compressed: pipe it through xzcat, and give - as the file"),
];

pub struct Source {
    /// What messages call it.
    pub name: String,
    pub kind: Kind,
    /// The length of a regular file, which unlike a pipe can be opened again.
    pub size: Option<u64>,
    pub bytes: Box<dyn BufRead>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let (name, size, bytes): (_, _, Box<dyn Read>) = if path == Path::new("-") {
            ("standard input".into(), None, Box::new(io::stdin()))
        } else {
            let name = path.display().to_string();
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            let size = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
            (name, size, Box::new(file))
        };
        let mut bytes = BufReader::with_capacity(1 << 16, terminal::reading(bytes, size));
        let start = bytes.fill_buf().with_context(|| format!("cannot read {name}"))?;
        if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| start.starts_with(magic)) {
            bail!("{name} is {what}");
        }
        let kind = match start {
            _ if start.starts_with(b"\x93NUMPY") => Kind::Npy,
            _ if start.starts_with(b"MATLAB 5.0") => Kind::Mat,
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => Kind::Stored,
            _ => Kind::Text,
        };
        Ok(Self { name, kind, size, bytes: Box::new(bytes) })
    }

    /// All of its bytes.
    pub fn whole(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.bytes.read_to_end(&mut bytes).with_context(|| format!("cannot read {}", self.name))?;
        Ok(bytes)
    }
}
