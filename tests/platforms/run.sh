#!/usr/bin/env bash
# run.sh PLATFORM: builds the libraries for it inside another CMake project, and tests them as far
# as that platform can be run here.
# run.sh exchange PLATFORM...: checks that the models saved on each give the same labels on all.
# run.sh prebuild PLATFORM: only has Cargo compile what that platform's tests and archive will need.
set -euo pipefail
source tests/scratch.sh
source tests/platforms/platform.sh
source tests/platforms/lite.sh
export LC_ALL=C.UTF-8
functions=$(grep -oE 'dpl_[a-z0-9_]+\(' tests/abi.txt | tr -d '(' | sort)

# build_and_install OPTION...
build_and_install() {
    rm -rf "$package" "$build/tests"
    compile "$platforms" "$build" -UDPL_CARGO "$@"
    cmake --install "$build" --prefix "$package" > /dev/null
}

run_demos() {
    for demo in demo demo_static; do
        $EMULATOR "$build/$demo$exe" > "$scratch/printed"
        grep -qE '^Accuracy +9[5-9]' "$scratch/printed" || fail "$demo: $(< "$scratch/printed")"
        echo "ok      $demo on ${build##*/}"
    done
}

run_tests() {
    find "${build#"$root"/}/tests" -type f ! -name '*.plugin' -exec bash tests/c/run.sh {} +
}

# Builds a project that finds the installed package and links to each of its libraries.
run_consumers() {
    compile tests/install "$scratch/consumers" -DCMAKE_PREFIX_PATH="$package"
    for program in cmake_shared cmake_static; do
        $EMULATOR "$scratch/consumers/$program$exe" > /dev/null || fail "$program failed"
    done
}

# only_ours WHAT: fails unless the names on standard input are exactly those in `functions`.
only_ours() {
    diff <(echo "$functions") <(sort) || fail "$1 must define our functions and nothing else"
}

# globals NM FILE: the global symbols that the file defines, which are those with an address.
globals() {
    "$1" -g "$2" | awk 'NF == 3 { print $3 }'
}

# A panic must still unwind after seal.sh or seal.cmake has hidden Rust's symbols. No input makes
# libdpl panic, so this seals a small program that does.
sealing=("$scratch"/{panics.a,sealed.a,exports})
build_panics() {
    rustc --edition 2024 --crate-type staticlib -O "$@" -o "${sealing[0]}" "$platforms/panics.rs"
    echo main > "${sealing[2]}"
}

# run_panics COMPILER OPTION...
run_panics() {
    "$1" -o "$scratch/panics$exe" -Wl,-u,main "${sealing[1]}" "${@:2}"
    timeout -s KILL 60 $EMULATOR "$scratch/panics$exe" || fail "sealing spoils unwinding"
}

# same_tree_as_make LIBDIR
same_tree_as_make() {
    rm -rf "$scratch/made"
    $MAKE --silent --old-file={lib,lite} install-lib PREFIX="$scratch/made" INSTALL_LIBDIR="$1" \
        BUILD="$BUILD"
    diff -r --no-dereference -x 'libdpl*.a' -x 'libdpl*.so.1' "$scratch/made" "$package" ||
        fail "make and CMake install different packages"
}

linux() {
    cmake -P "$platforms/rust-targets.cmake"
    lite_gives_the_same_answers
    build_and_install -UCMAKE_INSTALL_LIBDIR
    run_demos
    run_consumers
    CC=cc CXX=c++ bash tests/abi.sh "$package/lib/libdpl.so.1"
    globals nm "$package/lib/libdpl.a" | only_ours libdpl.a

    build_panics
    AR=ar OBJCOPY=objcopy sh packaging/seal.sh Linux "${sealing[@]}" cc
    run_panics cc -lpthread -ldl

    same_tree_as_make lib
    build_and_install -DCMAKE_INSTALL_LIBDIR=lib/x86_64-linux-gnu
    same_tree_as_make lib/x86_64-linux-gnu
    rm -r "$scratch/consumers"
    run_consumers
    local libdir
    libdir=$(PKG_CONFIG_PATH=$package/lib/x86_64-linux-gnu/pkgconfig pkg-config --variable=libdir dpl)
    [[ -f $libdir/libdpl.a ]] || fail "dpl.pc does not follow CMAKE_INSTALL_LIBDIR"
}

