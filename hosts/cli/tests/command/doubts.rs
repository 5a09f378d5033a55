//! Files that are not what they seem get a warning or the right advice.

use crate::files::doubles;
use crate::support::{DIGITS, Desk, PETS, joined, labelled, pet_values, rewritten};
use std::io::Write;

#[test]
fn an_empty_label_column_is_pointed_out() {
    let desk = Desk::new();
    desk.rows("odd.csv", "9,0,1, 8,1,1, 0,9,2, 1,8,2,");
    desk.warns("train odd.csv model", &["column 4 is empty", "--label 3"]);
    desk.run("train odd.csv model --label 3");
    desk.rows("odd.csv", ",9,0,1 ,8,1,1 ,0,9,2 ,1,8,2");
    desk.warns("enrol gallery odd.csv", &["column 1 is empty"]);
}

#[test]
fn labels_that_are_not_classes_are_pointed_out() {
    let desk = Desk::new();
    let table = joined(DIGITS.lines().take(60));
    desk.put("prices.csv", rewritten(&table, |i, x, y| format!("{y},{x},{}", 500 + i * i % 211)));
    let warning = desk.warned("train prices.csv model").1;
    assert!(warning.contains("column 66") && warning.contains("--label 1"), "{warning}");
    assert!(!warning.contains("standardize"), "{warning}");
    desk.put("people.csv", rewritten(PETS, |i, x, _| format!("{x},person{i}")));
    assert!(desk.warns("train people.csv model", &["--label"]).contains("12 classes"));

    desk.put("x.npy", doubles("(4, 5)", &pet_values()[..20]));
    desk.rows("y.txt", "ann,a1.png ann,a2.png bob,b1.png bob,b2.png");
    desk.warns("train x.npy model --labels y.txt", &["y.txt, line 1", "--labels-column 1"]);
    assert!(
        desk.warned("train x.npy model --labels y.txt --labels-column 1").0.contains("2 classes")
    );
    desk.rows("y.txt", "who ann ann bob bob");
    desk.refuses("train x.npy model --labels y.txt", &["5 labels", "--labels-column"]);
    for rows in ["who ann ann bob bob", "Photos file;who 1;ann 2;ann 3;bob 4;bob"] {
        desk.rows("y.txt", rows);
        desk.warned("train x.npy model --labels y.txt --labels-column who");
        assert_eq!(desk.json("info model")["labels"], serde_json::json!(["ann", "bob"]));
    }
}

#[test]
fn a_line_that_is_no_sample_is_pointed_out() {
    let desk = Desk::new();
    desk.put("odd.csv", format!("2019,2021,2020,2022,2023,pet\n{PETS}"));
    desk.warns("train odd.csv model", &["line 1", "--header"]);
    desk.put("odd.csv", labelled(&["1", "2", "3"]) + "9,9,9,9,9,Total\n");
    desk.warns("train odd.csv model", &["line 13", "\"Total\""]);
    desk.put("odd.csv", format!("a,b,c,d,e,pet\n{PETS}").repeat(2));
    assert!(desk.warns("train odd.csv model", &["line 14", "header"]).contains("24 samples"));
}

#[test]
fn rs_row_names_are_left_out() {
    let desk = Desk::new();
    let expected = desk.model(format!("a,b,c,d,e,pet\n{PETS}"), "");
    let rows = rewritten(PETS, |i, x, y| format!("\"{}\",{x},\"{y}\"", i + 1));
    desk.put("r.txt", format!("\"a\",\"b\",\"c\",\"d\",\"e\",\"pet\"\n{rows}").replace(',', " "));
    desk.warns("train r.txt model", &["left out", "column 1 (no name)"]);
    assert!(desk.learnt("model") == expected);
    assert_eq!(desk.json("score model r.txt")["correct"], 12);
    desk.run("train r.txt model --ignore 1");
    assert!(desk.learnt("model") == expected);
    desk.put("short.csv", format!("a,b,c,d,e\n{PETS}"));
    desk.refuses("train short.csv model", &["line 2, column 6", "complete the header"]);
}

#[test]
fn what_libsvm_lines_hold_besides_is_not_lost() {
    let desk = Desk::new();
    for first in ["1:0.5 1:1", "-1:0.5 1:1", "1:0.5 2:1"] {
        desk.put("weighted", format!("{first}\n2:0.5 2:1\n"));
        desk.refuses("train weighted model", &["line 1", "LABEL:WEIGHT"]);
    }
    desk.model("C# 1:1 # sharp\nC 2:1\n", "");
    assert_eq!(desk.run("predict model data"), "C#\nC\n");
    desk.put("several", "1,2,3 1:1\n2 2:1\n");
    desk.warns("train several model", &["line 1", "several labels"]);
    desk.put("ranked", "1 qid:1 1:1\n2 qid:2 2:1\n");
    desk.warns("train ranked model", &["--group qid"]);
    desk.run("train ranked model --ignore qid");
    desk.run("train ranked model --group qid");
}

#[test]
fn other_formats_get_one_plain_refusal() {
    let desk = Desk::new();
    let cases: [&[u8]; 7] = [
        b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 5\n2 2 6\n",
        b"{\"x\": [1, 2], \"y\": 1}\n",
        b"X\n\0\0\0\x03\0\x04\x02\x02",
        b"\x28\xb5\x2f\xfd\x04\x58",
        b"\x80\x04\x95\xff\0",
        b"PAR1\x15\x04\x15\0",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x08",
    ];
    for bytes in cases {
        desk.put("odd", bytes);
        desk.refuses("train odd model", &["odd is in a format that dpl does not read", "CSV"]);
    }
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zipped.write_all(PETS.as_bytes()).unwrap();
    let zipped = zipped.finish().unwrap();
    assert!(desk.model(&zipped, "") == desk.model(PETS, ""));
    desk.put("cut", &zipped[..zipped.len() - 9]);
    desk.refuses("train cut model", &["cannot read cut"]);
}

#[test]
fn a_row_of_too_many_cells_is_refused() {
    let desk = Desk::new();
    for (above, line) in [(String::new(), "line 1"), (PETS.repeat(20), "line 241")] {
        desk.put("wide.csv", above + &"1,".repeat(3_000_000) + "a\n");
        desk.refuses("train wide.csv model", &[line, "at most 2097152 cells"]);
    }
}

#[test]
fn a_stray_word_among_numbers_is_to_be_corrected() {
    let desk = Desk::new();
    desk.put("odd.csv", format!("{PETS}1,2,<0.01,4,5,cat\n"));
    desk.refuses("train odd.csv model", &["line 13, column 3", "Correct it"]);
    // SAS and Stata write a full stop for a missing value, and C writes -nan.
    desk.put("odd.csv", format!("{PETS}1,2,.,-nan,5,cat\n"));
    desk.warns("train odd.csv model --missing drop", &["dropped 1 sample"]);
    desk.model(labelled(&["1", "2", "."]), "");
    assert_eq!(desk.run("predict model data"), "1\n2\n.\n".repeat(4));
}
