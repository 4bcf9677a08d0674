//! Tessellation levels after clamping and rounding ("Tessellator Spacing").

use shader::{Domain, Spacing};

use super::Mode;

pub const MAX_TESSELLATION_LEVEL: u32 = 64;

/// Domain coordinates are fixed point, so that `1 - x` is exact and shared edges have no cracks.
pub const ONE: u32 = 1 << 22;

/// The specification's 1 + ε. The inner vertices that it makes with odd spacing lie on the edges, so that
/// the set of inner triangles does not depend on the outer levels ("Tessellation Invariance").
const JUST_OVER_ONE: f32 = 1f32.next_up();

/// How one edge is divided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Division {
    pub segments: u32,
    /// Clamped, and for equal spacing rounded.
    level: f32,
}

impl Division {
    const WHOLE: Self = Self { segments: 1, level: 1.0 };

    fn new(level: f32, spacing: Spacing) -> Self {
        let (least, greatest) = match spacing {
            Spacing::Equal => (1, MAX_TESSELLATION_LEVEL),
            Spacing::FractionalEven => (2, MAX_TESSELLATION_LEVEL),
            Spacing::FractionalOdd => (1, MAX_TESSELLATION_LEVEL - 1),
        };
        // Unlike `clamp`, this turns a NaN into the least level.
        let level = level.max(least as f32).min(greatest as f32);
        let whole = level.ceil() as u32;
        match spacing {
            Spacing::Equal => Self { segments: whole, level: whole as f32 },
            Spacing::FractionalEven => Self { segments: whole.next_multiple_of(2), level },
            Spacing::FractionalOdd => Self { segments: whole | 1, level },
        }
    }

    /// Where a vertex lies along the edge. The placement is that of Direct3D's reference tessellator, which GPUs
    /// share and whose pictures VK-GL-CTS compares with: each vertex moves evenly from its place in the division that
    /// has two segments fewer to its place in this one.
    pub fn position(self, vertex: u32) -> u32 {
        let segments = f64::from(self.segments);
        let place = |vertex: u32, segments: f64| f64::from(vertex) * f64::from(ONE) / segments;
        let coarser = (segments - f64::from(self.level)) / 2.0;
        match 2 * vertex {
            0 => 0,
            twice if twice > self.segments => ONE - self.position(self.segments - vertex),
            twice if twice == self.segments => ONE / 2,
            _ => {
                let origin = place(vertex - u32::from(vertex > self.short_segment()), segments - 2.0);
                (coarser * origin + (1.0 - coarser) * place(vertex, segments) + 0.5) as u32
            }
        }
    }

    /// The segment of the first half that grows from nothing. From one power of two to the next, a new one appears
    /// after each of the old segments in turn.
    fn short_segment(self) -> u32 {
        let old = (self.segments - 2) / 2;
        old.checked_ilog2().map_or(0, |log| 2 * (old - (1 << log)) + 1)
    }
}

/// All that decides a patch's vertices. Divisions that its domain lacks are whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    pub mode: Mode,
    pub outer: [Division; 4],
    pub inner: [Division; 2],
}

impl Levels {
    /// There are none for a discarded patch.
    pub fn new(mode: Mode, outer: [f32; 4], inner: [f32; 2]) -> Option<Self> {
        let (edges, axes) = match mode.domain {
            Domain::Isolines => (2, 0),
            Domain::Triangles => (3, 1),
            Domain::Quads => (4, 2),
        };
        if !outer[..edges].iter().all(|&level| level > 0.0) {
            return None;
        }
        let mut levels = Self { mode, outer: [Division::WHOLE; 4], inner: [Division::WHOLE; 2] };
        for (division, &level) in levels.outer.iter_mut().zip(&outer[..edges]) {
            *division = Division::new(level, mode.spacing);
        }
        if mode.domain == Domain::Isolines {
            levels.outer[0] = Division::new(outer[0], Spacing::Equal);
        }
        if levels.outer != [Division::WHOLE; 4] || inner[..axes].iter().any(|&level| level > 1.0) {
            for (division, &level) in levels.inner.iter_mut().zip(&inner[..axes]) {
                *division = Division::new(level.max(JUST_OVER_ONE), mode.spacing);
            }
        }
        Some(levels)
    }

    /// How many primitives the patch becomes.
    pub fn primitives(&self) -> u32 {
        let [a, b, c, d] = self.outer.map(|division| division.segments);
        let [across, down] = self.inner.map(|division| division.segments);
        let (boundary, interior) = match self.mode.domain {
            Domain::Isolines => return a * (b + u32::from(self.mode.points)),
            Domain::Triangles => {
                (a + b + c, (1..=across / 2).map(|ring| (3 * (across - 2 * ring)).max(1)).sum())
            }
            Domain::Quads => (a + b + c + d, (across - 1) * (down - 1)),
        };
        // Euler's formula gives the triangles.
        if self.mode.points { boundary + interior } else { boundary + 2 * interior - 2 }
    }
}
