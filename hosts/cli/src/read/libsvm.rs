//! LIBSVM's format: a label, then INDEX:VALUE for each feature that is not zero.

use super::flags::{Flags, Wanted};
use super::number::{digits, fault, plain};
use super::{Reader, Shape, lines::Lines, source::Source};
use crate::{labels::Labels, terminal};
use anyhow::{Result, bail, ensure};
use std::{path::Path, rc::Rc};

/// Samples are dense, and one of this many features takes 128 MiB.
const MOST_FEATURES: u64 = 1 << 24;

pub struct Libsvm {
    lines: Lines,
    /// The index of the first feature.
    base: u64,
    /// Whether an index beyond the features is left out, as LIBLINEAR does in predicting.
    lenient: bool,
    warned: bool,
}

/// A line's label, if it has one, and its pairs.
fn parts(line: &str) -> (Option<&str>, &str) {
    let line = memchr::memchr(b'#', line.as_bytes()).map_or(line, |end| &line[..end]).trim();
    match line.split_once([' ', '\t']).unwrap_or((line, "")) {
        (first, _) if first.is_empty() || first.contains(':') => (None, line),
        (label, pairs) => (Some(label), pairs),
    }
}

/// Whether `head` is in this format. Its lines vote, since a table's title may be "Saved 12:30".
pub fn recognises(head: &str, flags: &Flags) -> bool {
    let is_pair = |word: &str| {
        word.split_once(':')
            .is_some_and(|(index, _)| index == "qid" || index.parse::<i128>().is_ok())
    };
    let vote = |line| match parts(line) {
        (label, "") => -i64::from(label.is_some_and(|label| label.contains([',', ';', '|']))),
        (_, pairs) if pairs.contains([',', ';', '|']) => -1,
        (_, pairs) => 2 * i64::from(pairs.split_ascii_whitespace().take(2).all(is_pair)) - 1,
    };
    // Samples of zeros are bare labels, and cast no vote.
    head.lines().map(vote).sum::<i64>() + i64::from(flags.features.is_some()) > 0
}

impl Libsvm {
    /// `again` is the file's path, unless it is a pipe.
    pub fn open(
        lines: Lines,
        again: Option<&Path>,
        flags: &Flags,
        wanted: &Wanted,
    ) -> Result<(Self, Shape)> {
        let (base, lenient) = (u64::from(!flags.zero_based), wanted.tested.is_some());
        let new = |lines| Self { lines, base, lenient, warned: false };
        let mut file = new(lines);
        if let Some(features) = flags.features.or(wanted.features) {
            let valid = (1..=MOST_FEATURES).contains(&(features as u64));
            ensure!(valid, "--features is {features}, but must be from 1 to {MOST_FEATURES}");
            return Ok((file, Shape { features, ..Shape::default() }));
        }
        let first_pass = match again {
            Some(path) => Lines::open(Source::open(path)?, flags)?,
            None if wanted.streaming => {
                bail!("{} can be read only once: give --features", file.lines.name)
            }
            None => {
                let text: Rc<[u8]> = file.lines.rest()?.into();
                file.lines = file.lines.instead(text.clone());
                file.lines.instead(text)
            }
        };
        Ok((file, new(first_pass).measure()?))
    }

    fn advance(&mut self) -> Result<bool> {
        while self.lines.advance()? {
            if parts(&self.lines.line) != (None, "") {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Indices ascend, so only each line's last is read.
    fn measure(mut self) -> Result<Shape> {
        let (mut samples, mut features) = (0, 1);
        while self.advance()? {
            samples += 1;
            let last = parts(&self.lines.line).1.split_ascii_whitespace().next_back();
            if let Some(pair) = last.filter(|pair| !pair.starts_with("qid:")) {
                features = features.max(self.pair(pair)?.0 + 1);
            }
        }
        Ok(Shape { features, samples: Some(samples), ..Shape::default() })
    }

    /// Where a word of the present line is, in characters.
    #[cold]
    fn place(&self, word: &str) -> String {
        let before = &self.lines.line[..word.as_ptr().addr() - self.lines.line.as_ptr().addr()];
        format!("{}, column {}", self.lines.place(), before.chars().count() + 1)
    }

    /// A feature, counted from 0, and its value.
    #[inline]
    fn pair(&self, word: &str) -> Result<(usize, f64)> {
        let colon = word.bytes().position(|byte| byte == b':');
        let Some((index, value)) = colon.map(|at| (&word[..at], &word[at + 1..])) else {
            bail!("{}: {word:?} is not INDEX:VALUE", self.place(word));
        };
        let feature = digits(index.as_bytes()).and_then(|index| index.checked_sub(self.base));
        match (feature.filter(|&feature| feature < MOST_FEATURES), plain(value)) {
            (Some(feature), Some(value)) => Ok((feature as usize, value)),
            (Some(_), None) => bail!("{}: {}", self.place(value), fault(value)),
            (None, _) if index == "0" => {
                bail!(
                    "{}: the index is 0. If they count from 0, give --zero-based",
                    self.place(word)
                )
            }
            (None, _) => bail!(
                "{}: the index is {index}, but must be from {} to {}, since samples are dense",
                self.place(word),
                self.base,
                MOST_FEATURES + self.base - 1
            ),
        }
    }
}

impl Reader for Libsvm {
    fn read(&mut self, row: &mut [f64]) -> Result<Option<u64>> {
        if !self.advance()? {
            return Ok(None);
        }
        let (mut next, features) = (0, row.len());
        let words = parts(&self.lines.line).1.split_ascii_whitespace();
        for word in words.skip_while(|word| word.starts_with("qid:")) {
            let (feature, value) = self.pair(word)?;
            ensure!(feature >= next, "{}: the indices must ascend", self.place(word));
            next = feature + 1;
            if feature < features {
                row[feature] = value;
            } else if !self.warned {
                let beyond =
                    format!("{}: {word} is beyond the {features} features", self.place(word));
                ensure!(self.lenient, "{beyond}");
                terminal::warn(format!("{beyond} of the model. Such values are left out"));
                self.warned = true;
            }
        }
        Ok(Some(self.lines.number))
    }

    fn label(&self, labels: &mut Labels) -> Result<usize> {
        let label = parts(&self.lines.line).0.unwrap_or("");
        labels.note(label, || format!("{}, column 1", self.lines.place()))
    }

    fn ready(&self) -> bool {
        self.lines.ready()
    }
}
