//! Fragments of several pixels: their rates, their coverage, and that each is shaded once.

use std::collections::{HashMap, HashSet};

use vk::FragmentShadingRateCombinerOpKHR as Op;

use crate::coverage::random_triangles;
use crate::harness::reference::{covers, sample_location, screen, vertex};
use crate::harness::*;

const SIZE: u32 = 72;
const SIZES: [[u32; 2]; 7] = [[4, 4], [4, 2], [2, 4], [2, 2], [2, 1], [1, 2], [1, 1]];
const KEEP: [Op; 2] = [Op::KEEP; 2];

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "#extension GL_EXT_fragment_shading_rate : require
        {declarations}
        layout(location = 0) out vec4 colour;
        void main() {{ {body} }}"
    )
}

fn draw(
    gpu: &Gpu,
    pass: &Pass,
    graphics: Graphics,
    [width, height]: [u32; 2],
    ops: [Op; 2],
    vertices: usize,
) {
    let pipeline =
        graphics.with(|state| state.dynamic.push(vk::DynamicState::FRAGMENT_SHADING_RATE_KHR)).build();
    let set =
        gpu.extension(ash::khr::fragment_shading_rate::Device::new).fp().cmd_set_fragment_shading_rate_khr;
    pass.run(|cmd| {
        raw!(set(*cmd, &vk::Extent2D { width, height }, &ops));
        cmd.bind(&pipeline).draw(0..vertices as u32);
    });
}

fn encode([width, height]: [u32; 2]) -> u32 {
    4 * width.ilog2() + height.ilog2()
}

fn middle(pixel: [u32; 2], size: [u32; 2]) -> [f32; 2] {
    [0, 1].map(|axis| (pixel[axis] / size[axis] * size[axis]) as f32 + size[axis] as f32 / 2.0)
}

#[test]
fn coarse_fragments_are_shaded_once_and_tested_and_blended_by_sample() {
    let gpu = Gpu::new();
    let triangles = random_triangles(SIZE, 40, 16);
    let depth = |n: usize| (n * 17 % 40) as f32 / 64.0;
    let vertices: Vec<_> = (0..triangles.len())
        .flat_map(|n| triangles[n].map(|p| vertex(SIZE, p, depth(n), [0.0; 4])))
        .collect();
    let counting = shader(
        "layout(binding = 0) buffer Count { uint count; };",
        "atomicAdd(count, 1); colour = vec4(gl_FragCoord.xy, gl_SampleMaskIn[0], gl_ShadingRateEXT);",
    );
    let plain = shader("", "colour = vec4(gl_FragCoord.xy, 0, gl_ShadingRateEXT);");
    let cases =
        SIZES.map(|size| (size, 1)).into_iter().chain([([4, 2], 2), ([2, 4], 2), ([2, 2], 4), ([1, 2], 4)]);
    for (size @ [width, height], samples) in cases {
        let [colour, depths] =
            [RGBA32F, Format::D32_SFLOAT].map(|format| gpu.multisampled(format, SIZE, SIZE, samples));
        // The coverage mask of each triangle in each fragment, and the triangles that pass at each sample.
        let (mut masks, mut passing) = (HashMap::new(), HashMap::<_, Vec<usize>>::new());
        for (x, y, sample) in (0..SIZE * SIZE * samples).map(|i| (i % SIZE, i / SIZE % SIZE, i / SIZE / SIZE))
        {
            let ([right, down], passed) =
                (sample_location(samples, sample), passing.entry((x, y, sample)).or_default());
            for n in (0..triangles.len())
                .filter(|&n| covers(triangles[n], [f64::from(x) + right, f64::from(y) + down]))
            {
                let pixel = width * height - 1 - (x % width + y % height * width);
                *masks.entry((n, x / width, y / height)).or_insert(0) |= 1 << (sample + samples * pixel);
                if passed.last().is_none_or(|&last| depth(n) < depth(last)) {
                    passed.push(n);
                }
            }
        }
        for counts in [true, false] {
            let (pass, count) = (gpu.pass(&[colour, depths]), gpu.zeros::<u32>(1));
            let graphics =
                pass.coloured(&vertices).depth_test(vk::CompareOp::LESS).bindings(&[count.storage()]);
            let graphics =
                graphics.stage(Stage::FRAGMENT, if counts { counting.clone() } else { plain.clone() });
            let graphics = graphics.blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE);
            draw(&gpu, &pass, graphics, size, KEEP, vertices.len());
            assert_eq!(count.read::<u32>()[0] as usize, if counts { masks.len() } else { 0 }, "{size:?}");
            for sample in 0..samples {
                let picture = if samples == 1 { colour.read() } else { colour.read_sample(sample) };
                picture.assert_eq(|x, y| {
                    let (passed, [across, down]) = (&passing[&(x, y, sample)], middle([x, y], size));
                    let mask: u32 =
                        passed.iter().filter(|_| counts).map(|&n| masks[&(n, x / width, y / height)]).sum();
                    let times = passed.len() as f32;
                    [times * across, times * down, mask as f32, times * encode(size) as f32]
                });
            }
        }
    }
}

