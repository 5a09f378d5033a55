#!/usr/bin/env bash
# A suite goes on after a failure, fails if a step did, and says what became of each step.
set -euo pipefail
source tests/scratch.sh

cat > "$scratch/goals.mk" << 'END'
good: ; @true $(shell false)
bad: ; @false
blocked: bad ; @true
absent: ; @$(call skip,$@,it needs a tool)
END

# suite GOALS SETTING...
suite() {
    MAKEFILES=$scratch/goals.mk $MAKE check BUILD="$scratch" GOALS_check="$1" NO_SKIP= "${@:2}" > "$scratch/printed" 2>&1
}
says() { grep -qE "^$1" "$scratch/printed" || fail "the summary lacks '$1': $(< "$scratch/printed")"; }

suite "good absent" || fail "a skip fails the suite: $(< "$scratch/printed")"
says 'passed +good '
says 'skipped +absent: it needs a tool'
says '1 passed, 1 skipped, 0 failed'

if suite "blocked good"; then fail "a failed step does not fail the suite"; fi
says 'FAILED +bad '
says '1 passed, 0 skipped, 1 failed'

if suite absent NO_SKIP=1; then fail "NO_SKIP=1 allows a skip"; fi
says 'FAILED +absent '
echo "ok      the summary of a suite"
