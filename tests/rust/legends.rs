//! Batches that numbered their classes apart join by what their labels stand for.

use crate::support::{Data, assert_refused, options};
use dpl::{Options, Statistics};
use serde_json::{Value, json};

fn named(kind: &str, names: &[&str]) -> String {
    json!({"type": kind, "labels": Vec::from_iter(0..names.len()), "names": names}).to_string()
}

fn add(stats: &mut Statistics, labels: &[i64], legend: &str) -> dpl::Result<()> {
    let x = Data::new(4, &[labels.len()], 1);
    stats.add_named(&x.samples(), labels, None, &options(|o| o.set_legend(legend)))
}

fn holding(labels: &[i64], legend: &str) -> Statistics {
    let mut stats = Statistics::new(&Options::default()).unwrap();
    add(&mut stats, labels, legend).map(|()| stats).unwrap()
}

fn state(stats: &Statistics) -> (Vec<(i64, f64)>, Value) {
    (stats.labels().zip(stats.weights()).collect(), serde_json::from_str(stats.legend()).unwrap())
}

#[test]
fn a_class_keeps_its_label_and_no_label_is_used_twice() {
    let ours = json!({"type": "string", "labels": [101, 205], "names": ["zoe", "bob"], "site": 7});
    let mut stats = holding(&[101, 205], "");
    stats.relabel(&[101, 205], &ours.to_string()).unwrap();
    add(&mut stats, &[0, 1, 1], &named("string", &["aaron", "zoe"])).unwrap();
    assert_eq!(state(&stats).0, [(101, 3.0), (205, 1.0), (206, 1.0)]);

    stats.drop_class(206).unwrap();
    let theirs = holding(&[0, 1], &named("char", &["bob", "cy"]));
    stats.merge_named(&theirs, &Options::default()).unwrap();
    let (classes, legend) = state(&stats);
    assert_eq!(classes, [(101, 3.0), (205, 2.0), (207, 1.0)]);
    assert_eq!((&legend["names"], &legend["site"]), (&json!(["zoe", "bob", "cy"]), &json!(7)));
}

#[test]
fn numbers_keep_their_first_type_until_one_does_not_fit_it() {
    let mut stats = holding(&[1, 2], r#"{"type":"int8"}"#);
    add(&mut stats, &[-128], "").unwrap();
    assert_eq!(state(&stats).1["type"], "int8");
    add(&mut stats, &[128], r#"{"type":"uint8"}"#).unwrap();
    assert_eq!(state(&stats).1["type"], "float64");
    add(&mut stats, &[0, 1], &named("float32", &["0.1", "2"])).unwrap();
    add(&mut stats, &[129], "").unwrap();
    let (classes, legend) = state(&stats);
    assert_eq!(classes, [(-128, 1.0), (1, 1.0), (2, 2.0), (128, 1.0), (129, 1.0), (130, 1.0)]);
    assert_eq!(legend["names"], json!(["0.10000000149011612", "129"]));
}

#[test]
fn what_no_type_holds_is_refused_and_free_text_is_kept() {
    let mut stats = holding(&[(1 << 53) + 1], "");
    stats.relabel(&[(1 << 53) + 1], "notes").unwrap();
    let before = stats.to_bytes().unwrap();
    assert_refused(add(&mut stats, &[0], &named("string", &["cat"])), &["all text or all"]);
    assert_refused(add(&mut stats, &[0], &named("float64", &["0.5"])), &["float64", "int64"]);
    assert_eq!(stats.to_bytes().unwrap(), before);
    add(&mut stats, &[4], r#"{"type":"float64"}"#).unwrap();
    assert_eq!(stats.legend(), "notes");
}
