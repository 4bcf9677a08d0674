//! Reads where all primitives lie.

use os::memory::{OutOfMemory, reserve};
use runtime::Pool;

use super::bounds::{Extent, Id, Reference};
use super::leaves::{Input, Leaf};
use super::parallel;

const CHUNK: usize = 2048;

/// `room` has a place for each primitive. Those that go in the tree end up at its front, and this gives their number.
pub fn gather<const N: usize, L: Leaf<N>>(
    pool: &Pool,
    input: &Input,
    room: &mut [Reference],
) -> Result<(usize, Extent), OutOfMemory> {
    let mut starts = Vec::new();
    reserve(&mut starts, input.geometries.len())?;
    starts.extend(
        input
            .geometries
            .iter()
            .scan(0, |next, geometry| Some(std::mem::replace(next, *next + geometry.range.count as usize))),
    );

    let chunks = parallel::map(pool, room.chunks_mut(CHUNK).enumerate(), |(index, chunk)| {
        let (first, mut kept) = (index * CHUNK, 0);
        let (end, earliest) = (first + chunk.len(), starts.partition_point(|&start| start <= first) - 1);
        for (number, &start) in
            starts.iter().enumerate().skip(earliest).take_while(|&(_, &start)| start < end)
        {
            let geometry = &input.geometries[number];
            for primitive in
                first.saturating_sub(start) as u32..geometry.range.count.min((end - start) as u32)
            {
                if let Some(bounds) = L::place(input, geometry, primitive) {
                    chunk[kept] = Reference::new(bounds, Id { geometry: number as u32, primitive });
                    kept += 1;
                }
            }
        }
        (kept, Extent::of(&chunk[..kept]))
    });

    let (mut count, mut extent) = (0, Extent::EMPTY);
    for (first, (kept, own)) in (0..).step_by(CHUNK).zip(chunks) {
        if first != count {
            room.copy_within(first..first + kept, count);
        }
        (count, extent) = (count + kept, extent.union(own));
    }
    Ok((count, extent))
}
