use crate::support::{DIGITS, Desk, PETS, joined, labelled};
use dpl::{Model, Options, Samples};
use serde_json::json;

fn digits(first: usize) -> (Vec<f64>, Vec<i64>) {
    let rows = DIGITS.lines().skip(first).step_by(2).map(|line| line.rsplit_once(',').unwrap());
    let x = rows.clone().flat_map(|row| row.0.split(',')).map(|cell| cell.parse().unwrap());
    (x.collect(), rows.map(|row| row.1.parse().unwrap()).collect())
}

#[test]
fn it_trains_predicts_and_scores_as_the_library_does() {
    let (desk, (x, y), (test, truth), none) =
        (Desk::new(), digits(0), digits(1), Options::default());
    let model = dpl::train(&Samples::rows(&x, 64).unwrap(), &y, &none).unwrap();
    desk.run("train train.csv model");
    assert!(desk.get("model") == model.to_bytes().unwrap());
    let labels = model.predict(&Samples::rows(&test, 64).unwrap(), &none).unwrap();
    assert_eq!(desk.run("predict model test.csv"), joined(labels.iter().map(i64::to_string)));
    let right = labels.iter().zip(&truth).filter(|(a, b)| a == b).count();
    assert_eq!(desk.json("score model test.csv")["accuracy"], right as f64 / 898.0);
    desk.run("compact model small");
    assert!(desk.get("small") == model.compact().unwrap().to_bytes().unwrap());
    assert_eq!(desk.json("info small")["compact"], true);
}

#[test]
fn a_score_has_recalls_and_confusions() {
    let desk = Desk::new();
    desk.model(PETS, "");
    desk.put("odd.csv", labelled(&["cat", "cat", "zoë", "cat", "dog", "zoë", "cat", "cat", "eel"]));
    let (printed, warning) = desk.warned("score model odd.csv");
    assert!(warning.contains("no class for \"eel\""));
    let expected = "Accuracy 66.67% (8 of 12)\n
Class  Samples  Recall   Precision  F1
cat    7        57.14%   100.00%    72.73%
dog    1        100.00%  25.00%     40.00%
zoë    3        100.00%  75.00%     85.71%
eel    1        0.00%    -          -\n
Class  Taken for  Samples
cat    dog        3
eel    zoë        1\n
Mean over the classes: recall 85.71%, precision 66.67%, F1 66.15%\n";
    assert_eq!(printed, expected);
    let score: serde_json::Value =
        serde_json::from_str(&desk.warned("score model odd.csv --json").0).unwrap();
    assert_eq!(score["confusions"][0], json!({"label": "cat", "predicted": "dog", "samples": 3}));
    assert_eq!(score["classes"][0]["recall"], 4.0 / 7.0);
    assert_eq!(
        (&score["classes"][1]["precision"], &score["classes"][1]["f1"]),
        (&json!(0.25), &json!(0.4))
    );
}

#[test]
fn every_setting_reaches_the_model() {
    let desk = Desk::new();
    let settings = json!({
        "atoms": 2, "tau": 0.1, "lambda": 0.02, "gamma": 0.003, "solver": "paper", "seed": 5,
        "max_iterations": 7, "tolerance": 0.001, "change_tolerance": 0.002, "balanced": true,
        "standardize": true, "normalize": false, "bias": 1.5, "kernel": "polynomial",
        "width": 3.0, "degree": 3, "landmarks": 9, "rank": 0, "max_bytes": 0, "boost_rare": false,
        "rare_offset": -0.25, "samples_per_landmark": 1,
    });
    let flag = |(name, value): (&String, &serde_json::Value)| {
        format!("--{}={} ", name.replace('_', "-"), value.to_string().trim_matches('"'))
    };
    desk.model(PETS, &settings.as_object().unwrap().iter().map(flag).collect::<String>());
    assert_eq!(desk.json("info model")["settings"], settings);
    desk.run("train pets.csv again --like model");
    assert_eq!(desk.json("info again")["settings"], settings);
    desk.refuses("train pets.csv model --tau -1", &["tau is -1.0"]);
    desk.refuses("train pets.csv model --rare-offset -2", &["rare_offset is -2.0"]);
    desk.refuses("train pets.csv model --samples-per-landmark 0", &["samples_per_landmark is 0"]);
    desk.refuses("train pets.csv model --tau 1,2", &["--tau", "--tune"]);
    desk.refuses("train train.csv model --memory-limit 1K", &["limit is 1024 bytes"]);
}

