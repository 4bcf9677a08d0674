//! Random instructions on random images, with operands of any bits: every back end and width gives
//! the same result, and no memory outside the image is read or written.

use fastrand::Rng;
use jit::{Backend, Builder, Code, Int, Type};
use texel::{Aspect, Format, Image, ImageDescription, ImageLayout};

use super::*;

const LANES: usize = 32;
const GUARD_BYTES: usize = 4096;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn random_format(rng: &mut Rng) -> Format {
    let common = [
        Format::R8G8B8A8_UNORM,
        Format::B8G8R8A8_SRGB,
        Format::R16G16B16A16_SFLOAT,
        Format::R32G32B32A32_SFLOAT,
        Format::D16_UNORM,
    ];
    let formats = if rng.bool() { &common } else { Format::ALL };
    let format = pick(rng, formats);
    if format.capabilities().sampled { format } else { Format::R32_UINT }
}

fn random_op(rng: &mut Rng, format: Format) -> ImageOp {
    use ImageOpKind::*;
    let lod = pick(rng, &[Lod::Implicit, Lod::Bias, Lod::Explicit, Lod::Gradient]);
    let gather = Gather { component: rng.u8(..4) };
    let atomic = Atomic(pick(rng, &[AtomicOp::Add, AtomicOp::CompareExchange, AtomicOp::FloatMax]));
    let kind =
        pick(rng, &[Sample(lod), Sample(lod), Sample(lod), gather, Fetch, Read, Write, atomic, QueryLod]);
    let mut op =
        ImageOp::new(kind, pick(rng, &[Dim::D1, Dim::D2, Dim::D2, Dim::D3, Dim::Cube]), TexelClass::Float);
    if format.needs_ycbcr_conversion() || (kind == gather && op.dim != Dim::Cube) {
        op.dim = Dim::D2;
    }
    op.arrayed = op.dim != Dim::D3 && rng.bool();
    op.compare = format.has_depth() && op.uses_sampler() && kind != QueryLod && rng.bool();
    op.level = kind == Fetch;
    op.min_lod = kind == Sample(lod) && rng.bool();
    if op.dim != Dim::Cube && (kind == gather || kind == Sample(lod)) {
        op.offsets = pick(
            rng,
            &[Offsets::None, if kind == gather { Offsets::Four } else { Offsets::None }, Offsets::One],
        );
    }
    op
}

fn random_image(rng: &mut Rng, format: Format, op: ImageOp) -> ImageDescription {
    let [width, height, depth] = [(); 3].map(|()| pick(rng, &[1u32, 2, 6, 42, 42]));
    let layers = if op.arrayed { 2 } else { 1 };
    let (extent, layers) = match op.dim {
        Dim::D1 | Dim::Buffer => ([width, 1, 1], layers),
        Dim::D2 => ([width, height, 1], layers),
        Dim::D3 => ([width, height, depth], 1),
        Dim::Cube => ([width, width, 1], 6 * layers),
    };
    let levels = if format.needs_ycbcr_conversion() || rng.bool() { 1 } else { width.ilog2() + 1 };
    ImageDescription {
        format,
        extent,
        levels,
        layers,
        samples: 1,
        tiling: texel::Tiling::Optimal,
        disjoint: false,
    }
}

fn random_sampler(rng: &mut Rng) -> SamplerDescriptor {
    let [mag_filter, min_filter, mipmap_filter] =
        [(); 3].map(|()| pick(rng, &[Filter::Nearest, Filter::Linear, Filter::Linear]));
    SamplerDescriptor::new(&SamplerDescription {
        mag_filter,
        min_filter,
        mipmap_filter,
        address: [(); 3].map(|()| AddressMode::from_vk(rng.i32(0..5)).unwrap()),
        max_lod: pick(rng, &[0.0, 1000.0, 1000.0]),
        max_anisotropy: pick(rng, &[None, None, Some(3.0)]),
        compare: CompareOp::from_vk(rng.i32(0..8)),
        border: [1f32.to_bits(); 4],
        reduction: Reduction::from_vk(rng.i32(0..8)).unwrap_or_default(),
        non_seamless_cube: rng.u8(..4) == 0,
        ..SamplerDescription::default()
    })
}

/// Smooth runs, which take the fast paths, with some lanes of any bits.
fn random_operand(rng: &mut Rng, op: ImageOp) -> [u32; LANES] {
    let (start, step, wild) = (rng.u32(..3), rng.u32(..2), rng.u8(..3) == 0);
    let (origin, slope) = (rng.f32(), pick(rng, &[0.0, 0.002, 0.03]));
    std::array::from_fn(|lane| match rng.u8(..16) {
        0 if wild => rng.u32(..),
        1 if wild => pick(rng, &[f32::NAN, f32::INFINITY, -3e38, -1e-30]).to_bits(),
        _ if op.uses_sampler() => (origin + slope * lane as f32).to_bits(),
        _ => start + step * lane as u32,
    })
}

