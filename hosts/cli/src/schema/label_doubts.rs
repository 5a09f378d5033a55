//! Warnings about labels that are not what they seem. The labels are used as they are all the same.

use super::classes::ClassNames;
use super::labels::{Label, Labels, is_number};
use super::words::likeness;
use crate::terminal;
use std::collections::HashMap;

impl Labels {
    /// Warns, and returns true, if so few labels recur that they are probably not classes. They
    /// are used all the same, since a gallery may have one photo of each person.
    pub fn warn_if_not_classes(&self) -> bool {
        let (classes, samples) = (self.all.len(), self.samples());
        let single = self.all.iter().filter(|label| label.samples == 1).count();
        let numbers = self.all.iter().all(|label| is_number(&label.text));
        let doubtful = (classes >= 5 && 2 * classes > samples && 2 * single > classes)
            || (numbers && classes >= 50 && 4 * single > classes);
        if doubtful {
            terminal::warn(format!(
                "{}: these labels may not be classes, since {samples} samples have {classes} of them and {single} occur only once. {}",
                self.all[0].place,
                self.elsewhere()
            ));
        }
        doubtful
    }

    /// Warns of labels that are probably slips, among those that are not `known` classes already.
    /// `headerless` is whether the first line was assumed to be a sample.
    pub fn warn_of_odd_names(&self, known: Option<&ClassNames>, headerless: bool) {
        let is_new = |label: &&Label| known.is_none_or(|all| all.label_of(&label.text).is_none());
        let warn = |(label, doubt): (&Label, String)| {
            terminal::warn(format!("{}: {:?} {doubt}", label.place, label.text))
        };
        if let Some(label) = self.fraction().filter(is_new) {
            return warn((label, format!("is taken for a name. {}", self.elsewhere())));
        }
        let new = Vec::from_iter(self.all.iter().filter(is_new));
        let header = || self.lone_first().filter(|first| headerless && is_new(&first.0));
        let word = || self.lone_word().filter(|word| is_new(&word.0));
        header().or_else(word).map(warn);
        twin(&new, known).map(warn);
    }

    /// The number of samples in the smallest class other than this one.
    fn fewest_beside(&self, label: &Label) -> Option<usize> {
        self.all.iter().filter(|other| other.text != label.text).map(|other| other.samples).min()
    }

    /// The first line's label, if it is a word that occurs only there while all others recur.
    fn lone_first(&self) -> Option<(&Label, String)> {
        let first =
            self.all.first().filter(|first| first.samples == 1 && !is_number(&first.text))?;
        let key = likeness(&first.text);
        let misspelt = || self.all[1..].iter().any(|other| likeness(&other.text) == key);
        (self.all.len() > 2 && self.fewest_beside(first) >= Some(3) && !misspelt())
            .then(|| (first, "labels only this line. If it is the header, give --header".into()))
    }

    /// A single word among numbers, such as Total in a last row of sums.
    fn lone_word(&self) -> Option<(&Label, String)> {
        let words = Vec::from_iter(self.all.iter().filter(|label| !is_number(&label.text)));
        let [word] = words[..] else { return None };
        (word.samples == 1 && self.all.len() > 2 && self.samples() > 10 && !self.are_names)
            .then(|| (word, "is the only label that is not a number, so all become names".into()))
    }
}

/// The first new label that is spelled almost like another, or like a `known` class.
fn twin<'a>(new: &[&'a Label], known: Option<&ClassNames>) -> Option<(&'a Label, String)> {
    let names = known.iter().flat_map(|all| all.labels.iter().map(|&label| all.value(label)));
    let mut seen: HashMap<_, _> = names.map(|name| (likeness(&name), name)).collect();
    new.iter().filter(|label| !is_number(&label.text)).find_map(|&label| {
        let twin = seen.insert(likeness(&label.text), label.text.clone())?;
        // A and a may well be two classes.
        (label.text.len() > 1).then(|| (label, format!("is a class apart from {twin:?}")))
    })
}
