//! The leaves of a top level.

use bytemuck::Zeroable;

use super::address::Address;
use super::bounds::{Bounds, Id};
use super::input::{Geometry, Placement, columns};
use super::leaves::{Input, Leaf};
use super::quad::Quad;
use crate::layout::{Header, Instance, Kind, Node, WIDTH};

/// # Safety
/// The address is zero, or that of a structure, built or not.
unsafe fn bottom_level(address: u64) -> Option<(Address, Header)> {
    // SAFETY: the caller's promise.
    let start = (address != 0).then(|| unsafe { Address::new(address) })?;
    Some((start, start.read::<Header>()))
        .filter(|(_, header)| header.leaf_kind().is_some_and(|kind| kind != Kind::Instance))
}

/// # Safety
/// The address is that of a structure, built or not.
pub unsafe fn is_bottom_level(address: u64) -> bool {
    // SAFETY: the caller's promise.
    unsafe { bottom_level(address) }.is_some()
}

/// Empty if there is nothing to hit. The root's children give a tighter box than the root would, once it is turned.
fn world_bounds(placement: &Placement, address: u64) -> Bounds {
    // SAFETY: the address is from `Input::locate`.
    let Some((start, header)) = (unsafe { bottom_level(address) }) else { return Bounds::EMPTY };
    let [x, y, z, shift] = columns(&placement.transform);
    let add = |all: Bounds, part: Bounds| {
        let mut moved = Bounds::point(shift);
        for (axis, column) in [x, y, z].into_iter().enumerate() {
            let (a, b) = (column * Quad::splat(part.low.0[axis]), column * Quad::splat(part.high.0[axis]));
            moved = Bounds { low: moved.low + a.min(b), high: moved.high + a.max(b) };
        }
        if part.is_empty() { all } else { all.union(moved) }
    };
    let bounds = if header.root.kind() == Some(Kind::BottomNode) {
        let root: Node = start.offset(header.root.offset() as u64).read();
        (0..WIDTH).map(|slot| Bounds::load(&root.planes, slot)).fold(Bounds::EMPTY, add)
    } else {
        add(Bounds::EMPTY, Bounds::from_corners(header.bounds))
    };
    // Taking a ray to object space rounds at the size of the translation too.
    bounds.padded(Bounds::point(shift).reach())
}

/// By columns, from the cofactors.
fn inverse(rows: &[[f32; 4]; 3]) -> Option<[[f32; 3]; 4]> {
    let [a, b, c] = rows.map(|row| row.map(f64::from));
    let cross = |u: [f64; 4], v: [f64; 4]| {
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    };
    let cofactors = [cross(b, c), cross(c, a), cross(a, b)];
    let determinant = a[0] * cofactors[0][0] + a[1] * cofactors[0][1] + a[2] * cofactors[0][2];
    let [x, y, z] = cofactors.map(|column| column.map(|entry| entry / determinant));
    let shift = [0, 1, 2].map(|row| -(x[row] * a[3] + y[row] * b[3] + z[row] * c[3]));
    // Adding zero leaves no negative zero for shaders to see.
    let inverse = [x, y, z, shift].map(|column| column.map(|entry| entry as f32 + 0.0));
    inverse.as_flattened().iter().all(|entry| entry.is_finite()).then_some(inverse)
}

impl Leaf<1> for Instance {
    const KIND: Kind = Kind::Instance;

    fn place(input: &Input, geometry: &Geometry, primitive: u32) -> Option<Bounds> {
        let placement = geometry.placement(primitive);
        let address = Some((input.locate)(placement.reference)).filter(|&address| address != 0)?;
        let bounds = world_bounds(&placement, address);
        Some(if bounds.is_empty() { Bounds::point(columns(&placement.transform)[3]) } else { bounds })
    }

    fn new(input: &Input, ids: &[Id]) -> (Self, Bounds) {
        let (id, index) = (ids[0], ids[0].primitive);
        let placement = input.geometry(id).map_or(Placement::zeroed(), |geometry| geometry.placement(index));
        let (structure, inverse) = ((input.locate)(placement.reference), inverse(&placement.transform));
        let instance = Self {
            world_to_object: inverse.unwrap_or_default(),
            index,
            object_to_world: placement.transform,
            custom_index_and_mask: placement.custom_index_and_mask,
            record_offset_and_flags: placement.record_offset_and_flags,
            structure,
            ..Self::zeroed()
        };
        let is_seen = inverse.is_some() && placement.custom_index_and_mask >> 24 != 0;
        (instance, if is_seen { world_bounds(&placement, structure) } else { Bounds::EMPTY })
    }

    fn ids(&self) -> [Id; 1] {
        [Id { geometry: 0, primitive: self.index }]
    }
}
