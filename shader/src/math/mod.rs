//! Mathematics that no CPU instruction does the same way everywhere.
//!
//! Each function is a short polynomial in lane code, well inside the bounds of "Precision of
//! Individual Operations" in the specification's SPIR-V appendix.

mod exponential;
mod routine;
mod trigonometry;

use jit::Float;

use exponential::{exp2, log2, pow};
pub use routine::Routine;

/// A transcendental function of 32-bit floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Function {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    /// `(y, x)`.
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Exp2,
    Log2,
    /// `(base, exponent)`.
    Pow,
}

impl Function {
    pub fn operand_count(self) -> usize {
        if matches!(self, Function::Atan2 | Function::Pow) { 2 } else { 1 }
    }

    pub fn emit<'a>(self, args: &[Float<'a>]) -> Float<'a> {
        let x = args[0];
        match self {
            Function::Sin => trigonometry::sin(x),
            Function::Cos => trigonometry::cos(x),
            Function::Tan => trigonometry::sin(x) / trigonometry::cos(x),
            Function::Asin => trigonometry::asin(x),
            Function::Acos => trigonometry::acos(x),
            Function::Atan => trigonometry::atan2(x, x.builder().float(1.0)),
            Function::Atan2 => trigonometry::atan2(x, args[1]),
            Function::Sinh => exponential::sinh(x),
            Function::Cosh => exponential::cosh(x),
            Function::Tanh => exponential::tanh(x),
            Function::Asinh => exponential::asinh(x),
            Function::Acosh => exponential::acosh(x),
            Function::Atanh => exponential::atanh(x),
            Function::Exp2 => exp2(x),
            Function::Log2 => log2(x),
            Function::Pow => pow(x, args[1]),
        }
    }
}

/// Horner's rule, with the constant term first.
fn polynomial<'a>(x: Float<'a>, coefficients: &[f32]) -> Float<'a> {
    let terms = coefficients.iter().rev().map(|&coefficient| x.builder().float(coefficient));
    terms.reduce(|sum, coefficient| sum.mul_add(x, coefficient)).unwrap_or(x)
}

/// `x + x³ p(x²)`, which keeps its relative precision near zero.
fn odd_series<'a>(x: Float<'a>, coefficients: &[f32]) -> Float<'a> {
    let square = x * x;
    (x * square).mul_add(polynomial(square, coefficients), x)
}
