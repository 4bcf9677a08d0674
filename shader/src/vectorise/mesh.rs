//! The outputs of task and mesh shaders, which lie as [`MeshRows`] says.

use std::mem::offset_of;

use jit::{Int, LANES, Mask, Ptr};

use super::Vectoriser;
use super::uniformity::Shape;
use crate::ir::Value;
use crate::{Counts, MeshArguments, MeshRows, Port, StageKind, slot};

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn is_mesh(&self) -> bool {
        self.stage.declarations().kind == StageKind::Mesh
    }

    fn mesh_outputs(&self) -> Ptr<'a> {
        self.workgroup().mesh_argument(offset_of!(MeshArguments, counts)).load_ptr()
    }

    pub(super) fn set_counts(&self, counts: &[Value]) {
        let (b, out, mask) = (self.b, self.mesh_outputs(), self.effect_mask());
        let are_set = out + offset_of!(Counts, are_set);
        b.if_(are_set.load_i32().eq(0) & mask.any(), || {
            let first = mask.first();
            for (index, &count) in counts.iter().enumerate() {
                (out + offset_of!(Counts, values) + 4 * index)
                    .store_i32(self.staged(count, index).lane(first));
            }
            are_set.store_i32(1);
        });
    }

    /// Where each lane's row starts, in bytes, and the lanes whose slot has one.
    fn row_offsets(&self, rows: &MeshRows, port: Port, slot: Value) -> (Int<'a>, Mask<'a>) {
        let offset = |slot| rows.offset(port, slot).unwrap_or(0) as u32;
        let offsets = match self.function.constant(slot) {
            Some(slot) => self.b.uint(offset(slot)),
            None => {
                let table: Vec<u32> = (0..=slot::COUNT).map(offset).collect();
                self.b
                    .data(bytemuck::cast_slice(&table))
                    .gather_scaled(self.vector(slot).umin(slot::COUNT), 4)
            }
        };
        (offsets, offsets.ne(0))
    }

    pub(super) fn read_row(&mut self, port: Port, index: Value, slot: Value, result: Value) {
        let rows = MeshRows::new(self.stage.declarations());
        let (offsets, exists) = self.row_offsets(&rows, port, slot);
        let places = offsets + (self.vector(index).umin(rows.length(port) - 1) << 2);
        let words: Int = self.mesh_outputs().gather(places & exists.as_int());
        self.define_vector(result, words & exists.as_int());
    }

    /// Where lanes collide, the highest wins.
    pub(super) fn write_row(&self, port: Port, index: Value, slot: Value, value: Value) {
        let (b, rows, out) = (self.b, MeshRows::new(self.stage.declarations()), self.mesh_outputs());
        let (mask, length) = (self.effect_mask().broadcast(self.width), rows.length(port));
        let words = self.vector(value).broadcast(self.width);
        // Idle lanes write to the margin, which costs less than a branch for each.
        let places = || mask.select(self.vector(index).umin(length), length) << 2;
        let Some(slot) = self.function.constant(slot) else {
            let (offsets, exists) = self.row_offsets(&rows, port, slot);
            return out.scatter(offsets + places(), words, mask & exists, 4);
        };
        let Some(row) = rows.offset(port, slot).map(|offset| out + offset) else { return };
        match self.shape(index) {
            Shape::Affine(1) => {
                for part in 0..self.width {
                    // The first lanes may lie before the row while the others lie in it.
                    let shifted = (self.base(index, part) + LANES).umin(length + LANES as u32);
                    let start = row.index(shifted, 4) + -(4 * LANES as i32);
                    start.store(mask.part(part).select(words.part(part), start.load::<jit::kind::I32>()));
                }
            }
            Shape::Uniform => b.if_(mask.any(), || {
                let last = mask.last();
                row.index(self.scalar(index).umin(length), 4).store_i32(self.staged(value, 0).lane(last));
            }),
            _ => row.scatter(places(), words, b.mask(true), 4),
        }
    }
}
