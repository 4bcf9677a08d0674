//! Where the words that stages pass on are kept.

use shader::{Declarations, Port, Slots, SystemValue, Usage, slot};

/// Two words that rasterization makes for the corners of a point.
pub const POINT_COORD: u32 = slot::COUNT;
/// Four words that rasterization makes for a smooth line: the distances to its sides and ends.
pub const LINE_EDGES: u32 = POINT_COORD + 2;
/// From here on, flat words that hold what each of the primitive's three vertices has in some slot.
const PER_VERTEX: u32 = LINE_EDGES + 4;

pub fn per_vertex_slot(vertex: u32, slot: u32) -> u32 {
    PER_VERTEX + 3 * slot + vertex
}

/// The inverse of [`per_vertex_slot`].
#[inline]
pub fn vertex_and_slot(per_vertex: u32) -> Option<(usize, u32)> {
    per_vertex.checked_sub(PER_VERTEX).map(|index| (index as usize % 3, index / 3))
}

/// The words that a vertex carries to the fragment stage, after its position in the framebuffer.
/// The perspective-correct ones come first, then the linear ones, then the flat ones.
#[derive(Clone, Debug, Default)]
pub struct Varyings {
    pub slots: Vec<u32>,
    pub perspective: usize,
    pub interpolated: usize,
    /// Some words depend on a vertex's place in its primitive, or on the other vertices.
    pub has_barycentrics: bool,
}

impl Varyings {
    pub fn new(declarations: &Declarations, usage: &Usage, smooth_lines: bool) -> Self {
        let is_flat = |slot: &u32| {
            declarations.flat.contains(*slot)
                || [slot::LAYER, slot::VIEWPORT_INDEX, slot::PRIMITIVE_ID].contains(slot)
        };
        let is_linear = |slot: &u32| declarations.no_perspective.contains(*slot);
        let smooth = || usage.inputs.iter().filter(|slot| !is_flat(slot));
        let mut slots: Vec<u32> = smooth().filter(|slot| !is_linear(slot)).collect();
        let perspective = slots.len();
        slots.extend(smooth().filter(is_linear));
        if usage.system_values.iter().any(|value| matches!(value, SystemValue::PointCoord(_))) {
            slots.extend(POINT_COORD..POINT_COORD + 2);
        }
        if smooth_lines {
            slots.extend(LINE_EDGES..LINE_EDGES + 4);
        }
        let interpolated = slots.len();
        slots.extend(usage.inputs.iter().filter(is_flat));
        let per_vertex = declarations.ports[Port::VertexInput as usize].iter();
        slots.extend(per_vertex.flat_map(|slot| [0, 1, 2].map(|vertex| per_vertex_slot(vertex, slot))));
        let has_barycentrics =
            slots.iter().any(|slot| slot::BARYCENTRICS.contains(slot) || *slot >= PER_VERTEX);
        Self { slots, perspective, interpolated, has_barycentrics }
    }

    pub fn position_of(&self, slot: u32) -> Option<usize> {
        self.slots.iter().position(|&other| other == slot)
    }

    #[inline]
    pub fn groups(&self) -> usize {
        self.slots.len().div_ceil(4)
    }

    #[inline]
    pub fn interpolated_groups(&self) -> usize {
        self.interpolated.div_ceil(4)
    }
}

/// Where each slot lies, in bytes, for code that does not know the stage before it. The last stands for all
/// that are out of range.
pub type SlotOffsets = [i32; slot::COUNT as usize + 1];

/// The words of a vertex as a stage wrote them: a group for each location that it writes, in order.
#[derive(Clone, Debug)]
pub struct VertexLayout {
    slots: Vec<u32>,
    words: [Option<u8>; slot::COUNT as usize],
    /// Negative where the location has no group.
    pub offsets: SlotOffsets,
}

impl VertexLayout {
    pub fn new(written: Slots) -> Self {
        let has_group = |slot: &u32| (slot & !3..=slot | 3).any(|other| written.contains(other));
        let slots: Vec<u32> = (0..slot::COUNT).filter(has_group).collect();
        let (mut words, mut offsets) = ([None; _], [-1; _]);
        for (word, &slot) in slots.iter().enumerate() {
            words[slot as usize] = written.contains(slot).then_some(word as u8);
            offsets[slot as usize] = 4 * word as i32;
        }
        Self { slots, words, offsets }
    }

    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// The groups of four words from one vertex to the next.
    pub fn groups(&self) -> usize {
        self.slots.len().div_ceil(4).max(1)
    }

    #[inline]
    pub fn word(&self, slot: u32) -> Option<usize> {
        self.words.get(slot as usize).copied().flatten().map(usize::from)
    }

    /// A slot that the stage does not write is zero.
    #[inline]
    pub fn read(&self, vertex: &[u32], slot: u32) -> u32 {
        self.word(slot).map_or(0, |word| vertex[word])
    }
}
