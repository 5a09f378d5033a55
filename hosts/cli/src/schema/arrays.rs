//! The samples of .npy, .npz and .mat files: which variable holds them, and along which axis.

use super::flags::{Flags, Format};
use super::remembered::SamplesIn::{self, Columns, Rows as InRows};
use super::rows::{FileFacts, Opened, SampleReader};
use super::wanted::{Purpose, Wanted};
use crate::readers::array::{Array, Bundle, NumberStream};
use crate::terminal::{self, listed};
use anyhow::{Context, Result, bail, ensure};

/// The variables in which the method's authors keep samples, one in each column, and their labels.
const AUTHORS: [(&str, &str); 2] = [("TrData", "TrLabel"), ("TtData", "TtLabel")];

/// Opens a .mat or .npz file. `count` is the number of labels in `--labels`, if it was given.
pub fn from_bundle(
    (bundle, file, format): (&mut dyn Bundle, &str, Format),
    flags: &Flags,
    wanted: &Wanted,
    count: Option<usize>,
) -> Result<Opened> {
    let (variables, unreadable) = (bundle.variables(), bundle.unreadable());
    let names = Vec::from_iter(variables.iter().map(|variable| variable.name.as_str()));
    let held = match unreadable {
        0 => listed(&names),
        n if format == Format::Npz => format!("{}, and {n} that cannot be read", listed(&names)),
        n => format!("{}, and {n} that cannot be read (try double or cellstr)", listed(&names)),
    };
    let present = |name: &str, flag: &str| {
        ensure!(
            names.contains(&name),
            "{file} has no variable {name:?}. Give {flag}: it has {held}"
        );
        Ok(())
    };

    // A file's only matrix is the default, unless it is TrData or TtData. Otherwise `score` could
    // test on the training samples.
    let usual = AUTHORS[usize::from(wanted.purpose != Purpose::Learn)].0;
    let is_authors = |name: &str| AUTHORS.iter().any(|pair| pair.0 == name);
    let matrices = variables.iter().filter(|variable| variable.is_matrix || variables.len() == 1);
    let only = match Vec::from_iter(matrices)[..] {
        [only] if !is_authors(&only.name) && !names.contains(&usual) => Some(only.name.as_str()),
        _ => None,
    };
    let chosen = flags.variable.as_deref().or(only).or((format == Format::Mat).then_some(usual));
    let chosen = chosen.with_context(|| format!("{file}: give --variable: it has {held}"))?;
    present(chosen, "--variable")?;

    let (mut labels, mut variables) = (None, None);
    if !wanted.unlabelled && (!wanted.one_class || flags.label.is_some()) {
        let remembered = wanted.schema.variables.as_ref().map(|(x, y)| (x.as_str(), y.as_str()));
        let paired =
            remembered.into_iter().chain(AUTHORS).find(|&(x, y)| x == chosen && names.contains(&y));
        let alone = names.len() == 2 && unreadable == 0 && flags.group.is_none();
        let other = names.iter().copied().find(|&name| alone && name != chosen);
        let label = flags.label.as_deref().or(paired.map(|pair| pair.1)).or(other);
        let label = label.with_context(|| format!("{file}: give --label: it has {held}"))?;
        present(label, "--label")?;
        labels = Some(bundle.texts(label)?);
        variables = flags.label.is_some().then(|| (chosen.into(), label.into()));
    }
    let groups = flags
        .group
        .as_deref()
        .map(|name| present(name, "--group").and_then(|()| bundle.texts(name)));
    let groups = groups.transpose()?;

    let array = bundle.numbers(chosen)?;
    let count = labels.as_ref().map(|labels| labels.texts.len()).or(count);
    let mut opened = if format == Format::Mat {
        let axis =
            flags.samples_in.unwrap_or_else(|| mat_axis(&array, is_authors(chosen), wanted, count));
        let mut opened = samples(array, axis, wanted)?;
        opened.schema.mat_samples_in = Some(axis);
        opened
    } else {
        from_numpy(array, flags, wanted, count)?
    };
    opened.schema.variables = variables.or(opened.schema.variables);
    Ok(Opened { labels, groups, ..opened })
}

/// Whether a matrix has the right number of samples and features, if they lie along this axis.
fn fits(array: &Array, axis: SamplesIn, wanted: &Wanted, count: Option<usize>) -> bool {
    let &[rows, columns] = &array.shape[..] else { return axis == InRows };
    let (samples, features) = if axis == InRows { (rows, columns) } else { (columns, rows) };
    count.is_none_or(|count| count == samples) && wanted.features.is_none_or(|n| n == features)
}

