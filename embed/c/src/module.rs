//! Parsed SPIR-V.

use std::ffi::{CString, c_char, c_void};
use std::sync::OnceLock;

use scoria_shader::Module;

use crate::boundary::{ScoriaResult, c_string, create, items};

/// A SPIR-V module. It never changes.
pub struct ScoriaModule {
    pub inner: Module,
    json: OnceLock<CString>,
}

/// Parses `size` bytes of SPIR-V of either byte order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_module_create(
    spirv: *const c_void,
    size: usize,
    module: Option<&mut *mut ScoriaModule>,
) -> ScoriaResult {
    create(module, || {
        // SAFETY: the header's contract.
        let inner = Module::new(unsafe { items("spirv", spirv.cast(), size) }?)?;
        Ok(ScoriaModule { inner, json: OnceLock::new() })
    })
}

/// Its entry points and their interfaces, as `scoria inspect --json` prints them. Null gives null.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_module_json(module: Option<&ScoriaModule>) -> *const c_char {
    module.map_or(std::ptr::null(), |module| {
        module.json.get_or_init(|| c_string(&module.inner.to_json())).as_ptr()
    })
}

/// Frees a module.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_module_destroy(module: Option<Box<ScoriaModule>>) {
    drop(module);
}
