//! NumPy's .npy files, of any real type, byte order and layout.

use super::array::{Array, Values};
use super::{Shape, flags::Wanted, source::Source};
use crate::labels::Labels;
use anyhow::{Context, Result, bail, ensure};
use npyz::{NpyFile, Order, half::f16};
use std::io::{self, BufRead};

type File = NpyFile<Box<dyn BufRead>>;

fn open(source: Source) -> Result<(String, File)> {
    let name = source.name;
    let file = NpyFile::new(source.bytes).with_context(|| format!("{name} is damaged"))?;
    ensure!(
        !file.uses_pickled_array(),
        "{name} holds Python objects: save it again after .astype(float), or .astype(str) for names"
    );
    Ok((name, file))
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

fn values(file: File, name: &str) -> Result<Values> {
    try_types!(file, f64, f32, f16, bool, u8, i8, u16, i16, u32, i32 => f64::from);
    try_types!(file, u64, i64 => |value| value as f64);
    bail!("{name} holds {}, but samples must be real numbers", file.dtype().descr())
}

fn texts(file: File, name: &str) -> Result<Box<dyn Iterator<Item = io::Result<String>>>> {
    try_types!(file, String, f64, f32, f16, u8, i8, u16, i16, u32, i32, u64, i64 => |v| v.to_string());
    try_types!(file, bool => |truth| u8::from(truth).to_string());
    bail!("{name} holds {}, but labels must be numbers or text", file.dtype().descr())
}

pub fn samples(source: Source, wanted: &Wanted) -> Result<(Array, Shape)> {
    let (name, file) = open(source)?;
    let (shape, order) = (Vec::from_iter(file.shape().iter().map(|&n| n as usize)), file.order());
    let (samples, axes) = match &shape[..] {
        [features] if wanted.features == Some(*features) => (1, shape.clone()),
        [] | [_] => bail!("{name} has the shape {shape:?}, but needs a sample in each row"),
        [samples, axes @ ..] => (*samples, axes.to_vec()),
    };
    let features = axes.iter().fold(1, |product: usize, &n| product.saturating_mul(n));
    let mut values = values(file, &name)?;
    if order == Order::Fortran {
        let all: io::Result<Vec<f64>> = values.collect();
        let all = all.with_context(|| format!("{name} is cut short"))?;
        // The last axis runs fastest in a sample, and slowest in the file.
        let column = move |j| axes.iter().rfold((0, j), |(at, j), n| (at * n + j % n, j / n)).0;
        let at = move |i| i / features + samples * column(i % features);
        values = Box::new((0..all.len()).map(move |i| Ok(all[at(i)])));
    }
    Ok(Array::new(name, samples, features, values))
}

pub fn labels(source: Source, labels: &mut Labels) -> Result<Vec<usize>> {
    let (name, file) = open(source)?;
    let (shape, kind) = (file.shape(), file.dtype().descr());
    let vector = shape.iter().filter(|&&n| n > 1).count() <= 1;
    ensure!(vector, "{name} has the shape {shape:?}, but labels must be a vector");
    labels.all_names = kind.contains(['U', 'S']);
    let note = |(i, text): (usize, io::Result<String>)| {
        let place = || format!("{name}, label {}", i + 1);
        labels.note(&text.with_context(place)?, place)
    };
    texts(file, &name)?.enumerate().map(note).collect()
}
