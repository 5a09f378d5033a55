//! What the caller left to the search, and the values that it may try.

use crate::error::{Error, Result};
use crate::model::Candidate;
use crate::settings::{Asked, Axis, Bias, Kernel, Mapping, Plan};

const MAX_CANDIDATES: usize = 20_000;
// The library's own lists, for settings that join the search when given an empty grid.
const TAUS: [f64; 3] = [0.01, 0.05, 0.25];
const ATOMS: [usize; 4] = [5, 15, 50, 100];

/// The caller's values for each setting: a grid, or the one that was set. An empty list is left
/// to the search.
pub struct Grid {
    /// The feature map as the caller set it.
    map: Mapping,
    /// Whether a bias that has no values takes its default, and is not searched.
    default_bias: bool,
    pub standardize: Vec<bool>,
    pub bias: Vec<Bias>,
    pub kernel: Vec<Kernel>,
    pub width: Vec<f64>,
    pub tau: Vec<f64>,
    pub lambda: Vec<f64>,
    pub gamma: Vec<f64>,
    pub atoms: Vec<usize>,
}

/// The caller's list, or the library's `own` if that is empty.
fn or<T: Clone>(list: &[T], own: &[T]) -> Vec<T> {
    if list.is_empty() { own.to_vec() } else { list.to_vec() }
}

impl Grid {
    pub fn new(asked: &Asked, plan: &Plan) -> Result<Self> {
        let mut grid = Self {
            map: asked.map,
            default_bias: plan.grid_only,
            standardize: Vec::from_iter(asked.map.standardize),
            bias: Vec::from_iter(asked.map.bias),
            kernel: Vec::from_iter(asked.map.kernel),
            width: Vec::from_iter(asked.map.width),
            tau: vec![asked.settings(0).tau],
            lambda: Vec::from_iter(asked.lambda),
            gamma: Vec::from_iter(asked.gamma),
            atoms: Vec::from_iter(asked.atoms),
        };
        if plan.grid_only {
            let (map, settings) = (&asked.map, asked.settings(0));
            (grid.standardize, grid.kernel) = (vec![map.standardize()], vec![map.kernel()]);
            (grid.lambda, grid.gamma) = (vec![settings.lambda], vec![settings.gamma]);
            grid.width = vec![map.width()];
        }
        for axis in plan.grid.iter().cloned() {
            match axis {
                Axis::Standardize(list) => grid.standardize = or(&list, &[false, true]),
                Axis::Bias(list) => (grid.bias, grid.default_bias) = (list, false),
                Axis::Kernel(list) => grid.kernel = list,
                Axis::Width(list) => grid.width = list,
                Axis::Tau(list) => grid.tau = or(&list, &TAUS),
                Axis::Lambda(list) => grid.lambda = list,
                Axis::Gamma(list) => grid.gamma = list,
                Axis::Atoms(list) => grid.atoms = or(&list, &ATOMS),
            }
        }
        // Standardising changes what a bias means, so a caller who chose one has opted out.
        if !grid.bias.is_empty() {
            grid.standardize = or(&grid.standardize, &[false]);
        }
        let count =
            grid.axis_lengths().fold(1, |count: usize, len| count.saturating_mul(len.max(1)));
        match count {
            ..=MAX_CANDIDATES => Ok(grid),
            count => Err(Error::setting(
                "the number of candidates",
                count,
                format!("at most {MAX_CANDIDATES}"),
            )),
        }
    }

    /// What plain training chooses from: the kernel and its width stay as they were set.
    pub fn plain(asked: &Asked) -> Result<Self> {
        let map = Mapping {
            kernel: Some(asked.map.kernel()),
            width: Some(asked.map.width()),
            ..asked.map
        };
        Self::new(&Asked { map, ..*asked }, &Plan::default())
    }

