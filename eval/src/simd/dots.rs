//! The two loops that multiply 8-bit rows by 8-bit samples, for vectors of any instruction set.

/// The bytes in the widest vector. A sample is padded to a multiple of this with zeros *in front*.
/// A kernel can then read whole vectors from a row of any length, by starting that much before the
/// row: whatever is there is multiplied by zero.
pub const PADDING: usize = 64;

/// The longest rows whose products cannot overflow 32 bits.
pub const MAX_INTEGER_DIMENSION: usize = 1 << 17;

/// The rows that are multiplied at a time, so that each load of a sample serves several.
pub const ROWS: usize = 4;

/// The samples whose values lie side by side in a batch, where four of each fill a cache line.
pub const LINE: usize = PADDING / 4;

/// A vector of bytes, which also serves as a vector of 32-bit sums.
///
/// # Safety
/// Any bits must be a valid value. The functions may be called only on a processor that has the
/// instruction set.
pub unsafe trait Vector: Copy {
    /// What is added to each byte of a row before it is multiplied: 0 or 128. x86 multiplies only
    /// unsigned bytes by signed ones, so it adds 128, and the loops subtract what that adds to the
    /// product.
    const SHIFT: i32 = 0;

    /// These four bytes, over and over.
    unsafe fn repeat(four: i32) -> Self;

    /// The bytes plus `SHIFT`.
    #[inline(always)]
    unsafe fn shifted(self) -> Self {
        self
    }

    /// Adds to each sum the products of its four bytes of a shifted `row` and of `sample`.
    unsafe fn add_products(self, row: Self, sample: Self) -> Self;

    /// The total of the sums in each vector.
    unsafe fn totals(vectors: [Self; ROWS]) -> [i32; ROWS];
}

/// A request for some integer products.
pub trait Dots {
    /// Finds them with vectors V, keeping `ROWS` × S of them in registers.
    ///
    /// # Safety
    /// The processor must have the instruction set of V.
    unsafe fn find<V: Vector, const S: usize>(self);
}

/// The `padded` bytes that end where each of the rows from `first` on does. Past the last of
/// `count` rows, that one is repeated.
#[inline(always)]
fn tile(rows: &[u8], [len, padded]: [usize; 2], first: usize, count: usize) -> [&[u8]; ROWS] {
    let mut tile = [rows; ROWS];
    for (row, end) in tile.iter_mut().zip(first + 1..) {
        *row = &rows[PADDING + end.min(count) * len - padded..][..padded];
    }
    tile
}

/// The products of some rows with one sample, along which the vectors run.
pub struct OfOne<'a> {
    pub rows: &'a [u8],
    pub len: usize,
    pub sample: &'a [i8],
    pub sum: i32,
    pub out: &'a mut [i32],
}

impl Dots for OfOne<'_> {
    #[inline(always)]
    unsafe fn find<V: Vector, const S: usize>(self) {
        let (count, padded) = (self.out.len(), self.len.next_multiple_of(size_of::<V>()));
        let sample = self.sample[self.sample.len() - padded..].as_ptr().cast::<V>();
        for (out, first) in self.out.chunks_mut(ROWS).zip((0..).step_by(ROWS)) {
            let rows = tile(self.rows, [self.len, padded], first, count);
            // SAFETY: the sample and each row have `padded` bytes from their pointers on.
            let totals = unsafe {
                let mut sums = [V::repeat(0); ROWS];
                for at in 0..padded / size_of::<V>() {
                    let sample = sample.add(at).read_unaligned();
                    for (sum, row) in sums.iter_mut().zip(rows) {
                        let row = row.as_ptr().cast::<V>().add(at).read_unaligned();
                        *sum = sum.add_products(row.shifted(), sample);
                    }
                }
                V::totals(sums)
            };
            let totals = totals.map(|total| total.wrapping_sub(self.sum.wrapping_mul(V::SHIFT)));
            match out.first_chunk_mut() {
                Some(whole) => *whole = totals,
                None => out.iter_mut().zip(totals).for_each(|(out, total)| *out = total),
            }
        }
    }
}

