//! Images that the caller serves, one invocation at a time.

use std::any::Any;
use std::array::from_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use sampling::{Dim, HostedImage, ImageDescriptor, ImageOp, ImageOpKind, Lod, Operands, Row, TexelClass};

use crate::{ErrorKind, Extent, Result, Slot, Texel};

/// One texel of an image. It is always within the extent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// Across, down, and the depth or the layer.
    pub coordinates: [u32; 3],
    /// The mip level.
    pub level: u32,
    /// The sample of a multisampled image.
    pub sample: u32,
}

/// What a shader samples. Components that its image does not have are zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lookup {
    /// As the shader gives them, after any projection. The layer of an array comes last.
    pub coordinates: [f32; 4],
    /// In texels.
    pub offset: [i32; 3],
    /// How the coordinates change across and down the screen, unless the shader names a level of detail.
    pub gradients: Option<[[f32; 3]; 2]>,
    /// The level of detail, or with gradients the bias.
    pub lod: f32,
    /// The least level of detail that the shader allows.
    pub min_lod: f32,
}

/// An image that the caller serves, from any of the runtime's threads. A method that gives `None`, as all do
/// by default, makes the run fail. So do gathers, atomics, level-of-detail queries and 64-bit texels.
///
/// ```
/// use scoria_shader::{Extent, Position, Texel, TextureCallbacks};
///
/// struct Checks;
///
/// impl TextureCallbacks for Checks {
///     fn extent(&self) -> Extent {
///         Extent::new(4096, 4096)
///     }
///
///     fn read(&self, at: &Position) -> Option<Texel> {
///         Some([((at.coordinates[0] + at.coordinates[1]) % 2) as f32; 4].into())
///     }
/// }
/// ```
#[allow(unused_variables, reason = "the names are documentation")]
pub trait TextureCallbacks: Sync {
    /// Answers size and level queries. It is asked once for each run.
    fn extent(&self) -> Extent;

    /// How many samples each texel has.
    fn samples(&self) -> u32 {
        1
    }

    /// Serves `imageLoad`, `texelFetch` and `subpassLoad`.
    fn read(&self, at: &Position) -> Option<Texel> {
        None
    }

    /// Serves `imageStore`.
    fn write(&self, at: &Position, texel: Texel) -> Option<()> {
        None
    }

    /// Serves `texture` and its kin.
    fn sample(&self, lookup: &Lookup) -> Option<Texel> {
        None
    }

    /// Serves `texture` with a shadow sampler.
    fn compare(&self, lookup: &Lookup, reference: f32) -> Option<f32> {
        None
    }
}

/// Callbacks for the length of one run, at addresses that stay put.
pub struct CallbackImage<'a> {
    adapter: Arc<Adapter<'a>>,
    /// What the descriptor points to. It refers to `adapter`.
    reference: Box<*const (dyn HostedImage + 'a)>,
}

struct Adapter<'a> {
    callbacks: &'a dyn TextureCallbacks,
    slot: Slot,
    extent: Extent,
    samples: u32,
    failure: Mutex<Option<Failure>>,
}

