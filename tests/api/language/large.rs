//! Long and deeply nested shaders.

use std::fmt::Write;

use super::*;

/// Steps that each take `%v{k}` to `%v{k + 1}` in ten instructions, through a branch and a variable.
fn long_body(steps: u32) -> String {
    let mut body = "%v0 = OpCopyObject %uint %x\nOpStore %sum %0\n".to_owned();
    for k in 0..steps {
        let (next, factor) = (k + 1, 3 + k % 7 * 2);
        write!(
            body,
            "%odd{k} = OpULessThan %bool %v{k} %middle
            OpSelectionMerge %join{k} None
            OpBranchConditional %odd{k} %then{k} %join{k}
            %then{k} = OpLabel
            OpStore %sum %v{k}
            OpBranch %join{k}
            %join{k} = OpLabel
            %kept{k} = OpLoad %uint %sum
            %scaled{k} = OpIMul %uint %v{k} %{factor}
            %v{next} = OpBitwiseXor %uint %scaled{k} %kept{k}\n"
        )
        .unwrap();
    }
    body + &format!("%y = OpCopyObject %uint %v{steps}")
}

#[test]
fn fifty_thousand_instructions_run() {
    const STEPS: u32 = 5000;
    let shader = Assembly {
        globals: "%Variable = OpTypePointer Function %uint\n%middle = OpConstant %uint 0x80000000",
        variables: "%sum = OpVariable %Variable Function",
        body: &long_body(STEPS),
        ..Assembly::default()
    };
    let step = |(value, kept): (u32, u32), k: u32| {
        let kept = if value < 1 << 31 { value } else { kept };
        (value.wrapping_mul(3 + k % 7 * 2) ^ kept, kept)
    };
    shader.check(&noise(8), |x| (0..STEPS).fold((x, 0), step).0);
}

fn repeated(count: u32, text: impl Fn(u32) -> String) -> String {
    (0..count).map(text).collect()
}

/// Passing every variable along every exit would cost too much, so some stay in memory.
#[test]
fn many_variables_meet_many_cases() {
    const COUNT: u32 = 160;
    let body = format!(
        "{} y = x; for (uint step = 0; step < 9 + x % 2; step++) switch (y % {COUNT}) {{ {} }} {}",
        repeated(COUNT, |k| format!("uint v{k} = x + {k};")),
        repeated(COUNT, |k| format!("case {k}: v{k} += y; y = v{} * 5; break;", (7 * k + 1) % COUNT)),
        repeated(COUNT, |k| format!("y = y * 3 + v{k};")),
    );
    let run = |x: u32| {
        let (mut variables, mut y): (Vec<_>, _) = ((0..COUNT).map(|k| x.wrapping_add(k)).collect(), x);
        for _ in 0..9 + x % 2 {
            let k = (y % COUNT) as usize;
            variables[k] = variables[k].wrapping_add(y);
            y = variables[(7 * k + 1) % COUNT as usize].wrapping_mul(5);
        }
        variables.into_iter().fold(y, |y, variable| y.wrapping_mul(3).wrapping_add(variable))
    };
    let inputs = noise::<u32>(40);
    assert_close(&map(&Gpu::new(), "", ["uint"; 2], &body, &inputs), &each(&inputs, run), 0.0);
}

#[test]
fn cases_fall_through_a_long_way() {
    let case = |k| {
        format!(
            "case {k}: {} y = y * 3 + {k}; if (y % 61 == 0) break;",
            if k == 20 { "default:" } else { "" }
        )
    };
    let body = format!("y = x; switch (x) {{ {} }}", repeated(100, case));
    let run = |x: u32| {
        let step = |y: u32, k| match y.wrapping_mul(3).wrapping_add(k) {
            y if y.is_multiple_of(61) => Err(y),
            y => Ok(y),
        };
        (if x < 100 { x } else { 20 }..100).try_fold(x, step).unwrap_or_else(|y| y)
    };
    let inputs: Vec<u32> = (0..110).collect();
    assert_close(&map(&Gpu::new(), "", ["uint"; 2], &body, &inputs), &each(&inputs, run), 0.0);
}

