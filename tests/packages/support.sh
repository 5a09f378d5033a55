# What the tests of packages share. Source it after tests/scratch.sh.

# Makes Rust's commands fail, as they would on a machine without Rust.
hide_rust() {
    mkdir -p "$scratch/no-rust"
    for tool in cargo rustc; do
        printf '#!/bin/sh\necho "this machine has no Rust" >&2; exit 1\n' > "$scratch/no-rust/$tool"
        chmod +x "$scratch/no-rust/$tool"
    done
    PATH=$scratch/no-rust:$PATH
}

# Gives Cargo a new target folder, with a copy of the compiled dependencies, which saves minutes.
# Our own crates are left out, so they are compiled from the package. The configuration in $scratch
# makes that quick, by not optimising the solver.
new_target_folder() {
    mkdir -p "$scratch/target/release" "$scratch/.cargo"
    # Status 1 says that a folder changed meanwhile, as it does if another test builds one of our crates.
    { tar -C "$CARGO_TARGET_DIR/release" --format=pax --exclude='dpl*' --exclude='libdpl*' --exclude='rust-*' \
        -cf - .fingerprint build deps || (($? == 1)); } | tar -C "$scratch/target/release" -xf -
    export CARGO_TARGET_DIR=$scratch/target
    printf '[profile.release.package.dpl]\nopt-level = 0\ncodegen-units = 16\n' > "$scratch/.cargo/config.toml"
}
