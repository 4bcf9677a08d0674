//! Entry points that were compiled ahead of time.

mod file;

use runtime::Compiler;

use crate::code::Code;
use crate::error::{absent, require};
use crate::json::{Json, object};
use crate::source::Source;
use crate::{EntryPoint, Module, Options, Result, Runtime};

/// Compiled entry points with a symbol table, which can be stored and run later with no compiling.
///
/// Each symbol also carries its SPIR-V and constants. Where its machine code does not serve (another release,
/// another CPU or other options), it is compiled again from those.
///
/// ```
/// use scoria_shader::{Bindings, CodeImage, Module, Options};
///
/// let mut image = CodeImage::new();
/// image.add("scan", &Module::new(&std::fs::read("examples/scan.comp.spv")?)?, "main", &Options::new())?;
/// let file = image.to_bytes();
///
/// // SAFETY: this program has made the file itself.
/// let mut scan = unsafe { CodeImage::from_bytes(&file)?.load("scan", &Options::new()) }?;
/// assert!(scan.is_precompiled());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct CodeImage {
    symbols: Vec<Symbol>,
}

/// One entry point of a [`CodeImage`].
#[derive(Clone)]
pub struct Symbol {
    name: String,
    source: Source,
    target: String,
    code: Vec<u8>,
}

impl Symbol {
    /// What [`CodeImage::load`] knows it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its interface, with the constants that it was compiled with.
    pub fn entry_point(&self) -> &EntryPoint {
        &self.source.entry
    }

    /// The release, back end, CPU and options that its machine code is for, for people to read.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The size of its compiled form in bytes.
    pub fn code_size(&self) -> usize {
        self.code.len()
    }
}

impl Json for Symbol {
    fn json(&self) -> String {
        let code_size = self.code_size() as u32;
        object!(name: self.name(), target: self.target(), code_size: code_size, entry_point: self.entry_point())
    }
}

/// Names all that stored code depends on besides its source.
fn target(compiler: &Compiler) -> String {
    let release = concat!("Scoria ", env!("CARGO_PKG_VERSION"), "+", env!("SCORIA_BUILD"));
    format!("{release}, {}", compiler.target())
}

impl CodeImage {
    /// An image with no symbol.
    pub fn new() -> CodeImage {
        CodeImage::default()
    }

    /// Compiles an entry point, and adds it under the name `symbol`.
    pub fn add(&mut self, symbol: &str, module: &Module, entry_point: &str, options: &Options) -> Result<()> {
        require!(
            self.symbols.iter().all(|own| own.name != symbol),
            "the image already has a symbol {symbol:?}"
        );
        let (host, source) = (options.host()?, Source::new(module, entry_point, options)?);
        let code = Code::new(&host.compiler, source.translate(&host.compiler)?)?
            .to_bytes(&host.compiler, &source.entry)?;
        self.symbols.push(Symbol { name: symbol.to_owned(), source, target: target(&host.compiler), code });
        Ok(())
    }

    /// The symbols, in the order in which they were added.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The stored form. The same input and target give the same bytes on any host.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::write(&self.symbols)
    }

    /// Whether these bytes start as a stored image does.
    pub fn is_image(bytes: &[u8]) -> bool {
        bytes.starts_with(file::MAGIC)
    }

    /// Reads what this or any earlier release has stored, and refuses it if it is damaged. No code runs.
    pub fn from_bytes(bytes: &[u8]) -> Result<CodeImage> {
        Ok(CodeImage { symbols: file::read(bytes)? })
    }

    /// `{"symbols": […]}`, each with its `name`, `target`, `code_size` and `entry_point`.
    pub fn to_json(&self) -> String {
        object!(symbols: self.symbols())
    }

    /// Makes a symbol ready to run. Constants in `options` replace the stored ones.
    ///
    /// # Safety
    /// Load only images that you trust as you would a shared library. They hold machine code, and their
    /// checksum tells damage but not forgery.
    pub unsafe fn load(&self, symbol: &str, options: &Options) -> Result<Runtime> {
        let stored = self.symbols.iter().find(|own| own.name == symbol).ok_or_else(|| {
            absent(format!("symbol {symbol:?}"), self.symbols.iter().map(|own| format!("{:?}", own.name)))
        })?;
        let (host, source) = (options.host()?, stored.source.with(options)?);
        let serves = stored.target == target(&host.compiler) && source.constants == stored.source.constants;
        // SAFETY: the target names this code generator and such a compiler, and the caller trusts it to be true.
        let code = serves
            .then(|| unsafe { Code::from_bytes(&host.compiler, &source.entry, &stored.code) })
            .flatten();
        Runtime::with_code(host, source, code)
    }
}
