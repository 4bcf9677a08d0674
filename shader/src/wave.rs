//! A wave: the invocations of one ray-tracing shader that run together, as its kernel and the host share it.

use std::cell::Cell;
use std::mem::offset_of;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use jit::{Import, LANES, Type, WORD_PARTS};
pub use rays::Ray;
use runtime::{Error, Host};

use crate::Resources;

/// The most invocations in a wave. More would fill the lanes of rare shaders better, and no longer fit in cache.
pub const WAVE_SIZE: usize = 256;
/// Lists of records are padded to a multiple of this, so that every lane has one.
pub const PADDING: usize = WORD_PARTS * LANES;

pub const MAX_HIT_ATTRIBUTE_BYTES: usize = 32;
pub const ATTRIBUTE_WORDS: usize = MAX_HIT_ATTRIBUTE_BYTES / 4;

/// What an any-hit shader says of a candidate, and what the host says of a reported one.
pub mod verdict {
    pub const IGNORE: u32 = 0;
    pub const ACCEPT: u32 = 1;
    /// Accepts the hit, and ends the search.
    pub const TERMINATE: u32 = 2;
}

/// The primitive that is hit.
#[repr(C)]
#[derive(Clone, Copy, Zeroable)]
pub struct Primitive {
    pub index: u32,
    pub geometry: u32,
    /// The address of its [`Instance`](rays::layout::Instance).
    pub instance: u64,
}

/// Where and how it is hit.
#[repr(C)]
#[derive(Clone, Copy, Zeroable)]
pub struct Hit {
    pub t: f32,
    pub kind: u32,
    /// Laid out with scalar alignment.
    pub attributes: [u32; ATTRIBUTE_WORDS],
}

/// All that belongs to one shader call, and to the invocations that it starts. The payload follows it.
///
/// Kernels read it four words at a time, so words that are used together share 16 bytes.
#[repr(C)]
#[derive(Zeroable)]
pub struct Record {
    pub launch_id: Cell<[u32; 3]>,
    /// Where the shader record's data start in the binding table.
    pub table_offset: Cell<u32>,
    /// Above the cull mask lie 4 bits of the table offset, 4 of the table stride and 16 of the miss index. For an
    /// intersection shader, `t_max` is that of the closest hit so far.
    pub ray: Cell<Ray>,
    pub primitive: Cell<Primitive>,
    pub hit: Cell<Hit>,
    pub verdict: Cell<u32>,
    pub callable_index: Cell<u32>,
    /// Only filled for shaders that read them.
    pub vertices: Cell<[[f32; 3]; 3]>,

    // Only the host uses the rest.
    /// The shader that judges what an intersection shader reports, counted from one.
    pub any_hit: Cell<u32>,
    /// The last of its reports that was accepted, and the verdict on that.
    pub generated: Cell<Hit>,
    pub generated_verdict: Cell<u32>,
}

impl Record {
    #[inline]
    pub fn miss_index(&self) -> u32 {
        self.ray.get().cull_mask >> 16
    }

    /// What the ray and a geometry add to an instance's offset in the table of hit groups.
    #[inline]
    pub fn hit_index(&self, geometry: u32) -> u32 {
        let bits = self.ray.get().cull_mask;
        (bits >> 8 & 0xf) + (bits >> 12 & 0xf) * geometry
    }
}

/// The place of a field in a [`Record`], in words.
macro_rules! record_word {
    ($field:ident $(, $inner:ident . $part:ident)?) => {
        ((std::mem::offset_of!($crate::wave::Record, $field)
            $(+ std::mem::offset_of!($crate::wave::$inner, $part))?) / 4) as u8
    };
}
pub(crate) use record_word;

pub const PAYLOAD_WORD: u8 = (size_of::<Record>() / 4) as u8;

const _: () = assert!(offset_of!(Record, ray) % 16 == 0 && offset_of!(Record, vertices) % 16 == 0);

/// A [`Record`] with its payload.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct RecordRef(NonNull<Record>);

impl RecordRef {
    /// # Safety
    /// The memory is initialised, has room for the program's largest payload, and stays with this thread for as
    /// long as the result is used.
    pub unsafe fn new(record: NonNull<Record>) -> Self {
        RecordRef(record)
    }

    /// # Safety
    /// The words lie within the program's largest payload.
    pub unsafe fn clear_payload(self, words: std::ops::Range<usize>) {
        // SAFETY: the promises of the caller and of `new`.
        unsafe { self.0.add(1).cast::<u32>().add(words.start).write_bytes(0, words.len()) }
    }
}

impl Deref for RecordRef {
    type Target = Record;

    #[inline]
    fn deref(&self) -> &Record {
        // SAFETY: the promise of `new`. Every field is a cell, so kernels may write meanwhile.
        unsafe { self.0.as_ref() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[repr(u32)]
pub enum CallKind {
    Trace,
    Callable,
    Report,
}

/// An instruction that runs other shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct ShaderCall {
    pub kind: CallKind,
    pub payload_words: u32,
    /// Only checked mode has one.
    pub site: u32,
}

/// The work was given up, and the monitor knows why.
pub struct Stopped;

/// What a kernel is told of its wave.
#[repr(C)]
pub struct Wave<'w> {
    pub resources: Resources,
    pub launch_size: [u32; 3],
    pub count: u32,
    /// The binding table that chose the shader: the two words of its address, and its size.
    pub table: [u32; 3],
    /// Padded lists with a record for each invocation: that of the call which started it, and one for its own.
    pub incoming: *const RecordRef,
    pub outgoing: *const RecordRef,
    /// The invocations' locals.
    pub frame: *mut u8,
    /// A bit for each invocation that makes the next call.
    pub requests: Cell<[u64; WAVE_SIZE / 64]>,
    /// Makes a call for the invocations with these indices.
    pub serve: &'w dyn Fn(ShaderCall, Requests) -> Result<(), Stopped>,
}

/// The indices of set bits, in rising order.
pub struct Requests([u64; WAVE_SIZE / 64], usize);

impl Iterator for Requests {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        loop {
            let bits = self.0.get_mut(self.1)?;
            if *bits != 0 {
                return Some(
                    64 * self.1 + std::mem::replace(bits, *bits & (*bits - 1)).trailing_zeros() as usize,
                );
            }
            self.1 += 1;
        }
    }
}

/// `(wave, the fields of a ShaderCall)` to whether the kernel must give up.
pub static CALL_SHADERS: Import = Import::new(
    "call_shaders",
    &[Type::I64, Type::I32, Type::I32, Type::I32],
    Some(Type::I32),
    call_shaders as *const (),
);

extern "C" fn call_shaders(wave: &Wave, kind: CallKind, payload_words: u32, site: u32) -> u32 {
    let requests = wave.requests.take();
    if requests == [0; _] {
        return 0;
    }
    let serve = || (wave.serve)(ShaderCall { kind, payload_words, site }, Requests(requests, 0));
    let outcome = catch_unwind(AssertUnwindSafe(serve)).unwrap_or_else(|_| {
        // SAFETY: the kernel's caller vouches for the host.
        let host = unsafe { &*(wave.resources.host as *const Host) };
        host.monitor.fail(Error::Invalid("internal error in a shader call".into()));
        Err(Stopped)
    });
    outcome.is_err().into()
}
