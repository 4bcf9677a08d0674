//! Divides a run of references in two.

use std::hint::select_unpredictable;
use std::sync::{Mutex, PoisonError};

use runtime::Pool;

use super::bins::{Bins, Grid, Plane};
use super::bounds::{Bounds, Extent, Reference};
use super::{morton, parallel};

/// The workers share a run of several chunks.
const CHUNK: usize = 8192;
const SHORTEST_SHARED: usize = 4 * CHUNK;

/// What is known of a run, which decides how it is split.
#[derive(Clone, Copy)]
pub enum Guide<'a> {
    /// For the surface area heuristic.
    Extent(Extent),
    /// The references are in the order of these Morton codes.
    Codes(&'a [u32]),
}

/// References that will be one subtree. A split may move them to the spare room, and the two change places.
pub struct Run<'a> {
    /// Its place among all references.
    pub start: usize,
    pub references: &'a mut [Reference],
    pub spare: &'a mut [Reference],
    pub guide: Guide<'a>,
    /// How many more times it may be split.
    pub levels: u32,
}

impl<'a> Run<'a> {
    #[inline]
    pub fn bounds(&self) -> Bounds {
        match self.guide {
            Guide::Extent(extent) => extent.bounds,
            Guide::Codes(_) => {
                self.references.iter().fold(Bounds::EMPTY, |all, reference| all.union(reference.0))
            }
        }
    }

    #[inline(always)]
    fn divide(self, middle: usize, [left_guide, right_guide]: [Guide<'a>; 2]) -> [Self; 2] {
        let (start, levels) = (self.start, self.levels - 1);
        let ((left, right), (left_spare, right_spare)) =
            (self.references.split_at_mut(middle), self.spare.split_at_mut(middle));
        [
            Run { start, references: left, spare: left_spare, guide: left_guide, levels },
            Run { start: start + middle, references: right, spare: right_spare, guide: right_guide, levels },
        ]
    }
}

/// The length of the left side, and the extents of both.
type Sides = (usize, [Extent; 2]);

/// Splits runs until they fit leaves of `LEAF` primitives.
#[derive(Clone, Copy)]
pub struct Splitter<'p, const LEAF: usize> {
    pub pool: &'p Pool,
    /// Into equal halves with full leaves, which gives the smallest and shallowest tree.
    pub evenly: bool,
}

