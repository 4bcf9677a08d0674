//! Sorts references along a Morton curve, after which a run is split with no pass over it (Lauterbach et al., "Fast BVH
//! construction on GPUs", 2009).

use runtime::Pool;

use super::bounds::{Bounds, Reference};
use super::parallel;
use super::quad::Quad;

const CHUNK: usize = 4096;
/// Of each coordinate, and of each digit of the sort.
const BITS: usize = 10;
const CELLS: usize = 1 << BITS;

/// A code, and the index of its reference.
pub type Key = [u32; 2];

/// Each number with two zeros before each of its bits.
static SPREAD: [u32; CELLS] = {
    let (mut table, mut number) = ([0; CELLS], 1);
    while number < CELLS {
        table[number] = table[number / 2] << 3 | number as u32 & 1;
        number += 1;
    }
    table
};

/// Fills `sorted` and `codes`. `keys` is room for two of each reference.
pub fn sort(
    pool: &Pool,
    references: &[Reference],
    centres: Bounds,
    keys: &mut [Key],
    sorted: &mut [Reference],
    codes: &mut [u32],
) {
    // The cells are cubes, so a flat mesh is not cut into layers.
    let scale = Quad::point([(CELLS as f32 - 0.5) / centres.longest_side().max(1e-30); 3]);
    let (mut from, mut to) = keys[..2 * references.len()].split_at_mut(references.len());
    parallel::map(
        pool,
        from.chunks_mut(CHUNK).zip(references.chunks(CHUNK)).enumerate(),
        |(chunk, (keys, references))| {
            for (index, (key, reference)) in ((chunk * CHUNK) as u32..).zip(keys.iter_mut().zip(references)) {
                let cell = ((reference.centre() - centres.low) * scale).truncate();
                let spread = |axis: usize| SPREAD[cell[axis] as usize % CELLS] << axis;
                *key = [spread(0) | spread(1) | spread(2), index];
            }
        },
    );

    let digit = |key: &Key, place: usize| (key[0] as usize >> (BITS * place)) % CELLS;
    let mut counts = [[0u32; CELLS]; 3];
    for key in &*from {
        (0..3).for_each(|place| counts[place][digit(key, place)] += 1);
    }
    for (place, next) in counts.iter_mut().enumerate() {
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for key in &*from {
            let next = &mut next[digit(key, place)];
            to[*next as usize] = *key;
            *next += 1;
        }
        (from, to) = (to, from);
    }

    parallel::map(
        pool,
        from.chunks(CHUNK).zip(sorted.chunks_mut(CHUNK).zip(codes.chunks_mut(CHUNK))),
        |(keys, (sorted, codes))| {
            for (&[own, index], (reference, code)) in keys.iter().zip(sorted.iter_mut().zip(codes)) {
                (*reference, *code) = (references[index as usize], own);
            }
        },
    );
}

/// Where the curve crosses its coarsest plane, unless the codes are all alike.
#[inline]
pub fn middle<const LEAF: usize>(codes: &[u32]) -> Option<usize> {
    // What two leaves can hold gets no more.
    let first = if codes.len() <= 2 * LEAF { codes.len() - LEAF - 1 } else { 0 };
    let window = &codes[first..codes.len() - first];
    let last = window[window.len() - 1];
    match (window[0] ^ last).checked_ilog2() {
        Some(bit) => Some(first + window.partition_point(|code| (code ^ last) >> bit != 0)),
        None => (codes[0] != codes[codes.len() - 1]).then_some(codes.len() / 2),
    }
}
