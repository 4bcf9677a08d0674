//! 64-bit indexing (`SPV_EXT_shader_64bit_indexing`).
//!
//! Accesses keep their 32-bit offsets and bounds. A pointer instead looks at its buffer through a *window*, which
//! starts at a multiple of 2 GiB and is up to twice that long, so that an element that starts in the first half lies
//! wholly inside. Lanes nearly always share a window, which the vectoriser tests for.

use rspirv::spirv::{ExecutionMode, Op};

use super::Translator;
use super::binary::Id;
use super::code::{Code, Num};
use super::integer::Sign::{self, Unsigned};
use super::pointer::{Base, Pointer, Window};
use crate::MAX_BUFFER_RANGE;
use crate::ir::Space;

const WINDOW_STEP: u32 = 1 << 31;

impl Code {
    /// Whether a pointer is moved with 64 bits of range.
    pub fn is_wide(&self, pointer: Pointer) -> bool {
        let is_physical = matches!(pointer.base, Base::Memory { space: Space::Physical, .. });
        pointer.window.is_some() || is_physical && self.has_wide_indices()
    }

    /// The product of two words, as an index for [`Self::advance_wide`].
    pub fn index_product(&self, x: Num, y: Num) -> Num {
        let widen = |x| if self.has_wide_indices() { self.to_pair(Unsigned, x) } else { x };
        self.mul(widen(x), widen(y))
    }

    /// As [`Self::advance`], with all the range that the pointer has.
    pub fn advance_wide(&self, pointer: Pointer, sign: Sign, index: Num, stride: u32) -> Pointer {
        let (Base::Memory { space, address: [low, high, _] }, true) = (pointer.base, self.is_wide(pointer))
        else {
            return self.advance(pointer, index, stride);
        };
        let distance = self.mul(self.to_pair(sign, index), self.long(stride.into()));
        let total = self.add(self.to_pair(Unsigned, self.offset(pointer)), distance);
        // In two's complement this serves for a step backwards too.
        let step = self.and(total, self.long(!u64::from(WINDOW_STEP - 1)));
        let window = pointer.window.map(|window| Window { start: self.add(window.start, step), ..window });
        let (start, size) = (
            self.add(Num::Pair(low, high), step),
            window.map_or(self.word(0), |window| self.window_size(window)),
        );
        let base = Base::Memory { space, address: [start, start.high(), size].map(Num::value) };
        let offset = self.and(total.low(), self.word(WINDOW_STEP - 1));
        self.advance(Pointer { base, window, offset: 0, dynamic: None, ..pointer }, offset, 1)
    }

    fn window_size(&self, Window { start, buffer_size }: Window) -> Num {
        let rest = self.sub(self.max(Unsigned, buffer_size, start), start);
        self.min(Unsigned, rest, self.long(MAX_BUFFER_RANGE.into())).low()
    }

    /// How many whole elements lie between a pointer and the end of its buffer, whose size is given as a word.
    pub fn elements_left(&self, pointer: Pointer, size: Num, stride: u32) -> Num {
        let offset = self.offset(pointer);
        let (first, end) = pointer.window.map_or((offset, size), |window| {
            (self.add(window.start, self.to_pair(Unsigned, offset)), window.buffer_size)
        });
        let bytes = self.sub(self.max(Unsigned, end, first), first);
        self.div(Unsigned, bytes, self.int(bytes, stride.into()))
    }

    /// A word that is the number, or else the greatest.
    pub fn saturated(&self, x: Num) -> Num {
        if x.is_pair() { self.or(x.low(), self.is_nonzero(x.high())) } else { x }
    }
}

impl Translator<'_> {
    /// The size of pointers depends on this, so it is read ahead of the types.
    pub(super) fn read_indexing_mode(&mut self, function: Id) {
        let wanted = [function, ExecutionMode::Shader64BitIndexingEXT as u32];
        self.declarations.wide_indices |=
            self.module.globals().any(|inst| inst.op == Op::ExecutionMode && inst.args == wanted);
        self.b.set_wide_indices(self.declarations.wide_indices);
    }
}
