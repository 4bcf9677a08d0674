//! From indices to primitives and their distinct vertices ("Primitive Topologies").

use std::ops::Range;

use os::memory::reserve;

use super::cull::PADDING;
use crate::commands::{Draw, IndexBuffer, IndexType};
use crate::scratch::{Fallible, capacity_bytes, reserve_total};
use crate::simd::LANES;
use crate::state::{ProvokingVertex, Topology};

/// How a draw's vertices form primitives.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub topology: Topology,
    pub provoking_vertex: ProvokingVertex,
    pub patch_size: u32,
    /// Whether adjacent vertices are kept, which only a geometry shader can see.
    pub adjacency: bool,
}

/// Some primitives of a sequence of vertices that no restart divides.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Positions in the draw.
    pub strip: Range<u32>,
    pub primitives: Range<u32>,
}

impl Shape {
    /// The vertices of the first primitive, and how many more each further one takes.
    fn steps(&self) -> (u32, u32) {
        match self.topology {
            Topology::PointList => (1, 1),
            Topology::LineList => (2, 2),
            Topology::LineStrip => (2, 1),
            Topology::TriangleList => (3, 3),
            Topology::TriangleStrip | Topology::TriangleFan => (3, 1),
            Topology::LineListWithAdjacency => (4, 4),
            Topology::LineStripWithAdjacency => (4, 1),
            Topology::TriangleListWithAdjacency => (6, 6),
            Topology::TriangleStripWithAdjacency => (6, 2),
            Topology::PatchList => (self.patch_size.max(1), self.patch_size.max(1)),
        }
    }

    #[inline]
    pub fn primitives(&self, vertices: u32) -> u32 {
        if self.topology == Topology::TriangleList {
            return vertices / 3;
        }
        let (first, step) = self.steps();
        vertices.checked_sub(first).map_or(0, |rest| rest / step + 1)
    }

    /// The vertices of each assembled primitive.
    pub fn size(&self) -> usize {
        let (first, _) = self.steps();
        (if self.drops_adjacency() { first / 2 } else { first }) as usize
    }

    pub fn is_line_strip(&self) -> bool {
        matches!(self.topology, Topology::LineStrip | Topology::LineStripWithAdjacency)
    }

    fn drops_adjacency(&self) -> bool {
        use Topology::*;
        !self.adjacency
            && matches!(
                self.topology,
                LineListWithAdjacency
                    | LineStripWithAdjacency
                    | TriangleListWithAdjacency
                    | TriangleStripWithAdjacency
            )
    }

    /// Appends the positions in a strip of `total` primitives of the vertices of primitive `i`.
    /// The provoking vertex comes first or last, as the mode says.
    fn corners(&self, i: u32, total: u32, out: &mut Vec<u32>) {
        let (odd, last) = (i % 2 == 1, self.provoking_vertex == ProvokingVertex::Last);
        let (size, step) = self.steps();
        let start = i * step;
        match self.topology {
            Topology::TriangleStrip if odd && last => out.extend([i + 1, i, i + 2]),
            Topology::TriangleStrip if odd => out.extend([i, i + 2, i + 1]),
            Topology::TriangleFan if last => out.extend([0, i + 1, i + 2]),
            Topology::TriangleFan => out.extend([i + 1, i + 2, 0]),
            Topology::TriangleStripWithAdjacency => {
                let before = if i == 0 { 1 } else { start - 2 };
                let after = start + if i + 1 == total { 5 } else { 6 };
                let all = match (odd, last) {
                    (false, _) => [start, before, start + 2, after, start + 4, start + 3],
                    (true, false) => [start, start + 3, start + 4, after, start + 2, before],
                    (true, true) => [start + 2, before, start, start + 3, start + 4, after],
                };
                out.extend(all.into_iter().step_by(if self.adjacency { 1 } else { 2 }));
            }
            Topology::TriangleListWithAdjacency if !self.adjacency => {
                out.extend([start, start + 2, start + 4])
            }
            _ if self.drops_adjacency() => out.extend([start + 1, start + 2]),
            _ => out.extend(start..start + size),
        }
    }
}

