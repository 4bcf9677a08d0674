//! What binning costs, by counts. The tests of the API check the pictures.

use super::*;
use crate::simd::{Vectorised, dispatch};

const TILE: i32 = 1 << (TILE_SHIFT + SUBPIXEL_BITS);

struct List {
    corners: Vec<[[i32; 2]; 3]>,
    spans: Vec<TileSpan>,
}

impl Outlines for List {
    fn spans(&self) -> &[TileSpan] {
        &self.spans
    }

    fn corners(&self, triangle: usize) -> [[i32; 2]; 3] {
        self.corners[triangle]
    }
}

/// Finds the tiles that get each triangle.
struct Deal<'a>(&'a List, &'a Bins, &'a mut [Vec<[i32; 2]>]);

impl Vectorised for Deal<'_> {
    fn run<I: Isa>(self) {
        for entry in self.1.entries() {
            for tile in
                (0..64).map(|bit| entry.sector.tile(bit)).filter(|tile| entry.tiles & tile.mask() != 0)
            {
                let bits = entry.triangles_in::<I>(tile.position, self.0);
                for bit in (0..GROUP).filter(|bit| bits >> bit & 1 != 0) {
                    self.2[entry.first as usize + bit].push(tile.position);
                }
            }
        }
    }
}

/// The number of entries, and the tiles of each triangle.
fn bin(corners: Vec<[[i32; 2]; 3]>) -> (usize, Vec<Vec<[i32; 2]>>) {
    let span = |corners: &[[i32; 2]; 3]| {
        let [x, y] = [0, 1].map(|axis| corners.map(|corner| (corner[axis] / TILE) as u8));
        u32::from_le_bytes(
            [x.iter().min(), y.iter().min(), x.iter().max(), y.iter().max()].map(|end| *end.unwrap()),
        )
    };
    let list = List { spans: corners.iter().map(span).chain([0; LANES]).collect(), corners };
    let (mut bins, mut tiles) = (Bins::default(), vec![Vec::new(); list.corners.len()]);
    bins.add_triangles(0, 0..tiles.len(), &list).unwrap();
    bins.sort();
    dispatch(Deal(&list, &bins, &mut tiles));
    (bins.entries().len(), tiles)
}

#[test]
fn a_sliver_goes_to_the_tiles_along_it_and_to_no_others() {
    let mut rng = fastrand::Rng::with_seed(1);
    for side in [3, 25, 250] {
        let sliver = |_| {
            let [from, to] = [(); 2].map(|()| [(); 2].map(|()| rng.i32(0..side * TILE)));
            let beside = [to[0] + 256, to[1]];
            if to[1] < from[1] { [from, to, beside] } else { [from, beside, to] }
        };
        let slivers: Vec<_> = (0..100).map(sliver).collect();
        for ([from, to, _], tiles) in slivers.clone().into_iter().zip(bin(slivers).1) {
            let along = |step: i64| {
                [0, 1].map(|i| (from[i] + (i64::from(to[i] - from[i]) * step / 99) as i32) / TILE)
            };
            assert!((0..100).all(|step| tiles.contains(&along(step))), "{from:?} to {to:?}");
            let length: i32 = (0..2).map(|axis| (to[axis] - from[axis]).abs() / TILE + 2).sum();
            assert!(tiles.len() as i32 <= 2 * length, "{} tiles from {from:?} to {to:?}", tiles.len());
        }
    }
}

#[test]
fn large_triangles_share_their_entries() {
    let (entries, tiles) = bin(vec![[[1, 1], [32 * TILE - 2, 1], [1, 32 * TILE - 2]]; 2 * GROUP]);
    assert_eq!(entries, 2 * (4 + 3 + 2 + 1));
    assert!(tiles.iter().all(|tiles| tiles.len() == 32 * 33 / 2));
}
