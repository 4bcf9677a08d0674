//! Which tiles the triangles of a chunk touch.
//!
//! Triangles are binned to *sectors* of 8×8 tiles, 64 triangles to an entry, so that bins stay small however
//! large triangles are. An entry has a bit for each tile that it concerns, and such a tile picks its own
//! triangles out of it. Both steps follow the edges of a large triangle, so a sliver costs its length.

use std::ops::{Range, RangeInclusive};

use os::memory::reserve;

use super::bounds::Bounds;
pub(crate) use crate::api::TILE_SHIFT;
use crate::api::{MAX_FRAMEBUFFER_SIZE, SUBPIXEL_BITS};
use crate::scratch::{Fallible, capacity_bytes, reserve_total};
use crate::simd::{Ints, Isa, LANES};

const SECTOR_SHIFT: u32 = 3;
const SECTOR_SIZE: i32 = 1 << SECTOR_SHIFT;
const SECTORS_ACROSS: u32 = MAX_FRAMEBUFFER_SIZE >> TILE_SHIFT >> SECTOR_SHIFT;
const SECTORS: u32 = SECTORS_ACROSS * SECTORS_ACROSS;
/// The triangles that can share an entry.
const GROUP: usize = u64::BITS as usize;

/// The first column, first row, last column and last row of the tiles around a triangle, a byte each.
pub type TileSpan = u32;

/// One tile of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileId {
    pub layer: u32,
    pub position: [i32; 2],
}

/// One sector of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sector(u32);

impl Sector {
    #[inline(always)]
    fn new(layer: u32, [column, row]: [i32; 2]) -> Self {
        Self(layer * SECTORS + row as u32 * SECTORS_ACROSS + column as u32)
    }

    /// Bits number its tiles row by row.
    pub fn tile(self, bit: u32) -> TileId {
        let corner = [self.0 % SECTORS_ACROSS, self.0 % SECTORS / SECTORS_ACROSS];
        let within = [bit % SECTOR_SIZE as u32, bit >> SECTOR_SHIFT];
        let position = [0, 1].map(|axis| (corner[axis] << SECTOR_SHIFT | within[axis]) as i32);
        TileId { layer: self.0 / SECTORS, position }
    }
}

impl TileId {
    #[inline]
    pub fn sector(self) -> Sector {
        Sector::new(self.layer, self.position.map(|tile| tile >> SECTOR_SHIFT))
    }

    /// Its bit among the tiles of its sector.
    #[inline]
    pub fn mask(self) -> u64 {
        1 << (self.position[1] % SECTOR_SIZE * SECTOR_SIZE + self.position[0] % SECTOR_SIZE)
    }
}

/// Some triangles that touch one sector.
#[derive(Clone, Copy)]
pub struct Entry {
    pub sector: Sector,
    /// A triangle's number, and a bit for each from there on.
    pub first: u32,
    triangles: u64,
    pub tiles: u64,
}

/// What binning reads of a list of triangles.
pub trait Outlines {
    /// Followed by a vector of anything.
    fn spans(&self) -> &[TileSpan];
    /// In fixed point, and clockwise.
    fn corners(&self, triangle: usize) -> [[i32; 2]; 3];
}

#[derive(Default)]
pub struct Bins {
    entries: Vec<Entry>,
    /// For each sector, where its latest entry may be, in whichever layer.
    latest: Vec<u32>,
}

impl Bins {
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn bytes(&self) -> usize {
        capacity_bytes(&self.entries) + capacity_bytes(&self.latest)
    }

    /// The memory that the entries of a rectangle of tiles take in one layer.
    pub fn rectangle_bytes(tiles: Bounds) -> usize {
        tiles.cells(SECTOR_SHIFT).size().iter().product::<usize>() * size_of::<Entry>()
    }

    /// After [`Self::sort`], by sector and then in the triangles' order.
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn sort(&mut self) {
        self.entries.sort_unstable_by_key(|entry| {
            u64::from(entry.sector.0) << 32 | u64::from(entry.first + entry.triangles.trailing_zeros())
        });
    }

