//! Plain training from end to end.

use super::choose::{Choice, Chooser};
use super::one_class;
use super::plain_budget::Budgeted;
use crate::data::{Batch, Samples};
use crate::error::Result;
use crate::job::{Call, Job, Stage};
use crate::model::{Extras, Model, Warning};
use crate::train::{admit, on_batch};
use crate::{options::Options, settings::Asked};

/// Trains on `x`, with one label for each sample. Unless `options` set τ, λ, γ or the paper's
/// solver, it chooses the scaling, λ, γ and the offset for classes of unequal size.
///
/// With no labels it gives a calibrated model of one class, whose label is 0. Its
/// [`Model::familiarity`] says how ordinary a sample is.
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
    let (mut zeros, call) = (Vec::new(), Call::new(&options.controls));
    let batch = Batch::or_one_class(x, (labels, &mut zeros), weights)?;
    let fixed = batch.unlabelled.then(|| one_class::options(options)).transpose()?;
    let options = fixed.as_deref().unwrap_or(options);
    let (mut model, asked) = train_batch(&batch, options, &call)?;
    model.witness(&batch, &call)?;
    if options.plan.calibrate == Some(true) || asked.recall.is_some() {
        let trial = model.trial(&asked);
        model.hold_out(
            (&batch, None),
            &trial,
            (&options.plan, options.reference.as_deref()),
            &call,
        )?;
    }
    Ok(model)
}

/// The model without a calibration, and settings that train it with nothing left to choose.
pub(super) fn train_batch(batch: &Batch, options: &Options, call: &Call) -> Result<(Model, Asked)> {
    let (reference, legend) = (options.reference.as_deref(), options.legend_for(batch)?);
    options.plan.groups.iter().try_for_each(|groups| batch.check_count("groups", groups.len()))?;
    admit(batch, &options.model, reference, call)?;
    let given = options.settings_for(&batch.sizes());
    let fits_offset = given.fits_offset(options.plan.fits_offset || !given.is_exact());
    let extras = Extras { legend: &legend, searched: false };
    let chooser = Chooser { batch, plan: &options.plan, reference, fits_offset };
    let budgeted = Budgeted { chooser: &chooser, extras };

    let choose = |job: Job| chooser.choose(&given, |asked| budgeted.planned(asked), job);
    let Choice { asked, scores, run_length } = match given.is_exact() && !fits_offset {
        true => choose(call.job())?,
        false => call.stage(Stage::Searching, choose)?,
    };
    let (mut model, asked) = match asked.max_bytes() {
        0 => (on_batch(batch, &asked, reference, extras, call)?, asked),
        _ => budgeted.train(asked, call)?,
    };
    let all_tried =
        !given.is_exact() && given.map.standardize.is_none() && given.map.bias.is_none();
    scores.inspect(|scores| {
        model.judge(scores, if all_tried { Warning::NeedsSearch } else { Warning::Alike })
    });
    model.report.run_length = run_length;
    Ok((model, asked))
}
