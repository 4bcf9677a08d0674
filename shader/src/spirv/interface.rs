//! Input and output variables: their slots, their qualifiers, and reading and writing them.

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::binary::{Id, Inst};
use super::built_ins;
use super::code::{Num, Nums};
use super::decorations::Decorated;
use super::integer::Sign;
use super::pointer::{Base, Channel, Place, Pointer};
use super::types::{Scalar, Shape, TypeId, align};
use super::{Result, Translator, invalid, unsupported};
use crate::Error;
use crate::interface::{Capture, Port, Slots, StageKind, slot};
use crate::ir::{self, InterpolateAt, Local, descend};

/// The decorations that a variable's parts inherit.
#[derive(Clone, Copy, Default)]
struct Qualifiers {
    flat: bool,
    no_perspective: bool,
    centroid: bool,
    per_sample: bool,
    stream: u32,
    buffer: u32,
    stride: u32,
}

/// One slot of a variable.
#[derive(Clone, Copy)]
struct Word {
    slot: u32,
    built_in: Option<u32>,
    qualifiers: Qualifiers,
    /// Its transform feedback offset.
    captured_at: Option<u32>,
    scalar: Scalar,
}

pub struct Outputs {
    /// Each with the local that holds it, and its index there.
    words: Vec<(Word, Local, u32)>,
    /// The first slots of the built-ins that the shader stores to. Others are not written out.
    stored_built_ins: Slots,
    stored_at_first_write: Option<Slots>,
    /// Those of a mesh shader, which have no locals.
    mesh_built_ins: Vec<(Port, Word)>,
}

impl Outputs {
    pub fn new(stored_built_ins: Slots) -> Outputs {
        Outputs {
            words: Vec::new(),
            stored_built_ins,
            stored_at_first_write: None,
            mesh_built_ins: Vec::new(),
        }
    }

    pub fn stored_mesh_built_ins(&self) -> impl Iterator<Item = (Port, u32)> {
        let is_stored =
            |word: &Word| word.built_in.is_some_and(|first| self.stored_built_ins.contains(first));
        self.mesh_built_ins
            .iter()
            .filter(move |(_, word)| is_stored(word))
            .map(|&(port, word)| (port, word.slot))
    }

    /// All the stored built-ins, if outputs were written before some of them were known.
    pub fn late_built_ins(&self) -> Option<Slots> {
        self.stored_at_first_write
            .filter(|&early| early != self.stored_built_ins)
            .map(|_| self.stored_built_ins)
    }
}

impl Qualifiers {
    fn with(self, decorated: Decorated) -> Qualifiers {
        Qualifiers {
            flat: self.flat || decorated.has(Decoration::Flat) || decorated.has(Decoration::PerPrimitiveEXT),
            no_perspective: self.no_perspective || decorated.has(Decoration::NoPerspective),
            centroid: self.centroid || decorated.has(Decoration::Centroid),
            per_sample: self.per_sample || decorated.has(Decoration::Sample),
            stream: decorated.get(Decoration::Stream).unwrap_or(self.stream),
            buffer: decorated.get(Decoration::XfbBuffer).unwrap_or(self.buffer),
            stride: decorated.get(Decoration::XfbStride).unwrap_or(self.stride),
        }
    }
}

fn built_in_of(decorated: Decorated) -> Option<BuiltIn> {
    decorated.get(Decoration::BuiltIn).and_then(BuiltIn::from_u32)
}

impl<'m> Translator<'m> {
    pub(super) fn declare_interface(&mut self, variables: &[Id]) -> Result<()> {
        for &id in variables {
            let inst = self.module.definition(id)?;
            self.current = inst;
            let class = StorageClass::from_u32(inst.arg(0)).filter(|_| inst.op == Op::Variable);
            // Before SPIR-V 1.4 a variable may be listed twice.
            if matches!(class, Some(StorageClass::Input | StorageClass::Output)) && self.entry(id).is_err() {
                self.declare_interface_variable(inst, class == Some(StorageClass::Output))?;
            }
        }
        let captures = &mut self.declarations.captures;
        for index in 0..captures.len() {
            // One variable's stride stands for all that share its buffer.
            let in_same_buffer = captures.iter().filter(|capture| capture.buffer == captures[index].buffer);
            captures[index].stride = in_same_buffer.map(|capture| capture.stride).max().unwrap_or(0);
        }
        Ok(())
    }

