//! The back end for x86-64 with AVX2.

use super::image::Machine;
use crate::ir::{Flow, Function};

pub fn is_supported() -> bool {
    false
}

pub fn compile(_: Function, _: &Flow) -> Machine {
    Machine { bytes: Vec::new(), imports: Vec::new(), statistics: Default::default() }
}

pub fn disassemble(_: &[u8]) -> String {
    String::new()
}