/// A copy for each assignment would be more private memory than an invocation may have.
#[test]
fn large_values_are_assigned_many_times() {
    let head = "struct Big { uint words[8000], last; };";
    let step = |k| {
        format!(
            "b = a; a.words[{k}] = b.last + b.words[{k} + x % 2]; a.last = a.words[{k}] * 3 + 1; y += b.last;"
        )
    };
    let body = format!(
        "Big a, b; a.last = x; for (uint k = 0; k < 50; k++) a.words[k] = k; y = 0; {}",
        repeated(40, step)
    );
    let run = |x: u32| {
        let step = |(last, y): (u32, u32), k: u32| {
            (last.wrapping_add(k + x % 2).wrapping_mul(3).wrapping_add(1), y.wrapping_add(last))
        };
        (0..40).fold((x, 0), step).1
    };
    let inputs = noise::<u32>(8);
    assert_close(&map(&Gpu::new(), head, ["uint"; 2], &body, &inputs), &each(&inputs, run), 0.0);
}

/// Selections and loops in turn, each inside the last. Level `k` is entered if `x > k`, and counts itself.
pub fn nested_body(depth: u32) -> String {
    let mut body = "%n0 = OpCopyObject %uint %0\nOpStore %own %0\n".to_owned();
    for k in 0..depth {
        let header = match k % 2 {
            0 => format!("OpSelectionMerge %end{k} None"),
            _ => format!("OpBranch %head{k}\n%head{k} = OpLabel\nOpLoopMerge %end{k} %again{k} None"),
        };
        let next = k + 1;
        write!(
            body,
            "%enters{k} = OpUGreaterThan %bool %x %n{k}
            {header}
            OpBranchConditional %enters{k} %inside{k} %end{k}
            %inside{k} = OpLabel
            %n{next} = OpIAdd %uint %n{k} %1
            OpStore %own %n{next}\n"
        )
        .unwrap();
    }
    for k in (0..depth).rev() {
        if k % 2 == 1 {
            // Never true, though the compiler cannot tell.
            writeln!(body, "OpBranch %again{k}\n%again{k} = OpLabel\n%more{k} = OpUGreaterThan %bool %i %16")
                .unwrap();
            writeln!(body, "OpBranchConditional %more{k} %head{k} %end{k}\n%end{k} = OpLabel").unwrap();
        } else {
            writeln!(body, "OpBranch %end{k}\n%end{k} = OpLabel").unwrap();
        }
    }
    body + "%y = OpLoad %uint %own"
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    // "Universal Limits" in the SPIR-V specification.
    const DEPTH: u32 = 1023;
    let test = || {
        let shader = Assembly { body: &nested_body(DEPTH), ..Assembly::default() };
        shader.check(&[0, 1, 2, 77, 500, 1022, 1023, 5000], |x| x.min(DEPTH));
    };
    std::thread::Builder::new().stack_size(192 << 10).spawn(test).unwrap().join().unwrap();
}

/// Functions `%f0` to `%f{depth}`, of which each calls the next `calls` times, and the last adds one.
pub fn call_chain(depth: u32, calls: u32) -> String {
    let mut text = String::new();
    for k in 0..=depth {
        writeln!(
            text,
            "%f{k} = OpFunction %uint None %Map\n%r{k}_0 = OpFunctionParameter %uint\n%b{k} = OpLabel"
        )
        .unwrap();
        for call in 0..calls {
            let operation = if k < depth {
                format!("OpFunctionCall %uint %f{}", k + 1)
            } else {
                "OpIAdd %uint %1".into()
            };
            writeln!(text, "%r{k}_{} = {operation} %r{k}_{call}", call + 1).unwrap();
        }
        writeln!(text, "OpReturnValue %r{k}_{calls}\nOpFunctionEnd").unwrap();
    }
    text
}

pub fn calling(functions: &str) -> Assembly<'_> {
    let (globals, body) = ("%Map = OpTypeFunction %uint %uint", "%y = OpFunctionCall %uint %f0 %x");
    Assembly { globals, body, functions, ..Assembly::default() }
}

#[test]
fn a_long_chain_of_calls_fits_a_small_stack() {
    let test = || calling(&call_chain(2000, 1)).check(&noise(8), |x| x.wrapping_add(1));
    std::thread::Builder::new().stack_size(192 << 10).spawn(test).unwrap().join().unwrap();
}
