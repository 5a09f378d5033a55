//! What a gallery can do because it keeps its samples, and whom it forgets.

use crate::files::{doubles, npy};
use crate::support::{DIGITS, Desk, joined, labelled, pet_values, rewritten};
use dpl::Statistics;
use serde_json::json;

/// Ten samples of one digit, from the `first` on, under a name.
fn photos(digit: char, first: usize, name: &str) -> String {
    let table = joined(DIGITS.lines().filter(|line| line.ends_with(digit)).skip(first).take(10));
    rewritten(&table, |_, x, _| format!("{x},{name}"))
}

/// A kernel model's landmarks, which its file holds at unit length and less their mean.
fn landmarks(file: &[u8]) -> Vec<f64> {
    let length = u64::from_le_bytes(file[..8].try_into().unwrap()) as usize;
    let index: serde_json::Value = serde_json::from_slice(&file[8..][..length]).unwrap();
    let at = |end: usize| {
        8 + length + index["landmarks"]["data_offsets"][end].as_u64().unwrap() as usize
    };
    file[at(0)..at(1)]
        .chunks(8)
        .map(|bytes| f64::from_le_bytes(bytes.try_into().unwrap()))
        .collect()
}

/// How many pairs of successive photos are both landmarks. Differences ignore the landmarks' mean.
fn pairs_among(photos: &str, landmarks: &[f64]) -> usize {
    let unit = |line: &str| {
        let x = Vec::from_iter(line.split(',').filter_map(|cell| cell.parse::<f64>().ok()));
        let length = x.iter().map(|value| value * value).sum::<f64>().sqrt();
        Vec::from_iter(x.iter().map(|value| value / length))
    };
    let among = |pair: &&[Vec<f64>]| {
        let same = |a: &[f64], b: &[f64]| {
            (0..64).all(|j| (a[j] - b[j] - pair[0][j] + pair[1][j]).abs() < 1e-6)
        };
        landmarks.chunks(64).any(|a| landmarks.chunks(64).any(|b| same(a, b)))
    };
    Vec::from_iter(photos.lines().map(unit)).windows(2).filter(among).count()
}

#[test]
fn forgetting_takes_the_right_persons_landmarks() {
    let desk = Desk::new();
    let old = photos('1', 0, "bob") + &photos('2', 0, "zoe");
    desk.put("old.csv", &old);
    desk.put("new.csv", old + &photos('0', 0, "aaron"));
    desk.put(
        "other.csv",
        photos('0', 10, "aaron") + &photos('1', 10, "bob") + &photos('2', 10, "zoe"),
    );
    desk.run("train old.csv m1 --kernel rbf --samples-per-landmark 1 --tau 0.05");
    for flags in ["", "--stream"] {
        desk.run(&format!("train new.csv m2 --like m1 {flags}"));
        assert_eq!(desk.json("info m2")["labels"], json!(["bob", "zoe", "aaron"]));
        _ = std::fs::remove_file(desk.path("g"));
        desk.run("enrol g other.csv --like m2");
        desk.run("forget g bob");
        desk.run("train g m3");
        let found = |photos: String| pairs_among(&photos, &landmarks(&desk.get("m3")));
        assert_eq!([found(photos('1', 0, "bob")), found(photos('2', 0, "zoe"))], [0, 9], "{flags}");
    }
}

#[test]
fn a_stream_like_a_model_keeps_its_labels_and_its_landmarks_owners() {
    let desk = Desk::new();
    for last in ["3", "zoe"] {
        let two = photos('1', 0, "1") + &photos('2', 0, "2");
        desk.put("two.csv", &two);
        desk.put("three.csv", two + &photos('3', 0, last));
        desk.run("train three.csv m1 --kernel rbf --samples-per-landmark 1");
        desk.run("train two.csv m2 --like m1 --stream");
        assert_eq!(desk.run("predict m2 two.csv"), "1\n".repeat(10) + &"2\n".repeat(10));
        assert!(desk.run("suspects two.csv --like m1 --top 20").contains("\n20,2,1,"));
        _ = std::fs::remove_file(desk.path("g"));
        desk.run("enrol g two.csv --like m2");
        desk.run(&format!("forget g {last}"));
        desk.run("train g m3");
        assert_eq!(desk.json("info m3")["settings"]["landmarks"], 20);
    }
}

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
fn a_gallery_says_that_it_has_lost_the_groups() {
    let (desk, table) = (Desk::new(), joined(DIGITS.lines().take(150)));
    desk.put("clips.csv", rewritten(&table, |i, x, y| format!("clip{},{x},{y}", i / 15)));
    desk.warns("enrol gallery clips.csv --group 1", &["does not keep groups"]);
    desk.run("train gallery model");
    desk.warns("train gallery model --calibrate", &["groups", "dpl calibrate"]);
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
