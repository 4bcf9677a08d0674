//! Vertices that are projected together, and code that grows wider as it is used.

use vk::PrimitiveTopology as Topology;

use super::*;

/// Some lie behind the eye, beyond the guard band, outside the depths, or right on the edge of the view.
fn wild_vertices(rng: &mut Rng) -> Vec<Vertex> {
    let mut vertices = triangles(rng, 80);
    for [position, _] in &mut vertices {
        match rng.u32(..24) {
            0 => position[0] *= 1000.0,
            1 => position[1] = position[1].signum(),
            2 => position[2] += 1.0,
            3 => position[2] -= 1.0,
            4 => position[3] = -1.0,
            5 => *position = position.map(|coordinate| coordinate * 300.0),
            _ => {}
        }
        let w = 0.5 + rng.f32();
        *position = position.map(|coordinate| coordinate * w);
    }
    vertices
}

/// Vertices that name a viewport are projected and clipped one at a time.
#[test]
fn points_lines_and_triangles_keep_their_bits_when_projected_together() {
    let gpu = Gpu::new();
    let image = gpu.image(RGBA32F, SIZE, SIZE);
    let (pass, vertices) = (gpu.pass(&[image]), wild_vertices(&mut Rng::with_seed(6)));
    let kinds = [
        (Topology::POINT_LIST, "points", "points", 1),
        (Topology::LINE_STRIP, "lines", "line_strip", 2),
        (Topology::TRIANGLE_LIST, "triangles", "triangle_strip", 3),
    ];
    for (topology, input, output, size) in kinds {
        let [together, alone] = ["", "gl_ViewportIndex = 0;"].map(|statement| {
            let geometry = format!(
                "layout({input}) in; layout({output}, max_vertices = {size}) out;
                layout(location = 0) in vec4 tints[]; layout(location = 0) out vec4 tint;
                void main() {{
                    for (int i = 0; i < {size}; i++) {{
                        gl_Position = gl_in[i].gl_Position; tint = tints[i]; gl_PointSize = 1 + 5 * tint.r;
                        gl_ClipDistance[0] = tint.g - 0.1; gl_ClipDistance[1] = min(0, 0.9 - tint.b); {statement}
                        EmitVertex();
                    }}
                }}"
            );
            let state = drawing(&pass, &vertices, "").stage(Stage::GEOMETRY, &geometry).topology(topology);
            let state = state.blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE);
            pass.draw(&state.build(), vertices.len() as u32);
            image.read::<[u32; 4]>().values
        });
        assert!(alone.iter().filter(|&&pixel| pixel != [0; 4]).count() > 400);
        assert!(together == alone, "for {input}");
    }
}

/// The first picture is drawn by narrow code. Its many repeats make wide code worth compiling.
#[test]
fn wide_vertex_and_fragment_code_gives_the_bits_of_narrow_code() {
    let child = in_child(&[("SCORIA_DUMP", "asm")], || {
        let (gpu, mut rng) = (Gpu::new(), Rng::with_seed(7));
        let vertex = "
            layout(location = 0) in vec2 centre; layout(location = 1) in vec3 colour;
            layout(location = 0) out vec4 tint;
            void main() {
                vec2 corner = vec2(gl_VertexIndex % 3 == 1, gl_VertexIndex % 3 == 2);
                gl_Position = vec4(2 * centre - 1 + corner / 14, 0.5, 1) * (1 + colour.r);
                tint = vec4(colour, 1);
            }";
        let sampling = format!(
            "layout(binding = 0) uniform sampler2D picture; {}",
            fragment("colour *= texture(picture, tint.xy);")
        );
        let triangle = |_| [[rng.f32().to_bits(), rng.f32().to_bits()]; 3].map(|[x, y]| [x, y, rng.u32(..)]);
        let vertices: Vec<_> = (0..333).flat_map(triangle).collect();
        let picture =
            gpu.image(RGBA8, 8, 8).fill(|x, y| !(x * 77 + y * 9001)).sampled(gpu.sampler(|info| info));
        let image = gpu.image(RGBA32F, SIZE, SIZE);
        let (pass, attributes) =
            (gpu.pass(&[image]), [(Format::R32G32_SFLOAT, 0), (Format::R8G8B8_UNORM, 8)]);
        let state = pass.graphics(vertex, sampling).vertices(&vertices, &attributes).bindings(&[picture]);
        let pipeline =
            state.blending(vk::BlendFactor::SRC_COLOR, vk::BlendOp::ADD, vk::BlendFactor::ONE).build();
        let [narrow, _, wide] = [1, 800, 1].map(|instances| {
            pass.run(|cmd| raw!(gpu.cmd_draw(*cmd.bind(&pipeline), 999, instances, 0, 0)));
            image.read::<[u32; 4]>().values
        });
        narrow.iter().filter(|&&pixel| pixel != [0; 4]).count() > 500 && narrow == wide
    });
    assert_eq!(child.result, "true");
    assert!(child.stderr.contains("; wide vertex") && child.stderr.contains("; fragment WideQuads"));
}

/// Quads that overlap may not share a step, and wide code has longer steps.
#[test]
fn wide_fragment_code_has_the_subgroups_of_narrow_code() {
    let child = in_child(&[("SCORIA_DUMP", "asm")], || {
        let (gpu, mut rng) = (Gpu::new(), Rng::with_seed(8));
        let corner = |_| vertex(SIZE, [(); 2].map(|()| 4.0 * rng.f64()), 0.5, [(); 4].map(|()| rng.f32()));
        let vertices: Vec<_> = (0..999).map(corner).collect();
        let image = gpu.image(RGBA32F, SIZE, SIZE);
        let pass = gpu.pass(&[image]);
        let state =
            drawing(&pass, &vertices, "colour = vec4(subgroupBallot(true).x, subgroupMax(tint.xyz));");
        let pipeline = state.blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE).build();
        let [narrow, _, wide] = [1, 800, 1].map(|instances| {
            pass.run(|cmd| raw!(gpu.cmd_draw(*cmd.bind(&pipeline), 999, instances, 0, 0)));
            image.read::<[u32; 4]>().values
        });
        narrow.iter().filter(|&&pixel| pixel != [0; 4]).count() == 16 && narrow == wide
    });
    assert_eq!(child.result, "true");
    assert!(child.stderr.contains("; fragment Quads") && child.stderr.contains("; fragment WideQuads"));
}

#[test]
fn a_vertex_that_no_index_names_follows_no_address() {
    let gpu = Gpu::new();
    let image = gpu.image(RGBA32F, SIZE, SIZE);
    let corners = gpu.buffer(&[[-1f32, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]]);
    let table = gpu.buffer(&[corners.address(), corners.address() + 16, 0, corners.address() + 32]);
    let vertex = "layout(buffer_reference) buffer Corner { vec4 position; };
        layout(binding = 0) readonly buffer Table { Corner corners[]; };
        void main() { gl_Position = corners[gl_VertexIndex].position; }";
    let fragment = "layout(location = 0) out vec4 colour; void main() { colour = vec4(1); }";
    let (pass, indices) = (gpu.pass(&[image]), gpu.buffer(&[0u32, 1, 3]));
    let pipeline = pass.graphics(vertex, fragment).bindings(&[table.storage()]).build();
    pass.run(|cmd| {
        raw!(gpu.cmd_bind_index_buffer(*cmd.bind(&pipeline), indices.raw, 0, vk::IndexType::UINT32));
        raw!(gpu.cmd_draw_indexed(*cmd, 3, 1, 0, 0, 0));
    });
    image.read::<[f32; 4]>().assert_eq(|_, _| [1.0; 4]);
}
