//! What engines, simulators and plotting libraries do beyond lit triangles. Each is a frame of 1280×720.

use vk::{CompareOp, PrimitiveTopology as Topology};

use crate::graphics::{FullScreen, GROUND, HEIGHT, SMALL_QUAD, WIDTH, hill_indices, hill_point, texture};
use crate::harness::*;
use crate::measure::{Measurement, Scene, noise, require, time_frame};

pub const SCENES: &[Scene] = &[
    Scene { name: "g-buffer", work: "hills into six attachments of 16 bytes, then lit", run: g_buffer },
    Scene { name: "shadows", work: "four depth-only passes of 2048×2048", run: shadows },
    Scene { name: "layers", work: "200 overlapping walls, from front to back", run: layers },
    Scene { name: "bindless", work: "10,000 quads that each pick among 256 textures", run: bindless },
    Scene { name: "lines", work: "200,000 short lines in strips", run: || plot(Topology::LINE_STRIP) },
    Scene { name: "points", work: "200,000 points of 3×3 pixels", run: || plot(Topology::POINT_LIST) },
    Scene { name: "patches", work: "1,024 patches, tessellated into 520,000 triangles", run: patches },
];

const PROJECT: &str = "
    vec4 project(vec3 position) {
        vec3 view = (position - vec3(0, 7, -21)) * mat3(1, 0, 0, 0, -0.88, -0.48, 0, -0.48, 0.88);
        return vec4(view.xy * vec2(1.1, 1.95), view.z - 1, view.z);
    }";

/// A grid of hills, and the shaders that draw it.
struct Hills {
    pipeline: Pipeline,
    indices: vk::Buffer,
    count: u32,
}

impl Hills {
    /// `place` gives the clip coordinates of `position`.
    fn new(gpu: &Gpu, pass: &Pass, side: u32, place: &str, fragment: &str) -> Self {
        let vertex = format!(
            "layout(location = 0) in vec3 position;
            layout(location = 1) in vec3 normal;
            layout(location = 0) out vec4 surface;
            layout(push_constant) uniform View {{ float scale; }};
            {PROJECT}
            void main() {{ surface = vec4(normal, position.y); gl_Position = {place}; }}"
        );
        let points: Vec<_> = (0..side * side).map(|n| hill_point(side, n)).collect();
        let attributes = [0, 12].map(|offset| (Format::R32G32B32_SFLOAT, offset));
        let state = pass.graphics(vertex, fragment).vertices(&points, &attributes);
        let (pipeline, indices) = (state.depth_test(CompareOp::LESS).build(), hill_indices(side));
        Self { pipeline, indices: gpu.buffer(&indices).raw, count: indices.len() as u32 }
    }

    fn record(&self, gpu: &Gpu, cmd: Cmd, pass: &Pass, scale: f32) {
        cmd.render(pass, |cmd| {
            cmd.bind(&self.pipeline).push(&self.pipeline, &[scale]);
            raw!(gpu.cmd_bind_index_buffer(*cmd, self.indices, 0, vk::IndexType::UINT32));
            raw!(gpu.cmd_draw_indexed(*cmd, self.count, 1, 0, 0, 0));
        });
        cmd.barrier();
    }
}

