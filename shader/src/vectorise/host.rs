//! The host routines that shader code calls.

use std::sync::LazyLock;
use std::time::Instant;

use jit::{Import, Int, LANES, Type, WORD_PARTS};

use super::Vectoriser;
use super::lanes::{Lanes, split_words};
use crate::ir::Results;
use crate::math::Routine;

type Row = [u32; LANES * WORD_PARTS];
type Rows = [Row; 4];

pub static ROUTINE: Import =
    Import::new("routine", &[Type::I32, Type::I64, Type::I32], None, routine as *const ());
pub static CLOCK: Import = Import::new("clock", &[], Some(Type::I64), clock as *const ());

/// Replaces the operands in the first lanes of `rows` by the results.
extern "C" fn routine(routine: Routine, rows: &mut Rows, lanes: u32) {
    for lane in 0..lanes as usize {
        let results = routine.evaluate(rows.each_ref().map(|row| row[lane]));
        [rows[0][lane], rows[1][lane]] = results;
    }
}

extern "C" fn clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn routine(&self, routine: Routine, args: &[Int<'a>]) -> Vec<Int<'a>> {
        let b = self.b;
        let width = args.iter().map(|arg| arg.width()).max().unwrap_or(1);
        let row = |row: usize| self.staging + row * size_of::<Row>();
        let section = |parts| -> Vec<Int<'a>> {
            for index in 0..4 {
                row(index).store(args.get(index).copied().unwrap_or(b.int(0)).section(&parts));
            }
            b.call(&ROUTINE, &[b.u32(routine as u32), row(0).address(), b.u32((parts.len() * LANES) as u32)]);
            (0..routine.result_count()).map(|index| row(index).load_wide(parts.len())).collect()
        };
        let append =
            |low: Vec<Int<'a>>, high| low.into_iter().zip(high).map(|(low, high)| low.append(high)).collect();
        jit::sections(width).map(section).reduce(append).expect("there is a part")
    }

    pub(super) fn clock(&mut self, results: Results) {
        for (result, word) in results.iter().zip(split_words(self.b.call(&CLOCK, &[]))) {
            self.define(result, Lanes::of_scalar(word));
        }
    }
}
