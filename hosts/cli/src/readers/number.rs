//! Numbers as programs and spreadsheets write them.

/// A decimal mark.
#[derive(Clone, Copy, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// Whether a cell is how some program writes a missing value.
pub fn is_missing(cell: &str) -> bool {
    let words =
        ["", "?", "-", ".", "NA", "N/A", "#N/A", "<NA>", "NaN", "-NaN", "NULL", "None", "\\N"];
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Why a cell is not a number.
pub fn fault(cell: &str) -> String {
    let shown: String = cell.chars().take(40).collect();
    match cell {
        "" => "the value is missing".into(),
        _ if is_missing(cell) => format!("the value is missing ({shown:?})"),
        _ if cell.parse().is_ok_and(f64::is_infinite) => format!("{shown:?} is not finite"),
        _ => format!("{shown:?} is not a number"),
    }
}

/// Parses up to 15 digits, which an f64 holds exactly. This is the fast path for pixel values.
#[inline]
pub fn digits(text: &[u8]) -> Option<u64> {
    let step =
        |sum: u64, byte: &u8| byte.is_ascii_digit().then(|| 10 * sum + u64::from(byte - b'0'));
    (1..=15).contains(&text.len()).then(|| text.iter().try_fold(0, step))?
}

/// Parses a finite number with a decimal point and no thousands separators.
#[inline]
pub fn plain(text: &str) -> Option<f64> {
    let whole = digits(text.as_bytes()).map(|whole| whole as f64);
    whole.or_else(|| text.parse().ok().filter(|value: &f64| value.is_finite()))
}

/// The integer that some text stands for, if it is a whole number: 7, +7, 7.0 or NumPy's 7.000e+00.
/// A leading zero (007) or a bare exponent (7E3) marks a code, which must be kept as it is written.
pub fn whole(text: &str) -> Option<i64> {
    let size = text.strip_prefix(['+', '-']).unwrap_or(text);
    if matches!(size.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let zeros = text.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
    zeros.map_or(text, |(whole, _)| whole).parse().ok().or_else(|| {
        let value: f64 = text.parse().ok().filter(|_| size.contains(['.', '+']))?;
        (value.fract() == 0.0 && value.abs() < 2f64.powi(53)).then_some(value as i64)
    })
}

/// The items of a cell that holds a vector: `[1.0, 0.1]` as Python writes a list, `[1. 0.1]` as
/// NumPy writes an array, or `[np.float32(1.0), np.float32(0.1)]` for a list of NumPy's numbers.
pub fn vector(cell: &str) -> Option<impl Iterator<Item = &str>> {
    let inside = cell.strip_prefix('[')?.strip_suffix(']')?;
    let items = inside.split(|c: char| c.is_whitespace() || ",[]".contains(c));
    let items = items.filter(|item| !item.is_empty()).map(|item| {
        let wrapped = item.strip_prefix("np.").and_then(|call| call.strip_suffix(')'));
        wrapped.and_then(|call| call.split_once('(')).map_or(item, |(_, number)| number)
    });
    items.clone().next()?.parse::<f64>().is_ok().then_some(items)
}

/// How many numbers a cell holds.
pub fn numbers_in(cell: &str) -> usize {
    vector(cell).map_or_else(|| usize::from(DecimalMark::reads(cell)), Iterator::count)
}

impl DecimalMark {
    /// Parses a finite number with this mark, whose thousands may be grouped, or TRUE or FALSE.
    pub fn parse(self, cell: &str) -> Option<f64> {
        if let Some(truth) = ["false", "true"].iter().position(|t| t.eq_ignore_ascii_case(cell)) {
            return Some(truth as f64);
        }
        if !cell.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (sign, size) = cell.strip_prefix(['-', '−']).map_or(("", cell), |size| ("-", size));
        let (whole, fraction) = size.split_once(mark).unzip();
        let whole = whole.unwrap_or(size);
        let groups = Vec::from_iter(whole.split([other, ' ', '\u{a0}', '\u{202f}', '\'', '’']));
        let first = !whole.starts_with('0') && groups[0].len() <= 3;
        let grouped = first
            && groups.iter().all(|group| digits(group.as_bytes()).is_some())
            && groups[1..].iter().all(|group| group.len() == 3);
        let point = if fraction.is_some() { "." } else { "" };
        (groups.len() == 1 || grouped)
            .then(|| plain(&[sign, &groups.concat(), point, fraction.unwrap_or("")].concat()))?
    }

    /// A cell's value under whichever mark makes it a number.
    pub fn either(cell: &str) -> Option<f64> {
        plain(cell).or_else(|| Self::Point.parse(cell)).or_else(|| Self::Comma.parse(cell))
    }

    /// Whether a cell is a number under either mark.
    pub fn reads(cell: &str) -> bool {
        Self::either(cell).is_some()
    }

    /// The mark that most of these cells need, if any needs one.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let vote = |cell| {
            i64::from(Self::Point.parse(cell).is_some())
                - i64::from(Self::Comma.parse(cell).is_some())
        };
        let votes = cells.filter(|cell| cell.contains(['.', ','])).map(vote).sum::<i64>();
        (votes != 0).then_some(if votes > 0 { Self::Point } else { Self::Comma })
    }
}

/// Reads a table's cells with one decimal mark. If the mark is not known beforehand, the first cell
/// that can be read in only one way decides it.
pub struct Decimals {
    pub mark: Option<DecimalMark>,
    /// Whether semicolons separate the cells. In such files 1.234 may well mean 1234.
    pub semicolons: bool,
    /// The mark to use for a cell that could have either, rather than refuse it.
    pub in_doubt: Option<DecimalMark>,
}

impl Decimals {
    #[inline]
    pub fn read(&mut self, cell: &str) -> Result<f64, String> {
        let quick = match self.mark {
            Some(DecimalMark::Point) => plain(cell),
            _ => digits(cell.as_bytes()).map(|whole| whole as f64),
        };
        quick.map_or_else(|| self.read_slowly(cell), Ok)
    }

    fn read_slowly(&mut self, cell: &str) -> Result<f64, String> {
        self.mark = self.mark.or_else(|| DecimalMark::of([cell].into_iter()));
        let value = self.mark.unwrap_or(DecimalMark::Point).parse(cell);
        let doubtful = self.mark.is_none() && (self.semicolons || cell.contains(','));
        let cure = "give --decimal point or --decimal comma";
        match value {
            Some(_) if doubtful && value != DecimalMark::Comma.parse(cell) => {
                self.mark = self.in_doubt;
                let value = self.mark.and_then(|mark| mark.parse(cell));
                value.ok_or_else(|| format!("{cell:?} may have decimals or thousands: {cure}"))
            }
            Some(value) => Ok(value),
            None if DecimalMark::reads(cell) => {
                Err(format!("{cell:?} has the other decimal mark: use one throughout, and {cure}"))
            }
            None => Err(fault(cell)),
        }
    }
}
