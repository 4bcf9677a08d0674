//! Four floats in a register. Every x86-64 processor has SSE2, and elsewhere loops give the same bits.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Quad(pub [f32; 4]);

macro_rules! either {
    ($sse:expr, $portable:expr) => {{
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the instructions are part of x86-64, and touch no memory.
        return unsafe { $sse };
        #[cfg(not(target_arch = "x86_64"))]
        $portable
    }};
}

macro_rules! lanewise {
    ($vis:vis $name:ident, $sse:ident, |$a:ident, $b:ident| $lane:expr) => {
        #[inline(always)]
        $vis fn $name(self, other: Self) -> Self {
            either!(
                cast($sse(cast(self), cast(other))),
                Self(std::array::from_fn(|lane| {
                    let ($a, $b) = (self.0[lane], other.0[lane]);
                    $lane
                }))
            )
        }
    };
}

impl Add for Quad {
    type Output = Self;
    lanewise!(add, _mm_add_ps, |a, b| a + b);
}

impl Sub for Quad {
    type Output = Self;
    lanewise!(sub, _mm_sub_ps, |a, b| a - b);
}

impl Mul for Quad {
    type Output = Self;
    lanewise!(mul, _mm_mul_ps, |a, b| a * b);
}

impl BitAnd for Quad {
    type Output = Self;
    lanewise!(bitand, _mm_and_ps, |a, b| f32::from_bits(a.to_bits() & b.to_bits()));
}

impl BitOr for Quad {
    type Output = Self;
    lanewise!(bitor, _mm_or_ps, |a, b| f32::from_bits(a.to_bits() | b.to_bits()));
}

impl Quad {
    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self([value; 4])
    }

    #[inline(always)]
    pub fn point([x, y, z]: [f32; 3]) -> Self {
        Self([x, y, z, 0.0])
    }

    /// As [`Self::point`], in a form that compiles to two loads.
    #[inline(always)]
    pub fn from_bits(xy: u64, z: u32) -> Self {
        either!(
            cast(_mm_unpacklo_epi64(_mm_cvtsi64_si128(xy as i64), _mm_cvtsi32_si128(z as i32))),
            cast([xy, z.into()])
        )
    }

    // With a NaN, these give their second operand.
    lanewise!(pub min, _mm_min_ps, |a, b| if a < b { a } else { b });
    lanewise!(pub max, _mm_max_ps, |a, b| if a > b { a } else { b });

    // These give masks, with all bits set in a lane that is true.
    lanewise!(pub equals, _mm_cmpeq_ps, |a, b| f32::from_bits(if a == b { !0 } else { 0 }));
    lanewise!(pub not_and, _mm_andnot_ps, |a, b| f32::from_bits(!a.to_bits() & b.to_bits()));

    /// A bit for each of x, y and z that is equal.
    #[inline(always)]
    pub fn equal_axes(self, other: Self) -> u32 {
        either!(
            _mm_movemask_ps(_mm_cmpeq_ps(cast(self), cast(other))) as u32 & 7,
            (0..3).map(|axis| u32::from(self.0[axis] == other.0[axis]) << axis).sum()
        )
    }

    #[inline(always)]
    pub fn greatest_axis(self) -> f32 {
        self.max(Self::splat(self.0[1])).max(Self::splat(self.0[2])).0[0]
    }

    /// Rounds towards zero. Lanes outside the range of `i32` give any number.
    #[inline(always)]
    pub fn truncate(self) -> [u32; 4] {
        either!(cast(_mm_cvttps_epi32(cast(self))), self.0.map(|lane| lane as u32))
    }

    /// The counts are below 2³¹.
    #[inline(always)]
    pub fn from_counts(counts: [u32; 4]) -> Self {
        either!(cast(_mm_cvtepi32_ps(cast(counts))), Self(counts.map(|count| count as f32)))
    }

    #[inline(always)]
    pub fn transpose(rows: [Self; 4]) -> [Self; 4] {
        either!(
            {
                let [a, b, c, d]: [__m128; 4] = cast(rows);
                let (low_ab, low_cd) = (_mm_unpacklo_ps(a, b), _mm_unpacklo_ps(c, d));
                let (high_ab, high_cd) = (_mm_unpackhi_ps(a, b), _mm_unpackhi_ps(c, d));
                let (x, y) = (_mm_movelh_ps(low_ab, low_cd), _mm_movehl_ps(low_cd, low_ab));
                cast([x, y, _mm_movelh_ps(high_ab, high_cd), _mm_movehl_ps(high_cd, high_ab)])
            },
            [0, 1, 2, 3].map(|lane| Self(rows.map(|row| row.0[lane])))
        )
    }
}
