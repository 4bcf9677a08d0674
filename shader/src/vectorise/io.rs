//! What the code around a stage provides: its lanes, its resources and its interface.

use jit::{Float, Int, Mask, Ptr};

use crate::{Port, SystemValue, TextureKeys};

/// The invocations that run together.
pub struct Invocations<'a, 'k> {
    /// How many subgroups: 1, 2 or 4. Results do not depend on it.
    pub width: usize,
    /// The lanes that execute, helpers included; at least one.
    pub active: Mask<'a>,
    /// The lanes that are not helpers.
    pub live: Mask<'a>,
    /// The address of a [`Resources`](crate::Resources), which stays unchanged while the kernel runs.
    pub resources: Ptr<'a>,
    /// What the code is specialised on. Without keys it calls shared sampling routines.
    pub keys: Option<&'k TextureKeys>,
}

/// Where in the pixel a fragment input is wanted.
#[derive(Clone, Copy)]
pub enum Interpolation<'a> {
    Centroid,
    Sample(Int<'a>),
    /// From the pixel's centre.
    Offset([Float<'a>; 2]),
}

/// A stage's interface. Words are untyped bits, in values of one part or of the full width.
///
/// Inputs are asked for where they are first needed, which may be inside the shader's control flow and
/// more than once, so a value made in one call must not be kept for another. A stage only calls the
/// methods that its kind has.
pub trait StageIo<'a> {
    /// Never asked for `Lane`.
    fn system(&mut self, value: SystemValue) -> Int<'a>;

    fn input(&mut self, _slot: u32) -> Int<'a> {
        unreachable!("this stage has no plain inputs")
    }

    /// A geometry shader calls this before each `emit_vertex`, in the same control flow. Other stages
    /// call it once for each slot, outside all control flow, so that the value can simply be kept.
    /// Code for outputs that are dropped is removed.
    fn output(&mut self, _slot: u32, _value: Int<'a>) {
        unreachable!("this stage has no plain outputs")
    }

    /// Whether nothing can see the bits of a NaN in this output, so that it needs no one pattern.
    fn hides_nans(&self, _slot: u32) -> bool {
        false
    }

    fn interpolate(&mut self, _slot: u32, _at: Interpolation<'a>) -> Int<'a> {
        unreachable!("only fragment shaders interpolate")
    }

    /// `vertex` and `slot` are often constants, and may be out of range in any lane.
    fn read_port(&mut self, _port: Port, _vertex: Int<'a>, _slot: Int<'a>) -> Int<'a> {
        unreachable!("this stage has no arrayed interface")
    }

    fn write_port(
        &mut self,
        _port: Port,
        _vertex: Int<'a>,
        _slot: Int<'a>,
        _value: Int<'a>,
        _mask: Mask<'a>,
    ) {
        unreachable!("only tessellation control shaders write an arrayed interface")
    }

    fn emit_vertex(&mut self, _stream: u32, _mask: Mask<'a>) {
        unreachable!("only geometry shaders emit vertices")
    }

    fn end_primitive(&mut self, _stream: u32, _mask: Mask<'a>) {
        unreachable!("only geometry shaders end primitives")
    }
}