/// The products of some rows with N samples. Each sum in a vector belongs to another sample, so
/// no vector has to be totalled.
pub struct OfBatch<'a, const N: usize> {
    pub rows: &'a [u8],
    pub len: usize,
    /// The samples that are wanted. The products of the others may not be written.
    pub count: usize,
    /// For each `LINE` samples: four values of every one of them, then the next four, and so on.
    pub lines: &'a [[i32; LINE]],
    pub sums: &'a [i32; N],
    /// Working memory for the padded rows, which are shifted once for all the samples.
    pub shifted: &'a mut [i32],
    pub out: &'a mut [[i32; N]],
}

impl<const N: usize> Dots for OfBatch<'_, N> {
    #[inline(always)]
    unsafe fn find<V: Vector, const S: usize>(self) {
        let (count, groups, width) = (self.out.len(), self.len.div_ceil(4), size_of::<V>() / 4);
        for (out, end) in self.shifted[..count * groups].chunks_mut(groups).zip(1..) {
            let row = &self.rows[PADDING + end * self.len - 4 * groups..];
            let bytes = bytemuck::cast_slice_mut::<_, u8>(out).iter_mut().zip(row);
            bytes.for_each(|(out, byte)| *out = byte.wrapping_add(V::SHIFT as u8));
        }
        let shifts = self.sums.map(|sum| sum.wrapping_mul(-V::SHIFT));
        // S vectors of samples stay in the fastest cache while they meet all the rows.
        for start in (0..self.count).step_by(S * width) {
            let (own, mut samples) = (start..start + S * width, [core::ptr::null(); S]);
            for (vector, i) in samples.iter_mut().zip(own.clone().step_by(width)) {
                *vector =
                    self.lines[i / LINE * groups..][..groups].as_flattened()[i % LINE..].as_ptr();
            }
            for (out, first) in self.out.chunks_mut(ROWS).zip((0..).step_by(ROWS)) {
                let mut rows = [&[][..]; ROWS];
                for (row, r) in rows.iter_mut().zip(first..) {
                    *row = &self.shifted[r.min(count - 1) * groups..][..groups];
                }
                // SAFETY: `own` covers S vectors, and each row has a number for each group. Each
                // of `samples` has a whole vector in its line, and a line for each group.
                unsafe {
                    let mut sums =
                        [shifts[own.clone()].as_ptr().cast::<[V; S]>().read_unaligned(); ROWS];
                    for at in 0..groups {
                        for (sums, row) in sums.iter_mut().zip(rows) {
                            let four = V::repeat(*row.get_unchecked(at));
                            for (sum, sample) in sums.iter_mut().zip(samples) {
                                let sample = sample.add(at * LINE).cast::<V>().read_unaligned();
                                *sum = sum.add_products(four, sample);
                            }
                        }
                    }
                    for (out, sums) in out.iter_mut().zip(sums) {
                        out[own.clone()].as_mut_ptr().cast::<[V; S]>().write_unaligned(sums);
                    }
                }
            }
        }
    }
}

/// Four bytes in an ordinary register.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Plain(i32);

unsafe impl Vector for Plain {
    #[inline(always)]
    unsafe fn repeat(four: i32) -> Self {
        Self(four)
    }

    #[inline(always)]
    unsafe fn add_products(self, row: Self, sample: Self) -> Self {
        let byte = |word: Self, at: i32| i32::from((word.0 >> (8 * at)) as i8);
        Self((0..4).fold(self.0, |sum, at| sum.wrapping_add(byte(row, at) * byte(sample, at))))
    }

    #[inline(always)]
    unsafe fn totals(vectors: [Self; ROWS]) -> [i32; ROWS] {
        vectors.map(|vector| vector.0)
    }
}
