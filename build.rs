//! Generates the C header into `OUT_DIR`. A test compares it with the committed `include/dpl.h`.
//!
//! cbindgen writes the declarations, and `src/ffi/outline.txt` is the rest of the header. There, a
//! line that begins with `@` lists the declarations that go in its place, by their names or by a
//! prefix and `*`. Each goes where it is matched most closely, so a new setter needs no new entry.

use std::{env, error::Error, fs, path::PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");

    let mut outline = fs::read_to_string("src/ffi/outline.txt")?;
    for part in ["MAJOR", "MINOR", "PATCH"] {
        let number = env::var(format!("CARGO_PKG_VERSION_{part}"))?;
        outline = outline.replace(&format!("{{{part}}}"), &number);
    }
    let header = arrange(&outline, &declarations()?)?;
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("dpl.h"), header)?;

    // Rust's runtime leaves destructors on the threads that called us. They must stay mapped.
    // This is for the shared library that maturin links, and does nothing to a test or an example.
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" {
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
    Ok(())
}

/// Each declaration of the C API, with its comment.
fn declarations() -> Result<Vec<String>> {
    let mut config = cbindgen::Config::from_file("cbindgen.toml")?;
    // The outline has these. They are in cbindgen.toml for maturin, which reads it too.
    config.sys_includes.clear();
    let mut text = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs");
    builder.generate()?.write(&mut text);
    let text = String::from_utf8(text)?;
    Ok(text.trim().split("\n\n").map(String::from).collect())
}

/// The name of the constant, type or function that is declared.
fn name(declaration: &str) -> String {
    let code = declaration.lines().filter(|line| !line.trim_start().starts_with("//"));
    // A callback's type has its name in brackets, before those of its parameters.
    let code = Vec::from_iter(code).join(" ").replace("(*", " ");
    let head = code.split('(').next().unwrap_or_default();
    let mut words = head.split(|c: char| c != '_' && !c.is_alphanumeric());
    let name = words.rfind(|word| word.starts_with("dpl_") || word.starts_with("DPL_"));
    name.unwrap_or(head).into()
}

/// How closely an entry of the outline matches a name, if it does.
fn closeness(entry: &str, name: &str) -> Option<usize> {
    match entry.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix).then_some(prefix.len()),
        None => (entry == name).then_some(usize::MAX),
    }
}

fn arrange(outline: &str, declarations: &[String]) -> Result<String> {
    let lists = outline.lines().filter_map(|line| line.strip_prefix('@'));
    let entries = Vec::from_iter(lists.flat_map(str::split_whitespace));
    let mut placed = Vec::new();
    for declaration in declarations {
        let name = name(declaration);
        let matches = entries.iter().filter_map(|&entry| Some((closeness(entry, &name)?, entry)));
        let (_, entry) = matches.max().ok_or(format!("add {name} to src/ffi/outline.txt"))?;
        placed.push((entry, declaration));
    }
    if let Some(entry) = entries.iter().find(|&entry| placed.iter().all(|(at, _)| at != entry)) {
        return Err(format!("remove {entry} from src/ffi/outline.txt: nothing goes there").into());
    }

    let mut header = String::new();
    for line in outline.lines() {
        let Some(list) = line.strip_prefix('@') else {
            header.extend([line, "\n"]);
            continue;
        };
        for entry in list.split_whitespace() {
            let here = placed.iter().filter(|(at, _)| *at == entry);
            here.for_each(|(_, declaration)| header.extend([declaration, "\n\n"]));
        }
    }
    Ok(header.replace("\n\n\n", "\n\n"))
}
