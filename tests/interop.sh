#!/usr/bin/env bash
# interop.sh HOST...: each host, and the command, saves a model of the digits and loads every other.
# Then labels of other types go from the command to Python and MATLAB, and back.
set -euo pipefail
source tests/scratch.sh
set -- "$@" command
dpl=$BUILD/bin/dpl

awk 'NR % 2 == 1' data/digits.csv > "$scratch/train.csv"
awk 'NR % 2 == 0' data/digits.csv > "$scratch/test.csv"

interop() {
    case $1 in
    command)
        if [[ $2 == save ]]; then
            "$dpl" train "$scratch/train.csv" "$3" > /dev/null
        else
            "$dpl" predict "$3" "$scratch/test.csv"
        fi
        ;;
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

# Each of these prints the labels that a model gives the test set, and replaces the model with one
# that it trains on them, in the type in which it got them.
cat > "$scratch/retrain.py" << 'END'
import sys
import numpy as np
from dpl import DPLClassifier

X = np.loadtxt("data/digits.csv", delimiter=",")[1::2, :-1]
y = DPLClassifier.load(sys.argv[1]).predict(X)
sys.stdout.buffer.write("".join(f"{label}\n" for label in y).encode())
DPLClassifier().fit(X, y).save(sys.argv[1])
END
cat > "$scratch/retrain.m" << 'END'
history_save(false);
addpath('hosts/matlab');
X = csvread('data/digits.csv')(2:2:end, 1:64);
y = dpl_predict(dpl_load(argv(){1}), X);
if iscell(y), printf('%s\n', y{:}); else, printf('%d\n', y); end
dpl_save(dpl_train(X, y), argv(){1});
END

for labels in '-5 +1 3.0 40 9007199254740993 0 6 7 8 9' 'zoë 007 7 =1+1 1.10 Eve bob 日本 %s a"\\b'; do
    awk -F, -v OFS=, -v labels="$labels" 'BEGIN { split(labels, as, " ") } { $NF = as[$NF + 1] } 1' \
        "$scratch/train.csv" | "$dpl" train - "$scratch/ours.dpl" > /dev/null
    interop command predict "$scratch/ours.dpl" > "$scratch/labels"
    (($(sort -u "$scratch/labels" | wc -l) == 10)) || fail "the command loses some of: $labels"
    "$dpl" train "$scratch/test.csv" "$scratch/again.dpl" --label 65 --labels "$scratch/labels" > /dev/null
    interop command predict "$scratch/again.dpl" > "$scratch/expected"
    for host; do
        case $host in
        matlab) retrain="$RUN_OCTAVE $scratch/retrain.m" ;;
        python) retrain="$PYTHON $scratch/retrain.py" ;;
        *) continue ;;
        esac
        cp "$scratch/ours.dpl" "$scratch/theirs.dpl"
        $retrain "$scratch/theirs.dpl" | cmp -s - "$scratch/labels" ||
            fail "$host does not get the command's labels: $labels"
        interop command predict "$scratch/theirs.dpl" | cmp -s - "$scratch/expected" ||
            fail "the command does not get $host's labels: $labels"
        echo "ok      $host and the command keep the labels: $labels"
    done
done

# A table with a key, categories of text and of numbers, and gaps gets the command's labels in MATLAB.
awk 'BEGIN {
    srand(1); split("north south NA", places); print "id,bill length,place,month,kind"
    for (i = 1; i <= 300; i++) {
        bill = rand(); place = 1 + int(3 * rand()); month = 1 + int(12 * rand())
        kind = bill + (place == 3) + (month > 9) > 1.2 ? "yes" : "no"
        print "k" i "," (i % 17 ? bill : "") "," (i % 23 ? places[place] : "") "," month "," kind
    }
}' > "$scratch/table.csv"
if [[ " $* " == *" matlab "* ]]; then
    "$dpl" train "$scratch/table.csv" "$scratch/table.dpl" --label kind --categorical month &> /dev/null
    "$dpl" predict "$scratch/table.dpl" "$scratch/table.csv" > "$scratch/expected"
    (($(sort -u "$scratch/expected" | wc -l) == 2)) || fail "the table's model gives only one label"
    $RUN_OCTAVE hosts/matlab/tests/command_table.m "$scratch/table.dpl" "$scratch/table.csv" |
        cmp -s - "$scratch/expected" || fail "matlab does not get the command's labels for a table"
    echo "ok      matlab reads a table as the command does"
fi
