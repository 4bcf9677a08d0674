//! The specification's formulas in plain scalar code, which shares nothing with the driver.

use std::array::from_fn;

use ash::vk::{self, BlendFactor, BlendOp, CompareOp, SamplerAddressMode, StencilOp};

use super::{Pixels, Vertex};

pub type Colour = [f32; 4];

/// The standard sample locations ("Multisampling"), in 16ths of a pixel.
pub fn sample_location(samples: u32, sample: u32) -> [f64; 2] {
    let table: &[[u8; 2]] = match samples {
        1 => &[[8, 8]],
        2 => &[[12, 12], [4, 4]],
        4 => &[[6, 2], [14, 6], [2, 10], [10, 14]],
        _ => &[[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]],
    };
    table[sample as usize].map(|sixteenths| f64::from(sixteenths) / 16.0)
}

pub fn centre(x: u32, y: u32) -> [f64; 2] {
    [f64::from(x) + 0.5, f64::from(y) + 0.5]
}

/// The vertex that lands on `point` of a square viewport, at depth `z`.
pub fn vertex(size: u32, point: [f64; 2], z: f32, colour: Colour) -> Vertex {
    let [x, y] = point.map(|p| (2.0 * p / f64::from(size) - 1.0) as f32);
    [[x, y, z, 1.0], colour]
}

/// One triangle over the whole viewport.
pub fn screen(z: f32, colour: Colour) -> [Vertex; 3] {
    [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|[x, y]| [[x, y, z, 1.0], colour])
}

/// Positive if `p` is to the right of the line from `a` to `b`, with y pointing down.
pub fn edge(a: [f64; 2], b: [f64; 2], p: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
}

/// Coverage by the top-left rule. It is exact for corners on the sub-pixel grid.
pub fn covers([a, b, c]: [[f64; 2]; 3], p: [f64; 2]) -> bool {
    let area = edge(a, b, c);
    let (b, c) = if area > 0.0 { (b, c) } else { (c, b) };
    area != 0.0
        && [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
            let top_or_left = to[1] < from[1] || (to[1] == from[1] && to[0] > from[0]);
            edge(from, to, p) > 0.0 || (edge(from, to, p) == 0.0 && top_or_left)
        })
}

/// The weights of three clip-space corners at a point of a square viewport, divided by that point's w. All
/// are positive where the triangle is seen, whichever side of the eye its corners are on.
pub fn clip_weights(size: u32, corners: [[f32; 4]; 3], point: [f64; 2]) -> [f64; 3] {
    let rows = corners.map(|[x, y, _, w]| [x, y, w].map(f64::from));
    let [x, y] = point.map(|p| 2.0 * p / f64::from(size) - 1.0);
    from_fn(|i| determinant(from_fn(|j| if i == j { [x, y, 1.0] } else { rows[j] })) / determinant(rows))
}

fn determinant([a, b, c]: [[f64; 3]; 3]) -> f64 {
    (0..3).map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])).sum()
}

/// The weighted mean of three values.
pub fn interpolate(weights: [f64; 3], values: [Colour; 3]) -> Colour {
    let total: f64 = weights.iter().sum();
    from_fn(|c| ((0..3).map(|i| weights[i] * f64::from(values[i][c])).sum::<f64>() / total) as f32)
}

pub fn compare<T: PartialOrd>(op: CompareOp, a: T, b: T) -> bool {
    match op {
        CompareOp::NEVER => false,
        CompareOp::LESS => a < b,
        CompareOp::EQUAL => a == b,
        CompareOp::LESS_OR_EQUAL => a <= b,
        CompareOp::GREATER => a > b,
        CompareOp::NOT_EQUAL => a != b,
        CompareOp::GREATER_OR_EQUAL => a >= b,
        _ => true,
    }
}

pub fn stencil(op: StencilOp, stored: u8, reference: u8) -> u8 {
    match op {
        StencilOp::KEEP => stored,
        StencilOp::ZERO => 0,
        StencilOp::REPLACE => reference,
        StencilOp::INCREMENT_AND_CLAMP => stored.saturating_add(1),
        StencilOp::DECREMENT_AND_CLAMP => stored.saturating_sub(1),
        StencilOp::INVERT => !stored,
        StencilOp::INCREMENT_AND_WRAP => stored.wrapping_add(1),
        _ => stored.wrapping_sub(1),
    }
}

