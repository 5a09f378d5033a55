//! `dpl predict`.

use crate::classes::Classes;
use crate::read::{Data, Flags, Wanted};
use crate::{store, terminal};
use anyhow::{Context, Result, ensure};
use dpl::{Model, Options, Samples};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

/// Print the label of each sample, one on each line
///
/// Samples are answered as they arrive, so DATA may be of any length. It may hold labels, which
/// are passed over.
///
/// With --top, --probabilities or --reject it prints CSV with a header, whose first column is
/// `label`. There, a name that a spreadsheet would take for a formula, a number or a date gets an
/// apostrophe before it.
#[derive(clap::Args)]
pub struct Predict {
    /// A model from dpl train, or from any other host
    model: PathBuf,
    /// The samples
    data: PathBuf,
    /// Add the K best classes and their residuals, as top_1, residual_1 and so on
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// Add each class's probability, as probability_LABEL. The model must be calibrated
    #[arg(long)]
    probabilities: bool,
    /// Add `familiarity`, and leave the label empty where that is at most ALPHA
    ///
    /// This turns away about that share of the samples of known classes, and more of strangers'.
    /// The model must be calibrated.
    #[arg(long, value_name = "ALPHA")]
    reject: Option<f64>,
    #[command(flatten)]
    flags: Flags,
}

impl Predict {
    pub fn run(&self, options: &Options) -> Result<()> {
        let model = store::model(&self.model)?;
        self.check(&model)?;
        let (classes, names) = (Classes::of_model(&model), model.feature_names());
        let like = Wanted::like(model.n_features(), &names);
        let wanted = Wanted { unlabelled: true, tested: Some(&classes), streaming: true, ..like };
        let mut out = io::stdout().lock();
        if out.is_terminal() {
            terminal::clear();
        }
        let mut data = Data::open(&self.data, &self.flags, wanted)?;
        let header = self.header(&model, &classes);
        let cannot = format!("cannot classify {}", data.name);
        if header.len() == 1 {
            while let Some(batch) = data.part(0, false)? {
                let labels = model.predict(&batch.samples()?, options).context(cannot.clone())?;
                let line = |&id: &i64| terminal::one_line(&classes.text(id)) + "\n";
                out.write_all(labels.iter().map(line).collect::<String>().as_bytes())?;
            }
            return Ok(());
        }
        let mut out = csv::Writer::from_writer(out);
        out.write_record(&header)?;
        while let Some(batch) = data.part(8 * header.len(), false)? {
            let rows = self.rows(&model, &classes, &batch.samples()?, options);
            rows.context(cannot.clone())?.iter().try_for_each(|row| out.write_record(row))?;
            out.flush()?;
        }
        Ok(out.flush()?)
    }

    fn check(&self, model: &Model) -> Result<()> {
        let (classes, held_out) = (model.labels().len(), model.calibration_samples());
        if let Some(k) = self.top {
            let valid = (1..=classes).contains(&k);
            ensure!(valid, "--top is {k}, but must be from 1 to the model's {classes} classes");
        }
        ensure!(
            (!self.probabilities || model.temperature().is_some())
                && (self.reject.is_none() || held_out > 0),
            "{} is not calibrated: train with --calibrate or --tune, or use dpl calibrate",
            self.model.display()
        );
        if let Some(alpha) = self.reject {
            ensure!(
                (0.0..1.0).contains(&alpha),
                "--reject is {alpha}, but must be from 0 to below 1"
            );
            if alpha > 0.0 && alpha * (held_out as f64 + 1.0) < 1.0 {
                terminal::warn(format!(
                    "--reject {alpha} rejects nothing, since the model was calibrated on only {held_out} samples"
                ));
            }
        }
        Ok(())
    }

    fn header(&self, model: &Model, classes: &Classes) -> Vec<String> {
        let mut header = vec!["label".to_owned()];
        header.extend(self.reject.map(|_| "familiarity".into()));
        let ranks = 1..=self.top.unwrap_or(0);
        header.extend(ranks.flat_map(|k| [format!("top_{k}"), format!("residual_{k}")]));
        if self.probabilities {
            header.extend(
                model.labels().iter().map(|&id| format!("probability_{}", classes.text(id))),
            );
        }
        header
    }

    fn rows(
        &self,
        model: &Model,
        classes: &Classes,
        x: &Samples,
        options: &Options,
    ) -> Result<Vec<Vec<String>>> {
        let number = |value: &f64| format!("{value:?}");
        let labels = model.predict(x, options)?;
        let mut rows = Vec::from_iter(labels.iter().map(|&id| vec![classes.cell(id)]));
        if let Some(alpha) = self.reject {
            for (row, familiarity) in rows.iter_mut().zip(model.familiarity(x, options)?) {
                if familiarity <= alpha {
                    row[0].clear();
                }
                row.push(number(&familiarity));
            }
        }
        if let Some(k) = self.top {
            for (row, best) in rows.iter_mut().zip(model.predict_top(x, options, k)?.chunks(k)) {
                row.extend(best.iter().flat_map(|(id, r)| [classes.cell(*id), number(r)]));
            }
        }
        if self.probabilities {
            let mut all = vec![0.0; rows.len() * model.labels().len()];
            model.probabilities_into(x, options, &mut all)?;
            for (row, probabilities) in rows.iter_mut().zip(all.chunks(model.labels().len())) {
                row.extend(probabilities.iter().map(number));
            }
        }
        Ok(rows)
    }
}
