//! One atomic operation at one address, for buffers and images alike.

use jit::{Float, Kind, Ptr, RealKind, Scalar, Type, Wide, kind};

use super::AtomicOp;

/// Applies `op` to the `ty` at `address`, and gives the old value. Floats travel as their bits.
pub fn atomic<'a>(op: AtomicOp, address: Ptr<'a>, operands: &[Scalar<'a>], ty: Type) -> Scalar<'a> {
    let native = |op| address.atomic(op, operands[0]);
    match op {
        AtomicOp::Load => address.load_scalar(bytes(ty)),
        AtomicOp::Exchange => native(jit::AtomicOp::Exchange),
        AtomicOp::CompareExchange => address.compare_exchange(operands[1], operands[0]),
        AtomicOp::Add => native(jit::AtomicOp::Add),
        AtomicOp::Sub => address.atomic(jit::AtomicOp::Add, -operands[0]),
        AtomicOp::SignedMin => native(jit::AtomicOp::Min),
        AtomicOp::SignedMax => native(jit::AtomicOp::Max),
        AtomicOp::UnsignedMin => native(jit::AtomicOp::MinUnsigned),
        AtomicOp::UnsignedMax => native(jit::AtomicOp::MaxUnsigned),
        AtomicOp::And => native(jit::AtomicOp::And),
        AtomicOp::Or => native(jit::AtomicOp::Or),
        AtomicOp::Xor => native(jit::AtomicOp::Xor),
        AtomicOp::FloatAdd | AtomicOp::FloatMin | AtomicOp::FloatMax => update(address, ty, |old| match ty {
            Type::I64 => combine::<kind::F64>(op, old.splat_as(), operands[0].splat_as()).extract(0),
            _ => Float::extract(combine(op, old.splat_as(), operands[0].splat_as()), 0),
        }),
    }
}

fn bytes(ty: Type) -> usize {
    if ty == Type::I64 { 8 } else { 4 }
}

/// Minimum and maximum prefer a number to a NaN, and order -0 below +0.
fn combine<'a, K: RealKind + Kind>(op: AtomicOp, old: Wide<'a, K>, value: Wide<'a, K>) -> Wide<'a, K> {
    let chosen = match op {
        AtomicOp::FloatAdd => return (old + value).canonical_nan(),
        AtomicOp::FloatMin => old.eq(value).select(old | value, value.min(old)),
        _ => old.eq(value).select(old & value, value.max(old)),
    };
    old.is_nan().select(value, chosen)
}

fn update<'a>(address: Ptr<'a>, ty: Type, new_value: impl FnOnce(Scalar<'a>) -> Scalar<'a>) -> Scalar<'a> {
    let b = address.builder();
    let seen = b.var(address.load_scalar(bytes(ty)));
    b.loop_(|retry| {
        let expected = seen.get();
        seen.set(address.compare_exchange(expected, new_value(expected)));
        b.break_if(retry, seen.get().eq(expected));
    });
    seen.get()
}
