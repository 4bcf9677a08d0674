//! Decides which loops look at the watchdog's flag.

use crate::ir::{End, Function, Inst, Loop, Node, Op, TRUE, Value};

/// An innermost loop that is known to end within this many iterations is left alone.
const SHORT: i64 = 4096;

/// The site that a loop reports when the watchdog stops it, unless it needs none.
pub fn polled_site(function: &Function, node: &Loop) -> Option<u32> {
    let site = *function.loop_sites.get(&node.label)?;
    let ends_soon = node.body.nodes.iter().any(|test| ends_soon(function, node, test).is_some());
    let is_short = ends_soon && !node.body.holds_loop();
    (!is_short).then_some(site)
}

/// Something if `test` leaves the loop once a counter has passed a constant that is not far away.
fn ends_soon(function: &Function, node: &Loop, test: &Node) -> Option<()> {
    let Node::If(test) = test else { return None };
    // A break in the loop's own body that is not inside a block can only leave the loop.
    let leaving_arm = test.arms.iter().position(|arm| matches!(arm.end, End::Break(..)))?;
    let (mut comparison, mut leaves_if) = (function.producer(test.condition)?, leaving_arm == 0);
    if comparison.op == Op::Xor && function.constant(comparison.args[1]) == Some(TRUE) {
        (comparison, leaves_if) = (function.producer(comparison.args[0])?, !leaves_if);
    }
    let Inst { op: op @ (Op::SLt | Op::ULt), args, .. } = comparison else { return None };
    let number = |bits: u32| if *op == Op::SLt { i64::from(bits as i32) } else { i64::from(bits) };
    let after = |iterations: i64, value: Value| {
        let (first, step) = progression(function, node, value)?;
        let last = number(first) + iterations * i64::from(step);
        // A counter that wraps around may never get there.
        (number(last as u32) == last).then_some(last)
    };
    let leaves_after =
        |iterations| Some((after(iterations, args[0])? < after(iterations, args[1])?) == leaves_if);
    (0..=SHORT.ilog2()).any(|power| leaves_after(1 << power) == Some(true)).then_some(())
}

/// A value's first bits and its step, if it is a constant or a counter plus a constant.
fn progression(function: &Function, node: &Loop, value: Value) -> Option<(u32, i32)> {
    let (counter, constant) = match function.split_constant(value) {
        (Some(counter), constant) => (counter, constant),
        (None, constant) => return Some((constant, 0)),
    };
    let index = node.parameters.iter().position(|parameter| parameter == counter)?;
    let End::Yield(next) = &node.body.end else { return None };
    let (stepped, step) = function.split_constant(next[index]);
    let first = function.constant(node.initial[index])?.wrapping_add(constant);
    (stepped == Some(counter)).then_some((first, step as i32))
}
