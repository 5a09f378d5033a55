//! A model's file: a safetensors header, tensors, and a checksum. See libdpl's `docs/formats.md`.

use crate::error::{Error, Kind::Format, Result, zeroed};
use crate::json::Json;
use alloc::vec::Vec;
use core::ops::Range;

/// The latest format that can be read.
pub const VERSION: u64 = 4;
/// The longest header of any file.
const MAX_HEADER: u64 = 100_000_000;

const FOREIGN: Error = Format.because(c"foreign file: it is not a libdpl model");
const TRUNCATED: Error = Format.because(c"truncated file: it is shorter than its header says");
const MISSHAPEN: Error =
    Format.because(c"damaged file: a tensor is missing, or has the wrong type or shape");

/// The type of a tensor's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Element {
    #[default]
    I8,
    I16,
    I64,
    F32,
    F64,
}

impl Element {
    fn named(name: Json) -> Option<Self> {
        use Element::*;
        let all = [("I8", I8), ("I16", I16), ("I64", I64), ("F32", F32), ("F64", F64)];
        all.into_iter().find(|entry| name.is(entry.0)).map(|entry| entry.1)
    }

    /// The bytes in one number.
    pub fn size(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::I16 => 2,
            Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }
}

/// Where a tensor lies in a file. Its numbers need not be aligned.
#[derive(Clone, Default)]
pub struct Tensor {
    /// The type of its numbers.
    pub element: Element,
    /// Its size along each axis, and 0 for the axes that it lacks.
    pub shape: [usize; 3],
    /// Its bytes within the file.
    pub range: Range<usize>,
}

impl Tensor {
    /// Its bytes.
    pub fn bytes<'a>(&self, file: &'a [u8]) -> &'a [u8] {
        file.get(self.range.clone()).unwrap_or_default()
    }

    /// The bytes of each of its numbers, which have `SIZE` bytes.
    pub(crate) fn numbers<'a, const SIZE: usize>(&self, file: &'a [u8]) -> &'a [[u8; SIZE]] {
        self.bytes(file).as_chunks().0
    }

    /// Its numbers, converted.
    pub(crate) fn copy<T: bytemuck::Zeroable, const SIZE: usize>(
        &self,
        file: &[u8],
        convert: impl Fn([u8; SIZE]) -> T,
    ) -> Result<Vec<T>> {
        let numbers = self.numbers(file);
        let mut values = zeroed(numbers.len())?;
        values.iter_mut().zip(numbers).for_each(|(value, number)| *value = convert(*number));
        Ok(values)
    }

    fn is_finite(&self, file: &[u8]) -> bool {
        let single = |all, x: &[u8; 4]| all & f32::from_le_bytes(*x).is_finite();
        let double = |all, x: &[u8; 8]| all & f64::from_le_bytes(*x).is_finite();
        match self.element {
            Element::F32 => self.numbers(file).iter().fold(true, single),
            Element::F64 => self.numbers(file).iter().fold(true, double),
            _ => true,
        }
    }
}

/// A file that is a libdpl model, is whole, and has a version that can be read.
pub struct File<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) version: u64,
    index: Json<'a>,
    /// libdpl's own entry in the header, which is JSON too.
    entry: Vec<u8>,
    data_start: usize,
}

impl<'a> File<'a> {
    /// Reads the header.
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let (length, rest) = bytes.split_first_chunk().ok_or(TRUNCATED)?;
        let length = u64::from_le_bytes(*length);
        if length > MAX_HEADER || rest.first().is_some_and(|&byte| byte != b'{') {
            return Err(FOREIGN);
        }
        let index = Json::new(rest.get(..length as usize).ok_or(TRUNCATED)?);
        let entry = index.get("__metadata__").get("libdpl").text()?;
        let version = Json::new(&entry).get("version").parse::<u64>().ok_or(FOREIGN)?;
        let file = Self { bytes, version, index, entry, data_start: 8 + length as usize };

        Format.unless(version <= VERSION, c"newer file: its format is later than this libdpl's")?;
        if !file.entry().get("kind").is("model") {
            return Err(FOREIGN);
        }
        let end = file.range(index.get("checksum")).ok_or(MISSHAPEN)?.end;
        Format.unless(end >= bytes.len(), c"damaged file: it goes on past its end")?;
        if end > bytes.len() { Err(TRUNCATED) } else { Ok(file) }
    }

    /// Compares the last four bytes with the CRC-32 of the others.
    pub fn verify(&self) -> Result<()> {
        const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
        let (content, sum) = self.bytes.split_last_chunk().ok_or(TRUNCATED)?;
        let sound = CRC.checksum(content).to_le_bytes() == *sum;
        Format.unless(sound, c"damaged file: its checksum does not match")
    }

    pub(crate) fn entry(&self) -> Json<'_> {
        Json::new(&self.entry)
    }

    fn range(&self, tensor: Json) -> Option<Range<usize>> {
        let mut ends = tensor.get("data_offsets").items();
        let mut next = || self.data_start.checked_add(ends.next()?.parse()?);
        Some(next()?..next()?)
    }

    /// Where the bytes of a tensor of text lie. There are none if the file lacks it.
    pub(crate) fn text(&self, name: &str) -> Range<usize> {
        self.range(self.index.get(name)).unwrap_or_default()
    }

    /// The tensor of this name, if there is one and its bytes are all there.
    pub fn find(&self, name: &str) -> Option<Tensor> {
        let tensor = self.index.get(name);
        let (element, range) = (Element::named(tensor.get("dtype"))?, self.range(tensor)?);
        let (mut shape, mut size) = ([0; 3], element.size());
        for (axis, len) in tensor.get("shape").items().enumerate() {
            *shape.get_mut(axis)? = len.parse()?;
            size = size.checked_mul(shape[axis])?;
        }
        (self.bytes.get(range.clone())?.len() == size).then_some(Tensor { element, shape, range })
    }

    /// A tensor that must be there, with this type and shape, and must hold only finite numbers.
    pub(crate) fn tensor(&self, name: &str, element: Element, shape: [usize; 3]) -> Result<Tensor> {
        let count = shape.iter().skip(1).fold(shape[0], |n, &len| n.saturating_mul(len.max(1)));
        let expected = |found: &Tensor| {
            (found.element, found.shape) == (element, shape)
                && found.range.len() == count.saturating_mul(element.size())
        };
        let tensor = self.find(name).filter(expected).ok_or(MISSHAPEN)?;
        let finite = tensor.is_finite(self.bytes);
        Format
            .unless(finite, c"damaged file: it holds a number that is not finite")
            .map(|()| tensor)
    }

    /// `tensor` for one that a file may lack. It then has no bytes.
    pub(crate) fn optional(&self, name: &str, element: Element, len: usize) -> Result<Tensor> {
        let present = self.index.get(name).exists();
        if present { self.tensor(name, element, [len, 0, 0]) } else { Ok(Tensor::default()) }
    }
}
