//! Ray-tracing pipelines.

mod calls;
mod faults;
mod groups;
mod hits;

use crate::harness::*;

const GENERATION: Stage = Stage::RAYGEN_KHR;
const MISS: Stage = Stage::MISS_KHR;
const CLOSEST_HIT: Stage = Stage::CLOSEST_HIT_KHR;
const ANY_HIT: Stage = Stage::ANY_HIT_KHR;
const INTERSECTION: Stage = Stage::INTERSECTION_KHR;
const CALLABLE: Stage = Stage::CALLABLE_KHR;

/// A shader in which `i` counts through the launch, `data` is binding 0, and `world` is binding 1. `trace` shoots
/// along z from `(i + 0.25, 0.25, 0)`, with the payload at location 0.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "layout(binding = 0) buffer Data {{ uint data[]; }};
        layout(binding = 1) uniform accelerationStructureEXT world;
        #define trace(flags, offset, miss) \
            traceRayEXT(world, flags, 0xff, offset, 1, miss, vec3(i + 0.25, 0.25, 0), 0.5, vec3(0, 0, 1), 100.0, 0)
        {declarations}
        void main() {{
            uint i = gl_LaunchIDEXT.x + gl_LaunchSizeEXT.x * (gl_LaunchIDEXT.y + gl_LaunchSizeEXT.y * gl_LaunchIDEXT.z);
            {body}
        }}"
    )
}

const PAYLOAD: &str = "layout(location = 0) rayPayloadEXT uint payload;";
const GIVEN: &str = "layout(location = 0) rayPayloadInEXT uint payload;";

/// Only the ray of invocation `column` hits it, with weights of a quarter.
fn triangle(column: u32, z: f32) -> Triangle {
    let x = column as f32;
    [[x, 0.0, z], [x + 1.0, 0.0, z], [x, 1.0, z]]
}

/// Every ray hits it.
fn wall(z: f32) -> Triangle {
    [[-1.0, -1.0, z], [4095.0, -1.0, z], [-1.0, 4095.0, z]]
}

fn scene_of<'g>(gpu: &'g Gpu, geometries: &[Geometry]) -> Structure<'g> {
    gpu.scene(&[gpu.structure(geometries).placed()])
}

/// Runs `count` invocations, each with one word of `data`.
fn launch(gpu: &Gpu, world: Structure, count: u32, groups: impl FnOnce(RayGroups) -> RayGroups) -> Vec<u32> {
    let data = gpu.zeros::<u32>(count as usize);
    let rays = groups(gpu.ray_groups(&[data.storage(), world.binding()])).build();
    gpu.run(|cmd| cmd.trace_rays(&rays, [count, 1, 1]));
    data.read()
}

fn each(count: u32, expected: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..count).map(expected).collect()
}
