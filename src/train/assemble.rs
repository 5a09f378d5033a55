//! Solving every class, and assembling the solutions into a model.

use super::classes::{ClassSpans, flops};
use super::diagnose::diagnose;
use super::principal::principal_codes;
use super::rounds::{Rules, Trace, descend, report};
use super::{optimal::Optimal, paper::Paper, problem::Problem, system::System};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Dense, Reborrow, ReborrowMut, ViewMut};
use crate::model::{Dictionaries, Model, Pair, Report, class_offsets};
use crate::settings::{Asked, Settings, Solver};

/// The solved dictionaries, and the record of how they were found. Under a kernel they still act on
/// the whitened samples φ of (25), as the summary holds them.
pub(super) struct Solved {
    pub dictionaries: Dictionaries,
    pub settings: Settings,
    pub report: Report,
}

impl ClassSpans {
    /// The full model, given what `factor` gave for the same λ and γ. It ignores any size budget.
    /// Only a model that is `reported` to the caller is diagnosed, and has its history of changes
    /// measured. A fold's model is judged by its held-out samples.
    pub fn assemble(
        &self,
        system: &System,
        asked: &Asked,
        reported: bool,
        job: Job,
    ) -> Result<Model> {
        let asked = Asked { max_bytes: None, ..*asked };
        self.finish(self.solve(system, &asked, reported, job)?, job)
    }

    pub(super) fn solve(
        &self,
        system: &System,
        asked: &Asked,
        reported: bool,
        job: Job,
    ) -> Result<Solved> {
        let (summary, classes) = (&self.summary, self.spans.len());
        let settings = asked.settings(self.rank());
        let rows = self.spans.iter().map(|span| span.coordinates().nrows()).max().unwrap_or(0);
        let (atoms, depth) = match (settings.rank, rows.clamp(1, settings.atoms)) {
            (0, depth) => (settings.atoms, depth),
            (rank, depth) => (rank.min(depth), rank.min(depth)),
        };
        let mut dictionaries =
            Dictionaries::zeros([summary.samples.rows, classes, atoms, depth], job)?;
        let tasks = self.spans.iter().enumerate().zip(dictionaries.pairs_mut());
        let traces = job.map(flops(summary, 10.0), tasks, |(class, pair), job| {
            let job = job.part(0.0, 0.0);
            let problem = Problem::new(summary, system, class, &settings, job)?;
            solve_class(&problem, Rules { settings: &settings, classes, reported }, pair, job)
        })?;
        dictionaries.offsets = class_offsets(settings.rare_offset.unwrap_or(0.0), &self.sizes);
        let mut report = report(&traces)?;
        // Principal codes are not the minimum of (6), so its certificate does not cover them.
        report.gap = report.gap.filter(|_| settings.rank == 0);
        if reported {
            report.warn(diagnose(self, &dictionaries, &settings, job.part(1.0, 1.0))?);
        }
        Ok(Solved { dictionaries, settings, report })
    }

    pub(super) fn finish(&self, mut solved: Solved, job: Job) -> Result<Model> {
        if let Some(factor) = &self.embedding.whitening {
            factor.backward(solved.dictionaries.all.synthesis.v_mut(), job)?; // (25)
            factor.backward(solved.dictionaries.all.analysis.v_mut(), job)?;
        }
        let (map, labels) = (self.embedding.map.clone(), self.summary.labels.clone());
        Ok(Model::new(map, labels, solved.dictionaries, solved.settings, solved.report))
    }
}

/// The class solver: from one problem to its D, Pᵀ and R, and the record of its rounds.
fn solve_class(problem: &Problem, rules: Rules, mut out: Pair<ViewMut>, job: Job) -> Result<Trace> {
    let (mut solution, trace) = match rules.settings.solver {
        _ if problem.rank() == 0 => return Ok(Trace::empty()),
        Solver::Optimal => {
            descend(Optimal::start(problem, rules.settings.atoms, job)?, problem, rules, job)?
        }
        Solver::Paper => descend(Paper::start(problem, rules.settings, job)?, problem, rules, job)?,
    };
    if rules.settings.rank > 0 {
        solution = principal_codes(&solution, problem, rules.settings, out.root.ncols(), job)?;
    }
    out.root.subrows_mut(0, solution.root.nrows()).copy_from(solution.root.v());
    solution.codes.analysis(problem, out.analysis, job)?;
    problem.span.lift(problem.f, &solution.d, out.synthesis.rb_mut(), job)?;

    // Leave a margin, so that rounding here or in a caller's own check never makes an atom longer
    // than 1.
    let longest = 1.0 - 4.0 * (problem.f.nrows() as f64).sqrt() * f64::EPSILON;
    for mut atom in out.synthesis.col_iter_mut() {
        let length = atom.rb().squared_norm_l2().sqrt();
        if length > longest {
            atom *= longest / length;
        }
    }
    Ok(trace)
}
