//! Estimates how long code runs.

use crate::ir::{Body, Function, MatrixOp, Node, Op, QueryOp, Space, descend};

/// Loops that survive unrolling are assumed to run this often.
const ITERATIONS: u32 = 32;

/// Roughly how many lane operations an instruction becomes.
pub fn weight(op: Op) -> u32 {
    match op {
        Op::Image { op, .. } if op.is_shape_query() => 2,
        Op::Image { op, .. } if op.uses_sampler() => 48,
        // These hold loops of their own, which this does not count.
        Op::Matrix(MatrixOp::MulAdd(_)) => 96,
        Op::Matrix(_) => 24,
        Op::RayQuery(QueryOp::Proceed) => 200,
        Op::RayQuery(_) => 16,
        Op::Image { .. } | Op::Routine(_) | Op::Atomic { .. } => 12,
        Op::Math(_) | Op::UDiv | Op::SDiv | Op::URem | Op::SRem => 12,
        Op::Load(access) | Op::Store(access)
            if !matches!(access.space, Space::Workgroup | Space::PushConstant) =>
        {
            6
        }
        Op::FDiv | Op::FSqrt | Op::Double(_) => 4,
        Op::Dot4x8(..) | Op::RoundToHalf => 3,
        _ => 1,
    }
}

pub fn cost(function: &Function, body: &Body) -> u32 {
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
