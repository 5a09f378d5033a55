//! Rejecting strangers, size budgets and groups.

use crate::support::{DIGITS, Desk, joined, labelled, rewritten};
use dpl::{Model, Options, Samples};
use serde_json::json;

#[test]
fn score_counts_strangers_as_predict_rejects_them() {
    let desk = Desk::new();
    let train = String::from_utf8(desk.get("train.csv")).unwrap();
    desk.model(joined(train.lines().filter(|line| !line.ends_with('9'))), "--calibrate");
    let printed = desk.run("predict model test.csv --reject 0.05");
    let answers = printed.lines().skip(1).map(|line| line.split(',').next().unwrap());
    let pairs =
        Vec::from_iter(DIGITS.lines().skip(1).step_by(2).map(|l| &l[l.len() - 1..]).zip(answers));
    let count = |wanted: fn(&str, &str) -> bool| pairs.iter().filter(|(a, b)| wanted(a, b)).count();
    let (nines, caught) = (count(|a, _| a == "9"), count(|a, b| a == "9" && b.is_empty()));
    let score = desk.json("score model test.csv --reject 0.05");
    let expected = json!({
        "alpha": 0.05, "strangers": nines, "strangers_rejected": caught,
        "known": 898 - nines, "known_rejected": count(|a, b| a != "9" && b.is_empty()),
    });
    assert!(caught > nines / 4 && score["reject"] == expected, "{}", score["reject"]);
    assert_eq!(score["correct"], caught + count(|a, b| a == b));
    let precision = count(|a, b| a == "3" && b == "3") as f64 / count(|_, b| b == "3") as f64;
    assert_eq!(score["classes"][3]["precision"], precision);
    assert!(
        desk.run("score model test.csv --reject 0.05").contains(&format!("({caught} of {nines})"))
    );
    desk.run("train train.csv plain");
    desk.refuses("score plain test.csv --reject 0.05", &["--calibrate"]);
}

#[test]
fn a_file_with_none_of_the_models_labels_is_refused() {
    let desk = Desk::new();
    desk.put("data", labelled(&["yes", "no", "no"]).repeat(3));
    desk.warned("train data model --calibrate");
    desk.put("dotted.csv", labelled(&["yes.", "no.", "no."]));
    for flags in ["", "--json", "--reject 0.1"] {
        desk.refuses(&format!("score model dotted.csv {flags}"), &["\"yes.\"", "\"yes\""]);
    }
    desk.refuses("score model pets.csv", &["\"cat\"", "\"yes\""]);
    assert_eq!(desk.json("score model pets.csv --reject 0.1")["reject"]["strangers"], 12);
}

#[test]
fn a_budget_bounds_the_file_with_its_schema_and_note() {
    let desk = Desk::new();
    desk.run("enrol gallery train.csv");
    let note = "x".repeat(3000);
    for data in ["train.csv --missing mean", "train.csv --stream", "gallery"] {
        desk.run(&format!("train {data} model --max-bytes 20k --note {note}"));
        assert!(desk.get("model").len() <= 20_000);
        assert!(desk.json("score model test.csv")["accuracy"].as_f64() > Some(0.94));
    }
    let (facts, model) = (desk.json("info model"), Model::load(desk.path("model")).unwrap());
    assert_eq!(facts["settings"]["max_bytes"], 20_000);
    assert_eq!(
        facts["kept"],
        json!({"codes": model.n_atoms(), "bits": model.bits(), "landmarks": 0})
    );
    assert!(desk.run("info model").contains("budgeted model"));
    desk.refuses("train train.csv model --max-bytes 0.1kB", &["max_bytes is 100"]);
    desk.run("train train.csv model --rank 5");
    assert_eq!(desk.json("info model")["kept"]["codes"], 5);
}

#[test]
fn a_group_is_held_out_whole_and_is_no_feature() {
    let desk = Desk::new();
    let table = joined(DIGITS.lines().take(150));
    let grouped = rewritten(&table, |i, x, y| format!("clip{},{x},{y}", i / 15));
    let model = desk.model(grouped, "--group 1 --calibrate");
    let cells =
        Vec::from_iter(table.split([',', '\n']).filter_map(|cell| cell.parse::<f64>().ok()));
    let x = Vec::from_iter(cells.chunks(65).flat_map(|row| &row[..64]).copied());
    let y = Vec::from_iter(cells.chunks(65).map(|row| row[64] as i64));
    let mut options = Options::default();
    options.set_calibrate(true).set_groups(&Vec::from_iter((0..150).map(|i| i / 15)));
    let expected = dpl::train(&Samples::rows(&x, 64).unwrap(), &y, &options).unwrap();
    assert!(model == expected.to_bytes().unwrap());
    assert_eq!(desk.run("predict model data").lines().count(), 150);
    assert!(model != desk.model(table, "--calibrate"));
}

#[test]
fn suspects_warns_of_a_useless_model_as_train_does() {
    let desk = Desk::new();
    let offset =
        |x: &str| Vec::from_iter(x.split(',').map(|cell| format!("1000{cell:0>2}"))).join(",");
    desk.put(
        "offset.csv",
        rewritten(&joined(DIGITS.lines().take(300)), |_, x, y| format!("{},{y}", offset(x))),
    );
    let warning = desk.warned("train offset.csv model --tau 0.05").1;
    assert!(warning.contains("scaling"), "{warning}");
    assert_eq!(desk.warned("suspects offset.csv --tau 0.05").1, warning);
    desk.run("suspects offset.csv");
}

#[test]
fn suspects_says_when_too_many_lines_are_suspect_to_mean_anything() {
    let (desk, table) = (Desk::new(), joined(DIGITS.lines().take(100)));
    // The paper's model fits these arbitrary labels in training, but cannot predict them.
    desk.put("noise.csv", rewritten(&table, |i, x, _| format!("{x},{}", i / 7 % 4)));
    desk.run("train noise.csv model --tau 0.05");
    desk.warns("suspects noise.csv --tau 0.05", &["of the 100 samples", "--tune"]);
    desk.warns("suspects noise.csv", &["held-out samples", "--tune"]);
}