enum Failure {
    Unserved(&'static str),
    Panic(Box<dyn Any + Send>),
}

impl<'a> CallbackImage<'a> {
    pub fn new(callbacks: &'a dyn TextureCallbacks, slot: Slot) -> Result<CallbackImage<'a>> {
        let (extent, samples) = (callbacks.extent(), callbacks.samples());
        extent.check()?;
        let adapter = Arc::new(Adapter { callbacks, slot, extent, samples, failure: Mutex::new(None) });
        let reference: *const (dyn HostedImage + 'a) = Arc::<Adapter>::as_ptr(&adapter);
        Ok(CallbackImage { adapter, reference: Box::new(reference) })
    }

    /// Valid for as long as this is.
    pub fn descriptor(&self) -> ImageDescriptor {
        let Adapter { extent, samples, .. } = *self.adapter;
        ImageDescriptor::hosted(&self.reference, extent.of_level(0), extent.levels, samples)
    }

    /// A callback's panic goes on from here, since it could not pass through generated code.
    pub fn outcome(&self) -> Result<()> {
        let failure = self.adapter.failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        match failure {
            None => Ok(()),
            Some(Failure::Panic(payload)) => resume_unwind(payload),
            Some(Failure::Unserved(what)) => Err(ErrorKind::Unsupported
                .because(format!("the callbacks at {} do not serve {what}", self.adapter.slot))),
        }
    }
}

impl HostedImage for Adapter<'_> {
    fn run(&self, op: ImageOp, mask: &Row, operands: Operands<Row>, results: &mut [Row]) {
        let serve_all = || {
            (0..mask.len()).filter(|&lane| mask[lane] != 0).try_for_each(|lane| {
                let texel = self.serve(op, &operands, lane)?;
                results.iter_mut().zip(texel.0).for_each(|(row, word)| row[lane] = word);
                Ok(())
            })
        };
        let failure = match catch_unwind(AssertUnwindSafe(serve_all)) {
            Ok(Ok(())) => return,
            Ok(Err(what)) => Failure::Unserved(what),
            Err(payload) => Failure::Panic(payload),
        };
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(failure);
    }
}

impl Adapter<'_> {
    /// The error names what is not served.
    fn serve(
        &self,
        op: ImageOp,
        operands: &Operands<Row>,
        lane: usize,
    ) -> std::result::Result<Texel, &'static str> {
        let callbacks = self.callbacks;
        match (op.kind, operands.reference) {
            _ if op.class == TexelClass::Integer64 => Err("64-bit texels"),
            (ImageOpKind::Sample(lod), None) => {
                callbacks.sample(&lookup(op, lod, operands, lane)).ok_or("samples")
            }
            (ImageOpKind::Sample(lod), Some(reference)) => {
                let share =
                    callbacks.compare(&lookup(op, lod, operands, lane), f32::from_bits(reference[lane]));
                Ok([share.ok_or("comparisons")?; 4].into())
            }
            (ImageOpKind::Fetch | ImageOpKind::Read, _) => match self.position(op, operands, lane) {
                Some(at) => callbacks.read(&at).ok_or("reads"),
                None => Ok(Texel::default()),
            },
            (ImageOpKind::Write, _) => {
                if let Some(at) = self.position(op, operands, lane) {
                    callbacks.write(&at, Texel(words(operands.data, lane))).ok_or("writes")?;
                }
                Ok(Texel::default())
            }
            (ImageOpKind::Gather { .. }, _) => Err("gathers"),
            (ImageOpKind::Atomic(_), _) => Err("atomics"),
            _ => Err("level-of-detail queries"),
        }
    }

    /// Unless it is out of bounds.
    fn position(&self, op: ImageOp, operands: &Operands<Row>, lane: usize) -> Option<Position> {
        let [given, offset]: [[u32; 3]; 2] =
            [operands.coordinates, operands.offsets].map(|rows| words(rows, lane));
        let [x, y, z] = from_fn(|axis| given[axis].wrapping_add(offset[axis]));
        let coordinates = if op.dim == Dim::D1 { [x, 0, y] } else { [x, y, z] };
        let [level, sample] = [operands.level, operands.sample].map(|row| row.map_or(0, |row| row[lane]));
        let exists = level < self.extent.levels
            && sample < self.samples
            && coordinates.iter().zip(self.extent.of_level(level)).all(|(&at, size)| at < size);
        exists.then_some(Position { coordinates, level, sample })
    }
}

/// One lane of each row, and then zeros.
fn words<const N: usize>(rows: &[Row], lane: usize) -> [u32; N] {
    from_fn(|index| rows.get(index).map_or(0, |row| row[lane]))
}

fn lookup(op: ImageOp, lod: Lod, operands: &Operands<Row>, lane: usize) -> Lookup {
    let floats = |rows: &[Row], lane| words::<3>(rows, lane).map(f32::from_bits);
    let (axes, corner) = (op.dim.axes(), lane & !3);
    let difference = |step: usize| {
        let [from, to] = [corner, corner + step].map(|lane| floats(&operands.coordinates[..axes], lane));
        from_fn(|axis| to[axis] - from[axis])
    };
    Lookup {
        coordinates: words(operands.coordinates, lane).map(f32::from_bits),
        offset: words(operands.offsets, lane).map(u32::cast_signed),
        gradients: match lod {
            Lod::Implicit | Lod::Bias => Some([1, 2].map(difference)),
            Lod::Gradient => {
                Some([&operands.lod[..axes], &operands.lod[axes..]].map(|rows| floats(rows, lane)))
            }
            Lod::Explicit => None,
        },
        lod: if lod == Lod::Gradient { 0.0 } else { floats(operands.lod, lane)[0] },
        min_lod: operands.min_lod.map_or(0.0, |row| f32::from_bits(row[lane])),
    }
}
