//! Scenes like a test suite, where the work is small and the time goes to starting it.

use crate::harness::*;
use crate::measure::{Measurement, Scene, noise, time, time_frame, time_once};

pub const SCENES: &[Scene] = &[
    Scene {
        name: "small-dispatch",
        work: "one workgroup, recorded, submitted and awaited",
        run: small_dispatch,
    },
    Scene { name: "small-draw", work: "a 128×128 target, recorded, submitted and awaited", run: small_draw },
    Scene {
        name: "new-device",
        work: "an instance, a device, a pipeline and one small draw",
        run: new_device,
    },
    Scene { name: "compile", work: "20 new pipelines, each used once", run: compile },
];

/// Its corners lie on whole pixels, where drivers with fewer sub-pixel bits put them too.
const TRIANGLE: [Vertex; 3] = [
    [[-0.875, -0.75, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]],
    [[0.875, -0.5, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]],
    [[-0.125, 0.875, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]],
];

fn small_dispatch() -> Measurement {
    let source = "
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data { float inputs[64], outputs[64]; };
        void main() { outputs[gl_LocalInvocationID.x] = 3 * inputs[63 - gl_LocalInvocationID.x]; }";
    let gpu = Gpu::without_robustness();
    let data = gpu.buffer(&noise(128));
    let pipeline = gpu.compute(source, &[data.storage()]);
    Measurement::of_numbers(time_frame(&gpu, |cmd| cmd.bind(&pipeline).dispatch([1; 3])), data.read::<f32>())
}

fn small_draw() -> Measurement {
    let gpu = Gpu::without_robustness();
    let target = gpu.image(RGBA8, 128, 128);
    let pass = gpu.pass(&[target]);
    let pipeline = pass.coloured(&TRIANGLE).build();
    let time = time_frame(&gpu, |cmd| cmd.render(&pass, |cmd| cmd.bind(&pipeline).draw(0..3)));
    Measurement::of_picture(time, target)
}

fn draw_once(gpu: &Gpu, target: Image, vertex: &Vec<u32>, fragment: &Vec<u32>) {
    let pass = gpu.pass(&[target]).load();
    let state = pass.graphics(vertex, fragment).vertices(&TRIANGLE, &[(RGBA32F, 0), (RGBA32F, 16)]);
    pass.draw(&state.build(), 3);
}

fn blank(gpu: &Gpu) -> Image<'_> {
    let target = gpu.image(RGBA8, 128, 128);
    gpu.pass(&[target]).run(|_| ());
    target
}

fn new_device() -> Measurement {
    let (vertex, fragment) = (glsl(Stage::VERTEX, COLOURED), glsl(Stage::FRAGMENT, VERTEX_COLOUR));
    let mut picture = Vec::new();
    let time = time(|| {
        let gpu = Gpu::without_robustness();
        let target = blank(&gpu);
        draw_once(&gpu, target, &vertex, &fragment);
        picture = target.read::<u32>().values;
    });
    Measurement::of_numbers(time, picture.into_iter().map(|pixel| pixel.to_le_bytes()[1]).collect())
}

/// Timed once, since a driver may remember a shader that it has seen.
fn compile() -> Measurement {
    let fragment = |variant: u32| {
        let step = |n: u32| {
            let weight = 1.0 + f64::from(variant * 12 + n) / 400.0;
            format!(
                "c = mix(c, abs(sin(c.yzwx * {weight} + varying_colour)), 0.2);
                if (c.x > {weight} * c.z) c.y = mix(c.y, sqrt(c.y), c.x - {weight} * c.z);"
            )
        };
        let steps: String = (0..12).map(step).collect();
        let body = format!("vec4 c = varying_colour; {steps} colour = c;");
        glsl(Stage::FRAGMENT, &VERTEX_COLOUR.replace("colour = varying_colour;", &body))
    };
    let (vertex, fragments) = (glsl(Stage::VERTEX, COLOURED), (0..20).map(fragment).collect::<Vec<_>>());
    let gpu = Gpu::without_robustness();
    let target = blank(&gpu);
    let time = time_once(|| fragments.iter().for_each(|fragment| draw_once(&gpu, target, &vertex, fragment)));
    Measurement::of_picture(time, target)
}
