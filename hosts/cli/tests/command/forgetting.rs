//! A gallery loses nothing that it was given, and keeps nothing that it was told to forget.

use crate::support::{DIGITS, Desk, PETS, joined, noise, rewritten};
use serde_json::json;

const PEOPLE: &str =
    "town,height,who Oslo,1,ann Rome,2,ann Oslo,8,bob Rome,9,bob Rome,4,cy Oslo,5,cy";
const ZOE: &str = "Zanzibar,20,zoe Rome,21,zoe";

fn holds(file: &[u8], word: &str) -> bool {
    file.windows(word.len()).any(|bytes| bytes == word.as_bytes())
}

#[test]
fn a_gallery_keeps_its_groups_from_file_to_file() {
    let (desk, table) = (Desk::new(), joined(DIGITS.lines().take(150)));
    let clips = rewritten(&table, |i, x, y| format!("clip{},{x},{y}", i / 15));
    desk.put("clips.csv", &clips);
    // The cut goes through a clip.
    desk.put("first.csv", joined(clips.lines().take(70)));
    desk.put("second.csv", joined(clips.lines().skip(70)));
    desk.run("enrol gallery first.csv --group 1");
    desk.run("enrol gallery second.csv");
    desk.run("train gallery model --calibrate");
    desk.run("train clips.csv expected --group 1 --calibrate");
    desk.run("train clips.csv ungrouped --ignore 1 --calibrate");
    desk.run("enrol alike clips.csv --like expected");
    desk.run("train alike again");
    let answers =
        |model: &str| desk.run(&format!("predict {model} test.csv --label 65 --reject 0.05"));
    assert!(answers("model") == answers("expected") && answers("again") == answers("expected"));
    assert!(answers("ungrouped") != answers("expected"));
}

#[test]
fn a_large_class_keeps_every_sample() {
    let desk = Desk::new();
    let row = |i: usize| {
        format!(
            "{},{},{}",
            noise(i) + 4.0 * f64::from(i >= 1200),
            noise(5000 + i),
            usize::from(i >= 1200)
        )
    };
    desk.put("all.csv", joined((0..1300).map(row)));
    desk.put("some.csv", joined((0..100).map(row)));
    desk.put("rest.csv", joined((100..1300).map(row)));
    desk.put("never.csv", "0.25,0.5,0\n");
    desk.run("train rest.csv expected --kernel rbf --landmarks 30 --tau 0.05 --balanced");
    desk.run("enrol gallery all.csv --like expected");
    assert_eq!(desk.json("info gallery")["kept_samples"], json!([1200, 100]));
    desk.refuses("forget gallery --samples never.csv", &["never added"]);
    assert!(desk.run("forget gallery --samples some.csv").starts_with("Forgot 100 samples"));
    desk.run("train gallery model");
    let answers = |model: &str| desk.run(&format!("predict {model} all.csv --top 2"));
    assert!(answers("model") == answers("expected"));
}

#[test]
fn a_sample_is_forgotten_whatever_its_weight() {
    let desk = Desk::new();
    desk.put("three.csv", joined(PETS.lines().take(3)));
    desk.run("enrol gallery pets.csv --weight 2");
    let printed = desk.run("forget gallery --samples three.csv --weight 0.5");
    assert!(printed.starts_with("Forgot 0 samples, and lowered the weight of 3"), "{printed}");
    assert!(desk.run("forget gallery --samples three.csv").starts_with("Forgot 3 samples:"));
    let facts = desk.json("info gallery");
    assert_eq!(
        (&facts["kept_samples"], &facts["weights"]),
        (&json!([3, 3, 3]), &json!([6.0, 6.0, 6.0]))
    );
}

#[test]
fn like_passes_on_nothing_of_other_classes() {
    let desk = Desk::new();
    desk.rows("all.csv", &format!("{PEOPLE} {ZOE}"));
    desk.rows("rest.csv", PEOPLE);
    for flags in
        ["--tau 0.05 --standardize --bias 1", "--tau 0.05 --kernel rbf --samples-per-landmark 1"]
    {
        desk.warned(&format!("train all.csv old {flags}"));
        desk.warned(&format!("train rest.csv expected {flags}"));
        assert!(holds(&desk.get("old"), "zoe") && holds(&desk.get("old"), "Zanzibar"));
        for words in [
            "train rest.csv new --like old",
            "train rest.csv streamed --like old --stream",
            "enrol gallery rest.csv --like old",
            "train gallery later",
        ] {
            desk.warned(words);
        }
        for name in ["new", "streamed", "later", "gallery"] {
            assert!(
                !holds(&desk.get(name), "zoe") && !holds(&desk.get(name), "Zanzibar"),
                "{name}"
            );
        }
        for name in ["new", "streamed", "later"] {
            desk.agree(name, "expected", "rest.csv");
        }
        std::fs::remove_file(desk.path("gallery")).unwrap();
    }
}

#[test]
fn a_value_goes_with_the_last_sample_that_had_it() {
    let desk = Desk::new();
    desk.rows("all.csv", &format!("{PEOPLE} {ZOE}"));
    desk.rows("zoe.csv", &format!("town,height,who {ZOE}"));
    desk.rows("rest.csv", PEOPLE);
    desk.warned("train rest.csv expected");
    desk.warned("enrol gallery all.csv");
    for whom in ["zoe", "--samples zoe.csv"] {
        assert!(holds(&desk.get("gallery"), "Zanzibar"));
        desk.run(&format!("forget gallery {whom}"));
        desk.warned("train gallery model");
        for file in ["gallery", "model"].map(|name| desk.get(name)) {
            assert!(!holds(&file, "Zanzibar") && !holds(&file, "zoe"), "{whom}");
        }
        desk.agree("model", "expected", "rest.csv");
        desk.run("enrol gallery zoe.csv");
    }
}

#[test]
fn a_flag_that_can_have_no_effect_is_refused() {
    let desk = Desk::new();
    desk.put("ids.csv", rewritten(PETS, |i, x, y| format!("{i},{x},{y}")));
    desk.warned("enrol gallery ids.csv");
    desk.run("train gallery model");
    for words in [
        "train gallery model --label 1",
        "train gallery model --stream",
        "enrol other gallery --group 1",
        "forget gallery cat --missing drop",
        "score model pets.csv --ordinary cat",
        "predict model pets.csv --labels pets.csv",
        "predict model ids.csv --keep 1",
    ] {
        desk.refuses(words, &["can have no effect"]);
    }
}
