//! One frame of small draws, whose shaders are bound as pipelines and as shader objects.

use vk::ShaderStageFlags as Stage;

use crate::harness::*;
use crate::measure::{Measurement, Scene, noise, time_frame};

pub const SCENES: &[Scene] = &[
    Scene {
        name: "pipelines",
        work: "10,000 draws, each of which binds one of 8 pipelines",
        run: || materials(false),
    },
    Scene {
        name: "shader-objects",
        work: "the same with unlinked shader objects, where a driver has them",
        run: || materials(true),
    },
];

fn materials(prefers_objects: bool) -> Measurement {
    let vertex = [0.015, 0.02].map(|radius| {
        format!(
            "layout(push_constant) uniform Object {{ vec4 place, tint; }};
            layout(location = 0) out vec4 surface;
            void main() {{
                float angle = 6.3 * place.w + 1.05 * (gl_VertexIndex / 2 + (gl_VertexIndex & 1) * 3);
                surface = tint * (0.6 + 0.1 * gl_VertexIndex);
                gl_Position = vec4(2 * place.xy - 1 + {radius} * vec2(cos(angle), 1.8 * sin(angle)), place.z, 1);
            }}"
        )
    });
    let fragment = ["surface", "surface * surface", "sqrt(surface)", "1 - surface.gbra"].map(|shade| {
        format!("layout(location = 0) in vec4 surface; layout(location = 0) out vec4 colour; void main() {{ colour = {shade}; }}")
    });
    let gpu = Gpu::without_robustness();
    let target = gpu.image(RGBA8, 1280, 720);
    let (pass, draws) = (gpu.pass(&[target, gpu.image(Format::D32_SFLOAT, 1280, 720)]), noise(8 * 10_000));
    let states: [_; 8] = std::array::from_fn(|pair| {
        let state = pass
            .graphics(&vertex[pair % 2], &fragment[pair / 2])
            .topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
        state.depth_test(vk::CompareOp::LESS)
    });
    let draw_all = |cmd: Cmd, bind: &dyn Fn(usize)| {
        for (index, draw) in draws.chunks(8).enumerate() {
            bind(index % states.len());
            raw!(gpu.cmd_push_constants(
                *cmd,
                states[0].info.layout,
                Stage::ALL,
                0,
                bytemuck::cast_slice(draw)
            ));
            cmd.draw(0..5);
        }
    };
    let time = |record: &dyn Fn(Cmd)| time_frame(&gpu, |cmd| cmd.render(&pass, record));
    let milliseconds = if prefers_objects && gpu.instance.offers(ash::ext::shader_object::NAME) {
        let objects = gpu.shader_objects();
        let vertex = vertex.each_ref().map(|source| objects.shader(Stage::VERTEX, source, &[]));
        let fragment = fragment.each_ref().map(|source| objects.shader(Stage::FRAGMENT, source, &[]));
        time(&|cmd| {
            objects.start(cmd, &states[0]);
            draw_all(cmd, &|pair| objects.bind(cmd, &[vertex[pair % 2], fragment[pair / 2]]));
        })
    } else {
        let pipelines = states.each_ref().map(Graphics::build);
        time(&|cmd| draw_all(cmd, &|pair| _ = cmd.bind(&pipelines[pair])))
    };
    Measurement::of_picture(milliseconds, target)
}
