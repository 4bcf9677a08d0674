//! Work that lasts for just as long as a test wants, so that no test depends on a clock.

use std::time::Duration;

use ash::vk;

use super::{Buffer, Gpu};

pub struct Spinner<'g> {
    started: Buffer<'g>,
    released: Buffer<'g>,
    /// Runs until [`Self::release`].
    pub commands: vk::CommandBuffer,
}

impl Gpu {
    pub fn spinner(&self) -> Spinner<'_> {
        let (started, released) = (self.zeros::<u32>(1), self.zeros::<u32>(1));
        let source = "layout(binding = 0) buffer Started { uint started; };
            layout(binding = 1) buffer Released { uint released; };
            void main() { while (atomicOr(released, 0) == 0) atomicExchange(started, 1); }";
        let pipeline = self.compute(source, &[started.storage(), released.storage()]);
        Spinner { started, released, commands: self.record(|cmd| cmd.bind(&pipeline).dispatch([1; 3])) }
    }
}

impl Spinner<'_> {
    pub fn wait_until_started(&self) {
        while self.started.read::<u32>() == [0] {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn release(&self) {
        self.released.write(&[1u32]);
    }
}
