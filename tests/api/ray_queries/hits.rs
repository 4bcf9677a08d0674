//! Random rays through random triangles, against a search of them all in doubles.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use crate::harness::*;

const RAYS: usize = 512;
/// A ray that passes this near to an edge or to the end of its range, or has two hits this near, proves nothing.
const DOUBT: f64 = 1e-4;

const SHADER: &str = "#extension GL_EXT_ray_query : require
    #extension GL_EXT_ray_tracing_position_fetch : require
    layout(local_size_x = 64) in;
    struct Ray { vec3 origin; float t_min; vec3 direction; float t_max; uint mask; };
    struct Report {
        uint kind, candidates, instance, custom, record, geometry, primitive, is_front;
        float t; vec2 weights; vec3 corners[3], in_object, in_world, back_in_object;
    };
    layout(binding = 0) uniform accelerationStructureEXT world;
    layout(binding = 1, scalar) buffer Rays { Ray rays[]; };
    layout(binding = 2, scalar) buffer Reports { Report reports[]; };
    #define get(what) rayQueryGetIntersection##what##EXT(query, true)
    void main() {
        Ray ray = rays[gl_GlobalInvocationID.x];
        rayQueryEXT query;
        uint candidates = 0;
        rayQueryInitializeEXT(query, world, gl_RayFlagsNoOpaqueEXT, ray.mask, ray.origin, ray.t_min, ray.direction, ray.t_max);
        while (rayQueryProceedEXT(query)) candidates++;
        rayQueryInitializeEXT(query, world, 0, ray.mask, ray.origin, ray.t_min, ray.direction, ray.t_max);
        while (rayQueryProceedEXT(query))
            if (rayQueryGetIntersectionPrimitiveIndexEXT(query, false) % 2 == 0) rayQueryConfirmIntersectionEXT(query);
        reports[gl_GlobalInvocationID.x].candidates = candidates;
        if (get(Type) == gl_RayQueryCommittedIntersectionNoneEXT) return;
        vec3 corners[3], in_object = get(ObjectRayOrigin) + get(T) * get(ObjectRayDirection);
        vec3 in_world = rayQueryGetWorldRayOriginEXT(query) + get(T) * rayQueryGetWorldRayDirectionEXT(query);
        rayQueryGetIntersectionTriangleVertexPositionsEXT(query, true, corners);
        reports[gl_GlobalInvocationID.x] = Report(
            get(Type), candidates, get(InstanceId), get(InstanceCustomIndex), get(InstanceShaderBindingTableRecordOffset),
            get(GeometryIndex), get(PrimitiveIndex), uint(get(FrontFace)), get(T), get(Barycentrics), corners, in_object,
            get(ObjectToWorld) * vec4(in_object, 1), get(WorldToObject) * vec4(in_world, 1));
    }";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Ray {
    origin: [f32; 3],
    t_min: f32,
    direction: [f32; 3],
    t_max: f32,
    mask: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Report {
    /// The kind, the number of candidates, and the hit's five indices and facing.
    numbers: [u32; 8],
    t_and_weights: [f32; 3],
    corners: [[f32; 3]; 3],
    /// In object space, in world space, and in object space again.
    points: [[f32; 3]; 3],
}

type Vector = [f64; 3];

fn minus(a: Vector, b: Vector) -> Vector {
    from_fn(|axis| a[axis] - b[axis])
}

fn determinant(a: Vector, b: Vector, c: Vector) -> f64 {
    (0..3).map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])).sum()
}

struct Scene {
    /// The first is opaque.
    geometries: [Vec<[[f32; 3]; 3]>; 2],
    transforms: Vec<[[f32; 4]; 3]>,
    rays: Vec<Ray>,
}

impl Scene {
    fn new() -> Scene {
        let mut rng = Rng::with_seed(1);
        let mut within = |size: f32| (2.0 * rng.f32() - 1.0) * size;
        let mut triangle = || {
            let centre: [f32; 3] = from_fn(|_| within(1.0));
            from_fn(|_| centre.map(|x| x + within(0.3)))
        };
        let geometries = from_fn(|_| (0..150).map(|_| triangle()).collect());
        // The diagonal dominates, so each has an inverse. Every other one is a mirror image.
        let mut entry = |instance: usize, row, column| match column {
            3 => within(1.5),
            _ if row == column => within(0.2) + if instance % 2 == 1 { -1.0 } else { 1.0 },
            _ => within(0.3),
        };
        let transforms =
            (0..12).map(|instance| from_fn(|row| from_fn(|column| entry(instance, row, column)))).collect();
        let ray = |index: usize| Ray {
            origin: from_fn(|_| within(2.0)),
            t_min: within(0.3).abs(),
            direction: from_fn(|axis| if index % 8 == axis { 0.0 } else { within(1.0) }),
            t_max: 3.0 + within(2.0),
            mask: if index.is_multiple_of(3) { index as u32 } else { 0xff },
        };
        Scene { geometries, transforms, rays: (0..RAYS).map(ray).collect() }
    }

