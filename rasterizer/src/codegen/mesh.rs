//! The code of task and mesh shaders, and that which turns a mesh's rows into vertices and corners.
//!
//! Only the last knows the state and the fragment stage, so a mesh shader is compiled once for all of those.

use jit::{Float, Int, LANES, Ptr, Scalar};
use runtime::{Compiler, Kernel};
use shader::{Error, MeshFn, Port, TextureKeys, slot};

use super::field;
use super::vertex::store_vertices;
use crate::layout::{AssemblyArguments, AssemblyFn};
use crate::program::{AssemblyKey, Shaders, no_such_stage};
use crate::simd::Group;

pub fn compile_task(
    compiler: &Compiler,
    shaders: &Shaders,
    keys: Option<&TextureKeys>,
) -> Result<Kernel<MeshFn>, Error> {
    let task = shaders.mesh.as_ref().and_then(|info| info.task.as_ref()).ok_or_else(no_such_stage)?;
    task.compile(compiler, &shaders.task_scope, keys)
}

pub fn compile_mesh(
    compiler: &Compiler,
    shaders: &Shaders,
    keys: Option<&TextureKeys>,
) -> Result<Kernel<MeshFn>, Error> {
    shaders.mesh.as_ref().ok_or_else(no_such_stage)?.mesh.compile(compiler, &shaders.vertex_scope, keys)
}

/// Copies of provoking vertices, if there are any, start at the first whole vector after the vertices.
pub fn compile_assembly(
    compiler: &Compiler,
    shaders: &Shaders,
    key: AssemblyKey,
) -> Result<Kernel<AssemblyFn>, Error> {
    let info = shaders.mesh.as_ref().ok_or_else(no_such_stage)?;
    let (slots, size) = (shaders.vertex_slots(key.0.is_some()), info.primitive.vertices());
    compiler.kernel(&shaders.vertex_scope, ("mesh assembly", (key, slots)), |b| {
        let arguments = b.argument(0).as_ptr().readonly();
        let rows = field!(arguments, AssemblyArguments, rows).load_ptr().unchanging();
        let row = |port, slot| info.rows.offset(port, slot).map(|offset| rows + offset);
        let vertices = field!(arguments, AssemblyArguments, vertices).load_i32();
        b.for_range(0, vertices, LANES, |first, _| {
            let word =
                |slot| row(Port::VertexOutput, slot).map_or(b.int(0), |row| row.index(first, 4).load());
            write_vertices(arguments, key, slots, first, word);
        });
        b.for_range(0, field!(arguments, AssemblyArguments, primitives).load_i32(), LANES, |first, _| {
            let own =
                |slot| row(Port::PrimitiveOutput, slot).map(|row| -> Int { row.index(first, 4).load() });
            let index = |corner| own(slot::PRIMITIVE_INDICES + corner as u32).unwrap_or(b.int(0));
            let mut corners: Vec<Int> = (0..size).map(|corner| index(corner).umin(vertices - 1)).collect();
            if info.copies_vertices(slots) {
                let corner: Int = field!(arguments, AssemblyArguments, provoking_corner).load_splat();
                let provoking = corner.eq(0).select(corners[0], corners[size - 1]);
                let of_vertex = |slot| Some(row(Port::VertexOutput, slot)?.gather_scaled(provoking, 4));
                let word = |slot| own(slot).or_else(|| of_vertex(slot)).unwrap_or(b.int(0));
                let copies = ((vertices + (LANES - 1)) & -(LANES as i32)) + first;
                write_vertices(arguments, key, slots, copies, word);
                for (number, vertex) in (0..).zip(&mut corners) {
                    *vertex = corner.eq(number).select(b.lane_indices(1) + copies, *vertex);
                }
            }
            let out = field!(arguments, AssemblyArguments, corners).load_ptr().index(first, 4 * size);
            store_corners(out, &corners);
        });
    })
}

fn write_vertices<'a>(
    arguments: Ptr<'a>,
    key: AssemblyKey,
    slots: &[u32],
    first: Scalar<'a>,
    word: impl Fn(u32) -> Int<'a>,
) {
    let mut words = Vec::new();
    if let Some(projection) = key.0 {
        let position = [0, 1, 2, 3].map(|axis| word(slot::POSITION + axis).as_float());
        let saved = field!(arguments, AssemblyArguments, clip_positions).load_ptr().index(first, 16);
        saved.store(Float::from_parts(&position));
        let transform = field!(arguments, AssemblyArguments, transform);
        words.extend(projection.apply(arguments.builder(), position, transform));
    }
    words.extend(slots.iter().map(|&slot| word(slot)));
    store_vertices(field!(arguments, AssemblyArguments, out).load_ptr(), first, words);
}

/// Stores a whole group for each lane in turn, over the spare words of the one before.
fn store_corners<'a>(out: Ptr<'a>, corners: &[Int<'a>]) {
    let pairs = Int::transpose(std::array::from_fn(|corner| corners[corner % corners.len()]));
    for lane in 0..LANES {
        let group = if lane < 4 { pairs[lane] } else { pairs[lane - 4].high_half() };
        (out + 4 * corners.len() * lane).store_low(group, size_of::<Group>());
    }
}
