#!/usr/bin/env bash
# python.sh WHEEL SDIST: installs each in a clean environment outside the checkout, and runs the
# examples in its own description and in README.md.
set -euo pipefail
source tests/scratch.sh
source tests/packages/support.sh

if [[ $(uname) == Linux ]]; then
    "$PYTHON" -m auditwheel show "$1" > "$scratch/audit"
    tag=$(tr '\n' ' ' < "$scratch/audit" | sed -n 's/.*consistent with the following platform tag: *"\([^"]*\)".*/\1/p')
    [[ $tag == manylinux* && $1 == *"$tag"* ]] || fail "auditwheel says: $(< "$scratch/audit")"
fi

# try PACKAGE: runs in a subshell, so that its changes to the environment end with it.
try() (
    folder=$(mktemp -d "$scratch/XXXXXX")
    cd "$folder"
    $SYSTEM_PYTHON -m venv venv
    TMPDIR=$scratch venv/bin/python -m pip install --quiet --no-compile --disable-pip-version-check \
        --no-cache-dir "$root/$1"
    sed '1,/^$/d' venv/lib/python*/site-packages/dpl_classifier-*.dist-info/METADATA > description.md
    # On a package index, a link that is relative leads nowhere.
    if grep -oE '\]\([^)]*\)' description.md | grep -v '^](https://'; then
        fail "the description of $1 has those dead links"
    fi

    for page in description.md "$root/README.md"; do
        awk '/^```/ && inside { exit } inside; $0 == "```python" { inside = 1 }' "$page" > example.py
        expected=$(sed -n 's/.*# prints //p' example.py)
        printed=$(venv/bin/python example.py)
        [[ -n $expected && $printed == "$expected"* ]] || fail "$page printed '$printed', not '$expected'"
    done
    grep -q '^  faer ' venv/lib/python*/site-packages/dpl_classifier-*/licenses/LICENSE-THIRD-PARTY ||
        fail "$1 installs without the licences"
    echo "ok      $1"
)

(hide_rust; try "$1")
new_target_folder
try "$2"
