//! One class under the RBF kernel, whose landmarks are means of neighbouring samples.
//!
//! No labels can guide a search, so the settings are fixed. The samples are mapped by (25), and the
//! class rebuilds φ as S M⁻¹φ = (I − ρM⁻¹) φ, which is (32) with no other class.

use super::choose::TAU;
use super::file::{Contents, File, Name, SAMPLES_PER_LANDMARK, WIDTH};
use super::members::Members;
use super::memory::{OUT_OF_MEMORY, Result, SINGULAR, error};
use super::plain::{Matrix, Plain, add_multiple, dot, scale, whitening};
use super::points::{Points, Scale};
use super::scores::{Calibration, Scores};
use crate::algebra::{Algebra, Dense, View};
use crate::class::Ridges;
use alloc::{borrow::Cow, vec::Vec};
use dpl_eval::{Error, Kind, Model, kernel::Kernel};

/// τ, λ and γ. With no other class, λ has nothing to act on.
const WEIGHTS: [f64; 3] = [TAU, TAU, TAU / 100.0];
/// A direction of the landmarks' kernel matrix with a smaller eigenvalue would give rows too large
/// for single precision.
const NOISE: f64 = 1e-6;
/// A landmark is nearer to its own samples than to new ones. So the calibration comes from real
/// folds, each with its own scaling and means.
const FOLDS: usize = 20;

#[inline(never)]
pub fn file(members: &Members, legend: &[u8]) -> Result<Vec<u8>> {
    let groups = members.groups(0);
    if groups <= SAMPLES_PER_LANDMARK {
        return Err(error!(Data, "learning one class takes at least 4 different samples"));
    }
    let all = members.those(&|_, _| true)?;
    let mut residuals = Plain.zeros(1, all.len())?;
    let mut sample = Plain.zeros(members.features(), 1)?;
    let none = Calibration { temperature: 1.0, typicalities: Plain.zeros(0, 0)? };
    let cause = |error: Error| if error.kind == Kind::Memory { OUT_OF_MEMORY } else { SINGULAR };
    for fold in 0..FOLDS.min(groups) {
        let rest = members.those(&|_, member| member.group % FOLDS != fold)?;
        let model = Model::open(Cow::from(fit(members, &rest, &none, &[])?)).map_err(cause)?;
        for &j in all.iter().filter(|j| !rest.contains(j)) {
            members.read(j, &mut sample);
            model.residuals(&sample, residuals.column_mut(j)).map_err(cause)?;
        }
    }
    let scores = Scores { members, held: &all, residuals: &residuals, offsets: &[] };
    fit(members, &all, &Calibration { typicalities: scores.typicalities()?, ..none }, legend)
}

/// The file of a model of some members.
fn fit(
    members: &Members,
    some: &[usize],
    calibration: &Calibration,
    legend: &[u8],
) -> Result<Vec<u8>> {
    let points = Points::new(members, Scale::Standardized, some)?;
    let (gram, spread) =
        (points.gram(some)?.part(0..some.len(), 0..some.len())?, 2.0 * points.varying);
    let means = means(members, some, gram.view())?;

    // Inner products become kernel values: first of the landmarks with each sample, and then with
    // each other.
    let mut across = Plain.product(means.view().t(), gram.view())?;
    let mut among = Plain.product(across.view(), means.view())?;
    let (count, kernel) = (among.shape()[0], Kernel { degree: None, width: WIDTH, spread });
    let mut squares = Plain.zeros(count, 1)?;
    squares.iter_mut().zip(0..).for_each(|(square, j)| *square = among.view().at(j, j));
    let apply = |values: &mut [f64], own| kernel.apply(values, &squares, own);
    (0..some.len()).for_each(|j| apply(across.column_mut(j), gram.view().at(j, j)));
    (0..count).for_each(|j| apply(among.column_mut(j), squares[j]));
    drop(gram);

    let bases = whitening(among.view(), NOISE)?;
    let mapped = Plain.product(bases.view().t(), across.view())?;
    let scatter = Plain.product(mapped.view(), mapped.view().t())?;
    let Ridges { rho, omega } = Ridges::new(WEIGHTS, 1.0);
    let inverse = Plain.inverse(scatter, omega * rho)?.ok_or(SINGULAR)?;
    let mut filters = Plain.product(bases.view(), inverse.view())?;
    scale(&mut filters, -omega * rho);
    add_multiple(&mut filters, 1.0, &bases);

    let mut file = File::new(&Contents {
        points: &points,
        weights: WEIGHTS,
        offset: 0.0,
        offsets: &[],
        codes: bases.shape()[1],
        landmarks: count,
        calibration,
        legend,
    })?;
    let mut put = |name, mut values: Matrix, unit: f64| {
        scale(&mut values, unit.recip());
        file.put(name, 0, &values);
    };
    let norms = [&filters, &bases].map(|rows| libm::sqrt(dot(rows, rows)));
    put(Name::Filters, filters, norms[0]);
    put(Name::Bases, bases, norms[1]);
    put(Name::Landmarks, points.combined(some, means.view())?, libm::sqrt(spread));
    file.put(Name::Norms, 0, &norms);
    Ok(file.finish())
}

/// The weight of each of some members in each landmark, as a column for each landmark.
fn means(members: &Members, some: &[usize], gram: View) -> Result<Matrix> {
    // The mean of a sample's copies would be that sample, so they count once.
    let group = |i: usize| members.all[some[i]].group;
    let mut distinct =
        members.those(&|i, _| i < some.len() && (i == 0 || group(i) != group(i - 1)))?;
    let count = distinct.len() / SAMPLES_PER_LANDMARK;
    let mut means = Plain.zeros(some.len(), count)?;
    halve(gram, &mut distinct, [0, count], &mut means);
    Ok(means)
}

/// Shares the points `part` among `count` landmarks from `first` on, by halving them across their
/// widest direction. That is taken to be the line between two points that are far apart.
fn halve(gram: View, part: &mut [usize], [first, count]: [usize; 2], means: &mut Matrix) {
    if count == 1 {
        let (weights, share) = (means.column_mut(first), (part.len() as f64).recip());
        return part.iter().for_each(|&i| weights[i] = share);
    }
    let farthest = |from: usize| {
        let distance = |i| gram.at(i, i) - 2.0 * gram.at(i, from);
        part.iter().fold(from, |far, &i| if distance(i) > distance(far) { i } else { far })
    };
    let start = farthest(part[0]);
    let end = farthest(start);
    let along = |i| gram.at(i, end) - gram.at(i, start);
    for sorted in 1..part.len() {
        for i in (0..sorted).rev() {
            if along(part[i]) > along(part[i + 1]) {
                part.swap(i, i + 1);
            }
        }
    }
    let (near, far) = part.split_at_mut(part.len() * (count / 2) / count);
    halve(gram, near, [first, count / 2], means);
    halve(gram, far, [first + count / 2, count - count / 2], means);
}
