use crate::support::{Desk, PETS, joined, labelled, rewritten};

const HEADER: &str = "a,b,c,d,e,pet\n";

fn european(table: &str) -> String {
    table.replace(',', ";").replace('.', ",")
}

#[test]
fn a_table_as_spreadsheets_save_it_gives_the_clean_model() {
    let desk = Desk::new();
    for clean in [PETS.to_owned(), format!("{HEADER}{PETS}")] {
        let expected = desk.model(&clean, "");
        let quoted = joined(clean.lines().map(|l| format!("\"{}\"", l.replace(',', "\",\""))));
        let forms = [
            european(&clean),
            european(&clean).replace(';', "\t"),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\n\n,,,,,\n"),
            clean.replace('\n', ",,\n"),
            joined(clean.lines().map(|line| format!(",{line}"))),
            clean.replace(',', ", "),
            clean.replace(',', "   "),
            clean.replace(',', "|"),
            clean.trim_end().into(),
            format!("# made on Monday\n{clean}"),
            format!("sep=;\n{}", european(&clean)),
            quoted.replace('.', ","),
            quoted.replace(',', ", "),
            quoted,
        ];
        for form in forms {
            assert!(desk.model(&form, "") == expected, "{form}");
        }
        let units = format!("\u{feff}{clean}").encode_utf16().collect::<Vec<_>>();
        let utf16: Vec<u8> = units.into_iter().flat_map(u16::to_le_bytes).collect();
        assert!(desk.model(utf16, "") == expected);
        assert!(desk.piped("train - piped", clean.as_bytes()).status.success());
        assert!(desk.learnt("piped") == expected);
    }
    let expected = desk.learnt("model");
    let titled = format!("Pets, 2024,,,,\nSaved 12:30\n,,,,,\n{HEADER}{PETS}");
    assert!(desk.model(&titled, "") == expected);
    assert!(desk.model(format!("sep=;\n{}", european(&titled)), "") == expected);
    assert!(desk.model(format!("# {HEADER}{PETS}"), "") == expected);
}

#[test]
fn what_is_ambiguous_names_the_flag_that_settles_it() {
    let desk = Desk::new();
    let numbered = labelled(&["1", "2", "3"]);
    let headed = |header: &str, table: &str| format!("{header}\n{table}");
    let indexed = rewritten(PETS, |i, features, label| format!("{i},{features},{label}"));
    let cases = [
        (headed("Pets", PETS), "line 1", "--skip 1", PETS),
        (headed("0,1,2,3,4,pet", PETS), "line 1", "--header", &headed("0,1,2,3,4,pet", PETS)),
        (headed("9,7,8,5,6,pet", &numbered), "line 1", "--header", ""),
    ];
    for (table, place, flag, clean) in cases {
        desk.put("odd.csv", &table);
        desk.refuses("train odd.csv model", &["odd.csv", place, flag]);
        let model = desk.model(&table, flag);
        if flag == "--header" {
            assert!(desk.run("train data model --header").contains("12 samples"));
        } else {
            assert!(model == desk.model(clean, ""), "{table}");
        }
    }

    desk.put("odd.csv", headed(",0,1,2,3,4,5", &indexed));
    desk.refuses("train odd.csv model --header --ignore 1", &["+1 or +3"]);
    assert!(desk.run("train odd.csv model --header --ignore +1").contains("5 features"));

    let table = "1.500;2;cat\n2;1.500;dog\n";
    desk.put("odd.csv", table);
    desk.refuses("train odd.csv model", &["line 1, column 1", "--decimal"]);
    assert!(desk.model(table, "--decimal comma") == desk.model("1500,2,cat\n2,1500,dog\n", ""));
    assert!(desk.model(table, "--decimal point") == desk.model("1.5,2,cat\n2,1.5,dog\n", ""));

    let latin: Vec<u8> = PETS.chars().map(|c| c as u8).collect();
    desk.put("odd.csv", &latin);
    desk.refuses("train odd.csv model", &["line 3", "--encoding"]);
    assert!(desk.model(latin, "--encoding windows-1252") == desk.model(PETS, ""));
}

