//! The loop that both solvers run in: stopping rules and the record of convergence.

use super::{codes::Codes, problem::Problem};
use crate::error::{Error, Result};
use crate::model::{Report, Stop};
use crate::{job::Job, linalg::Matrix, settings::Settings};

/// Atoms and codes, in a class's own coordinates.
pub struct Solution {
    pub d: Matrix,
    pub codes: Codes,
    /// D is `basis` · `root`, and the basis is orthonormal. So RᵀR = DᵀD.
    pub basis: Matrix,
    pub root: Matrix,
    pub lower_bound: Option<f64>,
}

/// The state of a solver after some rounds.
pub trait Iterate: Sized {
    fn energy(&self) -> f64;
    fn next(&self, problem: &Problem, job: Job) -> Result<Self>;
    /// ‖ΔP‖², ‖ΔD‖² and ‖ΔA‖² since `earlier`.
    fn squared_changes_since(
        &self,
        earlier: &Self,
        problem: &Problem,
        job: Job,
    ) -> Result<[f64; 3]>;
    fn finish(self, problem: &Problem, job: Job) -> Result<Solution>;
}

/// How one class converged.
pub struct Trace {
    /// For each round, the energy and what `squared_changes_since` gave.
    rounds: Vec<(f64, [f64; 3])>,
    stop: Option<Stop>,
    lower_bound: Option<f64>,
}

impl Trace {
    /// For a class whose samples are all zero.
    pub fn empty() -> Self {
        Self { rounds: vec![(0.0, [0.0; 3])], stop: None, lower_bound: Some(0.0) }
    }
}

/// How a solver is run on one of `classes` problems.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub settings: &'a Settings,
    pub classes: usize,
    /// Whether anyone will read the history of changes, which is a fair part of a round's work.
    pub reported: bool,
}

/// Runs a solver until a stopping rule holds.
pub fn descend(
    mut state: impl Iterate,
    problem: &Problem,
    Rules { settings, classes, reported }: Rules,
    job: Job,
) -> Result<(Solution, Trace)> {
    // If every class is within this, the sum over all of them is within the tolerance.
    let settled = settings.change_tolerance / (3.0 * classes as f64).sqrt();
    let (mut rounds, mut before, mut stop) = (Vec::new(), state.energy(), Stop::RoundLimit);
    while stop == Stop::RoundLimit && rounds.len() < settings.max_iterations {
        job.poll()?;
        let next = state.next(problem, job)?;
        let wanted = reported || settled > 0.0;
        let change =
            if wanted { next.squared_changes_since(&state, problem, job)? } else { [0.0; 3] };
        // Near the minimum, rounding changes the last digits of the energy. That does not count as
        // a rise.
        let jitter =
            (0.0..=256.0 * f64::EPSILON * problem.total).contains(&(next.energy() - before));
        let energy = if jitter { before } else { next.energy() };

        if settings.tolerance > 0.0 && before - energy <= settings.tolerance * energy {
            stop = Stop::Energy;
        } else if settled > 0.0 && change.map(f64::sqrt).iter().sum::<f64>() <= settled {
            stop = Stop::Change;
        }
        rounds.push((energy, change));
        (state, before) = (next, energy);
    }
    let solution = state.finish(problem, job)?;
    let trace = Trace { rounds, stop: Some(stop), lower_bound: solution.lower_bound };
    Ok((solution, trace))
}

/// The report for the whole model. A class that stopped early keeps its last energy in later
/// rounds.
pub fn report(traces: &[Trace]) -> Result<Report> {
    let mut report = Report {
        stop: traces.iter().filter_map(|trace| trace.stop).max().unwrap_or(Stop::Energy),
        ..Report::default()
    };
    for round in 0..traces.iter().map(|trace| trace.rounds.len()).max().unwrap_or(0) {
        report.energy.push(
            traces.iter().map(|trace| trace.rounds[round.min(trace.rounds.len() - 1)].0).sum(),
        );
        let size = |part: usize| {
            traces
                .iter()
                .filter_map(|trace| trace.rounds.get(round))
                .map(|round| round.1[part])
                .sum::<f64>()
                .sqrt()
        };
        report.change.push((0..3).map(size).sum());
    }
    if !report.energy.iter().chain(&report.change).all(|value| value.is_finite()) {
        return Err(Error::overflow());
    }
    let bound: Option<f64> = traces.iter().map(|trace| trace.lower_bound).sum();
    let gap = |(bound, &energy): (f64, &f64)| {
        if energy > 0.0 { (1.0 - bound / energy).max(0.0) } else { 0.0 }
    };
    report.gap = bound.zip(report.energy.last()).map(gap);
    Ok(report)
}
