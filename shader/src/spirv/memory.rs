//! Loads, stores and copies.

use rspirv::spirv::{self, MemoryAccess};
use smallvec::SmallVec;

use super::binary::{Id, Inst};
use super::code::Num;
use super::pointer::{Base, Pointer};
use super::types::Shape;
use super::values::{Entry, Span};
use super::{Result, Translator, invalid};
use crate::ir::{Access, MAX_PROMOTED_WORDS, Op, Space, Value, descend};

/// Larger values stay in memory, and loops copy them.
pub const LARGE_VALUE_WORDS: u32 = 512;
/// Among this many constants or fewer, selections are quicker than a look-up.
const FEW_CHOICES: u32 = 4;
const ACCESS_ELEMENTS: usize = 4;

impl Translator<'_> {
    pub(super) fn load_instruction(&mut self, inst: Inst) -> Result<()> {
        let mut pointer = self.pointer_to(inst.arg(0), inst.ty)?;
        let shared = MemoryAccess::VOLATILE | MemoryAccess::MAKE_POINTER_VISIBLE;
        if MemoryAccess::from_bits_retain(inst.arg(1)).intersects(shared) {
            pointer = pointer.coherent();
        }
        if self.types[pointer.ty].words <= LARGE_VALUE_WORDS {
            let start = self.words.len();
            self.push_loaded(pointer)?;
            return self.define_from(inst, start);
        }
        // A copy of its own for each assignment would take private memory without bound.
        let is_passing = !pointer.is_constant() && self.is_only_stored(inst.id)?;
        let stays = pointer.is_constant() || is_passing && matches!(pointer.base, Base::Local(_));
        if !stays {
            let local = if is_passing {
                self.shared_local(inst.ty, pointer.ty)?
            } else {
                self.new_local(pointer.ty)?
            };
            let copy = Pointer::new(Base::Local(local), pointer.ty);
            self.copy(copy, pointer)?;
            pointer = copy;
        }
        let index = self.keep(pointer);
        self.set(inst.id, Entry::Stored(index))
    }

    /// Whether a value's one use is a store that follows it, with no more than the making of a pointer between.
    fn is_only_stored(&mut self, id: Id) -> Result<bool> {
        use spirv::Op::{AccessChain, InBoundsAccessChain, Line, NoLine, Store};
        let module = self.module;
        if self.mentions.is_empty() {
            let words = module.insts(module.first_function..module.len()).flat_map(|inst| inst.args);
            words.for_each(|&word| *self.mentions.entry(word).or_default() += 1);
        }
        let mut following = module.insts(module.position(id)? + 1..module.len());
        let next =
            following.find(|inst| !matches!(inst.op, AccessChain | InBoundsAccessChain | Line | NoLine));
        Ok(next.is_some_and(|next| next.op == Store && next.arg(1) == id)
            && self.mentions.get(&id) == Some(&1))
    }

    pub(super) fn load(&mut self, pointer: Pointer) -> Result<Span> {
        let start = self.words.len();
        self.push_loaded(pointer)?;
        self.close(pointer.ty, start)
    }

    /// Whether an access is made in one piece, rather than part by part.
    fn is_whole(&self, pointer: Pointer) -> bool {
        match (pointer.base, self.types[pointer.ty].shape) {
            (Base::Local(_) | Base::Table { .. } | Base::Zero | Base::BuiltIn(_), _) => true,
            (Base::Memory { space, .. }, Shape::Vector) => {
                pointer.component_stride == 0 || !self.is_explicit(space)
            }
            (_, shape) => {
                !matches!(shape, Shape::Vector | Shape::Matrix | Shape::Array | Shape::Struct { .. })
            }
        }
    }

    fn push_loaded(&mut self, pointer: Pointer) -> Result<()> {
        let (b, ty) = (self.b, self.types[pointer.ty]);
        if !self.is_whole(pointer) {
            self.spend(ty.count as usize)?;
            return descend(|| {
                (0..ty.count).try_for_each(|index| self.push_loaded(self.part_of(pointer, index)?))
            });
        }
        self.spend(ty.words as usize)?;
        let offsets = (0..ty.words).map(|word| b.offset(pointer.plus(word)));
        match pointer.base {
            Base::Local(local) => self.words.extend(offsets.map(|index| b.load_local(local, index).value())),
            Base::Zero | Base::Unplaced { .. } => self.words.extend((0..ty.words).map(|_| b.word(0).value())),
            Base::Table { span, local } => {
                for index in offsets {
                    let table = self.words_of(span);
                    let word = match b.known(index) {
                        Some(index) => table.get(index as usize).copied().unwrap_or(b.word(0).value()),
                        None if table.len() <= FEW_CHOICES as usize => {
                            b.choose(index, &self.as_words(span)).value()
                        }
                        None => b.load_local(local, index).value(),
                    };
                    self.words.push(word);
                }
            }
            Base::BuiltIn(built_in) => {
                let words = self.read_built_in(built_in)?;
                self.words.extend(offsets.map(|index| b.choose(index, &words).value()));
            }
            Base::Descriptors(index) if self.mappings.is_some() => {
                self.words.extend(
                    self.load_mapped(self.resources[index as usize], pointer)?
                        .into_iter()
                        .flat_map(Num::words),
                );
            }
            Base::Memory { .. } if ty.is_descriptor() => {
                self.words.extend(
                    self.load_from_heap(pointer.ty, b.offset(pointer))?.into_iter().flat_map(Num::words),
                );
            }
            Base::Descriptors(resource) if matches!(ty.shape, Shape::AccelerationStructure) => {
                let binding = self.resources[resource as usize].binding;
                self.words.extend_from_slice(&b.emit(Op::Buffer(binding), &[b.offset(pointer)])[..2]);
            }
            Base::Descriptors(resource) => {
                let handle = [b.word(resource).value(), b.offset(pointer).value()];
                self.words.extend(handle.into_iter().cycle().take(ty.words as usize));
            }
            Base::Interface(place) => self.words.extend(self.read_interface(pointer, place, None).words()),
            Base::Memory { space, address } => {
                for (part, access) in self.accesses(pointer, space) {
                    self.words.extend(b.emit_words(Op::Load(access), &b.address(space, address, part)));
                }
            }
        }
        Ok(())
    }

    fn as_words(&self, span: Span) -> SmallVec<[Num; 4]> {
        self.words_of(span).iter().map(|&word| Num::Word(word)).collect()
    }

    /// The accesses that cover a scalar or vector.
    fn accesses(&self, pointer: Pointer, space: Space) -> impl Iterator<Item = (Pointer, Access)> + use<> {
        let ty = &self.types[pointer.ty];
        let (words, bytes) = (ty.words, if self.is_dense(space) { ty.scalar.bits().min(32) / 8 } else { 4 });
        (0..words).step_by(ACCESS_ELEMENTS).map(move |first| {
            let count = (words - first).min(ACCESS_ELEMENTS as u32) as u8;
            (pointer.plus(first * bytes), Access { space, bytes: bytes as u8, count })
        })
    }

    pub(super) fn store_id(&mut self, pointer: Pointer, value: Id) -> Result<()> {
        match (self.entry(value)?, pointer.base) {
            // It has held this value from the start.
            (_, Base::Table { .. }) => Ok(()),
            (Entry::Stored(source), _) => self.copy(pointer, self.pointers[source as usize]),
            _ => {
                let span = self.span(value)?;
                self.store(pointer, span)
            }
        }
    }

    pub(super) fn store(&mut self, pointer: Pointer, value: Span) -> Result<()> {
        let (b, ty) = (self.b, self.types[pointer.ty]);
        if ty.words != self.types[value.ty].words {
            return invalid("the value does not have the pointee's type");
        }
        if !self.is_whole(pointer) {
            self.spend(ty.count as usize)?;
            return descend(|| {
                (0..ty.count).try_for_each(|index| {
                    let (ty, first_word) = self.types.part(pointer.ty, index)?;
                    self.store(self.part_of(pointer, index)?, Span { ty, start: value.start + first_word })
                })
            });
        }
        self.spend(ty.words as usize)?;
        let value = Span { ty: pointer.ty, ..value };
        match pointer.base {
            Base::Local(local) => {
                for (&word, index) in self.words_of(value).iter().zip(0..) {
                    b.store_local(local, b.offset(pointer.plus(index)), Num::Word(word));
                }
            }
            Base::Interface(place) if ty.is_numeric() => {
                self.write_interface(pointer, place, self.split(value)[0])?
            }
            Base::Memory { space, address } if !matches!(space, Space::Uniform | Space::PushConstant) => {
                let space = if space == Space::ReadOnly { Space::Storage } else { space };
                let escapes = self.is_dense(space) || space == Space::Payload;
                let exposed = |x| if escapes { b.exposed(ty.scalar, x) } else { x };
                let words: SmallVec<[Value; 8]> =
                    self.split(value).into_iter().flat_map(|x| exposed(x).words()).collect();
                for ((part, access), words) in
                    self.accesses(pointer, space).zip(words.chunks(ACCESS_ELEMENTS))
                {
                    let mut args = SmallVec::<[Value; 8]>::from_slice(&b.address(space, address, part));
                    args.extend_from_slice(words);
                    b.emit_words(Op::Store(access), &args);
                }
            }
            _ => return invalid("the pointee cannot be written"),
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, target: Pointer, source: Pointer) -> Result<()> {
        let (b, ty) = (self.b, self.types[source.ty]);
        if ty.words <= LARGE_VALUE_WORDS {
            let value = self.load(source)?;
            return self.store(target, value);
        }
        if let (Base::Local(to), Base::Local(from)) = (target.base, source.base)
            && ty.words > MAX_PROMOTED_WORDS
            && self.types[target.ty].words == ty.words
        {
            b.count(b.word(0), b.word(ty.words), 1, |word| {
                let value = b.load_local(from, b.add(b.offset(source), word));
                b.store_local(to, b.add(b.offset(target), word), value);
            });
            return Ok(());
        }
        if !matches!(ty.shape, Shape::Array) {
            self.spend(ty.count as usize)?;
            return descend(|| {
                (0..ty.count).try_for_each(|index| {
                    self.copy(self.part_of(target, index)?, self.part_of(source, index)?)
                })
            });
        }
        b.count(b.word(0), b.word(ty.count), 1, |index| {
            descend(|| self.copy(self.element_of(target, index)?, self.element_of(source, index)?))
        })
    }
}
