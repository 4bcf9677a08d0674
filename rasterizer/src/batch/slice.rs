//! The parts that draws are split into, so that jobs are even and bounded.

use std::ops::Range;
use std::sync::Arc;

use shader::Counts;

/// The same primitives of one draw, for some instances in one view.
pub struct DrawSlice {
    pub draw: u32,
    pub view: u32,
    /// Counted from the draw's first.
    pub instances: Range<u32>,
    pub input: SourceInput,
}

/// What a geometry source starts from, as positions in the batch's tables.
pub enum SourceInput {
    Strips { ranges: Range<u32>, first_id: u32 },
    Patches(u32),
    Meshes(u32),
}

/// Some primitives of a sequence of vertices that no restart divides.
#[derive(Clone, Debug, Default)]
pub struct StripRange {
    /// Positions in the draw.
    pub strip: Range<u32>,
    pub primitives: Range<u32>,
}

/// Consecutive patches of one instance.
#[derive(Default)]
pub struct Patches {
    pub view: u32,
    pub instance: u32,
    pub strip_range: StripRange,
    pub first_id: u32,
    /// How many primitives each becomes. Empty until the control shader has run.
    pub primitives: Vec<u32>,
    /// The sets of [`crate::tessellation::PatchLayout`].
    pub words: Vec<u32>,
}

/// What a slice evaluates.
pub struct PatchRange {
    pub patches: Arc<Patches>,
    pub range: Range<usize>,
    /// Only these primitives, of a patch that is too large for one job.
    pub part: Option<Range<u32>>,
}

/// What some consecutive task workgroups have emitted: for each, its counts and then its payload.
pub struct Tasks {
    pub records: Vec<u64>,
    /// From one record to the next.
    pub stride: usize,
}

/// Consecutive mesh workgroups of one grid.
pub struct MeshRange {
    pub grid: [u32; 3],
    pub workgroups: Range<u32>,
    /// The task that emitted the grid.
    pub task: Option<(Arc<Tasks>, usize)>,
}

impl Tasks {
    /// The length of a record's counts.
    pub const HEAD: usize = size_of::<Counts>() / size_of::<u64>();

    pub fn grid(&self, number: usize) -> [u32; 3] {
        bytemuck::cast_slice::<_, Counts>(&self.records[number * self.stride..][..Self::HEAD])[0].values
    }

    pub fn payload(&self, number: usize) -> &[u64] {
        &self.records[number * self.stride..][Self::HEAD..self.stride]
    }
}