    /// Triangles must be added in their order.
    #[inline(always)]
    pub fn add_triangles(&mut self, layer: u32, triangles: Range<usize>, list: &impl Outlines) -> Fallible {
        const SECTOR_BITS: u32 = u32::from_le_bytes([!(SECTOR_SIZE as u8 - 1); 4]);
        let (spans, mut next) = (&list.spans()[..triangles.end], triangles.start);
        while let Some(&span) = spans.get(next) {
            let home = ((span & 0xffff) * 0x1_0001) & SECTOR_BITS;
            if span & SECTOR_BITS != home {
                let edges = is_slanted(span).then(|| TileEdges::new(list.corners(next)));
                self.add_spread(layer, next, unpack(span), edges)?;
                next += 1;
                continue;
            }
            // Most triangles lie within one sector, and within that of the one before.
            let (first, mut bits, mut tiles) = (next / GROUP * GROUP, 0, 0);
            for &span in &spans[next..spans.len().min(first + GROUP)] {
                if span & SECTOR_BITS != home {
                    break;
                }
                bits |= 1 << (next % GROUP);
                tiles |= rectangle_mask(span & !SECTOR_BITS);
                next += 1;
            }
            let sector = Sector::new(layer, unpack(home).low.map(|tile| tile >> SECTOR_SHIFT));
            self.add(Entry { sector, first: first as u32, triangles: bits, tiles })?;
        }
        Ok(())
    }

    /// Adds entries that stand for no triangle in particular.
    pub fn add_rectangle(&mut self, layer: u32, tiles: Bounds) -> Fallible {
        self.add_spread(layer, 0, tiles, None)
    }

