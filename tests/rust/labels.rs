//! Values of any type go in and come back, no two classes go by one name, and metadata lasts.

use crate::support::{Data, assert_refused, options};
use crate::traces::reloaded;
use dpl::{Error, LabelType, Model, Options, Statistics};

fn encoded(kind: Option<LabelType>, values: &[&str]) -> (Vec<i64>, Model) {
    let mut options = Options::default();
    let labels = options.encode_labels(kind, values).unwrap();
    let model = Data { labels: labels.clone(), ..Data::new(3, &[values.len()], 1) }.train(&options);
    (labels, Model::from_bytes(&model.to_bytes().unwrap()).unwrap())
}

#[test]
fn whole_numbers_stand_for_themselves_and_other_values_are_numbered_in_order() {
    let (labels, plain) = encoded(None, &["007", "-2", "7.0"]);
    assert_eq!((labels, plain.label_type(), plain.legend()), (vec![7, -2, 7], None, ""));
    assert_eq!(
        ["7", "+7e0", "8", "seven"].map(|text| plain.label_of(text)),
        [Some(7), Some(7), None, None]
    );

    let (labels, truths) = encoded(Some(LabelType::Bool), &["True", "0"]);
    assert_eq!((labels, truths.label_type()), (vec![1, 0], Some(LabelType::Bool)));
    let (labels, reals) = encoded(Some(LabelType::Float32), &["10", "0.1", "-0.5", "2"]);
    assert_eq!(
        (labels, reals.name(1), reals.label_of("1e1")),
        (vec![3, 1, 0, 2], Some("0.1"), Some(3))
    );
    let (labels, huge) = encoded(Some(LabelType::UInt64), &["18446744073709551615", "5"]);
    assert_eq!((labels, huge.name(1)), (vec![1, 0], Some("18446744073709551615")));
    let (labels, text) = encoded(Some(LabelType::String), &["b", "", "007", "7", "a\0b"]);
    assert_eq!((labels, text.name(0), text.name(3)), (vec![4, 0, 1, 2, 3], Some(""), Some("a\0b")));
    assert_eq!(["007", "7", "7.0"].map(|name| text.label_of(name)), [Some(1), Some(2), None]);

    assert_refused(
        Options::default().encode_labels(Some(LabelType::Int8), &["1", "300"]),
        &["values[1]", "int8"],
    );
    assert_refused("int7".parse::<LabelType>(), &["int7", "float32"]);
}

