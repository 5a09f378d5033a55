//! Rough values of the RBF kernel, from single precision, with a bound on their error. They take
//! half as long as the exact values, and are enough to tell most samples' labels.

use super::features::{FeatureMap, Inputs};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, dot};
use crate::settings::Kernel;
use bytemuck::{cast_slice, cast_slice_mut};
use pulp::Simd;

/// The landmarks that lie side by side in a panel, filling one cache line.
const PANEL: usize = 16;
/// Panels meet all the samples in groups of about this many numbers, which stay in the second-level
/// cache.
const CACHED: usize = 48 << 10;

type Line = [f32; PANEL];

/// The landmarks in single precision. Every point is multiplied by `scale`, after which
/// κ(x, y) = exp(x·y − h(x) − h(y)), where h is half of the squared length.
pub struct RoughLandmarks {
    /// A column for each panel: the first feature of all its landmarks, then the next, and so on.
    panels: Block<f32>,
    /// Each landmark's h.
    halves: Vec<f32>,
    scale: f64,
    bound: Bound,
}

/// What the bound (41) needs to know of the landmarks.
#[derive(Clone, Copy)]
struct Bound {
    features: usize,
    landmarks: usize,
    /// The length of the vector of all landmarks' h.
    halves: f64,
}

impl Bound {
    /// Products are summed in strips of this many terms, and the strips are then added up. The
    /// worst error grows with the sum of those two counts, and not with their product.
    fn strip(self) -> usize {
        self.features.isqrt().max(32)
    }

    /// The bound (41) for all of a sample's kernel values, as the length of their error. `half` is
    /// the sample's h. Each rounding is wrong by at most half of ε times h(x) + h(y), which is at
    /// least ‖x‖‖y‖. Beside the sums, 16 roundings cover converting to single precision, adding up
    /// the exponent, and `decay_less_one`.
    fn error(self, half: f64) -> f64 {
        let roundings = self.strip() + self.features.div_ceil(self.strip()) + 16;
        let (each, root) = (0.5 * f64::from(f32::EPSILON), (self.landmarks as f64).sqrt());
        // Rough and exact values all lie from 0 to 1, even where single precision gives out.
        (roundings as f64 * each * (self.halves + half * root) + TINY * root).min(root)
    }
}

/// A value below this is taken as 0, since its products could be subnormal numbers, which are slow.
const TINY: f64 = 1e-15;

/// A value in single precision, kept so small that no sum of products can overflow.
#[inline(always)]
fn narrow(value: f64) -> f32 {
    if value.abs() < TINY { 0.0 } else { value.clamp(-1e12, 1e12) as f32 }
}

/// Writes feature j of a point, times `scale`, to `out[j][place]`.
#[inline(always)]
fn interleave<const N: usize>(point: &[f64], scale: f64, place: usize, out: &mut [[f32; N]]) {
    out.iter_mut().zip(point).for_each(|(out, value)| out[place] = narrow(scale * value));
}

impl RoughLandmarks {
    /// `None` unless the kernel is RBF, there is memory to spare, and the error for a sample that
    /// is like the landmarks would be at most `most_error`.
    pub fn of(map: &FeatureMap, most_error: f64, job: Job) -> Result<Option<Self>> {
        let exact = map.landmarks.as_ref().filter(|all| all.function.kind == Kernel::Rbf);
        let Some(exact) = exact else { return Ok(None) };
        let (features, landmarks) = (map.scaling.rows(map.n_features), exact.count());
        let rate = exact.function.formula().rate();
        let wide = memory::collect(exact.squared_lengths().iter().map(|xx| rate * xx))?;
        let bound = Bound { features, landmarks, halves: dot(&wide, &wide).sqrt() };
        let (typical, count) =
            (bound.halves / (landmarks as f64).sqrt(), landmarks.div_ceil(PANEL));
        let bytes = (size_of::<Line>() * features * count) as f64;
        if bound.error(typical) > most_error || job.budget().spare(bytes + job.admitted()).is_err()
        {
            return Ok(None);
        }

        let (scale, mut halves) = (2f64.sqrt() * rate.sqrt(), memory::zeroed(count * PANEL)?);
        halves.iter_mut().zip(wide).for_each(|(out, half)| *out = narrow(half));
        let mut panels = Block::zeros(PANEL * features, count, job)?;
        let tasks = panels.chunks_mut(PANEL * features).zip((0..).step_by(PANEL));
        job.each(16.0 * bytes, tasks, |(panel, first), _| {
            let mut point = memory::zeroed(features)?;
            for (place, index) in (first..landmarks).take(PANEL).enumerate() {
                exact.copy_point(index, &mut point);
                interleave::<PANEL>(&point, scale, place, cast_slice_mut(panel));
            }
            Ok(())
        })?;
        Ok(Some(Self { panels, halves, scale, bound }))
    }

