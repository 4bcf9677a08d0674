//! How far loads that a witness guards are hoisted, and that they touch nothing that they would not have.

use crate::ir::{BlockId, Flow, Memory, Op, Size};
use crate::{Backend, Builder, Code, Scalar, Type};

/// Writes loops around `add`, which adds a guarded word to the result. The scalar is an argument.
type Loops = for<'a> fn(&'a Builder, Scalar<'a>, &dyn Fn());

/// `loops` must run `add` as often as `count` says, and leave its load inside `depth` of them.
#[track_caller]
fn check(depth: u32, count: fn(u64) -> u64, loops: Loops) {
    let b = Builder::new("guarded", &[Type::I64, Type::I32], Some(Type::I32));
    let (memory, sum) = (b.argument(0).as_ptr(), b.var(b.i32(0)));
    let word = || memory.witness().guard(memory.address(), b.data(&[0; 4]).address()).load_i32();
    loops(&b, b.argument(1), &|| sum.set(sum.get() + word()));
    b.leave(Some(sum.get()));
    let function = b.finish();

    let flow = Flow::new(&function);
    let loads = |&block: &BlockId| {
        function[block].insts.iter().any(|&value| function[value].op == Op::Load(Size::B4, Memory::Readonly))
    };
    let deepest = function.block_ids().filter(loads).map(|block| flow.loop_depth(block)).max();
    assert_eq!(deepest, Some(depth), "{function}");
    for backend in Backend::ALL.into_iter().filter(|backend| backend.is_supported()) {
        let (code, word) = (Code::compile(backend, function.clone()).unwrap(), 5u32);
        for argument in 0..6 {
            let address = if count(argument) == 0 { 0 } else { &raw const word as u64 };
            // SAFETY: the address is that of a word whenever the code is to read it.
            assert_eq!(unsafe { code.call(&[address, argument]) }, 5 * count(argument), "{function}");
        }
    }
}

/// A loop that tests first, as those of shaders do.
fn repeat<'a>(b: &'a Builder, count: Scalar<'a>, body: impl FnOnce(Scalar<'a>)) {
    let counter = b.var(b.i32(0));
    b.loop_(|done| {
        b.break_if(done, counter.get().uge(count));
        body(counter.get());
        counter.set(counter.get() + 1);
    });
}

#[test]
fn a_load_leaves_loops_that_are_known_beforehand_to_get_to_it() {
    check(0, |n| n, |b, n, add| b.for_range(0, n, 1, |_, _| add()));
    check(0, |n| n, |b, n, add| repeat(b, n, |_| add()));
    check(0, |n| n * (n / 2), |b, n, add| repeat(b, n, |_| repeat(b, n >> 1, |_| add())));
    check(0, |n| n % 2 * 3, |b, n, add| repeat(b, b.i32(3), |_| b.if_(n & 1, add)));
    check(0, |n| (1 - n % 2) * n, |b, n, add| repeat(b, n, |_| b.if_else(n & 1, || {}, add)));
}

#[test]
fn a_load_stays_in_a_loop_that_may_get_to_it_later() {
    check(1, |n| n / 2, |b, n, add| repeat(b, n, |index| b.if_(index & 1, add)));
    check(1, |n| n * n.saturating_sub(1) / 2, |b, n, add| repeat(b, n, |index| repeat(b, index, |_| add())));
    let skipping: Loops = |b, n, add| {
        b.for_range(0, n, 1, |index, next| {
            b.if_(index.ult(4), || b.break_if(next, index.ne(2)));
            add();
        })
    };
    check(1, |n| (0..n).filter(|&index| index == 2 || index >= 4).count() as u64, skipping);
}

#[test]
fn an_earlier_access_lets_a_load_leave_any_branch() {
    let loops: Loops = |b, n, add| {
        repeat(b, n, |index| {
            add();
            b.if_(index & 1, add);
        })
    };
    check(0, |n| n + n / 2, loops);
}
