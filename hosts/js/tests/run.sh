#!/usr/bin/env bash
# run.sh PACKAGE.tgz: installs the npm package outside the checkout, and tests it on the cases in $CASES.
set -euo pipefail
source tests/scratch.sh

cp "$1" "$scratch/package.tgz"
cp "$CASES"/* hosts/js/tests/{transcript.js,model.test.js,typed.ts} "$scratch"
cd "$scratch"
echo '{ "private": true, "type": "module" }' > package.json
npm install --silent --offline --no-audit ./package.tgz

# JavaScript has no use for the number of atoms, and npm knows the version.
grep -avE '^(version|shape) ' transcript > expected
node transcript.js | awk -v expected=expected -f "$root/tests/lite/compare.awk" ||
    fail "WebAssembly gives other answers"
echo "ok      WebAssembly gives the same answers, in $(wc -c < node_modules/dpl-lite/dpl_lite.wasm) bytes"
packaged=$(node -p 'require("./node_modules/dpl-lite/package.json").version')
released=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
[[ $packaged == "$released" ]] || fail "package.json has version $packaged, and Cargo.toml $released"

node --test --test-reporter=spec model.test.js
"$root/hosts/js/node_modules/.bin/tsc" --strict --noEmit --target es2022 --module nodenext typed.ts
