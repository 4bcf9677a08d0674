//! Files that live in memory, and the descriptors through which the application shares them.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd};
use std::os::unix::fs::FileExt;

/// # Safety
/// The descriptor is a system call's failure, or nothing else will use or close it.
pub(crate) unsafe fn own(descriptor: i32) -> io::Result<File> {
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { File::from_raw_fd(descriptor) })
}

/// A file of zeros that has no path.
pub fn in_memory(size: u64) -> io::Result<File> {
    // SAFETY: the name is a C string, and the descriptor is new.
    let file = unsafe { own(libc::memfd_create(c"scoria".as_ptr(), libc::MFD_CLOEXEC)) }?;
    file.set_len(size)?;
    Ok(file)
}

/// Gives `adopt` a duplicate of a descriptor, and closes the original if it succeeds.
///
/// # Safety
/// The descriptor is not open, or its owner gives it up on success.
pub unsafe fn import<T, E>(
    descriptor: i32,
    adopt: impl FnOnce(io::Result<File>) -> Result<T, E>,
) -> Result<T, E> {
    // SAFETY: duplicating has no effect on the descriptor, and gives a new one or fails.
    let imported = adopt(unsafe { own(libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 0)) })?;
    // SAFETY: the caller's promise.
    drop(unsafe { own(descriptor) });
    Ok(imported)
}

/// A new descriptor of the file, which whoever gets it must close.
pub fn export(file: &File) -> io::Result<i32> {
    file.try_clone().map(File::into_raw_fd)
}

pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// Going past the process's limit on the size of files is an error, where the system would send a signal.
pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to one limit.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    if offset.saturating_add(bytes.len() as u64) > limit.rlim_cur {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    file.write_all_at(bytes, offset)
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
