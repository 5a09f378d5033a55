#!/usr/bin/env bash
# interop.sh HOST...: each host saves a model of the digits, and every host loads every model.
set -euo pipefail
source tests/scratch.sh

interop() {
    case $1 in
    c | cpp) "$BUILD/interop_$1" "${@:2}" ;;
    matlab) $RUN_OCTAVE hosts/matlab/tests/interop.m "${@:2}" ;;
    python) "$PYTHON" hosts/python/tests/interop.py "${@:2}" ;;
    esac
}

for host; do interop "$host" save "$scratch/$host.dpl"; done

# Agreement means little unless the labels are right.
interop "$1" predict "$scratch/$1.dpl" > "$scratch/expected"
right=$(awk -F, 'NR % 2 == 0 { print $NF }' data/digits.csv | paste - "$scratch/expected" |
    awk '$1 == $2' | wc -l)
((right >= 850)) || fail "only $right of 898 labels are right"

for reader; do
    for writer; do
        interop "$reader" predict "$scratch/$writer.dpl" > "$scratch/actual"
        cmp -s "$scratch/actual" "$scratch/expected" ||
            fail "$reader gives other labels from the model that $writer saved"
    done
    echo "ok      $reader loads the models of: $*"
done
