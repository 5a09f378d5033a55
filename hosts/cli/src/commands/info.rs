//! `dpl info`.

use super::info_text::text;
use crate::schema::{ClassNames, Labelled, Purpose, Wanted};
use crate::{source::Input, store::Stored, terminal};
use anyhow::Result;
use dpl::{Model, Options, Statistics};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Print a model's settings, convergence and tuning results, or a gallery's classes
///
/// A model's settings include those that training chose. Given as flags, they train it again.
///
/// For either, it also shows the version of libdpl that wrote the file, the --note that it was
/// given, and the flags that it remembers for reading DATA.
#[derive(clap::Args)]
pub struct Info {
    /// A model or a gallery
    #[arg(value_name = "MODEL_OR_GALLERY")]
    file: PathBuf,
    /// Print JSON, with every label, feature name and round, and numbers in full
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(&self, limits: &Options) -> Result<()> {
        let facts = match Stored::read(Input::open(&self.file)?, limits)? {
            Stored::Model(model) => with_common(of_model(&model), &*model),
            Stored::Gallery(gallery) => with_common(of_gallery(&gallery), &*gallery),
        };
        terminal::say(if self.json { format!("{facts:#}") } else { text(&facts) })
    }
}

/// Adds the facts that models and galleries both have.
fn with_common(mut facts: Value, owner: &dyn Labelled) -> Value {
    let (classes, schema) = (ClassNames::of(owner), Wanted::like(owner, Purpose::Test).schema);
    let text = |key| json!(owner.metadata(key).filter(|text| !text.is_empty()));
    facts["features"] = json!(owner.n_features());
    facts["feature_names"] = json!(owner.feature_names());
    facts["labels"] = classes.labels.iter().map(|&label| classes.json(label)).collect();
    facts["ids"] = json!(classes.labels);
    facts["written_by"] = text("written_by");
    facts["note"] = text("note");
    facts["read_with"] = json!(schema.flags());
    facts["schema"] = json!(schema);
    facts
}

fn of_model(model: &Model) -> Value {
    let report = model.report();
    let mut settings = json!(model.settings());
    for (name, value) in [
        ("standardize", json!(model.standardize())),
        ("normalize", json!(model.normalize())),
        ("bias", json!(model.bias())),
        ("kernel", json!(model.kernel())),
        ("width", json!(model.width())),
        ("degree", json!(model.degree())),
        ("landmarks", json!(model.n_landmarks())),
        ("samples_per_landmark", json!(model.samples_per_landmark())),
        ("rare_offset", json!(model.settings().rare_offset.unwrap_or(0.0))),
    ] {
        settings[name] = value;
    }
    let classes = ClassNames::of(model);
    if let Some(recall) = model.settings().recall {
        settings["recall"] = json!(format!("{}={}", classes.text(recall.label), recall.fraction));
    }
    let calibration = model.temperature().map(
        |temperature| json!({"temperature": temperature, "samples": model.calibration_samples()}),
    );
    json!({
        "kind": "model",
        "compact": model.is_compact(),
        "settings": settings,
        "kept": {"codes": model.n_atoms(), "bits": model.bits(), "landmarks": model.n_landmarks()},
        "convergence": {
            "stop": report.stop,
            "rounds": report.energy.len(),
            "energy": report.energy,
            "change": report.change,
            "gap": report.gap,
        },
        "warning": report.warning.map(|warning| warning.to_string()),
        "warnings": Value::from_iter(report.warnings().map(|warning| warning.to_string())),
        "recalls": report.recalls,
        "run_length": report.run_length,
        "calibration": calibration,
        "tuning": model.search(),
    })
}

fn of_gallery(gallery: &Statistics) -> Value {
    let kept = gallery.labels().map(|label| gallery.n_samples(label).unwrap_or(0));
    json!({
        "kind": "gallery",
        "stream": gallery.is_stream(),
        "weights": Value::from_iter(gallery.weights()),
        "kept_samples": Value::from_iter(kept),
    })
}
