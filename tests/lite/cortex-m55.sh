#!/usr/bin/env bash
# Builds cortex-m55.rs, and runs it on an emulated Cortex-M55.
set -euo pipefail
source tests/scratch.sh

echo 'ENTRY(reset) SECTIONS { .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } }' > "$scratch/board.ld"
rustc --edition 2024 -O -D warnings --target thumbv7em-none-eabihf -C target-cpu=cortex-m55 \
    -C linker=arm-none-eabi-ld -C link-arg=-T"$scratch/board.ld" \
    -o "$scratch/program" tests/lite/cortex-m55.rs
timeout 60 qemu-system-arm -machine mps3-an547 -nodefaults -display none -semihosting \
    -kernel "$scratch/program" || fail "libdpl_lite breaks the loops of a Cortex-M55"
echo "ok      libdpl_lite keeps the loops of a Cortex-M55 working"