/// Whether a .mat file's samples are rows or columns. MATLAB users keep them either way, so the
/// sizes decide. If both ways fit, the matrix is read as the training file was.
fn mat_axis(array: &Array, authors: bool, wanted: &Wanted, count: Option<usize>) -> SamplesIn {
    let usual = wanted.schema.mat_samples_in.or(authors.then_some(Columns));
    match [InRows, Columns].map(|axis| fits(array, axis, wanted, count)) {
        [true, false] => InRows,
        [false, true] => Columns,
        [true, true] if usual.is_none() && array.shape[0] > 1 => {
            terminal::warn(format!(
                "{}: each row is taken for a sample, but each column could be. Give --samples-in rows or --samples-in columns",
                array.name
            ));
            InRows
        }
        _ => usual.unwrap_or(InRows),
    }
}

/// Opens a NumPy array. Its samples are rows, unless the user says otherwise or did so in training.
pub fn from_numpy(
    mut array: Array,
    flags: &Flags,
    wanted: &Wanted,
    count: Option<usize>,
) -> Result<Opened> {
    let (name, shape) = (&array.name, &array.shape);
    let remembered = wanted.schema.npy_samples_in.filter(|&axis| fits(&array, axis, wanted, count));
    let mut axis = flags.samples_in.or(remembered).unwrap_or(InRows);
    let alone = wanted.unlabelled && count.is_none_or(|count| count == 1);
    match shape[..] {
        [features] if wanted.features.map_or(alone, |wanted| wanted == features) => {
            (array.shape, axis) = (vec![1, features], InRows);
        }
        [features] if alone => {
            bail!("{name} has {features} features, but needs {}", wanted.features.unwrap_or(0))
        }
        [] | [_] => bail!("{name} has the shape {shape:?}, but needs a sample in each row"),
        [_, _, _, ..] if axis == Columns => {
            bail!("{name} has the shape {shape:?}, but --samples-in columns needs a matrix")
        }
        _ => ensure!(
            flags.samples_in.is_some()
                // One label too many is likelier a header, and a later error says so.
                || (flags.labels.is_some() && count == shape[0].checked_add(1))
                || fits(&array, axis, wanted, count)
                || !fits(&array, Columns, wanted, count),
            "{name} has the shape {shape:?}, which fits only if each column is a sample. If so, give --samples-in columns"
        ),
    }
    let mut opened = samples(array, axis, wanted)?;
    opened.schema.npy_samples_in = Some(axis).filter(|&axis| axis == Columns);
    Ok(opened)
}

fn samples(mut array: Array, axis: SamplesIn, wanted: &Wanted) -> Result<Opened> {
    if axis == Columns {
        array.transpose();
    }
    let (name, samples) = (array.name.clone(), array.shape[0]);
    let features = array.shape[1..].iter().fold(1, |product: usize, &n| product.saturating_mul(n));
    let gaps = wanted.schema.missing.is_some();
    let rows = ArrayRows { name, values: array.row_major()?, done: 0, samples, gaps };
    let facts =
        FileFacts { features, samples: Some(samples), is_array: true, ..FileFacts::default() };
    Ok(Opened::new(rows, facts, wanted.schema.clone()))
}

struct ArrayRows {
    name: String,
    values: NumberStream,
    done: usize,
    samples: usize,
    /// Whether NaN is allowed, as a missing value.
    gaps: bool,
}

impl SampleReader for ArrayRows {
    fn read(&mut self, row: &mut [f64]) -> Result<Option<u64>> {
        if self.done == self.samples {
            return Ok(None);
        }
        self.done += 1;
        for (j, (out, value)) in row.iter_mut().zip(&mut self.values).enumerate() {
            let place = || format!("{}, sample {}, feature {}", self.name, self.done, j + 1);
            *out = value.with_context(|| format!("{}: the file is cut short", place()))?;
            ensure!(!out.is_infinite(), "{}: the value is {out}, but must be finite", place());
            ensure!(
                self.gaps || !out.is_nan(),
                "{}: the value is missing (NaN): give --missing drop, or train with --missing mean",
                place()
            );
        }
        Ok(Some(self.done as u64))
    }
}
