//! Views that show part of an image, and the sampler states that layered APIs ask for.

use crate::harness::reference::{Colour, from_unorm8};
use crate::harness::*;
use vk::{ImageCreateFlags as Create, ImageViewType as ViewType, SamplerAddressMode as Address};

use crate::sampling::{evaluate, linear, numbered_levels};

/// A 2 x 2 x 4 image in which each texel is its depth.
fn numbered_depths(gpu: &Gpu, flags: Create) -> Image<'_> {
    let extent = vk::Extent3D { width: 2, height: 2, depth: 4 };
    let volume = gpu.image_with(RGBA32F, 2, 2, |info| {
        info.image_type(vk::ImageType::TYPE_3D).extent(extent).flags(flags)
    });
    volume.fill(|_, y| [(y / 2) as f32; 4])
}

/// Cubes of 4 x 4 faces in which each texel is the number of its layer.
fn numbered_faces(gpu: &Gpu, cubes: u32) -> Image<'_> {
    let image =
        gpu.image_with(RGBA32F, 4, 4, |info| info.flags(Create::CUBE_COMPATIBLE).array_layers(6 * cubes));
    image.fill(|_, y| [(y / 4) as f32; 4])
}

fn greys<const N: usize>(values: [f32; N]) -> [Colour; N] {
    values.map(|value| [value; 4])
}

#[test]
fn one_depth_of_a_volume_is_a_2d_image() {
    let gpu = Gpu::new();
    let volume = numbered_depths(&gpu, Create::TYPE_2D_VIEW_COMPATIBLE_EXT);
    let view =
        volume.view_with(|info| info.view_type(ViewType::TYPE_2D).subresource_range(volume.layer(2).range));
    let sampled =
        evaluate(&gpu, "sampler2D", view.sampled(gpu.sampler(linear)), "textureLod(t, p.xy, 0)", &[[0.1; 4]]);
    assert_eq!(sampled, greys([2.0]));
}

#[test]
fn only_storage_descriptors_see_the_slices_of_a_view() {
    let gpu = Gpu::new();
    let mut slices = vk::ImageViewSlicedCreateInfoEXT::default().slice_offset(1).slice_count(2);
    let view = numbered_depths(&gpu, Create::empty()).view_with(|info| info.push_next(&mut slices));
    let depths = greys([0.0, 1.0, 2.0]);
    let loaded = "imageLoad(t, ivec3(0, 0, p.z)).rg, imageSize(t).yz";
    assert_eq!(
        evaluate(&gpu, "layout(rgba32f) image3D", view.storage(), loaded, &depths),
        [1.0, 2.0, 0.0].map(|depth| [depth, depth, 2.0, 2.0])
    );
    assert_eq!(
        evaluate(&gpu, "texture3D", view.texture(), "texelFetch(t, ivec3(0, 0, p.z), 0)", &depths),
        depths
    );
}

#[test]
fn a_view_hides_the_levels_below_its_minimum() {
    let gpu = Gpu::new();
    let (image, mut limit) =
        (numbered_levels(&gpu), vk::ImageViewMinLodCreateInfoEXT::default().min_lod(3.0));
    let range = image.range.base_mip_level(1).level_count(6);
    let binding = image
        .view_with(|info| info.subresource_range(range).push_next(&mut limit))
        .sampled(gpu.sampler(linear));
    let lods = greys([0.0, 1.0, 2.0, 3.5]);
    assert_eq!(
        evaluate(&gpu, "sampler2D", binding.clone(), "textureLod(t, p.xy, p.z)", &lods),
        greys([3.0, 3.0, 3.0, 4.5])
    );
    assert_eq!(
        evaluate(&gpu, "sampler2D", binding, "texelFetch(t, ivec2(0), int(p.z))", &lods),
        greys([0.0, 0.0, 3.0, 4.0])
    );
}

