#!/usr/bin/env bash
# guide.sh PAGE LANGUAGE: runs a guide's fenced blocks in this language, sh or python, as one script.
# All that it prints, warnings included, must equal the guide's `text` blocks. A C block is saved
# beforehand, under the file name that its first comment starts with.
set -euo pipefail
source tests/scratch.sh

page=$1 language=$2
absolute() { if [[ $1 == /* ]]; then echo "$1"; else echo "$root/$1"; fi; }

# The guide sees what a reader has in a checkout, and what it writes stays out of ours.
mkdir "$scratch/target"
ln -s "$root/data" "$root/include" "$scratch"
for folder in */; do mkdir -p "$scratch/$folder"; done
ln -s "$(absolute "${LITE:-target/lite}")" "$scratch/target/lite"
cd "$scratch"

awk -v language="$language" '
    /^```/ { kind = substr($0, 4); file = kind == language ? "script" : kind == "text" ? "expected" : ""; next }
    kind == "c" && !file { file = $2; sub(/:$/, "", file) }
    file { print > file }' "$root/$page"
[[ -s script && -s expected ]] || fail "$page has no $language block, or shows no output"

cc() { command $CC -Wall -Wextra -Werror "$@"; }
export -f cc
case $language in
sh) PATH=$(absolute "$BUILD/bin"):$PATH bash -e script ;;
python) "$(absolute "$PYTHON")" script ;;
esac > printed 2>&1 || fail "$page: $(tail -n 5 printed)"
diff -u expected printed || fail "$page does not show what its commands print"
echo "ok      $page"
