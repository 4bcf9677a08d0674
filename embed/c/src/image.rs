//! Entry points that were compiled ahead of time.

use std::ffi::{CString, c_char, c_void};
use std::sync::OnceLock;

use scoria_shader::CodeImage;

use crate::boundary::{ScoriaResult, c_string, create, given, guard, items, text};
use crate::module::ScoriaModule;
use crate::options::{ScoriaOptions, or_default};
use crate::runtime::ScoriaRuntime;

/// Compiled entry points with a symbol table, which can be stored and run later with no compiling. Where the
/// machine code does not serve (another release, CPU or options), it is compiled again from the stored SPIR-V.
#[derive(Default)]
pub struct ScoriaImage {
    inner: CodeImage,
    bytes: OnceLock<Vec<u8>>,
    json: OnceLock<CString>,
}

impl From<CodeImage> for ScoriaImage {
    fn from(inner: CodeImage) -> ScoriaImage {
        ScoriaImage { inner, ..ScoriaImage::default() }
    }
}

/// Starts with no symbol.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_image_create(image: Option<&mut *mut ScoriaImage>) -> ScoriaResult {
    create(image, || Ok(ScoriaImage::default()))
}

/// Reads `size` bytes that this or any earlier release has stored, and refuses them if they are damaged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_image_from_bytes(
    bytes: *const c_void,
    size: usize,
    image: Option<&mut *mut ScoriaImage>,
) -> ScoriaResult {
    // SAFETY: the header's contract.
    create(image, || Ok(CodeImage::from_bytes(unsafe { items("bytes", bytes.cast(), size) }?)?.into()))
}

/// Compiles an entry point, and adds it under the name `symbol`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_image_add(
    image: Option<&mut ScoriaImage>,
    symbol: *const c_char,
    module: Option<&ScoriaModule>,
    entry_point: *const c_char,
    options: Option<&ScoriaOptions>,
) -> ScoriaResult {
    guard(|| {
        // SAFETY: the header's contract.
        let (symbol, entry_point) = unsafe { (text("symbol", symbol)?, text("entry_point", entry_point)?) };
        let image = given("image", image)?;
        image.inner.add(symbol, &given("module", module)?.inner, entry_point, &or_default(options))?;
        *image = std::mem::take(&mut image.inner).into();
        Ok(())
    })
}

/// Gives the stored form, which lasts until a symbol is added.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_image_to_bytes(
    image: Option<&ScoriaImage>,
    bytes: Option<&mut *const c_void>,
    size: Option<&mut usize>,
) -> ScoriaResult {
    guard(|| {
        let image = given("image", image)?;
        let stored = image.bytes.get_or_init(|| image.inner.to_bytes());
        (*given("bytes", bytes)?, *given("size", size)?) = (stored.as_ptr().cast(), stored.len());
        Ok(())
    })
}

/// Its symbols, as `scoria inspect --json` prints them. The text lasts until one is added. Null gives null.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_image_json(image: Option<&ScoriaImage>) -> *const c_char {
    image.map_or(std::ptr::null(), |image| {
        image.json.get_or_init(|| c_string(&image.inner.to_json())).as_ptr()
    })
}

/// Makes a symbol ready to run. Load only images that you trust as you would a shared library: they hold
/// machine code, and their checksum tells damage but not forgery.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_image_load(
    image: Option<&ScoriaImage>,
    symbol: *const c_char,
    options: Option<&ScoriaOptions>,
    runtime: Option<&mut *mut ScoriaRuntime>,
) -> ScoriaResult {
    // SAFETY: the header's contract, and the caller trusts the image.
    create(runtime, || unsafe {
        Ok(given("image", image)?.inner.load(text("symbol", symbol)?, &or_default(options))?.into())
    })
}

/// Frees an image.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_image_destroy(image: Option<Box<ScoriaImage>>) {
    drop(image);
}
