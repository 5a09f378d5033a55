//! The products of many rows with many samples. They are the sums of `Rows::times`, to the last bit,
//! but both sides are first copied into the order in which they are read. Each number in a vector
//! then belongs to another row, so a row is widened once for all the samples, and no vector has to
//! be totalled.

use crate::error::{Result, zeroed};
use crate::file::Element;
use crate::rows::{LANES, Rows};
use crate::simd::Instructions;
use alloc::vec::Vec;
use bytemuck::{Pod, cast_slice, cast_slice_mut, pod_read_unaligned};
use core::slice::ChunksMut;

/// The samples in a tile. With two vectors of rows, its sums take 12 of AVX2's 16 registers.
const SAMPLES: usize = 6;
/// The numbers in a cache line.
const LINE: usize = 8;
/// The rows that are packed at a time take about this many numbers. They stay in the second-level
/// cache, while a tile's samples stay in the first.
const PACKED: usize = 24 << 10;

impl Rows<'_> {
    /// Writes the products of each sample with all the rows, sample after sample.
    pub fn times_many(
        self,
        samples: &[f64],
        out: &mut [f64],
        instructions: Instructions,
    ) -> Result<()> {
        if instructions.has_512_bits() {
            self.in_panels::<16>(samples, out, instructions)
        } else {
            self.in_panels::<8>(samples, out, instructions)
        }
    }

    fn in_panels<const R: usize>(
        self,
        samples: &[f64],
        out: &mut [f64],
        instructions: Instructions,
    ) -> Result<()> {
        let (len, each) = (self.len, self.len * self.element.size());
        let (count, groups) = (self.bytes.len() / each, samples.chunks(SAMPLES * len));
        let mut packed: Vec<[f64; SAMPLES]> = zeroed(groups.len() * len)?;
        let together = R * (PACKED / (R * len)).clamp(1, count.div_ceil(R));
        let mut room: Vec<f64> = zeroed(together * len + LINE)?;
        let start = room.as_ptr().align_offset(LINE * size_of::<f64>()).min(LINE);
        let panels = cast_slice_mut::<_, [f64; R]>(&mut room[start..][..together * len]);
        let mut lanes = [[[0.0; R]; SAMPLES]; LANES];
        instructions.run(
            #[inline(always)]
            || {
                for (group, packed) in groups.zip(packed.chunks_mut(len)) {
                    pack::<f64, SAMPLES>(cast_slice(group), packed);
                }
                for (rows, done) in self.bytes.chunks(together * each).zip((0..).step_by(together))
                {
                    for (rows, panel) in rows.chunks(R * each).zip(panels.chunks_mut(len)) {
                        match self.element {
                            Element::I16 => pack::<i16, R>(rows, panel),
                            Element::F32 => pack::<f32, R>(rows, panel),
                            _ => pack::<f64, R>(rows, panel),
                        }
                    }
                    for (group, out) in packed.chunks(len).zip(out.chunks_mut(SAMPLES * count)) {
                        for (panel, first) in panels.chunks(len).zip((done..count).step_by(R)) {
                            store(tile(panel, group, &mut lanes), first, out.chunks_mut(count));
                        }
                    }
                }
            },
        );
        Ok(())
    }
}

/// Lays up to N vectors side by side: the terms of the first partial sum, then those of the next,
/// and last the terms that are left over. The last vector fills any spare places.
#[inline(always)]
fn pack<T: Pod + Into<f64>, const N: usize>(vectors: &[u8], out: &mut [[f64; N]]) {
    let (size, whole) = (size_of::<T>(), out.len() / LANES);
    let each = size * out.len();
    let (mut all, last) = ([vectors; N], vectors.len() / each - 1);
    for (i, vector) in all.iter_mut().enumerate() {
        *vector = &vectors[i.min(last) * each..][..each];
    }
    for chunk in 0..whole {
        let mut square = [[0.0; LANES]; N];
        for (wide, vector) in square.iter_mut().zip(all) {
            let stored: [T; LANES] =
                pod_read_unaligned(&vector[chunk * LANES * size..][..LANES * size]);
            (0..LANES).for_each(|lane| wide[lane] = stored[lane].into());
        }
        for lane in 0..LANES {
            let out = &mut out[lane * whole + chunk];
            out.iter_mut().zip(&square).for_each(|(out, wide)| *out = wide[lane]);
        }
    }
    for (at, out) in out.iter_mut().enumerate().skip(whole * LANES) {
        for (out, vector) in out.iter_mut().zip(all) {
            *out = pod_read_unaligned::<T>(&vector[at * size..][..size]).into();
        }
    }
}

