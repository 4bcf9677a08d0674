//! Mesh shading, in two steps. Task shaders run as a draw is recorded. Their counts tell how many meshes there
//! are, so the batch's jobs, which run the mesh shader, can be even and bounded.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use runtime::Kernel;
use shader::{Counts, MeshArguments, MeshFn, MeshProgram};

use super::GeometrySource;
use crate::api::{Counter, ProvokingVertex};
use crate::batch::{MeshRange, Tasks};
use crate::codegen::{compile_assembly, compile_mesh, compile_task};
use crate::front::context::{Context, Instance};
use crate::layout::{AssemblyArguments, AssemblyFn, PADDING, Primitives};
use crate::program::MeshInfo;
use crate::scratch::{Fallible, PaddedVec};
use crate::simd::{Group, LANES};

#[repr(C, align(64))]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct CacheLine([Group; 4]);

#[derive(Default)]
pub struct MeshScratch {
    /// Workgroup memory and private arrays.
    workgroup: PaddedVec<CacheLine>,
    rows: PaddedVec<CacheLine>,
    corners: PaddedVec<u32>,
    clip_positions: PaddedVec<[[f32; LANES]; 4]>,
}

impl MeshScratch {
    /// Most of the memory that it holds.
    pub fn bytes(&self) -> usize {
        self.workgroup.bytes() + self.rows.bytes()
    }
}

fn room(lines: &mut PaddedVec<CacheLine>, bytes: usize) -> Fallible<&mut [u32]> {
    let count = bytes.div_ceil(size_of::<CacheLine>());
    Ok(bytemuck::cast_slice_mut(&mut lines.room(count)?[..count]))
}

fn arguments(instance: &Instance, grid: [u32; 3], number: u32, counts: *mut Counts) -> MeshArguments {
    let row = number / grid[0];
    MeshArguments {
        resources: instance.record.resources,
        counts,
        payload: std::ptr::null_mut(),
        payload_bytes: 0,
        id: [number % grid[0], row % grid[1], row / grid[1]],
        grid,
        draw_index: instance.record.draw.draw_index,
        view: instance.view,
    }
}

fn invocations(program: &MeshProgram, workgroups: usize) -> u64 {
    u64::from(program.stage().declarations().workgroup_invocations()) * workgroups as u64
}

/// Consecutive task workgroups of the batch's last draw.
pub struct TaskRound<'a> {
    pub program: &'a MeshProgram,
    pub view: u32,
    pub grid: [u32; 3],
    pub first: u32,
}

impl TaskRound<'_> {
    /// Fills some of the round's records, which are zeros, from the `start`th on.
    pub fn run(
        &self,
        context: &Context,
        start: usize,
        records: std::slice::ChunksExactMut<u64>,
        scratch: &mut MeshScratch,
    ) -> Fallible {
        let instance = Instance::new(context, context.batch.draws.len() as u32 - 1, self.view, 0);
        let Some(kernel) = instance.kernel(|all| &all.task, compile_task) else { return Ok(()) };
        let memory = room(&mut scratch.workgroup, self.program.scratch_bytes())?;
        instance.pipeline.count(Counter::TaskInvocations, invocations(self.program, records.len()));
        for (number, record) in
            (self.first + start as u32..).zip(records).take_while(|_| !context.is_stopped())
        {
            let (counts, payload) = record.split_at_mut(Tasks::HEAD);
            let arguments = MeshArguments {
                payload_bytes: size_of_val(payload) as u32,
                payload: payload.as_mut_ptr().cast(),
                ..arguments(&instance, self.grid, number, counts.as_mut_ptr().cast())
            };
            // SAFETY: the kernel keeps within the record and the memory that its program asks for, and
            // `Rasterizer::begin` was promised that resources are valid.
            unsafe { kernel.call(&arguments, memory.as_mut_ptr().cast()) };
        }
        Ok(())
    }
}

/// Mesh workgroups, which run one at a time.
pub struct MeshSource<'a> {
    pub instance: Instance<'a>,
    info: &'a MeshInfo,
    meshes: &'a MeshRange,
    waiting: Range<u32>,
    shader: &'a Kernel<MeshFn>,
    assembly: &'a Kernel<AssemblyFn>,
    /// From one vertex to the next.
    groups: usize,
    copies_vertices: bool,
    scratch: &'a mut MeshScratch,
}

/// The primitives of one workgroup.
pub struct Mesh<'a> {
    /// Followed by [`PADDING`] zeros.
    pub corners: &'a [u32],
    /// For each eight vertices, if they are projected.
    pub clip_positions: &'a [[[f32; LANES]; 4]],
}

impl<'a> MeshSource<'a> {
    /// There is none if there is no code.
    pub fn new(instance: Instance<'a>, meshes: &'a MeshRange, scratch: &'a mut MeshScratch) -> Option<Self> {
        let Instance { context: Context { host, batch, .. }, record, pipeline, .. } = instance;
        let (shaders, info) = (&*pipeline.shaders, pipeline.shaders.mesh.as_ref()?);
        let shader = instance.kernel(|all| &all.mesh, compile_mesh)?;
        let variant = batch.primitive_variants[record.ids.primitive_variants as usize].assembly.as_ref()?;
        let compile = || compile_assembly(&host.compiler, shaders, variant.key);
        pipeline.count(Counter::MeshInvocations, invocations(&info.mesh, meshes.workgroups.len()));
        Some(Self {
            instance,
            info,
            meshes,
            waiting: meshes.workgroups.clone(),
            shader,
            assembly: batch.check(variant.code.kernel(0, compile))?,
            groups: if pipeline.projected {
                pipeline.vertex_groups()
            } else {
                shaders.vertex_layout.groups()
            },
            copies_vertices: info.copies_vertices(shaders.vertex_slots(pipeline.projected)),
            scratch,
        })
    }

