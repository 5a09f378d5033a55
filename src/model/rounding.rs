//! Rounding a full model's numbers to those of a small model. `docs/formats.md` lists the tensors.

use super::dictionaries::Dictionaries;
use super::small::{Numbers, SmallTensor};
use crate::data::KernelFunction;
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, Dense, Matrix, add_multiple, dot, scale, vectorized};
use bytemuck::Pod;

/// Makes the values of a tensor from numbers of one type.
type Wrap<T> = fn(Vec<T>) -> Numbers<'static>;

/// An integer type that rows are rounded to.
pub trait Integer: Pod + Into<f64> + Send {
    const MAX: f64;
    /// The nearest integer to a value within ±`MAX`.
    fn nearest(value: f64) -> Self;
    fn tensor(values: Vec<Self>) -> Numbers<'static>;
}

/// Adding this rounds to a whole number, and leaves that number in the low bits.
const ROUND: f64 = (3u64 << 51) as f64;

macro_rules! integers {
    ($($type:ty => $variant:ident),*) => {$(
        impl Integer for $type {
            const MAX: f64 = <$type>::MAX as f64;
            #[inline(always)]
            fn nearest(value: f64) -> Self {
                (value + ROUND).to_bits() as Self
            }
            fn tensor(values: Vec<Self>) -> Numbers<'static> {
                Numbers::$variant(values.into())
            }
        }
    )*};
}
integers!(i8 => I8, i16 => I16);

/// Rounds a row, and returns its scale. What rounding lost replaces the row.
fn round_row<T: Integer>(row: &mut [f64], out: &mut [T]) -> f32 {
    vectorized(
        #[inline(always)]
        || {
            // Sizes are in the same order as their bits, and a maximum of integers is vectorised.
            let largest = f64::from_bits(row.iter().map(|x| x.abs().to_bits()).fold(0, u64::max));
            let step = ((largest / T::MAX) as f32).next_up().max(f32::MIN_POSITIVE);
            let (wide, inverse) = (f64::from(step), f64::from(step).recip());
            for (out, value) in out.iter_mut().zip(row) {
                *out = T::nearest(*value * inverse);
                *value -= wide * (*out).into();
            }
            step
        },
    )
}

/// Writes a matrix divided by its norm, so that no entry can overflow, and returns the norm. Each
/// entry takes up the rounding error of the last, so that errors cancel against what a sample's
/// entries have in common.
fn round_evenly<T: Copy + Into<f64>>(values: &Matrix, out: &mut [T], round: fn(f64) -> T) -> f64 {
    let (norm, rows) = (values.norm().max(1e-140), values.nrows());
    for (column, out) in values.as_slice().chunks(rows).zip(out.chunks_mut(rows)) {
        column.iter().zip(out).fold(0.0, |carried, (value, out)| {
            let wanted = value / norm + carried;
            // Tiny values would be subnormal numbers, which are slow.
            *out = round(if wanted.abs() < 1e-15 { 0.0 } else { wanted });
            wanted - (*out).into()
        });
    }
    norm
}

/// Has `round` fill each class's part of the filters and the bases from its Gᵀ and Q. Returns the
/// two tensors, and what `round` did for each class.
fn round_classes<T: Pod + Send, R: Send>(
    dictionaries: &Dictionaries,
    tensor: Wrap<T>,
    round: impl Fn(Matrix, &mut [T]) -> R + Sync,
    job: Job,
) -> Result<(Vec<SmallTensor<'static>>, Vec<[R; 2]>)> {
    let &Dictionaries { dimension, classes, atoms, depth, .. } = dictionaries;
    let each = dimension * depth;
    let (mut g, mut q) = (memory::zeroed(classes * each)?, memory::zeroed(classes * each)?);
    let flops = (classes * each) as f64 * (4.0 * atoms as f64 + 100.0);
    let results =
        job.map(flops, g.chunks_mut(each).zip(q.chunks_mut(each)).zip(0..), |((g, q), k), job| {
            let [filters, bases] = dictionaries.factors(k, job)?;
            Ok([round(filters, g), round(bases, q)])
        })?;
    let named = |name, values| SmallTensor::new(name, &[classes, depth, dimension], tensor(values));
    Ok((vec![named("filters", g), named("bases", q)], results))
}

