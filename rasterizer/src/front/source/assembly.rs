//! From indices to primitives and their distinct vertices.

use std::ops::Range;

use os::memory::reserve;

use crate::api::{Draw, IndexBuffer, IndexType};
use crate::batch::StripRange;
use crate::layout::{PADDING, VERTEX_PADDING};
use crate::pipeline::{Assembler, Pipeline};
use crate::scratch::{Fallible, capacity_bytes, reserve_total};

impl IndexType {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
            Self::U32 => 4,
        }
    }
}

/// The indices of a draw. Those past the end of the buffer are zero.
struct Indices<'a> {
    bytes: &'a [u8],
    index_type: IndexType,
}

impl<'a> Indices<'a> {
    #[inline(always)]
    fn new(buffer: &'a IndexBuffer, first: u32) -> Self {
        let bytes =
            buffer.memory.bytes().get(first as usize * buffer.index_type.bytes()..).unwrap_or_default();
        Self { bytes, index_type: buffer.index_type }
    }

    #[inline(always)]
    fn get(&self, position: u32) -> u32 {
        let position = position as usize;
        match self.index_type {
            IndexType::U8 => self.bytes.get(position).map_or(0, |&index| index.into()),
            IndexType::U16 => {
                self.bytes.as_chunks().0.get(position).map_or(0, |&index| u16::from_le_bytes(index).into())
            }
            IndexType::U32 => {
                self.bytes.as_chunks().0.get(position).map_or(0, |&index| u32::from_le_bytes(index))
            }
        }
    }

    #[inline(always)]
    fn append(&self, positions: Range<u32>, out: &mut Vec<u32>) {
        let start = out.len();
        out.resize(start + positions.len(), 0);
        let bytes = self.bytes.get(positions.start as usize * self.index_type.bytes()..).unwrap_or_default();
        let out = out[start..].iter_mut();
        match self.index_type {
            IndexType::U8 => out.zip(bytes).for_each(|(out, &index)| *out = index.into()),
            IndexType::U16 => {
                out.zip(bytes.as_chunks().0).for_each(|(out, &index)| *out = u16::from_le_bytes(index).into())
            }
            IndexType::U32 => {
                out.zip(bytes.as_chunks().0).for_each(|(out, &index)| *out = u32::from_le_bytes(index))
            }
        }
    }
}

/// How many unused vertices even the smallest indexed draw may shade.
const SLACK: usize = 8;
/// Marking the vertices of a span beats hashing them, unless it has this many for each corner.
const SPARSEST: usize = 16;

/// Primitives whose corners number a list of distinct vertices.
#[derive(Default)]
pub struct Assembled {
    /// The `VertexIndex` of each of `count` vertices to shade. The last is repeated [`VERTEX_PADDING`] times.
    pub vertices: Vec<u32>,
    pub count: usize,
    pub greatest: u32,
    /// Followed by [`PADDING`] zeros.
    pub corners: Vec<u32>,
    /// Positions in `vertices`: an open-addressed table, or one for each vertex of a span.
    seen: Vec<u32>,
    /// A byte for each vertex of a span.
    marks: Vec<[u8; 8]>,
}

impl Assembled {
    pub fn bytes(&self) -> usize {
        [&self.vertices, &self.corners, &self.seen].into_iter().map(capacity_bytes).sum::<usize>()
            + capacity_bytes(&self.marks)
    }

