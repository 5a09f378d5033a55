//! Reading a file. Nothing is allocated for a size until the bytes behind it are known to exist.

use super::envelope::{CHECKSUM, ENTRY, Envelope, Number, VERSION};
use crate::error::{Error, Fault, Result};
use crate::job::memory::{self, Budget, Slab};
use crate::{job::Job, linalg::Block};
use safetensors::tensor::Metadata;
use serde::de::DeserializeOwned;
use std::{fs, io::Read, marker::PhantomData, path::Path};

/// Room for the longest legend, escaped twice, and the largest table of scores.
const MAX_HEADER: u64 = 32 << 20;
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

/// Checks all that a header can tell about a file of `size` bytes. Returns it and our entry.
fn parse_header(json: &[u8], size: u64, kind: &str) -> Result<(Metadata, String)> {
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
    struct Anything {}
    let envelope: Envelope<Anything> =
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
    Ok((metadata, entry))
}

/// The bytes of a file, read only once its header has passed.
pub fn read_file(path: &Path, kind: &str) -> Result<Slab<u8>> {
    let io = |source| Error::Io { action: "read", path: path.into(), source };
    // Opening a pipe would block.
    if !fs::metadata(path).map_err(io)?.is_file() {
        return Err(io(std::io::Error::other("it is not a regular file")));
    }
    let mut file = fs::File::open(path).map_err(io)?;
    let (size, mut head) = (file.metadata().map_err(io)?.len(), Vec::new());
    (&mut file).take(8 + SIGNATURE.len() as u64).read_to_end(&mut head).map_err(io)?;
    let end = header_end(&head, size)?;
    (&mut file).take(end.saturating_sub(head.len()) as u64).read_to_end(&mut head).map_err(io)?;
    parse_header(
        head.get(8..end).ok_or_else(|| truncated(head.len() as u64, end as u64))?,
        size,
        kind,
    )?;

    let mut bytes = Slab::new(size as usize, &Budget::new(0))?;
    head.as_slice().chain(file).read_exact(&mut bytes).map_err(io)?;
    Ok(bytes)
}

/// A file whose envelope and checksum are sound.
pub struct Parsed<'a> {
    metadata: Metadata,
    entry: String,
    data: &'a [u8],
}

impl<'a> Parsed<'a> {
    pub fn new(bytes: &'a [u8], kind: &str) -> Result<Self> {
        let size = bytes.len() as u64;
        let end = header_end(bytes, size)?;
        let (metadata, entry) = parse_header(&bytes[8..end], size, kind)?;
        let (covered, checksum) = bytes.split_at(bytes.len() - 4);
        ensure(checksum == crc32fast::hash(covered).to_le_bytes(), "its checksum does not match")?;
        Ok(Self { metadata, entry, data: &bytes[end..] })
    }

    pub fn header<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.entry).map_err(|error| Fault::Damaged.because(error))
    }

    /// A tensor's size along one axis, as the file claims it.
    pub fn len_of(&self, name: &str, axis: usize) -> Result<usize> {
        let len = self.metadata.info(name).and_then(|info| info.shape.get(axis).copied());
        len.ok_or_else(|| Fault::Damaged.because(format!("tensor {name} is missing")))
    }

    pub fn tensor<T: Number>(&self, name: &str, shape: &[usize]) -> Result<Tensor<'a, T>> {
        let info =
            self.metadata.info(name).filter(|info| info.dtype == T::DTYPE && info.shape == shape);
        let bytes = info.and_then(|info| self.data.get(info.data_offsets.0..info.data_offsets.1));
        let tensor = bytes.map(|bytes| Tensor { bytes, element: PhantomData });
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
        let (tensor, (&rows, rest)) =
            (self.tensor(name, shape)?, shape.split_last().unwrap_or((&1, &[])));
        let mut block = Block::zeros(rows, rest.iter().product(), job)?;
        tensor.copy_to(&mut block).map(|()| block)
    }

    /// A vector that not every file has.
    pub fn optional<T: Number>(&self, name: &str, len: usize) -> Result<Option<Vec<T>>> {
        self.metadata.info(name).map(|_| self.tensor(name, &[len])?.into_vec()).transpose()
    }

    pub fn labels(&self) -> Result<Vec<i64>> {
        let labels = self.tensor::<i64>("labels", &[self.len_of("labels", 0)?])?.into_vec()?;
        ensure(labels.is_sorted_by(|a, b| a < b), "its labels do not ascend").map(|()| labels)
    }
}

/// A tensor's bytes, which need not be aligned. Every way of reading them refuses NaN.
pub struct Tensor<'a, T> {
    bytes: &'a [u8],
    element: PhantomData<T>,
}

impl<'a, T: Number> Tensor<'a, T> {
    pub fn values(self) -> Result<impl Iterator<Item = T> + 'a> {
        let values = self.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>);
        let sound = values.clone().fold(true, |all, value| all & value.is_sound());
        ensure(sound, "it holds a number that is not finite").map(|()| values)
    }

    fn copy_to(self, out: &mut [T]) -> Result<()> {
        out.iter_mut().zip(self.values()?).for_each(|(out, value)| *out = value);
        Ok(())
    }

    pub fn into_vec(self) -> Result<Vec<T>> {
        memory::collect(self.values()?)
    }
}
