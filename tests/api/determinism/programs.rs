//! Random compute shaders.

use fastrand::Rng;

use super::shaders::{HELPERS, Writer, float_bits, pick};
use crate::harness::*;

const WORKGROUPS: u32 = 6;

/// Steps that all invocations must take together.
const EXCHANGES: [&str; 4] = [
    "tile[local] = $f; barrier(); f0 = tile[$u % gl_WorkGroupSize.x]; barrier();",
    "v0 = subgroupShuffleXor($v, 1);",
    "f2 = inputs[$u & 0xff] * $f;",
    "outputs[gl_GlobalInvocationID.x].real = $f;",
];

pub fn run(gpu: &Gpu, seed: u64) -> Vec<u32> {
    let rng = &mut Rng::with_seed(seed);
    let size = pick(rng, &[8, 12, 32, 64]);
    let steps = [(); 3].map(|()| pick(rng, &EXCHANGES));
    let body = Writer { rng }.body(&steps);
    let shader = format!(
        "layout(local_size_x = {size}) in;
        struct Output {{ vec4 vector; double wide; float real; uint seen; }};
        layout(binding = 0) readonly buffer Inputs {{ float inputs[]; }};
        layout(binding = 1) buffer Outputs {{ Output outputs[]; }};
        shared float tile[{size}];
        uint varying_word(uint n) {{ return floatBitsToUint(inputs[16 * gl_GlobalInvocationID.x + n]); }}
        uint uniform_word(uint n) {{ return floatBitsToUint(inputs[16 * gl_WorkGroupID.x + n]); }}
        {HELPERS}
        void main() {{
            uint local = gl_LocalInvocationIndex, global = gl_GlobalInvocationID.x;
            {body}
            outputs[global].vector = v0;
            outputs[global].wide = d0;
            outputs[global].seen = seen;
        }}"
    );
    let invocations = (size * WORKGROUPS) as usize;
    let inputs = gpu.buffer(&(0..16 * invocations).map(|_| float_bits(rng)).collect::<Vec<_>>());
    let outputs = gpu.zeros::<[u32; 8]>(invocations);
    gpu.dispatch(shader, &[inputs.storage(), outputs.storage()], [WORKGROUPS, 1, 1]);
    outputs.read()
}