impl<const LEAF: usize> Splitter<'_, LEAF> {
    /// The run is longer than a leaf.
    #[inline]
    pub fn split<'a>(self, mut run: Run<'a>) -> [Run<'a>; 2] {
        // Halving needs this many levels, and either side of any other split may need as many.
        let leaves = run.references.len().div_ceil(LEAF);
        let is_free = leaves.next_power_of_two().ilog2() < run.levels && !self.evenly;
        let extent = match run.guide {
            Guide::Extent(extent) => extent,
            Guide::Codes(codes) => match morton::middle::<LEAF>(codes).filter(|_| is_free) {
                Some(middle) => {
                    return run
                        .divide(middle, [Guide::Codes(&codes[..middle]), Guide::Codes(&codes[middle..])]);
                }
                // A teapot in a stadium lies in one cell.
                None => Extent::of(run.references),
            },
        };
        if let [left, right] = *run.references {
            return run.divide(1, [Guide::Extent(Extent::of(&[left])), Guide::Extent(Extent::of(&[right]))]);
        }
        let plane = if is_free { self.plane(run.references, &extent) } else { None };
        let (middle, [left, right]) = match plane {
            Some(plane) => self.partition(&mut run, |reference| plane.has_on_left(reference)),
            None => self.halve(&mut run, &extent, leaves.div_ceil(2) * LEAF),
        };
        Run { references: run.spare, spare: run.references, ..run }
            .divide(middle, [Guide::Extent(left), Guide::Extent(right)])
    }

    fn plane(self, references: &[Reference], extent: &Extent) -> Option<Plane> {
        match references.len() {
            ..9 => self.plane_among::<4>(references, extent),
            9..256 => self.plane_among::<8>(references, extent),
            256..2048 => self.plane_among::<16>(references, extent),
            _ => self.plane_among::<32>(references, extent),
        }
    }

    #[inline(never)]
    fn plane_among<const N: usize>(self, references: &[Reference], extent: &Extent) -> Option<Plane> {
        let (grid, mut bins) = (Grid::<N>::over(extent.centres), Bins::EMPTY);
        if references.len() < SHORTEST_SHARED {
            bins.add(grid, references);
        } else {
            let all = Mutex::new(&mut bins);
            parallel::map(self.pool, references.chunks(CHUNK), |chunk| {
                let mut own = Bins::EMPTY;
                own.add(grid, chunk);
                all.lock().unwrap_or_else(PoisonError::into_inner).merge(&own);
            });
        }
        bins.best_plane::<LEAF>(grid, extent)
    }

    /// Puts the `middle` first references along the longest axis on the left.
    #[cold]
    fn halve(self, run: &mut Run, extent: &Extent, middle: usize) -> Sides {
        run.spare.copy_from_slice(run.references);
        let sizes = extent.centres.size().0;
        let axis = (1..3).fold(0, |longest, axis| if sizes[axis] > sizes[longest] { axis } else { longest });
        if sizes[axis] == 0.0 {
            return (middle, [Extent::of(&run.spare[..middle]), Extent::of(&run.spare[middle..])]);
        }
        // The order is total, and only the pivot is kept, so nothing depends on how the library selects.
        let order = |a: &Reference, b: &Reference| {
            a.centre_along(axis).total_cmp(&b.centre_along(axis)).then_with(|| a.id().cmp(&b.id()))
        };
        let pivot = *run.spare.select_nth_unstable_by(middle, order).1;
        self.partition(run, |reference| order(reference, &pivot).is_lt())
    }

    #[inline]
    fn partition(self, run: &mut Run, is_left: impl Fn(&Reference) -> bool + Sync) -> Sides {
        if run.references.len() >= SHORTEST_SHARED {
            return self.partition_together(run, is_left);
        }
        // The left side grows from the front, and the right from the back.
        let (mut left, mut right) = (0, run.spare.len());
        for reference in &*run.references {
            let goes_left = is_left(reference);
            run.spare[select_unpredictable(goes_left, left, right - 1)] = *reference;
            left += usize::from(goes_left);
            right -= usize::from(!goes_left);
        }
        (left, [Extent::of(&run.spare[..left]), Extent::of(&run.spare[left..])])
    }

    #[inline(never)]
    fn partition_together(self, run: &mut Run, is_left: impl Fn(&Reference) -> bool + Sync) -> Sides {
        let count = |chunk: &[Reference]| chunk.iter().filter(|reference| is_left(reference)).count();
        let counts = parallel::map(self.pool, run.references.chunks(CHUNK), count);
        let middle = counts.iter().sum();
        let (mut lefts, mut rights) = run.spare.split_at_mut(middle);
        let jobs = run.references.chunks(CHUNK).zip(counts).map_while(|(chunk, count)| {
            Some((chunk, lefts.split_off_mut(..count)?, rights.split_off_mut(..chunk.len() - count)?))
        });
        let extents = parallel::map(self.pool, jobs, |(chunk, left, right)| {
            let mut on_left = 0;
            for (index, reference) in chunk.iter().enumerate() {
                let goes_left = is_left(reference);
                let side = select_unpredictable(goes_left, &mut *left, &mut *right);
                side[select_unpredictable(goes_left, on_left, index - on_left)] = *reference;
                on_left += usize::from(goes_left);
            }
            [Extent::of(left), Extent::of(right)]
        });
        (middle, [0, 1].map(|side| extents.iter().fold(Extent::EMPTY, |all, own| all.union(own[side]))))
    }
}
