//! Interleaves the independent chains of a block, so that the CPU's scheduler is not filled with instructions
//! that all wait for one another.
//!
//! It works from the end of a block, and keeps the written order except where a simple model of the CPU would
//! stall. Then it fills the gap from an earlier chain, as far as the registers allow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::ir::{Binary, Function, Inst, Memory, Op, Type, Unary, Value};

/// The CPU finds all the parallelism of a shorter block by itself.
const FEWEST_INSTS: usize = 48;
/// The rate to aim for, which leaves the rest to the CPU's own reordering.
const INSTS_PER_CYCLE: u32 = 2;
/// How many more vectors may be alive than in the written order. A spill costs less than a stall.
const EXTRA_VALUES: i32 = 12;
/// How far back an instruction may come from.
const REACH: u32 = 1000;
const NOWHERE: u32 = u32::MAX;

pub fn interleave(function: &mut Function) {
    let mut places = vec![NOWHERE; function.insts.len()];
    let mut uses = vec![0u32; function.insts.len()];
    for block in &function.blocks {
        let operands = block.insts.iter().flat_map(|&value| function.operands(value));
        operands.chain(block.end.operands().iter().copied()).for_each(|operand| uses[operand.index()] += 1);
    }
    for index in 0..function.blocks.len() {
        let block = &function.blocks[index];
        if block.cold || block.insts.len() < FEWEST_INSTS {
            continue;
        }
        (0..).zip(&block.insts).for_each(|(place, value)| places[value.index()] = place);
        let order = Scheduler::new(function, &block.insts, &places, &uses).run();
        block.insts.iter().for_each(|value| places[value.index()] = NOWHERE);
        function.blocks[index].insts = order;
    }
}

/// Cycles until a vector result can be used.
fn latency(inst: &Inst) -> u32 {
    match inst.op {
        Op::Unary(Unary::Sqrt, _) => 15,
        Op::Binary(Binary::Div, _) => 11,
        Op::Fma(..) | Op::Convert(_) | Op::Splat(_) => 4,
        Op::Binary(
            Binary::Mul
            | Binary::MulHigh
            | Binary::MulHighUnsigned
            | Binary::MulHighRound
            | Binary::MulAddPairs,
            _,
        )
        | Op::Unary(..)
        | Op::Halves
        | Op::Permute
        | Op::Widen(_) => 3,
        _ => 2,
    }
}

#[derive(Clone, Default)]
struct Node {
    /// The later instructions that depend on it and have no place yet.
    waiting_users: u32,
    /// The time before which placing it would make a user wait. Time runs from the end of the block.
    earliest: u32,
    /// The instructions that it must follow because of memory, as a range of `orderings`.
    follows: std::ops::Range<u32>,
    /// The vectors made in the block that are alive after it, in the written order.
    pressure: i32,
    is_alive: bool,
    is_placed: bool,
}

struct Scheduler<'f> {
    function: &'f Function,
    insts: &'f [Value],
    places: &'f [u32],
    nodes: Vec<Node>,
    orderings: Vec<u32>,
    order: Vec<Value>,
    time: u32,
    pressure: i32,
    /// Instructions whose users all have their places: those that would stall, by time, and the others.
    stalled: BinaryHeap<Reverse<(u32, u32)>>,
    available: BinaryHeap<u32>,
}

impl<'f> Scheduler<'f> {
    fn new(function: &'f Function, insts: &'f [Value], places: &'f [u32], uses: &[u32]) -> Self {
        let (mut nodes, mut orderings) = (vec![Node::default(); insts.len()], Vec::new());
        let (mut last_effect, mut loads) = (None, Vec::new());
        let mut local_uses = vec![0; insts.len()];
        for (place, &value) in (0u32..).zip(insts) {
            let (op, first) = (function[value].op, orderings.len());
            if op.has_effect() {
                orderings.extend(loads.drain(..).chain(last_effect.replace(place)));
            } else if op.memory() == Some(Memory::Mutable) {
                orderings.extend(last_effect);
                loads.push(place);
            }
            nodes[place as usize].follows = first as u32..orderings.len() as u32;
            orderings[first..].iter().for_each(|&earlier| nodes[earlier as usize].waiting_users += 1);
            for source in
                function.operands(value).map(|operand| places[operand.index()]).filter(|&at| at != NOWHERE)
            {
                nodes[source as usize].waiting_users += 1;
                local_uses[source as usize] += 1;
            }
        }
        let is_vector = |place: usize| function[insts[place]].ty == Type::Vector;
        let mut alive: Vec<_> =
            (0..insts.len()).map(|at| is_vector(at) && uses[insts[at].index()] > local_uses[at]).collect();
        let at_end = alive.iter().filter(|&&alive| alive).count() as i32;
        let mut pressure = at_end;
        nodes.iter_mut().zip(&alive).for_each(|(node, &alive)| node.is_alive = alive);
        for place in (0..insts.len()).rev() {
            nodes[place].pressure = pressure;
            pressure -= i32::from(alive[place]);
            for source in function.operands(insts[place]).map(|operand| places[operand.index()]) {
                if source != NOWHERE && is_vector(source as usize) {
                    pressure += i32::from(!std::mem::replace(&mut alive[source as usize], true));
                }
            }
        }
        let available =
            (0..insts.len() as u32).filter(|&place| nodes[place as usize].waiting_users == 0).collect();
        let (order, stalled) = (Vec::with_capacity(insts.len()), BinaryHeap::new());
        Scheduler {
            function,
            insts,
            places,
            nodes,
            orderings,
            order,
            time: 0,
            pressure: at_end,
            stalled,
            available,
        }
    }

