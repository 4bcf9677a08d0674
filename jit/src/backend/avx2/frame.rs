//! The stack frame. From its aligned bottom: the function's slots, scratch space, spill slots, and the
//! caller's stack pointer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use iced_x86::Code::*;

use super::instruction::{Address, Base, Class, Instruction, Operand, Reg, Sequence};
use super::liveness::Liveness;
use super::opcodes::Arithmetic;
use super::webs::Webs;
use crate::ir::{Condition, Flow, Function, ScalarOp, Value};

const PAGE: i32 = 4096;
const SCRATCH_BYTES: i32 = 64;

pub struct Frame {
    pub scratch: i32,
    /// By the leader of each web that is spilled.
    offsets: Vec<i32>,
    pub bytes: i32,
    preserved: u32,
}

impl Frame {
    pub fn new(
        function: &Function,
        flow: &Flow,
        liveness: &Liveness,
        webs: &Webs,
        code: &[Sequence],
        written: u32,
    ) -> Frame {
        let instructions = code.iter().flat_map(|sequence| {
            sequence.instructions.iter().chain(sequence.late_spills.iter().map(|(_, spill)| spill))
        });
        let mut spilled: Vec<Value> = instructions.filter_map(|step| Some(step.spill()?.0)).collect();
        spilled.sort_unstable();
        spilled.dedup();
        let span = |web| {
            let spans = webs.members(web).into_iter().map(|member| liveness.span(function, flow, member));
            spans.fold((u32::MAX, 0, web), |(start, end, _), span| {
                (start.min(span.start), end.max(span.end), web)
            })
        };
        let mut spans: Vec<_> = spilled.into_iter().map(span).collect();
        spans.sort_unstable();

        let scratch = function.stack_bytes as i32;
        let (mut offsets, mut end) = (vec![0; function.insts.len()], scratch + SCRATCH_BYTES);
        for (class, bytes) in [(Class::Vector, 32), (Class::Scalar, 8)] {
            let mut in_use = BinaryHeap::<Reverse<(u32, i32)>>::new();
            for &(from, until, web) in spans.iter().filter(|span| Class::of(function[span.2].ty) == class) {
                let expired = in_use.peek().is_some_and(|Reverse((free_from, _))| *free_from <= from);
                let reused = expired.then(|| in_use.pop()).flatten().map(|Reverse((_, offset))| offset);
                offsets[web.index()] = reused.unwrap_or(end);
                end += if reused.is_none() { bytes } else { 0 };
                in_use.push(Reverse((until, offsets[web.index()])));
            }
        }
        Frame { scratch, offsets, bytes: end + 8, preserved: written & Reg::PRESERVED }
    }

    pub fn offset(&self, web: Value) -> i32 {
        self.offsets[web.index()]
    }

    fn caller_stack(&self) -> Operand {
        Operand::Memory(Address::new(Base::Register(Reg::STACK), self.bytes - 8))
    }

    pub fn prologue(&self) -> Vec<Instruction> {
        let (stack, before) = (Reg::STACK.whole(), Reg::SCRATCH.whole());
        let adjust = |op, constant| {
            let (code, immediate) = Arithmetic::of(op).with_immediate(constant, 8);
            Instruction::new(code, [stack, immediate])
        };
        let mut code: Vec<_> =
            Reg::each(self.preserved).map(|reg| Instruction::new(Push_r64, [reg.whole()])).collect();
        code.push(Instruction::transfer(Class::Scalar, before, stack));
        if self.bytes >= PAGE {
            // Touching every page in turn makes an overflow hit the guard page.
            let bottom = Reg::LIMIT.whole();
            let whole_pages = Address::new(Base::Register(Reg::STACK), -(self.bytes / PAGE * PAGE));
            code.extend([
                Instruction::new(Lea_r64_m, [bottom, Operand::Memory(whole_pages)]),
                Instruction::Mark,
                adjust(ScalarOp::Sub, PAGE),
                Instruction::new(
                    Test_rm64_r64,
                    [Operand::Memory(Address::new(Base::Register(Reg::STACK), 0)), stack],
                ),
                Instruction::new(Cmp_r64_rm64, [stack, bottom]),
                Instruction::Repeat(Condition::Ne),
            ]);
        }
        code.extend([adjust(ScalarOp::Sub, self.bytes % PAGE), adjust(ScalarOp::And, -32)]);
        code.push(Instruction::transfer(Class::Scalar, self.caller_stack(), before));
        code
    }

    pub fn epilogue(&self) -> Vec<Instruction> {
        let mut code: Vec<_> =
            Reg::each(self.preserved).map(|reg| Instruction::new(Pop_r64, [reg.whole()])).collect();
        code.push(Instruction::transfer(Class::Scalar, Reg::STACK.whole(), self.caller_stack()));
        code.reverse();
        code.extend([Instruction::new(VEX_Vzeroupper, []), Instruction::new(Retnq, [])]);
        code
    }
}
