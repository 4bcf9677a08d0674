//! Compute scenes. None reads what it writes, so the result does not depend on how often it ran.

use crate::harness::*;
use crate::measure::{Measurement, Scene, noise, time_frame};

pub const SCENES: &[Scene] = &[
    Scene { name: "elementwise", work: "a gated activation over 4 million floats", run: elementwise },
    Scene { name: "softmax", work: "2,048 rows of 1,024, reduced through shared memory", run: softmax },
    Scene { name: "matrices", work: "a tiled product of two 384×384 matrices", run: matrices },
    Scene { name: "fractal", work: "768×768 loops that end at different times", run: fractal },
    Scene { name: "histogram", work: "4 million shared atomics", run: histogram },
    Scene { name: "edges", work: "a Sobel filter over a 1920×1080 storage image", run: edges },
];

const BUFFERS: &str = "
    layout(binding = 0) readonly buffer In { float inputs[]; };
    layout(binding = 1) writeonly buffer Out { float outputs[]; };";

fn kernel(source: &str, [inputs, outputs]: [usize; 2], groups: [u32; 3]) -> Measurement {
    let gpu = Gpu::without_robustness();
    let (inputs, outputs) = (gpu.buffer(&noise(inputs)), gpu.zeros::<f32>(outputs));
    let pipeline = gpu.compute(format!("{BUFFERS}{source}"), &[inputs.storage(), outputs.storage()]);
    let time = time_frame(&gpu, |cmd| cmd.bind(&pipeline).dispatch(groups));
    Measurement::of_numbers(time, outputs.read::<f32>())
}

fn elementwise() -> Measurement {
    let source = "
        layout(local_size_x = 256) in;
        void main() {
            uint i = gl_GlobalInvocationID.x;
            float x = 8 * inputs[i] - 4;
            outputs[i] = inputs[i + (1 << 22)] * x / (1 + exp(-x));
        }";
    kernel(source, [2 << 22, 1 << 22], [1 << 14, 1, 1])
}

fn softmax() -> Measurement {
    let source = "
        layout(local_size_x = 128) in;
        shared float partial[128];
        float reduce(float value, bool sum) {
            uint lane = gl_LocalInvocationID.x;
            barrier();
            partial[lane] = value;
            for (uint reach = 64; reach > 0; reach >>= 1) {
                barrier();
                if (lane < reach) {
                    float other = partial[lane + reach];
                    partial[lane] = sum ? partial[lane] + other : max(partial[lane], other);
                }
            }
            barrier();
            return partial[0];
        }
        void main() {
            uint first = gl_WorkGroupID.x * 1024 + gl_LocalInvocationID.x;
            float most = 0, total = 0;
            for (uint i = 0; i < 1024; i += 128) most = max(most, inputs[first + i]);
            most = reduce(most, false);
            for (uint i = 0; i < 1024; i += 128) total += exp(inputs[first + i] - most);
            total = reduce(total, true);
            for (uint i = 0; i < 1024; i += 128) outputs[first + i] = exp(inputs[first + i] - most) / total;
        }";
    kernel(source, [2048 * 1024; 2], [2048, 1, 1])
}

fn matrices() -> Measurement {
    let source = "
        layout(local_size_x = 16, local_size_y = 8) in;
        const uint N = 384;
        shared float left[16][16], right[16][16];
        void main() {
            uvec2 at = gl_LocalInvocationID.xy, corner = 16 * gl_WorkGroupID.xy;
            vec2 sums = vec2(0);
            for (uint tile = 0; tile < N; tile += 16) {
                for (uint y = at.y; y < 16; y += 8) {
                    left[y][at.x] = inputs[(corner.y + y) * N + tile + at.x];
                    right[y][at.x] = inputs[(N + tile + y) * N + corner.x + at.x];
                }
                barrier();
                for (uint k = 0; k < 16; k++) sums += vec2(left[at.y][k], left[at.y + 8][k]) * right[k][at.x];
                barrier();
            }
            outputs[(corner.y + at.y) * N + corner.x + at.x] = sums.x;
            outputs[(corner.y + at.y + 8) * N + corner.x + at.x] = sums.y;
        }";
    kernel(source, [2 * 384 * 384, 384 * 384], [24, 24, 1])
}

fn fractal() -> Measurement {
    // The orbit's nearest approach is a result that rounding hardly moves, unlike the number of steps.
    let source = "
        layout(local_size_x = 8, local_size_y = 8) in;
        void main() {
            vec2 c = vec2(gl_GlobalInvocationID.xy) / 300 - vec2(2, 1.28), z = c;
            float nearest = 4;
            for (int step = 1; step < 200 && dot(z, z) < 4; step++) {
                nearest = min(nearest, dot(z, z) + 0.01 * step);
                z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
            }
            outputs[gl_GlobalInvocationID.y * 768 + gl_GlobalInvocationID.x] = nearest;
        }";
    kernel(source, [1, 768 * 768], [96, 96, 1])
}

fn histogram() -> Measurement {
    let source = "
        layout(local_size_x = 128) in;
        shared uint bins[128];
        void main() {
            uint lane = gl_LocalInvocationID.x;
            bins[lane] = 0;
            barrier();
            for (uint i = lane; i < 8192; i += 128) {
                float value = inputs[gl_WorkGroupID.x * 8192 + i];
                atomicAdd(bins[uint(value * value * 127)], 1);
            }
            barrier();
            outputs[gl_GlobalInvocationID.x] = bins[lane];
        }";
    kernel(source, [1 << 22, 512 * 128], [512, 1, 1])
}

fn edges() -> Measurement {
    let source = "
        layout(local_size_x = 16, local_size_y = 8) in;
        layout(binding = 0, rgba8) readonly uniform image2D source;
        layout(binding = 1, rgba8) writeonly uniform image2D target;
        vec3 near(int x, int y) {
            return imageLoad(source, clamp(ivec2(gl_GlobalInvocationID) + ivec2(x, y), ivec2(0), ivec2(1919, 1079))).rgb;
        }
        void main() {
            vec3 falling = near(1, 1) - near(-1, -1), rising = near(1, -1) - near(-1, 1);
            vec3 across = falling + rising + 2 * (near(1, 0) - near(-1, 0));
            vec3 down = falling - rising + 2 * (near(0, 1) - near(0, -1));
            imageStore(target, ivec2(gl_GlobalInvocationID), vec4(sqrt(across * across + down * down), 1));
        }";
    let gpu = Gpu::without_robustness();
    let rings = |x: u32, y: u32| [14, 15, 16, 17].map(|shift| ((x * x + y * y) >> (shift - 7)) as u8);
    let (picture, target) = (gpu.image(RGBA8, 1920, 1080).fill(rings), gpu.image(RGBA8, 1920, 1080));
    let pipeline = gpu.compute(source, &[picture.storage(), target.storage()]);
    Measurement::of_picture(time_frame(&gpu, |cmd| cmd.bind(&pipeline).dispatch([120, 135, 1])), target)
}
