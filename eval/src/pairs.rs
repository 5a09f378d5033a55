//! A small model's dictionary pairs: each class's D P as Q G, in rounded numbers.

use crate::error::{Kind::Format, Result};
use crate::file::{Element, File, Tensor};
use crate::residual::Factor;
use crate::rows::Rows;
use crate::simd::{Instructions, MAX_INTEGER_DIMENSION, PADDING};
use alloc::vec::Vec;
use core::ops::Range;

/// The largest offset that a class may have. No weights that training accepts can give more.
pub const MAX_CLASS_OFFSET: f64 = 1000.0;

/// Where the pairs lie in a file, and copies of the short vectors that go with them.
pub(crate) struct Layout {
    /// G and Qᵀ, each of shape [classes, codes, dimension].
    factors: [Tensor; 2],
    /// For floating-point rows: what each class's G and Q are to be multiplied by.
    norms: Tensor,
    /// For integer rows: each row's scale, and its exact product with `direction` (28).
    scales: Tensor,
    offsets: Tensor,
    pub direction: Vec<f64>,
    pub gains: Vec<f32>,
    /// The two constants of the bound (29).
    pub allowance: [f64; 2],
    class_offsets: Vec<f64>,
}

impl Layout {
    pub fn read(file: &File, classes: usize, dimension: usize) -> Result<Self> {
        use Element::*;
        let Tensor { element, shape: [_, codes, _], .. } = file.find("filters").unwrap_or_default();
        let longest = if element == I8 { MAX_INTEGER_DIMENSION } else { usize::MAX };
        let sound = (1..=dimension).contains(&codes) && dimension <= longest && element != I64;
        Format.unless(sound, c"damaged file: its sizes are out of range")?;
        let factor = |name| file.tensor(name, element, [classes, codes, dimension]);
        let (norms, scales, offsets, direction, gains) = Default::default();
        let (factors, allowance) = ([factor("filters")?, factor("bases")?], [f64::INFINITY, 0.0]);
        let class_offsets =
            file.optional("class_offsets", F64, classes)?.copy(file.bytes, f64::from_le_bytes)?;
        let sound = class_offsets.iter().all(|offset| (0.0..=MAX_CLASS_OFFSET).contains(offset));
        Format.unless(sound, c"damaged file: its classes' offsets are out of range")?;
        let mut layout =
            Self { factors, norms, scales, offsets, direction, gains, allowance, class_offsets };

        if matches!(element, F32 | F64) {
            layout.norms = file.tensor("norms", F64, [classes, 2, 0])?;
            let bases = layout.norms.numbers(file.bytes).iter().skip(1).step_by(2);
            let largest = bases.map(|norm| f64::from_le_bytes(*norm)).fold(0.0, f64::max);
            layout.allowance = [1.001, 16.0 * f64::from(f32::EPSILON) * largest];
            return Ok(layout);
        }
        layout.scales = file.tensor("scales", F32, [2, classes, codes])?;
        layout.offsets = file.tensor("offsets", F32, [2, classes, codes])?;
        let vector = |name| file.tensor(name, F32, [dimension, 0, 0]);
        layout.direction =
            vector("direction")?.copy(file.bytes, |x| f32::from_le_bytes(x).into())?;
        if element == I8 {
            layout.gains = vector("gains")?.copy(file.bytes, f32::from_le_bytes)?;
        }
        if let &[base, rate] = file.optional("allowance", F64, 2)?.numbers(file.bytes) {
            layout.allowance = [base, rate].map(f64::from_le_bytes);
        }
        Ok(layout)
    }
}

/// The dictionary pairs of a [`crate::Model`]. They act on mapped samples: scaled samples for a
/// linear model, and their kernel values otherwise. Each comes with its squared length κ(y, y).
#[derive(Clone, Copy)]
pub struct Pairs<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) layout: &'a Layout,
    pub(crate) instructions: Instructions,
}

impl<'a> Pairs<'a> {
    /// The number of classes.
    pub fn classes(self) -> usize {
        self.layout.factors[0].shape[0]
    }

    /// The codes that each class has.
    pub fn codes(self) -> usize {
        self.layout.factors[0].shape[1]
    }

