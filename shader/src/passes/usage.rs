//! Sums up what a function does, and what it costs.

use super::first_uses::FirstUses;
use crate::ir::{Body, Function, Node, Op, Space, descend};
use crate::{SystemValue, Usage};

/// Loops that survive unrolling are assumed to run this often.
const ITERATIONS: u32 = 32;

/// Roughly how many lane operations an instruction becomes.
pub fn weight(op: Op) -> u32 {
    match op {
        Op::Image { op, .. } if op.is_shape_query() => 2,
        Op::Image { op, .. } if op.uses_sampler() => 48,
        Op::Image { .. } | Op::Routine(_) | Op::Atomic { .. } => 12,
        Op::Math(_) | Op::UDiv | Op::SDiv | Op::URem | Op::SRem => 12,
        Op::Load(access) | Op::Store(access)
            if !matches!(access.space, Space::Workgroup | Space::PushConstant) =>
        {
            6
        }
        Op::FDiv | Op::FSqrt | Op::Double(_) => 4,
        _ => 1,
    }
}

pub fn usage(function: &Function) -> Usage {
    let mut usage = Usage { cost: cost(function, &function.body), ..Usage::default() };
    function.for_each_inst(&function.body, &mut |inst| match inst.op {
        Op::Input(slot) => usage.inputs.insert(slot),
        Op::Output(slot) => usage.outputs.insert(slot),
        Op::Interpolate(slot, _) => {
            usage.inputs.insert(slot);
            usage.interpolates = true;
        }
        Op::System(SystemValue::Lane) | Op::Active | Op::Ballot | Op::Shuffle => {
            usage.uses_subgroups = true;
            usage.needs_quads = true;
        }
        Op::System(value) if !usage.system_values.contains(&value) => usage.system_values.push(value),
        Op::Permute(_) | Op::IsHelper => usage.needs_quads = true,
        Op::Store(access) => usage.writes_memory |= access.space != Space::Workgroup,
        Op::Atomic { space, .. } => usage.writes_memory |= space != Space::Workgroup,
        Op::Image { op, .. } => {
            usage.writes_memory |= op.writes_memory();
            usage.needs_quads |= op.needs_quads();
        }
        Op::Load(access) => usage.needs_exact_lanes |= access.space == Space::Physical,
        Op::Demote => usage.discards = true,
        Op::Barrier => usage.has_barriers = true,
        _ => {}
    });
    // A spare lane could choose a descriptor that no invocation does.
    usage.needs_exact_lanes |= usage.uses_subgroups || FirstUses::of(function).are_chosen;
    usage.needs_exact_lanes |= function.body.holds_loop();
    usage.width = super::width::width(function);
    usage
}

fn cost(function: &Function, body: &Body) -> u32 {
    body.nodes.iter().fold(0, |sum: u32, node| {
        let inner = node
            .bodies()
            .iter()
            .fold(0, |sum: u32, body| sum.saturating_add(descend(|| cost(function, body))));
        sum.saturating_add(match node {
            Node::Inst(id) => weight(function.inst(*id).op),
            Node::Loop(_) => inner.saturating_mul(ITERATIONS),
            _ => inner,
        })
    })
}
