//! The three steps from classes to a model: factor the shared system, solve each class, assemble.

use super::diagnose::diagnose;
use super::rounds::{Trace, descend, report};
use super::{optimal::Optimal, paper::Paper, problem::Problem, span::Span, system::System};
use crate::data::{Embedding, Summary};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Dense, Reborrow, ReborrowMut, ViewMut};
use crate::model::{Dictionaries, Model, Pair};
use crate::settings::{Asked, Settings, Solver};

/// All of training that depends on none of m, τ, λ and γ.
pub struct Classes {
    pub embedding: Embedding,
    pub summary: Summary,
    spans: Vec<Span>,
}

/// The flops of `each` dense kernels on every class, with small ones' overheads counted in.
fn flops(summary: &Summary, each: f64) -> f64 {
    let p = summary.samples.rows as f64;
    let size = |k: usize| {
        summary.scatters[k].as_ref().map_or(summary.part(k, &summary.samples).ncols() as f64, |_| p)
    };
    (0..summary.labels.len()).map(size).map(|r| each * r * r * (p + 10.0 * r + 300.0)).sum()
}

impl Classes {
    pub fn new(
        embedding: Embedding,
        mut summary: Summary,
        balanced: bool,
        job: Job,
    ) -> Result<Self> {
        if balanced {
            summary.balance();
        }
        let classes = 0..summary.labels.len();
        let spans = job.map(flops(&summary, 3.0), classes, |k, job| Span::of(&summary, k, job))?;
        Ok(Self { embedding, summary, spans })
    }

    /// The largest rank of a class.
    pub fn rank(&self) -> usize {
        self.spans.iter().map(Span::rank).max().unwrap_or(0)
    }

    pub fn factor(&self, asked: &Asked, job: Job) -> Result<System> {
        let Settings { lambda, gamma, .. } = asked.settings(0);
        System::new(&self.summary, lambda, gamma, job)
    }

    /// Solves every class, given what `factor` gave for the same λ and γ. A fold's model is judged
    /// by its held-out samples, so it need not be `diagnosed`.
    pub fn assemble(
        &self,
        system: &System,
        asked: &Asked,
        diagnosed: bool,
        job: Job,
    ) -> Result<Model> {
        let (Embedding { map, whitening }, summary) = (&self.embedding, &self.summary);
        let (settings, classes) = (asked.settings(self.rank()), self.spans.len());
        let rows = self.spans.iter().map(|span| span.coordinates().nrows()).max().unwrap_or(0);
        let shape = [map.dimension(), classes, settings.atoms, rows.clamp(1, settings.atoms)];
        let mut dictionaries = Dictionaries::zeros(shape, job)?;
        let tasks = self.spans.iter().enumerate().zip(dictionaries.pairs_mut());
        let traces = job.map(flops(summary, 10.0), tasks, |(class, pair), job| {
            let job = job.part(0.0, 0.0);
            solve(
                &Problem::new(summary, system, class, &settings, job)?,
                (&settings, classes),
                pair,
                job,
            )
        })?;
        let (mut report, trained) = (report(&traces)?, (&self.embedding, summary, &self.spans[..]));
        if diagnosed {
            report.warning = diagnose(trained, &dictionaries, &settings, job.part(1.0, 1.0))?;
        }
        if let Some(factor) = whitening {
            factor.backward(dictionaries.all.synthesis.v_mut(), job)?; // (22)
            factor.backward(dictionaries.all.analysis.v_mut(), job)?;
        }
        Ok(Model::new(map.clone(), summary.labels.clone(), dictionaries, settings, report))
    }
}

/// The class solver: from one problem to its D, Pᵀ and R, and the record of its rounds.
fn solve(
    problem: &Problem,
    rules: (&Settings, usize),
    mut out: Pair<ViewMut>,
    job: Job,
) -> Result<Trace> {
    let (solution, trace) = match rules.0.solver {
        _ if problem.rank() == 0 => return Ok(Trace::empty()),
        Solver::Optimal => {
            descend(Optimal::start(problem, rules.0.atoms, job)?, problem, rules, job)?
        }
        Solver::Paper => descend(Paper::start(problem, rules.0, job)?, problem, rules, job)?,
    };
    out.root.subrows_mut(0, solution.root.nrows()).copy_from(solution.root.v());
    solution.codes.analysis(problem, out.analysis, job)?;
    problem.span.lift(problem.f, &solution.d, out.synthesis.rb_mut(), job)?;

    // Rounding, ours or that of whoever measures it, must not leave an atom longer than 1.
    let longest = 1.0 - 4.0 * (problem.f.nrows() as f64).sqrt() * f64::EPSILON;
    for mut atom in out.synthesis.col_iter_mut() {
        let length = atom.rb().squared_norm_l2().sqrt();
        if length > longest {
            atom *= longest / length;
        }
    }
    Ok(trace)
}
