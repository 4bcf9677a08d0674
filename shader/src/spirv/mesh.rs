//! What task and mesh shaders add to compute shaders (`SPV_EXT_mesh_shader`).

use rspirv::spirv::{BuiltIn, Decoration};

use super::binary::Inst;
use super::decorations::Decorated;
use super::integer::Sign;
use super::pointer::Base;
use super::types::TypeId;
use super::{Result, Translator, invalid};
use crate::ir::{Op, Space};
use crate::{Error, MAX_MESH_PRIMITIVES, MAX_MESH_VERTICES, MAX_PAYLOAD_BYTES, Port};

fn is_per_primitive(decorated: Decorated) -> bool {
    use BuiltIn::*;
    let built_in = decorated.get(Decoration::BuiltIn).and_then(BuiltIn::from_u32);
    decorated.has(Decoration::PerPrimitiveEXT)
        || built_in
            .is_some_and(|built_in| !matches!(built_in, Position | PointSize | ClipDistance | CullDistance))
}

impl Translator<'_> {
    /// The port of a mesh shader's output.
    pub(super) fn mesh_port(&self, variable: Decorated, ty: TypeId) -> Port {
        let first_member = self.module.decorations.of_member(self.types[self.types.innermost(ty)].id, 0);
        if is_per_primitive(variable) || is_per_primitive(first_member) {
            Port::PrimitiveOutput
        } else {
            Port::VertexOutput
        }
    }

    /// A module may have a payload for each of its entry points, so there is room for the largest.
    pub(super) fn declare_payload(&mut self, ty: TypeId) -> Result<Base> {
        let (ty, limit) = (self.types[ty], MAX_PAYLOAD_BYTES);
        if ty.packed_bytes > limit {
            let bytes = ty.packed_bytes;
            return Err(Error::Limit(format!("a task payload of {bytes} bytes, where {limit} are allowed")));
        }
        self.declarations.payload_bytes = self.declarations.payload_bytes.max(ty.bytes);
        Ok(self.memory(Space::Payload, &[]))
    }

    /// `OpEmitMeshTasksEXT` has three counts, and `OpSetMeshOutputsEXT` two.
    pub(super) fn set_counts(&mut self, inst: Inst, given: usize) -> Result<()> {
        let mut counts = [self.b.word(0); 3];
        for (index, count) in counts[..given].iter_mut().enumerate() {
            let Some(number) = self.widened(inst.arg(index), Sign::Unsigned)?.first().copied() else {
                return invalid("a count is empty");
            };
            *count = number.low();
        }
        self.b.emit(Op::SetCounts, &counts);
        Ok(())
    }

    pub(super) fn finish_mesh(&mut self) -> Result<()> {
        let declared = &mut self.declarations;
        let (Some(vertices), Some(primitives), Some(_)) =
            (declared.output_vertices, declared.output_primitives, declared.output_primitive)
        else {
            return invalid("a mesh shader must declare its output, OutputVertices and OutputPrimitivesEXT");
        };
        if vertices > MAX_MESH_VERTICES || primitives > MAX_MESH_PRIMITIVES {
            return Err(Error::Limit(format!(
                "a mesh of {vertices} vertices and {primitives} primitives, \
                 where {MAX_MESH_VERTICES} and {MAX_MESH_PRIMITIVES} are allowed"
            )));
        }
        self.outputs
            .stored_mesh_built_ins()
            .for_each(|(port, slot)| declared.ports[port as usize].insert(slot));
        Ok(())
    }
}
