//! Compressed images: what their blocks decode to, and every route to their texels.

mod routes;
mod values;

use crate::harness::*;

/// The texels across and down, and the bytes, of a block.
fn block_shape(format: Format) -> ([u32; 2], usize) {
    let name = format!("{format:?}");
    let sides = name.split('_').nth(1).and_then(|word| word.split_once('X'));
    let small = ["BC1_", "BC4_", "ETC2_R8G8B8_", "ETC2_R8G8B8A1_", "EAC_R11_"];
    (
        sides.map_or([4, 4], |(across, down)| [across, down].map(|side| side.parse().unwrap())),
        if small.iter().any(|start| name.starts_with(start)) { 8 } else { 16 },
    )
}

/// An ASTC block with 4 x 4 weights of two bits, and two RGBA ends of 8 bits from bit 17 up.
fn legal_astc(bits: u128) -> u128 {
    bits >> 17 << 17 | 12 << 13 | 0x42
}

fn random_blocks(format: Format, count: usize, seed: u64) -> Vec<u128> {
    let (mut rng, is_astc) = (fastrand::Rng::with_seed(seed), format!("{format:?}").starts_with("ASTC"));
    (0..count).map(|_| rng.u128(..)).map(|bits| if is_astc { legal_astc(bits) } else { bits }).collect()
}

fn bytes(format: Format, blocks: &[u128]) -> Vec<u8> {
    let size = block_shape(format).1;
    blocks.iter().flat_map(|block| block.to_le_bytes().into_iter().take(size)).collect()
}

/// An image with the blocks one below the other, so that its texels come block after block.
fn column<'g>(gpu: &'g Gpu, format: Format, blocks: &[u128]) -> Image<'g> {
    let [across, down] = block_shape(format).0;
    gpu.image(format, across, down * blocks.len() as u32).write(&bytes(format, blocks))
}

/// The image, blitted to another format.
fn converted<'g>(gpu: &'g Gpu, image: Image, format: Format) -> Image<'g> {
    let vk::Extent3D { width, height, .. } = image.extent();
    let copy = gpu.image(format, width, height);
    crate::copies::blit(gpu, image, copy, [(0, 0), (width as i32, height as i32)], vk::Filter::NEAREST);
    copy
}
