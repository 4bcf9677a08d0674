//! Kernels that are compiled on first use and shared: image instructions whose keys are only known
//! at run time, and the conversions of transfers.

use std::hash::BuildHasher;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use jit::{Builder, Import, Int, Mask, Type};
use rustc_hash::FxBuildHasher;
use texel::Format;

use super::hosted::{self, Row};
use super::{Bindings, ImageKey, ImageOp, SamplerKey};
use crate::diagnose::excused;
use crate::transfer::{BlitKind, ResolveMode};
use crate::{Engine, Error, Kernel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RoutineKey {
    /// With a packed [`ImageOp`].
    Instruction(u32, ImageKey, SamplerKey),
    Pack(Format),
    Blit {
        source: Format,
        destination: Format,
        kind: BlitKind,
    },
    Resolve {
        format: Format,
        samples: u32,
        mode: ResolveMode,
    },
}

/// A hash table that only grows, so that looking up takes no lock and writes nothing.
pub(crate) struct Routines {
    chains: Box<[Link]>,
}

type Link = OnceLock<Box<Routine>>;

struct Routine {
    key: RoutineKey,
    kernel: Kernel,
    next: Link,
}

impl Default for Routines {
    fn default() -> Routines {
        Routines { chains: (0..256).map(|_| Link::new()).collect() }
    }
}

impl Engine {
    /// The routine for `key`, which `build` writes if there is none yet.
    pub(crate) fn routine(
        &self,
        key: RoutineKey,
        parameters: &[Type],
        build: impl Fn(&Builder),
    ) -> Result<&Kernel, Error> {
        let chains = &self.routines.chains;
        let mut link = &chains[FxBuildHasher.hash_one(key) as usize % chains.len()];
        loop {
            let routine = match link.get() {
                Some(routine) => routine,
                None => {
                    let name = format!("{key:?}");
                    let kernel =
                        excused(|| self.shared.compile(self, (&name, key), parameters, None, &build))?;
                    link.get_or_init(|| Box::new(Routine { key, kernel, next: Link::new() }))
                }
            };
            if routine.key == key {
                return Ok(&routine.kernel);
            }
            link = &routine.next;
        }
    }
}

pub(super) static RUN: Import = Import::new(
    "image_instruction",
    &[Type::I64, Type::I32, Type::I64, Type::I64, Type::I64, Type::I32],
    None,
    run as *const (),
);

/// Each subgroup passes its mask and operands in a frame, and gets its results there.
fn frame_bytes(op: ImageOp) -> usize {
    32 * (1 + op.operand_count()).max(op.result_count())
}

pub(super) fn call<'a>(
    b: &'a Builder,
    op: ImageOp,
    bindings: &Bindings<'a>,
    operands: &[Int<'a>],
    mask: Mask<'a>,
) -> Vec<Int<'a>> {
    let width = operands.iter().fold(mask.width(), |width, operand| width.max(operand.width()));
    let frames = b.stack_slot(width * frame_bytes(op));
    let place = |part: usize, word: usize| frames + (part * frame_bytes(op) + 32 * word);
    for (word, value) in [mask.as_int()].iter().chain(operands).enumerate() {
        (0..width).for_each(|part| place(part, word).store(value.part(part)));
    }
    let [image, sampler, frames] =
        [bindings.image, bindings.sampler, frames].map(|pointer| pointer.address());
    b.call(&RUN, &[bindings.engine, b.u32(op.pack()), image, sampler, frames, b.u32(width as u32)]);
    (0..op.result_count()).map(|word| Int::from_fn(width, |part| place(part, word).load())).collect()
}

fn build(b: &Builder, op: ImageOp, image_key: ImageKey, sampler_key: SamplerKey) {
    let [image, sampler, frames] = [0, 1, 2].map(|index| b.argument(index).as_ptr());
    let bindings = Bindings {
        image: image.readonly(),
        image_key: Some(image_key),
        sampler: sampler.readonly(),
        sampler_key: Some(sampler_key),
        engine: b.i64(0),
        grid: None,
    };
    b.for_range(0, b.argument(3), 1, |part, _| {
        let frame = frames.index(part, frame_bytes(op));
        let operands: Vec<Int> = (1..=op.operand_count()).map(|word| (frame + 32 * word).load()).collect();
        for (word, result) in super::emit(b, op, &bindings, &operands, frame.load()).into_iter().enumerate() {
            (frame + 32 * word).store(result);
        }
    });
}

/// # Safety
/// Only code that [`call`] wrote may call this.
unsafe extern "C" fn run(
    engine: &Engine,
    packed: u32,
    image: *const ImageKey,
    sampler: *const SamplerKey,
    frames: *mut u8,
    parts: u32,
) {
    let op = ImageOp::unpack(packed);
    // SAFETY: these point to descriptors, which start with their keys.
    let (image_key, sampler_key) =
        unsafe { (*image, if op.uses_sampler() { *sampler } else { SamplerKey::default() }) };
    if image_key == ImageKey::HOSTED {
        let rows = frame_bytes(op) / size_of::<Row>();
        // SAFETY: the caller made a frame for each part, and whoever started it vouches for the descriptor.
        return unsafe {
            let frames = std::slice::from_raw_parts_mut(frames.cast::<Row>(), parts as usize * rows);
            frames.chunks_mut(rows).for_each(|frame| hosted::run(&*image.cast(), op, frame))
        };
    }
    let key = RoutineKey::Instruction(packed, image_key, sampler_key);
    let parameters = [Type::I64, Type::I64, Type::I64, Type::I32];
    let routine = || engine.routine(key, &parameters, |b| build(b, op, image_key, sampler_key));
    let panicked = |_| Err(Error::Unsupported(format!("an internal error stopped the compiling of {op:?}")));
    match catch_unwind(AssertUnwindSafe(routine)).unwrap_or_else(panicked) {
        Ok(kernel) => {
            // SAFETY: the kernel was written for these keys and this layout of the frames.
            unsafe { kernel.call(&[image as u64, sampler as u64, frames as u64, parts.into()]) };
            return;
        }
        Err(error) => engine.monitor().fail(error),
    }
    // The work has failed, but this invocation runs on to its next look at the flag.
    // SAFETY: the caller made a frame for each part.
    unsafe { frames.write_bytes(0, parts as usize * frame_bytes(op)) };
}
