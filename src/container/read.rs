//! Reading a file. Nothing is allocated for a size until the bytes behind it are known to exist.

use super::envelope::{CHECKSUM, ENTRY, Envelope, MAX_HEADER, Number, VERSION};
use crate::error::{Error, Fault, Result};
use crate::job::memory;
use crate::{job::Job, linalg::Block};
use safetensors::tensor::Metadata;
use serde::de::DeserializeOwned;
use std::io::{self, Read, Seek, SeekFrom};
use std::{cell::RefCell, fs, marker::PhantomData, path::Path};

/// The bytes read at a time, which are still in cache when they are checked.
const PIECE: usize = 1 << 17;
/// How every header that we write begins.
const SIGNATURE: &[u8] = br#"{"__metadata__":{"#;

pub fn ensure(sound: bool, otherwise: &str) -> Result<()> {
    if sound { Ok(()) } else { Err(Fault::Damaged.because(otherwise)) }
}

fn truncated(size: u64, needed: u64) -> Error {
    Fault::Truncated.because(format!("it has {size} bytes, but needs at least {needed}"))
}

/// Where the header ends, from the first bytes of a file of `size` bytes.
fn header_end(start: &[u8], size: u64) -> Result<usize> {
    let foreign = || Fault::Foreign.because("it is not a libdpl file");
    let mut length = [0; 8];
    length.iter_mut().zip(start).for_each(|(out, byte)| *out = *byte);
    let (length, json) = (u64::from_le_bytes(length), start.get(8..).unwrap_or_default());
    match length.saturating_add(8) {
        _ if length > MAX_HEADER && json.starts_with(SIGNATURE) => {
            Err(Fault::Damaged.because("its header's length is absurd"))
        }
        _ if length > MAX_HEADER || json.first().is_some_and(|&byte| byte != b'{') => {
            Err(foreign())
        }
        end if end > size => Err(truncated(size, end)),
        end => Ok(end as usize),
    }
}

/// Checks a header against the file's `size` and the expected `kind`. Returns the index of tensors,
/// libdpl's own JSON, and the format's version.
fn parse_header(json: &[u8], size: u64, kind: &str) -> Result<(Metadata, String, u64)> {
    let foreign = || Fault::Foreign.because("it is not a libdpl file");
    let ours = json.windows(ENTRY.len()).any(|word| word == ENTRY.as_bytes());
    let metadata: Metadata = serde_json::from_slice(json)
        .map_err(|error| if ours { Fault::Damaged.because(error) } else { foreign() })?;
    let entry = metadata
        .metadata()
        .as_ref()
        .and_then(|entries| entries.get(ENTRY))
        .ok_or_else(foreign)?
        .clone();

    #[derive(serde::Deserialize)]
    struct NoFields {}
    let envelope: Envelope<NoFields> =
        serde_json::from_str(&entry).map_err(|error| Fault::Damaged.because(error))?;
    if envelope.version > VERSION {
        let found = envelope.version;
        return Err(Fault::Newer.because(format!(
            "it has format version {found}, and this libdpl reads up to {VERSION}"
        )));
    }
    if envelope.kind != kind {
        return Err(Fault::Foreign.because(format!("it holds {:?}, not {kind:?}", envelope.kind)));
    }
    let needed = (8 + json.len() as u64).saturating_add(metadata.data_len() as u64);
    if size < needed {
        return Err(truncated(size, needed));
    }
    ensure(size == needed, "it goes on past its end")?;
    ensure(
        envelope.version > 0 && metadata.info(CHECKSUM).is_some(),
        "it has no version or no checksum",
    )?;
    Ok((metadata, entry, envelope.version))
}

trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

/// A file whose envelope and checksum are sound. Tensors are read straight into their places, so
/// loading takes little more memory than the result.
pub struct Parsed<'a> {
    metadata: Metadata,
    entry: String,
    pub version: u64,
    source: RefCell<Box<dyn Source + 'a>>,
    path: &'a Path,
    /// Where the tensors begin.
    start: u64,
    /// The call that can cancel the reading, if there is one.
    job: Option<Job<'a>>,
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error + Copy {
    move |source| Error::Io { action: "read", path: path.into(), source }
}

