//! Pointers, which exist only during translation unless the module treats one as a value.

use rspirv::spirv::{BuiltIn, Op, StorageClass};

use super::binary::{Id, Inst};
use super::code::{Code, Num};
use super::integer::Sign;
use super::types::{MatrixLayout, Shape, TypeId};
use super::values::{Entry, Span};
use super::{Result, Translator, invalid, unsupported};
use crate::MAX_BUFFER_RANGE;
use crate::interface::{Binding, Port};
use crate::ir::{self, Local, Space, Value, Values, descend};

/// What a pointer points into, which also gives the unit of its offset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Base {
    /// Words.
    Local(Local),
    /// Words of a constant, with a copy for indices that are not known.
    Table { span: Span, local: Local },
    /// Words that are all zero.
    Zero,
    /// Words that are computed when they are read.
    BuiltIn(BuiltIn),
    /// Bytes. The space says how many words of the address count.
    Memory { space: Space, address: [Value; 3] },
    /// Array elements of one of `Translator::resources`.
    Descriptors(u32),
    /// Slots.
    Interface(Place),
    /// A workgroup variable that nothing has used yet.
    Unplaced { is_aliased: bool },
}

/// What a pointer into an interface variable knows of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub channel: Channel,
    pub is_output: bool,
    /// The variable's own location, in slots, which those of its members are taken relative to.
    pub origin: u32,
    /// The first slot of the built-in that is pointed into.
    pub built_in: Option<u32>,
    /// The least and the greatest slot of the variable.
    pub slots: (u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Channel {
    Input,
    /// Holds the variable's slots until they are written out.
    Output(Local),
    /// With the vertex, once the pointer has chosen one.
    Port(Port, Option<Num>),
}

/// Where a pointer's base lies in a buffer that is indexed with 64 bits. Both are pairs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Window {
    pub start: Num,
    pub buffer_size: Num,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub base: Base,
    /// The pointee.
    pub ty: TypeId,
    /// The parts of the offset that are known and not known.
    pub offset: u32,
    pub dynamic: Option<Num>,
    /// From the nearest enclosing struct member.
    pub matrix: MatrixLayout,
    /// Between the components of a row-major matrix's column; otherwise zero.
    pub component_stride: u32,
    /// Between the elements of the array that the pointee is known to be in; otherwise zero.
    pub array_stride: u32,
    pub window: Option<Window>,
}

impl Pointer {
    pub fn new(base: Base, ty: TypeId) -> Pointer {
        let matrix = MatrixLayout::default();
        Pointer {
            base,
            ty,
            offset: 0,
            dynamic: None,
            matrix,
            component_stride: 0,
            array_stride: 0,
            window: None,
        }
    }

    pub fn plus(self, distance: u32) -> Pointer {
        Pointer { offset: self.offset.wrapping_add(distance), ..self }
    }

    /// Whether what it points to stays the same while the shader runs.
    pub fn is_constant(self) -> bool {
        match self.base {
            Base::Memory { space, .. } => space.is_constant(),
            base => matches!(base, Base::Table { .. } | Base::Zero | Base::Descriptors(_)),
        }
    }

    /// Replaces each value that it holds.
    pub fn map_values(mut self, mut replace: impl FnMut(Value) -> Value) -> Pointer {
        let mut replace_in = |number: &mut Num| *number = number.map(|word| Num::Word(replace(word.value())));
        self.dynamic.iter_mut().for_each(&mut replace_in);
        if let Some(Window { start, buffer_size }) = &mut self.window {
            [start, buffer_size].into_iter().for_each(&mut replace_in);
        }
        match &mut self.base {
            Base::Interface(Place { channel: Channel::Port(_, Some(vertex)), .. }) => replace_in(vertex),
            Base::Memory { address, .. } => *address = address.map(replace),
            _ => {}
        }
        self
    }

    /// The same place, for an access that must see what others write.
    pub fn coherent(mut self) -> Pointer {
        if let Base::Memory { space: space @ Space::ReadOnly, .. } = &mut self.base {
            *space = Space::Storage;
        }
        self
    }
}

impl Code {
    pub fn offset(&self, pointer: Pointer) -> Num {
        match (pointer.dynamic, pointer.offset) {
            (Some(dynamic), 0) => dynamic,
            (Some(dynamic), offset) => self.add(dynamic, self.word(offset)),
            (None, offset) => self.word(offset),
        }
    }

    /// The operands that name a place in memory.
    pub fn address(&self, space: Space, address: [Value; 3], pointer: Pointer) -> Values {
        let mut words = Values::from_slice(&address[..space.address_words() - 1]);
        words.push(self.offset(pointer).value());
        words
    }