impl IndexType {
    fn bytes(self) -> usize {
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

/// Replaces `strips` with the positions between a draw's restart indices.
pub fn find_strips(draw: &Draw, restart: bool, strips: &mut Vec<Range<u32>>) -> Fallible {
    strips.clear();
    let mut start = 0;
    if let Some(buffer) = draw.indices.as_ref().filter(|_| restart) {
        let indices = Indices::new(buffer, draw.first);
        let marker = u32::MAX >> (32 - 8 * buffer.index_type.bytes());
        let stored = (indices.bytes.len() / buffer.index_type.bytes()).min(draw.count as usize) as u32;
        for position in (0..stored).filter(|&position| indices.get(position) == marker) {
            if position > start {
                reserve(strips, 2)?;
                strips.push(start..position);
            }
            start = position + 1;
        }
    }
    strips.push(start..draw.count);
    Ok(())
}

/// How many unused vertices even the smallest indexed draw may shade.
const SLACK: usize = 8;

/// Primitives whose corners number a list of distinct vertices.
#[derive(Default)]
pub struct Assembled {
    /// The `VertexIndex` of each of `count` vertices to shade. The last is repeated to fill a vector.
    pub vertices: Vec<u32>,
    pub count: usize,
    pub greatest: u32,
    /// Followed by [`PADDING`] zeros.
    pub corners: Vec<u32>,
    /// An open-addressed table of positions in `vertices`.
    seen: Vec<u32>,
}

impl Assembled {
    pub fn bytes(&self) -> usize {
        [&self.vertices, &self.corners, &self.seen].into_iter().map(capacity_bytes).sum()
    }

    /// There must be a primitive. With `exact`, no vertex is listed unless a primitive uses it.
    #[inline(always)]
    pub fn assemble(&mut self, draw: &Draw, shape: &Shape, pieces: &[Piece], exact: bool) -> Fallible {
        self.corners.clear();
        self.vertices.clear();
        let corners =
            pieces.iter().map(|piece| piece.primitives.len()).sum::<usize>() * shape.steps().0 as usize;
        reserve(&mut self.corners, corners + PADDING)?;
        reserve(&mut self.vertices, corners + SLACK + LANES)?;
        let indices = draw.indices.as_ref().map(|buffer| Indices::new(buffer, draw.first));
        for piece in pieces {
            self.append_piece(indices.as_ref(), shape, piece);
        }
        let (mut low, mut high) = (u32::MAX, 0);
        for &corner in &self.corners {
            (low, high) = (low.min(corner), high.max(corner));
        }
        let base = if indices.is_some() { draw.vertex_offset as u32 } else { draw.first };
        // Most meshes use their vertices roughly in order, and then the whole span is cheaper than a search.
        let limit = if indices.is_some() { self.corners.len() / 2 + SLACK } else { self.corners.len() };
        if !exact && ((high - low) as usize) < limit {
            self.vertices.extend((0..high - low + 1).map(|vertex| base.wrapping_add(low + vertex)));
            self.corners.iter_mut().for_each(|corner| *corner -= low);
        } else {
            self.find_distinct(base)?;
        }
        let (low, high) = (low.wrapping_add(base), high.wrapping_add(base));
        self.greatest = if low <= high { high } else { u32::MAX };
        self.count = self.vertices.len();
        self.vertices.extend([self.vertices[self.count - 1]; LANES]);
        self.corners.extend([0; PADDING]);
        Ok(())
    }

    #[inline(always)]
    fn append_piece(&mut self, indices: Option<&Indices>, shape: &Shape, piece: &Piece) {
        let (size, step) = shape.steps();
        if size == step && !shape.drops_adjacency() {
            let first = piece.strip.start;
            let positions = first + piece.primitives.start * size..first + piece.primitives.end * size;
            match indices {
                Some(indices) => indices.append(positions, &mut self.corners),
                None => self.corners.extend(positions),
            }
            return;
        }
        let (start, total) = (self.corners.len(), shape.primitives(piece.strip.len() as u32));
        for primitive in piece.primitives.clone() {
            shape.corners(primitive, total, &mut self.corners);
        }
        for corner in &mut self.corners[start..] {
            let position = piece.strip.start + *corner;
            *corner = indices.map_or(position, |indices| indices.get(position));
        }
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