#[test]
fn a_custom_border_is_swizzled_like_a_texel() {
    let gpu = Gpu::new();
    let colour = vk::ClearColorValue { float32: from_unorm8([10, 20, 30, 40]) };
    let mut custom = vk::SamplerCustomBorderColorCreateInfoEXT::default().custom_border_color(colour);
    let sampler = gpu.sampler(|s| {
        s.address_mode_u(Address::CLAMP_TO_BORDER)
            .border_color(vk::BorderColor::FLOAT_CUSTOM_EXT)
            .push_next(&mut custom)
    });
    let swizzle = vk::ComponentMapping::default().r(vk::ComponentSwizzle::A).b(vk::ComponentSwizzle::ONE);
    let view =
        gpu.image(Format::B8G8R8A8_UNORM, 2, 2).fill(|_, _| 0u32).view_with(|info| info.components(swizzle));
    let sampled = evaluate(&gpu, "sampler2D", view.sampled(sampler), "textureLod(t, p.xy, 0)", &[[-1.0; 4]]);
    assert_close(&sampled, &[from_unorm8([40, 20, 255, 40])], 1e-6);
}

#[test]
fn a_cube_with_seams_filters_within_one_face() {
    let gpu = Gpu::new();
    let cube = numbered_faces(&gpu, 1);
    for (flags, expected) in
        [(Default::default(), 3.0), (vk::SamplerCreateFlags::NON_SEAMLESS_CUBE_MAP_EXT, 4.0)]
    {
        let binding = cube.sampled(gpu.sampler(|s| linear(s).flags(flags)));
        let sampled =
            evaluate(&gpu, "samplerCube", binding, "textureLod(t, p.xyz, 0)", &[[0.0, 0.9999, 1.0, 0.0]]);
        assert_close(&sampled, &greys([expected]), 0.01);
    }
}

#[test]
fn a_cube_array_rounds_and_clamps_its_layer() {
    let gpu = Gpu::new();
    let binding = numbered_faces(&gpu, 3).sampled(gpu.sampler(linear));
    let places = [-2.0, 0.6, 1.4, 9.0].map(|cube| [0.1, -1.0, 0.2, cube]);
    let expression = "textureLod(t, p, 0).r, textureSize(t, 0)";
    assert_eq!(
        evaluate(&gpu, "samplerCubeArray", binding, expression, &places),
        [3.0, 9.0, 9.0, 15.0].map(|layer| [layer, 4.0, 4.0, 3.0])
    );
}

#[test]
fn projection_offsets_and_unnormalised_coordinates_find_their_texel() {
    let gpu = Gpu::new();
    let row = gpu
        .image_with(Format::R32_SFLOAT, 8, 1, |info| info.image_type(vk::ImageType::TYPE_1D))
        .fill(|x, _| x as f32);
    let expression = "textureProjLodOffset(t, p.xy, 0, -2).r";
    let places = [[1.0, 2.0, 0.0, 0.0], [3.0, 4.0, 0.0, 0.0]];
    assert_eq!(
        evaluate(&gpu, "sampler1D", row.sampled(gpu.sampler(linear)), expression, &places),
        greys([1.5, 3.5])
    );
    let in_texels = gpu.sampler(|s| {
        let s = s.address_mode_u(Address::CLAMP_TO_EDGE).address_mode_v(Address::CLAMP_TO_EDGE);
        s.unnormalized_coordinates(true).max_lod(0.0)
    });
    let sampled =
        evaluate(&gpu, "sampler1D", row.sampled(in_texels), "textureLod(t, p.x, 0).r", &greys([2.9, 99.0]));
    assert_eq!(sampled, greys([2.0, 7.0]));
}

#[test]
fn a_level_query_gives_the_clamped_and_the_plain_level() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, 8, 8);
    let pass = gpu.pass(&[target]);
    let shader = "layout(binding = 0) uniform sampler2D t;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 levels;
        void main() { levels = vec4(textureQueryLod(t, uv), textureQueryLod(t, uv / 32)); }";
    let binding = numbered_levels(&gpu).sampled(gpu.sampler(|s| linear(s).max_lod(2.5)));
    pass.draw(&pass.graphics(FULL_SCREEN, shader).bindings(&[binding]).build(), 3);
    target.read().assert_close(0.01, |_, _| [2.5f32, 3.0, 0.0, -2.0]);
}

