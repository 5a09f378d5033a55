#!/usr/bin/env bash
# readme.sh LANGUAGE...: runs each of the README's fenced blocks in these languages as a program.
# What it prints must begin with what its comment "prints ..." says.
set -euo pipefail
source tests/scratch.sh

lib=$(cd "$BUILD/lib" && pwd)
flags=(-Wall -Wextra -Werror -I. -Iinclude -o readme -L"$lib" -Wl,-rpath,"$lib" -ldpl -lm)

# run LANGUAGE FILE. This is a function because bash 3.2, which macOS has, cannot parse a case
# statement within a command substitution.
run() {
    case $1 in
    c) $CC -std=c99 "$2" "${flags[@]}" && ./readme ;;
    cpp) $CXX -std=c++17 "$2" "${flags[@]}" && ./readme ;;
    matlab) $RUN_OCTAVE "$2" ;;
    python) "$PYTHON" "$2" ;;
    sh) PATH=$lib/../bin:$PATH bash -e "$2" ;;
    esac
}

# The examples see the repository as their folder, and what they write stays out of it.
ln -s "$root"/* "$scratch"
cd "$scratch"

for language; do
    case $language in matlab) suffix=m ;; python) suffix=py ;; *) suffix=$language ;; esac
    awk -v fence='```'"$language" -v suffix="$suffix" '
        /^```/ { file = $0 == fence ? "readme_line_" NR "." suffix : ""; next }
        file { print > file }' README.md

    for file in readme_line_*."$suffix"; do
        [[ -e $file ]] || fail "README.md has no $language block"
        expected=$(sed -n 's/.*[/%#] prints //p' "$file")
        [[ -n $expected ]] || fail "$file does not say what it prints"
        printed=$(run "$language" "$file") || fail "$file"
        [[ $printed == "$expected"* ]] || fail "$file printed '$printed', not '$expected'"
        echo "ok      $file"
    done
done
