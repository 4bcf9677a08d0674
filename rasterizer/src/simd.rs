//! Eight-lane arithmetic for the parts of the pipeline that are not generated.
//!
//! Each operation is one AVX2 instruction or a loop over lanes with the same result. Code is written
//! once, generic over [`Isa`], and must be inlined whole into [`dispatch`]: closures are not.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::array::from_fn;
use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Sub};

use bytemuck::cast;

pub const LANES: usize = 8;

/// Four words that are loaded and stored together.
pub type Group = [u32; 4];

/// An instruction set. Only [`dispatch`] can name one, so code that has one may use it.
pub trait Isa: Copy {
    #[cfg(target_arch = "x86_64")]
    const AVX2: bool;
}

#[derive(Clone, Copy)]
struct Portable;

impl Isa for Portable {
    #[cfg(target_arch = "x86_64")]
    const AVX2: bool = false;
}

/// Work that is compiled for each instruction set.
pub trait Vectorised<T = ()> {
    fn run<I: Isa>(self) -> T;
}

/// Runs `work` with the best instructions that the processor has.
#[inline]
pub fn dispatch<T>(work: impl Vectorised<T>) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[derive(Clone, Copy)]
        struct Avx2;

        impl Isa for Avx2 {
            const AVX2: bool = true;
        }

        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
        fn run_avx2<T>(work: impl Vectorised<T>) -> T {
            work.run::<Avx2>()
        }

        static SUPPORTED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("fma")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("popcnt")
        });
        if *SUPPORTED {
            // SAFETY: the processor has the features.
            return unsafe { run_avx2(work) };
        }
    }
    run_portable(work)
}

#[inline(never)]
fn run_portable<T>(work: impl Vectorised<T>) -> T {
    work.run::<Portable>()
}

/// Starts to bring a value into the cache.
#[inline(always)]
pub fn prefetch<T>(_value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it accepts any address.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(_value.cast());
    }
}

macro_rules! either {
    ($avx2:expr, $portable:expr) => {{
        #[cfg(target_arch = "x86_64")]
        if I::AVX2 {
            // SAFETY: `dispatch` names this instruction set only on a processor that has it.
            return unsafe { $avx2 };
        }
        $portable
    }};
}

#[cfg(target_arch = "x86_64")]
type Registers = (__m256i, __m256);
#[cfg(not(target_arch = "x86_64"))]
type Registers = ([i32; LANES], [f32; LANES]);

trait Pair {
    type First;
    type Second;
}

impl<A, B> Pair for (A, B) {
    type First = A;
    type Second = B;
}

/// Integers. As a condition, a lane is true when it is negative.
#[derive(Clone, Copy)]
pub struct Ints<I>(<Registers as Pair>::First, PhantomData<I>);

#[derive(Clone, Copy)]
pub struct Floats<I>(<Registers as Pair>::Second, PhantomData<I>);

macro_rules! binary {
    ($type:ident: $($vis:vis $name:ident -> $result:ident, $avx2:expr, |$a:ident, $b:ident| $lane:expr;)*) => {$(
        #[inline(always)]
        $vis fn $name(self, other: Self) -> $result<I> {
            either!($result(cast($avx2(self.0, other.0)), PhantomData), {
                let (a, b) = (self.lanes(), other.lanes());
                $result::new(from_fn(|lane| {
                    let ($a, $b) = (a[lane], b[lane]);
                    $lane
                }))
            })
        }
    )*};
}

/// Operations on each of the 32 bytes.
macro_rules! bytewise {
    ($($name:ident, $avx2:expr, $byte:expr;)*) => {
        binary! { Ints: $(pub $name -> Ints, $avx2, |a, b| {
            let (a, b) = (a.to_le_bytes(), b.to_le_bytes());
            i32::from_le_bytes(from_fn(|byte| $byte(a[byte], b[byte])))
        };)* }
    };
}

