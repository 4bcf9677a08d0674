//! Loads the texels that a sample touches in one level.

use jit::{Int, LANES, Mask, Ptr, Scalar};
use smallvec::SmallVec;
use texel::Numeric;

use super::view::{Level, Sampler, View};
use super::wrap::{Axis, Tap};
use super::{AddressMode, Words, blocks, convert, cube, memory};

/// Two horizontal neighbours for each lane.
///
/// Texels of four bytes stay side by side as they were loaded, for lanes `0 1 | 4 5` and then
/// `2 3 | 6 7`. Any others are the words of the left texel and then those of the right one.
#[derive(Clone)]
pub(super) struct Pair<'a> {
    bytes: usize,
    pub vectors: SmallVec<[Int<'a>; 4]>,
}

impl<'a> Pair<'a> {
    fn gather(base: Ptr<'a>, offsets: Int<'a>, bytes: usize) -> Self {
        let vectors = match bytes {
            1 | 2 => {
                let both: Int = base.gather(offsets);
                SmallVec::from_slice(&[both, both >> (8 * bytes)])
            }
            4 => base.gather_pairs(offsets).into_iter().map(|pairs| pairs.as_int()).collect(),
            8 => SmallVec::from(base.gather_words::<4>(offsets)),
            _ => [base, base + bytes]
                .into_iter()
                .flat_map(|base| memory::gather_texels(base, offsets, bytes))
                .collect(),
        };
        Pair { bytes, vectors }
    }

    fn new(left: &Words<'a>, right: &Words<'a>, bytes: usize) -> Self {
        let vectors = match bytes {
            4 => SmallVec::from_slice(&[left[0].zip_low(right[0]), left[0].zip_high(right[0])]),
            _ => left.iter().chain(right).copied().collect(),
        };
        Pair { bytes, vectors }
    }

    /// Sixteen consecutive texels, as the pairs of one part.
    pub fn load(address: Ptr<'a>, bytes: usize) -> Self {
        if bytes != 4 {
            let offsets = address.builder().ints(std::array::from_fn(|lane| (2 * lane * bytes) as i32));
            return Pair::gather(address, offsets, bytes);
        }
        Pair {
            bytes,
            vectors: [0, 16]
                .into_iter()
                .map(|start| (address + start).load_halves(address + (start + 32)))
                .collect(),
        }
    }

    pub fn texels(&self) -> [Words<'a>; 2] {
        [0, 1].map(|side| match self.bytes {
            4 => Words::from_slice(&[
                self.vectors[0].shuffle_with(self.vectors[1], [side, side + 2, side, side + 2])
            ]),
            _ => Words::from_slice(
                self.vectors.chunks(self.vectors.len() / 2).nth(side.into()).unwrap_or_default(),
            ),
        })
    }
}

/// One pair for a 1D image, two for a 2D image and four for a 3D one.
pub(super) type Rows<'a> = SmallVec<[Pair<'a>; 2]>;

/// Where a sample falls in one level.
pub(super) struct Footprint<'a, 'v> {
    pub view: &'v View<'a>,
    pub sampler: &'v Sampler<'a>,
    pub level: Level<'a>,
    pub axes: SmallVec<[Axis<'a>; 3]>,
    /// The array layer or cube face.
    pub slice: Option<Int<'a>>,
    /// The face, if texels beyond its edges come from its neighbours.
    pub seamless_face: Option<Int<'a>>,
    /// The lanes whose results matter, at the full width.
    pub mask: Mask<'a>,
    pub approach: Option<Approach<'a>>,
}

/// The position along each axis, the offset of the first texel, and whether no lane has to wrap.
pub(super) type Approach<'a> = ([Int<'a>; 3], (Int<'a>, Scalar<'a>));

