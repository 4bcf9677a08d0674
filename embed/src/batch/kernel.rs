//! The code around a vertex or fragment stage, which reads and writes the rows of a chunk.

use jit::{Builder, Int, LANES, Ptr};
use shader::{Interpolation, Invocations, Resources, Stage, StageIo, SystemValue, TextureKeys};

use super::inputs::{Inputs, Word};
use super::{ACTIVE_ROW, FIRST_INPUT_ROW, LIVE_ROW, Row, output_slots};
use crate::EntryPoint;

/// `(resources, rows, lanes)`.
pub type BatchFn = fn(*const Resources, *mut Row, u32);

/// Writes a [`BatchFn`].
pub fn build(b: &Builder, stage: &Stage, entry: &EntryPoint, keys: Option<&TextureKeys>) {
    let width = stage.usage().width.max(1);
    b.for_range(0, b.argument(2), width * LANES, |first, _| {
        let mut io = Io {
            start: b.argument(1).as_ptr().index(first, 4),
            width,
            inputs: Inputs::new(entry).words().collect(),
            outputs: output_slots(entry).collect(),
        };
        let [active, live] = [ACTIVE_ROW, LIVE_ROW].map(|row| io.load(row).as_mask());
        let resources = b.argument(0).as_ptr().readonly();
        let survivors = stage.emit(b, &Invocations { width, active, live, resources, keys }, &mut io);
        io.store(LIVE_ROW, survivors.as_int());
    });
}

struct Io<'a> {
    /// The first of these lanes in the first row.
    start: Ptr<'a>,
    width: usize,
    inputs: Vec<Word>,
    outputs: Vec<u32>,
}

impl<'a> Io<'a> {
    fn load(&self, row: usize) -> Int<'a> {
        (self.start + row * size_of::<Row>()).load_wide(self.width)
    }

    fn store(&self, row: usize, value: Int<'a>) {
        (self.start + row * size_of::<Row>()).store(value.broadcast(self.width));
    }

    fn word(&self, wanted: Word) -> Int<'a> {
        let index = self.inputs.iter().position(|&word| word == wanted);
        index.map_or(self.start.builder().int(0), |index| self.load(FIRST_INPUT_ROW + index))
    }
}

impl<'a> StageIo<'a> for Io<'a> {
    fn system(&mut self, value: SystemValue) -> Int<'a> {
        self.word(Word::System(value))
    }

    fn input(&mut self, slot: u32) -> Int<'a> {
        self.word(Word::Slot(slot))
    }

    fn output(&mut self, slot: u32, value: Int<'a>) {
        for index in (0..self.outputs.len()).filter(|&index| self.outputs[index] == slot) {
            self.store(FIRST_INPUT_ROW + self.inputs.len() + index, value);
        }
    }

    /// There is one sample, at the centre, and an input is linear across its quad.
    fn interpolate(&mut self, slot: u32, at: Interpolation<'a>) -> Int<'a> {
        let value = self.input(slot).as_float();
        let Interpolation::Offset([right, down]) = at else { return value.as_int() };
        let dx = value.shuffle([1, 1, 3, 3]) - value.shuffle([0, 0, 2, 2]);
        let dy = value.shuffle([2, 3, 2, 3]) - value.shuffle([0, 1, 0, 1]);
        dy.mul_add(down, dx.mul_add(right, value)).as_int()
    }
}
