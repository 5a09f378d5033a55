//! Telling a row number or a key from a feature. In a file that is sorted by class such a column
//! gives the label away, and flatters every score.

use crate::terminal;
use std::collections::HashSet;

/// A measurement nearly always repeats within this many values, which spares reading the rest.
pub const SOON: usize = 32;

/// Whether a column's name is one that programs give to a saved index, or people to a key.
pub fn names_a_key(name: &str) -> bool {
    let lower = name.to_lowercase();
    let words = ["id", "index", "idx", "level_0", "row", "rowid", "rownames", "...1"];
    words.contains(&&*lower)
        || lower.starts_with("unnamed: ")
        || ["_id", " id", ".id"].iter().any(|end| lower.ends_with(end))
        || name
            .strip_suffix("Id")
            .or(name.strip_suffix("ID"))
            .is_some_and(|s| s.ends_with(char::is_lowercase))
}

/// Whether whole numbers count rows: they are in order, or they are distinct although so close
/// together that measurements would often repeat.
pub fn counts_rows(numbers: &[i64], name: &str) -> bool {
    let n = numbers.len();
    let steps = || numbers.windows(2).map(|pair| pair[1] - pair[0]);
    if n >= 4 && steps().all(|step| step == 1) {
        return true;
    } else if steps().all(|step| step > 0) || steps().all(|step| step < 0) {
        // R calls a saved index X.
        return n >= 10 || name == "X";
    }
    let mut seen = HashSet::new();
    let range = || (numbers.iter().max().unwrap_or(&0) - numbers.iter().min().unwrap_or(&0)) as f64;
    let expected_repeats = || (n as f64).powi(2) / (2.0 * range());
    numbers.iter().all(|number| seen.insert(number)) && (name == "X" || expected_repeats() > 8.0)
}

/// Whether a table's first column holds serial numbers, such as patients': nearly all distinct, and
/// far above the `largest` of any other column. An income can be like that too, so a column that
/// has a name must be called a number of some kind.
pub fn are_serials(numbers: &[i64], name: &str, largest: f64) -> bool {
    let called = |word: &str| ["code", "key", "no", "nr", "number", "serial"].contains(&word);
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    let median = sorted.get(sorted.len() / 2).map_or(0.0, |&median| median as f64);
    sorted.dedup();
    (name.is_empty() || name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(called))
        && numbers.len() >= 20
        && 10 * sorted.len() >= 9 * numbers.len()
        && median >= (100.0 * largest).max(1e5)
}

/// A value as a whole number that is small enough to subtract from another.
pub fn integer(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() < 1e18).then_some(value as i64)
}

/// Warns of a feature that numbers the samples, in a file that has no columns to leave out.
pub fn warn_of_row_numbers(file: &str, values: &[f64], features: usize) {
    let counts = |&feature: &usize| {
        let column = || values.iter().skip(feature).step_by(features).map(|&value| integer(value));
        let mut seen = HashSet::new();
        column().take(SOON).all(|value| value.is_some() && seen.insert(value))
            && column().collect::<Option<Vec<_>>>().is_some_and(|all| counts_rows(&all, ""))
    };
    if let Some(feature) =
        (0..if values.len() >= 10 * features { features } else { 0 }).find(counts)
    {
        terminal::warn(format!(
            "{file}: feature {} looks like a row number or a key, which can make scores far too good. If it is one, take it out of the file",
            feature + 1
        ));
    }
}
