//! A form of a compute stage that runs one workgroup or one invocation, and pauses at each barrier.

use std::mem::offset_of;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::ir::{Access, Builder, Op, Probe, ProbeKind, Space, Value};
use crate::passes::{Rewriter, copy_body};
use crate::sites::Site;
use crate::{Error, Layout, PUSH_CONSTANT_BYTES, Stage, SystemValue};

/// What a steppable stage reads right after its push constants.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct StepRange {
    /// The value of `NumWorkgroups`.
    pub workgroups: [u32; 3],
    /// The local invocations that run are those from this index on, and this many.
    pub first: u32,
    pub count: u32,
}

fn range_field(b: &mut Builder, offset: usize) -> Value {
    let offset = b.constant((PUSH_CONSTANT_BYTES + offset) as u32);
    b.op(Op::Load(Access { space: Space::PushConstant, bytes: 4, count: 1 }), &[offset])
}

/// How far an invocation is behind the first that runs.
fn rank(b: &mut Builder) -> Value {
    let args = [
        b.op(Op::System(SystemValue::LocalInvocationIndex), &[]),
        range_field(b, offset_of!(StepRange, first)),
    ];
    b.op(Op::ISub, &args)
}

/// The first invocation pauses while all others wait.
fn barrier_with_pause(b: &mut Builder, site: u32) {
    b.emit(Op::Barrier, &[]);
    let args = [rank(b), b.constant(0)];
    let is_first = b.op(Op::IEq, &args);
    b.begin_if(is_first);
    b.emit(Op::Probe(Probe { kind: ProbeKind::Pause, site, operands: 0 }), &[]);
    b.end(&[]);
    b.emit(Op::Barrier, &[]);
}

impl Stage {
    /// Its push constants are [`PUSH_CONSTANT_BYTES`] long, and a [`StepRange`] follows them.
    pub fn steppable(&self) -> Result<Stage, Error> {
        let mut declarations = self.declarations().clone();
        let (site, invocations) =
            (declarations.sites.add(Site::default()), declarations.workgroup_invocations());
        let mut rewriter = Rewriter::new(&self.function);
        let args = [rank(&mut rewriter.new), range_field(&mut rewriter.new, offset_of!(StepRange, count))];
        let runs = rewriter.new.op(Op::ULt, &args);
        rewriter.new.begin_if(runs);
        let mut rewrite = |rewriter: &mut Rewriter, inst: &crate::ir::Inst| match inst.op {
            Op::Barrier => barrier_with_pause(&mut rewriter.new, site),
            Op::System(SystemValue::NumWorkgroups(axis)) => {
                let count =
                    range_field(&mut rewriter.new, offset_of!(StepRange, workgroups) + 4 * usize::from(axis));
                rewriter.define(inst.results.get(0), count);
            }
            // Invocations that were not asked for are not missed.
            Op::Probe(Probe { kind: ProbeKind::Barrier, .. }) => {
                let all = rewriter.new.constant(invocations);
                let is_whole = rewriter.new.op(Op::IEq, &[args[1], all]);
                rewriter.new.begin_if(is_whole);
                rewriter.copy(inst);
                rewriter.new.end(&[]);
            }
            _ => rewriter.copy(inst),
        };
        copy_body(&mut rewriter, &self.function.body, &mut rewrite);
        barrier_with_pause(&mut rewriter.new, site);
        rewriter.new.end(&[]);
        let function = rewriter.finish();
        let push_constant_bytes = (PUSH_CONSTANT_BYTES + size_of::<StepRange>()) as u32;
        Stage::of_function(
            function,
            declarations,
            Arc::new(Layout { push_constant_bytes, ..Layout::clone(&self.layout) }),
            runtime::digest(("steppable", self.digest)),
        )
    }
}