/// Reports progress through one of the two passes over a file: the checksum's, then the tensors'.
fn poll(job: Option<Job>, pass: f64, at: u64, size: u64) -> Result<()> {
    let done = (pass + at as f64 / size as f64) / 2.0;
    job.map_or(Ok(()), |job| job.part(done, done).poll())
}

impl<'a> Parsed<'a> {
    pub fn open(path: &'a Path, kind: &str) -> Result<Self> {
        Self::open_for(path, kind, None)
    }

    /// Opens a file for a call that can be cancelled, and that must have the memory to load it.
    pub fn open_for(path: &'a Path, kind: &str, job: Option<Job<'a>>) -> Result<Self> {
        let io = unreadable(path);
        // Opening a pipe would block.
        if !fs::metadata(path).map_err(io)?.is_file() {
            return Err(io(io::Error::other("it is not a regular file")));
        }
        let file = fs::File::open(path).map_err(io)?;
        Self::check(file.metadata().map_err(io)?.len(), Box::new(file), path, kind, job)
    }

    pub fn new(bytes: &'a [u8], kind: &str) -> Result<Self> {
        Self::check(
            bytes.len() as u64,
            Box::new(io::Cursor::new(bytes)),
            Path::new("the buffer"),
            kind,
            None,
        )
    }

    /// Checks the header, and only then reads the whole file to check its checksum.
    fn check(
        size: u64,
        mut source: Box<dyn Source + 'a>,
        path: &'a Path,
        kind: &str,
        job: Option<Job<'a>>,
    ) -> Result<Self> {
        let (io, mut head) = (unreadable(path), Vec::new());
        (&mut source).take(8 + SIGNATURE.len() as u64).read_to_end(&mut head).map_err(io)?;
        let end = header_end(&head, size)?;
        (&mut source)
            .take(end.saturating_sub(head.len()) as u64)
            .read_to_end(&mut head)
            .map_err(io)?;
        let json = head.get(8..end).ok_or_else(|| truncated(head.len() as u64, end as u64))?;
        let (metadata, entry, version) = parse_header(json, size, kind)?;
        job.map(|job| job.budget().spare(size as f64)).transpose()?;

        let (mut checksum, mut piece) =
            (crc32fast::Hasher::new(), memory::zeroed(PIECE.min(size as usize))?);
        source.rewind().map_err(io)?;
        for at in (0..size - 4).step_by(PIECE) {
            poll(job, 0.0, at, size)?;
            let piece = &mut piece[..(size - 4 - at).min(PIECE as u64) as usize];
            source.read_exact(piece).map(|()| checksum.update(piece)).map_err(io)?;
        }
        source.read_exact(&mut piece[..4]).map_err(io)?;
        ensure(piece[..4] == checksum.finalize().to_le_bytes(), "its checksum does not match")?;
        Ok(Self { metadata, entry, version, source: source.into(), path, start: end as u64, job })
    }

