//! Removes the instructions and parameters that no effect, branch or result depends on.

use crate::ir::{BlockId, Flow, Function, Op, Terminator, Value};

pub fn remove(function: &mut Function, flow: &Flow) {
    let live = find_live(function, flow);
    for block in function.block_ids() {
        if let Terminator::Jump(target, _) = function[block].end {
            let mut end = std::mem::take(&mut function.blocks[block.index()].end);
            if let Terminator::Jump(_, arguments) = &mut end {
                let mut params = function[target].params.iter();
                arguments.retain(|_| params.next().is_some_and(|param| live[param.index()]));
            }
            function.blocks[block.index()].end = end;
        }
    }
    for block in &mut function.blocks {
        block.params.retain(|param| live[param.index()]);
        block.insts.retain(|value| live[value.index()]);
    }
}

fn find_live(function: &Function, flow: &Flow) -> Vec<bool> {
    let mut places = vec![(BlockId::ENTRY, 0u32); function.insts.len()];
    let mut work: Vec<Value> = function[BlockId::ENTRY].params.clone();
    for id in function.block_ids() {
        let block = &function[id];
        for (place, param) in (0..).zip(&block.params) {
            places[param.index()] = (id, place);
        }
        work.extend(block.insts.iter().filter(|&&value| function[value].op.has_effect()));
        if !matches!(block.end, Terminator::Jump(..)) {
            work.extend(block.end.operands());
        }
    }
    let mut live = vec![false; function.insts.len()];
    work.iter().for_each(|value| live[value.index()] = true);
    while let Some(value) = work.pop() {
        let mut reach = |operand: Value| {
            if !std::mem::replace(&mut live[operand.index()], true) {
                work.push(operand);
            }
        };
        if matches!(function[value].op, Op::Param) {
            let (block, place) = places[value.index()];
            flow.predecessors(block)
                .iter()
                .for_each(|&from| reach(function[from].end.operands()[place as usize]));
        } else {
            function.operands(value).for_each(reach);
        }
    }
    live
}
