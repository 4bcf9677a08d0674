//! The variables, built-ins and calls of ray-tracing stages.
//!
//! Payloads and hit attributes are ordinary locals, which may become values. They are copied from a record when
//! the shader starts and when a call returns, and to one before a call and when the shader ends.

use std::mem::offset_of;

use rays::layout::Instance;
use rspirv::spirv::{BuiltIn, Op, StorageClass};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::binary::{Id, Inst};
use super::code::{Code, Num, Nums};
use super::integer::Sign;
use super::pointer::{Base, Pointer};
use super::types::{Scalar, Shape, TypeId};
use super::{Result, Translator, invalid};
use crate::ir::{self, Local, RecordWords, Side, Space, Value, WaveOp, descend};
use crate::sites::Site;
use crate::wave::{
    ATTRIBUTE_WORDS, CallKind, MAX_HIT_ATTRIBUTE_BYTES, PAYLOAD_WORD, ShaderCall, record_word, verdict,
};
use crate::{Error, RayValue, StageKind, SystemValue};

/// Loops copy larger payloads.
const UNROLLED_WORDS: u32 = 128;
const WORD: Scalar = Scalar::Int { bits: 32, signed: false };

#[derive(Default)]
pub struct RayInterface {
    /// The payload or callable data that the shader is given.
    incoming: Option<Pointer>,
    attributes: Option<Pointer>,
    /// An any-hit shader's.
    verdict: Option<Local>,
}

#[derive(Clone, Copy)]
enum Direction {
    FromRecord,
    ToRecord,
}

impl Code {
    fn ray_value(&self, value: RayValue) -> Num {
        self.system(SystemValue::Ray(value))
    }

    /// Words of the incoming record that stay as they are while the invocation runs.
    fn fixed_words(&self, first: u8, count: u8) -> Nums {
        (first..first + count).map(|word| self.ray_value(RayValue::Record(word))).collect()
    }

    fn load_record(&self, side: Side, first: u8, index: Num, count: u32) -> Vec<Value> {
        let piece = |start: u32| {
            let words = RecordWords { side, first, count: (count - start).min(4) as u8 };
            self.emit(ir::Op::Wave(WaveOp::Load(words)), &[self.add(index, self.word(start))])
        };
        (0..count).step_by(4).flat_map(piece).collect()
    }

    fn store_record(&self, side: Side, first: u8, index: Num, numbers: &[Num]) {
        let values: Vec<Value> = numbers.iter().flat_map(|number| number.words()).collect();
        for (piece, start) in values.chunks(4).zip((0..).step_by(4)) {
            let words = RecordWords { side, first, count: piece.len() as u8 };
            let index = self.add(index, self.word(start)).value();
            self.emit_words(ir::Op::Wave(WaveOp::Store(words)), &[&[index], piece].concat());
        }
    }

    fn changing_word(&self, word: u8) -> Num {
        Num::Word(self.load_record(Side::Incoming, word, self.word(0), 1)[0])
    }

    /// One of the words of a field of the instance that is hit.
    fn instance_word(&self, field: usize, word: u8) -> Num {
        self.ray_value(RayValue::Instance((field / 4) as u8 + word))
    }

    /// The ray's origin or direction in the space of the instance.
    fn in_object_space(&self, first: u8, is_point: bool) -> Nums {
        let vector = self.fixed_words(first, 3);
        let component = |row: u8| {
            let [x, y, z, offset] = [0, 1, 2, 3]
                .map(|column| self.instance_word(offset_of!(Instance, world_to_object), 3 * column + row));
            let sum = match is_point {
                true => self.op(ir::Op::Fma, &[x, vector[0], offset]),
                false => self.op(ir::Op::FMul, &[x, vector[0]]),
            };
            self.op(ir::Op::Fma, &[z, vector[2], self.op(ir::Op::Fma, &[y, vector[1], sum])])
        };
        (0..3).map(component).collect()
    }
}

