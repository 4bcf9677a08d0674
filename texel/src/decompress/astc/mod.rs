//! ASTC in its "HDR Profile". Outside the HDR operation mode, HDR colours give the error colour as illegal blocks do.

mod endpoints;
mod hdr_endpoints;
mod header;
mod partition;
mod sequence;
mod weights;

use super::HALF_ONE;
use super::gradient::{Gradient, ONES, channel};
use header::{Block, Header};
use partition::Pattern;
use weights::Weights;

const MAX_SIDE: usize = 12;
/// The columns of a block that are worked on at once, which every host can do in one vector.
const STRIP: usize = 8;

/// Opaque magenta.
const ERROR_COLOR: u64 = !channel(1);

/// The decode mode `decode_float16`, which is Vulkan's.
pub(super) fn float16(block: u128, footprint: [u32; 2], texels: &mut [u64]) {
    // The ends are expanded to 257 times themselves, and (257 × sum + 32) / 64 = 4 × sum + (sum + 32) / 64.
    let expand = |sum: u64| 4 * sum + ((sum + 32 * ONES) >> 6 & (255 * ONES));
    decode(Block(block), footprint, expand, |index, color| texels[index] = color);
    for value in bytemuck::cast_slice_mut::<_, u16>(texels) {
        *value = to_half(*value);
    }
}

/// The sRGB operation mode, which keeps the top 8 bits of each channel.
pub(super) fn srgb(block: u128, footprint: [u32; 2], texels: &mut [u32]) {
    // The ends are expanded to 256 times themselves plus 128.
    let expand = |sum: u64| 4 * sum + 128 * ONES;
    decode(Block(block), footprint, expand, |index, color| {
        let [_, r, _, g, _, b, _, a] = color.to_le_bytes();
        texels[index] = u32::from_le_bytes([r, g, b, a]);
    });
}

/// The HDR operation mode, with `decode_float16`.
pub(super) fn hdr(block: u128, footprint: [u32; 2], texels: &mut [u64]) {
    let Some(header) = Header::new(Block(block), footprint) else {
        return match Block(block).void_extent_color(true) {
            Some(halves) => texels.fill(halves),
            None => float16(block, footprint, texels),
        };
    };
    // The ends in 16 bits, and how many of the channels are logarithmic.
    let ends = |mode, values| match (endpoints::ldr(mode, values), hdr_endpoints::hdr(mode, values)) {
        (Some(ends), _) => (ends.map(|end| bytemuck::cast::<_, [u16; 4]>(257 * end).map(i32::from)), 0),
        (_, ends) => {
            let alpha = if mode == 14 { 257 } else { 16 };
            (
                ends.unwrap_or_default().map(|[r, g, b, a]| [16 * r, 16 * g, 16 * b, alpha * a]),
                4 - usize::from(mode == 14),
            )
        }
    };
    let partitions = of_partitions(Block(block), &header, ends);
    for_each_texel(Block(block), &header, footprint, |index, partition, weights| {
        let ([from, to], logarithmic) = partitions[partition];
        let halves: [u16; 4] = std::array::from_fn(|channel| {
            let weight = weights[usize::from(header.second_plane == Some(channel as u32))] as i32;
            let value = ((from[channel] * (64 - weight) + to[channel] * weight + 32) / 64) as u16;
            if channel < logarithmic { logarithm_to_half(value) } else { to_half(value) }
        });
        texels[index] = bytemuck::cast(halves);
    });
}

/// "HDR endpoint modes" under "Weight Application": three straight pieces stand for the curve within an octave.
fn logarithm_to_half(value: u16) -> u16 {
    const LARGEST_FINITE: u16 = 0x7bff;
    let mantissa = match value & 0x7ff {
        low @ 0..512 => 3 * low,
        middle @ 512..1536 => 4 * middle - 512,
        high => 5 * high - 2048,
    };
    (value >> 11 << 10 | mantissa >> 3).min(LARGEST_FINITE)
}

/// `value / 65536` rounded toward zero, except that the largest value is one.
fn to_half(value: u16) -> u16 {
    let normal = (f32::from(value).to_bits() >> 13).wrapping_sub((127 + 16 - 15) << 10) as u16;
    match value {
        0..4 => value << 8,
        u16::MAX => HALF_ONE,
        _ => normal,
    }
}

/// "Decode Procedure", as far as 16 bits a channel. `expand` makes those from a value of a [`Gradient`].
fn decode(block: Block, footprint: [u32; 2], expand: impl Fn(u64) -> u64, mut write: impl FnMut(usize, u64)) {
    let [width, height] = footprint;
    let Some(header) = Header::new(block, footprint) else {
        let color = block.void_extent_color(false).unwrap_or(ERROR_COLOR);
        return (0..(width * height) as usize).for_each(|index| write(index, color));
    };
    let gradients = of_partitions(block, &header, |mode, values| {
        let ends = endpoints::ldr(mode, values).unwrap_or([ERROR_COLOR & (255 * ONES); 2]);
        Gradient::new(ends, header.second_plane.map_or(0, channel))
    });
    for_each_texel(block, &header, footprint, |index, partition, weights| {
        write(index, expand(gradients[partition].at(weights)));
    });
}

/// Gives `visit` each texel's number, its partition and its weight in each plane.
#[inline(always)]
fn for_each_texel(
    block: Block,
    header: &Header,
    footprint: [u32; 2],
    mut visit: impl FnMut(usize, usize, [u32; 2]),
) {
    let [width, height] = footprint;
    let weights = Weights::new(block, header.grid, footprint);
    let pattern = Pattern::new(block.bits(13, 10), header.partitions, footprint);
    let mut planes = [[[0; STRIP]; MAX_SIDE]; 2];
    for left in (0..width).step_by(STRIP) {
        let columns = std::array::from_fn(|column| (left + column as u32).min(width - 1) as u16);
        for (plane, rows) in planes.iter_mut().enumerate().take(header.grid.planes as usize) {
            weights.infill(plane, columns, &mut rows[..height as usize]);
        }
        for (y, (first, second)) in planes[0].iter().zip(&planes[1]).enumerate().take(height as usize) {
            let partitions = pattern.partitions(columns, y as u16);
            for x in 0..STRIP.min((width - left) as usize) {
                let index = y * width as usize + left as usize + x;
                visit(index, usize::from(partitions[x] & 3), [first[x].into(), second[x].into()]);
            }
        }
    }
}

/// What `interpret` makes of the colour endpoint mode and the values of each partition.
fn of_partitions<T: Copy + Default>(
    block: Block,
    header: &Header,
    interpret: impl Fn(u32, [i32; 8]) -> T,
) -> [T; 4] {
    // Each partition looks at eight values, whether or not it has as many.
    let mut values = [0; header::MAX_COLOR_VALUES + 8];
    header.color_range.read_colors(block.0 >> header.color_start, &mut values[..header.color_values]);
    let (mut partitions, mut first) = ([T::default(); 4], 0);
    for (partition, &mode) in partitions.iter_mut().zip(&header.modes[..header.partitions as usize]) {
        *partition = interpret(mode, std::array::from_fn(|index| values[first + index].into()));
        first += endpoints::value_count(mode);
    }
    partitions
}
