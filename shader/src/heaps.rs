//! Descriptor heaps, and the mappings that say where a shader's bindings lie in them.
//!
//! The translator turns each use of a binding into arithmetic on a byte offset. To all later steps a heap is then one
//! more binding, whose elements are a byte apart.

use sampling::SamplerDescriptor;
use serde::{Deserialize, Serialize};

use crate::Binding;

impl Binding {
    /// No pipeline layout has this set.
    const HEAPS: u32 = u32::MAX;

    pub(crate) const RESOURCE_HEAP: Binding = Binding::of_heaps(0);
    pub(crate) const SAMPLER_HEAP: Binding = Binding::of_heaps(1);
    /// The heaps' own bytes from an offset on, as inline blocks.
    pub(crate) const RESOURCE_HEAP_DATA: Binding = Binding::of_heaps(2);
    pub(crate) const SAMPLER_HEAP_DATA: Binding = Binding::of_heaps(3);
    const FIRST_EMBEDDED: u32 = 4;

    pub(crate) const fn of_heaps(binding: u32) -> Binding {
        Binding { set: Binding::HEAPS, binding }
    }

    pub(crate) fn is_of_heaps(self) -> bool {
        self.set == Binding::HEAPS
    }

    pub(crate) fn is_heap_data(self) -> bool {
        matches!(self, Binding::RESOURCE_HEAP_DATA | Binding::SAMPLER_HEAP_DATA)
    }

    /// The sampler that is embedded in the mapping of this index.
    pub(crate) fn embedded(mapping: u32) -> Binding {
        Binding::of_heaps(Binding::FIRST_EMBEDDED + mapping)
    }

    /// The inverse of [`Self::embedded`].
    pub(crate) fn embedding(self) -> Option<u32> {
        self.binding.checked_sub(Binding::FIRST_EMBEDDED).filter(|_| self.is_of_heaps())
    }
}

/// The kinds of variables, by their bits in `VkSpirvResourceTypeFlagsEXT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum ResourceKind {
    Sampler,
    SampledImage,
    ReadOnlyImage,
    ReadWriteImage,
    CombinedImageSampler,
    UniformBuffer,
    ReadOnlyStorageBuffer,
    ReadWriteStorageBuffer,
    AccelerationStructure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mapping {
    pub first: Binding,
    pub binding_count: u32,
    /// As `VkSpirvResourceTypeFlagsEXT`.
    pub kinds: u32,
    pub source: MappingSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MappingSource {
    Heap(HeapMapping),
    /// A buffer's contents lie in the resource heap, at this offset plus a word from elsewhere.
    HeapData(u32, DataPlace),
    /// A buffer's contents lie in the place itself.
    Data(DataPlace),
    /// The place holds the address of a buffer's contents, or of an acceleration structure.
    Address(DataPlace),
}

/// Where a mapping finds a number. Offsets are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DataPlace {
    Push(u32),
    ShaderRecord(u32),
    /// Behind an address in push data.
    Indirect {
        push_offset: u32,
        offset: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HeapMapping {
    pub own: HeapPlace,
    /// Of the sampler that is combined with an image.
    pub sampler: HeapPlace,
    /// A combined image and sampler share the first index: 20 bits and 12.
    pub shares_index: bool,
    /// Each array element has an index of its own, in the words that follow the first.
    pub lists_indices: bool,
    /// The words of a [`SamplerDescriptor`] that stands in for the sampler heap.
    pub embedded: Option<[u32; size_of::<SamplerDescriptor>() / 4]>,
}

/// A descriptor lies at `offset + index * index_stride + element * array_stride`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HeapPlace {
    pub offset: u32,
    pub index: Option<DataPlace>,
    pub index_stride: u32,
    pub array_stride: u32,
}

impl Mapping {
    pub(crate) fn covers(&self, binding: Binding, kind: ResourceKind) -> bool {
        let is_among =
            binding.binding.checked_sub(self.first.binding).is_some_and(|n| n < self.binding_count);
        binding.set == self.first.set && is_among && self.kinds >> kind as u32 & 1 != 0
    }

    /// The mapping for one variable that it covers, without all that has no effect on that.
    pub(crate) fn narrowed(self, binding: Binding, kind: ResourceKind) -> Mapping {
        let source = match self.source {
            MappingSource::Heap(heap) => MappingSource::Heap(heap.narrowed(kind)),
            source => source,
        };
        let binding_count = binding.binding - self.first.binding + 1;
        Mapping { first: self.first, binding_count, kinds: 1 << kind as u32, source }
    }

    pub(crate) fn embedded_sampler(&self) -> Option<SamplerDescriptor> {
        match self.source {
            MappingSource::Heap(heap) => heap.embedded.map(bytemuck::cast),
            _ => None,
        }
    }
}

impl HeapMapping {
    fn narrowed(mut self, kind: ResourceKind) -> HeapMapping {
        if kind != ResourceKind::CombinedImageSampler {
            (self.sampler, self.shares_index) = Default::default();
        }
        match kind {
            ResourceKind::Sampler if self.embedded.is_some() => {
                (self.own, self.lists_indices) = Default::default()
            }
            ResourceKind::CombinedImageSampler if self.embedded.is_some() => {
                self.sampler = Default::default()
            }
            ResourceKind::CombinedImageSampler if self.shares_index => self.sampler.index = None,
            ResourceKind::CombinedImageSampler => {}
            _ => self.embedded = None,
        }
        self
    }
}
