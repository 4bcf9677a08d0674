//! Where each value is defined, used and alive.
//!
//! Positions count through the blocks in order: one for a block's parameters, one for each instruction, and
//! one for its terminator.

use std::ops::Range;

use super::folding::Folding;
use super::instruction::Class;
use crate::ir::{BlockId, Flow, Function, Value};

const NO_BIT: u32 = u32::MAX;
/// Added to the distance of a use that lies beyond the current loop.
const BEYOND_LOOP: u32 = 1 << 16;
pub const NEVER: u32 = 1 << 27;

/// The positions of each value's uses, in order.
struct UseLists {
    starts: Vec<u32>,
    positions: Vec<u32>,
}

impl UseLists {
    fn new(values: usize, uses: impl DoubleEndedIterator<Item = (Value, u32)> + Clone) -> UseLists {
        let mut starts = vec![0; values + 1];
        uses.clone().for_each(|(value, _)| starts[value.index()] += 1);
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut positions = vec![0; starts[values] as usize];
        for (value, position) in uses.rev() {
            starts[value.index()] -= 1;
            positions[starts[value.index()] as usize] = position;
        }
        UseLists { starts, positions }
    }

    fn of(&self, value: Value) -> &[u32] {
        &self.positions[self.starts[value.index()] as usize..self.starts[value.index() + 1] as usize]
    }

    fn first_after(&self, value: Value, position: u32) -> Option<u32> {
        let uses = self.of(value);
        if uses.last().is_none_or(|&last| last <= position) {
            return None;
        }
        uses.get(uses.partition_point(|&used| used <= position)).copied()
    }
}

pub struct Liveness {
    starts: Vec<u32>,
    headers: Vec<BlockId>,
    definitions: Vec<(BlockId, u32)>,
    uses: UseLists,
    hot_uses: UseLists,
    /// The place in the sets below of each value that is used outside its block.
    bits: Vec<u32>,
    words: usize,
    /// For each block, the values that are alive on entry, without its parameters.
    live_in: Vec<u64>,
    /// For each header and class, the most values made in the loop that are alive at once in its hot blocks.
    pressure: Vec<[u32; 2]>,
}

impl Liveness {
    pub fn new(function: &Function, flow: &Flow, folding: &Folding) -> Liveness {
        let count = function.insts.len();
        let mut definitions = vec![(BlockId::ENTRY, 0); count];
        let (mut starts, mut uses) = (vec![0], Vec::with_capacity(2 * count));
        for id in function.block_ids() {
            let (block, start) = (&function[id], starts[id.index()]);
            block.params.iter().for_each(|param| definitions[param.index()] = (id, start));
            for (position, &value) in (start + 1..).zip(&block.insts) {
                definitions[value.index()] = (id, position);
                if !folding.is_folded(value) {
                    folding.inputs(function, function.args(value), &mut |input| {
                        uses.push((input, position, id))
                    });
                }
            }
            let end = start + 1 + block.insts.len() as u32;
            folding.inputs(function, block.end.operands(), &mut |input| uses.push((input, end, id)));
            starts.push(end + 1);
        }
        let hot = uses.iter().filter(|&&(.., block)| !function[block].cold);
        let mut liveness = Liveness {
            starts,
            headers: function.block_ids().filter(|&block| flow.is_header(block)).collect(),
            definitions,
            uses: UseLists::new(count, uses.iter().map(|&(value, position, _)| (value, position))),
            hot_uses: UseLists::new(count, hot.map(|&(value, position, _)| (value, position))),
            bits: vec![NO_BIT; count],
            words: 0,
            live_in: Vec::new(),
            pressure: vec![[0; 2]; function.blocks.len()],
        };
        uses.retain(|&(value, _, block)| !function[value].op.is_floating() && liveness.home(value) != block);
        let vectors = liveness.find_live_sets(function, flow, &uses);
        liveness.measure_loops(function, flow, folding, &vectors);
        liveness
    }

    /// Gives the set of all vectors.
    fn find_live_sets(
        &mut self,
        function: &Function,
        flow: &Flow,
        uses: &[(Value, u32, BlockId)],
    ) -> Vec<u64> {
        let mut crossing = Vec::new();
        for &(value, ..) in uses {
            if self.bits[value.index()] == NO_BIT {
                self.bits[value.index()] = crossing.len() as u32;
                crossing.push(value);
            }
        }
        self.words = crossing.len().div_ceil(64);
        self.live_in = vec![0; self.words * function.blocks.len()];
        for &(value, _, block) in uses {
            let bit = self.bits[value.index()] as usize;
            self.live_in[block.index() * self.words + bit / 64] |= 1 << (bit % 64);
        }
        for block in function.block_ids().rev() {
            for &successor in function[block].end.successors().iter().filter(|&&to| to > block) {
                self.include(block, successor);
            }
            for value in function[block].params.iter().chain(&function[block].insts) {
                let bit = self.bits[value.index()];
                if bit != NO_BIT {
                    self.live_in[block.index() * self.words + bit as usize / 64] &= !(1 << (bit % 64));
                }
            }
        }
        // What enters a loop alive stays alive all through it.
        for block in function.block_ids() {
            if let Some(header) = flow.loops_around(block).find(|&header| header != block) {
                self.include(block, header);
            }
        }
        let mut vectors = vec![0; self.words];
        for (bit, &value) in crossing.iter().enumerate() {
            vectors[bit / 64] |= u64::from(Class::of(function[value].ty) == Class::Vector) << (bit % 64);
        }
        vectors
    }

