//! From clip coordinates to the fixed-point coordinates of the framebuffer.

use bytemuck::{Pod, Zeroable};

use super::bounds::Bounds;
use crate::api::{MAX_FRAMEBUFFER_SIZE, Rasterization, SUBPIXEL_BITS, Viewport};
use crate::simd::{Floats, Group, Ints, Isa};

/// One pixel in fixed point.
pub const PIXEL: i32 = 1 << SUBPIXEL_BITS;

/// Triangles are clipped only where they leave the guard band, a square around the largest
/// framebuffer. With room for wide lines around it, edge functions still fit 32 bits in a tile.
pub const GUARD_CENTRE: f32 = (MAX_FRAMEBUFFER_SIZE as i32 / 2 * PIXEL) as f32;
pub const GUARD_RADIUS: f32 = GUARD_CENTRE + (2048 * PIXEL) as f32;

/// Whether a vertex at the very edge of the guard band is inside is for the clipper alone to say.
pub const SURE_RADIUS: f32 = GUARD_RADIUS - PIXEL as f32;

/// The viewport transform, as vertex code reads it. Its x and y are in fixed point.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Transform {
    pub scale: [f32; 3],
    pub offset: [f32; 3],
}

/// What rasterization needs of a viewport.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewportState {
    pub transform: Transform,
    /// The pixels that primitives may touch. It lies inside the viewport, which stands in for clipping
    /// triangles to its sides, and cuts wide points and lines as GPUs do.
    pub scissor: Bounds,
    /// What depth is clamped to.
    pub depth_range: [f32; 2],
}

/// A vertex in the framebuffer: the first group of its words.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct ScreenPosition {
    pub x: i32,
    pub y: i32,
    pub z: f32,
    /// 1/w. A vertex that needs clipping has a negative one, and in `x` a bit for each plane that it is outside.
    pub inverse_w: f32,
}

impl From<ScreenPosition> for Group {
    fn from(position: ScreenPosition) -> Group {
        bytemuck::cast(position)
    }
}

/// All the pixels that a polygon in fixed point may touch.
pub fn pixels_around(outline: &[[i32; 2]]) -> Bounds {
    let pixels = outline.iter().map(|corner| corner.map(|fixed| fixed >> SUBPIXEL_BITS));
    pixels.map(|low| Bounds { low, high: low.map(|low| low + 1) }).fold(Bounds::default(), Bounds::union)
}

impl ViewportState {
    pub fn new(
        viewport: &Viewport,
        rasterization: &Rasterization,
        area: Bounds,
        has_fixed_point_depth: bool,
    ) -> Self {
        let Viewport { x, y, width, height, min_depth, max_depth, scissor } = *viewport;
        let (depth_scale, depth_offset) = match rasterization.negative_one_to_one {
            true => ((max_depth - min_depth) / 2.0, (max_depth + min_depth) / 2.0),
            false => (max_depth - min_depth, min_depth),
        };
        let pixel = PIXEL as f32;
        let transform = Transform {
            scale: [width / 2.0 * pixel, height / 2.0 * pixel, depth_scale],
            offset: [(x + width / 2.0) * pixel, (y + height / 2.0) * pixel, depth_offset],
        };
        let first_centre = |edge: f32| (edge - 0.5).ceil() as i32;
        let inside = Bounds {
            low: [x.min(x + width), y.min(y + height)].map(first_centre),
            high: [x.max(x + width), y.max(y + height)].map(first_centre),
        };
        let scissor = area.intersect(scissor.into());
        let ordered = [min_depth.min(max_depth), min_depth.max(max_depth)];
        let is_unlimited = rasterization.unrestricted_depth && !has_fixed_point_depth;
        let limits = if is_unlimited { [f32::MIN, f32::MAX] } else { [0.0, 1.0] };
        let depth_range = match rasterization.depth_clamp {
            // Adding zero removes the sign of a zero, which the early depth test would see.
            true => rasterization
                .depth_clamp_range
                .unwrap_or(ordered)
                .map(|z| z.clamp(limits[0], limits[1]) + 0.0),
            false => limits,
        };
        Self { transform, scissor: scissor.intersect(inside), depth_range }
    }
}

