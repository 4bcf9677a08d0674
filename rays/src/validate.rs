//! Checks that bytes from outside are a tree that traversal and updates can walk.

use bytemuck::allocation::try_zeroed_vec;

use crate::error::Error;
use crate::layout::{Child, EMPTY_PLANES, Header, MAX_DEPTH, Node};
use crate::memory::Memory;

/// Each part has one parent, which comes before it, and none is too deep.
pub fn validate(structure: Memory, header: &Header) -> Result<(), Error> {
    let (nodes, leaves) = (header.nodes as usize, header.leaves as usize);
    let require = |holds: bool, fault| if holds { Ok(()) } else { Err(Error::Damaged(fault)) };
    require(header.root == header.first_part(), "its root is out of place")?;
    // For each node and then each leaf, the parts on the way to it, or zero until it is reached.
    let mut depths: Vec<u8> = os::memory::grow(|| try_zeroed_vec(nodes + leaves))?;
    depths.iter_mut().take(1).for_each(|root| *root = 1);
    for index in 0..nodes {
        let (node, depth) = (structure.read::<Node>(Header::node_offset(index)), depths[index]);
        require(depth != 0, "a node has no parent before it")?;
        require(usize::from(depth) <= MAX_DEPTH, "it is too deep")?;
        for (slot, child) in node.children.into_iter().enumerate() {
            if child == Child::NONE {
                let mut sides = node.planes.as_flattened().iter().zip(EMPTY_PLANES.as_flattened());
                require(sides.all(|(side, empty)| side[slot] == empty[slot]), "an unused slot has a box")?;
                continue;
            }
            let part = part_index(header, child).ok_or(Error::Damaged("a child is out of place"))?;
            require(std::mem::replace(&mut depths[part], depth + 1) == 0, "a part has two parents")?;
        }
    }
    require(!depths.contains(&0), "a leaf has no parent")
}

fn part_index(header: &Header, child: Child) -> Option<usize> {
    if let Some(offset) = child.offset().checked_sub(header.first_leaf()) {
        let leaf = offset / header.leaf_size();
        (leaf < header.leaves as usize && header.leaf(leaf) == child).then_some(header.nodes as usize + leaf)
    } else {
        let node = child.offset().checked_sub(Header::node_offset(0))? / size_of::<Node>();
        (header.node(node) == child).then_some(node)
    }
}
