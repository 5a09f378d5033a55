//! The flag that sets an operating point.

use crate::schema::ClassNames;
use anyhow::{Context, Result};
use dpl::{Model, Options};

/// A class, as the user writes it, and the fraction of it that must be caught.
#[derive(Clone)]
pub struct WantedRecall(String, f64);

impl WantedRecall {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let pair = text.rsplit_once('=').and_then(|(label, x)| Some((label, x.parse().ok()?)));
        let (label, fraction) = pair.ok_or("give a label and a fraction, as in defect=0.95")?;
        Ok(Self(label.trim().into(), fraction))
    }

    /// The one that a model was trained for, if any.
    pub fn of(model: &Model) -> Option<Self> {
        let recall = model.settings().recall?;
        Some(Self(ClassNames::of(model).value(recall.label), recall.fraction))
    }

    /// Sets it in the options. `find` gives the label of a class.
    pub fn set(&self, options: &mut Options, find: impl Fn(&str) -> Option<i64>) -> Result<()> {
        let Self(class, fraction) = self;
        let label =
            find(class).with_context(|| format!("--recall: there is no class {class:?}"))?;
        options.set_recall(label, *fraction)?;
        Ok(())
    }
}
