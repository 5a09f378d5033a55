#!/usr/bin/env bash
# Every package has the workspace's version, and sharing a workspace with the command neither changes
# the library nor compiles faer twice.
set -euo pipefail
source tests/scratch.sh

# has_version FILE LINE: for the files that cannot read the version from Cargo.toml.
has_version() { grep -qE "^ *$2" "$1" || fail "$1 must have a line like: $2"; }

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
IFS=. read -r major minor patch <<< "$version"
has_version Cargo.toml "dpl = [{] version = \"$version\""
has_version Cargo.toml "dpl-eval = [{] version = \"$version\""
has_version Cargo.toml "dpl-learn = [{] version = \"$version\""
has_version lite/Cargo.toml "version = \"$version\""
has_version lite/Cargo.toml "dpl-eval = [{] version = \"$version\""
has_version lite/Cargo.toml "dpl-learn = [{] version = \"$version\""
has_version hosts/js/package.json "\"version\": \"$version\""
has_version CITATION.cff "version: $version$"
has_version include/dpl.h "#define DPL_VERSION_MAJOR $major$"
has_version include/dpl.h "#define DPL_VERSION_MINOR $minor$"
has_version include/dpl.h "#define DPL_VERSION_PATCH $patch$"
echo "ok      every package is version $version"

# under CRATE PACKAGE: the crate and all that it depends on, with their features, in a build of the package.
under() {
    $CARGO tree --locked --package "$2" --target x86_64-unknown-linux-gnu --edges no-dev --no-dedupe \
        --prefix depth --format ' {p} {f}' |
        awk -v crate="$1" '$1 <= top { top = "" } top == "" && $2 == crate { top = $1 } top != "" { $1 = ""; print }' |
        sort -u
}

under faer dpl > "$scratch/library"
under faer dpl-cli > "$scratch/command"
grep -q '^ faer ' "$scratch/library" || fail "faer is not among the dependencies"
if grep '^ faer .*rayon' "$scratch/command"; then fail "faer would start a global pool of threads"; fi
diff "$scratch/library" "$scratch/command" ||
    fail "faer would be compiled twice: ask for the command's features in [build-dependencies] of Cargo.toml"
diff <(under dpl dpl | cut -d ' ' -f 2,3 | uniq) <(under dpl dpl-cli | cut -d ' ' -f 2,3 | uniq) ||
    fail "the command's features bring those crates into libdpl"
echo "ok      the library and the command share one faer"
