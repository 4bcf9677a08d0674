//! Every back end against the interpreter: each operation on awkward values, and seeded random programs.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod emulated;
mod operations;
mod programs;

use std::io::{self, Write};
use std::sync::Once;

use fastrand::Rng;
use iced_x86::{Decoder, DecoderOptions, Encoder};

use super::image::Body;
use super::link::Linked;
use super::{Backend, Code, Image};
use crate::ir::{Function, Import, Type};
use crate::passes::widen::Extensions;

const WORDS: usize = 2048;
const AWKWARD: [u32; 16] = [
    0,
    1,
    7,
    31,
    32,
    0x7f80_ff00,
    0x8000_8000,
    0x7fff_ffff,
    0x8000_0000,
    !0,
    0x3f80_0000,
    0xbfc0_0000,
    0x4020_0000,
    0x4f00_0000,
    0x7f80_0000,
    0x7fc0_0000,
];

extern "C" fn mix(a: u64, b: u32, c: u32) -> u32 {
    (a as u32).rotate_left(5) ^ b.wrapping_mul(31).wrapping_sub(c)
}

static MIX: Import =
    Import::new("mix", &[Type::I64, Type::I32, Type::I32], Some(Type::I32), mix as *const ());

#[derive(Clone, Debug, PartialEq)]
#[repr(align(64))]
struct Words([u32; WORDS]);

impl Words {
    fn random(rng: &mut Rng) -> Words {
        Words(std::array::from_fn(|_| if rng.bool() { rng.u32(..) } else { AWKWARD[rng.usize(..16)] }))
    }

    /// Runs code whose one argument points at a copy of these words.
    fn after(&self, code: &Code) -> Words {
        let mut words = self.clone();
        // SAFETY: the programs of this module stay inside the words, and call only `mix`.
        unsafe { code.call(&[words.0.as_mut_ptr() as u64]) };
        words
    }
}

/// A function of one pointer, and what to run it on.
struct Case<'a> {
    function: Function,
    inputs: Vec<&'a Words>,
    /// How many words it may touch.
    words: usize,
    /// The words in which it may choose its own NaNs, and the size of their lanes.
    free_nans: Option<(std::ops::Range<usize>, usize)>,
    /// It has nothing new for the back ends without 512-bit vectors.
    is_for_wide_targets: bool,
}

impl Case<'_> {
    /// What counts of the words that it leaves.
    fn outcome(&self, words: &[u32]) -> Vec<u32> {
        let mut words = words[..self.words].to_vec();
        self.free_nans.iter().for_each(|(range, bytes)| hide_nans(&mut words[range.clone()], *bytes));
        words
    }

    /// What the interpreter leaves of each input. A function that is already wide has no other reference.
    fn expected(&self) -> Vec<Words> {
        let backend = if self.function.is_wide { Backend::Interpreter512 } else { Backend::Interpreter };
        let code = Code::compile(backend, self.function.clone()).unwrap();
        self.inputs.iter().map(|input| input.after(&code)).collect()
    }

    /// Machine code for AVX-512 with these extensions, or else for AVX2. This CPU need have neither.
    fn machine(&self, extensions: Option<Extensions>) -> Linked {
        let backend = if extensions.is_some() { Backend::Avx512 } else { Backend::Avx2 };
        match Image::compile_with(backend, extensions, self.function.clone()).unwrap().body {
            Body::Machine(machine) => machine,
            Body::Interpreted(_) => unreachable!("it is a compiler"),
        }
    }

    /// Runs it on each back end that this CPU allows. Machine code goes through its serialised form.
    fn check(&self) {
        let (suited, others): (Vec<_>, _) = Backend::ALL.into_iter().partition(|backend| backend.suits_cpu());
        static SAID: Once = Once::new();
        // The test runner would swallow `eprintln!`.
        let say = |backend: &Backend| {
            _ = writeln!(io::stderr(), "skipped {}: this CPU cannot run it", backend.name())
        };
        SAID.call_once(|| others.iter().for_each(say));

        let expected = self.expected();
        let mut targets: Vec<_> = suited.iter().map(|&backend| (backend, backend.extensions())).collect();
        // Every CPU with AVX-512 can gather, though only some are asked to.
        if let Some(own) = Backend::Avx512.extensions().filter(|_| Backend::Avx512.suits_cpu()) {
            targets.push((Backend::Avx512, Some(Extensions { gathers: !own.gathers, ..own })));
        }
        for (backend, extensions) in
            targets.into_iter().filter(|&(backend, _)| backend != Backend::Interpreter)
        {
            if self.is_for_wide_targets && backend.native_parts() == 1 {
                continue;
            }
            let mut image = Image::compile_with(backend, extensions, self.function.clone()).unwrap();
            if !backend.is_interpreter() {
                image = Image::from_bytes(&image.to_bytes(), &[&MIX]).unwrap();
            }
            let code = image.load().unwrap();
            for (input, expected) in self.inputs.iter().zip(&expected) {
                let is_same = self.outcome(&input.after(&code).0) == self.outcome(&expected.0);
                assert!(is_same, "{backend:?} differs on\n{}\n{}", self.function, image.disassembly());
            }
        }
        if self.is_for_wide_targets {
            assert_decodes(&self.machine(Some(Extensions::ALL)));
        }
    }
}

fn listing(machine: &Linked) -> String {
    super::x86::disassemble(&machine.bytes[..machine.layout.statistics.code_bytes])
}

/// The code is a run of valid instructions, each of which encodes as it was.
fn assert_decodes(machine: &Linked) {
    let code = &machine.bytes[..machine.layout.statistics.code_bytes];
    let mut counted = 0;
    for instruction in Decoder::new(64, code, DecoderOptions::NONE) {
        assert!(!instruction.is_invalid(), "at {:x} of\n{}", instruction.ip(), listing(machine));
        if instruction.mnemonic() != iced_x86::Mnemonic::Nop {
            let mut encoder = Encoder::new(64);
            encoder.encode(&instruction, instruction.ip()).unwrap();
            assert_eq!(encoder.take_buffer(), code[instruction.ip() as usize..][..instruction.len()]);
            counted += 1;
        }
    }
    assert_eq!(counted, machine.layout.statistics.instructions);
}

fn hide_nans(words: &mut [u32], lane_bytes: usize) {
    for lane in bytemuck::cast_slice_mut::<u32, u8>(words).chunks_exact_mut(lane_bytes) {
        let is_nan = match *lane {
            [a, b] => half::f16::from_le_bytes([a, b]).is_nan(),
            [a, b, c, d] => f32::from_le_bytes([a, b, c, d]).is_nan(),
            _ => f64::from_le_bytes(lane.try_into().unwrap()).is_nan(),
        };
        if is_nan {
            lane.fill(0xff);
        }
    }
}
