//! Loads, stores and atomics on storage images and texel buffers.

use crate::harness::*;
use bytemuck::Pod;

/// Moves each texel of a 37 x 3 image one place right, in rows of lanes and then in columns.
fn assert_shifts<T: Pod + Close>(gpu: &Gpu, format: Format, texel: impl Fn(u32) -> T) {
    for (size, groups) in [("local_size_x = 16", [3, 4, 1]), ("local_size_y = 8", [40, 1, 1])] {
        let source = gpu.image(format, 37, 3).fill(|x, y| texel(1 + x + 37 * y));
        let destination = gpu.image(format, 37, 3).fill(|_, _| texel(255));
        let shader = format!(
            "#extension GL_EXT_shader_image_load_formatted : require
            layout({size}) in;
            layout(binding = 0) readonly uniform uimage2D source;
            layout(binding = 1) writeonly uniform uimage2D destination;
            void main() {{
                ivec2 p = ivec2(gl_GlobalInvocationID);
                if (p.x != 20) imageStore(destination, p, imageLoad(source, p - ivec2(1, 0)));
            }}"
        );
        gpu.dispatch(shader, &[source.storage(), destination.storage()], groups);
        destination.read::<T>().assert_eq(|x, y| match x {
            0 => T::zeroed(),
            20 => texel(255),
            _ => texel(x + 37 * y),
        });
    }
}

#[test]
fn texels_of_every_size_move_and_keep_within_bounds() {
    let gpu = Gpu::new();
    assert_shifts(&gpu, Format::R8_UINT, |n| n as u8);
    assert_shifts(&gpu, Format::R8G8_UINT, |n| [n as u8, !n as u8]);
    assert_shifts(&gpu, Format::R32_UINT, |n| n * 0x0101_0101);
    assert_shifts(&gpu, Format::R32G32_UINT, |n| [n, !n]);
    assert_shifts(&gpu, Format::R32G32B32A32_UINT, |n| [n, !n, 3 * n, n << 20]);
}

