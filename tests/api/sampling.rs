//! Sampling: filters, address modes, mipmaps, anisotropy, cubes and comparison.

use crate::harness::reference::{self, Colour, cube_face, decode_srgb, from_unorm8, mix};
use crate::harness::*;
use vk::{Filter, SamplerAddressMode as Address, SamplerMipmapMode};

use crate::blending::noise;

/// Two steps of an 8-bit channel: the weights have eight bits, and the result may too.
const FILTER_ERROR: f64 = 2.0 / 255.0;

/// Evaluates `expression` for each argument `p`, where `t` is `binding` as a GLSL `kind`.
pub fn evaluate(
    gpu: &Gpu,
    kind: &str,
    binding: Binding,
    expression: &str,
    arguments: &[[f32; 4]],
) -> Vec<Colour> {
    let data = gpu.buffer(arguments);
    let shader = format!(
        "layout(local_size_x = 32) in;
        layout(binding = 0) uniform {kind} t;
        layout(binding = 1) buffer Data {{ vec4 data[]; }};
        void main() {{
            uint i = gl_GlobalInvocationID.x;
            if (i < data.length()) {{ vec4 p = data[i]; data[i] = vec4({expression}); }}
        }}"
    );
    gpu.dispatch(shader, &[binding, data.storage()], [arguments.len().div_ceil(32) as u32, 1, 1]);
    data.read()
}

/// Points from -2 to 2 that lie on no boundary between texels.
pub fn points() -> Vec<[f32; 4]> {
    let mut rng = fastrand::Rng::with_seed(5);
    (0..300).map(|_| [(); 4].map(|()| (2 * rng.i32(-128..128) + 1) as f32 / 128.0)).collect()
}

fn colours(texels: &Pixels<[u8; 4]>, decode: impl Fn(Colour) -> Colour) -> Pixels<Colour> {
    Pixels {
        width: texels.width,
        values: texels.values.iter().map(|&texel| decode(from_unorm8(texel))).collect(),
    }
}

pub fn linear(info: vk::SamplerCreateInfo) -> vk::SamplerCreateInfo {
    info.mag_filter(Filter::LINEAR).min_filter(Filter::LINEAR).mipmap_mode(SamplerMipmapMode::LINEAR)
}

/// A 64 x 64 image in which each texel of level n is n.
pub fn numbered_levels(gpu: &Gpu) -> Image<'_> {
    let image = gpu.image_with(RGBA32F, 64, 64, |info| info.mip_levels(7));
    (0..7).for_each(|level| _ = image.level(level).fill(|_, _| [level as f32; 4]));
    image
}

#[test]
fn every_address_mode_wraps_for_both_filters() {
    let gpu = Gpu::new();
    for (width, height) in [(8, 4), (7, 5)] {
        let texels = noise(width, height, 3);
        let (image, level) = (gpu.image(RGBA8, width, height).write(&texels.values), colours(&texels, |c| c));
        for (filter, mode) in (0..10).map(|n| (Filter::from_raw(n % 2), Address::from_raw(n / 2))) {
            let sampler = gpu.sampler(|s| {
                s.mag_filter(filter).min_filter(filter).address_mode_u(mode).address_mode_v(mode)
            });
            let expected: Vec<_> =
                points().iter().map(|p| reference::sample(&level, filter, mode, [p[0], p[1]])).collect();
            println!("{width} x {height}, {filter:?}, {mode:?}");
            let sampled =
                evaluate(&gpu, "sampler2D", image.sampled(sampler), "textureLod(t, p.xy, 0)", &points());
            assert_close(&sampled, &expected, FILTER_ERROR);
        }
    }
}

#[test]
fn srgb_is_decoded_before_it_is_filtered() {
    let gpu = Gpu::new();
    let texels = noise(8, 8, 4);
    let binding = gpu.image(Format::R8G8B8A8_SRGB, 8, 8).write(&texels.values).sampled(gpu.sampler(linear));
    let level = colours(&texels, decode_srgb);
    let expected = points()
        .into_iter()
        .map(|p| reference::sample(&level, Filter::LINEAR, Address::REPEAT, [p[0], p[1]]));
    let sampled = evaluate(&gpu, "sampler2D", binding, "textureLod(t, p.xy, 0)", &points());
    assert_close(&sampled, &expected.collect::<Vec<_>>(), FILTER_ERROR);
}