macro_rules! operators {
    ($type:ident: $($trait:ident $name:ident, $avx2:expr, |$a:ident, $b:ident| $lane:expr;)*) => {$(
        impl<I: Isa> $trait for $type<I> {
            type Output = Self;
            binary!($type: $name -> $type, $avx2, |$a, $b| $lane;);
        }
    )*};
}

operators! { Ints:
    Add add, _mm256_add_epi32, |a, b| a.wrapping_add(b);
    Sub sub, _mm256_sub_epi32, |a, b| a.wrapping_sub(b);
    Mul mul, _mm256_mullo_epi32, |a, b| a.wrapping_mul(b);
    BitAnd bitand, _mm256_and_si256, |a, b| a & b;
    BitOr bitor, _mm256_or_si256, |a, b| a | b;
    BitXor bitxor, _mm256_xor_si256, |a, b| a ^ b;
}

operators! { Floats:
    Add add, _mm256_add_ps, |a, b| a + b;
    Sub sub, _mm256_sub_ps, |a, b| a - b;
    Mul mul, _mm256_mul_ps, |a, b| a * b;
    Div div, _mm256_div_ps, |a, b| a / b;
}

impl<I: Isa> Ints<I> {
    #[inline(always)]
    pub fn new(lanes: [i32; LANES]) -> Self {
        Self(cast(lanes), PhantomData)
    }

    #[inline(always)]
    pub fn splat(value: i32) -> Self {
        either!(Self(_mm256_set1_epi32(value), PhantomData), Self::new([value; LANES]))
    }

    /// 0, 1, 2 and so on.
    #[inline(always)]
    pub fn indices() -> Self {
        Self::new([0, 1, 2, 3, 4, 5, 6, 7])
    }