    fn add_spread(
        &mut self,
        layer: u32,
        triangle: usize,
        span: Bounds,
        edges: Option<TileEdges>,
    ) -> Fallible {
        let (first, triangles) = ((triangle / GROUP * GROUP) as u32, 1 << (triangle % GROUP));
        let sectors = span.cells(SECTOR_SHIFT);
        for band in sectors.low[1]..sectors.high[1] {
            let (mut masks, mut left, mut right) = ([0u64; SECTORS_ACROSS as usize], i32::MAX, -1);
            for row in span.low[1].max(band * SECTOR_SIZE)..span.high[1].min((band + 1) * SECTOR_SIZE) {
                let all = span.low[0]..=span.high[0] - 1;
                let (low, high) = edges.map_or(all.clone(), |edges| edges.columns(row, all)).into_inner();
                if low > high {
                    continue;
                }
                (left, right) = (left.min(low >> SECTOR_SHIFT), right.max(high >> SECTOR_SHIFT));
                for column in low >> SECTOR_SHIFT..=high >> SECTOR_SHIFT {
                    let within = |tile: i32| (tile - column * SECTOR_SIZE).clamp(0, SECTOR_SIZE - 1);
                    let bits = (2u64 << within(high)) - (1 << within(low));
                    masks[column as usize] |= bits << (row % SECTOR_SIZE * SECTOR_SIZE);
                }
            }
            for column in (left..=right).filter(|&column| masks[column as usize] != 0) {
                let (sector, tiles) = (Sector::new(layer, [column, band]), masks[column as usize]);
                self.add(Entry { sector, first, triangles, tiles })?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, new: Entry) -> Fallible {
        let place = (new.sector.0 % SECTORS) as usize;
        if self.latest.len() <= place {
            reserve_total(&mut self.latest, place + 1)?;
            self.latest.resize(place + 1, 0);
        }
        match self.entries.get_mut(self.latest[place] as usize) {
            Some(entry) if (entry.sector, entry.first) == (new.sector, new.first) => {
                entry.triangles |= new.triangles;
                entry.tiles |= new.tiles;
            }
            _ => {
                reserve(&mut self.entries, 1)?;
                self.latest[place] = self.entries.len() as u32;
                self.entries.push(new);
            }
        }
        Ok(())
    }
}

impl Entry {
    /// Those of its triangles that may touch one of its tiles.
    #[inline(always)]
    pub fn triangles_in<I: Isa>(&self, [column, row]: [i32; 2], list: &impl Outlines) -> u64 {
        if self.tiles.is_power_of_two() {
            return self.triangles;
        }
        let (spans, byte) = (&list.spans()[self.first as usize..], Ints::<I>::splat(0xff));
        let (x, y) = (Ints::splat(column), Ints::splat(row));
        let (mut unseen, mut around, mut slanted) = (self.triangles, 0, 0);
        while unseen != 0 {
            let at = unseen.trailing_zeros() as usize / LANES * LANES;
            unseen &= !(0xff << at);
            let span = Ints::load(&spans[at..]);
            let (left, top) = (span & byte, span.shr(8) & byte);
            let (right, bottom) = (span.shr(16) & byte, span.shr(24) & byte);
            around |= u64::from(((x - left) | (right - x) | (y - top) | (bottom - y)).signs() ^ 0xff) << at;
            slanted |= u64::from(((right - left) * (bottom - top)).gt(Ints::splat(1)).signs()) << at;
        }
        let mut kept = self.triangles & around;
        slanted &= kept;
        while slanted != 0 {
            let bit = slanted.trailing_zeros();
            slanted &= slanted - 1;
            let edges = TileEdges::new(list.corners((self.first + bit) as usize));
            kept &= !(u64::from(!edges.touch(column, row)) << bit);
        }
        kept
    }
}

#[inline(always)]
fn unpack(span: TileSpan) -> Bounds {
    let [left, top, right, bottom] = span.to_le_bytes().map(i32::from);
    Bounds { low: [left, top], high: [right + 1, bottom + 1] }
}

/// Whether a triangle could miss so many of the tiles around it that its edges are worth a look.
#[inline(always)]
fn is_slanted(span: TileSpan) -> bool {
    let [columns, rows] = unpack(span).size();
    (columns - 1) * (rows - 1) > 1
}

/// The bits of a span that is counted from the corner of its sector.
#[inline(always)]
fn rectangle_mask(span: TileSpan) -> u64 {
    const FIRST_COLUMN: u64 = u64::from_le_bytes([1; 8]);
    let [left, top, right, bottom] = span.to_le_bytes();
    let rows = (FIRST_COLUMN << (8 * top)) & (FIRST_COLUMN >> (56 - 8 * bottom));
    rows * ((2 << right) - (1 << left))
}

/// Some point of the tile at `column`, `row` is inside an edge if `a * column + b * row + c` is not negative.
#[derive(Clone, Copy)]
struct TileEdges([[i64; 3]; 3]);

impl TileEdges {
    /// The edge function `a * (x - x0) + b * (y - y0)` is greatest at the corner of a tile that `a` and `b`
    /// point to. Dividing it by the tile's size, and rounding down, keeps its sign.
    #[inline(always)]
    fn new(corners: [[i32; 2]; 3]) -> Self {
        let mut edges = [[0; 3]; 3];
        for (index, edge) in edges.iter_mut().enumerate() {
            let ([x, y], [next_x, next_y]) = (corners[index], corners[(index + 1) % 3]);
            let (a, b) = (i64::from(y - next_y), i64::from(next_x - x));
            let at_zero = -a * i64::from(x) - b * i64::from(y);
            *edge = [a, b, (at_zero >> (TILE_SHIFT + SUBPIXEL_BITS)) + a.max(0) + b.max(0)];
        }
        Self(edges)
    }

    #[inline(always)]
    fn touch(&self, column: i32, row: i32) -> bool {
        self.0.iter().fold(0, |signs, [a, b, c]| signs | (a * i64::from(column) + b * i64::from(row) + c))
            >= 0
    }

    /// Those of some columns that are touched in a row.
    fn columns(&self, row: i32, among: RangeInclusive<i32>) -> RangeInclusive<i32> {
        let (first, last) = (i64::from(*among.start()), i64::from(*among.end()));
        let (mut low, mut high) = (first, last);
        for [a, b, c] in self.0 {
            let rest = b * i64::from(row) + c;
            match (a * first + rest >= 0, a * last + rest >= 0) {
                (true, true) => {}
                (true, false) => high = high.min(rest.div_euclid(-a)),
                (false, true) => low = low.max(-rest.div_euclid(a)),
                (false, false) => high = -1,
            }
        }
        low as i32..=high as i32
    }
}

#[cfg(test)]
mod tests;
