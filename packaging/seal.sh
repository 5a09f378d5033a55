#!/bin/sh
# seal.sh SYSTEM INPUT OUTPUT EXPORTS COMPILER...
# Makes Cargo's static library into one object whose only global symbols are the EXPORTS. Rust's
# runtime would clash with another library's.
set -eu
system=$1 input=$2 output=$3 exports=$4
shift 4
object=${output%.a}.o

if [ "$system" = Darwin ]; then
    "$@" -r -nostdlib -mmacosx-version-min="${MACOSX_DEPLOYMENT_TARGET:-11.0}" \
        $(sed 's/.*/-Wl,-u,_&,-exported_symbol,_&/' "$exports") -o "$object" "$input"
else
    "$@" -r -nostdlib -Wl,--gc-sections,--build-id=none $(sed 's/^/-Wl,-u,/' "$exports") \
        -o "$object" "$input"
    # A linker would also merge section groups by name, and read embedded bitcode.
    "$OBJCOPY" --keep-global-symbols="$exports" -R .group -R .llvmbc -R .llvmcmd "$object"
fi
rm -f "$output"
"$AR" rcs "$output" "$object"
rm "$object"