#[test]
fn trilinear_filtering_mixes_two_levels() {
    let gpu = Gpu::new();
    let image = gpu.image_with(RGBA8, 20, 12, |info| info.mip_levels(5));
    let levels = [0, 1, 2, 3, 4].map(|n| {
        let texels = noise(20 >> n, (12 >> n).max(1), n.into());
        image.level(n).write(&texels.values);
        colours(&texels, |c| c)
    });
    let expected = points().into_iter().map(|[s, t, z, _]| {
        let lod = (2.0 * z + 1.0).clamp(0.0, 4.0);
        let level = |n: f32| reference::sample(&levels[n as usize], Filter::LINEAR, Address::REPEAT, [s, t]);
        mix(level(lod.floor()), level(lod.ceil()), lod.fract())
    });
    let binding = image.sampled(gpu.sampler(linear));
    let sampled = evaluate(&gpu, "sampler2D", binding, "textureLod(t, p.xy, 2 * p.z + 1)", &points());
    assert_close(&sampled, &expected.collect::<Vec<_>>(), FILTER_ERROR);
}

#[test]
fn the_level_follows_screen_derivatives_and_both_biases() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, 16, 16);
    let pass = gpu.pass(&[target]);
    let shader = "layout(binding = 0) uniform sampler2D t;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 levels;
        void main() {
            levels = vec4(texture(t, uv).r, texture(t, uv * vec2(1, 3)).r, texture(t, uv, -1).r, texture(t, uv * 99).r);
        }";
    let binding = numbered_levels(&gpu).sampled(gpu.sampler(|s| linear(s).mip_lod_bias(0.5).max_lod(5.0)));
    pass.draw(&pass.graphics(FULL_SCREEN, shader).bindings(&[binding]).build(), 3);
    target.read().assert_close(0.1, |_, _| [2.5, 12f32.log2() + 0.5, 1.5, 5.0]);
}

#[test]
fn anisotropy_takes_the_level_from_the_short_axis() {
    let gpu = Gpu::new();
    let image = numbered_levels(&gpu);
    let footprints =
        [[2.0, 16.0], [16.0, 2.0], [4.0, 4.0], [32.0, 1.0]].map(|[x, y]| [x / 64.0, 0.0, 0.0, y / 64.0]);
    for (limit, levels) in
        [(1.0, [4.0, 4.0, 2.0, 5.0]), (4.0, [2.0, 2.0, 2.0, 3.0]), (16.0, [1.0, 1.0, 2.0, 1.0])]
    {
        let binding = image.sampled(gpu.sampler(|s| linear(s).anisotropy_enable(true).max_anisotropy(limit)));
        let sampled =
            evaluate(&gpu, "sampler2D", binding, "textureGrad(t, vec2(0.5), p.xy, p.zw)", &footprints);
        assert_close(&sampled, &levels.map(|level| [level; 4]), 0.1);
    }
}

#[test]
fn anisotropy_averages_along_the_long_axis_alone() {
    use vk::Filter;
    let gpu = Gpu::new();
    let stripes = gpu.image(RGBA8, 64, 64).fill(|x, y| [x, y, 0, 1].map(|c| c as u8 % 2 * 255));
    for [mag, min] in
        [[Filter::LINEAR; 2], [Filter::LINEAR, Filter::NEAREST], [Filter::NEAREST, Filter::LINEAR]]
    {
        let sampler = gpu.sampler(|s| {
            s.mag_filter(mag).min_filter(min).max_lod(9.0).anisotropy_enable(true).max_anisotropy(16.0)
        });
        let expression = "textureGrad(t, vec2(21.49 / 64), vec2(p.x, 0) / 64, vec2(0, p.y) / 64)";
        let footprints = [[8.0, 1.0, 0.0, 0.0], [1.0, 8.0, 0.0, 0.0]];
        let sampled = evaluate(&gpu, "sampler2D", stripes.sampled(sampler), expression, &footprints);
        assert_close(&sampled, &[[0.5, 1.0, 0.0, 1.0], [1.0, 0.5, 0.0, 1.0]], 0.1);
    }
}

#[test]
fn a_nearest_minifying_filter_is_anisotropic_too() {
    let gpu = Gpu::new();
    let sampler = gpu
        .sampler(|s| linear(s).min_filter(vk::Filter::NEAREST).anisotropy_enable(true).max_anisotropy(16.0));
    let (binding, footprint) = (numbered_levels(&gpu).sampled(sampler), [2.0 / 64.0, 0.0, 0.0, 16.0 / 64.0]);
    let sampled = evaluate(&gpu, "sampler2D", binding, "textureGrad(t, vec2(0.5), p.xy, p.zw)", &[footprint]);
    assert_close(&sampled, &[[1.0; 4]], 0.1);
}