impl Transform {
    /// The position of a vertex in the guard band, with the bits that vertex code gives.
    #[inline(always)]
    pub fn project(&self, [x, y, z, w]: [f32; 4]) -> ScreenPosition {
        let inverse_w = 1.0 / w;
        let snap = |value: f32, axis: usize| {
            let exact = (value * inverse_w).mul_add(self.scale[axis], self.offset[axis]);
            exact.clamp(GUARD_CENTRE - GUARD_RADIUS, GUARD_CENTRE + GUARD_RADIUS).round_ties_even() as i32
        };
        ScreenPosition {
            x: snap(x, 0),
            y: snap(y, 1),
            z: (z / w).mul_add(self.scale[2], self.offset[2]),
            inverse_w,
        }
    }

    /// The words of [`Self::project`] for eight vertices. The last is not positive unless the vertex is surely in
    /// the guard band, and its z is finite and, if `near` is given, between `near * w` and `w`.
    #[inline(always)]
    pub fn project_eight<I: Isa>(&self, [x, y, z, w]: [Floats<I>; 4], near: Option<f32>) -> [Ints<I>; 4] {
        let inverse_w = Floats::splat(1.0) / w;
        let mut scaled = [x * inverse_w, y * inverse_w, z / w];
        for (axis, value) in scaled.iter_mut().enumerate() {
            *value = value.mul_add(Floats::splat(self.scale[axis]), Floats::splat(self.offset[axis]));
        }
        let mut inside = z.abs().lt(Floats::splat(f32::INFINITY));
        for &value in &scaled[..2] {
            inside = inside & (value - Floats::splat(GUARD_CENTRE)).abs().lt(Floats::splat(SURE_RADIUS));
        }
        if let Some(near) = near {
            inside = (z.lt(Floats::splat(near) * w) | w.lt(z)).not_and(inside);
        }
        let [x, y] = [(scaled[0].bits() & inside).as_floats(), (scaled[1].bits() & inside).as_floats()];
        [x.round(), y.round(), scaled[2].bits(), inverse_w.bits() & inside]
    }

    /// The position in pixels, which is not snapped, and the depth of a point that clipping has made.
    pub fn project_precisely(&self, position: [f64; 4]) -> ([f64; 2], f32) {
        let scaled = |axis: usize| {
            position[axis] / position[3] * f64::from(self.scale[axis]) + f64::from(self.offset[axis])
        };
        let [low, high] = [GUARD_CENTRE - GUARD_RADIUS, GUARD_CENTRE + GUARD_RADIUS].map(f64::from);
        ([0, 1].map(|axis| scaled(axis).clamp(low, high) / f64::from(PIXEL)), scaled(2) as f32)
    }

    /// The guard band along one axis, in normalised device coordinates.
    pub fn guard_band(&self, axis: usize) -> [f64; 2] {
        let [a, b] = [-GUARD_RADIUS, GUARD_RADIUS].map(|side| {
            (f64::from(GUARD_CENTRE + side) - f64::from(self.offset[axis])) / f64::from(self.scale[axis])
        });
        [a.min(b), a.max(b)]
    }
}

/// The first and last pixel along one axis with a sample that triangles might cover.
#[inline(always)]
pub fn covered_span<I: Isa>([a, b, c]: [Ints<I>; 3], multisampled: bool) -> [Ints<I>; 2] {
    let margin = if multisampled { 0 } else { PIXEL / 2 };
    let first = a.min(b).min(c) + Ints::splat((margin - 1).max(0));
    let last = a.max(b).max(c) - Ints::splat(margin + 1);
    [first.shr(SUBPIXEL_BITS), last.shr(SUBPIXEL_BITS)]
}
