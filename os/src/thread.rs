//! The driver's own threads.

use std::io;
use std::thread::{Builder, JoinHandle};

/// Any thread may compile shaders, so it gets the stack that a main thread has.
const STACK_BYTES: usize = 8 << 20;
/// These belong to the thread that caused them, and so reach the host's crash handlers and profilers.
const OWN_SIGNALS: [i32; 7] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP, libc::SIGSYS, libc::SIGPROF];

/// Starts a thread that never takes a signal meant for the host, which may count on where those arrive.
pub fn spawn_thread(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    // SAFETY: a signal set is plain data, and the calls change only these two and this thread's mask.
    let original = unsafe {
        let [mut blocked, mut original]: [libc::sigset_t; 2] = std::mem::zeroed();
        libc::sigfillset(&mut blocked);
        for signal in OWN_SIGNALS {
            libc::sigdelset(&mut blocked, signal);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut original);
        original
    };
    let thread = Builder::new().name(name.into()).stack_size(STACK_BYTES).spawn(body);
    // SAFETY: this puts back the mask that the thread had.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &original, std::ptr::null_mut()) };
    thread
}
