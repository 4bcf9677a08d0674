//! A draw and a dispatch that are large enough for all the workers to share.

use crate::blending::noise;
use crate::harness::*;

/// Clipped, textured, blended and multisampled triangles, with transcendental shading.
pub fn picture(gpu: &Gpu) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut vertices = Vec::new();
    for n in 0..1500 {
        let reach = if n % 100 == 0 { 3.0 } else { 0.15 };
        let middle = [2.0 * rng.f32() - 1.0, 2.0 * rng.f32() - 1.0, rng.f32(), 1.0];
        vertices.extend(
            [(); 3].map(|()| [middle.map(|c| c + reach * (rng.f32() - 0.5)), middle.map(|_| rng.f32())]),
        );
    }
    let texture = gpu.image_with(Format::R8G8B8A8_SRGB, 32, 32, |info| info.mip_levels(6));
    (0..6).for_each(|n| _ = texture.level(n).write(&noise(32 >> n, 32 >> n, 9).values));
    let sampler = gpu.sampler(|s| {
        let s = s.mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR).anisotropy_enable(true);
        s.mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_anisotropy(4.0)
    });
    let shader = "layout(binding = 0) uniform sampler2D t;
        layout(location = 0) in vec4 v;
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(texture(t, v.xy).rgb * pow(abs(sin(9 * v.z)), 0.7), exp(-v.w)); }";
    let format = Format::R16G16B16A16_SFLOAT;
    let resolved = gpu.image(format, 170, 140);
    let pass = gpu.pass(&[format, Format::D32_SFLOAT].map(|format| gpu.multisampled(format, 170, 140, 4)));
    let pass = pass.resolve(resolved, vk::ResolveModeFlags::AVERAGE);
    let graphics =
        pass.coloured(&vertices).stage(Stage::FRAGMENT, shader).bindings(&[texture.sampled(sampler)]);
    let over =
        graphics.blending(vk::BlendFactor::SRC_ALPHA, vk::BlendOp::ADD, vk::BlendFactor::ONE_MINUS_SRC_ALPHA);
    pass.draw(&over.depth_test(vk::CompareOp::LESS).build(), vertices.len() as u32);
    resolved.read::<[u32; 2]>().values.into_flattened()
}

/// Arithmetic on random bits, so on NaNs, infinities and denormals too, with a float reduction.
pub fn numbers(gpu: &Gpu) -> Vec<u32> {
    let data = gpu.buffer(&noise(64 * 4, 50, 10).values);
    let shader = "layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data { vec4 data[]; };
        shared float sums[64];
        void main() {
            uint i = gl_GlobalInvocationID.x, local = gl_LocalInvocationID.x;
            vec4 v = data[i];
            sums[local] = subgroupAdd(atan(v.x, v.y)) + cos(float(i));
            barrier();
            data[i] = vec4(v.x * v.y + v.z, log2(v.y) / sqrt(v.w), sums[63 - local], int(v.z) / int(v.w));
        }";
    gpu.dispatch(shader, &[data.storage()], [50, 1, 1]);
    data.read()
}