#[test]
fn coarse_rates_of_the_draw_the_primitive_and_the_attachment_combine() {
    let gpu = Gpu::new();
    let texel = |x: u32, y: u32| [1 << ((x + y) % 3), 1 << (y % 3)];
    let usage = vk::ImageUsageFlags::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR | vk::ImageUsageFlags::TRANSFER_DST;
    let rates = gpu
        .image_with(Format::R8_UINT, 9, 9, |info| info.usage(usage))
        .fill(|x, y| encode(texel(x, y)) as u8);
    let target = gpu.image(RGBA32F, SIZE, SIZE);
    let mut pass = gpu.pass(&[target]);
    let attachment = vk::RenderingFragmentShadingRateAttachmentInfoKHR::default()
        .image_view(rates.view().0)
        .image_layout(vk::ImageLayout::GENERAL)
        .shading_rate_attachment_texel_size(vk::Extent2D { width: 8, height: 8 });
    pass.shading_rates = Some(attachment);
    // The second triangle covers the lower half.
    let vertex_shader = "#extension GL_EXT_fragment_shading_rate : require
        void main() {
            int corner = gl_VertexIndex % 3;
            gl_Position = vec4((corner & 1) * 4 - 1, (corner & 2) * 2 - 1 + gl_VertexIndex / 3, 0, 1);
            gl_PrimitiveShadingRateEXT = gl_VertexIndex == 0 ? 1 : gl_VertexIndex == 3 ? 9 : 10;
        }";
    let fragment_shader =
        shader("", "colour = vec4(gl_FragCoord.xy, gl_ShadingRateEXT, dFdy(gl_FragCoord.y));");
    let clamp = |wanted: [u32; 2]| {
        SIZES.into_iter().find(|size| size[0] <= wanted[0] && size[1] <= wanted[1]).unwrap()
    };
    let combine = |op, a: [u32; 2], b| {
        let b = clamp(b);
        clamp(
            [0, 1]
                .map(|i| [a[i], b[i], a[i].min(b[i]), a[i].max(b[i]), a[i] * b[i]][Op::as_raw(op) as usize]),
        )
    };
    for ops in [[0, 1], [1, 0], [2, 3], [3, 2], [4, 4]].map(|ops| ops.map(Op::from_raw)) {
        let graphics = pass.graphics(vertex_shader, fragment_shader.clone()).with(|state| {
            state.info.flags = vk::PipelineCreateFlags::RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_KHR;
        });
        draw(&gpu, &pass, graphics, [2, 1], ops, 6);
        target.read().assert_eq(|x, y| {
            let primitive = if y < SIZE / 2 { [1, 2] } else { [4, 2] };
            let size = combine(ops[1], combine(ops[0], [2, 1], primitive), texel(x / 8, y / 8));
            let [across, down] = middle([x, y], size);
            [across, down, encode(size) as f32, size[1] as f32]
        });
    }
}

