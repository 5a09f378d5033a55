//! How much memory the process can get.

use std::{fs, path::Path};

/// Whether this much address space is free now. No page of it is touched.
pub fn can_map(bytes: usize) -> bool {
    memmap2::MmapMut::map_anon(bytes).is_ok()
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
    rest.split_whitespace().next()?.parse().ok()
}
