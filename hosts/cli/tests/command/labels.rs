use crate::support::{Desk, labelled, pet_values, rewritten};
use dpl::{Model, Options, Samples};
use serde_json::json;

#[test]
fn whole_numbers_stand_for_themselves() {
    let desk = Desk::new();
    let spellings = ["+1", "-3.0", "9007199254740993", "1.000000e+00", "-3", "9007199254740993.0"];
    for flags in ["", "--stream"] {
        let model = Model::from_bytes(&desk.model(labelled(&spellings), flags)).unwrap();
        assert_eq!((model.labels(), model.legend()), (&[-3, 1, 9007199254740993][..], ""));
        assert_eq!(desk.run("predict model data"), "1\n-3\n9007199254740993\n".repeat(4));
        assert_eq!(desk.json("score model data")["correct"], 12);
    }
}

#[test]
fn other_labels_come_back_as_they_were_written() {
    let desk = Desk::new();
    let sets = [
        ["7", "007", "07"],
        ["1.1", "1.10", "2b"],
        ["2", "1", "NA or {}%s"],
        ["1E3", "1000", "99999999999999999999"],
        ["NA", "EU", "日本"],
    ];
    for (labels, flags) in sets.iter().flat_map(|labels| [(labels, ""), (labels, "--stream")]) {
        let model = Model::from_bytes(&desk.model(labelled(labels), flags)).unwrap();
        assert_eq!(desk.run("predict model data"), (labels.join("\n") + "\n").repeat(4));
        assert_eq!(desk.json("score model data")["correct"], 12);
        let mut names = *labels;
        names.sort();
        let legend: serde_json::Value = serde_json::from_str(model.legend()).unwrap();
        assert_eq!(legend, json!({"type": "string", "labels": [0, 1, 2], "names": names}));
    }
}

#[test]
fn a_gap_or_a_measurement_is_no_class() {
    let desk = Desk::new();
    desk.put("gap.csv", labelled(&["1", "2", "NaN"]));
    let printed = desk.warns("train gap.csv model", &["dropped 4 samples", "\"NaN\""]);
    assert!(printed.contains("2 classes"), "{printed}");
    let table = labelled(&["1"]).repeat(4);
    desk.put("real.csv", rewritten(&table, |i, features, _| format!("{features},{i}.5")));
    desk.refuses("train real.csv model", &["line 1, column 6", "--label"]);
}

#[test]
fn likely_slips_are_kept_and_pointed_out() {
    let desk = Desk::new();
    for twin in ["Zoë", "zoë.", "zoe\u{308}", "ｚoë"] {
        desk.put("twins.csv", labelled(&["zoë", "bob", twin]));
        let (printed, warning) = desk.warned("train twins.csv model");
        assert!(printed.contains("3 classes") && warning.contains("line 3, column 6"), "{warning}");
    }
    desk.run("enrol gallery pets.csv");
    assert!(desk.warned("enrol gallery pets.csv --as Cat").1.contains("apart from \"cat\""));
    desk.put("halves.csv", labelled(&["1", "1.5", "2"]));
    assert!(desk.warned("train halves.csv model").1.contains("--label"));
    assert_eq!(desk.run("predict model halves.csv"), "1\n1.5\n2\n".repeat(4));
}

#[test]
fn other_hosts_types_are_printed_and_matched() {
    let (desk, x) = (Desk::new(), pet_values());
    let reals = r#"{"type":"float64","labels":[0,1],"names":["0.10000000000000001","2.0"]}"#;
    let cases = [
        (reals, ["0.1", "2"], ["0.10", "2.0"]),
        (r#"{"type":"bool"}"#, ["False", "True"], ["FALSE", "1"]),
        (r#"{"type":"char","labels":[1],"names":["bob"]}"#, ["0", "bob"], ["0.0", "bob"]),
        ("any text", ["0", "1"], ["000", "001"]),
    ];
    for (legend, printed, written) in cases {
        let mut options = Options::default();
        options.set_legend(legend).unwrap();
        let model = dpl::train(&Samples::rows(&x[..10], 5).unwrap(), &[0, 1], &options).unwrap();
        model.save(desk.path("model")).unwrap();
        desk.put("two.csv", Vec::from_iter(labelled(&written).lines().take(2)).join("\n"));
        assert_eq!(desk.run("predict model two.csv"), printed.join("\n") + "\n");
        assert_eq!(desk.json("score model two.csv")["correct"], 2);
    }
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let desk = Desk::new();
    let cases = [
        (["=1+1", "@SUM(A1)", "-2+3"], ["'=1+1", "'@SUM(A1)", "'-2+3"]),
        (["007", "1-2", "SEPT2"], ["'007", "'1-2", "'SEPT2"]),
        (["\"a,\"\"b\"", "mark2", "TRUE"], ["\"a,\"\"b\"", "mark2", "'TRUE"]),
        (["-1", "0", "1"], ["-1", "0", "1"]),
    ];
    for (labels, cells) in cases {
        desk.model(labelled(&labels), "");
        let printed = desk.run("predict model data --top 1");
        for (line, cell) in printed.lines().skip(1).zip(cells) {
            assert!(line.starts_with(&format!("{cell},{cell},")), "{line}");
        }
        let suspects = desk.run("suspects data --top 12");
        assert!(cells.iter().all(|cell| suspects.contains(&format!(",{cell},"))), "{suspects}");
    }
}