fn g_buffer() -> Measurement {
    let spread = "
        layout(location = 0) in vec4 surface;
        layout(location = 0) out vec4 planes[6];
        void main() { for (int i = 0; i < 6; i++) planes[i] = vec4(normalize(surface.xyz) * (i + 1), surface.w); }";
    let light = "
        layout(binding = 0) uniform sampler2D planes[6];
        #define AT(i) texelFetch(planes[i], ivec2(gl_FragCoord), 0)
        void main() { colour = abs(AT(0) + AT(1) + AT(2) + AT(3) + AT(4) + AT(5).wzyx) / 16; }";
    let gpu = Gpu::without_robustness();
    let planes = [RGBA32F; 6].map(|format| gpu.image(format, WIDTH, HEIGHT));
    let pass = gpu.pass(&[&planes[..], &[gpu.image(Format::D32_SFLOAT, WIDTH, HEIGHT)]].concat());
    let hills = Hills::new(&gpu, &pass, 64, "project(position)", spread);
    let (target, sampler) = (gpu.image(RGBA8, WIDTH, HEIGHT), gpu.sampler(|info| info));
    let lighting =
        FullScreen::new(&gpu, target, &[Binding::array(planes.map(|plane| plane.sampled(sampler)))], light);
    let frame = |cmd: Cmd| {
        hills.record(&gpu, cmd, &pass, 1.0);
        lighting.record(cmd);
    };
    Measurement::of_picture(time_frame(&gpu, frame), target)
}

fn shadows() -> Measurement {
    let from_above = "vec4((position.xz + 0.7 * position.y) * scale, 0.5 - 0.3 * position.y, 1)";
    let show = "
        layout(binding = 0) uniform sampler2DArray cascades;
        void main() { colour = texture(cascades, vec3(fract(2 * uv), dot(floor(2 * uv), vec2(1, 2)))).rrrr; }";
    let gpu = Gpu::without_robustness();
    let cascades = gpu.image_with(Format::D32_SFLOAT, 2048, 2048, |info| info.array_layers(4));
    let passes = [0, 1, 2, 3].map(|layer| gpu.pass(&[cascades.layer(layer)]));
    let hills = Hills::new(&gpu, &passes[0], 128, from_above, "void main() {}");
    let target = gpu.image(RGBA8, WIDTH, HEIGHT);
    let view = FullScreen::new(&gpu, target, &[cascades.sampled(gpu.sampler(|info| info))], show);
    let frame = |cmd: Cmd| {
        passes
            .iter()
            .zip([0.12, 0.06, 0.03, 0.015])
            .for_each(|(pass, scale)| hills.record(&gpu, cmd, pass, scale));
        view.record(cmd);
    };
    Measurement::of_picture(time_frame(&gpu, frame), target)
}

fn layers() -> Measurement {
    let vertex = "
        layout(location = 0) in vec4 wall;
        layout(location = 0) out vec4 varying_colour;
        void main() {
            vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 0.5;
            varying_colour = wall;
            gl_Position = vec4(2 * wall.xy - 1 + corner * (0.5 + wall.zw), (gl_InstanceIndex + 1 + corner.x) / 256, 1);
        }";
    let gpu = Gpu::without_robustness();
    let target = gpu.image(RGBA8, WIDTH, HEIGHT);
    let pass = gpu.pass(&[target, gpu.image(Format::D32_SFLOAT, WIDTH, HEIGHT)]);
    let pipeline = quads(pass.graphics(vertex, VERTEX_COLOUR), 200).depth_test(CompareOp::LESS).build();
    let draw = |cmd: Cmd| raw!(gpu.cmd_draw(*cmd.bind(&pipeline), 4, 200, 0, 0));
    Measurement::of_picture(time_frame(&gpu, |cmd| cmd.render(&pass, draw)), target)
}

/// Each instance is a strip, with four random numbers.
fn quads(state: Graphics, count: usize) -> Graphics {
    state
        .vertices::<[f32; 4]>(bytemuck::cast_slice(&noise(4 * count)), &[(RGBA32F, 0)])
        .with(|state| state.vertex_bindings[0].input_rate = vk::VertexInputRate::INSTANCE)
        .topology(Topology::TRIANGLE_STRIP)
}