#[test]
fn coarse_fragments_of_a_clipped_triangle_are_shaded_once() {
    let gpu = Gpu::new();
    let (target, count) = (gpu.image(RGBA32F, SIZE, SIZE), gpu.zeros::<u32>(1));
    let pass = gpu.pass(&[target]);
    let corners = [[-0.9, -0.8, -0.5, 1.0], [0.9, -0.5, 0.5, 1.0], [0.1, 0.9, 1.6, 1.0]];
    let counting =
        shader("layout(binding = 0) buffer Count { uint count; };", "atomicAdd(count, 1); colour = vec4(1);");
    let graphics = pass.coloured(&corners.map(|position| [position; 2])).stage(Stage::FRAGMENT, counting);
    draw(&gpu, &pass, graphics.bindings(&[count.storage()]), [4, 4], KEEP, 3);
    let picture = target.read::<[f32; 4]>();
    let drawn = (0..SIZE * SIZE).map(|i| (i % SIZE, i / SIZE)).filter(|&pixel| picture[pixel][0] == 1.0);
    let fragments: HashSet<_> = drawn.map(|(x, y)| (x / 4, y / 4)).collect();
    assert!(fragments.len() > 30);
    assert_eq!(count.read::<u32>()[0] as usize, fragments.len());
}

#[test]
fn coarse_fragments_discard_mask_and_write_depth_for_all_their_pixels() {
    let gpu = Gpu::new();
    let [colour, depth] = [RGBA32F, Format::D32_SFLOAT].map(|format| gpu.image(format, 16, 16));
    let pass = gpu.pass(&[colour, depth]);
    let body = "if (gl_FragCoord.x == 6) discard;
        gl_SampleMask[0] = 0x7e; gl_FragDepth = gl_FragCoord.y / 16; colour = vec4(1);";
    let graphics = pass.coloured(&screen(0.5, [0.0; 4])).stage(Stage::FRAGMENT, shader("", body));
    draw(&gpu, &pass, graphics.depth_test(vk::CompareOp::LESS), [4, 2], KEEP, 3);
    let is_kept = |x: u32, y: u32| x / 4 != 1 && ![0, 7].contains(&(x % 4 + y % 2 * 4));
    colour.read().assert_eq(|x, y| [f32::from(is_kept(x, y)); 4]);
    depth.read().assert_eq(|x, y| if is_kept(x, y) { middle([x, y], [4, 2])[1] / 16.0 } else { 1.0 });
}

#[test]
fn coarse_fragments_have_their_centroid_in_the_triangle() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, 16, 16);
    let pass = gpu.pass(&[target]);
    let corners = [[5.0, 2.0], [37.0, 2.0], [5.0, 34.0]];
    let vertices = corners.map(|[x, y]| vertex(16, [x, y], 0.5, [x as f32, y as f32, 0.0, 1.0]));
    let centroid = shader("layout(location = 0) centroid in vec4 position;", "colour = position;");
    draw(&gpu, &pass, pass.coloured(&vertices).stage(Stage::FRAGMENT, centroid), [4, 4], KEEP, 3);
    target.read().assert_close(1e-4, |x, y| match middle([x, y], [4, 4]) {
        _ if x < 5 || y < 2 => [0.0; 4],
        [across, down] if x >= 8 && y >= 4 => [across, down, 0.0, 1.0],
        // The first sample of a fragment is in its last pixel.
        [across, down] => [across + 1.5, down + 1.5, 0.0, 1.0],
    });
}

#[test]
fn coarse_rates_give_way_to_sample_shading_and_to_many_samples() {
    let gpu = Gpu::new();
    for (samples, sample_shading, expected) in [(4, false, [2, 2]), (4, true, [1, 1]), (8, false, [1, 1])] {
        let target = gpu.multisampled(RGBA32F, 8, 8, samples);
        let pass = gpu.pass(&[target]);
        let graphics = pass.graphics(FULL_SCREEN, shader("", "colour = vec4(gl_ShadingRateEXT);"));
        let graphics = graphics.with(|state| state.multisample.sample_shading_enable = sample_shading.into());
        draw(&gpu, &pass, graphics, [4, 4], KEEP, 3);
        target.read_sample(1).assert_eq(|_, _| [encode(expected) as f32; 4]);
    }
}
