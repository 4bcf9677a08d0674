//! Vertex and fragment invocations: their inputs, outputs and derivatives.

use std::time::Duration;

use scoria_shader::{Bindings, Form, Selector};

use super::*;

#[test]
fn every_type_of_number_goes_in_and_out_by_name_location_or_built_in() {
    let mut shader = runtime(
        Stage::VERTEX,
        "layout(location = 0) in ivec2 pair;
        layout(location = 0, component = 2) in int third;
        layout(location = 1) in dvec2 wide;
        layout(location = 2) in mat2 matrix;
        layout(location = 4) in float16_t half_float;
        layout(location = 5) in uint64_t large;
        layout(location = 0) out Block { ivec2 sums; double product; } block;
        layout(location = 2) out vec2 column;
        layout(location = 3) out int16_t narrow;
        layout(location = 4) out uint64_t doubled;
        void main() {
            block.sums = pair + third * gl_VertexIndex + gl_InstanceIndex;
            block.product = wide.x * wide.y;
            column = matrix[1] * float(half_float);
            narrow = int16_t(pair.x);
            doubled = 2 * large;
        }",
    );
    shader.set_input("pair", &[-1, 2, 3, 4]).unwrap();
    shader.set_input((0, 2), &[10]).unwrap();
    shader.set_input(1, &[1e100, 0.5]).unwrap();
    shader.set_input("matrix", &[1f32, 2.0, 3.0, 4.0]).unwrap();
    shader.set_input("half_float", &[0.5f32]).unwrap();
    shader.set_input("large", &[1u64 << 40, 3]).unwrap();
    shader.set_input(Selector::BuiltIn("InstanceIndex"), &[100]).unwrap();
    shader.run(2, &mut Bindings::new()).unwrap();
    assert_eq!(shader.output::<i32>("block.sums").unwrap(), [99, 102, 113, 114]);
    assert_eq!(shader.output::<f64>(1).unwrap(), [5e99; 2]);
    assert_eq!(shader.output::<f32>("column").unwrap(), [1.5, 2.0, 1.5, 2.0]);
    assert_eq!(shader.output::<i32>("narrow").unwrap(), [-1, 3]);
    assert_eq!(shader.output::<u64>("doubled").unwrap(), [1 << 41, 6]);
}

#[test]
fn a_batch_of_any_length_runs_each_invocation_once() {
    let source = "layout(binding = 0) buffer Count { uint count; };
        layout(location = 0) in uint limit;
        layout(location = 0) out uint sum;
        void main() { sum = 0; for (uint i = 0; i < limit; i++) sum += gl_VertexIndex; atomicAdd(count, 1); }";
    for options in all_options() {
        let mut shader = runtime_with(Stage::VERTEX, source, &options);
        for length in [0, 1, 7, 33, 256, 1001] {
            let (limits, mut count): (Vec<u32>, _) = ((0..length).map(|n| n % 5).collect(), [0u32]);
            shader.set_input(0, &limits).unwrap();
            shader.run(length as usize, &mut Bindings::new().buffer_mut((0, 0), &mut count)).unwrap();
            let expected: Vec<u32> = (0..length).map(|n| n * (n % 5)).collect();
            assert_eq!((count, shader.output("sum").unwrap()), ([length], expected), "{options:?}");
        }
    }
}

