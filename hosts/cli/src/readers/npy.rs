//! NumPy's .npy files, of any real type, byte order and layout.

use super::array::{Array, ArrayValues, NumberStream, Texts, check_vector};
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, NpyFile, NpyHeader, Order, TypeChar, half::f16};
use std::io::{self, BufRead, Read};

/// The bytes of an array's elements. Calling `np.save` twice on one open file puts a second array
/// after the first, so this warns if anything follows them.
struct Elements {
    name: String,
    bytes: Box<dyn BufRead>,
    left: u64,
}

impl Read for Elements {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(out)?;
        self.left = self.left.saturating_sub(count as u64);
        if self.left == 0 && !self.bytes.fill_buf()?.is_empty() {
            terminal::warn(format!(
                "{}: only its first array is read, but more follows. Join the arrays with np.concatenate, and save them once",
                self.name
            ));
        }
        Ok(count)
    }
}

type NpyReader = NpyFile<Elements>;

fn open(name: &str, mut bytes: Box<dyn BufRead>) -> Result<(NpyReader, Vec<usize>)> {
    let header =
        NpyHeader::from_reader(&mut bytes).with_context(|| format!("{name} is damaged"))?;
    ensure!(
        !header.uses_pickled_array(),
        "{name} holds Python objects: save it again after .astype(float), or .astype(str) for names"
    );
    if matches!(kind(&header), Some(TypeChar::DateTime | TypeChar::TimeDelta)) {
        let unit = header.dtype().descr();
        terminal::warn(format!("{name} holds times ({unit}), which are read as whole numbers"));
    }
    let left = header.len().saturating_mul(header.dtype().num_bytes().unwrap_or(0) as u64);
    let shape = header.shape().iter().map(|&n| n as usize).collect();
    Ok((NpyFile::with_header(header, Elements { name: name.into(), bytes, left }), shape))
}

/// The type of the elements, unless they are records.
fn kind(header: &NpyHeader) -> Option<TypeChar> {
    if let DType::Plain(plain) = header.dtype() { Some(plain.type_char()) } else { None }
}

pub fn holds_text(header: &NpyHeader) -> bool {
    matches!(kind(header), Some(TypeChar::UnicodeStr | TypeChar::ByteStr))
}

/// Returns the elements as `$convert` makes them, if they have one of the types.
macro_rules! try_types {
    ($file:ident, $($type:ty),* => $convert:expr) => {$(
        let $file = match $file.try_data::<$type>() {
            Ok(elements) => return Ok(Box::new(elements.map(|element| element.map($convert)))),
            Err(file) => file,
        };
    )*};
}

fn as_numbers(file: NpyReader, name: &str) -> Result<NumberStream> {
    try_types!(file, f64, f32, f16, bool, u8, i8, u16, i16, u32, i32 => f64::from);
    try_types!(file, u64, i64 => |value| value as f64);
    bail!("{name} holds {}, but samples must be real numbers", file.dtype().descr())
}

fn as_texts(file: NpyReader, name: &str) -> Result<Box<dyn Iterator<Item = io::Result<String>>>> {
    try_types!(file, String, f64, f32, f16, u8, i8, u16, i16, u32, i32, u64, i64 => |v| v.to_string());
    try_types!(file, bool => |truth| u8::from(truth).to_string());
    bail!("{name} holds {}, but labels must be numbers or text", file.dtype().descr())
}

pub fn numbers(name: String, bytes: Box<dyn BufRead>) -> Result<Array> {
    let (file, shape) = open(&name, bytes)?;
    let column_major = file.order() == Order::Fortran;
    Ok(Array { values: ArrayValues::Streamed(as_numbers(file, &name)?), name, shape, column_major })
}

pub fn texts(name: String, bytes: Box<dyn BufRead>) -> Result<Texts> {
    let (file, shape) = open(&name, bytes)?;
    check_vector(&name, &shape)?;
    let mut list = Texts { are_names: holds_text(&file), name, ..Texts::default() };
    for text in as_texts(file, &list.name)? {
        list.texts.push(text.with_context(|| list.place(list.texts.len()))?);
    }
    Ok(list)
}
