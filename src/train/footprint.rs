//! Estimates of training's memory, in f64 values: (shared, for each thread).

use crate::data::Class;
use crate::linalg::PANEL;
use crate::model::Dictionaries;
use crate::{Bias, Kernel, Options, Solver, Statistics};

/// Training on classes of `counts` samples, which have yet to be read.
pub fn of_batch(counts: &[usize], n_features: usize, options: &Options) -> (f64, f64) {
    let total: usize = counts.iter().sum();
    let (dimension, map) = if options.kernel.unwrap_or_default() == Kernel::Linear {
        (n_features + usize::from(options.bias.unwrap_or_default() != Bias::None), 0.0)
    } else {
        let drawn = if options.landmark_samples.is_some() { usize::MAX } else { total };
        let landmarks = options.most_landmarks().min(drawn);
        (landmarks, landmarks as f64 * (landmarks as f64 + 2.0 * n_features as f64))
    };
    let (shared, per_thread) = of_solving(counts, dimension, options);
    let reading = Statistics::reading_footprint(counts.iter().copied(), dimension);
    (map + reading + shared, per_thread + PANEL.min(total) as f64 * n_features as f64)
}

/// Training on statistics that are already held.
pub fn of_solving(counts: &[usize], dimension: usize, options: &Options) -> (f64, f64) {
    let rank = counts.iter().max().map_or(0, |&count| count.min(dimension));
    let atoms = options.settings(rank).atoms;
    let (p, r, m) = (dimension as f64, rank as f64, atoms as f64);
    let sum = |each: &dyn Fn(usize) -> f64| counts.iter().map(|&count| each(count)).sum::<f64>();

    let pooled = sum(&|n| if n <= dimension { n as f64 } else { 0.0 });
    let side = sum(&|n| n as f64).min(p);
    let system = pooled * p + side * side * if side < p || rank == dimension { 2.0 } else { 1.0 };
    let spans =
        sum(&|n| (n.min(dimension) as f64).powi(2) * if n <= dimension { 2.0 } else { 1.0 });
    let balanced = if options.balanced { sum(&|n| Class::footprint(n, dimension)) } else { 0.0 };
    let admm = if options.solver == Solver::Paper { 3.0 * m * m } else { 0.0 };
    (
        system + spans + balanced + Dictionaries::footprint(dimension, counts.len(), atoms),
        8.0 * r * r + 10.0 * r * m + 2.0 * p * m + admm,
    )
}
