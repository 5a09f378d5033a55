//! Imports run one way in every crate: down the layers, and in no circle of files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::Visit;

/// Each layer may use only those before it.
const LIBRARY: [&str; 15] = [
    "error",
    "settings",
    "job",
    "linalg",
    "container",
    "data",
    "options",
    "statistics",
    "old",
    "model",
    "train",
    "holdout",
    "tune",
    "gallery",
    "ffi",
];

const COMMAND: [&str; 6] = ["terminal", "source", "store", "readers", "schema", "commands"];

const EVAL: [&str; 20] = [
    "error",
    "decimal",
    "json",
    "file",
    "vector",
    "simd",
    "scaling",
    "kernel",
    "views",
    "old",
    "residual",
    "rows",
    "panels",
    "landmarks",
    "pairs",
    "integer",
    "wide",
    "evaluate",
    "open",
    "model",
];

const LEARN: [&str; 4] = ["algebra", "block", "class", "device"];

const LITE: [&str; 7] = ["system", "status", "args", "matrix", "model", "classify", "train"];

type Name = Vec<String>;

/// The paths that one file names, and those that it only passes on with `pub use`.
#[derive(Default)]
struct File {
    named: Vec<Name>,
    passed_on: Vec<Name>,
    defined: BTreeSet<String>,
}

fn flatten(tree: &syn::UseTree, prefix: &[String], out: &mut Vec<Name>) {
    let with = |last: String| [prefix, &[last]].concat();
    match tree {
        syn::UseTree::Path(path) => flatten(&path.tree, &with(path.ident.to_string()), out),
        syn::UseTree::Name(name) => out.push(with(name.ident.to_string())),
        syn::UseTree::Rename(name) => out.push(with(name.ident.to_string())),
        syn::UseTree::Glob(_) => out.push(with("*".into())),
        syn::UseTree::Group(group) => group.items.iter().for_each(|t| flatten(t, prefix, out)),
    }
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let private = matches!(item.vis, syn::Visibility::Inherited);
        flatten(&item.tree, &[], if private { &mut self.named } else { &mut self.passed_on });
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.named.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_ident(&mut self, ident: &syn::Ident) {
        self.defined.insert(ident.to_string());
    }
}

struct Source(BTreeMap<Name, File>);

impl Source {
    fn new<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let parse = |(path, text): (&str, &str)| {
            let mut file = File::default();
            file.visit_file(&syn::parse_file(text).unwrap());
            let parts = path.trim_end_matches(".rs").split(['/', '\\']);
            (
                parts
                    .filter(|part| !["mod", "lib", "main"].contains(part))
                    .map(String::from)
                    .collect(),
                file,
            )
        };
        Self(texts.into_iter().map(parse).collect())
    }

    /// The files that a path in `from` leads to, through any re-exports.
    fn resolve(&self, from: &[String], path: &[String]) -> Vec<Name> {
        let (mut at, mut rest) = match path[0].as_str() {
            "crate" => (Vec::new(), &path[1..]),
            "super" => (from[..from.len() - 1].to_vec(), &path[1..]),
            _ if self.0.contains_key(&[from, &path[..1]].concat()) => (from.to_vec(), path),
            _ => return Vec::new(),
        };
        while !rest.is_empty() && self.0.contains_key(&[&at, &rest[..1]].concat()) {
            at.push(rest[0].clone());
            rest = &rest[1..];
        }
        let passes = |path: &&Name| match (path.last().unwrap().as_str(), rest.first()) {
            ("*", Some(item)) => self.0[&self.resolve(&at, path)[0]].defined.contains(item),
            (last, item) => item.is_some_and(|item| item == last),
        };
        let onward = self.0[&at].passed_on.iter().filter(passes);
        let found: Vec<Name> = onward.flat_map(|path| self.resolve(&at, path)).collect();
        if found.is_empty() { vec![at] } else { found }
    }

    /// The first import that goes up a layer, or the files that are left in circles.
    fn fault(&self, layers: &[&str]) -> Option<String> {
        let layer = |name: &Name| layers.iter().position(|layer| *layer == name[0]).unwrap();
        let mut imports = BTreeMap::new();
        for (name, file) in self.0.iter().filter(|(name, _)| !name.is_empty()) {
            let used = file.named.iter().flat_map(|path| self.resolve(name, path));
            let used: BTreeSet<Name> = used.filter(|other| other != name).collect();
            if let Some(above) = used.iter().find(|other| layer(other) > layer(name)) {
                return Some(format!("{name:?} uses {above:?}, which is above it"));
            }
            imports.insert(name, used);
        }
        let free = |imports: &BTreeMap<&Name, BTreeSet<Name>>| {
            let leaf =
                imports.iter().find(|(_, used)| used.iter().all(|u| !imports.contains_key(u)));
            leaf.map(|(name, _)| Name::clone(name))
        };
        while let Some(name) = free(&imports) {
            imports.remove(&name);
        }
        (!imports.is_empty()).then(|| format!("a circle among {:?}", imports.keys()))
    }
}

fn read(root: &Path, folder: &Path, out: &mut Vec<(String, String)>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            read(root, &path, out);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(root).unwrap().to_str().unwrap();
            out.push((name.into(), std::fs::read_to_string(&path).unwrap()));
        }
    }
}

fn source(folder: &str) -> Source {
    let (root, mut files) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), Vec::new());
    read(&root, &root, &mut files);
    Source::new(files.iter().map(|(a, b)| (&a[..], &b[..])))
}

#[test]
fn imports_run_one_way() {
    assert_eq!(source("src").fault(&LIBRARY), None);
}

#[test]
fn the_commands_imports_run_one_way() {
    assert_eq!(source("hosts/cli/src").fault(&COMMAND), None);
}

#[test]
fn evals_imports_run_one_way() {
    assert_eq!(source("eval/src").fault(&EVAL), None);
}

#[test]
fn learns_imports_run_one_way() {
    assert_eq!(source("learn/src").fault(&LEARN), None);
}

#[test]
fn lites_imports_run_one_way() {
    assert_eq!(source("lite/src").fault(&LITE), None);
}

#[test]
fn the_commands_readers_use_neither_models_nor_flags() {
    let source = source("hosts/cli/src");
    let readers =
        Vec::from_iter(source.0.iter().filter(|(name, _)| name.starts_with(&["readers".into()])));
    assert!(readers.len() > 1);
    for (name, file) in readers {
        let mut words = file.named.iter().flatten().map(String::as_str);
        assert_eq!(words.find(|word| ["dpl", "clap", "store"].contains(word)), None, "{name:?}");
    }
}

#[test]
fn re_exports_hide_neither_a_circle_nor_a_step_up() {
    let fault = |b| {
        let lib = ("lib.rs", "pub use data::A; pub use tune::T;");
        let a = ("data/a.rs", "use super::b::B; pub struct A;");
        let others = [("data/mod.rs", "pub use a::*;"), ("tune.rs", "pub struct T;")];
        Source::new([lib, a, ("data/b.rs", b)].into_iter().chain(others)).fault(&LIBRARY)
    };
    assert_eq!(fault("pub struct B;"), None);
    assert!(fault("pub struct B(crate::A);").unwrap().contains("circle"));
    assert!(fault("use crate::T;").unwrap().contains("above"));
}
