//! ASTC in its "LDR Profile", where HDR colours give the error colour as illegal blocks do.

mod endpoints;
mod header;
mod partition;
mod sequence;

use super::HALF_ONE;
use super::gradient::{Gradient, ONES, channel};
use header::{Block, Header};
use partition::Pattern;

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
        let color = block.void_extent_color().unwrap_or(ERROR_COLOR);
        return (0..(width * height) as usize).for_each(|index| write(index, color));
    };
    let gradients = gradients(block, &header);
    let weights = Weights::new(block, &header, footprint);
    let pattern =
        (header.partitions > 1).then(|| Pattern::new(block.bits(13, 10), header.partitions, footprint));
    for y in 0..height {
        for x in 0..width {
            let partition = pattern.as_ref().map_or(0, |pattern| pattern.partition(x, y));
            write((y * width + x) as usize, expand(gradients[partition].at(weights.at(x, y))));
        }
    }
}

/// Of each partition.
fn gradients(block: Block, header: &Header) -> [Gradient; 4] {
    // Each partition looks at eight values, whether or not it has as many.
    let mut values = [0; header::MAX_COLOR_VALUES + 8];
    header.color_range.read_colors(block.0 >> header.color_start, &mut values[..header.color_values]);
    let (mut gradients, mut first) = ([Gradient::default(); 4], 0);
    for (gradient, &mode) in gradients.iter_mut().zip(&header.modes[..header.partitions as usize]) {
        let ends = endpoints::ldr(mode, std::array::from_fn(|index| values[first + index].into()));
        let ends = ends.unwrap_or([ERROR_COLOR & (255 * ONES); 2]);
        *gradient = Gradient::new(ends, header.second_plane.map_or(0, channel));
        first += endpoints::value_count(mode);
    }
    gradients
}

/// The stored weights of a block, and their "Weight Infill".
struct Weights {
    /// Those of both planes, in the two halves of a word. A row and a weight of padding follow.
    grid: [u32; header::MAX_WEIGHTS + 13],
    pitch: usize,
    /// From one texel to the next, across and down, in 1024ths of the grid's spacing.
    steps: [u32; 2],
}

impl Weights {
    fn new(block: Block, header: &Header, footprint: [u32; 2]) -> Weights {
        let header::Grid { size, range, planes } = header.grid;
        let stored = &mut [0; header::MAX_WEIGHTS][..header.grid.count()];
        range.read_weights(block.0.reverse_bits(), stored);
        let mut grid = [0; _];
        for (both, planes) in grid.iter_mut().zip(stored.chunks(planes as usize)) {
            *both = u32::from(planes[0]) | u32::from(planes[planes.len() - 1]) << 16;
        }
        let step = |axis: usize| (1024 + footprint[axis] / 2) / (footprint[axis] - 1) * (size[axis] - 1);
        Weights { grid, pitch: size[0] as usize, steps: [step(0), step(1)] }
    }

    #[inline(always)]
    fn at(&self, x: u32, y: u32) -> [u32; 2] {
        let (s, t) = ((x * self.steps[0] + 32) >> 6, (y * self.steps[1] + 32) >> 6);
        let (first, across, down) = ((s >> 4) as usize + (t >> 4) as usize * self.pitch, s & 15, t & 15);
        let diagonal = (across * down + 8) >> 4;
        let sum = self.grid[first] * (16 + diagonal - across - down)
            + self.grid[first + 1] * (across - diagonal)
            + self.grid[first + self.pitch] * (down - diagonal)
            + self.grid[first + self.pitch + 1] * diagonal
            + 0x0008_0008;
        [sum >> 4 & 127, sum >> 20]
    }
}
