//! An ordinary table trains with no flag but `--label`.

use crate::files::doubles;
use crate::support::{DIGITS, Desk, PETS, joined, labelled, rewritten};
use serde_json::json;

#[test]
fn a_passenger_list_trains_as_it_is() {
    let desk = Desk::new();
    let row = |i: usize| {
        let age = if i == 250 { String::new() } else { (20 + i % 37).to_string() };
        let ticket =
            if i.is_multiple_of(4) { format!("PC {i}") } else { (3000 + i * 7 % 211).to_string() };
        let port = if i == 7 { "" } else { ["S", "C", "Q"][i % 3] };
        let (lived, sex) = (i % 2, ["m", "f"][(i + i / 290) % 2]);
        let (kin, fate) = (["0", "1", "2", "3+"][i % 7 % 4], ["lost", "saved"][lived]);
        format!("{i},{lived},\"Doe, No. {i}\",{sex},{age},{ticket},,{kin},{port},{fate}")
    };
    let table = "PassengerId,Survived,Name,Sex,Age,Ticket,Notes,Kin,Port,Fate\n".to_owned()
        + &joined((0..300).map(row));
    let flags = "--ignore 1,Name,Ticket,Notes,Fate --categorical Sex,Kin,Port --missing mean";
    let expected = desk.model(&table, &format!("--label Survived {flags}"));
    let line = "dpl: data: categories: Sex, Kin, Port; gaps take the mean: Age, Port; \
        left out, unless you give --keep: PassengerId (a row number or a key), \
        Name (text that seldom recurs), Ticket (text that seldom recurs), Notes (empty), \
        Fate (a copy of the labels)\n";
    for words in ["train data model", "train data streamed --stream", "enrol gallery data"] {
        assert_eq!(desk.warned(&format!("{words} --label Survived")).1, line);
    }
    assert!(desk.learnt("model") == expected);
    assert!(desk.piped("train - piped --label Survived", table.as_bytes()).status.success());
    assert!(desk.learnt("piped") == expected);
    assert_eq!(desk.features("streamed"), desk.features("model"));
    assert_eq!(desk.json("score model data")["correct"], 290);
    desk.warns("train data model --keep 1 --ignore Name,Ticket,Sex,Kin", &["labels: Fate"]);
    assert_eq!(desk.features("model"), "PassengerId Age Port=C Port=Q Port=S");
    desk.refuses("train data model --keep Age --ignore Age", &["\"Age\"", "another does not"]);
}

#[test]
fn row_numbers_and_keys_are_left_out() {
    let (desk, digits) = (Desk::new(), joined(DIGITS.lines().take(100)));
    let numbered = |table, number: fn(usize) -> usize| {
        rewritten(table, |i, x, y| format!("{},{x},{y}", number(i)))
    };
    let shuffled = numbered(PETS, |i| i * 50 % 97);
    let headed = |name: &str| format!("{name},a,b,c,d,e,pet\n{shuffled}");
    let tables = [
        numbered(PETS, |i| i + 1),
        numbered(PETS, |i| 1000 + i * i),
        numbered(&digits, |i| i * 37 % 131),
        numbered(&digits, |i| 840_000 + i * i * 7919 % 100_003),
        rewritten(PETS, |i, x, y| format!("{i}.jpg,{x},{y}")),
    ];
    for table in tables.into_iter().chain(["", "Unnamed: 0", "X", "PetId", "id"].map(headed)) {
        let expected = desk.model(&table, "--ignore 1");
        assert!(desk.remarked(&table, "", &["left out"]) == expected, "{table}");
    }

    // Neither a name that ends like a key's, nor an income, nor a few regions is one.
    let names = String::from_iter((0..64).map(|j| format!("p{j},"))) + "digit\n";
    let incomes = numbered(&digits, |i| 840_000 + i * i * 7919 % 100_003);
    let regions = format!("region_id,a,b,c,d,e,pet\n{}", numbered(PETS, |i| i % 2));
    for table in [headed("acid"), format!("income,{names}{incomes}"), regions] {
        desk.put("data", table);
        assert!(!desk.warned("train data model").1.contains("left out"));
    }

    desk.put("y.txt", "1\n2\n".repeat(6));
    desk.put(
        "x.npy",
        doubles("(12, 2)", &Vec::from_iter((0..12).flat_map(|i| [i % 2, i]).map(f64::from))),
    );
    desk.warns("train x.npy model --labels y.txt", &["feature 2", "row number"]);
}