#[test]
fn a_type_that_a_later_class_does_not_fit_is_not_reported() {
    let data = Data::new(3, &[2, 2], 1);
    let mut gallery = data.gathered(&options(|o| o.set_legend(r#"{"type":"int8"}"#)));
    assert_eq!(gallery.label_type(), Some(LabelType::Int8));
    Data { labels: vec![300; 4], ..data }.add_to(&mut gallery);
    assert_eq!(gallery.label_type(), None);
}

#[test]
fn a_name_cannot_be_the_label_of_another_class() {
    let (data, plain) = (Data::new(3, &[0, 6, 6], 1), Options::default());
    let (x, y, clash) = (data.samples(), &data.labels, options(|o| o.set_name(1, "2")));
    let words = ["labels 1 and 2", "\"2\""];
    assert_refused(dpl::train(&x, y, &clash), &words);
    assert_refused(dpl::tune(&x, y, None, None, &clash), &words);
    assert_refused(Statistics::new(&clash).unwrap().add(&x, y, None, &plain), &words);
    assert_refused(Statistics::new(&plain).unwrap().add_named(&x, y, None, &clash), &words);
    let legend = r#"{"type":"string","labels":[1],"names":["2"]}"#;
    assert_refused(data.gathered(&plain).relabel(&[1, 2], legend), &words);
    for (first, second) in [(0..6, 6..12), (6..12, 0..6)] {
        let (mut gallery, second) = (data.select(first).gathered(&clash), data.select(second));
        assert_refused(gallery.add(&second.samples(), &second.labels, None, &plain), &words);
        assert_refused(gallery.merge(&second.gathered(&plain), &plain), &words);
    }
    assert_eq!(data.train(clash.clone().set_name(2, "1").unwrap()).label_of("2"), Some(1));
}

#[test]
fn a_name_joins_a_gallery_of_numbers_alike_however_it_was_given() {
    let (data, newcomer) = (Data::new(3, &[2, 2], 1), Data::new(3, &[2], 2));
    let mut encoded = Options::default();
    encoded.encode_labels(Some(LabelType::String), &["aaron"]).unwrap();
    let json = options(|o| o.set_legend(r#"{"type":"string","labels":[0],"names":["aaron"]}"#));
    let files = [encoded, json, options(|o| o.set_name(0, "aaron"))].map(|named| {
        let mut gallery = data.gathered(&Options::default());
        gallery.add_named(&newcomer.samples(), &[0, 0], None, &named).unwrap();
        assert_eq!(["0", "1", "aaron"].map(|name| gallery.label_of(name).unwrap()), [0, 1, 2]);
        let stranger = gallery.remove(&data.select([0]).samples(), &[2], None, &named);
        assert_refused(stranger, &["never added with label \"aaron\""]);
        let numbers = gallery.add_named(&newcomer.samples(), &[7, 7], None, &Options::default());
        assert!(matches!(numbers, Err(Error::Labels { .. })));
        gallery.to_bytes().unwrap()
    });
    assert!(files[0] == files[1] && files[1] == files[2]);
}

#[test]
fn a_hundred_thousand_classes_are_named_saved_and_dropped() {
    let labels = Vec::from_iter(0..100_000);
    let (x, plain) = (vec![1.0f32; 200_000], Options::default());
    let mut gallery = Statistics::new(&plain).unwrap();
    gallery.add(&dpl::Samples::rows(&x, 2).unwrap(), &labels, None, &plain).unwrap();
    labels.iter().for_each(|&label| gallery.set_name(label, &format!("customer {label}")).unwrap());
    let mut gallery = reloaded(&gallery);
    gallery.drop_classes(&Vec::from_iter((0..100_000).step_by(10)), &plain).unwrap();
    assert_eq!(
        [gallery.label_of("customer 99999"), gallery.label_of("customer 99990")],
        [Some(99_999), None]
    );
    let mut named = Options::default();
    for label in gallery.labels() {
        named.set_name(label, &format!("customer {label}")).unwrap();
    }
    assert!(Options::default().set_legend(gallery.legend()).unwrap().legend() == named.legend());
    assert_refused(Options::default().set_legend(&"x".repeat(2 << 20)), &["1 MiB"]);
}

#[test]
fn metadata_goes_from_options_to_galleries_to_models_and_their_files() {
    let (data, plain) = (Data::new(3, &[5, 5], 1), Options::default());
    let noted = options(|o| o.set_metadata("note", "encoder \"v2\"\n")?.set_metadata("site", "a"));
    let mut gallery = reloaded(&data.gathered(&data.train(&noted).compact().unwrap().options()));
    gallery.set_metadata("site", "").unwrap();
    gallery
        .merge(
            &data.gathered(&options(|o| o.set_metadata("note", "theirs")?.set_metadata("x", "1"))),
            &plain,
        )
        .unwrap();
    let model = gallery.train(&options(|o| o.set_metadata("x", "2"))).unwrap();
    assert_eq!(model.metadata("written_by"), None);
    let model = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let expected = [Some("encoder \"v2\"\n"), None, Some("2"), Some(env!("CARGO_PKG_VERSION"))];
    assert_eq!(["note", "site", "x", "written_by"].map(|key| model.metadata(key)), expected);
    assert_refused(gallery.set_metadata("written_by", "me"), &["written_by"]);
}
