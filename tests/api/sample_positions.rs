//! Where samples lie and where inputs are taken, and samples that last for one pass.

use crate::coverage::random_triangles;
use crate::harness::reference::{covers, sample_location, screen, vertex};
use crate::harness::*;

const SIZE: u32 = 32;

fn in_pixel(x: u32, y: u32, [dx, dy]: [f64; 2]) -> [f64; 2] {
    [f64::from(x) + dx, f64::from(y) + dy]
}

#[test]
fn the_interpolation_functions_move_an_input() {
    let gpu = Gpu::new();
    let target = gpu.multisampled(RGBA32F, SIZE, SIZE, 8);
    let shader = "layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 colour;
        void main() {
            colour = 32 * vec4(interpolateAtSample(uv, int(gl_FragCoord.x) % 8), interpolateAtOffset(uv, vec2(0.25, -0.5)));
        }";
    let pass = gpu.pass(&[target]);
    pass.draw(&pass.graphics(FULL_SCREEN, shader).build(), 3);
    target.read_sample(0).assert_close(1e-4, |x, y| {
        let ([a, b], [c, d]) = (in_pixel(x, y, sample_location(8, x % 8)), in_pixel(x, y, [0.75, 0.0]));
        [a, b, c, d].map(|value| value as f32)
    });
}

#[test]
fn centroids_lie_inside_the_triangle() {
    let gpu = Gpu::new();
    let corners = [[2.3, 1.1], [29.6, 9.7], [11.2, 30.4]];
    let weights = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
    let vertices = [0, 1, 2].map(|n| vertex(SIZE, corners[n], 0.0, weights[n]));
    for (qualifier, value, inside) in
        [("", "weights", false), ("centroid", "weights", true), ("", "interpolateAtCentroid(weights)", true)]
    {
        let target = gpu.multisampled(RGBA32F, SIZE, SIZE, 4);
        let shader = format!(
            "layout(location = 0) {qualifier} in vec4 weights;
            layout(location = 0) out vec4 colour;
            void main() {{ colour = {value}; }}"
        );
        let pass = gpu.pass(&[target]);
        pass.draw(&pass.coloured(&vertices).stage(Stage::FRAGMENT, shader).build(), 3);
        let seen = target.read_sample(1).values;
        assert!(seen.as_flattened().iter().any(|&weight| weight > 0.8));
        assert_eq!(seen.as_flattened().iter().all(|&weight| weight > -1e-4), inside, "{qualifier} {value}");
    }
}

#[test]
fn alpha_becomes_one_after_it_has_decided_coverage() {
    let gpu = Gpu::new();
    let resolved = gpu.image(RGBA32F, 8, 8);
    let pass =
        gpu.pass(&[gpu.multisampled(RGBA32F, 8, 8, 4)]).resolve(resolved, vk::ResolveModeFlags::AVERAGE);
    let mut graphics = pass.coloured(&screen(0.0, [1.0, 2.0, 4.0, 0.5]));
    graphics.multisample = graphics.multisample.alpha_to_coverage_enable(true).alpha_to_one_enable(true);
    pass.draw(&graphics.build(), 3);
    resolved.read().assert_close(1e-6, |_, _| [0.5f32, 1.0, 2.0, 0.5]);
}

#[test]
fn each_draw_has_its_own_sample_locations() {
    let gpu = Gpu::new();
    let patterns = [[[0, 0], [15, 15], [3, 12], [8, 1]], [[15, 0], [0, 15], [7, 7], [9, 4]]]
        .map(|pattern| pattern.map(|at| at.map(|sixteenths| f64::from(sixteenths) / 16.0)));
    let triangles = random_triangles(SIZE, 12, 5);
    let vertices: Vec<_> =
        triangles.iter().flatten().map(|&point| vertex(SIZE, point, 0.0, [1.0; 4])).collect();
    let target = gpu.multisampled(RGBA32F, SIZE, SIZE, 4);
    let pass = gpu.pass(&[target]);
    let mut enabled = vk::PipelineSampleLocationsStateCreateInfoEXT::default().sample_locations_enable(true);
    let mut graphics =
        pass.coloured(&vertices).blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE);
    graphics.multisample = graphics.multisample.push_next(&mut enabled);
    let pipeline = graphics.with(|g| g.dynamic.push(vk::DynamicState::SAMPLE_LOCATIONS_EXT)).build();
    let extension = gpu.extension(ash::ext::sample_locations::Device::new);
    pass.run(|cmd| {
        for pattern in patterns {
            let locations = pattern.map(|[x, y]| vk::SampleLocationEXT { x: x as f32, y: y as f32 });
            let info = vk::SampleLocationsInfoEXT::default()
                .sample_locations_per_pixel(vk::SampleCountFlags::TYPE_4)
                .sample_location_grid_size(vk::Extent2D { width: 1, height: 1 })
                .sample_locations(&locations);
            raw!(extension.cmd_set_sample_locations(*cmd, &info));
            cmd.bind(&pipeline).draw(0..vertices.len() as u32);
        }
    });
    for sample in 0..4 {
        target.read_sample(sample as u32).assert_eq(|x, y| {
            let hits = |pattern: &[[f64; 2]; 4]| {
                triangles
                    .iter()
                    .filter(|&&triangle| covers(triangle, in_pixel(x, y, pattern[sample])))
                    .count()
            };
            [patterns.iter().map(hits).sum::<usize>() as f32; 4]
        });
    }
}

#[test]
fn a_single_sampled_attachment_is_rendered_with_several_samples() {
    let gpu = Gpu::new();
    let image = |format| {
        gpu.image_with(format, SIZE, SIZE, |info| {
            info.flags(vk::ImageCreateFlags::MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_EXT)
        })
    };
    let (target, depth) =
        (image(Format::R32_SFLOAT).fill(|x, _| x as f32), image(Format::D32_SFLOAT).fill(|_, _| 1f32));
    let triangle = [[2.25, 1.0], [29.5, 9.75], [11.25, 30.5]];
    let mut pass = gpu.pass(&[target, depth]).load();
    pass.samples = vk::SampleCountFlags::TYPE_4;
    let vertices = triangle.map(|point| vertex(SIZE, point, 0.25, [100.0; 4]));
    let pipeline = pass.coloured(&vertices).depth_test(vk::CompareOp::LESS).build();
    let mut several = vk::MultisampledRenderToSingleSampledInfoEXT::default()
        .multisampled_render_to_single_sampled_enable(true)
        .rasterization_samples(pass.samples);
    let colours = [pass.colours[0].resolve_mode(vk::ResolveModeFlags::AVERAGE)];
    let nearest = pass.depth.resolve_mode(vk::ResolveModeFlags::MIN);
    let info = vk::RenderingInfo::default().render_area(pass.area).layer_count(1);
    let info = info.color_attachments(&colours).depth_attachment(&nearest).push_next(&mut several);
    gpu.run(|cmd| {
        raw!(gpu.cmd_begin_rendering(*cmd, &info));
        cmd.bind(&pipeline).draw(0..3);
        raw!(gpu.cmd_end_rendering(*cmd));
    });
    let share = |x, y| {
        (0..4).filter(|&s| covers(triangle, in_pixel(x, y, sample_location(4, s)))).count() as f32 / 4.0
    };
    target.read::<f32>().assert_close(1e-4, |x, y| 100.0 * share(x, y) + x as f32 * (1.0 - share(x, y)));
    depth.read::<f32>().assert_close(1e-6, |x, y| if share(x, y) > 0.0 { 0.25 } else { 1.0 });
}
