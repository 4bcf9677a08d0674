//! Makes a binary tree from the top down, and on the way back up works out how to collapse it.
//!
//! The collapse is that of Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs through compressed
//! wide BVHs" (2017). Leaves are fixed here, so what it minimises is the total area of the wide nodes.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};

use super::bounds::{Bounds, Id};
use super::parallel;
use super::split::{Run, Splitter};
use crate::layout::WIDTH;

/// The top of the tree is split level by level, into about so many jobs, and none smaller than is worth sharing.
const JOBS: usize = 64;
const SHORTEST_JOB: usize = 512;

/// No two branches split the references at the same place, so that place is a branch's index. A leaf's is 0.
pub type Place = u32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Branch {
    pub children: [Place; 2],
    /// How many of 2, 3, ... slots of a wide node go to the left child. None if it is better off in one slot.
    shares: [u8; WIDTH - 1],
    /// The most branches on the way to a leaf, with this one.
    pub height: u8,
}

impl Branch {
    /// Nothing if the branch should be a wide node of its own, as it never should with all the slots.
    pub fn left_share(&self, slots: usize) -> Option<usize> {
        Some(self.shares[slots.checked_sub(2)?].into()).filter(|&share| share != 0)
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Subtree {
    bounds: Bounds,
    root: Place,
    height: u8,
    /// Its least cost in 1, 2, ... slots of a wide node.
    costs: [f64; WIDTH - 1],
}

fn join(place: usize, [left, right]: [&Subtree; 2]) -> (Branch, Subtree) {
    const SHARE: u64 = WIDTH as u64 - 1;
    let (mut shares, mut shared) = ([0; WIDTH - 1], [0.0; WIDTH - 1]);
    // A leaf has no use for a second slot.
    if left.root == 0 {
        (shares, shared) = ([1; WIDTH - 1], right.costs);
    } else if right.root == 0 {
        (shares, shared) = (std::array::from_fn(|index| index as u8 + 1), left.costs);
    } else {
        for index in 0..WIDTH - 1 {
            // Costs sort as their bits do, and the lowest carry the share along.
            let mut best = u64::MAX;
            for on_left in 0..index + 1 {
                let cost = left.costs[on_left] + right.costs[index - on_left];
                best = best.min(cost.to_bits() & !SHARE | (on_left as u64 + 1));
            }
            (shares[index], shared[index]) = ((best & SHARE) as u8, f64::from_bits(best & !SHARE));
        }
    }
    // Even a node with no area takes memory.
    let bounds = left.bounds.union(right.bounds);
    let alone = bounds.area() + f64::MIN_POSITIVE + shared[WIDTH - 2];
    let least = |cost: f64| if cost < alone { cost } else { alone };
    let costs = std::array::from_fn(|index| if index == 0 { alone } else { least(shared[index - 1]) });
    let shares = std::array::from_fn(|index| if shared[index] > alone { 0 } else { shares[index] });
    let height = 1 + left.height.max(right.height);
    (
        Branch { children: [left.root, right.root], shares, height },
        Subtree { bounds, root: place as Place, height, costs },
    )
}

/// Has room for a branch and an id at the place of each reference from `start` on.
pub struct Tree<'a> {
    pub start: usize,
    pub branches: &'a mut [Branch],
    /// The primitives in the order of the leaves.
    pub ids: &'a mut [Id],
}

/// A branch above the jobs.
struct Upper {
    place: usize,
    /// The index of its left child's subtree, which the right one follows.
    children: usize,
    own: usize,
}

impl Tree<'_> {
    pub fn grow<const LEAF: usize>(&mut self, splitter: Splitter<LEAF>, all: Run) -> Place {
        let longest_job = SHORTEST_JOB.max(all.references.len() / JOBS);
        if all.references.len() <= longest_job {
            return self.grow_alone(splitter, all).root;
        }
        let (mut uppers, mut jobs, mut level) = (Vec::new(), Vec::new(), vec![(0, all)]);
        while !level.is_empty() {
            let split = |(own, run): (usize, _)| (own, splitter.split(run));
            for (own, halves) in parallel::map(splitter.pool, std::mem::take(&mut level), split) {
                let children = 2 * uppers.len() + 1;
                uppers.push(Upper { place: halves[1].start, children, own });
                for (index, half) in (children..).zip(halves) {
                    if half.references.len() > longest_job { &mut level } else { &mut jobs }
                        .push((index, half));
                }
            }
        }

        jobs.sort_by_key(|(_, run)| run.start);
        let (mut branches, mut ids) = (&mut *self.branches, &mut *self.ids);
        let with_room = jobs.into_iter().map_while(|(index, run)| {
            let (start, length) = (run.start, run.references.len());
            Some((
                index,
                run,
                Tree {
                    start,
                    branches: branches.split_off_mut(..length)?,
                    ids: ids.split_off_mut(..length)?,
                },
            ))
        });
        let mut jobs: Vec<_> = with_room.collect();
        jobs.sort_by_key(|(_, run, _)| Reverse(run.references.len()));
        let mut subtrees = vec![Subtree::zeroed(); 2 * uppers.len() + 1];
        let grown = parallel::map(splitter.pool, jobs, |(index, run, mut tree)| {
            (index, tree.grow_alone(splitter, run))
        });
        grown.into_iter().for_each(|(index, subtree)| subtrees[index] = subtree);

        for &Upper { place, children, own } in uppers.iter().rev() {
            (self.branches[place], subtrees[own]) =
                join(place, [&subtrees[children], &subtrees[children + 1]]);
        }
        subtrees[0].root
    }

    fn grow_alone<const LEAF: usize>(&mut self, splitter: Splitter<LEAF>, run: Run) -> Subtree {
        if run.references.len() <= LEAF {
            let ids = &mut self.ids[run.start - self.start..];
            ids.iter_mut().zip(&*run.references).for_each(|(id, reference)| *id = reference.id());
            return Subtree { bounds: run.bounds(), ..Subtree::zeroed() };
        }
        let [left, right] = splitter.split(run);
        let place = right.start;
        let (branch, subtree) =
            join(place, [&self.grow_alone(splitter, left), &self.grow_alone(splitter, right)]);
        self.branches[place - self.start] = branch;
        subtree
    }
}
