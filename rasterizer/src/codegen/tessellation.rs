//! The code of tessellation control and evaluation shaders.

use jit::{Float, Int, LANES, Mask, Ptr};
use runtime::{Compiler, Kernel};
use shader::{Domain, Error, Invocations, Port, StageIo, SystemValue, TextureKeys, slot};

use super::field;
use super::primitive_input::PrimitiveInput;
use super::vertex::store_vertices;
use crate::layout::{ControlFn, EvaluationArguments, EvaluationFn, SlotOffsets};
use crate::program::{Shaders, no_such_stage};
use crate::tessellation::PatchLayout;

/// In bytes from the start of a patch. The vertex and the slot may be out of range.
fn offsets<'a>(layout: &PatchLayout, port: Port, vertex: Int<'a>, slot: Int<'a>) -> Int<'a> {
    let (b, row) = (slot.builder(), |slot| layout.offset(port, slot) as u32);
    let looked_up = || {
        let table: Vec<u32> = (0..=slot::COUNT).map(row).collect();
        b.data(bytemuck::cast_slice(&table)).gather_scaled(slot.umin(slot::COUNT), 4)
    };
    slot.constant().map_or_else(looked_up, |slot| b.uint(row(slot as u32)))
        + (vertex.umin(layout.size - 1) << 2)
}

pub fn compile_control(
    compiler: &Compiler,
    shaders: &Shaders,
    keys: Option<&TextureKeys>,
) -> Result<Kernel<ControlFn>, Error> {
    let (stage, tessellator) =
        shaders.stages.control.as_ref().zip(shaders.tessellator.as_ref()).ok_or_else(no_such_stage)?;
    let layout = &tessellator.patch;
    compiler.kernel(&shaders.control_scope, ("tessellation control", (keys, layout.size)), |b| {
        let arguments = b.argument(0).as_ptr().readonly();
        let (lanes, shift) = (b.lane_indices(layout.lanes() / LANES), layout.lanes_per_patch().ilog2());
        let invocation = lanes & ((1u32 << shift) - 1);
        b.for_range(0, PrimitiveInput::count(arguments), layout.patches_per_set(), |first, _| {
            let input = PrimitiveInput::new(arguments, lanes.shr_unsigned(shift) + first, invocation);
            let invocations = input.invocations(layout.size, keys);
            let set = b.argument(1).as_ptr().index(first, 4 * layout.set_words() / layout.patches_per_set());
            let mut io = ControlIo { input, layout, set, patch_starts: (lanes - invocation) << 2 };
            stage.emit(b, &invocations, &mut io);
        });
    })
}

struct ControlIo<'a, 'l> {
    input: PrimitiveInput<'a>,
    layout: &'l PatchLayout,
    set: Ptr<'a>,
    /// Of each lane's patch, in bytes.
    patch_starts: Int<'a>,
}

impl<'a> ControlIo<'a, '_> {
    /// The row that is meant, if each lane names its own vertex's word of it.
    fn own_row(&self, port: Port, vertex: Int<'a>, slot: Int<'a>) -> Option<Ptr<'a>> {
        let is_own = port == Port::VertexOutput && vertex.same_as(self.input.invocation);
        let slot = slot.constant().filter(|_| is_own)?;
        Some(self.set + self.layout.offset(port, slot as u32))
    }
}

impl<'a> StageIo<'a> for ControlIo<'a, '_> {
    fn system(&mut self, value: SystemValue) -> Int<'a> {
        self.input.system(value)
    }

    fn read_port(&mut self, port: Port, vertex: Int<'a>, slot: Int<'a>) -> Int<'a> {
        if matches!(port, Port::VertexInput | Port::PatchInput) {
            return self.input.read(vertex, slot);
        }
        match self.own_row(port, vertex, slot) {
            Some(row) => row.load_wide(self.patch_starts.width()),
            None => self.set.gather(self.patch_starts + offsets(self.layout, port, vertex, slot)),
        }
    }

    fn write_port(&mut self, port: Port, vertex: Int<'a>, slot: Int<'a>, value: Int<'a>, mask: Mask<'a>) {
        match self.own_row(port, vertex, slot) {
            Some(row) => {
                let old: Int = row.load_wide(self.patch_starts.width());
                row.store(mask.select(value, old));
            }
            None => {
                self.set.scatter(self.patch_starts + offsets(self.layout, port, vertex, slot), value, mask, 4)
            }
        }
    }
}

