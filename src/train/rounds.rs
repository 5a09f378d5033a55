//! The loop that both solvers run in: stopping rules and the record of convergence.

use super::frame::Frame;
use super::{Problem, optimal::Optimal, paper::Paper};
use crate::job::Job;
use crate::linalg::{Matrix, zeros};
use crate::{Error, Report, Result, Settings, Solver, Stop};

/// Atoms and codes, in a class's own coordinates.
pub struct Solution {
    pub d: Matrix,
    pub a: Matrix,
}

/// A point on a solver's way down.
pub trait Iterate: Sized {
    fn energy(&self) -> f64;
    fn next(&self, problem: &Problem, job: Job) -> Result<Self>;
    /// ΔD and ΔA since `earlier`.
    fn since(&self, earlier: &Self) -> Result<Solution>;
    fn into_solution(self) -> Result<Solution>;
}

/// How one class converged.
pub struct Trace {
    /// For each round, the energy and [‖ΔP‖², ‖ΔD‖², ‖ΔA‖²].
    rounds: Vec<(f64, [f64; 3])>,
    stop: Option<Stop>,
    lower_bound: Option<f64>,
}

/// Solves one of `classes` problems. Without a frame, only the energy is watched.
pub fn solve(
    problem: &Problem,
    frame: Option<&Frame>,
    settings: &Settings,
    classes: usize,
    job: Job,
) -> Result<(Solution, Trace)> {
    if problem.rank() == 0 {
        let nothing = Solution { d: zeros(problem.t.nrows(), 0)?, a: zeros(0, 0)? };
        return Ok((
            nothing,
            Trace { rounds: vec![(0.0, [0.0; 3])], stop: None, lower_bound: Some(0.0) },
        ));
    }
    // If every class is within this, the sum over all of them is within the tolerance.
    let settled = settings.change_tolerance / (3.0 * classes as f64).sqrt();
    let rules = (settings, settled);
    match settings.solver {
        Solver::Paper => {
            descend(Paper::start(problem, frame, settings, job)?, problem, frame, rules, job)
        }
        Solver::Optimal => {
            let start = Optimal::start(problem, frame, settings.atoms, job)?;
            let (solution, mut trace) = descend(start, problem, frame, rules, job)?;
            if frame.is_some() && settings.atoms >= problem.rank() {
                let residual = Optimal::full_rank_residual(problem, &solution)?;
                trace.lower_bound = Some(problem.lower_bound(&residual, settings.atoms)?);
            }
            Ok((solution, trace))
        }
    }
}

fn descend(
    mut state: impl Iterate,
    problem: &Problem,
    frame: Option<&Frame>,
    (settings, settled): (&Settings, f64),
    job: Job,
) -> Result<(Solution, Trace)> {
    let (mut rounds, mut before, mut stop) = (Vec::new(), state.energy(), Stop::RoundLimit);
    while stop == Stop::RoundLimit && rounds.len() < settings.max_iterations {
        job.poll()?;
        let next = state.next(problem, job)?;
        let mut change = [0.0; 3];
        if let Some(frame) = frame {
            let Solution { d, a } = next.since(&state)?;
            change = [frame.analysis_size(problem, &a)?, d.norm_squared(), a.norm_squared()];
        }
        // At the bottom the energy jitters in its last digits. That is not a rise.
        let jitter =
            (0.0..=256.0 * f64::EPSILON * problem.total).contains(&(next.energy() - before));
        let energy = if jitter { before } else { next.energy() };

        if settings.tolerance > 0.0 && before - energy <= settings.tolerance * energy {
            stop = Stop::Energy;
        } else if settled > 0.0
            && frame.is_some()
            && change.map(f64::sqrt).iter().sum::<f64>() <= settled
        {
            stop = Stop::Change;
        }
        rounds.push((energy, change));
        (state, before) = (next, energy);
    }
    Ok((state.into_solution()?, Trace { rounds, stop: Some(stop), lower_bound: None }))
}

/// Adds up the classes. One that has stopped keeps its energy and changes no more.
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
