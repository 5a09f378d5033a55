//! What a gallery can do because it keeps its samples.

use crate::files::{doubles, npy};
use crate::support::{DIGITS, Desk, joined, labelled, pet_values};
use dpl::Statistics;
use serde_json::json;

#[test]
fn a_gallery_is_tuned_and_calibrated_from_its_own_samples() {
    let desk = Desk::new();
    desk.put("some.csv", joined(DIGITS.lines().step_by(6)));
    desk.run("enrol gallery some.csv");
    let fixed = "--tune --kernel linear --lambda 0.001,0.01";
    assert!(desk.run(&format!("train gallery tuned {fixed}")).contains("in cross-validation"));
    desk.run("train gallery model --calibrate");
    assert_eq!(desk.json("info model")["calibration"]["samples"], 300);
    desk.run("enrol again gallery --like tuned");
    desk.run("train again model");
    let (tuned, model) = (desk.json("info tuned"), desk.json("info model"));
    assert_eq!(tuned["settings"]["lambda"], model["settings"]["lambda"]);
    assert_eq!(model["calibration"]["samples"], 300);
    desk.run("train again model --calibrate=off");
    assert!(desk.json("info model")["calibration"].is_null());
}

#[test]
fn a_gallery_remembers_to_boost_rare_classes() {
    let desk = Desk::new();
    desk.run("enrol gallery train.csv --boost-rare");
    desk.run("train gallery model");
    desk.run("train train.csv expected --boost-rare");
    assert_eq!(desk.json("info model")["settings"]["boost_rare"], true);
    desk.agree("model", "expected", "test.csv");
}

#[test]
fn a_label_is_explained_by_the_nearest_enrolled_samples() {
    let desk = Desk::new();
    desk.run("train pets.csv model --kernel rbf");
    desk.run("enrol gallery pets.csv --like model");
    let printed = desk.run("predict model pets.csv --explain gallery --nearest 5");
    assert!(printed.starts_with("label,nearest_1,distance_1,nearest_2,"));
    for (i, line) in printed.lines().skip(1).enumerate() {
        let cells = Vec::from_iter(line.split(','));
        let distance = |k: usize| cells[2 * k].parse::<f64>().unwrap();
        assert_eq!((cells[1], &cells[9..]), (&*(i / 3 + 1).to_string(), &["", ""][..]));
        assert!(distance(1) < 1e-6 && distance(2) > 1e-3 && distance(2) <= distance(3), "{line}");
    }
    desk.run("forget gallery cat");
    desk.warns("predict model pets.csv --explain gallery", &["no samples of \"cat\""]);
}

#[test]
fn a_name_joins_a_gallery_of_numbers() {
    let desk = Desk::new();
    desk.put("numbers.csv", labelled(&["0", "1", "5"]));
    desk.put("mixed.csv", labelled(&["1", "ann", "0"]));
    desk.run("enrol gallery numbers.csv");
    desk.run("enrol gallery pets.csv --as zoe");
    desk.run("enrol other numbers.csv");
    desk.run("enrol other mixed.csv");
    assert_eq!(desk.json("info gallery")["labels"], json!(["0", "1", "5", "zoe"]));
    assert_eq!(desk.json("info other")["weights"], json!([8.0, 8.0, 4.0, 4.0]));
    // No two classes may go by one name, and errors use the names.
    desk.refuses("rename gallery zoe 5", &["whole number"]);
    desk.put("stray.csv", "1,2,3,4,5,zoe\n");
    desk.refuses("forget gallery --samples stray.csv", &["\"zoe\""]);
}

#[test]
fn a_class_that_was_named_like_a_number_takes_that_numbers_samples() {
    let desk = Desk::new();
    desk.put("numbers.csv", labelled(&["1", "3"]));
    desk.run("enrol gallery numbers.csv");
    let mut gallery = Statistics::load(desk.path("gallery")).unwrap();
    gallery.set_name(1, "2").unwrap();
    gallery.save(desk.path("gallery")).unwrap();
    desk.put("more.csv", labelled(&["1", "2"]));
    desk.run("enrol gallery more.csv");
    let facts = desk.json("info gallery");
    assert_eq!(
        (&facts["labels"], &facts["weights"]),
        (&json!(["2", "3", "1"]), &json!([12.0, 6.0, 6.0]))
    );
}

#[test]
fn spaces_around_a_label_make_no_second_class() {
    let desk = Desk::new();
    let run = |words: &str, last: &str| {
        assert!(desk.command(words).arg(last).output().unwrap().status.success(), "{words}");
    };
    desk.run("enrol gallery pets.csv");
    run("enrol gallery pets.csv --as", "cat ");
    desk.put("x.npy", doubles("(1, 5)", &pet_values()[..5]));
    desk.put("y.npy", npy("|S4", false, "(1,)", b" cat".iter().copied()));
    desk.run("enrol gallery x.npy --labels y.npy");
    assert_eq!(desk.json("info gallery")["weights"], json!([17.0, 4.0, 4.0]));
    run("forget gallery", " cat");

    // Another host may have made such a class.
    let mut gallery = Statistics::load(desk.path("gallery")).unwrap();
    gallery.set_name(2, "dog ").unwrap();
    gallery.save(desk.path("gallery")).unwrap();
    desk.warns("forget gallery dog", &["\"dog \""]);
    assert!(desk.run("forget gallery dog").contains("0 classes"));
}

#[test]
fn thousands_of_classes_are_forgotten_at_once() {
    let desk = Desk::new();
    desk.put("many.csv", joined((0..6000).map(|i| format!("{},1.5,p{}", i % 7, i / 2))));
    desk.run("enrol gallery many.csv");
    let names = Vec::from_iter((0..3000).step_by(2).map(|i| format!("p{i}"))).join(" ");
    assert_eq!(
        desk.run(&format!("forget gallery {names}")),
        "Forgot 1500 classes: gallery has 1500 classes\n"
    );
}

#[test]
fn every_subcommand_keeps_to_the_memory_limit() {
    let desk = Desk::new();
    desk.run("train train.csv model --kernel rbf --landmarks 200");
    desk.run("enrol gallery train.csv --like model");
    let before = desk.get("gallery");
    for words in ["compact model small", "merge gallery 1 --into 2", "forget gallery 1"] {
        desk.refuses(&format!("{words} --memory-limit 10K --threads 1"), &["limit is 10240 bytes"]);
    }
    assert!(desk.get("gallery") == before && !desk.path("small").exists());
}
