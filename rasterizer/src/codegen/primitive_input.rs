//! The input of control and geometry shaders: the vertices of a primitive for each lane.

use jit::{Int, Mask, Ptr, Scalar};
use shader::{Invocations, SystemValue, TextureKeys, slot};

use super::field;
use crate::layout::PrimitiveArguments;

pub struct PrimitiveInput<'a> {
    arguments: Ptr<'a>,
    /// Lanes past the end of the list repeat its last primitive.
    numbers: Int<'a>,
    in_list: Mask<'a>,
    /// Each lane's `InvocationId`.
    pub invocation: Int<'a>,
}

impl<'a> PrimitiveInput<'a> {
    pub fn count(arguments: Ptr<'a>) -> Scalar<'a> {
        field!(arguments, PrimitiveArguments, count).load_i32()
    }

    pub fn new(arguments: Ptr<'a>, numbers: Int<'a>, invocation: Int<'a>) -> Self {
        let count = Self::count(arguments);
        Self { arguments, numbers: numbers.min(count - 1), in_list: numbers.lt(count), invocation }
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
        let arguments = self.arguments;
        let size = field!(arguments, PrimitiveArguments, size).load_i32();
        let corners = field!(arguments, PrimitiveArguments, corners).load_ptr().unchanging();
        let vertices = field!(arguments, PrimitiveArguments, vertices).load_ptr().unchanging();
        let corner: Int = corners.gather_scaled(self.numbers * size + vertex.umin(size - 1), 4);
        let starts = corner * field!(arguments, PrimitiveArguments, stride).load_i32();
        let offsets = field!(arguments, PrimitiveArguments, offsets).load_ptr().readonly();
        let slot = slot.umin(slot::COUNT);
        match slot.constant().map(|slot| slot as usize) {
            // The other words of the group are usually wanted too, and then share these loads.
            Some(slot) => {
                let offset = (offsets + 4 * (slot & !3)).load_i32();
                let word = (vertices + offset.max(0)).gather_words::<4>(starts)[slot % 4];
                word.and_not((arguments.builder().int(0) + offset).lt(0).as_int())
            }
            None => {
                let offset: Int = offsets.gather_scaled(slot, 4);
                let word: Int = vertices.gather(starts + offset.max(0));
                word.and_not(offset.lt(0).as_int())
            }
        }
    }
}
