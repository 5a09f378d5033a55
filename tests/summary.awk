# Prints the summary of a suite from its record, whose lines are of two kinds:
#   ran      target   exit status   elapsed   user   system
#   skipped  what     why
# `suite` is its name, `status` is make's exit status, and `seconds` is how long it took.

function clock(time) { return sprintf("%d:%02d", time / 60, time % 60) }

function show(verdict, target) {
    printf "%-8s %-44s %7s %9s\n", verdict, target, clock(elapsed[target]), clock(processor[target])
}

BEGIN { FS = "\t" }

$1 == "ran" && $2 != "" {
    if (!($2 in elapsed)) targets[++steps] = $2
    elapsed[$2] += $4
    processor[$2] += $5 + $6
    total += $5 + $6
    failed[$2] = $3 != 0 # A recipe stops at the command that fails, so the last one decides.
}

$1 == "skipped" && !($2 in why) {
    skips[++skipped] = $2
    why[$2] = $3
}

END {
    printf "\n%-53s %7s %9s\n", "Summary of make " suite, "elapsed", "processor"
    # A target with a slash is a file. Only those that took a while to build are worth a line.
    for (i = 1; i <= steps; i++)
        if (targets[i] ~ /\// && !failed[targets[i]] && elapsed[targets[i]] >= 5) show("built", targets[i])
    for (i = 1; i <= steps; i++)
        if (targets[i] !~ /\/|^optional\+/ && !failed[targets[i]] && !(targets[i] in why)) {
            show("passed", targets[i])
            passed++
        }
    for (i = 1; i <= skipped; i++) printf "%-8s %s: %s\n", "skipped", skips[i], why[skips[i]]
    for (i = 1; i <= steps; i++)
        if (failed[targets[i]]) {
            show("FAILED", targets[i])
            failures++
        }
    printf "%-53s %7s %9s\n", sprintf("%d passed, %d skipped, %d failed", passed, skipped, failures),
        clock(seconds), clock(total)
    if (status != 0) print "make " suite " FAILED. Any step that needed a failed one was not run."
}
