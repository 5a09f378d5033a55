#!/usr/bin/env bash
# A tool that is installed but does not work makes the tests skip the parts that need it, with the
# reason. Under NO_SKIP=1 it makes them fail.
set -euo pipefail
source tests/scratch.sh

# skips TARGET REASON VARIABLE=VALUE...: in that environment, the target is skipped for the reason.
skips() {
    local printed make=(env "${@:3}" $MAKE --silent BUILD="$scratch/build" "$1")
    printed=$("${make[@]}" NO_SKIP= 2>&1) || fail "$1 was not skipped: $printed"
    [[ $printed == *SKIPPED*"$2"* ]] || fail "$1 does not say '$2': $printed"
    if "${make[@]}" NO_SKIP=1 2> /dev/null; then fail "$1 was skipped under NO_SKIP=1"; fi
}

# broken TOOL PROBE: a probe notices a tool that is on the PATH, but fails.
broken() {
    local bin=$scratch/$1-$2
    mkdir "$bin"
    printf '#!/bin/sh\nexit 1\n' > "$bin/$1"
    chmod +x "$bin/$1"
    # The toolchain's own copy of the tool would otherwise come first.
    skips "optional+$2+never-made" "it needs" TOOLCHAIN= \
        PATH="$bin:${TOOLCHAIN:+$(cd "$TOOLCHAIN" && pwd)/bin:}$PATH" \
        MPICC=mpicc OCTAVE=octave SYSTEM_PYTHON=python3 CHROMIUM=
}

# Debian's octave-dev brings an mpicc that compiles, but cannot find mpi.h.
printf '#!/bin/sh\nexec %s -nostdinc "$@"\n' "$CC" > "$scratch/mpicc"
chmod +x "$scratch/mpicc"
skips test-mpi mpi.h MPICC="$scratch/mpicc"

broken mpirun mpi
broken valgrind valgrind
broken localedef locale
broken pkg-config eigen
broken octave octave
broken python3 python
broken cmake linux
broken qemu-aarch64 arm
broken wineboot windows
broken clang macos
apple=$(source tests/platforms/platform.sh && trap - EXIT && echo "$APPLE_TOOLS")
broken "${apple}nm" macos
broken "${apple}vtool" ios
broken llvm-nm android
broken micromamba micromamba
broken qemu-system-arm cortex-m4
broken node wasm
broken chromium browser
echo "ok      broken tools are skipped"

# On a Mac, Linux's tests are skipped, and Apple's tools go by their plain names.
mkdir "$scratch/mac"
printf '#!/bin/sh\necho Darwin\n' > "$scratch/mac/uname"
chmod +x "$scratch/mac/uname"
[[ $(PATH=$scratch/mac:$PATH bash tests/probe.sh linux) == "it needs Linux"* ]] || fail "a Mac passes for Linux"
nm=$(PATH=$scratch/mac:$PATH && source tests/platforms/platform.sh && trap - EXIT && echo "${APPLE_TOOLS}nm")
[[ $nm == nm ]] || fail "a Mac is asked for $nm"
echo "ok      a Mac is told apart from Linux"
