//! LIBSVM's format: a label, then INDEX:VALUE for each feature that is not zero.

use super::lines::Lines;
use super::number::{digits, fault, is_missing, plain};
use anyhow::{Result, bail, ensure};
use std::collections::HashMap;

/// The most features. Samples are stored dense, and one of this length takes 128 MiB.
pub const MOST_FEATURES: u64 = 1 << 24;

pub struct Libsvm {
    pub lines: Lines,
    /// The index of the first feature: 0 or 1.
    pub base: u64,
    /// Whether a missing value, such as `3:nan`, is read as NaN rather than refused.
    pub gaps: bool,
}

/// What a first pass over a file finds.
#[derive(Default)]
pub struct Extent {
    pub samples: usize,
    /// Whether any index is 0.
    pub has_zero: bool,
    pub highest: Option<u64>,
    /// The number of samples with each label.
    pub labels: HashMap<String, usize>,
}

/// The parts of a line, without its comment.
pub struct LineParts<'a> {
    pub label: Option<&'a str>,
    /// The value of `qid:`, which marks the samples of one query.
    pub query: Option<&'a str>,
    pub pairs: &'a str,
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn parts(line: &str) -> LineParts<'_> {
    let line = line.trim();
    // A label may hold a #, as C# does.
    let (label, rest) = match first_word(line) {
        (first, _) if first.is_empty() || first.starts_with('#') || first.contains(':') => {
            (None, line)
        }
        (label, rest) => (Some(label), rest),
    };
    let rest = memchr::memchr(b'#', rest.as_bytes()).map_or(rest, |end| rest[..end].trim_end());
    match rest.strip_prefix("qid:").map(first_word) {
        Some((query, pairs)) => LineParts { label, query: Some(query), pairs },
        None => LineParts { label, query: None, pairs: rest },
    }
}

/// The lines of `head` that look like this format, less those that do not. One line cannot decide,
/// since a table's title may be "Saved 12:30".
pub fn votes(head: &str) -> i64 {
    let is_pair = |word: &str| word.split_once(':').is_some_and(|(i, _)| i.parse::<i128>().is_ok());
    let vote = |line| match parts(line) {
        LineParts { query: Some(_), .. } => 1,
        // A sample of zeros is a bare label, and casts no vote.
        LineParts { label, pairs: "", .. } => {
            -i64::from(label.is_some_and(|label| label.contains([',', ';', '|'])))
        }
        LineParts { pairs, .. } if pairs.contains([',', ';', '|']) => -1,
        LineParts { pairs, .. } => {
            2 * i64::from(pairs.split_ascii_whitespace().take(2).all(is_pair)) - 1
        }
    };
    head.lines().map(vote).sum()
}

/// Whether indices count from 0, if the comment that scikit-learn can write at the top says so.
pub fn declares_zero_based(head: &str) -> Option<bool> {
    head.lines().take_while(|line| line.starts_with('#')).find_map(|line| match line.trim() {
        "# Column indices are zero-based" => Some(true),
        "# Column indices are one-based" => Some(false),
        _ => None,
    })
}

impl Libsvm {
    /// Moves to the next line that holds a sample, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        while self.lines.advance()? {
            if self.lines.line.trim_start().starts_with(|first| first != '#') {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn parts(&self) -> LineParts<'_> {
        parts(&self.lines.line)
    }

    /// Reads the remaining lines for their extent. Indices ascend, so only each line's first and
    /// last are parsed.
    pub fn measure(lines: Lines) -> Result<Extent> {
        let (mut file, mut extent) = (Self { lines, base: 0, gaps: true }, Extent::default());
        while file.advance()? {
            let LineParts { label, pairs, .. } = file.parts();
            extent.samples += 1;
            *extent.labels.entry(label.unwrap_or("").into()).or_default() += 1;
            // A pair that cannot be read is left for the last pass, which reports faults in order.
            let index = |pair: Option<&str>| digits(pair?.split_once(':')?.0.as_bytes());
            let mut pairs = pairs.split_ascii_whitespace();
            let (first, last) = (index(pairs.clone().next()), index(pairs.next_back()));
            extent.has_zero |= first == Some(0);
            extent.highest = extent.highest.max(last.filter(|&last| last <= MOST_FEATURES));
        }
        Ok(extent)
    }

    /// Calls `take` with each pair of the present line: its text, its feature from 0, and its
    /// value.
    #[inline]
    pub fn pairs(&self, mut take: impl FnMut(&str, usize, f64) -> Result<()>) -> Result<()> {
        let mut next = 0;
        for word in self.parts().pairs.split_ascii_whitespace() {
            let (feature, value) = self.pair(word)?;
            ensure!(feature >= next, "{}: the indices must ascend", self.place(word));
            next = feature + 1;
            take(word, feature, value)?;
        }
        Ok(())
    }

    /// Where a word of the present line is, in characters.
    #[cold]
    pub fn place(&self, word: &str) -> String {
        let before = &self.lines.line[..word.as_ptr().addr() - self.lines.line.as_ptr().addr()];
        format!("{}, column {}", self.lines.place(), before.chars().count() + 1)
    }

    #[inline]
    fn pair(&self, word: &str) -> Result<(usize, f64)> {
        let colon = word.bytes().position(|byte| byte == b':');
        let Some((index, value)) = colon.map(|at| (&word[..at], &word[at + 1..])) else {
            bail!("{}: {word:?} is not INDEX:VALUE", self.place(word));
        };
        let feature = digits(index.as_bytes()).and_then(|index| index.checked_sub(self.base));
        match (feature.filter(|&feature| feature < MOST_FEATURES), plain(value)) {
            (Some(feature), Some(value)) => Ok((feature as usize, value)),
            (Some(feature), None) if is_missing(value) => {
                let cure = "give --missing drop, or train with --missing mean";
                ensure!(self.gaps, "{}: {}: {cure}", self.place(value), fault(value));
                Ok((feature as usize, f64::NAN))
            }
            (Some(_), None) => bail!("{}: {}", self.place(value), fault(value)),
            (None, _) if index == "0" => {
                let cure = "If they count from 0, give --zero-based";
                bail!("{}: the index is 0. {cure}", self.place(word))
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
