//! The passes over the shader IR, and their order. None changes the bits of a result.

mod accumulators;
mod canonical_nans;
mod coherent_loops;
mod constant_tables;
mod cost;
mod definedness;
mod first_uses;
mod forwarding;
#[cfg(test)]
mod growth;
mod instrument;
mod liveness;
mod phases;
mod preamble;
mod promote;
mod rewriter;
mod simplify;
#[cfg(test)]
mod tests;
mod trip_count;
mod unseen_nans;
mod usage;
mod widen_halves;
mod width;

pub use cost::weight;
pub use definedness::run as track_definedness;
pub use instrument::run as instrument;
pub use liveness::Liveness;
pub use rewriter::{Rewriter, copy_body};
pub use usage::usage;
pub use width::width;

use runtime::{Dump, print_form};

use crate::ir::{self, Function};
use crate::{Declarations, StageKind};

/// Each round may open the way for another: unrolling makes indices constant, which promotes an array,
/// whose elements bound another loop.
const MAX_ROUNDS: usize = 6;

pub fn optimise(function: Function, declarations: &Declarations, name: &str, dump: Dump) -> Function {
    let after = |pass, function| checked(function, name, pass, dump.passes);
    let mut function = after("translation", function);
    let (mut arguments, mut unrolling) = (promote::SPARE_ARGUMENTS, simplify::unrolling_budget(&function));
    for _ in 0..MAX_ROUNDS {
        if let Some(promoted) = promote::run(&function, &mut arguments) {
            function = after("promote", promoted);
        }
        let (simplified, reshaped) = simplify::run(&function, declarations, &mut unrolling);
        function = after("simplify", simplified);
        if !reshaped {
            break;
        }
    }
    let promote_copies = |pass, function| {
        let function = after(pass, function);
        let function = promote::run(&function, &mut { promote::SPARE_ARGUMENTS }).unwrap_or(function);
        after("simplify", simplify::run(&function, declarations, &mut 0).0)
    };
    if let Some(held) = accumulators::run(&function, declarations) {
        function = promote_copies("accumulators", held);
    }
    constant_tables::run(&mut function);
    canonical_nans::run(&mut function, declarations, false);
    // Not before the NaNs are settled, since a load is no computed float.
    if let Some(forwarded) = forwarding::run(&function, declarations) {
        function = promote_copies("forwarding", forwarded);
    }
    let mut function = widen_halves::run(&function).unwrap_or(function);
    unseen_nans::run(&mut function);
    let mut function = preamble::run(&function).unwrap_or(function);
    if declarations.kind == StageKind::Fragment {
        function = coherent_loops::run(&function).unwrap_or(function);
    }
    checked(function, name, "optimisation", dump.passes || dump.shader)
}

/// Whether some invocations of a freshly translated function might miss a barrier that others wait at.
fn barriers_may_diverge(function: &Function, declarations: &Declarations) -> bool {
    // Until it is promoted, a loop's counter looks different in each invocation.
    let promoted = promote::run(function, &mut { promote::SPARE_ARGUMENTS });
    let unrolling = &mut simplify::unrolling_budget(function);
    phases::defers_any(&simplify::run(promoted.as_ref().unwrap_or(function), declarations, unrolling).0)
}

/// Does only what decides the bits of results.
pub fn finish_unoptimised(mut function: Function, declarations: &Declarations) -> Function {
    canonical_nans::run(&mut function, declarations, true);
    function
}

/// Puts all that depends on the invocation into phases: one, or with `split` those that its barriers
/// separate. Also returns the new size of workgroup memory.
pub fn into_phases(function: &Function, split: bool, memory_bytes: u32, dump: Dump) -> (Function, u32) {
    let (function, bytes) =
        if split { phases::split(function, memory_bytes) } else { (phases::whole(function), memory_bytes) };
    (checked(function, "Compute", "phases", dump.passes || dump.shader && split), bytes)
}

fn checked(function: Function, name: &str, pass: &str, print: bool) -> Function {
    if print {
        print_form(name, &format!("shader IR after {pass}"), &function);
    }
    if cfg!(debug_assertions) {
        ir::verify(&function).unwrap_or_else(|fault| panic!("after {pass} of {name}: {fault}"));
    }
    function
}
