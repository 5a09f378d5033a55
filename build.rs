//! Generates the C header into `OUT_DIR`. A test compares it with the committed `include/dpl.h`.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");

    // Set here, not in cbindgen.toml: maturin reads that file too, and cffi takes no `#if`.
    let mut config = cbindgen::Config::from_file("cbindgen.toml")?;
    config.header = Some(fs::read_to_string("src/ffi/conventions.txt")?);
    config.include_guard = Some("DPL_H".into());
    config.cpp_compat = true;
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write_to_file(PathBuf::from(env::var("OUT_DIR")?).join("dpl.h"));

    // Rust's runtime leaves destructors on the threads that called us. They must stay mapped.
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
    Ok(())
}
