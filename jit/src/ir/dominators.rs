//! A dominator tree that grows block by block, in program order.
//!
//! Straight code with many branches makes the tree as deep as the function is long. So each block also links to
//! a distant ancestor, which makes a climb logarithmic: Myers, "An applicative random-access stack".

use super::BlockId;

#[derive(Clone, Copy)]
struct Links {
    parent: BlockId,
    distant: BlockId,
    depth: u32,
}

pub struct Dominators(Vec<Links>);

impl Dominators {
    /// The tree of the entry block alone.
    pub fn new() -> Dominators {
        Dominators(vec![Links { parent: BlockId::ENTRY, distant: BlockId::ENTRY, depth: 0 }])
    }

    /// Adds the next block, which the earlier blocks `sources` lead to.
    pub fn push(&mut self, sources: &[BlockId]) {
        let parent = sources.iter().copied().reduce(|a, b| self.common(a, b)).unwrap_or(BlockId::ENTRY);
        let near = self.0[parent.index()];
        let far = self.0[near.distant.index()];
        // Two leaps of one length in a row become one.
        let joins = near.depth - far.depth == far.depth - self.0[far.distant.index()].depth;
        self.0.push(Links {
            parent,
            distant: if joins { far.distant } else { parent },
            depth: near.depth + 1,
        });
    }

    /// The immediate dominator. That of the entry block is itself.
    pub fn parent(&self, block: BlockId) -> BlockId {
        self.0[block.index()].parent
    }

    pub fn depth(&self, block: BlockId) -> usize {
        self.0[block.index()].depth as usize
    }

    /// The earliest block that dominates `block` and is not before `floor`.
    pub fn earliest_from(&self, mut block: BlockId, floor: BlockId) -> BlockId {
        loop {
            crate::count_step();
            let Links { parent, distant, .. } = self.0[block.index()];
            if parent < floor || parent == block {
                return block;
            }
            block = if distant >= floor { distant } else { parent };
        }
    }

    fn common(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            let (earlier, later) = (a.min(b), a.max(b));
            (a, b) = (earlier, self.parent(self.earliest_from(later, BlockId::new(earlier.index() + 1))));
        }
        a
    }
}