fn cube(gpu: &Gpu, size: u32) -> Image<'_> {
    gpu.image_with(RGBA8, size, size, |info| {
        info.flags(vk::ImageCreateFlags::CUBE_COMPATIBLE).array_layers(6)
    })
}

#[test]
fn a_direction_picks_a_face_and_a_texel_of_a_cube() {
    let gpu = Gpu::new();
    let texels = noise(8, 48, 6);
    let binding = cube(&gpu, 8).write(&texels.values).sampled(gpu.sampler(|s| s));
    let directions: Vec<_> = points().iter().map(|p| [p[0] * 1.01, p[1] * 0.977, p[2], 0.0]).collect();
    let expected = directions.iter().map(|&[x, y, z, _]| {
        let (face, [s, t]) = cube_face([x, y, z]);
        from_unorm8(texels[((s * 8.0) as u32, face * 8 + (t * 8.0) as u32)])
    });
    let sampled = evaluate(&gpu, "samplerCube", binding, "textureLod(t, p.xyz, 0)", &directions);
    assert_close(&sampled, &expected.collect::<Vec<_>>(), 1e-6);
}

#[test]
fn cubes_filter_across_their_edges() {
    let gpu = Gpu::new();
    let axis_colour = |_, y: u32| [0, 1, 2, 3].map(|axis| if y / 8 == axis { 255u8 } else { 0 });
    let binding = cube(&gpu, 4).fill(axis_colour).sampled(gpu.sampler(linear));
    let edges =
        [[1.0, 1.0, 0.1, 0.0], [-1.0, 0.2, 1.0, 0.0], [0.0, -1.0, -1.0, 0.0], [1.0, -0.875, 0.0, 0.0]];
    let expected = [[0.5, 0.5, 0.0, 0.0], [0.5, 0.0, 0.5, 0.0], [0.0, 0.5, 0.5, 0.0], [0.75, 0.25, 0.0, 0.0]];
    assert_close(
        &evaluate(&gpu, "samplerCube", binding, "textureLod(t, p.xyz, 0)", &edges),
        &expected,
        FILTER_ERROR,
    );
}

#[test]
fn depth_is_compared_before_it_is_filtered() {
    let gpu = Gpu::new();
    let depth = |x: u32, y: u32| ((3 * x + y) % 5) as f32 / 4.0;
    let image = gpu.image(Format::D32_SFLOAT, 8, 8).fill(depth);
    for op in (0..8).map(vk::CompareOp::from_raw) {
        let passes = Pixels::from_fn(8, 8, |x, y| [f32::from(reference::compare(op, 0.5, depth(x, y))); 4]);
        let expected = points()
            .into_iter()
            .map(|p| reference::sample(&passes, Filter::LINEAR, Address::REPEAT, [p[0], p[1]]));
        let binding = image.sampled(gpu.sampler(|s| linear(s).compare_enable(true).compare_op(op)));
        let sampled =
            evaluate(&gpu, "sampler2DShadow", binding, "textureLod(t, vec3(p.xy, 0.5), 0)", &points());
        assert_close(&sampled, &expected.collect::<Vec<_>>(), FILTER_ERROR);
    }
}

#[test]
fn gathers_take_offsets_and_the_swizzle() {
    let gpu = Gpu::new();
    let texels = noise(8, 8, 7);
    let swizzle = vk::ComponentMapping::default().g(vk::ComponentSwizzle::A);
    let view = gpu.image(RGBA8, 8, 8).write(&texels.values).view_with(|info| info.components(swizzle));
    let expected = points().into_iter().map(|p| {
        let [i, j] = [p[0], p[1]].map(|c| (c * 8.0 - 0.5).floor() as i32);
        let alpha = |(x, y): (i32, i32)| texels[((i + x - 3) as u32 % 8, (j + y + 2) as u32 % 8)][3];
        from_unorm8([(0, 1), (1, 1), (1, 0), (0, 0)].map(alpha))
    });
    let expression = "textureGatherOffset(t, p.xy, ivec2(-3, 2), 1)";
    let sampled = evaluate(&gpu, "sampler2D", view.sampled(gpu.sampler(|s| s)), expression, &points());
    assert_close(&sampled, &expected.collect::<Vec<_>>(), 1e-6);
}

