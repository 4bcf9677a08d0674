//! Cube maps: choosing a face, and finding the texels beyond its edges.

use jit::{Float, Int, Mask};

use super::view::Level;

/// The face that each lane's direction points at ("Cube Map Face Selection").
pub(super) struct Face<'a> {
    along_z: Mask<'a>,
    /// Of the lanes that are not along z.
    along_y: Mask<'a>,
    /// A sign bit, set where the major axis is below zero.
    sign: Float<'a>,
    /// s and t before they are divided by the major axis.
    minor: [Float<'a>; 2],
    /// One half over the length along the major axis.
    scale: Float<'a>,
}

impl<'a> Face<'a> {
    pub fn new(direction: [Float<'a>; 3]) -> Self {
        let [x, y, z] = direction.map(Float::abs);
        let (along_z, along_y) = (z.ge(x.max(y)), y.ge(x));
        let major: Float = along_z.select(direction[2], along_y.select(direction[1], direction[0]));
        // A NaN's own sign depends on the CPU and on the optimiser.
        let sign = (major.lt(0.0).as_int() << 31).as_float();
        let mut face = Face { along_z, along_y, sign, minor: [major; 2], scale: 0.5 / major.abs() };
        let [s, t, _] = face.orient(direction);
        face.minor = [s, t];
        face
    }

    /// A vector's components along the face's s, t and outward axes.
    fn orient(&self, [x, y, z]: [Float<'a>; 3]) -> [Float<'a>; 3] {
        let pick = |of_x, of_y, of_z| self.along_z.select(of_z, self.along_y.select(of_y, of_x));
        [
            pick(-z ^ self.sign, x, x ^ self.sign),
            self.along_y.and_not(self.along_z).select(z ^ self.sign, -y),
            pick(x, y, z) ^ self.sign,
        ]
    }

    pub fn index(&self) -> Int<'a> {
        let pair: Int = self.along_z.select(4, self.along_y.as_int() & 2);
        pair | self.sign.as_int() >> 31
    }

    pub fn coordinates(&self) -> [Float<'a>; 2] {
        self.minor.map(|minor| minor.mul_add(self.scale, 0.5).clamp(0.0, 1.0))
    }

    /// "Cube Map Derivative Transformation".
    pub fn derivative(&self, of_direction: [Float<'a>; 3]) -> [Float<'a>; 2] {
        let [s, t, major] = self.orient(of_direction);
        let relative = major * (self.scale * -2.0);
        [self.minor[0].mul_add(relative, s) * self.scale, self.minor[1].mul_add(relative, t) * self.scale]
    }
}

/// The directions of each face's s, t and outward axes.
const FRAMES: [[[i32; 3]; 3]; 6] = [
    [[0, 0, -1], [0, -1, 0], [1, 0, 0]],
    [[0, 0, 1], [0, -1, 0], [-1, 0, 0]],
    [[1, 0, 0], [0, 0, 1], [0, 1, 0]],
    [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
    [[1, 0, 0], [0, -1, 0], [0, 0, 1]],
    [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
];

/// In the neighbouring face, the shared edge runs along t.
const RUNS_DOWN: u32 = 3;
/// It runs against that face's axis.
const REVERSED: u32 = 4;
/// It is that face's last row or column.
const AT_END: u32 = 5;

/// The face beyond one edge of `face`, with the three flags above. `side` is -1 or 1.
fn neighbour(face: usize, axis: usize, side: i32) -> i32 {
    let dot = |a: [i32; 3], b: [i32; 3]| (0..3).map(|index| a[index] * b[index]).sum::<i32>();
    let own = FRAMES[face];
    let next = (0..6).find(|&next| dot(FRAMES[next][2], own[axis]) == side).unwrap_or(face);
    let along = usize::from(dot(FRAMES[next][1], own[1 - axis]) != 0);
    let reversed = dot(FRAMES[next][along], own[1 - axis]) < 0;
    let at_end = dot(FRAMES[next][1 - along], own[2]) > 0;
    next as i32 | (along as i32) << RUNS_DOWN | i32::from(reversed) << REVERSED | i32::from(at_end) << AT_END
}

/// The offsets of the four texels of a linear filter, row by row, where the first is at `first`
/// ("Cube Map Edge Handling"). A corner takes the nearest texel of the face to its left or right.
pub(super) fn seamless_offsets<'a>(
    texel_bytes: u32,
    level: &Level<'a>,
    face_offset: Int<'a>,
    face: Int<'a>,
    first: [Int<'a>; 2],
) -> [Int<'a>; 4] {
    let b = face.builder();
    let last = level.size[0] - 1;
    let clamped = first.map(|first| [first.max(0), (first + 1).min(last)]);
    let outside = first.map(|first| [first.sar(31).as_mask(), first.eq(last)]);
    // A footprint crosses at most one edge along each axis, even on a face of one texel.
    let beyond = [0, 1].map(|axis| {
        let table = b.ints(std::array::from_fn(|face| {
            neighbour(face % 6, axis, 1) | neighbour(face % 6, axis, -1) << 8
        }));
        let entry = table.permute(face) >> (outside[axis][0].as_int() & 8);
        let flag = |bit: u32| entry << (31 - bit);
        let [along, across] = [[level.pitch[0], b.uint(texel_bytes)], [b.uint(texel_bytes), level.pitch[0]]]
            .map(|[down, level]| flag(RUNS_DOWN).select_by_sign(down, level));
        let start =
            face_offset + ((entry & 7) - face) * level.pitch[1] + (last & flag(AT_END).sar(31)) * across;
        clamped[1 - axis].map(|index| start + flag(REVERSED).select_by_sign(last - index, index) * along)
    });
    std::array::from_fn(|tap| {
        let (column, row) = (tap % 2, tap / 2);
        let own = face_offset
            + level.distance(texel_bytes, 1, clamped[1][row])
            + level.distance(texel_bytes, 0, clamped[0][column]);
        outside[0][column].select(beyond[0][row], outside[1][row].select(beyond[1][column], own))
    })
}

/// The same four texels as their x, y and face.
pub(super) fn seamless_positions<'a>(
    level: &Level<'a>,
    face: Int<'a>,
    first: [Int<'a>; 2],
) -> [[Int<'a>; 3]; 4] {
    /// No face is larger than this many bits can address.
    const BITS: u32 = 14;
    // With these pitches, the three are the fields of an offset.
    let pitch = [1 << BITS, 1 << (2 * BITS)].map(|pitch| face.builder().int(pitch));
    let offsets = seamless_offsets(1, &Level { pitch, ..*level }, face << (2 * BITS), face, first);
    offsets.map(|offset| {
        [offset & ((1 << BITS) - 1), (offset >> BITS) & ((1 << BITS) - 1), offset >> (2 * BITS)]
    })
}
