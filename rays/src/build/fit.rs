//! Writes the leaves of a tree whose shape is settled, and fits its boxes around them. That ends a build, and is the
//! whole of an update.

use bytemuck::Zeroable;
use runtime::Pool;

use super::bounds::Bounds;
use super::quad::Quad;
use crate::layout::{Child, EMPTY_PLANES, Header, Kind, Node, Planes, WIDTH};
use crate::memory::Memory;

const NODES_IN_JOB: usize = 24;

fn for_each_node(pool: &Pool, header: &Header, visit: impl Fn(usize) + Sync) {
    let count = header.nodes as usize;
    pool.for_each(count.div_ceil(NODES_IN_JOB), |job| {
        (job * NODES_IN_JOB..count).take(NODES_IN_JOB).for_each(&visit)
    });
}

fn is_node(child: Child) -> bool {
    matches!(child.kind(), Some(Kind::TopNode | Kind::BottomNode))
}

/// `children` are those of a node, and `write_leaf` writes one at an offset and gives its box. The header goes last.
pub fn fit(
    pool: &Pool,
    structure: Memory,
    header: Header,
    children: impl Fn(usize) -> [Child; WIDTH] + Sync,
    write_leaf: impl Fn(usize) -> Bounds + Sync,
) {
    let leaf_bounds = |child: Child| match child {
        _ if child == Child::NONE || is_node(child) => Bounds::EMPTY,
        leaf => write_leaf(leaf.offset()),
    };
    for_each_node(pool, &header, |index| {
        let mut node = Node { planes: EMPTY_PLANES, children: children(index), ..Node::zeroed() };
        for (slot, child) in node.children.into_iter().enumerate() {
            leaf_bounds(child).store(&mut node.planes, slot);
        }
        structure.write(Header::node_offset(index), &node);
    });

    // Children come after their parents. There is one node for some forty triangles, so one thread will do.
    let node_bounds = |node: Child| Bounds::around(&structure.read::<Planes>(node.offset()));
    for offset in (0..header.nodes as usize).rev().map(Header::node_offset) {
        let children: [Child; WIDTH] = structure.read(offset + std::mem::offset_of!(Node, children));
        if children.into_iter().any(is_node) {
            let mut planes: Planes = structure.read(offset);
            for (slot, child) in children.into_iter().enumerate().filter(|&(_, child)| is_node(child)) {
                node_bounds(child).store(&mut planes, slot);
            }
            structure.write(offset, &planes);
        }
    }
    let bounds = if is_node(header.root) { node_bounds(header.root) } else { leaf_bounds(header.root) };
    structure.write(0, &Header { bounds: bounds.corners(), ..header });
}

/// Moves each child to the slot of the corner that it is near.
pub fn arrange(pool: &Pool, structure: Memory, header: &Header) {
    for_each_node(pool, header, |index| {
        let old: Node = structure.read(Header::node_offset(index));
        let order = corner_order(&old.planes);
        let mut node = old;
        for (slot, from) in order.into_iter().enumerate() {
            Bounds::load(&old.planes, from).store(&mut node.planes, slot);
            node.children[slot] = old.children[from];
        }
        structure.write(Header::node_offset(index), &node);
    });
}

/// Makes the sum of the children's offsets towards their corners as great as swapping pairs soon can.
fn corner_order(planes: &Planes) -> [usize; WIDTH] {
    const ROUNDS: usize = 2;
    let all = Bounds::around(planes);
    let scores: [[f32; WIDTH]; WIDTH] = std::array::from_fn(|child| {
        let own = Bounds::load(planes, child);
        let offset =
            if own.is_empty() { Quad::splat(0.0) } else { (own.low - all.low) + (own.high - all.high) };
        let [x, y, z, _] = offset.0;
        [-x - y - z, x - y - z, y - x - z, x + y - z, z - x - y, x - y + z, y - x + z, x + y + z]
    });
    let mut order = std::array::from_fn(|slot| slot);
    for _ in 0..ROUNDS {
        // Slots that are far apart first, which settles one axis after another as a sorting network would.
        for difference in [7, 6, 5, 3, 4, 2, 1] {
            let lowest: usize = difference & usize::wrapping_neg(difference);
            for pair in 0..WIDTH / 2 {
                // The slots whose bit at `lowest` is clear.
                let a = pair + (pair & !(lowest - 1));
                let b = a ^ difference;
                let (p, q): (usize, usize) = (order[a] % WIDTH, order[b] % WIDTH);
                let gains = scores[p][b] + scores[q][a] > scores[p][a] + scores[q][b];
                (order[a], order[b]) = std::hint::select_unpredictable(gains, (q, p), (p, q));
            }
        }
    }
    order
}
