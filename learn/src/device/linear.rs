//! The closed form (30) as a small linear model, in 16 bits.
//!
//! A class rebuilds a sample y as X_k S Xᵀy. With an orthonormal basis Q = X_k B of its span, that
//! is Q G y, where Gᵀ = X SᵀΓ_kk B.

use super::choose::{Choice, class_offsets};
use super::file::{Contents, File, Name};
use super::held_out::class;
use super::members::Members;
use super::memory::{Result, SINGULAR, push, with_room};
use super::plain::{Matrix, Plain, dot, scale, whitening};
use super::points::Points;
use crate::algebra::{Algebra, Dense, View};
use alloc::vec::Vec;

/// A direction that holds less than this of a class's scatter is noise. Each point adds 1 to that.
const NOISE: f64 = 1e-9;
const LARGEST: f64 = i16::MAX as f64;

#[inline(never)]
pub fn file(members: &Members, choice: &Choice, legend: &[u8]) -> Result<Vec<u8>> {
    let (all, Choice { settings, calibration }) = (members.those(&|_, _| true)?, choice);
    let (points, classes) = (Points::new(members, settings.scale, &all)?, &members.classes);
    let codes = (0..classes.len()).map(|k| members.groups(k)).fold(1, usize::max);
    let codes = codes.min(points.dimension());
    // The file is allocated before the matrices, so that freeing those leaves no hole in a small heap.
    let mut file = File::new(&Contents {
        points: &points,
        weights: settings.weights,
        offset: settings.offset,
        offsets: &class_offsets(members, settings.offset)?,
        codes,
        landmarks: 0,
        calibration,
        legend,
    })?;
    // (29): rounding moves no entry of Q by as much as a step, which is at most 1 / LARGEST.
    let lost = libm::sqrt(codes as f64 * points.dimension() as f64) / LARGEST;
    file.put(Name::Allowance, 0, &[1.001 + lost]);
    let direction = direction(&points, &all)?;
    file.put(Name::Direction, 0, &direction);

    // Row j of a class's G or Qᵀ is X times column j of `weights`. Only one is held at a time.
    let mut round = |name: Name, k: usize, some: &[usize], weights: View| -> Result<()> {
        for code in 0..codes.min(weights.columns()) {
            let mut row = points.combined(some, weights.part(0..some.len(), code..code + 1))?;
            let largest = row.iter().fold(1e-30, |largest, value| value.abs().max(largest));
            let (step, at) = (f64::from((largest / LARGEST) as f32), k * codes + code);
            let among_both = at + if name == Name::Bases { classes.len() * codes } else { 0 };
            file.put(Name::Scales, among_both, &[step]);
            file.put(Name::Offsets, among_both, &[dot(&row, &direction)]);
            scale(&mut row, step.recip());
            file.put(name, at * row.len(), &row);
        }
        Ok(())
    };
    // W takes the place of Γ, so Γ_kk B is kept for each class.
    let (gram, mut images) = (points.gram(&all)?, with_room(classes.len())?);
    for (k, own) in classes.iter().enumerate() {
        let inner = gram.part(own.clone(), own.clone())?;
        let basis = whitening(inner.view(), NOISE)?;
        round(Name::Bases, k, &all[own.clone()], basis.view())?;
        push(&mut images, Plain.product(inner.view(), basis.view())?);
    }
    let w = gram.inverse(settings.ridges().rho)?;
    for (k, (own, image)) in classes.iter().zip(&images).enumerate() {
        let rows = w.part(own.clone(), 0..all.len())?;
        let s = class(&rows, own, settings.ridges()).inverse_rows(Plain)?.ok_or(SINGULAR)?;
        let weights = Plain.product(s.view().t(), image.view())?;
        drop((rows, s));
        round(Name::Filters, k, &all, weights.view())?;
    }
    Ok(file.finish())
}

/// u of (28): the direction of the points' mean, as single precision holds it.
fn direction(points: &Points, all: &[usize]) -> Result<Matrix> {
    let mut ones = Plain.zeros(all.len(), 1)?;
    ones.fill(1.0);
    let mut sum = points.combined(all, ones.view())?;
    let length = libm::sqrt(dot(&sum, &sum)).max(1e-100);
    sum.iter_mut().for_each(|value| *value = f64::from((*value / length) as f32));
    Ok(sum)
}
