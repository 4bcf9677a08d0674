//! The code of geometry shaders. Each invocation appends vertices to a part of the output of its own.

use jit::{Int, LANES, Mask, Ptr, Var};
use runtime::{Compiler, Kernel};
use shader::{Error, Port, StageIo, SystemValue, TextureKeys, slot};

use super::primitive_input::PrimitiveInput;
use crate::api::MAX_STREAMS;
use crate::layout::GeometryFn;
use crate::program::{GeometryInfo, STARTS_STRIP, Shaders, no_such_stage};
use crate::simd::Group;

pub fn compile_geometry(
    compiler: &Compiler,
    shaders: &Shaders,
    keys: Option<&TextureKeys>,
) -> Result<Kernel<GeometryFn>, Error> {
    let (stage, geometry) =
        shaders.stages.geometry.as_ref().zip(shaders.geometry.as_ref()).ok_or_else(no_such_stage)?;
    compiler.kernel(&shaders.geometry_scope, ("geometry", keys), |b| {
        let (arguments, each) = (b.argument(0).as_ptr().readonly(), geometry.invocations);
        b.for_range(0, PrimitiveInput::count(arguments) * each, LANES, |first, _| {
            let items = b.lane_indices(1) + first;
            // Half an item keeps the quotient clear of whole numbers, where rounding could matter.
            let numbers =
                if each == 1 { items } else { ((items.to_float() + 0.5) * (1.0 / each as f32)).to_int() };
            let input = PrimitiveInput::new(arguments, numbers, items - numbers * each);
            let invocations = input.invocations(each, keys);
            let mut io = Io {
                input,
                geometry,
                vertices: b.argument(1).as_ptr(),
                marks: b.argument(2).as_ptr(),
                first_vertices: items * geometry.capacity() as u32,
                emitted: b.var(b.int(0)),
                ended: b.var(b.int(-1)),
                outputs: vec![None; slot::COUNT as usize],
            };
            stage.emit(b, &invocations, &mut io);
            b.argument(3).as_ptr().index(first, 4).store(io.emitted.get());
        });
    })
}

struct Io<'a, 'l> {
    input: PrimitiveInput<'a>,
    geometry: &'l GeometryInfo,
    vertices: Ptr<'a>,
    marks: Ptr<'a>,
    first_vertices: Int<'a>,
    emitted: Var<'a, Int<'a>>,
    /// A bit for each stream whose next vertex starts a strip.
    ended: Var<'a, Int<'a>>,
    /// The words of the vertex that is about to be emitted.
    outputs: Vec<Option<Int<'a>>>,
}

fn stream_bit(stream: u32) -> u32 {
    1 << (stream % MAX_STREAMS as u32)
}

impl<'a> StageIo<'a> for Io<'a, '_> {
    fn system(&mut self, value: SystemValue) -> Int<'a> {
        self.input.system(value)
    }

    fn read_port(&mut self, _: Port, vertex: Int<'a>, slot: Int<'a>) -> Int<'a> {
        self.input.read(vertex, slot)
    }

    fn output(&mut self, slot: u32, value: Int<'a>) {
        self.outputs[slot as usize] = Some(value);
    }

    /// Every lane writes its next vertex, but only those in the mask move on.
    fn emit_vertex(&mut self, stream: u32, mask: Mask<'a>) {
        let (b, layout) = (mask.builder(), &self.geometry.layout);
        let numbers = self.first_vertices + self.emitted.get();
        let starts = numbers * (size_of::<Group>() * layout.groups()) as u32;
        for (group, slots) in layout.slots().chunks(4).enumerate() {
            let words: [_; 4] = std::array::from_fn(|word| self.outputs[*slots.get(word)? as usize].take());
            let address = |lane| self.vertices + starts.extract(lane) + group * size_of::<Group>();
            let pairs = Int::transpose(words.map(|word| word.unwrap_or(b.int(0))));
            (0..4).for_each(|lane| address(lane).store_halves(address(lane + 4), pairs[lane]));
        }
        let (bit, ended) = (stream_bit(stream), self.ended.get());
        let marks = ((ended & bit).ne(0).as_int() & STARTS_STRIP) | (stream % MAX_STREAMS as u32);
        self.marks.scatter(numbers, marks, b.mask(true), 1);
        self.ended.set(ended.and_not(mask.as_int() & bit));
        self.emitted.update(|emitted| (emitted - mask.as_int()).min(self.geometry.max_vertices));
    }

    fn end_primitive(&mut self, stream: u32, mask: Mask<'a>) {
        self.ended.update(|ended| ended | (mask.as_int() & stream_bit(stream)));
    }
}
