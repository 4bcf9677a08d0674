//! The state that vertex code is made for.

use smallvec::SmallVec;

use super::shaders::Shaders;
use super::variants::Key;
use crate::api::{InputRate, State, VertexAttribute, VertexBuffer};
use crate::layout::{AssemblyFn, VertexFn};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VertexKey {
    /// Those that the shader reads.
    pub attributes: SmallVec<[VertexAttribute; 8]>,
    pub bindings: SmallVec<[FetchBinding; 4]>,
    pub projection: Option<Projection>,
}

/// A binding that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FetchBinding {
    pub binding: u32,
    /// The end of its last attribute, or zero if it is read by instance.
    pub vertex_bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Projection {
    pub depth_clip: bool,
    pub negative_one_to_one: bool,
}

impl VertexKey {
    pub fn new(shaders: &Shaders, state: &State, projected: bool) -> Self {
        let inputs = &shaders.stages.vertex.usage().inputs;
        let is_read = |attribute: &&VertexAttribute| {
            let words = if is_64_bit(attribute) { attribute.format.words() as u32 } else { 4 };
            (0..words).any(|word| inputs.contains(4 * attribute.location + word))
        };
        let attributes: SmallVec<[_; 8]> =
            state.vertex_input.attributes.iter().filter(is_read).copied().collect();
        let mut bindings = SmallVec::<[FetchBinding; 4]>::new();
        for &VertexAttribute { binding, format, offset, rate, .. } in &attributes {
            let vertex_bytes =
                if rate == InputRate::Vertex { offset.saturating_add(format.bytes()) } else { 0 };
            match bindings.iter_mut().find(|fetched| fetched.binding == binding) {
                Some(fetched) => fetched.vertex_bytes = fetched.vertex_bytes.max(vertex_bytes),
                None => bindings.push(FetchBinding { binding, vertex_bytes }),
            }
        }
        let (depth_clip, negative_one_to_one) =
            (state.rasterization.depth_clip, state.rasterization.negative_one_to_one);
        Self {
            attributes,
            bindings,
            projection: projected.then_some(Projection { depth_clip, negative_one_to_one }),
        }
    }

    /// Whether all vertices up to `greatest` lie wholly in their buffers.
    #[inline]
    pub fn stays_within(&self, buffers: &[VertexBuffer], greatest: u32) -> bool {
        self.bindings.iter().zip(buffers).all(|(fetched, buffer)| {
            let end = u64::from(greatest) * u64::from(buffer.stride) + u64::from(fetched.vertex_bytes);
            fetched.vertex_bytes == 0 || end <= buffer.memory.size as u64
        })
    }
}

pub fn is_64_bit(attribute: &VertexAttribute) -> bool {
    attribute.format.info().channels[0].is_some_and(|channel| channel.bits == 64)
}

impl Key for VertexKey {
    type Signature = VertexFn;
}

/// The state that the code which assembles a mesh's primitives is made for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AssemblyKey(pub Option<Projection>);

impl Key for AssemblyKey {
    type Signature = AssemblyFn;
}
