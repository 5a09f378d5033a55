//! What training chooses when no flag says otherwise, and how the command reports it.

use crate::support::{DIGITS, Desk, PETS, joined, noise};
use serde_json::{Value, json};

const TEMPERATURES: &str = "1,cold 2,cold 3,cold 31,hot 32,hot 33,hot";

/// 200 rows of a number that decides the label, and one other cell.
fn table(cell: impl Fn(usize) -> String) -> String {
    joined((0..200).map(|i| {
        let (side, label) = if noise(i) < 0.0 { (-1.0, "low") } else { (1.0, "high") };
        format!("{},{},{label}", side * (2.0 + noise(200 + i)), cell(i))
    }))
}

/// The largest residual of any sample, when it is standardised and nothing else. No residual is much
/// more than its sample's squared length.
fn largest_residual(desk: &Desk, flags: &str) -> f64 {
    desk.warned(&format!(
        "train data model --standardize --normalize=off --bias none --tau 0.05 --atoms 1 {flags}"
    ));
    let printed = desk.run("predict model data --top 2");
    let residuals = printed.lines().skip(1).map(|line| line.rsplit_once(',').unwrap().1);
    residuals.map(|residual| residual.parse().unwrap()).fold(0.0, f64::max)
}

#[test]
fn classes_that_differ_only_in_size_are_told_apart() {
    let desk = Desk::new();
    desk.rows("data", TEMPERATURES);
    desk.run("train data model");
    assert_eq!(desk.run("predict model data"), "cold\ncold\ncold\nhot\nhot\nhot\n");
}

#[test]
fn off_is_not_the_same_as_unset() {
    let desk = Desk::new();
    desk.rows("data", TEMPERATURES);
    let scaling = |flags: &str| {
        desk.warned(&format!("train data model {flags}"));
        let settings = &desk.json("info model")["settings"];
        (settings["standardize"] == true, settings["bias"] != 0.0)
    };
    assert_ne!(scaling(""), (false, false));
    assert!(!scaling("--standardize=off").0 && !scaling("--bias none").1);
    assert_eq!(scaling("--standardize=off --bias none"), (false, false));
    assert_eq!(scaling("--tau 0.05"), (false, false));
}

#[test]
fn the_settings_that_info_shows_train_the_same_model() {
    let desk = Desk::new();
    let row = |i: usize| {
        let rare = usize::from(i.is_multiple_of(8));
        format!("{},{},{rare}", noise(i) + rare as f64, 1000.0 * noise(500 + i))
    };
    desk.put("data", joined((0..400).map(row)));
    desk.run("train data chosen");
    let settings = &desk.json("info chosen")["settings"];
    assert!(settings["standardize"] == true && settings["rare_offset"] != 0.0, "{settings}");
    let names = ["standardize", "normalize", "bias", "lambda", "gamma", "rare_offset"];
    let flags = names.map(|name| format!("--{}={}", name.replace('_', "-"), settings[name]));
    desk.run(&format!("train data again {}", flags.join(" ")));
    let residuals = |model: &str| desk.run(&format!("predict {model} data --top 2"));
    assert!(residuals("chosen") == residuals("again"));
    let text = desk.run("info chosen");
    assert!(names.iter().all(|name| text.contains(&format!("\n  {name} "))), "{text}");
}

#[test]
fn a_gap_in_a_category_costs_nothing() {
    let desk = Desk::new();
    let category = |i: usize| format!("c{}", i % 25);
    desk.put("whole", table(category));
    desk.put("data", table(|i| if i == 7 { String::new() } else { category(i) }));
    for flags in ["--standardize", ""] {
        desk.run(&format!("train data model --categorical 2 --missing mean {flags}"));
        assert_eq!(desk.json("score model whole")["accuracy"], 1.0, "{flags}");
    }
}

#[test]
fn filled_gaps_do_not_make_strays_of_a_features_rare_values() {
    let desk = Desk::new();
    for (usual, rare) in [(0.0, [1.0, 1.0]), (7.5, [-20.0, -31.0])] {
        for gaps in [1, 60, 150] {
            desk.put(
                "data",
                table(|i| match i {
                    _ if i < gaps => String::new(),
                    198.. => rare[i % 2].to_string(),
                    _ => usual.to_string(),
                }),
            );
            // The squares of a standardised feature add up to the number of samples, unless some
            // were left out as strays.
            let largest = largest_residual(&desk, "--missing mean");
            assert!(largest < 200.0, "{usual}, {gaps} gaps: {largest}");
        }
    }
}

