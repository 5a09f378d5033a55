//! Cells that hold a label, a group or a category: when one is missing, and when two are the same.

use crate::readers::number::{is_missing, whole};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// Whether such a cell is missing. "None", "-" and "." are often meant as values.
pub fn is_gap(cell: &str) -> bool {
    is_missing(cell) && !["-", "."].contains(&cell) && !cell.eq_ignore_ascii_case("none")
}

/// Whether a cell is NA among `values` that are all short codes in capitals, such as EU and APAC.
/// It is then North America or Namibia, and no gap.
pub fn is_code<'a>(cell: &str, values: impl Iterator<Item = &'a str>) -> bool {
    let is_code = |value: &str| {
        (2..=5).contains(&value.len())
            && value.bytes().all(|byte| byte.is_ascii_uppercase())
            && !["YES", "TRUE", "FALSE"].contains(&value)
    };
    let mut others = values.filter(|value| !is_gap(value)).peekable();
    cell == "NA" && others.peek().is_some() && others.all(is_code)
}

/// A cell's value, in which 3.0 is 3. pandas writes whole numbers that way in a column with a gap.
pub fn value(cell: &str) -> Cow<'_, str> {
    whole(cell).map_or(cell.into(), |number| number.to_string().into())
}

/// The number that stands for a group, which is the same in every file and every host: a whole
/// number itself, or else the FNV-1a hash of the text.
pub fn group_number(cell: &str) -> i64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    whole(cell).unwrap_or_else(|| cell.bytes().fold(0xcbf2_9ce4_8422_2325, step) as i64)
}

/// A key that two names share if they differ only in case, spaces, a final full stop, invisible
/// characters or their Unicode form.
pub fn likeness(name: &str) -> String {
    let visible =
        |c: &char| !c.is_whitespace() && !matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
    String::from_iter(name.trim_end_matches('.').nfkc().filter(visible)).to_lowercase()
}
