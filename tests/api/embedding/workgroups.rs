//! Compute shaders: dispatches, single invocations and steps.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use scoria_shader::Bindings;

use super::*;

fn scan(options: &Options) -> Runtime {
    Runtime::new(&parse(&example("scan.comp")), "main", options).unwrap()
}

#[test]
fn one_invocation_runs_alone_with_the_built_ins_of_its_place() {
    let source = "layout(local_size_x = 5, local_size_y = 4, local_size_z = 3) in;
        layout(binding = 0) buffer Seen { uvec4 global, local, group, groups; };
        shared uint arrived;
        void main() {
            if (gl_GlobalInvocationID == uvec3(13, 6, 2)) arrived = 0;
            barrier();
            atomicAdd(arrived, 1);
            barrier();
            global = uvec4(gl_GlobalInvocationID, arrived);
            local = uvec4(gl_LocalInvocationID, gl_LocalInvocationIndex);
            group = uvec4(gl_WorkGroupID, gl_SubgroupID);
            groups.xyz = gl_NumWorkGroups;
            atomicAdd(groups.w, 1);
        }";
    for options in all_options() {
        let (mut shader, mut seen) = (runtime_with(Stage::COMPUTE, source, &options), [[0u32; 4]; 4]);
        let mut bindings = Bindings::new().buffer_mut((0, 0), &mut seen);
        shader.invoke([13, 6, 2], [7, 8, 9], &mut bindings).unwrap();
        assert_refused(shader.invoke([35, 0, 0], [7, 8, 9], &mut bindings), "has no workgroup [7, 0, 0]");
        assert_eq!(seen, [[13, 6, 2, 1], [3, 2, 2, 53], [2, 1, 0, 6], [7, 8, 9, 1]], "{options:?}");
    }
}

#[test]
fn an_invocation_is_found_where_workgroups_are_made_of_square_quads() {
    let source = "#version 460
        #extension GL_NV_compute_shader_derivatives : require
        layout(local_size_x = 4, local_size_y = 4, derivative_group_quadsNV) in;
        layout(binding = 0) buffer Seen { uvec2 seen; };
        void main() { seen = gl_GlobalInvocationID.xy; }";
    let mut shader = runtime(Stage::COMPUTE, source);
    for (x, y) in [(2, 0), (1, 3), (7, 5)] {
        let mut seen = [0u32; 2];
        shader.invoke([x, y, 0], [2, 2, 1], &mut Bindings::new().buffer_mut((0, 0), &mut seen)).unwrap();
        assert_eq!(seen, [x, y]);
    }
}

#[test]
fn steps_show_workgroup_memory_at_each_barrier_and_at_the_end() {
    let given: Vec<f32> = (0..96).map(|n| (n * n % 11) as f32).collect();
    let window = |reach: usize| -> Vec<f32> {
        (0..32usize).map(|end| given[32 + (end + 1).saturating_sub(reach)..=32 + end].iter().sum()).collect()
    };
    let expected = [1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 32].map(window);
    for options in all_options() {
        let (mut numbers, mut seen) = (given.clone(), Vec::new());
        let mut bindings = Bindings::new().buffer_mut((0, 0), &mut numbers);
        let outcome = scan(&options).step([1, 0, 0], [3, 1, 1], &mut bindings, |memory| {
            assert_eq!(memory.variables()[0].type_name, "array<f32, 32>");
            assert_refused(memory.bytes("total"), "no workgroup variable \"total\", only \"sums\"");
            seen.push(memory.read::<f32>("sums").unwrap());
        });
        outcome.unwrap();
        assert_eq!(seen, expected, "{options:?}");
        assert_eq!(numbers, [&given[..32], &window(32), &given[64..]].concat());
    }
}

#[test]
fn a_step_may_take_its_time_dispatch_another_shader_or_panic() {
    let (mut shader, mut other) =
        (scan(&Options::new().timeout(Some(Duration::from_millis(300)))), scan(&Options::new()));
    let (mut outer, mut inner, mut steps) = ([1f32; 32], [2f32; 32], 0);
    let mut bindings = Bindings::new().buffer_mut((0, 0), &mut outer);
    let panicking = || shader.step([0; 3], [1; 3], &mut bindings, |_| std::panic::resume_unwind(Box::new(7)));
    assert_eq!(catch_unwind(AssertUnwindSafe(panicking)).unwrap_err().downcast_ref(), Some(&7));
    let look = |_: &scoria_shader::WorkgroupMemory| {
        steps += 1;
        if steps == 3 {
            std::thread::sleep(Duration::from_millis(500));
            other.dispatch([1; 3], &mut Bindings::new().buffer_mut((0, 0), &mut inner)).unwrap();
        }
    };
    shader.step([0; 3], [1; 3], &mut bindings, look).unwrap();
    assert_eq!((outer[31], inner[31]), (32.0 * 33.0 / 2.0, 64.0));
}

#[test]
fn constants_set_values_and_the_workgroup_size() {
    let module = parse(&glsl(
        Stage::COMPUTE,
        "layout(local_size_x_id = 0) in;
        layout(constant_id = 1) const float16_t SCALE = 1.0hf;
        layout(constant_id = 2) const bool NEGATE = false;
        layout(binding = 0) buffer Out { float values[]; };
        void main() { values[gl_GlobalInvocationID.x] = float(SCALE) * (NEGATE ? -1 : 1); }",
    ));
    let new = |options: Options| Runtime::new(&module, "main", &options);
    let mut shader = new(Options::new().constant(0, 3u32).constant(1, 1.5f32).constant(2, true)).unwrap();
    let mut values = [0f32; 4];
    shader.dispatch([0, 1, 1], &mut Bindings::new().buffer_mut((0, 0), &mut values[1..])).unwrap();
    shader.dispatch([1; 3], &mut Bindings::new().buffer_mut((0, 0), &mut values)).unwrap();
    assert_eq!((shader.entry_point().workgroup_size, values), ([3, 1, 1], [-1.5, -1.5, -1.5, 0.0]));
    assert_refused(new(Options::new().constant(0, 3)), "constant 0 takes u32, not i32");
    assert_refused(new(Options::new().constant(9, 3)), "no specialization constant 9, only 0");
    assert_refused(new(Options::new().threads(0)), "1 to 1024");
    assert_fails(new(Options::new().constant(0, 4096u32)), ErrorKind::Unsupported, "1 to 1024 invocations");
}

#[test]
fn the_watchdog_and_checked_mode_cover_dispatches() {
    let endless = "layout(local_size_x = 64) in;
        layout(binding = 0) buffer Flag { uint flag; };
        void main() { while (atomicAdd(flag, 0) == 0) barrier(); }";
    let mut shader =
        runtime_with(Stage::COMPUTE, endless, &Options::new().timeout(Some(Duration::from_millis(50))));
    let mut flag = [0u32];
    let mut bindings = Bindings::new().buffer_mut((0, 0), &mut flag);
    assert_fails(shader.dispatch([1000; 3], &mut bindings), ErrorKind::Timeout, "compute shader \"main\"");

    let racing = "layout(local_size_x = 64) in;
        layout(binding = 0) buffer Flag { uint flag; };
        shared uint ids[64];
        void main() { ids[gl_LocalInvocationIndex] = 1; atomicAdd(flag, ids[0]); }";
    let mut shader = runtime_with(Stage::COMPUTE, racing, &Options::new().checked(true));
    assert_fails(shader.dispatch([1; 3], &mut bindings), ErrorKind::Fault, "in a race");
    assert_refused(shader.run(1, &mut bindings), "is a compute shader");
}
