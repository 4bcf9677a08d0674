//! The builder's identities and known bits, against the operations as they were written.

use fastrand::Rng;

use super::*;

fn number(rng: &mut Rng) -> u32 {
    let power = 1u32 << rng.u32(..32);
    let magnitude =
        [rng.u32(..34), power, power - 1, power + 1, rng.u32(..power), 0xff, 16, 24][rng.usize(..8)];
    if rng.u8(..5) == 0 { magnitude.wrapping_neg() } else { magnitude }
}

/// The bits of every value, where the one input is `input`.
fn run(function: &Function, input: u32) -> Vec<u32> {
    let values = (0..function.definitions.len() as u32).map(Value);
    let mut bits: Vec<_> = values.map(|value| function.constant(value).unwrap_or(input)).collect();
    for inst in function.insts.iter().filter(|inst| !inst.args.is_empty()) {
        let args: Vec<_> = inst.args.iter().map(|arg| bits[arg.index()]).collect();
        let result = evaluate(inst.op, &args).expect("the operation folds");
        assert_eq!(result & !inst.known.possible, 0, "{inst:?} of {args:x?}");
        assert!(!inst.known.is_boolean || result == 0 || result == TRUE, "{inst:?} of {args:x?}");
        bits[inst.results.get(0).index()] = result;
    }
    bits
}

#[test]
fn simplified_arithmetic_keeps_its_bits() {
    use Op::*;
    let ops = [
        IAdd, ISub, IMul, UMulHigh, UDiv, SDiv, URem, SRem, And, And, Or, Xor, Shl, Shl, ShrU, ShrU, ShrS,
        ShrS, SMin, SMax, UMin, UMax, ULt, UToF, PopCount,
    ];
    for seed in 0..4000 {
        let (mut rng, mut builder) = (Rng::with_seed(seed), Builder::default());
        let inputs: [u32; 8] = std::array::from_fn(|index| [number(&mut rng), rng.u32(..)][index % 2]);
        let mut written = vec![(builder.op(Input(0), &[]), inputs)];
        for _ in 0..5 {
            let (op, constant) = (ops[rng.usize(..ops.len())], number(&mut rng));
            let constant = (builder.constant(constant), [constant; 8]);
            let (a, b) = (
                written[written.len() - 1],
                *rng.choice(&written).filter(|_| rng.u8(..4) == 0).unwrap_or(&constant),
            );
            let count = op.signature().0;
            let expected = std::array::from_fn(|at| evaluate(op, &[a.1[at], b.1[at]][..count]).unwrap());
            written.push((builder.op(op, &[a.0, b.0][..count]), expected));
        }
        for (at, input) in inputs.into_iter().enumerate() {
            let bits = run(builder.function(), input);
            for (value, expected) in &written {
                assert_eq!(bits[value.index()], expected[at], "seed {seed}, input {input:#x}");
            }
        }
    }
}

#[test]
fn division_by_a_constant_is_exact_next_to_its_last_multiple() {
    for divisor in (2..200).chain([641, 0x7fff, 0x8001, 0xffff, 0x7fff_ffff, 0x8000_0001, u32::MAX]) {
        for (op, mask) in
            [Op::UDiv, Op::SDiv].into_iter().flat_map(|op| [0, 1, 16, 17, 24].map(|n| (op, TRUE >> n)))
        {
            let mut builder = Builder::default();
            let input = builder.op(Op::Input(0), &[]);
            let dividend = builder.immediate(Op::And, input, mask);
            let quotient = builder.immediate(op, dividend, divisor);
            assert!(builder.function().insts.iter().all(|inst| inst.op != op));
            let multiples = [mask, mask / 2].map(|most| most / divisor * divisor);
            for input in
                multiples.into_iter().flat_map(|at| [at, at.wrapping_sub(1), !at, at.wrapping_neg(), 1 << 31])
            {
                let got = run(builder.function(), input)[quotient.index()];
                assert_eq!(
                    Some(got),
                    evaluate(op, &[input & mask, divisor]),
                    "{op:?} of {input} & {mask} by {divisor}"
                );
            }
        }
    }
}
