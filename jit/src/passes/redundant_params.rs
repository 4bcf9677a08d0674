//! Replaces parameters that receive only one value, such as those of variables that a loop merely reads.

use super::Aliases;
use crate::ir::{BlockId, Flow, Function};

/// Each round settles one more level of nested loops; what is left after these is only slower.
const MOST_ROUNDS: usize = 8;

/// Leaves the replaced parameters unused, for dead-code removal.
pub fn remove(function: &mut Function, flow: &Flow) {
    let mut aliases = Aliases::new(function);
    let mut rounds = 0;
    while rounds < MOST_ROUNDS {
        let blocks = function.block_ids().rev().chain(function.block_ids());
        if blocks.map(|block| settle(function, flow, block, &mut aliases)).sum::<usize>() == 0 {
            break;
        }
        rounds += 1;
    }
    if rounds == 0 {
        return;
    }
    function.insts.iter_mut().for_each(|inst| aliases.rewrite(&mut inst.args));
    function.calls.iter_mut().for_each(|call| aliases.rewrite(&mut call.args));
    function.blocks.iter_mut().for_each(|block| aliases.rewrite(block.end.operands_mut()));
}

/// Gives the number of parameters that it replaced.
fn settle(function: &Function, flow: &Flow, block: BlockId, aliases: &mut Aliases) -> usize {
    let mut replaced = 0;
    for (place, &param) in function[block].params.iter().enumerate() {
        if aliases.resolve(param) != param {
            continue;
        }
        let incoming = flow.predecessors(block).iter().map(|&source| function[source].end.operands()[place]);
        let mut others = incoming.map(|value| aliases.resolve(value)).filter(|&value| value != param);
        if let Some(first) = others.next()
            && others.all(|value| value == first)
        {
            aliases.set(param, first);
            replaced += 1;
        }
    }
    replaced
}
