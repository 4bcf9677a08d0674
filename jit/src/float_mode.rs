//! The floating-point mode of the calling thread.

use std::marker::PhantomData;

/// Rounds to nearest even, keeps denormals and masks exceptions until dropped, and then restores the mode
/// that the thread had. Generated code and constant folding give their defined results only in this mode.
#[must_use = "the mode is restored when this is dropped"]
pub struct FloatMode {
    saved: Option<register::Word>,
    this_thread: PhantomData<*const ()>,
}

impl FloatMode {
    pub fn standard() -> FloatMode {
        let current = register::read();
        let saved = (current & register::CONTROL != register::STANDARD).then_some(current);
        if saved.is_some() {
            register::write(register::STANDARD);
        }
        FloatMode { saved, this_thread: PhantomData }
    }
}

impl Drop for FloatMode {
    fn drop(&mut self) {
        if let Some(saved) = self.saved {
            register::write(saved);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Word = u32;
    /// All of MXCSR but the sticky exception flags.
    pub const CONTROL: Word = !0x3f;
    pub const STANDARD: Word = 0x1f80;

    pub fn read() -> Word {
        let mut word = 0;
        // SAFETY: writes four bytes to `word`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        word
    }

    pub fn write(word: Word) {
        // SAFETY: the word is the standard mode, which Rust assumes, or one that the thread had before.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const word, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Word = u64;
    pub const CONTROL: Word = !0;
    pub const STANDARD: Word = 0;

    pub fn read() -> Word {
        let word;
        // SAFETY: reading FPCR has no effect.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    pub fn write(word: Word) {
        // SAFETY: the word is the standard mode, which Rust assumes, or one that the thread had before.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}
