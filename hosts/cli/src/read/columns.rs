//! Which columns of a table are the features, and which is the label.

use super::flags::{Flags, Wanted};
use super::layout::Layout;
use crate::terminal::{self, listed};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{HashMap, HashSet, VecDeque};

pub struct Columns {
    /// In the model's order.
    pub features: Vec<usize>,
    pub label: Option<usize>,
}

impl Columns {
    pub fn new(layout: &Layout, file: &str, flags: &Flags, wanted: &Wanted) -> Result<Self> {
        let (line, names) = layout.header.as_ref().map_or((0, &[][..]), |h| (h.0, &h.1[..]));
        let find = |given: &String| {
            let number = given.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            let number = number.filter(|column| layout.columns.contains(column));
            let named = names.iter().position(|name| name == given);
            if let Some(other) = named.filter(|_| number.is_some() && number != named) {
                let n = other + 1;
                bail!(
                    "{file}: {given} is also the name of column {n}. Say which by giving +{given} or +{n}"
                );
            }
            named.or(number).with_context(|| {
                let known = if names.is_empty() { "no names".into() } else { listed(names) };
                let count = layout.columns.end;
                format!("{file} has no column {given:?}: it has columns 1 to {count}, with {known}")
            })
        };
        let ignored = flags.ignore.iter().map(find).collect::<Result<Vec<_>>>()?;
        let given = flags.label.as_ref().map(find).transpose()?;
        let mut free = Vec::from_iter(layout.columns.clone());
        free.retain(|column| !ignored.contains(column) && given != Some(*column));

        if !names.is_empty() && !wanted.names.is_empty() {
            let (features, spare) = by_name(&free, names, wanted.names)
                .with_context(|| format!("{file}, line {line}"))?;
            let label = given.or(spare.filter(|_| !wanted.unlabelled));
            ensure!(label.is_some() || wanted.unlabelled, "{file} has no column of labels");
            return Ok(Self { features, label });
        }

        let spare = wanted.features.map(|features| features + 1) == Some(free.len());
        let label = given.or_else(|| free.pop_if(|_| spare || !wanted.unlabelled));
        let name = |column: usize| names.get(column).map(String::as_str);
        if let Some(column) = free.iter().find(|&&column| name(column) == Some("")) {
            let n = column + 1;
            bail!(
                "{file}, line {line}, column {n}: it has no name. If it numbers the rows, give --ignore {n}"
            );
        }
        let beside = if label.is_some() { " beside its labels" } else { "" };
        ensure!(
            !free.is_empty(),
            "{file} has no features{beside}. If its cells were not told apart, give --delimiter"
        );
        if let Some(expected) = wanted.features.filter(|&expected| expected != free.len()) {
            let cure = if free.len() > expected { ". Leave columns out with --ignore" } else { "" };
            bail!("{file} has {} features{beside}, but needs {expected}{cure}", free.len());
        }
        if let Some(last) = label.filter(|_| given.is_none())
            && let Some(n) = likelier_label(layout, &free, last, wanted).map(|column| column + 1)
        {
            terminal::warn(format!(
                "{file}: the last column is taken for the labels, but column {n} looks more like them. If it holds them, give --label {n}"
            ));
        }
        Ok(Self { features: free, label })
    }
}

/// A feature that is titled as labels are, or the first if it has more of the model's classes.
fn likelier_label(layout: &Layout, free: &[usize], last: usize, wanted: &Wanted) -> Option<usize> {
    let titled = |&column: &usize| {
        let name = layout.header.as_ref().map(|(_, names)| names[column].to_lowercase());
        name.is_some_and(|name| ["label", "class", "target"].contains(&&*name))
    };
    let classes = |column: usize| {
        let ids = layout.rows.iter().map(|row| wanted.tested?.find(row.cell(column)));
        ids.collect::<Option<HashSet<i64>>>().map_or(0, |ids| ids.len())
    };
    let first = (classes(free[0]) > classes(last).max(1)).then_some(free[0]);
    free.iter().copied().find(titled).or(first).filter(|_| !titled(&last))
}

/// The column of each wanted name, and the last that is left over.
fn by_name(
    free: &[usize],
    names: &[String],
    wanted: &[&str],
) -> Result<(Vec<usize>, Option<usize>)> {
    let mut columns: HashMap<&str, VecDeque<usize>> = HashMap::new();
    free.iter().for_each(|&column| columns.entry(&names[column]).or_default().push_back(column));
    let (mut features, mut absent) = (Vec::new(), Vec::new());
    for name in wanted {
        match columns.get_mut(name.trim()).and_then(VecDeque::pop_front) {
            Some(column) => features.push(column),
            None => absent.push(name),
        }
    }
    ensure!(
        absent.is_empty(),
        "there is no column for {}. To go by position, pass over the header with --skip",
        listed(&absent)
    );
    Ok((features, columns.into_values().flatten().max()))
}