/// The pairs in floating point.
pub fn float_pairs<T: Pod + Into<f64> + Send>(
    dictionaries: &Dictionaries,
    (round, tensor): (fn(f64) -> T, Wrap<T>),
    job: Job,
) -> Result<Vec<SmallTensor<'static>>> {
    let round = |values: Matrix, out: &mut [T]| round_evenly(&values, out, round);
    let (mut tensors, norms) = round_classes(dictionaries, tensor, round, job)?;
    tensors.push(SmallTensor::new("norms", &[norms.len(), 2], Numbers::F64(norms.concat().into())));
    Ok(tensors)
}

/// One class's G or Qᵀ, rounded to integers.
#[derive(Default)]
struct IntegerRows {
    scales: Vec<f32>,
    offsets: Vec<f32>,
    /// The squared norms of what rounding lost, and of the rows over the gains.
    lost: f64,
    size: f64,
}

/// The pairs in integers (28). `mapped` holds samples like those that the model will meet. Under
/// a kernel, `moved` is how far rounding moved the landmarks.
pub fn integer_pairs<T: Integer>(
    dictionaries: &Dictionaries,
    mapped: &mut Block,
    moved: Option<f64>,
    job: Job,
) -> Result<Vec<SmallTensor<'static>>> {
    let (len, eight_bits) = (mapped.rows, size_of::<T>() == 1);
    let direction = take_out_direction(mapped, job)?;
    let gains = if eight_bits { gains(dictionaries, mapped) } else { vec![1.0; len] };
    let round = |mut values: Matrix, out: &mut [T]| {
        let mut rows = IntegerRows::default();
        for (row, out) in values.as_mut_slice().chunks_mut(len).zip(out.chunks_mut(len)) {
            rows.offsets.push(dot(row, &direction) as f32);
            row.iter_mut()
                .zip(&gains)
                .for_each(|(x, &gain)| *x = if gain > 0.0 { *x / gain } else { 0.0 });
            rows.size += dot(row, row);
            rows.scales.push(round_row(row, out));
            row.iter_mut().zip(&gains).for_each(|(x, gain)| *x *= gain);
            rows.lost += dot(row, row);
        }
        rows
    };
    let (mut tensors, all) = round_classes(dictionaries, T::tensor, round, job)?;

    let singles = |values: &[f64]| Numbers::F32(values.iter().map(|&x| x as f32).collect());
    let of_rows = |name, part: fn(&IntegerRows) -> &Vec<f32>| {
        let values =
            (0..2).flat_map(|factor| all.iter().flat_map(move |class| part(&class[factor])));
        SmallTensor::new(
            name,
            &[2, all.len(), dictionaries.depth],
            Numbers::F32(values.copied().collect()),
        )
    };
    tensors
        .extend([of_rows("scales", |rows| &rows.scales), of_rows("offsets", |rows| &rows.offsets)]);
    tensors.push(SmallTensor::new("direction", &[len], singles(&direction)));
    tensors.extend(eight_bits.then(|| SmallTensor::new("gains", &[len], singles(&gains))));
    // The constants of (29). Rounding lengthens a row by at most the factor `growth`.
    let largest = |part: fn(&IntegerRows) -> f64| {
        all.iter().map(|class| part(&class[1])).fold(0.0, f64::max).sqrt()
    };
    let (lost, size) = (largest(|rows| rows.lost), largest(|rows| rows.size));
    let growth = 1.0 + (len as f64).sqrt() / (2.0 * T::MAX);
    let allowance = match moved {
        None => vec![1.001 + lost, if eight_bits { growth * size } else { 0.0 }],
        Some(moved) => vec![1.001 + size * moved, lost + f64::from(f32::EPSILON) * size],
    };
    tensors.push(SmallTensor::new("allowance", &[2], Numbers::F64(allowance.into())));
    Ok(tensors)
}

/// The unit vector that the samples lie nearest to, as single precision holds it. The samples are
/// left at unit length, less their components along it.
fn take_out_direction(samples: &mut Block, job: Job) -> Result<Vec<f64>> {
    let len = samples.rows;
    let normalize = |x: &mut [f64]| {
        let (_, length) = dpl_eval::scaling::tame(x);
        scale(x, if length > 0.0 { length.recip() } else { 0.0 });
    };
    samples.chunks_mut(len).for_each(normalize);
    // Where one direction dominates, which is where it matters, a few power iterations find it.
    let mut direction = Matrix::from_element(len, 1, 0.0);
    samples.chunks(len).for_each(|y| add_multiple(direction.as_mut_slice(), 1.0, y));
    for _ in 0..4 {
        direction = job.product(samples.v(), job.product(samples.t(), direction.v())?.v())?;
        normalize(direction.as_mut_slice());
    }
    let direction = Vec::from_iter(direction.iter().map(|&u| f64::from(u as f32)));
    samples.chunks_mut(len).for_each(|y| add_multiple(y, -dot(y, &direction), &direction));
    Ok(direction)
}

