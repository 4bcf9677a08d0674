//! Acceleration structures, seen through rays that run along z.

mod builds;
mod copies;
mod descriptors;
mod faults;
mod host;

use vk::{AccelerationStructureTypeKHR as Level, BuildAccelerationStructureFlagsKHR as Flags};

use crate::harness::*;

/// The instance, the geometry and the primitive.
type Hit = Option<[u32; 3]>;

/// Finds what lies first over each point. A box counts as hit at once.
const PROBE: &str = "#version 460
    #extension GL_EXT_ray_query : require
    layout(local_size_x = 1) in;
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer Points { vec2 points[]; };
    layout(binding = 2) buffer Hits { uvec4 hits[]; };
    void main() {
        rayQueryEXT query;
        rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(points[gl_WorkGroupID.x], -100), 0, vec3(0, 0, 1), 200);
        while (rayQueryProceedEXT(query)) {
            if (rayQueryGetIntersectionTEXT(query, true) > 1) rayQueryGenerateIntersectionEXT(query, 1);
        }
        if (rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT) {
            hits[gl_WorkGroupID.x] = uvec4(
                rayQueryGetIntersectionInstanceIdEXT(query, true), rayQueryGetIntersectionGeometryIndexEXT(query, true),
                rayQueryGetIntersectionPrimitiveIndexEXT(query, true), 1);
        }
    }";

fn read_hits(hits: Buffer) -> Vec<Hit> {
    hits.read::<[u32; 4]>().into_iter().map(|[hit @ .., found]| (found == 1).then_some(hit)).collect()
}

fn probe_scene(gpu: &Gpu, scene: Structure, points: &[[f32; 2]]) -> Vec<Hit> {
    let hits = gpu.zeros::<[u32; 4]>(points.len());
    gpu.dispatch(
        PROBE,
        &[scene.binding(), gpu.buffer(points).storage(), hits.storage()],
        [points.len() as u32, 1, 1],
    );
    read_hits(hits)
}

fn probe(gpu: &Gpu, bottom: Structure, points: &[[f32; 2]]) -> Vec<Hit> {
    probe_scene(gpu, gpu.scene(&[bottom.placed()]), points)
}

/// A flat triangle around a point.
fn around([x, y]: [f32; 2], size: f32, z: f32) -> Triangle {
    [[x - size, y - size, z], [x + size, y - size, z], [x, y + size, z]]
}

/// Points a unit apart in a square, in a seeded order.
fn shuffled_grid(count: usize, seed: u64) -> Vec<[f32; 2]> {
    let side = count.isqrt() + 1;
    let mut points: Vec<_> = (0..count).map(|index| [(index % side) as f32, (index / side) as f32]).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut points);
    points
}

/// A triangle around each point of such a grid. None hides another.
fn tiles(points: &[[f32; 2]]) -> Vec<Triangle> {
    (0..).zip(points).map(|(index, &point)| around(point, 0.25, (index % 7) as f32)).collect()
}

/// The hits over the points of [`tiles`].
fn each_primitive(count: usize) -> Vec<Hit> {
    (0..count as u32).map(|primitive| Some([0, 0, primitive])).collect()
}

fn property(gpu: &Gpu, structure: Structure, ty: vk::QueryType) -> u64 {
    let pool = gpu.query_pool(vk::QueryPoolCreateInfo::default().query_type(ty).query_count(1));
    gpu.run(|cmd| {
        raw!(gpu.structures().cmd_write_acceleration_structures_properties(
            *cmd,
            &[structure.raw],
            ty,
            pool,
            0
        ))
    });
    gpu.query_results(pool, 1)[0]
}

/// Words of 64 bits at an address that serialisation may use.
fn aligned<'g>(gpu: &'g Gpu, words: &[u64]) -> (Buffer<'g>, u64) {
    let buffer = gpu.zeros::<u64>(words.len() + 32);
    let address = buffer.address().next_multiple_of(256);
    buffer.write(&[&vec![0; (address - buffer.address()) as usize / 8], words].concat());
    (buffer, address)
}

fn serialise(gpu: &Gpu, structure: Structure) -> Vec<u64> {
    let words = property(gpu, structure, vk::QueryType::ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR)
        .div_ceil(8) as usize;
    let (buffer, device_address) = aligned(gpu, &vec![0; words]);
    let info = vk::CopyAccelerationStructureToMemoryInfoKHR::default()
        .src(structure.raw)
        .dst(vk::DeviceOrHostAddressKHR { device_address })
        .mode(vk::CopyAccelerationStructureModeKHR::SERIALIZE);
    gpu.run(|cmd| raw!(gpu.structures().cmd_copy_acceleration_structure_to_memory(*cmd, &info)));
    buffer.read::<u64>()[(device_address - buffer.address()) as usize / 8..][..words].to_vec()
}

/// The words of a serialised structure's header, after the two UUIDs.
const SERIALISED_SIZE: usize = 4;
const DESERIALISED_SIZE: usize = 5;
const ADDRESS_COUNT: usize = 6;
const ADDRESSES: usize = 7;

fn deserialisation(
    device_address: u64,
    structure: Structure,
) -> vk::CopyMemoryToAccelerationStructureInfoKHR<'static> {
    vk::CopyMemoryToAccelerationStructureInfoKHR::default()
        .src(vk::DeviceOrHostAddressConstKHR { device_address })
        .dst(structure.raw)
        .mode(vk::CopyAccelerationStructureModeKHR::DESERIALIZE)
}
