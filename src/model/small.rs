//! A small model's numbers. They stay in the bytes of a file, where `dpl_eval` classifies with them.

use crate::container::Document;
use crate::error::{Error, Fault, Result};
use dpl_eval::file::{Element, File};
use dpl_eval::{Instructions, Kind};
use std::{borrow::Cow, sync::Arc};

pub type Small = dpl_eval::Model<'static>;

/// The tensors that only small models have, or that they round.
const NAMES: [&str; 10] = [
    "norms",
    "allowance",
    "scales",
    "offsets",
    "direction",
    "gains",
    "landmark_scales",
    "landmarks",
    "filters",
    "bases",
];

/// The environment variable that names the instruction set to use, in place of the fastest.
const INSTRUCTIONS: &str = "DPL_INSTRUCTIONS";

pub enum Numbers<'a> {
    I8(Cow<'a, [i8]>),
    I16(Cow<'a, [i16]>),
    F32(Cow<'a, [f32]>),
    F64(Cow<'a, [f64]>),
}

/// A small model's tensor, ready to be written to a file.
pub struct SmallTensor<'a> {
    name: &'static str,
    shape: Vec<usize>,
    values: Numbers<'a>,
}

impl<'a> SmallTensor<'a> {
    pub fn new(name: &'static str, shape: &[usize], values: Numbers<'a>) -> Self {
        Self { name, shape: shape.into(), values }
    }

    /// All that a small model has.
    pub fn all_of(small: &'a Small) -> Result<Vec<Self>> {
        // The bytes of a borrowed file need not be aligned.
        fn cast<T: bytemuck::Pod>(bytes: &[u8]) -> Cow<'_, [T]> {
            bytemuck::try_cast_slice(bytes)
                .map_or_else(|_| bytemuck::pod_collect_to_vec(bytes).into(), Cow::from)
        }
        let file = File::new(small.bytes())?;
        let tensor = |name| {
            let found = file.find(name)?;
            let bytes = found.bytes(small.bytes());
            let values = match found.element {
                Element::I8 => Numbers::I8(cast(bytes)),
                Element::I16 => Numbers::I16(cast(bytes)),
                Element::F32 => Numbers::F32(cast(bytes)),
                Element::F64 => Numbers::F64(cast(bytes)),
                Element::I64 => return None,
            };
            let shape = Vec::from_iter(found.shape.into_iter().take_while(|&len| len > 0));
            (!bytes.is_empty()).then_some(Self { name, shape, values })
        };
        Ok(NAMES.into_iter().filter_map(tensor).collect())
    }

    /// The bytes in each number.
    pub fn width(&self) -> usize {
        match self.values {
            Numbers::I8(_) => 1,
            Numbers::I16(_) => 2,
            Numbers::F32(_) => 4,
            Numbers::F64(_) => 8,
        }
    }

    pub fn is_finite(&self) -> bool {
        match &self.values {
            Numbers::F32(values) => values.iter().fold(true, |all, x| all & x.is_finite()),
            Numbers::F64(values) => values.iter().fold(true, |all, x| all & x.is_finite()),
            _ => true,
        }
    }

    pub fn write(self, document: &mut Document<'a>) {
        let Self { name, shape, values } = self;
        match values {
            Numbers::I8(values) => document.push(name, &shape, values),
            Numbers::I16(values) => document.push(name, &shape, values),
            Numbers::F32(values) => document.push(name, &shape, values),
            Numbers::F64(values) => document.push(name, &shape, values),
        }
    }
}

/// Opens the bytes of a file whose checksum is known to be right.
pub fn open(bytes: Cow<'static, [u8]>) -> Result<Arc<Small>> {
    let named = std::env::var(INSTRUCTIONS).unwrap_or_default();
    let (mut sets, mut names) =
        (Instructions::available(), Instructions::available().map(Instructions::name));
    let chosen = if named.is_empty() { sets.last() } else { sets.find(|set| set.name() == named) };
    let unknown = || {
        let known = Vec::from_iter(names.by_ref()).join(", ");
        Error::setting(
            INSTRUCTIONS,
            &named,
            format!("empty, or one that this processor has: {known}"),
        )
    };
    Ok(Arc::new(Small::open_verified(bytes, chosen.ok_or_else(unknown)?)?))
}

impl From<dpl_eval::Error> for Error {
    fn from(error: dpl_eval::Error) -> Self {
        let text = error.to_string();
        match error.kind {
            Kind::Memory => Self::OutOfMemory { bytes: 0 },
            Kind::Data => Self::Data(text),
            Kind::Argument => Self::Argument(text),
            // libdpl has read the header by then, and gives it only small models.
            Kind::Format | Kind::Unsupported => {
                Fault::Damaged.because(text.trim_start_matches("damaged file: "))
            }
        }
    }
}
