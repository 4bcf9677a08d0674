//! The builder's identities: that they keep every bit, and that indices come out as simple as they should.

use fastrand::Rng;

use super::{Builder, Scalar};
use crate::ir::{Op, Type};
use crate::{Backend, Code, LANES, kind};

const COUNTS: u32 = 8;
const STEPS: usize = 40;

fn constant(rng: &mut Rng) -> u32 {
    let power = 1u32 << if rng.bool() { rng.u32(..8) } else { rng.u32(..32) };
    [power, power - 1, power.wrapping_neg(), power.wrapping_mul(3), rng.u32(..40), !rng.u32(..4)]
        [rng.usize(..6)]
}

/// An operation as the builder writes it, and as Rust computes it.
type Operation = (for<'a> fn(Scalar<'a>, Scalar<'a>) -> Scalar<'a>, fn(u32, u32) -> u32);

const OPERATIONS: [Operation; 23] = [
    (|a, b| a + b, u32::wrapping_add),
    (|a, b| b + a, u32::wrapping_add),
    (|a, b| a - b, u32::wrapping_sub),
    (|a, b| b - a, |a, b| b.wrapping_sub(a)),
    (|a, b| a * b, u32::wrapping_mul),
    (|a, b| a / b, |a, b| a.checked_div(b).unwrap_or(0)),
    (|a, b| a % b, |a, b| a.checked_rem(b).unwrap_or(0)),
    (|a, b| a & b, |a, b| a & b),
    (|a, b| a | b, |a, b| a | b),
    (|a, b| (a ^ b).ne(0), |a, b| (a != b).into()),
    (|a, b| a << b, u32::wrapping_shl),
    (|a, b| a >> b, u32::wrapping_shr),
    (|a, b| a - (a >> b << b), |a, b| a & !(u32::MAX << (b % 32))),
    (|a, b| a.umin(b), u32::min),
    (|a, b| a.umax(b), u32::max),
    (|a, b| a.min(b), |a, b| (a as i32).min(b as i32) as u32),
    (|a, b| a.le(b), |a, b| (a as i32 <= b as i32).into()),
    (|a, b| a.ule(b), |a, b| (a <= b).into()),
    (|a, b| a.eq(b), |a, b| (a == b).into()),
    (|a, b| (a ^ b).count_ones(), |a, b| (a ^ b).count_ones()),
    // An address, whose high half shows whether the index has wrapped.
    (
        |a, b| (a.builder().i64(0).as_ptr().index(a + b, 4).address() >> 3).truncate(),
        |a, b| a.wrapping_add(b) >> 1,
    ),
    (
        |a, b| (a.splat() + a.builder().lane_indices(1)).uge(b).bits(),
        |a, b| lanes(|lane| a.wrapping_add(lane) >= b),
    ),
    (
        |a, b| (!a.splat().lt(b) | !a.builder().lane_indices(1).eq(b)).bits(),
        |a, b| lanes(|lane| a as i32 >= b as i32 || lane != b),
    ),
];

fn lanes(test: impl Fn(u32) -> bool) -> u32 {
    (0..LANES as u32).map(|lane| u32::from(test(lane)) << lane).sum()
}

#[test]
fn random_index_arithmetic_keeps_its_bits() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let (start, step, argument) =
            (rng.u32(..3) << rng.u32(..8), rng.u32(1..4) << rng.u32(..24), constant(rng));
        let b = Builder::new("indices", &[Type::I64, Type::I32], None);
        let (row, mut expected) = (b.var(b.argument(0)), Vec::new());
        b.for_range(start, start + (COUNTS - 1) * step + 1, step, |counter, _| {
            let counts: [u32; COUNTS as usize] = std::array::from_fn(|turn| start + turn as u32 * step);
            let mut values = vec![(counter, counts), (b.argument(1), counts.map(|_| argument))];
            for index in 0..STEPS {
                let (literal, first) =
                    (constant(rng), if rng.bool() { values.len() - 1 } else { rng.usize(..values.len()) });
                let second = if rng.u8(..3) == 0 {
                    values[rng.usize(..values.len())]
                } else {
                    (b.u32(literal), counts.map(|_| literal))
                };
                let (write, compute) =
                    OPERATIONS[if rng.u8(..4) == 0 { 0 } else { rng.usize(..OPERATIONS.len()) }];
                let (value, results) = (
                    write(values[first].0, second.0),
                    std::array::from_fn(|turn| compute(values[first].1[turn], second.1[turn])),
                );
                if let Some(distance) = value.distance_from(values[first].0) {
                    assert_eq!(results, values[first].1.map(|old| old.wrapping_add(distance)), "seed {seed}");
                }
                (row.get().as_ptr() + 4 * index).store_i32(value);
                values.push((value, results));
            }
            expected.extend(
                (0..COUNTS as usize).flat_map(|turn| values[2..].iter().map(move |value| value.1[turn])),
            );
            row.set(row.get() + 4 * STEPS);
        });
        let (function, mut words) = (b.finish(), vec![0u32; expected.len()]);
        let code = Code::compile(Backend::Interpreter, function.clone()).unwrap();
        // SAFETY: the code writes one word for each step of each turn.
        unsafe { code.call(&[words.as_mut_ptr() as u64, argument.into()]) };
        assert_eq!(words, expected, "seed {seed}:\n{function}");
    }
}

#[test]
fn neighbours_in_a_tile_share_one_index_and_need_no_clamp() {
    let b = Builder::new("tile", &[Type::I64], None);
    b.for_range(0, 256, 16, |first, _| {
        for id in [first, first + 8] {
            let (x, y) = (id - (id >> 4) * 16, id >> 4);
            (b.argument(0).as_ptr() + (y * 64 + x * 4 + 2048).umin(5120)).store::<kind::I32>(b.int(1));
        }
    });
    let function = b.finish();
    let insts = || function.blocks.iter().flat_map(|block| &block.insts).map(|&value| function[value]);
    let stores: Vec<_> = insts().filter(|inst| matches!(inst.op, Op::Store(_))).collect();
    assert_eq!((stores[0].args, stores[0].imm, stores[1].imm), (stores[1].args, 2048, 2080), "{function}");
    assert!(insts().all(|inst| inst.op != Op::Choose), "{function}");
}