impl<'a> Footprint<'a, '_> {
    fn slice_offset(&self) -> Int<'a> {
        self.slice
            .map_or(self.level.offset, |slice| self.level.offset + self.view.distance(&self.level, 2, slice))
    }

    fn has_border(&self) -> bool {
        self.axes.iter().any(|axis| axis.mode == AddressMode::ClampToBorder)
    }

    /// The offset of the texel with one tap along each axis, and whether it is border.
    fn locate(&self, taps: impl Iterator<Item = Tap<'a>>) -> (Int<'a>, Mask<'a>) {
        let start = (self.slice_offset(), self.view.builder().mask(false));
        taps.enumerate().fold(start, |(offset, border), (axis, tap)| {
            (offset + self.view.distance(&self.level, axis, tap.index), border | tap.border)
        })
    }

    fn border_words(&self) -> Words<'a> {
        let (view, mut border) = (self.view, self.sampler.border());
        if view.residency {
            return Words::from_slice(&[view.builder().int(0)]);
        }
        // ASTC's half floats hold more than its format can.
        if view.is_float() && view.state.format.info().numeric == Numeric::Unorm {
            border = border.map(|channel| channel.as_float().clamp(0.0, 1.0).as_int());
        }
        convert::encode_layout(view.builder(), &view.layout, border)
    }

    fn replace_border(&self, words: Words<'a>, border: Mask<'a>) -> Words<'a> {
        if !self.has_border() {
            return words;
        }
        words.into_iter().zip(self.border_words()).map(|(word, color)| border.select(color, word)).collect()
    }

    /// The texel at the tap that `choose` picks along each axis.
    pub fn texel(&self, choose: impl Fn(&Axis<'a>) -> Tap<'a>) -> Words<'a> {
        if !self.view.has_rows() {
            return self.decoded(&[self.position(self.axes.iter().map(choose))]).remove(0);
        }
        let (offsets, border) = self.locate(self.axes.iter().map(choose));
        self.replace_border(memory::gather_texels(self.view.base(), offsets, self.view.texel_bytes()), border)
    }

    /// The texels of a linear filter.
    pub fn rows(&self) -> Rows<'a> {
        if !self.view.has_rows() {
            let texels = self.decoded(&self.linear_positions());
            return texels
                .chunks(2)
                .map(|pair| Pair::new(&pair[0], &pair[1], self.view.texel_bytes()))
                .collect();
        }
        let places = self.places();
        let row = |index| {
            let (base, offsets) = places.row(index);
            Pair::gather(base, offsets, self.view.texel_bytes())
        };
        (0..1 << (self.axes.len() - 1)).map(row).collect()
    }

    /// The x, y and slice of the texel with one tap along each axis, and whether it is border.
    fn position(&self, taps: impl Iterator<Item = Tap<'a>>) -> ([Int<'a>; 3], Mask<'a>) {
        let b = self.view.builder();
        let (mut position, mut border) =
            ([b.int(0), b.int(0), self.slice.unwrap_or(b.int(0))], b.mask(false));
        for (coordinate, tap) in position.iter_mut().zip(taps) {
            (*coordinate, border) = (tap.index, border | tap.border);
        }
        (position, border)
    }

    /// The positions of the texels of a linear filter, row by row.
    fn linear_positions(&self) -> Vec<([Int<'a>; 3], Mask<'a>)> {
        let (Some(face), Some(slice)) = (self.seamless_face, self.slice) else {
            return self.corners(|taps| self.position(taps));
        };
        let positions =
            cube::seamless_positions(&self.level, face, [0, 1].map(|axis| self.axes[axis].first()));
        positions.map(|[x, y, other]| ([x, y, slice - face + other], face.builder().mask(false))).to_vec()
    }

    /// What `describe` makes of the taps of each texel of a linear filter, row by row.
    fn corners<T>(&self, describe: impl Fn(&mut dyn Iterator<Item = Tap<'a>>) -> T) -> Vec<T> {
        let taps: Vec<_> = self.axes.iter().map(Axis::linear).collect();
        let corner =
            |index: usize| describe(&mut taps.iter().enumerate().map(|(axis, taps)| taps[index >> axis & 1]));
        (0..1 << self.axes.len()).map(corner).collect()
    }

    /// Texels of a compressed or paged image, or the border.
    fn decoded(&self, places: &[([Int<'a>; 3], Mask<'a>)]) -> Vec<Words<'a>> {
        let (positions, borders): (Vec<_>, Vec<_>) = places.iter().copied().unzip();
        let texels = blocks::read(self.view, &self.level, &positions, self.mask);
        texels.into_iter().zip(borders).map(|(words, border)| self.replace_border(words, border)).collect()
    }

    /// The arithmetic that has to precede the loads of a linear filter.
    pub fn approach(&self) -> Approach<'a> {
        let (b, width) = (self.view.builder(), self.mask.width());
        let interior = self.axes.iter().fold(b.mask(true), |all, axis| all & axis.interior().1);
        let taps = self.axes.iter().map(|axis| Tap { index: axis.interior().0, border: b.mask(false) });
        let position = |axis: usize| self.axes.get(axis).map_or(b.int(0), Axis::position).broadcast(width);
        let first = self.locate(taps).0.broadcast(width);
        ([0, 1, 2].map(position), (first, self.mask.and_not(interior).none()))
    }

    /// Continues from an approach that was made earlier, in place of the coordinates.
    pub fn resume(&mut self, approach: Approach<'a>) {
        for (axis, position) in self.axes.iter_mut().zip(approach.0) {
            axis.known_position = Some(position);
        }
        self.approach = Some(approach);
    }

    /// Where the texels of a linear filter lie in pairs: in the image or, at its edges, in a copy.
    pub fn places(&self) -> Places<'a> {
        let b = self.view.builder();
        let (_, (first, inside)) = self.approach.unwrap_or_else(|| self.approach());
        self.prefetch_around(first);
        if self.axes.iter().all(|axis| axis.interior().1.constant() == Some(true)) {
            return self.in_image(first);
        }
        let fields = |places: Places<'a>| ((places.base, places.row_pitch), places.offsets);
        let (in_image, in_copy) = (|| fields(self.in_image(first)), || fields(self.in_copy()));
        // The faces of a cube's coarse levels are mostly edge.
        let ((base, row_pitch), offsets) = match self.seamless_face {
            Some(_) => b.if_else(inside, in_image, in_copy),
            None => b.if_likely_else(inside, in_image, in_copy),
        };
        Places { base, row_pitch, offsets, one_pitch: self.level.first }
    }

    /// A mipmap is read at about a texel to a pixel, so most steps meet lines of the cache that are new, in an order that
    /// the processor cannot foresee. Whichever way the picture is turned, the next steps need the rows above or below.
    fn prefetch_around(&self, first: Int<'a>) {
        /// For a pixel in each row of each quad.
        const ROWS: [i32; LANES] = [8, 0, 8, 0, 0, -8, 0, -8];
        if self.level.first || self.axes.len() != 2 || self.seamless_face.is_some() {
            return;
        }
        let ahead = first + self.level.pitch[0] * self.view.builder().ints(ROWS);
        for lane in (0..LANES * first.width()).filter(|lane| ROWS[lane % LANES] != 0) {
            (self.view.base() + ahead.extract(lane)).prefetch();
        }
    }

    /// An image has room for a texel after its last column and for a row after its last row.
    fn in_image(&self, first: Int<'a>) -> Places<'a> {
        let behind = self.axes.get(2).map_or(self.view.builder().int(0), |depth| {
            self.level.pitch[1] & depth.interior().0.lt(depth.size - 1).as_int()
        });
        Places {
            base: self.view.base(),
            row_pitch: self.view.row_pitch(),
            offsets: [first, first + self.level.pitch[0], behind.broadcast(first.width())],
            one_pitch: self.level.first,
        }
    }

    /// The offset of each texel, row by row, or [`BORDER`].
    fn wrapped_offsets(&self) -> Vec<Int<'a>> {
        if let Some(face) = self.seamless_face {
            let first = [0, 1].map(|axis| self.axes[axis].first());
            return cube::seamless_offsets(
                self.view.layout.bytes,
                &self.level,
                self.slice_offset(),
                face,
                first,
            )
            .to_vec();
        }
        self.corners(|taps| {
            let (offset, border) = self.locate(taps);
            offset | border.as_int()
        })
    }

    /// One lane's worth of code serves all, which keeps this rare path small.
    fn in_copy(&self) -> Places<'a> {
        let (b, width, bytes) = (self.view.builder(), self.mask.width(), self.view.texel_bytes());
        let offsets: Vec<_> =
            self.wrapped_offsets().iter().map(|tap| tap.broadcast(width).to_stack()).collect();
        let border = self.has_border().then(|| {
            let texel = b.stack_slot(32);
            for (index, word) in self.border_words().into_iter().enumerate() {
                (texel + 4 * index).store_low(word, 4);
            }
            texel.address()
        });
        let (base, pair_bytes) = (self.view.base(), (2 * bytes).max(4));
        let row_pitch = pair_bytes * LANES * width;
        let copy = b.stack_slot(row_pitch * offsets.len() / 2);
        b.for_range(0, LANES * width, 1, |lane, _| {
            let texel = |offsets: Ptr<'a>| {
                let offset = offsets.index(lane, 4).load_i32();
                let in_image = base + offset;
                border
                    .map_or(in_image, |border| offset.eq(BORDER).select(border, in_image.address()).as_ptr())
            };
            for (row, pair) in offsets.chunks(2).enumerate() {
                let to = copy.index(lane, pair_bytes) + row * row_pitch;
                memory::copy_pair([texel(pair[0]), texel(pair[1])], to, bytes);
            }
        });
        let first = b.lane_indices(width) * pair_bytes as u32;
        Places {
            base: copy,
            row_pitch: b.u32(row_pitch as u32),
            offsets: [first, first + row_pitch as u32, b.uint(2 * row_pitch as u32)],
            one_pitch: self.level.first,
        }
    }
}

/// No texel has this offset.
const BORDER: i32 = -1;

/// Where each lane finds its pairs of texels.
pub(super) struct Places<'a> {
    base: Ptr<'a>,
    /// Of the first row and of the second, and the distance to the next depth.
    offsets: [Int<'a>; 3],
    /// All lanes have `row_pitch`, so that two rows can share the work of taking the offsets apart.
    one_pitch: bool,
    row_pitch: Scalar<'a>,
}

impl<'a> Places<'a> {
    /// A base and offsets for the top row, the bottom row, and the two behind them.
    pub fn row(&self, index: usize) -> (Ptr<'a>, Int<'a>) {
        let [top, bottom, behind] = self.offsets;
        let (base, offsets) = match index % 2 {
            0 => (self.base, top),
            _ if self.one_pitch => (self.base + self.row_pitch, top),
            _ => (self.base, bottom),
        };
        (base, if index < 2 { offsets } else { offsets + behind })
    }
}
