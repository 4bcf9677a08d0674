//! Running other programs.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::{env, ptr};

use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::core::BOOL;

use super::call::{own, succeeded};
use super::quota::is_limited;

/// No signal comes, so the write fails.
pub fn end_with_reader() {}

/// `Command` adds only `.exe`, where many tools, such as npm, are batch files.
pub fn find(name: &OsStr) -> OsString {
    let folders = match Path::new(name).file_name() == Some(name) {
        true => env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(),
        false => vec![Default::default()],
    };
    let endings = ["exe", "bat", "cmd"];
    let mut paths =
        folders.iter().flat_map(|folder| endings.map(|end| folder.join(name).with_added_extension(end)));
    paths.find(|path| path.is_file()).map_or_else(|| name.to_owned(), OsString::from)
}

/// No process can become another, so this one waits, and ends with the program's status.
pub fn hand_over(command: &mut Command) -> io::Error {
    match wait_for(command) {
        Ok(status) => std::process::exit(status),
        Err(cause) => cause,
    }
}

/// A status that does not fit, such as that of a crash, becomes 255.
pub fn outlive(command: &mut Command) -> io::Result<u8> {
    wait_for(command).map(|status| status.try_into().unwrap_or(u8::MAX))
}

fn wait_for(command: &mut Command) -> io::Result<i32> {
    /// Ctrl+C reaches every process of the console, so the program decides what comes of it.
    extern "system" fn ignore(_event: u32) -> BOOL {
        1
    }
    // SAFETY: the handler does nothing.
    succeeded(unsafe { SetConsoleCtrlHandler(Some(ignore), 1) })?;
    let mut child = command.spawn()?;
    // This fails if the program has ended already. A process sees only its innermost job, so ours would hide any limits.
    let _tie = (!is_limited()).then(|| tie(&child));
    Ok(child.wait()?.code().unwrap_or(1))
}

/// Ends the program, but not its own children, if this process is killed while it has the handle.
fn tie(child: &Child) -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the job's handle is new, and the structure is that of the class.
    unsafe {
        let job = own(CreateJobObjectW(ptr::null(), ptr::null()))?;
        succeeded(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
        succeeded(AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()))?;
        Ok(job)
    }
}

/// A process cannot be copied, so the job runs in this one, which a crash ends.
///
/// # Safety
/// As on other systems.
pub unsafe fn isolate(job: impl FnOnce(&mut dyn Write) -> u8) -> io::Result<(ExitStatus, Vec<u8>)> {
    let mut output = Vec::new();
    Ok((ExitStatus::from_raw(job(&mut output).into()), output))
}
