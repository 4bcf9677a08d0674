//! Reads any bytes as a pipeline cache, and as a kernel inside one whose checksums are right. Nothing is run. A panic,
//! a crash or a hang is a finding.

#![no_main]

use std::sync::LazyLock;

use jit::{AtomicOp, Backend, Builder, Float, Image, Import, Type};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use runtime::{Archive, Host, Options, digest};

const PROGRAM: runtime::Digest = 7;
const KERNEL: (&str, ()) = ("kernel", ());

/// An image names its imports, and the reader finds the driver's routine of this name.
static CLOCK: Import = Import::new("clock", &[], Some(Type::I64), std::ptr::null());

/// Each input gets its own, or the loaded code of the last would serve.
fn host() -> Host {
    Host::new(Options::new(Backend::Interpreter), &shader::IMPORTS)
}

/// A whole image from each back end, and a whole cache.
static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let image = |backend| Image::compile(backend, sample()).unwrap().to_bytes();
    let mut seeds: Vec<_> =
        Backend::ALL.into_iter().filter(|backend| backend.suits_cpu()).map(image).collect();
    seeds.push(saved(&seeds[0]));
    seeds
});

/// Has a loop, a branch, a call, constants, data and a stack slot.
fn sample() -> jit::Function {
    let b = Builder::new("sample", &[Type::I64, Type::I32], Some(Type::I32));
    let (data, sum) = (b.argument(0).as_ptr(), b.var(b.float(0.0)));
    b.for_range(0, b.argument(1), 32, |offset, _| {
        let x: Float = (data + offset).load();
        sum.set(x.lt(0.5).select(x, sum.get().mul_add(x, b.data(&[7; 32]).load::<jit::kind::F32>())));
        b.if_unlikely(data.atomic(AtomicOp::Add, offset), || data.store_i64(b.call(&CLOCK, &[])));
    });
    let slot = b.stack_slot(64);
    slot.store_masked(sum.get().to_int() << 3, sum.get().is_nan());
    b.leave(Some(slot.load_i32()));
    b.finish()
}

/// The data of a cache that holds these bytes as its kernel.
fn saved(kernel: &[u8]) -> Vec<u8> {
    let cache = Archive::default();
    cache.scope(PROGRAM).put(digest(KERNEL), || kernel.into());
    cache.records(&host().compiler).unwrap().concat()
}

fuzz_target!(|bytes: &[u8]| {
    let compiler = &host().compiler;
    Archive::default().merge(compiler, &Archive::read(compiler, bytes)).unwrap();
    let scope = Archive::read(compiler, &saved(bytes)).scope(PROGRAM);
    assert!(!scope.is_empty(), "the kernel gets past the checksum");
    compiler.kernel::<fn(u32)>(&scope, KERNEL, |_| {}).expect("a bad kernel is compiled again");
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
