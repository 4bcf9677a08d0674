//! What the front end hands to the tiles: vertices, triangles, and which tiles each may touch.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::bounds::Bounds;
use crate::feedback::Captured;
use crate::simd::Group;
use crate::state::SUBPIXEL_BITS;
use crate::viewport::ScreenPosition;

/// Every primitive is rasterized as triangles that wind clockwise and start with the provoking vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Triangle {
    /// Where each vertex starts among the chunk's groups.
    pub corners: [u32; 3],
    pub tag: Tag,
}

/// A triangle's draw, viewport and flags.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Tag(pub u32);

impl Tag {
    pub const FRONT_FACING: u32 = 1;
    /// Part of a point or a line, which has had its depth bias.
    pub const WIDENED: u32 = 2;
    /// Part of a Bresenham or smooth line, which covers all samples of a pixel or none.
    pub const WHOLE_PIXELS: u32 = 4;

    #[inline]
    pub fn new(draw: u32, viewport: u32) -> Self {
        Self(draw << 8 | viewport << 4)
    }

    #[inline]
    pub fn with(self, flag: u32) -> Self {
        Self(self.0 | flag)
    }

    #[inline]
    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    #[inline]
    pub fn draw(self) -> usize {
        (self.0 >> 8) as usize
    }

    #[inline]
    pub fn viewport(self) -> usize {
        (self.0 >> 4 & 15) as usize
    }
}

/// The first column, first row, last column and last row of the tiles that a triangle may touch.
pub type TileSpan = [u8; 4];

/// A list that keeps its storage initialised, so that whole vectors can be written past its end.
#[derive(Default)]
pub struct Spare<T> {
    storage: Vec<T>,
    len: usize,
}

impl<T: Pod> Spare<T> {
    /// At least `count` places after the end, with arbitrary contents.
    #[inline]
    pub fn room(&mut self, count: usize) -> &mut [T] {
        if self.storage.len() < self.len + count {
            self.grow(self.len + count);
        }
        &mut self.storage[self.len..]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.storage.resize(len, T::zeroed());
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.len += count;
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T> std::ops::Deref for Spare<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.storage[..self.len]
    }
}

#[derive(Default)]
pub struct Chunk {
    /// For each vertex, its [`crate::viewport::ScreenPosition`] and then its varyings.
    pub vertices: Spare<Group>,
    pub triangles: Spare<Triangle>,
    pub spans: Spare<TileSpan>,
    pub captured: Captured,
    /// Each layer in turn, with the first triangle that goes to it.
    layer_changes: Vec<(u32, u32)>,
    pub tiles: Bounds,
    pub layers: Range<u32>,
    /// A set of triangles for each column of `tiles`, then one for each row. A tile's bin is the
    /// intersection of two, so bins take the same memory and time however large triangles are.
    sets: Vec<u64>,
}

impl Chunk {
    pub fn clear(&mut self) {
        self.vertices.truncate(0);
        self.triangles.truncate(0);
        self.spans.truncate(0);
        self.captured.clear();
        self.layer_changes.clear();
        (self.tiles, self.layers) = Default::default();
    }

    /// All the pixels that a triangle may touch.
    pub fn pixel_bounds(&self, triangle: usize) -> Bounds {
        let around = |corner: u32| {
            let ScreenPosition { x, y, .. } = bytemuck::cast(self.vertices[corner as usize]);
            let pixel = [x, y].map(|fixed| fixed >> SUBPIXEL_BITS);
            Bounds { low: pixel, high: pixel.map(|low| low + 1) }
        };
        self.triangles[triangle].corners.map(around).into_iter().fold(Bounds::default(), Bounds::union)
    }

    /// Names the layer of the triangles that follow.
    #[inline]
    pub fn set_layer(&mut self, layer: u32) {
        if self.layer_changes.last().is_none_or(|&(last, _)| last != layer) {
            self.layer_changes.push((layer, self.triangles.len() as u32));
        }
    }

    #[inline(always)]
    pub fn bin(&mut self) {
        if self.spans.is_empty() {
            return;
        }
        let (mut low, mut high) = ([u32::MAX; 2], [0; 2]);
        for &span in self.spans.iter() {
            let span = u32::from_le_bytes(span);
            low = [low[0].min(span & 0xff), low[1].min(span >> 8 & 0xff)];
            high = [high[0].max(span >> 16 & 0xff), high[1].max(span >> 24)];
        }
        self.tiles = Bounds { low: low.map(|low| low as i32), high: high.map(|high| high as i32 + 1) };
        let layers = || self.layer_changes.iter().map(|&(layer, _)| layer);
        self.layers = layers().min().unwrap_or(0)..layers().max().unwrap_or(0) + 1;

        let ([columns, rows], words) = (self.tiles.size(), self.spans.len().div_ceil(64));
        self.sets.clear();
        self.sets.resize((columns + rows + 1) * words, 0);
        let (left, top) = (low[0] as usize, low[1] as usize);
        // Each triangle flips its bit where it starts and after it ends; running sums fill the rest.
        for (index, span) in self.spans.iter().enumerate() {
            let [x0, y0, x1, y1] = span.map(usize::from);
            for line in [x0 - left, x1 + 1 - left, columns + y0 - top, columns + y1 + 1 - top] {
                self.sets[line * words + index / 64] ^= 1 << (index % 64);
            }
        }
        for index in words..self.sets.len() {
            self.sets[index] ^= self.sets[index - words];
        }
    }

    /// The triangles that may touch a tile within `tiles`: a first number, and a bit for each from there on.
    #[inline(always)]
    pub fn bin_of(&self, tile: [i32; 2], layer: u32) -> impl Iterator<Item = (usize, u64)> {
        let words = self.spans.len().div_ceil(64);
        let column = (tile[0] - self.tiles.low[0]) as usize;
        let row = self.tiles.size()[0] + (tile[1] - self.tiles.low[1]) as usize;
        let (column, row) = (&self.sets[column * words..][..words], &self.sets[row * words..][..words]);
        let sets = column.iter().zip(row).map(|(column, row)| column & row).enumerate();
        sets.filter(|&(_, bits)| bits != 0).map(move |(word, bits)| match self.layers.len() {
            1 => (64 * word, bits),
            _ => (64 * word, bits & self.in_layer(layer, 64 * word as u32)),
        })
    }

    /// Which of the 64 triangles from `first` on go to a layer.
    fn in_layer(&self, layer: u32, first: u32) -> u64 {
        let current = self.layer_changes.partition_point(|&(_, start)| start <= first).saturating_sub(1);
        let changes = self.layer_changes[current..].iter().take_while(|&&(_, start)| start < first + 64);
        changes.fold(0, |bits, &(other, start)| {
            let later = u64::MAX << start.saturating_sub(first);
            if other == layer { bits | later } else { bits & !later }
        })
    }
}
