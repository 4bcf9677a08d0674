//! What fixed function and the passes must know of an entry point besides its code.

use crate::heaps::{Mapping, ResourceKind};
use crate::interface::{Binding, Capture, Domain, Extent, OutputPrimitive, Slots, Spacing, StageKind};
use crate::reflection::Member;
use crate::sites::Sites;
use crate::subgroup_size::SubgroupSize;

/// What a module declares of an entry point, after specialisation.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Declarations {
    pub kind: StageKind,
    pub subgroup_size: SubgroupSize,
    /// Indices into buffers have 64 bits of range.
    pub wide_indices: bool,

    pub workgroup_size: [u32; 3],
    pub workgroup_memory_bytes: u32,
    /// The parts of workgroup memory, which no access through another part can reach.
    pub workgroup_extents: Vec<Extent>,
    /// Only on request: see [`Diagnostics`](runtime::Diagnostics).
    pub workgroup_variables: Vec<Member>,
    pub has_subgroup_barriers: bool,
    /// The most that an invocation has at once.
    pub ray_queries: u32,

    /// Every slot that a variable of each arrayed interface covers, indexed by [`Port`](crate::Port).
    pub ports: [Slots; 5],
    /// A tessellation patch's size, or the most that a geometry invocation or a mesh workgroup emits.
    pub output_vertices: Option<u32>,
    pub output_primitives: Option<u32>,
    /// The size of a task or mesh shader's payload in memory.
    pub payload_bytes: u32,
    pub domain: Option<Domain>,
    pub spacing: Option<Spacing>,
    pub clockwise: Option<bool>,
    pub point_mode: bool,
    pub invocations: u32,
    pub output_primitive: Option<OutputPrimitive>,
    pub captures: Vec<Capture>,

    /// The sizes of a ray-tracing stage's largest payload, and of the one that it is given.
    pub payload_words: u32,
    pub incoming_words: u32,

    /// How fragment inputs are interpolated. A slot in none of these is perspective-correct at the centre.
    pub flat: Slots,
    pub no_perspective: Slots,
    pub centroid: Slots,
    pub per_sample: Slots,
    /// The shader statically uses `SampleId`, `SamplePosition` or a `Sample` input.
    pub sample_shading: bool,
    /// The first colour has integers, so nothing is made of its alpha.
    pub has_integer_alpha: bool,
    pub early_fragment_tests: bool,
    pub post_depth_coverage: bool,
    pub interlock: bool,
    pub reads_input_attachments: bool,

    /// The module's variables that mappings find in descriptor heaps, each with the index of its own.
    pub(crate) mapped: Vec<(Binding, ResourceKind, u32)>,

    pub sites: Sites,
}

impl Declarations {
    /// What matters of the mappings that the stage was made with, in a form that does not depend on the rest of them.
    pub fn essential_mappings(&self, all: &[Mapping]) -> Vec<Mapping> {
        let mut mapped = self.mapped.clone();
        mapped.sort_unstable();
        mapped.dedup();
        mapped.into_iter().map(|(binding, kind, index)| all[index as usize].narrowed(binding, kind)).collect()
    }

    pub fn add_workgroup_memory(&mut self, bytes: u32) -> Extent {
        let extent = Extent::new(self.workgroup_memory_bytes, bytes);
        self.workgroup_extents.push(extent);
        self.workgroup_memory_bytes = extent.end();
        extent
    }

    /// Saturates, since a module may declare any size.
    pub fn workgroup_invocations(&self) -> u32 {
        self.workgroup_size.into_iter().fold(1, u32::saturating_mul)
    }
}
