//! What the user sees: a progress bar on a terminal, warnings, and tables.

use dpl::{Options, Stage, Warning};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fmt::{Debug, Display};
use std::io::{self, Read, Write};
use std::sync::{LazyLock, Mutex};
use std::{collections::BTreeSet, ops::ControlFlow};

const STEPS: u64 = 1000;

/// The progress bar. It draws on standard error, and only if that is a terminal.
static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::no_length);

fn begin(stage: &str, length: Option<u64>) {
    let measure = if length.is_some() { "{wide_bar} {percent:>3}%" } else { "{decimal_bytes}" };
    if let Ok(style) = ProgressStyle::with_template(&format!("{{msg:12}}{measure} {{elapsed}}")) {
        BAR.set_style(style);
    }
    BAR.set_message(stage.to_owned());
    BAR.update(|state| {
        state.set_len(length.unwrap_or(0));
        state.set_pos(0);
    });
}

/// Shows how much of a file has been read.
pub fn reading(bytes: impl Read, size: Option<u64>) -> impl Read {
    begin("Reading", size);
    BAR.wrap_read(bytes)
}

/// A copy of the options with which the library reports to the progress bar.
pub fn showing(options: &Options) -> Options {
    let mut options = options.clone();
    options.set_progress(|stage, fraction| {
        let name = if stage == Stage::Reading { "Gathering".into() } else { format!("{stage:?}") };
        if BAR.message() != name {
            begin(&name, Some(STEPS));
        }
        BAR.set_position((fraction * STEPS as f64) as u64);
        ControlFlow::Continue(())
    });
    options
}

/// Removes the progress bar, and keeps it from being drawn again.
pub fn clear() {
    BAR.finish_and_clear();
    BAR.set_draw_target(ProgressDrawTarget::hidden());
}

/// Prints a remark on standard error. It is printed once, even if a file is read several times.
pub fn remark(message: String) {
    static PRINTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if PRINTED.lock().is_ok_and(|mut printed| printed.insert(message.clone())) {
        BAR.suspend(|| _ = writeln!(io::stderr(), "dpl: {message}"));
    }
}

pub fn warn(message: impl Display) {
    remark(format!("warning: {message}"));
}

/// Passes on one of the library's warnings, which name settings and not flags.
pub fn warn_of(warning: Warning) {
    let flag = match warning {
        Warning::UnclearCopies => " (--group COLUMN)",
        Warning::SmallBudget => " (--max-bytes)",
        Warning::Alike => " (--kernel, --samples-per-landmark)",
        Warning::NeedsSearch => " (--tune)",
        Warning::Imbalanced => " (--balanced or --boost-rare)",
        _ => "",
    };
    warn(format!("{warning}{flag}"));
}

/// Prints a subcommand's result on standard output.
pub fn say(message: impl Display) -> anyhow::Result<()> {
    clear();
    Ok(writeln!(io::stdout(), "{message}")?)
}

/// Reports a change that has been saved. Failing to print is no error here, since a script that saw
/// an error would make the change again.
pub fn confirm(message: String) {
    clear();
    match writeln!(io::stdout(), "{message}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            warn(format!("the file is saved, but {message:?} could not be printed: {error}"));
        }
        _ => {}
    }
}

/// The first few of some items, for a message.
pub fn first_few(items: &[String]) -> String {
    let first = items[..items.len().min(10)].join(", ");
    if items.len() > 10 { format!("{first} and {} more", items.len() - 10) } else { first }
}

/// The first few of some names, in quotes.
pub fn listed(names: &[impl Debug]) -> String {
    first_few(&Vec::from_iter(names.iter().map(|name| format!("{name:?}"))))
}

/// Text with its control characters escaped, so that it stays on one line and cannot steer a
/// terminal.
pub fn one_line(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    if text.contains(char::is_control) { text.chars().map(shown).collect() } else { text.into() }
}

/// Lays out rows as text, in aligned columns.
pub fn table(rows: &[Vec<String>]) -> String {
    let rows =
        Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(|c| one_line(c)))));
    let width = |j: usize| rows.iter().map(|row| row[j].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:0$}  ", width.min(60)));
        cells.collect::<String>().trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// A number of things, as in "1 class" and "2 classes".
pub fn counted(count: usize, thing: &str) -> String {
    let plural = if thing.ends_with('s') { "es" } else { "s" };
    format!("{count} {thing}{}", if count == 1 { "" } else { plural })
}
