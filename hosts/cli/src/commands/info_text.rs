//! The facts of `dpl info`, laid out for reading.

use crate::terminal::table;
use serde_json::Value;

/// A JSON value as short text. Fractions are rounded to six digits.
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

pub fn text(facts: &Value) -> String {
    let label = |label: &Value| label.as_str().map_or(label.to_string(), String::from);
    let few = |list: &Value| {
        let first = Vec::from_iter(items(list).iter().take(12).map(label)).join(", ");
        if items(list).len() > 12 { first + ", ..." } else { first }
    };
    let budgeted = facts["compact"] == true && facts["settings"]["max_bytes"].as_u64() > Some(0);
    let kind = match facts["compact"] == true {
        true if budgeted => "budgeted model".into(),
        true => "compact model".into(),
        false if facts["stream"] == true => "stream".into(),
        false => brief(&facts["kind"]),
    };
    let mut parts = vec![table(&[
        vec!["kind".into(), kind, String::new()],
        vec!["features".into(), brief(&facts["features"]), few(&facts["feature_names"])],
        vec!["classes".into(), items(&facts["labels"]).len().to_string(), few(&facts["labels"])],
    ])];
    let version = facts["written_by"].as_str().map(|version| format!("libdpl {version}"));
    let about = [
        ("written by", Some(version.unwrap_or("a libdpl that did not record its version".into()))),
        ("note", facts["note"].as_str().map(String::from)),
        ("read with", facts["read_with"].as_str().filter(|f| !f.is_empty()).map(String::from)),
    ];
    let about = about.into_iter().filter_map(|(name, text)| Some(vec![name.into(), text?]));
    parts.push(table(&Vec::from_iter(about)));
    parts.extend(items(&facts["warnings"]).iter().map(|text| format!("Warning: {}", brief(text))));
    parts.extend(facts["run_length"].as_u64().map(|rows| {
        format!(
            "The rows seemed to be in time order, so runs of about {rows} were held out together."
        )
    }));

    // For a list, such as the energy after each round, only the last value is shown.
    for title in ["Kept", "Settings", "Convergence", "Calibration", "Tuning"] {
        let section = facts[title.to_lowercase()].as_object();
        // Any other model keeps what its settings say.
        let Some(section) = section.filter(|_| budgeted || title != "Kept") else { continue };
        let values =
            section.iter().map(|(name, value)| (name, items(value).last().unwrap_or(value)));
        let shown = values.filter(|(name, v)| {
            !(v.is_null() || v.is_array() || v.is_object() || *name == "chosen")
        });
        let rows =
            Vec::from_iter(shown.map(|(name, value)| vec![format!("  {name}"), brief(value)]));
        parts.push(format!("{title}\n{}", table(&rows)));
    }
    if !items(&facts["recalls"]).is_empty() {
        let percent = |r: &Value| r.as_f64().map_or("-".into(), |r| format!("{:.2}%", 100.0 * r));
        let mut rows = vec![["Class", "Held-out recall"].map(String::from).to_vec()];
        let pairs = items(&facts["labels"]).iter().zip(items(&facts["recalls"]));
        rows.extend(pairs.map(|(class, recall)| vec![label(class), percent(recall)]));
        parts.push(table(&rows));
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
    let names = "standardize kernel width bias atoms landmarks tau lambda gamma rare_offset accuracy mean_recall brier estimate rank";
    let header = [""].into_iter().chain(names.split(' ')).chain(["fold_accuracies"]);
    let mut rows = vec![Vec::from_iter(header.map(String::from))];
    rows.extend(items(&tuning["candidates"]).iter().enumerate().map(|(i, candidate)| {
        let mark = if tuning["chosen"] == i { "*" } else { "" };
        let fold = |accuracy: &Value| accuracy.as_f64().map_or("-".into(), |a| format!("{a:.3}"));
        let folds = Vec::from_iter(items(&tuning["fold_accuracies"][i]).iter().map(fold));
        [mark.into()]
            .into_iter()
            .chain(names.split(' ').map(|name| brief(&candidate[name])))
            .chain([if folds.is_empty() { "-".into() } else { folds.join(" ") }])
            .collect()
    }));
    let key = "* was chosen. 0 atoms, landmarks or rank means the default. A row whose estimate is on was\nscored by a quick formula, and can be compared only with other such rows.";
    format!("{}\n{key}", table(&rows))
}