#[test]
fn tuning_tries_lists_and_reports_them() {
    let desk = Desk::new();
    let fixed = "--gamma 0.01 --kernel linear --bias none --folds 3 --search-samples 300";
    desk.run(&format!("train train.csv model --tune --lambda 0.001,0.1 {fixed}"));
    let tuning = &desk.json("info model")["tuning"];
    let tried =
        tuning["candidates"].as_array().unwrap().iter().map(|c| c["lambda"].as_f64().unwrap());
    assert_eq!((Vec::from_iter(tried), &tuning["folds"]), (vec![0.001, 0.1], &json!(3)));
    let text = desk.run("info model");
    assert!(
        ["lambda", "stop", "brier", "\n*  off"].iter().all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn decisions_are_the_librarys() {
    let (desk, (test, _), none) = (Desk::new(), digits(1), Options::default());
    desk.run("train train.csv plain");
    desk.refuses("predict plain test.csv --reject 0.1", &["--calibrate"]);
    desk.refuses("predict plain test.csv --top 11", &["--top", "10 classes"]);
    desk.run("train train.csv model --calibrate");
    let printed = desk.run("predict model test.csv --reject 0.1 --top 2 --probabilities");
    let header = "label,familiarity,top_1,residual_1,top_2,residual_2,probability_0,probability_1,";
    assert!(printed.starts_with(header) && printed.lines().count() == 899);
    let (model, x) = (Model::load(desk.path("model")).unwrap(), Samples::rows(&test, 64).unwrap());
    let (familiarity, top) =
        (model.familiarity(&x, &none).unwrap(), model.predict_top(&x, &none, 2).unwrap());
    let mut probabilities = vec![0.0; 8980];
    model.probabilities_into(&x, &none, &mut probabilities).unwrap();
    for (i, line) in printed.lines().skip(1).enumerate() {
        let [(a, ra), (b, rb)] = [top[2 * i], top[2 * i + 1]];
        let label = if familiarity[i] <= 0.1 { -1.0 } else { a as f64 };
        let expected =
            [&[label, familiarity[i], a as f64, ra, b as f64, rb], &probabilities[10 * i..][..10]];
        let cells = line.split(',').map(|cell| cell.parse().unwrap_or(-1.0));
        assert!(
            cells.zip(expected.concat()).all(|(a, b): (f64, f64)| (a - b).abs() < 1e-9),
            "{line}"
        );
    }
    assert!(desk.warned("predict model test.csv --reject 0.0001").1.contains("rejects nothing"));

    desk.run("calibrate plain test.csv plain");
    let rejected = desk.run("predict plain test.csv --reject 0.1").matches("\n,").count();
    assert!((85..=90).contains(&rejected), "{rejected}");
}

#[test]
fn nothing_but_a_model_is_replaced() {
    let desk = Desk::new();
    let model = desk.model(PETS, "");
    desk.run("enrol gallery pets.csv");
    desk.refuses("train model pets.csv", &["pets.csv is not a model"]);
    desk.refuses("train gallery gallery", &["gallery is not a model"]);
    desk.refuses("train pets.csv absent/model", &["no such folder"]);
    desk.refuses("predict pets.csv model", &["pets.csv is not a model"]);
    desk.refuses("predict gallery pets.csv", &["dpl train gallery"]);
    desk.refuses("train absent.csv model", &["cannot read absent.csv"]);
    desk.put("cut", &model[..model.len() - 1]);
    desk.refuses("info cut", &["cut: truncated"]);
    assert!(desk.get("pets.csv") == PETS.as_bytes() && desk.get("model") == model);
}
