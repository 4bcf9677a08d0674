//! The memory through which task and mesh code and the rasterizer agree.

use jit::LANES;

use crate::{Declarations, Port, Resources, Slots, slot};

pub const MAX_MESH_VERTICES: u32 = 256;
pub const MAX_MESH_PRIMITIVES: u32 = 256;
pub const MAX_PAYLOAD_BYTES: u32 = 16 << 10;

/// Runs one task or mesh workgroup. It also takes its scratch memory.
pub type MeshFn = fn(*const MeshArguments, *mut u8);

#[repr(C)]
pub struct MeshArguments {
    pub resources: Resources,
    /// Zeros. In a mesh shader, the rest of [`MeshRows`] follows.
    pub counts: *mut Counts,
    /// A task shader starts from zeros there, and a mesh shader only reads.
    pub payload: *mut u8,
    pub payload_bytes: u32,
    pub id: [u32; 3],
    pub grid: [u32; 3],
    pub draw_index: u32,
    pub view: u32,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Counts {
    /// A task's grid of mesh workgroups, or a mesh's vertices and primitives. They may be past any limit.
    pub values: [u32; 3],
    pub are_set: u32,
}

/// The outputs of a mesh workgroup: its [`Counts`], then a row for each slot, with a word for each vertex or
/// primitive. So neighbouring invocations write whole vectors.
///
/// A margin of one vector lies on each side of a row. It takes the stores that are out of range.
#[derive(Clone, Copy, Hash)]
pub struct MeshRows {
    /// For vertices, then primitives.
    slots: [Slots; 2],
    lengths: [u32; 2],
}

impl MeshRows {
    const MARGIN: u32 = LANES as u32;
    /// In words. The first row starts on a cache line.
    const START: u32 = 2 * Self::MARGIN;

    pub fn new(declared: &Declarations) -> Self {
        let length = |most: Option<u32>| most.unwrap_or(0).max(1).next_multiple_of(LANES as u32);
        Self {
            slots: [Port::VertexOutput, Port::PrimitiveOutput].map(|port| declared.ports[port as usize]),
            lengths: [declared.output_vertices, declared.output_primitives].map(length),
        }
    }

    fn side(port: Port) -> usize {
        usize::from(port == Port::PrimitiveOutput)
    }

    /// In words, which are whole vectors.
    pub fn length(&self, port: Port) -> u32 {
        self.lengths[Self::side(port)]
    }

    fn words(&self, side: usize, rows: usize) -> usize {
        rows * (self.lengths[side] + Self::MARGIN) as usize
    }

    fn start(&self, sides: usize) -> usize {
        let before = (0..sides).map(|side| self.words(side, self.slots[side].iter().count()));
        Self::START as usize + before.sum::<usize>()
    }

    pub fn has(&self, port: Port, slot: u32) -> bool {
        self.slots[Self::side(port)].contains(slot)
    }

    /// Where a row starts, in bytes.
    pub fn offset(&self, port: Port, slot: u32) -> Option<usize> {
        let side = Self::side(port);
        let row = self.slots[side].iter().position(|other| other == slot)?;
        Some(4 * (self.start(side) + self.words(side, row)))
    }

    pub fn bytes(&self) -> usize {
        4 * self.start(2)
    }

    /// The slots that go on to rasterization.
    pub(crate) fn outputs(&self) -> Slots {
        let goes_on = |slot: &u32| !(slot::PRIMITIVE_INDICES..=slot::CULL_PRIMITIVE).contains(slot);
        let mut outputs = Slots::default();
        self.slots.iter().flat_map(Slots::iter).filter(goes_on).for_each(|slot| outputs.insert(slot));
        outputs
    }
}
