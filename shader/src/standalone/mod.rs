//! What the library needs to run shaders with no pipeline around them, and the driver does not.

mod directed;
mod reflection;

pub(crate) use directed::pause;
pub use directed::{Directions, with_pauses};
pub use reflection::*;

pub use crate::cache::imports;
use crate::ir::{Op, Space};
pub use crate::spirv::{entry_points, reflect};
use crate::{Binding, Stage};

impl Stage {
    pub fn follows_device_addresses(&self) -> bool {
        let mut follows = false;
        self.function.for_each_inst(&self.function.body, &mut |inst| {
            follows |= inst.op.extent().is_some_and(|(space, _)| space == Space::Physical)
        });
        follows
    }

    /// The bindings that the code may write, whatever the module says of them.
    pub fn written_bindings(&self) -> Vec<Binding> {
        let function = &self.function;
        let (mut written, mut buffers, mut any_buffer) = (Vec::new(), Vec::new(), false);
        function.for_each_inst(&function.body, &mut |inst| match inst.op {
            Op::Buffer(binding) => buffers.push(binding),
            Op::Image { op, image, .. } if op.writes_memory() => written.push(image),
            Op::Store(_) | Op::Atomic { .. }
                if inst.op.extent().is_some_and(|(space, _)| space != Space::Workgroup) =>
            {
                match function.producer(inst.args[0]).map(|source| source.op) {
                    Some(Op::Buffer(binding)) => written.push(binding),
                    _ => any_buffer = true,
                }
            }
            _ => {}
        });
        written.extend(buffers.into_iter().filter(|_| any_buffer));
        written.sort_unstable();
        written.dedup();
        written
    }
}
