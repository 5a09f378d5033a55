# The part of run.sh that tests libdpl_lite. $CASES holds the models, and this machine's answers.

build_lite() {
    compile tests/lite "$build/lite" -UDPL_CARGO
}

# same_answers COMMAND...: the command prints this machine's transcript, to the last bit.
same_answers() {
    (cd "$CASES" && "$@" < /dev/null) | LC_ALL=C awk -v expected="$CASES/transcript" -f tests/lite/compare.awk ||
        fail "libdpl_lite gives other answers on ${build##*/}"
    echo "ok      libdpl_lite gives the same answers on ${build##*/}"
}

# same_models COMMAND...: the command trains the very files that this machine did.
same_models() {
    (cd "$CASES" && "$@" < /dev/null) || fail "libdpl_lite trains other models on ${build##*/}"
    echo "ok      libdpl_lite trains the same models on ${build##*/}"
}

lite_gives_the_same_answers() {
    build_lite
    same_answers $EMULATOR "$build/lite/transcript$exe"
    same_models $EMULATOR "$build/lite/relearn$exe"
    (cd "$CASES" && WINEPATH="$build;$build/lite/libdpl" $EMULATOR "$build/lite/arguments$exe") ||
        fail "tests/lite: arguments"
}

# These tests compare the NEON kernel with the plain one.
cargo_test_eval() {
    cargo test --quiet --locked --release --package dpl-eval --target "$rust_target" \
        --config "target.$rust_target.linker='aarch64-linux-gnu-gcc'" \
        --config "target.$rust_target.runner='$EMULATOR'" --lib --tests
}

code_size() { arm-none-eabi-size -A "$1" | awk '/^\.(text|ARM\.ex|data)/ { sum += $2 } END { print sum }'; }

cortex-m4() {
    build_lite
    same_answers $EMULATOR "$build/lite/transcript"
    same_models $EMULATOR "$build/lite/relearn"

    # The examples' linker script holds each to its limits on code and RAM.
    compile examples_c/cortex-m4 "$build/example" -UDPL_CARGO -DMODEL_FILE="$(realpath "$DIGITS_MODEL")"
    $EMULATOR "$build/example/digits" < /dev/null | tee "$scratch/printed"
    (($(sed -n 's/ of 898 right.*//p' "$scratch/printed") >= 850)) || fail "the example misclassifies"
    echo "ok      the Cortex-M4 example that classifies, in $(code_size "$build/example/digits") bytes of code"
    if arm-none-eabi-nm "$build/example/digits" | grep dpl_learn; then fail "it links training too"; fi

    cp "$CASES/words.f32" "$scratch"
    (cd "$scratch" && $EMULATOR "$build/example/learn" < /dev/null) | tee "$scratch/printed"
    (($(sed -n 's/ of 80 right.*//p' "$scratch/printed") >= 64)) || fail "the example learns badly"
    cmp "$CASES/words.dpl" "$scratch/words.dpl" || fail "the example saves another model"
    echo "ok      the Cortex-M4 example that learns, in $(code_size "$build/example/learn") bytes of code"
    bash tests/lite/cortex-m55.sh
}

# links_alone NM STATIC SHARED: both libraries define exactly our functions, and need only those that
# docs/lite.md lists, which every C library has. Apple's names begin with an underscore, and its
# compilers call two more functions of its system library. The linker defines the table of offsets.
links_alone() {
    local library functions
    functions=$(< lite/exports.txt)
    for library in "$2" "$3"; do
        globals "$1" "$library" | sed 's/^_//' | only_ours "$library"
        if "$1" -u "$library" | awk 'NF && !/:$/ { sub(/^_/, "", $NF); print $NF }' |
            grep -vxE -f tests/lite/imports.txt -e dyld_stub_binder -e memset_pattern16 -e GLOBAL_OFFSET_TABLE_; then
            fail "$library needs those functions"
        fi
    done
}

android() {
    local folder platform
    for platform in android-armv7 android-x86 android; do
        describe $platform
        folder=$build/lite/libdpl
        build_lite
        links_alone llvm-nm "$folder/lib/libdpl_lite.a" "$folder/libdpl_lite.so"
        readelf -lW "$folder/libdpl_lite.so" | awk '$1 == "LOAD" && $NF != "0x4000" { exit 1 }' ||
            fail "libdpl_lite.so is not aligned for 16 kB pages"
        echo "ok      libdpl_lite links for $rust_target"
    done

    # On ARM64 it needs so little from Android that it runs with Linux's C library in its place.
    aarch64-linux-gnu-gcc -static -Iinclude -o "$scratch/transcript" tests/lite/transcript.c "$folder/lib/libdpl_lite.a"
    same_answers qemu-aarch64 "$scratch/transcript"
}

ios() {
    local folder=$build/lite/libdpl
    build_lite
    links_alone ${APPLE_TOOLS}nm "$folder/lib/libdpl_lite.a" "$folder/libdpl_lite.dylib"
    ${APPLE_TOOLS}vtool -show-build "$folder/libdpl_lite.dylib" | grep -E 'IPHONEOS$|platform IOS$' > /dev/null ||
        fail "libdpl_lite.dylib is not for iOS"
    echo "ok      libdpl_lite links for iOS"
}