impl<'m> Translator<'m> {
    pub(super) fn ray_built_in(&self, built_in: BuiltIn) -> Option<Nums> {
        use BuiltIn::*;
        let (b, kind) = (self.b, self.declarations.kind);
        let one = |word| b.fixed_words(word, 1);
        let (origin, direction) = (record_word!(ray, Ray.origin), record_word!(ray, Ray.direction));
        Some(match built_in {
            _ if !kind.traces_rays() => return None,
            LaunchIdKHR => b.fixed_words(record_word!(launch_id), 3),
            LaunchSizeKHR => (0..3).map(|axis| b.ray_value(RayValue::LaunchSize(axis))).collect(),
            WorldRayOriginKHR => b.fixed_words(origin, 3),
            WorldRayDirectionKHR => b.fixed_words(direction, 3),
            ObjectRayOriginKHR => b.in_object_space(origin, true),
            ObjectRayDirectionKHR => b.in_object_space(direction, false),
            RayTminKHR => one(record_word!(ray, Ray.t_min)),
            RayTmaxKHR => match kind {
                StageKind::Intersection => smallvec![b.changing_word(record_word!(ray, Ray.t_max))],
                StageKind::Miss => one(record_word!(ray, Ray.t_max)),
                _ => one(record_word!(hit, Hit.t)),
            },
            IncomingRayFlagsKHR => one(record_word!(ray, Ray.flags)),
            CullMaskKHR => smallvec![b.and(one(record_word!(ray, Ray.cull_mask))[0], b.word(0xff))],
            HitKindKHR => one(record_word!(hit, Hit.kind)),
            PrimitiveId => one(record_word!(primitive, Primitive.index)),
            RayGeometryIndexKHR => one(record_word!(primitive, Primitive.geometry)),
            InstanceId => smallvec![b.instance_word(offset_of!(Instance, index), 0)],
            InstanceCustomIndexKHR => {
                smallvec![
                    b.and(b.instance_word(offset_of!(Instance, custom_index_and_mask), 0), b.word(0xff_ffff))
                ]
            }
            // It is stored by rows.
            ObjectToWorldKHR => (0..12)
                .map(|at| b.instance_word(offset_of!(Instance, object_to_world), at % 3 * 4 + at / 3))
                .collect(),
            WorldToObjectKHR => {
                (0..12).map(|at| b.instance_word(offset_of!(Instance, world_to_object), at)).collect()
            }
            HitTriangleVertexPositionsKHR => b.fixed_words(record_word!(vertices), 9),
            _ => return None,
        })
    }

    /// Vulkan allows one, but GPUs forgive a shader that also declares the payloads of its own calls as incoming.
    /// Of several, the given one is used, is preferably passed to no call, and else is the largest.
    fn incoming_variable(&mut self, variables: &[Id]) -> Result<Option<Id>> {
        use StorageClass::{IncomingCallableDataKHR, IncomingRayPayloadKHR};
        let (module, mut ranks) = (self.module, FxHashMap::default());
        for &id in variables {
            self.current = module.definition(id)?;
            let class = StorageClass::from_u32(self.current.arg(0));
            if matches!(class, Some(IncomingRayPayloadKHR | IncomingCallableDataKHR)) {
                let ty = self.pointer(id)?.ty;
                ranks.insert(id, (false, true, self.types[ty].words));
            }
        }
        if ranks.len() > 1 {
            for inst in module.insts(module.first_function..module.len()) {
                for id in inst.args {
                    let Some((is_used, stays, _)) = ranks.get_mut(id) else { continue };
                    *is_used = true;
                    *stays &= !matches!(inst.op, Op::TraceRayKHR | Op::ExecuteCallableKHR);
                }
            }
        }
        Ok(ranks.into_iter().max_by_key(|&(id, rank)| (rank, id)).map(|(id, _)| id))
    }

    /// The record is an offset in one table, so invocations with different ones still share vectors.
    pub(super) fn shader_record(&self, ty: TypeId) -> Pointer {
        let table = [0, 1, 2].map(|word| self.b.ray_value(RayValue::Table(word)).value());
        let dynamic = Some(self.b.fixed_words(record_word!(table_offset), 1)[0]);
        Pointer { dynamic, ..Pointer::new(self.memory(Space::ReadOnly, &table), ty) }
    }

    /// Fills those of the entry point's variables that come with a value.
    pub(super) fn enter_ray_stage(&mut self, variables: &[Id]) -> Result<()> {
        let (b, kind) = (self.b, self.declarations.kind);
        if let Some(id) = self.incoming_variable(variables)? {
            let (payload, words) = self.payload(id)?;
            (self.rays.incoming, self.declarations.incoming_words) = (Some(payload), words);
            self.copy_payload(payload, Side::Incoming, Direction::FromRecord)?;
        }
        for &id in variables {
            self.current = self.module.definition(id)?;
            match StorageClass::from_u32(self.current.arg(0)) {
                Some(StorageClass::HitAttributeKHR) if kind == StageKind::Intersection => {
                    self.rays.attributes = Some(self.pointer(id)?)
                }
                Some(StorageClass::HitAttributeKHR) => self.unpack_attributes(id)?,
                Some(StorageClass::ShaderRecordBufferKHR) => {
                    let (_, ty) = self.pointee(self.type_id(self.current.ty)?)?;
                    self.define_pointer(id, self.shader_record(ty))?;
                }
                _ => {}
            }
        }
        self.rays.verdict = (kind == StageKind::AnyHit).then(|| b.local(1));
        self.rays.verdict.inspect(|&local| b.store_local(local, b.word(0), b.word(verdict::ACCEPT)));
        b.check()
    }

