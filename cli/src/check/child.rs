//! Runs a program, and outlives it.

use std::ffi::{c_int, c_void};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::atomic::{AtomicI32, Ordering};

static CHILD: AtomicI32 = AtomicI32::new(0);

extern "C" fn pass_on(signal: c_int, info: *const libc::siginfo_t, _: *const c_void) {
    let child = CHILD.load(Ordering::Relaxed);
    // SAFETY: the kernel passes the signal's details, and a handler may call `kill`.
    unsafe {
        // The keys of a terminal signal its whole group, and so have reached the child already.
        if child != 0 && ((*info).si_code != libc::SI_KERNEL || signal == libc::SIGHUP) {
            libc::kill(child, signal);
        }
    }
}

/// Gives the status that a shell would. Requests to end go to the program, so a job that times out has its summary.
pub fn run(command: &mut Command) -> io::Result<u8> {
    let mut child = command.spawn()?;
    CHILD.store(child.id() as i32, Ordering::Relaxed);
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
        // SAFETY: zeros are an action with an empty mask, and the handler has the type that its flags name.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = pass_on as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
    let status = child.wait();
    CHILD.store(0, Ordering::Relaxed);
    status.map(|status| status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}