/// The products of R packed rows with a group of packed samples. `lanes` is working memory.
#[inline(always)]
fn tile<const R: usize>(
    rows: &[[f64; R]],
    samples: &[[f64; SAMPLES]],
    lanes: &mut [[[f64; R]; SAMPLES]; LANES],
) -> [[f64; R]; SAMPLES] {
    let (whole, mut sums) = (rows.len() / LANES, [[0.0; R]; SAMPLES]);
    for (lane, first) in lanes.iter_mut().zip((0..).map(|lane| lane * whole)) {
        *lane = add_terms([[0.0; R]; SAMPLES], &rows[first..][..whole], &samples[first..][..whole]);
    }
    let [a, b, c, d, e, f, g, h] = &*lanes;
    for s in 0..SAMPLES {
        for r in 0..R {
            sums[s][r] = ((a[s][r] + e[s][r]) + (c[s][r] + g[s][r]))
                + ((b[s][r] + f[s][r]) + (d[s][r] + h[s][r]));
        }
    }
    add_terms(sums, &rows[whole * LANES..], &samples[whole * LANES..])
}

/// Writes a tile to each sample's products from `first` on, as far as there are rows and samples.
#[inline(always)]
fn store<const R: usize>(sums: [[f64; R]; SAMPLES], first: usize, out: ChunksMut<f64>) {
    for (out, sums) in out.map(|out| &mut out[first..]).zip(&sums) {
        match out.first_chunk_mut() {
            Some(whole) => *whole = *sums,
            None => out.copy_from_slice(&sums[..out.len()]),
        }
    }
}

#[inline(always)]
fn add_terms<const R: usize>(
    mut sums: [[f64; R]; SAMPLES],
    rows: &[[f64; R]],
    samples: &[[f64; SAMPLES]],
) -> [[f64; R]; SAMPLES] {
    for (rows, samples) in rows.iter().zip(samples) {
        for s in 0..SAMPLES {
            for r in 0..R {
                sums[s][r] += rows[r] * samples[s];
            }
        }
    }
    sums
}

#[test]
fn panels_give_the_same_bits_as_single_samples() {
    let value = |at: usize| libm::sin(at as f64 * 0.7) * 3e4;
    // The longest rows are packed in several goes.
    let lengths = (1..=41).chain([2000, 2001, 2002]);
    for (len, element) in lengths.zip([Element::I16, Element::F32, Element::F64].iter().cycle()) {
        let (count, n, element) = (1 + len * 5 % 37, 1 + len * 3 % 14, *element);
        let stored = |at| match element {
            Element::I16 => (value(at) as i16).to_ne_bytes().to_vec(),
            Element::F32 => (value(at) as f32).to_ne_bytes().to_vec(),
            _ => value(at).to_ne_bytes().to_vec(),
        };
        let bytes = Vec::from_iter((0..count * len).flat_map(stored));
        let samples = Vec::from_iter((0..n * len).map(|at| value(at * at)));
        let (rows, mut expected) =
            (Rows { element, bytes: &bytes, len }, alloc::vec![0.0; n * count]);
        rows.times::<1>(&samples, (&mut expected, [1, count]), Instructions::PLAIN);
        for instructions in Instructions::available() {
            let [mut narrow, mut wide] = [(); 2].map(|()| alloc::vec![0.0; n * count]);
            rows.in_panels::<8>(&samples, &mut narrow, instructions).unwrap();
            rows.in_panels::<16>(&samples, &mut wide, instructions).unwrap();
            assert!(narrow == expected && wide == expected, "{} at {len}", instructions.name());
        }
    }
}
