//! Writing a file straight from the numbers, with no copy in between.

use super::envelope::{CHECKSUM, ENTRY, Envelope, Number, VERSION};
use crate::error::{self, Error, Result};
use crate::job::memory;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{fs, path::Path, thread};

trait Bytes {
    fn bytes(&self) -> &[u8];
}

impl<T: Number> Bytes for Cow<'_, [T]> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
}

/// A file about to be written: `new`, `push` for each tensor, then `finish`.
pub struct Document<'a> {
    entry: String,
    index: Vec<(String, TensorInfo)>,
    tensors: Vec<Box<dyn Bytes + 'a>>,
    data_len: usize,
    header: Vec<u8>,
}

/// On macOS `sync_all` asks the drive itself to flush, which network shares refuse. Plain `fsync`
/// is then the most that can be had, and some file systems lack that too.
fn flush(file: &fs::File) -> io::Result<()> {
    let flushed = file.sync_all();
    #[cfg(unix)]
    let flushed = {
        let refusals = [libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOTTY, libc::EINVAL].map(Some);
        let refused = |error: &io::Error| refusals.contains(&error.raw_os_error());
        match flushed {
            Err(error) if refused(&error) => match rustix::fs::fsync(file).map_err(Into::into) {
                Err(error) if refused(&error) => Ok(()),
                plain => plain,
            },
            full => full,
        }
    };
    flushed
}

/// Windows replaces an open file only on some file systems, and only if the reader allows it. Most
/// readers, such as virus scanners, soon let go. tempfile's `persist` never replaces an open file.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const IN_USE: [Option<i32>; 2] = [Some(5), Some(32)]; // Access denied; sharing violation.
    let start = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if cfg!(windows) && IN_USE.contains(&error.raw_os_error()) => {
                if start.elapsed() > Duration::from_secs(2) {
                    let cause = format!("it is in use or read-only: {error}");
                    return Err(io::Error::new(error.kind(), cause));
                }
                thread::sleep(Duration::from_millis(10));
            }
            done => return done,
        }
    }
}

fn bug(error: impl ToString) -> Error {
    Error::Internal(error.to_string())
}

impl<'a> Document<'a> {
    pub fn new(kind: &str, content: &impl Serialize) -> Result<Self> {
        let entry =
            serde_json::to_string(&Envelope { kind: kind.into(), version: VERSION, content })
                .map_err(bug)?;
        Ok(Self { entry, index: Vec::new(), tensors: Vec::new(), data_len: 0, header: Vec::new() })
    }

    /// Adds a tensor, whose last index runs fastest.
    pub fn push<T: Number>(
        &mut self,
        name: &str,
        shape: &[usize],
        values: impl Into<Cow<'a, [T]>>,
    ) {
        let values = values.into();
        self.declare(name, T::DTYPE, shape, values.bytes().len());
        self.tensors.push(Box::new(values));
    }

    fn declare(&mut self, name: &str, dtype: Dtype, shape: &[usize], len: usize) {
        let data_offsets = (self.data_len, self.data_len + len);
        self.index.push((name.into(), TensorInfo { dtype, shape: shape.into(), data_offsets }));
        self.data_len += len;
    }

    pub fn finish(mut self) -> Result<Self> {
        self.declare(CHECKSUM, Dtype::U8, &[4], 4);
        let entries = [(ENTRY.into(), std::mem::take(&mut self.entry))].into();
        let metadata =
            Metadata::new(Some(entries), std::mem::take(&mut self.index)).map_err(bug)?;
        let mut json = serde_json::to_vec(&metadata).map_err(bug)?;
        json.resize(json.len().next_multiple_of(8), b' ');
        self.header = [&(json.len() as u64).to_le_bytes(), &json[..]].concat();
        Ok(self)
    }

    pub fn size(&self) -> usize {
        self.header.len() + self.data_len
    }

    fn write(&self, mut out: impl Write) -> io::Result<()> {
        let mut checksum = crc32fast::Hasher::new();
        let parts =
            [&self.header[..]].into_iter().chain(self.tensors.iter().map(|tensor| tensor.bytes()));
        // In pieces that are still in cache when they are read the second time.
        for piece in parts.flat_map(|part| part.chunks(1 << 17)) {
            checksum.update(piece);
            out.write_all(piece)?;
        }
        out.write_all(&checksum.finalize().to_le_bytes())
    }

    pub fn write_into(&self, out: &mut [u8]) -> Result<()> {
        self.write(error::first("out", out, self.size(), 1)?).map_err(bug)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = memory::zeroed(self.size())?;
        self.write_into(&mut bytes).map(|()| bytes)
    }

    /// Writes a temporary file beside `path`, flushes it to disk, and renames it into place.
    pub fn save(&self, path: &Path) -> Result<()> {
        let replace = || {
            // Through a symbolic link, so that the link survives.
            let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let old = fs::metadata(&target).ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Err(io::Error::other("it is not a regular file"));
            }
            let create = |path: &Path| fs::File::create_new(path);
            let mut file = tempfile::Builder::new()
                .prefix(".dpl-")
                .make_in(target.parent().unwrap_or(&target), create)?;
            // Only if they differ: FAT and some shares give all files one mode, and refuse to set it.
            let mode = file.as_file().metadata()?.permissions();
            if let Some(old) = old.filter(|old| cfg!(unix) && old.permissions() != mode) {
                file.as_file().set_permissions(old.permissions())?;
            }
            self.write(file.as_file_mut())?;
            flush(file.as_file())?;
            let mut temporary = file.into_temp_path();
            rename(&temporary, &target).map(|()| temporary.disable_cleanup(true))
        };
        replace().map_err(|source| Error::Io { action: "write", path: path.into(), source })
    }
}
