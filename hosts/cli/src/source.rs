//! Opening a file or standard input, decompressing it, and telling its format from its first bytes.

use crate::terminal;
use anyhow::{Context, Result};
use flate2::bufread::MultiGzDecoder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    /// A table or a LIBSVM file. Any file of no other kind is taken for text.
    Text,
    Npy,
    /// A .npz file, unless it turns out to be some other archive.
    Zip,
    Mat,
    /// A model or a gallery.
    Stored,
}

/// The one refusal of every format that is not read. It follows the file's name.
pub const UNREAD: &str = "is in a format that dpl does not read: save it as CSV, ARFF, LIBSVM, .npy, .npz or .mat (with -v7), either plain or gzipped";

/// How Matrix Market, Octave's own format and JSON begin. These are text, so they would pass for
/// tables and train on nonsense. Other formats need no entry, since reading them as text fails.
const NOT_TABLES: [&[u8]; 4] = [b"%%MatrixMarket", b"# Created by Octave", b"{\"", b"[{\""];

/// Where a source's bytes come from.
#[derive(Clone)]
pub enum InputOrigin {
    File(PathBuf),
    /// Standard input or a named pipe, which can be read only once.
    Pipe,
}

impl InputOrigin {
    /// Opens the same bytes again from their start. A pipe gives `None`.
    pub fn reopen(&self) -> Option<Result<Input>> {
        match self {
            Self::File(path) => Some(Input::open(path)),
            Self::Pipe => None,
        }
    }
}

/// An open file of samples, or an open model or gallery.
pub struct Input {
    /// Its name in messages.
    pub name: String,
    pub kind: FileKind,
    pub origin: InputOrigin,
    pub compressed: bool,
    /// Whether its first bytes hold control characters, which suggests that it is not text.
    pub binary: bool,
    pub bytes: Box<dyn BufRead>,
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let (name, size, bytes): (_, _, Box<dyn Read>) = if path == Path::new("-") {
            ("standard input".into(), None, Box::new(io::stdin()))
        } else {
            let name = path.display().to_string();
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            let size = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
            (name, size, Box::new(file))
        };
        let origin = size.map_or(InputOrigin::Pipe, |_| InputOrigin::File(path.into()));
        Self::new(name, origin, buffered(terminal::reading(bytes, size)))
    }

    fn new(name: String, origin: InputOrigin, mut bytes: Box<dyn BufRead>) -> Result<Self> {
        let cannot = || format!("cannot read {name}");
        let compressed = is_gzip(bytes.fill_buf().with_context(cannot)?);
        if compressed {
            bytes = buffered(MultiGzDecoder::new(bytes));
        }
        let start = bytes.fill_buf().with_context(cannot)?;
        let binary = start.iter().take(256).any(|byte| matches!(byte, 1..=8 | 14..=25));
        let kind = kind_of(start).with_context(|| format!("{name} {UNREAD}"))?;
        Ok(Self { name, kind, origin, compressed, binary, bytes })
    }

    /// Reads all of its remaining bytes.
    pub fn whole(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.bytes.read_to_end(&mut bytes).with_context(|| format!("cannot read {}", self.name))?;
        Ok(bytes)
    }
}

fn buffered(bytes: impl Read + 'static) -> Box<dyn BufRead> {
    Box::new(BufReader::with_capacity(1 << 16, bytes))
}

/// Whether a file begins as a model or a gallery does: with the length of its header in eight
/// bytes, and then a brace. That length can spell the signature of any other format, so this
/// question must always be the first.
fn is_stored(start: &[u8]) -> bool {
    matches!(start, [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

fn is_gzip(start: &[u8]) -> bool {
    !is_stored(start) && start.starts_with(b"\x1f\x8b")
}

/// The kind of a file that begins with these bytes, or `None` for a format that is not read.
fn kind_of(start: &[u8]) -> Option<FileKind> {
    let begins = |signature: &[u8]| start.starts_with(signature);
    // A .mat file's opening words are free text, and its version stands at byte 124. Other formats
    // may have any data there, so their signatures come first.
    match start.get(124..128) {
        _ if is_stored(start) => Some(FileKind::Stored),
        _ if begins(b"\x93NUMPY") => Some(FileKind::Npy),
        _ if begins(b"PK\x03\x04") || begins(b"PK\x05\x06") => Some(FileKind::Zip),
        Some(b"\0\x02IM") => None, // Version 7.3, which is HDF5.
        Some(b"\0\x01IM") => Some(FileKind::Mat),
        _ if begins(b"MATLAB 5.0") => Some(FileKind::Mat),
        _ if NOT_TABLES.into_iter().any(begins) => None,
        _ => Some(FileKind::Text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Cursor;

    fn opened(bytes: Vec<u8>) -> (FileKind, bool) {
        let source =
            Input::new("it".into(), InputOrigin::Pipe, Box::new(Cursor::new(bytes))).unwrap();
        (source.kind, source.compressed)
    }

    #[test]
    fn our_own_files_are_recognised_at_every_length_of_header() {
        let signatures = [b"PK\x03\x04", b"PK\x05\x06", b"[{\"\0"].map(|s| u32::from_le_bytes(*s));
        for length in (0..=1 << 16).chain(signatures) {
            let start = [&u64::from(length).to_le_bytes()[..], br#"{"__metadata__":{"#].concat();
            assert!(opened(start) == (FileKind::Stored, false), "{length}");
        }
    }

    #[test]
    fn data_that_spells_a_version_of_mat_files_changes_no_kind() {
        let starts: [(&[u8], _); 3] = [
            (b"\x08\0\0\0\0\0\0\0{", FileKind::Stored),
            (b"\x93NUMPY", FileKind::Npy),
            (b"PK\x03\x04", FileKind::Zip),
        ];
        for (start, kind) in starts {
            for version in [b"\0\x01IM", b"\0\x02IM"] {
                let file = [start, &vec![b' '; 124 - start.len()], version].concat();
                assert!(opened(file) == (kind, false));
            }
        }
    }
}
