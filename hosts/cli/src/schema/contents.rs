//! What one column of a table holds, and so whether it is a number, a vector, a category or no
//! feature at all.

use super::keys;
use super::remembered::Role;
use super::words::{is_gap, value};
use crate::readers::number::{DecimalMark, is_missing, vector};
use std::collections::{HashMap, HashSet};

/// This many distinct values are few, however few the rows are.
const FEW: usize = 20;
/// Text with this many distinct values is no category, however many the rows are.
const MANY: usize = 500;

/// A column's role, or the reason to leave it out.
pub type Verdict = Result<Role, &'static str>;

#[derive(Clone, Default)]
pub struct ColumnContents {
    /// Whether the file declares it a category, so that no cell is a number.
    nominal: bool,
    /// Whether it is the first input, where a key may stand even if a few of its values repeat.
    first: bool,
    numbers: usize,
    words: usize,
    /// How many of the words are vectors, and the length of the first.
    vectors: (usize, usize),
    /// The cells that are missing if the column holds numbers.
    pub gaps: usize,
    fractions: bool,
    pub largest: f64,
    /// The distinct numbers, up to one more than [`FEW`].
    distinct_numbers: Vec<f64>,
    /// The distinct words, up to [`MANY`].
    distinct_words: HashSet<String>,
    /// Every number, for as long as they could be a key.
    keys: Option<Vec<i64>>,
    /// Each class's only value, for as long as the column could be a copy of the labels.
    by_class: Option<HashMap<usize, String>>,
    /// Whether some cell is not spelled as its row's label is.
    differs: bool,
}

impl ColumnContents {
    pub fn new(nominal: bool, first: bool) -> Self {
        let (keys, by_class) = (Some(Vec::new()), Some(HashMap::new()));
        Self { nominal, first, keys, by_class, ..Self::default() }
    }

    /// Counts one cell. `label` is its row's, with the position of that class.
    #[inline]
    pub fn add(&mut self, cell: &str, label: Option<(&str, usize)>) {
        // Parsing is most of the work, and a plain column of numbers has nothing more to tell.
        let settled = self.numbers >= MANY && self.words == 0 && self.keys.is_none();
        if settled
            && self.by_class.is_none()
            && matches!(cell.as_bytes(), [b'0'..=b'9'] | [b'-' | b'0'..=b'9', .., b'0'..=b'9'])
        {
            return self.numbers += 1;
        }
        // An infinity counts as a number, so that reading refuses it.
        let number =
            (!self.nominal).then(|| DecimalMark::either(cell).or_else(|| cell.parse().ok()));
        match number.flatten().filter(|number| !number.is_nan()) {
            Some(number) => self.add_number(number),
            None if cell.is_empty() || (is_missing(cell) && !self.nominal) => self.gaps += 1,
            None => self.add_word(cell),
        }
        if let Some((by_class, (label, class))) = self.by_class.as_mut().zip(label)
            && !is_gap(cell)
        {
            self.differs |= cell != label;
            let value = value(cell);
            let fits = match by_class.get(&class) {
                Some(known) => *known == value,
                None => by_class.len() < MANY && by_class.values().all(|other| *other != value),
            };
            by_class.entry(class).or_insert_with(|| value.into());
            self.by_class.take_if(|_| !fits);
        }
    }

    fn add_number(&mut self, number: f64) {
        self.numbers += 1;
        self.largest = self.largest.max(number.abs());
        if self.distinct_numbers.len() <= FEW && !self.distinct_numbers.contains(&number) {
            self.distinct_numbers.push(number);
        }
        let whole = keys::integer(number);
        self.fractions |= whole.is_none();
        if let Some(all) = &mut self.keys {
            let repeats =
                |whole: &i64| !self.first && all.len() < keys::SOON && all.contains(whole);
            match whole.filter(|whole| !repeats(whole)) {
                Some(whole) => all.push(whole),
                None => self.keys = None,
            }
        }
    }

    fn add_word(&mut self, cell: &str) {
        self.words += 1;
        if let Some(items) = vector(cell).filter(|_| !self.nominal) {
            let (count, length) = self.vectors;
            self.vectors = (count + 1, if count == 0 { items.count() } else { length });
        }
        if self.distinct_words.len() < MANY && !self.distinct_words.contains(cell) {
            self.distinct_words.insert(cell.into());
        }
    }

    fn filled(&self) -> usize {
        self.numbers + self.words
    }

    /// The number of distinct values. Numbers that are not few are all taken to be distinct.
    fn distinct(&self) -> usize {
        let few = Some(self.distinct_numbers.len()).filter(|&count| count <= FEW);
        few.unwrap_or(self.numbers) + self.distinct_words.len()
    }

    /// Whether it holds a few values that recur, as labels do.
    pub fn has_few_values(&self) -> bool {
        !self.fractions && self.distinct() <= FEW && 2 * self.distinct() <= self.filled()
    }

    /// What it is read as, if it is a feature. Words among numbers are faults, which reading will
    /// name, unless they recur among a few values (2, 3, 4, "more") or are many and varied.
    pub fn role(&self) -> Role {
        let (numbers, words) = (self.distinct_numbers.len(), self.distinct_words.len());
        let recur = 2 * self.distinct() <= self.filled() && 2 * words <= self.words;
        let few = numbers <= FEW && !self.fractions && recur;
        let faults = 10 * self.words < self.filled() || words <= numbers.min(FEW);
        if 2 * self.vectors.0 > self.filled() {
            Role::Vector(self.vectors.1)
        } else if self.words == 0 || (faults && !few) {
            Role::Number
        } else {
            Role::Category(Vec::new())
        }
    }

    /// Its role, unless it is no feature. The table has this many `classes`, and `largest` is the
    /// largest number in its other columns.
    pub fn verdict(&self, name: &str, classes: usize, largest: f64) -> Verdict {
        let (role, filled, distinct) = (self.role(), self.filled(), self.distinct());
        let (text, numbers) = (matches!(role, Role::Category(_)), self.words == 0);
        let named = keys::names_a_key(name) && !self.fractions && !self.has_few_values();
        let counts = self.keys.as_ref().filter(|_| numbers && filled > 1).is_some_and(|all| {
            keys::counts_rows(all, name) || (self.first && keys::are_serials(all, name, largest))
        });
        // In a few rows, a feature may well follow the labels by chance.
        let sure = filled >= (4 * classes).max(FEW) || (text && !self.differs);
        let copies = self.by_class.as_ref().is_some_and(|values| values.len() == classes);
        let unique = distinct == filled && filled > 2 && !self.nominal;
        match () {
            () if filled == 0 => Err("empty"),
            () if counts || (named && (text || numbers)) => Err("a row number or a key"),
            () if copies && classes > 1 && sure => Err("a copy of the labels"),
            () if text && (unique || distinct >= MANY || distinct > FEW.max(filled / 4)) => {
                Err("text that seldom recurs")
            }
            () => Ok(role),
        }
    }
}
