//! The tessellator, and the memory that carries a patch from its control shader to its evaluation shader.

mod levels;
mod pattern;
#[cfg(test)]
mod tests;

pub use levels::MAX_TESSELLATION_LEVEL;
pub use pattern::Pattern;
use shader::{Declarations, Domain, Error, Port, Spacing, slot};

use crate::layout::{SlotOffsets, VertexLayout};
use crate::simd::LANES;
use levels::Levels;

/// The most vertices in a patch.
pub const MAX_PATCH_SIZE: u32 = 32;

/// How patches are divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub domain: Domain,
    pub spacing: Spacing,
    pub points: bool,
}

impl Mode {
    /// The vertices of each primitive that it makes.
    pub fn primitive_size(self) -> usize {
        match self.domain {
            _ if self.points => 1,
            Domain::Isolines => 2,
            Domain::Triangles | Domain::Quads => 3,
        }
    }
}

/// What the two tessellation stages declare between them.
pub struct Tessellator {
    pub mode: Mode,
    pub clockwise: bool,
    pub patch: PatchLayout,
    /// What evaluation code is told of that layout.
    pub offsets: [SlotOffsets; 2],
}

impl Tessellator {
    pub fn new(control: &Declarations, evaluation: &Declarations) -> Result<Self, Error> {
        let missing = |mode| Error::Invalid(format!("neither tessellation shader declares {mode}"));
        let domain = evaluation.domain.or(control.domain).ok_or_else(|| missing("a domain"))?;
        let size = control.output_vertices.or(evaluation.output_vertices);
        let size = size.ok_or_else(|| missing("OutputVertices"))?;
        if !(1..=MAX_PATCH_SIZE).contains(&size) {
            return Err(Error::Limit(format!(
                "a patch of {size} vertices, where 1 to {MAX_PATCH_SIZE} are allowed"
            )));
        }
        let ports = [Port::PatchOutput, Port::VertexOutput];
        let [per_patch, per_vertex] = ports.map(|port| VertexLayout::new(control.ports[port as usize]));
        let patch = PatchLayout { size, per_patch, per_vertex };
        Ok(Self {
            mode: Mode {
                domain,
                spacing: evaluation.spacing.or(control.spacing).unwrap_or(Spacing::Equal),
                points: control.point_mode || evaluation.point_mode,
            },
            clockwise: evaluation.clockwise.or(control.clockwise).unwrap_or(false),
            offsets: ports.map(|port| std::array::from_fn(|slot| patch.offset(port, slot as u32) as i32)),
            patch,
        })
    }

    /// The levels of the patch that `words` starts with, unless they discard it.
    pub fn levels(&self, words: &[u32]) -> Option<Levels> {
        let level = |slot| f32::from_bits(words[self.patch.offset(Port::PatchOutput, slot) / 4]);
        Levels::new(
            self.mode,
            [0, 1, 2, 3].map(|edge| level(slot::TESS_LEVEL_OUTER + edge)),
            [0, 1].map(|axis| level(slot::TESS_LEVEL_INNER + axis)),
        )
    }
}

/// Where the outputs of a control shader lie.
///
/// The invocations of a patch run in step, so that barriers cost nothing, and small patches share a
/// vector. The patches that run together form a *set*. It has a row for each slot, with a word for each
/// lane, so an invocation's own outputs are plain vector stores. Per-patch words lie in the patch's first
/// lane. Row zero stands for all undeclared slots.
pub struct PatchLayout {
    pub size: u32,
    per_patch: VertexLayout,
    per_vertex: VertexLayout,
}

impl PatchLayout {
    pub fn lanes_per_patch(&self) -> usize {
        self.size.next_power_of_two() as usize
    }

    /// The lanes of a set.
    pub fn lanes(&self) -> usize {
        self.lanes_per_patch().max(LANES)
    }

    pub fn patches_per_set(&self) -> usize {
        self.lanes() / self.lanes_per_patch()
    }

    pub fn set_words(&self) -> usize {
        (1 + self.per_patch.slots().len() + self.per_vertex.slots().len()) * self.lanes()
    }

    /// The word at which a patch's part of row zero starts.
    pub fn start(&self, patch: usize) -> usize {
        let (set, place) = (patch / self.patches_per_set(), patch % self.patches_per_set());
        set * self.set_words() + place * self.lanes_per_patch()
    }

    /// Of a slot's row, in bytes.
    pub fn offset(&self, port: Port, slot: u32) -> usize {
        let (layout, first) = match port {
            Port::PatchInput | Port::PatchOutput => (&self.per_patch, 1),
            _ => (&self.per_vertex, 1 + self.per_patch.slots().len()),
        };
        layout.word(slot).map_or(0, |word| 4 * self.lanes() * (first + word))
    }
}