    #[inline(always)]
    pub fn lanes(self) -> [i32; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    pub fn words(self) -> [u32; LANES] {
        cast(self.0)
    }

    /// The first eight words of `from`.
    #[inline(always)]
    pub fn load(from: &[u32]) -> Self {
        Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[..LANES])), PhantomData)
    }

    #[inline(always)]
    pub fn store(self, to: &mut [u32]) {
        to[..LANES].copy_from_slice(&self.words());
    }

    #[inline(always)]
    pub fn from_bytes(bytes: [u8; LANES]) -> Self {
        either!(
            Self(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(cast(bytes))), PhantomData),
            Self::new(bytes.map(i32::from))
        )
    }

    binary! { Ints:
        pub min -> Ints, _mm256_min_epi32, |a, b| a.min(b);
        pub max -> Ints, _mm256_max_epi32, |a, b| a.max(b);
        pub gt -> Ints, _mm256_cmpgt_epi32, |a, b| -i32::from(a > b);
        pub eq -> Ints, _mm256_cmpeq_epi32, |a, b| -i32::from(a == b);
        pub not_and -> Ints, _mm256_andnot_si256, |a, b| !a & b;
        pub shl_each -> Ints, _mm256_sllv_epi32, |a, b| a.checked_shl(b as u32).unwrap_or(0);
        pub shr_each -> Ints, _mm256_srlv_epi32, |a, b| (a as u32).checked_shr(b as u32).unwrap_or(0) as i32;
    }

    bytewise! {
        add_bytes, _mm256_add_epi8, u8::wrapping_add;
        saturating_add_bytes, _mm256_adds_epu8, u8::saturating_add;
        saturating_sub_bytes, _mm256_subs_epu8, u8::saturating_sub;
        eq_bytes, _mm256_cmpeq_epi8, |a, b| if a == b { u8::MAX } else { 0 };
    }

    /// The highest bit of each byte.
    #[inline(always)]
    pub fn byte_signs(self) -> u32 {
        either!(
            _mm256_movemask_epi8(self.0) as u32,
            cast::<_, [u8; 32]>(self.0).iter().rev().fold(0, |bits, &byte| bits << 1 | u32::from(byte >> 7))
        )
    }

    /// A byte of ones for each bit that is set.
    #[inline(always)]
    pub fn bytes_of_bits(bits: u32) -> Self {
        either!(
            {
                const ONES: i64 = 0x0101_0101_0101_0101;
                let sources = _mm256_setr_epi64x(0, ONES, 2 * ONES, 3 * ONES);
                let spread = Self(_mm256_shuffle_epi8(Self::splat(bits as i32).0, sources), PhantomData);
                let own = Self(_mm256_set1_epi64x(0x8040_2010_0804_0201u64 as i64), PhantomData);
                (spread & own).eq_bytes(own)
            },
            Self::new(cast(from_fn::<u8, 32, _>(|byte| 0u8.wrapping_sub((bits >> byte & 1) as u8))))
        )
    }

    #[inline(always)]
    pub fn shl(self, bits: u32) -> Self {
        either!(
            Self(_mm256_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32)), PhantomData),
            Self::new(self.lanes().map(|lane| lane << bits))
        )
    }

    /// Keeps the sign.
    #[inline(always)]
    pub fn shr(self, bits: u32) -> Self {
        either!(
            Self(_mm256_sra_epi32(self.0, _mm_cvtsi32_si128(bits as i32)), PhantomData),
            Self::new(self.lanes().map(|lane| lane >> bits))
        )
    }

    /// One bit for each true lane.
    #[inline(always)]
    pub fn signs(self) -> u32 {
        either!(
            _mm256_movemask_ps(cast(self.0)) as u32,
            self.lanes().iter().rev().fold(0, |bits, &lane| bits << 1 | u32::from(lane < 0))
        )
    }

    /// The [`Self::signs`] of four vectors, a byte each.
    #[inline(always)]
    pub fn signs_of_four([a, b, c, d]: [Self; 4]) -> u32 {
        either!(
            {
                let bytes = _mm256_packs_epi16(_mm256_packs_epi32(a.0, b.0), _mm256_packs_epi32(c.0, d.0));
                _mm256_movemask_epi8(Self(bytes, PhantomData).permute(Self::new([0, 4, 1, 5, 2, 6, 3, 7])).0)
                    as u32
            },
            a.signs() | b.signs() << 8 | c.signs() << 16 | d.signs() << 24
        )
    }

    #[inline(always)]
    pub fn select(self, yes: Self, no: Self) -> Self {
        either!(Self(cast(_mm256_blendv_ps(cast(no.0), cast(yes.0), cast(self.0))), PhantomData), {
            let (condition, yes, no) = (self.lanes(), yes.lanes(), no.lanes());
            Self::new(from_fn(|lane| if condition[lane] < 0 { yes[lane] } else { no[lane] }))
        })
    }

    /// Lane `i` of the result is lane `from[i] % 8`.
    #[inline(always)]
    pub fn permute(self, from: Self) -> Self {
        either!(Self(_mm256_permutevar8x32_epi32(self.0, from.0), PhantomData), {
            let lanes = self.lanes();
            Self::new(from.words().map(|lane| lanes[lane as usize % LANES]))
        })
    }

    /// The permutation that moves the lanes whose bits are set to the front.
    #[inline(always)]
    pub fn compaction(bits: u8) -> Self {
        static ORDERS: [[u8; LANES]; 256] = {
            let mut orders = [[0; LANES]; 256];
            let mut step = 0;
            while step < 256 * LANES {
                let (bits, lane) = (step / LANES, step % LANES);
                if bits >> lane & 1 != 0 {
                    orders[bits][(bits & ((1 << lane) - 1)).count_ones() as usize] = lane as u8;
                }
                step += 1;
            }
            orders
        };
        Self::from_bytes(ORDERS[bits as usize])
    }

    #[inline(always)]
    pub fn to_floats(self) -> Floats<I> {
        either!(
            Floats(_mm256_cvtepi32_ps(self.0), PhantomData),
            Floats::new(self.lanes().map(|lane| lane as f32))
        )
    }

    #[inline(always)]
    pub fn as_floats(self) -> Floats<I> {
        Floats(cast(self.0), PhantomData)
    }

    #[inline(always)]
    pub fn from_halves(low: &Group, high: &Group) -> Self {
        either!(Self(_mm256_set_m128i(cast(*high), cast(*low)), PhantomData), Self::new(cast([*low, *high])))
    }

    #[inline(always)]
    pub fn halves(self) -> [Group; 2] {
        either!(
            [cast(_mm256_castsi256_si128(self.0)), cast(_mm256_extracti128_si256::<1>(self.0))],
            cast(self.0)
        )
    }

    /// Lanes `0 8 1 9 4 12 5 13`, then the others likewise.
    #[inline(always)]
    pub fn zip_words(self, other: Self) -> [Self; 2] {
        either!(
            [
                Self(_mm256_unpacklo_epi32(self.0, other.0), PhantomData),
                Self(_mm256_unpackhi_epi32(self.0, other.0), PhantomData)
            ],
            [self.pick(other, [0, 8, 1, 9, 4, 12, 5, 13]), self.pick(other, [2, 10, 3, 11, 6, 14, 7, 15])]
        )
    }

    /// Lanes `0 1 8 9 4 5 12 13`, then the others likewise.
    #[inline(always)]
    pub fn zip_pairs(self, other: Self) -> [Self; 2] {
        either!(
            [
                Self(_mm256_unpacklo_epi64(self.0, other.0), PhantomData),
                Self(_mm256_unpackhi_epi64(self.0, other.0), PhantomData)
            ],
            [self.pick(other, [0, 1, 8, 9, 4, 5, 12, 13]), self.pick(other, [2, 3, 10, 11, 6, 7, 14, 15])]
        )
    }

    /// Lanes `0 1 4 5 2 3 6 7`.
    #[inline(always)]
    pub fn swap_middle_pairs(self) -> Self {
        either!(
            Self(_mm256_permute4x64_epi64::<0b11_01_10_00>(self.0), PhantomData),
            self.pick(self, [0, 1, 4, 5, 2, 3, 6, 7])
        )
    }

    #[inline(always)]
    fn pick(self, other: Self, from: [usize; LANES]) -> Self {
        let both: [i32; 2 * LANES] = cast([self.lanes(), other.lanes()]);
        Self::new(from.map(|lane| both[lane]))
    }

    /// Transposes the 4×4 matrix in each half.
    #[inline(always)]
    pub fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let ([ab_low, ab_high], [cd_low, cd_high]) = (a.zip_words(b), c.zip_words(d));
        let ([x, y], [z, w]) = (ab_low.zip_pairs(cd_low), ab_high.zip_pairs(cd_high));
        [x, y, z, w]
    }

    /// Each word of eight groups as a vector.
    #[inline(always)]
    pub fn from_groups(groups: [&Group; LANES]) -> [Self; 4] {
        Self::transpose([
            Self::from_halves(groups[0], groups[4]),
            Self::from_halves(groups[1], groups[5]),
            Self::from_halves(groups[2], groups[6]),
            Self::from_halves(groups[3], groups[7]),
        ])
    }

    /// The inverse of [`Self::from_groups`].
    #[inline(always)]
    pub fn to_groups(words: [Self; 4]) -> [Group; LANES] {
        let [a, b, c, d] = Self::transpose(words);
        let (a, b, c, d) = (a.halves(), b.halves(), c.halves(), d.halves());
        [a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1]]
    }
}

