//! The members after scaling, which are made afresh whenever they are needed.

use super::members::Members;
use super::memory::Result;
use super::plain::{Matrix, Plain, Symmetric, add_multiple, dot};
use crate::algebra::{Algebra, Dense, View};
use dpl_eval::scaling::Scaling;

/// A feature that varies by less than this fraction of its size counts as constant, since so little
/// may be rounding error.
const CONSTANT: f64 = 1e-14;
/// The points that are held at a time while their inner products are found.
const TOGETHER: usize = 4;

/// A way to scale samples.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    UnitLength,
    /// Standardising, a bias of this many times the samples' usual length, and then unit length.
    Biased(f64),
    /// Standardising alone, for a kernel that measures distances.
    Standardized,
}

pub struct Points<'a> {
    pub members: &'a Members<'a>,
    /// The centre and the factor of each feature, as two columns. They are empty unless the samples
    /// are standardised.
    standard: Matrix,
    /// The number of features that vary, but at least 1. It is the mean squared length of the
    /// standardised samples.
    pub varying: f64,
    pub bias: f64,
    pub normalize: bool,
}

impl<'a> Points<'a> {
    /// Measures the scaling on the members `source`.
    pub fn new(members: &'a Members, scale: Scale, source: &[usize]) -> Result<Self> {
        let p = if scale == Scale::UnitLength { 0 } else { members.features() };
        let (mut standard, mut varying) = (Plain.zeros(p, 2)?, 0.0);
        if p > 0 {
            measure(members, source, &mut standard)?;
        }
        let (center, factor) = standard.split_at_mut(p);
        for (center, factor) in center.iter().zip(factor) {
            let varies = *factor > (CONSTANT * center.abs()).max(f64::MIN_POSITIVE);
            varying += f64::from(u8::from(varies));
            *factor = match scale {
                _ if varies => 0.5 / *factor,
                // A constant feature cannot tell classes apart, but a sample that differs in it is
                // not like those of one class. So it is scaled as if one sample had differed by as
                // much as the constant, or by 1.
                Scale::Standardized => {
                    let size = if center.abs() > 1e-290 { center.abs() } else { 1.0 };
                    libm::sqrt(source.len() as f64) / size
                }
                _ => 0.0,
            };
        }
        let varying = varying.max(1.0);
        let bias = if let Scale::Biased(times) = scale { times * libm::sqrt(varying) } else { 0.0 };
        Ok(Self { members, standard, varying, bias, normalize: scale != Scale::Standardized })
    }

    pub fn center(&self) -> &[f64] {
        self.standard.view().column(0)
    }

    pub fn factor(&self) -> &[f64] {
        self.standard.view().column(1)
    }

    /// The length of a point.
    pub fn dimension(&self) -> usize {
        self.members.features() + usize::from(self.bias > 0.0)
    }

    #[inline(never)]
    fn read(&self, j: usize, out: &mut [f64]) {
        let (center, factor, &Self { bias, normalize, .. }) = (self.center(), self.factor(), self);
        self.members.read(j, out);
        Scaling { fill: &[], center, factor, bias, normalize, origin: &[] }.apply(out);
    }

    /// The inner products of some members.
    pub fn gram(&self, some: &[usize]) -> Result<Symmetric> {
        let mut gram = Symmetric::zeros(some.len())?;
        // The last column takes each point that is not one of those held.
        let mut held = Plain.zeros(self.dimension(), TOGETHER + 1)?;
        for first in (0..some.len()).step_by(TOGETHER) {
            for (i, &member) in some.iter().enumerate().skip(first) {
                let place = TOGETHER.min(i - first);
                self.read(member, held.column_mut(place));
                for (j, out) in gram.row(i)[first..].iter_mut().enumerate().take(TOGETHER) {
                    *out = dot(held.view().column(place), held.view().column(j));
                }
            }
        }
        Ok(gram)
    }

    /// X `weights`, where the columns of X are the points of some members.
    pub fn combined(&self, some: &[usize], weights: View) -> Result<Matrix> {
        let mut sums = Plain.zeros(self.dimension(), weights.columns())?;
        let mut point = Plain.zeros(self.dimension(), 1)?;
        for (i, &member) in some.iter().enumerate() {
            self.read(member, &mut point);
            for j in 0..weights.columns() {
                add_multiple(sums.column_mut(j), weights.at(i, j), &point);
            }
        }
        Ok(sums)
    }
}

/// Writes each feature's mean, and half its standard deviation, as the two columns of `out`. Values
/// are halved, and their squares are taken relative to the largest, so that nothing overflows.
fn measure(members: &Members, source: &[usize], out: &mut Matrix) -> Result<()> {
    let p = members.features();
    let (mut sample, mut squares) = (Plain.zeros(p, 1)?, Plain.zeros(p, 1)?);
    let (center, largest) = out.split_at_mut(p);
    // Welford's running sums, which leave a constant feature exactly on its mean.
    for (seen, &j) in source.iter().enumerate() {
        members.read(j, &mut sample);
        let share = (seen as f64 + 1.0).recip();
        let sums = center.iter_mut().zip(&mut *largest).zip(&mut *squares);
        for (((center, largest), squares), value) in sums.zip(&*sample) {
            let half = 0.5 * value - 0.5 * *center;
            *center = 2.0 * (0.5 * *center + half * share);
            if seen > 0 && half != 0.0 {
                let unit = largest.max(half.abs());
                let (old, new) = (*largest / unit, half / unit);
                (*squares, *largest) = (*squares * old * old + (1.0 - share) * new * new, unit);
            }
        }
    }
    for (largest, squares) in largest.iter_mut().zip(&*squares) {
        *largest *= libm::sqrt(squares / source.len() as f64);
    }
    Ok(())
}
