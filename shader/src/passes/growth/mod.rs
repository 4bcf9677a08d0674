//! Every pass costs about as much more as its shader is longer, whatever the shader's shape.
//!
//! Steps are counted for this crate alone. `jit` has its own tests of this kind.

mod program;

use std::sync::Arc;

use jit::{Backend, Builder, Image};
use rspirv::spirv::Op;
use runtime::{Host, Options, Signature};

use super::*;
use crate::meter::{Meter, assert_linear};
use crate::sites::Sites;
use crate::{Binding, BindingLayout, ComputeProgram, Layout, Module, Stage, StageKind, spirv};
use program::{Id, Program};

/// The passes get no spare budgets: those are constants, which would hide the growth of inputs that are quick to test.
fn compile(words: &[u32], meter: &mut Meter) {
    let module = meter.run("parsing", || Module::parse(words)).unwrap();
    let translate = || {
        spirv::translate(
            &module,
            StageKind::Compute,
            "main",
            &[],
            &Layout::default(),
            &Sites::default(),
            Default::default(),
        )
    };
    let (function, declarations) = meter.run("translation", translate).unwrap();
    meter.run("first uses", || first_uses::FirstUses::of(&function));
    meter.run("instrumenting", || instrument(&function, &mut declarations.clone()));
    let promoted = meter.run("promoting", || promote::run(&function, &mut 0)).unwrap();
    meter.run("liveness", || Liveness::of(&promoted));
    let (mut simple, _) = meter.run("simplifying", || simplify::run(&promoted, &declarations, &mut 0));
    meter.run("constant tables", || constant_tables::run(&mut simple));
    let simple = meter.run("widening halves", || widen_halves::run(&simple)).unwrap_or(simple);
    meter.run("usage", || usage(&simple));
    meter.run("phases", || phases::split(&simple, 0));

    let host = Host::new(Options::new(Backend::Interpreter), &[]);
    let buffer = BindingLayout { table: 0, offset: 0, stride: 16, count: 1, inline_block: false };
    let bindings = [(Binding { set: 0, binding: 0 }, buffer)].into_iter().collect();
    let stage =
        Stage::of_function(simple, declarations, Arc::new(Layout { bindings, ..Layout::default() }), 0);
    let program = ComputeProgram::with_width(&host.compiler, stage.unwrap(), 1).unwrap();
    let b = Builder::new("grown", crate::Workgroups::PARAMETERS, None);
    meter.run("vectorising", || program.build(&b, None));
    let lanes = meter.run("the lane passes", || b.finish());
    meter.run("the back end", || Image::compile(Backend::Avx2, lanes)).unwrap();
}

fn check(shape: &str, size: usize, write: fn(&mut Program, usize)) {
    assert_linear(shape, size, |size, meter| compile(&program::assemble(|p| write(p, size)), meter));
}

/// Variables that start the same in all invocations, and that are all needed after `body`.
fn with_variables(p: &mut Program, count: usize, body: impl FnOnce(&mut Program, &[Id])) {
    let variables: Vec<_> = (0..count).map(|_| p.variable()).collect();
    let first = p.read(1);
    variables.iter().for_each(|&variable| p.store(variable, first));
    body(p, &variables);
    variables.iter().for_each(|&variable| p.mix(p.x, variable));
}

fn in_loop(p: &mut Program, body: impl FnOnce(&mut Program, [Id; 3])) {
    let count = p.read(0);
    let blocks = p.begin_loop(count);
    body(p, blocks);
    p.end_loop(blocks);
}

fn store_something(p: &mut Program) {
    let index = p.constant(2);
    p.write_x(index);
}

#[test]
fn variables_that_change_under_branches_in_a_loop() {
    check("variables", 60, |p, size| {
        with_variables(p, size, |p, variables| {
            in_loop(p, |p, _| {
                for (index, &variable) in variables.iter().enumerate() {
                    let condition = p.x_is_below(index);
                    let merge = p.begin_if(condition);
                    p.mix(variable, p.x);
                    store_something(p);
                    p.end_if(merge);
                    p.mix(p.x, variables[(7 * index + 3) % size]);
                }
            })
        })
    });
}

/// What is learnt of one parameter reaches the next only in the following iteration.
#[test]
fn a_chain_through_the_parameters_of_a_loop() {
    check("shift register", 100, |p, size| {
        let mut variables: Vec<_> = (0..size).map(|_| p.variable()).collect();
        variables.push(p.x);
        in_loop(p, |p, _| {
            variables.windows(2).for_each(|pair| p.mix(pair[0], pair[1]));
            p.barrier();
        });
        p.mix(p.x, variables[0]);
    });
}

#[test]
fn halves_that_move_through_the_parameters_of_a_loop() {
    let program = |size| {
        use crate::ir::Op::{FSqrt, FromHalf, Input, Output, ToHalf};
        let mut b = ir::Builder::default();
        let initial: Vec<_> = (0..size).map(|half| b.constant(half as u32)).collect();
        let (label, halves) = b.begin_loop(&initial);
        let (mut next, done) = (halves.iter().collect::<Vec<_>>(), b.op(Input(0), &[]));
        b.begin_if(done);
        b.break_to(label, &next);
        b.end(&[]);
        next.rotate_left(1);
        next[0] = [FromHalf, FSqrt, ToHalf].into_iter().fold(next[0], |value, op| b.op(op, &[value]));
        b.end(&next).into_iter().for_each(|half| _ = b.emit(Output(0), &[half]));
        b.finish()
    };
    assert_linear("halves", 200, |size, meter| {
        let function = program(size);
        assert!(meter.run("widening halves", || widen_halves::run(&function)).is_some());
    });
}