    /// The length of a mapped sample.
    pub fn dimension(self) -> usize {
        self.layout.factors[0].shape[2]
    }

    /// What is added to each class's residual, as a fraction of κ(y, y), to make up for classes of
    /// unequal size (24). The list is empty if nothing is.
    pub fn class_offsets(self) -> &'a [f64] {
        &self.layout.class_offsets
    }

    /// The type that the rows are stored in.
    pub fn element(self) -> Element {
        self.layout.factors[0].element
    }

    /// The rows of all G and of all Qᵀ, if they are in single precision and are aligned.
    pub fn as_singles(self) -> Option<[&'a [f32]; 2]> {
        self.numbers(Element::F32)
    }

    /// The same for rows in 16 bits.
    pub fn as_16_bits(self) -> Option<[&'a [i16]; 2]> {
        self.numbers(Element::I16)
    }

    fn numbers<T: bytemuck::Pod>(self, element: Element) -> Option<[&'a [T]; 2]> {
        let rows =
            |i: usize| bytemuck::try_cast_slice(self.layout.factors[i].bytes(self.bytes)).ok();
        (self.element() == element).then(|| Some([rows(0)?, rows(1)?]))?
    }

    /// The direction u of (28). It is empty unless the rows are integers.
    pub fn direction(self) -> &'a [f64] {
        &self.layout.direction
    }

    /// The two constants of the bound (29). The first is infinite if the file has none.
    pub fn allowance(self) -> [f64; 2] {
        self.layout.allowance
    }

    /// The Frobenius norms of a class's G and Q, or bounds on them, unless the rows have 8 bits.
    pub fn norms(self, class: usize) -> [f64; 2] {
        [Factor::Filters, Factor::Bases].map(|factor| {
            let first = class * self.codes();
            if self.element() != Element::I16 {
                return self.scale_and_offset(factor, first).0;
            }
            // By (28), a stored row acts only on what is orthogonal to the direction.
            let squares = (first..first + self.codes()).map(|row| {
                let (scale, offset) = self.scale_and_offset(factor, row);
                let stored = self.rows(factor).some(row, 1).bytes.as_chunks().0.iter();
                let square =
                    |number: &[u8; 2]| i32::from(i16::from_le_bytes(*number)).pow(2) as u64;
                let sum: u64 = self.instructions.run(
                    #[inline(always)]
                    || stored.map(square).sum(),
                );
                scale * scale * sum as f64 + offset * offset
            });
            libm::sqrt(squares.sum())
        })
    }

    #[inline(always)]
    pub(crate) fn rows(self, factor: Factor) -> Rows<'a> {
        let bytes = self.layout.factors[factor as usize].bytes(self.bytes);
        Rows { element: self.element(), bytes, len: self.dimension() }
    }

    /// The 8-bit rows from `first` on, after `PADDING` bytes of whatever precedes them in the file.
    /// There always are that many, since a file's header is longer.
    #[inline(always)]
    pub(crate) fn padded_rows(self, factor: Factor, first: usize) -> &'a [u8] {
        let Range { start, end } = self.layout.factors[factor as usize].range;
        &self.bytes[start + first * self.dimension() - PADDING..end]
    }

    /// The scales and the offsets of the integer rows from `first` on.
    #[inline(always)]
    pub(crate) fn scales(self, factor: Factor, first: usize) -> [&'a [[u8; 4]]; 2] {
        let from = factor as usize * self.classes() * self.codes() + first;
        let rest = |all: &Tensor| all.numbers(self.bytes).get(from..).unwrap_or_default();
        [rest(&self.layout.scales), rest(&self.layout.offsets)]
    }

    /// The scale and the offset of a row of any type. The offset is its product with `direction`.
    #[inline(always)]
    pub fn scale_and_offset(self, factor: Factor, row: usize) -> (f64, f64) {
        let wide = |number: &[u8; 4]| f32::from_le_bytes(*number).into();
        match self.scales(factor, row) {
            [[scale, ..], [offset, ..]] => (wide(scale), wide(offset)),
            _ => {
                let norms = self.layout.norms.numbers(self.bytes);
                (f64::from_le_bytes(norms[2 * (row / self.codes()) + factor as usize]), 0.0)
            }
        }
    }
}
