//! Tables with gaps and categories.

use crate::files::doubles;
use crate::support::Desk;
use serde_json::json;

const BIRDS: &str = "bird,island,bill,mass,sex a,Dream,4,1,f a,Dream,NA,2,m a,Biscoe,6,1.5,NA \
                     b,Biscoe,1,8,f b,Biscoe,2,,m b,Dream,2,7.5,f";
const FLAGS: &str = "--label bird --categorical island,sex";

#[test]
fn they_give_the_model_of_the_table_encoded_by_hand() {
    let desk = Desk::new();
    desk.rows("birds.csv", BIRDS);
    let header = "island=Biscoe,island=Dream,bill,mass,sex=f,sex=m,bird\n";
    let kept = ["0,1,4,1,1,0,a\n", "1,0,1,8,1,0,b\n", "0,1,2,7.5,1,0,b\n"];
    let filled = ["0,1,,2,0,1,a\n1,0,6,1.5,,,a\n", "1,0,2,,0,1,b\n"];
    let encoded = [header, kept[0], filled[0], kept[1], filled[1], kept[2]].concat();
    let expected = desk.model(encoded, "--missing mean");
    let means = dpl::Model::from_bytes(&expected).unwrap().fill_values().unwrap().to_vec();
    assert_eq!(means, [0.5, 0.5, 3.0, 4.0, 0.6, 0.4]);
    desk.run(&format!("train birds.csv mean {FLAGS} --missing mean"));
    let piped =
        desk.piped(&format!("train - piped {FLAGS} --missing mean"), &desk.get("birds.csv"));
    assert!(
        piped.status.success()
            && desk.learnt("mean") == expected
            && desk.learnt("piped") == expected
    );
    desk.run(&format!("train birds.csv streamed {FLAGS} --missing mean --stream"));
    assert_eq!(desk.json("info streamed")["schema"], desk.json("info mean")["schema"]);

    // No sample that is kept is male.
    let printed =
        desk.warns(&format!("train birds.csv drop {FLAGS} --missing drop"), &["dropped 3 samples"]);
    assert!(printed.contains("3 samples: 5 features"), "{printed}");
    let table = (header.to_owned() + &kept.concat())
        .replace(",sex=m", "")
        .replace(",0,a", ",a")
        .replace(",0,b", ",b");
    assert!(desk.learnt("drop") == desk.model(table, "--missing drop"));
}

#[test]
fn predict_prints_a_line_for_each_row() {
    let desk = Desk::new();
    desk.rows("birds.csv", BIRDS);
    desk.rows("new.csv", "sex,mass,bill,island f,1,5,Dream f,NA,9,Dream ,,, f,9,1,Biscoe");
    desk.warned(&format!("train birds.csv model {FLAGS} --missing drop"));
    assert_eq!(desk.warns("predict model new.csv", &["dropped 2"]), "a\n\n\nb\n");
    let printed = desk.warned("predict model new.csv --top 1").0;
    assert_eq!(
        Vec::from_iter(printed.lines().map(|line| line == ",,")),
        [false, false, true, true, false]
    );
    let printed = desk.run("predict model new.csv --missing mean");
    assert!(printed.starts_with("a\na\n") && printed.lines().all(|label| !label.is_empty()));
    desk.rows("new.csv", "Dream,5,1,f Biscoe,1,9,");
    assert_eq!(desk.run("predict model new.csv --missing mean"), "a\nb\n");

    desk.run("train pets.csv plain");
    desk.rows("new.csv", "7,1,1,,0 1,7,1,0,0");
    desk.refuses("predict plain new.csv", &["line 1, column 4", "--missing"]);
    desk.refuses("predict plain new.csv --missing mean", &["line 1", "no means"]);
    assert_eq!(desk.warned("predict plain new.csv --missing drop").0, "\ndog\n");
}

#[test]
fn a_value_first_seen_in_testing_is_none_of_them() {
    let desk = Desk::new();
    desk.model("red,1,a\nred,2,a\nblue,5,b\n3.0,6,b\n3,6,b\n", "--categorical 1");
    assert_eq!(desk.json("info model")["feature_names"], json!(["1=3", "1=blue", "1=red", "2"]));
    desk.put("new.csv", "green,4\n");
    desk.put("zeros.npy", doubles("(4,)", &[0.0, 0.0, 0.0, 4.0]));
    let printed = desk.warns("predict model new.csv --top 2", &["line 1, column 1", "\"green\""]);
    assert_eq!(printed, desk.run("predict model zeros.npy --top 2"));
    desk.refuses("predict model new.csv --categorical 2", &["column 2", "a number in training"]);
}

