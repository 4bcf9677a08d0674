//! Image instructions that take integer coordinates, and queries of an image's shape.

use jit::{Int, Mask, Ptr, Scalar, Type};

use super::grid::first_lane;
use super::operation::Operands;
use super::paged::Paged;
use super::view::{Level, View, image_field};
use super::{AtomicOp, Dim, Grid, ImageOp, ImageOpKind, TexelClass, Words, blocks, convert, memory};

/// Needs no key: every field of a null descriptor is zero, as its answers must be.
pub(super) fn query<'a>(op: ImageOp, descriptor: Ptr<'a>, level: Option<Int<'a>>) -> Vec<Int<'a>> {
    let field = |offset: usize| -> Int<'a> { (descriptor + offset).load_splat() };
    let extent = |axis: usize| field(image_field!(extent) + 4 * axis);
    let minified = |axis| match level.filter(|level| level.constant() != Some(0)) {
        Some(level) => (extent(axis) >> level).max(1).min(extent(axis)),
        None => extent(axis),
    };
    match op.kind {
        ImageOpKind::QueryLevels => vec![field(image_field!(levels))],
        ImageOpKind::QuerySamples => vec![field(image_field!(samples))],
        _ => {
            let layers = || if op.dim == Dim::Cube { cubes(extent(2)) } else { extent(2) };
            (0..op.size_count() - usize::from(op.arrayed))
                .map(minified)
                .chain(op.arrayed.then(layers))
                .collect()
        }
    }
}

/// Divides a number of faces, below 65536, by six.
pub(super) fn cubes(faces: Int) -> Int {
    (faces * 43691) >> 18
}

/// Where each lane's texel is.
struct Location<'a> {
    level: Level<'a>,
    /// The texel's x, y and slice.
    position: [Int<'a>; 3],
    sample: Option<Int<'a>>,
    /// The x coordinate, and whether it is in range.
    x: (Int<'a>, Mask<'a>),
    /// The offset of the texel's row, and whether that row exists.
    row: (Int<'a>, Mask<'a>),
}

impl<'a> Location<'a> {
    fn new(op: ImageOp, view: &View<'a>, operands: &Operands<'_, Int<'a>>) -> Self {
        let b = view.builder();
        let mut exists = b.mask(true);
        let level = operands.level.map_or(view.first_level(), |index| {
            exists &= index.ule(view.last_level());
            view.level(index & exists.as_int())
        });
        if let Some(min_lod) = view.min_lod().filter(|_| op.kind == ImageOpKind::Fetch) {
            exists &= operands.level.unwrap_or(b.int(0)).ge(min_lod.to_int());
        }
        let coordinate = |index: usize, axis: usize| {
            let value =
                operands.coordinates[index] + operands.offsets.get(index).copied().unwrap_or(b.int(0));
            (value, value.ule(level.size[axis] - 1))
        };
        let (x, mut row) = (coordinate(0, 0), level.offset);
        let mut position = [x.0, b.int(0), b.int(0)];
        for index in 1..operands.coordinates.len() {
            let axis = if index < view.axes() { index } else { 2 };
            let (value, in_range) = coordinate(index, axis);
            row += view.distance(&level, axis, value);
            exists &= in_range;
            position[axis] = value;
        }
        if let Some(sample) = operands.sample {
            row += sample * view.field::<jit::kind::I32>(image_field!(sample_pitch));
            exists &= sample.ult(view.field::<jit::kind::I32>(image_field!(samples)));
        }
        Location { level, position, sample: operands.sample, x, row: (row, exists) }
    }

    fn valid(&self) -> Mask<'a> {
        self.x.1 & self.row.1
    }

    fn offsets(&self, view: &View<'a>) -> Int<'a> {
        self.row.0 + view.distance(&self.level, 0, self.x.0)
    }

    /// Lanes that are out of range get the level's first texel.
    fn paged(&self, view: &View<'a>, width: usize) -> Paged<'a> {
        let within = |value: Int<'a>| value & self.valid().as_int();
        Paged::new(view, &self.level, self.position.map(within), self.sample.map(within), width)
    }

    /// The address of each lane's texel, and the lanes of the mask that have one.
    fn addresses(&self, view: &View<'a>, mask: Mask<'a>) -> (memory::Addresses<'a>, Mask<'a>) {
        if !view.state.paged {
            return (memory::at_offsets(view.base(), self.offsets(view), mask.width()), mask & self.valid());
        }
        let paged = self.paged(view, mask.width());
        (paged.addresses(), mask & self.valid() & paged.is_bound())
    }

    /// Whether each part covers the grid. The two axes are tested apart, so that the taps of a filter
    /// kernel share their tests.
    fn is_contiguous(&self, grid: Grid) -> Scalar<'a> {
        let b = self.x.0.builder();
        let across = self.x.0.eq(first_lane(self.x.0) + grid.places(b, 0, 1)) & self.x.1;
        let below = first_lane(self.level.pitch[0]) & -grid.places(b, 1, 1);
        across.all() & (self.row.0.eq(first_lane(self.row.0) + below) & self.row.1).all()
    }

    /// Of each part. Found before any branch, so that the taps share this work too.
    fn first_texels(&self, view: &View<'a>, width: usize) -> Vec<Ptr<'a>> {
        let first_texel = |part| {
            let [x, row] = [self.x.0, self.row.0].map(|value| value.part(part).extract(0));
            (view.base() + row).index(x, view.texel_bytes())
        };
        (0..width).map(first_texel).collect()
    }
}

pub(super) fn emit<'a>(
    op: ImageOp,
    view: &View<'a>,
    operands: &Operands<'_, Int<'a>>,
    mask: Mask<'a>,
    grid: Grid,
) -> Vec<Int<'a>> {
    // Y′CbCr formats can only be sampled, and compressed ones only read.
    if view.layout.block != [1, 1] || view.layout.bytes == 0 || (view.is_compressed() && op.writes_memory()) {
        return vec![view.builder().int(0); op.result_count()];
    }
    let location = Location::new(op, view, operands);
    match op.kind {
        ImageOpKind::Write => {
            write(view, &location, operands.data, mask);
            Vec::new()
        }
        ImageOpKind::Atomic(atomic) => apply_atomic(atomic, op.class, view, &location, operands.data, mask),
        _ => {
            let words = match (op.dim, view.texel_bytes()) {
                _ if view.is_compressed() => read_blocks(view, &location, mask),
                _ if view.state.paged => {
                    let words = location.paged(view, mask.width()).read(view);
                    words.into_iter().map(|word| word & location.valid().as_int()).collect()
                }
                (_, 17..) => read_scattered(view, &location),
                (Dim::Buffer | Dim::D1, _) => read_rows(view, &location, Grid::Row),
                (_, bytes) if grid == Grid::Row || matches!(bytes, 4 | 8 | 16) => {
                    read_rows(view, &location, grid)
                }
                _ => read_scattered(view, &location),
            };
            if op.residency {
                words.to_vec()
            } else if op.class == TexelClass::Integer64 {
                view.widen(&words)
            } else if view.has_64_bit_channels() {
                // A result of 32 bits is each channel's low word.
                view.widen(&words).into_iter().step_by(2).collect()
            } else {
                view.swizzle(view.decode(&words)).to_vec()
            }
        }
    }
}

