//! The library gives the bits that the driver gives.

use scoria_shader::{Bindings, Extent, Sampler, Selector, Texture};

use super::*;
use crate::harness::*;

const POINTS: [[f32; 2]; 3] = [[0.5, 0.0], [-0.25, 0.5], [-0.25, -0.5]];
const ANGLE: f32 = 0.3;
const EXPOSURE: f32 = 0.7;

fn fractions() -> Vec<f32> {
    (1..=64).map(|n| 1.0 / n as f32).collect()
}

/// The positions, radiance, colours and sums of `example.c`, through Vulkan.
pub fn example_on_the_driver() -> [Vec<f32>; 4] {
    let gpu = Gpu::new();
    let (target, motion) = (gpu.image(RGBA32F, 3, 1), gpu.buffer(&[ANGLE]));
    let (pass, positions, radiance) = (gpu.pass(&[target]), gpu.zeros::<f32>(12), gpu.zeros::<f32>(9));
    // This stage shows what the vertex shader gave, and puts each point on a pixel of its own.
    let relay = "layout(points) in;
        layout(points, max_vertices = 1) out;
        layout(location = 0) in vec3 given[];
        layout(location = 0) out vec3 passed;
        layout(binding = 1) buffer Positions { vec4 positions[]; };
        layout(binding = 2, scalar) buffer Radiance { vec3 radiance[]; };
        void main() {
            positions[gl_PrimitiveIDIn] = gl_in[0].gl_Position;
            radiance[gl_PrimitiveIDIn] = passed = given[0];
            gl_Position = vec4((gl_PrimitiveIDIn - 1) / 1.5, 0, 0, 1);
            gl_PointSize = 1;
            EmitVertex();
        }";
    let pipeline = pass
        .graphics(example("spin.vert"), example("tone.frag"))
        .stage(Stage::GEOMETRY, relay)
        .topology(vk::PrimitiveTopology::POINT_LIST)
        .vertices(&POINTS, &[(Format::R32G32_SFLOAT, 0)])
        .bindings(&[motion.uniform(), positions.storage(), radiance.storage()])
        .build();
    pass.run(|cmd| cmd.bind(&pipeline).push(&pipeline, &[EXPOSURE]).draw(0..3));
    let sums = gpu.buffer(&fractions());
    gpu.dispatch(example("scan.comp"), &[sums.storage()], [2, 1, 1]);
    [positions.read(), radiance.read(), target.read::<[f32; 4]>().values.into_flattened(), sums.read()]
}

#[test]
fn vertex_fragment_and_compute_shaders_give_the_bits_of_the_driver() {
    let expected = example_on_the_driver();
    let light = 9.0 * (-0.5f32).exp();
    let firsts = [0.5 * ANGLE.cos(), light, EXPOSURE * light / (EXPOSURE * light + 1.0), 1.0];
    assert_close(&expected.each_ref().map(|numbers| numbers[0]), &firsts, 1e-5);
    for options in all_options() {
        let [mut vertex, mut fragment, mut compute] = ["spin.vert", "tone.frag", "scan.comp"]
            .map(|name| Runtime::new(&parse(&example(name)), "main", &options).unwrap());
        vertex.set_input("point", POINTS.as_flattened()).unwrap();
        vertex.run(3, &mut Bindings::new().buffer((0, 0), &[ANGLE])).unwrap();
        let (positions, radiance) =
            (vertex.output(Selector::BuiltIn("Position")).unwrap(), vertex.output(0).unwrap());
        fragment.set_input::<f32>("radiance", &radiance).unwrap();
        fragment.run(3, &mut Bindings::new().push_constants(&[EXPOSURE])).unwrap();
        let mut sums = fractions();
        compute.dispatch([2, 1, 1], &mut Bindings::new().buffer_mut((0, 0), &mut sums)).unwrap();
        for (actual, expected) in
            [positions, radiance, fragment.output("colour").unwrap(), sums].iter().zip(&expected)
        {
            assert_eq!(bits(actual), bits(expected), "{options:?}");
        }
    }
}

#[test]
fn quads_filter_mipmaps_and_take_derivatives_as_the_driver_does() {
    let shader = "layout(binding = 0) uniform sampler2D picture;
        layout(location = 0) out vec4 colour;
        void main() {
            vec2 at = gl_FragCoord.xy * gl_FragCoord.yx * vec2(0.011, 0.017) + sin(gl_FragCoord.xy * 0.1);
            colour = vec4(texture(picture, at).rg, dFdx(at.x * at.y), fwidth(at.y));
        }";
    let mut rng = fastrand::Rng::with_seed(9);
    let levels = [64, 16, 4].map(|count| (0..count).map(|_| rng.u32(..)).collect::<Vec<_>>());

    let gpu = Gpu::new();
    let (picture, target) =
        (gpu.image_with(RGBA8, 8, 8, |info| info.mip_levels(3)), gpu.image(RGBA32F, 32, 32));
    (0..).zip(&levels).for_each(|(level, texels)| _ = picture.level(level).write(texels));
    let sampler = gpu.sampler(|info| {
        let linear = info.mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let repeating = linear.address_mode_u(Default::default()).address_mode_v(Default::default());
        repeating.mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_lod(vk::LOD_CLAMP_NONE)
    });
    let pass = gpu.pass(&[target]);
    pass.draw(&pass.graphics(FULL_SCREEN, shader).bindings(&[picture.sampled(sampler)]).build(), 3);
    let expected = target.read::<[u32; 4]>();

    let pixels: Vec<_> = (0..1024).map(|n| (n / 4 % 16 * 2 + n % 2, n / 64 * 2 + n / 2 % 2)).collect();
    let centres: Vec<_> =
        pixels.iter().flat_map(|&(x, y)| [x as f32 + 0.5, y as f32 + 0.5, 0.5, 1.0]).collect();
    let expected: Vec<u32> = pixels.iter().flat_map(|&pixel| expected[pixel]).collect();
    let texture =
        Texture::new("R8G8B8A8_UNORM", Extent { levels: 3, ..Extent::new(8, 8) }, &levels.concat()).unwrap();
    for options in all_options() {
        let mut runtime = runtime_with(Stage::FRAGMENT, shader, &options);
        let mut bindings = Bindings::new().texture((0, 0), &texture).sampler((0, 0), Sampler::LINEAR);
        runtime.set_input(Selector::BuiltIn("FragCoord"), &centres).unwrap();
        runtime.run_quads(256, &mut bindings).unwrap();
        assert!(bits(&runtime.output(0).unwrap()) == expected, "{options:?}");
        // A lone fragment is the top left one of its quad.
        runtime.run(1024, &mut bindings).unwrap();
        let lone = runtime.output::<f32>(0).unwrap();
        assert!(
            bits(&lone).chunks(16).zip(expected.chunks(16)).all(|(a, b)| a[..4] == b[..4]),
            "{options:?}"
        );
    }
}
