//! Turns code on pairs of 256-bit vectors into code on 512-bit vectors and masks.
//!
//! This is the superword-level parallelism of Larsen and Amarasinghe, "Exploiting Superword Level Parallelism with
//! Multimedia Instruction Sets", with whole vectors for their scalars. `pairs` finds twin instructions, `order`
//! brings each two together, `masks` finds the pairs that are masks, and `rewrite` makes one instruction of each.
//! What has no twin stays as it is, so any function can be widened, and its writer need not know.

mod fuse;
mod gathers;
mod masks;
mod order;
mod pairs;
mod rewrite;
mod values;

use super::dead_code;
use crate::ir::{Flow, Function};
use masks::Masks;
use pairs::Pairs;

/// What only some of the targets with 512-bit vectors do well.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extensions {
    pub dot_products: bool,
    /// One gather instruction beats a load for each lane.
    pub gathers: bool,
}

impl Extensions {
    pub const ALL: Extensions = Extensions { dot_products: true, gathers: true };

    pub fn names(self) -> Vec<&'static str> {
        let all = [(self.dot_products, "vnni"), (self.gathers, "gathers")];
        all.into_iter().filter_map(|(is_on, name)| is_on.then_some(name)).collect()
    }
}

pub fn widen(function: &mut Function, flow: &Flow, extensions: Extensions) {
    function.is_wide = true;
    if extensions.gathers {
        gathers::recognise(function);
        dead_code::remove(function, flow);
    }
    let mut pairs = Pairs::find(function, flow);
    if pairs.all().next().is_some() {
        order::bring_together(function, &mut pairs);
        let masks = Masks::find(function, flow, &pairs);
        rewrite::rewrite(function, flow, &pairs, &masks);
        dead_code::remove(function, flow);
    }
    fuse::fuse(function, extensions);
    dead_code::remove(function, flow);
}