#[test]
fn a_copy_of_the_labels_is_left_out_unless_nothing_else_is_there() {
    let (desk, table) = (Desk::new(), joined(DIGITS.lines().take(60)));
    let expected = desk.model(&table, "");
    for copy in ["", "digit "] {
        let doubled = rewritten(&table, |_, x, y| format!("{x},{copy}{y},{y}"));
        assert!(desk.remarked(doubled, "", &["column 65 (a copy of the labels)"]) == expected);
    }
    desk.put("y.txt", rewritten(&table, |_, _, y| y.into()));
    assert!(desk.remarked(&table, "--labels y.txt", &["column 65"]) == expected);
    desk.model("1,0,x\n0,1,y\n".repeat(20), "");
    assert_eq!(desk.json("info model")["features"], 2);
}

#[test]
fn a_few_bad_cells_do_not_make_a_category() {
    let desk = Desk::new();
    let table = |bad: &[usize], usual: fn(usize) -> String| {
        let cell = |i| if bad.contains(&i) { "n.d.".into() } else { usual(i) };
        joined((0..400).map(|i| format!("{}.5,{},{}", i % 9, cell(i), i % 2)))
    };
    for table in [
        table(&[300], |i| (i % 3).to_string()),
        table(&[300, 301, 399], |i| (i % 50).to_string()),
        table(&Vec::from_iter(300..400), |i| format!("0.{i}")),
    ] {
        desk.put("data", table);
        desk.refuses("train data model", &["line 301, column 2", "\"n.d.\" is not a number"]);
    }
}

#[test]
fn na_is_a_class_among_codes_and_a_gap_where_it_is_rare() {
    let desk = Desk::new();
    for rows in [
        "1,0,EU 2,0.1,EU 0,1,NA 0.1,2,NA 1,1,AS 2,,AS",
        "1,0,EMEA 2,0,EMEA 0,1,NA 1,1,APAC 2,2,APAC",
    ] {
        desk.rows("data", rows);
        for flags in ["", "--missing mean", "--missing drop", "--stream"] {
            let printed = desk.warned(&format!("train data model {flags}")).0;
            assert!(printed.contains("3 classes"), "{rows} {flags}: {printed}");
        }
        assert_eq!(desk.warned("score model data").0.matches("\nNA ").count(), 1);
    }
    let expected = desk.model(PETS, "");
    for word in ["NA", "?", "NULL", ""] {
        let table = format!("{PETS}1,1,1,1,1,{word}\n");
        assert!(desk.remarked(&table, "", &["dropped 1 sample without a label"]) == expected);
        assert!(desk.warns("score model data", &["dropped 1"]).contains("12 of 12"));
        let kept = desk.warned("train data model --keep 6").0;
        assert_eq!(kept.contains("4 classes"), !word.is_empty(), "{kept}");
    }
    desk.put("blank", format!("a,b,c,d,e,pet\n{}", labelled(&[""])));
    desk.refuses("train blank model", &["no sample has a label"]);
    desk.model(labelled(&["none", "mild", "NULL"]), "--missing mean");
    assert_eq!(desk.json("info model")["labels"], json!(["NULL", "mild", "none"]));
}

#[test]
fn none_and_a_code_that_spells_na_are_values() {
    let desk = Desk::new();
    let cases = [
        ("none low high", "v=high v=low v=none"),
        ("None - yes", "v=- v=None v=yes"),
        ("EU NA AS", "v=AS v=EU v=NA"),
        ("male NA female", "v=female v=male"),
    ];
    for (values, features) in cases {
        let values = Vec::from_iter(values.split(' '));
        let rows = (0..12).map(|i| format!("{},{}.5,{}", values[i % 3], i % 2, i % 2));
        desk.put("data", "v,x,y\n".to_owned() + &joined(rows));
        for flags in ["", "--missing drop", "--categorical v --missing mean"] {
            let remarks = desk.warned(&format!("train data model {flags}")).1;
            assert_eq!(desk.features("model"), format!("{features} x"));
            assert!(
                values[0] == "male" || !(remarks.contains("gaps") || remarks.contains("dropped"))
            );
        }
    }
}