#[test]
fn derivatives_come_from_the_caller_or_from_the_quad_and_helpers_have_no_effects() {
    let mut shader = runtime(
        Stage::FRAGMENT,
        "layout(binding = 0) buffer Count { uint count; };
        layout(location = 0) in float x;
        layout(location = 0) out vec4 slopes;
        void main() {
            slopes = vec4(dFdx(x * x), dFdy(x), dFdy(gl_FragCoord.y), interpolateAtOffset(x, vec2(0.25, -0.5)));
            atomicAdd(count, 1);
        }",
    );
    let mut count = [0u32];
    let mut bindings = Bindings::new().buffer_mut((0, 0), &mut count);
    shader.set_input("x", &[3f32, 5.0]).unwrap();
    shader.run(2, &mut bindings).unwrap();
    assert_eq!(shader.output::<f32>(0).unwrap(), [0.0, 0.0, 1.0, 3.0, 0.0, 0.0, 1.0, 5.0]);
    shader.set_derivatives("x", &[1.0], &[2.0, 4.0]).unwrap();
    shader.run(2, &mut bindings).unwrap();
    assert_eq!(shader.output::<f32>(0).unwrap(), [7.0, 2.0, 1.0, 2.25, 11.0, 4.0, 1.0, 3.25]);
    shader.set_derivatives("x", &[0.0], &[0.0]).unwrap();
    shader.set_input("x", &[1f32, 2.0, 4.0, 8.0]).unwrap();
    shader.run_quads(1, &mut bindings).unwrap();
    let slopes = shader.output::<f32>(0).unwrap();
    assert_eq!([&slopes[..3], &slopes[12..15]], [[3.0, 3.0, 1.0], [48.0, 6.0, 1.0]]);
    assert_eq!(count, [8]);
}

#[test]
fn fragments_have_default_built_ins_and_report_depth_and_discard() {
    let mut shader = runtime(
        Stage::FRAGMENT,
        "layout(location = 0) out vec4 place;
        void main() { place = gl_FragCoord; gl_FragDepth = 0.25; if (!gl_FrontFacing) discard; }",
    );
    shader.run_quads(2, &mut Bindings::new()).unwrap();
    assert_eq!(shader.output::<f32>("place").unwrap()[28..], [3.5, 1.5, 0.0, 1.0]);
    assert_eq!(shader.discarded().unwrap(), [false; 8]);
    shader.set_input("gl_FrontFacing", &[true, false, true]).unwrap();
    shader.run(3, &mut Bindings::new()).unwrap();
    assert_eq!(shader.discarded().unwrap(), [false, true, false]);
    assert_eq!(shader.output::<f32>("place").unwrap()[8..], [2.5, 0.5, 0.0, 1.0]);
    assert_eq!(shader.output::<f32>(Selector::BuiltIn("FragDepth")).unwrap()[0], 0.25);
}

#[test]
fn a_computed_nan_has_one_pattern() {
    let source =
        "layout(location = 0) in float x; layout(location = 0) out float y; void main() { y = sqrt(x); }";
    let mut shader = runtime(Stage::VERTEX, source);
    shader.set_input(0, &[-1f32]).unwrap();
    shader.run(1, &mut Bindings::new()).unwrap();
    assert_eq!(bits(&shader.output(0).unwrap()), [0x7fc0_0000]);
}

#[test]
fn a_wrong_name_type_or_size_says_what_was_expected() {
    let mut shader = Runtime::new(&parse(&example("tone.frag")), "main", &Options::new()).unwrap();
    let (bindings, radiance) =
        (&mut Bindings::new().push_constants(&[1f32]), "\"radiance\" (vec3<f32>, location 0)");
    assert_refused(shader.set_input("light", &[1f32]), &format!("no input named \"light\", only {radiance}"));
    assert_refused(shader.set_input((0, 1), &[1f32]), "no input at location 0, component 1");
    assert_refused(shader.set_input("radiance", &[1.0; 3]), "is made of f32, not f64");
    assert_refused(shader.set_input("radiance", &[1f32; 4]), "takes 3 numbers for each invocation, and 4");
    assert_refused(shader.run(1, bindings), &format!("input {radiance} has no value"));
    assert_refused(shader.output::<f32>(0), "until a run has succeeded");
    shader.set_input("radiance", &[1f32; 6]).unwrap();
    assert_refused(shader.run(3, bindings), "values for 2 invocations, not for one or for all 3");
    assert_refused(shader.run(usize::MAX, bindings), "allowed at once");
    assert_refused(shader.run(2, &mut Bindings::new()), "needs 4 bytes of push constants, not 0");
    assert_refused(shader.run(2, &mut Bindings::new().push_constants(&[0u8; 260])), "where 256 are allowed");
    assert_refused(shader.dispatch([1; 3], bindings), "is a fragment shader, which cannot be dispatched");
    shader.run(2, bindings).unwrap();
    assert_refused(shader.output::<u32>("colour"), "is made of f32, not u32");
    assert_refused(shader.output::<f32>(Selector::BuiltIn("FragDepth")), "no built-in output FragDepth");
}

