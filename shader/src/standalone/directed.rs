//! A form of a compute stage that runs one workgroup or one invocation, and pauses at each barrier.

use std::cell::Cell;
use std::mem::offset_of;
use std::ptr::NonNull;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::diagnose::{Probe, ProbeKind, Site};
use crate::ir::{Access, Builder, Op, Space, Value};
use crate::passes::{Rewriter, copy_body};
use crate::{Error, Layout, PUSH_CONSTANT_BYTES, Stage, SystemValue};

/// What a directed stage reads right after its push constants.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Directions {
    /// The value of `NumWorkgroups`.
    pub workgroups: [u32; 3],
    /// The local invocations that run are those from this index on, and this many.
    pub first: u32,
    pub count: u32,
}

type Handler<'h> = dyn FnMut(*const u8) + 'h;

thread_local! {
    static HANDLER: Cell<Option<NonNull<Handler<'static>>>> = const { Cell::new(None) };
}

/// During `run`, a directed stage on this thread calls `handler` with its workgroup memory at each barrier,
/// and at its end. The handler must not unwind.
pub fn with_pauses<R>(handler: &mut Handler, run: impl FnOnce() -> R) -> R {
    struct Restore(Option<NonNull<Handler<'static>>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            HANDLER.set(self.0);
        }
    }
    // SAFETY: only the lifetime changes, and the pointer is withdrawn before this function returns.
    let handler =
        unsafe { std::mem::transmute::<NonNull<Handler>, NonNull<Handler<'static>>>(handler.into()) };
    let _restore = Restore(HANDLER.replace(Some(handler)));
    run()
}

pub fn pause(memory: *const u8) {
    if let Some(mut handler) = HANDLER.take() {
        // SAFETY: `with_pauses` is running, and nothing else can reach the handler while it is taken.
        unsafe { handler.as_mut()(memory) };
        HANDLER.set(Some(handler));
    }
}

fn direction(b: &mut Builder, offset: usize) -> Value {
    let offset = b.constant((PUSH_CONSTANT_BYTES + offset) as u32);
    b.op(Op::Load(Access { space: Space::PushConstant, bytes: 4, count: 1 }), &[offset])
}

/// How far an invocation is behind the first that runs.
fn rank(b: &mut Builder) -> Value {
    let args = [
        b.op(Op::System(SystemValue::LocalInvocationIndex), &[]),
        direction(b, offset_of!(Directions, first)),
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
    /// Its push constants are [`PUSH_CONSTANT_BYTES`] long, and [`Directions`] follow them.
    pub fn directed(&self) -> Result<Stage, Error> {
        let mut declarations = self.declarations().clone();
        let (site, invocations) =
            (declarations.sites.add(Site::default()), declarations.workgroup_invocations());
        let mut rewriter = Rewriter::new(&self.function);
        let args = [rank(&mut rewriter.new), direction(&mut rewriter.new, offset_of!(Directions, count))];
        let runs = rewriter.new.op(Op::ULt, &args);
        rewriter.new.begin_if(runs);
        let mut rewrite = |rewriter: &mut Rewriter, inst: &crate::ir::Inst| match inst.op {
            Op::Barrier => barrier_with_pause(&mut rewriter.new, site),
            Op::System(SystemValue::NumWorkgroups(axis)) => {
                let count =
                    direction(&mut rewriter.new, offset_of!(Directions, workgroups) + 4 * usize::from(axis));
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
        let push_constant_bytes = (PUSH_CONSTANT_BYTES + size_of::<Directions>()) as u32;
        Stage::of_function(
            function,
            declarations,
            Arc::new(Layout { push_constant_bytes, ..Layout::clone(&self.layout) }),
        )
    }
}
