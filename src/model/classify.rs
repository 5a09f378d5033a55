//! What a model says of samples: labels, residuals, codes, probabilities and familiarity.

use super::calibration::Calibration;
use super::trained::Model;
use super::views::{least_first, softmax};
use crate::data::{Inputs, Samples};
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::linalg::{Dense, columns, columns_mut, multiply};
use crate::options::Options;

const UNCALIBRATED: &str = "only a calibrated or tuned model has this: train with the calibrate option, or call dpl_calibrate with samples that it was not trained on";
const NO_TYPICALITIES: &str = "this model was tuned by a release that calibrated only its probabilities: tune again, or call dpl_calibrate with samples that it was not trained on";

impl Model {
    /// The label of each sample: that of its least residual, and the lowest in a tie.
    pub fn predict(&self, x: &Samples, options: &Options) -> Result<Vec<i64>> {
        let mut labels = memory::zeroed(x.n_samples())?;
        self.predict_into(x, options, &mut labels).map(|()| labels)
    }

    /// The squared residuals (13): K for each sample, sample after sample.
    pub fn residuals(&self, x: &Samples, options: &Options) -> Result<Vec<f64>> {
        let mut out = memory::zeroed(x.n_samples().saturating_mul(self.labels.len()))?;
        self.residuals_into(x, options, &mut out).map(|()| out)
    }

    /// [`Self::predict`], writing to the start of the caller's buffer.
    pub fn predict_into(&self, x: &Samples, options: &Options, labels: &mut [i64]) -> Result<()> {
        self.checked(x, options, ("labels", labels, 1), |labels, job| {
            self.label_all(x, labels, job)
        })
    }

    /// [`Self::residuals`], writing to the start of the caller's buffer.
    pub fn residuals_into(&self, x: &Samples, options: &Options, out: &mut [f64]) -> Result<()> {
        self.for_blocks(x, options, ("out", out, self.labels.len()), |inputs, out, job| {
            self.all_residuals(inputs, out, job)
        })
    }

    /// The codes P_k y: K·m for each sample, class after class, sample after sample.
    pub fn codes_into(&self, x: &Samples, options: &Options, out: &mut [f64]) -> Result<()> {
        let analysis = self.pairs.dictionaries()?.all.analysis.t();
        let (each, p) = analysis.shape();
        self.for_blocks(x, options, ("out", out, each), |inputs, out, _| {
            multiply(columns_mut(out, each), analysis, columns(inputs.values, p));
            Ok(())
        })
    }

    /// Calibrated probabilities, K for each sample. See [`crate::calibrate`].
    pub fn probabilities_into(
        &self,
        x: &Samples,
        options: &Options,
        out: &mut [f64],
    ) -> Result<()> {
        let temperature = self.calibrated()?.temperature;
        self.for_blocks(x, options, ("out", out, self.labels.len()), |inputs, out, job| {
            self.all_residuals(inputs, out, job)?;
            out.chunks_mut(self.labels.len()).for_each(|residuals| softmax(residuals, temperature));
            Ok(())
        })
    }

    /// For each sample, the fraction of held-out samples that fit their best class no better than it
    /// does (37). Rejecting at or below α turns away about α of the samples of known classes.
    pub fn familiarity(&self, x: &Samples, options: &Options) -> Result<Vec<f64>> {
        let mut out = memory::zeroed(x.n_samples())?;
        self.familiarity_into(x, options, &mut out).map(|()| out)
    }

    /// [`Self::familiarity`], writing to the start of the caller's buffer.
    pub fn familiarity_into(&self, x: &Samples, options: &Options, out: &mut [f64]) -> Result<()> {
        let calibration = self.with_typicalities()?;
        self.for_blocks(x, options, ("out", out, 1), |inputs, out, job| {
            let mut residuals = memory::zeroed(out.len() * self.labels.len())?;
            self.all_residuals(inputs, &mut residuals, job)?;
            let samples = residuals.chunks(self.labels.len()).zip(&inputs.squared_lengths);
            out.iter_mut()
                .zip(samples)
                .for_each(|(out, (r, &yy))| *out = calibration.familiarity(Some((r, yy))));
            Ok(())
        })?;
        (0..x.n_samples())
            .filter(|&i| x.is_blank(i))
            .for_each(|i| out[i] = calibration.familiarity(None));
        Ok(())
    }

    /// The `k` best labels of each sample, best first, each with its residual.
    pub fn predict_top(&self, x: &Samples, options: &Options, k: usize) -> Result<Vec<(i64, f64)>> {
        let (classes, mut out) = (self.labels.len(), Vec::new());
        self.check_top(k)?;
        memory::reserve(&mut out, x.n_samples().saturating_mul(k))?;
        out.resize(x.n_samples() * k, (0, 0.0));
        self.checked(x, options, ("out", &mut out, k), |out, job| {
            let screen = self.screen(x.n_samples(), job)?;
            let fill = |inputs: &Inputs, out: &mut [(i64, f64)], job: Job| {
                let residuals = self.contending_residuals(screen.as_ref(), inputs, Some(k), job)?;
                for (out, r) in out.chunks_mut(k).zip(residuals.chunks(classes)) {
                    out.iter_mut()
                        .zip(least_first(r, k)?)
                        .for_each(|(out, c)| *out = (self.labels[c], r[c]));
                }
                Ok(())
            };
            self.in_blocks(x, |i| i, (out, k), fill, job)
        })?;
        Ok(out)
    }

