//! Shares the rows of a transfer among the workers, and writes rows in lane code.

use jit::{Int, LANES, Ptr, Scalar};
use runtime::Pool;

use crate::{Words, scatter_texels, store_texels};

/// Waking a worker costs about as much as moving this many bytes.
pub(super) const CHUNK_BYTES: usize = 128 << 10;

/// Calls `job` with each row and slice of `extent`. `cost` is the work of a row, in bytes moved.
pub(super) fn for_each_row(pool: &Pool, extent: [u32; 3], cost: usize, job: &(dyn Fn(u32, u32) + Sync)) {
    let [width, height, slices] = extent.map(|size| size as usize);
    let rows = if width == 0 { 0 } else { height * slices };
    let chunks = (rows * cost / CHUNK_BYTES).max(1).min(rows);
    pool.for_each(chunks, |chunk| {
        for row in chunk * rows / chunks..(chunk + 1) * rows / chunks {
            job((row % height) as u32, (row / height) as u32);
        }
    });
}

/// Writes `width` texels of `bytes` bytes each. `texels` makes the eight that start at a column.
pub(super) fn write_row<'a>(
    row: Ptr<'a>,
    width: Scalar<'a>,
    bytes: usize,
    texels: impl FnOnce(Scalar<'a>) -> Words<'a>,
) {
    let b = row.builder();
    b.for_range(0, width, LANES, |x, _| {
        let (words, start, remaining) = (texels(x), row.index(x, bytes), width - x);
        b.begin_if(remaining.uge(LANES));
        store_texels(start, &words, bytes);
        b.begin_else_unlikely();
        let lanes: Int = b.lane_indices(1);
        scatter_texels(start, lanes * bytes as u32, &words, lanes.lt(remaining), bytes);
        b.end_if();
    });
}