/// A factor for each feature, by which samples are multiplied and rows divided. It makes a feature
/// as large in the one as in the other, so that neither is lost beside the other features. A
/// feature that no row uses gets 0, so that a stray value in it costs the others nothing.
fn gains(dictionaries: &Dictionaries, samples: &Block) -> Vec<f64> {
    let len = samples.rows;
    let add_squares = |sums: &mut [f64], columns: &[f64], each_alike: bool| {
        for column in columns.chunks(len) {
            let weight = if each_alike { dot(column, column).max(1e-290).recip() } else { 1.0 };
            sums.iter_mut().zip(column).for_each(|(sum, x)| *sum += weight * x * x);
        }
    };
    let (mut in_rows, mut in_samples) = (vec![0.0; len], vec![0.0; len]);
    add_squares(&mut in_rows, &dictionaries.all.analysis, true);
    add_squares(&mut in_rows, &dictionaries.all.synthesis, true);
    add_squares(&mut in_samples, samples, false);

    // A rare feature may be in none of these few samples, so none counts as far below the median.
    let mut seen = Vec::from_iter(in_samples.iter().copied().filter(|&sum| sum > 0.0));
    seen.sort_by(f64::total_cmp);
    let floor = 0.1 * seen.get(seen.len() / 2).unwrap_or(&1.0);
    let gain = |(rows, samples): (&f64, &f64)| (rows / (samples + floor)).sqrt().sqrt();
    let gains = Vec::from_iter(in_rows.iter().zip(&in_samples).map(gain));
    let largest = gains.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let relative = |gain: f64| if gain > 0.0 { (gain / largest).max(1e-12) as f32 } else { 0.0 };
    gains.into_iter().map(|gain| relative(gain).into()).collect()
}

/// Rounded landmarks are divided by the root of the kernel's spread, which brings them near 1. With
/// them comes the norm of how far rounding to integers moved each, in the kernel's own space.
pub fn round_landmarks(
    points: &Block,
    function: KernelFunction,
    bits: u32,
) -> Result<(Vec<SmallTensor<'static>>, f64)> {
    let (len, unit, mut moved) = (points.rows, function.spread.sqrt().recip(), 0.0);
    let tensor = |values| SmallTensor::new("landmarks", &[points.columns, len], values);
    let tensors = match bits {
        64 => vec![tensor(Numbers::F64(memory::collect(points.iter().copied())?.into()))],
        32 => vec![tensor(Numbers::F32(
            memory::collect(points.iter().map(|x| (x * unit) as f32))?.into(),
        ))],
        _ => {
            let mut whole = memory::zeroed(points.len())?;
            let scales = points.chunks(len).zip(whole.chunks_mut(len)).map(|(point, out)| {
                let mut lost = point.to_vec();
                scale(&mut lost, unit);
                let step = round_row(&mut lost, out);
                let mut rounded = point.to_vec();
                add_multiple(&mut rounded, -unit.recip(), &lost);
                moved += squared_distance(function, point, &rounded);
                step
            });
            let scales = SmallTensor::new(
                "landmark_scales",
                &[points.columns],
                Numbers::F32(scales.collect()),
            );
            vec![scales, tensor(Numbers::I16(whole.into()))]
        }
    };
    Ok((tensors, moved.sqrt()))
}

/// An upper bound on κ(x, x) + κ(y, y) − 2 κ(x, y), whose terms nearly cancel.
fn squared_distance(function: KernelFunction, x: &[f64], y: &[f64]) -> f64 {
    let (xx, yy, mut between) = (dot(x, x), dot(y, y), [dot(x, y)]);
    function.apply(&mut between, &[xx], yy);
    let own = function.squared_length(xx) + function.squared_length(yy);
    (own - 2.0 * between[0]).max(0.0) + 1e-13 * own
}