#[test]
fn values_that_are_spelled_nearly_alike_are_pointed_out() {
    let desk = Desk::new();
    for twin in ["Rosé", "rosé.", "rose\u{301}"] {
        desk.rows("wine.csv", &format!("rosé,1,a {twin},2,a red,5,b red,6,b"));
        desk.warns("train wine.csv model --categorical 1", &["column 1", "a value apart from"]);
    }
}

#[test]
fn a_table_of_words_keeps_its_first_row() {
    let desk = Desk::new();
    let rows = "5 to 10 kg,red,yes\nlight,red,yes\n5 to 10 kg,blue,no\nlight,blue,no\n";
    for table in [rows.to_owned(), format!("size,colour,ripe\n{rows}")] {
        desk.put("words.csv", table);
        let printed = desk.run("train words.csv model --categorical 1,2");
        assert!(printed.contains("4 samples: 4 features, 2 classes"), "{printed}");
        desk.put("one.csv", "light,blue\n");
        assert_eq!(desk.run("predict model one.csv"), "no\n");
    }
}

#[test]
fn gaps_in_arrays_libsvm_and_labels_are_handled_alike() {
    let desk = Desk::new();
    let expected = desk.model("4,1,1\n,2,1\n1,9,2\n1,8,2\n", "--missing mean");
    desk.put("y.txt", "1\n1\n2\n2\n");
    let x = doubles("(4, 2)", &[4.0, 1.0, f64::NAN, 2.0, 1.0, 9.0, 1.0, 8.0]);
    assert!(desk.model(x, "--labels y.txt --missing mean") == expected);
    desk.refuses("train data model --labels y.txt", &["sample 2, feature 1", "--missing"]);
    assert!(
        desk.model("1 1:4 2:1\n1 1:nan 2:2\n2 1:1 2:9\n2 1:1 2:8\n", "--missing mean") == expected
    );
    desk.rows("gaps.csv", "4,1,1 ,2,1 5,5,NA 1,9,2 5,5, 1,8,2");
    desk.warns("train gaps.csv model", &["dropped 2 samples without a label"]);
    assert!(desk.learnt("model") == expected);
}

#[test]
fn the_model_itself_fills_gaps() {
    let desk = Desk::new();
    desk.rows("birds.csv", BIRDS);
    desk.warned("train birds.csv model --label bird");
    let model = dpl::Model::load(desk.path("model")).unwrap();
    let row = [f64::NAN, f64::NAN, 1.0, f64::NAN, 0.0, 1.0];
    let best = model.predict_top(&dpl::Samples::rows(&row, 6).unwrap(), &Default::default(), 1);
    desk.rows("new.csv", "sex,mass,bill,island m,NA,1,");
    assert!(
        desk.run("predict model new.csv --top 1")
            .ends_with(&format!(",{:?}\n", best.unwrap()[0].1))
    );
}

#[test]
fn a_gallery_gains_values_and_gaps_as_they_come() {
    let desk = Desk::new();
    let header = "bird,island,bill,mass,sex";
    let days =
        ["a,Dream,4,1,f b,Dream,2,7,f", "b,Biscoe,NA,8, c,Dream,5,5,m", "a,Alpha,5,2,m c,,6,6,f"];
    for (i, rows) in days.iter().enumerate() {
        desk.rows(&format!("{i}.csv"), &format!("{header} {rows}"));
    }
    desk.rows("all.csv", &format!("{header} {}", days.join(" ")));
    desk.warned("train all.csv expected --label bird");
    for words in
        ["gallery 0.csv --label bird", "gallery 1.csv", "other 2.csv --label bird", "gallery other"]
    {
        desk.warned(&format!("enrol {words}"));
    }
    desk.warned("train gallery model");
    assert_eq!(desk.features("model"), desk.features("expected"));
    desk.agree("model", "expected", "all.csv");
    desk.run("forget gallery --samples 1.csv");
    assert_eq!(desk.features("gallery"), "island=Alpha island=Dream bill mass sex=f sex=m");
    assert!(desk.run("predict model 0.csv --explain gallery --nearest 1").ends_with("\nb,1,0.0\n"));
}
