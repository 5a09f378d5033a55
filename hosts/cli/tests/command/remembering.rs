//! A model or a gallery remembers how its table was read.

use crate::support::{Desk, PETS, rewritten};

#[test]
fn ignored_columns_are_remembered_by_position() {
    let desk = Desk::new();
    desk.rows("ids.csv", "101,1,0,a 102,0.9,0.1,a 103,0,1,b 104,0.1,0.9,b");
    desk.run("train ids.csv model --ignore 1");
    desk.run("compact model small");
    desk.run("enrol gallery ids.csv --ignore 1");
    desk.run("enrol gallery ids.csv");
    desk.run("train gallery again");
    desk.run("train ids.csv alike --like model");
    let forms = [
        ("201,1,0.1 202,0.1,1", ""),
        ("201,1,0.1 202,0.1,1", "--ignore 1"),
        ("201,1,0.1,a 202,0.1,1,b", ""),
        ("201,1,0.1, 202,0.1,1,", ""),
        ("1,0.1,a 0.1,1,b", ""),
        ("1,0.1 0.1,1", ""),
        ("1,0.1,201 0.1,1,202", "--ignore 3"),
        ("id,u,v 201,1,0.1 202,0.1,1", ""),
    ];
    for (rows, flags) in forms {
        desk.rows("new.csv", rows);
        for model in ["model", "small", "again", "alike"] {
            assert_eq!(desk.run(&format!("predict {model} new.csv {flags}")), "a\nb\n", "{rows}");
        }
    }
    assert!(desk.run("info model").contains("--label 4 --ignore 1"));
}

#[test]
fn a_file_that_fits_in_two_ways_is_pointed_out() {
    let desk = Desk::new();
    desk.rows("ids.csv", "101,9,0,1 102,8,1,1 103,0,9,2 104,1,8,2");
    desk.run("train ids.csv model --ignore 1");
    desk.rows("new.csv", "201,9,1 202,0,2");
    assert_eq!(desk.run("predict model new.csv"), "1\n2\n");
    desk.rows("new.csv", "8.5,0,1 0.5,9,2");
    assert_eq!(desk.warns("predict model new.csv", &["column 3", "--label"]), "1\n2\n");
    assert_eq!(desk.run("predict model new.csv --label 3"), "1\n2\n");
}

#[test]
fn the_label_column_is_remembered_by_name() {
    let desk = Desk::new();
    desk.rows("first.csv", "kind,u,v 0,1,0 0,0.9,0.1 1,0,1 1,0.1,0.9");
    desk.rows("later.csv", "kind,u,v,camera 0,1,0.1,1 1,0.1,1,0");
    desk.run("train first.csv model --label kind");
    assert_eq!(desk.json("score model later.csv")["accuracy"], 1.0);
    assert_eq!(desk.json("score model later.csv --label camera")["accuracy"], 0.0);
    desk.run("enrol gallery later.csv --like model");
    desk.run("train gallery again");
    assert_eq!(desk.json("score again first.csv")["accuracy"], 1.0);
    desk.warned("calibrate model later.csv a");
    desk.warned("calibrate model later.csv b --label kind");
    assert!(desk.get("a") == desk.get("b"));
    desk.rows("later.csv", "u,v,camera 1,0.1,1 0.1,1,0");
    desk.warns("score model later.csv", &["no column \"kind\"", "\"camera\"", "--label"]);
}

#[test]
fn the_label_column_is_remembered_by_position() {
    let desk = Desk::new();
    desk.model(rewritten(PETS, |_, x, label| format!("{label},{x}")), "--label 1");
    for file in ["data", "pets.csv"] {
        assert_eq!(desk.json(&format!("score model {file}"))["correct"], 12);
        assert_eq!(desk.run(&format!("predict model {file}")), "cat\ndog\nzoë\n".repeat(4));
    }
    // Here the last feature could pass for the labels.
    desk.model("1,9,0,1\n1,8,0,2\n2,0,9,1\n2,0,8,2\n", "--label 1");
    assert_eq!(desk.json("score model data")["correct"], 4);
}

#[test]
fn the_index_base_is_remembered_or_shown_or_asked_for() {
    let desk = Desk::new();
    desk.put("zero", "a 1:9 2:1\nb 1:1 2:9\n");
    desk.model("a 0:1 1:9\nb 0:1 2:9\n", "--zero-based");
    assert_eq!(desk.run("predict model zero"), "a\nb\n");
    desk.put("one", "a 2:9 3:1\nb 2:1 3:9\n");
    desk.refuses("predict model one", &["--zero-based=off"]);
    assert_eq!(desk.run("predict model one --zero-based=off"), "a\nb\n");

    // A table says nothing of the base, and feature 0 is zero throughout.
    desk.model("0,9,0,a\n0,0,9,b\n", "");
    for words in ["predict model zero", "score model zero"] {
        desk.refuses(words, &["from 0 or from 1", "--zero-based"]);
    }
    desk.put("shown", "a 0:0.1 1:9\nb 2:9\n");
    assert_eq!(desk.run("predict model shown"), "a\nb\n");
    assert_eq!(desk.run("predict model zero --zero-based"), "a\nb\n");
    assert_eq!(desk.run("predict model one"), "a\nb\n");
    desk.put("said", "# Column indices are zero-based\na 1:9 2:1\nb 1:1 2:9\n");
    assert_eq!(desk.run("predict model said"), "a\nb\n");
}

#[test]
fn info_shows_the_version_and_a_note() {
    let desk = Desk::new();
    desk.run("train pets.csv model --note MiniLM-{L6}%s");
    desk.run("enrol gallery pets.csv --like model");
    desk.run("train gallery again");
    for file in ["model", "gallery", "again"] {
        let facts = desk.json(&format!("info {file}"));
        assert_eq!(facts["note"], "MiniLM-{L6}%s");
        assert_eq!(facts["written_by"], env!("CARGO_PKG_VERSION"));
        let text = desk.run(&format!("info {file}"));
        assert!(text.contains("MiniLM") && text.contains(env!("CARGO_PKG_VERSION")), "{text}");
    }
}

#[test]
fn a_base_that_was_only_assumed_is_refused_when_it_may_be_wrong() {
    let desk = Desk::new();
    desk.model("a 1:9 2:1\nb 1:1 2:9\n", "");
    desk.put("zero", "a 0:1 1:9\n");
    for flag in ["", "--zero-based"] {
        desk.refuses(&format!("predict model zero {flag}"), &["counts from 0", "Train again"]);
    }
    desk.rows("whole.csv", "0,9,1 0,1,9");
    desk.warns("predict model whole.csv", &["column 3", "--ignore"]);
    desk.run("train data model --zero-based=off");
    desk.run("predict model zero --zero-based");
}

#[test]
fn a_decimal_mark_that_was_given_settles_later_doubts() {
    let desk = Desk::new();
    desk.model("1.500;2;cat\n2;1.500;dog\n", "--decimal comma");
    desk.rows("new.csv", "1.100;30 30;1.100");
    assert_eq!(desk.run("predict model new.csv"), "cat\ndog\n");
    assert_eq!(desk.run("predict model new.csv --decimal point"), "dog\ncat\n");
    desk.rows("new.csv", "1.100,30 30,1.100");
    assert_eq!(desk.run("predict model new.csv"), "dog\ncat\n");
}
