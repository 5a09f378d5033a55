#!/usr/bin/env bash
# abi.sh LIBRARY: the header and the shared library keep every promise listed in tests/abi.txt.
set -euo pipefail
source tests/scratch.sh
export LC_ALL=C
library=$1
strict=(-Iinclude -pedantic-errors -Wall -Wextra -Wconversion -Werror -fsyntax-only)

$CC -std=c99 "${strict[@]}" -x c include/dpl.h
$CXX -std=c++11 "${strict[@]}" -x c++ include/dpl.h
$CXX -std=c++20 "${strict[@]}" -x c++ include/dpl.hpp

# One declaration a line, without comments or the names of parameters.
declarations() {
    grep -v '^#include' include/dpl.h | $CC -E -P - | tr -s ' \n' ' ' | tr ';' '\n' |
        sed -E 's/^ //; s/\( /(/; s/([ *])[a-z0-9_]+(,|\)$)/\1\2/g; s/ ([,)])/\1/g; /^$/d'
}
constants() {
    $CC -dM -E include/dpl.h | grep '^#define DPL_' | grep -vE 'DPL_(H|VERSION_(MINOR|PATCH)) '
}
$CC -Iinclude -o "$scratch/layout" tests/c/abi_layout.c
{ declarations && constants && "$scratch/layout"; } | sort > "$scratch/abi"

lost=$(comm -23 <(sort tests/abi.txt) "$scratch/abi")
[[ -z $lost ]] || fail "these were lost or changed, which breaks programs already built:"$'\n'"$lost"
added=$(comm -13 <(sort tests/abi.txt) "$scratch/abi")
[[ -z $added ]] || fail "add these to tests/abi.txt if they are to be permanent:"$'\n'"$added"

functions=$(grep -oE 'dpl_[a-z0-9_]+\(' tests/abi.txt | tr -d '(' | sort)
diff <(echo "$functions") <(nm -D --defined-only "$library" | awk '{ print $3 }' | sort) ||
    fail "$library must export the listed functions and nothing else"

# A name in a comment, in a string or under `#if 0` wraps nothing.
wrapper=$(grep -v '^#include' include/dpl.hpp | $CXX -E -P -x c++ - | sed -E 's/"([^"\\]|\\.)*"//g')
for name in $functions; do
    case $name in dpl_version | dpl_train) continue ;; esac # dpl::train calls dpl_train_weighted.
    grep -qw "$name" <<< "$wrapper" || fail "dpl.hpp does not wrap $name"
done

# The example that opens the header, on two samples of two classes. It prints only its errors.
cat > "$scratch/example.c" << END
#include <dpl.h>
#include <stdio.h>
int main(void) {
    const uint8_t pixels[] = {9, 1, 1, 9};
    const size_t n = 2, p = 2;
    int64_t labels[] = {4, 7}, predicted[] = {0, 0};
$(sed -n '1,/^#/s|^//     ||p' include/dpl.h)
    return predicted[0] != labels[0] || predicted[1] != labels[1];
}
END
folder=$(cd "$(dirname "$library")" && pwd)
$CC -std=c99 -Iinclude -Wall -Wextra -Werror -o "$scratch/example" "$scratch/example.c" \
    "$library" -Wl,-rpath,"$folder"
"$scratch/example" || fail "the example in dpl.h does not work"

dynamic=$(readelf -d "$library")
grep -q 'SONAME.*\[libdpl\.so\.1\]' <<< "$dynamic" || fail "the SONAME is not libdpl.so.1"
grep -q NODELETE <<< "$dynamic" || fail "dlclose could unmap $library"
if grep NEEDED <<< "$dynamic" | grep -vE '\[(lib(c|m|dl|rt|util|pthread)\.so|ld-linux)'; then
    fail "$library needs more than the C runtime"
fi
echo "ok      the ABI: $(wc -l <<< "$functions") functions"
