//! `SPV_KHR_ray_query`. An acceleration structure is its address, and a query is the words that name it in the IR.

use std::mem::offset_of;

use rays::layout::{Child, Instance, Triangles, WIDTH};
use rays::{Hit, HitKind, Query};
use rspirv::spirv::Op;

use super::binary::{Id, Inst};
use super::code::{Code, Num};
use super::integer::Sign;
use super::pointer::Pointer;
use super::types::Shape;
use super::{Result, Translator, invalid, limits};
use crate::Error;
use crate::ir::{self, QUERY_WORDS, QueryOp, Values, descend};

/// What a query's instructions add to a shader, in the units of the limit on its size.
const QUERY_STEPS: usize = 32;
/// The bits of an instance's custom index and of its record offset.
const INDEX_BITS: u32 = 0xff_ffff;

pub(super) fn is_query_operation(op: Op) -> bool {
    use Op::*;
    let is_among = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    is_among(RayQueryInitializeKHR, RayQueryGetIntersectionTypeKHR)
        || is_among(RayQueryGetRayTMinKHR, RayQueryGetIntersectionWorldToObjectKHR)
        || op == RayQueryGetIntersectionTriangleVertexPositionsKHR
}

/// Reads the fields of one query.
#[derive(Clone, Copy)]
struct Reader<'m> {
    b: &'m Code,
    query: [Num; QUERY_WORDS],
    /// The offset of the hit that is meant.
    hit: usize,
}

fn first<const N: usize>(words: &Values) -> [Num; N] {
    std::array::from_fn(|index| Num::Word(words[index]))
}

impl Reader<'_> {
    fn read<const N: usize>(self, offset: usize) -> [Num; N] {
        let op = QueryOp::Read { offset: offset as u8, count: N.next_power_of_two() as u8 };
        first(&self.b.emit(ir::Op::RayQuery(op), &self.query))
    }

    fn follow<const N: usize>(self, address: Num, offset: usize) -> [Num; N] {
        let op = QueryOp::Follow { offset: offset as u16, count: N.next_power_of_two() as u8 };
        first(&self.b.emit(ir::Op::RayQuery(op), &[address]))
    }

    fn of_hit<const N: usize>(self, field: usize) -> [Num; N] {
        self.read(self.hit + field)
    }

    fn of_instance<const N: usize>(self, field: usize) -> [Num; N] {
        let [low, high] = self.of_hit(offset_of!(Hit, instance));
        self.follow(Num::pair(low, high), field)
    }

    fn described(self, bits: u32) -> Num {
        let [description] = self.of_hit(offset_of!(Hit, description));
        self.b.and(description, self.b.word(bits))
    }

    fn kind(self) -> Num {
        self.b.shift_right_by(self.described(Hit::KIND_BITS << Hit::KIND_SHIFT), Hit::KIND_SHIFT)
    }

    fn instance_index(self, field: usize) -> Num {
        let [word] = self.of_instance(field);
        self.b.and(word, self.b.word(INDEX_BITS))
    }

    /// Twelve words of the instance, in the order that they lie in.
    fn matrix(self, field: usize) -> [Num; 12] {
        let quarters = [0, 16, 32].map(|offset| self.of_instance::<4>(field + offset));
        std::array::from_fn(|index| quarters[index / 4][index % 4])
    }

    /// Rounds as traversal does.
    fn to_object_space(self, field: usize, is_point: bool) -> [Num; 3] {
        let (b, matrix) = (self.b, self.matrix(offset_of!(Instance, world_to_object)));
        let world: [Num; 3] = self.read(field);
        [0, 1, 2].map(|row| {
            let shift = if is_point { matrix[9 + row] } else { b.word(0) };
            (0..3).fold(shift, |sum, axis| b.op(ir::Op::Fma, &[matrix[3 * axis + row], world[axis], sum]))
        })
    }

    fn vertices(self) -> [Num; 9] {
        let (b, [place]) = (self.b, self.of_hit(offset_of!(Hit, place)));
        let [low, high] = self.of_instance(offset_of!(Instance, structure));
        let leaf = b.to_pair(Sign::Unsigned, b.and(place, b.word(!Child::KIND_BITS)));
        let lane = b.to_pair(Sign::Unsigned, b.shift_left_by(b.and(place, b.word(Child::KIND_BITS)), 2));
        let address = b.add(b.add(Num::pair(low, high), b.shift_left_by(leaf, Child::UNIT.ilog2())), lane);
        let address = b.select(b.equal(self.kind(), b.word(HitKind::Triangle as u32)), address, b.long(0));
        std::array::from_fn(|row| {
            self.follow::<1>(address, offset_of!(Triangles, vertices) + 4 * WIDTH * row)[0]
        })
    }
}

