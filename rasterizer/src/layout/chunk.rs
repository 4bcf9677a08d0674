//! What the front end hands to the tiles: vertices, triangles, and which tiles each may touch.

use bytemuck::{Pod, Zeroable};
use os::memory::reserve;

use super::bins::{Bins, Outlines, TileSpan};
use super::bounds::Bounds;
use super::captured::Captured;
use super::viewport::{ScreenPosition, pixels_around};
use crate::api::Rate;
use crate::scratch::{Fallible, PaddedVec, capacity_bytes};
use crate::simd::{Group, LANES};

/// Every primitive is rasterized as triangles that wind clockwise and start with the provoking vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Triangle {
    /// Where each vertex starts among the chunk's groups.
    pub corners: [u32; 3],
    pub tag: Tag,
}

/// A triangle's draw, viewport, shading rate and flags.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Tag(pub u32);

impl Tag {
    pub const FRONT_FACING: u32 = 1;
    /// Part of a point or a line, which has had its depth bias.
    pub const WIDENED: u32 = 2;
    /// Part of a Bresenham or smooth line, or of a conservative outline, which covers all samples of a pixel or none.
    pub const WHOLE_PIXELS: u32 = 4;
    /// [`crate::layout::SharedPlanes`] follow its first corner, and its corners are positions alone.
    pub const SHARES_PLANES: u32 = 8;
    /// Under conservative rasterization, its primitive covers all of each of its pixels.
    pub const FULLY_COVERED: u32 = 16;
    /// In a tile, it has taken its primitive's planes and vertices, like that primitive's other triangles.
    pub const PIECE: u32 = 32;
    /// The flags in which triangles may differ and still be rasterized and shaded together.
    pub const INCIDENTAL: u32 = Self::FRONT_FACING | Self::SHARES_PLANES | Self::FULLY_COVERED | Self::PIECE;
    const RATE_SHIFT: u32 = 6;
    const VIEWPORT_SHIFT: u32 = Self::RATE_SHIFT + 4;
    const DRAW_SHIFT: u32 = Self::VIEWPORT_SHIFT + 4;
    pub const MAX_DRAWS: usize = 1 << (u32::BITS - Self::DRAW_SHIFT);

    #[inline]
    pub fn new(draw: u32, viewport: u32) -> Self {
        Self(draw << Self::DRAW_SHIFT | viewport << Self::VIEWPORT_SHIFT)
    }

    #[inline]
    pub fn with(self, flag: u32) -> Self {
        Self(self.0 | flag)
    }

    #[inline]
    pub fn with_rate(self, rate: Rate) -> Self {
        self.with(rate.encode() << Self::RATE_SHIFT)
    }

    /// The one that the primitive asks for.
    #[inline]
    pub fn rate(self) -> Rate {
        Rate::decode(self.0 >> Self::RATE_SHIFT)
    }

    #[inline]
    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    #[inline]
    pub fn draw(self) -> usize {
        (self.0 >> Self::DRAW_SHIFT) as usize
    }

    #[inline]
    pub fn viewport(self) -> usize {
        (self.0 >> Self::VIEWPORT_SHIFT & 15) as usize
    }
}

/// How far a chunk's job has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    Waiting,
    Filled,
    /// It ran out of memory.
    Failed,
}

#[derive(Default)]
pub struct Chunk {
    pub progress: Progress,
    /// For each vertex, its [`crate::layout::ScreenPosition`] and then its varyings.
    pub vertices: PaddedVec<Group>,
    pub triangles: PaddedVec<Triangle>,
    pub spans: PaddedVec<TileSpan>,
    pub captured: Captured,
    /// Each layer in turn, with the first triangle that goes to it.
    layer_changes: Vec<(u32, u32)>,
    pub bins: Bins,
}

impl Chunk {
    pub fn clear(&mut self) {
        self.progress = Progress::Waiting;
        self.vertices.truncate(0);
        self.triangles.truncate(0);
        self.spans.truncate(0);
        self.captured.clear();
        self.layer_changes.clear();
        self.bins.clear();
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let lists = self.vertices.bytes() + self.triangles.bytes() + self.spans.bytes();
        lists + self.captured.bytes() + capacity_bytes(&self.layer_changes) + self.bins.bytes()
    }

    /// About how much of that is in use.
    #[inline]
    pub fn used_bytes(&self) -> usize {
        size_of_val(&*self.vertices) + size_of_val(&*self.triangles)
    }

    /// All the pixels that a triangle may touch.
    pub fn pixel_bounds(&self, triangle: usize) -> Bounds {
        pixels_around(&self.corners(triangle))
    }

    /// Names the layer of the triangles that follow.
    #[inline]
    pub fn set_layer(&mut self, layer: u32) -> Fallible {
        if self.layer_changes.last().is_none_or(|&(last, _)| last != layer) {
            reserve(&mut self.layer_changes, 1)?;
            self.layer_changes.push((layer, self.triangles.len() as u32));
        }
        Ok(())
    }

    /// Gives up as soon as `is_stopped`.
    #[inline(always)]
    pub fn bin(&mut self, is_stopped: impl Fn() -> bool) -> Fallible {
        const AT_ONCE: usize = 256;
        self.spans.room(LANES)?;
        let mut bins = std::mem::take(&mut self.bins);
        for (index, &(layer, start)) in self.layer_changes.iter().enumerate() {
            let end = self.layer_changes.get(index + 1).map_or(self.spans.len(), |&(_, next)| next as usize);
            for first in (start as usize..end).step_by(AT_ONCE).take_while(|_| !is_stopped()) {
                bins.add_triangles(layer, first..end.min(first + AT_ONCE), self)?;
            }
        }
        bins.sort();
        self.bins = bins;
        Ok(())
    }
}

impl Outlines for Chunk {
    #[inline(always)]
    fn spans(&self) -> &[TileSpan] {
        self.spans.storage()
    }

    #[inline(always)]
    fn corners(&self, triangle: usize) -> [[i32; 2]; 3] {
        let position = |corner: u32| {
            let ScreenPosition { x, y, .. } = bytemuck::cast(self.vertices[corner as usize]);
            [x, y]
        };
        let [a, b, c] = self.triangles[triangle].corners;
        [position(a), position(b), position(c)]
    }
}
