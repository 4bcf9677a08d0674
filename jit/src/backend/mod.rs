//! The interface that all back ends share: declare functions, define them, and finalise them into an image.

mod avx2;
mod code;
mod cranelift;
mod image;
mod interpreter;
mod serialise;
#[cfg(test)]
mod tests;

use std::fmt;

pub use code::Code;
pub use image::{Image, Statistics};

use crate::ir::{Function, Signature};

/// The most stack that a function's slots may take. The threads that run it must have that much to spare.
const MAX_STACK_BYTES: usize = 1 << 30;

/// Why code could not be made or loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error(message.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// A way to run the lane IR. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backend {
    /// Machine code for x86-64 with AVX2, FMA, F16C and BMI2.
    Avx2,
    /// Machine code for AArch64, and for x86-64 with SSE4.2.
    Cranelift,
    /// Slow, but it needs no executable memory and runs on any CPU.
    Interpreter,
}

impl Backend {
    /// Fastest first.
    pub const ALL: [Backend; 3] = [Backend::Avx2, Backend::Cranelift, Backend::Interpreter];

    /// The fastest that this CPU and this host allow.
    pub fn best() -> Backend {
        Backend::ALL.into_iter().find(|backend| backend.is_supported()).unwrap_or(Backend::Interpreter)
    }

    pub fn name(self) -> &'static str {
        match self {
            Backend::Avx2 => "avx2",
            Backend::Cranelift => "cranelift",
            Backend::Interpreter => "interpreter",
        }
    }

    /// Whether this CPU can run its code, and this host lets it.
    pub fn is_supported(self) -> bool {
        self.suits_cpu() && (self == Backend::Interpreter || os::may_execute())
    }

    /// Whether this CPU has the instructions that it needs.
    pub fn suits_cpu(self) -> bool {
        match self {
            Backend::Avx2 => avx2::is_supported(),
            Backend::Cranelift => cranelift::is_supported(),
            Backend::Interpreter => true,
        }
    }

    /// Names all that its code assumes of the CPU. An image loads only where this is the same.
    pub fn target(self) -> String {
        let features = if self == Backend::Cranelift { cranelift::features() } else { Vec::new() };
        format!("{} {} {}", self.name(), std::env::consts::ARCH, features.join(" "))
    }
}

/// A function of a module, and of the image and the code made from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol(usize);

struct Declaration {
    name: String,
    signature: Signature,
    body: Option<image::Body>,
}

/// Functions on their way to one [`Image`].
pub struct Module {
    backend: Backend,
    declarations: Vec<Declaration>,
}

impl Module {
    pub fn new(backend: Backend) -> Module {
        Module { backend, declarations: Vec::new() }
    }

    pub fn declare(&mut self, name: &str, signature: &Signature) -> Result<Symbol, Error> {
        if self.declarations.iter().any(|declaration| declaration.name == name) {
            return Err(Error(format!("`{name}` is declared twice")));
        }
        self.declarations.push(Declaration {
            name: name.to_owned(),
            signature: signature.clone(),
            body: None,
        });
        Ok(Symbol(self.declarations.len() - 1))
    }

    /// Verifies and compiles a function.
    pub fn define(&mut self, Symbol(index): Symbol, function: Function) -> Result<(), Error> {
        let declaration =
            self.declarations.get_mut(index).ok_or_else(|| Error::new("the symbol is undeclared"))?;
        let refuse = |problem: &str| Error(format!("`{}` {problem}", declaration.name));
        if declaration.body.is_some() {
            return Err(refuse("is defined twice"));
        }
        if declaration.signature != function.signature {
            return Err(refuse("is defined with other types than it was declared with"));
        }
        if function.stack_bytes > MAX_STACK_BYTES {
            return Err(refuse(&format!("needs more than {MAX_STACK_BYTES} bytes of stack")));
        }
        let flow =
            function.verify().map_err(|problem| refuse(&format!("is not valid lane IR: {problem}")))?;
        declaration.body = Some(match self.backend {
            Backend::Avx2 => image::Body::Machine(avx2::compile(function, &flow)),
            Backend::Cranelift => image::Body::Machine(cranelift::compile(function, &flow)?),
            Backend::Interpreter => image::Body::Interpreted(function.into()),
        });
        Ok(())
    }

    pub fn finalise(self) -> Result<Image, Error> {
        let definitions = self.declarations.into_iter().map(|Declaration { name, signature, body }| {
            let body = body.ok_or_else(|| Error(format!("`{name}` is declared but not defined")))?;
            Ok(image::Definition { name, signature, body })
        });
        Image::new(self.backend, definitions.collect::<Result<_, _>>()?)
    }
}
