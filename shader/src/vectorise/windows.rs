//! Joins neighbouring loads into one, where each lane would otherwise fetch its own bytes several times.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::uniformity::Uniformity;
use crate::ir::{Access, Body, Effect, Function, Inst, Node, Op, Space, Value, descend};

/// One lane's share of a transposed load.
const MAX_BYTES: i32 = 16;
/// Only loads of the same bytes over and over could be more.
const MAX_MEMBERS: usize = 32;

/// Loads whose offsets differ by constants. The first to run reads the bytes of all.
#[derive(Clone)]
pub(super) struct Window {
    /// Where it starts, from the first load's offset. Never positive.
    pub start: i32,
    pub bytes: usize,
    /// Each load's first result, its distance from the first load, and its access.
    pub members: SmallVec<[(Value, i32, Access); 4]>,
}

impl Window {
    pub fn of_one(result: Value, access: Access) -> Window {
        Window { start: 0, bytes: access.span(), members: smallvec![(result, 0, access)] }
    }

    fn take_in(&mut self, result: Value, distance: i32, access: Access, most_bytes: i32) -> bool {
        let start = self.start.min(distance);
        let end = (self.start + self.bytes as i32).max(distance + access.span() as i32);
        // No element may lie in two words.
        let size = i32::from(access.bytes);
        let is_aligned = (distance - start) % size == 0
            && self.members.iter().all(|&(_, other, access)| (other - start) % i32::from(access.bytes) == 0);
        // Of two loads that overlap, one may start out of bounds and the other within them.
        let is_apart = self.members.iter().all(|&(_, other, taken)| {
            other == distance && taken.bytes == access.bytes
                || other + taken.span() as i32 <= distance
                || distance + access.span() as i32 <= other
        });
        let fits = is_aligned && is_apart && end - start <= most_bytes && self.members.len() < MAX_MEMBERS;
        if fits {
            (self.start, self.bytes) = (start, (end - start) as usize);
            self.members.push((result, distance, access));
        }
        fits
    }
}

/// The windows of more than one load, by the first result of their first.
pub(super) fn find(function: &Function, uniformity: &Uniformity) -> FxHashMap<Value, Window> {
    let mut finder = Finder { function, uniformity, found: FxHashMap::default() };
    finder.body(&function.body);
    finder.found
}

struct Finder<'f> {
    function: &'f Function,
    uniformity: &'f Uniformity,
    found: FxHashMap<Value, Window>,
}

/// For each base and variable part of an offset, the latest windows with the constants of their first loads.
type Open<'f> = FxHashMap<(Space, &'f [Value], Value), SmallVec<[(u32, Window); 1]>>;

impl<'f> Finder<'f> {
    fn body(&mut self, body: &Body) {
        /// Older windows are unlikely to be returned to, and would hold registers for long.
        const MOST_OPEN: usize = 4;
        // Loads from constant memory, from workgroup memory and from the rest.
        let mut open: [Open<'f>; 3] = Default::default();
        let kind = |space: Space| {
            if space.is_constant() {
                0
            } else if space == Space::Workgroup {
                1
            } else {
                2
            }
        };
        for node in &body.nodes {
            let Node::Inst(id) = node else {
                open = Default::default();
                node.bodies().iter().for_each(|inner| descend(|| self.body(inner)));
                continue;
            };
            let inst = self.function.inst(*id);
            match inst.op {
                Op::Load(access) => {
                    let (&offset, base) = inst.args.split_last().expect("an address ends with its offset");
                    if let (Some(most_bytes), (Some(variable), constant)) =
                        (self.most_bytes(offset, access), self.function.split_constant(offset))
                    {
                        let windows =
                            open[kind(access.space)].entry((access.space, base, variable)).or_default();
                        if windows.len() == MOST_OPEN {
                            windows.remove(0);
                        }
                        self.add(windows, inst, access, constant, most_bytes);
                    }
                }
                Op::Store(access) => open[kind(access.space)] = Open::default(),
                Op::StoreLocal(_) | Op::Output(_) | Op::WritePort(_) | Op::SetCounts => {}
                op if op.effect() == Effect::Writes => open[1..].fill(Open::default()),
                _ => {}
            }
        }
    }

    /// Lanes that share an address, or that lie next to each other, are better off alone.
    fn most_bytes(&self, offset: Value, access: Access) -> Option<i32> {
        let most = self
            .uniformity
            .fact(offset)
            .stride()
            .map_or(MAX_BYTES, |stride| stride.saturating_abs().min(MAX_BYTES));
        (most > access.span() as i32).then_some(most)
    }

    fn add(
        &mut self,
        open: &mut SmallVec<[(u32, Window); 1]>,
        load: &Inst,
        access: Access,
        constant: u32,
        most_bytes: i32,
    ) {
        let result = load.results.get(0);
        for (first, window) in open.iter_mut() {
            let distance = constant.wrapping_sub(*first) as i32;
            if distance.unsigned_abs() < MAX_BYTES as u32
                && window.take_in(result, distance, access, most_bytes)
            {
                self.found.insert(window.members[0].0, window.clone());
                return;
            }
        }
        open.push((constant, Window::of_one(result, access)));
    }
}
