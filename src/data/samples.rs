//! A borrowed view of the caller's samples, in any layout and element type.

use super::element::{Element, TypedSlice, for_any};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::linalg::{Block, vectorized};

/// Samples in the caller's memory. They are never copied whole.
#[derive(Clone, Copy)]
pub struct Samples<'a> {
    values: TypedSlice<'a>,
    offset: usize,
    shape: [usize; 2],
    strides: [isize; 2],
}

/// The values that samples may hold.
#[derive(Clone, Copy)]
pub struct Limit {
    /// The largest size.
    pub largest: f64,
    /// Whether NaN may stand for a gap.
    pub gaps: bool,
}

/// How many elements of a strided matrix lie before its first, and how many it spans.
pub fn extent(name: &str, shape: [usize; 2], strides: [isize; 2]) -> Result<(usize, usize)> {
    if shape.contains(&0) {
        return Ok((0, 0));
    }
    let measure = || {
        isize::try_from(shape[0].checked_mul(shape[1])?).ok()?;
        let reach = |axis: usize| strides[axis].checked_mul(shape[axis] as isize - 1);
        let (a, b) = (reach(0)?, reach(1)?);
        let len = a.checked_abs()?.checked_add(b.checked_abs()?)?.checked_add(1)?;
        Some(((a.min(0) + b.min(0)).unsigned_abs(), len as usize))
    };
    measure().ok_or_else(|| {
        let ([n, p], [a, b]) = (shape, strides);
        Error::Argument(format!(
            "the size of {name} overflows: {n} samples of {p} features, with strides {a} and {b}"
        ))
    })
}

fn is_zero(value: impl Element) -> bool {
    value.into() == 0.0
}

impl<'a> Samples<'a> {
    /// Samples of `n_features` values each, one after another.
    pub fn rows<T: Element>(values: &'a [T], n_features: usize) -> Result<Self> {
        let len = values.len();
        if n_features == 0 || !len.is_multiple_of(n_features) {
            return Err(Error::Argument(format!(
                "{len} values are not whole samples of {n_features} features"
            )));
        }
        Self::strided(values, 0, [len / n_features, n_features], [n_features as isize, 1])
    }

    /// The columns of a matrix, as in the paper.
    pub fn columns<T: Element + nalgebra::Scalar>(matrix: &'a nalgebra::DMatrix<T>) -> Self {
        let (p, n) = matrix.shape();
        Self {
            values: T::wrap(matrix.as_slice()),
            offset: 0,
            shape: [n, p],
            strides: [p as isize, 1],
        }
    }

    /// Feature j of sample i is `values[offset + i * strides[0] + j * strides[1]]`, and `shape`
    /// is the number of samples, then of features.
    pub fn strided<T: Element>(
        values: &'a [T],
        offset: usize,
        shape: [usize; 2],
        strides: [isize; 2],
    ) -> Result<Self> {
        let (before, len) = extent("the samples", shape, strides)?;
        let start = offset.checked_sub(before);
        if start.and_then(|start| values.get(start..)?.get(..len)).is_none() {
            return Err(Error::Argument(format!(
                "shape {shape:?} with strides {strides:?} from offset {offset} reaches outside {} values",
                values.len()
            )));
        }
        Ok(Self { values: T::wrap(values), offset, shape, strides })
    }

    /// The number of samples.
    pub fn n_samples(&self) -> usize {
        self.shape[0]
    }

    /// The number of features in each sample.
    pub fn n_features(&self) -> usize {
        self.shape[1]
    }

    /// A view of only these features.
    pub(crate) fn features(&self, range: std::ops::Range<usize>) -> Self {
        Self { offset: self.index(0, range.start), shape: [self.shape[0], range.len()], ..*self }
    }

