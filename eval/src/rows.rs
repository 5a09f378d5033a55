//! Products with rows that are stored in 16, 32 or 64 bits. The arithmetic is in double precision,
//! because a kernel model's rows are large and cancel. Each number is widened as it is read.

use crate::file::Element;
use crate::simd::Instructions;
use bytemuck::{Pod, pod_read_unaligned};
use core::array::from_fn;

/// The partial sums in one inner product. The order of summation depends on nothing else.
pub const LANES: usize = 8;

/// Rows of `len` numbers each, one after another.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub element: Element,
    pub bytes: &'a [u8],
    pub len: usize,
}

impl Rows<'_> {
    /// The `count` rows from `first` on.
    pub fn some(self, first: usize, count: usize) -> Self {
        let each = self.len * self.element.size();
        Self { bytes: &self.bytes[first * each..][..count * each], ..self }
    }

    /// The numbers, widened.
    pub fn widen(self, out: &mut [f64]) {
        for (out, bytes) in out.iter_mut().zip(self.bytes.chunks_exact(self.element.size())) {
            *out = match self.element {
                Element::I16 => pod_read_unaligned::<i16>(bytes).into(),
                Element::F32 => pod_read_unaligned::<f32>(bytes).into(),
                _ => pod_read_unaligned(bytes),
            };
        }
    }

    /// Writes the product of row r and sample s to `out[r * strides[0] + s * strides[1]]`. Code for
    /// several samples is compiled only where N is above 1.
    #[inline(never)]
    pub fn times<const N: usize>(
        self,
        samples: &[f64],
        (out, strides): (&mut [f64], [usize; 2]),
        instructions: Instructions,
    ) {
        macro_rules! in_tiles_of {
            ($rows:literal, $samples:literal) => {
                instructions.run(
                    #[inline(always)]
                    || match self.element {
                        Element::I16 => self.tiles::<i16, $rows, $samples>(samples, out, strides),
                        Element::F32 => self.tiles::<f32, $rows, $samples>(samples, out, strides),
                        _ => self.tiles::<f64, $rows, $samples>(samples, out, strides),
                    },
                )
            };
        }
        // A tile's sums must fit in the processor's registers.
        match N {
            1 => in_tiles_of!(4, 1),
            _ if instructions.has_512_bits() => in_tiles_of!(4, 4),
            _ => in_tiles_of!(2, 2),
        }
    }

    #[inline(always)]
    fn tiles<T: Pod + Into<f64>, const R: usize, const S: usize>(
        self,
        samples: &[f64],
        out: &mut [f64],
        strides: [usize; 2],
    ) {
        let (len, each) = (self.len, self.len * size_of::<T>());
        let (count, n) = (self.bytes.len() / each, samples.len() / len);
        // A tile that hangs over the end repeats the last row or sample.
        for first_row in (0..count).step_by(R) {
            let r: [usize; R] = from_fn(|i| (first_row + i).min(count - 1));
            for first_sample in (0..n).step_by(S) {
                let s: [usize; S] = from_fn(|i| (first_sample + i).min(n - 1));
                let sums = tile::<T, R, S>(
                    from_fn(|i| &self.bytes[r[i] * each..][..each]),
                    from_fn(|i| &samples[s[i] * len..][..len]),
                    len,
                );
                for (r, sums) in r.iter().zip(sums) {
                    for (s, sum) in s.iter().zip(sums) {
                        out[r * strides[0] + s * strides[1]] = sum;
                    }
                }
            }
        }
    }
}

/// The products of R rows with S samples.
#[inline(always)]
fn tile<T: Pod + Into<f64>, const R: usize, const S: usize>(
    rows: [&[u8]; R],
    samples: [&[f64]; S],
    len: usize,
) -> [[f64; S]; R] {
    let (size, whole) = (size_of::<T>(), len / LANES);
    let mut lanes = [[[0.0; LANES]; S]; R];
    for at in (0..whole).map(|chunk| chunk * LANES) {
        for r in 0..R {
            let row: [T; LANES] = pod_read_unaligned(&rows[r][at * size..][..LANES * size]);
            for s in 0..S {
                let sample = &samples[s][at..][..LANES];
                for lane in 0..LANES {
                    lanes[r][s][lane] += row[lane].into() * sample[lane];
                }
            }
        }
    }
    // Hiding the sums from the optimiser makes it keep each set of lanes in one vector.
    let (lanes, mut sums) = (core::hint::black_box(lanes), [[0.0; S]; R]);
    for r in 0..R {
        for s in 0..S {
            let [a, b, c, d, e, f, g, h] = lanes[r][s];
            sums[r][s] = ((a + e) + (c + g)) + ((b + f) + (d + h));
            for at in whole * LANES..len {
                let stored: T = pod_read_unaligned(&rows[r][at * size..][..size]);
                sums[r][s] += stored.into() * samples[s][at];
            }
        }
    }
    sums
}
