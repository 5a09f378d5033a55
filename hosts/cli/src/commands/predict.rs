//! `dpl predict`.

use super::explain::Explainer;
use crate::schema::{ClassNames, Data, Flags, Purpose, SampleBatch, Wanted};
use crate::{source::Input, store, terminal};
use anyhow::{Context, Result, ensure};
use dpl::{Model, Options};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

/// Print the label of each sample, one on each line
///
/// Samples are answered as they arrive, so DATA may be of any length. It may hold labels, which
/// are ignored.
///
/// With --top, --probabilities, --reject or --explain it prints CSV with a header, whose first
/// column is `label`. There, a name that a spreadsheet would take for a formula, a number or a date
/// gets an apostrophe before it.
#[derive(clap::Args)]
pub struct Predict {
    /// A model from dpl train, or from any other host
    model: PathBuf,
    /// The samples
    data: PathBuf,
    /// Add the K best classes and their residuals, as top_1, residual_1 and so on
    ///
    /// A residual is the squared error with which a class reconstructs the sample. Less is better.
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// Add each class's probability, as probability_LABEL. The model must be calibrated
    #[arg(long)]
    probabilities: bool,
    /// Add `familiarity`, and leave the label empty where that is at most ALPHA
    ///
    /// This rejects about the fraction ALPHA of the samples of known classes, and far more of the
    /// samples that belong to none. The model must be calibrated.
    #[arg(long, value_name = "ALPHA")]
    reject: Option<f64>,
    /// Add the best class's nearest samples in this gallery, as nearest_1, distance_1 and so on
    ///
    /// A class's samples are numbered from 1, in the order in which they were enrolled.
    #[arg(long, value_name = "GALLERY")]
    explain: Option<PathBuf>,
    /// How many of them to show
    #[arg(long, value_name = "K", default_value_t = 3, requires = "explain")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    nearest: u16,
    #[command(flatten)]
    flags: Flags,
}

fn check_calibrated(calibrated: bool, path: &Path) -> Result<()> {
    ensure!(
        calibrated,
        "{} is not calibrated: train with --calibrate or --tune, or use dpl calibrate",
        path.display()
    );
    Ok(())
}

/// Checks the value of `--reject`, for the model that was loaded from `path`.
pub fn check_reject(alpha: f64, model: &Model, path: &Path) -> Result<()> {
    let held_out = model.calibration_samples();
    check_calibrated(held_out > 0, path)?;
    ensure!((0.0..1.0).contains(&alpha), "--reject is {alpha}, but must be from 0 to below 1");
    if alpha > 0.0 && alpha * (held_out as f64 + 1.0) < 1.0 {
        terminal::warn(format!(
            "--reject {alpha} rejects nothing, since the model was calibrated on only {held_out} samples"
        ));
    }
    Ok(())
}

impl Predict {
    pub fn run(&self, options: &Options) -> Result<()> {
        let model = store::model(&self.model, options)?;
        self.check(&model)?;
        let explainer = self.explain.as_ref().map(|path| {
            Explainer::new(
                store::gallery(Input::open(path)?, options)?,
                &model,
                self.nearest.into(),
                options,
            )
        });
        let (explainer, classes) = (explainer.transpose()?, ClassNames::of(&model));
        let wanted = Wanted { streaming: true, ..Wanted::like(&model, Purpose::Predict) };
        let mut out = io::stdout().lock();
        if out.is_terminal() {
            terminal::clear();
        }
        let mut data = Data::open(Input::open(&self.data)?, &self.flags, wanted)?;
        let mut header = self.header(&classes);
        header.extend(explainer.iter().flat_map(Explainer::header));
        let cannot = format!("cannot classify {}", data.name);
        if header.len() == 1 {
            while let Some(batch) = data.batch(0)? {
                let labels = model.predict(&batch.samples()?, options).context(cannot.clone())?;
                let line = |&label: &i64| terminal::one_line(&classes.text(label)) + "\n";
                let mut lines = Vec::from_iter(labels.iter().map(line));
                batch.dropped.iter().for_each(|&i| lines[i] = "\n".into());
                out.write_all(lines.concat().as_bytes())?;
            }
            return Ok(());
        }
        let mut out = csv::Writer::from_writer(out);
        out.write_record(&header)?;
        while let Some(batch) = data.batch(8 * header.len())? {
            let (labels, mut rows) =
                self.rows(&model, &classes, &batch, options).context(cannot.clone())?;
            if let Some(explainer) = &explainer {
                let cells = explainer.cells(&batch, &labels, &classes, options)?;
                rows.iter_mut().zip(cells).for_each(|(row, cells)| row.extend(cells));
            }
            batch.dropped.iter().for_each(|&i| rows[i].fill(String::new()));
            rows.iter().try_for_each(|row| out.write_record(row))?;
            out.flush()?;
        }
        Ok(out.flush()?)
    }

    fn check(&self, model: &Model) -> Result<()> {
        let classes = model.labels().len();
        if let Some(k) = self.top {
            let valid = (1..=classes).contains(&k);
            ensure!(valid, "--top is {k}, but must be from 1 to the model's {classes} classes");
        }
        check_calibrated(!self.probabilities || model.temperature().is_some(), &self.model)?;
        self.reject.map_or(Ok(()), |alpha| check_reject(alpha, model, &self.model))
    }

    fn header(&self, classes: &ClassNames) -> Vec<String> {
        let mut header = vec!["label".to_owned()];
        header.extend(self.reject.map(|_| "familiarity".into()));
        let ranks = 1..=self.top.unwrap_or(0);
        header.extend(ranks.flat_map(|k| [format!("top_{k}"), format!("residual_{k}")]));
        let all = classes.labels.iter().filter(|_| self.probabilities);
        header.extend(all.map(|&label| format!("probability_{}", classes.text(label))));
        header
    }

    /// Each sample's best label, and its cells under the header.
    fn rows(
        &self,
        model: &Model,
        classes: &ClassNames,
        batch: &SampleBatch,
        options: &Options,
    ) -> Result<(Vec<i64>, Vec<Vec<String>>)> {
        let (x, number) = (batch.samples()?, |value: f64| format!("{value:?}"));
        let top = self.top.unwrap_or(0);
        let k = if self.probabilities { classes.labels.len() } else { top.max(1) };
        let decided = model.decide(&x, options, k)?;
        let row = |i: usize| {
            let (labels, residuals) = (&decided.labels[i * k..][..k], &decided.residuals[i * k..]);
            let mut row = vec![classes.cell(labels[0])];
            if let Some((alpha, familiarity)) = self.reject.zip(decided.familiarity.as_ref()) {
                if familiarity[i] <= alpha {
                    row[0].clear();
                }
                row.push(number(familiarity[i]));
            }
            let best = labels.iter().zip(residuals).take(top);
            row.extend(
                best.flat_map(|(&label, &residual)| [classes.cell(label), number(residual)]),
            );
            if let Some(all) = decided.probabilities.as_ref().filter(|_| self.probabilities) {
                // They come best first, but the header lists the classes by label.
                let mut pairs = Vec::from_iter(labels.iter().zip(&all[i * k..]));
                pairs.sort_unstable_by_key(|pair| pair.0);
                row.extend(pairs.into_iter().map(|pair| number(*pair.1)));
            }
            (labels[0], row)
        };
        Ok((0..batch.lines.len()).map(row).unzip())
    }
}
