//! Scalar integers, which live in general registers and steer branches.

use std::ops;

use super::Builder;
use crate::ir::{Condition, Inst, Op, ScalarOp, ScalarUnary, Type, Value};

/// A 32- or 64-bit integer. As a condition, anything but zero is true; comparisons give zero or one.
///
/// Both operands of an operation have one type, which a literal takes on. `/`, `%` and `>>` are unsigned.
/// Shift counts wrap at the width (those of wide values do not), and dividing by zero gives zero.
#[derive(Clone, Copy)]
pub struct Scalar<'a> {
    pub(super) builder: &'a Builder,
    pub(super) value: Value,
}

/// A scalar, or a literal that stands for one.
pub trait ScalarOperand<'a>: Copy {
    /// Makes a literal a constant of type `ty`.
    fn into_scalar(self, builder: &'a Builder, ty: Type) -> Scalar<'a>;

    /// The type, unless this is a literal.
    fn known_type(self) -> Option<Type> {
        None
    }
}

impl<'a> ScalarOperand<'a> for Scalar<'a> {
    fn into_scalar(self, _: &'a Builder, _: Type) -> Self {
        self
    }

    fn known_type(self) -> Option<Type> {
        Some(self.ty())
    }
}

macro_rules! literals {
    ($($literal:ty),*) => {$(
        impl<'a> ScalarOperand<'a> for $literal {
            fn into_scalar(self, builder: &'a Builder, ty: Type) -> Scalar<'a> {
                builder.scalar(ty, self as i64)
            }
        }
    )*};
}
literals!(i32, u32, i64, u64, usize);

macro_rules! comparisons {
    ($($method:ident $condition:ident),*) => {$(
        pub fn $method(self, other: impl ScalarOperand<'a>) -> Self {
            self.compare(Condition::$condition, self.lift(other))
        }
    )*};
}

impl<'a> Scalar<'a> {
    pub(super) fn emit(builder: &'a Builder, inst: Inst) -> Self {
        Scalar { builder, value: builder.emit(inst) }
    }

    pub(super) fn lift(self, operand: impl ScalarOperand<'a>) -> Self {
        operand.into_scalar(self.builder, self.ty())
    }

    fn binary(self, op: ScalarOp, other: Self) -> Self {
        Self::emit(self.builder, Inst::new(Op::Scalar(op), self.ty(), &[self.value, other.value]))
    }

    fn unary(self, op: ScalarUnary, ty: Type) -> Self {
        Self::emit(self.builder, Inst::new(Op::ScalarUnary(op), ty, &[self.value]))
    }

    fn compare(self, condition: Condition, other: Self) -> Self {
        Self::emit(self.builder, Inst::new(Op::Compare(condition), Type::I32, &[self.value, other.value]))
    }

    pub fn builder(self) -> &'a Builder {
        self.builder
    }

    pub fn ty(self) -> Type {
        self.builder.type_of(self.value)
    }

    /// The value, extended with its sign, if it is a constant.
    pub fn constant(self) -> Option<i64> {
        self.builder.scalar_constant(self.value)
    }

    /// Whether both are known to be the same value.
    pub fn same_as(self, other: Self) -> bool {
        self.value == other.value
    }

    /// How much greater this is than `other`, modulo 2³², if both are `I32` and that is known.
    pub fn distance_from(self, other: Self) -> Option<u32> {
        let [(x, own), (y, others)] =
            [self, other].map(|scalar| self.builder.draft.borrow().terms(scalar.value));
        match (self.constant(), other.constant()) {
            (Some(own), Some(others)) => Some(own.wrapping_sub(others) as u32),
            _ => (x == y).then(|| own.wrapping_sub(others)),
        }
    }

    comparisons!(eq Eq, ne Ne, lt Lt, le Le, gt Gt, ge Ge, ult Below, ule BelowEq, ugt Above, uge AboveEq);

    /// `set` if this is not zero, or else `clear`. Two literals give an `I32`.
    pub fn select(self, set: impl ScalarOperand<'a>, clear: impl ScalarOperand<'a>) -> Self {
        let ty = set.known_type().or(clear.known_type()).unwrap_or(Type::I32);
        let (set, clear) = (set.into_scalar(self.builder, ty), clear.into_scalar(self.builder, ty));
        Self::emit(self.builder, Inst::new(Op::Choose, ty, &[self.value, set.value, clear.value]))
    }

    pub fn min(self, other: impl ScalarOperand<'a>) -> Self {
        self.lt(other).select(self, other)
    }

    pub fn max(self, other: impl ScalarOperand<'a>) -> Self {
        self.gt(other).select(self, other)
    }

    pub fn umin(self, other: impl ScalarOperand<'a>) -> Self {
        self.ult(other).select(self, other)
    }

    pub fn umax(self, other: impl ScalarOperand<'a>) -> Self {
        self.ugt(other).select(self, other)
    }

    pub fn abs(self) -> Self {
        self.max(-self)
    }

    /// Shifts the sign bit in from the left.
    pub fn sar(self, count: impl ScalarOperand<'a>) -> Self {
        self.binary(ScalarOp::Sar, self.lift(count))
    }

    /// The most negative value divided by -1 gives itself.
    pub fn div_signed(self, divisor: impl ScalarOperand<'a>) -> Self {
        self.binary(ScalarOp::DivSigned, self.lift(divisor))
    }

    /// The remainder has the sign of `self`.
    pub fn rem_signed(self, divisor: impl ScalarOperand<'a>) -> Self {
        self.binary(ScalarOp::RemSigned, self.lift(divisor))
    }

    /// Zero gives the width.
    pub fn trailing_zeros(self) -> Self {
        self.unary(ScalarUnary::TrailingZeros, self.ty())
    }

    /// Zero gives the width.
    pub fn leading_zeros(self) -> Self {
        self.unary(ScalarUnary::LeadingZeros, self.ty())
    }

    pub fn count_ones(self) -> Self {
        self.unary(ScalarUnary::CountOnes, self.ty())
    }

    /// To `I64`; leaves an `I64` alone.
    pub fn sign_extend(self) -> Self {
        if self.ty() == Type::I64 { self } else { self.unary(ScalarUnary::SignExtend, Type::I64) }
    }

    /// To `I64`; leaves an `I64` alone.
    pub fn zero_extend(self) -> Self {
        if self.ty() == Type::I64 { self } else { self.unary(ScalarUnary::ZeroExtend, Type::I64) }
    }

    /// To `I32`; leaves an `I32` alone.
    pub fn truncate(self) -> Self {
        if self.ty() == Type::I32 { self } else { self.unary(ScalarUnary::Truncate, Type::I32) }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident),*) => {$(
        impl<'a, R: ScalarOperand<'a>> ops::$trait<R> for Scalar<'a> {
            type Output = Self;
            fn $method(self, other: R) -> Self {
                self.binary(ScalarOp::$op, self.lift(other))
            }
        }

        impl<'a> ops::$trait<Scalar<'a>> for i32 {
            type Output = Scalar<'a>;
            fn $method(self, other: Scalar<'a>) -> Scalar<'a> {
                other.lift(self).binary(ScalarOp::$op, other)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div DivUnsigned, Rem rem RemUnsigned);
operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Shl shl Shl, Shr shr Shr);

impl ops::Neg for Scalar<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.lift(0).binary(ScalarOp::Sub, self)
    }
}

/// Flips every bit. The negation of a condition is `eq(0)`.
impl ops::Not for Scalar<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.binary(ScalarOp::Xor, self.lift(-1))
    }
}
