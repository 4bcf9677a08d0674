//! Image instructions, down to the flat operands that [`ImageOp`] describes.

use rspirv::spirv::{self, ImageOperands, Op};
use sampling::{AtomicOp, Dim, ImageOp, ImageOpKind, Lod, Offsets, TexelClass};

use super::binary::{Id, Inst};
use super::code::{Num, Nums};
use super::integer::Sign::{Signed, Unsigned};
use super::types::{Scalar, Shape};
use super::values::Span;
use super::{Result, Translator, invalid, unsupported};
use crate::Binding;
use crate::interface::SystemValue;
use crate::ir::{self, Values};

/// An image operation as it is put together. The operands are in the order that they are passed in.
#[derive(Clone)]
struct Request {
    op: ImageOp,
    is_attachment: bool,
    image: (Binding, Num),
    sampler: Option<(Binding, Num)>,
    coordinates: Nums,
    reference: Nums,
    lod: Nums,
    offsets: Nums,
    sample: Nums,
    min_lod: Nums,
    data: Nums,
}

/// The instruction that gives the same texel as a sparse one, and no residency code.
pub(super) fn without_residency(op: Op) -> Option<Op> {
    use Op::*;
    Some(match op {
        ImageSparseSampleImplicitLod => ImageSampleImplicitLod,
        ImageSparseSampleExplicitLod => ImageSampleExplicitLod,
        ImageSparseSampleDrefImplicitLod => ImageSampleDrefImplicitLod,
        ImageSparseSampleDrefExplicitLod => ImageSampleDrefExplicitLod,
        ImageSparseFetch => ImageFetch,
        ImageSparseGather => ImageGather,
        ImageSparseDrefGather => ImageDrefGather,
        ImageSparseRead => ImageRead,
        _ => return None,
    })
}

/// What an instruction does, and how many operands follow its image before the optional ones.
fn classify(op: Op) -> (ImageOpKind, usize) {
    use Op::*;
    match op {
        ImageGather | ImageDrefGather => (ImageOpKind::Gather { component: 0 }, 2),
        ImageFetch => (ImageOpKind::Fetch, 1),
        ImageRead => (ImageOpKind::Read, 1),
        ImageWrite => (ImageOpKind::Write, 2),
        ImageQuerySizeLod => (ImageOpKind::QuerySize, 1),
        ImageQuerySize => (ImageOpKind::QuerySize, 0),
        ImageQueryLod => (ImageOpKind::QueryLod, 1),
        ImageQueryLevels => (ImageOpKind::QueryLevels, 0),
        ImageQuerySamples => (ImageOpKind::QuerySamples, 0),
        _ => (ImageOpKind::Sample(Lod::Implicit), 1 + usize::from(compares(op))),
    }
}

fn compares(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        ImageSampleDrefImplicitLod
            | ImageSampleDrefExplicitLod
            | ImageSampleProjDrefImplicitLod
            | ImageSampleProjDrefExplicitLod
            | ImageDrefGather
    )
}

fn projects(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        ImageSampleProjImplicitLod
            | ImageSampleProjExplicitLod
            | ImageSampleProjDrefImplicitLod
            | ImageSampleProjDrefExplicitLod
    )
}