impl<I: Isa> Floats<I> {
    #[inline(always)]
    pub fn new(lanes: [f32; LANES]) -> Self {
        Self(cast(lanes), PhantomData)
    }

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        either!(Self(_mm256_set1_ps(value), PhantomData), Self::new([value; LANES]))
    }

    #[inline(always)]
    pub fn lanes(self) -> [f32; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    pub fn bits(self) -> Ints<I> {
        Ints(cast(self.0), PhantomData)
    }

    // With a NaN, `min` and `max` give their second operand.
    binary! { Floats:
        pub min -> Floats, _mm256_min_ps, |a, b| if a < b { a } else { b };
        pub max -> Floats, _mm256_max_ps, |a, b| if a > b { a } else { b };
        pub lt -> Ints, _mm256_cmp_ps::<_CMP_LT_OQ>, |a, b| -i32::from(a < b);

    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        (self.bits() & Ints::splat(i32::MAX)).as_floats()
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        (self.bits() ^ Ints::splat(i32::MIN)).as_floats()
    }

    /// `self * factor + addend`, rounded once.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        either!(Self(_mm256_fmadd_ps(self.0, factor.0, addend.0), PhantomData), {
            let (a, b, c) = (self.lanes(), factor.lanes(), addend.lanes());
            Self::new(from_fn(|lane| a[lane].mul_add(b[lane], c[lane])))
        })
    }

    /// The nearest integers, which must be in range.
    #[inline(always)]
    pub fn round(self) -> Ints<I> {
        either!(
            Ints(_mm256_cvtps_epi32(self.0), PhantomData),
            Ints::new(self.lanes().map(|lane| lane.round_ties_even() as i32))
        )
    }
}