    /// Fills the columns of `out` with the rough κ(landmarks, y) of each scaled sample. With them
    /// comes the most that each column can be wrong by, as a length.
    pub fn compare<'a>(
        &self,
        scaled: &Block,
        out: &'a mut [f64],
    ) -> Result<(Inputs<'a>, Vec<f64>)> {
        let half = |y: &[f64]| 0.5 * (self.scale * dot(y, y).sqrt()).powi(2);
        let halves = memory::collect(scaled.chunks(scaled.rows).map(half))?;
        fill(self, scaled, &halves, out)?;
        let errors = memory::collect(halves.iter().map(|&half| self.bound.error(half)))?;
        Ok((Inputs { values: out, squared_lengths: vec![1.0; errors.len()] }, errors))
    }

    /// Finds the values in tiles of one panel and N samples.
    #[inline(always)]
    fn fill<S: Simd, const N: usize>(
        &self,
        simd: S,
        scaled: &[f64],
        halves: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let Bound { features, landmarks, .. } = self.bound;
        let mut groups: Vec<[f32; N]> = memory::zeroed(halves.len().div_ceil(N) * features)?;
        for (i, sample) in scaled.chunks(features).enumerate() {
            interleave(sample, self.scale, i % N, &mut groups[i / N * features..]);
        }
        let together = (CACHED / self.panels.rows).max(1);
        let parts = cast_slice::<f32, Line>(&self.panels).chunks(together * features);
        for (panels, done) in parts.zip((0..).step_by(together)) {
            let samples = halves.chunks(N).zip(out.chunks_mut(N * landmarks));
            for (group, (halves, out)) in groups.chunks(features).zip(samples) {
                for (panel, at) in panels.chunks(features).zip(done..) {
                    let products = tile(simd, panel, group, self.bound.strip());
                    let own = &cast_slice::<f32, Line>(&self.halves)[at];
                    let samples = out.chunks_mut(landmarks).zip(halves).zip(&products);
                    for ((out, &half), products) in samples {
                        store(products, own, narrow(half), &mut out[at * PANEL..]);
                    }
                }
            }
        }
        Ok(())
    }
}

#[pulp::with_simd(fill = pulp::Arch::new())]
#[inline(always)]
fn fill_with_simd<S: Simd>(
    simd: S,
    all: &RoughLandmarks,
    scaled: &[f64],
    halves: &[f64],
    out: &mut [f64],
) -> Result<()> {
    // Twelve vectors of sums keep a processor's multipliers busy.
    if S::F32_LANES == PANEL {
        all.fill::<S, 12>(simd, scaled, halves, out)
    } else {
        all.fill::<S, 6>(simd, scaled, halves, out)
    }
}

/// The products of a panel's landmarks with a group of N samples.
#[inline(always)]
fn tile<S: Simd, const N: usize>(
    simd: S,
    panel: &[Line],
    group: &[[f32; N]],
    strip: usize,
) -> [Line; N] {
    let mut totals = [[0.0; PANEL]; N];
    for (panel, group) in panel.chunks(strip).zip(group.chunks(strip)) {
        let mut sums = [[0.0; PANEL]; N];
        for (line, values) in panel.iter().zip(group) {
            for (sums, &value) in sums.iter_mut().zip(values) {
                for (sum, &x) in S::as_mut_simd_f32s(sums).0.iter_mut().zip(S::as_simd_f32s(line).0)
                {
                    *sum = simd.mul_add_e_f32s(x, simd.splat_f32s(value), *sum);
                }
            }
        }
        for (totals, sums) in totals.iter_mut().zip(&sums) {
            (0..PANEL).for_each(|j| totals[j] += sums[j]);
        }
    }
    totals
}

