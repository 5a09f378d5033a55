//! One class, an operating point, and the scores that judge them.

use crate::support::{Desk, joined, noise};
use serde_json::json;

/// Parts with three measurements. Each `every`th is a defect, whose first one is off by `shift`.
fn parts(first: usize, count: usize, every: usize, shift: f64, labels: [&str; 2]) -> String {
    joined((first..first + count).map(|i| {
        let defect = i % every == every - 1;
        let [a, b, c] = [0, 1, 2].map(|j| noise(6 * i + j) + noise(6 * i + j + 3));
        let a = a + if defect { shift } else { 0.0 };
        format!("{a},{b},{c}{}", labels[usize::from(defect)])
    }))
}

/// The AUROC, pair by pair, of one cell in each line that `predict` printed for such parts.
fn by_pairs(printed: &str, cell: usize, every: usize) -> f64 {
    let score = |line: &str| line.split(',').nth(cell).unwrap().parse::<f64>().unwrap();
    let scores = printed.lines().skip(1).map(score).enumerate();
    let (bad, good): (Vec<_>, Vec<_>) = scores.partition(|(i, _)| i % every == every - 1);
    let win = |a: f64, b: f64| if a == b { 0.5 } else { f64::from(a > b) };
    let wins = good.iter().flat_map(|a| bad.iter().map(|b| win(a.1, b.1)));
    wins.sum::<f64>() / (good.len() * bad.len()) as f64
}

#[test]
fn one_class_is_learnt_with_or_without_a_label() {
    let desk = Desk::new();
    let cases = [
        ("", "", [",0", ",1"], ""),
        ("", "", [",ok", ",cracked"], "--ordinary ok"),
        (",ok", "", [",ok", ",cracked"], ""),
        (",1", "--label 4", [",1.0", ",0"], ""),
    ];
    for (label, flags, labels, ordinary) in cases {
        desk.put("good.csv", parts(0, 200, 1000, 0.0, [label, ""]));
        desk.put("mixed.csv", parts(1000, 200, 5, 4.0, labels));
        let printed = desk.run(&format!("train good.csv model --one-class {flags}"));
        assert_eq!(printed, "Trained on 200 samples: 3 features, 1 class\n");
        let area = 1.0 - by_pairs(&desk.run("predict model mixed.csv --top 1"), 2, 5);
        let words = format!("score model mixed.csv {ordinary}");
        let given = desk.json(&words)["auroc"].as_f64().unwrap();
        assert!(area > 0.95 && (given - area).abs() < 1e-12, "{area}, {given}");
        assert_eq!(desk.run(&words), format!("AUROC {given:.4}\n"));
        let counts = &desk.json(&format!("{words} --reject 0.05"))["reject"];
        assert!(counts["strangers"] == 40 && counts["strangers_rejected"].as_u64() > Some(30));
        assert!(counts["known_rejected"].as_u64() < Some(20), "{counts}");
        desk.put("more.csv", parts(2000, 100, 1000, 0.0, [label, ""]));
        assert_eq!(desk.run("calibrate model more.csv again"), "Calibrated on 100 samples\n");
    }
    desk.refuses("train good.csv other", &["--one-class"]);
    desk.refuses("score model good.csv", &["only ordinary", "--reject"]);
    desk.refuses("score model mixed.csv --ordinary fine", &["\"fine\"", "\"1.0\""]);
    desk.refuses("train mixed.csv other --one-class --label 4", &["\"0\", \"1\"", "ordinary"]);
}

#[test]
fn a_chosen_recall_is_held() {
    let (desk, labels) = (Desk::new(), [",ok", ",bad"]);
    desk.put("parts.csv", parts(0, 1500, 12, 1.5, labels));
    desk.put("new.csv", parts(1500 * 12, 3000, 12, 1.5, labels));
    let recall = |model: &str| {
        desk.json(&format!("score {model} new.csv"))["classes"][0]["recall"].as_f64().unwrap()
    };
    let printed = desk.warned("train parts.csv plain --tune --kernel linear").0;
    assert!(
        printed.contains("cross-validation, but a recall of only") && recall("plain") < 0.7,
        "{printed}"
    );
    let area = desk.json("score plain new.csv")["auroc"].as_f64().unwrap();
    assert!(
        (area - by_pairs(&desk.run("predict plain new.csv --probabilities"), 2, 12)).abs() < 1e-9
    );
    assert!(desk.run("score plain new.csv").contains(&format!("\nAUROC {area:.4}\n")));

    desk.run("enrol gallery parts.csv");
    for words in ["train parts.csv model", "train gallery model", "calibrate plain new.csv model"] {
        desk.run(&format!("{words} --recall bad=0.9"));
        assert!((0.84..0.97).contains(&recall("model")), "{words}: {}", recall("model"));
        let facts = desk.json("info model");
        assert_eq!(facts["settings"]["recall"], json!("bad=0.9"));
        assert!(
            facts["recalls"][0].as_f64() >= Some(0.9) && facts["recalls"][1].as_f64() > Some(0.5)
        );
        assert!(desk.run("info model").contains("Held-out recall\nbad"));
        desk.refuses(&format!("{words} --recall worn=0.9"), &["no class \"worn\""]);
    }
    desk.refuses("train pets.csv model --recall cat=0.99", &["0.99"]);
    desk.put("signs.csv", parts(0, 600, 6, 1.5, [",+1", ",-1.0"]));
    assert!(desk.run("train signs.csv model --recall -1=0.9").contains("% of \"-1\", and"));
}
