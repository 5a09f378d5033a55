# awk -v expected=FILE -f compare.awk: compares the transcript on standard input with another. Labels
# and names must be the same text. Other numbers must be equal, but JavaScript and C spell them differently.
function differs(why) {
    printf "%s, line %d of the transcript: %s\n  expected: %s\n  found:    %s\n", current, NR, why, line, $0
    failed = 1
    exit 1
}

{
    sub(/\r$/, "")
    if ((getline line < expected) <= 0) differs("it is too long")
    if ($1 == "case") current = $0
    if ($1 !~ /^(residuals|probabilities|familiarity)$/) {
        if ($0 "" != line "") differs("the text differs")
        next
    }
    if (split(line, want, " ") != NF || want[1] != $1) differs("the text differs")
    for (i = 2; i <= NF; i++) {
        if ($i !~ /^[0-9]/ || want[i] !~ /^[0-9]/ || $i + 0 != want[i] + 0) differs("a number differs")
    }
}

END {
    if (failed) exit 1
    if (current == "" || (getline line < expected) > 0) differs("it is too short")
}
