//! Rows in time order, such as the readings of a sensor or the frames of a noisy video.
//!
//! A row that is held out while its neighbours train is far easier than a future row will be. So
//! where a class's consecutive rows are clearly more alike than its random pairs, and that would
//! flatter a score, runs of consecutive rows become groups.

use super::members::Members;
use crate::data::Samples;
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, Dense, gram};

/// The most rows of a class, rows in all, and features that likeness is measured on.
const MEASURED: [usize; 3] = [500, 4000, 256];
/// A class is cut into at least this many runs, so that holding one out leaves most of it.
const FEWEST_RUNS: usize = 4;
/// The least correlation between consecutive rows that matters, and the number of standard errors
/// by which it must stand out. Shuffled rows reach that less than once in 30,000 times.
const ALIKE: (f64, f64) = (0.1, 4.0);
/// The fraction of rows that must look like strangers without their neighbours, of which 5% do in
/// any case: if runs can be three half-lives long, and if they cannot.
const ISOLATED_FRACTION: (f64, f64) = (0.2, 0.8);
/// A run is this many times as long as it takes the correlation to halve, so that most of its rows
/// are far from both its ends.
const HALF_LIVES: usize = 8;

/// Merges the members' groups into runs if the rows are in time order, and returns the number of
/// members in an average run.
pub fn group_runs(x: &Samples, members: &mut Members, job: Job) -> Result<Option<usize>> {
    // Near copies are held out together already, so one of each group stands for them.
    let in_order = |k: usize| {
        let mut groups = Vec::from_iter(members.of_class(k).iter().map(|member| member.group));
        groups.sort_unstable();
        groups.dedup();
        groups
    };
    let classes = Vec::from_iter((0..members.classes.len()).map(in_order));
    let (mut series, mut left) = (Vec::new(), MEASURED[1]);
    for rows in classes.iter().filter(|rows| rows.len() >= 2 * FEWEST_RUNS) {
        let rows = &rows[..rows.len().min(MEASURED[0])];
        series.push(standardized(x, rows, job)?);
        let Some(rest) = left.checked_sub(rows.len()) else { break };
        left = rest;
    }
    let Some(half_life) = half_life(&series) else { return Ok(None) };
    // Runs that are short beside the likeness remove whole regions of a class, and understate its
    // score. That is the lesser evil only if nearly all rows depend on their neighbours.
    let rows = series.iter().map(|class| class.rows).sum::<usize>() / series.len();
    let long_runs = rows >= 3 * FEWEST_RUNS * half_life;
    if isolated_fraction(&series, half_life, job)?
        < if long_runs { ISOLATED_FRACTION.0 } else { ISOLATED_FRACTION.1 }
    {
        return Ok(None);
    }

    let mut runs = 0;
    for (own, groups) in members.classes.iter().zip(&classes) {
        let starts = starts(x, groups, half_life, job)?;
        for member in &mut members.all[own.clone()] {
            member.group = starts[starts.partition_point(|&start| start <= member.group) - 1];
        }
        runs += starts.len();
    }
    Ok(Some((members.all.len() + runs / 2) / runs))
}

/// The first row of each run of one class. Runs are of about equal length, but each is moved to
/// start where the rows change most, which is where one clip or recording follows another.
fn starts(x: &Samples, rows: &[usize], half_life: usize, job: Job) -> Result<Vec<usize>> {
    let count = (rows.len() / (HALF_LIVES * half_life)).max(FEWEST_RUNS).min(rows.len());
    let (slack, width) = ((rows.len() / count).saturating_sub(1) / 2, half_life.div_ceil(2));
    let start = |run: usize| {
        let even = run * rows.len() / count;
        if run == 0 || slack == 0 {
            return Ok(rows[even]);
        }
        job.poll()?;
        let (from, to) = (even.saturating_sub(slack + width), rows.len().min(even + slack + width));
        let near = standardized(x, &rows[from..to], job)?;
        let change = |at: usize| {
            let (before, after) = (at.saturating_sub(width)..at, at..near.rows.min(at + width));
            let mean = |own: &[f64]| own.iter().sum::<f64>() / own.len() as f64;
            let step =
                |own: &[f64]| (mean(&own[before.clone()]) - mean(&own[after.clone()])).powi(2);
            near.chunks(near.rows).map(step).sum::<f64>()
        };
        let places = (even - slack..=even + slack).map(|at| (change(at - from), at));
        Ok(rows[places.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(even, |best| best.1)])
    };
    (0..count).map(start).collect()
}

