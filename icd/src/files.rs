//! File descriptors that pass between the application and the driver.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd};

use crate::prelude::*;

/// Takes charge of the descriptor that a system call returned.
fn own(descriptor: i32) -> io::Result<File> {
    if descriptor < 0 {
        Err(io::Error::last_os_error())
    } else {
        // SAFETY: the callers pass a descriptor that nothing else will use or close.
        Ok(unsafe { File::from_raw_fd(descriptor) })
    }
}

/// A file of zeros that lives in memory and has no path.
pub fn memory_file(size: u64) -> io::Result<File> {
    // SAFETY: the name is a C string.
    let file = own(unsafe { libc::memfd_create(c"scoria".as_ptr(), libc::MFD_CLOEXEC) })?;
    file.set_len(size)?;
    Ok(file)
}

pub fn unusable(cause: impl std::fmt::Display) -> Error {
    Error::new(vk::Result::ERROR_INVALID_EXTERNAL_HANDLE, cause)
}

/// Gives `adopt` a duplicate, since the descriptor stays the application's unless the import succeeds.
pub fn import<T>(descriptor: i32, adopt: impl FnOnce(File) -> Result<T>) -> Result<T> {
    // SAFETY: duplicating has no effect on the descriptor, and fails if it is not open.
    let duplicate = own(unsafe { libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 0) }).map_err(unusable);
    let imported = duplicate
        .and_then(adopt)
        .map_err(|error| error.about(format_args!("cannot import file descriptor {descriptor}")))?;
    drop(own(descriptor));
    Ok(imported)
}

pub fn export(file: Option<&File>) -> Result<i32> {
    let file = file.ok_or_else(|| Error::invalid("the object was not created for export"))?;
    let duplicate =
        file.try_clone().map_err(|cause| Error::new(vk::Result::ERROR_TOO_MANY_OBJECTS, cause))?;
    Ok(duplicate.into_raw_fd())
}

pub fn wait_until_readable(file: &File) -> io::Result<()> {
    let mut request = libc::pollfd { fd: file.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: the pointer is to one request.
    while unsafe { libc::poll(&mut request, 1, -1) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}
