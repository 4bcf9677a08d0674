//! The triangles of a tile whose fragments are still to be shaded.

use std::marker::PhantomData;

use crate::layout::{Chunk, Corners, Gradients, MAX_WAITING_TRIANGLES, PIXEL, Records, SharedPlanes, Tag};
use crate::simd::{Group, Ints, Isa, LANES, prefetch};

/// The first `len` records name vertices of chunks that are borrowed for `'a`.
pub struct Triangles<'a> {
    records: &'a mut Records,
    len: usize,
    chunks: PhantomData<&'a Chunk>,
}

impl<'a> Triangles<'a> {
    pub fn new(records: &'a mut Records) -> Self {
        Self { records, len: 0, chunks: PhantomData }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len >= MAX_WAITING_TRIANGLES
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub fn records(&self) -> &Records {
        self.records
    }

    #[inline]
    pub fn tag(&self, index: usize) -> Tag {
        self.records.binned[index].tag
    }

    /// Whether two different triangles are pieces of one primitive.
    #[inline]
    pub fn are_pieces_of_one(&self, indices: [usize; 2]) -> bool {
        let [a, b] = indices.map(|index| &self.records.binned[index]);
        a.tag.has(Tag::PIECE) && a.corners[0] == b.corners[0]
    }

    /// Adds the chunk's triangle `first + n` for each bit `n`. The list must not be full.
    #[inline(always)]
    pub fn extend(&mut self, chunk: &'a Chunk, first: usize, mut bits: u64) {
        let (triangles, vertices) = (&chunk.triangles[first..], &*chunk.vertices);
        let count = bits.count_ones() as usize;
        // What follows a vertex's position is read through the same address.
        vertices.as_ptr().expose_provenance();
        for binned in &mut self.records.binned[self.len..][..count] {
            let triangle = &triangles[bits.trailing_zeros() as usize];
            bits &= bits - 1;
            for corner in 0..3 {
                let vertex = &vertices[triangle.corners[corner] as usize];
                prefetch(vertex);
                binned.corners[corner] = std::ptr::from_ref(vertex).addr() as u64;
            }
            binned.tag = triangle.tag;
        }
        self.len += count;
    }

    /// Triangles `first..first + 8`, with x and y counted from `origin`. Past the end, the last repeats.
    #[inline(always)]
    pub fn corners<I: Isa>(&mut self, first: usize, origin: [i32; 2]) -> Corners<I> {
        if first + LANES > self.len {
            let last = self.records.binned[first..self.len][self.len - first - 1];
            self.records.binned[self.len..][..LANES].fill(last);
        }
        let binned = &self.records.binned[first..][..LANES];
        let mut words = [[Ints::splat(0); 4]; 3];
        for (corner, words) in words.iter_mut().enumerate() {
            let mut groups = [&[0; 4]; LANES];
            for lane in 0..LANES {
                // SAFETY: each of these records is, or has just been copied from, one of the first `len`.
                groups[lane] =
                    unsafe { &*std::ptr::with_exposed_provenance(binned[lane].corners[corner] as usize) };
            }
            *words = Ints::from_groups(groups);
        }
        let ([a, b, c], left, top) = (words, Ints::splat(origin[0] * PIXEL), Ints::splat(origin[1] * PIXEL));
        Corners {
            x: [a[0] - left, b[0] - left, c[0] - left],
            y: [a[1] - top, b[1] - top, c[1] - top],
            z: [a[2].as_floats(), b[2].as_floats(), c[2].as_floats()],
            inverse_w: [a[3].as_floats(), b[3].as_floats(), c[3].as_floats()],
        }
    }

    /// The tags of triangles `first..first + 8`.
    #[inline(always)]
    pub fn tags<I: Isa>(&self, first: usize) -> Ints<I> {
        let (binned, mut tags) = (&self.records.binned[first..][..LANES], [0; LANES]);
        for lane in 0..LANES {
            tags[lane] = binned[lane].tag.0 as i32;
        }
        Ints::new(tags)
    }

    /// Takes the words of [`Gradients`] for triangles `first..first + 8`.
    #[inline(always)]
    pub fn set_gradients<I: Isa>(&mut self, first: usize, [origin, weights]: [[Ints<I>; 4]; 2]) {
        let (origins, weights) = (Ints::to_groups(origin), Ints::to_groups(weights));
        for (lane, record) in self.records.gradients[first..][..LANES].iter_mut().enumerate() {
            *record = Gradients { origin: origins[lane], weights: weights[lane] };
        }
    }

    /// Gives a triangle the vertices and gradients of the primitive that it is part of, and returns that
    /// one's planes with their origin counted from `origin`. Its own corners are gone afterwards.
    #[inline(always)]
    pub fn adopt_shared_planes(&mut self, index: usize, origin: [i32; 2]) -> SharedPlanes {
        let binned = &mut self.records.binned[..self.len][index];
        assert!(binned.tag.has(Tag::SHARES_PLANES));
        binned.tag.0 ^= Tag::SHARES_PLANES | Tag::PIECE;
        let address = binned.corners[0] as usize + size_of::<Group>();
        // SAFETY: the flag says that planes follow the first corner in its chunk, which is still borrowed.
        let mut planes = unsafe { *std::ptr::with_exposed_provenance::<SharedPlanes>(address) };
        for (number, corner) in binned.corners.iter_mut().enumerate() {
            *corner = (address
                + size_of::<SharedPlanes>()
                + number * planes.stride as usize * size_of::<Group>()) as u64;
        }
        planes.origin = [planes.origin[0] - origin[0] as f32, planes.origin[1] - origin[1] as f32];
        self.records.gradients[index] = Gradients {
            origin: bytemuck::cast([planes.origin, planes.inverse_w]),
            weights: bytemuck::cast(planes.weights),
        };
        planes
    }

    #[inline]
    pub fn set_depth(&mut self, index: usize, plane: Group) {
        self.records.depths[index].plane = plane;
    }
}
