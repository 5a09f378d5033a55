//! The floating-point environment. A host may trap exceptions, flush to zero or round another way,
//! and our arithmetic assumes none of that.

use std::cell::Cell;

thread_local!(static HOST: Cell<State> = const { Cell::new(DEFAULT) });

/// Runs `body` in the default environment, which threads that it starts inherit. The host gets its
/// own back, with no new exception flags. `body` must not unwind.
pub(super) fn by_default<T>(body: impl FnOnce() -> T) -> T {
    let outer = HOST.replace(swap(DEFAULT));
    let result = apart(body);
    swap(HOST.replace(outer));
    result
}

/// Runs a callback in the host's environment, and keeps any change that it makes for the host.
pub(super) fn as_host<T>(callback: impl FnOnce() -> T) -> T {
    swap(HOST.get());
    let result = apart(callback);
    HOST.set(swap(DEFAULT));
    result
}

/// Keeps the compiler from moving arithmetic across a swap.
#[inline(never)]
fn apart<T>(body: impl FnOnce() -> T) -> T {
    std::hint::black_box(std::hint::black_box(body)())
}

type State = [u64; 2];

/// MXCSR with every exception masked, or else FPCR and FPSR.
const DEFAULT: State = if cfg!(target_arch = "x86_64") { [0x1f80, 0] } else { [0, 0] };

#[cfg(target_arch = "x86_64")]
fn swap(new: State) -> State {
    let (new, mut old) = (new[0] as u32, 0_u32);
    unsafe {
        std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut old, in(reg) &new, options(nostack))
    };
    [old.into(), 0]
}

#[cfg(target_arch = "aarch64")]
fn swap(new: State) -> State {
    let mut old = [0; 2];
    unsafe {
        std::arch::asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) old[0], out(reg) old[1], options(nostack));
        std::arch::asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) new[0], in(reg) new[1], options(nostack));
    }
    old
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn swap(new: State) -> State {
    new
}
