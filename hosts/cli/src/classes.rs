//! The classes of a model or a gallery, as the user knows them.

use crate::labels::whole;
use dpl::{Model, Statistics};
use serde_json::Value;
use std::collections::HashMap;

#[derive(Default)]
pub struct Classes {
    /// The legend's type, or none.
    pub kind: String,
    values: HashMap<i64, String>,
    ids: HashMap<String, i64>,
}

impl Classes {
    pub fn of_model(model: &Model) -> Self {
        Self::new(model.legend(), model.labels().iter().map(|&id| (id, model.name(id))))
    }

    pub fn of_gallery(gallery: &Statistics) -> Self {
        Self::new(gallery.legend(), gallery.labels().map(|id| (id, gallery.name(id))))
    }

    fn new<'a>(legend: &str, names: impl Iterator<Item = (i64, Option<&'a str>)>) -> Self {
        let legend: Value = serde_json::from_str(legend).unwrap_or_default();
        let kind = legend["type"].as_str().unwrap_or_default().into();
        let mut classes = Self { kind, ..Self::default() };
        for (id, name) in names {
            let value = name.map_or(id.to_string(), String::from);
            let value = classes.number(&value).filter(|_| !classes.are_names()).unwrap_or(value);
            classes.ids.insert(value.clone(), id);
            classes.values.insert(id, value);
        }
        classes
    }

    pub fn are_names(&self) -> bool {
        ["string", "char"].contains(&&*self.kind)
    }

    /// The one spelling of a number.
    fn number(&self, text: &str) -> Option<String> {
        let exact = text.parse::<i128>().ok().or(whole(text).map(i128::from));
        exact.map(|number| number.to_string()).or_else(|| match &*self.kind {
            "float32" => text.parse::<f32>().ok().map(|number| number.to_string()),
            "float64" => text.parse::<f64>().ok().map(|number| number.to_string()),
            _ => ["false", "true"]
                .iter()
                .position(|t| t.eq_ignore_ascii_case(text))
                .map(|t| t.to_string()),
        })
    }

    /// The class that a label in a file means. 007 is 7 among numbers, but not among names.
    pub fn find(&self, text: &str) -> Option<i64> {
        let respelled = || match self.are_names() {
            true => whole(text).map(|number| number.to_string()),
            false => self.number(text),
        };
        self.ids.get(text).or_else(|| self.ids.get(&respelled()?)).copied()
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.values.values().map(String::as_str)
    }

    /// A class's name, or its number.
    pub fn value(&self, id: i64) -> String {
        self.values.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    /// The same, but with truth values as pandas writes them.
    pub fn text(&self, id: i64) -> String {
        match (&*self.kind, id) {
            ("bool", 0) => "False".into(),
            ("bool", 1) => "True".into(),
            _ => self.value(id),
        }
    }

    /// In a cell of CSV.
    pub fn cell(&self, id: i64) -> String {
        if self.are_names() { as_text(self.value(id)) } else { self.text(id) }
    }

    pub fn json(&self, id: i64) -> Value {
        let text = self.text(id);
        let parsed = (!self.are_names()).then(|| serde_json::from_str(&text.to_lowercase()).ok());
        parsed.flatten().unwrap_or(text.into())
    }
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula, or turn into a
/// number, a date or a truth value. A short whole number comes to no harm.
pub fn as_text(name: String) -> String {
    const MONTHS: &str =
        " january february march april may june july august september october november december";
    let lower = name.to_lowercase();
    let stem = lower.trim_end_matches(|c: char| c.is_ascii_digit() || " -/.,".contains(c));
    let date = stem.len() >= 3 && stem != lower && MONTHS.contains(&format!(" {stem}"));
    let word =
        name.starts_with(char::is_alphabetic) && !date && lower != "true" && lower != "false";
    let harmless = name.parse::<i32>().is_ok_and(|number| number.to_string() == name);
    if word || harmless { name } else { format!("'{name}") }
}
