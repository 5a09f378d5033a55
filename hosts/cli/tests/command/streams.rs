//! `train --stream`.

use crate::support::{DIGITS, Desk, joined, noise};

#[test]
fn with_the_settings_given_it_is_exact() {
    let desk = Desk::new();
    // The last line makes names of all the labels.
    let long = DIGITS.repeat(66) + &"1,".repeat(64) + "blot\n";
    desk.put("long.csv", &long);
    for flags in ["--tau 0.05", "--tau 0.05 --standardize --landmark-samples train.csv"] {
        desk.warns(&format!("train long.csv whole --atoms 10 {flags}"), &["\"blot\""]);
        desk.warns(&format!("train long.csv streamed --atoms 10 --stream {flags}"), &["\"blot\""]);
        desk.agree("whole", "streamed", "test.csv");
    }
    let flags = "--atoms 10 --stream --tau 0.05 --standardize --landmark-samples train.csv";
    assert!(desk.piped(&format!("train - piped {flags}"), long.as_bytes()).status.success());
    desk.agree("whole", "piped", "test.csv");
}

#[test]
fn a_file_that_fits_in_memory_gives_the_plain_model() {
    let desk = Desk::new();
    for flags in ["", "--kernel rbf --landmarks 50"] {
        desk.run(&format!("train train.csv plain {flags}"));
        desk.run(&format!("train train.csv streamed --stream {flags}"));
        assert!(desk.get("plain") == desk.get("streamed"));
    }
}

#[test]
fn settings_are_chosen_across_a_file_that_is_sorted_by_class() {
    let desk = Desk::new();
    // The classes differ only in size, which the paper's scaling loses. Wide sparse rows make the
    // first class alone too large to hold.
    let line = |i: usize, hot: bool| {
        let degrees = 2.0 + noise(i) + if hot { 30.0 } else { 0.0 };
        format!("{} 1:{degrees} 200:0", ["cold", "hot"][usize::from(hot)])
    };
    let sorted = joined((0..60_000).map(|i| line(i, i >= 45_000)));
    desk.put("sorted", &sorted);
    desk.put("new", joined((0..100).map(|i| line(100_000 + i, i % 2 == 0))));
    assert!(desk.run("train sorted model --stream").contains("60000 samples"));
    assert_eq!(desk.json("score model new")["accuracy"], 1.0);
    let piped = desk.piped("train - piped --stream --features 200", sorted.as_bytes());
    assert!(String::from_utf8(piped.stderr).unwrap().contains("only 1 class. Give a file"));
}