    pub fn advance(&self, mut pointer: Pointer, index: Num, stride: u32) -> Pointer {
        if let Some(index) = self.known(index.low()) {
            return pointer.plus(stride.wrapping_mul(index as u32));
        }
        let distance = self.mul(index.low(), self.word(stride));
        pointer.dynamic = Some(pointer.dynamic.map_or(distance, |dynamic| self.add(dynamic, distance)));
        pointer
    }

    /// Moves a physical pointer's own address, for indices that may be negative or very large.
    fn advance_far(&self, mut pointer: Pointer, index: Num, stride: u32) -> Pointer {
        let Base::Memory { space: Space::Physical, address } = &mut pointer.base else {
            return self.advance(pointer, index, stride);
        };
        let distance = self.mul(self.to_pair(Sign::Signed, index), self.long(stride.into()));
        let moved = self.add(Num::Pair(address[0], address[1]), distance);
        (address[0], address[1]) = (moved.value(), moved.high().value());
        pointer
    }
}

impl Translator<'_> {
    pub(super) fn keep(&mut self, pointer: Pointer) -> u32 {
        self.pointers.push(pointer);
        self.pointers.len() as u32 - 1
    }

    pub(super) fn define_pointer(&mut self, id: Id, pointer: Pointer) -> Result<()> {
        let index = self.keep(pointer);
        self.set(id, Entry::Pointer(index))
    }

    pub(super) fn memory(&self, space: Space, words: &[Value]) -> Base {
        let zero = self.b.word(0).value();
        Base::Memory { space, address: [0, 1, 2].map(|index| words.get(index).copied().unwrap_or(zero)) }
    }

    pub(super) fn pointer(&mut self, id: Id) -> Result<Pointer> {
        match self.entry(id)? {
            Entry::Pointer(index) => {
                if let Pointer { base: Base::Unplaced { is_aliased }, ty, .. } = self.pointers[index as usize]
                {
                    self.pointers[index as usize] = self.place_in_workgroup(ty, is_aliased)?;
                }
                Ok(self.enter_buffer(self.pointers[index as usize]))
            }
            Entry::Value(span) => self.pointer_from_words(span),
            _ => invalid(format!("%{id} is not a pointer")),
        }
    }

    /// Turns a pointer to a buffer's descriptor into one to its contents.
    pub(super) fn enter_buffer(&self, pointer: Pointer) -> Pointer {
        if let Base::Descriptors(index) = pointer.base
            && let resource = self.resources[index as usize]
            && let Some(space) = resource.space
            && (resource.binding.is_heap_data() || !matches!(self.types[pointer.ty].shape, Shape::Array))
        {
            return match resource.mapping {
                Some(mapping) => self.mapped_buffer(resource, mapping, space, pointer),
                None => self.buffer_contents(resource.binding, self.b.offset(pointer), space, pointer.ty),
            };
        }
        pointer
    }

    pub(super) fn buffer_contents(
        &self,
        binding: Binding,
        element: Num,
        space: Space,
        ty: TypeId,
    ) -> Pointer {
        let b = self.b;
        let is_wide = b.has_wide_indices() && space != Space::Uniform && !binding.is_heap_data();
        let window = is_wide
            .then(|| Window { start: b.long(0), buffer_size: b.op(ir::Op::BufferSize(binding), &[element]) });
        Pointer {
            window,
            ..Pointer::new(self.memory(space, &b.emit(ir::Op::Buffer(binding), &[element])), ty)
        }
    }

    fn pointer_from_words(&self, span: Span) -> Result<Pointer> {
        let words = self.words_of(span);
        let (class, ty) = self.pointee(span.ty)?;
        let (space, dynamic) = match class {
            StorageClass::PhysicalStorageBuffer => (Space::Physical, None),
            StorageClass::StorageBuffer | StorageClass::Uniform => {
                (Space::Storage, Some(Num::Word(words[3])))
            }
            StorageClass::Workgroup => (Space::Workgroup, Some(Num::Word(words[2]))),
            _ => return unsupported(format!("a variable pointer in storage class {class:?}")),
        };
        let window = words.get(4..8).map(|words| Window {
            start: Num::from_words(&words[..2]),
            buffer_size: Num::from_words(&words[2..]),
        });
        Ok(Pointer { dynamic, window, ..Pointer::new(self.memory(space, words), ty) })
    }

    /// The pointer as a value of the type `ty`.
    pub(super) fn pointer_to_words(&self, pointer: Pointer, ty: TypeId) -> Result<Values> {
        let b = self.b;
        match pointer.base {
            // A buffer that is mapped to an address has no size. One that differs between lanes keeps those that are
            // not active from reading.
            Base::Memory { space: Space::Physical, address: [low, high, _] }
                if self.types[ty].is_logical_pointer() =>
            {
                let size = b.and(b.op(ir::Op::Active, &[]), b.word(MAX_BUFFER_RANGE));
                let window = Window { start: Num::Pair(low, high), buffer_size: Num::pair(size, size) };
                let base = Base::Memory { space: Space::Storage, address: [low, high, size.value()] };
                self.pointer_to_words(
                    Pointer { base, window: b.has_wide_indices().then_some(window), ..pointer },
                    ty,
                )
            }
            Base::Memory { space: Space::Physical, .. } => Ok(self.absolute(pointer)?.words().collect()),
            Base::Memory {
                space: space @ (Space::Storage | Space::ReadOnly | Space::Workgroup),
                address,
            } => {
                let window = pointer
                    .window
                    .iter()
                    .flat_map(|window| window.start.words().chain(window.buffer_size.words()));
                Ok(b.address(space, address, pointer).into_iter().chain(window).collect())
            }
            _ => unsupported("a pointer as a value, unless it is to a storage buffer or workgroup memory"),
        }
    }

    /// A 64-bit number that is the same for pointers to the same byte.
    fn absolute(&self, pointer: Pointer) -> Result<Num> {
        let offset = self.b.to_pair(Sign::Unsigned, self.b.offset(pointer));
        match pointer.base {
            // In workgroup memory the second word is a size, which only null has as zero.
            Base::Memory { address: [low, high, _], .. } => Ok(self.b.add(Num::Pair(low, high), offset)),
            _ => unsupported("comparing pointers that are not to buffers or workgroup memory"),
        }
    }

    /// Whether decorations lay out the memory, rather than the driver.
    pub(super) fn is_explicit(&self, space: Space) -> bool {
        space.is_external() || space == Space::Workgroup && self.workgroup.is_explicit
    }

    /// Whether memory holds numbers as they are, so that they may be read as another type. Otherwise each has a
    /// whole word or two.
    pub(super) fn is_dense(&self, space: Space) -> bool {
        self.is_explicit(space) || self.types.are_dense
    }

    /// The distance between the parts of the vector, matrix or array that a pointer points to.
    fn stride(&self, pointer: Pointer) -> u32 {
        let whole = &self.types[pointer.ty];
        let part = &self.types[whole.element];
        match pointer.base {
            Base::Memory { space, .. } if self.is_explicit(space) => match whole.shape {
                Shape::Array => whole.stride,
                Shape::Matrix if !pointer.matrix.row_major && pointer.matrix.stride != 0 => {
                    pointer.matrix.stride
                }
                Shape::Matrix if !pointer.matrix.row_major => part.count * whole.scalar.bits() / 8,
                Shape::Vector if pointer.component_stride != 0 => pointer.component_stride,
                _ => whole.scalar.bits() / 8,
            },
            Base::Memory { .. } => part.bytes,
            Base::Interface(place) if place.built_in.is_none() && !matches!(whole.shape, Shape::Vector) => {
                part.locations.wrapping_mul(4)
            }
            Base::Descriptors(_) => {
                let inner = std::iter::successors(Some(part), |ty| Some(&self.types[ty.element]));
                inner
                    .take_while(|ty| matches!(ty.shape, Shape::Array))
                    .fold(1, |count, ty| ty.count.wrapping_mul(count))
            }
            _ => part.words,
        }
    }

    /// Steps to a component, column or element.
    pub(super) fn element_of(&self, mut pointer: Pointer, index: Num) -> Result<Pointer> {
        let whole = &self.types[pointer.ty];
        if !whole.is_composite() || matches!(whole.shape, Shape::Struct { .. }) {
            return invalid(format!("type %{} cannot be indexed", whole.id));
        }
        if let Base::Interface(Place { channel: Channel::Port(_, vertex @ None), .. }) = &mut pointer.base {
            *vertex = Some(index.low());
        } else if whole.count == 0 && self.b.is_wide(pointer) {
            pointer = self.b.advance_wide(pointer, Sign::Signed, index, self.stride(pointer));
        } else if index.is_pair() {
            pointer = self.b.advance_far(pointer, index, self.stride(pointer));
        } else {
            pointer = self.b.advance(pointer, index, self.stride(pointer));
        }
        let is_strided = matches!(whole.shape, Shape::Matrix) && pointer.matrix.row_major;
        let component_stride = if is_strided { pointer.matrix.stride } else { 0 };
        let array_stride = whole.stride;
        Ok(self.enter_buffer(Pointer { ty: whole.element, component_stride, array_stride, ..pointer }))
    }

    /// Steps to any part of a composite.
    pub(super) fn part_of(&self, pointer: Pointer, index: u32) -> Result<Pointer> {
        let Some(member) = self.types.members(pointer.ty).get(index as usize) else {
            return self.element_of(pointer, self.b.word(index));
        };
        let part = Pointer { ty: member.ty, matrix: member.matrix, array_stride: 0, ..pointer };
        match pointer.base {
            Base::Memory { space, .. } => {
                Ok(part.plus(if self.is_explicit(space) { member.offset } else { member.first_byte }))
            }
            Base::Interface(place) => self.interface_member(pointer, place, index),
            Base::Descriptors(_) => unsupported("a struct of images or samplers"),
            _ => Ok(part.plus(member.first_word)),
        }
    }

    /// An untyped chain names the type that its base is taken to point to.
    pub(super) fn access_chain(&mut self, inst: Inst, base_type: Option<TypeId>) -> Result<()> {
        use Op::*;
        let mut pointer = self.pointer(inst.arg(0))?;
        if let Some(ty) = base_type {
            pointer = self.reinterpret(pointer, ty)?;
        }
        let mut indices = inst.args_from(1);
        if matches!(
            inst.op,
            PtrAccessChain
                | InBoundsPtrAccessChain
                | UntypedPtrAccessChainKHR
                | UntypedInBoundsPtrAccessChainKHR
        ) {
            let stride = self.neighbour_stride(inst.arg(0), pointer)?;
            let index = self.widened(inst.arg(1), Sign::Signed)?[0];
            pointer = match self.b.is_wide(pointer) {
                true => self.b.advance_wide(pointer, Sign::Signed, index, stride),
                false => self.b.advance_far(pointer, index, stride),
            };
            indices = inst.args_from(2);
        }
        for &index in indices {
            pointer = match self.types[pointer.ty].shape {
                Shape::Struct { .. } => self.part_of(pointer, self.constant(index)?)?,
                _ => self.element_of(pointer, self.widened(index, Sign::Signed)?[0])?,
            };
        }
        self.define_pointer(inst.id, pointer)
    }

    /// The distance from a pointee to the next one in its array.
    fn neighbour_stride(&mut self, id: Id, pointer: Pointer) -> Result<u32> {
        Ok(match pointer.base {
            Base::Memory { space, .. } if self.is_explicit(space) => {
                let pointer_type = self.module.definition(id)?.ty;
                let is_untyped = self.module.definition(pointer_type)?.op == Op::TypeUntypedPointerKHR;
                match (self.ty(pointer_type)?.stride, pointer.array_stride) {
                    (0, _) if is_untyped => 1,
                    // Only `OpPtrDiff` may go without a stride on the pointer's type.
                    (0, 0) => self.explicit_size(pointer.ty, pointer.matrix)?,
                    (0, stride) | (stride, _) => stride,
                }
            }
            Base::Memory { .. } => self.types[pointer.ty].bytes,
            _ => self.types[pointer.ty].words,
        })
    }

    pub(super) fn compare_pointers(&mut self, inst: Inst) -> Result<()> {
        let (b, left, right) = (self.b, self.pointer(inst.arg(0))?, self.pointer(inst.arg(1))?);
        let (x, y) = (self.absolute(left)?, self.absolute(right)?);
        let result = match inst.op {
            Op::PtrEqual => b.equal(x, y),
            Op::PtrNotEqual => b.not(b.equal(x, y)),
            _ => {
                let bytes = if b.is_wide(left) { b.sub(x, y) } else { b.sub(x, y).low() };
                let counts_bytes = self.is_untyped(inst.arg(0))?;
                let stride = if counts_bytes { 1 } else { self.neighbour_stride(inst.arg(0), left)? };
                b.div(Sign::Signed, bytes, b.int(bytes, stride.into()))
            }
        };
        self.define_widened(inst, Sign::Signed, &[result])
    }

    /// The bytes from the start of an explicitly laid out type to the end of its last scalar.
    pub(super) fn explicit_size(&mut self, ty: TypeId, matrix: MatrixLayout) -> Result<u32> {
        self.spend(1)?;
        let whole = self.types[ty];
        let (bytes, rows) = (whole.scalar.bits() / 8, self.types[whole.element].count);
        let repeated = |count: u32, stride: u32, last: u32| {
            count.saturating_sub(1).saturating_mul(stride).saturating_add(last)
        };
        Ok(match whole.shape {
            Shape::Scalar | Shape::Vector | Shape::Pointer { .. } => whole.count * bytes,
            Shape::Matrix if matrix.row_major => repeated(rows, matrix.stride, whole.count * bytes),
            Shape::Matrix => repeated(whole.count, matrix.stride, rows * bytes),
            Shape::Array => {
                repeated(whole.count, whole.stride, descend(|| self.explicit_size(whole.element, matrix))?)
            }
            _ => {
                let mut end = 0;
                for member in self.types.members(ty).to_vec() {
                    end = descend(|| self.explicit_size(member.ty, member.matrix))?
                        .saturating_add(member.offset)
                        .max(end);
                }
                end
            }
        })
    }
}