    pub(super) fn leave_ray_stage(&mut self) -> Result<()> {
        let b = self.b;
        if let Some(payload) = self.rays.incoming {
            self.copy_payload(payload, Side::Incoming, Direction::ToRecord)?;
        }
        if let Some(local) = self.rays.verdict {
            b.store_record(
                Side::Incoming,
                record_word!(verdict),
                b.word(0),
                &[b.load_local(local, b.word(0))],
            );
        }
        Ok(())
    }

    /// What `OpIgnoreIntersectionKHR` and `OpTerminateRayKHR` do before the invocation ends.
    pub(super) fn give_verdict(&self, op: Op) -> Result<()> {
        let Some(local) = self.rays.verdict else { return invalid("it is only for any-hit shaders") };
        let given = if op == Op::TerminateRayKHR { verdict::TERMINATE } else { verdict::IGNORE };
        self.b.store_local(local, self.b.word(0), self.b.word(given));
        Ok(())
    }

    pub(super) fn trace_ray(&mut self, inst: Inst) -> Result<()> {
        let b = self.b;
        let field = |operand, bits: u32, shift| -> Result<Num> {
            Ok(b.shift_left_by(b.and(self.scalar(inst.arg(operand))?.low(), b.word((1 << bits) - 1)), shift))
        };
        let selectors =
            b.or(b.or(field(2, 8, 0)?, field(3, 4, 8)?), b.or(field(4, 4, 12)?, field(5, 16, 16)?));
        let mut ray = Vec::new();
        for operand in 6..10 {
            ray.extend(self.floats(inst.arg(operand))?.into_iter().map(|x| b.canonical(x)));
        }
        ray.extend([self.structure(inst.arg(0))?, self.scalar(inst.arg(1))?, selectors]);
        if ray.iter().flat_map(|number| number.words()).count() != size_of::<rays::Ray>() / 4 {
            return invalid("its operands have the wrong types");
        }
        b.store_record(Side::Outgoing, record_word!(ray), b.word(0), &ray);
        self.call_with_payload(inst, CallKind::Trace, inst.arg(10))
    }

    pub(super) fn execute_callable(&mut self, inst: Inst) -> Result<()> {
        let index = self.scalar(inst.arg(0))?.low();
        self.b.store_record(Side::Outgoing, record_word!(callable_index), self.b.word(0), &[index]);
        self.call_with_payload(inst, CallKind::Callable, inst.arg(1))
    }

    pub(super) fn report_intersection(&mut self, inst: Inst) -> Result<()> {
        let b = self.b;
        let mut hit = vec![b.canonical(self.scalar(inst.arg(0))?.low()), self.scalar(inst.arg(1))?.low()];
        hit.extend(self.pack_attributes()?);
        b.store_record(Side::Incoming, record_word!(hit), b.word(0), &hit);
        self.call_shaders(inst, CallKind::Report, 0)?;
        let given = b.changing_word(record_word!(verdict));
        if let Some(termination) = self.termination {
            b.break_if(b.equal(given, b.word(verdict::TERMINATE)), termination);
        }
        self.define(inst, [b.equal(given, b.word(verdict::ACCEPT))])
    }

    fn call_with_payload(&mut self, inst: Inst, kind: CallKind, variable: Id) -> Result<()> {
        let (payload, words) = self.payload(variable)?;
        self.copy_payload(payload, Side::Outgoing, Direction::ToRecord)?;
        self.call_shaders(inst, kind, words)?;
        self.copy_payload(payload, Side::Outgoing, Direction::FromRecord)
    }

    fn call_shaders(&mut self, inst: Inst, kind: CallKind, payload_words: u32) -> Result<()> {
        let is_checked = self.declarations.sites.diagnostics.checks.is_some();
        let site = if is_checked { self.site(inst, Site::default())? } else { 0 };
        self.b.emit(ir::Op::Wave(WaveOp::Request), &[]);
        self.b.emit(ir::Op::Wave(WaveOp::Call(ShaderCall { kind, payload_words, site })), &[]);
        Ok(())
    }

    /// A variable that records must have room for, and its size in words.
    fn payload(&mut self, variable: Id) -> Result<(Pointer, u32)> {
        let payload = self.pointer(variable)?;
        if !matches!(payload, Pointer { base: Base::Local(_), offset: 0, dynamic: None, .. }) {
            return invalid("a payload must be a whole variable");
        }
        let words = self.types[payload.ty].words;
        self.declarations.payload_words = self.declarations.payload_words.max(words);
        Ok((payload, words))
    }

