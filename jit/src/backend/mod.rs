//! The back ends. Each turns a function into an [`Image`], which loads as [`Code`].

mod allocator;
mod code;
mod convention;
mod cranelift;
mod image;
mod interpreter;
mod link;
mod machine;
mod serialise;
#[cfg(test)]
mod tests;
mod x86;

use std::env::consts::{ARCH, OS};

use crate::passes::widen::Extensions;
pub use code::Code;
pub use image::Image;
pub use machine::Statistics;

/// A way to run the lane IR. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backend {
    /// Machine code for x86-64 with AVX-512 F, VL, BW and DQ.
    Avx512,
    /// Machine code for x86-64 with AVX2, FMA, F16C and BMI2.
    Avx2,
    /// Machine code for AArch64, and for x86-64 with SSE4.2.
    Cranelift,
    /// Slow, but it needs no executable memory and runs on any CPU.
    Interpreter,
    /// The interpreter, on the 512-bit IR that `Avx512` compiles. It tests that IR on any CPU.
    Interpreter512,
}

impl Backend {
    pub const ALL: [Backend; 5] =
        [Backend::Avx512, Backend::Avx2, Backend::Cranelift, Backend::Interpreter, Backend::Interpreter512];

    /// The fastest that this CPU and this host allow.
    pub fn best() -> Backend {
        let mut compilers = [Backend::Avx512, Backend::Avx2, Backend::Cranelift].into_iter();
        compilers.find(|backend| backend.is_supported()).unwrap_or(Backend::Interpreter)
    }

    pub fn name(self) -> &'static str {
        match self {
            Backend::Avx512 => "avx512",
            Backend::Avx2 => "avx2",
            Backend::Cranelift => "cranelift",
            Backend::Interpreter => "interpreter",
            Backend::Interpreter512 => "interpreter512",
        }
    }

    /// How many parts of a [`Wide`](crate::Wide) value one of its vectors holds.
    pub fn native_parts(self) -> usize {
        if matches!(self, Backend::Avx512 | Backend::Interpreter512) { 2 } else { 1 }
    }

    fn is_interpreter(self) -> bool {
        matches!(self, Backend::Interpreter | Backend::Interpreter512)
    }

    /// Whether it has the registers to interleave independent chains. In halves, x86-64 holds only eight vectors.
    fn interleaves(self) -> bool {
        match self {
            Backend::Interpreter => false,
            Backend::Cranelift => !cfg!(target_arch = "x86_64"),
            _ => true,
        }
    }

    /// What it uses beyond plain 512-bit vectors, if it has those.
    fn extensions(self) -> Option<Extensions> {
        match self {
            Backend::Avx512 => Some(x86::extensions()),
            Backend::Interpreter512 => Some(Extensions::ALL),
            _ => None,
        }
    }

    /// Whether this CPU can run its code, and this host lets it.
    pub fn is_supported(self) -> bool {
        self.suits_cpu() && (self.is_interpreter() || os::may_execute())
    }

    /// Whether this CPU has the instructions that it needs.
    pub fn suits_cpu(self) -> bool {
        match self {
            Backend::Avx512 => x86::has_avx512(),
            Backend::Avx2 => x86::has_avx2(),
            Backend::Cranelift => cranelift::is_supported(),
            Backend::Interpreter | Backend::Interpreter512 => true,
        }
    }

    /// Names all that its code assumes of the CPU and the system. An image loads only where this is the same.
    pub fn target(self) -> String {
        let features = match (self, self.extensions()) {
            (Backend::Cranelift, _) => cranelift::features(),
            (_, Some(extensions)) => extensions.names(),
            _ => Vec::new(),
        };
        // Other systems have other frames and conventions.
        let system = if cfg!(target_os = "linux") { String::new() } else { format!("-{OS}") };
        format!("{} {ARCH}{system} {}", self.name(), features.join(" "))
    }
}