/// Writes one sample's kernel values with a panel's landmarks, as far as `out` has room.
#[inline(always)]
fn store(products: &Line, halves: &Line, half: f32, out: &mut [f64]) {
    let mut values = [0.0; PANEL];
    for j in 0..PANEL {
        values[j] = 1.0 + f64::from(decay_less_one(halves[j] + half - products[j]));
    }
    match out.first_chunk_mut() {
        Some(whole) => *whole = values,
        None => out.copy_from_slice(&values[..out.len()]),
    }
}

/// exp(−x) − 1, where a negative x counts as 0. Under a wide kernel all values are near 1, and
/// single precision keeps far more of their difference from 1 than of the values themselves.
#[inline(always)]
fn decay_less_one(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUND: f32 = (3u32 << 22) as f32;
    let x = x.clamp(0.0, 60.0);
    let shifted = ROUND - x * std::f32::consts::LOG2_E;
    let power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    let rest = -x - (shifted - ROUND) * std::f32::consts::LN_2;
    // Taylor's series, in two halves that a processor can work on at once.
    let square = rest * rest;
    let low = 1.0 / 2.0 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0));
    let high = 1.0 / 120.0 + rest * (1.0 / 720.0 + rest * (1.0 / 5040.0));
    power * (rest + square * (low + square * rest * high)) + (power - 1.0)
}

#[test]
fn the_exponential_is_within_three_roundings_of_its_exponent() {
    for x in (0..40_000).map(|step| 1e-15 * 1.001f32.powi(step)) {
        let error = f64::from(decay_less_one(x)) - (-f64::from(x)).exp_m1();
        assert!(error.abs() <= f64::from(1.5 * f32::EPSILON * x), "off by {error:e} at {x}");
    }
}

#[test]
fn rough_values_are_within_their_bound() {
    use super::{KernelFunction, Landmarks, Points, Scaling};
    let (call, mut rng) = (crate::job::Call::new(&Default::default()), fastrand::Rng::with_seed(1));
    let job = call.job();
    for (features, count, n, width) in [(1, 1, 1, 1.0), (33, 17, 13, 0.01), (1100, 70, 25, 100.0)] {
        // Values of one sign make the sums as large as they can be.
        let mut random = |columns| {
            let mut points = Block::zeros(features, columns, job).unwrap();
            points.fill_with(|| rng.f64());
            points
        };
        let (points, mut scaled, spread) = (random(count), random(n + 2), features as f64);
        scaled[..features].iter_mut().for_each(|value| *value *= 1e100);
        scaled[features..2 * features].iter_mut().for_each(|value| *value *= 1e-100);
        let function = KernelFunction {
            kind: Kernel::Rbf,
            width,
            degree: 2,
            spread,
            samples_per_landmark: None,
        };
        let exact = std::sync::Arc::new(Landmarks::new(function, Points::Double(points)));
        let mut map = FeatureMap::linear(features, Scaling::default());
        map.landmarks = Some(exact.clone());
        let [mut expected, mut found, mut wide] = [(); 3].map(|()| vec![0.0; count * (n + 2)]);
        exact.compare(&scaled, &mut expected).unwrap();

        assert!(RoughLandmarks::of(&map, 1e-12, job).unwrap().is_none());
        let rough = RoughLandmarks::of(&map, 1.0, job).unwrap().unwrap();
        let (_, errors) = rough.compare(&scaled, &mut found).unwrap();
        let halves = scaled.chunks(features).map(|y| dot(y, y) / spread / width);
        rough.fill::<_, 12>(pulp::Scalar, &scaled, &Vec::from_iter(halves), &mut wide).unwrap();
        for found in [found, wide] {
            let columns = found.chunks(count).zip(expected.chunks(count));
            for ((found, expected), most) in columns.zip(&errors) {
                let squares = found.iter().zip(expected).map(|(a, b)| (a - b).powi(2));
                assert!(squares.sum::<f64>().sqrt() <= *most, "{features} features");
            }
        }
        assert!(errors[1..].iter().all(|&error| error < 1e-4 / width), "{errors:?}");
    }
}
