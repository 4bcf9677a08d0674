//! No access leaves its object, even with robustness off. Each object here lies between guards.

use super::*;

const GUARD: u32 = 0xdead_beef;
/// In words: the middle third of the buffer is the object.
const THIRD: usize = 64;
const BYTES: u64 = 4 * THIRD as u64;

/// Indices that are a little, far and very far out of bounds on both sides, and that wrap as bytes.
const STRAY: &str = "int stray(uint i) {
    const int bases[8] = {64, -8, 61, 1000, 0x3ffffff8, 0x7ffffff8, -0x40000000, 0x10000000};
    return bases[i / 8 % 8] + int(i % 8);
}";

fn guarded<'g>(gpu: &'g Gpu, object: &[u32]) -> Buffer<'g> {
    let mut words = [GUARD; 3 * THIRD];
    words[THIRD..2 * THIRD].fill(0);
    words[THIRD..][..object.len()].copy_from_slice(object);
    gpu.buffer(&words)
}

#[track_caller]
fn assert_guards_hold(buffer: &Buffer) {
    let words = buffer.read::<u32>();
    assert_eq!([&words[..THIRD], &words[2 * THIRD..]], [[GUARD; THIRD]; 2]);
}

/// A buffer that covers only the middle third of another's memory.
fn middle(gpu: &Gpu, whole: &Buffer, usage: vk::BufferUsageFlags) -> vk::Buffer {
    let info = vk::BufferCreateInfo::default().size(BYTES).usage(usage);
    let buffer = gpu.own(raw!(gpu.create_buffer(&info, None)), ash::Device::destroy_buffer);
    raw!(gpu.bind_buffer_memory(buffer, whole.memory, BYTES)).unwrap();
    buffer
}

#[test]
fn descriptors_confine_loads_stores_and_atomics() {
    let gpu = Gpu::new();
    // Varying, consecutive and uniform indices each take a path of their own.
    for index in [
        "stray(i)",
        "stray(gl_WorkGroupID.x * 8) + int(gl_LocalInvocationID.x)",
        "stray(gl_WorkGroupID.x * 8)",
    ] {
        let (object, seen) = (guarded(&gpu, &[]), gpu.zeros::<[u32; 4]>(64));
        let source = format!(
            "layout(local_size_x = 8) in; {DATA} {STRAY}
            layout(binding = 0) buffer Vectors {{ uvec4 vectors[]; }};
            layout(binding = 1) uniform Constants {{ uvec4 constants[16]; }};
            layout(binding = 2) buffer Seen {{ uvec4 seen[]; }};
            void main() {{
                uint i = gl_GlobalInvocationID.x;
                int at = {index};
                seen[i] = uvec4(data[at], vectors[at >> 2].w, constants[at >> 2].x, atomicAdd(data[at], 1));
                data[at] = 1;
                vectors[at >> 2] = uvec4(2);
            }}"
        );
        let kinds = [vk::DescriptorType::STORAGE_BUFFER, vk::DescriptorType::UNIFORM_BUFFER];
        let [storage, uniform] = kinds.map(|kind| object.range(kind, BYTES, BYTES));
        let pipeline = fragile(&gpu, source, &[storage, uniform, seen.storage()]);
        gpu.run(|cmd| cmd.bind(&pipeline).dispatch([8, 1, 1]));
        assert_guards_hold(&object);
        assert!(!seen.read::<u32>().contains(&GUARD), "{index}");
    }
}

#[test]
fn arrays_confine_their_indices() {
    let body = "uint before[8], own[64], after[8];
        for (uint n = 0; n < 8 + data[i]; n++) { before[n] = 7; after[n] = 7; }
        barrier();
        own[stray(i)] = 1;
        tile[stray(i)] = own[stray(i + 8)];
        tile[stray(gl_WorkGroupID.x * 8) + int(local)] = 1;
        atomicAdd(tile[stray(i)], 1);
        barrier();
        data[i] = before[local] + after[local];";
    assert_eq!(run_fragile(&Gpu::new(), &format!("shared uint tile[64]; {STRAY}"), body, 8, 8), [14; 64]);
}

#[test]
fn a_workgroup_array_is_out_of_reach_of_its_neighbours() {
    let declarations = "shared uint before[8], tile[8], after[8];";
    let body = "before[local] = after[local] = 7;
        tile[local] = 0;
        barrier();
        uint seen = 0;
        for (int n = int(data[i]) - 400; n < 400; n++) seen |= tile[n] | tile[n + int(local)] | tile[n ^ int(local)];
        barrier();
        for (int n = int(data[i]) - 400; n < 400; n++) {
            tile[n] = tile[n + int(local)] = tile[n ^ int(local)] = 8;
            atomicOr(tile[n + int(local)], 8);
        }
        barrier();
        data[i] = before[local] + after[local] + 100 * (seen & 7);";
    assert_eq!(run_fragile(&Gpu::new(), declarations, body, 8, 8), [14; 64]);
}

#[test]
fn vertex_index_and_indirect_buffers_confine_draws() {
    without_validation("it draws past the end of its buffer");
    use vk::BufferUsageFlags as Usage;
    let gpu = Gpu::new();
    let indices = guarded(&gpu, &[0, 63, 64, 65, 1 << 20, 0xffff_fffe]);
    let commands = guarded(&gpu, &[100, 1, 0, 0, 0, 8, 1, 1 << 30, -3i32 as u32, 0]);
    let (vertices, leaks) = (guarded(&gpu, &[]), gpu.zeros::<u32>(2));
    let vertex = format!(
        "{DATA} layout(location = 0) in uvec2 fetched;
        void main() {{
            atomicAdd(data[0], 1);
            if (fetched.x == {GUARD}u || fetched.y == {GUARD}u || uint(gl_VertexIndex) == {GUARD}u) data[1] = 1;
            gl_Position = vec4(0, 0, 0, 1);
            gl_PointSize = 1;
        }}"
    );
    let pass = gpu.pass(&[gpu.image(RGBA8, 4, 4)]);
    let graphics = pass.graphics(vertex, PUSHED_COLOUR).vertices(&[0u32], &[(Format::R32G32_UINT, 0)]);
    let pipeline = graphics.topology(vk::PrimitiveTopology::POINT_LIST).bindings(&[leaks.storage()]).build();
    pass.run(|cmd| {
        cmd.bind(&pipeline).push(&pipeline, &[0f32; 4]);
        raw!(gpu.cmd_bind_vertex_buffers(*cmd, 0, &[middle(&gpu, &vertices, Usage::VERTEX_BUFFER)], &[0]));
        raw!(gpu.cmd_bind_index_buffer(
            *cmd,
            middle(&gpu, &indices, Usage::INDEX_BUFFER),
            0,
            vk::IndexType::UINT32
        ));
        raw!(gpu.cmd_draw(*cmd, 200, 1, 0, 0));
        // Commands past the buffer's end would ask for billions of vertices.
        raw!(gpu.cmd_draw_indexed_indirect(*cmd, middle(&gpu, &commands, Usage::INDIRECT_BUFFER), 0, 20, 20));
    });
    let [shaded, leaked] = leaks.read::<u32>()[..] else { unreachable!() };
    assert!((200..=308).contains(&shaded) && leaked == 0, "{shaded} vertices, {leaked} leaked");
}
