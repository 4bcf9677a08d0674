//! Rare 64-bit computations that are not worth lane code. A 64-bit value is two words, low word first.

/// A computation that the host does for one lane at a time.
///
/// Division by zero gives zero, as does the remainder. Conversions to integers truncate and
/// saturate, and NaN gives zero; conversions to floats round to the nearest even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[repr(u32)]
pub enum Routine {
    UDiv64,
    SDiv64,
    URem64,
    /// Takes the dividend's sign.
    SRem64,
    DoubleToS32,
    DoubleToU32,
    DoubleToS64,
    DoubleToU64,
    S64ToDouble,
    U64ToDouble,
    S64ToFloat,
    U64ToFloat,
    /// Rounds an inexact result to the odd neighbour, so that rounding it again to a half is correct.
    DoubleToOddFloat,
}

impl Routine {
    pub fn operand_count(self) -> usize {
        use Routine::*;
        if matches!(self, UDiv64 | SDiv64 | URem64 | SRem64) { 4 } else { 2 }
    }

    pub fn result_count(self) -> usize {
        use Routine::*;
        if matches!(self, DoubleToS32 | DoubleToU32 | S64ToFloat | U64ToFloat | DoubleToOddFloat) {
            1
        } else {
            2
        }
    }

    pub fn evaluate(self, words: [u32; 4]) -> [u32; 2] {
        use Routine::*;
        let [a, b] = [0, 2].map(|low| u64::from(words[low]) | u64::from(words[low + 1]) << 32);
        let double = f64::from_bits(a);
        let result = match self {
            UDiv64 | SDiv64 | URem64 | SRem64 if b == 0 => 0,
            UDiv64 => a / b,
            SDiv64 => (a as i64).wrapping_div(b as i64) as u64,
            URem64 => a % b,
            SRem64 => (a as i64).wrapping_rem(b as i64) as u64,
            DoubleToS32 => (double as i32 as u32).into(),
            DoubleToU32 => (double as u32).into(),
            DoubleToS64 => double as i64 as u64,
            DoubleToU64 => double as u64,
            S64ToDouble => (a as i64 as f64).to_bits(),
            U64ToDouble => (a as f64).to_bits(),
            S64ToFloat => (a as i64 as f32).to_bits().into(),
            U64ToFloat => (a as f32).to_bits().into(),
            DoubleToOddFloat => round_to_odd(double).into(),
        };
        [result as u32, (result >> 32) as u32]
    }
}

fn round_to_odd(exact: f64) -> u32 {
    if exact.is_nan() {
        return f32::NAN.to_bits();
    }
    let nearest = exact as f32;
    let truncated = nearest.to_bits() - u32::from(f64::from(nearest).abs() > exact.abs());
    truncated | u32::from(f64::from(nearest) != exact)
}
