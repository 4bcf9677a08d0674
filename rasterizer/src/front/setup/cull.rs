//! Culls triangles eight at a time, and finds the tiles that the rest may touch.

use crate::front::context::Instance;
use crate::layout::{Bounds, Chunk, PADDING, STEEP, TILE_SHIFT, Tag, covered_span};
use crate::pipeline::Faces;
use crate::scratch::Fallible;
use crate::simd::{Group, Ints, Isa, LANES, determinant};

/// What a list of triangles has in common.
#[derive(Clone, Copy)]
pub struct Culling {
    pub tag: Tag,
    pub scissor: Bounds,
    pub multisampled: bool,
    pub provoking_last: bool,
    pub faces: Faces,
}

impl Culling {
    /// For triangles that start with their provoking vertex, and have these flags of a [`Tag`].
    #[inline(always)]
    pub fn new(instance: &Instance, viewport: u32, flags: u32) -> Self {
        let (pipeline, tag) = (instance.pipeline, Tag::new(instance.draw, viewport).with(flags));
        let scissor = instance.context.batch.viewports(instance.record)[viewport as usize].scissor;
        let widened = Faces { kept: [true; 2], front: [tag.has(Tag::FRONT_FACING); 2] };
        let faces = if tag.has(Tag::WIDENED) { widened } else { pipeline.faces };
        Self { tag, scissor, multisampled: pipeline.samples > 1, provoking_last: false, faces }
    }
}

/// Triangles whose corners number vertices that lie `stride` groups apart in a chunk, from `base` on.
#[derive(Clone, Copy)]
pub struct TriangleList<'a> {
    /// Followed by [`PADDING`] zeros.
    pub corners: &'a [u32],
    pub base: u32,
    pub stride: u32,
}

impl TriangleList<'_> {
    #[inline]
    pub fn len(&self) -> usize {
        (self.corners.len() - PADDING) / 3
    }
}

/// Appends the visible triangles from `first` on to the chunk, up to one that needs clipping or,
/// with `UNTIL_STEEP`, whose perspective is steep. Returns that one's number, or the length of the list.
#[inline(always)]
pub fn cull<I: Isa, const UNTIL_STEEP: bool>(
    list: TriangleList,
    mut first: usize,
    culling: &Culling,
    chunk: &mut Chunk,
) -> Fallible<usize> {
    while first < list.len() {
        let count = (list.len() - first).min(LANES);
        let corners = load_corners::<I>(list, first, culling.provoking_last);
        let vertices = &*chunk.vertices;
        let (a, b, c) = (load(vertices, corners[0]), load(vertices, corners[1]), load(vertices, corners[2]));
        let mut live = (1 << count) - 1;
        let outside = (a[3] | b[3] | c[3]).signs() & live;
        let spread = a[3].max(b[3]).max(c[3]) - a[3].min(b[3]).min(c[3]);
        let steep = if UNTIL_STEEP { spread.gt(Ints::splat(STEEP)).signs() & live } else { 0 };
        let mut done = count;
        if outside | steep != 0 {
            let shared_planes = a[0] & b[0] & c[0] & (a[3] & b[3] & c[3]).shr(31);
            let needs_clipping = outside & shared_planes.eq(Ints::splat(0)).signs();
            done = count.min((needs_clipping | steep & !outside).trailing_zeros() as usize);
            live = ((1 << done) - 1) & !outside;
        }
        append(corners, [a[0], b[0], c[0]], [a[1], b[1], c[1]], live, culling, chunk)?;
        first += done;
        if done < count {
            break;
        }
    }
    Ok(first)
}

#[inline(always)]
fn load_corners<I: Isa>(list: TriangleList, first: usize, provoking_last: bool) -> [Ints<I>; 3] {
    let numbers = &list.corners[3 * first..][..PADDING];
    let mut groups = [&[0; 4]; LANES];
    for (lane, group) in groups.iter_mut().enumerate() {
        *group = numbers[3 * lane..].first_chunk().unwrap_or(group);
    }
    let [a, b, c, _] = Ints::<I>::from_groups(groups);
    let (base, stride) = (Ints::splat(list.base as i32), Ints::splat(list.stride as i32));
    let (a, b, c) = (a * stride + base, b * stride + base, c * stride + base);
    if provoking_last { [c, a, b] } else { [a, b, c] }
}

#[inline(always)]
fn load<I: Isa>(vertices: &[Group], starts: Ints<I>) -> [Ints<I>; 4] {
    let starts = starts.words();
    let mut groups = [&[0; 4]; LANES];
    for lane in 0..LANES {
        groups[lane] = &vertices[starts[lane] as usize];
    }
    Ints::from_groups(groups)
}

#[inline(always)]
fn append<I: Isa>(
    corners: [Ints<I>; 3],
    x: [Ints<I>; 3],
    y: [Ints<I>; 3],
    live: u32,
    culling: &Culling,
    chunk: &mut Chunk,
) -> Fallible {
    let area = determinant(
        (x[1] - x[0]).to_floats(),
        (y[2] - y[0]).to_floats(),
        (y[1] - y[0]).to_floats(),
        (x[2] - x[0]).to_floats(),
    );
    let zero = Ints::splat(0).as_floats();
    let (counter_clockwise, clockwise) = (area.lt(zero), zero.lt(area));
    let Faces { kept, front } = culling.faces;
    let kept =
        counter_clockwise & Ints::splat(-i32::from(kept[0])) | clockwise & Ints::splat(-i32::from(kept[1]));
    let ([left, right], [top, bottom]) = (pixel_span(x, 0, culling), pixel_span(y, 1, culling));
    let live = live & (left.gt(right) | top.gt(bottom)).not_and(kept).signs();
    if live == 0 {
        return Ok(());
    }
    let order = Ints::compaction(live as u8);
    let tag = clockwise.select(
        Ints::splat((culling.tag.0 | (u32::from(front[1]) * Tag::FRONT_FACING)) as i32),
        Ints::splat((culling.tag.0 | (u32::from(front[0]) * Tag::FRONT_FACING)) as i32),
    );
    let triangles = Ints::to_groups([
        corners[0].permute(order),
        clockwise.select(corners[1], corners[2]).permute(order),
        clockwise.select(corners[2], corners[1]).permute(order),
        tag.permute(order),
    ]);
    let spans = left.shr(TILE_SHIFT)
        | top.shr(TILE_SHIFT).shl(8)
        | right.shr(TILE_SHIFT).shl(16)
        | bottom.shr(TILE_SHIFT).shl(24);
    chunk.triangles.room(LANES)?[..LANES].copy_from_slice(bytemuck::cast_slice(&triangles));
    spans.permute(order).store(chunk.spans.room(LANES)?);
    chunk.triangles.advance(live.count_ones() as usize);
    chunk.spans.advance(live.count_ones() as usize);
    Ok(())
}

#[inline(always)]
fn pixel_span<I: Isa>(coordinates: [Ints<I>; 3], axis: usize, culling: &Culling) -> [Ints<I>; 2] {
    let [first, last] = covered_span(coordinates, culling.multisampled);
    [first.max(Ints::splat(culling.scissor.low[axis])), last.min(Ints::splat(culling.scissor.high[axis] - 1))]
}
