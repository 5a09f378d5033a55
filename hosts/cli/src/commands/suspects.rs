//! `dpl suspects`.

use super::training_set::{TrainingMode, TrainingSet};
use super::{limits::Limits, settings::SettingFlags};
use crate::readers::number::whole;
use crate::schema::{Flags, as_text};
use crate::{source::Input, terminal};
use anyhow::{Context, Result};
use std::{collections::BTreeMap, io, path::PathBuf};

/// Print the lines that are likely mislabelled, the likeliest first
///
/// Each sample is judged by a model that was not trained on it. The output is CSV: the sample's
/// line (in an array, its number from 1), its label, the other class that fits it best, and the
/// ratio of those two classes' residuals. Above 1, the other class fits better. A class's only
/// sample has the ratio inf.
#[derive(clap::Args)]
pub struct Suspects {
    /// The samples and their labels
    data: PathBuf,
    /// Print this many, instead of all whose ratio is above 1
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    flags: Flags,
}

impl Suspects {
    pub fn run(&self, limits: &Limits) -> Result<()> {
        let source = Input::open(&self.data)?;
        let mut set =
            TrainingSet::open(source, &self.flags, (&self.settings, limits), TrainingMode::Whole)?;
        let (batch, codes) = set.all()?;
        let (labels, text) = (batch.coded(&codes), set.data.labels.are_text());
        let cells = codes.iter().zip(&set.data.labels.all).map(|(&code, label)| {
            let number = whole(&label.text).filter(|_| !text);
            (code, number.map_or_else(|| as_text(label.text.clone()), |n| n.to_string()))
        });
        let (classes, cells): (Vec<i64>, Vec<String>) =
            BTreeMap::from_iter(cells).into_iter().unzip();

        let mut ranked = Vec::new();
        let judge = |sample: usize, residuals: &[f64]| {
            let own = classes.partition_point(|&class| class < labels[sample]);
            let others = residuals.iter().enumerate().filter(|&(class, _)| class != own);
            if let Some((other, &least)) = others.min_by(|a, b| a.1.total_cmp(b.1)) {
                // A sample of zeros fits every class alike.
                let ratio = if residuals[own] == least { 1.0 } else { residuals[own] / least };
                ranked.push((ratio, batch.lines[sample], own, other));
            }
        };
        let options = terminal::showing(&set.options);
        let warning = dpl::for_each_held_out(&batch.samples()?, &labels, &options, judge)
            .with_context(|| format!("cannot hold out the samples of {}", set.data.name))?;
        set.warn(warning);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let (suspects, samples) = (ranked.partition_point(|suspect| suspect.0 > 1.0), labels.len());
        // Training holds no samples out if it chooses nothing, and warns only near chance.
        if warning.is_none() && suspects >= 20 && 4 * suspects > samples {
            terminal::warn(format!(
                "{suspects} of the {samples} samples fit another class better, so the model is likelier at fault than their labels. Find better settings with dpl train --tune, and give that model as --like"
            ));
        }
        ranked.truncate(self.top.unwrap_or(suspects));

        terminal::clear();
        let mut out = csv::Writer::from_writer(io::stdout().lock());
        out.write_record([set.data.unit(), "label", "other", "ratio"])?;
        for (ratio, line, own, other) in ranked {
            out.write_record([
                &line.to_string(),
                &cells[own],
                &cells[other],
                &format!("{ratio:.3}"),
            ])?;
        }
        Ok(out.flush()?)
    }
}
