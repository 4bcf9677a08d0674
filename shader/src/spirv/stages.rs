//! Which operations each stage has. The code around a stage provides no others.

use sampling::AtomicOp;

use crate::interface::{StageKind, SystemValue};
use crate::ir::{Access, Op, Space};

pub fn has(kind: StageKind, op: Op) -> bool {
    use StageKind::*;
    match op {
        Op::Load(Access { space: Space::Payload, .. })
        | Op::Atomic { space: Space::Payload, op: AtomicOp::Load, .. }
        | Op::SetCounts => matches!(kind, Task | Mesh),
        Op::Store(Access { space: Space::Payload, .. }) | Op::Atomic { space: Space::Payload, .. } => {
            kind == Task
        }
        Op::Load(Access { space, .. }) | Op::Store(Access { space, .. }) | Op::Atomic { space, .. } => {
            space != Space::Workgroup || kind.has_workgroups()
        }
        Op::Matrix(_) => kind == Compute,
        Op::Input(_) => matches!(kind, Vertex | Fragment),
        Op::Output(_) => !kind.has_workgroups(),
        Op::Interpolate(..) | Op::Demote | Op::IsHelper => kind == Fragment,
        Op::EmitVertex { .. } | Op::EndPrimitive { .. } => kind == Geometry,
        Op::System(value) => has_system_value(kind, value),
        _ => true,
    }
}

fn has_system_value(kind: StageKind, value: SystemValue) -> bool {
    use StageKind::*;
    use SystemValue::*;
    match value {
        Lane => true,
        LocalInvocationId(_) | LocalInvocationIndex | SubgroupId | WorkgroupId(_) | NumWorkgroups(_) => {
            kind.has_workgroups()
        }
        VertexIndex | InstanceIndex | BaseVertex | BaseInstance => kind == Vertex,
        DrawIndex => matches!(kind, Vertex | Task | Mesh),
        ViewIndex => kind != Compute,
        InvocationId => matches!(kind, TessellationControl | Geometry),
        PrimitiveId => matches!(kind, TessellationControl | TessellationEvaluation | Geometry),
        PatchVertices => matches!(kind, TessellationControl | TessellationEvaluation),
        TessCoord(_) => kind == TessellationEvaluation,
        FragCoord(_) | FrontFacing | PointCoord(_) | SampleId | SamplePosition(_) | SampleMask
        | AttachmentLayer => kind == Fragment,
    }
}
