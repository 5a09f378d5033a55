//! The floating-point environment. A program may trap exceptions, flush to zero or round another
//! way, and would then crash or get other answers than libdpl gives.

use core::hint::black_box;

/// Runs `body` in the default environment, and then restores the caller's with its flags.
pub fn by_default<T>(body: impl FnOnce() -> T) -> T {
    let callers = swap(DEFAULT);
    // These keep the compiler from moving arithmetic across the swaps.
    let result = black_box(black_box(body)());
    swap(callers);
    result
}

/// The control and status registers: MXCSR with every exception masked, or ARM's at zero.
const DEFAULT: [usize; 2] = [if cfg!(target_arch = "x86_64") { 0x1f80 } else { 0 }, 0];

/// Sets the registers, and returns what they held. On other processors it does nothing.
#[allow(unused_mut, unused_variables)]
fn swap(new: [usize; 2]) -> [usize; 2] {
    let mut old = DEFAULT;
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    unsafe {
        core::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut old, in(reg) &new);
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    unsafe {
        core::arch::asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) old[0], out(reg) old[1]);
        core::arch::asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) new[0], in(reg) new[1]);
    }
    #[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
    unsafe {
        // The calling convention fixes bits 16 to 18. A Cortex-M55 or M85 has 4 there, and its next
        // loop instruction faults on any other value. Older processors have 0.
        const KEPT: usize = 0b111 << 16;
        core::arch::asm!("vmrs {}, fpscr", out(reg) old[0]);
        core::arch::asm!("vmsr fpscr, {}", in(reg) (new[0] & !KEPT) | (old[0] & KEPT));
    }
    old
}
