//! Removes the halves that nothing uses. Cranelift itself would keep their loads, and would not fold a load
//! into its one real user.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::entity::EntitySet;
use cranelift_codegen::ir::Function;

/// One backward walk is enough, since blocks are in program order and parameters are all kept.
pub fn remove(function: &mut Function) {
    let mut used = EntitySet::with_capacity(function.dfg.num_values());
    let mut cursor = FuncCursor::new(function);
    while cursor.prev_block().is_some() {
        while let Some(inst) = cursor.prev_inst() {
            let graph = &cursor.func.dfg;
            let opcode = graph.insts[inst].opcode();
            let has_effect = opcode.is_terminator()
                || opcode.is_call()
                || opcode.can_store()
                || opcode.other_side_effects();
            if has_effect || graph.inst_results(inst).iter().any(|&result| used.contains(result)) {
                graph.inst_values(inst).for_each(|operand| _ = used.insert(operand));
            } else {
                cursor.remove_inst();
            }
        }
    }
}
