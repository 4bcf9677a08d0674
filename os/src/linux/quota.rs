//! How much of the machine the process may use.

use std::path::Path;
use std::sync::LazyLock;

use crate::unix::mapping::granularity;

/// The machine's memory, or as much of it as the container may have.
pub fn memory_quota() -> u64 {
    static SIZE: LazyLock<u64> = LazyLock::new(|| {
        // SAFETY: `sysconf` has no preconditions.
        let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as u64;
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limit = container_limit(Path::new("/sys/fs/cgroup"), &groups);
        pages.saturating_mul(granularity()).min(limit.unwrap_or(u64::MAX))
    });
    *SIZE
}

/// The memory that the process has written, and that the system may kill it for. Files' pages can be dropped.
pub fn private_bytes() -> u64 {
    let text = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    let pages = |field| text.split(' ').nth(field).and_then(|pages| pages.parse::<u64>().ok()).unwrap_or(0);
    let [resident, shared] = [1, 2].map(pages);
    resident.saturating_sub(shared) * granularity()
}

/// How many cores the process may keep busy, by its affinity and its container's limit.
pub fn cpu_quota() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The lowest memory limit of the control groups in `groups` and of those above them.
fn container_limit(root: &Path, groups: &str) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read =
            |group: &Path| std::fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_lowest_limit_above_the_process_counts() {
        let root = std::env::temp_dir().join(format!("scoria-cgroup-{}", std::process::id()));
        std::fs::create_dir_all(root.join("jobs/one")).unwrap();
        for (file, text) in
            [("memory.max", "9000\n"), ("jobs/memory.max", "4096\n"), ("jobs/one/memory.max", "max\n")]
        {
            std::fs::write(root.join(file), text).unwrap();
        }
        assert_eq!(super::container_limit(&root, "3:cpu:/other\n0::/jobs/one\n"), Some(4096));
        assert_eq!(super::container_limit(&root, "0::/\n"), Some(9000));
        assert_eq!(super::container_limit(&root, "4:memory:/jobs\n"), None);
        std::fs::remove_dir_all(root).unwrap();
    }
}
