//! How vertices form primitives ("Primitive Topologies"), and which way those face.

use crate::api::{ProvokingVertex, Rasterization, Topology};

/// How a draw's vertices form primitives.
#[derive(Clone, Copy, Debug)]
pub struct Assembler {
    pub topology: Topology,
    pub provoking_vertex: ProvokingVertex,
    pub patch_size: u32,
    /// Whether adjacent vertices are kept, which only a geometry shader can see.
    pub adjacency: bool,
}

impl Assembler {
    /// The vertices of the first primitive, and how many more each further one takes.
    pub fn steps(&self) -> (u32, u32) {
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

    pub fn drops_adjacency(&self) -> bool {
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
    pub fn corners(&self, i: u32, total: u32, out: &mut Vec<u32>) {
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

/// What becomes of triangles that wind counter-clockwise, then clockwise.
#[derive(Clone, Copy, Debug)]
pub struct Faces {
    pub kept: [bool; 2],
    pub front: [bool; 2],
}

impl Faces {
    pub fn new(rasterization: &Rasterization) -> Self {
        let front = [!rasterization.front_is_clockwise, rasterization.front_is_clockwise];
        Self {
            front,
            kept: front.map(|front| !if front { rasterization.cull_front } else { rasterization.cull_back }),
        }
    }
}