#[test]
fn many_variables_and_many_exits() {
    check("breaks", 60, |p, size| {
        with_variables(p, size, |p, variables| {
            in_loop(p, |p, blocks| {
                for (index, &variable) in variables.iter().enumerate() {
                    let condition = p.x_is_below(index);
                    p.leave_if(condition, |p| p.mix(variable, p.x), (Op::Branch, &[blocks[index % 2]]));
                }
            })
        })
    });
    check("returns", 60, |p, size| {
        let function = p.function(|p| {
            for index in 0..size {
                let (temporary, condition) = (p.variable(), p.x_is_below(index));
                let merge = p.begin_if(condition);
                p.mix(temporary, p.x);
                p.end_if(merge);
                p.mix(p.x, temporary);
                let condition = p.x_is_below(index);
                p.leave_if(condition, |_| {}, (Op::Return, &[]));
            }
        });
        p.call(function);
    });
}

#[test]
fn long_switches() {
    check("a variable for each case", 60, |p, size| {
        with_variables(p, size, |p, variables| {
            let (merge, cases) = p.begin_switch(size);
            for (&case, &variable) in cases.iter().zip(variables) {
                p.emit(Op::Label, &[case]);
                p.mix(variable, p.x);
                p.emit(Op::Branch, &[merge]);
            }
            p.emit(Op::Label, &[merge]);
        })
    });
    check("falling through", 60, |p, size| {
        let (merge, cases) = p.begin_switch(size);
        p.emit(Op::Label, &[cases[0]]);
        for &next in cases[1..].iter().chain([&merge]) {
            p.mix(p.x, p.x);
            p.branch(next, next);
        }
    });
    check("a phi", 60, |p, size| {
        let ((merge, cases), mut incoming) = (p.begin_switch(size), Vec::new());
        for (index, case) in cases.into_iter().enumerate() {
            p.emit(Op::Label, &[case]);
            incoming.extend([p.read(index), case]);
            p.emit(Op::Branch, &[merge]);
        }
        p.emit(Op::Label, &[merge]);
        let phi = p.value(Op::Phi, &incoming);
        p.store(p.x, phi);
    });
}

#[test]
fn deep_nests() {
    check("branches", 60, |p, size| {
        with_variables(p, size, |p, variables| {
            let mut merges = Vec::new();
            for (index, &variable) in variables.iter().enumerate() {
                let condition = p.x_is_below(index);
                merges.push(p.begin_if(condition));
                p.mix(variable, p.x);
            }
            merges.into_iter().rev().for_each(|merge| p.end_if(merge));
        })
    });
    check("loops", 40, |p, size| {
        let count = p.read(0);
        let loops: Vec<_> = (0..size).map(|_| p.begin_loop(count)).collect();
        p.mix(p.x, p.x);
        loops.into_iter().rev().for_each(|blocks| p.end_loop(blocks));
    });
    check("calls", 60, |p, size| {
        let mut callee = p.function(|_| {});
        for index in 0..size {
            callee = p.function(|p| {
                let condition = p.x_is_below(index);
                p.leave_if(condition, store_something, (Op::Return, &[]));
                p.call(callee);
                p.mix(p.x, p.x);
            });
        }
        p.call(callee);
    });
}

#[test]
fn many_loops_and_barriers() {
    check("loops", 50, |p, size| {
        with_variables(p, size, |p, variables| {
            for &variable in variables {
                in_loop(p, |p, _| p.mix(variable, p.x));
                p.barrier();
                store_something(p);
            }
        })
    });
    check("barriers that some invocations miss", 50, |p, size| {
        for index in 0..size {
            let condition = p.x_is_below(index);
            let merge = p.begin_if(condition);
            p.barrier();
            p.mix(p.x, p.x);
            p.end_if(merge);
        }
    });
}

#[test]
fn many_loads() {
    check("a long table", 100, |p, size| {
        let table = p.table(size);
        for _ in 0..size {
            let x = p.load(p.x);
            let element = p.element(table, x);
            p.mix(p.x, element);
        }
    });
    check("one address", 100, |p, size| {
        let x = p.load(p.x);
        let index = p.value(Op::IMul, &[x, x]);
        let word = p.word(index);
        (0..size).for_each(|_| p.mix(p.x, word));
    });
}

#[test]
fn unrolling_stops_at_its_budget() {
    let words = program::assemble(|p| {
        for _ in 0..100 {
            let count = p.constant(60);
            let blocks = p.begin_loop(count);
            p.mix(p.x, p.x);
            p.end_loop(blocks);
        }
    });
    let module = Module::parse(&words).unwrap();
    let (function, declarations) = spirv::translate(
        &module,
        StageKind::Compute,
        "main",
        &[],
        &Layout::default(),
        &Sites::default(),
        Default::default(),
    )
    .unwrap();
    let function = promote::run(&function, &mut 0).unwrap();
    let length = |mut budget| simplify::run(&function, &declarations, &mut budget).0.insts.len();
    assert!(length(usize::MAX) > 100 * 60 * 2);
    assert!((length(0) + 200..length(0) + 1000).contains(&length(1000)));
}
