//! How much memory the process can get, and allocation that fails instead of aborting.

use crate::{Error, Result};
use bytemuck::Pod;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};
use std::{fs, path::Path};

const HUGE_PAGE: usize = 2 << 20;

fn exhausted<T>(len: usize) -> Error {
    Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }
}

pub fn zeroed<T: Pod>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| exhausted::<T>(len))
}

pub fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| exhausted::<T>(more))
}

/// Collects an iterator whose size hint is a true upper bound.
pub fn collect<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut values = Vec::new();
    reserve(&mut values, items.size_hint().1.unwrap_or(0))?;
    values.extend(items);
    Ok(values)
}

/// A zeroed buffer. A large one asks for huge pages, because faulting in small ones takes
/// longer than most of the arithmetic done on them.
pub struct Slab<T>(Storage<T>);

enum Storage<T> {
    Heap(Vec<T>),
    Mapped(MmapMut, std::ops::Range<usize>),
}

impl<T: Pod> Slab<T> {
    pub fn new(rows: usize, columns: usize) -> Result<Self> {
        let len = rows.saturating_mul(columns);
        let bytes = len.saturating_mul(size_of::<T>());
        if bytes < HUGE_PAGE / 2 || bytes > isize::MAX as usize {
            return Ok(Self(Storage::Heap(zeroed(len)?)));
        }
        let padded = bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE;
        let map = MmapMut::map_anon(padded).map_err(|_| exhausted::<T>(len))?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage); // Only a hint.
        let start = map.as_ptr().align_offset(HUGE_PAGE);
        Ok(Self(Storage::Mapped(map, start..start + bytes)))
    }
}

impl<T: Pod> Deref for Slab<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Heap(values) => values,
            Storage::Mapped(map, used) => bytemuck::cast_slice(&map[used.clone()]),
        }
    }
}

impl<T: Pod> DerefMut for Slab<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Storage::Heap(values) => values,
            Storage::Mapped(map, used) => bytemuck::cast_slice_mut(&mut map[used.clone()]),
        }
    }
}

/// Whether this much address space is free now. No page of it is touched.
pub fn can_map(bytes: usize) -> bool {
    MmapMut::map_anon(bytes).is_ok()
}

/// The address space that faer's product takes on each thread, and aborts without: twice the
/// last cache, and some slack.
pub fn product_workspace() -> usize {
    let cache = number("/sys/devices/system/cpu/cpu0/cache/index3/size", "");
    2 * cache.map_or(128 << 20, |kib| kib as usize * 1024) + (4 << 20)
}

/// The bytes that this process can still get. Only Linux tells; elsewhere there is no limit.
pub fn available() -> u64 {
    let kib = |path, key| number(path, key).map(|kib| kib * 1024);
    let machine =
        || Some(kib("/proc/meminfo", "MemAvailable:")? + kib("/proc/meminfo", "SwapFree:")?);
    let rlimit = |limit, used| {
        Some(number("/proc/self/limits", limit)?.saturating_sub(kib("/proc/self/status", used)?))
    };
    let rooms = [
        machine(),
        rlimit("Max address space", "VmSize:"),
        rlimit("Max data size", "VmData:"),
        cgroup(),
    ];
    rooms.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// The least room under any memory cgroup above this process. File cache can be evicted, so
/// only anonymous memory counts as used.
fn cgroup() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let versions = [
        ("0::/", "/sys/fs/cgroup", "memory.max", "anon "),
        (":memory:/", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "),
    ];
    let room = |(marker, root, limit, used): (&str, &str, &str, &str)| {
        let group = Path::new(groups.lines().find_map(|line| line.split_once(marker))?.1);
        let levels = group.ancestors().map(|level| Path::new(root).join(level));
        levels
            .filter_map(|dir| {
                Some(
                    number(dir.join(limit), "")?
                        .saturating_sub(number(dir.join("memory.stat"), used)?),
                )
            })
            .min()
    };
    versions.into_iter().filter_map(room).min()
}

/// The number that follows `key` on a line of a kernel file. "max" and "unlimited" give `None`.
fn number(path: impl AsRef<Path>, key: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next()?.trim_end_matches('K').parse().ok()
}
