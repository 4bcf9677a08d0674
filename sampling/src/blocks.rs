//! Reads texels by their positions, where they do not lie in rows: in compressed images, which hold nothing but
//! their blocks, and in paged ones.
//!
//! Texels come as words of [`texel::Format::decoded`], so filters need not know where they are from.

use jit::{Int, LANES, Mask};
use texel::Kind;

use super::block_cache::Place;
use super::paged::Paged;
use super::view::{Level, View};
use super::{Words, block_cache, s3tc};

/// The texel at each position: x, y and slice, which must lie within the level in every lane.
pub(super) fn read<'a>(
    view: &View<'a>,
    level: &Level<'a>,
    positions: &[[Int<'a>; 3]],
    mask: Mask<'a>,
) -> Vec<Words<'a>> {
    let (b, width) = (view.builder(), mask.width());
    let (format, info) = (view.state.format, view.state.format.info());
    let paged = |position| Paged::new(view, level, position, None, width);
    let Kind::Compressed(scheme) = info.kind else {
        return positions.iter().map(|&position| paged(position).read(view)).collect();
    };
    let locate = |&[x, y, slice]: &[Int<'a>; 3]| {
        let [(column, across), (row, down)] = [divide(x, info.block[0]), divide(y, info.block[1])];
        let slice_offset = level.offset + slice * level.pitch[1];
        let offset = slice_offset + row * level.pitch[0] + (column << info.bytes.ilog2());
        Place { slice_offset, row, column, offset, texel: times(down, info.block[0]) + across }
    };
    let (mut base, mut places): (_, Vec<_>) = (view.base(), positions.iter().map(locate).collect());
    if view.state.paged {
        let in_blocks =
            places.iter().zip(positions).map(|(place, [.., slice])| [place.column, place.row, *slice]);
        let blocks: Vec<_> = in_blocks.map(paged).collect();
        if view.residency {
            return blocks.iter().map(|block| block.read(view)).collect();
        }
        // The decoders take their blocks from copies.
        let pitch = LANES * width * info.bytes as usize;
        base = b.stack_slot(pitch * places.len());
        for (index, (place, block)) in places.iter_mut().zip(blocks).enumerate() {
            block.copy_to(base + index * pitch);
            place.offset = b.lane_indices(width) * info.bytes + (index * pitch) as u32;
        }
    }
    match s3tc::decodes(scheme) {
        true => {
            places.iter().map(|place| s3tc::read(scheme, info, base, place.offset, place.texel)).collect()
        }
        false => block_cache::read(format, base, &places, mask),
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
