#!/usr/bin/env bash
# probe.sh NAME: tries the tools behind one optional part of the tests on a small program.
# Prints "yes" if it builds and runs, and otherwise what is needed and the first error.
source tests/scratch.sh
source tests/platforms/platform.sh
probes=$root/tests/probes

needs() { echo "it needs $*" > "$scratch/needs"; }

probe_valgrind() {
    needs valgrind
    $CC -o plain "$probes/plain.c"
    valgrind --quiet --error-exitcode=1 --vgdb=no ./plain
}

probe_locale() {
    needs "the package locales"
    localedef -i de_DE -f ISO-8859-1 ./de_DE
    [[ $(LOCPATH=$PWD LC_ALL=de_DE locale decimal_point) == , ]] || fail "the locale has no decimal comma"
}

probe_eigen() {
    needs "Eigen 3 and pkg-config"
    echo '#include <Eigen/Core>
        int main() { return Eigen::Vector2i::Zero().sum(); }' > eigen.cpp
    $CXX -std=c++17 -o eigen eigen.cpp $(pkg-config --cflags eigen3)
    ./eigen
}

probe_mpi() {
    needs "Open MPI with its headers"
    echo '#include <mpi.h>
        int main(void) { return MPI_Init(0, 0) || MPI_Finalize(); }' > mpi.c
    $MPICC -o mpi mpi.c
    bash "$root/tests/mpi.sh" ./mpi
}

run_octave() { $OCTAVE --no-window-system --norc --no-history --quiet --eval "$1"; }

probe_octave() {
    needs "Octave and mkoctfile"
    echo '#include <mex.h>
        void mexFunction(int n, mxArray *out[], int m, const mxArray *in[]) {
            out[0] = mxCreateDoubleScalar(7);
        }' > seven.c
    run_octave "mkoctfile('--mex', 'seven.c'); rehash(); exit(seven() ~= 7)"
}

probe_octave_plots() {
    needs "gnuplot and a font, so that Octave can draw without a display"
    run_octave "graphics_toolkit('gnuplot'); figure('visible', 'off'); plot(1:2); title('a'); print('-dsvg', 'plot.svg')"
    test -s plot.svg
}

probe_python() {
    needs "git, and Python 3.11 or later with venv"
    git init --quiet
    $SYSTEM_PYTHON -c 'import sys; assert sys.version_info >= (3, 11), sys.version'
    $SYSTEM_PYTHON -m venv venv
    venv/bin/python -m pip --version
}

probe_oldest_python() {
    probe_python
    needs "SYSTEM_PYTHON to be Python 3.11"
    $SYSTEM_PYTHON -c 'import sys; assert sys.version_info[:2] == (3, 11), sys.version'
}

probe_micromamba() {
    probe_python
    needs micromamba
    micromamba --version
}

probe_actionlint() {
    needs actionlint
    use_toolchain
    echo '{on: push, jobs: {a: {runs-on: ubuntu-latest, steps: [{run: "true"}]}}}' | actionlint -
}

# on_platform PLATFORM: CMake builds C, and C++ where we use it, Rust has a standard library, and
# the program runs if the platform has an emulator.
on_platform() {
    choose "$1"
    rust_compiles
    compile "$probes" build
    [[ $EMULATOR == none ]] || $EMULATOR build/plain$exe
}

rust_compiles() {
    echo '#![no_std] extern crate alloc;' |
        rustc ${rust_target:+--target "$rust_target"} --crate-type rlib --emit metadata -
}

probe_linux() {
    needs "Linux, CMake 3.18 and pkg-config"
    pkg-config --version
    on_platform linux
}

probe_arm() {
    needs "CMake, aarch64-linux-gnu-g++, qemu-aarch64 and Rust for aarch64-unknown-linux-gnu"
    on_platform arm
}

probe_windows() {
    needs "CMake, pkg-config, MinGW-w64, Wine and Rust for x86_64-pc-windows-gnu"
    pkg-config --version
    on_platform windows
}

probe_macos() {
    needs "CMake, Clang, Apple's ld64, nm and otool, and Rust for aarch64-apple-darwin"
    on_platform macos
    ${APPLE_TOOLS}nm build/libplain.dylib
    ${APPLE_TOOLS}otool -L build/libplain.dylib
}

probe_msvc() {
    needs "Rust for x86_64-pc-windows-msvc"
    choose msvc
    rust_compiles
}

probe_ios() {
    needs "CMake, Clang, Apple's ld64, nm and vtool, and Rust for aarch64-apple-ios"
    on_platform ios
    ${APPLE_TOOLS}nm build/libplain.dylib
    ${APPLE_TOOLS}vtool -show-build build/libplain.dylib
}

probe_android() {
    needs "CMake, Clang, LLD, LLVM's tools, aarch64-linux-gnu-gcc, qemu-aarch64 and Rust for three Android targets"
    for platform in android-armv7 android-x86; do
        choose $platform
        rust_compiles
    done
    on_platform android
    llvm-nm build/libplain.so
    readelf -l build/libplain.so
    aarch64-linux-gnu-gcc -static -o plain "$probes/plain.c"
    qemu-aarch64 ./plain
}

probe_cortex-m4() {
    needs "CMake, arm-none-eabi-gcc with newlib, qemu-system-arm and Rust for thumbv7em-none-eabihf"
    on_platform cortex-m4
}

probe_dlltool() {
    needs "llvm-dlltool, to make import libraries for Visual Studio"
    use_toolchain
    printf 'EXPORTS\nf\n' > plain.def
    llvm-dlltool -m i386:x86-64 -d plain.def -D plain.dll -l plain.lib
}

probe_wasm() {
    needs "Node.js 20.16 or later, npm, Python 3 and Rust for wasm32-unknown-unknown"
    choose wasm
    npm --version
    $SYSTEM_PYTHON -c 'dict[str, int]'
    echo '#[no_mangle] pub extern "C" fn zero() -> i32 { 0 }' |
        rustc --target "$rust_target" --crate-type cdylib -o plain.wasm -
    node -e 'const bytes = process.getBuiltinModule("fs").readFileSync("plain.wasm");
        process.exit(new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.zero())'
}

probe_browser() {
    probe_wasm
    needs "Chromium on the PATH, or its path in CHROMIUM"
    local options=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile")
    ((EUID != 0)) || options+=(--no-sandbox) # Chromium does not start as root otherwise.
    "${CHROMIUM:-chromium}" "${options[@]}" --dump-dom 'data:text/html,<script>document.write(6 * 7)</script>' > page
    grep -q 42 page
}

# Not in an `if`, where bash would ignore `set -e`.
(set -e; cd "$scratch"; "probe_$1") > "$scratch/log" 2>&1 < /dev/null
if (($? == 0)); then
    echo yes
else
    error=$(grep -iE -m 1 'error|not found|no such' "$scratch/log")
    echo "$(< "$scratch/needs")${error:+ ($error)}"
fi
