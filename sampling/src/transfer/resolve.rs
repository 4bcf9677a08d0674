//! Turns the samples of each pixel into one texel.

use jit::{Builder, Int};
use runtime::{Error, Host, Kernel};
use texel::{Format, Numeric, Surface};

use super::Region;
use super::rows::{for_each_row, write_row};
use crate::convert::is_four_bytes_unorm;
use crate::{Words, decode, encode, load_texels};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResolveMode {
    SampleZero,
    /// Integer formats take sample zero.
    Average,
    Min,
    Max,
}

/// `(source, its sample pitch, destination, texels)`.
type RowKernel = Kernel<fn(*const u8, usize, *mut u8, u32)>;

/// Resolves `region` to `origin`. Both surfaces have the same format.
///
/// # Safety
/// See the [module](super). The source must be part of an image.
pub unsafe fn resolve(
    host: &Host,
    source: &Surface,
    region: Region,
    destination: &Surface,
    origin: [u32; 3],
    mode: ResolveMode,
) -> Result<(), Error> {
    let (format, samples, bytes) = (source.format, source.samples, source.format.bytes() as usize);
    if takes_sample_zero(format, mode) || format.bytes() != destination.format.bytes() {
        // SAFETY: the caller's promise.
        unsafe { super::copy(&host.pool, &Surface { samples: 1, ..*source }, region, destination, origin) };
        return Ok(());
    }
    let kernel: RowKernel = host.compiler.shared_kernel(("resolve", (format, samples, mode)), |b| {
        let (from, sample_pitch, to) = (b.argument(0).as_ptr(), b.argument(1), b.argument(2).as_ptr());
        write_row(to, b.argument(3), bytes, |x| {
            let sample = |index| load_texels((from + sample_pitch * index).index(x, bytes), bytes);
            resolve_texels(b, format, mode, &(0..samples).map(sample).collect::<Vec<_>>())
        });
    })?;
    let Region { origin: from, extent } = region.within_both(source, destination, origin);
    for_each_row(&host.pool, extent, extent[0] as usize * bytes * samples as usize, &|y, z| {
        let from = source.address(from[0], from[1] + y, from[2] + z, 0);
        let to = destination.address(origin[0], origin[1] + y, origin[2] + z, 0);
        // SAFETY: the row was cut to both surfaces, and an image has room for a last whole load.
        unsafe { kernel.call(from, source.sample_pitch, to, extent[0]) };
    });
    Ok(())
}

fn takes_sample_zero(format: Format, mode: ResolveMode) -> bool {
    mode == ResolveMode::SampleZero || (mode == ResolveMode::Average && format.info().numeric.is_integer())
}

/// Resolves in lane code. The number of samples is a power of two, and equal samples give themselves.
pub fn resolve_texels<'a>(
    b: &'a Builder,
    format: Format,
    mode: ResolveMode,
    samples: &[Words<'a>],
) -> Words<'a> {
    let numeric = format.info().numeric;
    if takes_sample_zero(format, mode) {
        return samples[0].clone();
    }
    if mode == ResolveMode::Average && numeric == Numeric::Unorm && is_four_bytes_unorm(format.info()) {
        return Words::from_slice(&[average_bytes(b, samples)]);
    }
    let combine = |x: Int<'a>, y: Int<'a>| match (mode, numeric) {
        (ResolveMode::Min, Numeric::Uint) => x.umin(y),
        (ResolveMode::Min, Numeric::Sint) => x.min(y),
        (ResolveMode::Min, _) => x.as_float().min(y.as_float()).as_int(),
        (ResolveMode::Max, Numeric::Uint) => x.umax(y),
        (ResolveMode::Max, Numeric::Sint) => x.max(y),
        (ResolveMode::Max, _) => x.as_float().max(y.as_float()).as_int(),
        _ => x.as_float().mul_add(0.5, y.as_float() * 0.5).as_int(),
    };
    let mut colors: Vec<_> = samples.iter().map(|words| decode(b, format, words)).collect();
    while colors.len() > 1 {
        colors = colors
            .chunks_exact(2)
            .map(|pair| std::array::from_fn(|channel| combine(pair[0][channel], pair[1][channel])))
            .collect();
    }
    let canonical = |bits: Int<'a>| {
        if numeric == Numeric::Sfloat { bits.as_float().canonical_nan().as_int() } else { bits }
    };
    encode(b, format, colors[0].map(canonical))
}

/// Rounds halves up.
fn average_bytes<'a>(b: &'a Builder, samples: &[Words<'a>]) -> Int<'a> {
    let [even, odd] = [0, 8].map(|shift| {
        let bytes = samples.iter().map(|words| (words[0].as_short() >> shift) & 0xff);
        bytes.fold(b.short(samples.len() as i32 / 2), |sum, byte| sum + byte) >> samples.len().ilog2()
    });
    (even | odd << 8).as_int()
}