    /// Runs workgroups until one has primitives, and appends its vertices to `out`.
    #[inline(never)]
    pub fn next(&mut self, out: &mut PaddedVec<Group>) -> Fallible<Option<Mesh<'_>>> {
        while let Some(number) = self.waiting.next() {
            let [vertices, primitives] = self.shade(number)?;
            if self.instance.context.is_stopped() {
                break;
            }
            if vertices > 0 && primitives > 0 {
                return self.assemble(vertices, primitives, out).map(Some);
            }
        }
        Ok(None)
    }

    /// Returns how many vertices and primitives the workgroup has.
    fn shade(&mut self, number: u32) -> Fallible<[usize; 2]> {
        let memory = room(&mut self.scratch.workgroup, self.info.mesh.scratch_bytes())?;
        let rows = room(&mut self.scratch.rows, self.info.rows_bytes)?;
        rows.fill(0);
        let payload = self.meshes.task.as_ref().map_or(&[][..], |(tasks, number)| tasks.payload(*number));
        let arguments = MeshArguments {
            payload_bytes: size_of_val(payload) as u32,
            payload: payload.as_ptr().cast_mut().cast(),
            ..arguments(&self.instance, self.meshes.grid, number, rows.as_mut_ptr().cast())
        };
        // SAFETY: the kernel keeps within the rows and the memory that its program asks for, and only reads the
        // payload. `Rasterizer::begin` was promised that resources are valid.
        unsafe { self.shader.call(&arguments, memory.as_mut_ptr().cast()) };
        let Counts { values: [vertices, primitives, _], .. } = bytemuck::cast_slice(rows)[0];
        Ok([vertices.min(self.info.max_vertices), primitives.min(self.info.max_primitives)]
            .map(|n| n as usize))
    }

    fn assemble(
        &mut self,
        vertices: usize,
        primitives: usize,
        out: &mut PaddedVec<Group>,
    ) -> Fallible<Mesh<'_>> {
        let Instance { context, record, pipeline, .. } = self.instance;
        let MeshScratch { rows, corners, clip_positions, .. } = &mut *self.scratch;
        let (rows, size) = (bytemuck::cast_slice::<_, u32>(rows.storage()), self.info.primitive.vertices());
        let total =
            if self.copies_vertices { vertices.next_multiple_of(LANES) + primitives } else { vertices };
        let corners = corners.room(size * primitives + PADDING)?;
        let provoking_last = pipeline.assembler.provoking_vertex == ProvokingVertex::Last;
        let arguments = AssemblyArguments {
            rows: rows.as_ptr().cast(),
            out: out.room(total.next_multiple_of(LANES) * self.groups)?.as_mut_ptr(),
            clip_positions: clip_positions.room(total.div_ceil(LANES))?.as_mut_ptr(),
            corners: corners.as_mut_ptr(),
            transform: context.batch.viewports(record)[0].transform,
            vertices: vertices as u32,
            primitives: primitives as u32,
            provoking_corner: if provoking_last { size as u32 - 1 } else { 0 },
        };
        // SAFETY: the counts lie within the rows, and the lists have room for whole vectors. After the last
        // primitive, at most seven more and one group are written, which the padding holds.
        unsafe { self.assembly.call(&arguments) };
        out.advance(total * self.groups);
        let kept = self
            .info
            .cull_row
            .map_or(primitives, |row| remove_culled(corners, size, &rows[row..][..primitives]));
        pipeline.count(Counter::MeshPrimitives, kept as u64);
        let corners = &mut corners[..size * kept + PADDING];
        corners[size * kept..].fill(0);
        Ok(Mesh { corners, clip_positions: clip_positions.storage() })
    }
}

/// Returns how many primitives are left.
fn remove_culled(corners: &mut [u32], size: usize, culled: &[u32]) -> usize {
    let mut kept = 0;
    for (number, &is_culled) in culled.iter().enumerate() {
        for corner in 0..size {
            corners[size * kept + corner] = corners[size * number + corner];
        }
        kept += usize::from(is_culled == 0);
    }
    kept
}

/// With the list that each workgroup's vertices go to.
impl GeometrySource for (MeshSource<'_>, &mut PaddedVec<Group>) {
    fn produce(self, mut sink: impl FnMut(Instance, &Primitives) -> Fallible) -> Fallible {
        let (mut source, shaded) = self;
        let (instance, size) = (source.instance, source.info.primitive.vertices());
        loop {
            shaded.truncate(0);
            let Some(Mesh { corners, .. }) = source.next(shaded)? else { return Ok(()) };
            let corners = &corners[..corners.len() - PADDING];
            sink(
                instance,
                &Primitives::new(&instance.pipeline.shaders.vertex_layout, shaded, size, corners),
            )?;
        }
    }
}
