//! Adds probes to the shader IR.

use crate::ir::{Builder, INVOCATION_WORDS, Op, Probe, ProbeKind, Value, Values};
use crate::wave::record_word;
use crate::{Declarations, RayValue, StageKind, SystemValue};

/// The ids that name an invocation, least significant first.
fn invocation(b: &mut Builder, declared: &Declarations) -> [Value; INVOCATION_WORDS] {
    use SystemValue::*;
    let ids: &[SystemValue] = match declared.kind {
        StageKind::Vertex => &[VertexIndex, InstanceIndex, DrawIndex],
        StageKind::TessellationControl | StageKind::Geometry => &[InvocationId, PrimitiveId],
        StageKind::TessellationEvaluation => &[TessCoord(0), TessCoord(1), PrimitiveId],
        StageKind::Fragment => &[FragCoord(0), FragCoord(1)],
        StageKind::RayGeneration
        | StageKind::Intersection
        | StageKind::AnyHit
        | StageKind::ClosestHit
        | StageKind::Miss
        | StageKind::Callable => &[0, 1, 2].map(|axis| Ray(RayValue::Record(record_word!(launch_id) + axis))),
        StageKind::Compute | StageKind::Task | StageKind::Mesh => {
            return [0, 1, 2].map(|axis| {
                let [group, local] =
                    [WorkgroupId(axis), LocalInvocationId(axis)].map(|id| b.op(Op::System(id), &[]));
                let size = b.constant(declared.workgroup_size[usize::from(axis)]);
                let corner = b.op(Op::IMul, &[group, size]);
                b.op(Op::IAdd, &[corner, local])
            });
        }
    };
    std::array::from_fn(|index| match ids.get(index) {
        Some(&id) => b.op(Op::System(id), &[]),
        None => b.constant(0),
    })
}

/// Adds a probe for the invocations in which `condition` holds, or else for all. Only then it has results.
pub fn emit_probe(
    b: &mut Builder,
    declared: &Declarations,
    (kind, site): (ProbeKind, u32),
    condition: Option<Value>,
    operands: &[Value],
) -> Values {
    match condition {
        Some(condition) if b.function().constant(condition) == Some(0) => Values::new(),
        Some(condition) => {
            b.begin_if(condition);
            emit_probe(b, declared, (kind, site), None, operands);
            b.end(&[])
        }
        None => {
            let args = [&invocation(b, declared), operands].concat();
            b.emit(Op::Probe(Probe { kind, site, operands: args.len() as u16 }), &args)
        }
    }
}
