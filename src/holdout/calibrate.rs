//! Calibrating a trained model on new samples.

use super::witnesses::were_trained_on;
use super::{copies::Distinct, found::FoldResiduals, scores::HeldOut};
use crate::data::{Batch, Samples};
use crate::error::{Error, Result};
use crate::job::{Call, Stage};
use crate::model::{Calibration, Model, Warning};
use crate::{linalg::claim_workspace, options::Options};

/// Fewer held-out samples than this would blur a rejection rate of 5% by more than a point.
pub const ENOUGH_HELD_OUT: usize = 400;
/// The most samples that `calibrate` uses by default.
const MOST_SAMPLES: usize = 20_000;
/// With many classes it uses fewer, so as to hold at most this many residuals.
const MOST_RESIDUALS: usize = 1 << 25;

/// A copy of a model that gives probabilities and familiarity, calibrated on labelled samples that
/// it was not trained on. They should be like those that it will meet. The copy's report has a
/// warning if they are too few, or are recognised as the model's training samples. A recall in the
/// options sets the copy's operating point. A model of one class needs no labels.
pub fn calibrate(model: &Model, x: &Samples, labels: &[i64], options: &Options) -> Result<Model> {
    model.check_features(x, options)?;
    let (mut zeros, call) = (Vec::new(), Call::new(&options.controls));
    let batch = match model.labels.len() {
        1 => Batch::or_one_class(x, (labels, &mut zeros), None)?,
        _ => Batch::new(x, labels, None)?,
    };
    if let Some(i) = labels.iter().position(|label| model.labels.binary_search(label).is_err()) {
        return Err(Error::Data(format!(
            "labels[{i}] is {}, which is not a class of the model: calibrate on known classes only",
            labels[i]
        )));
    }
    if batch.labels.is_empty() {
        return Err(Error::Data("calibrating needs samples, but x has none".into()));
    }
    claim_workspace()?;
    let (scores, seen) = call.stage(Stage::Calibrating, |job| {
        x.check("x", model.map.scaling.limit(), job.part(0.0, 0.05))?;
        let usual = (MOST_RESIDUALS / model.labels.len()).clamp(ENOUGH_HELD_OUT, MOST_SAMPLES);
        let (most, seed) = (options.plan.search_samples.unwrap_or(usual), options.model.seed());
        let Distinct { members, by_chance, .. } =
            Distinct::of(&batch, None, seed, job.part(0.05, 0.1))?;
        // Where rows repeat by chance, new samples equal the training samples too.
        let witnesses = model.witnesses.as_ref().filter(|_| !by_chance);
        let seen =
            witnesses.map(|own| were_trained_on(&batch, own, job.part(0.1, 0.1))).transpose()?;

        let whole = options.model.recall.map(|recall| recall.label);
        let members = members.sampled(most, whole, seed).among(&model.labels);
        let (mut held, all) =
            ([HeldOut::new(&members, job)?], Vec::from_iter(0..members.all.len()));
        FoldResiduals::new((model, &[]), &batch, (&members, &all), job.part(0.1, 1.0))?
            .record(&mut held);
        let [held] = held;
        let scores = match options.model.recall {
            Some(recall) => held.at_recall(recall, 0.0, model.offsets())?,
            None => held.scores(Some(0.0)),
        };
        Ok((scores, seen == Some(true)))
    })?;
    let (mut calibrated, seen) = (model.clone(), seen.then_some(Warning::SeenSamples));
    if options.model.recall.is_some() {
        calibrated = model.shifted(&scores.shifts, call.job())?;
        calibrated.settings.recall = options.model.recall;
    }
    let calibration = scores.evidence.calibration();
    calibrated
        .report
        .revise(Warning::is_about_calibration, seen.into_iter().chain(too_few(&calibration)));
    (calibrated.report.recalls, calibrated.report.run_length) = (scores.recalls, None);
    calibrated.set_calibration(calibration).map(|()| calibrated)
}

/// The warning for a calibration that rests on too few samples.
pub fn too_few(calibration: &Calibration) -> Option<Warning> {
    (calibration.typicalities.len() < Calibration::FEWEST).then_some(Warning::FewSamples)
}