fn read_blocks<'a>(view: &View<'a>, location: &Location<'a>, mask: Mask<'a>) -> Words<'a> {
    let valid = location.valid().as_int();
    let texels = blocks::read(view, &location.level, &[location.position.map(|axis| axis & valid)], mask);
    texels[0].iter().map(|&word| word & valid).collect()
}

fn read_scattered<'a>(view: &View<'a>, location: &Location<'a>) -> Words<'a> {
    let valid = location.valid().as_int();
    let words = memory::gather_texels(view.base(), location.offsets(view) & valid, view.texel_bytes());
    words.into_iter().map(|word| word & valid).collect()
}

fn read_rows<'a>(view: &View<'a>, location: &Location<'a>, grid: Grid) -> Words<'a> {
    let (b, width, bytes) = (view.builder(), location.valid().width(), view.texel_bytes());
    let pad =
        |words: &[Int<'a>]| -> [Int<'a>; 4] { std::array::from_fn(|word| words[word.min(words.len() - 1)]) };
    let starts = location.first_texels(view, width);
    let contiguous = || {
        let load = |(part, &start): (usize, &Ptr<'a>)| match grid {
            Grid::Row => pad(&memory::load_texels(start, bytes)),
            Grid::Quads => pad(&memory::load_quads(
                [start, start + location.level.pitch[0].part(part).extract(0)],
                bytes,
            )),
        };
        let parts: Vec<_> = starts.iter().enumerate().map(load).collect();
        std::array::from_fn(|word| Int::from_fn(width, |part| parts[part][word]))
    };
    Words::from(
        b.if_likely_else(location.is_contiguous(grid), contiguous, || pad(&read_scattered(view, location))),
    )
}

fn write<'a>(view: &View<'a>, location: &Location<'a>, texel: &[Int<'a>], mask: Mask<'a>) {
    let (b, bytes) = (view.builder(), view.texel_bytes());
    let mut words = convert::encode_layout(b, &view.layout, [texel[0], texel[1], texel[2], texel[3]]);
    words.iter_mut().zip(texel).skip(4).for_each(|(word, &given)| *word = given);
    let scatter = || {
        let (addresses, mask) = location.addresses(view, mask);
        memory::scatter_to(&addresses, &words, mask, bytes);
    };
    if view.state.paged {
        return scatter();
    }
    b.begin_if(location.is_contiguous(Grid::Row) & mask.all());
    for (part, start) in location.first_texels(view, mask.width()).into_iter().enumerate() {
        let words: Words = words.iter().map(|word| word.part(part)).collect();
        memory::store_texels(start, &words, bytes);
    }
    b.begin_else();
    scatter();
    b.end_if();
}

fn apply_atomic<'a>(
    op: AtomicOp,
    class: TexelClass,
    view: &View<'a>,
    location: &Location<'a>,
    values: &[Int<'a>],
    mask: Mask<'a>,
) -> Vec<Int<'a>> {
    let (b, width) = (view.builder(), mask.width());
    let (ty, words) = if class == TexelClass::Integer64 { (Type::I64, 2) } else { (Type::I32, 1) };
    if view.texel_bytes() != 4 * words {
        return vec![b.int(0); words];
    }
    let spill = |value: Int<'a>| value.broadcast(width).to_stack();
    let (address, mask) = location.addresses(view, mask);
    let values: Vec<_> = values.iter().copied().map(spill).collect();
    let results: Vec<_> = (0..words).map(|_| spill(b.int(0))).collect();
    b.for_each_bit(mask.bits(), |lane| {
        let load = |slot: Ptr<'a>| slot.index(lane, 4).load_i32();
        let join = |value: &[Ptr<'a>]| match *value {
            [low, high] => load(low).zero_extend() | load(high).zero_extend() << 32,
            _ => load(value[0]),
        };
        let operands: Vec<_> = values.chunks(words).map(join).collect();
        let old = super::atomic(op, address(lane), &operands, ty);
        for (word, result) in results.iter().enumerate() {
            result.index(lane, 4).store_i32((old >> (32 * word)).truncate());
        }
    });
    results.iter().map(|result| result.load_wide(width)).collect()
}
