//! The shape of a function's control flow: predecessors, dominators and loops.

use smallvec::SmallVec;

use super::{BlockId, Dominators, Function};

#[derive(Clone)]
struct Node {
    /// In program order.
    predecessors: SmallVec<[BlockId; 4]>,
    /// The block's range in a preorder walk of the dominator tree.
    preorder: std::ops::Range<u32>,
    /// The header of the innermost loop that can repeat the block.
    innermost: Option<BlockId>,
    /// For a header, the header of the loop around its own.
    outer: Option<BlockId>,
    /// For a header, the last block of its loop.
    last: BlockId,
    /// The next block that has the same innermost loop.
    next: Option<BlockId>,
    depth: u32,
}

pub struct Flow {
    nodes: Vec<Node>,
}

impl Flow {
    /// Every block but the entry must have an earlier predecessor.
    pub fn new(function: &Function) -> Flow {
        let node = |last| Node {
            predecessors: SmallVec::new(),
            preorder: 0..1,
            innermost: None,
            outer: None,
            last,
            next: None,
            depth: 0,
        };
        let mut flow = Flow { nodes: function.block_ids().map(node).collect() };
        for block in function.block_ids() {
            for successor in function[block].end.successors() {
                flow.nodes[successor.index()].predecessors.push(block);
            }
        }
        flow.number_dominator_tree();
        flow.find_loops();
        flow
    }

    fn number_dominator_tree(&mut self) {
        let mut dominators = Dominators::new();
        for (block, node) in self.nodes.iter().enumerate().skip(1) {
            let earlier = node.predecessors.partition_point(|source| source.index() < block);
            dominators.push(&node.predecessors[..earlier]);
        }
        let parent = |block: usize| dominators.parent(BlockId::new(block)).index();
        let mut sizes = vec![1; self.nodes.len()];
        for block in (1..self.nodes.len()).rev() {
            sizes[parent(block)] += sizes[block];
        }
        // Each range starts with its own block and grows as its children take their places.
        for (block, size) in sizes.into_iter().enumerate().skip(1) {
            let start = self.nodes[parent(block)].preorder.end;
            self.nodes[parent(block)].preorder.end += size;
            self.nodes[block].preorder = start..start + 1;
        }
    }

    /// Walks back from each back edge, inner loops first, stepping over the loops already found.
    fn find_loops(&mut self) {
        let mut work = Vec::new();
        let mut outermost: Vec<_> = (0..self.nodes.len()).map(BlockId::new).collect();
        for header in (0..self.nodes.len()).rev().map(BlockId::new) {
            work.extend(self.predecessors(header).iter().filter(|&&source| source >= header));
            if !work.is_empty() {
                self.nodes[header.index()].innermost = Some(header);
            }
            while let Some(start) = work.pop() {
                let block = representative(&mut outermost, start);
                if block <= header {
                    continue;
                }
                outermost[block.index()] = header;
                let node = &mut self.nodes[block.index()];
                *(if node.innermost.is_some() { &mut node.outer } else { &mut node.innermost }) =
                    Some(header);
                work.extend(node.predecessors.iter().filter(|&&source| source < block));
                let last = node.last.max(self.nodes[header.index()].last);
                self.nodes[header.index()].last = last;
            }
        }
        for block in (0..self.nodes.len()).map(BlockId::new) {
            let around =
                if self.is_header(block) { self.outer_loop(block) } else { self.innermost_loop(block) };
            let depth = around.map_or(0, |header| self.loop_depth(header)) + u32::from(self.is_header(block));
            self.nodes[block.index()].depth = depth;
        }
        for block in (0..self.nodes.len()).rev().map(BlockId::new) {
            if let Some(header) = self.innermost_loop(block).filter(|&header| header != block) {
                self.nodes[block.index()].next = self.nodes[header.index()].next.replace(block);
            }
        }
    }

    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.nodes[block.index()].predecessors
    }

    /// A block dominates itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.nodes[dominator.index()].preorder.contains(&self.nodes[block.index()].preorder.start)
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.innermost_loop(block) == Some(block)
    }

    pub fn innermost_loop(&self, block: BlockId) -> Option<BlockId> {
        crate::count_step();
        self.nodes[block.index()].innermost
    }

    pub fn outer_loop(&self, header: BlockId) -> Option<BlockId> {
        self.nodes[header.index()].outer
    }

    /// The headers of the loops around a block, innermost first.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        std::iter::successors(self.innermost_loop(block), |&header| self.outer_loop(header))
    }

    /// The blocks of a loop that are in no loop inside it.
    pub fn own_blocks(&self, header: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        std::iter::successors(Some(header), |block| self.nodes[block.index()].next)
    }

    /// The blocks from a header to this one hold its loop, and the paths that leave it early.
    pub fn last_of_loop(&self, header: BlockId) -> BlockId {
        crate::count_step();
        self.nodes[header.index()].last
    }

    pub fn loop_depth(&self, block: BlockId) -> u32 {
        self.nodes[block.index()].depth
    }

    /// The one block outside a loop that jumps to its header.
    pub fn preheader(&self, header: BlockId) -> BlockId {
        self.predecessors(header)[0]
    }
}

/// Union-find with path halving.
fn representative(parents: &mut [BlockId], mut block: BlockId) -> BlockId {
    while parents[block.index()] != block {
        parents[block.index()] = parents[parents[block.index()].index()];
        block = parents[block.index()];
    }
    block
}
