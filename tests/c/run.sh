#!/usr/bin/env bash
# run.sh [--valgrind] PROGRAM...
# Runs each test program in a new folder that holds only data/.
# It fails by its exit status or by printing anything.
# EMULATOR is the command that runs programs built for another platform.
set -euo pipefail
source tests/scratch.sh

# Before bash 4.4, `set -u` takes an empty array for one that is not set. So this always has a word.
read -ra wrapper <<< "${EMULATOR:-env}"
if [[ $1 == --valgrind ]]; then
    shift
    export UNDER_VALGRIND=1 SLOWED=1
    wrapper=(valgrind --quiet --error-exitcode=99 --vgdb=no --leak-check=full
        --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect)
fi

failed=0
for program; do
    folder=$(mktemp -d "$scratch/XXXXXX")
    ln -s "$root/data" "$folder"
    if output=$(cd "$folder" && "${wrapper[@]}" "$(cd "$root" && realpath "$program")" 2>&1) &&
        [[ -z $output ]]; then
        echo "ok      $program${UNDER_VALGRIND:+ under Valgrind}"
    else
        printf 'FAILED  %s\n%s\n' "$program${UNDER_VALGRIND:+ under Valgrind}" "$output"
        failed=1
    fi
done
exit $failed