    pub(super) fn calibrated(&self) -> Result<&Calibration> {
        self.calibration.as_ref().ok_or(Error::Unsupported(UNCALIBRATED))
    }

    pub(super) fn with_typicalities(&self) -> Result<&Calibration> {
        let whole = Some(self.calibrated()?).filter(|found| !found.typicalities.is_empty());
        whole.ok_or(Error::Unsupported(NO_TYPICALITIES))
    }

    pub(crate) fn check_top(&self, k: usize) -> Result<()> {
        let classes = self.labels.len();
        let wrong = || {
            Error::Argument(format!(
                "k is {k}, but must be from 1 to the model's {classes} classes"
            ))
        };
        (1..=classes).contains(&k).then_some(()).ok_or_else(wrong)
    }
}

#[test]
fn labels_are_the_same_without_the_screen() {
    let (axes, plain) = (nalgebra::DMatrix::<f64>::identity(4, 4), Options::default());
    let axes = Samples::columns(&axes);
    let (model, mut out) = (Model::import(&axes, &axes, &[7, 9], &plain).unwrap(), [0.0; 8]);
    let contend = |inputs: &Inputs, out: &mut [f64], job: Job| {
        model.contending_residuals(None, inputs, None, job).map(|found| out.copy_from_slice(&found))
    };
    model.for_blocks(&axes, &plain, ("", &mut out, 2), contend).unwrap();
    assert!(model.pairs.screen(true, 4).unwrap().is_none() && out[0] < out[1] && out[7] < out[6]);
    assert_eq!(model.predict(&axes, &plain).unwrap(), [7, 7, 9, 9]);
    assert!(model.pairs.screen(true, 4).unwrap().is_some());
}

#[test]
fn the_screen_leaves_few_classes_to_evaluate() {
    // Twelve classes, each on four axes of its own, and samples that stray a little from theirs.
    let near =
        |i: usize, j: usize| if i / 4 == j % 12 { 1.0 } else { 0.1 * ((i * j) as f64).sin() };
    let (x, axes) =
        (nalgebra::DMatrix::from_fn(48, 60, near), nalgebra::DMatrix::<f64>::identity(48, 48));
    let (axes, labels) = (Samples::columns(&axes), Vec::from_iter(0..12));
    let (model, mut out) =
        (Model::import(&axes, &axes, &labels, &Options::default()).unwrap(), [0; 60]);
    let mut evaluated = |x: &nalgebra::DMatrix<f64>, top| {
        let count = |inputs: &Inputs, out: &mut [usize], job: Job| {
            let screen = model.screen(out.len(), job)?;
            let residuals = model.contending_residuals(screen.as_ref(), inputs, top, job)?;
            let evaluated =
                residuals.chunks(12).map(|r| r.iter().filter(|r| r.is_finite()).count());
            out.copy_from_slice(&evaluated.collect::<Vec<_>>());
            Ok(())
        };
        model
            .for_blocks(&Samples::columns(x), &Options::default(), ("", &mut out, 1), count)
            .unwrap();
        out
    };
    assert_eq!(evaluated(&x, None), [1; 60]);
    let between =
        nalgebra::DMatrix::from_fn(48, 60, |i, j| near(i, j).powi(3) + near(i, j + 1).powi(3));
    assert_eq!(evaluated(&between, Some(2)), [2; 60]);
}

#[test]
fn the_screen_is_sharp_where_large_rows_cancel_a_constant() {
    use super::{dictionaries::Dictionaries, narrowed::Narrowed, singles::Singles};
    // Each class has one axis. Its filter also has a large part, which cancels on any sample here.
    let (p, call) = (1000, crate::job::Call::new(&Default::default()));
    let mut all = Dictionaries::zeros([p, 2, 1, 1], call.job()).unwrap();
    for (k, mut pair) in all.pairs_mut().enumerate() {
        (pair.synthesis[(k, 0)], pair.root[(0, 0)]) = (1.0, 1.0);
        for (at, value) in [(k, 1.0), (2, -1.0), (300, 1000.0), (900, -1000.0)] {
            pair.analysis[(at, 0)] = value;
        }
    }
    let values = Vec::from_iter((0..p).map(|at| if at == 0 { 1.9 } else { 0.9 }));
    let inputs = Inputs { values: &values, squared_lengths: vec![1.0] };
    let singles = Singles::of(&all, false, false, call.job()).unwrap();
    let (screen, job) = (singles.screen(), call.job());
    let floors =
        screen.floors(&Narrowed::new(&inputs, &screen.direction, job).unwrap(), job).unwrap();
    assert!(floors[0] == 0.0 && (0.9..=1.0).contains(&floors[1]), "{floors:?}");
}
