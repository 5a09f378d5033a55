//! ARFF, the format of Weka and OpenML: a list of attributes, and then rows in a dialect of CSV.

use anyhow::{Context, Result, bail, ensure};

pub struct Attribute {
    pub name: String,
    /// Whether its values are listed, which makes it a category even if they are numbers.
    pub nominal: bool,
    /// Its value in a sparse row that does not mention it.
    usual: String,
}

/// Whether a line is a comment or a declaration, and so no sample.
pub fn is_aside(line: &str) -> bool {
    line.trim_start().starts_with(['%', '@'])
}

/// The rest of a line that begins with this keyword, in any case.
fn after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.trim().split_at_checked(keyword.len())?;
    (start.eq_ignore_ascii_case(keyword) && !rest.starts_with(|c: char| !c.is_whitespace()))
        .then_some(rest.trim_start())
}

/// Whether a file that begins with `head` is ARFF.
pub fn begins(head: &str) -> bool {
    let mut lines = head.lines().map(str::trim).filter(|l| !l.is_empty() && !l.starts_with('%'));
    lines
        .next()
        .is_some_and(|first| after(first, "@relation").or(after(first, "@attribute")).is_some())
}

/// Splits off one value, which is quoted or else runs until a character that `ends` it. A bare `?`
/// is a missing value, and comes back empty.
fn value(text: &str, ends: impl Fn(char) -> bool) -> Result<(String, &str)> {
    let text = text.trim_start();
    let Some(quote) = text.chars().next().filter(|c| ['\'', '"'].contains(c)) else {
        let (bare, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
        let (bare, rest) = bare.split_once(" %").map_or((bare, rest), |(bare, _)| (bare, ""));
        return Ok((Some(bare.trim()).filter(|&bare| bare != "?").unwrap_or("").into(), rest));
    };
    let (mut chars, mut value) = (text[1..].chars(), String::new());
    loop {
        match chars.next().context("this quote is never closed")? {
            '\\' => value.extend(chars.next().map(|c| match c {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                c => c,
            })),
            c if c == quote => return Ok((value, chars.as_str())),
            c => value.push(c),
        }
    }
}

fn attribute(declaration: &str) -> Result<Attribute> {
    let (name, kind) = value(declaration, |c| c.is_whitespace() || c == '{')?;
    ensure!(after(kind, "relational").is_none(), "a relational attribute cannot be a feature");
    let listed = kind.trim_start().strip_prefix('{');
    let first = listed.map(|values| value(values, |c| c == ',' || c == '}')).transpose()?;
    Ok(Attribute {
        name,
        nominal: listed.is_some(),
        usual: first.map_or("0".into(), |pair| pair.0),
    })
}

/// The attributes that `head` declares. Its first line has the number `first` in the `file`.
pub fn attributes(head: &str, file: &str, first: u64) -> Result<Vec<Attribute>> {
    let mut all = Vec::new();
    for (line, number) in head.lines().zip(first..) {
        if let Some(declaration) = after(line, "@attribute") {
            all.push(attribute(declaration).with_context(|| format!("{file}, line {number}"))?);
        } else if after(line, "@data").is_some() {
            return Ok(all);
        }
    }
    bail!("{file} begins as ARFF does, but has no @data line")
}

/// The cells of one row, which may be sparse, as in `{0 1.5, 7 red}`.
pub fn cells(line: &str, attributes: &[Attribute]) -> Result<Vec<String>> {
    let sparse = line.trim_start().strip_prefix('{');
    let usual = attributes.iter().map(|attribute| attribute.usual.clone());
    let mut cells = if sparse.is_some() { usual.collect() } else { Vec::new() };
    let (mut rest, commas) = (sparse.unwrap_or(line).trim(), line.contains(','));
    while !rest.is_empty() && !rest.starts_with(['%', '}']) {
        ensure!(!rest.starts_with('{'), "a sample's weight is not read, so remove it");
        if sparse.is_some() {
            let (index, pair) = value(rest, char::is_whitespace)?;
            let cell = index.parse().ok().and_then(|index: usize| cells.get_mut(index));
            let cell = cell.with_context(|| format!("{index:?} is not an attribute's index"))?;
            (*cell, rest) = value(pair, |c| c == ',' || c == '}')?;
        } else {
            let cell;
            (cell, rest) = value(rest, |c| if commas { c == ',' } else { c.is_whitespace() })?;
            cells.push(cell);
        }
        rest = rest.trim_start().strip_prefix(',').unwrap_or(rest).trim_start();
    }
    let weighted = rest.starts_with('}') && rest.contains('{');
    ensure!(!weighted, "a sample's weight is not read, so remove it");
    ensure!(sparse.is_none() || rest.starts_with('}'), "this brace is never closed");
    Ok(cells)
}
