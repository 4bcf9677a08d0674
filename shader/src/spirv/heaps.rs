//! Variables that are mapped to descriptor heaps, and `SPV_EXT_descriptor_heap`, which names the heaps themselves.
//!
//! An image or a sampler is the number of its heap's [`Binding`] and its byte offset there. Only heaps and push data
//! have sizes: a buffer that is mapped to an address is physical memory.

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::binary::{Id, Inst};
use super::code::{Num, Nums};
use super::globals::Resource;
use super::integer::Sign;
use super::pointer::{Base, Pointer};
use super::types::{Shape, TypeId};
use super::{Result, Translator, invalid, unsupported};
use crate::heaps::{DataPlace, HeapMapping, HeapPlace, Mapping, MappingSource, ResourceKind};
use crate::ir::{self, Access, Space};
use crate::{Binding, HEAP_BUFFER_BYTES, HEAP_IMAGE_BYTES, HEAP_SAMPLER_BYTES};

/// The bits of a shared index that are the image's.
const IMAGE_INDEX_BITS: u32 = 20;

impl Translator<'_> {
    fn mapping(&self, index: u32) -> Mapping {
        self.mappings.expect("only heaps have mappings")[index as usize]
    }

    /// The index of a variable's mapping, if descriptors come from heaps.
    pub(super) fn find_mapping(
        &mut self,
        variable: Id,
        binding: Binding,
        ty: TypeId,
        space: Option<Space>,
    ) -> Result<Option<u32>> {
        let Some(mappings) = self.mappings else { return Ok(None) };
        let kind = self.resource_kind(variable, ty, space)?;
        let Some(index) = mappings.iter().position(|mapping| mapping.covers(binding, kind)) else {
            return invalid(format!(
                "set {}, binding {} has no mapping for a {kind:?}",
                binding.set, binding.binding
            ));
        };
        let fits = match mappings[index].source {
            MappingSource::Heap(_) => true,
            MappingSource::Address(_) => space.is_some() || kind == ResourceKind::AccelerationStructure,
            MappingSource::HeapData(..) | MappingSource::Data(_) => space.is_some(),
        };
        if !fits {
            return invalid(format!("a {kind:?} cannot be mapped to data"));
        }
        self.declarations.mapped.push((binding, kind, index as u32));
        Ok(Some(index as u32))
    }

    fn resource_kind(&self, variable: Id, ty: TypeId, space: Option<Space>) -> Result<ResourceKind> {
        use ResourceKind::*;
        let (ty, decorations) = (&self.types[ty], &self.module.decorations);
        let is_constant = |member| decorations.of_member(ty.id, member).has(Decoration::NonWritable);
        let is_read_only =
            decorations.of(variable).has(Decoration::NonWritable) || (0..ty.count).all(is_constant);
        Ok(match (space, ty.shape) {
            (Some(Space::Uniform), _) => UniformBuffer,
            (Some(_), _) if is_read_only => ReadOnlyStorageBuffer,
            (Some(_), _) => ReadWriteStorageBuffer,
            (_, Shape::Sampler) => Sampler,
            (_, Shape::SampledImage(_)) => CombinedImageSampler,
            (_, Shape::Image(_)) if self.module.definition(ty.id)?.arg(5) == 1 => SampledImage,
            (_, Shape::Image(_)) if is_read_only => ReadOnlyImage,
            (_, Shape::Image(_)) => ReadWriteImage,
            (_, Shape::AccelerationStructure) => AccelerationStructure,
            _ => return unsupported("this type of resource"),
        })
    }

    /// The variable that stands for a heap, which is memory that holds descriptors among other things.
    pub(super) fn declare_heap(&mut self, variable: Id) -> Result<Option<Base>> {
        let built_in = self.module.decorations.of(variable).get(Decoration::BuiltIn);
        let binding = match built_in.and_then(BuiltIn::from_u32) {
            Some(BuiltIn::ResourceHeapEXT) => Binding::RESOURCE_HEAP_DATA,
            Some(BuiltIn::SamplerHeapEXT) => Binding::SAMPLER_HEAP_DATA,
            _ => return Ok(None),
        };
        if self.mappings.is_none() {
            return invalid("it uses a descriptor heap, and was created without the flag for them");
        }
        self.resources.push(Resource { binding, space: Some(Space::ReadOnly), mapping: None });
        Ok(Some(Base::Descriptors(self.resources.len() as u32 - 1)))
    }

    /// The memory of a place, which is as long as `bytes` if that is known.
    fn data_at(&self, place: DataPlace, bytes: Option<u32>, ty: TypeId) -> Pointer {
        let (base, offset) = match (place, bytes) {
            (DataPlace::Push(offset), _) => (self.memory(Space::PushConstant, &[]), offset),
            (DataPlace::ShaderRecord(offset), _) => return self.shader_record(ty).plus(offset),
            (DataPlace::Indirect { push_offset, offset }, bytes) => {
                let mut words: Vec<_> =
                    self.read_place(DataPlace::Push(push_offset), 2, None, ty).words().collect();
                // With a size, loads are shared and leave their loops.
                words.extend(bytes.map(|bytes| self.b.word(offset.saturating_add(bytes)).value()));
                (self.memory(if bytes.is_some() { Space::ReadOnly } else { Space::Physical }, &words), offset)
            }
        };
        Pointer::new(base, ty).plus(offset)
    }

    /// A number of one or two words, or one of a list of words. The type is that of the variable.
    fn read_place(&self, place: DataPlace, count: u8, index: Option<Num>, ty: TypeId) -> Num {
        let (b, index) = (self.b, index.unwrap_or(self.b.word(0)));
        let bytes = b.known(index).map(|index| (index as u32).saturating_add(count.into()).saturating_mul(4));
        let pointer = b.advance(self.data_at(place, bytes, ty), index, 4);
        let Base::Memory { space, address } = pointer.base else { unreachable!("a place is in memory") };
        let load = ir::Op::Load(Access { space, bytes: 4, count });
        Num::from_words(&b.emit_words(load, &b.address(space, address, pointer)))
    }

    /// The byte offset of an element's descriptor, or of the sampler that is combined with it.
    fn heap_offset(&self, heap: HeapMapping, element: Num, is_sampler: bool, ty: TypeId) -> Num {
        let b = self.b;
        let shares = heap.shares_index && matches!(self.types[ty].shape, Shape::SampledImage(_));
        let HeapPlace { offset, index, index_stride, array_stride } =
            if is_sampler { heap.sampler } else { heap.own };
        let fixed = b.add(b.mul(element, b.word(array_stride)), b.word(offset));
        let Some(place) = (if shares { heap.own.index } else { index }) else { return fixed };
        let index = match self.read_place(place, 1, heap.lists_indices.then_some(element), ty) {
            both if shares && is_sampler => b.shift_right_by(both, IMAGE_INDEX_BITS),
            both if shares => b.and(both, b.word((1 << IMAGE_INDEX_BITS) - 1)),
            index => index,
        };
        b.add(b.mul(index, b.word(index_stride)), fixed)
    }

    /// A mapping counts its bindings and their elements alike.
    fn mapped_element(&self, resource: Resource, mapping: Mapping, pointer: Pointer) -> Num {
        self.b.offset(pointer.plus(resource.binding.binding - mapping.first.binding))
    }

    /// The contents of the buffer that a pointer to a mapped variable has chosen.
    pub(super) fn mapped_buffer(
        &self,
        resource: Resource,
        index: u32,
        space: Space,
        pointer: Pointer,
    ) -> Pointer {
        let (b, mapping, ty) = (self.b, self.mapping(index), pointer.ty);
        match mapping.source {
            MappingSource::Heap(heap) => {
                let offset =
                    self.heap_offset(heap, self.mapped_element(resource, mapping, pointer), false, ty);
                self.buffer_contents(Binding::RESOURCE_HEAP, offset, space, ty)
            }
            MappingSource::HeapData(offset, place) => {
                let offset = b.add(self.read_place(place, 1, None, ty), b.word(offset));
                self.buffer_contents(Binding::RESOURCE_HEAP_DATA, offset, Space::ReadOnly, ty)
            }
            MappingSource::Data(place) => self.data_at(place, None, ty),
            MappingSource::Address(place) => {
                let address: Vec<_> = self.read_place(place, 2, None, ty).words().collect();
                Pointer::new(self.memory(Space::Physical, &address), ty)
            }
        }
    }

    /// The image, sampler or acceleration structure that a pointer to a mapped variable has chosen.
    pub(super) fn load_mapped(&self, resource: Resource, pointer: Pointer) -> Result<Nums> {
        let Some(index) = resource.mapping else { return invalid("the variable has no mapping") };
        let (b, mapping, ty) = (self.b, self.mapping(index), pointer.ty);
        let heap = match mapping.source {
            MappingSource::Heap(heap) => heap,
            MappingSource::Address(place) => {
                return Ok(Nums::from_elem(self.read_place(place, 2, None, ty), 1));
            }
            _ => return invalid("the variable has no descriptor"),
        };
        let element = self.mapped_element(resource, mapping, pointer);
        let offset = |is_sampler| self.heap_offset(heap, element, is_sampler, ty);
        let sampler = |is_combined| match heap.embedded {
            Some(_) => self.handle(Binding::embedded(index), b.word(0)),
            None => self.handle(Binding::SAMPLER_HEAP, offset(is_combined)),
        };
        match self.types[ty].shape {
            Shape::Sampler => Ok(sampler(false)),
            Shape::SampledImage(_) => Ok(self
                .handle(Binding::RESOURCE_HEAP, offset(false))
                .into_iter()
                .chain(sampler(true))
                .collect()),
            _ => self.load_from_heap(ty, offset(false)),
        }
    }

    fn handle(&self, binding: Binding, offset: Num) -> Nums {
        Nums::from_slice(&[self.b.word(binding.binding), offset])
    }

    /// Each type of descriptor lies in one heap only.
    pub(super) fn load_from_heap(&self, ty: TypeId, offset: Num) -> Result<Nums> {
        match self.types[ty].shape {
            _ if self.mappings.is_none() => {
                invalid("only descriptor heaps are memory that holds descriptors")
            }
            Shape::Image(_) => Ok(self.handle(Binding::RESOURCE_HEAP, offset)),
            Shape::Sampler => Ok(self.handle(Binding::SAMPLER_HEAP, offset)),
            Shape::AccelerationStructure => {
                let range = self.b.emit(ir::Op::Buffer(Binding::RESOURCE_HEAP), &[offset]);
                Ok(Nums::from_elem(Num::from_words(&range[..2]), 1))
            }
            _ => invalid("a heap holds no descriptor of this type"),
        }
    }

    /// The binding that the first word of a handle names. Only embedded samplers make that matter.
    pub(super) fn heap_of(&self, mappings: &[Mapping], word: Num, is_sampler: bool) -> Option<Binding> {
        let embeds = || mappings.iter().any(|mapping| mapping.embedded_sampler().is_some());
        match self.b.known(word).map(|number| Binding::of_heaps(number as u32)) {
            _ if !is_sampler => Some(Binding::RESOURCE_HEAP),
            Some(embedded) if embedded.embedding().is_some() => Some(embedded),
            None if embeds() => None,
            _ => Some(Binding::SAMPLER_HEAP),
        }
    }

    /// `OpBufferPointerEXT`.
    pub(super) fn buffer_pointer(&mut self, inst: Inst) -> Result<()> {
        let (descriptor, (class, ty)) = (self.pointer(inst.arg(0))?, self.pointee(self.type_id(inst.ty)?)?);
        if self.mappings.is_none() || !matches!(descriptor.base, Base::Memory { space: Space::ReadOnly, .. })
        {
            return invalid("its operand does not point into the resource heap");
        }
        let is_storage = self.module.decorations.of(self.types[ty].id).has(Decoration::BufferBlock);
        let space = match class {
            StorageClass::Uniform if !is_storage => Space::Uniform,
            _ => self.storage_space(self.module.decorations.of(inst.id), ty),
        };
        let contents = self.buffer_contents(Binding::RESOURCE_HEAP, self.b.offset(descriptor), space, ty);
        self.define_pointer(inst.id, contents)
    }

    /// `OpConstantSizeOfEXT`.
    pub(super) fn descriptor_size(&mut self, inst: Inst) -> Result<()> {
        let bytes = match self.module.definition(inst.arg(0))?.op {
            Op::TypeSampler => HEAP_SAMPLER_BYTES,
            Op::TypeImage => HEAP_IMAGE_BYTES,
            Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR => HEAP_BUFFER_BYTES,
            _ => return invalid("its operand is not the type of a descriptor"),
        };
        self.define_widened(inst, Sign::Unsigned, &[self.b.word(bytes as u32)])
    }
}