#[test]
fn full_screen_passes_read_the_texels_under_their_pixels() {
    let gpu = Gpu::new();
    let colour = |x: u32, y: u32| [x as f32, y as f32, (x * y) as f32, 1.0];
    let halves = |x, y| colour(x, y).map(|channel| half::f16::from_f32(channel).to_bits());
    let target = gpu.image(RGBA32F, 32, 16);
    let pass = gpu.pass(&[target]);
    let sampler = gpu
        .sampler(|s| linear(s).address_mode_u(Address::CLAMP_TO_EDGE).address_mode_v(Address::CLAMP_TO_EDGE));
    for source in
        [gpu.image(RGBA32F, 32, 16).fill(colour), gpu.image(Format::R16G16B16A16_SFLOAT, 32, 16).fill(halves)]
    {
        for (expression, [right, down]) in [
            ("texelFetch(t, ivec2(gl_FragCoord), 0)", [0.0, 0.0]),
            ("texture(t, uv)", [0.0, 0.0]),
            ("texture(t, uv + vec2(1.25 / 32, 0))", [1.25, 0.0]),
            ("texture(t, uv - vec2(0, 2.5 / 16))", [0.0, -2.5]),
            ("texture(t, uv + vec2(-0.75 / 32, 0.5 / 16))", [-0.75, 0.5f32]),
        ] {
            let shader = format!(
                "layout(binding = 0) uniform sampler2D t;
                layout(location = 0) in vec2 uv;
                layout(location = 0) out vec4 colour;
                void main() {{ colour = {expression}; }}"
            );
            pass.draw(&pass.graphics(FULL_SCREEN, shader).bindings(&[source.sampled(sampler)]).build(), 3);
            target.read().assert_eq(|x, y| {
                let (x, y) = ((x as f32 + right).clamp(0.0, 31.0), (y as f32 + down).clamp(0.0, 15.0));
                [x, y, x * y, 1.0]
            });
        }
    }
}

#[test]
fn a_view_of_one_layer_may_be_used_as_an_array_or_not() {
    without_validation("the layer is older than VK_KHR_maintenance11");
    let gpu = Gpu::new();
    let flags = vk::IMAGE_CREATE_ALIAS_SINGLE_LAYER_DESCRIPTOR_BIT_KHR;
    let source = "
        layout(binding = 0) uniform usampler2DArray as_array;
        layout(binding = 1) uniform usampler2D as_plain;
        layout(binding = 2, r32ui) uniform uimage2DArray stored_as_array;
        layout(binding = 3, r32ui) uniform uimage2D stored_as_plain;
        layout(binding = 4) buffer Out { uint found[8]; };
        void main() {
            found = uint[](
                textureLod(as_array, vec3(0.75, 0.5, 5), 0).x, textureLod(as_plain, vec2(0.25, 0.5), 0).x,
                texelFetch(as_array, ivec3(0), 0).x, texelFetch(as_array, ivec3(0, 0, 1), 0).x,
                textureSize(as_array, 0).z, imageSize(stored_as_array).z,
                imageLoad(stored_as_array, ivec3(1, 0, 0)).x, imageLoad(stored_as_plain, ivec2(0)).x);
        }";
    let image = gpu.image_with(Format::R32_UINT, 2, 1, |info| info.flags(flags).array_layers(3));
    let middle = image.fill(|x, layer| 10 * layer + x).layer(1);
    let (plain, array) =
        (middle.view(), middle.view_with(|info| info.view_type(vk::ImageViewType::TYPE_2D_ARRAY)));
    let (sampler, out) = (gpu.sampler(|info| info), gpu.zeros::<u32>(8));
    let bindings =
        [plain.sampled(sampler), array.sampled(sampler), plain.storage(), array.storage(), out.storage()];
    gpu.dispatch(source, &bindings, [1; 3]);
    assert_eq!(out.read::<u32>(), [11, 10, 10, 0, 1, 1, 11, 10]);
}
