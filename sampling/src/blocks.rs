//! Reads the texels of compressed images, which hold nothing but their blocks.
//!
//! Texels come as words of [`texel::Format::decoded`], so filters need not know where they are from.

use jit::{Int, Mask};
use texel::Kind;

use super::block_cache::Place;
use super::view::{Level, View};
use super::{Words, block_cache, s3tc};

/// The texel at each position: x, y and slice, which must lie within the level in every lane.
pub(super) fn read<'a>(
    view: &View<'a>,
    level: &Level<'a>,
    positions: &[[Int<'a>; 3]],
    mask: Mask<'a>,
) -> Vec<Words<'a>> {
    let (format, info) = (view.state.format, view.state.format.info());
    let locate = |&[x, y, slice]: &[Int<'a>; 3]| {
        let [(column, across), (row, down)] = [divide(x, info.block[0]), divide(y, info.block[1])];
        let slice_offset = level.offset + slice * level.pitch[1];
        let offset = slice_offset + row * level.pitch[0] + (column << info.bytes.ilog2());
        Place { slice_offset, row, column, offset, texel: times(down, info.block[0]) + across }
    };
    let places: Vec<_> = positions.iter().map(locate).collect();
    match info.kind {
        Kind::Compressed(scheme) if s3tc::decodes(scheme) => places
            .iter()
            .map(|place| s3tc::read(scheme, info, view.base(), place.offset, place.texel))
            .collect(),
        _ => block_cache::read(format, view.base(), &places, mask),
    }
}

fn times(value: Int, factor: u32) -> Int {
    if factor.is_power_of_two() { value << factor.ilog2() } else { value * factor }
}

/// The quotient and remainder of a coordinate by a side of a block.
fn divide(coordinate: Int, side: u32) -> (Int, Int) {
    if side.is_power_of_two() {
        return (coordinate >> side.ilog2(), coordinate & (side - 1));
    }
    // The reciprocal is less than 2^-32 too large, which no coordinate below 2^28 turns into 1 / side.
    let quotient = coordinate.mul_high_unsigned(u32::MAX / side + 1);
    (quotient, coordinate - quotient * side)
}