/// "Blending", without the second source.
pub fn blend(
    state: &vk::PipelineColorBlendAttachmentState,
    constant: Colour,
    s: Colour,
    d: Colour,
) -> Colour {
    from_fn(|c| {
        let factor = |factor| match factor {
            BlendFactor::ZERO => 0.0,
            BlendFactor::SRC_COLOR => s[c],
            BlendFactor::ONE_MINUS_SRC_COLOR => 1.0 - s[c],
            BlendFactor::DST_COLOR => d[c],
            BlendFactor::ONE_MINUS_DST_COLOR => 1.0 - d[c],
            BlendFactor::SRC_ALPHA => s[3],
            BlendFactor::ONE_MINUS_SRC_ALPHA => 1.0 - s[3],
            BlendFactor::DST_ALPHA => d[3],
            BlendFactor::ONE_MINUS_DST_ALPHA => 1.0 - d[3],
            BlendFactor::CONSTANT_COLOR => constant[c],
            BlendFactor::ONE_MINUS_CONSTANT_COLOR => 1.0 - constant[c],
            BlendFactor::CONSTANT_ALPHA => constant[3],
            BlendFactor::ONE_MINUS_CONSTANT_ALPHA => 1.0 - constant[3],
            BlendFactor::SRC_ALPHA_SATURATE if c < 3 => s[3].min(1.0 - d[3]),
            _ => 1.0,
        };
        let (op, source, destination) = match c {
            3 => (state.alpha_blend_op, state.src_alpha_blend_factor, state.dst_alpha_blend_factor),
            _ => (state.color_blend_op, state.src_color_blend_factor, state.dst_color_blend_factor),
        };
        match op {
            _ if state.color_write_mask.as_raw() >> c & 1 == 0 => d[c],
            BlendOp::ADD => s[c] * factor(source) + d[c] * factor(destination),
            BlendOp::SUBTRACT => s[c] * factor(source) - d[c] * factor(destination),
            BlendOp::REVERSE_SUBTRACT => d[c] * factor(destination) - s[c] * factor(source),
            BlendOp::MIN => s[c].min(d[c]),
            _ => s[c].max(d[c]),
        }
    })
}

pub fn to_unorm8(colour: Colour) -> [u8; 4] {
    colour.map(|c| (c.clamp(0.0, 1.0) * 255.0).round() as u8)
}

pub fn from_unorm8(texel: [u8; 4]) -> Colour {
    texel.map(|c| f32::from(c) / 255.0)
}

pub fn decode_srgb(colour: Colour) -> Colour {
    let decode = |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    from_fn(|c| if c == 3 { colour[c] } else { decode(colour[c]) })
}

pub fn encode_srgb(colour: Colour) -> Colour {
    let encode = |c: f32| if c <= 0.0031308 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
    from_fn(|c| if c == 3 { colour[c] } else { encode(colour[c]) })
}

pub fn mix(a: Colour, b: Colour, t: f32) -> Colour {
    from_fn(|c| a[c] + (b[c] - a[c]) * t)
}

/// "Wrapping Operation". `None` is the border.
pub fn wrap(mode: SamplerAddressMode, i: i32, size: u32) -> Option<u32> {
    let (size, mirror) = (size as i32, |n: i32| if n >= 0 { n } else { -(1 + n) });
    let wrapped = match mode {
        SamplerAddressMode::REPEAT => i.rem_euclid(size),
        SamplerAddressMode::MIRRORED_REPEAT => size - 1 - mirror(i.rem_euclid(2 * size) - size),
        SamplerAddressMode::CLAMP_TO_EDGE => i.clamp(0, size - 1),
        SamplerAddressMode::MIRROR_CLAMP_TO_EDGE => mirror(i).min(size - 1),
        _ => i,
    };
    (0..size).contains(&wrapped).then_some(wrapped as u32)
}

/// One level of a 2D image at normalised coordinates, with a transparent black border.
pub fn sample(
    level: &Pixels<Colour>,
    filter: vk::Filter,
    mode: SamplerAddressMode,
    [s, t]: [f32; 2],
) -> Colour {
    let (width, height) = (level.width, level.values.len() as u32 / level.width);
    let texel = |i: f32, j: f32| {
        let place = wrap(mode, i.floor() as i32, width).zip(wrap(mode, j.floor() as i32, height));
        place.map_or([0.0; 4], |place| level[place])
    };
    let (u, v) = (s * width as f32, t * height as f32);
    if filter == vk::Filter::NEAREST {
        return texel(u, v);
    }
    let (u, v) = (u - 0.5, v - 0.5);
    let row = |v| mix(texel(u, v), texel(u + 1.0, v), u - u.floor());
    mix(row(v), row(v + 1.0), v - v.floor())
}

/// "Cube Map Face Selection": the face and the coordinates on it.
pub fn cube_face([x, y, z]: [f32; 3]) -> (u32, [f32; 2]) {
    let (face, s, t, major) = if z.abs() >= x.abs().max(y.abs()) {
        (4, x * z.signum(), -y, z)
    } else if y.abs() >= x.abs() {
        (2, x, z * y.signum(), y)
    } else {
        (0, -z * x.signum(), -y, x)
    };
    (face + u32::from(major < 0.0), [s, t].map(|c| 0.5 * c / major.abs() + 0.5))
}
