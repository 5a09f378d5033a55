//! Labels in a file of their own.

use super::source::{Kind, Source};
use super::{flags::Flags, lines::Lines, npy};
use crate::labels::Labels;
use anyhow::{Result, bail};
use std::path::Path;

/// Each sample's position among `labels`.
pub fn read(path: &Path, flags: &Flags, labels: &mut Labels) -> Result<Vec<usize>> {
    let source = Source::open(path)?;
    match source.kind {
        Kind::Npy => return npy::labels(source, labels),
        Kind::Text => {}
        _ => bail!("{}: --labels takes .npy, or text with a label on each line", source.name),
    }
    let flags = Flags { encoding: flags.encoding, ..Flags::default() };
    let (mut lines, mut list) = (Lines::open(source, &flags)?, Vec::new());
    while lines.advance()? {
        let text = lines.line.trim();
        let bare = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        if !text.is_empty() {
            list.push(labels.note(bare.unwrap_or(text), || lines.place())?);
        }
    }
    Ok(list)
}
