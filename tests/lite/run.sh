#!/usr/bin/env bash
# run.sh [--valgrind]: tests the libdpl_lite that `make lite` built, on the cases in $CASES.
set -euo pipefail
source tests/scratch.sh
export LC_ALL=C
programs=$(cd "$BUILD/tests/lite" && pwd)

if [[ ${1:-} == --valgrind ]]; then
    cd "$CASES"
    SLOWED=1 valgrind --quiet --error-exitcode=99 --vgdb=no --leak-check=full "$programs/files"
    echo "ok      libdpl_lite on damaged files, under Valgrind"
    exit
fi

for program in arguments arguments-libdpl files memory relearn; do
    (cd "$CASES" && "$programs/$program") || fail "tests/lite: $program"
    echo "ok      tests/lite: $program"
done

(cd "$CASES" && "$programs/transcript-libdpl") > "$scratch/libdpl"
awk -v expected="$scratch/libdpl" -f tests/lite/compare.awk "$CASES/transcript" ||
    fail "libdpl_lite and libdpl disagree"
echo "ok      libdpl_lite gives libdpl's answers to the last bit, for $(grep -c ^case "$scratch/libdpl") models"

defined() { nm --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort; }
diff lite/exports.txt <(defined -D "$LITE/libdpl_lite.so") || fail "libdpl_lite.so has other exports"
diff lite/exports.txt <(defined -g "$LITE/libdpl_lite.a") || fail "libdpl_lite.a has other exports"
if nm -u "$LITE/libdpl_lite.a" | awk 'NF == 2 { print $2 }' | grep -vxEf tests/lite/imports.txt; then
    fail "libdpl_lite needs those functions, which docs/lite.md does not list"
fi

# stripped FILE: its size in bytes without symbols.
stripped() { strip -o "$scratch/stripped" "$1" && wc -c < "$scratch/stripped"; }
$CC -o "$scratch/without" tests/probes/plain.c
$CC -o "$scratch/with" tests/probes/plain.c $(sed 's/^/-Wl,-u,/' lite/exports.txt) "$LITE/libdpl_lite.a" -lpthread
shared=$(stripped "$LITE/libdpl_lite.so")
static=$(($(stripped "$scratch/with") - $(stripped "$scratch/without")))
((shared <= 200000 && static <= 200000)) || fail "libdpl_lite is over 200 kB: $shared, $static"
echo "ok      libdpl_lite.so has $shared bytes, and libdpl_lite.a adds $static to a program"
