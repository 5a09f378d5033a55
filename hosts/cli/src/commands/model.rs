//! The subcommands that make one model from another.

use crate::classes::Classes;
use crate::read::{Data, Flags, Wanted};
use crate::store;
use crate::terminal::{self, counted};
use anyhow::{Context, Result};
use dpl::Options;
use std::path::PathBuf;

/// Calibrate a model, for predict's --probabilities and --reject
///
/// A model from a gallery or a stream needs this, again after each change. Samples that it was
/// trained on would make it turn nearly everyone away.
#[derive(clap::Args)]
pub struct Calibrate {
    /// The model
    model: PathBuf,
    /// Labelled samples of its classes that it was not trained on
    data: PathBuf,
    /// Where to save the calibrated model. It may be MODEL
    output: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

impl Calibrate {
    pub fn run(&self, options: &Options) -> Result<()> {
        store::check_target(&self.output)?;
        let model = store::model(&self.model)?;
        let (classes, names) = (Classes::of_model(&model), model.feature_names());
        let wanted = Wanted { tested: Some(&classes), ..Wanted::like(model.n_features(), &names) };
        let mut data = Data::open(&self.data, &self.flags, wanted)?;
        let batch = data.all()?;
        let labels = data.labels.among(&classes)?.of(&batch.labels);
        let model = dpl::calibrate(&model, &batch.samples()?, &labels, &terminal::showing(options))
            .with_context(|| format!("cannot calibrate on {}", data.name))?;
        store::uninterrupted(|| model.save(&self.output))?;
        terminal::say(format!("Calibrated on {}", counted(model.calibration_samples(), "sample")))
    }
}

/// Save a model at half its size, for classifying only
///
/// It keeps the labels, the names and the calibration, but no dictionaries or tuning results.
#[derive(clap::Args)]
pub struct Compact {
    /// The model
    model: PathBuf,
    /// Where to save the compact one. It may be MODEL
    output: PathBuf,
}

impl Compact {
    pub fn run(&self) -> Result<()> {
        store::check_target(&self.output)?;
        let compact = (store::model(&self.model)?.compact())
            .with_context(|| format!("cannot compact {}", self.model.display()))?;
        store::uninterrupted(|| compact.save(&self.output))
    }
}
