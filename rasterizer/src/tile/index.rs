//! The chunks that have something for each tile, and the tiles that any chunk has something for.

use std::ops::Range;

use os::memory::reserve;

use crate::layout::{Chunk, Sector, TileId};
use crate::scratch::{Fallible, capacity_bytes};

/// The entries that one chunk has for one sector.
pub struct ChunkBin {
    sector: Sector,
    pub chunk: u32,
    pub entries: Range<u32>,
    tiles: u64,
}

#[derive(Default)]
pub struct Index {
    /// By sector, and then in the chunks' order.
    bins: Vec<ChunkBin>,
    touched: Vec<(Sector, u32)>,
}

impl Index {
    pub fn build(&mut self, chunks: &[Chunk]) -> Fallible {
        self.bins.clear();
        self.touched.clear();
        for (chunk, contents) in (0..).zip(chunks) {
            let mut start = 0;
            for entries in contents.bins.entries().chunk_by(|a, b| a.sector == b.sector) {
                let (sector, end) = (entries[0].sector, start + entries.len() as u32);
                let tiles = entries.iter().fold(0, |tiles, entry| tiles | entry.tiles);
                reserve(&mut self.bins, 1)?;
                self.bins.push(ChunkBin { sector, chunk, entries: start..end, tiles });
                start = end;
            }
        }
        self.bins.sort_unstable_by_key(|bin| (bin.sector, bin.chunk));
        for bins in self.bins.chunk_by(|a, b| a.sector == b.sector) {
            let mut tiles = bins.iter().fold(0, |tiles, bin| tiles | bin.tiles);
            reserve(&mut self.touched, tiles.count_ones() as usize)?;
            while tiles != 0 {
                self.touched.push((bins[0].sector, tiles.trailing_zeros()));
                tiles &= tiles - 1;
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        capacity_bytes(&self.bins) + capacity_bytes(&self.touched)
    }

    pub fn touched_count(&self) -> usize {
        self.touched.len()
    }

    pub fn touched(&self, number: usize) -> TileId {
        let (sector, bit) = self.touched[number];
        sector.tile(bit)
    }

    #[inline(always)]
    pub fn bins(&self, tile: TileId) -> impl Iterator<Item = &ChunkBin> {
        let (sector, mask) = (tile.sector(), tile.mask());
        let from = &self.bins[self.bins.partition_point(|bin| bin.sector < sector)..];
        from.iter().take_while(move |bin| bin.sector == sector).filter(move |bin| bin.tiles & mask != 0)
    }
}