    fn include(&mut self, block: BlockId, other: BlockId) {
        for word in 0..self.words {
            self.live_in[block.index() * self.words + word] |=
                self.live_in[other.index() * self.words + word];
        }
    }

    fn measure_loops(&mut self, function: &Function, flow: &Flow, folding: &Folding, vectors: &[u64]) {
        let mut retired = vec![u32::MAX; function.insts.len()];
        for id in function.block_ids().rev().filter(|&id| !function[id].cold) {
            let Some(header) = flow.innermost_loop(id) else { continue };
            let class = |value: Value| Class::of(function[value].ty) as usize;
            let (block, entering) = (&function[id], self.count_live_in(id, vectors));
            let mut alive = entering;
            block.params.iter().for_each(|&param| alive[class(param)] += 1);
            let mut most = alive;
            for (position, &value) in (self.start(id) + 1..).zip(&block.insts) {
                if folding.is_folded(value) {
                    continue;
                }
                folding.inputs(function, function.args(value), &mut |input| {
                    let dies =
                        !function[input].op.is_floating() && !self.outlives(function, input, id, position);
                    if dies && std::mem::replace(&mut retired[input.index()], position) != position {
                        alive[class(input)] -= 1;
                    }
                });
                alive[class(value)] += u32::from(!self.uses(value).is_empty());
                most[class(value)] = most[class(value)].max(alive[class(value)]);
            }
            let total = &mut self.pressure[header.index()];
            *total = [0, 1].map(|class| total[class].max(most[class]));
            if id == header {
                let total = *total;
                if let Some(outer) = flow.outer_loop(header) {
                    let around = &mut self.pressure[outer.index()];
                    *around = [0, 1].map(|class| around[class].max(total[class]));
                }
                self.pressure[header.index()] = [0, 1].map(|class| total[class] - entering[class]);
            }
        }
    }

    fn count_live_in(&self, block: BlockId, vectors: &[u64]) -> [u32; 2] {
        let set = &self.live_in[block.index() * self.words..][..self.words];
        set.iter().zip(vectors).fold([0, 0], |[scalars, others], (live, vectors)| {
            [scalars + (live & !vectors).count_ones(), others + (live & vectors).count_ones()]
        })
    }

    pub fn start(&self, block: BlockId) -> u32 {
        self.starts[block.index()]
    }

    /// The position of the terminator.
    pub fn end(&self, block: BlockId) -> u32 {
        self.starts[block.index() + 1] - 1
    }

    pub fn home(&self, value: Value) -> BlockId {
        self.definitions[value.index()].0
    }

    pub fn definition(&self, value: Value) -> u32 {
        self.definitions[value.index()].1
    }

    pub fn uses(&self, value: Value) -> &[u32] {
        self.uses.of(value)
    }

    pub fn loop_pressure(&self, header: BlockId, class: Class) -> usize {
        self.pressure[header.index()][class as usize] as usize
    }

    pub fn is_live_in(&self, value: Value, block: BlockId) -> bool {
        let bit = self.bits[value.index()];
        bit != NO_BIT && self.live_in[block.index() * self.words + bit as usize / 64] >> (bit % 64) & 1 == 1
    }

    /// Whether a value that is defined by then is still needed after `position`, which is in `block`.
    pub fn outlives(&self, function: &Function, value: Value, block: BlockId, position: u32) -> bool {
        if self.bits[value.index()] == NO_BIT {
            return self.uses(value).last().is_some_and(|&last| last > position);
        }
        function[block].end.successors().iter().any(|&successor| self.is_live_in(value, successor))
            || self.uses.first_after(value, position).is_some_and(|used| used <= self.end(block))
    }

    /// Roughly how many instructions run before the value is next used. Other cold blocks do not count.
    pub fn distance(
        &self,
        function: &Function,
        flow: &Flow,
        value: Value,
        block: BlockId,
        position: u32,
    ) -> u32 {
        let mut penalty = 0;
        if function[block].cold {
            match self.uses.first_after(value, position) {
                Some(used) if used <= self.end(block) => return used - position,
                _ => penalty = self.end(block) - position,
            }
        }
        let next = self.hot_uses.first_after(value, position);
        let ahead = next.map_or(NEVER, |used| used - position + penalty);
        let Some(header) = flow.innermost_loop(block) else { return ahead };
        let (start, end) = (self.start(header), self.end(flow.last_of_loop(header)));
        if next.is_some_and(|used| used <= end) {
            return ahead;
        }
        match self.hot_uses.first_after(value, start) {
            Some(used) if used <= position && self.definition(value) < start => end - position + used - start,
            _ => ahead + BEYOND_LOOP,
        }
    }

    /// The positions at which the value's spill slot may be in use.
    pub fn span(&self, function: &Function, flow: &Flow, value: Value) -> Range<u32> {
        let (home, defined) = self.definitions[value.index()];
        let mut span = defined..defined + 1;
        if defined == self.start(home) && !function[home].params.is_empty() {
            for &source in flow.predecessors(home) {
                span = span.start.min(self.end(source))..span.end.max(self.end(source) + 1);
            }
        }
        // A use on a way out of a loop may stand before the rest of that loop.
        let last_use = self.uses(value).last().copied().unwrap_or(defined);
        let later = &self.headers[self.headers.partition_point(|&header| header <= home)..];
        let entered = later.iter().take_while(|&&header| self.start(header) <= last_use);
        let end = entered.map(|&header| self.end(flow.last_of_loop(header))).fold(last_use, u32::max);
        span.start..span.end.max(end + 1)
    }
}
