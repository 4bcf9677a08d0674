//! Descriptions of a pass and of the commands inside it.

use std::sync::atomic::{AtomicU64, Ordering};

use texel::Surface;

use super::ClearRecord;
use super::limits::{MAX_COLOR_ATTACHMENTS, MAX_STREAMS};
use super::shading_rate::ShadingRateAttachment;
use super::state::Rect;

pub use sampling::transfer::ResolveMode;

/// Bytes of device memory. The default is empty, and reads as zeros.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    pub(crate) address: usize,
    pub(crate) size: usize,
}

impl Memory {
    #[inline]
    pub fn addresses(&self) -> std::ops::Range<u64> {
        self.address as u64..(self.address as u64).saturating_add(self.size as u64)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        if self.size == 0 {
            return &[];
        }
        // SAFETY: `new` was promised that the range is mapped.
        unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(self.address), self.size) }
    }

    /// A word that does not lie within the range is dropped.
    pub(crate) fn write(&self, offset: usize, word: u32) {
        if offset + size_of::<u32>() <= self.size {
            // SAFETY: `new` was promised that the range is mapped, and the word lies within it.
            unsafe {
                std::ptr::with_exposed_provenance_mut::<u32>(self.address + offset).write_unaligned(word)
            }
        }
    }

    /// # Safety
    /// The range must stay mapped until every pass that is given it has ended.
    pub unsafe fn new(start: *mut u8, size: usize) -> Self {
        Self { address: start.expose_provenance(), size }
    }
}

/// The components of a clear colour as the bits of floats or integers, whichever the format holds.
/// Depth is a float in the first word, and stencil an integer there.
pub type ClearValue = [u32; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// One aspect of the view, whose first slice is layer 0.
    pub surface: Surface,
    pub cleared: ClearRecord,
    pub load: LoadOp,
    pub store: StoreOp,
    pub resolve: Option<Resolve>,
}

/// `VK_ATTACHMENT_LOAD_OP_NONE` is `Load`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadOp {
    Load,
    Clear(ClearValue),
    DontCare,
}

/// `VK_ATTACHMENT_STORE_OP_NONE` is `Store`: only what was written is ever stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreOp {
    Store,
    DontCare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolve {
    pub surface: Surface,
    pub cleared: ClearRecord,
    pub mode: ResolveMode,
}

/// A render pass instance, as in dynamic rendering.
#[derive(Clone, Debug, Default)]
pub struct PassInfo {
    pub area: Rect,
    /// Ignored unless `view_mask` is zero.
    pub layers: u32,
    pub view_mask: u32,
    /// If above one, attachments with one sample are rendered with this many and resolved in place. Of their
    /// own `resolve`, only the mode counts.
    pub samples: u32,
    pub colors: [Option<Attachment>; MAX_COLOR_ATTACHMENTS],
    pub depth: Option<Attachment>,
    pub stencil: Option<Attachment>,
    pub shading_rates: Option<ShadingRateAttachment>,
    /// In checked mode, whether the depth and the stencil attachment may have undefined samples.
    pub tests_have_holes: [bool; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VertexBuffer {
    pub memory: Memory,
    pub stride: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexBuffer {
    pub memory: Memory,
    pub index_type: IndexType,
    /// Only as many bits count as an index has.
    pub restart_index: u32,
}

impl Default for IndexBuffer {
    fn default() -> Self {
        Self { memory: Memory::default(), index_type: IndexType::default(), restart_index: u32::MAX }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IndexType {
    U8,
    U16,
    #[default]
    U32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Draw {
    pub indices: Option<IndexBuffer>,
    /// The number of vertices or indices.
    pub count: u32,
    /// The first vertex or index.
    pub first: u32,
    /// Added to each index.
    pub vertex_offset: i32,
    pub instance_count: u32,
    pub first_instance: u32,
    /// The position in a multi-draw or indirect command.
    pub draw_index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttachmentIndex {
    Color(u32),
    Depth,
    Stencil,
}

/// One rectangle of one aspect of `vkCmdClearAttachments`.
#[derive(Clone, Copy, Debug)]
pub struct Clear {
    pub attachment: AttachmentIndex,
    pub value: ClearValue,
    pub rect: Rect,
    /// The layers are ignored under multiview, where every view is cleared.
    pub first_layer: u32,
    pub layer_count: u32,
}

/// A transform feedback buffer.
#[derive(Clone, Copy, Debug, Default)]
pub struct FeedbackBuffer {
    pub memory: Memory,
    /// Where in `memory` the next vertex goes.
    pub offset: usize,
}

/// Something that queries count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    SamplesPassed,
    InputVertices,
    InputPrimitives,
    VertexInvocations,
    GeometryInvocations,
    GeometryPrimitives,
    ClippingInvocations,
    ClippingPrimitives,
    FragmentInvocations,
    ControlPatches,
    EvaluationInvocations,
    TaskInvocations,
    MeshInvocations,
    /// Those that mesh shaders emit and do not cull.
    MeshPrimitives,
    /// The primitives of a stream that reach transform feedback, whether or not it is active.
    PrimitivesGenerated(u8),
    /// The primitives of a stream that transform feedback wrote.
    FeedbackWritten(u8),
    /// The primitives of a stream that transform feedback would have written, given room.
    FeedbackNeeded(u8),
}

impl Counter {
    const STREAMLESS: usize = 14;
    const COUNT: usize = Self::STREAMLESS + 3 * MAX_STREAMS;

    fn index(self) -> usize {
        let of_stream = |kind, stream| Self::STREAMLESS + kind * MAX_STREAMS + stream as usize % MAX_STREAMS;
        match self {
            Self::SamplesPassed => 0,
            Self::InputVertices => 1,
            Self::InputPrimitives => 2,
            Self::VertexInvocations => 3,
            Self::GeometryInvocations => 4,
            Self::GeometryPrimitives => 5,
            Self::ClippingInvocations => 6,
            Self::ClippingPrimitives => 7,
            Self::FragmentInvocations => 8,
            Self::ControlPatches => 9,
            Self::EvaluationInvocations => 10,
            Self::TaskInvocations => 11,
            Self::MeshInvocations => 12,
            Self::MeshPrimitives => 13,
            Self::PrimitivesGenerated(stream) => of_stream(0, stream),
            Self::FeedbackWritten(stream) => of_stream(1, stream),
            Self::FeedbackNeeded(stream) => of_stream(2, stream),
        }
    }
}

/// The counts of one query, summed over all views.
#[derive(Debug, Default)]
pub struct Counters([AtomicU64; Counter::COUNT]);

impl Counters {
    pub fn get(&self, counter: Counter) -> u64 {
        self.0[counter.index()].load(Ordering::Relaxed)
    }

    pub(crate) fn add(&self, counter: Counter, amount: u64) {
        self.0[counter.index()].fetch_add(amount, Ordering::Relaxed);
    }
}
