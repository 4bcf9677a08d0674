//! Where each part of an image lies in its memory.
//!
//! From the outside in: planes, mip levels, slices (array layers or depths), samples, rows, texels. A paged
//! image has planes, array layers, mip levels and [`Tile`]s instead, at offsets that its page table translates.

use std::fmt;
use std::ops::Range;

use crate::{Aspect, Format, GRAIN_BYTES, PAGE_BYTES, Plane, Tile};

/// The most memory that an image may take unless it is paged, so that 32-bit offsets reach all of it.
pub const MAX_IMAGE_BYTES: u64 = (1 << 32) - (1 << 16);
pub const MAX_PAGED_IMAGE_BYTES: u64 = GRAIN_BYTES << 32;

/// The alignment of an image's memory, and of each level in it.
pub const ALIGNMENT: u64 = 64;

/// In bytes. A shorter row of an optimal image takes no whole cache lines.
pub const SHORTEST_PADDED_ROW: u64 = 256;

/// Room after each plane, so that a vector load that starts at any texel stays in the image. A further
/// row follows it, which a linear filter may read with no weight.
const SLACK: u64 = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlanePlace {
    pub offset: u32,
    pub row_pitch: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiling {
    /// Rows with no more padding than they need.
    Linear,
    /// Rows at the pitch that caches like best.
    Optimal,
    /// One level with one slice, whose planes lie where somebody else has put them.
    Explicit([PlanePlace; 3]),
    /// Tiles behind a page table, for a format that [fills them](Format::fills_tiles). It cannot be disjoint.
    Paged { volume: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDescription {
    pub format: Format,
    pub extent: [u32; 3],
    pub levels: u32,
    pub layers: u32,
    pub samples: u32,
    pub tiling: Tiling,
    /// Each plane is bound to memory of its own.
    pub disjoint: bool,
}

/// An image would take more than this limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge(u64);

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the image would take more than the limit of {} bytes", self.0)
    }
}

impl std::error::Error for TooLarge {}

/// As `VkSubresourceLayout`. The offset counts from the memory that the plane is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SubresourceLayout {
    pub offset: u64,
    pub size: u64,
    pub row_pitch: u64,
    /// From one array layer or depth to the next.
    pub slice_pitch: u64,
}

/// The levels of a paged plane that are too small to be bound tile by tile. Each array layer has its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MipTail {
    pub first_level: u32,
    pub offset: u64,
    pub size: u64,
    pub stride: u64,
}

/// With tiles, the pitches are those of rows of tiles and of layers of tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    pub offset: u64,
    /// Width and height in texels, and the number of slices.
    pub extent: [u32; 3],
    pub row_pitch: u64,
    pub sample_pitch: u64,
    pub slice_pitch: u64,
    pub tile: Option<Tile>,
}

#[derive(Clone, Debug)]
pub(crate) struct PlaneLayout {
    pub format: Format,
    pub binding: usize,
    pub levels: Vec<Level>,
    tail: MipTail,
}

#[derive(Clone, Debug)]
pub struct ImageLayout {
    description: ImageDescription,
    pub(crate) planes: Vec<PlaneLayout>,
    binding_sizes: [u64; 3],
}

impl ImageLayout {
    pub fn new(description: ImageDescription) -> Result<ImageLayout, TooLarge> {
        let mut layout = ImageLayout { description, planes: Vec::new(), binding_sizes: [0; 3] };
        for (index, plane) in description.format.planes().enumerate() {
            match description.tiling {
                Tiling::Paged { volume } => layout.add_paged_plane(plane, volume)?,
                _ => layout.add_plane(plane, if description.disjoint { index } else { 0 })?,
            }
        }
        Ok(layout)
    }

    /// The width, height and depth of each level of a plane.
    fn extents(&self, Plane { subsampling, .. }: Plane) -> impl Iterator<Item = [u32; 3]> + use<> {
        let ImageDescription { extent, levels, .. } = self.description;
        (0..levels.clamp(1, u32::BITS)).map(move |level| {
            let [width, height, depth] = extent.map(|size| (size >> level).max(1));
            [width.div_ceil(subsampling[0]), height.div_ceil(subsampling[1]), depth]
        })
    }

    fn add_plane(&mut self, plane: Plane, binding: usize) -> Result<(), TooLarge> {
        const TOO_LARGE: TooLarge = TooLarge(MAX_IMAGE_BYTES);
        let ImageDescription { layers, samples, tiling, .. } = self.description;
        let info = plane.format.info();
        let within_limit =
            |bytes: Option<u64>| bytes.filter(|&bytes| bytes <= MAX_IMAGE_BYTES).ok_or(TOO_LARGE);
        let place =
            if let Tiling::Explicit(places) = tiling { Some(places[self.planes.len()]) } else { None };
        let mut offset = place.map_or(self.binding_sizes[binding], |place| place.offset.into());
        let mut levels = Vec::new();
        for [width, height, depth] in self.extents(plane) {
            let slices = depth.checked_mul(layers).ok_or(TOO_LARGE)?;
            let row_bytes = u64::from(width.div_ceil(info.block[0])) * u64::from(info.bytes);
            let row_pitch = place.map_or(row_pitch(row_bytes, tiling), |place| place.row_pitch.into());
            let sample_pitch = within_limit(row_pitch.checked_mul(height.div_ceil(info.block[1]).into()))?;
            let slice_pitch = within_limit(sample_pitch.checked_mul(samples.into()))?;
            let size = within_limit(slice_pitch.checked_mul(slices.into()))?;
            let extent = [width, height, slices];
            levels.push(Level { offset, extent, row_pitch, sample_pitch, slice_pitch, tile: None });
            offset = (offset + size).next_multiple_of(ALIGNMENT);
        }
        let end = within_limit(Some(offset + SLACK + levels[0].row_pitch.next_multiple_of(ALIGNMENT)))?;
        self.binding_sizes[binding] = self.binding_sizes[binding].max(end);
        self.planes.push(PlaneLayout { format: plane.format, binding, levels, tail: MipTail::default() });
        Ok(())
    }