    fn declare_interface_variable(&mut self, inst: Inst, is_output: bool) -> Result<()> {
        let (_, ty) = self.pointee(self.type_id(inst.ty)?)?;
        let decorated = self.module.decorations.of(inst.id);
        let number = |kind| decorated.get(kind).unwrap_or(0);
        if decorated.has(Decoration::BuiltIn) && built_in_of(decorated).is_none() {
            return unsupported(format!("built-in {}", number(Decoration::BuiltIn)));
        }
        let origin = number(Decoration::Location).saturating_mul(4);
        let source = if number(Decoration::Index) != 0 { slot::SECOND_SOURCE } else { 0 };
        let channel = self.channel(decorated, ty, is_output);
        let mut place = Place { channel, is_output, origin, built_in: None, slots: (0, 0) };
        let mut pointer = Pointer::new(Base::Interface(place), ty);
        pointer.offset = origin.saturating_add(number(Decoration::Component)).saturating_add(source);
        if let Some(built_in) = built_in_of(decorated) {
            pointer = self.built_in_pointer(pointer, place, built_in);
        }

        let mut words = Vec::new();
        let one_vertex = if let Base::Interface(Place { channel: Channel::Port(_, None), .. }) = pointer.base
        {
            self.part_of(pointer, 0)?
        } else {
            pointer
        };
        let mut captured_at = decorated.get(Decoration::Offset);
        self.list_words(one_vertex, Qualifiers::default().with(decorated), &mut captured_at, &mut words)?;

        if let Base::Interface(rooted) = pointer.base {
            let slots = || words.iter().map(|word: &Word| word.slot);
            place = Place { slots: (slots().min().unwrap_or(0), slots().max().unwrap_or(0)), ..rooted };
            if is_output && matches!(channel, Channel::Input) {
                place.channel = Channel::Output(self.b.local(place.slots.1 - place.slots.0 + 1));
            }
            pointer.base = Base::Interface(place);
            words.into_iter().try_for_each(|word| self.declare_word(place, word))?;
            if self.tracks_definedness() {
                self.unset_interface(inst.id, place);
            }
        }
        self.define_pointer(inst.id, pointer)?;
        if let Some(&initialiser) = inst.args.get(1) {
            // A mesh's outputs start as zeros.
            if self.declarations.kind == StageKind::Mesh
                && self.module.definition(initialiser)?.op == Op::ConstantNull
            {
                return self.b.check();
            }
            self.store_id(pointer, initialiser)?;
            if matches!(channel, Channel::Port(..)) {
                // Every invocation of the patch has just done the same.
                self.b.emit(ir::Op::Barrier, &[]);
            }
        }
        self.b.check()
    }

