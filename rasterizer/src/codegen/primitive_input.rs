//! The input of control and geometry shaders: the vertices of a primitive for each lane.

use jit::{Int, Mask, Ptr, Scalar};
use shader::{Invocations, SystemValue, TextureKeys, slot};

use super::field;
use crate::layout::{PrimitiveArguments, VertexLayout};
use crate::simd::Group;

pub struct PrimitiveInput<'a, 'l> {
    arguments: Ptr<'a>,
    layout: &'l VertexLayout,
    /// Lanes past the end of the list repeat its last primitive.
    numbers: Int<'a>,
    in_list: Mask<'a>,
    /// Each lane's `InvocationId`.
    pub invocation: Int<'a>,
}

impl<'a, 'l> PrimitiveInput<'a, 'l> {
    pub fn count(arguments: Ptr<'a>) -> Scalar<'a> {
        field!(arguments, PrimitiveArguments, count).load_i32()
    }

    pub fn new(arguments: Ptr<'a>, layout: &'l VertexLayout, numbers: Int<'a>, invocation: Int<'a>) -> Self {
        let count = Self::count(arguments);
        Self { arguments, layout, numbers: numbers.min(count - 1), in_list: numbers.lt(count), invocation }
    }

    /// The lanes that run, for a shader that is invoked `each` times for a primitive.
    pub fn invocations<'k>(&self, each: u32, keys: Option<&'k TextureKeys>) -> Invocations<'a, 'k> {
        let live = self.in_list & self.invocation.lt(each);
        let resources = field!(self.arguments, PrimitiveArguments, resources);
        Invocations { width: live.width(), active: live, live, resources, keys }
    }

    pub fn system(&self, value: SystemValue) -> Int<'a> {
        let arguments = self.arguments;
        match value {
            SystemValue::InvocationId => self.invocation,
            SystemValue::PrimitiveId => {
                self.numbers * field!(arguments, PrimitiveArguments, id_step).load_i32()
                    + field!(arguments, PrimitiveArguments, first_id).load_i32()
            }
            SystemValue::PatchVertices => field!(arguments, PrimitiveArguments, size).load_splat(),
            SystemValue::ViewIndex => field!(arguments, PrimitiveArguments, view).load_splat(),
            _ => arguments.builder().int(0),
        }
    }

    pub fn read(&self, vertex: Int<'a>, slot: Int<'a>) -> Int<'a> {
        let (arguments, layout) = (self.arguments, self.layout);
        let size = field!(arguments, PrimitiveArguments, size).load_i32();
        let corners = field!(arguments, PrimitiveArguments, corners).load_ptr().unchanging();
        let vertices = field!(arguments, PrimitiveArguments, vertices).load_ptr().unchanging();
        let corner: Int = corners.gather_scaled(self.numbers * size + vertex.umin(size - 1), 4);
        let starts = corner * (size_of::<Group>() * layout.groups()) as u32;
        match slot.constant().map(|slot| layout.word(slot as u32)) {
            // The other words of the group are usually wanted too, and then share these loads.
            Some(Some(word)) => {
                (vertices + word / 4 * size_of::<Group>()).gather_words::<4>(starts)[word % 4]
            }
            Some(None) => arguments.builder().int(0),
            None => vertices.gather(starts + look_up(slot, |slot| 4 * layout.word(slot).unwrap_or(0))),
        }
    }
}

/// Applies a function to slots, which may be out of range.
pub fn look_up<'a>(slots: Int<'a>, function: impl Fn(u32) -> usize) -> Int<'a> {
    let b = slots.builder();
    if let Some(slot) = slots.constant() {
        return b.uint(function(slot as u32) as u32);
    }
    let table: Vec<u32> = (0..=slot::COUNT).map(|slot| function(slot) as u32).collect();
    b.data(bytemuck::cast_slice(&table)).gather_scaled(slots.umin(slot::COUNT), 4)
}
