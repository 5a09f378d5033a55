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
    assert_refused(add(&mut stats, &[0], &named("float64", &["0.5"])), &["float64", "int64"]);
    assert_eq!(stats.to_bytes().unwrap(), before);
    add(&mut stats, &[4], r#"{"type":"float64"}"#).unwrap();
    assert_eq!(stats.legend(), "notes");
}

#[test]
fn names_are_set_changed_and_found_and_no_two_classes_share_one() {
    let mut stats = holding(&[101, 205, 300], "");
    stats.relabel(&[101, 205, 300], "site 7").unwrap();
    stats.set_name(101, "zoë \"%s\"").and_then(|()| stats.set_name(205, "bob")).unwrap();
    assert_refused(stats.set_name(101, "bob"), &["label 205", "bob", "merge"]);
    assert_refused(stats.set_name(101, "300"), &["label 300"]);
    assert_refused(stats.set_name(7, "cy"), &["no class with label 7"]);
    stats.set_name(205, "robert").unwrap();
    let found = ["robert", "bob", "300"].map(|name| stats.label_of(name));
    assert_eq!((found, &state(&stats).1["note"]), ([Some(205), None, Some(300)], &json!("site 7")));

    stats.set_name(205, "").and_then(|()| stats.drop_class(300)).unwrap();
    let mut stats = Statistics::from_bytes(&stats.to_bytes().unwrap()).unwrap();
    add(&mut stats, &[0], &named("string", &["aaron"])).unwrap();
    let model = stats.train(&Options::default()).unwrap();
    let names = Vec::from_iter(model.labels().iter().map(|&label| (label, model.name(label))));
    assert_eq!(names, [(101, Some("zoë \"%s\"")), (205, None), (301, Some("aaron"))]);
}

#[test]
fn a_plain_merge_unites_names_that_agree() {
    let plain = Options::default();
    let site = |classes: &[(i64, &str)]| {
        let mut stats = holding(&Vec::from_iter(classes.iter().map(|class| class.0)), "");
        classes.iter().for_each(|&(label, name)| stats.set_name(label, name).unwrap());
        stats
    };
    let mut stats = site(&[(1, "ann"), (2, "bob")]);
    assert_refused(stats.merge(&site(&[(2, "cy")]), &plain), &["legend", "by name"]);
    assert_refused(stats.merge(&site(&[(3, "bob")]), &plain), &["legend", "by name"]);
    stats.merge(&site(&[(2, "bob"), (9, "cy")]), &plain).unwrap();
    assert_eq!(state(&stats).0, [(1, 1.0), (2, 2.0), (9, 1.0)]);
    assert_eq!(state(&stats).1["names"], json!(["ann", "bob", "cy"]));
}

#[test]
fn feature_names_last_and_catch_columns_in_another_order() {
    let (data, names) = (Data::new(3, &[5, 5], 1), ["größe", "", "a\nb"]);
    let (x, y, plain) = (data.samples(), &data.labels, Options::default());
    let ours = options(|o| o.set_feature_names(&names));
    let swapped = options(|o| o.set_feature_names(&["a\nb", "", "größe"]));
    let words = ["column 0 is \"a\\nb\", not \"größe\"; column 2"];

    let mut stats = data.gathered(&plain);
    stats.add(&x, y, None, &ours).unwrap();
    let mut stats = Statistics::from_bytes(&stats.to_bytes().unwrap()).unwrap();
    assert_refused(stats.add(&x, y, None, &swapped), &words);
    assert_refused(stats.remove(&x, y, None, &swapped), &words);
    assert_refused(stats.merge(&data.gathered(&swapped), &plain), &words);
    for model in
        [stats.train(&plain).unwrap(), data.tune(&ours), data.train(&ours).compact().unwrap()]
    {
        let model = dpl::Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        assert_eq!(model.feature_names(), names);
        assert_eq!(model.predict(&x, &ours).unwrap(), data.predict(&model));
        assert_refused(model.predict(&x, &swapped), &words);
        assert_refused(dpl::calibrate(&model, &x, y, &swapped), &words);
    }
    let short = options(|o| o.set_feature_names(&["a"]));
    assert_refused(dpl::train(&x, y, &short), &["1 feature names", "3 features"]);
    assert_refused(Statistics::new(&plain).unwrap().add(&x, y, None, &short), &["1 feature names"]);
}

#[test]
fn a_new_name_is_refused_when_no_label_is_left() {
    let mut stats = holding(&[i64::MAX], "");
    stats.set_name(i64::MAX, "last").unwrap();
    let refused = add(&mut stats, &[0], &named("string", &["aaron"]));
    assert!(matches!(refused, Err(dpl::Error::Labels { .. })));
    assert_refused(stats.unused_label(), &["no label is left"]);
}