#[test]
fn atomics_count_every_invocation_and_skip_those_out_of_range() {
    let gpu = Gpu::new();
    let (image, tickets) = (gpu.image(Format::R32_UINT, 3, 1).fill(|_, _| 10u32), gpu.zeros::<u32>(4000));
    let shader = "layout(local_size_x = 40) in;
        layout(binding = 0, r32ui) uniform uimage2D counters;
        layout(binding = 1) buffer Tickets { uint tickets[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            tickets[i] = imageAtomicAdd(counters, ivec2(i % 4, 0), 1u);
        }";
    gpu.dispatch(shader, &[image.storage(), tickets.storage()], [100, 1, 1]);
    image.read::<u32>().assert_eq(|_, _| 1010);
    let tickets = tickets.read::<u32>();
    for column in 0..4 {
        let mut drawn: Vec<_> = tickets.iter().copied().skip(column).step_by(4).collect();
        drawn.sort_unstable();
        assert_eq!(drawn, if column < 3 { (10..1010).collect() } else { vec![0; 1000] });
    }
}

#[test]
fn a_texel_buffer_ends_with_its_last_whole_texel() {
    let gpu = Gpu::new();
    let (texels, out) = (gpu.buffer(&(1..=32).collect::<Vec<u32>>()), gpu.zeros::<[u32; 4]>(16));
    let shader = "layout(local_size_x = 16) in;
        layout(binding = 0) uniform utextureBuffer texels;
        layout(binding = 1) buffer Out { uvec4 fetched[]; };
        void main() {
            int i = int(gl_GlobalInvocationID.x);
            fetched[i] = uvec4(texelFetch(texels, i).rgb, textureSize(texels));
        }";
    let binding = texels.texels(vk::DescriptorType::UNIFORM_TEXEL_BUFFER, Format::R32G32B32_UINT);
    gpu.dispatch(shader, &[binding, out.storage()], [1, 1, 1]);
    let expected =
        (0..16).map(|i| if i < 10 { [3 * i + 1, 3 * i + 2, 3 * i + 3, 10] } else { [0, 0, 0, 10] });
    assert_eq!(out.read::<[u32; 4]>(), expected.collect::<Vec<_>>());
}

#[test]
fn atomics_work_on_floats_and_on_64_bit_integers() {
    let gpu = Gpu::new();
    let sums = gpu.image(Format::R32_SFLOAT, 1, 1).write(&[0.5f32]);
    let longs = gpu.image(Format::R64_UINT, 2, 1).write(&[1u64, 2]);
    let shader = "#extension GL_EXT_shader_atomic_float : require
        #extension GL_EXT_shader_image_int64 : require
        layout(local_size_x = 10) in;
        layout(binding = 0, r32f) uniform image2D sums;
        layout(binding = 1, r64ui) uniform u64image2D longs;
        void main() {
            uint64_t i = gl_GlobalInvocationID.x;
            imageAtomicAdd(sums, ivec2(0), 0.25);
            imageAtomicAdd(longs, ivec2(0), 0xffffffffUL);
            imageAtomicMax(longs, ivec2(1, 0), i << 32 | 99 - i);
        }";
    gpu.dispatch(shader, &[sums.storage(), longs.storage()], [10, 1, 1]);
    assert_eq!(sums.read::<f32>().values, [25.5]);
    assert_eq!(longs.read::<u64>().values, [1 + 100 * 0xffff_ffff, 99 << 32]);
}

#[test]
fn a_fetch_of_32_bits_gets_the_low_words_of_64_bit_channels() {
    without_validation("the shader's type is narrower than the format's");
    let gpu = Gpu::new();
    let (texels, found) = (gpu.buffer(&[7u64 << 32 | 3]), gpu.zeros::<[u32; 4]>(2));
    let shader = "layout(binding = 0) uniform utextureBuffer texels;
        layout(binding = 1) buffer Found { uvec4 found[]; };
        void main() { found[gl_WorkGroupID.x] = texelFetch(texels, int(gl_WorkGroupID.x)); }";
    let view = texels.texels(vk::DescriptorType::UNIFORM_TEXEL_BUFFER, Format::R64_UINT);
    gpu.dispatch(shader, &[view, found.storage()], [2, 1, 1]);
    assert_eq!(found.read::<[u32; 4]>(), [[3, 0, 0, 1], [0, 0, 0, 1]]);
}

#[test]
fn texels_of_several_64_bit_channels_are_written_and_read() {
    let (gpu, old) = (Gpu::new(), [2 << 32 | 1, 4 << 32 | 3, 0, 0u64]);
    let pairs = gpu.image(Format::R64G64_UINT, 11, 1).fill(|x, _| [u64::from(x) << 40, !u64::from(x)]);
    let (texels, quadruples) = (
        gpu.buffer(&(0..44u64).map(|n| n << 33 | 1).collect::<Vec<_>>()),
        gpu.image(Format::R64G64B64A64_UINT, 12, 1).fill(|_, _| old),
    );
    let shader = "#extension GL_EXT_shader_image_int64 : require
        #extension GL_EXT_shader_image_load_formatted : require
        layout(local_size_x = 11) in;
        layout(binding = 0) uniform u64image2D pairs;
        layout(binding = 1) uniform u64imageBuffer texels;
        layout(binding = 2) uniform u64image2D quadruples;
        void main() {
            ivec2 p = ivec2(gl_GlobalInvocationID);
            u64vec4 pair = imageLoad(pairs, p);
            imageStore(pairs, p, imageLoad(quadruples, p).yxzw);
            imageStore(quadruples, p, pair + imageLoad(texels, p.x).wzyx);
        }";
    let texels = texels.texels(vk::DescriptorType::STORAGE_TEXEL_BUFFER, Format::R64G64B64A64_UINT);
    gpu.dispatch(shader, &[pairs.storage(), texels, quadruples.storage()], [1, 1, 1]);
    pairs.read::<[u64; 2]>().assert_eq(|_, _| [old[1], old[0]]);
    quadruples.read::<[u64; 4]>().assert_eq(|x, _| {
        let (x, word) = (u64::from(x), |channel: u64| (4 * u64::from(x) + channel) << 33 | 1);
        if x == 11 { old } else { [(x << 40) + word(3), (!x).wrapping_add(word(2)), word(1), 1 + word(0)] }
    });
}
