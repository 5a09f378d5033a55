#!/usr/bin/env bash
# Looks through the scripts for what goes wrong in bash 3.2, which macOS has:
# - a [[ ]] or (( )) that is a whole command, since `set -e` ignores its failure there;
# - commands and expansions from bash 4;
# - [[ ]] in a makefile, whose shell need not be bash at all.
set -euo pipefail
source tests/scratch.sh

faults() {
    awk '/^[ \t]*#/ { next }
        /(^|[;{]|then|do|else)[ \t]*(\[\[ .* \]\]|\(\(.*\)\))[ \t]*(;.*|#.*)?$/ && !/\]\] \|\||\)\) \|\||; (then|do)$/ ||
        /(^|[ \t])(mapfile|readarray|coproc|declare -A|local -[An]|wait -n) | \|& |&>>|\$\{[a-z_]+(,,|\^\^)/ ||
        FILENAME ~ /Makefile$|\.mk$/ && /\[\[ / { print FILENAME ":" FNR ": " $0 }' "$@"
}

for line in '    [[ -s file ]]' '((count > 3)) # why' 'f() { [[ $a == b ]]; g; }' 'mapfile -t a' 'echo ${a,,}'; do
    echo "$line" > "$scratch/sample.sh"
    [[ -n $(faults "$scratch/sample.sh") ]] || fail "this goes unnoticed: $line"
done

found=$(faults Makefile .ci/* $(find benches examples_c hosts packaging tests -name node_modules -prune -o \
    \( -name '*.sh' -o -name '*.mk' \) ! -name old_bash.sh -print))
[[ -z $found ]] || fail "bash 3.2 would get these wrong:"$'\n'"$found"
echo "ok      the scripts avoid what bash 3.2 lacks"
