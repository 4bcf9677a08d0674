//! All that differs between Linux, Windows and macOS, but for their window systems. It knows nothing of shaders, and of
//! Vulkan only how the loader finds a driver.
//!
//! Each system has a folder with the same modules, and this file lists what they must hold. What an item promises is
//! written on its Linux side, or in `unix`, which Linux and macOS share. The other sides say only how they differ.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(not(target_os = "linux"))]
mod unshared;
#[cfg(windows)]
mod windows;

mod fork;
mod host_clock;
pub mod memory;
mod number;
mod process;

pub use fork::{ForkDelay, delay_forks};
pub use host_clock::HostClock;
#[cfg(target_os = "linux")]
use linux as system;
#[cfg(target_os = "macos")]
use macos as system;
pub use number::{Number, format_number};
pub use process::PerProcess;
pub use system::clock::{HOST_CLOCKS, ThreadClock, nanoseconds, read_clock, tick_nanoseconds};
pub use system::executable::{Executable, may_execute};
pub use system::library::{build_id, stay_loaded};
pub use system::quota::{cpu_quota, memory_quota, private_bytes};
pub use system::thread::spawn_thread;
#[cfg(windows)]
use windows as system;

/// Linux's buffers for sharing between drivers and processes.
pub mod dma_buf {
    pub use crate::system::dma_buf::{can_create, create, signalled_sync_file, size, size_of_file};
}

/// Files that several threads and processes use at once.
pub mod file {
    pub use crate::system::file::{lock, read_at, try_lock, unlock, write_at};
}

/// Where a user's programs keep their files, going by the environment alone.
pub mod folders {
    pub use crate::system::folders::{DATA_VARIABLE, HOME_VARIABLE, cache, data};
}

/// Where the Vulkan loader is, and how it finds a driver.
pub mod loader {
    pub use crate::system::loader::{
        HOW_TO_INSTALL, LIBRARY, PATH_SEPARATOR, ignores_variables, is_registered, is_standing_by, register,
        registered_library, unregister,
    };
}

/// Pages that can be read and written.
pub mod mapping {
    pub use crate::system::mapping::{HUGE_PAGE, Mapping, granularity};
    pub use crate::system::residency::untouched_pages;
}

/// Files that no other user can have written, which may therefore hold code.
pub mod private {
    pub use crate::system::private::{open, refuse_foreign_home};
}

/// What a command does to its own process and to others. A library has no business here.
pub mod program {
    pub use crate::system::program::{end_with_reader, find, hand_over, isolate, outlive};
}

/// Files that live in memory, and the descriptors through which an application shares them.
pub mod sharing {
    pub use crate::system::sharing::{
        IS_SUPPORTED, export, import, in_memory, wait_on, wait_until_readable, wake_all,
    };
}

/// The same pages at several addresses.
pub mod sparse {
    pub use crate::system::sparse::{
        CAN_SHARE_LATER, MAPPINGS_PER_CHANGE, alias, check_room, clear, shareable, window,
    };
}
