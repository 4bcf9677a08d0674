//! Loads the texels that a sample touches in one level.

use jit::{Int, Mask, Ptr};
use smallvec::SmallVec;

use super::view::{Level, Sampler, View};
use super::wrap::{Axis, Tap};
use super::{AddressMode, Words, convert, cube, memory};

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
    pub fn of(left: &[Int<'a>], right: &[Int<'a>], bytes: usize) -> Self {
        let vectors = match bytes {
            4 => SmallVec::from_slice(&[left[0].zip_low(right[0]), left[0].zip_high(right[0])]),
            _ => left.iter().chain(right).copied().collect(),
        };
        Pair { bytes, vectors }
    }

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
}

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
        let taps: SmallVec<[Tap; 3]> = taps.collect();
        let start = (self.slice_offset(), self.view.builder().mask(false));
        taps.iter().enumerate().rev().fold(start, |(offset, border), (axis, tap)| {
            (offset + self.view.distance(&self.level, axis, tap.index), border | tap.border)
        })
    }

    fn replace_border(&self, words: Words<'a>, border: Mask<'a>) -> Words<'a> {
        if !self.has_border() {
            return words;
        }
        let color = convert::encode_layout(self.view.builder(), &self.view.layout, self.sampler.border());
        words.into_iter().zip(color).map(|(word, color)| border.select(color, word)).collect()
    }

    /// The texel at the tap that `choose` picks along each axis.
    pub fn texel(&self, choose: impl Fn(&Axis<'a>) -> Tap<'a>) -> Words<'a> {
        let (offsets, border) = self.locate(self.axes.iter().map(choose));
        self.replace_border(memory::gather_texels(self.view.base(), offsets, self.view.texel_bytes()), border)
    }

    /// The texels of a linear filter. Away from the edges, each pair is one load.
    pub fn rows(&self) -> Rows<'a> {
        let b = self.view.builder();
        let interior = self.axes.iter().fold(b.mask(true), |all, axis| all & axis.interior().1);
        if interior.constant() == Some(true) {
            return self.interior_rows();
        }
        b.begin_if(self.mask.and_not(interior).none());
        let mut rows = self.interior_rows();
        let results: Vec<_> = rows.iter().flat_map(|row| &row.vectors).map(|&vector| b.var(vector)).collect();
        // The faces of a cube's coarse levels are mostly edge.
        if self.seamless_face.is_some() {
            b.begin_else()
        } else {
            b.begin_else_unlikely()
        }
        for (result, vector) in
            results.iter().zip(self.wrapped_rows().into_iter().flat_map(|row| row.vectors))
        {
            result.set(vector);
        }
        b.end_if();
        for (vector, result) in rows.iter_mut().flat_map(|row| &mut row.vectors).zip(&results) {
            *vector = result.get();
        }
        rows
    }

    /// An image has room for a texel after its last column and for a row after its last row.
    fn interior_rows(&self) -> Rows<'a> {
        let border = self.view.builder().mask(false);
        let (first, _) = self.locate(self.axes.iter().map(|axis| Tap { index: axis.interior().0, border }));
        let row = |index: usize| {
            let (down, behind) = (index & 1 == 1, index & 2 == 2);
            let (mut base, mut offsets) = (self.view.base().unchanging(), first.broadcast(self.mask.width()));
            if behind {
                let depth = &self.axes[2];
                offsets += self.level.pitch[1] & depth.interior().0.lt(depth.size - 1).as_int();
            }
            // With one pitch for all lanes, two rows share the work of taking the offsets apart.
            if down && self.level.first {
                base = base + self.view.row_pitch();
            } else if down {
                offsets += self.level.pitch[0];
            }
            Pair::gather(base, offsets, self.view.texel_bytes())
        };
        (0..1 << (self.axes.len() - 1)).map(row).collect()
    }

    fn wrapped_rows(&self) -> Rows<'a> {
        let b = self.view.builder();
        let places: Vec<(Int, Mask)> = if let Some(face) = self.seamless_face {
            let first = [0, 1].map(|axis| self.axes[axis].first());
            cube::seamless_offsets(self.view, &self.level, self.slice_offset(), face, first)
                .map(|offset| (offset, b.mask(false)))
                .to_vec()
        } else {
            let taps: Vec<_> = self.axes.iter().map(Axis::linear).collect();
            let corner = |index: usize| {
                self.locate(taps.iter().enumerate().map(|(axis, taps)| taps[index >> axis & 1]))
            };
            (0..1 << self.axes.len()).map(corner).collect()
        };
        let texels = self.gather_in_a_loop(places.iter().map(|place| place.0));
        let texels: Vec<_> = texels
            .into_iter()
            .zip(&places)
            .map(|(words, place)| self.replace_border(words, place.1))
            .collect();
        texels.chunks(2).map(|pair| Pair::of(&pair[0], &pair[1], self.view.texel_bytes())).collect()
    }

    /// One gather's worth of code serves every texel and part, which keeps this rare path small.
    fn gather_in_a_loop(&self, offsets: impl ExactSizeIterator<Item = Int<'a>>) -> Vec<Words<'a>> {
        let (b, width, bytes) = (self.view.builder(), self.mask.width(), self.view.texel_bytes());
        let (count, words) = (offsets.len(), bytes.div_ceil(4));
        let plane = 32 * width * count;
        let table = b.stack_slot(plane * words);
        for (index, offsets) in offsets.enumerate() {
            (table + 32 * width * index).store(offsets.broadcast(width));
        }
        let base = self.view.base();
        b.for_range(0, plane, 32, |position, _| {
            let entry = table + position;
            for (word, value) in memory::gather_texels(base, entry.load(), bytes).into_iter().enumerate() {
                (entry + plane * word).store(value);
            }
        });
        let texel = |index| {
            (0..words).map(|word| (table + (plane * word + 32 * width * index)).load_wide(width)).collect()
        };
        (0..count).map(texel).collect()
    }
}
