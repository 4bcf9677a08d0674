//! Resolves the samples of a tile.

use jit::{Int, LANES, Type};
use shader::{Engine, Error, Kernel, transfer};
use texel::Format;

use crate::commands::ResolveMode;
use crate::tile::layout::{BLOCK_PIXELS, BLOCKS, plane_words};

/// The kernel takes an attachment's planes, and planes of one sample to write.
pub fn compile_resolve(
    engine: &Engine,
    format: Format,
    samples: usize,
    mode: ResolveMode,
) -> Result<Kernel, Error> {
    const BLOCK_BYTES: usize = 4 * BLOCK_PIXELS;
    let name = format!("resolve tile {format:?}");
    engine.shared.compile(engine, (&name, (samples, mode)), &[Type::I64, Type::I64], None, |b| {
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
