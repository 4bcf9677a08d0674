//! Barycentric weights, and the values of each of a primitive's vertices.

use vk::PrimitiveTopology as Topology;

use crate::harness::reference::{Colour, centre, clip_weights, vertex};
use crate::harness::*;

const SIZE: u32 = 32;

fn draw(vertices: &[Vertex], topology: Topology, last: bool, expression: &str) -> Pixels<Colour> {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, SIZE, SIZE);
    let pass = gpu.pass(&[target]);
    let vertex_shader = "layout(location = 0) in vec4 position; layout(location = 1) in vec4 given;
        layout(location = 0) out vec4 v;
        void main() { gl_Position = position; gl_PointSize = 4; v = given; }";
    let fragment_shader = format!(
        "#extension GL_EXT_fragment_shader_barycentric : require
        layout(location = 0) pervertexEXT in vec4 v[];
        layout(location = 0) out vec4 colour;
        void main() {{ colour = vec4({expression}, 1); }}"
    );
    let provoking = vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT::default()
        .provoking_vertex_mode(vk::ProvokingVertexModeEXT::from_raw(last.into()));
    let graphics = pass.coloured(vertices).stage(Stage::VERTEX, vertex_shader).topology(topology);
    let graphics = graphics.with(|state| state.raster.p_next = (&raw const provoking).cast());
    pass.draw(&graphics.stage(Stage::FRAGMENT, fragment_shader).build(), vertices.len() as u32);
    target.read()
}

#[test]
fn barycentric_weights_are_those_of_the_whole_triangle() {
    let whole = [[-0.875, -0.75, 0.25, 1.0], [3.5, -2.0, 3.0, 4.0], [0.5, 1.875, 1.0, 2.0]];
    let reversed = [whole[0], whole[2], whole[1]];
    let too_near = [[-0.875, -0.75, -0.5, 1.0], whole[1], whole[2]];
    let behind = [[-0.875, 0.5, 0.5, 1.0], [0.875, 0.625, 0.5, 1.0], [0.125, -1.5, -1.0, -0.5]];
    for corners in [whole, reversed, too_near, behind] {
        let vertices = corners.map(|position| [position, [0.0; 4]]);
        for (last, name) in
            [(false, "gl_BaryCoordEXT"), (true, "gl_BaryCoordEXT"), (true, "gl_BaryCoordNoPerspEXT")]
        {
            let picture = draw(&vertices, Topology::TRIANGLE_LIST, last, name);
            let is_drawn = |x: u32, y: u32| picture[(x, y)][3] == 1.0;
            assert!((0..SIZE * SIZE).filter(|pixel| is_drawn(pixel % SIZE, pixel / SIZE)).count() > 30);
            picture.assert_close(1e-4, |x, y| {
                let mut weights = clip_weights(SIZE, corners, centre(x, y));
                if name.contains("NoPersp") {
                    weights = [0, 1, 2].map(|i| weights[i] * f64::from(corners[i][3]));
                }
                let [a, b, c] = weights.map(|weight| (weight / weights.iter().sum::<f64>()) as f32);
                if is_drawn(x, y) { [a, b, c, 1.0] } else { [0.0; 4] }
            });
        }
    }
}

#[test]
fn per_vertex_inputs_follow_the_topology() {
    let points = [[4.0, 4.5], [28.0, 4.5], [4.0, 28.5], [28.0, 28.5]];
    let vertices: Vec<_> = (0..4).map(|i| vertex(SIZE, points[i], 0.5, [i as f32; 4])).collect();
    // A pixel, and the vertices of the last primitive there with each provoking vertex.
    let cases = [
        (Topology::POINT_LIST, [28, 4], [[1, 1, 1], [1, 1, 1]]),
        (Topology::LINE_LIST, [16, 28], [[2, 3, 3], [2, 3, 3]]),
        (Topology::LINE_STRIP_WITH_ADJACENCY, [15, 16], [[1, 2, 2], [1, 2, 2]]),
        (Topology::TRIANGLE_STRIP, [8, 8], [[0, 1, 2], [0, 1, 2]]),
        (Topology::TRIANGLE_STRIP, [24, 24], [[1, 3, 2], [2, 1, 3]]),
        (Topology::TRIANGLE_FAN, [16, 26], [[2, 3, 0], [0, 2, 3]]),
    ];
    // The last index is only known at run time.
    let expression = "v[0].x, v[1].y, v[2 * int(gl_FragCoord.w)][int(gl_FragCoord.x) & 3]";
    for (topology, [x, y], orders) in cases {
        for (last, order) in [false, true].into_iter().zip(orders) {
            let [a, b, c] = order.map(|number| number as f32);
            assert_eq!(draw(&vertices, topology, last, expression)[(x, y)], [a, b, c, 1.0], "{topology:?}");
        }
    }
}

#[test]
fn barycentric_weights_run_along_lines_and_are_constant_on_points() {
    let vertices = [[0.0, 8.5], [32.0, 8.5]].map(|point| vertex(SIZE, point, 0.5, [0.0; 4]));
    draw(&vertices, Topology::LINE_LIST, true, "gl_BaryCoordEXT").assert_close(1e-5, |x, y| {
        let along = (x as f32 + 0.5) / 32.0;
        if y == 8 { [1.0 - along, along, 0.0, 1.0] } else { [0.0; 4] }
    });
    let inside = |coordinate| (6..10).contains(&coordinate);
    draw(&[vertex(SIZE, [8.0; 2], 0.5, [0.0; 4])], Topology::POINT_LIST, false, "gl_BaryCoordEXT")
        .assert_eq(|x, y| if inside(x) && inside(y) { [1.0, 0.0, 0.0, 1.0] } else { [0.0; 4] });
}
