//! Turns the binary tree into wide nodes, and numbers them and the leaves from the top down.

use std::ops::Range;

use os::memory::{OutOfMemory, reserve};

use super::binary::{Branch, Place};
use crate::layout::{MAX_DEPTH, WIDTH};

/// A wide node can always take this many levels of the binary tree.
const LEVELS_IN_NODE: usize = WIDTH.ilog2() as usize;
/// So a binary tree of this height can be collapsed to the depth that traversal allows.
pub const MAX_HEIGHT: usize = LEVELS_IN_NODE * MAX_DEPTH;

/// Siblings are neighbours, and come after their parent.
#[derive(Clone, Default)]
pub struct Children {
    pub nodes: Range<u32>,
    pub leaves: Range<u32>,
}

#[derive(Default)]
pub struct Topology {
    pub nodes: Vec<Children>,
    /// The places of each one's references.
    pub leaves: Vec<Range<Place>>,
}

/// A branch or a leaf of the binary tree, with the references below it.
#[derive(Clone, Copy, Default)]
struct Part {
    branch: Place,
    start: Place,
    end: Place,
}

#[derive(Default)]
struct Slots {
    parts: [Part; WIDTH],
    used: usize,
}

impl Slots {
    /// Gives up to `slots` to the part: as the costs say, or else evenly, which leaves the least height.
    fn deal(&mut self, branches: &[Branch], part: Part, slots: usize, evenly: bool) {
        let branch = (part.branch != 0 && slots > 1).then(|| &branches[part.branch as usize]);
        let share = if evenly { Some(slots / 2) } else { branch.and_then(|branch| branch.left_share(slots)) };
        if let Some((&Branch { children: [left, right], .. }, share)) = branch.zip(share) {
            self.deal(branches, Part { branch: left, end: part.branch, ..part }, share, evenly);
            self.deal(branches, Part { branch: right, start: part.branch, ..part }, slots - share, evenly);
        } else {
            self.parts[self.used] = part;
            self.used += 1;
        }
    }
}

impl Topology {
    pub fn new(branches: &[Branch], root: Place, references: usize) -> Result<Self, OutOfMemory> {
        let (mut topology, end) = (Self::default(), references as Place);
        if root != 0 {
            topology.nodes.push(Children::default());
            topology.fill(branches, 0, Part { branch: root, start: 0, end }, MAX_DEPTH - 1)?;
        } else if end != 0 {
            topology.leaves.push(0..end);
        }
        Ok(topology)
    }

    /// There may be `depth` more nodes on the way from this one to a leaf.
    fn fill(&mut self, branches: &[Branch], node: u32, part: Part, depth: usize) -> Result<(), OutOfMemory> {
        let mut slots = Slots::default();
        let may_be_too_deep = usize::from(branches[part.branch as usize].height) - 1 > LEVELS_IN_NODE * depth;
        slots.deal(branches, part, WIDTH, may_be_too_deep);

        reserve(&mut self.nodes, WIDTH)?;
        reserve(&mut self.leaves, WIDTH)?;
        let (parts, first_node, first_leaf) =
            (&slots.parts[..slots.used], self.nodes.len() as u32, self.leaves.len() as u32);
        for part in parts {
            if part.branch == 0 {
                self.leaves.push(part.start..part.end)
            } else {
                self.nodes.push(Children::default())
            }
        }
        self.nodes[node as usize] = Children {
            nodes: first_node..self.nodes.len() as u32,
            leaves: first_leaf..self.leaves.len() as u32,
        };
        let mut inner = (first_node..).zip(parts.iter().filter(|part| part.branch != 0));
        inner.try_for_each(|(child, &part)| self.fill(branches, child, part, depth - 1))
    }
}