#[test]
fn categories_that_are_numbers_sort_as_numbers() {
    let desk = Desk::new();
    desk.rows("data", "month,y 10,a 2,a 1,b 12,b -3,a 2.5,b late,b");
    desk.warned("train data model --categorical month");
    assert_eq!(desk.features("model").replace("month=", ""), "-3 1 2 2.5 10 12 late");
}

#[test]
fn an_older_releases_schema_keeps_its_order_and_its_means() {
    let desk = Desk::new();
    desk.model("1,0,0,1,a\n0,1,0,2,b\n0,0,1,9,c\n", "");
    desk.rows("encoded", "0,1,0,4 0,0,1,2 0.5,0.25,0.25,1");
    let expected = desk.run("predict model encoded --top 3");
    let mut model = dpl::Model::load(desk.path("model")).unwrap();
    let columns = json!([{"at": 0, "role": {"category": ["1", "10", "2"]}}]);
    let schema = json!({"columns": columns, "missing": "mean", "means": [0.5, 0.25, 0.25, 4.0]});
    model.set_metadata("schema", &schema.to_string()).unwrap();
    model.save(desk.path("model")).unwrap();
    desk.rows("raw", "10,NA 2,2 ,1");
    assert_eq!(desk.run("predict model raw --top 3"), expected);
}

#[test]
fn a_cell_may_hold_a_vector() {
    let desk = Desk::new();
    let names = "e[0],e[1],e[2],e[3],e[4],pet\n";
    let (named, bare) = (desk.model(format!("{names}{PETS}"), ""), desk.model(PETS, ""));
    let answers = desk.run("predict model data --top 2");
    for (open, between, close) in [
        ("", ", ", ""),
        ("", ",", ""),
        (" ", "  ", " "),
        ("", "\n ", ""),
        ("np.float32(", "), np.float32(", ")"),
    ] {
        let rows = rewritten(PETS, |_, x, y| {
            format!("\"[{open}{}{close}]\",{y}", x.replace(',', between))
        });
        assert!(desk.model(&rows, "") == bare, "{rows}");
        assert_eq!(desk.run("predict model data --top 2"), answers);
        assert!(desk.model(format!("e,pet\n{rows}"), "") == named, "{rows}");
        assert_eq!(desk.run("predict model data --top 2"), answers);
    }
    assert!(desk.model(rewritten(PETS, |_, x, y| format!("{y},\"[{x}]\"")), "") == bare);
    let cases = [
        ("[1, 2]", "has 2 numbers, but needs 5"),
        ("[1 2 ... 4 5]", "tolist"),
        ("[1,2,x,4,5]", "\"x\""),
        ("7", "not a vector"),
    ];
    let good = rewritten(PETS, |_, x, y| format!("\"[{x}]\",{y}"));
    for (cell, cause) in cases {
        desk.put("bad", format!("{good}\"{cell}\",cat\n"));
        desk.refuses("train bad model", &["line 13, column 1", cause]);
    }

    // NumPy wraps a long array over more lines than the preview has.
    let long =
        |i: usize| format!("\"[{}]\",{}", format!("{}.5 1.\n ", i % 2 * 9).repeat(300), i % 2);
    desk.model("e,y\n".to_owned() + &joined((0..4).map(long)), "");
    assert_eq!(desk.json("info model")["features"], 600);
}

#[test]
fn a_raw_array_is_not_taken_for_encoded_rows() {
    let desk = Desk::new();
    let table = "id,sex,x,y\n7,0,1,a\n3,1,2,a\n9,0,8,b\n4,1,9,b\n";
    desk.model(table, "--ignore id --categorical sex");
    desk.put("raw.npy", doubles("(2, 3)", &[1.0, 0.0, 1.0, 2.0, 1.0, 9.0]));
    desk.refuses("predict model raw.npy", &["sample 2", "not encoded", "\"sex\""]);
    desk.put("encoded.npy", doubles("(2, 3)", &[1.0, 0.0, 1.0, 0.0, 1.0, 9.0]));
    assert_eq!(desk.run("predict model encoded.npy"), "a\nb\n");
}
