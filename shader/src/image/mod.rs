//! Lane code for images: format conversion, sampling, storage access and queries.
//!
//! No coordinate can make this code leave an image's memory, in active lanes or others. Texels out
//! of range read as zero and are not written.

mod access;
mod atomic;
mod block_cache;
mod blocks;
mod convert;
mod cube;
mod descriptor;
mod filter;
mod float_filter;
mod footprint;
mod grid;
mod hosted;
mod key;
mod lod;
mod memory;
mod operation;
mod routines;
mod s3tc;
mod sample;
mod srgb;
#[cfg(test)]
mod tests;
mod view;
mod wrap;
mod ycbcr;

pub use atomic::atomic;
pub(crate) use block_cache::CACHED_WIDTH;
pub(crate) use convert::is_four_bytes_unorm;
pub use convert::{decode, encode};
pub use descriptor::{
    FILTER_PRECISION_BITS, ImageDescriptor, ImageView, MAX_ANISOTROPY, MAX_LOD_BIAS,
    MAX_TEXEL_BUFFER_ELEMENTS, SamplerDescription, SamplerDescriptor, ViewDescription,
};
pub use grid::Grid;
pub use hosted::{HostedImage, Row};
pub use key::{
    AddressMode, CompareOp, Filter, ImageKey, Reduction, SamplerKey, Swizzle, YcbcrConversion, YcbcrModel,
};
pub use memory::{gather_texels, load_texels, scatter_texels, store_texels};
pub use operation::{AtomicOp, Dim, ImageOp, ImageOpKind, Lod, Offsets, Operands, TexelClass};
pub(crate) use routines::{RoutineKey, Routines};
pub(crate) use sample::halve;

use jit::{Builder, Import, Int, Mask, Ptr, Scalar};
use smallvec::SmallVec;

use view::{Sampler, View};

/// The 32-bit words of one texel in each lane, lowest first. A texel of under four bytes lies in the
/// low bits of its word.
pub type Words<'a> = SmallVec<[Int<'a>; 4]>;

/// The host routines that image instructions may call.
pub static IMPORTS: [&Import; 2] = [&routines::RUN, &block_cache::READ_TEXELS];

/// The descriptors that an image instruction uses, which are the same for all lanes.
#[derive(Clone, Copy)]
pub struct Bindings<'a> {
    /// Points to an [`ImageDescriptor`].
    pub image: Ptr<'a>,
    /// The key that the descriptor will hold, if that is known.
    pub image_key: Option<ImageKey>,
    /// Points to a [`SamplerDescriptor`], if the instruction uses one.
    pub sampler: Ptr<'a>,
    pub sampler_key: Option<SamplerKey>,
    /// The address of the [`Engine`](crate::Engine), which has the routines for unknown keys.
    pub engine: Scalar<'a>,
    pub grid: Option<Grid>,
}

/// Emits an image instruction; `operation.rs` gives the order of operands and results.
///
/// `mask` has the full width, and holds the lanes that write or whose results matter. A NaN that a
/// filter makes is not canonical.
pub fn emit<'a>(
    b: &'a Builder,
    op: ImageOp,
    bindings: &Bindings<'a>,
    operands: &[Int<'a>],
    mask: Mask<'a>,
) -> Vec<Int<'a>> {
    if op.is_shape_query() {
        return access::query(op, bindings.image, op.split(operands).level);
    }
    let sampler_key = if op.uses_sampler() { bindings.sampler_key } else { Some(SamplerKey::default()) };
    let (Some(image_key), Some(sampler_key)) = (bindings.image_key, sampler_key) else {
        return routines::call(b, op, bindings, operands, mask);
    };
    let Some(state) = image_key.state() else { return vec![b.int(0); op.result_count()] };
    let width = operands.iter().fold(mask.width(), |width, operand| width.max(operand.width()));
    let view = View::new(bindings.image, state, op);
    let (operands, mask) = (op.split(operands), mask.broadcast(width));
    if op.uses_sampler() {
        sample::emit(
            op,
            &view,
            &Sampler { descriptor: bindings.sampler, state: sampler_key.state() },
            &operands,
            mask,
            bindings.grid,
        )
    } else {
        access::emit(op, &view, &operands, mask, bindings.grid.unwrap_or(Grid::Row))
    }
}