    /// The port of a variable, or `Input` if it has none.
    fn channel(&self, decorated: Decorated, ty: TypeId, is_output: bool) -> Channel {
        use StageKind::*;
        let (per_vertex, per_patch) = match (self.declarations.kind, is_output) {
            (TessellationControl, true) => (Port::VertexOutput, Port::PatchOutput),
            (TessellationControl | TessellationEvaluation | Geometry, false) => {
                (Port::VertexInput, Port::PatchInput)
            }
            (Mesh, true) => return Channel::Port(self.mesh_port(decorated, ty), None),
            (Fragment, false) if self.is_per_vertex(decorated, ty) => {
                return Channel::Port(Port::VertexInput, None);
            }
            _ => return Channel::Input,
        };
        let is_patch = |decorated: Decorated| {
            decorated.has(Decoration::Patch)
                || matches!(built_in_of(decorated), Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner))
        };
        let first_member = self.module.decorations.of_member(self.types[self.types.innermost(ty)].id, 0);
        if is_patch(decorated) || is_patch(first_member) || !matches!(self.types[ty].shape, Shape::Array) {
            return Channel::Port(per_patch, Some(self.b.word(0)));
        }
        Channel::Port(per_vertex, None)
    }

    /// Whether a fragment input is an array of the values at the primitive's vertices.
    fn is_per_vertex(&self, decorated: Decorated, ty: TypeId) -> bool {
        let first_member = self.module.decorations.of_member(self.types[self.types.innermost(ty)].id, 0);
        matches!(self.types[ty].shape, Shape::Array)
            && [decorated, first_member].iter().any(|part| part.has(Decoration::PerVertexKHR))
    }

    fn built_in_pointer(&self, pointer: Pointer, place: Place, built_in: BuiltIn) -> Pointer {
        match built_ins::first_slot(built_in, self.declarations.kind, place.is_output) {
            Some(first) => Pointer {
                base: Base::Interface(Place { built_in: Some(first), ..place }),
                offset: first,
                ..pointer
            },
            None => Pointer::new(Base::BuiltIn(built_in), pointer.ty),
        }
    }

    /// Steps to a member. One without a location of its own follows the one before.
    pub(super) fn interface_member(&self, pointer: Pointer, place: Place, index: u32) -> Result<Pointer> {
        let members = self.types.members(pointer.ty);
        let decorated = |member| self.module.decorations.of_member(self.types[pointer.ty].id, member);
        let part = Pointer { ty: members[index as usize].ty, ..pointer };
        if let Some(built_in) = built_in_of(decorated(index)) {
            return Ok(self.built_in_pointer(part, place, built_in));
        }
        if index >= slot::COUNT {
            return Err(too_many_locations());
        }
        let (mut start, mut next) = (0u32, 0);
        for (member, number) in members.iter().zip(0..=index) {
            let own = decorated(number).get(Decoration::Location);
            start = own.map_or(next, |location| location.saturating_mul(4).wrapping_sub(place.origin));
            next = start.wrapping_add(self.types[member.ty].locations.wrapping_mul(4));
        }
        Ok(part.plus(start).plus(decorated(index).get(Decoration::Component).unwrap_or(0)))
    }

    fn list_words(
        &mut self,
        pointer: Pointer,
        qualifiers: Qualifiers,
        captured_at: &mut Option<u32>,
        words: &mut Vec<Word>,
    ) -> Result<()> {
        self.spend(1)?;
        let ty = self.types[pointer.ty];
        let place = match pointer.base {
            Base::Interface(place) => place,
            Base::BuiltIn(BuiltIn::SampleId | BuiltIn::SamplePosition) => {
                self.declarations.sample_shading = true;
                return Ok(());
            }
            _ => return Ok(()),
        };
        *captured_at = captured_at.map(|offset| align(offset, ty.alignment));
        if !ty.is_composite() {
            let limit = if place.built_in.is_some() { slot::COUNT } else { slot::USER_COUNT };
            if pointer.offset.saturating_add(ty.words) > limit {
                return Err(too_many_locations());
            }
            for slot in pointer.offset..pointer.offset + ty.words {
                words.push(Word {
                    slot,
                    built_in: place.built_in,
                    qualifiers,
                    captured_at: *captured_at,
                    scalar: ty.scalar,
                });
                *captured_at = captured_at.map(|offset| offset.saturating_add(4));
            }
            return Ok(());
        }
        let is_block_array =
            matches!(ty.shape, Shape::Array) && self.is_block(self.types.innermost(pointer.ty));
        let is_block = self.is_block(pointer.ty);
        for index in 0..ty.count {
            let decorated = self.module.decorations.of_member(ty.id, index);
            let mut qualifiers = qualifiers.with(decorated);
            if is_block_array {
                // Each element of an array of blocks is captured to a buffer of its own.
                let blocks = self.types[ty.element].locations
                    / self.types[self.types.innermost(ty.element)].locations.max(1);
                qualifiers.buffer = qualifiers.buffer.wrapping_add(index.wrapping_mul(blocks));
            }
            if is_block || decorated.has(Decoration::Offset) {
                *captured_at = decorated.get(Decoration::Offset);
            }
            descend(|| self.list_words(self.part_of(pointer, index)?, qualifiers, captured_at, words))?;
        }
        *captured_at = captured_at.map(|offset| align(offset, ty.alignment));
        Ok(())
    }

    fn declare_word(&mut self, place: Place, word: Word) -> Result<()> {
        let (declared, Word { slot, qualifiers, .. }) = (&mut self.declarations, word);
        match place.channel {
            Channel::Port(port, _) if declared.kind == StageKind::Mesh && word.built_in.is_some() => {
                self.outputs.mesh_built_ins.push((port, word));
            }
            Channel::Port(port, _) => declared.ports[port as usize].insert(slot),
            Channel::Output(local) => {
                if self.outputs.words.len() > 4 * slot::COUNT as usize {
                    return Err(too_many_locations());
                }
                declared.has_integer_alpha |= slot == 3 && matches!(word.scalar, Scalar::Int { .. });
                self.outputs.words.push((word, local, slot - place.slots.0));
                if let Some(offset) = word.captured_at.filter(|_| self.modes.transform_feedback) {
                    let Qualifiers { stream, buffer, stride, .. } = qualifiers;
                    declared.captures.push(Capture { slot, stream, buffer, offset, stride });
                }
            }
            Channel::Input if declared.kind == StageKind::Fragment => {
                let is_index = matches!(slot, slot::LAYER | slot::VIEWPORT_INDEX | slot::PRIMITIVE_ID);
                let is_linear = qualifiers.no_perspective || word.built_in == Some(slot::BARY_COORD_NO_PERSP);
                let sets = [
                    (qualifiers.flat || is_index, &mut declared.flat),
                    (is_linear, &mut declared.no_perspective),
                    (qualifiers.centroid, &mut declared.centroid),
                    (qualifiers.per_sample, &mut declared.per_sample),
                ];
                sets.into_iter().filter(|set| set.0).for_each(|(_, set)| set.insert(slot));
                declared.sample_shading |= qualifiers.per_sample;
            }
            Channel::Input => {}
        }
        Ok(())
    }

    /// Reads a scalar, at another place in the pixel if `elsewhere` names one.
    pub(super) fn read_interface(
        &self,
        pointer: Pointer,
        place: Place,
        elsewhere: Option<(InterpolateAt, &[Num])>,
    ) -> Num {
        let (b, scalar, (first, last)) = (self.b, self.types[pointer.ty].scalar, place.slots);
        let input = |slot| match elsewhere {
            Some((at, args)) if !self.declarations.flat.contains(slot) => {
                b.op(ir::Op::Interpolate(slot, at), args)
            }
            _ => b.op(ir::Op::Input(slot), &[]),
        };
        let word = |pointer: Pointer| match (place.channel, pointer.dynamic) {
            (Channel::Port(port, vertex), _) => {
                b.op(ir::Op::ReadPort(port), &[vertex.unwrap_or(b.word(0)), b.offset(pointer)])
            }
            (Channel::Output(local), _) => b.load_local(local, b.offset(pointer.plus(first.wrapping_neg()))),
            (Channel::Input, None) => input(pointer.offset.clamp(first, last)),
            (Channel::Input, Some(_)) => {
                let inputs: Nums = (first..=last).map(input).collect();
                b.choose(b.offset(pointer.plus(first.wrapping_neg())), &inputs)
            }
        };
        match scalar.bits() {
            64 => Num::pair(word(pointer), word(pointer.plus(1))),
            _ => b.narrow(scalar, Sign::Unsigned, word(pointer)),
        }
    }

    /// Writes a scalar.
    pub(super) fn write_interface(&mut self, pointer: Pointer, place: Place, value: Num) -> Result<()> {
        let (b, scalar) = (self.b, self.types[pointer.ty].scalar);
        let sign = if let Scalar::Int { signed: true, .. } = scalar { Sign::Signed } else { Sign::Unsigned };
        let value = b.widen(scalar, sign, value);
        let value = if value.is_pair() || matches!(place.channel, Channel::Port(..)) {
            b.exposed(scalar, value)
        } else {
            value
        };
        for (word, index) in value.words().map(Num::Word).zip(0..) {
            let pointer = pointer.plus(index);
            match place.channel {
                Channel::Output(local) => {
                    b.store_local(local, b.offset(pointer.plus(place.slots.0.wrapping_neg())), word)
                }
                Channel::Port(port, Some(vertex)) if place.is_output => {
                    b.emit(ir::Op::WritePort(port), &[vertex, b.offset(pointer), word]);
                }
                _ => return invalid("an input cannot be written"),
            }
        }
        if let Some(first) = place.built_in {
            self.outputs.stored_built_ins.insert(first);
        }
        Ok(())
    }

    /// `InterpolateAtCentroid` and its kin.
    pub(super) fn interpolate(&mut self, inst: Inst, at: InterpolateAt) -> Result<()> {
        let pointer = self.pointer(inst.arg(0))?;
        let args = if at == InterpolateAt::Centroid { Nums::new() } else { self.floats(inst.arg(1))? };
        let Base::Interface(place) = pointer.base else {
            let value = self.load(pointer)?;
            return self.define(inst, self.split(value));
        };
        let ty = self.types[pointer.ty];
        let mut results = Nums::new();
        for index in 0..ty.count.min(4) {
            let component = if ty.is_composite() { self.part_of(pointer, index)? } else { pointer };
            results.push(self.read_interface(component, place, Some((at, &args))));
        }
        self.define(inst, results)
    }

    /// Hands on the outputs of one vertex stream.
    pub(super) fn write_outputs(&mut self, stream: u32) {
        let (b, outputs) = (self.b, &mut self.outputs);
        outputs.stored_at_first_write.get_or_insert(outputs.stored_built_ins);
        self.steps += outputs.words.len();
        for &(word, local, index) in &outputs.words {
            let is_stored = word.built_in.is_none_or(|first| outputs.stored_built_ins.contains(first));
            if is_stored
                && (word.qualifiers.stream == stream || self.declarations.kind != StageKind::Geometry)
            {
                let value = b.load_local(local, b.word(index));
                let is_float = word.scalar == Scalar::Float { bits: 32 };
                b.emit(ir::Op::Output(word.slot), &[if is_float { b.canonical(value) } else { value }]);
            }
        }
    }
}

fn too_many_locations() -> Error {
    Error::Limit(format!("the interface reaches past location {}", slot::USER_COUNT / 4 - 1))
}
