# How to compile for each platform and run its programs. Source it after tests/scratch.sh.

platforms=$root/tests/platforms
builds=$(mkdir -p "$BUILD/platforms" && cd "$BUILD/platforms" && pwd)
native_target_dir=$(mkdir -p "$CARGO_TARGET_DIR" && cd "$CARGO_TARGET_DIR" && pwd)
toolchain_bin=${TOOLCHAIN:+$(cd "$TOOLCHAIN" && pwd)/bin:}
plain_path=$PATH

# What comes before ld, nm, otool and vtool in the names of Apple's tools. A Mac has its own.
export APPLE_TOOLS=arm64-apple-darwin20.0.0-
[[ $(uname) != Darwin ]] || APPLE_TOOLS=

trap '[[ ! -d $scratch/wine ]] || WINEPREFIX=$scratch/wine wineserver --wait; rm -rf "$scratch"' EXIT

# Puts the tools that .ci/toolchain installed first on the PATH, if make was given TOOLCHAIN.
use_toolchain() {
    export PATH=$toolchain_bin$plain_path CARGO_TARGET_DIR=$builds/cargo
}

# choose PLATFORM: `describe`, and gets ready to run its programs.
choose() {
    describe "$1"
    [[ $1 != windows ]] || start_wine
}

# describe PLATFORM sets:
#   build, package   its CMake build folder, and the folder that it installs into
#   rust_target      Rust's name for it, or nothing for this machine
#   EMULATOR         the command that runs its programs, or "none" if they cannot be run
#   exe              the suffix of its programs
describe() {
    build=$builds/$1 package=$builds/$1/package exe=
    cmake_options=(-DCMAKE_TOOLCHAIN_FILE="$platforms/$1.cmake")
    export EMULATOR=none
    use_toolchain
    case $1 in
    linux)
        # The same Rust and target folder as `make`, so that Cargo has nothing to build again.
        [[ $(uname) == Linux ]] || fail "this is not Linux"
        rust_target= EMULATOR= cmake_options=(-UCMAKE_TOOLCHAIN_FILE)
        PATH=$plain_path CARGO_TARGET_DIR=$native_target_dir
        ;;
    arm) rust_target=aarch64-unknown-linux-gnu EMULATOR="qemu-aarch64 -L /usr/aarch64-linux-gnu" ;;
    windows) rust_target=x86_64-pc-windows-gnu EMULATOR=wine exe=.exe ;;
    msvc) rust_target=x86_64-pc-windows-msvc ;;
    macos) rust_target=aarch64-apple-darwin && stand_in_sdk MacOSX arm64-macos ;;
    ios) rust_target=aarch64-apple-ios && stand_in_sdk iPhoneOS arm64-ios ;;
    android) rust_target=aarch64-linux-android && for_android aarch64 ;;
    android-armv7) rust_target=armv7-linux-androideabi && for_android armv7-a ;;
    android-x86) rust_target=i686-linux-android && for_android i686 ;;
    wasm) rust_target=wasm32-unknown-unknown ;;
    cortex-m4)
        rust_target=thumbv7em-none-eabihf
        EMULATOR="timeout 600 qemu-system-arm -machine mps2-an386 -nodefaults -display none -semihosting -kernel"
        ;;
    esac
}

# for_android PROCESSOR, which is the NDK's name for it.
for_android() {
    export ANDROID_TARGET=$rust_target
    cmake_options=(-DCMAKE_TOOLCHAIN_FILE="$platforms/android.cmake" -DCMAKE_SYSTEM_PROCESSOR="$1")
}

start_wine() {
    # The prefix links to /. Inside the checkout, Cargo would search all of that for sources.
    export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEPATH="$build;$package/bin"
    export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
    [[ -d $WINEPREFIX ]] || wineboot --init > /dev/null 2>&1
}

# stand_in_sdk NAME TARGET: empty libraries in place of Apple's, which are available only on a Mac.
stand_in_sdk() {
    local sdk=$builds/$1.sdk name
    mkdir -p "$sdk/usr/lib"
    for name in System iconv m; do
        printf -- '--- !tapi-tbd\ntbd-version: 4\ntargets: [%s]\ninstall-name: %s\n...\n' \
            "$2" /usr/lib/lib$name.dylib > "$sdk/usr/lib/lib$name.tbd"
    done
    cmake_options+=(-DCMAKE_OSX_SYSROOT="$sdk")
}

# compile SOURCE FOLDER OPTION...: configures and builds a CMake project for the chosen platform.
compile() {
    cmake -S "$1" -B "$2" "${cmake_options[@]}" "${@:3}" > /dev/null
    cmake --build "$2" --parallel "$(getconf _NPROCESSORS_ONLN)" > /dev/null
}
