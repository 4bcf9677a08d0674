//! A ray that leaves a closed mesh crosses it exactly once, however it is aimed. `SCORIA_TEST_RAYS` says how many try.

use std::array::from_fn;

use crate::harness::*;

/// Quads along an edge of the cube.
const SIDE: i32 = 16;

/// The faces of a cube, with `shape` applied to each vertex.
fn closed_mesh(shape: impl Fn([f32; 3]) -> [f32; 3]) -> Vec<[[f32; 3]; 3]> {
    let quads = (0..6).flat_map(|face| (0..SIDE * SIDE).map(move |quad| (face, quad % SIDE, quad / SIDE)));
    let triangles = |(face, x, y): (usize, i32, i32)| {
        let corner = |(dx, dy): (i32, i32)| {
            let place = [2 * (x + dx) - SIDE, 2 * (y + dy) - SIDE, if face < 3 { SIDE } else { -SIDE }];
            shape(from_fn(|axis| place[(axis + face) % 3] as f32))
        };
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner);
        [[a, b, c], [a, c, d]]
    };
    quads.flat_map(triangles).collect()
}

/// Aims at vertices, the middles of edges and other points on them, from `centre` and from around it.
fn assert_watertight(triangles: &[[[f32; 3]; 3]], centre: [f32; 3]) {
    let rays: u32 = std::env::var("SCORIA_TEST_RAYS").map_or(100_000, |text| text.parse().unwrap());
    let gpu = Gpu::new();
    let mesh = gpu.triangles(triangles).flags(vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION);
    let (world, crossings) = (gpu.scene(&[gpu.structure(&[mesh]).placed()]), gpu.zeros::<u32>(3));
    let shader = "#extension GL_EXT_ray_query : require
        layout(local_size_x = 250) in;
        layout(binding = 0) uniform accelerationStructureEXT world;
        layout(binding = 1, scalar) buffer Mesh { vec3 centre, corners[]; };
        layout(binding = 2) buffer Crossings { uint crossings[3]; };
        uint state = gl_GlobalInvocationID.x;
        uint random() { state = state * 747796405u + 2891336453u; return (state ^ state >> 15) * 277803737u >> 8; }
        float fraction() { return random() / 16777216.0; }
        void main() {
            uint corner = random() % corners.length(), next = corner / 3 * 3 + (corner + 1) % 3;
            vec3 target = mix(corners[corner], corners[next], float[](0, 0.5, fraction())[random() % 3]);
            vec3 origin = centre + vec3[](vec3(0), vec3(1, -2, 3), vec3(fraction(), fraction(), fraction()))[random() % 3];
            rayQueryEXT query;
            rayQueryInitializeEXT(query, world, 0, 1, origin, 0, target - origin, 2);
            uint count = 0;
            while (rayQueryProceedEXT(query)) count++;
            atomicAdd(crossings[min(count, 2)], 1);
        }";
    let points = gpu.buffer(&[&[centre], triangles.as_flattened()].concat());
    gpu.dispatch(shader, &[world.binding(), points.storage(), crossings.storage()], [rays / 250, 1, 1]);
    assert_eq!(crossings.read::<u32>(), [0, rays, 0], "rays that crossed never, once and more often");
}

#[test]
fn rays_that_meet_edges_exactly_cross_once() {
    assert_watertight(&closed_mesh(|corner| corner), [0.0; 3]);
}

#[test]
fn rays_that_graze_edges_far_from_the_origin_cross_once() {
    const CENTRE: [f32; 3] = [1234.5, -77.7, 0.3];
    let on_ellipsoid = |corner: [f32; 3]| {
        let length = corner.iter().map(|x| x * x).sum::<f32>().sqrt();
        from_fn(|axis| CENTRE[axis] + corner[axis] / length * [7.0, 90.0, 13.0][axis])
    };
    assert_watertight(&closed_mesh(on_ellipsoid), CENTRE);
}
