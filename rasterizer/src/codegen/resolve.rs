//! Resolves the samples of a tile.

use jit::{Int, LANES};
use runtime::{Compiler, Kernel};
use sampling::transfer;
use shader::Error;
use texel::Format;

use crate::api::ResolveMode;
use crate::layout::{BLOCK_PIXELS, BLOCKS, plane_words};

pub type ResolveFn = fn(*const u32, *mut u32);

/// The kernel takes an attachment's planes, and planes of one sample to write.
pub fn compile_resolve(
    compiler: &Compiler,
    format: Format,
    samples: usize,
    mode: ResolveMode,
) -> Result<Kernel<ResolveFn>, Error> {
    const BLOCK_BYTES: usize = 4 * BLOCK_PIXELS;
    compiler.shared_kernel(("resolve tile", (format, samples, mode)), |b| {
        b.for_range(0, BLOCKS, 1, |block, _| {
            let source = b.argument(0).as_ptr().index(block, BLOCK_BYTES * samples);
            let destination = b.argument(1).as_ptr().index(block, BLOCK_BYTES);
            let load = |sample: usize, word: usize| -> Int {
                (source + (4 * word * plane_words(samples) + sample * BLOCK_BYTES))
                    .load_wide(BLOCK_PIXELS / LANES)
            };
            let texels: Vec<_> = (0..samples)
                .map(|sample| (0..format.words()).map(|word| load(sample, word)).collect())
                .collect();
            for (word, value) in transfer::resolve_texels(b, format, mode, &texels).into_iter().enumerate() {
                (destination + 4 * word * plane_words(1)).store(value);
            }
        });
    })
}
