//! Copies of bytes and of texel blocks, and the decoding of compressed images.

use std::{ptr, slice};

use texel::{Aspect, Format, Image, Surface};

use super::Region;
use super::rows::{CHUNK_BYTES, for_each_row};
use crate::Engine;

/// # Safety
/// See the [module](super).
pub unsafe fn copy_bytes(engine: &Engine, source: *const u8, destination: *mut u8, bytes: usize) {
    let (source, destination) = (source.expose_provenance(), destination.expose_provenance());
    engine.pool().for_each(bytes.div_ceil(2 * CHUNK_BYTES), |chunk| {
        let start = chunk * 2 * CHUNK_BYTES;
        let (from, to) = (
            ptr::with_exposed_provenance::<u8>(source + start),
            ptr::with_exposed_provenance_mut(destination + start),
        );
        // SAFETY: the chunk lies within both ranges, and is this call's alone.
        unsafe { ptr::copy(from, to, (bytes - start).min(2 * CHUNK_BYTES)) };
    });
}

/// A surface as one whose texels are its blocks, and a position in those.
fn in_blocks(surface: &Surface, [x, y, z]: [u32; 3]) -> (Surface, [u32; 3]) {
    let [width, height] = surface.format.info().block;
    let blocks =
        Surface { width: surface.width.div_ceil(width), height: surface.height.div_ceil(height), ..*surface };
    (blocks, [x / width, y / height, z])
}

/// The blocks that a region touches.
fn region_in_blocks(surface: &Surface, region: Region) -> (Surface, Region) {
    let ([width, height, slices], block) = (region.extent, surface.format.info().block);
    let (blocks, origin) = in_blocks(surface, region.origin);
    (blocks, Region { origin, extent: [width.div_ceil(block[0]), height.div_ceil(block[1]), slices] })
}

/// Copies `region` to `origin`, with as many samples as both surfaces have. Each position counts the
/// texels of its own surface, and the blocks of the two formats have the same size in bytes.
///
/// # Safety
/// See the [module](super).
pub unsafe fn copy(
    engine: &Engine,
    source: &Surface,
    region: Region,
    destination: &Surface,
    origin: [u32; 3],
) {
    let ((source, region), (destination, to)) =
        (region_in_blocks(source, region), in_blocks(destination, origin));
    let Region { origin: from, extent } = region.within_both(&source, &destination, to);
    let bytes = extent[0] as usize * source.format.bytes().min(destination.format.bytes()) as usize;
    let samples = source.samples.min(destination.samples);
    for_each_row(engine, extent, bytes * samples as usize, &|y, z| {
        for sample in 0..samples {
            let from = source.address(from[0], from[1] + y, from[2] + z, sample);
            let to = destination.address(to[0], to[1] + y, to[2] + z, sample);
            // SAFETY: the row was cut to both surfaces, and is this call's alone.
            unsafe { ptr::copy(from, to, bytes) };
        }
    });
}

/// Brings the decoded copy of a compressed image up to date, after `region` of a level was written.
/// Does nothing to other images.
///
/// # Safety
/// See the [module](super).
pub unsafe fn refresh_decoded(engine: &Engine, image: Image<'_>, level: u32, region: Region) {
    for format in image.decoded_formats() {
        if let Some(decoded) = image.decoded_surface(format, level) {
            // SAFETY: both surfaces lie in the caller's image.
            unsafe { decode(engine, format, &image.surface(Aspect::Color, level), region, &decoded) };
        }
    }
}

unsafe fn decode(engine: &Engine, format: Format, source: &Surface, region: Region, decoded: &Surface) {
    /// Decoding a byte takes about as long as copying this many.
    const COST: usize = 64;
    let (blocks, region) = region_in_blocks(source, region);
    let Region { origin, extent } = region.within(&blocks);
    let (block, texel_bytes) = (format.info().block, decoded.format.bytes() as usize);
    let bytes = extent[0] as usize * format.bytes() as usize;
    for_each_row(engine, extent, COST * bytes, &|row, z| {
        let (row, slice) = (origin[1] + row, origin[2] + z);
        // SAFETY: the row was cut to the surface, which nothing writes.
        let blocks = unsafe { slice::from_raw_parts(blocks.address(origin[0], row, slice, 0), bytes) };
        texel::decompress_row(format, blocks, |x, y, texels| {
            let (x, y) = (origin[0] * block[0] + x, row * block[1] + y);
            if y < decoded.height {
                let bytes = texels.len().min((decoded.width - x) as usize * texel_bytes);
                // SAFETY: the texels were cut to the surface, and no other row of blocks covers them.
                unsafe { ptr::copy_nonoverlapping(texels.as_ptr(), decoded.address(x, y, slice, 0), bytes) };
            }
        });
    });
}