#[test]
fn a_stray_among_two_values_still_sets_no_scale() {
    let desk = Desk::new();
    desk.put("data", table(|i| if i == 7 { 999_999 } else { i % 2 }.to_string()));
    assert!(largest_residual(&desk, "") > 1e6);
}

#[test]
fn a_constant_feature_with_gaps_stays_constant() {
    let desk = Desk::new();
    desk.put("data", table(|i| if i == 7 { "" } else { "0.1" }.into()));
    desk.run("train data model --missing mean");
    assert_eq!(dpl::Model::load(desk.path("model")).unwrap().fill_values().unwrap()[1], 0.1);
}

#[test]
fn every_warning_is_given_and_kept() {
    let desk = Desk::new();
    desk.rows("data", TEMPERATURES);
    desk.rows("new", "4,cold 30,hot");
    desk.warned("enrol gallery data");
    for command in [
        "train data model --tau 0.05 --calibrate",
        "train gallery model --tau 0.05 --calibrate",
        "calibrate model new model",
    ] {
        let (warnings, kept) = (desk.warned(command).1, desk.json("info model"));
        let (kept, text) = (kept["warnings"].as_array().unwrap(), desk.run("info model"));
        assert!(
            warnings.contains("cannot tell") && warnings.contains("fewer than 19"),
            "{warnings}"
        );
        assert_eq!(warnings.lines().count(), kept.len());
        for warning in kept.iter().map(|warning| warning.as_str().unwrap()) {
            assert!(warnings.contains(warning) && text.contains(warning), "{command}: {warning}");
        }
    }
    desk.put("data", PETS);
    desk.warns("train data model --tune", &["fewer than 19"]);
}

#[test]
fn info_says_when_runs_were_held_out() {
    let desk = Desk::new();
    let mut drift = [0.0; 20];
    let rows = (0..400).map(|i| {
        let cells = drift.iter_mut().enumerate().map(|(j, drift)| {
            *drift = 0.9 * *drift + 0.75 * noise(1000 + 20 * i + j);
            format!("{},", *drift + 0.5 * noise(20 * (i / 100) + j))
        });
        format!("{}{}", cells.collect::<String>(), i / 100)
    });
    desk.put("data", joined(rows));
    desk.warned("train data model --calibrate");
    let length = desk.json("info model")["run_length"].as_u64().unwrap();
    assert!(length > 1 && desk.run("info model").contains(&format!("runs of about {length} ")));
    desk.put("data", table(|i| noise(900 + i).to_string()));
    desk.run("train data model --calibrate");
    assert_eq!(desk.json("info model")["run_length"], json!(null));
    assert!(!desk.run("info model").contains("runs of"));
}

#[test]
fn info_shows_the_mean_recall_and_each_folds_accuracy() {
    let desk = Desk::new();
    desk.put("data", joined(DIGITS.lines().step_by(9)));
    desk.run("train data model --tune --grid-only --lambda 0.003,1 --atoms 2 --folds 3");
    let (tuning, text) = (&desk.json("info model")["tuning"], desk.run("info model"));
    let number = |value: &Value| value.as_f64().unwrap();
    for row in 0..2 {
        let folds = tuning["fold_accuracies"][row].as_array().unwrap();
        let mean = folds.iter().map(number).sum::<f64>() / 3.0;
        let candidate = &tuning["candidates"][row];
        assert!((mean - number(&candidate["accuracy"])).abs() < 0.02, "{tuning}");
        let shown = Vec::from_iter(folds.iter().map(|fold| format!("{:.3}", number(fold))));
        let line = text.lines().find(|line| line.ends_with(&shown.join(" "))).expect(&text);
        let recall = number(&candidate["mean_recall"]);
        let mut cells = line.split_whitespace().filter_map(|cell| cell.parse::<f64>().ok());
        assert!(cells.any(|cell| (cell - recall).abs() < 1e-6), "{line}");
    }
}
