//! Fills memory with one value.

use std::{ptr, slice};

use runtime::{Compiler, Error, Host, Kernel, Pool};
use texel::{Format, Surface};

use super::Region;
use super::rows::{CHUNK_BYTES, for_each_row};
use crate::encode;

/// Holds a whole number of texels of every size.
type Pattern = [u8; 96];

fn repeat(texel: &[u8]) -> Pattern {
    let mut pattern = [0; _];
    pattern.chunks_exact_mut(texel.len()).for_each(|place| place.copy_from_slice(texel));
    pattern
}

fn fill(memory: &mut [u8], pattern: Pattern) {
    let (whole, rest) = memory.as_chunks_mut();
    whole.fill(pattern);
    rest.copy_from_slice(&pattern[..rest.len()]);
}

/// # Safety
/// See the [module](super).
pub unsafe fn fill_words(pool: &Pool, destination: *mut u8, bytes: usize, word: u32) {
    let (destination, pattern) = (destination.expose_provenance(), repeat(&word.to_le_bytes()));
    pool.for_each(bytes.div_ceil(2 * CHUNK_BYTES), |chunk| {
        let start = chunk * 2 * CHUNK_BYTES;
        let first = ptr::with_exposed_provenance_mut(destination + start);
        // SAFETY: the chunk lies within the range, and is this call's alone.
        fill(unsafe { slice::from_raw_parts_mut(first, (bytes - start).min(2 * CHUNK_BYTES)) }, pattern);
    });
}

/// `(channels, words)`.
type PackKernel = Kernel<fn(*const [u32; 4], *mut [u32; 4])>;

/// The words of a texel, from the bits of a `VkClearColorValue`. Depth and stencil come first.
pub fn pack_texel(compiler: &Compiler, format: Format, value: [u32; 4]) -> Result<[u32; 4], Error> {
    let mut words = [0; 4];
    if value == words {
        return Ok(words);
    }
    let kernel: PackKernel = compiler.shared_kernel(("pack", format), |b| {
        let channels = [0, 4, 8, 12].map(|offset| (b.argument(0).as_ptr() + offset).load_splat());
        for (index, word) in encode(b, format, channels).into_iter().take(4).enumerate() {
            (b.argument(1).as_ptr() + 4 * index).store_low(word, 4);
        }
    })?;
    let _mode = jit::FloatMode::standard();
    // SAFETY: the kernel reads four words and writes at most four.
    unsafe { kernel.call(&value, &mut words) };
    Ok(words)
}

/// Sets every sample in `region` to `value`, which is as for [`pack_texel`].
///
/// # Safety
/// See the [module](super).
pub unsafe fn clear(host: &Host, surface: &Surface, region: Region, value: [u32; 4]) -> Result<(), Error> {
    let Region { origin, extent } = region.within(surface);
    let texel_bytes = surface.format.bytes() as usize;
    // A clear value has no room for a third and a fourth channel of 64 bits.
    let texel = [pack_texel(&host.compiler, surface.format, value)?, [0; 4]];
    let pattern = repeat(&bytemuck::bytes_of(&texel)[..texel_bytes]);
    let bytes = extent[0] as usize * texel_bytes;
    for_each_row(&host.pool, extent, bytes * surface.samples as usize / 2, &|y, z| {
        for sample in 0..surface.samples {
            // SAFETY: the row was cut to the surface, and is this call's alone.
            unsafe {
                surface.for_each_run(
                    [origin[0], origin[1] + y, origin[2] + z, sample],
                    bytes,
                    |place, part| {
                        place
                            .into_iter()
                            .for_each(|first| fill(slice::from_raw_parts_mut(first, part.len()), pattern));
                    },
                );
            }
        }
    });
    Ok(())
}