#[test]
fn volumes_filter_between_slices_and_arrays_round_to_a_layer() {
    let gpu = Gpu::new();
    let slice_number = |_, y: u32| [(y / 2) as f32; 4];
    let extent = vk::Extent3D { width: 2, height: 2, depth: 4 };
    let volume = gpu.image_with(RGBA32F, 2, 2, |info| info.image_type(vk::ImageType::TYPE_3D).extent(extent));
    let array = gpu.image_with(RGBA32F, 2, 2, |info| info.array_layers(4));
    let at = [0.25, 0.6875, 1.75, 9.0].map(|z| [0.5, 0.5, z, 0.0]);
    for (kind, image, expected) in
        [("sampler3D", volume, [0.5, 2.25, 2.5, 1.5]), ("sampler2DArray", array, [0.0, 1.0, 2.0, 3.0])]
    {
        let binding = image.fill(slice_number).sampled(gpu.sampler(linear));
        assert_close(
            &evaluate(&gpu, kind, binding, "textureLod(t, p.xyz, 0)", &at),
            &expected.map(|z| [z; 4]),
            1e-6,
        );
    }
}

#[test]
fn fetches_and_queries_start_at_the_base_level_of_the_view() {
    let gpu = Gpu::new();
    let image = numbered_levels(&gpu);
    let view = image.view_with(|info| info.subresource_range(image.range.base_mip_level(2).level_count(3)));
    let expression = "texelFetch(t, ivec2(1), int(p.x)).r, textureSize(t, int(p.x)), textureQueryLevels(t)";
    let results = evaluate(&gpu, "texture2D", view.texture(), expression, &[[0.0; 4], [2.0; 4]]);
    assert_eq!(results, [[2.0, 16.0, 16.0, 3.0], [4.0, 4.0, 4.0, 3.0]]);
}

#[test]
fn each_pixel_of_a_quad_finds_the_level_of_its_own_texture() {
    let gpu = Gpu::new();
    assert_eq!(
        gpu.instance.extended::<vk::PhysicalDeviceVulkan12Properties>().quad_divergent_implicit_lod,
        vk::TRUE
    );
    let source = "
        layout(binding = 0) uniform sampler2D textures[4];
        layout(location = 0) in vec2 uv;
        layout(location = 0) out float value;
        void main() {
            ivec2 pixel = ivec2(gl_FragCoord);
            value = texture(textures[nonuniformEXT((pixel.x + 2 * pixel.y + pixel.x / 2) % 4)], 1.5 * uv).x;
        }";
    // Texture n has 2^n texels to a pixel at a scale of one. The even ones blend their levels.
    let textures = (0..4).map(|n| {
        let image = gpu.image_with(Format::R32_SFLOAT, 8 << n, 8 << n, |info| info.mip_levels(4 + n));
        (0..4 + n).for_each(|level| _ = image.level(level).fill(|_, _| (10 * n + level) as f32));
        let mode = [SamplerMipmapMode::LINEAR, SamplerMipmapMode::NEAREST][n as usize % 2];
        image.sampled(gpu.sampler(|info| info.mipmap_mode(mode).min_filter(Filter::LINEAR)))
    });
    let target = gpu.image(Format::R32_SFLOAT, 8, 8);
    let pass = gpu.pass(&[target]);
    pass.draw(&pass.graphics(FULL_SCREEN, source).bindings(&[Binding::array(textures)]).build(), 3);
    target.read::<f32>().assert_close(0.02, |x, y| {
        let n = (x + 2 * y + x / 2) % 4;
        (11 * n) as f32 + if n % 2 == 0 { 1.5f32.log2() } else { 1.0 }
    });
}

#[test]
fn a_linear_filter_keeps_infinities_and_equal_floats() {
    const INFINITY: f32 = f32::INFINITY;
    let gpu = Gpu::new();
    let sampler = gpu.sampler(linear);
    let between = |image: Image| {
        let places = [0.3, 0.5, 0.7].map(|x| [x, 0.4, 0.0, 0.0]);
        evaluate(&gpu, "sampler2D", image.sampled(sampler), "textureLod(t, p.xy, 0)", &places)
    };
    let columns = [[INFINITY, 1.0, -INFINITY, 0.1], [2.0, INFINITY, -INFINITY, 0.1]];
    let floats = gpu.image(RGBA32F, 2, 2).fill(|x, _| columns[x as usize]);
    assert_eq!(between(floats), [[INFINITY, INFINITY, -INFINITY, 0.1]; 3]);
    let half = |value| half::f16::from_f32(value);
    let halves = gpu.image(Format::R16G16B16A16_SFLOAT, 2, 2);
    let halves = halves.fill(|x, _| columns[x as usize].map(|value| half(value).to_bits()));
    assert_eq!(between(halves), [[INFINITY, INFINITY, -INFINITY, half(0.1).into()]; 3]);
    let extremes = gpu.image(Format::R32_SFLOAT, 2, 2).fill(|x, _| [f32::MAX, f32::MIN][x as usize]);
    assert_eq!(between(extremes)[1][0], 0.0);
}
