//! The settings that are left to choose under one kernel, as a lattice, and a walk through it.

use super::grid::{Grid, without_rounding_noise};
use crate::data::Scaling;
use crate::error::Result;
use crate::model::Candidate;
use crate::settings::{Bias, Kernel, Mapping};

/// A geometric sequence of values for one setting. Position 0 is the middle of the values that
/// are ever useful, and the range ends where further steps change nothing but rounding.
struct Ladder {
    start: f64,
    factor: f64,
    range: (i32, i32),
}

/// The kernel's width.
const WIDTHS: Ladder = Ladder { start: 2.0, factor: 4.0, range: (-5, 5) };
/// The bias, relative to the samples' length. Like a wide kernel, a large bias takes the model
/// towards a linear rule.
const BIASES: Ladder = Ladder { start: 1.0, factor: 4.0, range: (-1, 2) };
/// γ/τ, relative to a sample's weighted variance in the space that the dictionaries act on.
const RIDGES: Ladder = Ladder { start: 0.1, factor: 10.0, range: (-8, 4) };
/// λ/τ
const RATIOS: Ladder = Ladder { start: 0.1, factor: 10.0, range: (-3, 2) };

/// One scaling.
pub struct Family {
    pub map: Mapping,
    /// Its standardiser, and as its bias the samples' root mean square length.
    pub measured: Scaling,
}

/// A candidate, as its family and its positions on the ladders.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub family: usize,
    /// On `WIDTHS`, or for a linear model on `BIASES`.
    pub reach: i32,
    ridge: i32,
    ratio: i32,
}

/// Each ladder in turn, as changes of reach, ridge and ratio. The first step keeps γ/λ, which
/// saves the closed form an inverse.
const STEPS: [[i32; 3]; 4] = [[0, 1, 1], [0, 1, 0], [0, 0, 1], [1, 0, 0]];

pub struct Space<'a> {
    pub grid: &'a Grid,
    pub families: Vec<Family>,
    /// The caller's sizes.
    pub base: Candidate,
    /// A sample's mean weight, times any factor by which γ is to grow with the data.
    pub weight: f64,
}

impl Place {
    /// Whether the two have the same scaling, and differ by one step on one ladder.
    pub fn is_beside(self, other: Self) -> bool {
        let steps = [self.reach - other.reach, self.ridge - other.ridge, self.ratio - other.ratio];
        self.family == other.family && steps.iter().map(|step| step.abs()).sum::<i32>() == 1
    }
}

impl Ladder {
    /// The value at a position. If the caller gave values, their median is the only one.
    fn value(&self, given: &[f64], unit: f64, at: i32) -> Option<f64> {
        match given.get(given.len() / 2) {
            Some(&value) => (at == 0).then_some(value),
            None => (self.range.0..=self.range.1)
                .contains(&at)
                .then(|| without_rounding_noise(unit * self.start * self.factor.powi(at))),
        }
    }
}

impl Space<'_> {
    /// Where walks may begin: at each scaling, and for standardised samples also at a large bias,
    /// which is too unlike a small one to be reached in single steps.
    pub fn starts(&self) -> Vec<Place> {
        let starts = self.families.iter().enumerate().flat_map(|(family, Family { map, .. })| {
            let far = map.standardize() && map.kernel() == Kernel::Linear;
            (0..=i32::from(far)).map(move |reach| Place { family, reach, ..Place::default() })
        });
        starts.filter(|&place| self.candidate(place).is_some()).collect()
    }

    /// The candidate at a place, unless that is beyond the end of a ladder.
    pub fn candidate(&self, Place { family, reach, ridge, ratio }: Place) -> Option<Candidate> {
        let (grid, Family { map, measured }) = (self.grid, &self.families[family]);
        let (kernel, length, tau) = (map.kernel(), measured.bias, grid.tau[grid.tau.len() / 2]);
        let bias = match map.bias() {
            Bias::Value(value) => value,
            Bias::Auto => without_rounding_noise(length),
            Bias::None => 0.0,
        };
        let (bias, width) = match kernel {
            Kernel::Linear if bias > 0.0 && grid.bias.is_empty() => {
                (BIASES.value(&[], length, reach)?, None)
            }
            Kernel::Linear => (reach == 0).then_some((bias, None))?,
            _ => (bias, Some(WIDTHS.value(&grid.width, 1.0, reach)?)),
        };
        // A bias or a wide kernel is a constant part of every sample, which leaves less to vary.
        let variance = match width {
            Some(width) => (1.0 + width).recip(),
            None if map.normalize() => (1.0 + (bias / length).powi(2)).recip(),
            None => length * length,
        };
        let lambda = RATIOS.value(&grid.lambda, tau, ratio)?;
        let gamma = RIDGES.value(&grid.gamma, tau * self.weight * variance, ridge)?;
        Some(Candidate {
            standardize: map.standardize(),
            kernel,
            bias,
            width,
            tau,
            lambda,
            gamma,
            ..self.base
        })
    }

    /// Goes up or down each ladder in turn for as long as that is `better`, and then tries the other
    /// starts with the same λ and γ. It repeats that until nothing is better.
    pub fn walk(
        &self,
        mut at: Place,
        mut better: impl FnMut(Place, Place) -> Result<bool>,
    ) -> Result<Place> {
        let (mut seen, starts) = (vec![at], self.starts());
        let mut go = |at: &mut Place, next: Place| {
            let fresh = !seen.contains(&next) && self.candidate(next).is_some();
            seen.push(next);
            let moved = fresh && better(next, *at)?;
            *at = if moved { next } else { *at };
            Ok::<_, crate::Error>(moved)
        };
        loop {
            let before = at;
            for (step, sign) in STEPS.iter().flat_map(|step| [(step, -1), (step, 1)]) {
                let [reach, ridge, ratio] = step.map(|change| sign * change);
                let next = |at: Place| Place {
                    reach: at.reach + reach,
                    ridge: at.ridge + ridge,
                    ratio: at.ratio + ratio,
                    ..at
                };
                while let from = at
                    && go(&mut at, next(from))?
                {}
            }
            for start in &starts {
                // A width means the same under every scaling, so it is kept.
                let linear = self.families[at.family].map.kernel() == Kernel::Linear;
                let next = Place {
                    family: start.family,
                    reach: if linear { start.reach } else { at.reach },
                    ..at
                };
                go(&mut at, next)?;
            }
            if at == before {
                return Ok(at);
            }
        }
    }
}