    /// All of the file's bytes.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let len = self.start as usize + self.metadata.data_len();
        Tensor { file: self, at: 0, len, finite: true, element: PhantomData }.into_vec()
    }

    pub fn header<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.entry).map_err(|error| Fault::Damaged.because(error))
    }

    /// A tensor's size along one axis, as the file claims it.
    pub fn len_of(&self, name: &str, axis: usize) -> Result<usize> {
        let len = self.metadata.info(name).and_then(|info| info.shape.get(axis).copied());
        len.ok_or_else(|| Fault::Damaged.because(format!("tensor {name} is missing")))
    }

    /// The tensor with this name, type and shape. An empty tensor may be missing from the file.
    pub fn tensor<T: Number>(&self, name: &str, shape: &[usize]) -> Result<Tensor<'_, 'a, T>> {
        if shape.contains(&0) && self.metadata.info(name).is_none() {
            return Ok(Tensor {
                file: self,
                at: self.start,
                len: 0,
                finite: true,
                element: PhantomData,
            });
        }
        let info =
            self.metadata.info(name).filter(|info| info.dtype == T::DTYPE && info.shape == shape);
        let tensor = info.map(|info| {
            let (from, to) = info.data_offsets;
            let (at, len) = (self.start + from as u64, (to - from) / size_of::<T>());
            Tensor { file: self, at, len, finite: true, element: PhantomData }
        });
        tensor.ok_or_else(|| {
            Fault::Damaged
                .because(format!("it has no {} tensor {name} of shape {shape:?}", T::DTYPE))
        })
    }

    pub fn has<T: Number>(&self, name: &str) -> bool {
        self.metadata.info(name).is_some_and(|info| info.dtype == T::DTYPE)
    }

    /// A tensor as a matrix, with a row for each value of its last index.
    pub fn block<T: Number>(&self, name: &str, shape: &[usize], job: Job) -> Result<Block<T>> {
        let (mut tensor, (&rows, rest)) =
            (self.tensor(name, shape)?, shape.split_last().unwrap_or((&1, &[])));
        let mut block = Block::zeros(rows, rest.iter().product(), job)?;
        tensor.read(&mut block).map(|()| block)
    }

    /// A vector that not every file has.
    pub fn optional<T: Number>(&self, name: &str, len: usize) -> Result<Option<Vec<T>>> {
        self.metadata.info(name).map(|_| self.tensor(name, &[len])?.into_vec()).transpose()
    }

    /// A vector of any length, which is empty if the file lacks it.
    pub fn list<T: Number>(&self, name: &str) -> Result<Vec<T>> {
        self.optional(name, self.len_of(name, 0).unwrap_or(0)).map(Option::unwrap_or_default)
    }

    /// The rows of a matrix of `N` columns, which is empty if the file lacks it.
    pub fn table<T: Number, const N: usize>(&self, name: &str) -> Result<Vec<[T; N]>> {
        let Ok(rows) = self.len_of(name, 0) else { return Ok(Vec::new()) };
        Ok(self.tensor(name, &[rows, N])?.into_vec()?.as_chunks().0.to_vec())
    }

    pub fn labels(&self) -> Result<Vec<i64>> {
        let labels = self.tensor::<i64>("labels", &[self.len_of("labels", 0)?])?.into_vec()?;
        ensure(labels.is_sorted_by(|a, b| a < b), "its labels do not ascend").map(|()| labels)
    }
}

/// A tensor that is read from its start on. Reading refuses NaN.
pub struct Tensor<'f, 'a, T> {
    file: &'f Parsed<'a>,
    at: u64,
    len: usize,
    finite: bool,
    element: PhantomData<T>,
}

impl<T: Number> Tensor<'_, '_, T> {
    /// Lets NaN and infinity be read, for a caller that checks the values itself.
    pub fn unchecked(self) -> Self {
        Self { finite: false, ..self }
    }

    /// Fills `out` with the next values.
    pub fn read(&mut self, out: &mut [T]) -> Result<()> {
        let (mut source, io) = (self.file.source.borrow_mut(), unreadable(self.file.path));
        source.seek(SeekFrom::Start(self.at)).map_err(io)?;
        let size = self.file.start + self.file.metadata.data_len() as u64;
        out.chunks_mut(PIECE / size_of::<T>()).try_for_each(|piece| {
            poll(self.file.job, 1.0, self.at, size)?;
            self.at += size_of_val(piece) as u64;
            source.read_exact(bytemuck::cast_slice_mut(piece)).map_err(io)?;
            let sound =
                !self.finite || piece.iter().fold(true, |all, value| all & value.is_sound());
            ensure(sound, "it holds a number that is not finite")
        })
    }

    pub fn next_vec(&mut self, len: usize) -> Result<Vec<T>> {
        let mut values = memory::zeroed(len)?;
        self.read(&mut values).map(|()| values)
    }

    pub fn into_vec(mut self) -> Result<Vec<T>> {
        self.next_vec(self.len)
    }
}