    fn run(mut self) -> Vec<Value> {
        for latest in (0..self.insts.len() as u32).rev() {
            while !self.nodes[latest as usize].is_placed {
                let Node { earliest, pressure, .. } = self.nodes[latest as usize];
                let has_room = self.pressure < pressure + EXTRA_VALUES;
                let filler = (earliest > self.time)
                    .then(|| self.best_available(latest.saturating_sub(REACH), has_room))
                    .flatten();
                if filler.is_none() {
                    self.time = self.time.max(earliest);
                }
                self.place(filler.unwrap_or(latest));
            }
        }
        self.order.reverse();
        self.order
    }

    /// The latest instruction from `first` on that would not stall.
    fn best_available(&mut self, first: u32, has_room: bool) -> Option<u32> {
        while let Some(&Reverse((_, place))) =
            self.stalled.peek().filter(|Reverse((time, _))| *time <= self.time)
        {
            self.stalled.pop();
            self.available.push(place);
        }
        while self.available.peek().is_some_and(|&place| self.nodes[place as usize].is_placed) {
            self.available.pop();
        }
        self.available
            .peek()
            .copied()
            .filter(|&place| place >= first && (has_room || self.growth(place) <= 0))
    }

    fn vector_sources(&self, place: u32) -> impl Iterator<Item = usize> + use<'f> {
        let (function, places) = (self.function, self.places);
        let vectors = function
            .operands(self.insts[place as usize])
            .filter(move |&operand| function[operand].ty == Type::Vector);
        vectors
            .map(move |operand| places[operand.index()])
            .filter(|&source| source != NOWHERE)
            .map(|source| source as usize)
    }

    /// How many more vectors are alive before the instruction than after it.
    fn growth(&self, place: u32) -> i32 {
        let born = self.vector_sources(place).filter(|&source| !self.nodes[source].is_alive).count();
        born as i32 - i32::from(self.nodes[place as usize].is_alive)
    }

    /// Loads and scalar work cost the vector units nothing, and stay next to their users.
    fn place(&mut self, first: u32) {
        let mut attached = smallvec::SmallVec::<[u32; 8]>::from_slice(&[first]);
        self.time += 1;
        while let Some(place) = attached.pop() {
            let (function, value) = (self.function, self.insts[place as usize]);
            self.order.push(value);
            let node = &mut self.nodes[place as usize];
            node.is_placed = true;
            self.pressure -= i32::from(node.is_alive);
            let follows = node.follows.clone();
            for source in self.vector_sources(place) {
                // A lane goes through memory, and is then nearly always an address.
                let detour = if matches!(function[value].op, Op::Extract(_)) { 16 } else { 0 };
                let earliest =
                    self.time + INSTS_PER_CYCLE * (latency(&function[self.insts[source]]) + detour);
                let node = &mut self.nodes[source];
                node.earliest = node.earliest.max(earliest);
                self.pressure += i32::from(!std::mem::replace(&mut node.is_alive, true));
            }
            let operands = function.operands(value).map(|operand| self.places[operand.index()]);
            for source in operands
                .chain(follows.map(|index| self.orderings[index as usize]))
                .filter(|&at| at != NOWHERE)
            {
                let (node, inst) = (&mut self.nodes[source as usize], &function[self.insts[source as usize]]);
                node.waiting_users -= 1;
                if node.waiting_users > 0 {
                    continue;
                }
                if !inst.op.has_effect() && (inst.ty != Type::Vector || inst.op.memory().is_some()) {
                    attached.push(source);
                } else {
                    self.stalled.push(Reverse((node.earliest, source)));
                }
            }
        }
    }
}