/// `a * b - c * d` with the exact result's sign, and within two units in the last place (Kahan).
#[inline(always)]
pub fn determinant<I: Isa>(a: Floats<I>, b: Floats<I>, c: Floats<I>, d: Floats<I>) -> Floats<I> {
    let product = (c * d).negated();
    a.mul_add(b, product) - c.mul_add(d, product)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every operation, on the same operands.
    struct Operations<'a>([[i32; LANES]; 4], &'a mut Vec<[i32; LANES]>);

    impl Vectorised for Operations<'_> {
        fn run<I: Isa>(self) {
            let [a, b, c, d] = self.0.map(Ints::<I>::new);
            let (x, y, z) = (a.to_floats(), (b.shr(9) | Ints::splat(1)).to_floats(), c.to_floats());
            let groups = Ints::to_groups([a, b, c, d]);
            let mut results =
                vec![a + b, a - b, a * b, a & b, a | b, a ^ b, a.min(b), a.max(b), a.gt(b), a.eq(a & b)];
            results.extend([
                a.not_and(b),
                a.shl_each(b & Ints::splat(63)),
                a.shr_each(b & Ints::splat(63)),
                a.shl(5),
                a.select(b, c),
                a.permute(b),
            ]);
            results.extend([
                Ints::compaction(a.signs() as u8),
                Ints::splat(Ints::signs_of_four([a, b, c, d]) as i32),
                a.swap_middle_pairs(),
                x.lt(z),
                (z / y / y).min(y).max(y.abs().negated()).round(),
            ]);
            results.extend([a.add_bytes(b), a.saturating_add_bytes(b), a.saturating_sub_bytes(b)]);
            results.extend([a.eq_bytes(a & b), Ints::bytes_of_bits(a.byte_signs())]);
            results.extend([x + y, x - y, x * y, x / y, determinant(x, y, z, y)].map(Floats::bits));
            results.extend(a.zip_pairs(b).into_iter().chain(Ints::from_groups(groups.each_ref())));
            self.1.extend(results.into_iter().map(Ints::lanes).chain(cast::<_, [[i32; LANES]; 4]>(groups)));
        }
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let operands = from_fn(|_| from_fn(|_| rng.i32(..)));
            let (mut best, mut portable) = (Vec::new(), Vec::new());
            dispatch(Operations(operands, &mut best));
            run_portable(Operations(operands, &mut portable));
            assert_eq!(best, portable);
        }
    }
}