pub fn compile_evaluation(
    compiler: &Compiler,
    shaders: &Shaders,
    keys: Option<&TextureKeys>,
) -> Result<Kernel<EvaluationFn>, Error> {
    let (stage, tessellator) =
        shaders.stages.evaluation.as_ref().zip(shaders.tessellator.as_ref()).ok_or_else(no_such_stage)?;
    let (layout, is_triangle) = (&shaders.evaluation_layout, tessellator.mode.domain == Domain::Triangles);
    compiler.kernel(&shaders.evaluation_scope, ("tessellation evaluation", (keys, is_triangle)), |b| {
        let arguments = b.argument(0).as_ptr().readonly();
        let count = field!(arguments, EvaluationArguments, count).load_i32();
        b.for_range(0, count, LANES, |first, _| {
            let numbers = b.lane_indices(1) + first;
            let coordinates = field!(arguments, EvaluationArguments, coordinates).load_ptr().unchanging();
            let [u, v] = coordinates.gather_words(numbers.min(count - 1) << 3).map(Int::as_float);
            let w = if is_triangle { 1.0 - u - v } else { b.float(0.0) };
            let (live, resources) = (numbers.lt(count), field!(arguments, EvaluationArguments, resources));
            let outputs = vec![b.int(0); slot::COUNT as usize];
            let mut io = EvaluationIo { arguments, coordinates: [u, v, w], outputs };
            stage.emit(b, &Invocations { width: 1, active: live, live, resources, keys }, &mut io);
            let words = layout.slots().iter().map(|&slot| io.outputs[slot as usize]).collect();
            store_vertices(field!(arguments, EvaluationArguments, out).load_ptr(), first, words);
        });
    })
}

struct EvaluationIo<'a> {
    arguments: Ptr<'a>,
    coordinates: [Float<'a>; 3],
    outputs: Vec<Int<'a>>,
}

impl<'a> StageIo<'a> for EvaluationIo<'a> {
    fn system(&mut self, value: SystemValue) -> Int<'a> {
        let arguments = self.arguments;
        match value {
            SystemValue::TessCoord(axis) => self.coordinates[usize::from(axis)].as_int(),
            SystemValue::PrimitiveId => field!(arguments, EvaluationArguments, id).load_splat(),
            SystemValue::ViewIndex => field!(arguments, EvaluationArguments, view).load_splat(),
            SystemValue::PatchVertices => field!(arguments, EvaluationArguments, size).load_splat(),
            _ => arguments.builder().int(0),
        }
    }

    fn read_port(&mut self, port: Port, vertex: Int<'a>, slot: Int<'a>) -> Int<'a> {
        let patch = field!(self.arguments, EvaluationArguments, patch).load_ptr().readonly();
        let rows = field!(self.arguments, EvaluationArguments, offsets).load_ptr().readonly()
            + usize::from(port == Port::VertexInput) * size_of::<SlotOffsets>();
        let (last, slot) =
            (field!(self.arguments, EvaluationArguments, size).load_i32() - 1, slot.umin(slot::COUNT));
        let Some((vertex, slot)) = vertex.constant().zip(slot.constant()) else {
            let row: Int = slot
                .constant()
                .map_or_else(|| rows.gather_scaled(slot, 4), |slot| (rows + 4 * slot).load_splat());
            return patch.gather(row + (vertex.umin(last) << 2));
        };
        (patch + ((last.umin(vertex) << 2) + (rows + 4 * slot).load_i32())).load_splat()
    }

    fn output(&mut self, slot: u32, value: Int<'a>) {
        self.outputs[slot as usize] = value;
    }
}