fn bindless() -> Measurement {
    let vertex = "
        layout(location = 0) in vec4 object;
        layout(location = 0) out vec2 uv;
        layout(location = 1) flat out uint material;
        void main() {
            uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
            material = uint(object.z * 256);
            gl_Position = small_quad(object.xy, uv);
        }";
    let fragment = "
        layout(binding = 0) uniform sampler2D library[256];
        layout(location = 0) in vec2 uv;
        layout(location = 1) flat in uint material;
        layout(location = 0) out vec4 colour;
        void main() { colour = texture(library[nonuniformEXT(material)], uv) * (material / 255.0); }";
    let gpu = Gpu::without_robustness();
    require(gpu.instance.offers(ash::ext::descriptor_indexing::NAME));
    let target = gpu.image(RGBA8, WIDTH, HEIGHT);
    let (pass, library) =
        (gpu.pass(&[target]), Binding::array((0..256).map(|n| texture(&gpu, 16 << (n % 3)))));
    let pipeline =
        quads(pass.graphics([SMALL_QUAD, vertex].concat(), fragment), 10_000).bindings(&[library]).build();
    let draw = |cmd: Cmd| raw!(gpu.cmd_draw(*cmd.bind(&pipeline), 4, 10_000, 0, 0));
    Measurement::of_picture(time_frame(&gpu, |cmd| cmd.render(&pass, draw)), target)
}

fn plot(topology: Topology) -> Measurement {
    let vertex = "
        layout(location = 0) out vec4 varying_colour;
        void main() {
            float x = gl_VertexIndex / 1000.0, row = gl_InstanceIndex / 200.0;
            varying_colour = vec4(x, row, 0.5, 1);
            gl_Position = vec4(1.98 * x - 0.99, 1.8 * row - 0.9 + 0.05 * sin(40 * x + 9 * row), 0, 1);
            gl_PointSize = 3;
        }";
    let gpu = Gpu::without_robustness();
    let target = gpu.image(RGBA8, WIDTH, HEIGHT);
    let pass = gpu.pass(&[target]);
    let pipeline = pass.graphics(vertex, VERTEX_COLOUR).topology(topology).build();
    let draw = |cmd: Cmd| raw!(gpu.cmd_draw(*cmd.bind(&pipeline), 1001, 200, 0, 0));
    Measurement::of_picture(time_frame(&gpu, |cmd| cmd.render(&pass, draw)), target)
}

fn patches() -> Measurement {
    let vertex = "void main() { gl_Position = vec4(gl_VertexIndex % 32, gl_VertexIndex / 32, 0, 1); }";
    let control = "
        layout(vertices = 1) out;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
            gl_TessLevelOuter = float[4](16, 16, 16, 16);
            gl_TessLevelInner = float[2](16, 16);
        }";
    let evaluation = "
        layout(quads) in;
        layout(location = 0) out vec4 surface;
        void main() {
            vec2 at = gl_in[0].gl_Position.xy + gl_TessCoord.xy - 16;
            vec2 waves = sin(at * vec2(0.7, 0.5)), slopes = cos(at * vec2(0.7, 0.5)) * vec2(0.7, 0.5);
            surface = vec4(-slopes.x * waves.y, 1, -slopes.y * waves.x, waves.x * waves.y);
            gl_Position = project(vec3(at.x, surface.w, at.y));
        }";
    let gpu = Gpu::without_robustness();
    require(gpu.limits().max_tessellation_generation_level > 0);
    let target = gpu.image(RGBA8, WIDTH, HEIGHT);
    let pass = gpu.pass(&[target, gpu.image(Format::D32_SFLOAT, WIDTH, HEIGHT)]);
    let pipeline = pass
        .graphics(vertex, GROUND)
        .stage(Stage::TESSELLATION_CONTROL, control)
        .stage(Stage::TESSELLATION_EVALUATION, [PROJECT, evaluation].concat())
        .topology(Topology::PATCH_LIST)
        .with(|state| state.tessellation.patch_control_points = 1)
        .depth_test(CompareOp::LESS)
        .build();
    // Lavapipe loses most of the patches if one draw has them all.
    let draw = |cmd: Cmd| (0..8).for_each(|n| cmd.bind(&pipeline).draw(128 * n..128 * (n + 1)));
    Measurement::of_picture(time_frame(&gpu, |cmd| cmd.render(&pass, draw)), target)
}