#[test]
fn the_watchdog_stops_a_batch_and_the_runtime_works_afterwards() {
    let source = "layout(location = 0) in uint stride;
        layout(location = 0) out uint steps;
        void main() { steps = 0; for (uint i = 0; i < 9; i += stride) steps++; }";
    let mut shader =
        runtime_with(Stage::VERTEX, source, &Options::new().timeout(Some(Duration::from_millis(300))));
    shader.set_input(0, &[0u32]).unwrap();
    assert_fails(
        shader.run(600, &mut Bindings::new()),
        ErrorKind::Timeout,
        "was stopped after running for 0.3 s",
    );
    shader.set_input(0, &[2u32]).unwrap();
    shader.run(1, &mut Bindings::new()).unwrap();
    assert_eq!(shader.output::<u32>(0).unwrap(), [5]);
}

#[test]
fn printed_lines_and_faults_name_their_invocations() {
    let source = "#version 460
        #extension GL_EXT_debug_printf : require
        layout(location = 0) in int index;
        layout(binding = 0) readonly buffer Table { float table[]; };
        void main() { debugPrintfEXT(\"index %d\", index); gl_Position = vec4(table[index]); }";
    let mut shader = runtime_with(Stage::VERTEX, source, &Options::new().checked(true));
    shader.set_input(0, &[1, 0, 7]).unwrap();
    for _ in 0..2 {
        let outcome = shader.run(3, &mut Bindings::new().buffer((0, 0), &[1f32, 2.0]));
        assert_fails(
            outcome,
            ErrorKind::Fault,
            "vertex 2 of instance 0 reads table (set 0, binding 0) out of bounds",
        );
        assert_eq!(shader.printed(), ["index 1", "index 0", "index 7"]);
    }
}

#[test]
fn runtimes_of_one_module_run_at_once() {
    let module = parse(&example("tone.frag"));
    let run = |(mut shader, exposure): (Runtime, f32)| {
        std::thread::spawn(move || {
            shader.set_input(0, &[1f32; 3]).unwrap();
            shader.run(5000, &mut Bindings::new().push_constants(&[exposure])).unwrap();
            shader.output::<f32>(0).unwrap()[4 * 4999]
        })
    };
    let new =
        || std::thread::scope(|scope| scope.spawn(|| Runtime::new(&module, "main", &Options::new())).join());
    let threads = [1.0, 3.0, 7.0].map(|exposure| (new().unwrap().unwrap(), exposure)).map(run);
    assert_eq!(threads.map(|thread| thread.join().unwrap()), [0.5, 0.75, 0.875]);
}

#[test]
fn listings_show_the_back_end_and_whether_the_shader_was_optimised() {
    let listing = |options: Options, form| {
        Runtime::new(&parse(&example("tone.frag")), "main", &options).unwrap().listing(form).unwrap()
    };
    let [optimised, plain] =
        [true, false].map(|optimise| listing(Options::new().optimise(optimise), Form::ShaderIr));
    assert!(optimised.lines().count() < plain.lines().count(), "{optimised}\n{plain}");
    let interpreted = Options::new().backend(Backend::Interpreter);
    assert_eq!(listing(interpreted.clone(), Form::Assembly), listing(interpreted, Form::LaneIr));
    if Backend::Avx2.is_available() {
        assert!(listing(Options::new().backend(Backend::Avx2), Form::Assembly).contains("vdivps ymm"));
    }
}
