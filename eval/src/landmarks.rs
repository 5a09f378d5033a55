//! A small kernel model's landmarks: the points that it compares a sample with.

use crate::error::{Kind::Format, Result, zeroed};
use crate::file::{Element, File, Tensor};
use crate::kernel::{Kernel, MAX_DEGREE};
use crate::{json::Json, rows::Rows, simd::Instructions, vector::dot};
use alloc::vec::Vec;

/// Where the landmarks lie in a file, and their squared lengths.
pub(crate) struct Layout {
    pub kernel: Kernel,
    points: Tensor,
    /// For 16-bit landmarks: the scale of each.
    scales: Tensor,
    /// Rounded landmarks are stored divided by this, so that they neither overflow nor underflow.
    unit: f64,
    pub squared_lengths: Vec<f64>,
}

fn read_kernel(json: Json) -> Option<Kernel> {
    let (kind, degree) = (json.get("kind"), json.get("degree").parse()?);
    let (width, spread) = (json.get("width").number()?, json.get("spread").number()?);
    let polynomial = kind.is("polynomial");
    let sound = width > 0.0 && spread > 0.0 && (1..=MAX_DEGREE).contains(&degree);
    let kernel = Kernel { degree: polynomial.then_some(degree), width, spread };
    (sound && (polynomial || kind.is("rbf"))).then_some(kernel)
}

impl Layout {
    /// `len` is the length of a scaled sample.
    pub fn read(file: &File, kernel: Json, len: usize) -> Result<Self> {
        use Element::*;
        let Tensor { element, shape: [count, ..], .. } = file.find("landmarks").unwrap_or_default();
        let kernel =
            read_kernel(kernel).filter(|_| count > 0 && matches!(element, I16 | F32 | F64));
        let kernel = kernel.ok_or(Format.because(c"damaged file: the kernel is out of range"))?;
        let mut layout = Self {
            kernel,
            points: file.tensor("landmarks", element, [count, len, 0])?,
            scales: file.optional("landmark_scales", F32, count)?,
            unit: if element == F64 { 1.0 } else { libm::sqrt(kernel.spread) },
            squared_lengths: Vec::new(),
        };
        let (mut squares, mut point) = (zeroed(count)?, zeroed(len)?);
        let all =
            Landmarks { bytes: file.bytes, layout: &layout, instructions: Instructions::PLAIN };
        for (index, square) in squares.iter_mut().enumerate() {
            all.widen(index, &mut point);
            *square = dot(&point, &point);
        }
        layout.squared_lengths = squares;
        Ok(layout)
    }
}

/// The landmarks of a [`crate::Model`].
#[derive(Clone, Copy)]
pub struct Landmarks<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) layout: &'a Layout,
    pub(crate) instructions: Instructions,
}

impl<'a> Landmarks<'a> {
    /// The number of landmarks, and the length of each.
    pub fn shape(self) -> [usize; 2] {
        [self.layout.points.shape[0], self.layout.points.shape[1]]
    }

    /// The squared length of each landmark.
    pub fn squared_lengths(self) -> &'a [f64] {
        &self.layout.squared_lengths
    }

    /// Writes one landmark in double precision.
    pub fn widen(self, index: usize, out: &mut [f64]) {
        self.rows().some(index, 1).widen(out);
        let scale = self.layout.scales.numbers(self.bytes).get(index);
        let scale = self.layout.unit * scale.map_or(1.0, |scale| f32::from_le_bytes(*scale).into());
        out.iter_mut().for_each(|value| *value *= scale);
    }

    /// Writes κ(landmarks, y) for each scaled sample y, sample after sample, and each κ(y, y).
    pub fn compare(self, scaled: &[f64], out: &mut [f64], own: &mut [f64]) -> Result<()> {
        // Fewer samples than this do not repay copying the landmarks into panels.
        const FEWEST: usize = 12;
        match own.len() {
            1 => self.compare_some::<1>(scaled, out, own),
            ..FEWEST => self.compare_some::<FEWEST>(scaled, out, own),
            _ => {
                let out = &mut out[..own.len() * self.shape()[0]];
                self.rows().times_many(scaled, out, self.instructions)?;
                self.finish(scaled, out, own);
            }
        }
        Ok(())
    }

    /// `compare` for at most N samples.
    pub(crate) fn compare_some<const N: usize>(
        self,
        scaled: &[f64],
        out: &mut [f64],
        own: &mut [f64],
    ) {
        self.rows().times::<N>(scaled, (out, [1, self.shape()[0]]), self.instructions);
        self.finish(scaled, out, own);
    }

    /// Turns the samples' products with the stored landmarks into kernel values.
    fn finish(self, scaled: &[f64], out: &mut [f64], own: &mut [f64]) {
        let ([count, len], Layout { kernel, unit, squared_lengths, .. }) =
            (self.shape(), self.layout);
        let scales = self.layout.scales.numbers(self.bytes);
        self.instructions.run(
            #[inline(always)]
            || {
                for ((y, xy), own) in scaled.chunks(len).zip(out.chunks_mut(count)).zip(own) {
                    xy.iter_mut().for_each(|xy| *xy *= unit);
                    for (xy, scale) in xy.iter_mut().zip(scales) {
                        *xy *= f64::from(f32::from_le_bytes(*scale));
                    }
                    let yy = dot(y, y);
                    kernel.apply(xy, squared_lengths, yy);
                    *own = kernel.squared_length(yy);
                }
            },
        );
    }

    fn rows(self) -> Rows<'a> {
        let points = &self.layout.points;
        Rows { element: points.element, bytes: points.bytes(self.bytes), len: points.shape[1] }
    }
}
