//! Which settings a search tries, and which of two is simpler.

use crate::data::{Batch, Scaling};
use crate::error::{Error, Result};
use crate::settings::{Asked, Axis, Bias, Kernel, Mapping};
use crate::{job::Job, model::Candidate};
use std::cmp::Ordering;

const MAX_CANDIDATES: usize = 20_000;

// The library's own lists. Only the values marked `true` are in the coarse pass.
/// λ/τ
const LAMBDAS: [(f64, bool); 5] =
    [(0.006, false), (0.06, true), (0.3, false), (1.0, true), (6.0, false)];
/// γ/λ. Candidates with the same ratio share a factorisation.
const RATIOS: [(f64, bool); 6] =
    [(1e-6, false), (1e-4, false), (1e-3, true), (1e-2, false), (0.1, true), (1.0, false)];
const WIDTHS: [f64; 5] = [8.0, 3.0, 1.0, 0.4, 0.1];
const TAUS: [f64; 3] = [0.01, 0.05, 0.25];
const ATOMS: [usize; 4] = [5, 15, 50, 100];

pub struct Plan {
    pub coarse: Vec<Candidate>,
    pub fine: Vec<Candidate>,
}

/// The caller's grid, or else the caller's one value. `None` asks for the library's own list.
macro_rules! listed {
    ($grid:expr, $axis:ident, $fixed:expr) => {
        match $grid
            .iter()
            .find_map(|axis| if let Axis::$axis(list) = axis { Some(list) } else { None })
        {
            Some(list) => Some(list.clone()).filter(|list| !list.is_empty()),
            None => $fixed.map(|value| vec![value]),
        }
    };
}

/// The caller's values, all in the coarse pass, or else `own` times `unit`.
fn staged(asked: &Option<Vec<f64>>, own: &[(f64, bool)], unit: f64) -> Vec<(f64, bool)> {
    match asked {
        Some(values) => values.iter().map(|&value| (value, true)).collect(),
        None => own.iter().map(|&(value, coarse)| (value * unit, coarse)).collect(),
    }
}

pub fn kernels(asked: &Asked, grid: &[Axis]) -> Vec<Kernel> {
    listed!(grid, Kernel, asked.map.kernel).unwrap_or(vec![Kernel::Linear, Kernel::Rbf])
}

impl Plan {
    pub fn new(source: &Batch, asked: &Asked, grid: &[Axis], job: Job) -> Result<Self> {
        let widths = listed!(grid, Width, asked.map.width).unwrap_or(WIDTHS.into());
        let mut spaces = Vec::new();
        for bias in listed!(grid, Bias, asked.map.bias).unwrap_or(vec![Bias::None, Bias::Auto]) {
            let bias =
                Scaling::fit(&Mapping { bias: Some(bias), ..asked.map }, Some(source), job)?.bias;
            for kernel in kernels(asked, grid) {
                match kernel {
                    Kernel::Linear => spaces.push((bias, kernel, None)),
                    _ => spaces.extend(widths.iter().map(|&width| (bias, kernel, Some(width)))),
                }
            }
        }
        let all_atoms =
            listed!(grid, Atoms, Some(asked.atoms.unwrap_or(0))).unwrap_or(ATOMS.into());
        let taus = listed!(grid, Tau, Some(asked.settings(0).tau)).unwrap_or(TAUS.into());
        let (lambdas, gammas) =
            (listed!(grid, Lambda, asked.lambda), listed!(grid, Gamma, asked.gamma));
        let lens = [
            spaces.len(),
            all_atoms.len(),
            taus.len(),
            staged(&lambdas, &LAMBDAS, 1.0).len(),
            staged(&gammas, &RATIOS, 1.0).len(),
        ];
        let count = lens.into_iter().fold(1, usize::saturating_mul);
        if count > MAX_CANDIDATES {
            return Err(Error::setting(
                "the number of candidates",
                count,
                format!("at most {MAX_CANDIDATES}"),
            ));
        }

        let mut plan = Self { coarse: Vec::new(), fine: Vec::new() };
        for (tau, (lambda, coarse_lambda)) in taus.iter().flat_map(|&tau| {
            staged(&lambdas, &LAMBDAS, tau).into_iter().map(move |entry| (tau, entry))
        }) {
            let unit = if lambda > 0.0 { lambda } else { tau };
            for (gamma, coarse_gamma) in staged(&gammas, &RATIOS, unit) {
                let pass =
                    if coarse_lambda && coarse_gamma { &mut plan.coarse } else { &mut plan.fine };
                for &(bias, kernel, width) in &spaces {
                    let candidate = |&atoms| Candidate {
                        kernel,
                        width,
                        bias,
                        atoms,
                        tau,
                        lambda,
                        gamma,
                        accuracy: None,
                        log_loss: None,
                    };
                    pass.extend(all_atoms.iter().map(candidate));
                }
            }
        }
        Ok(plan)
    }
}

/// Whether two candidates have the same kernel matrix.
pub fn same_space(a: &Candidate, b: &Candidate) -> bool {
    (a.kernel, a.width, a.bias) == (b.kernel, b.width, b.bias)
}

/// Simpler first: the plainer kernel, less bias, the wider kernel, fewer atoms, the stronger
/// ridge, and the weaker λ and τ.
pub fn simpler(a: &Candidate, b: &Candidate) -> Ordering {
    let key = |c: &Candidate| {
        let atoms = if c.atoms == 0 { usize::MAX } else { c.atoms };
        (c.kernel, c.bias, c.width.map(|width| -width), atoms, -c.gamma, c.lambda, c.tau)
    };
    key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
}
