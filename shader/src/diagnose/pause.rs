//! Hands a workgroup that is being stepped to whoever steps it.

use std::cell::Cell;
use std::ptr::NonNull;

type Handler<'h> = dyn FnMut(*const u8) + 'h;

thread_local! {
    static HANDLER: Cell<Option<NonNull<Handler<'static>>>> = const { Cell::new(None) };
}

/// During `run`, a steppable stage on this thread calls `handler` with its workgroup memory at each barrier,
/// and at its end. The handler must not unwind.
pub fn with_pauses<R>(handler: &mut Handler, run: impl FnOnce() -> R) -> R {
    struct Restore(Option<NonNull<Handler<'static>>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            HANDLER.set(self.0);
        }
    }
    // SAFETY: only the lifetime changes, and the pointer is withdrawn before this function returns.
    let handler =
        unsafe { std::mem::transmute::<NonNull<Handler>, NonNull<Handler<'static>>>(handler.into()) };
    let _restore = Restore(HANDLER.replace(Some(handler)));
    run()
}

pub fn pause(memory: *const u8) {
    if let Some(mut handler) = HANDLER.take() {
        // SAFETY: `with_pauses` is running, and nothing else can reach the handler while it is taken.
        unsafe { handler.as_mut()(memory) };
        HANDLER.set(Some(handler));
    }
}
