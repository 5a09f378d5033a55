//! Principal codes: a class's codes, rotated so that the first few carry nearly everything.

use super::{problem::Problem, rounds::Solution};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Dense, Eigen, dot, from_fn, owned};
use crate::settings::Settings;

/// Where λ is below this fraction of τ, what (27) says of the other classes is mostly rounding.
const NEGLIGIBLE: f64 = 1e-9;

/// The same class with its first `count` principal codes as atoms, and atoms of zeros if it has
/// fewer. With all of them, the product D P and so the residuals are unchanged.
pub fn principal_codes(
    solution: &Solution,
    problem: &Problem,
    settings: &Settings,
    count: usize,
    job: Job,
) -> Result<Solution> {
    // Codes for the orthonormal basis Q, whose analysis dictionary is G = R P.
    let codes = solution.codes.mixed(solution.root.v(), job)?;

    // The scatter of G X over all training samples follows from the class's own solution (27),
    // so no sample has to be read again.
    let own = owned(codes.a())? - owned(codes.aq())? / settings.tau;
    let mut scatter = job.product(own.v(), own.t())?;
    if settings.lambda > NEGLIGIBLE * settings.tau {
        let penalties = job.product(codes.aq(), own.t())?;
        scatter +=
            (penalties - codes.analysis_gram(problem, job)? * settings.gamma) / settings.lambda;
    }
    let ascending = Eigen::new(scatter, job)?.vectors;

    // Fix the eigenvectors' signs, so that the codes do not depend on the order of the samples.
    let fixed_direction = job.product(solution.basis.t(), problem.sketch(1, job)?.v())?;
    let n = ascending.ncols();
    let signs =
        Vec::from_iter((0..n).map(|j| dot(ascending.col(j), fixed_direction.col(0)).signum()));
    let entry = |i, j: usize| signs[j] * ascending[(i, j)];
    let rotation = from_fn(n, count, |i, j| if j < n { entry(i, n - 1 - j) } else { 0.0 })?;
    let d = job.product(solution.basis.v(), rotation.v())?;
    Ok(Solution {
        codes: codes.mixed(rotation.t(), job)?,
        basis: owned(d.v().subcols(0, count.min(n)))?,
        root: from_fn(count.min(n), count, |i, j| f64::from(i == j))?,
        d,
        lower_bound: None,
    })
}