    /// There must be a primitive.
    #[inline(always)]
    pub fn assemble(&mut self, draw: &Draw, pipeline: &Pipeline, strip_ranges: &[StripRange]) -> Fallible {
        let (assembler, exact) = (&pipeline.assembler, pipeline.exact_vertices);
        self.corners.clear();
        self.vertices.clear();
        let corners = strip_ranges.iter().map(|strip_range| strip_range.primitives.len()).sum::<usize>()
            * assembler.steps().0 as usize;
        reserve(&mut self.corners, corners + PADDING)?;
        reserve(&mut self.vertices, corners + SLACK + VERTEX_PADDING)?;
        let indices = draw.indices.as_ref().map(|buffer| Indices::new(buffer, draw.first));
        for strip_range in strip_ranges {
            self.append_range(indices.as_ref(), assembler, strip_range);
        }
        let (mut low, mut high) = (u32::MAX, 0);
        for &corner in &self.corners {
            (low, high) = (low.min(corner), high.max(corner));
        }
        let base = if indices.is_some() { draw.vertex_offset as u32 } else { draw.first };
        // Most meshes use their vertices roughly in order, and then the whole span is cheaper than a search.
        let limit = if indices.is_some() { self.corners.len() / 2 + SLACK } else { self.corners.len() };
        if !exact && ((high - low) as usize) < limit && (indices.is_none() || pipeline.shades_gaps) {
            self.vertices.extend((0..high - low + 1).map(|vertex| base.wrapping_add(low + vertex)));
            self.corners.iter_mut().for_each(|corner| *corner -= low);
        } else if !exact && ((high - low) as usize) < SPARSEST * self.corners.len() {
            self.find_used(base, low, (high - low) as usize + 1)?;
        } else {
            self.find_distinct(base)?;
        }
        let (low, high) = (low.wrapping_add(base), high.wrapping_add(base));
        self.greatest = if low <= high { high } else { u32::MAX };
        self.count = self.vertices.len();
        self.vertices.extend([self.vertices[self.count - 1]; VERTEX_PADDING]);
        self.corners.extend([0; PADDING]);
        Ok(())
    }

    #[inline(always)]
    fn append_range(&mut self, indices: Option<&Indices>, assembler: &Assembler, strip_range: &StripRange) {
        let (size, step) = assembler.steps();
        if size == step && !assembler.drops_adjacency() {
            let first = strip_range.strip.start;
            let positions =
                first + strip_range.primitives.start * size..first + strip_range.primitives.end * size;
            match indices {
                Some(indices) => indices.append(positions, &mut self.corners),
                None => self.corners.extend(positions),
            }
            return;
        }
        let (start, total) = (self.corners.len(), assembler.primitives(strip_range.strip.len() as u32));
        for primitive in strip_range.primitives.clone() {
            assembler.corners(primitive, total, &mut self.corners);
        }
        for corner in &mut self.corners[start..] {
            let position = strip_range.strip.start + *corner;
            *corner = indices.map_or(position, |indices| indices.get(position));
        }
    }

    /// Lists the vertices in ascending order. No step waits for the one before, as it does in a hash table.
    fn find_used(&mut self, base: u32, low: u32, span: usize) -> Fallible {
        self.marks.clear();
        reserve_total(&mut self.marks, span.div_ceil(8))?;
        self.marks.resize(span.div_ceil(8), [0; 8]);
        reserve_total(&mut self.seen, span)?;
        self.seen.resize(self.seen.len().max(span), 0);
        let (marks, seen) = (self.marks.as_flattened_mut(), &mut self.seen[..]);
        for_each_unrolled(&mut self.corners, |corner| marks[(*corner - low) as usize] = 1);
        for (index, &marks) in self.marks.iter().enumerate() {
            let mut marks = u64::from_le_bytes(marks);
            while marks != 0 {
                let offset = 8 * index + marks.trailing_zeros() as usize / 8;
                marks &= marks - 1;
                seen[offset] = self.vertices.len() as u32;
                self.vertices.push(base.wrapping_add(low + offset as u32));
            }
        }
        for_each_unrolled(&mut self.corners, |corner| *corner = seen[(*corner - low) as usize]);
        Ok(())
    }

    fn find_distinct(&mut self, base: u32) -> Fallible {
        const EMPTY: u32 = u32::MAX;
        let size = (2 * self.corners.len()).next_power_of_two().max(2);
        self.seen.clear();
        reserve_total(&mut self.seen, size)?;
        self.seen.resize(size, EMPTY);
        for corner in &mut self.corners {
            let vertex = corner.wrapping_add(base);
            let mut place = (vertex.wrapping_mul(0x9e37_79b1) >> (32 - size.ilog2())) as usize;
            while self.vertices.get(self.seen[place] as usize).is_some_and(|&other| other != vertex) {
                place = (place + 1) & (size - 1);
            }
            if self.seen[place] == EMPTY {
                self.seen[place] = self.vertices.len() as u32;
                self.vertices.push(vertex);
            }
            *corner = self.seen[place];
        }
        Ok(())
    }
}

/// The compiler does not unroll a loop with a bounds check, which then spends half its time on counting.
#[inline(always)]
fn for_each_unrolled(items: &mut [u32], mut work: impl FnMut(&mut u32)) {
    let (fours, rest) = items.as_chunks_mut::<4>();
    fours.iter_mut().for_each(|four| four.iter_mut().for_each(&mut work));
    rest.iter_mut().for_each(work);
}