/// Coordinates that follow the grid.
fn one_texel_apart(rng: &mut Rng, op: ImageOp, grid: Grid, axis: usize, size: u32) -> [u32; LANES] {
    let (start, fraction) = (rng.i32(-1..size as i32), pick(rng, &[0.5, 0.75]));
    std::array::from_fn(|lane| {
        let texel = start + grid.place(lane)[axis];
        if op.uses_sampler() { ((texel as f32 + fraction) / size as f32).to_bits() } else { texel as u32 }
    })
}

struct Case {
    op: ImageOp,
    layout: ImageLayout,
    view: ViewDescription,
    sampler: SamplerDescriptor,
    texels: Vec<u8>,
    operands: Vec<[u32; LANES]>,
    active: u32,
    grid: Grid,
    /// The descriptors are a heap's.
    compact: bool,
}

impl Case {
    fn new(rng: &mut Rng) -> Case {
        let format = random_format(rng);
        let op = random_op(rng, format);
        let layout = ImageLayout::new(random_image(rng, format, op)).unwrap();
        let conversion = YcbcrConversion {
            model: YcbcrModel::Bt709,
            chroma_filter: pick(rng, &[Filter::Nearest, Filter::Linear]),
            ..YcbcrConversion::default()
        };
        let view = ViewDescription {
            format,
            aspect: if format.has_depth() { Aspect::Depth } else { Aspect::Color },
            levels: 0..layout.description().levels,
            slices: 0..u32::MAX,
            swizzle: [Swizzle::Identity; 4],
            min_lod: pick(rng, &[0.0, 0.0, 1.5]),
            ycbcr: format.needs_ycbcr_conversion().then_some(conversion),
        };
        let mut texels = vec![0; layout.size(0) as usize];
        rng.fill(&mut texels);
        let mut operands: Vec<_> = (0..op.operand_count()).map(|_| random_operand(rng, op)).collect();
        if op.offsets != Offsets::None && rng.bool() {
            let end = operands.len() - usize::from(op.min_lod);
            operands[end - op.split(&vec![(); op.operand_count()]).offsets.len()..end].fill([1; LANES]);
        }
        let grid = pick(rng, &[Grid::Row, Grid::Quads]);
        if op.dim == Dim::D2 && rng.bool() {
            for (axis, operand) in operands.iter_mut().enumerate().take(2) {
                *operand = one_texel_apart(rng, op, grid, axis, layout.description().extent[axis]);
            }
        }
        let active = if rng.bool() { u32::MAX } else { rng.u32(..) };
        Case {
            op,
            layout,
            view,
            sampler: random_sampler(rng),
            texels,
            operands,
            active,
            grid,
            compact: false,
        }
    }

    fn compile(
        &self,
        backend: Backend,
        width: usize,
        (image_key, sampler_key): (ImageKey, SamplerKey),
    ) -> Code {
        let b = Builder::new("case", &[Type::I64; 4], None);
        let [image, sampler, operands, results] = [0, 1, 2, 3].map(|index| b.argument(index).as_ptr());
        let bindings = Bindings {
            image: image.readonly(),
            image_key: Some(image_key),
            sampler: sampler.readonly(),
            sampler_key: Some(sampler_key),
            host: b.i64(0),
            grid: (backend != Backend::Interpreter || width > 1).then_some(self.grid),
            is_first: true,
        };
        b.for_range(0, LANES, 8 * width, |lane, _| {
            let load = |word| (operands.index(lane, 4) + 4 * LANES * word).load_wide(width);
            let operands: Vec<Int> = (0..self.operands.len()).map(load).collect();
            let mask = jit::Mask::from_bits(b.u32(self.active) >> lane, width);
            for (word, result) in emit(&b, self.op, &bindings, &operands, mask).into_iter().enumerate() {
                let filtered = self.op.uses_sampler();
                let result = if filtered { result.as_float().canonical_nan().as_int() } else { result };
                (results.index(lane, 4) + 4 * LANES * word).store(result & mask.as_int());
            }
        });
        Code::compile(backend, b.finish()).unwrap()
    }

