//! Takes a ray into the world, or into an instance's object space, and works out what the tests there need.
//!
//! A ray is one vector here, with its origin in the low half and its direction in the high one.

use std::mem::offset_of;

use jit::{Float, Ptr, Scalar};

use super::state::{OCTANT_BYTES, Walker};
use crate::Query;
use crate::layout::{Header, Instance, PADDING, WIDTH};
use crate::query::{Sheared, Slabs};

/// No axis of a direction counts as less than this much of its longest, which keeps reciprocals finite. The ray then
/// strays by far less than [`PADDING`].
const LEAST_SLOPE: f32 = 1.0 / (1u64 << 40) as f32;
const ROW_BYTES: usize = 4 * WIDTH;
const XYZ: u32 = 7;

/// In each half, the largest magnitude among the three axes.
fn longest(ray: Float<'_>) -> Float<'_> {
    let [x, y, z] = [0, 1, 2].map(|axis| ray.abs().shuffle([axis; 4]));
    x.max(y).max(z)
}

/// [`Slabs::sides`] and [`Slabs::orders`] for each octant.
fn octants() -> Vec<u8> {
    let side = |octant: usize, far: usize| {
        [0, 1, 2].map(|axis| ((2 * axis + ((octant >> axis & 1) ^ far)) * ROW_BYTES) as u8)
    };
    let orders = |octant: usize| ((octant * OCTANT_BYTES) as u16).to_le_bytes();
    (0..8).flat_map(|octant| [&side(octant, 0)[..], &side(octant, 1), &orders(octant)].concat()).collect()
}

/// Fills in `slabs`. Gives whether the ray is fit to trace, which it is not if a test of boxes could meet a NaN.
fn prepare_slabs<'a>(slabs: Ptr<'a>, ray: Float<'a>, base: Scalar<'a>) -> Scalar<'a> {
    let (b, longest) = (ray.builder(), longest(ray));
    let [origin, direction] = [0, 1].map(|half| ray.halves(ray, [half; 2]));
    let [reach, speed] = [0, 1].map(|half| longest.halves(longest, [half; 2]));
    let reciprocal = b.float(1.0) / (speed * LEAST_SLOPE).max(direction.abs()).copy_sign(direction);
    // Starting further on makes the ray enter boxes sooner, and starting further back makes it leave them later.
    let padding = (reach * PADDING).copy_sign(direction);
    let offsets = -(origin + padding).blend(origin - padding, 0xf0) * reciprocal;
    (slabs + offset_of!(Slabs, reciprocal)).store_low(reciprocal, 16);
    (slabs + offset_of!(Slabs, near)).store_halves(slabs + offset_of!(Slabs, far), offsets);
    let octant = b.data(&octants()).index(direction.sign_bits() & XYZ, 8);
    (slabs + offset_of!(Slabs, sides)).store_i64(octant.load_i64());
    (slabs + offset_of!(Slabs, base)).store_i64(base);
    let is_fit = (offsets.abs().lt(f32::INFINITY) & reciprocal.abs().gt(0.0)).bits();
    (!is_fit & (XYZ << 4 | XYZ)).eq(0)
}

/// The shear of Woop, Benthin and Wald, "Watertight ray/triangle intersection" (2013).
fn prepare_shear<'a>(sheared: Ptr<'a>, ray: Float<'a>) {
    let b = ray.builder();
    let major = (ray.abs().eq(longest(ray)).bits() >> 4 | 4).trailing_zeros();
    let turn = |major: usize| [1, 2, 0, 0].map(|step| (major + step) % 3);
    let lanes = [0, 1, 2].map(|major| [0, 4].map(|half| turn(major).map(|axis| (half + axis) as u32)));
    let turned = ray.permute(b.data(bytemuck::bytes_of(&lanes)).index(major, 32).load());
    let along = turned.shuffle([2; 4]);
    let halves = [offset_of!(Sheared, origin), offset_of!(Sheared, shear)].map(|field| sheared + field);
    halves[0].store_halves(halves[1], turned.blend(turned / along, 0b0011_0000));
    let axes = [0, 1, 2].map(|major| turn(major).map(|axis| (axis * ROW_BYTES) as u8));
    (sheared + offset_of!(Sheared, axes)).store_i32(b.data(axes.as_flattened()).index(major, 4).load_i32());
}

/// The root of the structure at `address`, which may be null.
fn root(address: Scalar<'_>) -> Scalar<'_> {
    let empty = address.builder().data(&[0; size_of::<Header>()]);
    (address.select(address, empty.address()).as_ptr() + offset_of!(Header, root)).load_i32()
}

pub fn enter_world(ray: Walker<'_, '_>) {
    let (b, query) = (ray.b, ray.query);
    // What Vulkan forbids of the range, and minus zero, must not upset comparisons as integers.
    let given = ray_vector(query);
    (query + offset_of!(Query, ray.origin)).store(given.blend(given.max(0.0), 0b1000_1000));
    let structure = (query + offset_of!(Query, ray.structure)).load_i64();
    let (root, first) = (root(structure), b.u32(1));
    let is_fit = prepare_slabs(ray.slabs(b.u32(0)), given, structure);
    ray.entry(first).store_i32(root);
    ray.distance(first).store_i32(0);
    ray.go_to(is_fit & !root & 1);
}

fn ray_vector(query: Ptr<'_>) -> Float<'_> {
    (query + offset_of!(Query, ray.origin)).load()
}

/// Replaces the instance on top of the stack by its structure's root, unless the ray passes it by.
pub fn enter_instance(ray: Walker<'_, '_>) {
    let (b, query, top) = (ray.b, ray.query, ray.top());
    let instance = ray.part();
    let column = |index: usize| -> Float {
        (instance + offset_of!(Instance, world_to_object) + 12 * index).load_repeated(16)
    };
    let (world, shift) = (ray_vector(query), column(3).blend(0.0, 0xf0));
    let object = (0..3).fold(shift, |sum, axis| column(axis).mul_add(world.shuffle([axis as u8; 4]), sum));

    let structure = (instance + offset_of!(Instance, structure)).load_i64();
    let is_fit = prepare_slabs(ray.slabs(b.u32(1)), object, structure);
    let sheared = query + offset_of!(Query, sheared);
    prepare_shear(sheared, object);
    let high_byte = |word: usize| (instance + word + 3).load_u8();
    (sheared + offset_of!(Sheared, flags))
        .store_i32(high_byte(offset_of!(Instance, record_offset_and_flags)));
    (sheared + offset_of!(Sheared, instance)).store_i64(instance.address());

    let cull_mask = (query + offset_of!(Query, ray.cull_mask)).load_i32();
    let is_seen = (high_byte(offset_of!(Instance, custom_index_and_mask)) & cull_mask).ne(0);
    // Only the root of a bottom-level structure has the low bit.
    let root = root(structure);
    ray.entry(top).store_i32(root);
    ray.go_to(top - 1 + (is_fit & is_seen & root));
}