    /// The scalings that one walk chooses among, for each kernel and each of the caller's values.
    pub fn cells(&self) -> Vec<Vec<Mapping>> {
        let mut cells = Vec::<Vec<Mapping>>::new();
        for map in self.families() {
            let same = |cell: &&mut Vec<Mapping>| {
                cell[0].kernel == map.kernel && self.same_cell(&cell[0], &map)
            };
            match cells.iter_mut().find(same) {
                Some(cell) => cell.push(map),
                None => cells.push(vec![map]),
            }
        }
        cells
    }

    /// Whether the caller listed several values for any setting. Each is then tried on real folds.
    pub fn has_lists(&self) -> bool {
        self.axis_lengths().any(|len| len > 1)
    }

    fn axis_lengths(&self) -> impl Iterator<Item = usize> {
        let Self { standardize, bias, kernel, width, tau, lambda, gamma, atoms, .. } = self;
        let spaces = [standardize.len(), bias.len(), kernel.len(), width.len()];
        spaces.into_iter().chain([tau.len(), lambda.len(), gamma.len(), atoms.len()])
    }

    /// Each scaling and kernel, before a width is chosen.
    pub fn families(&self) -> Vec<Mapping> {
        let mut families = Vec::new();
        for standardize in or(&self.standardize, &[false, true]) {
            for kernel in or(&self.kernel, &[Kernel::Linear, Kernel::Rbf]) {
                let own: &[Bias] = match (standardize, kernel) {
                    (_, Kernel::Rbf) => &[Bias::None],
                    (true, _) => &[Bias::Auto],
                    (false, _) if self.default_bias => &[Bias::None],
                    (false, _) => &[Bias::None, Bias::Auto],
                };
                let (standardize, kernel) = (Some(standardize), Some(kernel));
                let family = |bias| Mapping {
                    standardize,
                    kernel,
                    bias: Some(bias),
                    width: None,
                    ..self.map
                };
                families.extend(or(&self.bias, own).into_iter().map(family));
            }
        }
        families
    }

    /// Whether the search has anything to choose beyond the caller's own values. If not, the table
    /// of scores is exactly those, and the model keeps all its codes and landmarks.
    pub fn is_open(&self) -> bool {
        let maps = self.families();
        self.lambda.is_empty()
            || self.gamma.is_empty()
            || (self.width.is_empty() && maps.iter().any(|map| map.kernel() != Kernel::Linear))
            || maps.iter().any(|a| maps.iter().any(|b| a != b && self.same_cell(a, b)))
    }

    /// Whether the search tries standardising, and a kernel, which are the cures for classes that
    /// look alike.
    pub fn tries_every_map(&self) -> bool {
        self.families().iter().any(|map| map.standardize() && map.kernel() != Kernel::Linear)
    }

    /// Whether two families differ only in what is left to the search.
    fn same_cell(&self, a: &Mapping, b: &Mapping) -> bool {
        (self.standardize.is_empty() || a.standardize == b.standardize)
            && (self.kernel.is_empty() || a.kernel == b.kernel)
            && (self.bias.is_empty() || a.bias == b.bias)
    }

    /// `base` with every combination of the caller's widths, τ, λ, γ and atoms. What the search
    /// chose keeps its ratio to τ.
    pub fn around(&self, base: &Candidate) -> Vec<Candidate> {
        let widths = base
            .width
            .map_or(vec![None], |own| or(&self.width, &[own]).into_iter().map(Some).collect());
        let mut all = Vec::new();
        for (&width, &tau) in
            widths.iter().flat_map(|width| self.tau.iter().map(move |tau| (width, tau)))
        {
            for lambda in or(&self.lambda, &[base.lambda * (tau / base.tau)]) {
                for gamma in or(&self.gamma, &[base.gamma * (tau / base.tau)]) {
                    let candidate = |atoms| Candidate { width, tau, lambda, gamma, atoms, ..*base };
                    all.extend(or(&self.atoms, &[0]).into_iter().map(candidate));
                }
            }
        }
        all
    }
}

/// A value above 0, without the rounding error that would show in the table as
/// 0.005000000000000001.
pub fn without_rounding_noise(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value).clamp(f64::MIN_POSITIVE, f64::MAX)
}
