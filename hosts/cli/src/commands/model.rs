//! The subcommands that make one model from another.

use super::recall::WantedRecall;
use crate::schema::{ClassNames, Data, Flags, Purpose, Wanted};
use crate::terminal::{self, counted};
use crate::{source::Input, store};
use anyhow::{Context, Result};
use dpl::Options;
use std::path::PathBuf;

/// Calibrate a model, for predict's --probabilities and --reject
///
/// Use this for a model that was trained without --calibrate or --tune, or to suit a model to new
/// conditions. The samples must be ones that it was not trained on: it fits those so well that it
/// would afterwards reject many samples of known classes.
#[derive(clap::Args)]
pub struct Calibrate {
    /// The model
    model: PathBuf,
    /// Samples of its classes that it was not trained on, with their labels if it has several
    data: PathBuf,
    /// Where to save the calibrated model. It may be MODEL
    output: PathBuf,
    /// Move the decision so that this fraction of one class is caught
    #[arg(long, value_name = "LABEL=X", value_parser = WantedRecall::parse, allow_hyphen_values = true)]
    recall: Option<WantedRecall>,
    #[command(flatten)]
    flags: Flags,
}

impl Calibrate {
    pub fn run(&self, limits: &Options) -> Result<()> {
        store::check_target(&self.output)?;
        let old = store::model(&self.model, limits)?;
        let (classes, one_class) = (ClassNames::of(&old), old.labels().len() == 1);
        let unlabelled = one_class && self.flags.label.is_none() && self.flags.labels.is_none();
        let wanted = Wanted { unlabelled, ..Wanted::like(&old, Purpose::Test) };
        let mut data = Data::open(Input::open(&self.data)?, &self.flags, wanted)?;
        let batch = data.all()?;
        let labels = batch.coded(&data.labels.among(&classes)?);
        let mut options = terminal::showing(limits);
        self.recall.iter().try_for_each(|r| r.set(&mut options, |text| classes.find(text)))?;
        let model = dpl::calibrate(&old, &batch.samples()?, &labels, &options)
            .with_context(|| format!("cannot calibrate on {}", data.name))?;
        model.report().warnings().for_each(terminal::warn_of);
        store::save(&self.output, limits, |path, options| model.save_with(path, options))?;
        terminal::confirm(format!(
            "Calibrated on {}",
            counted(model.calibration_samples(), "sample")
        ));
        Ok(())
    }
}

/// Save a model at half its size, for classifying only
///
/// It keeps the labels, the names, the schema and the calibration, but no dictionaries or tuning
/// results. For a much smaller model, train with --max-bytes.
#[derive(clap::Args)]
pub struct Compact {
    /// The model
    model: PathBuf,
    /// Where to save the compact one. It may be MODEL
    output: PathBuf,
}

impl Compact {
    pub fn run(&self, limits: &Options) -> Result<()> {
        store::check_target(&self.output)?;
        let compact = (store::model(&self.model, limits)?.compact_with(limits))
            .with_context(|| format!("cannot compact {}", self.model.display()))?;
        store::save(&self.output, limits, |path, options| compact.save_with(path, options))
    }
}