    /// Tiles shrink with the levels of the tail. Their sizes are falling powers of two, so each starts at a
    /// multiple of its own size, and none crosses the end of a page. The extent is within the driver's limits.
    fn add_paged_plane(&mut self, plane: Plane, volume: bool) -> Result<(), TooLarge> {
        let (ImageDescription { layers, samples, .. }, format) = (self.description, plane.format);
        let (info, standard) = (format.info(), Tile::standard(format, samples, volume));
        let start = self.binding_sizes[0];
        let (mut levels, mut end) = (Vec::new(), start);
        let mut tail = MipTail { offset: start, ..MipTail::default() };
        for extent @ [width, height, depth] in self.extents(plane) {
            let size = [width.div_ceil(info.block[0]) * info.bytes, height.div_ceil(info.block[1]), depth];
            let tile = standard.shrunk_to(size);
            let [across, down, deep] = tile.counts(size);
            let row_pitch = (across * tile.bytes()).next_multiple_of(GRAIN_BYTES);
            levels.push(Level {
                offset: end,
                extent: [width, height, depth * layers],
                row_pitch,
                sample_pitch: tile.sample_bytes(),
                slice_pitch: row_pitch * down,
                tile: Some(tile),
            });
            end += row_pitch * down * deep;
            if extent.into_iter().zip(standard.extent(format)).all(|(size, least)| size >= least) {
                (tail.first_level, tail.offset) = (levels.len() as u32, end);
            }
        }
        tail.size = (end - tail.offset).next_multiple_of(PAGE_BYTES);
        tail.stride = tail.offset + tail.size - start;
        if !volume {
            levels.iter_mut().for_each(|level| level.slice_pitch = tail.stride);
        }
        self.binding_sizes[0] = start + tail.stride * u64::from(layers);
        self.planes.push(PlaneLayout { format, binding: 0, levels, tail });
        if self.size(0) > MAX_PAGED_IMAGE_BYTES { Err(TooLarge(MAX_PAGED_IMAGE_BYTES)) } else { Ok(()) }
    }

    pub fn mip_tail(&self, aspect: Aspect) -> MipTail {
        self.plane(aspect).tail
    }

    /// The offsets of the tiles that a box of texels touches, row by row. The third axis counts slices. There are
    /// none unless the level has whole pages for tiles, and the box lies within those.
    pub fn pages(
        &self,
        aspect: Aspect,
        level: u32,
        origin: [u32; 3],
        extent: [u32; 3],
    ) -> Option<impl Iterator<Item = Range<u64>> + use<>> {
        let plane = self.plane(aspect);
        let level = *plane.levels[..plane.tail.first_level as usize].get(level as usize)?;
        let tile = level.tile?.extent(plane.format);
        let tiles = |axis: usize| {
            let end = origin[axis].checked_add(extent[axis])?.div_ceil(tile[axis]);
            (end <= level.extent[axis].div_ceil(tile[axis]))
                .then(|| u64::from(origin[axis] / tile[axis])..end.into())
        };
        let (across, down, deep) = (tiles(0)?, tiles(1)?, tiles(2)?);
        let rows =
            deep.flat_map(move |z| down.clone().map(move |y| z * level.slice_pitch + y * level.row_pitch));
        let start = move |row: u64, tile: u64| level.offset + row + tile * PAGE_BYTES;
        Some(rows.map(move |row| start(row, across.start)..start(row, across.end)))
    }

    pub fn description(&self) -> &ImageDescription {
        &self.description
    }

    /// The memory that one binding needs: 0 for the whole image, or a plane of a disjoint one.
    pub fn size(&self, binding: usize) -> u64 {
        self.binding_sizes[binding]
    }

    /// The part of that which holds the first level of an image with one slice. The rest is only read, to no effect.
    pub fn size_of_picture(&self, binding: usize) -> u64 {
        let planes = self.planes.iter().filter(|plane| plane.binding == binding);
        planes.map(|plane| plane.levels[0].offset + plane.levels[0].slice_pitch).max().unwrap_or(0)
    }

    pub fn subresource(&self, aspect: Aspect, level: u32, layer: u32) -> SubresourceLayout {
        let level = self.plane(aspect).levels[level as usize];
        let depth = level.extent[2] / self.description.layers.max(1);
        SubresourceLayout {
            offset: level.offset + u64::from(layer) * level.slice_pitch,
            size: level.slice_pitch * level.tile.map_or(depth.into(), |tile| tile.counts([depth; 3])[2]),
            row_pitch: level.row_pitch,
            slice_pitch: level.slice_pitch,
        }
    }

    pub(crate) fn plane(&self, aspect: Aspect) -> &PlaneLayout {
        &self.planes[self.description.format.plane_index(aspect)]
    }
}

/// Rows that are a large power of two apart share a few cache sets, so those get one more line.
///
/// For a heap's descriptors, `sampling` repeats this and the order of levels in lane code.
fn row_pitch(bytes: u64, tiling: Tiling) -> u64 {
    if tiling == Tiling::Linear || bytes < SHORTEST_PADDED_ROW {
        return bytes.next_multiple_of(4);
    }
    let pitch = bytes.next_multiple_of(64);
    if pitch.is_multiple_of(512) { pitch + 64 } else { pitch }
}
