//! The chunks that have something for each tile, and the tiles that any chunk has something for.

use std::ops::Range;

use os::memory::reserve;

use crate::bins::{Sector, TileId};
use crate::chunk::Chunk;
use crate::scratch::{Fallible, capacity_bytes};

/// The entries that one chunk has for one sector.
pub struct Share {
    sector: Sector,
    pub chunk: u32,
    pub entries: Range<u32>,
    tiles: u64,
}

#[derive(Default)]
pub struct Index {
    /// By sector, and then in the chunks' order.
    shares: Vec<Share>,
    touched: Vec<(Sector, u32)>,
}

impl Index {
    pub fn build(&mut self, chunks: &[Chunk]) -> Fallible {
        self.shares.clear();
        self.touched.clear();
        for (chunk, contents) in (0..).zip(chunks) {
            let mut start = 0;
            for entries in contents.bins.entries().chunk_by(|a, b| a.sector == b.sector) {
                let (sector, end) = (entries[0].sector, start + entries.len() as u32);
                let tiles = entries.iter().fold(0, |tiles, entry| tiles | entry.tiles);
                reserve(&mut self.shares, 1)?;
                self.shares.push(Share { sector, chunk, entries: start..end, tiles });
                start = end;
            }
        }
        self.shares.sort_unstable_by_key(|share| (share.sector, share.chunk));
        for shares in self.shares.chunk_by(|a, b| a.sector == b.sector) {
            let mut tiles = shares.iter().fold(0, |tiles, share| tiles | share.tiles);
            reserve(&mut self.touched, tiles.count_ones() as usize)?;
            while tiles != 0 {
                self.touched.push((shares[0].sector, tiles.trailing_zeros()));
                tiles &= tiles - 1;
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        capacity_bytes(&self.shares) + capacity_bytes(&self.touched)
    }

    pub fn touched_count(&self) -> usize {
        self.touched.len()
    }

    pub fn touched(&self, number: usize) -> TileId {
        let (sector, bit) = self.touched[number];
        sector.tile(bit)
    }

    #[inline(always)]
    pub fn shares(&self, tile: TileId) -> impl Iterator<Item = &Share> {
        let (sector, mask) = (tile.sector(), tile.mask());
        let from = &self.shares[self.shares.partition_point(|share| share.sector < sector)..];
        from.iter()
            .take_while(move |share| share.sector == sector)
            .filter(move |share| share.tiles & mask != 0)
    }
}