impl Translator<'_> {
    /// Numbers the queries in a new variable. Those of a call that has returned give their numbers back.
    pub(super) fn number_queries(&mut self, pointer: Pointer) -> Result<()> {
        let (b, ty) = (self.b, self.types[pointer.ty]);
        match self.types[self.types.innermost(pointer.ty)].shape {
            Shape::RayQuery | Shape::Struct { .. } if ty.is_composite() => {
                self.spend(ty.count as usize)?;
                descend(|| {
                    (0..ty.count).try_for_each(|index| self.number_queries(self.part_of(pointer, index)?))
                })
            }
            Shape::RayQuery if self.live_queries == limits::RAY_QUERIES => {
                Err(Error::Limit(format!("it has more than {} ray queries at once", limits::RAY_QUERIES)))
            }
            Shape::RayQuery => {
                let number = b.word(self.live_queries);
                self.live_queries += 1;
                self.declarations.ray_queries = self.declarations.ray_queries.max(self.live_queries);
                self.store_query(pointer, [number, b.boolean(false)])
            }
            _ => Ok(()),
        }
    }

    fn store_query(&mut self, pointer: Pointer, query: [Num; QUERY_WORDS]) -> Result<()> {
        let start = self.words.len();
        self.words.extend(query.map(Num::value));
        let span = self.close(pointer.ty, start)?;
        self.store(pointer, span)
    }

    /// The address of an acceleration structure that is about to be traced.
    pub(super) fn structure(&mut self, id: Id) -> Result<Num> {
        let span = self.span(id)?;
        match self.types[span.ty].shape {
            Shape::AccelerationStructure => self.check_structure(id, Num::from_words(self.words_of(span))),
            _ => invalid(format!("%{id} is not an acceleration structure")),
        }
    }

    pub(super) fn convert_to_structure(&mut self, inst: Inst) -> Result<()> {
        let address = self.stored(inst.arg(0))?.1;
        self.define(inst, address)
    }

    /// The words of a [`rays::Ray`], from the operands of `OpRayQueryInitializeKHR`.
    fn ray_of_query(&mut self, inst: Inst) -> Result<Vec<Num>> {
        let mut words = Vec::new();
        for operand in 4..8 {
            words.extend(self.floats(inst.arg(operand))?.into_iter().map(|x| self.b.canonical(x)));
        }
        words.extend(self.structure(inst.arg(1))?.words().map(Num::Word));
        words.extend([self.scalar(inst.arg(2))?, self.scalar(inst.arg(3))?]);
        if words.len() != rays::RAY_WORDS || words.iter().any(|word| word.is_pair()) {
            return invalid("its operands are no ray");
        }
        Ok(words)
    }

    pub(super) fn query_operation(&mut self, inst: Inst) -> Result<()> {
        let (b, pointer) = (self.b, self.pointer(inst.arg(0))?);
        if !matches!(self.types[pointer.ty].shape, Shape::RayQuery) || self.declarations.ray_queries == 0 {
            return invalid(format!("%{} does not point to a ray query", inst.arg(0)));
        }
        self.spend(QUERY_STEPS)?;
        let span = self.load(pointer)?;
        let mut query = [0, 1].map(|word| Num::Word(self.words_of(span)[word]));
        let (op, operands) = match inst.op {
            Op::RayQueryInitializeKHR => {
                query[1] = b.boolean(true);
                self.store_query(pointer, query)?;
                (QueryOp::Start, self.ray_of_query(inst)?)
            }
            Op::RayQueryProceedKHR => {
                return self.define(inst, [b.op(ir::Op::RayQuery(QueryOp::Proceed), &query)]);
            }
            Op::RayQueryConfirmIntersectionKHR => (QueryOp::Confirm, Vec::new()),
            Op::RayQueryGenerateIntersectionKHR => (QueryOp::Generate, vec![self.scalar(inst.arg(1))?.low()]),
            Op::RayQueryTerminateKHR => (QueryOp::Terminate, Vec::new()),
            _ => return self.read_query(inst, query),
        };
        b.emit(ir::Op::RayQuery(op), &[&query[..], &operands].concat());
        Ok(())
    }

    fn read_query(&mut self, inst: Inst, query: [Num; QUERY_WORDS]) -> Result<()> {
        use Op::*;
        let (b, is_committed) = (self.b, inst.args.get(1).map_or(Ok(0), |&id| self.constant(id))? != 0);
        let hit = if is_committed { offset_of!(Query, committed) } else { offset_of!(Query, candidate) };
        let reader = Reader { b, query, hit };
        let [origin, direction] = [offset_of!(Query, ray.origin), offset_of!(Query, ray.direction)];
        let words: Vec<Num> = match inst.op {
            RayQueryGetRayTMinKHR => reader.read::<1>(offset_of!(Query, ray.t_min)).into(),
            RayQueryGetRayFlagsKHR => reader.read::<1>(offset_of!(Query, ray.flags)).into(),
            RayQueryGetWorldRayOriginKHR => reader.read::<3>(origin).into(),
            RayQueryGetWorldRayDirectionKHR => reader.read::<3>(direction).into(),
            RayQueryGetIntersectionTypeKHR if is_committed => vec![reader.kind()],
            // Candidates count triangles as zero and boxes as one.
            RayQueryGetIntersectionTypeKHR => vec![b.shift_right_by(reader.kind(), 1)],
            RayQueryGetIntersectionTKHR => reader.of_hit::<1>(offset_of!(Hit, t)).into(),
            RayQueryGetIntersectionBarycentricsKHR => {
                reader.of_hit::<2>(offset_of!(Hit, barycentrics)).into()
            }
            RayQueryGetIntersectionPrimitiveIndexKHR => reader.of_hit::<1>(offset_of!(Hit, primitive)).into(),
            RayQueryGetIntersectionGeometryIndexKHR => vec![reader.described(Hit::GEOMETRY_BITS)],
            RayQueryGetIntersectionFrontFaceKHR => vec![b.is_nonzero(reader.described(Hit::FRONT_FACING))],
            RayQueryGetIntersectionCandidateAABBOpaqueKHR => {
                vec![b.is_nonzero(reader.described(Hit::OPAQUE))]
            }
            RayQueryGetIntersectionInstanceIdKHR => {
                reader.of_instance::<1>(offset_of!(Instance, index)).into()
            }
            RayQueryGetIntersectionInstanceCustomIndexKHR => {
                vec![reader.instance_index(offset_of!(Instance, custom_index_and_mask))]
            }
            RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => {
                vec![reader.instance_index(offset_of!(Instance, record_offset_and_flags))]
            }
            RayQueryGetIntersectionObjectRayOriginKHR => reader.to_object_space(origin, true).into(),
            RayQueryGetIntersectionObjectRayDirectionKHR => reader.to_object_space(direction, false).into(),
            RayQueryGetIntersectionWorldToObjectKHR => {
                reader.matrix(offset_of!(Instance, world_to_object)).into()
            }
            RayQueryGetIntersectionObjectToWorldKHR => {
                let rows = reader.matrix(offset_of!(Instance, object_to_world));
                (0..rows.len()).map(|index| rows[index % 3 * 4 + index / 3]).collect()
            }
            _ => reader.vertices().into(),
        };
        self.define(inst, words)
    }
}
