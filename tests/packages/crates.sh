#!/usr/bin/env bash
# Packages every crate, and builds the packages outside the checkout.
set -euo pipefail
source tests/scratch.sh
source tests/packages/support.sh
new_target_folder

# unpublished CRATE FOLDER: tells Cargo where to find one of our crates, which no registry has yet.
unpublished() { echo "--config=patch.crates-io.$1.path='$2'"; }

package() { $CARGO package --quiet --allow-dirty --no-verify "$@"; }
eval=$(unpublished dpl-eval "$root/eval") learn=$(unpublished dpl-learn "$root/learn")
package --package dpl-eval
package --package dpl-learn "$eval"
package --package dpl "$eval" "$learn"
package --package dpl-cli "$eval" "$learn" "$(unpublished dpl "$root")"
package --manifest-path lite/Cargo.toml "$eval" "$learn"

cd "$scratch"
for crate in dpl dpl-eval dpl-learn dpl-lite dpl-cli; do
    mkdir $crate
    tar -C $crate --strip-components=1 -xzf "$CARGO_TARGET_DIR"/package/$crate-[0-9]*.crate
    for file in LICENSE-MIT LICENSE-APACHE; do
        cmp -s "$root/$file" $crate/$file || fail "the crate $crate lacks $file"
    done
done
diff -r "$root/include" dpl/include || fail "the crate dpl lacks headers"
# Building the command would compile all its dependencies once more.
diff -r "$root/hosts/cli/src" dpl-cli/src || fail "the crate dpl-cli lacks sources"

eval=$(unpublished dpl-eval "$scratch/dpl-eval") learn=$(unpublished dpl-learn "$scratch/dpl-learn")
(cd dpl && $CARGO run "$eval" "$learn" --release --example digits)
(cd dpl-lite && $CARGO check "$eval" "$learn" --quiet)
echo "ok      the packaged crates"
