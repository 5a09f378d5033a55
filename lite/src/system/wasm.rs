//! WebAssembly without a C library.

use alloc::alloc::{GlobalAlloc, Layout, alloc};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::{arch::wasm32, ptr};

const PAGE: usize = 1 << 16;
/// The least size of a block, and the alignment of all of them, which is the most that any type has.
const GRAIN: usize = 64;

#[global_allocator]
static ALLOCATOR: Blocks = Blocks;
/// For each power of two, the address of the last block of that size to be freed, or 0. A free block
/// begins with the address of the one before. The module has only one thread.
static FREED: [AtomicUsize; 32] = [const { AtomicUsize::new(0) }; 32];
/// Where the memory that has never been handed out begins, or 0 before the first allocation.
static FRESH: AtomicUsize = AtomicUsize::new(0);

/// Blocks whose sizes are powers of two, and that are never split or joined. That suits a module
/// with one model, whose calls ask for the same sizes again and again. A general allocator would be
/// a twentieth of the download.
struct Blocks;

/// The size of the block for a layout, and the list of such blocks. No layout has over 2³¹ bytes.
fn block_for(layout: Layout) -> (usize, &'static AtomicUsize) {
    let size = layout.size().max(GRAIN).next_power_of_two();
    (size, &FREED[size.trailing_zeros() as usize % FREED.len()])
}

/// Takes memory from the end, growing it if need be.
fn fresh(size: usize) -> Option<usize> {
    let pages = wasm32::memory_size::<0>();
    let start = Some(FRESH.load(Relaxed)).filter(|&start| start > 0).or(pages.checked_mul(PAGE))?;
    let end = start.checked_add(size)?;
    let lacking = end.div_ceil(PAGE).saturating_sub(pages);
    if lacking > 0 && wasm32::memory_grow::<0>(lacking) == usize::MAX {
        return None;
    }
    FRESH.store(end, Relaxed);
    Some(start)
}

unsafe impl GlobalAlloc for Blocks {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (size, freed) = block_for(layout);
        ptr::with_exposed_provenance_mut(match freed.load(Relaxed) {
            _ if layout.align() > GRAIN => 0,
            0 => fresh(size).unwrap_or(0),
            block => {
                freed.store(unsafe { *ptr::with_exposed_provenance(block) }, Relaxed);
                block
            }
        })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let before = block_for(layout).1.swap(block.expose_provenance(), Relaxed);
        unsafe { block.cast::<usize>().write(before) };
    }
}

/// Returns `size` bytes, aligned for any element type, for JavaScript to copy arrays into. It returns
/// NULL if there is no memory. They are never freed: each model has its own instance of the module.
#[unsafe(no_mangle)]
extern "C" fn allocate(size: usize) -> *mut u8 {
    let layout = Layout::from_size_align(size.max(1), align_of::<f64>());
    layout.map_or(core::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

/// Only a bug ends here. JavaScript sees it as a `WebAssembly.RuntimeError`.
#[panic_handler]
fn stop(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