/// Some of the features that vary among these rows, each with a variance of 1, as columns.
fn standardized(x: &Samples, rows: &[usize], job: Job) -> Result<Block> {
    let (p, n) = (x.n_features(), rows.len());
    let (step, mut row) = (p.div_ceil(MEASURED[2]), Block::zeros(p, 1, job)?);
    let mut all = Block::zeros(n, p.div_ceil(step), job)?;
    for (at, &i) in rows.iter().enumerate() {
        x.gather(&[i], &mut row, p);
        all[at..]
            .iter_mut()
            .step_by(n)
            .zip(row.iter().step_by(step))
            .for_each(|(out, x)| *out = *x);
    }
    let mut varying = Vec::new();
    for (j, feature) in all.chunks_mut(n).enumerate() {
        let known = feature.iter().filter(|value| !value.is_nan());
        let (count, first) =
            (known.clone().count() as f64, known.clone().next().map_or(0.0, |x| *x));
        let mean: f64 = known.map(|value| (0.5 * value - 0.5 * first) / count).sum();
        for value in feature.iter_mut() {
            // A gap lies at the mean.
            *value =
                if value.is_nan() { 0.0 } else { 0.5 * (0.5 * *value - 0.5 * first) - 0.5 * mean };
        }
        let spread = dpl_eval::scaling::tame(feature).1 / (n as f64 - 1.0).sqrt();
        if spread > 0.0 {
            feature.iter_mut().for_each(|value| *value /= spread);
            varying.push(j);
        }
    }
    Block::picked(all.v(), &varying, job)
}

/// The number of rows after which the correlation has halved, if consecutive rows are alike.
///
/// Rows that were sorted by a feature are alike too, but stay so through most of their class. No
/// run could be long enough for that, so it does not count.
fn half_life(series: &[Block]) -> Option<usize> {
    let correlation = |lag: usize| {
        let (mut apart, mut pairs) = (0.0, 0);
        for class in
            series.iter().filter(|class| class.columns > 0 && class.rows >= FEWEST_RUNS * lag)
        {
            let squares = |own: &[f64]| {
                own.iter().zip(&own[lag..]).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
            };
            apart += class.chunks(class.rows).map(squares).sum::<f64>() / class.columns as f64;
            pairs += class.rows - lag;
        }
        (pairs > 0).then(|| (1.0 - 0.5 * apart / pairs as f64, pairs as f64))
    };
    let (first, _) =
        correlation(1).filter(|&(first, pairs)| first > ALIKE.0.max(ALIKE.1 / pairs.sqrt()))?;
    let lags = std::iter::successors(Some(2), |lag| Some(lag + lag / 2));
    let mut later = lags.map_while(|lag| Some((lag, correlation(lag)?.0)));
    later.find(|&(_, later)| later < 0.5 * first).map(|(lag, _)| lag)
}

/// The fraction of rows that, without their neighbours in time, are farther from the rest of their
/// class than 95% of rows are without as many distant ones.
fn isolated_fraction(series: &[Block], half_life: usize, job: Job) -> Result<f64> {
    let (mut usual, mut alone) = (Vec::new(), Vec::new());
    for class in series.iter().filter(|class| class.columns > 0) {
        let (n, inner) = (class.rows, gram(class.t(), job)?);
        let (squares, window) = (Vec::from_iter(inner.diagonal()), (2 * half_life).min(n / 5));
        for i in 0..n {
            let apart =
                |j: usize| (squares[i] + squares[j] - 2.0 * inner.col(i)[j]) / class.columns as f64;
            let nearest = |lags: std::ops::RangeInclusive<usize>| {
                lags.flat_map(|lag| [(i + lag) % n, (i + n - lag) % n])
                    .map(apart)
                    .fold(f64::MAX, f64::min)
            };
            usual.push(nearest(1..=n / 2 - window));
            alone.push(nearest(window + 1..=n / 2));
        }
    }
    usual.sort_by(f64::total_cmp);
    let far = usual[usual.len() * 19 / 20];
    Ok(alone.iter().filter(|&&apart| apart > far).count() as f64 / alone.len() as f64)
}
