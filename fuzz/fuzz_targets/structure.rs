//! Reads any bytes as a serialised acceleration structure, and as a structure inside one whose checksum is right. What
//! is accepted is then updated. A panic, a crash or a hang is a finding.

#![no_main]

use std::borrow::Cow;
use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use rays::build::{Address, Description, Geometry, Job, Range, Shape};
use rays::{Memory, Property, Version};

const VERSION: Version = [[0; 16]; 2];
const ROOM: usize = 1 << 16;
const COUNT: u32 = 20;

/// The input of every build, as boxes or as instances.
static NUMBERS: LazyLock<Vec<f32>> = LazyLock::new(|| (0..16 * COUNT).map(|number| number as f32).collect());

/// A structure of each level.
static SEEDS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    [false, true].map(|is_top_level| {
        let mut bytes = vec![0; ROOM];
        build(is_top_level, None, memory(&mut bytes)).unwrap();
        let size = Property::Size.of(memory(&mut bytes));
        bytes[..size as usize].to_vec()
    })
});

fn memory(bytes: &mut [u8]) -> Memory {
    // SAFETY: the vectors outlive the calls that use them.
    unsafe { Memory::new(bytes.as_mut_ptr(), bytes.len()) }
}

fn build(is_top_level: bool, source: Option<Memory>, destination: Memory) -> Result<(), rays::Error> {
    static UNBUILT: [u8; 256] = [0; _];
    // SAFETY: there are enough numbers for either shape.
    let first = unsafe { Address::new(NUMBERS.as_ptr().expose_provenance() as u64) };
    let shape = if is_top_level {
        Shape::Instances { first, by_pointer: false }
    } else {
        Shape::Boxes { first, stride: 24 }
    };
    let geometries =
        vec![Geometry { shape, is_opaque: true, range: Range { count: COUNT, ..Range::default() } }];
    let description =
        Cow::Owned(Description { is_top_level, allows_update: true, prefers_fast_build: false, geometries });
    let (mut scratch, locate) = (vec![0; ROOM], |_| UNBUILT.as_ptr().expose_provenance() as u64);
    let job = Job { description, source, destination, scratch: memory(&mut scratch), locate };
    // SAFETY: every instance names a blank structure, and the scratch memory is the job's own.
    unsafe { rays::build::run(&runtime::Pool::new(1), &[job]) }
}

fuzz_target!(|bytes: &[u8]| {
    let (mut bytes, mut saved, mut restored) = (bytes.to_vec(), vec![0; ROOM], vec![0; ROOM]);
    let [bytes, saved, restored] = [&mut bytes, &mut saved, &mut restored].map(|bytes| memory(bytes));
    _ = rays::deserialise(bytes, restored, VERSION);
    if rays::serialise(bytes, saved, VERSION)
        .and_then(|()| rays::deserialise(saved, restored, VERSION))
        .is_ok()
    {
        for is_top_level in [false, true] {
            _ = build(is_top_level, Some(restored), restored);
        }
        rays::serialise(restored, saved, VERSION).unwrap();
        rays::deserialise(saved, restored, VERSION).expect("an update keeps a structure valid");
    }
});

fuzz_mutator!(|bytes: &mut [u8], length: usize, limit: usize, random: u32| {
    match SEEDS.get(random as usize % 256).filter(|seed| seed.len() <= limit) {
        Some(seed) => {
            bytes[..seed.len()].copy_from_slice(seed);
            seed.len()
        }
        None => fuzzer_mutate(bytes, length, limit),
    }
});