impl Translator<'_> {
    pub(super) fn image_instruction(&mut self, inst: Inst) -> Result<()> {
        let plain = without_residency(inst.op);
        let inst = Inst { op: plain.unwrap_or(inst.op), ..inst };
        let (b, (kind, fixed_operands)) = (self.b, classify(inst.op));
        let handle = self.span(inst.arg(0))?;
        let mut request = self.request(handle, kind)?;
        if !request.op.is_shape_query() {
            request.coordinates = self.image_words(inst.arg(1))?;
        }
        match inst.op {
            Op::ImageQuerySizeLod => (request.op.level, request.lod) = (true, self.image_words(inst.arg(1))?),
            Op::ImageGather => {
                request.op.kind = ImageOpKind::Gather { component: self.constant(inst.arg(2))?.min(3) as u8 }
            }
            Op::ImageWrite => {
                request.data = self.texel_words(inst.arg(2), request.op.class)?;
                request.op.long_texel = request.data.len() > 4;
            }
            op if compares(op) => {
                (request.op.compare, request.reference) = (true, self.image_words(inst.arg(2))?)
            }
            _ => {}
        }
        self.optional_operands(&mut request, inst.args_from(1 + fixed_operands))?;
        if projects(inst.op) {
            let Some(&divisor) = request.coordinates.get(request.op.dim.axes()) else {
                return invalid("its coordinate has no component to divide by");
            };
            request
                .coordinates
                .iter_mut()
                .chain(&mut request.reference)
                .for_each(|x| *x = b.fdiv(*x, divisor));
        }
        if request.is_attachment && kind == ImageOpKind::Read {
            self.read_at_fragment(&mut request)?;
        }
        let is_long = request.op.class == TexelClass::Integer64 && !request.op.is_shape_query();
        if plain.is_some() {
            return self.sparse_instruction(inst, request);
        }
        let words = self.emit_image(request)?;
        if kind == ImageOpKind::Write {
            return Ok(());
        }
        let results = words.chunks(1 + usize::from(is_long)).map(Num::from_words);
        self.define_widened(inst, Unsigned, &results.take(self.ty(inst.ty)?.count as usize).collect::<Nums>())
    }

    /// The residency code and the texel come from two operations, so that one which nobody uses costs nothing.
    fn sparse_instruction(&mut self, inst: Inst, request: Request) -> Result<()> {
        let ty = self.type_id(inst.ty)?;
        let [code_type, texel_type] =
            [self.types.part(ty, 0)?, self.types.part(ty, 1)?].map(|part| self.types[part.0]);
        let op = ImageOp { residency: true, class: TexelClass::Unsigned, ..request.op };
        let (b, code) = (self.b, self.emit_image(Request { op, ..request.clone() })?);
        let code = b.select(b.equal(Num::from_words(&code), b.word(0)), b.word(0), b.word(1));
        let component_words = 1 + usize::from(request.op.class == TexelClass::Integer64);
        let words = self.emit_image(request)?;
        let texel = words.chunks(component_words).take(texel_type.count as usize);
        let texel = texel.map(|words| b.narrow(texel_type.scalar, Unsigned, Num::from_words(words)));
        self.define(inst, [b.narrow(code_type.scalar, Unsigned, code)].into_iter().chain(texel))
    }

    pub(super) fn texels_resident(&mut self, inst: Inst) -> Result<()> {
        let (b, code) = (self.b, self.scalar(inst.arg(0))?);
        self.define(inst, [b.equal(code, b.int(code, 0))])
    }

    /// Returns the old value.
    pub(super) fn image_atomic(&mut self, texel: Inst, op: AtomicOp, operands: &[Num]) -> Result<Num> {
        // An untyped pointer's first operand is the image's type.
        let first = usize::from(texel.op == Op::UntypedImageTexelPointerEXT);
        let [image, coordinates, sample] = [0, 1, 2].map(|index| texel.arg(first + index));
        let image = if first == 0 { self.pointer(image)? } else { self.pointer_to(image, texel.arg(0))? };
        let handle = self.load(image)?;
        let mut request = self.request(handle, ImageOpKind::Atomic(op))?;
        request.coordinates = self.image_words(coordinates)?;
        if request.op.multisampled {
            request.sample = self.image_words(sample)?;
        }
        request.data = operands.into();
        Ok(Num::from_words(&self.emit_image(request)?))
    }

    fn request(&self, handle: Span, kind: ImageOpKind) -> Result<Request> {
        let ty = &self.types[handle.ty];
        let (Shape::Image(image) | Shape::SampledImage(image)) = ty.shape else {
            return invalid("it needs an image");
        };
        let dim = match image.dim {
            spirv::Dim::Dim1D => Dim::D1,
            spirv::Dim::Dim2D | spirv::Dim::DimSubpassData => Dim::D2,
            spirv::Dim::Dim3D => Dim::D3,
            spirv::Dim::DimCube => Dim::Cube,
            spirv::Dim::DimBuffer => Dim::Buffer,
            other => return unsupported(format!("images of dimensionality {other:?}")),
        };
        let class = match ty.scalar {
            Scalar::Int { bits: 64, .. } => TexelClass::Integer64,
            Scalar::Int { signed: true, .. } => TexelClass::Signed,
            Scalar::Int { signed: false, .. } => TexelClass::Unsigned,
            _ => TexelClass::Float,
        };
        let op = ImageOp {
            arrayed: image.arrayed,
            multisampled: image.multisampled,
            ..ImageOp::new(kind, dim, class)
        };
        let words = self.words_of(handle);
        Ok(Request {
            op,
            is_attachment: image.dim == spirv::Dim::DimSubpassData,
            image: self.descriptor(words, false)?,
            sampler: op.uses_sampler().then(|| self.descriptor(&words[2..], true)).transpose()?,
            coordinates: Nums::new(),
            reference: Nums::new(),
            lod: Nums::new(),
            offsets: Nums::new(),
            sample: Nums::new(),
            min_lod: Nums::new(),
            data: Nums::new(),
        })
    }

    /// The binding and array element that the first two words of a handle name.
    fn descriptor(&self, words: &[ir::Value], is_sampler: bool) -> Result<(Binding, Num)> {
        let &[resource, element, ..] = words else { return invalid("it needs a sampled image") };
        let variable = || self.resources.get(self.b.known(Num::Word(resource))? as usize);
        let binding = match self.mappings {
            Some(mappings) => self.heap_of(mappings, Num::Word(resource), is_sampler),
            None => variable().map(|resource| resource.binding),
        };
        match binding {
            Some(binding) => Ok((binding, Num::Word(element))),
            None => unsupported("an image or sampler whose variable is only known at run time"),
        }
    }

    /// A scalar or vector as 32-bit floats or integers.
    fn image_words(&self, id: Id) -> Result<Nums> {
        let is_float = self.stored(id)?.0.is_float();
        Ok(self
            .widened(id, Signed)?
            .into_iter()
            .map(|x| if is_float { self.b.to_float(x) } else { x.low() })
            .collect())
    }

    fn texel_words(&self, id: Id, class: TexelClass) -> Result<Nums> {
        let (b, components) =
            (self.b, self.widened(id, if class == TexelClass::Signed { Signed } else { Unsigned })?);
        let mut words = match class {
            TexelClass::Integer64 => b.pack(64, &components[..components.len().min(4)]),
            TexelClass::Float => components.into_iter().map(|x| b.canonical(x)).collect(),
            _ => components,
        };
        words.resize(if class == TexelClass::Integer64 && words.len() > 4 { 8 } else { 4 }, b.word(0));
        Ok(words)
    }

    fn optional_operands(&mut self, request: &mut Request, args: &[u32]) -> Result<()> {
        let Some((&mask, ids)) = args.split_first() else { return Ok(()) };
        let mut ids = ids.iter().copied();
        let mut next = || ids.next().unwrap_or(0);
        let (axes, op) = (request.op.dim.axes(), &mut request.op);
        let samples = matches!(op.kind, ImageOpKind::Sample(_));
        for operand in ImageOperands::from_bits_retain(mask).iter() {
            match operand {
                ImageOperands::BIAS if samples => {
                    (op.kind, request.lod) = (ImageOpKind::Sample(Lod::Bias), self.image_words(next())?)
                }
                ImageOperands::LOD if samples => {
                    (op.kind, request.lod) = (ImageOpKind::Sample(Lod::Explicit), self.image_words(next())?)
                }
                ImageOperands::LOD if !op.uses_sampler() => {
                    (op.level, request.lod) = (true, self.image_words(next())?)
                }
                ImageOperands::GRAD if samples => {
                    op.kind = ImageOpKind::Sample(Lod::Gradient);
                    for gradient in [next(), next()] {
                        request.lod.extend(self.image_words(gradient)?.into_iter().take(axes));
                    }
                }
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => {
                    (op.offsets, request.offsets) = (Offsets::One, self.image_words(next())?);
                    request.offsets.truncate(axes);
                }
                ImageOperands::CONST_OFFSETS | ImageOperands::OFFSETS => {
                    let offsets = self.span(next())?;
                    let scalar = self.types[offsets.ty].scalar;
                    op.offsets = Offsets::Four;
                    request.offsets = self
                        .split(offsets)
                        .into_iter()
                        .map(|x| self.b.widen(scalar, Signed, x).low())
                        .collect();
                }
                ImageOperands::SAMPLE => request.sample = self.image_words(next())?,
                ImageOperands::MIN_LOD => (op.min_lod, request.min_lod) = (true, self.image_words(next())?),
                ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE => _ = next(),
                ImageOperands::SIGN_EXTEND if op.class == TexelClass::Unsigned => {
                    op.class = TexelClass::Signed
                }
                ImageOperands::ZERO_EXTEND if op.class == TexelClass::Signed => {
                    op.class = TexelClass::Unsigned
                }
                ImageOperands::SIGN_EXTEND
                | ImageOperands::ZERO_EXTEND
                | ImageOperands::NON_PRIVATE_TEXEL
                | ImageOperands::VOLATILE_TEXEL
                | ImageOperands::NONTEMPORAL => {}
                _ => return unsupported(format!("{operand:?} here")),
            }
        }
        Ok(())
    }

    /// An input attachment's coordinates are relative to the fragment, in the fragment's layer.
    fn read_at_fragment(&mut self, request: &mut Request) -> Result<()> {
        let b = self.b;
        // An image that is rendered with more samples than its one has that one in the place of each.
        if let [sample] = request.sample[..] {
            let op = ImageOp { kind: ImageOpKind::QuerySamples, ..request.op };
            let query = Request { op, coordinates: Nums::new(), sample: Nums::new(), ..request.clone() };
            let is_single = b.equal(Num::from_words(&self.emit_image(query)?), b.word(1));
            request.sample[0] = b.select(is_single, b.word(0), sample);
        }
        request.coordinates.truncate(2);
        for (coordinate, axis) in request.coordinates.iter_mut().zip(0..) {
            *coordinate =
                b.add(b.float_to_int(Signed, 32, b.system(SystemValue::FragCoord(axis))), *coordinate);
        }
        request.coordinates.push(b.system(SystemValue::AttachmentLayer));
        request.op = ImageOp { kind: ImageOpKind::Fetch, arrayed: true, ..request.op };
        self.declarations.reads_input_attachments = true;
        Ok(())
    }

    fn emit_image(&self, request: Request) -> Result<Values> {
        let Request {
            op,
            image,
            sampler,
            mut coordinates,
            reference,
            lod,
            offsets,
            sample,
            min_lod,
            data,
            ..
        } = request;
        coordinates.truncate(op.coordinate_count());
        let elements = [image.1, sampler.map_or_else(|| self.b.word(0), |sampler| sampler.1)];
        let parts: [&[Num]; 8] =
            [&elements, &coordinates, &reference, &lod, &offsets, &sample, &min_lod, &data];
        let words = self.b.emit(
            ir::Op::Image { op, image: image.0, sampler: sampler.map(|sampler| sampler.0) },
            &parts.concat(),
        );
        self.b.check().map(|()| words)
    }
}