    /// The results and the image afterwards, where the bytes around the image are `guard`.
    fn run(&self, backend: Backend, width: usize, guard: u8) -> (Vec<[u32; LANES]>, Vec<u8>) {
        let guard = [guard; GUARD_BYTES];
        let mut memory = [&guard[..], &self.texels, &guard].concat();
        let image = Image { layout: &self.layout, bindings: [memory[GUARD_BYTES..].as_mut_ptr(); 3] };
        let (descriptor, mut results) =
            (ImageDescriptor::new(image, &self.view), vec![[0; LANES]; self.op.result_count()]);
        let whole = || Ok::<_, ()>(&raw const descriptor as u64);
        let compact = (
            CompactImage::new(&descriptor, self.layout.description(), self.view.slices.start, whole).unwrap(),
            CompactSampler::new(&self.sampler),
        );
        let (image, sampler) = match self.compact {
            true => (bytemuck::bytes_of(&compact.0), bytemuck::bytes_of(&compact.1)),
            false => (bytemuck::bytes_of(&descriptor), bytemuck::bytes_of(&self.sampler)),
        };
        let keys = (bytemuck::pod_read_unaligned(&image[..4]), bytemuck::pod_read_unaligned(&sampler[..4]));
        let arguments = [
            image.as_ptr() as u64,
            sampler.as_ptr() as u64,
            self.operands.as_ptr() as u64,
            results.as_mut_ptr() as u64,
        ];
        // SAFETY: the descriptors, the image and both arrays are what the code was written for.
        unsafe { self.compile(backend, width, keys).call(&arguments) };
        assert!(
            memory.starts_with(&guard) && memory.ends_with(&guard),
            "{:?} wrote outside its image",
            self.op
        );
        (results, memory[GUARD_BYTES..][..self.texels.len()].to_vec())
    }
}

#[test]
fn results_depend_on_neither_width_nor_back_end_nor_other_memory() {
    for seed in 0..1500 {
        let case = Case::new(&mut Rng::with_seed(seed));
        assert_eq!(ImageOp::unpack(case.op.pack()), case.op);
        let same = case.run(Backend::Interpreter, 1, 0) == case.run(Backend::best(), 1 << (seed % 3), 0xa5);
        assert!(
            same,
            "seed {seed}: {:?} on {:?} with {:?}",
            case.op,
            case.layout.description(),
            case.sampler.key.state()
        );
    }
}

/// Code is specialised on every descriptor that a shader names, and those that it does not use may be garbage.
#[test]
fn any_bits_are_keys_that_code_can_be_made_for() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let mut op = random_op(rng, Format::D16_UNORM);
        op.class =
            pick(rng, &[TexelClass::Float, TexelClass::Float, TexelClass::Signed, TexelClass::Integer64]);
        if !op.uses_sampler() && rng.u8(..4) == 0 {
            op = ImageOp::new(op.kind, Dim::Buffer, op.class);
        }
        let case = Case { op, operands: vec![[0; LANES]; op.operand_count()], ..Case::new(rng) };
        case.compile(Backend::Interpreter, 1, (ImageKey(rng.u32(..)), SamplerKey(rng.u32(..))));
    }
}

#[test]
fn compact_descriptors_give_the_results_of_whole_ones() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let mut case = Case::new(rng);
        let mut image = *case.layout.description();
        if image.levels > 1 {
            // Rows of every kind of pitch, levels past the eighth, and a view that starts inside the image.
            if matches!(case.op.dim, Dim::D1 | Dim::D2) {
                image.extent[0] = pick(rng, &[33, 128, 1000, 2048]);
                image.levels = image.extent[0].ilog2() + 1;
            }
            let first_layer = u32::from(case.op.dim != Dim::D3) * rng.u32(..3);
            image.layers += first_layer;
            image.tiling =
                pick(rng, &[texel::Tiling::Optimal, texel::Tiling::Optimal, texel::Tiling::Linear]);
            (case.view.levels, case.view.slices) = (rng.u32(..2)..image.levels, first_layer..u32::MAX);
            case.layout = ImageLayout::new(image).unwrap();
            case.texels.resize(case.layout.size(0) as usize, 0);
            rng.fill(&mut case.texels);
            if matches!(case.op.kind, ImageOpKind::Sample(Lod::Explicit | Lod::Bias)) {
                let lod = case.op.coordinate_count() + usize::from(case.op.compare);
                case.operands[lod] = std::array::from_fn(|lane| (lane as f32 * 0.4).to_bits());
            }
        }
        let whole = case.run(Backend::best(), 2, 0);
        case.compact = true;
        assert!(case.run(Backend::best(), 2, 0) == whole, "seed {seed}: {:?} on {image:?}", case.op);
    }
}

#[test]
fn the_longest_texel_buffer_has_all_its_bytes() {
    let base = std::ptr::without_provenance_mut(4096);
    let descriptor = crate::ImageDescriptor::texel_buffer(base, 1 << 32, texel::Format::R64G64B64A64_UINT);
    assert_eq!(descriptor.bytes(), Some(4096..4096 + (1 << 32)));
}
