//! macOS 11 and later, on Apple silicon.

pub mod clock;
pub mod executable;
pub mod library;
pub mod sparse;

use std::ffi::c_void;

pub use crate::unix::{SNPRINTF, file, mapping, private, program, thread};
pub use crate::unshared::{dma_buf, sharing};

/// Any page may have been touched.
pub mod residency {
    pub fn untouched_pages(_start: usize, _step: usize) -> u64 {
        0
    }
}

pub mod folders {
    use std::path::PathBuf;

    pub const HOME_VARIABLE: &str = "HOME";
    pub const DATA_VARIABLE: &str = HOME_VARIABLE;

    pub fn cache(variable: impl Fn(&str) -> Option<String>) -> Option<PathBuf> {
        Some(PathBuf::from(variable(HOME_VARIABLE)?).join("Library/Caches")).filter(|path| path.is_absolute())
    }

    pub fn data() -> Option<PathBuf> {
        Some(std::env::home_dir()?.join("Library/Application Support"))
    }
}

pub mod loader {
    pub use crate::unix::loader::*;

    pub const LIBRARY: &str = "libvulkan.1.dylib";
    pub const HOW_TO_INSTALL: &str = "run `brew install vulkan-loader` and set DYLD_LIBRARY_PATH to \
                                      /opt/homebrew/opt/vulkan-loader/lib, or to the lib folder of a Vulkan SDK";
}

/// There are no containers, so the process may use all.
pub mod quota {
    pub fn memory_quota() -> u64 {
        // SAFETY: `sysconf` has no preconditions.
        let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as u64;
        pages.saturating_mul(crate::unix::mapping::granularity())
    }

    /// The system's swap space grows as it is needed.
    pub fn private_bytes() -> u64 {
        0
    }

    pub fn cpu_quota() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }
}

pub fn trim_heap() {
    unsafe extern "C" {
        fn malloc_zone_pressure_relief(zone: *mut c_void, goal: usize) -> usize;
    }
    // SAFETY: no zone means all of them, and no goal as much as possible. It touches free memory only.
    unsafe { malloc_zone_pressure_relief(std::ptr::null_mut(), 0) };
}
