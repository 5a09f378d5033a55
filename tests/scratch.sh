# Sourced by the test scripts, from the root of the repository: a folder that goes when they end.

root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}
