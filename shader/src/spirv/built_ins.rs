//! Built-in variables: the slots of those that pass between stages, and the values of the others.

use rspirv::spirv::BuiltIn;
use smallvec::smallvec;

use super::code::{Num, Nums};
use super::integer::Sign;
use super::{Result, Translator, unsupported};
use crate::interface::{StageKind, SystemValue, slot};
use crate::ir::Op;

pub fn first_slot(built_in: BuiltIn, kind: StageKind, is_output: bool) -> Option<u32> {
    Some(match built_in {
        BuiltIn::Position => slot::POSITION,
        BuiltIn::PointSize => slot::POINT_SIZE,
        BuiltIn::ClipDistance => slot::CLIP_DISTANCE,
        BuiltIn::CullDistance => slot::CULL_DISTANCE,
        BuiltIn::Layer => slot::LAYER,
        BuiltIn::ViewportIndex => slot::VIEWPORT_INDEX,
        BuiltIn::PrimitiveId if is_output || kind == StageKind::Fragment => slot::PRIMITIVE_ID,
        BuiltIn::TessLevelOuter => slot::TESS_LEVEL_OUTER,
        BuiltIn::TessLevelInner => slot::TESS_LEVEL_INNER,
        BuiltIn::PrimitivePointIndicesEXT
        | BuiltIn::PrimitiveLineIndicesEXT
        | BuiltIn::PrimitiveTriangleIndicesEXT => slot::PRIMITIVE_INDICES,
        BuiltIn::CullPrimitiveEXT => slot::CULL_PRIMITIVE,
        BuiltIn::FragDepth => slot::FRAG_DEPTH,
        BuiltIn::SampleMask if is_output => slot::SAMPLE_MASK,
        BuiltIn::FragStencilRefEXT => slot::STENCIL_REFERENCE,
        BuiltIn::PrimitiveShadingRateKHR => slot::PRIMITIVE_SHADING_RATE,
        BuiltIn::BaryCoordKHR if !is_output && kind == StageKind::Fragment => slot::BARY_COORD,
        BuiltIn::BaryCoordNoPerspKHR if !is_output && kind == StageKind::Fragment => {
            slot::BARY_COORD_NO_PERSP
        }
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn read_built_in(&self, built_in: BuiltIn) -> Result<Nums> {
        use BuiltIn::*;
        if let Some(words) = self.ray_built_in(built_in) {
            return Ok(words);
        }
        let (b, size) = (self.b, self.declarations.workgroup_size);
        let one = |value| smallvec![b.system(value)];
        let several =
            |value: fn(u8) -> SystemValue, count| (0..count).map(|index| b.system(value(index))).collect();
        let ballot = |bits| b.ballot_vector(b.and(bits, b.all_lanes()));
        let from_lane = |bits| b.shift_left(b.lane_set(bits), b.lane());
        Ok(match built_in {
            VertexIndex => one(SystemValue::VertexIndex),
            InstanceIndex => one(SystemValue::InstanceIndex),
            BaseVertex => one(SystemValue::BaseVertex),
            BaseInstance => one(SystemValue::BaseInstance),
            DrawIndex => one(SystemValue::DrawIndex),
            ViewIndex => one(SystemValue::ViewIndex),
            DeviceIndex => smallvec![b.word(0)],
            InvocationId => one(SystemValue::InvocationId),
            PrimitiveId => one(SystemValue::PrimitiveId),
            PatchVertices => one(SystemValue::PatchVertices),
            TessCoord => several(SystemValue::TessCoord, 3),
            FragCoord => several(SystemValue::FragCoord, 4),
            FrontFacing => one(SystemValue::FrontFacing),
            PointCoord => several(SystemValue::PointCoord, 2),
            SampleId => one(SystemValue::SampleId),
            SamplePosition => several(SystemValue::SamplePosition, 2),
            SampleMask => one(SystemValue::SampleMask),
            FullyCoveredEXT => one(SystemValue::FullyCovered),
            ShadingRateKHR => one(SystemValue::ShadingRate),
            HelperInvocation => smallvec![b.op(Op::IsHelper, &[])],
            NumWorkgroups => several(SystemValue::NumWorkgroups, 3),
            WorkgroupId => several(SystemValue::WorkgroupId, 3),
            WorkgroupSize => size.iter().map(|&side| b.word(side)).collect(),
            LocalInvocationId => Nums::from_slice(&self.local_invocation_id()),
            LocalInvocationIndex if self.modes.square_quads => {
                let [x, y, z] = self.local_invocation_id();
                smallvec![b.add(x, b.mul(b.add(y, b.mul(z, b.word(size[1]))), b.word(size[0])))]
            }
            LocalInvocationIndex => one(SystemValue::LocalInvocationIndex),
            GlobalInvocationId => {
                let corner = |axis: u8| {
                    b.mul(b.system(SystemValue::WorkgroupId(axis)), b.word(size[usize::from(axis)]))
                };
                self.local_invocation_id()
                    .into_iter()
                    .zip(0..)
                    .map(|(local, axis)| b.add(corner(axis), local))
                    .collect()
            }
            SubgroupId => one(SystemValue::SubgroupId),
            NumSubgroups => {
                smallvec![
                    b.word(
                        size.iter()
                            .fold(1u32, |count, &side| count.wrapping_mul(side))
                            .div_ceil(b.subgroup_size())
                    )
                ]
            }
            SubgroupSize => smallvec![b.word(b.subgroup_size())],
            SubgroupLocalInvocationId => smallvec![b.lane()],
            SubgroupEqMask => ballot(from_lane(1)),
            SubgroupGeMask => ballot(from_lane(!0)),
            SubgroupGtMask => ballot(from_lane(!1)),
            SubgroupLeMask => ballot(b.not(from_lane(!1))),
            SubgroupLtMask => ballot(b.not(from_lane(!0))),
            _ => return unsupported(format!("built-in {built_in:?}")),
        })
    }

    fn local_invocation_id(&self) -> [Num; 3] {
        let (b, [width, height, _]) = (self.b, self.declarations.workgroup_size);
        if !self.modes.square_quads {
            return [0, 1, 2].map(|axis| b.system(SystemValue::LocalInvocationId(axis)));
        }
        let split =
            |x, size| (b.div(Sign::Unsigned, x, b.word(size)), b.rem(Sign::Unsigned, x, b.word(size)));
        let (quad, corner) = split(b.system(SystemValue::LocalInvocationIndex), 4);
        let (row, column) = split(quad, width / 2);
        let ((layer, row), (down, right)) = (split(row, height / 2), split(corner, 2));
        [b.add(b.shift_left_by(column, 1), right), b.add(b.shift_left_by(row, 1), down), layer]
    }
}
