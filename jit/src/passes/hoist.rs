//! Moves work out of the loops that do not change its operands.
//!
//! No pure operation can trap, so work also leaves the branches inside a loop, unless they are cold.

use super::Aliases;
use crate::ir::{BlockId, Flow, Function, Memory, Numbering, Value};

struct Hoister<'f> {
    flow: &'f Flow,
    homes: Vec<BlockId>,
    /// The hoisted instructions, so that copies from different branches become one.
    numbering: Numbering,
    aliases: Aliases,
}

pub fn loop_invariants(function: &mut Function, flow: &Flow) {
    if !function.block_ids().any(|block| flow.is_header(block)) {
        return;
    }
    let homes = vec![BlockId::ENTRY; function.insts.len()];
    let mut hoister =
        Hoister { flow, homes, numbering: Numbering::default(), aliases: Aliases::new(function) };
    for block in function.block_ids() {
        function[block].params.iter().for_each(|param| hoister.homes[param.index()] = block);
        let mut insts = std::mem::take(&mut function.blocks[block.index()].insts);
        insts.retain(|&value| !hoister.hoist(function, value, block));
        function.blocks[block.index()].insts = insts;
        hoister.aliases.rewrite(function.blocks[block.index()].end.operands_mut());
    }
}

impl Hoister<'_> {
    /// Says whether the instruction left its block.
    fn hoist(&mut self, function: &mut Function, value: Value, block: BlockId) -> bool {
        self.aliases.rewrite(function.args_mut(value));
        let target = self.destination(function, value, block);
        self.homes[value.index()] = target;
        if target == block {
            return false;
        }
        let entry = self.numbering.entry(&function.insts, &function[value]);
        if *entry != Value::NONE && self.flow.dominates(self.homes[entry.index()], target) {
            self.aliases.set(value, *entry);
        } else {
            *entry = value;
            function.blocks[target.index()].insts.push(value);
        }
        true
    }

    fn destination(&self, function: &Function, value: Value, block: BlockId) -> BlockId {
        let inst = &function[value];
        if !inst.op.is_repeatable() {
            return block;
        }
        let ready =
            inst.operands().map(|operand| self.homes[operand.index()]).max().unwrap_or(BlockId::ENTRY);
        let guarded = inst.op.memory() == Some(Memory::Unchanging);
        let mut target = block;
        for header in self.flow.loops_around(block) {
            let preheader = self.flow.preheader(header);
            let warms = function[target].cold && !function[preheader].cold;
            if ready >= header || warms || (guarded && target != header) {
                break;
            }
            target = preheader;
        }
        target
    }
}
