//! A whole program for a Cortex-M55, which runs a hardware loop in libdpl_lite's floating-point
//! environment. The loop faults unless FPSCR's bits 16 to 18 were kept.
#![no_std]
#![no_main]

use core::arch::{asm, global_asm};

#[path = "../../lite/src/system/floating.rs"]
mod floating;

// The first stack pointer, then the handlers of reset, NMI and hard faults.
global_asm!(".section .vectors, \"a\"", ".word 0x20001000, reset, fault, fault");

const ROUND_TO_ZERO: u32 = 0b11 << 22;
const LOOPS_NOT_PREDICATED: u32 = 4 << 16;

fn fpscr() -> u32 {
    let value;
    unsafe { asm!("vmrs {}, fpscr", out(reg) value) };
    value
}

/// Ends the emulator by semihosting.
fn exit(passed: bool) -> ! {
    let reason = if passed { 0x20026 } else { 0x20023 };
    unsafe { asm!("bkpt 0xab", in("r0") 0x18, in("r1") reason, options(noreturn)) }
}

#[unsafe(no_mangle)]
extern "C" fn reset() -> ! {
    let callers = ROUND_TO_ZERO | LOOPS_NOT_PREDICATED;
    unsafe {
        // This turns the floating-point unit on.
        (0xe000_ed88 as *mut u32).write_volatile(0xf << 20);
        asm!("dsb", "isb", "vmsr fpscr, {}", in(reg) callers);
    }
    let within = floating::by_default(|| {
        unsafe { asm!("dls lr, {}", "2: nop", "le lr, 2b", in(reg) 3, out("lr") _) };
        fpscr()
    });
    exit(within == LOOPS_NOT_PREDICATED && fpscr() == callers)
}

#[unsafe(no_mangle)]
extern "C" fn fault() -> ! {
    exit(false)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(false)
}