#[test]
fn thousands_and_truth_values_are_numbers() {
    let desk = Desk::new();
    let expected = desk.model("1234.5,0,-2,cat\n0.5,1,3000,dog\n", "");
    assert!(desk.model("1.234,5;FALSE;−2;cat\n0,5;TRUE;3 000;dog\n", "") == expected);
    assert!(desk.model("\"1,234.5\",False,-2,cat\n.5,True,\"3,000\",dog\n", "") == expected);
}

#[test]
fn a_bad_cell_is_refused_by_line_and_column() {
    let desk = Desk::new();
    let cases = [
        ("1,2,3,1e999,5,cat", "column 4", "not finite"),
        ("1,2,3,4,tall,cat", "column 5", "\"tall\" is not a number"),
        ("1,2,3,\"4,5\",5,cat", "column 4", "decimal mark"),
        ("1,2,3", "column 4", "missing"),
        ("1,2,3,4,5,6,cat", "column 7", "more cells"),
        ("1,2,3,4,5,\"cat", "column 6", "never closed"),
    ];
    for (row, column, cause) in cases {
        for (above, line) in [(HEADER.into(), 2), (format!("\n{PETS}\n1,2,3,4,5,\"a\nb\"\n"), 17)] {
            desk.put("bad.csv", format!("{above}{row}\n{PETS}").replace('\n', "\r\n"));
            desk.refuses(
                "train bad.csv model",
                &[&format!("bad.csv, line {line}, {column}"), cause],
            );
        }
    }
    for first in ["1,NA,3,4,5,cat", "NA,NA,NA,NA,NA,cat", ",,,,,cat"] {
        desk.put("bad.csv", format!("{first}\n{PETS}"));
        assert!(desk.warns("train bad.csv model", &["take the mean"]).contains("13 samples"));
        std::fs::remove_file(desk.path("model")).unwrap();
    }
    for empty in ["", "\n\n", HEADER] {
        desk.put("bad.csv", empty);
        desk.refuses("train bad.csv model", &["bad.csv has no samples"]);
    }
    assert!(!desk.path("model").exists());
}

#[test]
fn columns_are_matched_by_name() {
    let desk = Desk::new();
    desk.model(format!("{HEADER}{PETS}"), "");
    let expected = desk.run("predict model pets.csv --top 2");
    let backwards = |line: &str| Vec::from_iter(line.rsplit(',')).join(",");
    let table = joined(format!("{HEADER}{PETS}").lines().map(|l| format!("note,{}", backwards(l))));
    desk.put("other.csv", &table);
    assert_eq!(desk.run("predict model other.csv --top 2"), expected);
    assert_eq!(desk.json("score model other.csv")["correct"], 12);
    assert_eq!(desk.json("score model other.csv --label pet")["correct"], 12);
    desk.refuses("score model other.csv --label kind", &["no column \"kind\"", "\"pet\""]);
    desk.put("other.csv", table.replacen(",c,", ",z,", 1));
    desk.refuses("predict model other.csv", &["other.csv, line 1", "\"c\""]);
}

#[test]
fn predicting_takes_samples_with_or_without_labels() {
    let desk = Desk::new();
    desk.model(PETS, "");
    desk.put("bare.csv", rewritten(PETS, |_, features, _| features.into()));
    desk.put("unknown.csv", labelled(&["?"]));
    for file in ["pets.csv", "bare.csv", "unknown.csv"] {
        assert_eq!(desk.run(&format!("predict model {file}")), "cat\ndog\nzoë\n".repeat(4));
    }
    desk.refuses("score model bare.csv", &["4 features beside its labels", "needs 5"]);
    desk.refuses("predict model test.csv", &["65 features", "needs 5"]);
}

#[test]
fn a_label_column_that_is_taken_for_a_feature_is_pointed_out() {
    let desk = Desk::new();
    desk.put("first.csv", "label,a,b\n1,9,0\n1,8,0\n2,0,1\n2,1,1\n");
    assert!(desk.warned("train first.csv model").1.contains("--label 1"));
    desk.put("data", "1,9,0\n2,0,1\n");
    desk.put("bare.csv", "9,0,1\n0,1,2\n");
    desk.run("train bare.csv last");
    desk.warns("predict last data", &["--label 1"]);
    assert_eq!(desk.run("predict last data --label 1"), "1\n2\n");
}
