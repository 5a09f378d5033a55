//! `dpl info`.

use crate::classes::Classes;
use crate::store::Stored;
use crate::terminal::{self, table};
use anyhow::Result;
use dpl::{Model, Statistics};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Print a model's settings, convergence and tuning results, or a gallery's classes
#[derive(clap::Args)]
pub struct Info {
    /// A model or a gallery
    #[arg(value_name = "MODEL_OR_GALLERY")]
    file: PathBuf,
    /// Print JSON, with every label, feature name and round
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(&self) -> Result<()> {
        let facts = match Stored::load(&self.file)? {
            Stored::Model(model) => of_model(&model),
            Stored::Gallery(gallery) => of_gallery(&gallery),
        };
        terminal::say(if self.json { format!("{facts:#}") } else { text(&facts) })
    }
}

fn of_model(model: &Model) -> Value {
    let (classes, report) = (Classes::of_model(model), model.report());
    let mut settings = json!(model.settings());
    for (name, value) in [
        ("standardize", json!(model.standardize())),
        ("normalize", json!(model.normalize())),
        ("bias", json!(model.bias())),
        ("kernel", json!(model.kernel())),
        ("width", json!(model.width())),
        ("degree", json!(model.degree())),
        ("landmarks", json!(model.n_landmarks())),
    ] {
        settings[name] = value;
    }
    let calibration = model.temperature().map(
        |temperature| json!({"temperature": temperature, "samples": model.calibration_samples()}),
    );
    json!({
        "kind": "model",
        "compact": model.is_compact(),
        "features": model.n_features(),
        "feature_names": model.feature_names(),
        "labels": Value::from_iter(model.labels().iter().map(|&id| classes.json(id))),
        "ids": model.labels(),
        "settings": settings,
        "convergence": {
            "stop": report.stop,
            "rounds": report.energy.len(),
            "energy": report.energy,
            "change": report.change,
            "gap": report.gap,
        },
        "warning": report.warning.map(|warning| warning.to_string()),
        "calibration": calibration,
        "tuning": model.search(),
    })
}

fn of_gallery(gallery: &Statistics) -> Value {
    let classes = Classes::of_gallery(gallery);
    json!({
        "kind": "gallery",
        "features": gallery.n_features(),
        "feature_names": gallery.feature_names(),
        "labels": Value::from_iter(gallery.labels().map(|id| classes.json(id))),
        "ids": Value::from_iter(gallery.labels()),
        "weights": Value::from_iter(gallery.weights()),
    })
}

/// A value in a few characters.
fn brief(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::Bool(on) => if *on { "on" } else { "off" }.into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            let rounded: f64 =
                format!("{:.5e}", number.as_f64().unwrap_or(0.0)).parse().unwrap_or(0.0);
            format!("{rounded:?}").trim_end_matches(".0").into()
        }
        _ => value.to_string(),
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(facts: &Value) -> String {
    let label = |label: &Value| label.as_str().map_or(label.to_string(), String::from);
    let few = |list: &Value| {
        let first = Vec::from_iter(items(list).iter().take(12).map(label)).join(", ");
        if items(list).len() > 12 { first + ", ..." } else { first }
    };
    let kind =
        if facts["compact"] == true { "compact model".into() } else { brief(&facts["kind"]) };
    let mut parts = vec![table(&[
        vec!["kind".into(), kind, String::new()],
        vec!["features".into(), brief(&facts["features"]), few(&facts["feature_names"])],
        vec!["classes".into(), items(&facts["labels"]).len().to_string(), few(&facts["labels"])],
    ])];
    parts.extend(facts["warning"].as_str().map(|warning| format!("Warning: {warning}")));

    // Of a list, such as the energy by round, the last value says the most.
    for title in ["Settings", "Convergence", "Calibration", "Tuning"] {
        let Some(section) = facts[title.to_lowercase()].as_object() else { continue };
        let values =
            section.iter().map(|(name, value)| (name, items(value).last().unwrap_or(value)));
        let shown = values.filter(|(name, v)| {
            !(v.is_null() || v.is_array() || v.is_object() || *name == "chosen")
        });
        let rows =
            Vec::from_iter(shown.map(|(name, value)| vec![format!("  {name}"), brief(value)]));
        parts.push(format!("{title}\n{}", table(&rows)));
    }
    if facts["tuning"].is_object() {
        parts.push(candidates(&facts["tuning"]));
    }
    if facts["weights"].is_array() {
        let mut rows = vec![["Class", "Id", "Samples"].map(String::from).to_vec()];
        rows.extend((0..items(&facts["ids"]).len()).map(|k| {
            vec![label(&facts["labels"][k]), brief(&facts["ids"][k]), brief(&facts["weights"][k])]
        }));
        parts.push(table(&rows));
    }
    parts.join("\n\n")
}

fn candidates(tuning: &Value) -> String {
    let names =
        "standardize kernel width bias atoms landmarks tau lambda gamma accuracy brier estimate";
    let mut rows = vec![Vec::from_iter([""].into_iter().chain(names.split(' ')).map(String::from))];
    rows.extend(items(&tuning["candidates"]).iter().enumerate().map(|(i, candidate)| {
        let mark = if tuning["chosen"] == i { "*" } else { "" };
        [mark.into()]
            .into_iter()
            .chain(names.split(' ').map(|name| brief(&candidate[name])))
            .collect()
    }));
    let key = "* was chosen. 0 atoms or landmarks is the default. Estimates compare only with each other.";
    format!("{}\n{key}", table(&rows))
}