    fn trace(&self) -> Vec<Report> {
        let gpu = Gpu::new();
        let [opaque, clear] = self.geometries.each_ref().map(|triangles| gpu.triangles(triangles));
        let geometries = [opaque, clear.flags(vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION)];
        let bottom =
            gpu.prepare_build(&geometries, vk::BuildAccelerationStructureFlagsKHR::ALLOW_DATA_ACCESS).run();
        let place = |(&transform, index): (_, u32)| Placement {
            transform,
            custom_index_and_mask: 1 << (24 + index % 8) | (100 + index),
            record_offset_and_flags: 200 + index,
            ..bottom.placed()
        };
        let world = gpu.scene(&self.transforms.iter().zip(0..).map(place).collect::<Vec<_>>());
        let reports = gpu.zeros::<Report>(RAYS);
        let bindings = [world.binding(), gpu.buffer(&self.rays).storage(), reports.storage()];
        gpu.dispatch(SHADER, &bindings, [RAYS as u32 / 64, 1, 1]);
        reports.read()
    }

    /// By Cramer's rule, in world space.
    fn search(&self, ray: &Ray) -> Option<Report> {
        let (origin, direction) = (ray.origin.map(f64::from), ray.direction.map(f64::from));
        let (mut candidates, mut hits) = (0, Vec::new());
        for (transform, instance) in
            self.transforms.iter().zip(0..).filter(|(_, at)| ray.mask >> (at % 8) & 1 != 0)
        {
            let place = |[x, y, z]: [f32; 3]| {
                transform.map(|row| {
                    row.iter().zip([x, y, z, 1.0]).map(|(&m, x)| f64::from(m) * f64::from(x)).sum()
                })
            };
            for (triangles, geometry) in self.geometries.iter().zip(0..) {
                for (&corners, primitive) in triangles.iter().zip(0..) {
                    let [a, b, c] = corners.map(place);
                    let (ab, ac, to) = (minus(b, a), minus(c, a), minus(origin, a));
                    let facing = determinant(ab, ac, direction);
                    let [t, v, w] = [[ac, ab, to], [to, ac, direction], [ab, to, direction]]
                        .map(|[x, y, z]| determinant(x, y, z) / facing);
                    let margins = [v, w, 1.0 - v - w, t - f64::from(ray.t_min), f64::from(ray.t_max) - t];
                    let margin = margins.into_iter().fold(1.0, f64::min);
                    if margin.abs() < DOUBT {
                        return None;
                    }
                    candidates += u32::from(margin > 0.0);
                    if margin > 0.0 && (geometry == 0 || primitive % 2 == 0) {
                        let is_front = u32::from((facing < 0.0) != (instance % 2 == 1));
                        let numbers =
                            [1, 0, instance, 100 + instance, 200 + instance, geometry, primitive, is_front];
                        let [t, v, w] = [t, v, w].map(|x| x as f32);
                        let [a, b, c] = corners;
                        let in_object = from_fn(|axis| (1.0 - v - w) * a[axis] + v * b[axis] + w * c[axis]);
                        let in_world = from_fn(|axis| ray.origin[axis] + t * ray.direction[axis]);
                        let points = [in_object, in_world, in_object];
                        hits.push(Report { numbers, t_and_weights: [t, v, w], corners, points });
                    }
                }
            }
        }
        hits.sort_by(|a, b| a.t_and_weights[0].total_cmp(&b.t_and_weights[0]));
        let is_tie =
            matches!(&hits[..], [a, b, ..] if f64::from(b.t_and_weights[0] - a.t_and_weights[0]) < DOUBT);
        let mut nearest = hits.first().copied().unwrap_or(Report::zeroed());
        nearest.numbers[1] = candidates;
        (!is_tie).then_some(nearest)
    }
}

#[test]
fn each_candidate_comes_once_and_the_closest_hit_is_described() {
    let (scene, mut hits) = (Scene::new(), 0);
    for (ray, found) in scene.rays.iter().zip(scene.trace()) {
        let Some(expected) = scene.search(ray) else { continue };
        assert_eq!((found.numbers, found.corners), (expected.numbers, expected.corners));
        let floats = |report: Report| [&report.t_and_weights, report.points.as_flattened()].concat();
        let is_close = floats(found).iter().zip(floats(expected)).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(is_close, "{found:?} is not {expected:?}");
        hits += expected.numbers[0] as usize;
    }
    assert!(hits > RAYS / 3, "only {hits} rays hit");
}

#[test]
fn back_ends_and_thread_counts_find_the_same_bits() {
    let settings = [("", "1"), ("cranelift", "3"), ("interpreter", "7")];
    let [reference, others @ ..] = settings.map(|(backend, threads)| {
        let hash = || xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&Scene::new().trace()));
        in_child(&[("SCORIA_BACKEND", backend), ("SCORIA_THREADS", threads)], hash).result
    });
    assert_eq!(others, [reference.as_str(); 2]);
}
