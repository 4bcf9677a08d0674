//! Multiply-add with one rounding, also on CPUs that have no such instruction.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{MemFlagsData, types};

use super::convert::{demote, promote};
use super::half::{Half, each};
use super::translate::emit;
use crate::ir::{Fused, Import, Type};

/// The one host routine that this back end calls by itself.
pub static FUSED_DOUBLES: Import =
    Import::new("fused_doubles", &[Type::I64], None, fused_doubles as *const ());

/// Replaces the first operand by the result, which IEEE 754 defines to the last bit.
extern "C" fn fused_doubles([a, b, c]: &mut [[f64; 2]; 3]) {
    *a = [0, 1].map(|lane| a[lane].mul_add(b[lane], c[lane]));
}

pub fn multiply_add<'t, 'a>(form: Fused, [a, b, c]: [Half<'t, 'a>; 3]) -> Half<'t, 'a> {
    let t = a.t;
    let a = if matches!(form, Fused::NegMulAdd | Fused::NegMulSub) { a.fneg() } else { a };
    let c = if matches!(form, Fused::MulSub | Fused::NegMulSub) { c.fneg() } else { c };
    if t.target.has_fma {
        a.like(emit!(t, fma(a.value, b.value, c.value)))
    } else if a.ty == types::F32X4 {
        demote(each([a, b, c].map(promote), types::F64X2, |[a, b, c]| sum_rounded_to_odd(a * b, c)))
    } else {
        for (offset, operand) in [(0, a), (16, b), (32, c)] {
            emit!(t, store(MemFlagsData::trusted(), operand.value, t.scratch_address(), offset));
        }
        t.call(&FUSED_DOUBLES, &[t.scratch_address()]);
        a.like(emit!(t, load(a.ty, MemFlagsData::trusted(), t.scratch_address(), 0)))
    }
}

/// The product of two `f32` is exactly an `f64`. An inexact sum that takes its odd neighbour can then be
/// rounded again with no harm (Boldo and Melquiond, 2008).
fn sum_rounded_to_odd<'t, 'a>(a: Half<'t, 'a>, b: Half<'t, 'a>) -> Half<'t, 'a> {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    // An infinite sum has a NaN for its error, and stays as it is.
    let inexact = error.fabs().compare_float(FloatCC::GreaterThan, a.splat(0)) >> 63;
    let rounded_outward = (sum.bits() ^ error) >> 63 & inexact;
    ((sum.bits() - rounded_outward) | inexact).cast(sum.ty)
}