# This and Windows build the command too, as `make dist` does, so that Cargo builds once for both.
arm() {
    lite_gives_the_same_answers
    cargo_test_eval
    build_and_install -DDPL_COMMAND=ON
    run_demos
    SLOWED=1 run_tests
    globals aarch64-linux-gnu-nm "$package/lib/libdpl.a" | only_ours libdpl.a

    # QEMU can log the name of each function that it runs.
    $EMULATOR -d in_asm -D "$scratch/trace" "$build/demo_static" > /dev/null
    grep -q '^IN: .*gemm_f64.*microkernel.*neon' "$scratch/trace" || fail "no NEON kernel ran"
    ! grep '^IN: .*gemm_f64.*microkernel.*scalar' "$scratch/trace" || fail "scalar kernels ran"
    echo "ok      the matrix products use NEON"
}

windows() {
    local tool=x86_64-w64-mingw32 target=$rust_target
    lite_gives_the_same_answers
    build_and_install -DDPL_COMMAND=ON
    run_demos
    run_consumers
    run_tests

    $tool-objdump -p "$package/bin/dpl.dll" | sed -n 's/^\t\[ *[0-9]*\] \([^ ]*\)$/\1/p' |
        only_ours dpl.dll
    globals $tool-nm "$package/lib/libdpl.a" | grep -v ^dpl_private_ | only_ours libdpl.a

    build_panics --target $target
    NM=$tool-nm OBJCOPY=$tool-objcopy cmake -P packaging/seal.cmake "${sealing[@]}"
    run_panics $tool-gcc-posix -static -lntdll -luserenv -lws2_32

    rustc --edition 2024 --crate-type staticlib -C lto -O --target $target \
        -o "$scratch/neighbour.a" tests/install/neighbour.rs
    $tool-gcc-posix -static -o "$scratch/beside.exe" tests/install/consumer.c -Wl,-u,neighbour \
        "$scratch/neighbour.a" $(PKG_CONFIG_PATH=$package/lib/pkgconfig pkg-config --cflags --libs --static dpl |
            sed 's/-ldpl/-l:libdpl.a/')
    wine "$scratch/beside.exe" > /dev/null || fail "libdpl.a fails beside another Rust library"
    echo "ok      the package for Windows"
}

# Apple's own linker makes the libraries. Nothing is run, so time is not spent on optimising.
macos() {
    CARGO_TARGET_DIR=$builds/cargo-unoptimised CARGO_PROFILE_RELEASE_OPT_LEVEL=0 build_and_install

    for library in libdpl.a libdpl.dylib; do
        globals ${APPLE_TOOLS}nm "$package/lib/$library" | sed 's/^_//' | only_ours $library
    done
    ${APPLE_TOOLS}otool -L "$package/lib/libdpl.dylib" |
        grep -qF '@rpath/libdpl.1.dylib (compatibility version 1.0.0, current version 1.' ||
        fail "libdpl.dylib has the wrong install name or versions"
    echo "ok      the libraries for macOS link"
}

# The command is left out. One of its dependencies has C code, which needs Microsoft's own headers.
msvc() {
    cargo check --quiet --locked --release --lib --target "$rust_target" --target-dir "$builds/cargo-unoptimised"
    cargo build --quiet --locked --release --target "$rust_target" --target-dir "$CARGO_TARGET_DIR/lite" \
        --manifest-path lite/Cargo.toml
    echo "ok      the libraries compile for MSVC"
}

exchange() {
    for writer; do
        choose "$writer" && mkdir "$scratch/$writer"
        $EMULATOR "$build/exchange$exe" save "$scratch/$writer"
        $EMULATOR "$build/exchange$exe" predict "$scratch/$writer" > "$scratch/expected"
        for reader; do
            [[ $reader != "$writer" ]] || continue
            choose "$reader"
            $EMULATOR "$build/exchange$exe" predict "$scratch/$writer" | cmp - "$scratch/expected" ||
                fail "$reader gives other labels from the models that $writer saved"
        done
        echo "ok      the models of $writer give the same labels on: $*"
    done
}

prebuild() {
    describe "$1"
    cmake -S . -B "$scratch" "${cmake_options[@]}" -DDPL_COMMAND=ON > /dev/null
    cmake --build "$scratch" --target dpl_cargo
}

[[ $1 == exchange || $1 == prebuild ]] || choose "$1"
"$@"
