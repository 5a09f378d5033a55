//! Training: statistics → one shared factorisation → a small problem for each class → a model.

mod codes;
mod equalize;
mod footprint;
mod frame;
mod optimal;
mod paper;
mod problem;
mod rounds;
mod span;
mod system;

pub use problem::{Coupling, Problem, Spectrum};
pub use rounds::solve;
pub use span::Span;

use crate::data::{Batch, Class, Scaling, too_few_classes};
use crate::job::Call;
use crate::linalg::{Reborrow, ReborrowMut, claim_workspace};
use crate::model::{Dictionaries, Screen};
use crate::{Bias, Error, Model, Options, Result, Samples, Stage, Statistics};
use frame::Frame;
use system::System;

/// Trains on `x`, with one label for each sample.
pub fn train(x: &Samples, labels: &[i64], options: &Options) -> Result<Model> {
    train_weighted(x, labels, None, options)
}

/// [`train`] with a weight for each sample: 2 equals a repeated sample, and 0 an absent one.
pub fn train_weighted(
    x: &Samples,
    labels: &[i64],
    weights: Option<&[f64]>,
    options: &Options,
) -> Result<Model> {
    let (batch, call) = (Batch::new(x, labels, weights)?, Call::new(options));
    admit(&batch, options, &call)?;
    let stats = call.stage(Stage::Reading, |job| {
        x.check("x", Scaling::limit(options.normalizes()), job.part(0.0, 0.05))?;
        Statistics::of(&batch, options, job.part(0.05, 1.0))
    })?;
    stats.train(options)
}

/// Refuses a batch that cannot be trained on, before any of its values is read.
pub(crate) fn admit(batch: &Batch, options: &Options, call: &Call) -> Result<()> {
    let counts = batch.counts();
    too_few_classes(counts.keys().copied())?;
    let (shared, per_thread) = footprint::of_batch(
        &counts.into_values().collect::<Vec<_>>(),
        batch.x.n_features(),
        options,
    );
    call.admit(shared, per_thread)?;
    claim_workspace()
}

impl Statistics {
    /// Trains the model that [`train_weighted`] would give on all the samples added.
    pub fn train(&self, options: &Options) -> Result<Model> {
        too_few_classes(self.labels())?;
        self.check_agreement(options)?;
        let (p, call) = (self.map.dimension(), Call::new(options));
        let count =
            |class: &Class| if class.scatter.is_some() { p + 1 } else { class.samples.len() / p };
        let counts: Vec<usize> = self.classes.values().map(count).collect();
        let (shared, per_thread) = footprint::of_solving(&counts, p, options);
        call.admit(shared, per_thread)?;
        claim_workspace()?;

        let balanced = if options.balanced { self.balanced()? } else { Vec::new() };
        let classes: Vec<&Class> = if options.balanced {
            balanced.iter().collect()
        } else {
            self.classes.values().collect()
        };
        let flops = |each: f64| {
            counts
                .iter()
                .map(|&n| n.min(p) as f64)
                .map(|r| each * r * r * (p as f64 + 10.0 * r + 300.0))
                .sum()
        };
        let (spans, system) = call.stage(Stage::Factoring, |job| {
            let spans = job
                .part(0.0, 0.1)
                .map(flops(3.0), &classes, |class, job| Span::of(class, p, job))?;
            let settings = options.settings(0);
            Ok((
                spans,
                System::new(&classes, p, settings.lambda, settings.gamma, job.part(0.1, 1.0))?,
            ))
        })?;

        let settings = options.settings(spans.iter().map(Span::rank).max().unwrap_or(0));
        let depth = spans.iter().map(Span::rows).max().unwrap_or(0).clamp(1, settings.atoms);
        let mut dictionaries = Dictionaries::zeros(p, classes.len(), settings.atoms, depth)?;
        let mut screen = Screen::zeros(&dictionaries)?;
        let tasks = spans.into_iter().zip(dictionaries.pairs_mut()).zip(screen.slots()).enumerate();
        let traces = call.stage(Stage::Solving, |job| {
            job.map(flops(10.0), tasks, |(k, ((span, mut pair), slot)), job| {
                let frame = Frame::new(classes[k], span, &system, k, &settings, job)?;
                let problem = Problem::new(&frame.spectrum, settings.tau, 1.0)?;
                let (solution, trace) =
                    solve(&problem, Some(&frame), &settings, classes.len(), job)?;
                frame.export(&problem, solution, &settings, &mut pair, job)?;
                if let Some(factor) = &self.whitening {
                    factor.backward(pair.synthesis.rb_mut()); // (22)
                    factor.backward(pair.analysis.rb_mut());
                }
                slot.fill(pair.analysis.rb(), pair.root.rb()).map(|()| trace)
            })
        })?;
        Ok(Model {
            map: self.map.clone(),
            labels: self.labels().collect(),
            dictionaries,
            screen,
            settings,
            report: rounds::report(&traces)?,
            search: None,
            legend: self.legend.clone(),
        })
    }

    /// The classes with equal weights that keep their total.
    fn balanced(&self) -> Result<Vec<Class>> {
        let mean = self.weights().sum::<f64>() / self.classes.len() as f64;
        self.classes.values().map(|class| class.reweighted(mean / class.weight)).collect()
    }

    /// The samples are gone, so options cannot change how they were mapped.
    fn check_agreement(&self, options: &Options) -> Result<()> {
        fn same<T: PartialEq + std::fmt::Debug>(
            name: &'static str,
            asked: Option<T>,
            held: Option<T>,
        ) -> Result<()> {
            match (asked, held) {
                (Some(asked), Some(held)) if asked != held => {
                    Err(Error::setting(name, asked, format!("{held:?}, as in the statistics")))
                }
                _ => Ok(()),
            }
        }
        let (Scaling { normalize, bias }, function) = (self.map.scaling, self.map.function());
        let bias = match options.bias {
            _ if bias == 0.0 => Bias::None,
            Some(Bias::Auto) => Bias::Auto,
            _ => Bias::Value(bias),
        };
        same("normalize", options.normalize, Some(normalize))?;
        same("bias", options.bias, Some(bias))?;
        same("kernel", options.kernel, Some(function.map(|k| k.kind).unwrap_or_default()))?;
        same("width", options.width, function.map(|k| k.width))?;
        same("degree", options.degree, function.map(|k| k.degree))
    }
}