    fn copy_payload(&mut self, part: Pointer, side: Side, direction: Direction) -> Result<()> {
        let (b, ty) = (self.b, self.types[part.ty]);
        match (ty.shape, direction) {
            (_, Direction::ToRecord) if ty.words <= UNROLLED_WORDS => {
                let numbers: Vec<_> = self.exposed_numbers(part)?.into_iter().map(|(_, x)| x).collect();
                b.store_record(side, PAYLOAD_WORD, b.offset(part), &numbers);
                Ok(())
            }
            (_, Direction::FromRecord) if ty.words <= UNROLLED_WORDS => {
                let words = b.load_record(side, PAYLOAD_WORD, b.offset(part), ty.words);
                self.store_given(part, words)
            }
            (Shape::Array, _) => b.count(b.word(0), b.word(ty.count), 1, |index| {
                descend(|| self.copy_payload(self.element_of(part, index)?, side, direction))
            }),
            _ => (0..ty.count).try_for_each(|index| {
                descend(|| self.copy_payload(self.part_of(part, index)?, side, direction))
            }),
        }
    }

    /// The types of a value's numbers, in order.
    fn scalars(&mut self, id: TypeId) -> Result<Vec<Scalar>> {
        let (ty, mut scalars) = (self.types[id], Vec::new());
        self.spend(1 + ty.count as usize)?;
        if ty.is_composite() {
            for index in 0..ty.count {
                scalars.extend(descend(|| self.scalars(self.types.part(id, index)?.0))?);
            }
        } else if ty.words == ty.scalar.words() {
            scalars.push(ty.scalar);
        } else {
            scalars.resize(ty.words as usize, WORD);
        }
        Ok(scalars)
    }

    /// The numbers of a pointee, as another shader may see their bits.
    fn exposed_numbers(&mut self, pointer: Pointer) -> Result<Vec<(Scalar, Num)>> {
        let (scalars, value) = (self.scalars(pointer.ty)?, self.load(pointer)?);
        let mut words = self.words_of(value);
        let number = |scalar: Scalar| {
            let own;
            (own, words) = words.split_at(scalar.words() as usize);
            (scalar, self.b.exposed(scalar, Num::from_words(own)))
        };
        Ok(scalars.into_iter().map(number).collect())
    }

    /// Stores words from another shader, which may have had another type for what is a boolean here.
    fn store_given(&mut self, pointer: Pointer, words: Vec<Value>) -> Result<()> {
        let (b, scalars, start) = (self.b, self.scalars(pointer.ty)?, self.words.len());
        let types = scalars.iter().flat_map(|&scalar| std::iter::repeat_n(scalar, scalar.words() as usize));
        self.words.extend(types.zip(words).map(|(scalar, word)| match scalar {
            Scalar::Bool => b.not(b.equal(Num::Word(word), b.word(0))).value(),
            _ => word,
        }));
        let value = self.close(pointer.ty, start)?;
        self.store(pointer, value)
    }

    /// For each word of a value, its first bit among the packed attributes and how many bits it has.
    fn attribute_bits(&mut self, ty: TypeId) -> Result<Vec<(u32, u32)>> {
        let (mut places, mut end) = (Vec::new(), 0u32);
        for scalar in self.scalars(ty)? {
            let start = end.next_multiple_of(scalar.bits());
            end = start + scalar.bits();
            if end > 8 * MAX_HIT_ATTRIBUTE_BYTES as u32 {
                return Err(Error::Limit(format!(
                    "hit attributes have more than {MAX_HIT_ATTRIBUTE_BYTES} bytes"
                )));
            }
            places.extend((start..end).step_by(32).map(|bit| (bit, scalar.bits().min(32))));
        }
        Ok(places)
    }

    fn pack_attributes(&mut self) -> Result<[Num; ATTRIBUTE_WORDS]> {
        let (b, mut packed) = (self.b, [self.b.word(0); ATTRIBUTE_WORDS]);
        let Some(attributes) = self.rays.attributes else { return Ok(packed) };
        let places = self.attribute_bits(attributes.ty)?;
        let words = self.exposed_numbers(attributes)?.into_iter().flat_map(|(_, number)| number.words());
        for (word, (bit, _)) in words.zip(places) {
            let place = &mut packed[bit as usize / 32];
            *place = b.or(*place, b.shift_left_by(Num::Word(word), bit % 32));
        }
        Ok(packed)
    }

    fn unpack_attributes(&mut self, variable: Id) -> Result<()> {
        let (b, attributes) = (self.b, self.pointer(variable)?);
        let packed = b.fixed_words(record_word!(hit, Hit.attributes), ATTRIBUTE_WORDS as u8);
        let unpack = |(bit, bits): (u32, u32)| {
            let shifted = b.op(ir::Op::ShrU, &[packed[bit as usize / 32], b.word(bit % 32)]);
            b.resize(Sign::Unsigned, bits, shifted).value()
        };
        let words = self.attribute_bits(attributes.ty)?.into_iter().map(unpack).collect();
        self.store_given(attributes, words)
    }
}
