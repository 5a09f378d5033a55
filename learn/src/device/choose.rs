//! Choosing a linear model's scaling, ridges and offset by Brier score, and calibrating it.

use super::held_out::Held;
use super::members::Members;
use super::memory::{Result, push, with_room};
use super::plain::{Matrix, Plain};
use super::points::{Points, Scale};
use super::scores::{Calibration, Scores};
use crate::algebra::Algebra;
use crate::class::Ridges;

/// The paper's τ. The closed form hardly depends on it, but for its ratio to λ.
pub const TAU: f64 = 0.05;
/// The scalings that libdpl's plain training starts from. A large bias takes the model towards a
/// linear rule.
const SCALES: [Scale; 3] = [Scale::Biased(1.0), Scale::Biased(4.0), Scale::UnitLength];
/// γ/λ and λ/τ. The first of each list here wins a tie, as when no sample can be held out.
const RHOS: [f64; 6] = [1.0, 10.0, 0.1, 1e-2, 1e-3, 1e-4];
const RATIOS: [f64; 3] = [0.1, 1.0, 0.01];
/// o of (24). A class explains about n / (n + c) of its own new samples, which grows by at most a
/// quarter for each factor of e in its size n.
const OFFSETS: [f64; 6] = [0.25, 0.125, 0.0625, 0.03125, 0.015625, 0.0078125];
/// The times that the scaling is measured again for the calibration.
const FOLDS: usize = 5;

#[derive(Clone, Copy)]
pub struct Settings {
    pub scale: Scale,
    /// τ, λ and γ
    pub weights: [f64; 3],
    pub offset: f64,
}

pub struct Choice {
    pub settings: Settings,
    pub calibration: Calibration,
}

impl Settings {
    fn new(scale: Scale, rho: f64, ratio: f64) -> Self {
        Self { scale, weights: [TAU, TAU * ratio, TAU * ratio * rho], offset: 0.0 }
    }

    pub fn ridges(&self) -> Ridges {
        Ridges::new(self.weights, 1.0)
    }
}

/// Each class's offset (24), or none if they would all be 0.
pub fn class_offsets(members: &Members, offset: f64) -> Result<Matrix> {
    let sizes = members.classes.iter().map(|own| own.len());
    let smallest = sizes.clone().fold(usize::MAX, usize::min);
    let needed = offset > 0.0 && sizes.clone().any(|size| size > smallest);
    let mut offsets = Plain.zeros(members.classes.len(), usize::from(needed))?;
    for (out, size) in offsets.iter_mut().zip(sizes) {
        *out = offset * libm::log(size as f64 / smallest as f64);
    }
    Ok(offsets)
}

pub fn choose(members: &Members) -> Result<Choice> {
    let all = members.those(&|_, _| true)?;
    let (settings, temperature) = search(members, &all)?;
    let typicalities = typicalities(members, &all, &settings)?;
    Ok(Choice { settings, calibration: Calibration { temperature, typicalities } })
}

/// The best settings, and their temperature. Holding out one of five samples would leave its class
/// a fifth short of the others, and bias both. So one group of every class is held out together.
#[inline(never)]
fn search(members: &Members, all: &[usize]) -> Result<(Settings, f64)> {
    let (mut order, group) = (with_room(all.len())?, |j: usize| members.all[j].group);
    for &rank in all {
        for &j in all {
            if group(j) == rank && members.can_be_held(j) {
                push(&mut order, j);
            }
        }
    }
    let held = Held { members, order: &order, together: &|a, b| group(a) == group(b) };
    let brier = |residuals: &Matrix, offsets: &[f64]| {
        Scores { members, held: &order, residuals, offsets }.brier()
    };

    let mut residuals = Plain.zeros(members.classes.len(), all.len())?;
    let mut kept = Plain.zeros(members.classes.len(), all.len())?;
    let (mut best, mut least) = (Settings::new(SCALES[0], RHOS[0], RATIOS[0]), f64::INFINITY);
    for &scale in &SCALES {
        let gram = Points::new(members, scale, all)?.gram(all)?;
        for &rho in &RHOS {
            let w = gram.copy()?.inverse(Settings::new(scale, rho, 1.0).ridges().rho)?;
            for &ratio in &RATIOS {
                let settings = Settings::new(scale, rho, ratio);
                held.residuals(all, [&gram, &w], settings.ridges(), &mut residuals)?;
                let score = brier(&residuals, &[])?;
                if score < least {
                    (best, least) = (settings, score);
                    kept.copy_from_slice(&residuals);
                }
            }
        }
    }
    for &offset in &OFFSETS {
        let offsets = class_offsets(members, offset)?;
        let score = if offsets.is_empty() { least } else { brier(&kept, &offsets)? };
        if score < least {
            (best.offset, least) = (offset, score);
        }
    }
    let offsets = &class_offsets(members, best.offset)?;
    Ok((best, Scores { members, held: &order, residuals: &kept, offsets }.temperature()?))
}

/// Here each group is held out alone, as the final model lacks only the sample that it is asked
/// about. A sample looks more ordinary under a scaling that was measured on it, so each is judged
/// under a scaling that was not.
#[inline(never)]
fn typicalities(members: &Members, all: &[usize], settings: &Settings) -> Result<Matrix> {
    let mut residuals = Plain.zeros(members.classes.len(), all.len())?;
    let folds = if settings.scale == Scale::UnitLength { 1 } else { FOLDS };
    let place = |j: usize| (members.all[j].class, members.all[j].group);
    for fold in 0..folds {
        let is_held = |j| members.can_be_held(j) && (place(j).0 + place(j).1) % folds == fold;
        let (order, rest) =
            (members.those(&|j, _| is_held(j))?, members.those(&|j, _| !is_held(j))?);
        let gram = Points::new(members, settings.scale, &rest)?.gram(all)?;
        let w = gram.copy()?.inverse(settings.ridges().rho)?;
        let held = Held { members, order: &order, together: &|a, b| place(a) == place(b) };
        held.residuals(all, [&gram, &w], settings.ridges(), &mut residuals)?;
    }
    let held = &members.those(&|j, _| members.can_be_held(j))?;
    let offsets = &class_offsets(members, settings.offset)?;
    Scores { members, held, residuals: &residuals, offsets }.typicalities()
}
