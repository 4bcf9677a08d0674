//! As much of the Objective-C runtime as it takes to talk to a layer. Its library is opened for the first surface.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::NonNull;
use std::sync::LazyLock;

use libloading::Library;

const _: () = assert!(cfg!(target_arch = "aarch64"), "x86 would need `objc_msgSend_stret` for large results");

/// An `id` that is not nil.
pub type Id = NonNull<c_void>;
pub type Selector = *const c_void;

pub struct Runtime {
    /// `objc_msgSend`, which must be called as a function of the method's own type.
    pub send: unsafe extern "C" fn(),
    register_name: unsafe extern "C" fn(*const c_char) -> Selector,
    push_pool: unsafe extern "C" fn() -> *mut c_void,
    pop_pool: unsafe extern "C" fn(*mut c_void),
}

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    const OBJC: &str = "/usr/lib/libobjc.A.dylib";
    // SAFETY: the types are those of `objc/message.h`, `objc/runtime.h` and Clang's specification of ARC.
    unsafe {
        Runtime {
            send: system_symbol(OBJC, "objc_msgSend"),
            register_name: system_symbol(OBJC, "sel_registerName"),
            push_pool: system_symbol(OBJC, "objc_autoreleasePoolPush"),
            pop_pool: system_symbol(OBJC, "objc_autoreleasePoolPop"),
        }
    }
});

/// # Safety
/// Every macOS must have the library, and in it a function of this name and type, or a variable that the type points to.
pub unsafe fn system_symbol<F: Copy>(library: &str, name: &str) -> F {
    // SAFETY: the caller's promise. The library is never closed.
    unsafe {
        let library = Box::leak(Box::new(Library::new(library).expect("the library is part of macOS")));
        *library.get(name).expect("the symbol is part of macOS")
    }
}

pub fn selector(name: &CStr) -> Selector {
    // SAFETY: the runtime copies the name.
    unsafe { (RUNTIME.register_name)(name.as_ptr()) }
}

/// Sends a message. It is unsafe: the object must be alive, and have a method of this name and these types.
macro_rules! send {
    ($object:expr, $name:literal $(, $argument:expr => $type:ty)* $(; $result:ty)?) => {{
        use $crate::present::objc::{Id, RUNTIME, Selector, selector};
        type Method = unsafe extern "C" fn(Id, Selector $(, $type)*) $(-> $result)?;
        let method = std::mem::transmute::<unsafe extern "C" fn(), Method>(RUNTIME.send);
        method($object, selector($name) $(, $argument)*)
    }};
}
pub(super) use send;

/// Keeps the objects that methods return alive until it is dropped, on the same thread.
pub struct AutoreleasePool(*mut c_void);

impl AutoreleasePool {
    pub fn push() -> Self {
        // SAFETY: any thread may push a pool.
        Self(unsafe { (RUNTIME.push_pool)() })
    }
}

impl Drop for AutoreleasePool {
    fn drop(&mut self) {
        // SAFETY: this thread pushed the pool, and scopes end in the reverse order.
        unsafe { (RUNTIME.pop_pool)(self.0) }
    }
}
