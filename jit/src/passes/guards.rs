//! Finds the branches that decide whether a loop ever gets to one of its blocks.

use crate::ir::{BlockId, Flow, Function, Terminator, Value};

/// More branches than this cost more to test ahead of a loop than hoisting gains.
const MOST_GUARDS: usize = 4;

pub struct Guard {
    pub condition: Value,
    /// Whether the way to the block is that of a condition that is not zero.
    pub holds: bool,
    /// The other way leaves the loop.
    pub is_exit: bool,
}

pub struct Guards {
    /// For each block, the first of the run of blocks before it from which control must get to it.
    leads: Vec<BlockId>,
}

impl Guards {
    /// Loops are taken to end, and a cold block that returns is taken not to run.
    pub fn new(function: &Function, flow: &Flow) -> Guards {
        // The blocks so far, each with the first block that it cannot skip.
        let mut skipping: Vec<(BlockId, usize)> = Vec::new();
        let lead = |block: BlockId| {
            while skipping.pop_if(|&mut (_, end)| end <= block.index()).is_some() {}
            let lead = skipping.last().map_or(0, |(source, _)| source.index() + 1);
            let end = match function[block].end {
                Terminator::Jump(header, _) if header <= block => flow.last_of_loop(header).index() + 1,
                Terminator::Jump(target, _) => target.index(),
                Terminator::Branch(_, [a, b]) => a.max(b).index(),
                Terminator::Return(_) if function[block].cold => 0,
                Terminator::Return(_) => usize::MAX,
            };
            skipping.push((block, end));
            BlockId::new(lead)
        };
        Guards { leads: function.block_ids().map(lead).collect() }
    }

    /// The branches that an iteration must pass to run `block`, if it is then sure to.
    pub fn of(
        &self,
        function: &Function,
        flow: &Flow,
        header: BlockId,
        mut block: BlockId,
    ) -> Option<Vec<Guard>> {
        let mut guards = Vec::new();
        while self.leads[block.index()] > header {
            let arm = self.leads[block.index()];
            let source = flow.predecessors(arm)[0];
            let Terminator::Branch(condition, targets) = function[source].end else { return None };
            if guards.len() == MOST_GUARDS
                || !flow.dominates(arm, block)
                || flow.innermost_loop(source) != Some(header)
            {
                return None;
            }
            let holds = targets[0] == arm;
            let is_exit = flow.innermost_loop(targets[usize::from(holds)]) != Some(header);
            guards.push(Guard { condition, holds, is_exit });
            block = source;
        }
        Some(guards)
    }
}