    /// A hash of each chosen sample's values.
    pub(crate) fn fingerprints(&self, chosen: &[usize], job: Job) -> Result<Vec<u64>> {
        let p = self.n_features();
        let mix = |hash: u64, value: &f64| {
            (hash.rotate_left(29) ^ (value + 0.0).to_bits().swap_bytes())
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let together = ((1 << 17) / p.max(1)).clamp(1, 64);
        let parts = job.map(
            100.0 * chosen.len() as f64 * p as f64,
            chosen.chunks(together),
            |chosen, job| {
                let mut values = Block::zeros(p, chosen.len(), job)?;
                self.gather(chosen, &mut values, p);
                Ok(Vec::from_iter(values.chunks(p).map(|sample| sample.iter().fold(1, mix))))
            },
        )?;
        Ok(parts.concat())
    }

    /// Whether a sample is all zeros.
    pub(crate) fn is_blank(&self, sample: usize) -> bool {
        let mut own = (0..self.n_features()).map(|j| self.index(sample, j));
        for_any!(self.values, |values| own.all(|at| is_zero(values[at])))
    }

    fn index(&self, sample: usize, feature: usize) -> usize {
        self.offset.wrapping_add_signed(
            sample as isize * self.strides[0] + feature as isize * self.strides[1],
        )
    }

    /// Copies the chosen samples to the top of the columns of `out`, which has `rows` rows.
    pub(crate) fn gather(&self, chosen: &[usize], out: &mut [f64], rows: usize) {
        for_any!(self.values, |values| self.gather_from(values, chosen, out, rows))
    }

    fn gather_from<T: Element>(
        &self,
        values: &[T],
        chosen: &[usize],
        out: &mut [f64],
        rows: usize,
    ) {
        // Neighbouring samples may share cache lines, so strided ones are copied a few together.
        const TOGETHER: usize = 16;
        let p = self.n_features();
        if self.strides[1] == 1 {
            for (&i, out) in chosen.iter().zip(out.chunks_mut(rows)) {
                let sample = &values[self.index(i, 0)..][..p];
                vectorized(
                    #[inline(always)]
                    || out.iter_mut().zip(sample).for_each(|(out, &value)| *out = value.into()),
                );
            }
            return;
        }
        for (chosen, out) in chosen.chunks(TOGETHER).zip(out.chunks_mut(TOGETHER * rows)) {
            for j in 0..p {
                for (column, &i) in chosen.iter().enumerate() {
                    out[column * rows + j] = values[self.index(i, j)].into();
                }
            }
        }
    }

    /// Fails at a value that the limit does not allow.
    pub(crate) fn check(&self, name: &str, limit: Limit, job: Job) -> Result<()> {
        match self.values {
            TypedSlice::F64(values) => self.check_in(values, name, limit, job),
            TypedSlice::F32(values) => self.check_in(values, name, limit, job),
            _ => Ok(()),
        }
    }

    fn check_in<T: Element>(&self, values: &[T], name: &str, limit: Limit, job: Job) -> Result<()> {
        let Limit { largest, gaps } = limit;
        // Read along memory, and a repeated row or column only once.
        let distinct = [0, 1].map(|axis| {
            if self.strides[axis] == 0 { self.shape[axis].min(1) } else { self.shape[axis] }
        });
        let inner = usize::from(self.strides[0] != 1 || self.strides[1] == 1);
        let (lines, len) = (distinct[1 - inner], distinct[inner]);
        let position = |line, at| if inner == 1 { (line, at) } else { (at, line) };
        let fine = |value: T| (value.into().abs() <= largest) | (gaps & value.into().is_nan());
        let check_line = |line| {
            let (i, j) = position(line, 0);
            let all_fine = self.strides[inner] == 1
                && vectorized(
                    #[inline(always)]
                    || {
                        // A count is vectorised without packing each comparison into a byte.
                        let line = &values[self.index(i, j)..][..len];
                        line.iter().filter(|&&value| fine(value)).count() == len
                    },
                );
            let mut suspects = (0..if all_fine { 0 } else { len }).map(|at| position(line, at));
            let Some((i, j)) = suspects.find(|&(i, j)| !fine(values[self.index(i, j)])) else {
                return Ok(());
            };
            let value: f64 = values[self.index(i, j)].into();
            let rule = if value.is_finite() {
                format!(
                    "at most {largest:e} in size (only normalized or standardized samples may be any size)"
                )
            } else if value.is_nan() && name == "x" {
                "finite, unless the model is trained with fill_missing".into()
            } else {
                "finite".into()
            };
            Err(Error::Data(format!(
                "{name} has {value:?} at sample {i}, feature {j} (counting from 0): values must be {rule}"
            )))
        };
        if len == 0 {
            return Ok(());
        }
        let step = ((1 << 16) / len).max(1).max(lines / 4096);
        let flops = 16.0 * lines as f64 * len as f64;
        job.each(flops, (0..lines).step_by(step), |first, _| {
            (first..lines.min(first + step)).try_for_each(check_line)
        })
    }

    /// The end of an error message, for sizes that suggest that samples and features were swapped.
    pub(crate) fn transposed_hint(suspicious: bool) -> &'static str {
        if suspicious { "; the matrix looks transposed" } else { "" }
    }
}
