#!/usr/bin/env bash
# crate.sh TARGET_DIR: the packaged crate builds and trains outside the checkout.
set -euo pipefail
source tests/scratch.sh

# A copy of the compiled dependencies saves minutes. Nothing compiled from dpl itself is kept.
export CARGO_TARGET_DIR=$scratch/target
mkdir -p "$CARGO_TARGET_DIR/release"
tar -C "$1/release" --format=pax --exclude='dpl*' --exclude='libdpl*' -cf - .fingerprint build deps |
    tar -C "$CARGO_TARGET_DIR/release" -xf -

$CARGO package --quiet --allow-dirty --no-verify
tar -C "$scratch" -xzf "$CARGO_TARGET_DIR"/package/dpl-*.crate
cd "$scratch"/dpl-*
for file in LICENSE-MIT LICENSE-APACHE include/dpl.h include/dpl.hpp; do
    [[ -s $file ]] || fail "the crate lacks $file"
done
$CARGO run --release --locked --example digits
echo "ok      the packaged crate"
