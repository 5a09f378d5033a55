//! `dpl suspects`.

use super::lesson::{Lesson, Way};
use crate::classes::{Classes, as_text};
use crate::read::{Flags, Source};
use crate::settings::{Limits, Settings};
use crate::terminal;
use anyhow::{Context, Result};
use std::{collections::BTreeMap, io, path::PathBuf};

/// Print the lines that are likely mislabelled, the likeliest first
///
/// Each sample is judged by a model that did not see it. The CSV gives its line (in an array, its
/// number from 1), its label, the other class that fits it best, and the ratio of their residuals.
/// Above 1, the other class fits better. A class's only sample has the ratio inf.
#[derive(clap::Args)]
pub struct Suspects {
    /// The samples and their labels
    data: PathBuf,
    /// Print this many, in place of all whose ratio is above 1
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    flags: Flags,
}

impl Suspects {
    pub fn run(&self, limits: &Limits) -> Result<()> {
        let file = (Source::open(&self.data)?, &*self.data);
        let Lesson { mut data, options } =
            Lesson::open(file, &self.flags, (&self.settings, limits), Way::Whole)?;
        let batch = data.all()?;
        data.labels.check(data.count)?;
        let coding = data.labels.encode(&Classes::default());
        let labels = coding.of(&batch.labels);
        let residuals =
            dpl::held_out_residuals(&batch.samples()?, &labels, &terminal::showing(&options))
                .with_context(|| format!("cannot hold out the samples of {}", data.name))?;

        let cell = |(&id, (text, _)): (&i64, &(String, String))| {
            (id, if coding.legend.is_empty() { id.to_string() } else { as_text(text.clone()) })
        };
        let cells = BTreeMap::from_iter(coding.ids.iter().zip(&data.labels.texts).map(cell));
        let mut ranked = Vec::new();
        for ((row, label), line) in residuals.chunks(cells.len()).zip(&labels).zip(&batch.lines) {
            let (own, others): (Vec<_>, Vec<_>) = cells.keys().zip(row).partition(|c| c.0 == label);
            let best = others.into_iter().min_by(|a, b| a.1.total_cmp(b.1));
            // A sample of zeros fits every class alike.
            let ratio = |least: f64| if *own[0].1 == least { 1.0 } else { own[0].1 / least };
            ranked.extend(best.map(|(other, &least)| (ratio(least), line, label, other)));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate(self.top.unwrap_or(ranked.partition_point(|suspect| suspect.0 > 1.0)));

        terminal::clear();
        let mut out = csv::Writer::from_writer(io::stdout().lock());
        out.write_record([data.unit(), "label", "other", "ratio"])?;
        for (ratio, line, label, other) in ranked {
            out.write_record([
                &line.to_string(),
                &cells[label],
                &cells[other],
                &format!("{ratio:.3}"),
            ])?;
        }
        Ok(out.flush()?)
    }
}
