//! Operations that move lanes.

use cranelift_codegen::ir::{self as clif, InstructionData, Opcode, types};

use super::half::{Half, Pair, vector_type};
use super::target::X86;
use super::translate::{Translator, emit};
use crate::ir::Lane;

/// Lanes of type `ty` from anywhere in the vector.
pub fn permute<'t, 'a>(
    [low, high]: Pair<'t, 'a>,
    ty: clif::Type,
    source: impl Fn(usize) -> usize,
) -> Pair<'t, 'a> {
    [0, ty.lane_count() as usize].map(|first| low.cast(ty).shuffle(high, |lane| source(first + lane)))
}

pub fn look_up_words<'t, 'a>(table: Pair<'t, 'a>, indices: Pair<'t, 'a>) -> Pair<'t, 'a> {
    let [low, high] = table.map(|half| half.cast(types::I8X16));
    indices.map(|indices| {
        let starts = ((indices.cast(types::I32X4) & 7) << 2).cast(types::I8X16);
        let bytes = starts.shuffle(starts, |byte| byte & !3).cast(types::I32X4) | 0x0302_0100;
        // An index outside a half gives zero.
        low.swizzle(bytes) | high.swizzle(bytes ^ 0x1010_1010)
    })
}

/// `is_loaded` says that `b` repeats a value from memory, as in a gather.
pub fn blend<'t, 'a>(
    a: Pair<'t, 'a>,
    b: Pair<'t, 'a>,
    lane: Lane,
    bits: usize,
    is_loaded: bool,
) -> Pair<'t, 'a> {
    let count = 16 / lane.bytes();
    [0, 1].map(|half| {
        let (a, b, all) = (a[half], b[half], (1 << count) - 1);
        let chosen = bits >> (half * count % 8) & all;
        let chosen_bytes: [bool; 16] = std::array::from_fn(|byte| chosen >> (byte / lane.bytes()) & 1 == 1);
        if chosen == 0 {
            a
        } else if chosen == all {
            b
        } else if is_loaded && let Some(inserted) = insert(a, b, chosen_bytes) {
            inserted
        } else if X86 {
            a.cast(vector_type(lane)).shuffle(b, |lane| lane + (chosen >> lane & 1) * count)
        } else {
            Half::from_bytes(a.t, b.ty, chosen_bytes.map(|chosen| if chosen { 0xff } else { 0 }))
                .select_bits(b, a)
        }
    })
}

/// Where exactly one lane of a repeated scalar is chosen, the scalar can be loaded straight into that lane.
fn insert<'t, 'a>(a: Half<'t, 'a>, repeated: Half<'t, 'a>, chosen: [bool; 16]) -> Option<Half<'t, 'a>> {
    let InstructionData::Unary { opcode: Opcode::Splat, arg } = repeated.definition()? else { return None };
    let size = repeated.ty.lane_type().bytes() as usize;
    let lane = chosen.iter().position(|&chosen| chosen)? / size;
    let is_one_lane = (0..16).all(|byte| chosen[byte] == (byte / size == lane));
    is_one_lane.then(|| a.like(emit!(a.t, insertlane(a.cast(repeated.ty).value, arg, lane as u8))))
}

/// A 32-bit or 64-bit scalar in the lowest lane, and zeros above it.
pub fn from_scalar<'t, 'a>(t: &'t Translator<'a>, scalar: clif::Value) -> Pair<'t, 'a> {
    let is_long = t.with_cursor(|cursor| cursor.func.dfg.value_type(scalar)) == types::I64;
    let low =
        Half::new(t, emit!(t, scalar_to_vector(if is_long { types::I64X2 } else { types::I32X4 }, scalar)));
    [low, low.splat(0)]
}
