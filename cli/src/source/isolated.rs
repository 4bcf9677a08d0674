//! Runs a compiler in a process of its own.
//!
//! Compilers recurse as deeply as their input nests, and glslang aborts when an assertion fails. Here either
//! becomes a message, and a window keeps its last good shader.

use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitStatus;

use anyhow::{Context, Result, bail};

/// Only the pages that are touched cost memory.
const STACK_BYTES: usize = 256 << 20;

const COMPILED: i32 = 0;
const REFUSED: i32 = 1;
const FAILED: i32 = 2;

pub fn run(path: &Path, compile: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let (status, output) = in_child(compile).context("cannot start the compiler")?;
    match status.code() {
        Some(COMPILED) => Ok(output),
        Some(REFUSED) => bail!("{}", String::from_utf8_lossy(&output)),
        _ => bail!(
            "{}: the compiler failed ({status}), perhaps since the source nests too deeply",
            path.display()
        ),
    }
}

fn in_child(compile: impl FnOnce() -> Result<Vec<u8>>) -> io::Result<(ExitStatus, Vec<u8>)> {
    let (mut reader, mut writer) = io::pipe()?;
    // SAFETY: the child shares no lock with our other threads but the allocator's, which the C library hands
    // over in a usable state.
    let child = checked(unsafe { libc::fork() })?;
    if child == 0 {
        drop(reader);
        // SAFETY: the limit is a valid structure. A compiler that crashes leaves no core file behind.
        unsafe { libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 }) };
        let report = || match stacker::grow(STACK_BYTES, compile) {
            Ok(code) => writer.write_all(&code).map_or(FAILED, |()| COMPILED),
            Err(error) => write!(writer, "{error:#}").map_or(FAILED, |()| REFUSED),
        };
        let status = catch_unwind(AssertUnwindSafe(report)).unwrap_or(FAILED);
        // SAFETY: it ends the child without running the parent's exit handlers.
        unsafe { libc::_exit(status) }
    }
    drop(writer);
    let (mut output, mut status) = (Vec::new(), 0);
    reader.read_to_end(&mut output)?;
    // SAFETY: `status` is writable.
    checked(unsafe { libc::waitpid(child, &mut status, 0) })?;
    Ok((ExitStatus::from_raw(status), output))
}

fn checked(process: libc::pid_t) -> io::Result<libc::pid_t> {
    if process < 0 { Err(io::Error::last_os_error()) } else { Ok(process) }
}
